//! A figure whose clips clash in ways that a turn of its joints can mend.

use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::{Limb, Writer, bar};

/// The bones, with their names in a VRM. The left ones are at +X.
const BONES: [(&str, Option<usize>, [f32; 2]); 15] = [
    ("hips", None, [0.0, 1.0]),
    ("spine", Some(0), [0.0, 1.2]),
    ("head", Some(1), [0.0, 1.58]),
    ("leftUpperArm", Some(1), [0.2, 1.45]),
    ("leftLowerArm", Some(3), [0.5, 1.45]),
    ("leftHand", Some(4), [0.8, 1.45]),
    ("rightUpperArm", Some(1), [-0.2, 1.45]),
    ("rightLowerArm", Some(6), [-0.5, 1.45]),
    ("rightHand", Some(7), [-0.8, 1.45]),
    ("leftUpperLeg", Some(0), [0.1, 0.92]),
    ("leftLowerLeg", Some(9), [0.1, 0.5]),
    ("leftFoot", Some(10), [0.1, 0.1]),
    ("rightUpperLeg", Some(0), [-0.1, 0.92]),
    ("rightLowerLeg", Some(12), [-0.1, 0.5]),
    ("rightFoot", Some(13), [-0.1, 0.1]),
];
pub const LEFT_KNEE: usize = 10;
pub const RIGHT_FOOT: usize = 14;

/// A node, its axis, and its keys.
type Swing<'a> = (usize, Vec3, &'a [(f32, f32)]);

/// It is 1.8 high and faces +Z. Its `Cape` is one sheet without bones, 0.25 behind it, down to the ground.
///
/// - `Kick` lasts 2.4 s. At its middle the left heel goes back through the cape.
/// - `Run` is a loop of 0.8 s that starts and ends there.
/// - In `Clasp` its hands are in each other throughout.
/// - `Wave` has no clash.
///
/// Its keys have this interpolation.
pub fn caped_figure(interpolation: &str) -> Value {
    let mut file = Writer::default();
    for (name, parent, [x, y]) in BONES {
        file.node(name, parent, vec3(x, y, 0.0));
    }
    file.make_skin();
    let mut limbs: Vec<Limb> = vec![
        (bar(Vec3::Y * 0.95, Vec3::Y * 1.55, 0.14, 4), |at| {
            usize::from(at.y > 1.2)
        }),
        (bar(Vec3::Y * 1.6, Vec3::Y * 1.8, 0.1, 1), |_| 2),
    ];
    for side in [1.0, -1.0] {
        let along_arm = |from: f32, to: f32, half, rings| {
            bar(
                vec3(side * from, 1.45, 0.0),
                vec3(side * to, 1.45, 0.0),
                half,
                rings,
            )
        };
        let arm = |at: Vec3| {
            [0.5, 0.8].iter().filter(|&&x| at.x.abs() > x).count() + if at.x > 0.0 { 3 } else { 6 }
        };
        let leg = |at: Vec3| {
            [0.5, 0.1].iter().filter(|&&y| at.y < y).count() + if at.x > 0.0 { 9 } else { 12 }
        };
        let along_leg = |from: f32, to: f32, half, rings| {
            bar(
                vec3(side * 0.1, from, 0.0),
                vec3(side * 0.1, to, 0.0),
                half,
                rings,
            )
        };
        limbs.push((along_arm(0.2, 0.79, 0.04, 8), arm));
        limbs.push((along_arm(0.81, 0.97, 0.035, 2), arm));
        limbs.push((along_leg(0.11, 0.9, 0.05, 10), leg));
        limbs.push((along_leg(0.0, 0.09, 0.06, 1), leg));
    }
    file.skinned("Body", limbs);
    let cape = file.node("Cape", Some(1), vec3(0.0, 0.0, -0.25));
    let [a, b, c, d] =
        [[-0.3, 0.01], [0.3, 0.01], [0.3, 1.5], [-0.3, 1.5]].map(|[x, y]| vec3(x, y, 0.0));
    file.rigid(cape, vec![a, b, c, a, c, d]);

    let mut clip = |name: &str, turns: &[Swing]| {
        let channels = turns
            .iter()
            .map(|&(node, axis, keys)| swing(&mut file, node, axis, keys, interpolation));
        let channels = channels.collect();
        file.clip(name, channels);
    };
    clip(
        "Kick",
        &[(
            LEFT_KNEE,
            Vec3::X,
            &[(0.0, 0.0), (0.9, 5.0), (1.2, 32.0), (1.5, 5.0), (2.4, 2.0)],
        )],
    );
    clip(
        "Run",
        &[(LEFT_KNEE, Vec3::X, &[(0.0, 32.0), (0.4, 0.0), (0.8, 32.0)])],
    );
    let held = |degrees| [(0.0, degrees), (1.0, degrees)];
    clip(
        "Clasp",
        &[
            (3, Vec3::Y, &held(-104.0)),
            (6, vec3(0.0, 1.0, 0.02).normalize(), &held(104.0)),
        ],
    );
    clip("Wave", &[(3, Vec3::Z, &[(0.0, 0.0), (1.0, 20.0)])]);
    file.finish()
}

/// The same as a VRM 1.0, or as a 0.x, which faces −Z.
pub fn caped_avatar(is_old: bool) -> Value {
    let mut file = caped_figure("LINEAR");
    let bones = BONES.iter().enumerate();
    file["extensions"] = match is_old {
        true => {
            file["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
            let bones =
                Vec::from_iter(bones.map(|(node, bone)| json!({"bone": bone.0, "node": node})));
            json!({"VRM": {"humanoid": {"humanBones": bones}}})
        }
        false => {
            let bones = Value::from_iter(bones.map(|(node, bone)| (bone.0, json!({"node": node}))));
            json!({"VRMC_vrm": {"humanoid": {"humanBones": bones}}})
        }
    };
    file
}

/// Each key is a time, and degrees about the axis. Cubic keys have flat tangents.
fn swing(
    file: &mut Writer,
    node: usize,
    axis: Vec3,
    keys: &[(f32, f32)],
    interpolation: &str,
) -> [Value; 2] {
    let values = keys.iter().flat_map(|&(_, degrees)| {
        let value = Quat::from_axis_angle(axis, degrees.to_radians()).to_array();
        match interpolation {
            "CUBICSPLINE" => vec![[0.0; 4], value, [0.0; 4]],
            _ => vec![value],
        }
    });
    let input = file.floats(&Vec::from_iter(keys.iter().map(|key| key.0)), "SCALAR");
    let output = file.floats(&Vec::from_iter(values), "VEC4");
    [
        json!({"node": node, "path": "rotation"}),
        json!({"input": input, "output": output, "interpolation": interpolation}),
    ]
}
