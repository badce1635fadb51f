//! A figure 1.8 high with two round arms in open sleeves, and faults of every kind.

use std::f32::consts::TAU;
use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Quat, Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};

use super::{Limb, Triangles, Writer, bar};

/// The arms lie along X at this height, from 0.2 to 0.9 on either side.
pub const SHOULDERS: f32 = 1.45;
/// From the skin to its sleeve.
pub const GAP: f32 = 0.006;
/// Where the sleeves end.
pub const CUFF: f32 = 0.8;
/// How far the left cuff slides up in one frame of `Tug`.
pub const TUG: f32 = 0.07;
/// Where a hole is, on top of each arm.
pub const HOLE: f32 = 0.36;
const ARM_RADIUS: f32 = 0.04;
const ELBOW: f32 = 0.55;

const HIPS: usize = 0;
const THIGH: usize = 1;
const SHIN: usize = 2;
const FOOT: usize = 3;
/// The joints of the left arm start here, and those of the right follow.
const ARMS: usize = 4;
const UPPER_ARM: usize = 0;
const FOREARM: usize = 1;
const BUMP: usize = 2;
const TIP: usize = 3;
const SLEEVE_END: usize = 4;
const ARM_JOINTS: usize = 5;

fn first_joint(at: Vec3) -> usize {
    ARMS + ARM_JOINTS * usize::from(at.x < 0.0)
}

fn sleeve_joint(at: Vec3) -> usize {
    first_joint(at)
        + match at.x.abs() {
            x if x > CUFF - 0.005 => SLEEVE_END,
            x if x > ELBOW + 0.005 => FOREARM,
            _ => UPPER_ARM,
        }
}

fn skin_joint(at: Vec3) -> usize {
    let from_hole = at
        .with_x(at.x.abs())
        .distance(vec3(HOLE, SHOULDERS + ARM_RADIUS, 0.0));
    first_joint(at)
        + match from_hole {
            ..0.001 => TIP,
            ..0.025 => BUMP,
            _ if at.x.abs() > ELBOW + 0.005 => FOREARM,
            _ => UPPER_ARM,
        }
}

/// An open tube along X on each side, through rings at these distances.
fn tubes(rings: &[f32], radius: f32) -> Triangles {
    let corner = |x: f32, turn: u16| {
        let (z, y) = (f32::from(turn % 24) * TAU / 24.0).sin_cos();
        vec3(x, SHOULDERS + radius * y, radius * z)
    };
    let quads = rings.array_windows().flat_map(|&[near, far]| {
        let both = [[near, far], [-far, -near]].into_iter();
        both.flat_map(|ends| (0..24).map(move |turn| (ends, turn)))
    });
    let corners = quads.map(|([from, to], turn)| {
        [(from, 0), (from, 1), (to, 1), (to, 0)].map(|(x, next)| corner(x, turn + next))
    });
    corners
        .flat_map(|[a, b, c, d]| [a, b, c, a, c, d])
        .collect()
}

fn centimetres(from: u16, to: u16) -> Vec<f32> {
    (from..=to).map(|one| f32::from(one) / 100.0).collect()
}

/// Both meshes have this place in their images: U is the distance from the middle, and the sides have a half of V each.
pub fn uv_of(at: Vec3) -> Vec2 {
    vec2(at.x.abs(), 0.5 + 0.25 * at.x.signum() + 2.0 * at.z)
}

/// `Skin` has the material `skin`, and `Coat` the material `cloth`. Its clips last 1 s:
///
/// - `Faults` has a hole 5 cm across in the left sleeve, a speck in the right, a `Sword` through the head, the shin
///   folded into the thigh, and the foot 4 mm under height 0.
/// - `Other` has the hole on the right.
/// - `Bend` folds the left elbow, with the skin and the sleeve as one.
/// - `Tug` slides the left cuff up the arm, at 0.5 s alone.
/// - `Sink` has the foot, which is long in Z, 5 cm under height 0.
pub fn dressed_figure() -> Value {
    figure_with(Triangles::new())
}

/// The figure, with a splint from its left cuff onward that is sunk 1 cm into the underside of the arm.
pub fn figure_with_a_splint() -> Value {
    let [from, to] = [0.75, 0.95].map(|x| vec3(x, SHOULDERS - 0.08, 0.0));
    figure_with(bar(from, to, 0.05, 1))
}

fn figure_with(more_cloth: Triangles) -> Value {
    let mut file = Writer::default();
    file.node("hips", None, Vec3::Y);
    file.node("thigh", Some(HIPS), Vec3::Y * 0.9);
    file.node("shin", Some(THIGH), Vec3::Y * 0.45);
    file.node("foot", None, Vec3::Y * 0.05);
    for (side, sign) in [("L", 1.0), ("R", -1.0)] {
        let mut joint = |name, parent, x: f32| {
            file.node(
                &format!("{name}.{side}"),
                Some(parent),
                vec3(sign * x, SHOULDERS, 0.0),
            )
        };
        let upper_arm = joint("upper_arm", HIPS, 0.2);
        let forearm = joint("forearm", upper_arm, ELBOW);
        joint("bump", upper_arm, HOLE);
        joint("tip", upper_arm, HOLE);
        joint("cuff", forearm, CUFF);
    }
    file.make_skin();
    let upright = |from: f32, to: f32, half, rings| bar(Vec3::Y * from, Vec3::Y * to, half, rings);
    let foot = bar(Vec3::NEG_X * 0.13, Vec3::X * 0.13, 0.04, 1).into_iter();
    let skin: Vec<Limb> = vec![
        (tubes(&centimetres(20, 90), ARM_RADIUS), skin_joint),
        (upright(0.95, 1.55, 0.15, 1), |_| HIPS),
        (upright(1.6, 1.8, 0.1, 1), |_| HIPS),
        (upright(0.1, 0.9, 0.06, 16), |at| {
            if at.y > 0.46 { THIGH } else { SHIN }
        }),
        (
            foot.map(|at| vec3(-at.z, at.y + 0.04, at.x)).collect(),
            |_| FOOT,
        ),
    ];
    let rings = [centimetres(20, 70), vec![CUFF]].concat();
    let coat: Vec<Limb> = vec![
        (tubes(&rings, ARM_RADIUS + GAP), sleeve_joint),
        (more_cloth, sleeve_joint),
    ];
    for (mesh, (name, limbs)) in [("Skin", skin), ("Coat", coat)].into_iter().enumerate() {
        let uvs =
            Vec::from_iter(limbs.iter().flat_map(|(corners, _)| corners).map(
                |&at| match at.x.abs() {
                    0.19.. => uv_of(at),
                    _ => Vec2::splat(0.05),
                },
            ));
        file.skinned(name, limbs);
        let uvs = file.floats(&uvs, "VEC2");
        let primitive = &mut file.file["meshes"][mesh]["primitives"][0];
        (primitive["attributes"]["TEXCOORD_0"], primitive["material"]) = (json!(uvs), json!(mesh));
    }
    file.file["materials"] = json!([{"name": "skin"}, {"name": "cloth", "doubleSided": true}]);
    let sword = file.node("Sword", Some(FOOT), vec3(0.0, 1.71, 1.0));
    file.rigid(sword, bar(Vec3::NEG_X * 0.3, Vec3::X * 0.3, 0.02, 1));

    let [left, right] = [ARMS, ARMS + ARM_JOINTS];
    let holds = |file: &mut Writer, shifts: &[(usize, Vec3)]| {
        let hold = |&(node, shift): &(usize, Vec3)| {
            let place = file.places[node] + shift;
            file.moves(node, "STEP", &[(0.0, place), (1.0, place)])
        };
        Vec::from_iter(shifts.iter().map(hold))
    };
    let turned = |file: &mut Writer, node: usize, turn: Quat| {
        let keys = [
            file.floats(&[0.0_f32, 1.0], "SCALAR"),
            file.floats(&[turn; 2], "VEC4"),
        ];
        [
            json!({"node": node, "path": "rotation"}),
            json!({"input": keys[0], "output": keys[1]}),
        ]
    };
    let hole = |arm: usize| [BUMP, TIP].map(|joint| (arm + joint, Vec3::Y * 0.02));
    let others = [
        (right + TIP, Vec3::Y * (GAP + 0.002)),
        (sword, vec3(0.0, 0.0, -0.99)),
        (FOOT, Vec3::NEG_Y * 0.004),
    ];
    let mut faults = holds(&mut file, &[&hole(left)[..], &others].concat());
    let knee = Quat::from_axis_angle(vec3(1.0, 0.0, 0.05).normalize(), 2.9);
    faults.push(turned(&mut file, SHIN, knee));
    file.clip("Faults", faults);
    let other = holds(&mut file, &hole(right));
    file.clip("Other", other);
    let bend = turned(&mut file, left + FOREARM, Quat::from_rotation_y(0.7));
    file.clip("Bend", vec![bend]);
    let home = file.places[left + SLEEVE_END];
    let keys = [
        (0.0, home),
        (0.49, home - Vec3::X * TUG),
        (0.51, home),
        (1.0, home),
    ];
    let tug = file.moves(left + SLEEVE_END, "STEP", &keys);
    file.clip("Tug", vec![tug]);
    let sink = holds(&mut file, &[(FOOT, Vec3::NEG_Y * 0.05)]);
    file.clip("Sink", sink);
    file.finish()
}

/// The figure, with the cloth cut away from 0.3 to 0.42 along each arm, by its image's alpha.
pub fn figure_with_cut_out_sleeves() -> Value {
    let alpha = |x, _| image::Rgba([200, 0, 0, if (30..42).contains(&x) { 0 } else { 255 }]);
    let mut png = Cursor::new(Vec::new());
    (image::RgbaImage::from_fn(100, 4, alpha).write_to(&mut png, image::ImageFormat::Png)).unwrap();
    let mut file = dressed_figure();
    let uri = format!(
        "data:image/png;base64,{}",
        BASE64_STANDARD.encode(png.into_inner())
    );
    (file["images"], file["textures"]) = (json!([{"uri": uri}]), json!([{"source": 0}]));
    file["materials"][1]["alphaMode"] = json!("MASK");
    file["materials"][1]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
    file
}

/// The figure, with both as materials of the one mesh `Skin`.
pub fn figure_of_one_mesh() -> Value {
    let mut file = dressed_figure();
    let coat = file["meshes"][1]["primitives"][0].clone();
    Writer::push(&mut file["meshes"][0]["primitives"], coat);
    let nodes = file["nodes"].as_array_mut().unwrap();
    *nodes
        .iter_mut()
        .find(|node| node["name"] == "Coat")
        .unwrap() = json!({});
    file
}

/// The figure, whose left hole is there at rest too.
pub fn figure_with_a_hole_at_rest() -> Value {
    let mut file = dressed_figure();
    for joint in [BUMP, TIP] {
        file["nodes"][ARMS + joint]["translation"][1] = json!(0.02);
    }
    file
}

/// The figure, whose coat is an inverted hull: it faces inward, and only its fronts are drawn.
pub fn figure_with_an_outline() -> Value {
    let mut file = Writer {
        file: dressed_figure(),
        ..Writer::default()
    };
    let coat = &file.file["meshes"][1]["primitives"][0];
    let positions =
        &file.file["accessors"][coat["attributes"]["POSITION"].as_u64().unwrap() as usize];
    let reversed = Vec::from_iter((0..positions["count"].as_u64().unwrap() as u32).rev());
    file.file["meshes"][1]["primitives"][0]["indices"] =
        json!(file.accessor(&reversed, "SCALAR", 5125));
    file.file["materials"][1] = json!({"name": "outline"});
    file.file
}

/// The figure, with a `Jacket` 5 mm over the upper half of each sleeve.
pub fn figure_with_a_jacket() -> Value {
    let file = dressed_figure();
    let nodes = file["nodes"].as_array().unwrap().len();
    let mut file = Writer {
        file,
        places: vec![Vec3::ZERO; nodes],
        parents: vec![None; nodes],
    };
    let jacket = tubes(&centimetres(25, 50), ARM_RADIUS + GAP + 0.005);
    file.skinned("Jacket", vec![(jacket, sleeve_joint)]);
    Writer::push(&mut file.file["scenes"][0]["nodes"], json!(nodes));
    file.file
}
