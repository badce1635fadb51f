//! `occlide scan --baseline`, where names repeat and where the two scans differ.

use serde_json::{Value, json};

use crate::models::{self, Path};
use crate::sandbox::{Ran, Sandbox, items};

const SCAN: &str = "scan hero.gltf --self --all-clips --near 0 --json";
const CLEAN: &[(f32, f32)] = &[(0.0, 3.0), (1.0, 4.0)];
const EARLY: &[(f32, f32)] = &[(0.0, 3.0), (1.0, 0.5)];
const LATE: &[(f32, f32)] = &[(0.0, 3.0), (2.0, 0.5)];

fn write_hero(sandbox: &Sandbox, props: &[&str], moved: usize, clips: &[Path]) {
    sandbox.write(
        "hero.gltf",
        models::passers(props, moved, clips).to_string(),
    );
}

/// Saves `today.json`, and `first.json` with only the fields that the first release wrote.
fn save_baselines(sandbox: &Sandbox) -> [&'static str; 2] {
    let mut result = sandbox.run(SCAN).json();
    sandbox.write("today.json", result.to_string());
    result.as_object_mut().unwrap().remove("settings").unwrap();
    for clash in result["clashes"].as_array_mut().unwrap() {
        (clash.as_object_mut().unwrap()).retain(|key, _| !key.contains("occurrence"));
    }
    sandbox.write("first.json", result.to_string());
    ["today.json", "first.json"]
}

/// Each clash's last frame and standing, by frame.
fn standings(ran: &Ran) -> Value {
    let mut clashes = items(&ran.json()["clashes"]).to_vec();
    clashes.sort_by_key(|clash| clash["last_frame"].as_u64());
    (clashes
        .iter()
        .map(|clash| json!([clash["last_frame"], clash["baseline"]])))
    .collect()
}

#[test]
fn a_clash_in_one_clip_does_not_vouch_for_another_of_its_name() {
    let sandbox = Sandbox::new();
    write_hero(&sandbox, &["Prop"], 0, &[("take", CLEAN), ("take", LATE)]);
    for baseline in save_baselines(&sandbox) {
        let scan = format!("{SCAN} --baseline {baseline}");
        write_hero(&sandbox, &["Prop"], 0, &[("take", CLEAN), ("take", LATE)]);
        assert_eq!(sandbox.run(&scan).exits(0).stderr, "");
        write_hero(&sandbox, &["Prop"], 0, &[("take", EARLY), ("take", LATE)]);
        let found = standings(&sandbox.run(&scan).exits(1));
        assert_eq!(found, json!([[30, "new"], [60, "known"]]), "{baseline}");
        // The name is no longer shared.
        write_hero(&sandbox, &["Prop"], 0, &[("take", LATE)]);
        sandbox.run(&scan).exits(0);
    }
    write_hero(&sandbox, &["Prop"], 0, &[("take", LATE), ("take", LATE)]);
    for baseline in save_baselines(&sandbox) {
        sandbox
            .run(&format!("{SCAN} --baseline {baseline}"))
            .exits(0);
    }
    let table = sandbox.run(&SCAN.replace("--json", "")).stdout;
    assert!(
        table.contains("take (1)") && table.contains("take (2)"),
        "{table}"
    );
}

#[test]
fn a_clash_of_one_mesh_does_not_vouch_for_another_of_its_name() {
    let sandbox = Sandbox::new();
    write_hero(&sandbox, &["Prop", "Prop"], 0, &[("take", EARLY)]);
    for baseline in save_baselines(&sandbox) {
        sandbox
            .run(&format!("{SCAN} --baseline {baseline}"))
            .exits(0);
    }
    write_hero(
        &sandbox,
        &["Prop", "Prop"],
        1,
        &[("take", &[(0.0, 0.5), (0.1, 0.5)])],
    );
    let ran = sandbox
        .run(&format!("{SCAN} --baseline today.json"))
        .exits(1);
    assert_eq!(standings(&ran), json!([[3, "new"]]));
}

#[test]
fn says_how_the_baselines_scan_differed() {
    let sandbox = Sandbox::new();
    write_hero(&sandbox, &["Prop"], 0, &[("take", EARLY)]);
    sandbox.write("knight.gltf", sandbox.read("hero.gltf"));
    for baseline in save_baselines(&sandbox) {
        let scan = format!("{SCAN} --baseline {baseline}");
        write_hero(&sandbox, &["Prop"], 0, &[("take", EARLY)]);
        let ran = sandbox.run(&format!("{scan} --fps 10"));
        let hint = "made with --fps 30, and this scan with --fps 10";
        assert!(
            ran.says(&[hint]).json()["hints"][0]
                .to_string()
                .contains(hint)
        );
        (sandbox.run(&format!("{scan} --from 0.5")))
            .says(&["with --from 0, and this scan with --from 0.5"]);
        (sandbox.run(&scan.replace("hero", "knight")).exits(1)).says(&[
            r#"the actor "hero""#,
            r#""knight""#,
            "renamed",
        ]);
        write_hero(&sandbox, &["Club"], 0, &[("swing", EARLY)]);
        (sandbox.run(&scan).exits(1)).says(&[
            r#"the bone "Prop""#,
            r#"the clip "take""#,
            r#"did not scan the clip "swing""#,
        ]);
    }
    (sandbox.run(&format!(
        "{SCAN} --baseline today.json --hide Club --min-size 0.5"
    )))
    .says(&[
        "made with no --hide, no --min-size",
        r#"with --hide ["Club"], --min-size 0.5"#,
    ]);

    write_hero(
        &sandbox,
        &["Prop"],
        0,
        &[("take", &[(0.0, 9.0), (0.01, 0.5), (0.02, 9.0), (1.0, 9.0)])],
    );
    save_baselines(&sandbox);
    (sandbox
        .run(&format!("{SCAN} --baseline first.json --fps 100"))
        .exits(1))
    .says(&["31 frames and this scan 101", "--fps"]);
}
