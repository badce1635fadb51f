//! What submitting to a queue of our own takes.

use std::sync::Arc;

use ash::vk;

use super::{Commands, Gpu, Owned, failed};
use crate::error::Result;

/// A timeline semaphore, which starts at 0.
pub struct Timeline {
    /// The semaphore.
    pub semaphore: Owned<vk::Semaphore>,
}

impl Timeline {
    /// The device must have timeline semaphores enabled, as a [`Context`]'s has.
    pub fn new(gpu: &Arc<Gpu>, name: &str) -> Result<Self> {
        let mut kind =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let semaphore = unsafe { gpu.own(name, gpu.device.create_semaphore(&info, None)) }?;
        Ok(Self { semaphore })
    }

    /// The last value that has been signalled. It never waits.
    pub fn value(&self) -> Result<u64> {
        // SAFETY: the semaphore is a live timeline of this device.
        unsafe {
            self.semaphore
                .gpu()
                .device
                .get_semaphore_counter_value(*self.semaphore)
        }
        .map_err(failed("vkGetSemaphoreCounterValue"))
    }

    /// Blocks until a value has been signalled.
    pub fn wait(&self, value: u64) -> Result<()> {
        let semaphores = [*self.semaphore];
        let values = [value];
        let info = vk::SemaphoreWaitInfo::default()
            .semaphores(&semaphores)
            .values(&values);
        // SAFETY: the semaphore is a live timeline of this device.
        unsafe { self.semaphore.gpu().device.wait_semaphores(&info, u64::MAX) }
            .map_err(failed("vkWaitSemaphores"))
    }
}

/// One primary command buffer in a pool of its own.
pub struct CommandPool {
    /// The pool.
    pub pool: Owned<vk::CommandPool>,
    /// The buffer.
    pub buffer: vk::CommandBuffer,
}

impl CommandPool {
    /// For the queue family of `gpu`.
    pub fn new(gpu: &Arc<Gpu>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        // SAFETY: the family exists, and the new handle has no other owner.
        let pool = unsafe { gpu.own(name, gpu.device.create_command_pool(&info, None)) }?;
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(*pool)
            .command_buffer_count(1);
        // SAFETY: the pool is new, so no other thread uses it.
        let buffer = unsafe { gpu.device.allocate_command_buffers(&info) }
            .map_err(failed("vkAllocateCommandBuffers"))?[0];
        // SAFETY: the buffer is new, and this device's.
        unsafe { gpu.name(buffer, name) };
        Ok(Self { pool, buffer })
    }

    /// Empties the buffer, and begins recording it for one submission.
    ///
    /// # Safety
    /// Its last submission must have completed, and [`Commands::new`]'s conditions must hold.
    pub unsafe fn begin(&mut self) -> Result<Commands<'_>> {
        let gpu = self.pool.gpu();
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the caller vouches that the buffer is not pending.
        unsafe {
            (gpu.device
                .reset_command_pool(*self.pool, Default::default()))
            .map_err(failed("vkResetCommandPool"))?;
            (gpu.device.begin_command_buffer(self.buffer, &info))
                .map_err(failed("vkBeginCommandBuffer"))?;
            Ok(Commands::new(gpu, self.buffer))
        }
    }

    /// Ends the recording and submits it. `timeline` reaches `value` when it has run.
    ///
    /// # Safety
    /// The buffer must be recording, no other thread may use the queue, `value` must be above any
    /// that was submitted before, and all that the commands use must live until they have run.
    pub unsafe fn submit(
        &mut self,
        queue: vk::Queue,
        timeline: &Timeline,
        value: u64,
    ) -> Result<()> {
        // SAFETY: the caller vouches for all of it.
        unsafe { self.submit_signalling(queue, &[*timeline.semaphore], &[value]) }
    }

    /// # Safety
    /// As for [`submit`](Self::submit), with a value for each timeline.
    unsafe fn submit_signalling(
        &mut self,
        queue: vk::Queue,
        timelines: &[vk::Semaphore],
        values: &[u64],
    ) -> Result<()> {
        let device = &self.pool.gpu().device;
        let buffers = [self.buffer];
        let mut signal = vk::TimelineSemaphoreSubmitInfo::default().signal_semaphore_values(values);
        let batch = vk::SubmitInfo::default()
            .command_buffers(&buffers)
            .signal_semaphores(timelines)
            .push_next(&mut signal);
        // SAFETY: the caller vouches for all of it.
        unsafe {
            device
                .end_command_buffer(self.buffer)
                .map_err(failed("vkEndCommandBuffer"))?;
            device
                .queue_submit(queue, &[batch], vk::Fence::null())
                .map_err(failed("vkQueueSubmit"))
        }
    }
}

/// Command buffers that run one after another, each as a submission of its own.
pub(crate) struct CommandChain {
    gpu: Arc<Gpu>,
    name: String,
    pools: Vec<CommandPool>,
    /// How many of the pools are in use.
    length: usize,
}

impl CommandChain {
    pub(crate) fn new(gpu: &Arc<Gpu>, name: String) -> Self {
        Self {
            gpu: gpu.clone(),
            name,
            pools: Vec::new(),
            length: 0,
        }
    }

    /// Begins recording this many buffers, and gives them in order.
    ///
    /// # Safety
    /// As for [`CommandPool::begin`].
    pub(crate) unsafe fn begin(&mut self, length: usize) -> Result<Vec<vk::CommandBuffer>> {
        while self.pools.len() < length {
            self.pools.push(CommandPool::new(&self.gpu, &self.name)?);
        }
        self.length = length;
        // SAFETY: the caller vouches that no buffer is pending.
        let begin = |pool: &mut CommandPool| Ok(unsafe { pool.begin() }?.buffer);
        self.pools[..length].iter_mut().map(begin).collect()
    }

    /// The buffers that were last begun.
    pub(crate) fn buffers(&self) -> impl ExactSizeIterator<Item = vk::CommandBuffer> {
        self.pools[..self.length].iter().map(|pool| pool.buffer)
    }

    /// Submits the buffers. `timeline` reaches `value` when all have run, since a signal waits for
    /// all that was submitted before it. After an error, some of them may be running.
    ///
    /// # Safety
    /// As for [`CommandPool::submit`].
    pub(crate) unsafe fn submit(
        &mut self,
        queue: vk::Queue,
        timeline: &Timeline,
        value: u64,
    ) -> Result<()> {
        let Some((last, earlier)) = self.pools[..self.length].split_last_mut() else {
            return Ok(());
        };
        // SAFETY: the caller vouches for all of it.
        unsafe {
            // A driver may merge the batches of one call, so each buffer gets a call.
            for pool in earlier {
                pool.submit_signalling(queue, &[], &[])?;
            }
            last.submit(queue, timeline, value)
        }
    }
}
