//! `check --self` and `check --volume`.

use glam::DVec3;
use serde_json::{Value, json};

use crate::models::outfits::{caped_puppet, puppet_with_a_flared_cuff, sleeved_puppet};
use crate::sandbox::{Sandbox, assert_near, assert_within, items, point};

fn puppet(clip: &str, time: f64) -> Value {
    json!({"model": "puppet.gltf", "clip": clip, "time": time})
}

fn names(pairs: &Value) -> Vec<[&str; 2]> {
    let names = items(pairs).iter();
    (names.map(|pair| ["a", "b"].map(|side| pair[side].as_str().unwrap()))).collect()
}

#[test]
fn a_volume_is_what_lies_inside_both() {
    let sandbox = Sandbox::new();
    let cubes = |second: Value| json!({"actors": [{"model": "cube.gltf"}, second]});
    sandbox.write_scenes(&[
        cubes(json!({"model": "cube.gltf", "position": [0.7, 0.5, -0.2]})),
        cubes(json!({"model": "cube.gltf", "scale": 0.1})),
        cubes(json!({"model": "cube.gltf", "position": [-2, 0.1, 0], "until": {"position": [2, 0.1, 0]}})),
    ]);
    let found = sandbox.run("check scene.json --volume --json").exits(1);
    let [across, inside, parted] = found.lines().try_into().unwrap();
    assert_within(&across["collisions"][0]["volume"], 0.12, 0.0036);
    assert_within(&inside["collisions"][0]["volume"], 0.001, 0.00003);
    assert_eq!(parted["collisions"][0].get("volume"), Some(&Value::Null));

    assert!(!(sandbox.run("check scene.json --json").stdout).contains("volume"));
    let table = sandbox.run("check scene.json --volume").stdout;
    assert!(table.contains("Volume") && table.contains("e-"), "{table}");
    for flag in ["--volume", "--self"] {
        let refused = sandbox.run(&format!("check scene.json {flag} --method fitted"));
        refused.exits(2).says(&[flag, "needs --method exact"]);
    }
}

#[test]
fn an_actor_collides_with_itself_where_a_scan_would_say_so() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[json!({"actors": [puppet("Bend", 2.0)]})]);
    let creased = sandbox.run("check scene.json --self --json").exits(0);
    assert_eq!(creased.stderr, "");

    sandbox.write_scenes(&[json!({"actors": [puppet("Stab", 1.0)]})]);
    sandbox.run("check scene.json").exits(0).says(&["--self"]);
    let all = "check scene.json --self --depth --volume --separate";
    let result = sandbox.run(&format!("{all} --json")).exits(1).json();
    assert_eq!(names(&result["collisions"]), [["puppet"; 2]]);
    let found = &result["collisions"][0];
    // The blade's lower face is 0.01 below the middle of a head 0.2 across.
    assert_within(&found["depth"], 0.09, 0.0045);
    for field in ["volume", "separation", "contained"] {
        assert_eq!(found.get(field), Some(&Value::Null), "{field}");
    }

    let [contact] = items(&found["contacts"]) else {
        panic!("{result}")
    };
    assert_eq!([&contact["bone_a"], &contact["bone_b"]], ["head", "Sword"]);
    let at = point(&contact["point"]);
    let [on_head, on_sword] = ["on_a", "on_b"].map(|side| point(&contact[side]["in_bone"]));
    assert!((at.x.abs() - 0.1).abs() < 1e-4, "{at}");
    assert!(at.abs_diff_eq(on_head + DVec3::Y * 1.6, 1e-4), "{contact}");
    assert!(at.abs_diff_eq(on_sword + DVec3::new(0.0, 1.71, 0.01), 1e-4));
    assert!((point(&contact["normal"]).dot(on_sword) - 0.02).abs() < 1e-4);

    sandbox.run("export scene.json --out posed").exits(0);
    let obj = sandbox.read("posed/1.obj");
    let rows = |kind: &str| {
        let own = obj.lines().filter_map(|line| line.strip_prefix(kind));
        let numbers = |line: &str| Vec::from_iter(line.split(' ').map(|one| one.parse().unwrap()));
        Vec::from_iter(own.map(|line| DVec3::from_slice(&numbers(line))))
    };
    let (vertices, faces) = (rows("v "), rows("f "));
    for spot in [&contact["on_a"], &contact["on_b"]] {
        let face = faces[spot["triangle"].as_u64().unwrap() as usize].to_array();
        let [a, b, c] = face.map(|vertex| vertices[vertex as usize - 1]);
        let weighed = glam::DMat3::from_cols(a, b, c) * point(&spot["barycentric"]);
        assert!(weighed.abs_diff_eq(at, 1e-4), "{spot}");
    }
    assert!(sandbox.run(all).stdout.contains("Sword"));
}

#[test]
fn collisions_within_actors_and_with_what_they_carry_are_sorted_among_the_rest() {
    let sandbox = Sandbox::new();
    let carried = |name: &str, node: &str, position: [f64; 3]| {
        json!({"name": name, "model": "cube.gltf", "scale": 0.1, "position": position,
               "attach": {"to": "puppet", "node": node}})
    };
    sandbox.write_scenes(&[json!({"actors": [
        {"name": "crate", "model": "cube.gltf", "position": [0, 0, 0.52]},
        puppet("Stab", 1.0),
        carried("held", "hand", [0.05, 0.06, 0.0]),
        carried("astray", "hand", [-0.85, -0.3, 0.18]),
    ]})]);
    let check = |flags: &str| {
        let ran = sandbox.run(&format!("check scene.json --json {flags}"));
        ran.exits(1).json()["collisions"].take()
    };
    assert_eq!(names(&check("")), [["crate", "puppet"]]);
    let found = check("--self --depth --volume --separate");
    let wanted = [["crate", "puppet"], ["puppet"; 2], ["puppet", "astray"]];
    assert_eq!(names(&found), wanted);
    assert_eq!(found[2]["contacts"][0]["bone_a"], "hips");
    assert_within(&found[2]["depth"], 0.02, 0.001);
    assert_within(&found[2]["volume"], 2e-4, 6e-6);
    assert_within(&found[2]["separation"][2], 0.02, 0.003);
    assert_eq!(check("--self --no-contacts")[1]["contacts"], json!([]));
}

#[test]
fn a_margin_gives_the_nearest_parts_that_are_no_neighbours() {
    let sandbox = Sandbox::new();
    // The sword's tip is at x = 1.01 (1 - time) - 0.3, and the head reaches to 0.1.
    sandbox.write_scenes(&[json!({"actors": [puppet("Stab", 0.6)]})]);
    let ran = sandbox.run("check scene.json --self --within 0.02 --json");
    let near = ran.exits(0).json()["near"].take();
    assert_eq!(names(&near), [["puppet"; 2]]);
    assert_eq!([&near[0]["bone_a"], &near[0]["bone_b"]], ["head", "Sword"]);
    assert_near(&near[0]["distance"], 0.004);
}

#[test]
fn skin_through_cloth_is_as_deep_as_it_stands_out_in_check_and_in_a_scan() {
    let sandbox = Sandbox::new();
    let cases = [
        (sleeved_puppet(0.2, 0.01, 0.03, false), 0.03),
        (sleeved_puppet(0.2, 0.005, 0.06, false), 0.06),
        (sleeved_puppet(0.2, 0.16, 0.004, false), 0.004),
        (sleeved_puppet(0.2, 0.16, 0.004, true), 0.004),
        (sleeved_puppet(0.01, 0.03, 0.004, false), 0.004),
        (puppet_with_a_flared_cuff(), 0.03),
        (caped_puppet(0.01), 0.01),
        (caped_puppet(0.09), 0.09),
    ];
    let (mut scenes, mut depths) = (Vec::new(), Vec::new());
    for (index, (model, poke)) in cases.into_iter().enumerate() {
        let name = format!("{index}.gltf");
        sandbox.write(&name, model.to_string());
        for (scale, x) in [(1.0_f64, 0.0), (-100.0, 1e6)] {
            let actor = json!({"model": name, "clip": "Slip", "time": 1, "scale": scale, "position": [x, 0, 0]});
            scenes.push(json!({"actors": [actor]}));
            depths.push(poke * scale.abs());
        }
    }
    sandbox.write_scenes(&scenes);
    let [checks, scans] = ["check --self --depth", "scan --self --to 0"].map(|command| {
        let ran = sandbox.run(&format!("{command} scene.json --json"));
        ran.exits(1).lines()
    });
    assert_eq!(checks.len(), depths.len());
    for ((check, scan), depth) in checks.iter().zip(&scans).zip(depths) {
        let found = &check["collisions"][0]["depth"];
        assert_within(found, depth, 0.05 * depth);
        assert_eq!(found, &scan["clashes"][0]["depth"]);
    }
}
