//! The parts of a model as a builder holds them, before they are checked and clustered.
//!
//! Nothing here is trusted: `ModelBuilder::build` checks every index and every number.

use glam::{Affine3A, DAffine3, Quat, Vec2, Vec3};

/// A node of the hierarchy. Parents may come after their children.
#[derive(Default)]
pub(crate) struct Node {
    /// It may be empty.
    pub name: String,
    pub parent: Option<usize>,
    /// `None` leaves it in its bind pose.
    pub rest: Option<Local>,
    /// What f32 drops of its translation at rest.
    pub remainder: Vec3,
    pub inheritance: Inheritance,
    /// If so, the meshes of the nodes below it are too.
    pub is_hidden: bool,
}

/// How a node takes its parent's scale. FBX has two ways besides glTF's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "fbx"), allow(dead_code, reason = "only FBX chooses"))]
pub(crate) enum Inheritance {
    /// Its matrix is multiplied by its parent's, as in glTF.
    #[default]
    Whole,
    /// The parent's scale moves it, but does not shear it. Along its own axes it takes the scale
    /// of this node above it: its parent, or a higher one for Maya's "segment scale compensate".
    Unsheared { scale_of: Option<usize> },
}

/// A node's transform relative to its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Local {
    Trs(Trs),
    /// Used as it is, unless a clip animates the node: then it is decomposed.
    Matrix(Affine3A),
}

/// A translation, a rotation and a scale. The scale is applied first, and the translation last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Trs {
    #[inline]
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

/// A joint that a second node moves as well. In Maya, a skinned mesh's own node carries its skin so.
///
/// Once it is posed, `node` moves as far as `carrier` has gone from where it was bound. No node lies below `node`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "fbx"), allow(dead_code, reason = "only FBX has them"))]
pub(crate) struct CarriedJoint {
    pub node: usize,
    pub carrier: usize,
    /// From model space to the carrier's, as it was bound.
    pub from_bind: Affine3A,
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
