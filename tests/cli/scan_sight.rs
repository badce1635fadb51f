//! A scan sees what a viewer sees: kinds, wrong pixels, outfits, cut-outs and rows.

use glam::DVec3;
use occlide::scan::{Options, Scan};
use occlide::scene::Scene;
use occlide::{Config, World};
use serde_json::{Value, json};

use crate::models::dressed::{self, HOLE, SHOULDERS};
use crate::sandbox::{Sandbox, assert_within, items, point};

const FAULTS: &str = "scan figure.gltf --self --floor 0 --clips Faults --fps 5";

fn with_figure(figure: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("figure.gltf", figure.to_string());
    sandbox
}

/// The most severe clash that has a bone of this name.
#[track_caller]
fn clash_of<'a>(result: &'a Value, bone: &str) -> &'a Value {
    let has_bone = |clash: &&Value| items(&clash["bones"][0]).contains(&json!(bone));
    let found = items(&result["clashes"]).iter().filter(has_bone);
    let worst = found.max_by(|one, other| severity(one).total_cmp(&severity(other)));
    worst.unwrap_or_else(|| panic!("no {bone} in {result}"))
}

fn severity(clash: &Value) -> f64 {
    clash["severity"].as_f64().unwrap()
}

#[test]
fn a_hole_and_a_blade_come_far_before_a_speck_a_fold_and_a_shallow_sole() {
    let sandbox = with_figure(dressed::dressed_figure());
    let result = sandbox.run(&format!("{FAULTS} --json")).exits(1).json();
    let all @ [hole, blade, speck, fold, sole] =
        ["upper_arm.L", "Sword", "upper_arm.R", "shin", "foot"].map(|bone| clash_of(&result, bone));
    assert_eq!(
        all.map(|clash| clash["kind"].as_str().unwrap()),
        ["outfit", "through", "outfit", "fold", "floor"]
    );
    let least_real = severity(hole).min(severity(blade));
    assert!(severity(speck) < severity(hole) / 20.0, "{speck} {hole}");
    assert!(
        severity(fold).max(severity(sole)) < least_real / 2.0,
        "{result}"
    );
    assert!(fold["depth"].as_f64() > hole["depth"].as_f64(), "{fold}");
    assert_eq!(
        all.map(|clash| clash["minor"] == true),
        [false, false, false, true, true]
    );
    let top_of_arm = DVec3::new(HOLE.into(), f64::from(SHOULDERS) + 0.055, 0.0);
    assert!(point(&hole["point"]).distance(top_of_arm) < 0.035, "{hole}");
    assert!(
        point(&blade["point"]).distance(DVec3::new(0.0, 1.71, 0.01)) < 0.05,
        "{blade}"
    );

    let table = sandbox
        .run(&format!("{FAULTS} --report report.html"))
        .stdout;
    let page = sandbox.read("report.html");
    let tags = page[page.find("<article").unwrap()..].split('<');
    let cards = &*String::from_iter(tags.filter(|tag| !tag.starts_with("img")));
    for (text, folded) in [(&*table, "These are minor"), (cards, "h2>Minor")] {
        let places =
            ["Sword", "upper_arm.L", folded, "shin", "foot"].map(|word| text.find(word).unwrap());
        assert!(
            places[0].max(places[1]) < places[2] && places[2] < places[3].min(places[4]),
            "{table}"
        );
    }
}

#[test]
fn severity_is_the_same_in_other_units_and_in_a_mirror() {
    let sandbox = with_figure(dressed::dressed_figure());
    let scales = [json!(1), json!(100), json!(0.01), json!([-1, 1, 1])];
    sandbox.write_scenes(&scales.map(
        |scale| json!({"actors": [{"model": "figure.gltf", "clip": "Faults", "scale": scale}]}),
    ));
    let results = sandbox.run("scan scene.json --to 0 --json").lines();
    for bone in ["upper_arm.L", "Sword"] {
        let wanted = severity(clash_of(&results[0], bone));
        for result in &results[1..] {
            assert_within(&clash_of(result, bone)["severity"], wanted, 0.15 * wanted);
        }
    }
}

/// From far off at the side, what has sunk of a cube is a rectangle.
#[test]
fn the_wrong_area_is_that_of_what_has_sunk() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(25));
    let cases = [(); 12].map(|()| {
        [
            0.2 + 0.6 * random.f64(),
            0.3 + random.f64(),
            1.5 * random.f64(),
        ]
    });
    sandbox.write_scenes(&cases.map(|[depth, width, angle]| {
        let rotation = glam::DQuat::from_rotation_y(angle).to_array();
        let actor = json!({"model": "cube.gltf", "position": [0, 0.5 - depth, 0], "scale": [width, 1, 1], "rotation": rotation});
        json!({"actors": [actor]})
    }));
    let results = sandbox
        .run("scan scene.json --floor 0 --camera 0,0,200,0,0,0 --json")
        .lines();
    for (result, [depth, width, angle]) in results.iter().zip(cases) {
        let wanted = depth * (width * angle.cos() + angle.sin());
        assert_within(&result["clashes"][0]["area"], wanted, 0.1 * wanted);
    }
}

#[test]
fn a_plain_scan_finds_skin_through_an_outfit_by_mesh_or_by_material() {
    for figure in [dressed::dressed_figure(), dressed::figure_of_one_mesh()] {
        let sandbox = with_figure(figure);
        for flags in ["", "--no-rank"] {
            let scan = |clip| {
                sandbox.run(&format!(
                    "scan figure.gltf --clips {clip} --fps 2 --json {flags}"
                ))
            };
            let result = scan("Other").exits(1).json();
            assert_eq!(
                result["clashes"][0]["materials"],
                json!([["skin", "cloth"]])
            );
            scan("Bend").exits(0);
            scan("Tug").exits(0);
        }
    }
}

#[test]
fn a_sleeve_that_folds_into_its_arm_unseen_is_no_collision() {
    let sandbox = with_figure(dressed::dressed_figure());
    // The two do cross there.
    sandbox
        .run("scan figure.gltf --clips Bend --to 0 --between Skin Coat")
        .exits(1);
    sandbox.write_scenes(
        &["Bend", "Other"].map(|clip| json!({"actors": [{"model": "figure.gltf", "clip": clip}]})),
    );
    let results = sandbox
        .run("check scene.json --self --depth --json")
        .lines();
    assert_eq!(results[0]["collisions"], json!([]));
    assert_within(&results[1]["collisions"][0]["depth"], 0.014, 0.002);
}

#[test]
fn a_hole_that_is_there_at_rest_is_found_and_called_so() {
    let sandbox = with_figure(dressed::figure_with_a_hole_at_rest());
    let result = sandbox
        .run("scan figure.gltf --clips Sink --to 0 --json")
        .exits(1)
        .json();
    assert_eq!(clash_of(&result, "upper_arm.L")["kind"], "rest");
}

#[test]
fn skin_does_not_come_through_cloth_that_is_cut_away() {
    let sandbox = with_figure(dressed::figure_with_cut_out_sleeves());
    let scan = "scan figure.gltf --clips Other --to 0 --json";
    sandbox.run(scan).exits(0);
    let asked = sandbox
        .run(&format!("{scan} --between Skin Coat"))
        .exits(1)
        .json();
    let clash = clash_of(&asked, "upper_arm.R");
    assert_eq!([&clash["area"], &clash["visible"]], [0.0, 0.0]);
}

#[test]
fn the_same_fault_in_other_clips_and_on_the_other_side_is_one_row_that_shows_them_all() {
    let sandbox = with_figure(dressed::dressed_figure());
    let scan = "scan figure.gltf --clips Faults --clips Other --ignore Sword --ignore shin --fps 2";
    let result = sandbox.run(&format!("{scan} --json")).json();
    let events = Vec::from_iter(
        items(&result["clashes"])
            .iter()
            .map(|clash| &clash["event"]),
    );
    assert_eq!(events, [1, 1, 1]);

    let table = sandbox
        .run(&format!("{scan} --report report.html --junit junit.xml"))
        .stdout;
    let [_, _, row] = Vec::from_iter(table.lines())[..] else {
        panic!("{table}");
    };
    assert!(
        ["Faults", "Other", "upper_arm.L", "upper_arm.R"]
            .iter()
            .all(|word| row.contains(word)),
        "{row}"
    );
    assert!(sandbox.read("report.html").contains("All 3 clashes"));
    assert_eq!(sandbox.read("junit.xml").matches("<failure").count(), 2);
}

#[test]
fn min_severity_leaves_out_what_is_less_and_drops_none_of_it_from_a_baseline() {
    let sandbox = with_figure(dressed::dressed_figure());
    let kinds = |result: Value| {
        Vec::from_iter(
            items(&result["clashes"])
                .iter()
                .map(|one| one["kind"].clone()),
        )
    };
    let scan = json!({"inputs": ["figure.gltf"], "self": true, "floor": 0, "clips": ["Faults"], "fps": 5, "min_severity": 8});
    sandbox.write(
        "occlide.json",
        json!({"occlide_project": 1, "scans": [scan]}).to_string(),
    );
    for command in [&format!("{FAULTS} --min-severity 8"), "scan --project"] {
        let found = kinds(sandbox.run(&format!("{command} --json")).exits(1).json());
        assert_eq!(found, ["through", "outfit"]);
    }
    sandbox
        .run(&format!("{FAULTS} --min-severity 100"))
        .exits(0);
    for (flags, cause) in [("101", "from 0 to 100"), ("1 --no-rank", "--no-rank")] {
        (sandbox
            .run(&format!("{FAULTS} --min-severity {flags}"))
            .exits(2))
        .says(&[cause]);
    }

    let with_baseline = |flags| {
        sandbox
            .run(&format!("{FAULTS} --baseline known.jsonl {flags}"))
            .exits(0)
    };
    with_baseline("--update-baseline");
    let before = sandbox.read("known.jsonl");
    assert!(
        with_baseline("--prune-baseline --min-severity 8")
            .stdout
            .contains("--min-severity is larger")
    );
    assert_eq!(
        sandbox.read("known.jsonl").lines().count(),
        before.lines().count()
    );
}

#[test]
fn a_sunk_foot_is_pictured_from_its_side_and_a_hole_from_where_it_shows() {
    let sandbox = with_figure(dressed::dressed_figure());
    let scene = Scene::open(sandbox.path("figure.gltf")).unwrap();
    let mut config = Config::default();
    config.validation = true;
    let mut world = World::new(config).unwrap();
    let [foot, hole] = ["Sink", "Other"].map(|clip| {
        let mut options = Options::default();
        (options.within_actors, options.floor, options.to) = (true, Some(0.0), Some(0.0));
        options.clips = vec![clip.parse().unwrap()];
        let scan = Scan::new(&scene, &options).unwrap();
        let findings = scan
            .run(&mut world, |_, _| Ok::<_, occlide::Error>(()))
            .unwrap();
        let camera = scan
            .view(&mut world, findings.rows()[0].lead)
            .unwrap()
            .camera;
        (DVec3::from(camera.position) - DVec3::from(camera.target)).normalize()
    });
    assert!(foot.x.abs() > 0.8 && (0.0..0.2).contains(&foot.y), "{foot}");
    assert!(hole.y > 0.7, "{hole}");
    assert_eq!(occlide::unstable::validation_messages(), [""; 0]);
}

#[test]
fn a_clip_with_a_frame_rate_of_its_own_has_its_own_frames_shown() {
    let sandbox = Sandbox::new();
    // At 24 frames a second, it meets the body from frame 12.5 to 36.5.
    let keys = Vec::from_iter((0..=48_u8).map(|frame| {
        (
            f32::from(frame) / 24.0,
            if (13..=36).contains(&frame) { 0.5 } else { 1.5 },
        )
    }));
    sandbox.write(
        "baked.gltf",
        crate::models::passers(&["Box"], 0, &[("Pass", &keys)]).to_string(),
    );
    let result = sandbox
        .run("scan baked.gltf --near 0 --json")
        .exits(1)
        .json();
    let (clash, own) = (
        &result["clashes"][0],
        &result["clashes"][0]["source_frames"],
    );
    assert_eq!([&clash["first_frame"], &clash["last_frame"]], [16, 45]);
    assert_eq!(
        json!([own["fps"], own["first"], own["last"]]),
        json!([24.0, 13, 36])
    );
    assert!(
        sandbox
            .run("scan baked.gltf --near 0")
            .stdout
            .contains("13 to 36")
    );
}

#[test]
fn an_actor_that_is_scaled_flat_is_ranked() {
    let sandbox = Sandbox::new();
    let flat = json!({"model": "cube.gltf", "scale": [2, 0, 2]});
    sandbox.write_scenes(&[json!({"actors": [flat, {"model": "cube.gltf"}]})]);
    let result = sandbox.run("scan scene.json --json").exits(1).json();
    assert!(severity(&result["clashes"][0]) > 0.0, "{result}");
}

/// His limbs are over 8 cm thick, so a depth that is taken to the wrong cloth is far larger.
#[test]
fn a_holes_depth_at_a_bent_elbow_is_how_far_it_stands_out() {
    let scan =
        "scan builtin:villager --animation builtin:range --clips range --from 3 --to 3 --json";
    let results =
        [scan, "scan builtin:villager --json"].map(|scan| Sandbox::new().run(scan).exits(1).json());
    for clash in results.iter().flat_map(|result| items(&result["clashes"])) {
        assert!(
            (0.002..0.02).contains(&clash["depth"].as_f64().unwrap()),
            "{clash}"
        );
    }
}

#[test]
fn skin_comes_through_a_jacket_though_what_lay_between_is_hidden() {
    let sandbox = with_figure(dressed::figure_with_a_jacket());
    let result = sandbox
        .run("scan figure.gltf --clips Other --to 0 --hide Coat --json")
        .exits(1)
        .json();
    assert_eq!(result["clashes"][0]["meshes"], json!([["Skin", "Jacket"]]));
}
