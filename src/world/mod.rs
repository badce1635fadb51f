//! The `World`: a `Detector` with a device and a queue of its own.

mod cast_now;
mod kept_poses;
pub(crate) mod measure;
pub(crate) mod playback;
mod poses;
pub(crate) mod separation;
mod staging;
#[cfg(all(test, feature = "gltf"))]
mod wave_tests;

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, Handle};
use glam::{DVec3, Vec3};

use self::kept_poses::MOST_TRIES;
use self::staging::VertexStaging;
use crate::detect::detector::{Destination, Detector};
use crate::detect::frame::settings::Settings;
use crate::detect::ticket::Ticket;
#[cfg(feature = "scan")]
use crate::detect::visibility::{
    VisibilityCounter,
    sight::{Role, Seen, Sight},
};
use crate::error::{Error, Result, require};
use crate::gpu::{
    Buffer, CommandChain, Commands, Context, Gpu, Instance, MemoryLocation, Timeline,
};
use crate::plan::actor::registry::{Actors, Tester};
use crate::plan::frame::FramePlan;
use crate::report::{ActorId, Report};

/// How a [`World`] is set up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// A device's index, or part of its name. `None` takes the best: discrete before integrated
    /// before software.
    pub device: Option<String>,
    /// How many frames may be submitted and not yet polled. The default is 3.
    pub frames_in_flight: usize,
    /// Turns on the Khronos validation layer, with synchronisation validation. Its messages go to
    /// the `log` crate as errors.
    pub validation: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            device: None,
            frames_in_flight: 3,
            validation: false,
        }
    }
}

/// Tests actors on a Vulkan device of its own. It dereferences to its [`Actors`].
///
/// [`submit`](Self::submit) and [`poll`](Self::poll) never wait for the GPU.
pub struct World {
    actors: Actors,
    settings: Settings,
    detector: Detector,
    /// Oldest first.
    submitted: VecDeque<Submitted>,
    /// The reports of the frames before those, if a blocking call has read them, and when it did.
    read_early: VecDeque<(Report, Instant)>,
    /// One more than the number of the last frame that was taken.
    frames_taken: u64,
    idle_buffers: Vec<FrameBuffers>,
    /// It reaches `frame + 1` when a frame has run, but for those that had nothing for the GPU to do.
    timeline: Timeline,
    /// Made when a scan first needs it.
    #[cfg(feature = "scan")]
    visibility_counter: Option<VisibilityCounter>,
    pub(crate) context: Arc<Context>,
}

/// A frame that has not been polled yet.
struct Submitted {
    ticket: Ticket,
    buffers: FrameBuffers,
    /// The timeline's value when it and all frames before it have run.
    ready_at: u64,
}

/// What a frame in flight keeps to itself, besides its place in the detector's ring.
struct FrameBuffers {
    chain: CommandChain,
    vertices: VertexStaging,
}

impl World {
    /// Opens a device.
    pub fn new(config: Config) -> Result<Self> {
        Self::on(Instance::new(&[], config.validation)?, &config)
    }

    pub(crate) fn on(instance: Instance, config: &Config) -> Result<Self> {
        let context = Context::new(Arc::new(instance), config.device.as_deref())?;
        let gpu = Gpu::of(&context)?;
        // SAFETY: the queue is this device's, and no other thread has it yet.
        unsafe { gpu.name(context.queue, "occlide") };
        let detector = Detector::on(gpu.clone(), config.frames_in_flight)?;
        let buffers = (0..config.frames_in_flight).map(|index| FrameBuffers {
            chain: CommandChain::new(&gpu, format!("slot {index}: commands")),
            vertices: VertexStaging::default(),
        });
        Ok(Self {
            actors: Actors::new(),
            settings: Settings::default(),
            detector,
            submitted: VecDeque::new(),
            read_early: VecDeque::new(),
            frames_taken: 0,
            idle_buffers: buffers.collect(),
            timeline: Timeline::new(&gpu, "frames completed")?,
            #[cfg(feature = "scan")]
            visibility_counter: None,
            context,
        })
    }

    /// The device's name.
    pub fn device_name(&self) -> &str {
        &self.context.name
    }

    /// How the next frames are tested.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes how the next frames are tested.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Makes every pipeline and packs every model now, so that no frame has to. See [`Detector::prepare`].
    pub fn prepare(&mut self) -> Result<()> {
        self.detector.prepare(&self.actors)
    }

    /// Keeps room for a pile-up of this many pairs. See [`Detector::reserve`].
    pub fn reserve(&mut self, pairs: usize) {
        self.detector.reserve(pairs);
    }

    /// Starts the test of the actors and probes as they are now, and gives the frame's number.
    ///
    /// With a full ring it gives `None`: [`poll`](Self::poll) makes room. The probes then wait for a
    /// later frame, with the poses that they were cast for.
    /// A frame that has nothing for the GPU to do is ready as soon as those before it are.
    pub fn submit(&mut self) -> Result<Option<u64>> {
        let submitted = match self.idle_buffers.len() > self.read_early.len() {
            true => self.submit_with(None, |_, _| ()),
            false => Ok(None),
        };
        if !matches!(submitted, Ok(Some(_))) {
            self.actors.pin_queries();
        }
        submitted
    }

    /// The report of the oldest frame, if that has run.
    pub fn poll(&mut self) -> Result<Option<Report>> {
        let mut report = match self.read_early.pop_front() {
            Some((mut report, read_at)) => {
                report.latency.frames = self.frames_taken - 1 - report.frame;
                report.latency.time += read_at.elapsed();
                Some(report)
            }
            None => self.poll_without_events()?,
        };
        if let Some(report) = &mut report {
            self.detector.collisions().update(report);
        }
        Ok(report)
    }

    /// Blocks until a frame has run, so that [`poll`](Self::poll) gives it and all before it.
    pub fn wait(&self, frame: u64) -> Result<()> {
        // Only this call notices a lost device where there is nothing left to wait for.
        self.timeline.value()?;
        require!(
            frame < self.frames_taken,
            "frame {frame} has not been submitted"
        );
        let awaited = (self.submitted.iter()).rfind(|one| one.ticket.frame() <= frame);
        awaited.map_or(Ok(()), |one| self.timeline.wait(one.ready_at))
    }

    /// Tests the actors and probes as they are now, and blocks for the answer. It is for tools.
    ///
    /// If a GPU list fills it tries again, so no list leaves anything untested unless the device has
    /// no room for it. Its events are those of all tries together.
    ///
    /// # Errors
    /// Among others, if a frame has been submitted and not yet polled.
    pub fn test(&mut self) -> Result<Report> {
        let one_off = self.actors.one_off.clone();
        let mut report = self.run_alone()?;
        for _ in 1..MOST_TRIES {
            if !report.has_overflowed() {
                return Ok(report);
            }
            self.actors.one_off.clone_from(&one_off);
            let earlier = std::mem::replace(&mut report, self.run_alone()?);
            crate::plan::events::merge(&mut report, earlier);
        }
        if report.has_overflowed() {
            log::warn!("the frame's lists do not fit this device's buffers");
        }
        Ok(report)
    }

    /// Skins an actor on the GPU, and waits for its vertices: in world space, in its model's order.
    /// It is for tools, and takes a frame's number.
    ///
    /// # Errors
    /// Among others, if a frame has been submitted and not yet polled.
    pub fn read_vertices(&mut self, id: ActorId) -> Result<Vec<[f64; 3]>> {
        // Alone, it has no pairs to test. Its frame is left unread, so that it causes no events.
        let origin = self.actors.placed(id)?.position;
        let mut alone = self.actors.with_only(id)?;
        let size = (self.actors.model(id)?.vertex_count() * size_of::<[f32; 4]>()) as u64;
        let copy = Buffer::new(
            self.timeline.semaphore.gpu(),
            "exported vertices",
            size,
            vk::BufferUsageFlags::TRANSFER_DST,
            MemoryLocation::GpuToCpu,
        )?;
        let copy_out = |commands: Commands, ticket: &Ticket| {
            let Some(vertices) = ticket.vertices(id) else {
                return;
            };
            let from = (
                vk::Buffer::from_raw(vertices.positions.buffer),
                vertices.positions.offset,
            );
            // SAFETY: the frame has made its vertices visible to transfers, and both ranges have this size.
            unsafe {
                commands.copy(from, (*copy.handle, 0), size);
                commands.show_copies_to_host();
            }
        };
        std::mem::swap(&mut self.actors, &mut alone);
        let ran = self.submit_and_wait(copy_out);
        self.actors = alone;
        ran?;
        if let Some(Submitted {
            ticket, buffers, ..
        }) = self.submitted.pop_back()
        {
            self.idle_buffers.push(buffers);
            // SAFETY: the frame has run.
            unsafe { self.detector.complete_unread(&ticket) }?;
        }
        let rows: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(copy.bytes());
        Ok(rows
            .iter()
            .map(|row| DVec3::into(origin + Vec3::from_slice(row).as_dvec3()))
            .collect())
    }

    #[cfg(feature = "scan")]
    pub(crate) fn compile_on_all_cores(&mut self) {
        self.detector.compile_on_all_cores();
    }

    /// Renders each view, and waits for what shows in it.
    #[cfg(feature = "scan")]
    pub(crate) fn look(&mut self, sight: &Sight) -> Result<Seen> {
        let mut draws = sight.views.iter().flat_map(|view| &view.draws);
        if !self.context.fragment_stores && draws.any(|draw| matches!(draw.role, Role::Locate)) {
            let feature = "fragmentStoresAndAtomics, which a mask needs";
            return Err(Error::MissingFeature(feature.into()));
        }
        let counter = match &mut self.visibility_counter {
            Some(counter) => counter,
            none => none.insert(VisibilityCounter::new(self.timeline.semaphore.gpu())?),
        };
        // SAFETY: the queue is the counter's device's, `&mut self` guards it, and the feature was checked.
        unsafe { counter.look(self.context.queue, sight) }
    }

    /// Withdraws the probes, and says whether the device works and no actor or frame is left.
    #[cfg(feature = "scene")]
    pub(crate) fn has_recovered(&mut self) -> bool {
        self.actors.clear_probes();
        self.actors.iter().next().is_none() && self.require_empty_ring().is_ok()
    }

    fn poll_without_events(&mut self) -> Result<Option<Report>> {
        let reached = self.timeline.value()?;
        let Some(frame) = self.submitted.pop_front_if(|one| one.ready_at <= reached) else {
            return Ok(None);
        };
        self.idle_buffers.push(frame.buffers);
        // SAFETY: the timeline has passed the frame.
        unsafe { self.detector.complete_without_events(&frame.ticket) }.map(Some)
    }

    fn run_alone(&mut self) -> Result<Report> {
        self.submit_and_wait(|_, _| ())?;
        self.poll()?.ok_or_else(has_not_run)
    }

    fn require_empty_ring(&self) -> Result<()> {
        // Frames that a lost device has left behind are not the caller's fault.
        self.timeline.value()?;
        let waiting = self.submitted.len() + self.read_early.len();
        require!(
            waiting == 0,
            "{waiting} submitted frames must be polled first"
        );
        Ok(())
    }

    fn submit_and_wait(&mut self, append: impl FnOnce(Commands, &Ticket)) -> Result<()> {
        self.require_empty_ring()?;
        self.submit_with(None, append)?
            .map_or(Ok(()), |frame| self.wait(frame))
    }

    /// Submits a plan, or else the actors and probes as they are now. `append` may record more commands after the frame's.
    fn submit_with(
        &mut self,
        plan: Option<FramePlan>,
        append: impl FnOnce(Commands, &Ticket),
    ) -> Result<Option<u64>> {
        let Some(FrameBuffers { chain, vertices }) = self.idle_buffers.last_mut() else {
            return Ok(None);
        };
        self.detector.forget_removed_models(&self.actors);
        let takes_probes = plan.is_none();
        let plan = match plan {
            Some(plan) => plan,
            None => plan_frame(&mut self.actors, &self.settings)?,
        };
        let gpu = self.timeline.semaphore.gpu();
        let vertices = vertices.fill(gpu, &plan.actors)?;
        let destination = Destination::Chain(chain);
        // SAFETY: the last submission of idle buffers has run. Frames go to our one queue in order, and a
        // submission sees what the CPU wrote before it.
        let recorded =
            unsafe { (self.detector).record_plan(destination, plan, &self.settings, &vertices) };
        let Some(ticket) = recorded? else {
            return Ok(None);
        };
        let frame = ticket.frame();
        let (outcome, ready_at) = match chain.buffers().last() {
            Some(last) => {
                // SAFETY: the buffer is recording, on this thread.
                append(unsafe { Commands::new(gpu, last) }, &ticket);
                // SAFETY: the buffers are recording, `&mut self` guards the queue, and frame numbers only grow.
                let outcome =
                    unsafe { chain.submit(self.context.queue, &self.timeline, frame + 1) };
                (outcome, frame + 1)
            }
            // A frame without commands only waits its turn, and must still tell of a lost device.
            None => {
                let before = self.submitted.back().map_or(0, |one| one.ready_at);
                (self.timeline.value().map(drop), before)
            }
        };
        if let Err(error) = outcome {
            // A submission that loses the device may have started all the same, and so may earlier ones.
            if matches!(error, Error::DeviceLost) || chain.buffers().len() > 1 {
                self.wait_until_idle();
            }
            // SAFETY: the frame was not submitted, or is no longer running.
            unsafe { self.detector.discard(&ticket) }?;
            return Err(error);
        }
        if takes_probes {
            self.actors.clear_probes();
        }
        self.frames_taken = frame + 1;
        self.submitted
            .extend(self.idle_buffers.pop().map(|buffers| Submitted {
                ticket,
                buffers,
                ready_at,
            }));
        Ok(Some(frame))
    }

    fn wait_until_idle(&mut self) {
        // SAFETY: `&mut self` guards the queue. If the device is lost, nothing runs any more.
        let _ = unsafe { self.context.device.device_wait_idle() };
    }
}

fn has_not_run() -> Error {
    Error::Vulkan("a frame that was waited for has not run".into())
}

fn plan_frame<'a>(actors: &'a mut Actors, settings: &Settings) -> Result<FramePlan<'a>> {
    settings.check(actors)?;
    FramePlan::new(actors, settings.extra_pairs(), settings.precision)
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("World"))
            .field("device", &self.device_name())
            .field("frames_submitted", &self.submitted.len())
            .finish_non_exhaustive()
    }
}

impl Deref for World {
    type Target = Actors;

    fn deref(&self) -> &Actors {
        &self.actors
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut Actors {
        self.actors.tester = Tester::World(self.settings.method);
        &mut self.actors
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.wait_until_idle();
    }
}
