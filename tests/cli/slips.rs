//! Likely slips on the command line, and the advice that they get.

use serde_json::json;

use crate::models::planted;
use crate::sandbox::Sandbox;

#[test]
fn a_glob_that_misses_only_by_case_is_offered_the_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "avatar.gltf",
        planted::puppet_of_two_materials().to_string(),
    );
    for (words, name) in [
        ("puppet.gltf --clips stab", "Stab"),
        ("puppet.gltf --clips BE*", "Bend"),
        ("puppet.gltf --hide sword", "Sword"),
        ("puppet.gltf --between sword *", "Sword"),
        ("puppet.gltf --ignore-pair * SWORD", "Sword"),
        ("avatar.gltf --ignore cloth", "Cloth"),
        ("avatar.gltf --ignore material:cloth", "material:Cloth"),
    ] {
        let ran = sandbox.run(&format!("scan {words}")).exits(2);
        ran.says(&[&format!("did you mean {name:?}?")]);
    }
    let unlike = sandbox.run("scan puppet.gltf --clips Run").exits(2);
    assert!(!unlike.stderr.contains("did you mean"), "{}", unlike.stderr);

    sandbox.write_scenes(&[json!({"actors": [{"model": "puppet.gltf", "hide": ["sword"]}]})]);
    (sandbox.run("check scene.json").exits(0)).says(&["did you mean \"Sword\"?"]);
}

#[test]
fn a_file_after_json_is_told_how_to_write_one() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[json!({"actors": [{"model": "cube.gltf"}]})]);
    for exists in [false, true] {
        if exists {
            sandbox.write("out.json", "earlier");
        }
        for words in [
            "scan puppet.gltf --json out.json",
            "scan --json out.json puppet.gltf",
            "scan puppet.gltf --json=out.json",
            "scan --project --json out.json",
            "check puppet.gltf --json out.json",
            "check scene.json --json out.json",
        ] {
            let ran = sandbox.run(words).exits(2).says(&["`--json > out.json`"]);
            assert_eq!(ran.stdout, "");
            assert_eq!(sandbox.path("out.json").exists(), exists);
        }
    }
    assert_eq!(sandbox.read("out.json"), "earlier");
    // An input may come after the flag.
    sandbox.run("check --json scene.json").exits(0).json();
}
