//! What passes between a host and a `Detector` for each frame.

use ash::vk::Handle;

use super::frame::host_vertices::BufferRange;
use super::frame::roles::Roles;
use super::resources::rows::{ROW_BYTES, WORD_BYTES};
use super::resources::tables::{TableKind, Tables};
use crate::plan::frame::FramePlan;
use crate::report::ActorId;

/// The text of `shaders/occlide.glsl`, with which a host's shaders read [`Ticket::verdicts`].
pub const GLSL_HEADER: &str = include_str!("../../shaders/occlide.glsl");

/// An actor's skinned vertices, in the order of its model's.
///
/// They serve as vertex buffers, storage buffers or sources of a copy. Offsets are multiples of 256.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinnedVertices {
    /// Three `f32` for each vertex, along the world's axes from `origin`.
    pub positions: BufferRange,
    /// Three `f32` for each vertex: of unit length, or zero where the model has no normal.
    pub normals: BufferRange,
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// How many vertices there are.
    pub count: u32,
    /// The actor's position.
    pub origin: [f64; 3],
    /// Whether the actor's scale turns its triangles clockwise.
    pub mirrored: bool,
}

/// A frame that has been recorded. Hand it back once, to
/// [`Detector::complete`](crate::Detector::complete) or [`Detector::discard`](crate::Detector::discard).
///
/// Its ranges hold this frame's data for the commands that come after this frame's and before the
/// detector's next. Those commands must have run before the ticket is handed back.
#[derive(Clone, Debug)]
#[must_use = "a ticket that is never handed back keeps its place in the ring"]
pub struct Ticket {
    pub(super) detector: u64,
    pub(super) frame: u64,
    verdicts: BufferRange,
    /// Sorted.
    vertices: Vec<(ActorId, SkinnedVertices)>,
}

impl Ticket {
    pub(super) fn new(
        detector: u64,
        frame: u64,
        tables: &Tables,
        plan: &FramePlan,
        roles: &Roles,
        verdicts_word: u32,
    ) -> Self {
        let range = |kind, first: usize, count: usize, bytes: usize| BufferRange {
            buffer: tables.buffer(kind).as_raw(),
            offset: (first * bytes) as u64,
            size: (count * bytes) as u64,
        };
        let drawn = (plan.actors.iter().zip(&roles.each)).filter(|(actor, _)| actor.is_drawn);
        let vertices = drawn.filter_map(|(actor, role)| {
            let first = role.first_position?;
            let count = actor.model.vertex_count();
            let vertices = SkinnedVertices {
                positions: range(TableKind::Positions, first, count, ROW_BYTES),
                normals: range(TableKind::Normals, first, count, ROW_BYTES),
                stride: ROW_BYTES as u32,
                count: count as u32,
                origin: actor.position.into(),
                mirrored: actor.is_mirrored(),
            };
            Some((actor.id, vertices))
        });
        let first_verdict = verdicts_word as usize;
        Self {
            detector,
            frame,
            verdicts: range(
                TableKind::State,
                first_verdict,
                plan.slot_count.max(1),
                WORD_BYTES,
            ),
            vertices: vertices.collect(),
        }
    }

    /// The frame's number, which its report will repeat.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// A storage buffer with a word for each [`ActorId::slot`], to read through [`GLSL_HEADER`].
    pub fn verdicts(&self) -> BufferRange {
        self.verdicts
    }

    /// The vertices of an actor that is marked as [drawn](crate::Actors::set_drawn).
    pub fn vertices(&self, actor: ActorId) -> Option<SkinnedVertices> {
        let found = self.vertices.binary_search_by_key(&actor, |&(id, _)| id);
        found.ok().map(|index| self.vertices[index].1)
    }
}
