//! The vertices of actors that the host skins itself.

use crate::detect::resources::rows::WORD_BYTES;
use crate::error::{Error, Result, require};
use crate::plan::actor::state::Actor;
use crate::plan::frame::FramePlan;
use crate::report::ActorId;

const POSITION_BYTES: usize = 12;

/// Part of a Vulkan buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferRange {
    /// The `VkBuffer`.
    pub buffer: u64,
    /// The first byte.
    pub offset: u64,
    /// How many bytes.
    pub size: u64,
}

/// The vertices of an actor that the host has skinned itself.
///
/// See [`Actors::set_host_skinned`](crate::Actors::set_host_skinned).
#[derive(Clone, Copy, Debug)]
pub struct HostVertices {
    /// The actor.
    pub actor: ActorId,
    /// Three `f32` for each of its model's vertices, in their order, in model space. The buffer
    /// needs `VK_BUFFER_USAGE_TRANSFER_SRC_BIT`.
    pub positions: BufferRange,
    /// Bytes from one position to the next: a multiple of 4, and at least 12.
    pub stride: u32,
}

/// For each actor that the host skins, its vertices and how many of their bytes we need.
pub(super) fn match_host_vertices(
    plan: &FramePlan,
    given: &[HostVertices],
) -> Result<Vec<Option<(HostVertices, usize)>>> {
    let mut matched = vec![None; plan.actors.len()];
    for &vertices in given {
        let index = plan
            .actors
            .binary_search_by_key(&vertices.actor, |actor| actor.id)
            .map_err(|_| Error::StaleActor)?;
        let Actor {
            name,
            model,
            host_bounds,
            ..
        } = plan.actors[index];
        let (stride, count, size) = (
            vertices.stride as usize,
            model.vertex_count(),
            vertices.positions.size,
        );
        require!(
            host_bounds.is_some(),
            "{name:?} was given vertices, but is not marked as skinned by the host"
        );
        require!(
            matched[index].is_none(),
            "{name:?} was given vertices twice"
        );
        require!(
            vertices.positions.buffer != 0,
            "the vertex buffer of {name:?} is null"
        );
        require!(
            stride >= POSITION_BYTES && stride.is_multiple_of(WORD_BYTES),
            "the vertex stride of {name:?} is {stride} bytes, not a multiple of 4 from 12 up"
        );
        let bytes = (count - 1) * stride + POSITION_BYTES;
        require!(
            size >= bytes as u64,
            "the vertex range of {name:?} is too short: {size} bytes, and its {count} vertices take {bytes}"
        );
        matched[index] = Some((vertices, bytes));
    }
    for (actor, vertices) in plan.actors.iter().zip(&matched) {
        require!(
            actor.host_bounds.is_none() || vertices.is_some(),
            "{:?} is skinned by the host, which gave no vertices for it",
            actor.name
        );
    }
    Ok(matched)
}
