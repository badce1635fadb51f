//! A host: a device and a queue, and a `Detector` that knows them only by their raw handles.

use std::sync::Arc;

use ash::vk::{self, Handle};
use occlide::unstable::gpu::{
    Buffer, CommandPool, Commands, Context, Gpu, Instance, MemoryLocation, Timeline,
};
use occlide::unstable::{validation_messages, world_on};
use occlide::{Actors, Config, Detector, HostVertices, Report, Result, Settings, Ticket, World};

use crate::driver::{self, DRIVER};

pub const FRAMES_IN_FLIGHT: usize = 3;

/// Runs a test, and then checks that it left nothing on the device and that validation was silent.
pub fn validated(test: impl FnOnce()) {
    DRIVER.take();
    test();
    DRIVER.with_borrow(|driver| assert!(driver.memory.is_empty() && driver.buffers.is_empty()));
    assert_eq!(validation_messages(), Vec::<String>::new());
}

fn instance() -> Instance {
    Instance::through(driver::entry(), &[], true).unwrap()
}

pub fn context() -> Arc<Context> {
    Context::new(Arc::new(instance()), None).unwrap()
}

/// A world whose calls go through the [`driver`].
pub fn world() -> World {
    let mut config = Config::default();
    config.frames_in_flight = FRAMES_IN_FLIGHT;
    world_on(instance(), &config).unwrap()
}

pub struct Host {
    pub detector: Detector,
    pub settings: Settings,
    pub gpu: Arc<Gpu>,
    pub context: Arc<Context>,
    timeline: Timeline,
    submissions: u64,
}

/// A frame in a command buffer of its own, which is still recording until it is submitted.
pub struct Frame {
    pub ticket: Ticket,
    pool: CommandPool,
    submission: Option<u64>,
}

impl Frame {
    pub fn commands(&self) -> Commands<'_> {
        assert_eq!(self.submission, None);
        // SAFETY: the buffer is recording, on this thread.
        unsafe { Commands::new(self.pool.pool.gpu(), self.pool.buffer) }
    }
}

impl Host {
    pub fn new() -> Self {
        let context = context();
        let gpu = Gpu::of(&context).unwrap();
        Self {
            // SAFETY: the context outlives the detector, and the device idles before that is dropped.
            detector: unsafe { Detector::new(&context.host_device(), FRAMES_IN_FLIGHT) }.unwrap(),
            settings: Settings::default(),
            timeline: Timeline::new(&gpu, "host").unwrap(),
            submissions: 0,
            gpu,
            context,
        }
    }

    pub fn try_record(
        &mut self,
        actors: &mut Actors,
        vertices: &[HostVertices],
    ) -> Result<Option<Frame>> {
        let mut pool = CommandPool::new(&self.gpu, "host").unwrap();
        // SAFETY: the buffer is new. The tests submit in order, and keep their vertices alive.
        let ticket = unsafe {
            let commands = pool.begin().unwrap().buffer.as_raw();
            (self.detector).record(commands, actors, &self.settings, vertices)
        }?;
        Ok(ticket.map(|ticket| Frame {
            ticket,
            pool,
            submission: None,
        }))
    }

    pub fn record(&mut self, actors: &mut Actors, vertices: &[HostVertices]) -> Frame {
        self.try_record(actors, vertices).unwrap().unwrap()
    }

    pub fn submit(&mut self, mut frame: Frame) -> Frame {
        self.submissions += 1;
        frame.submission = Some(self.submissions);
        // SAFETY: the buffer is recording, and this thread alone uses the queue.
        unsafe { (frame.pool).submit(self.context.queue, &self.timeline, self.submissions) }
            .unwrap();
        frame
    }

    pub fn launch(&mut self, actors: &mut Actors, vertices: &[HostVertices]) -> Frame {
        let frame = self.record(actors, vertices);
        self.submit(frame)
    }

    pub fn has_run(&self, frame: &Frame) -> bool {
        self.timeline.value().unwrap() >= frame.submission.unwrap()
    }

    /// Waits for a frame, and hands its ticket back.
    pub fn complete(&mut self, frame: &Frame) -> Result<Report> {
        self.timeline.wait(frame.submission.unwrap()).unwrap();
        // SAFETY: the frame has run.
        unsafe { self.detector.complete(&frame.ticket) }
    }

    /// Gives up a frame, after it has run if it was submitted.
    pub fn discard(&mut self, frame: &Frame) -> Result<()> {
        self.timeline.wait(frame.submission.unwrap_or(0)).unwrap();
        // SAFETY: the frame has run, or the test will not submit it.
        unsafe { self.detector.discard(&frame.ticket) }
    }

    /// One frame, from its recording to its report.
    pub fn test(&mut self, actors: &mut Actors, vertices: &[HostVertices]) -> Report {
        let frame = self.launch(actors, vertices);
        self.complete(&frame).unwrap()
    }

    /// A mapped buffer that holds these bytes, and at least 16.
    pub fn buffer(&self, usage: vk::BufferUsageFlags, bytes: &[u8]) -> Buffer {
        let size = bytes.len() as u64;
        let mut buffer =
            Buffer::new(&self.gpu, "host", size, usage, MemoryLocation::GpuToCpu).unwrap();
        buffer.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        buffer
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: this thread alone uses the queue.
        unsafe { self.context.device.device_wait_idle() }.unwrap();
    }
}
