//! A scan tests something, or says that it cannot.

use serde_json::{Value, json};

use crate::models;
use crate::sandbox::{Sandbox, items};

/// Each clash's two actors, and its frames.
fn runs(result: &Value) -> Value {
    let run = |clash: &Value| {
        json!([
            clash["a"],
            clash["b"],
            clash["first_frame"],
            clash["last_frame"]
        ])
    };
    items(&result["clashes"]).iter().map(run).collect()
}

#[test]
fn a_plain_scan_of_a_model_tests_it_against_itself_in_every_clip() {
    let sandbox = Sandbox::new();
    let asked = sandbox
        .run("scan puppet.gltf --self --all-clips --json")
        .exits(1)
        .json();
    assert_eq!(items(&asked["clips"]).len(), 3);
    for words in ["scan puppet.gltf --json", "scan puppet.gltf --self --json"] {
        assert_eq!(
            sandbox.run(words).exits(1).json()["clashes"],
            asked["clashes"]
        );
    }
    let project =
        json!({"occlide_project": 1, "scans": [{"inputs": ["builtin:knight"], "fps": 10}]});
    sandbox.write("occlide.json", project.to_string());
    let said = sandbox.run("scan --project").exits(1).stdout;
    assert!(said.contains("Clumsy"), "{said}");
}

#[test]
fn a_scan_with_nothing_to_test_is_an_error_and_no_green_test() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[
        json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "ignore": ["cube"]}]}),
    ]);
    for (words, cause) in [
        ("cube.gltf", "one rigid piece"),
        ("puppet.gltf --hide '*'", "every mesh is hidden"),
        ("scene.json", "leave no two meshes"),
    ] {
        sandbox
            .run(&format!("scan {words} --junit tests.xml"))
            .exits(2)
            .says(&["nothing to test", cause]);
        assert!(sandbox.read("tests.xml").contains("<error"), "{words}");
    }
}

#[test]
fn a_run_that_is_refused_leaves_no_green_junit_file() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.jsonl", "{");
    for flags in [
        "--baseline broken.jsonl",
        "--between No Such",
        "--fps 0",
        "--no-such-flag",
        "--report no/such/page.html",
    ] {
        sandbox.run("scan slider.gltf --junit tests.xml").exits(0);
        assert!(!sandbox.read("tests.xml").contains("<error"));
        sandbox
            .run(&format!("scan slider.gltf --junit tests.xml {flags}"))
            .exits(2);
        assert!(sandbox.read("tests.xml").contains("<error"), "{flags}");
    }
}

#[test]
fn what_an_actor_carries_is_tested_against_it_with_self_or_between() {
    let sandbox = Sandbox::new();
    sandbox.write("blade.gltf", models::cube("Blade").to_string());
    sandbox.write_scenes(&[json!({"actors": [
        {"name": "hero", "model": "puppet.gltf", "hide": ["Sword"]},
        {"name": "sword", "model": "blade.gltf", "position": [-0.4, 0.25, 0], "scale": [1, 0.03, 0.03],
         "attach": {"to": "hero", "node": "hand"}},
    ]})]);
    sandbox.run("scan scene.json").exits(2).says(&["--self"]);
    for flags in ["--self", "--between Blade Body"] {
        let result = sandbox
            .run(&format!("scan scene.json {flags} --json"))
            .exits(1)
            .json();
        assert_eq!(runs(&result), json!([["hero", "sword", 0, 0]]), "{flags}");
        assert_eq!(result["clashes"][0]["bones"], json!([["head", "Blade"]]));
    }
}

#[test]
fn an_actor_travels_to_its_until_over_the_scan_s_frames() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[json!({"actors": [
        {"name": "post", "model": "cube.gltf"},
        {"name": "walker", "model": "cube.gltf", "position": [-4.2, 0.1, 0.1], "until": {"position": [5.8, 0.1, 0.1]}},
    ]})]);
    for (flags, frames) in [("--fps 10", [4, 5]), ("--fps 10 --to 2", [7, 10])] {
        let result = sandbox
            .run(&format!("scan scene.json {flags} --json"))
            .exits(1)
            .json();
        assert_eq!(
            runs(&result),
            json!([["post", "walker", frames[0], frames[1]]])
        );
    }
}

#[test]
fn a_lasting_contact_does_not_hide_a_blow_between_frames() {
    let sandbox = Sandbox::new();
    // Its body stands in the yard's throughout. Its prop passes through the yard's between the two frames.
    let hero = models::passers(&["Sword"], 0, &[("swing", &[(0.0, 6.0), (1.0, 18.0)])]);
    sandbox.write("hero.gltf", hero.to_string());
    let mut yard = models::passers(&["Shed", "Pole"], 0, &[]);
    yard["nodes"][0]["name"] = json!("Ground");
    yard["nodes"][0]["translation"] = json!([0.1, -0.9, 0.2]);
    sandbox.write("yard.gltf", yard.to_string());
    for flags in ["", "--min-size 50", "--ignore Ground"] {
        let words = format!("scan hero.gltf yard.gltf --swept --fps 1 --json {flags}");
        let result = sandbox.run(&words).exits(1).json();
        let bones = Vec::from_iter(
            items(&result["clashes"])
                .iter()
                .flat_map(|clash| items(&clash["bones"])),
        );
        assert!(
            bones.contains(&&json!(["Sword", "Pole"])),
            "{flags}: {result}"
        );
        assert_eq!(
            bones.contains(&&json!(["Body", "Ground"])),
            !flags.contains("Ground")
        );
    }
}

#[test]
fn shins_that_hang_from_the_hips_clash_with_each_other() {
    let sandbox = Sandbox::new();
    for yaw in [0.0_f32, 0.5, 0.8] {
        let mut legs = models::legs_from_the_hips();
        legs["nodes"][0]["rotation"] = json!(glam::Quat::from_rotation_y(yaw).to_array());
        sandbox.write("legs.gltf", legs.to_string());
        let result = sandbox.run("scan legs.gltf --json").exits(1).json();
        assert_eq!(
            result["clashes"][0]["bones"],
            json!([["shin.L", "shin.R"]]),
            "{yaw}: {result}"
        );
    }
}

#[test]
fn what_tests_less_than_it_seems_to_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .run("check puppet.gltf")
        .exits(0)
        .says(&["no two actors to test"]);
    sandbox
        .run("scan puppet.gltf --floor -1 --fps 1")
        .exits(0)
        .says(&["only the floor is tested"]);
}
