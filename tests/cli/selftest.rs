//! `occlide selftest`.

use std::collections::BTreeSet;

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

    let all = BTreeSet::from(["basic", "exact", "exact, yes or no", "fitted"]);
    assert_eq!(methods(&found["checks"]), all);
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
