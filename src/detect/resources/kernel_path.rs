//! What differs in the kernels from one device to another. Every path gives the same answers.

use super::constants::BVH_WIDTH;
use super::rows::ROW_BYTES;
use crate::gpu::Gpu;

/// Rows and words are indexed by 32-bit numbers, which some drivers turn into signed byte offsets.
pub(super) const MOST_TABLE_BYTES: usize = 1 << 31;

/// How the kernels are specialised for a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelPath {
    /// Whether they read the tables through texel buffers. Those are faster on a software driver,
    /// and reach past a small storage range.
    pub reads_texels: bool,
    /// How many adjacent invocations share a cluster's vertices. A software driver has no idle lanes to fill.
    pub sharers: u32,
    /// Whether each pass takes its work list from the end.
    pub reverses_lists: bool,
}

impl KernelPath {
    /// The path of a device, under the switches in the environment.
    pub fn of(gpu: &Gpu) -> Self {
        let (limits, switches) = (&gpu.limits, gpu.switches);
        let has_small_range = (limits.max_storage_buffer_range as usize) < MOST_TABLE_BYTES / 2;
        // A device need allow only 65,536 texels in a buffer.
        let has_texels = limits.max_texel_buffer_elements as usize >= MOST_TABLE_BYTES / ROW_BYTES;
        let gains_by_texels = has_texels && (gpu.is_software || has_small_range);
        let gains_by_sharing = switches.desktop_path || !gpu.is_software;
        Self {
            reads_texels: gains_by_texels && !switches.desktop_path,
            sharers: if gains_by_sharing { BVH_WIDTH } else { 1 },
            reverses_lists: switches.reversed_lists,
        }
    }
}
