//! `occlide selftest`.

use std::collections::BTreeSet;

use occlide::unstable::kernel_labels;
use serde_json::Value;

use crate::sandbox::{Ran, Sandbox, items};

fn methods(list: &Value) -> BTreeSet<&str> {
    (items(list)
        .iter()
        .map(|item| item["method"].as_str().unwrap()))
    .collect()
}

#[test]
fn checks_and_times_every_method_with_no_display() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("selftest --json");
    let found = Ran::of(command.env_remove("DISPLAY")).exits(0).json();
    assert_eq!(found["passed"], true);
    assert!(
        items(&found["checks"])
            .iter()
            .all(|check| check["fault"].is_null())
    );
    assert!(found["device"].is_string() && found["driver"].is_string());
    assert!(found["limits"]["maxStorageBufferRange"].as_u64().unwrap() >= 1 << 27);

    let mut all = BTreeSet::from([
        "basic",
        "exact",
        "exact, depth",
        "exact, distance",
        "exact, parts",
        "exact, self-collision",
        "exact, signed distance",
        "exact, sweep",
        "exact, volume",
        "exact, yes or no",
        "fitted",
    ]);
    assert_eq!(methods(&found["checks"]), all);
    all.remove("exact, parts");
    assert_eq!(methods(&found["timings"]), all);
    for timing in items(&found["timings"]) {
        assert!(timing["collisions"].as_u64().unwrap() > 0, "{timing}");
        assert!(
            timing["ms"].is_number() && timing["gpu_ms"]["skinning"].is_number(),
            "{timing}"
        );
    }
}

#[test]
fn a_missing_device_is_an_error_and_no_wrong_answer() {
    let ran = Sandbox::new().run("selftest --device no-such-device");
    ran.exits(2).says(&["no-such-device"]);
}

/// The methods that get a wrong answer without some kernels.
fn wrong_without(kernels: &str) -> Vec<String> {
    assert!(
        kernel_labels().any(|label| label.contains(kernels)),
        "{kernels} is no kernel"
    );
    let ran = Sandbox::new().run(&format!("selftest --json --skip-kernel \"{kernels}\""));
    let found = ran.exits(1).json();
    assert_eq!(found["passed"], false);
    let wrong = items(&found["checks"])
        .iter()
        .filter(|check| check["fault"].is_string());
    methods(&wrong.cloned().collect())
        .into_iter()
        .map(String::from)
        .collect()
}

#[test]
fn a_broken_kernel_fails_the_methods_that_use_it() {
    assert_eq!(
        wrong_without("triangle against triangle"),
        [
            "exact",
            "exact, depth",
            "exact, parts",
            "exact, self-collision",
            "exact, volume",
            "exact, yes or no"
        ]
    );
    assert_eq!(wrong_without("judge the queries"), ["basic", "fitted"]);
}

#[test]
fn a_broken_measure_fails_by_its_own_name() {
    for (kernel, method) in [
        ("advance triangles", "exact, sweep"),
        ("measure between triangles", "exact, distance"),
        ("rasterise walls", "exact, volume"),
        ("sum the volume's gradients", "exact, volume"),
        ("nearest triangle", "exact, signed distance"),
        ("find which points are inside", "exact, signed distance"),
        ("on which side the regions lie", "exact, parts"),
        ("choose the buried side", "exact, parts"),
    ] {
        assert_eq!(wrong_without(kernel), [method], "{kernel}");
    }
    assert_eq!(
        wrong_without("sample the patches"),
        ["exact, depth", "exact, parts"]
    );
}

#[test]
fn the_switches_show_in_the_text() {
    let sandbox = Sandbox::new();
    // A wrong answer spares it the timing.
    let mut command = sandbox.command("selftest --skip-kernel 'winding numbers'");
    command.envs([
        ("OCCLIDE_DESKTOP_PATH", "1"),
        ("OCCLIDE_REVERSED_LISTS", "1"),
    ]);
    let text = Ran::of(&mut command).exits(1).stdout;
    assert!(text.contains("Kernels: storage buffer reads, "), "{text}");
    assert!(
        text.contains(" invocations for each cluster, reversed lists"),
        "{text}"
    );
}

#[test]
fn the_text_names_the_device_and_each_wrong_answer() {
    let ran = Sandbox::new()
        .run("selftest --skip-kernel 'winding numbers'")
        .exits(1);
    for phrase in [
        "Device: ",
        "maxStorageBufferRange",
        "wrong: exact: a ball inside a cube: the verdict is Separate, not Colliding",
    ] {
        assert!(ran.stdout.contains(phrase), "{}", ran.stdout);
    }
}
