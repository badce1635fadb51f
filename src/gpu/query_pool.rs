//! Occlusion queries and timestamps.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, QueryControlFlags as Control, QueryResultFlags as Results};

use super::{Commands, Gpu, Owned};
use crate::error::Result;

/// The GPU copies its results into a buffer. The CPU never asks the pool: on some drivers that
/// blocks even without `VK_QUERY_RESULT_WAIT_BIT`.
pub(crate) struct QueryPool {
    pub handle: Owned<vk::QueryPool>,
    pub count: u32,
    kind: vk::QueryType,
}

impl QueryPool {
    pub(crate) fn new(gpu: &Arc<Gpu>, name: &str, kind: vk::QueryType, count: u32) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default().query_type(kind);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let handle = unsafe {
            gpu.own(
                name,
                gpu.device.create_query_pool(&info.query_count(count), None),
            )
        }?;
        Ok(Self {
            handle,
            count,
            kind,
        })
    }

    /// # Safety
    /// No render pass may be active, and the pool must have `count` queries.
    pub(crate) unsafe fn reset(&self, Commands { gpu, buffer }: Commands, count: u32) {
        if count > 0 {
            // SAFETY: the caller vouches for it.
            unsafe { (gpu.device).cmd_reset_query_pool(buffer, *self.handle, 0, count) };
        }
    }

    /// Counts the samples of a draw that pass: exactly, if the device can.
    ///
    /// # Safety
    /// The query must have been reset and not used since, and no other may be active.
    pub(crate) unsafe fn count_samples(&self, commands: Commands, query: u32, draw: impl FnOnce()) {
        let Commands { gpu, buffer } = commands;
        let flags = match gpu.features.occlusion_query_precise {
            true => Control::PRECISE,
            false => Control::empty(),
        };
        // SAFETY: the caller vouches for the query, and the flag's feature is enabled.
        unsafe {
            (gpu.device).cmd_begin_query(buffer, *self.handle, query, flags);
            draw();
            gpu.device.cmd_end_query(buffer, *self.handle, query);
        }
    }

    /// Copies results to a buffer and offset: 8 bytes for a timestamp, and 4 for a count. It is the GPU that waits for them.
    ///
    /// # Safety
    /// No render pass may be active, each query must have ended, and the buffer must have room.
    pub(crate) unsafe fn copy(
        &self,
        commands: Commands,
        queries: Range<u32>,
        (to, offset): (vk::Buffer, u64),
    ) {
        let (Commands { gpu, buffer }, pool) = (commands, *self.handle);
        let (stride, flags) = match self.kind {
            vk::QueryType::TIMESTAMP => (8, Results::WAIT | Results::TYPE_64),
            _ => (4, Results::WAIT),
        };
        let (device, first, count) = (&gpu.device, queries.start, queries.len() as u32);
        // SAFETY: the caller vouches for it.
        unsafe {
            device
                .cmd_copy_query_pool_results(buffer, pool, first, count, to, offset, stride, flags)
        };
    }
}
