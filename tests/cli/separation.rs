//! `check --separate` and `--separate-along`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_within};

fn cubes(second: [f64; 3]) -> Value {
    json!({"actors": [{"model": "cube.gltf"}, {"model": "cube.gltf", "position": second}]})
}

fn separations(sandbox: &Sandbox, flags: &str) -> Vec<Option<Value>> {
    let ran = sandbox.run(&format!("check scene.json --json {flags}"));
    let of_first = |line: &Value| line["collisions"][0].get("separation").cloned();
    ran.exits(1).lines().iter().map(of_first).collect()
}

#[test]
fn a_separation_is_the_short_move_within_the_axes() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[cubes([0.7, 0.9, -0.5])]);
    for (flags, shortest) in [
        ("--separate", [0.0, 0.1, 0.0]),
        ("--separate-along xz", [0.3, 0.0, 0.0]),
        ("--separate --separate-along z", [0.0, 0.0, -0.5]),
    ] {
        let found = separations(&sandbox, flags).remove(0).unwrap();
        (0..3).for_each(|axis| assert_within(&found[axis], shortest[axis], 0.003));
    }
    assert_eq!(separations(&sandbox, ""), [None]);
    let table = sandbox.run("check scene.json --separate").stdout;
    assert!(
        table.contains("Move B by") && table.contains("0.10"),
        "{table}"
    );
}

#[test]
fn a_separation_describes_the_end_of_a_motion() {
    let sandbox = Sandbox::new();
    let ending_at = |x: f64| {
        let mut scene = cubes([-3.0, 0.0, 0.0]);
        scene["actors"][1]["until"] = json!({"position": [x, 0, 0]});
        scene
    };
    sandbox.write_scenes(&[ending_at(0.8), ending_at(3.0)]);
    let found = separations(&sandbox, "--separate");
    assert_within(&found[0].as_ref().unwrap()[0], 0.2, 0.003);
    assert_eq!(found[1], Some(Value::Null));
}

#[test]
fn the_flags_need_exact_and_real_axes_and_belong_to_check() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[cubes([0.5, 0.0, 0.0])]);
    for (words, cause) in [
        (
            "check scene.json --separate --method basic",
            "--separate needs --method exact",
        ),
        ("check scene.json --separate-along xx", "x, y and z"),
        ("check scene.json --separate-along up", "x, y and z"),
        ("bench scene.json --separate", "unexpected argument"),
    ] {
        sandbox.run(words).exits(2).says(&[cause]);
    }
}
