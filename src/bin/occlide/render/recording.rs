//! A command buffer that is recording, with what its commands need to stay alive.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as PipelineStage};
use occlide::Result;
use occlide::unstable::gpu::{Buffer, CommandPool, Commands, Gpu, MemoryLocation, Timeline};

/// Objects that recorded commands use. Drop it only once they have run.
pub type Retained = Vec<Box<dyn Any>>;

/// An image's layout, and the stages and accesses that use it in that layout.
pub type Layout = (vk::ImageLayout, PipelineStage, Access);

/// For an image that a transfer is about to fill, so that what it holds may be lost.
pub const DISCARDED: Layout = (
    vk::ImageLayout::UNDEFINED,
    PipelineStage::TRANSFER,
    Access::TRANSFER_WRITE,
);
pub const TRANSFER_SOURCE: Layout = (
    vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
    PipelineStage::TRANSFER,
    Access::TRANSFER_READ,
);
pub const TRANSFER_TARGET: Layout = (
    vk::ImageLayout::TRANSFER_DST_OPTIMAL,
    PipelineStage::TRANSFER,
    Access::TRANSFER_WRITE,
);

/// Between calls, no render pass is active in it.
pub struct Recording<'a> {
    pub gpu: &'a Arc<Gpu>,
    pub commands: Commands<'a>,
    retained: &'a mut Retained,
}

impl<'a> Recording<'a> {
    /// # Safety
    /// The commands must be this device's, and outside any render pass. They must be submitted, in
    /// the order of recording, to one queue. `retained`, and everything that records into the
    /// result, must live until they have run.
    pub unsafe fn new(
        gpu: &'a Arc<Gpu>,
        commands: Commands<'a>,
        retained: &'a mut Retained,
    ) -> Self {
        Self {
            gpu,
            commands,
            retained,
        }
    }

    /// Keeps an object until the commands have run.
    pub fn retain(&mut self, object: impl Any) {
        self.retained.push(Box::new(object));
    }

    /// A buffer that holds these bytes, for this recording alone.
    pub fn scratch(
        &mut self,
        name: &str,
        usage: vk::BufferUsageFlags,
        bytes: &[u8],
    ) -> Result<vk::Buffer> {
        let size = bytes.len() as u64;
        let mut buffer = Buffer::new(self.gpu, name, size, usage, MemoryLocation::CpuToGpu)?;
        buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        let handle = *buffer.handle;
        self.retain(buffer);
        Ok(handle)
    }

    /// A vertex or index buffer in device memory. The caller keeps it until the commands have run.
    pub fn upload(
        &mut self,
        name: &str,
        usage: vk::BufferUsageFlags,
        bytes: &[u8],
    ) -> Result<Buffer> {
        let staging = self.scratch("staging", vk::BufferUsageFlags::TRANSFER_SRC, bytes)?;
        let size = bytes.len() as u64;
        let usage = usage | vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::new(self.gpu, name, size, usage, MemoryLocation::GpuOnly)?;
        let read = Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ;
        // SAFETY: no render pass is active, and both buffers hold `size` bytes and allow the copy.
        unsafe {
            self.commands.copy((staging, 0), (*buffer.handle, 0), size);
            (self.commands).barrier(
                (PipelineStage::TRANSFER, Access::TRANSFER_WRITE),
                (PipelineStage::VERTEX_INPUT, read),
            );
        }
        Ok(buffer)
    }

    /// Changes the layout of some levels of a colour image.
    ///
    /// # Safety
    /// The image must have those levels, and they must be in the layout `from`, or that be undefined.
    pub unsafe fn transition(
        &self,
        image: vk::Image,
        levels: Range<u32>,
        from: Layout,
        to: Layout,
    ) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(colour_levels(levels))
            .old_layout(from.0)
            .new_layout(to.0)
            .src_access_mask(from.2)
            .dst_access_mask(to.2);
        let device = &self.gpu.device;
        let flags = vk::DependencyFlags::empty();
        let buffer = self.commands.buffer;
        // SAFETY: no render pass is active, and the caller vouches for the image.
        unsafe { device.cmd_pipeline_barrier(buffer, from.1, to.1, flags, &[], &[], &[barrier]) };
    }

    /// Copies an image's mip level to another, scaling it and converting its format.
    ///
    /// # Safety
    /// Both must be colour images of this size and of formats that allow it, in the transfer layouts.
    pub unsafe fn blit(&self, size: vk::Extent2D, from: (vk::Image, u32), to: (vk::Image, u32)) {
        let corners = |level: u32| {
            let [x, y] = [size.width, size.height].map(|side| (side >> level).max(1) as i32);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
        };
        let region = vk::ImageBlit::default()
            .src_subresource(colour_level(from.1))
            .src_offsets(corners(from.1))
            .dst_subresource(colour_level(to.1))
            .dst_offsets(corners(to.1));
        let filter = match from.1 == to.1 {
            true => vk::Filter::NEAREST,
            false => vk::Filter::LINEAR,
        };
        // SAFETY: no render pass is active, and the caller vouches for the images.
        unsafe {
            self.gpu.device.cmd_blit_image(
                self.commands.buffer,
                from.0,
                TRANSFER_SOURCE.0,
                to.0,
                TRANSFER_TARGET.0,
                &[region],
                filter,
            );
        }
    }

    /// Runs `draw` inside a render pass.
    ///
    /// # Safety
    /// `info` must be valid, and `draw` may record only what a render pass allows.
    pub unsafe fn render_pass<T>(
        &mut self,
        info: &vk::RenderPassBeginInfo,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let device = &self.gpu.device;
        let buffer = self.commands.buffer;
        // SAFETY: no render pass is active, and the caller vouches for `info`.
        unsafe { device.cmd_begin_render_pass(buffer, info, vk::SubpassContents::INLINE) };
        let result = draw(self);
        // SAFETY: the pass is active, and has one subpass.
        unsafe { device.cmd_end_render_pass(buffer) };
        result
    }
}

/// Records some commands, submits them, and waits until they have run.
///
/// # Safety
/// The queue must be this device's, and no other thread may use it. What the commands use must
/// outlive this call, or be retained.
pub unsafe fn run_once<T>(
    gpu: &Arc<Gpu>,
    queue: vk::Queue,
    name: &str,
    record: impl FnOnce(&mut Recording) -> Result<T>,
) -> Result<T> {
    let (mut pool, done) = (CommandPool::new(gpu, name)?, Timeline::new(gpu, name)?);
    let mut retained = Retained::new();
    // SAFETY: the pool is new, and `retained` lives past the wait.
    let result = record(&mut unsafe { Recording::new(gpu, pool.begin()?, &mut retained) })?;
    // SAFETY: the caller vouches for the queue, and for what the commands use.
    unsafe { pool.submit(queue, &done, 1) }?;
    done.wait(1).map(|()| result)
}

pub fn colour_levels(levels: Range<u32>) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .base_mip_level(levels.start)
        .level_count(levels.end - levels.start)
        .layer_count(1)
}

pub fn colour_level(index: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(index)
        .layer_count(1)
}
