//! The dressed built-in character, whose only fault is a deliberate one.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, items};

#[test]
fn skin_comes_through_only_at_bent_elbows_and_knees() {
    let sandbox = Sandbox::new();
    let scan = "scan builtin:villager --fps 2 --no-rank --json --between Body";
    for (garment, clip) in [("Shirt", "Wave"), ("Trousers", "Squat")] {
        let result = sandbox.run(&format!("{scan} {garment}")).exits(1).json();
        let clashes = items(&result["clashes"]);
        let clips = BTreeSet::from_iter(clashes.iter().map(|clash| clash["clip"].as_str()));
        assert_eq!(clips, [Some(clip)].into());
        let pairs = clashes.iter().flat_map(|clash| items(&clash["bones"]));
        for bone in pairs.flat_map(items) {
            let (bone, _side) = bone.as_str().unwrap().split_once('.').unwrap();
            assert!(["upper_arm", "forearm", "thigh", "shin"].contains(&bone));
        }
    }
}
