//! A command buffer that is recording, with barriers, copies and debug labels.

use std::fmt::Display;

use ash::vk;

use super::Gpu;
use super::device::c_string;

/// Pipeline stages, and how they use memory.
pub type Access = (vk::PipelineStageFlags, vk::AccessFlags);

/// A command buffer in the recording state.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Commands<'a> {
    /// Its device.
    pub gpu: &'a Gpu,
    /// The command buffer.
    pub buffer: vk::CommandBuffer,
}

impl<'a> Commands<'a> {
    /// # Safety
    /// `buffer` must be this device's, and stay in the recording state, on this thread alone, for
    /// as long as the result is used.
    pub unsafe fn new(gpu: &'a Gpu, buffer: vk::CommandBuffer) -> Self {
        Self { gpu, buffer }
    }

    /// Orders all memory access `before` ahead of all access `after`.
    ///
    /// # Safety
    /// No render pass may be active, and each access must suit its stages.
    pub unsafe fn barrier(self, before: Access, after: Access) {
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(before.1)
            .dst_access_mask(after.1)];
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording, and the caller vouches for the rest.
        unsafe {
            self.gpu.device.cmd_pipeline_barrier(
                self.buffer,
                before.0,
                after.0,
                flags,
                &barrier,
                &[],
                &[],
            )
        };
    }

    /// Makes what transfers have written visible to the CPU, once it has seen the submission end.
    ///
    /// # Safety
    /// No render pass may be active.
    pub unsafe fn show_copies_to_host(self) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let written = (Stage::TRANSFER, Access::TRANSFER_WRITE);
        // SAFETY: each access suits its stage.
        unsafe { self.barrier(written, (Stage::HOST, Access::HOST_READ)) };
    }

    /// Copies `size` bytes from one buffer and offset to another. A size of 0 does nothing.
    ///
    /// # Safety
    /// No render pass may be active. Both ranges must exist, in buffers that allow the transfer.
    pub unsafe fn copy(self, from: (vk::Buffer, u64), to: (vk::Buffer, u64), size: u64) {
        if size > 0 {
            let region = vk::BufferCopy {
                src_offset: from.1,
                dst_offset: to.1,
                size,
            };
            // SAFETY: the buffer is recording, and the caller vouches for the rest.
            unsafe {
                self.gpu
                    .device
                    .cmd_copy_buffer(self.buffer, from.0, to.0, &[region])
            };
        }
    }

    /// Limits drawing to a rectangle, for pipelines with a dynamic viewport and scissor.
    pub fn set_viewport(self, area: vk::Rect2D) {
        self.set_viewport_and_depths(area, [0.0, 1.0]);
    }

    /// The same, with clip space's depths mapped to a part of the depth buffer's.
    pub fn set_viewport_and_depths(self, area: vk::Rect2D, [nearest, farthest]: [f32; 2]) {
        let viewport = vk::Viewport::default()
            .x(area.offset.x as f32)
            .y(area.offset.y as f32)
            .width(area.extent.width as f32)
            .height(area.extent.height as f32)
            .min_depth(nearest)
            .max_depth(farthest);
        // SAFETY: the buffer is recording, and both commands are allowed anywhere in it.
        unsafe {
            self.gpu
                .device
                .cmd_set_viewport(self.buffer, 0, &[viewport]);
            self.gpu.device.cmd_set_scissor(self.buffer, 0, &[area]);
        }
    }

    /// Groups the commands until the result is dropped, in RenderDoc's event list.
    /// Unless a tool listens, the text is not even formatted.
    #[must_use = "the label ends when it is dropped"]
    pub fn label(self, text: impl Display) -> Label<'a> {
        if let Some(debug_utils) = self.gpu.labels() {
            let text = c_string(&text.to_string());
            let label = vk::DebugUtilsLabelEXT::default().label_name(&text);
            // SAFETY: the buffer is recording, and the extension is enabled.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.buffer, &label) };
        }
        Label(self)
    }
}

/// An open debug label. Drop it before the command buffer ends.
pub struct Label<'a>(Commands<'a>);

impl Drop for Label<'_> {
    fn drop(&mut self) {
        if let Some(debug_utils) = self.0.gpu.labels() {
            // SAFETY: the buffer is recording, and this label is open.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.0.buffer) };
        }
    }
}
