//! What `occlide scan` puts first: depth, visibility, severity, events, the rest pose and the floor.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::models::planted;
use crate::sandbox::{Sandbox, assert_near, assert_within, items};

const FAULTS: &str = "scan faulty.gltf --self --clips Faults --fps 10 --floor 0";

fn with_faulty_puppet() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("faulty.gltf", planted::faulty_puppet().to_string());
    sandbox
}

/// The one clash that has a bone of this name.
#[track_caller]
fn clash_of<'a>(result: &'a Value, bone: &str) -> &'a Value {
    let has_bone = |clash: &&Value| items(&clash["bones"][0]).contains(&json!(bone));
    let found = Vec::from_iter(items(&result["clashes"]).iter().filter(has_bone));
    assert_eq!(found.len(), 1, "{bone}: {result}");
    found[0]
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn planted_faults_come_in_the_order_in_which_a_viewer_would_mind_them() {
    let sandbox = with_faulty_puppet();
    let result = sandbox.run(&format!("{FAULTS} --json")).exits(1).json();
    let names = ["Sword", "shin", "Buckler", "Rod", "Cuff"];
    let [deep, sunk, graze, hidden, cuff] = names.map(|name| clash_of(&result, name));
    let ranked = [deep, sunk, graze, hidden, cuff];
    assert!(
        ranked.is_sorted_by(|one, next| number(&one["severity"]) > number(&next["severity"])),
        "{result}"
    );
    assert_eq!(
        ranked.map(|clash| clash["event"].clone()),
        [1, 2, 3, 4, 5].map(Value::from)
    );
    // By size alone, the order would be another.
    assert!(number(&deep["size"]) < number(&graze["size"]).min(number(&hidden["size"])));
    assert!(items(&result["clashes"]).is_sorted_by_key(|clash| -number(&clash["size"])));

    // The blade's lower face is 0.01 below the middle of a head 0.2 across.
    assert_within(&deep["depth"], 0.09, 0.009);
    assert_near(&sunk["depth"], 0.06);
    assert_near(&graze["depth"], 0.002);
    assert_within(&hidden["depth"], 0.05, 0.005);
    assert!(
        [deep, sunk, graze]
            .iter()
            .all(|clash| number(&clash["visible"]) > 0.6),
        "{result}"
    );
    assert_eq!(hidden["visible"], 0.0);
    assert_eq!(
        (&cuff["at_rest"], &deep["at_rest"]),
        (&json!(true), &Value::Null)
    );
    assert_eq!(deep["meshes"], json!([["Body", "Sword"]]));
    assert_eq!(
        json!([
            sunk["b"],
            sunk["meshes"],
            sunk["first_frame"],
            sunk["last_frame"]
        ]),
        json!(["floor", [["Body", "floor"]], 3, 7])
    );

    let shown = sandbox
        .run(&format!("{FAULTS} --report report.html"))
        .exits(1);
    let page = sandbox.read("report.html");
    // A picture's base64 may spell a short name.
    let tags = page[page.find("<article").unwrap()..].split('<');
    let cards = &*String::from_iter(tags.filter(|tag| !tag.starts_with("img")));
    for (text, fold) in [
        (&*shown.stdout, "in the rest pose"),
        (cards, "In the rest pose"),
    ] {
        let places =
            ["Sword", "(shin)", "Buckler", "Rod", fold, "Cuff"].map(|name| text.find(name));
        assert!(
            places[0].is_some() && places.is_sorted(),
            "{places:?}\n{}",
            shown.stdout
        );
    }
}

#[test]
fn a_rest_pose_crossing_that_deepens_is_a_fault_though_its_curve_is_no_longer() {
    let sandbox = with_faulty_puppet();
    let scan = |clip| {
        let ran = sandbox.run(&format!(
            "scan faulty.gltf --self --clips {clip} --fps 10 --json"
        ));
        clash_of(&ran.exits(1).json(), "Pin").clone()
    };
    let [still, pushed] = ["Faults", "Push"].map(scan);
    assert_near(&pushed["size"], number(&still["size"]));
    assert_eq!(
        json!([still["at_rest"], still["severity"]]),
        json!([true, 0.0])
    );
    assert_eq!(
        json!([pushed["at_rest"], pushed["worst_frame"]]),
        json!([null, 5])
    );
    // Its tip is then nearest to the underside of the hips.
    assert_within(&pushed["depth"], 0.08, 0.008);
}

#[test]
fn the_worst_frame_is_one_in_which_the_clash_shows() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bared.gltf",
        planted::puppet_with_a_bared_heart().to_string(),
    );
    let scan = "scan bared.gltf --between Heart Spike --clips Turn --fps 10 --json";
    let [ranked, plain] = ["", "--no-rank"].map(|flag| {
        clash_of(
            &sandbox.run(&format!("{scan} {flag}")).exits(1).json(),
            "Spike",
        )
        .clone()
    });
    assert_eq!(
        (&plain["worst_frame"], &plain["size"]),
        (&json!(0), &ranked["size"])
    );
    assert!(
        (7.0..19.0).contains(&number(&ranked["worst_frame"])) && number(&ranked["visible"]) > 0.6,
        "{ranked}"
    );
}

#[test]
fn a_games_camera_decides_what_is_visible() {
    let sandbox = with_faulty_puppet();
    let visible = |flags: &str| {
        let result = sandbox.run(&format!("{flags} --json")).exits(1).json();
        number(&clash_of(&result, "Buckler")["visible"])
    };
    // From the front and the side, one of the graze's four edges shows. From behind, the chest hides it.
    assert_within(
        &json!(visible(&format!("{FAULTS} --camera=-3,1.47,3,0,1.4,0"))),
        0.25,
        0.07,
    );
    assert_eq!(
        visible(&format!("{FAULTS} --camera 1,1.5,-3,0,1.4,0,60")),
        0.0
    );
    // It looks away.
    assert_eq!(
        visible(&format!("{FAULTS} --camera=-3,1.47,3,-6,1.4,6")),
        0.0
    );
    // This node is inside the chest.
    assert_eq!(visible(&format!("{FAULTS} --camera chest")), 0.0);

    let camera = json!({"position": [-3, 1.47, 3], "target": [0, 1.4, 0]});
    for (height, shows) in [(5.0, true), (1.5, false)] {
        let wall = json!({"model": "cube.gltf", "position": [-2, height, 2]});
        sandbox
            .write_scenes(&[json!({"actors": [{"model": "faulty.gltf"}, wall], "camera": camera})]);
        let share = visible("scan scene.json --self --clips Faults --fps 2 --camera scene");
        assert_eq!(share > 0.0, shows, "{height}");
    }
    for (camera, cause) in [
        ("scene", "no `camera`"),
        ("lens", "no node of that name"),
        ("1,2,3", "six or seven numbers"),
        ("1,2,3,1,2,3", "differ"),
    ] {
        sandbox
            .run(&format!("{FAULTS} --camera {camera}"))
            .exits(2)
            .says(&[cause]);
    }
}

#[test]
fn a_sword_through_a_helmet_and_the_head_in_it_is_one_event() {
    let sandbox = Sandbox::new();
    sandbox.write("helmed.gltf", planted::puppet_with_helmet().to_string());
    let scan = "scan helmed.gltf --self --clips 'S*' --fps 10";
    let result = sandbox.run(&format!("{scan} --json")).exits(1).json();
    let [helmet, head] = ["Helmet", "head"].map(|name| clash_of(&result, name));
    assert_eq!([&helmet["event"], &head["event"]], [1, 1]);
    assert!(
        number(&helmet["visible"]) > 0.6 && head["visible"] == 0.0,
        "{result}"
    );
    // The two slaps are one fault.
    let events = items(&result["clashes"])
        .iter()
        .map(|clash| clash["event"].as_u64());
    assert_eq!(BTreeSet::from_iter(events), [1, 2].map(Some).into());
    let table = sandbox.run(scan).stdout;
    let first_row = table.lines().nth(2).unwrap();
    assert!(
        table.lines().count() == 4
            && first_row.contains("Helmet")
            && first_row.contains("Body (head)"),
        "{table}"
    );
}

#[test]
fn the_depth_of_two_actors_is_what_check_finds() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(16);
    let scenes = Vec::from_iter((0..40).map(|_| {
        let mut vector = || Vec3::from([(); 3].map(|()| random.f32()));
        let rotation = Quat::from_scaled_axis(3.0 * vector()).to_array();
        let [position, scale] = [0.6 * vector(), 0.05 + 1.5 * vector() * vector()].map(|one| one.to_array());
        let other = json!({"model": "cube.gltf", "position": position, "rotation": rotation, "scale": scale});
        json!({"actors": [{"model": "cube.gltf"}, other]})
    }));
    sandbox.write_scenes(&scenes);
    let [scans, checks] = ["scan", "check --depth"].map(|command| {
        sandbox
            .run(&format!("{command} scene.json --json"))
            .exits(1)
            .lines()
    });
    let mut compared = 0;
    for (scan, check) in scans.iter().zip(&checks) {
        if let Some(depth) = check["collisions"][0]["depth"].as_f64() {
            assert_within(&scan["clashes"][0]["depth"], depth, 1e-6);
            compared += 1;
        }
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn each_of_more_clashes_than_a_frame_holds_gets_its_own_depth() {
    let sandbox = Sandbox::new();
    let overlap = |pair: usize| 0.1 + 0.004 * pair as f64;
    let actors = (0..70).flat_map(|pair| {
        [0.0, 1.0 - overlap(pair)]
            .map(|x| json!({"model": "cube.gltf", "position": [x, 0, 2 * pair]}))
    });
    sandbox.write_scenes(&[json!({"actors": Vec::from_iter(actors)})]);
    let result = sandbox.run("scan scene.json --json").exits(1).json();
    assert_eq!(items(&result["clashes"]).len(), 70);
    for (pair, clash) in items(&result["clashes"]).iter().enumerate() {
        assert_within(&clash["depth"], overlap(pair), 0.05 * overlap(pair));
    }
}

#[test]
fn a_fold_has_a_depth_and_is_no_deeper_than_its_limb_is_thick() {
    let sandbox = Sandbox::new();
    let scan = "scan puppet.gltf --clips Bend --near 0 --fps 4 --json";
    let result = sandbox.run(scan).exits(1).json();
    for clash in items(&result["clashes"]) {
        let is_arm = clash["bones"][0][0].as_str().unwrap().contains("arm");
        let thickness = if is_arm { 0.08 } else { 0.12 };
        assert!(
            (0.0..thickness).contains(&number(&clash["depth"])),
            "{clash}"
        );
    }
}

#[test]
fn a_floor_finds_what_sinks_and_spares_what_stands() {
    let sandbox = Sandbox::new();
    // The unit cube's underside is at -0.5.
    assert_eq!(
        sandbox.run("scan cube.gltf --floor -0.5").exits(0).stderr,
        ""
    );
    for (height, size) in [(-0.3, 4.0), (2.0, 0.0)] {
        let scan =
            format!("scan cube.gltf --floor {height} --min-size 1 --json --report report.html");
        let result = sandbox.run(&scan).exits(1).json();
        let clash = clash_of(&result, "floor");
        assert_eq!([&clash["a"], &clash["b"]], ["cube", "floor"]);
        assert_near(&clash["depth"], height + 0.5);
        assert_near(&clash["size"], size);
    }
    let both = sandbox
        .run("scan slider.gltf --floor 0 --to 0 --json")
        .json();
    let events = ["left", "right"].map(|name| &clash_of(&both, name)["event"]);
    assert_eq!(events, [1, 1]);
    let one = sandbox
        .run("scan slider.gltf --floor 0 --to 0 --ignore left --json")
        .json();
    assert_eq!(items(&one["clashes"]).len(), 1, "{one}");
    sandbox.write_scenes(&[json!({"actors": [{"model": "cube.gltf", "position": [1e7, 1e7, 0]}]})]);
    let far = sandbox
        .run("scan scene.json --floor 10000000.1 --json")
        .exits(1)
        .json();
    assert_near(&far["clashes"][0]["depth"], 0.6);
    (sandbox
        .run("scan cube.gltf --floor 0 --method fitted")
        .exits(2))
    .says(&["--floor needs --method exact"]);
}

#[test]
fn materials_tell_an_outfit_from_the_skin_in_one_mesh() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "avatar.gltf",
        planted::puppet_of_two_materials().to_string(),
    );
    let scan = |flags: &str| sandbox.run(&format!("scan avatar.gltf --clips Stab --fps 2 {flags}"));
    for globs in ["material:Cloth 'material:S*'", "Cloth Skin"] {
        let result = scan(&format!("--between {globs} --json")).exits(1).json();
        let clash = clash_of(&result, "forearm");
        assert_eq!(clash["materials"], json!([["Skin", "Cloth"]]));
    }
    let table = scan("--between Cloth Skin").stdout;
    assert!(
        table.contains("Body/Skin (forearm)") && table.contains("Body/Cloth (forearm)"),
        "{table}"
    );
    assert_eq!(
        sandbox.run("info avatar.gltf --json").json()["materials"],
        json!(["Skin", "Cloth"])
    );
    scan("--self --ignore material:Skin").exits(0);
    // This glob matches the bone `shin`, so it leaves the material `Skin` alone.
    scan("--self --ignore '??in'").exits(1);
    scan("--ignore material:Fur")
        .exits(2)
        .says(&["matches no material; there are: material:Skin, material:Cloth"]);
}

#[test]
fn the_hint_names_each_group_of_overlapping_props() {
    let sandbox = Sandbox::new();
    sandbox.write("armed.gltf", planted::puppet_with_an_armoury().to_string());
    let result = sandbox.run("scan armed.gltf --self --to 0 --json").json();
    let advice =
        "in every frame, so they may be alternative props. Hide all but one, such as with:";
    assert_eq!(
        result["hints"],
        json!([
            format!(
                "Axe_Offhand, RoundShield, TallShield overlap on slot.L {advice} --hide RoundShield --hide TallShield"
            ),
            format!("2H_Axe, 1H_Axe, Mace overlap on slot.R {advice} --hide 1H_Axe --hide Mace"),
        ])
    );
}

#[test]
fn ranking_changes_nothing_that_a_plain_scan_finds() {
    let sandbox = with_faulty_puppet();
    let [mut ranked, plain] = ["", "--no-rank"].map(|flag| {
        sandbox
            .run(&format!("{FAULTS} --json {flag}"))
            .exits(1)
            .json()["clashes"]
            .take()
    });
    for clash in ranked.as_array_mut().unwrap() {
        let added = [
            "kind", "point", "depth", "area", "visible", "severity", "event", "at_rest",
        ];
        (clash.as_object_mut().unwrap()).retain(|key, _| !added.contains(&&**key));
    }
    assert_eq!(ranked, plain);
}
