//! The buffers that views read and write. Each grows as it must, while no submission uses it.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};

use super::sight::{CutOut, Role, Sight};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, MemoryLocation};
use crate::limits;

/// Every device binds this much as one storage buffer.
const MOST_STORAGE_BYTES: usize = 1 << 27;

pub(super) struct GrowingBuffer {
    pub buffer: Buffer,
    name: &'static str,
    usage: Usage,
    location: MemoryLocation,
}

impl GrowingBuffer {
    fn new(
        gpu: &Arc<Gpu>,
        name: &'static str,
        usage: Usage,
        location: MemoryLocation,
    ) -> Result<Self> {
        Ok(Self {
            buffer: Buffer::new(gpu, name, 0, usage, location)?,
            name,
            usage,
            location,
        })
    }

    /// If it grows, it loses what it held.
    pub(super) fn reserve(&mut self, bytes: usize) -> Result<()> {
        if self.usage.contains(Usage::STORAGE_BUFFER) {
            limits::check(self.name, bytes, MOST_STORAGE_BYTES)?;
        }
        if bytes as u64 > self.buffer.size {
            let (gpu, size) = (self.buffer.handle.gpu(), bytes.next_power_of_two() as u64);
            self.buffer = Buffer::new(gpu, self.name, size, self.usage, self.location)?;
        }
        Ok(())
    }

    fn fill(&mut self, bytes: &[u8]) -> Result<()> {
        self.reserve(bytes.len())?;
        self.buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    pub(super) fn handle(&self) -> vk::Buffer {
        *self.buffer.handle
    }
}

pub(super) struct SightBuffers {
    pub corners: GrowingBuffer,
    pub cut_outs: GrowingBuffer,
    /// A word for each triangle that is located.
    pub places: GrowingBuffer,
    /// The queries' counts, and then the places.
    pub readback: GrowingBuffer,
    /// What `cut_outs` holds, in order.
    uploaded: Vec<Arc<CutOut>>,
}

impl SightBuffers {
    pub(super) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        use MemoryLocation::{CpuToGpu, GpuOnly, GpuToCpu};
        let new = |name, usage, location| GrowingBuffer::new(gpu, name, usage, location);
        let both_ways = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        Ok(Self {
            corners: new("bytes of corners", Usage::VERTEX_BUFFER, CpuToGpu)?,
            cut_outs: new("bytes of cut-outs", Usage::STORAGE_BUFFER, CpuToGpu)?,
            places: new(
                "bytes of located points",
                Usage::STORAGE_BUFFER | both_ways,
                GpuOnly,
            )?,
            readback: new("bytes of counts", Usage::TRANSFER_DST, GpuToCpu)?,
            uploaded: Vec::new(),
        })
    }

    /// Writes a sight's corners, and its cut-outs unless they are there.
    pub(super) fn upload(&mut self, sight: &Sight) -> Result<()> {
        self.corners.fill(bytemuck::cast_slice(&sight.corners))?;
        let mut wanted = Vec::<Arc<CutOut>>::new();
        for draw in sight.views.iter().flat_map(|view| &view.draws) {
            if let Role::Hide {
                cut_out: Some(image),
                ..
            } = &draw.role
                && position(&wanted, image).is_none()
            {
                wanted.push(Arc::clone(image));
            }
        }
        if (wanted.iter()).any(|image| position(&self.uploaded, image).is_none()) {
            let words = Vec::from_iter(wanted.iter().flat_map(|image| &image.words).copied());
            self.cut_outs.fill(bytemuck::cast_slice(&words))?;
            self.uploaded = wanted;
        }
        Ok(())
    }

    /// Where a cut-out of the last upload starts.
    pub(super) fn first_word_of(&self, image: &Arc<CutOut>) -> u32 {
        let before = &self.uploaded[..position(&self.uploaded, image).unwrap_or(0)];
        before.iter().map(|one| one.words.len() as u32).sum()
    }
}

fn position(images: &[Arc<CutOut>], image: &Arc<CutOut>) -> Option<usize> {
    images.iter().position(|one| Arc::ptr_eq(one, image))
}
