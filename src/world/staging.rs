//! Carries vertices from the CPU to a frame, as if a host had skinned them on the GPU.

use std::sync::Arc;

use ash::vk::{self, Handle};

use crate::detect::frame::host_vertices::{BufferRange, HostVertices};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, MemoryLocation};
use crate::plan::actor::state::Actor;

/// The mapped buffer of one frame in flight. It is made when it is first needed, and only grows.
#[derive(Default)]
pub(super) struct VertexStaging(Option<Buffer>);

impl VertexStaging {
    /// Copies in what [`set_vertices`](crate::Actors::set_vertices) gave. The last frame that read it must have run.
    pub(super) fn fill(&mut self, gpu: &Arc<Gpu>, actors: &[&Actor]) -> Result<Vec<HostVertices>> {
        let given: Vec<(_, &[u8])> = (actors.iter())
            .filter_map(|actor| {
                Some((actor.id, bytemuck::cast_slice(actor.cpu_vertices.as_ref()?)))
            })
            .collect();
        if given.is_empty() {
            return Ok(Vec::new());
        }
        let size: u64 = given.iter().map(|(_, bytes)| bytes.len() as u64).sum();
        let buffer = match self.0.take().filter(|buffer| buffer.size >= size) {
            Some(buffer) => buffer,
            None => Buffer::new(
                gpu,
                "vertices from the CPU",
                size + size / 4,
                vk::BufferUsageFlags::TRANSFER_SRC,
                MemoryLocation::CpuToGpu,
            )?,
        };
        let (buffer, mut end) = (self.0.insert(buffer), 0);
        let copy_in = |(actor, bytes): (_, &[u8])| {
            let start = end;
            end += bytes.len();
            buffer.bytes_mut()[start..end].copy_from_slice(bytes);
            HostVertices {
                actor,
                positions: BufferRange {
                    buffer: buffer.handle.as_raw(),
                    offset: start as u64,
                    size: bytes.len() as u64,
                },
                stride: size_of::<[f32; 3]>() as u32,
            }
        };
        Ok(given.into_iter().map(copy_in).collect())
    }
}
