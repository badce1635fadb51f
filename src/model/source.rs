//! The parts of a model as a builder holds them, before they are checked and clustered.
//!
//! Nothing here is trusted: `ModelBuilder::build` checks every index and every number.

use glam::{Affine3A, DAffine3, Quat, Vec2, Vec3};

/// A node of the hierarchy. Parents may come after their children.
pub(crate) struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    /// `None` leaves it in its bind pose.
    pub rest: Option<Local>,
    /// If not, neither are the meshes of the nodes below it.
    pub is_visible: bool,
}

/// A node's transform relative to its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Local {
    Parts(Parts),
    /// Used as it is, unless a clip animates the node: then it is split into parts.
    Matrix(Affine3A),
}

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parts {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Parts {
    pub fn matrix(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn exact_matrix(self) -> DAffine3 {
        let rotation = self.rotation.as_dquat().normalize();
        DAffine3::from_scale_rotation_translation(
            self.scale.into(),
            rotation,
            self.translation.into(),
        )
    }
}

/// The joints that a mesh's weights refer to.
pub(crate) struct Skin {
    pub joints: Vec<Joint>,
}

/// What moves a vertex: its bind position goes through `inverse_bind`, then through the node.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The node's index.
    pub node: usize,
    /// From bind space to the node's space.
    pub inverse_bind: Affine3A,
    /// What f32 drops of its translation.
    pub(crate) remainder: Vec3,
}

/// One placement of a mesh.
pub(crate) struct MeshSource {
    /// The node that names the mesh, and whose morph weight channels drive it.
    pub node: usize,
    pub binding: Binding,
    /// The default weight of each morph target.
    pub morph_weights: Vec<f32>,
    pub primitives: Vec<Primitive>,
}

/// How a mesh follows the nodes.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    /// It follows its node, after this transform: the identity, or an instance's.
    Rigid(DAffine3),
    /// It follows the skin of this index, and its own node's transform is ignored.
    Skin(usize),
}

/// Triangles with their own vertices and one material.
#[derive(Clone, Default)]
pub(crate) struct Primitive {
    pub positions: Vec<Vec3>,
    /// One for each position, or none.
    pub normals: Vec<Vec3>,
    /// One for each position, or none.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA, one for each position, or none.
    pub colours: Vec<[u8; 4]>,
    pub triangles: Vec<[u32; 3]>,
    /// An index into the skin with its weight, the same number for each vertex, vertex by vertex.
    /// Weights need not sum to one. In a skinned mesh, a primitive with none follows the mesh's node.
    pub weights: Vec<(u32, f32)>,
    /// In any order. A vertex that a target does not move needs none.
    pub displacements: Vec<Displacement>,
    pub material: Option<usize>,
}

/// How one morph target, at weight 1, moves one vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Displacement {
    pub vertex: u32,
    pub target: u32,
    pub position: Vec3,
    pub normal: Vec3,
}
