//! The built-in range of motion: poses of a humanoid that faces +Z, with its left arm along +X.

use glam::{EulerRot, Mat4, Quat};

use crate::error::Result;
use crate::model::builder::ModelBuilder;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;
use crate::model::rig::Humanoid;

/// From the trunk outward, each with its parent. Those in capitals are on both sides.
const BONES: [(&str, &str); 12] = [
    ("hips", ""),
    ("spine", "hips"),
    ("chest", "spine"),
    ("neck", "chest"),
    ("head", "neck"),
    ("Shoulder", "chest"),
    ("UpperArm", "Shoulder"),
    ("LowerArm", "UpperArm"),
    ("Hand", "LowerArm"),
    ("UpperLeg", "hips"),
    ("LowerLeg", "UpperLeg"),
    ("Foot", "LowerLeg"),
];

/// A bone, and its degrees about X, then Z, then Y, from a T-pose. A bone of both sides is given
/// for the left one, and mirrored.
type Turn = (&'static str, [f32; 3]);

/// The forearms angle outward, as real ones do, which keeps the hands off wide hips.
const ARMS_DOWN: &[Turn] = &[
    ("UpperArm", [0.0, 0.0, -65.0]),
    ("LowerArm", [0.0, 0.0, 15.0]),
];
const TWIST: &[Turn] = &[
    ("spine", [0.0, 22.0, 0.0]),
    ("chest", [0.0, 23.0, 0.0]),
    ("neck", [0.0, 20.0, 0.0]),
    ("head", [0.0, 30.0, 0.0]),
];
const SIDE_BEND: &[Turn] = &[
    ("spine", [0.0, 0.0, -15.0]),
    ("chest", [0.0, 0.0, -15.0]),
    ("head", [0.0, 0.0, -20.0]),
];
const STRIDE: &[Turn] = &[
    ("leftUpperLeg", [-40.0, 0.0, 0.0]),
    ("leftLowerLeg", [25.0, 0.0, 0.0]),
    ("leftFoot", [15.0, 0.0, 0.0]),
    ("rightUpperLeg", [25.0, 0.0, 0.0]),
    ("rightLowerLeg", [15.0, 0.0, 0.0]),
    ("rightFoot", [-30.0, 0.0, 0.0]),
    // Lowered by 55°, and swung 45° about X. The elbows then bend forward, and not across the body.
    ("leftUpperArm", [60.0, 45.0, -35.0]),
    ("rightUpperArm", [-60.0, 45.0, 35.0]),
    ("LowerArm", [0.0, -30.0, 0.0]),
];

/// One for each second. `true` swaps left and right.
const POSES: [(&[Turn], bool); 17] = [
    (&[], false),
    // Arms up, forward, bent and down.
    (
        &[
            ("Shoulder", [0.0, 0.0, 20.0]),
            ("UpperArm", [0.0, 0.0, 55.0]),
        ],
        false,
    ),
    (&[("UpperArm", [0.0, -85.0, 0.0])], false),
    (
        &[
            ("UpperArm", [0.0, 25.0, -5.0]),
            ("LowerArm", [0.0, -115.0, 0.0]),
            ("Hand", [0.0, 0.0, -45.0]),
        ],
        false,
    ),
    (ARMS_DOWN, false),
    (TWIST, false),
    (TWIST, true),
    (SIDE_BEND, false),
    (SIDE_BEND, true),
    // A bow.
    (
        &[
            ("spine", [25.0, 0.0, 0.0]),
            ("chest", [20.0, 0.0, 0.0]),
            ("head", [25.0, 0.0, 0.0]),
        ],
        false,
    ),
    // Sitting, standing and squatting. The hands stay above the thighs as those rise.
    (
        &[
            ("UpperLeg", [-90.0, 5.0, 0.0]),
            ("LowerLeg", [90.0, 0.0, 0.0]),
            ("UpperArm", [-30.0, -25.0, -25.0]),
            ("LowerArm", [0.0, -45.0, 0.0]),
        ],
        false,
    ),
    (ARMS_DOWN, false),
    (
        &[
            ("hips", [25.0, 0.0, 0.0]),
            ("UpperLeg", [-120.0, 15.0, 0.0]),
            ("LowerLeg", [125.0, 0.0, 0.0]),
            ("Foot", [-30.0, 0.0, 0.0]),
            ("UpperArm", [0.0, -70.0, 20.0]),
        ],
        false,
    ),
    (ARMS_DOWN, false),
    (STRIDE, false),
    (STRIDE, true),
    (&[], false),
];

pub(super) fn build() -> Result<ModelBuilder> {
    let mut builder = ModelBuilder::new("range");
    let mut humanoid = Humanoid::default();
    let mut channels = Vec::new();
    for (bone, parent) in BONES {
        let sides: &[&str] = if bone.starts_with(char::is_uppercase) {
            &["left", "right"]
        } else {
            &[""]
        };
        for side in sides {
            let name = format!("{side}{bone}");
            let node = builder.add_node(&name, Mat4::IDENTITY.to_cols_array());
            let parent = [format!("{side}{parent}"), parent.into()];
            let parent = parent.iter().find_map(|name| humanoid.bones.get(name));
            builder.set_parent(node, parent.copied())?;
            humanoid.bones.insert(name, node);
            let turns = POSES.map(|(turns, is_swapped)| rotation(turns, is_swapped, side, bone));
            let keys = (0_u8..)
                .map(f32::from)
                .zip(turns.map(|turn| turn.to_array()));
            channels.push(Channel::linear(node, Property::Rotation, keys));
        }
    }
    builder.clips.push(Clip::new("range".into(), channels)?);
    builder.rig.humanoid = Some(humanoid);
    Ok(builder)
}

fn rotation(turns: &[Turn], is_swapped: bool, side: &str, bone: &str) -> Quat {
    let side = match (side, is_swapped) {
        ("left", true) => "right",
        ("right", true) => "left",
        _ => side,
    };
    let Some((name, degrees)) = turns
        .iter()
        .find(|(name, _)| name.strip_prefix(side).unwrap_or(name) == bone)
    else {
        return Quat::IDENTITY;
    };
    let is_mirrored = is_swapped != (side == "right" && *name == bone);
    let [x, y, z] = degrees.map(f32::to_radians);
    let sign = if is_mirrored { -1.0 } else { 1.0 };
    Quat::from_euler(EulerRot::YZX, sign * y, sign * z, x)
}
