//! Which of a humanoid's bones hangs from which, whatever the hierarchy of its nodes.

use std::collections::BTreeMap;

/// Each humanoid bone's node, by the bone's name in VRM 1.0.
pub(super) type Bones = BTreeMap<String, usize>;

/// `left` or `right` or nothing, and the rest of a bone's name.
pub(super) fn split_side(bone: &str) -> (&str, &str) {
    let side = ["left", "right"]
        .into_iter()
        .find(|side| bone.starts_with(side));
    bone.split_at(side.map_or(0, str::len))
}

/// The bones between this one and the hips, nearest first.
pub(super) fn bones_above(bone: &str) -> impl Iterator<Item = String> + use<> {
    std::iter::successors(parent(bone), |bone| parent(bone))
}

/// The node of the nearest bone above this one that the rig has.
pub(super) fn node_above(bone: &str, bones: &Bones) -> Option<usize> {
    bones_above(bone).find_map(|above| bones.get(&above).copied())
}

/// The node that this bone must lie below to move with the body. Rigs differ in where on the trunk
/// they hang the arms, the neck and the face, and mean it.
pub(super) fn node_that_holds(bone: &str, bones: &Bones) -> Option<usize> {
    match split_side(bone).1 {
        "Eye" | "jaw" => node_above("spine", bones),
        "Shoulder" | "UpperArm" | "neck" => node_above("upperChest", bones),
        _ => node_above(bone, bones),
    }
}

fn parent(bone: &str) -> Option<String> {
    let (side, part) = split_side(bone);
    let on_this_side = |part: &str| Some(format!("{side}{part}"));
    let finger = |from: &str, to: &str| on_this_side(&format!("{}{to}", part.strip_suffix(from)?));
    match part {
        "hips" => None,
        "spine" | "UpperLeg" => Some("hips".into()),
        "chest" => Some("spine".into()),
        "upperChest" => Some("chest".into()),
        "neck" | "Shoulder" => Some("upperChest".into()),
        "head" => Some("neck".into()),
        "jaw" | "Eye" => Some("head".into()),
        "LowerLeg" => on_this_side("UpperLeg"),
        "Foot" => on_this_side("LowerLeg"),
        "Toes" => on_this_side("Foot"),
        "UpperArm" => on_this_side("Shoulder"),
        "LowerArm" => on_this_side("UpperArm"),
        "Hand" => on_this_side("LowerArm"),
        "ThumbProximal" => on_this_side("ThumbMetacarpal"),
        "ThumbDistal" => on_this_side("ThumbProximal"),
        _ => finger("Distal", "Intermediate")
            .or_else(|| finger("Intermediate", "Proximal"))
            .or_else(|| on_this_side("Hand")),
    }
}
