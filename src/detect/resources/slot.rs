//! What one frame in flight has to itself: its upload, its readback and its timestamps.

use std::sync::Arc;

use ash::vk;

use super::tables::TableSet;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Commands, Gpu, MemoryLocation, QueryPool};
use crate::limits;

/// MoltenVK allows no more in one pool. A frame with more stages has the later ones timed as one.
pub(crate) const MOST_TIMESTAMPS: usize = 4_096;

pub(crate) struct Slot {
    pub set: TableSet,
    pub upload: Buffer,
    pub readback: Buffer,
    pub timestamps: QueryPool,
    /// The pools that have been replaced, each with the frame until whose end it is kept. MoltenVK
    /// may still touch a pool after the frame that used it has been signalled.
    retired: Vec<(QueryPool, u64)>,
    /// All zeros until the frame's last command fills it with ones.
    seal: Buffer,
    index: usize,
}

/// What a frame needs of its slot.
#[derive(Default)]
pub(crate) struct SlotSize {
    pub upload_bytes: usize,
    pub readback_bytes: usize,
    pub timestamps: usize,
}

impl Slot {
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        index: usize,
        layout: vk::DescriptorSetLayout,
    ) -> Result<Self> {
        Ok(Self {
            set: TableSet::new(gpu, &format!("slot {index}: tables"), layout)?,
            upload: upload_buffer(gpu, index, 0)?,
            readback: readback_buffer(gpu, index, 0)?,
            timestamps: timestamp_pool(gpu, index, 0)?,
            retired: Vec::new(),
            seal: Buffer::new(
                gpu,
                &format!("slot {index}: seal"),
                0,
                vk::BufferUsageFlags::TRANSFER_DST,
                MemoryLocation::GpuToCpu,
            )?,
            index,
        })
    }

    /// Replaces whatever is too small. The slot is not in flight, so no command uses the old ones.
    /// `next_turn` is the frame that comes one turn of the ring after this one.
    pub(crate) fn reserve(
        &mut self,
        gpu: &Arc<Gpu>,
        size: &SlotSize,
        next_turn: u64,
    ) -> Result<()> {
        if (self.upload.size as usize) < size.upload_bytes {
            self.upload = upload_buffer(gpu, self.index, size.upload_bytes)?;
        }
        if (self.readback.size as usize) < size.readback_bytes {
            self.readback = readback_buffer(gpu, self.index, size.readback_bytes)?;
        }
        if (self.timestamps.count as usize) < size.timestamps {
            let larger = timestamp_pool(gpu, self.index, size.timestamps)?;
            let replaced = std::mem::replace(&mut self.timestamps, larger);
            self.retired.push((replaced, next_turn));
        }
        Ok(())
    }

    /// Destroys the pools that were kept until this frame, which has run.
    pub(crate) fn release_retired(&mut self, frame: u64) {
        self.retired.retain(|&(_, kept_until)| kept_until > frame);
    }

    /// Records the frame's last write, which proves that those before it have run, and shows them all to the CPU.
    ///
    /// # Safety
    /// The slot must not be in flight, and no render pass may be active. A barrier must order the frame's
    /// passes before transfers.
    pub(crate) unsafe fn seal(&mut self, commands: Commands) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        self.seal.bytes_mut().fill(0);
        let device = &commands.gpu.device;
        // Kernels write the lists of answers straight into the readback buffer.
        let written = (
            Stage::TRANSFER | Stage::COMPUTE_SHADER,
            Access::TRANSFER_WRITE | Access::SHADER_WRITE,
        );
        // SAFETY: the caller vouches for it, and the buffer allows the transfer.
        unsafe {
            device.cmd_fill_buffer(commands.buffer, *self.seal.handle, 0, vk::WHOLE_SIZE, !0);
            commands.barrier(written, (Stage::HOST, Access::HOST_READ));
        }
    }

    /// Fails unless the frame ran to its end. On a lost device, a wait for a frame may succeed
    /// although it never ran, and the readback then holds an older frame's answers, or anything.
    pub(crate) fn check_seal(&self) -> Result<()> {
        let is_sealed = self.seal.bytes().iter().all(|&byte| byte == !0);
        is_sealed.then_some(()).ok_or(Error::DeviceLost)
    }
}

fn timestamp_pool(gpu: &Arc<Gpu>, slot: usize, count: usize) -> Result<QueryPool> {
    let count = with_room(count).min(MOST_TIMESTAMPS) as u32;
    let name = format!("slot {slot}: timestamp queries");
    QueryPool::new(gpu, &name, vk::QueryType::TIMESTAMP, count)
}

/// A scene that grows a little does not replace things in every frame.
fn with_room(size: usize) -> usize {
    size + size / 2 + 64
}

fn bytes_with_room(gpu: &Gpu, bytes: usize) -> Result<u64> {
    let (most, limit) = gpu.most_buffer_bytes;
    let most = usize::try_from(most).unwrap_or(usize::MAX);
    limits::check(
        &format!("bytes to copy in one frame for {limit}"),
        bytes,
        most,
    )?;
    Ok(with_room(bytes).min(most) as u64)
}

fn upload_buffer(gpu: &Arc<Gpu>, slot: usize, bytes: usize) -> Result<Buffer> {
    let usage = vk::BufferUsageFlags::TRANSFER_SRC;
    Buffer::new(
        gpu,
        &format!("slot {slot}: upload"),
        bytes_with_room(gpu, bytes)?,
        usage,
        MemoryLocation::CpuToGpu,
    )
}

fn readback_buffer(gpu: &Arc<Gpu>, slot: usize, bytes: usize) -> Result<Buffer> {
    let usage = vk::BufferUsageFlags::TRANSFER_DST | vk::BufferUsageFlags::STORAGE_BUFFER;
    Buffer::new(
        gpu,
        &format!("slot {slot}: readback"),
        bytes_with_room(gpu, bytes)?,
        usage,
        MemoryLocation::GpuToCpu,
    )
}
