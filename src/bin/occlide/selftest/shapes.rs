//! Models whose surfaces are known, for what the built-in solids lack: a skin and a hole.

use glam::{Mat4, Vec3, vec3};
use occlide::{MeshInput, Model, ModelBuilder, Result};

use crate::solids;

/// Squares along each side of a box's face. They make enough clusters for a tree of several levels.
const CELLS: u16 = 16;
const ELBOW: Vec3 = Vec3::X;
const TAIL_LENGTH: f32 = 2.0;
pub const TAIL_JOINTS: u16 = 11;
/// A cubic B-spline has three joints more than spans.
const TAIL_SPANS: u16 = TAIL_JOINTS - 3;

/// A bar 0.2 thick, from the origin to 2 along X, whose skin blends within 0.2 of its elbow.
/// Its morph target makes the forearm 0.5 longer.
pub fn arm() -> Result<Model> {
    let (positions, indices) = tiled_box(ELBOW, Vec3::new(2.0, 0.2, 0.2));
    let mut builder = ModelBuilder::new("arm");
    let upper_arm = builder.add_node("upper arm", Mat4::IDENTITY.to_cols_array());
    let forearm = builder.add_node("forearm", Mat4::from_translation(-ELBOW).to_cols_array());
    let nodes = vec![[upper_arm as u16, forearm as u16, 0, 0]; positions.len()];
    let past_elbow = positions.iter().map(|position| position[0] - ELBOW.x);
    let shares = past_elbow
        .clone()
        .map(|past| (0.5 + past / 0.4).clamp(0.0, 1.0));
    let weights: Vec<_> = shares.map(|share| [1.0 - share, share, 0.0, 0.0]).collect();
    let stretch: Vec<_> = past_elbow
        .map(|past| [past.max(0.0) / 2.0, 0.0, 0.0])
        .collect();
    let mesh = MeshInput::new(&positions, &indices).weights(&nodes, &weights);
    builder.add_mesh(upper_arm, &mesh.morph_target(&stretch))?;
    builder.build()
}

/// The arm's joints, with its forearm straight up.
pub fn bent_arm() -> [[f32; 16]; 2] {
    let bend = Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2);
    [Mat4::IDENTITY, Mat4::from_translation(ELBOW) * bend].map(|joint| joint.to_cols_array())
}

/// A bar like the arm, each of whose vertices follows four joints. Its morph target thickens its far half.
/// So neighbouring clusters list different joints, and some are not skinned by their list at all.
pub fn tail() -> Result<Model> {
    let (positions, indices) = tiled_box(Vec3::X * TAIL_LENGTH / 2.0, vec3(TAIL_LENGTH, 0.2, 0.2));
    let mut builder = ModelBuilder::new("tail");
    for joint in 0..TAIL_JOINTS {
        let inverse_bind = Mat4::from_translation(Vec3::NEG_X * tail_joint_place(joint));
        builder.add_node(&format!("tail {joint}"), inverse_bind.to_cols_array());
    }
    let influences = |&[x, y, z]: &[f32; 3]| {
        // The slant gives the vertices around the tail different weights.
        let along =
            ((x + 0.13 * y + 0.07 * z) / TAIL_LENGTH).clamp(0.0, 0.999) * f32::from(TAIL_SPANS);
        let joints = [0, 1, 2, 3].map(|next| along as u16 + next);
        (joints, cubic_b_spline(along.fract()))
    };
    let (joints, weights): (Vec<_>, Vec<_>) = positions.iter().map(influences).unzip();
    let swelling = |&[x, y, z]: &[f32; 3]| {
        (vec3(0.0, y, z) * 0.3 * (x - TAIL_LENGTH / 2.0).max(0.0)).to_array()
    };
    let swellings: Vec<_> = positions.iter().map(swelling).collect();
    let mesh = MeshInput::new(&positions, &indices).weights(&joints, &weights);
    builder.add_mesh(0, &mesh.morph_target(&swellings))?;
    builder.build()
}

/// The tail's joints, on an arc of this angle that rises a little along Z.
pub fn curled_tail(angle: f32) -> Vec<[f32; 16]> {
    let radius = TAIL_LENGTH / angle;
    let on_arc = |joint| {
        let along = tail_joint_place(joint);
        let out = Mat4::from_translation(vec3(0.0, -radius, 0.03 * along));
        (Mat4::from_rotation_z(along / radius) * out).to_cols_array()
    };
    (0..TAIL_JOINTS).map(on_arc).collect()
}

fn tail_joint_place(joint: u16) -> f32 {
    (f32::from(joint) - 1.0) * TAIL_LENGTH / f32::from(TAIL_SPANS)
}

fn cubic_b_spline(share: f32) -> [f32; 4] {
    let outer = |t: f32| t.powi(3) / 6.0;
    let inner = |t: f32| 2.0 / 3.0 - t * t + t.powi(3) / 2.0;
    [
        outer(1.0 - share),
        inner(share),
        inner(1.0 - share),
        outer(share),
    ]
}

/// The nodes of the [`figure`].
pub const CHEST: usize = 0;
pub const HAND: usize = 1;
pub const COAT: usize = 2;

/// Three cubes, each on a joint of its own: a chest about the origin, a hand above it, and a coat around it.
pub fn figure() -> Result<Model> {
    let mut builder = ModelBuilder::new("figure");
    for (name, centre, size) in [
        ("chest", Vec3::ZERO, 1.0),
        ("hand", Vec3::Y, 0.4),
        ("coat", Vec3::ZERO, 1.1),
    ] {
        let node = builder.add_node(name, Mat4::from_translation(-centre).to_cols_array());
        let (positions, indices) = tiled_box(centre, Vec3::splat(size));
        let nodes = vec![[node as u16, 0, 0, 0]; positions.len()];
        let weights = vec![[1.0, 0.0, 0.0, 0.0]; positions.len()];
        let mesh = MeshInput::new(&positions, &indices).weights(&nodes, &weights);
        builder.add_mesh(node, &mesh)?;
    }
    builder.build()
}

/// Its joints, with one cube's centre at a point and the others at the origin.
pub fn figure_with(node: usize, centre: Vec3) -> [[f32; 16]; 3] {
    let mut joints = [Mat4::IDENTITY; 3];
    joints[node] = Mat4::from_translation(centre);
    joints.map(|joint| joint.to_cols_array())
}

/// A unit cube about the origin that lacks one small square.
pub fn holed_cube() -> Result<Model> {
    let (positions, indices) = tiled_box(Vec3::ZERO, Vec3::ONE);
    let mut builder = ModelBuilder::new("holed cube");
    let node = builder.add_node("holed cube", Mat4::IDENTITY.to_cols_array());
    builder.add_mesh(node, &MeshInput::new(&positions, &indices[6..]))?;
    builder.build()
}

/// Positions and indices.
fn tiled_box(centre: Vec3, size: Vec3) -> (Vec<[f32; 3]>, Vec<u32>) {
    let cube = solids::cube(CELLS);
    let place = |&corner| (centre + Vec3::from_array(corner) * size).to_array();
    (cube.positions.iter().map(place).collect(), cube.indices)
}
