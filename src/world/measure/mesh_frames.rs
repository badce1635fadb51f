//! A mesh that is animated by its vertices alone, with no skeleton.

use glam::DVec3;

use super::point_frames::PointFrames;
use super::shape::Shape;
use super::topology::{BoundModel, Topology};
use super::vertices::Vertices;
use crate::error::Result;
use crate::model::Model;
use crate::plan::actor::registry::Actors;
use crate::report::ActorId;

/// A mesh with its vertices in each frame, for [`World::measure`](crate::World::measure) and its like.
#[derive(Clone, Copy, Debug)]
pub struct MeshFrames<'a> {
    pub(super) vertices: PointFrames<'a>,
    pub(super) triangles: &'a [[u32; 3]],
    topology: Option<&'a Topology>,
    pub(super) is_surface_only: bool,
}

impl<'a> MeshFrames<'a> {
    /// `positions` holds `vertex_count` vertices in world space for each frame in turn. `name`
    /// stands for them in errors.
    pub fn from_f32(
        name: &'a str,
        positions: &'a [[f32; 3]],
        vertex_count: usize,
        triangles: &'a [[u32; 3]],
    ) -> Self {
        Self {
            vertices: PointFrames::from_f32(name, positions, vertex_count),
            triangles,
            topology: None,
            is_surface_only: false,
        }
    }

    /// The same in f64, which keeps its precision far from the origin.
    pub fn from_f64(
        name: &'a str,
        positions: &'a [[f64; 3]],
        vertex_count: usize,
        triangles: &'a [[u32; 3]],
    ) -> Self {
        Self {
            vertices: PointFrames::from_f64(name, positions, vertex_count),
            ..Self::from_f32(name, &[], vertex_count, triangles)
        }
    }

    /// A mesh whose model is kept from one call to the next.
    pub fn new(vertices: PointFrames<'a>, topology: &'a Topology) -> Self {
        Self {
            vertices,
            triangles: topology.triangles(),
            topology: Some(topology),
            is_surface_only: false,
        }
    }

    /// This mesh, with or without an inside. See [`Actors::set_surface_only`].
    pub fn with_surface_only(self, is_surface_only: bool) -> Self {
        Self {
            is_surface_only,
            ..self
        }
    }
}

/// A mesh that has been checked, and has a model that suits all its frames.
pub(super) struct AnimatedMesh<'a> {
    pub shape: Shape,
    pub model: Model,
    vertices: Vertices<'a>,
}

impl<'a> AnimatedMesh<'a> {
    /// The mesh must have a frame.
    pub(super) fn new(mesh: MeshFrames<'a>) -> Result<Self> {
        let vertices = Vertices::new(mesh.vertices, mesh.triangles)?;
        let model = match mesh.topology {
            Some(topology) => topology.model_for(&vertices)?,
            None => BoundModel::new(&vertices, mesh.triangles, None)?.model,
        };
        Ok(Self {
            shape: mesh.vertices.shape()?,
            model,
            vertices,
        })
    }

    /// The lowest and highest corners of a frame.
    pub(super) fn bounds(&self, frame: usize) -> [DVec3; 2] {
        self.vertices.bounds[frame]
    }

    pub(super) fn pose(&self, actors: &mut Actors, actor: ActorId, frame: usize) -> Result<()> {
        actors.set_position(actor, self.vertices.centre(frame).into())?;
        let centred = self.vertices.centred(frame);
        // An actor at rest uploads nothing, and is skinned only where it is touched.
        if centred == self.model.bind_positions() {
            actors.set_host_skinned(actor, None)
        } else {
            actors.set_vertices(actor, &centred)
        }
    }
}
