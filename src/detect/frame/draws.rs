//! What a frame asks of a pass that draws, and what it gives one.

use ash::vk;

use crate::detect::resources::tables::{SHADER_STAGES, Tables};
use crate::gpu::Commands;

/// A frame's command buffer, with the tables bound.
pub(crate) struct Bindings<'a> {
    pub commands: Commands<'a>,
    pub tables: &'a Tables,
    pub layout: vk::PipelineLayout,
    pub readback: vk::Buffer,
}

impl Bindings<'_> {
    /// # Safety
    /// The value must lie within the layout's push constants.
    pub(crate) unsafe fn push_constants(&self, offset: usize, value: &impl bytemuck::Pod) {
        let (device, bytes) = (&self.commands.gpu.device, bytemuck::bytes_of(value));
        // SAFETY: the layout has one range for both stages, and the caller vouches for the rest.
        unsafe {
            device.cmd_push_constants(
                self.commands.buffer,
                self.layout,
                SHADER_STAGES,
                offset as u32,
                bytes,
            )
        };
    }
}

/// Draws whose results end up in the state table. The frame puts a barrier before and after each method.
pub(crate) trait DrawPass {
    /// In the units of a [`Budget`](super::budget::Budget).
    fn work(&self) -> u64;

    /// It may read the tables as vertices, indices and indirect commands.
    ///
    /// # Safety
    /// No render pass or query may be active, and all that the pass refers to must have been made ready.
    unsafe fn draw(&self, bindings: &Bindings);

    /// It may write the state table by transfers.
    ///
    /// # Safety
    /// As for `draw`, which must just have been recorded.
    unsafe fn copy_results(&self, bindings: &Bindings);
}
