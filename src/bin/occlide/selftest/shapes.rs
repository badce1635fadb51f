//! Two models whose surfaces are known exactly, for what the built-in solids lack: a skin and a hole.

use glam::{Mat4, Vec3};
use occlide::{MeshInput, Model, ModelBuilder, Result};

/// Squares along each side of a box's face. They make enough clusters for a tree of several levels.
const CELLS: u16 = 16;
const ELBOW: Vec3 = Vec3::X;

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

/// A unit cube about the origin that lacks one small square.
pub fn holed_cube() -> Result<Model> {
    let (positions, indices) = tiled_box(Vec3::ZERO, Vec3::ONE);
    let mut builder = ModelBuilder::new("holed cube");
    let node = builder.add_node("holed cube", Mat4::IDENTITY.to_cols_array());
    builder.add_mesh(node, &MeshInput::new(&positions, &indices[6..]))?;
    builder.build()
}

/// Positions and indices. Each square has four vertices of its own.
fn tiled_box(centre: Vec3, size: Vec3) -> (Vec<[f32; 3]>, Vec<u32>) {
    let mut positions = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (normal, across) = (Vec3::AXES[axis] * side, Vec3::AXES[(axis + 1) % 3]);
        let along = |steps: u16| f32::from(steps) / f32::from(CELLS) - 0.5;
        for cell in 0..CELLS * CELLS {
            positions.extend([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, up)| {
                let on_face = across * along(cell % CELLS + right)
                    + normal.cross(across) * along(cell / CELLS + up);
                (centre + (normal / 2.0 + on_face) * size).to_array()
            }));
        }
    }
    let squares = (0..positions.len() as u32).step_by(4);
    let indices = squares.flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    (positions, indices.collect())
}
