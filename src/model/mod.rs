//! Meshes, skeletons, clips and clusters. Nothing here knows Vulkan or any file format.

pub(crate) mod aabb;
pub(crate) mod appearance;
pub(crate) mod bounds;
pub(crate) mod builder;
pub(crate) mod bvh;
pub(crate) mod channel;
mod check;
pub(crate) mod clip;
pub(crate) mod cluster;
#[cfg_attr(
    not(feature = "gltf"),
    allow(dead_code, reason = "only files have them")
)]
pub(crate) mod constraint;
mod disjoint;
pub(crate) mod far;
mod far_pose;
pub(crate) mod frames;
pub(crate) mod inside;
pub(crate) mod keys;
pub(crate) mod matrix;
pub(crate) mod mesh_input;
mod packed_clip;
pub(crate) mod part;
pub(crate) mod pose;
#[cfg_attr(
    not(feature = "scan"),
    allow(dead_code, reason = "for files and scans")
)]
pub(crate) mod rig;
pub(crate) mod rim;
pub(crate) mod skeleton;
pub(crate) mod source;
mod source_triangles;
mod spatial;
pub(crate) mod surface;
pub(crate) mod topology;

use std::fmt;
use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::sync::Arc;

use self::appearance::Appearance;
use self::bounds::MeshBounds;
use self::bvh::Bvh;
use self::clip::Clip;
use self::rig::Rig;
use self::skeleton::Skeleton;
use self::source_triangles::SourceTriangles;
use self::surface::Surface;
use self::topology::Piece;
use crate::error::{Error, Result};

/// Meshes with their nodes and clips, ready for testing. Clones are cheap, and share the data.
///
/// Load one with `Model::load`, or make one with a [`ModelBuilder`](crate::ModelBuilder).
#[derive(Clone)]
pub struct Model {
    pub(crate) data: Arc<ModelData>,
}

/// What a [`Model`] holds: a [`Body`], whose fields it has as if they were its own, and clips.
#[derive(Clone)]
pub struct ModelData {
    body: Arc<Body>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) warnings: Vec<String>,
}

impl Deref for ModelData {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.body
    }
}

/// What models share that differ only in their clips. It goes to the GPU once.
pub struct Body {
    /// The nodes.
    pub skeleton: Skeleton,
    /// The geometry.
    pub surface: Surface,
    /// The materials and their images.
    pub appearance: Appearance,
    /// Differs between any two bodies.
    pub serial: u64,
    /// The canonical paths of the buffers and images that its file refers to, needed or not.
    pub files: Vec<PathBuf>,
    pub(crate) name: String,
    #[cfg_attr(not(feature = "gltf"), allow(dead_code, reason = "only files fill it"))]
    pub(crate) rig: Rig,
    pub(crate) bvh: Bvh,
    pub(crate) source_triangles: SourceTriangles,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) mesh_bounds: Vec<MeshBounds>,
    /// The sides of the box around it at rest: around its skinned meshes, if it has any.
    pub(crate) rest_size: glam::Vec3A,
    /// The mesh that its actors are anchored at, where the others lie far from it.
    pub(crate) far_mesh: Option<usize>,
    /// A pose with a joint this far out is chained in f64.
    pub(crate) far_distance: f32,
}

/// A clip, by index or by name. `usize` and `&str` convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipKey<'a> {
    /// Its index in [`Model::clips`].
    Index(usize),
    /// The first clip of this name.
    Name(&'a str),
}

impl From<usize> for ClipKey<'_> {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl<'a> From<&'a str> for ClipKey<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl Model {
    /// The name of its file, or the one that its builder was given.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// What was left out of its files, such as a missing texture or a deformer that is not applied.
    pub fn warnings(&self) -> &[String] {
        &self.data.warnings
    }

    /// Its animations.
    pub fn clips(&self) -> &[Clip] {
        &self.data.clips
    }

    /// The index of a clip. The error lists the clips that exist.
    pub fn find_clip<'a>(&self, clip: impl Into<ClipKey<'a>>) -> Result<usize> {
        let (clips, key) = (self.clips(), clip.into());
        let found = match key {
            ClipKey::Index(index) => (index < clips.len()).then_some(index),
            ClipKey::Name(name) => clips.iter().position(|clip| clip.name() == name),
        };
        found.ok_or_else(|| Error::UnknownClip {
            model: self.name().into(),
            clip: match key {
                ClipKey::Index(index) => index.to_string(),
                ClipKey::Name(name) => format!("{name:?}"),
            },
            known: clips.iter().map(|clip| clip.name().into()).collect(),
        })
    }

    /// Each node's name, in index order. A node that has none is `node N`.
    pub fn node_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.data.skeleton.names.iter().map(AsRef::as_ref)
    }

    /// The index of the first node of a name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.node_names().position(|known| known == name)
    }

    /// A node's parent, unless it is a root or there is no such node.
    pub fn node_parent(&self, node: usize) -> Option<usize> {
        *self.data.skeleton.parents.get(node)?
    }

    /// The name of each mesh's node, in the order of the meshes.
    pub fn mesh_names(&self) -> impl ExactSizeIterator<Item = &str> {
        let names = &self.data.skeleton.names;
        self.data
            .surface
            .meshes
            .iter()
            .map(|mesh| &*names[mesh.node])
    }

    /// A mesh's part of the model's vertices. They keep the order in which they were given.
    pub fn mesh_vertices(&self, mesh: usize) -> Option<Range<usize>> {
        Some(self.data.surface.meshes.get(mesh)?.vertices.clone())
    }

    /// How many vertices all its meshes have.
    pub fn vertex_count(&self) -> usize {
        self.data.surface.positions.len()
    }

    /// How many triangles all its meshes have.
    pub fn triangle_count(&self) -> usize {
        self.triangles().len()
    }

    /// Each triangle's vertex indices, mesh by mesh, counter-clockwise from outside at rest.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.data.surface.triangles
    }

    /// Each vertex's position before skinning and morphing.
    pub fn bind_positions(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(&self.data.surface.positions)
    }

    /// The joints that move a vertex, each as an index into [`skin_joints`](Self::skin_joints) and a
    /// weight. The weights sum to one. A vertex of a rigid mesh has one joint, and an index past the last vertex has none.
    pub fn skin_weights(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let influences = match vertex < self.vertex_count() {
            true => self.data.surface.influences_of(vertex),
            false => &[],
        };
        (influences.iter()).map(|influence| (influence.joint as usize, influence.weight))
    }

    /// Each joint's node, and its inverse bind matrix, column-major. The joint takes a bind position
    /// through that matrix, and then through its [node's transform](crate::Actors::node_transform).
    /// The joints that move no vertex come last.
    pub fn skin_joints(&self) -> impl ExactSizeIterator<Item = (usize, [f64; 16])> {
        (self.data.surface.joints.iter()).map(|joint| {
            let matrix = glam::DMat4::from(joint.exact_inverse_bind());
            (joint.node, matrix.to_cols_array())
        })
    }
}

#[cfg(feature = "gltf")]
impl Model {
    /// A model with the same body, and these clips after its own.
    pub(crate) fn extended(&self, clips: Vec<Clip>, warnings: Vec<String>) -> Self {
        let mut data = ModelData::clone(&self.data);
        data.clips.extend(clips);
        data.warnings.extend(warnings);
        Self { data: data.into() }
    }

    /// A model with the same body, and another clip in place of one.
    #[cfg(feature = "scan")]
    pub(crate) fn with_clip(&self, index: usize, clip: Clip) -> Self {
        let mut data = ModelData::clone(&self.data);
        data.clips[index] = clip;
        Self { data: data.into() }
    }

    /// Differs between any two living models that are not clones, even if they share a body.
    #[cfg(feature = "scene")]
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.data).addr()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Model"))
            .field("name", &self.name())
            .field("triangles", &self.triangle_count())
            .finish_non_exhaustive()
    }
}
