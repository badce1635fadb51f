//! What a file says of its nodes besides where they are: which are a humanoid's bones, which hang
//! on springs, and what its morph targets are called.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine3A;

/// The meaning of a skeleton's nodes. Most files say none of this.
#[derive(Debug, Default)]
pub(crate) struct Rig {
    pub humanoid: Option<Humanoid>,
    /// Where nodes were, in model space, when a skin was bound to them.
    pub bind_pose: BTreeMap<usize, Affine3A>,
    /// A skinned mesh's node. Some glTF exporters give the bind pose in its space instead.
    pub bound_mesh: Option<usize>,
    /// The nodes that have a mesh.
    pub mesh_nodes: BTreeSet<usize>,
    /// For each node, whether a VRM player would swing it.
    pub on_springs: Vec<bool>,
    /// The names of a node's morph targets.
    pub morph_names: BTreeMap<usize, Vec<String>>,
    /// An avatar's expressions, by name.
    pub expressions: BTreeMap<String, Expression>,
    /// In a VRM animation: the node whose X coordinate is each expression's weight.
    pub expression_nodes: BTreeMap<String, usize>,
}

/// A humanoid that its file declares, and that therefore rests upright in a T-pose.
#[derive(Debug, Default)]
pub(crate) struct Humanoid {
    /// Each bone's node, by the bone's name in VRM 1.0.
    pub bones: BTreeMap<String, usize>,
    /// A VRM 0.x faces −Z, and all others +Z.
    pub faces_back: bool,
}

/// Morph targets that an animation drives together.
#[derive(Debug)]
pub(crate) struct Expression {
    /// A node, a morph target of its mesh, and that target's weight at the full expression.
    pub binds: Vec<(usize, usize, f32)>,
    /// Whether it is only ever off or fully on.
    pub is_binary: bool,
}
