//! The `Detector`: it records frames into a host's command buffers, and reads their results.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, Handle};

use super::compose::compose;
use super::device_resources::{DeviceResources, fewer_rows};
use super::frame::budget::Budget;
use super::frame::host_vertices::HostVertices;
use super::frame::inputs::FrameInputs;
use super::frame::pass::Pass;
use super::frame::program::{FIRST_STAGE, Program};
use super::frame::readback::{PastFrame, Readback};
use super::frame::recording::{Frame, LAST_STAGE, Recorder, StageCursor};
use super::frame::roles::Roles;
use super::frame::settings::Settings;
use super::occlusion::target::{DepthTarget, ImageInUse};
use super::query::coherence::Hints;
use super::resources::geometry::Upload;
use super::resources::kernels;
use super::resources::rows::ROW_BYTES;
use super::resources::slot::{MOST_TIMESTAMPS, Slot, SlotSize};
use super::resources::tables::Tables;
use super::results::Expected;
use super::ticket::Ticket;
use crate::error::{Error, Result, require};
use crate::gpu::ring::ReadbackRing;
use crate::gpu::{CommandChain, Commands, Gpu, HostDevice};
use crate::limits;
use crate::plan::actor::registry::{Actors, Tester};
use crate::plan::events::OngoingCollisions;
use crate::plan::foreknown::Foreknown;
use crate::plan::frame::FramePlan;
use crate::report::{Latency, Method, Report, next_serial};

/// Tests [`Actors`] on a host's own device. It records commands, and never submits or waits.
///
/// For each frame: [`record`](Self::record) into a command buffer, submit that, and hand the
/// [`Ticket`] to [`complete`](Self::complete) once your own fence says that it has run.
/// `docs/embedding.md` has the whole contract, and `examples/host_device.rs` follows it.
pub struct Detector {
    serial: u64,
    gpu: Arc<Gpu>,
    resources: DeviceResources,
    depth_target: DepthTarget,
    hints: Hints,
    ring: ReadbackRing<Slot, InFlight>,
    collisions: OngoingCollisions,
    /// The last frame that was read, for the next one's label.
    last_read: Option<(u64, Latency)>,
}

/// A frame between its recording and its ticket's return.
struct InFlight {
    answers: Answers,
    method: Method,
    recorded_at: Instant,
}

enum Answers {
    /// The frame had nothing for the GPU to do, and has no commands.
    Known(Box<Report>),
    Awaited(Box<Awaited>),
}

struct Awaited {
    expected: Expected,
    foreknown: Foreknown,
    uploads: Vec<Arc<Upload>>,
    /// What its commands use stays alive, even if later frames replace it.
    _uses: (Tables, ImageInUse),
}

/// What a frame is recorded into.
pub(crate) enum Destination<'a> {
    /// A host's command buffer, which is recording.
    Host(vk::CommandBuffer),
    /// As many buffers of our own as the frame's work calls for. None may be pending.
    /// A frame that has nothing for the GPU to do takes none.
    Chain(&'a mut CommandChain),
}

impl fmt::Debug for Detector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Detector"))
            .field("next_frame", &self.ring.next_frame())
            .finish_non_exhaustive()
    }
}

impl Detector {
    /// Sets up on the host's device, with a ring for this many frames in flight.
    ///
    /// # Safety
    /// The handles must be valid and belong together, with the features enabled that `host` names.
    /// They must outlive the detector, and it may be dropped only when none of its commands is
    /// still to run.
    pub unsafe fn new(host: &HostDevice, frames_in_flight: usize) -> Result<Self> {
        // SAFETY: the caller vouches for the handles and their lifetime.
        let gpu = unsafe { Gpu::borrow(host) }?;
        Self::on(Arc::new(gpu), frames_in_flight)
    }

    pub(crate) fn on(gpu: Arc<Gpu>, frames_in_flight: usize) -> Result<Self> {
        require!(
            frames_in_flight > 0,
            "there must be at least one frame in flight"
        );
        limits::check(
            "frames in flight",
            frames_in_flight,
            limits::FRAMES_IN_FLIGHT,
        )?;
        let resources = DeviceResources::new(&gpu)?;
        let slots = (0..frames_in_flight)
            .map(|index| Slot::new(&gpu, index, *resources.pipelines.set_layout));
        Ok(Self {
            serial: next_serial(),
            ring: ReadbackRing::new(slots.collect::<Result<_>>()?),
            depth_target: DepthTarget::new(&gpu)?,
            hints: Hints::default(),
            collisions: OngoingCollisions::default(),
            last_read: None,
            resources,
            gpu,
        })
    }

    /// Has pipelines made through the host's `VkPipelineCache` from now on, or through none if it is 0.
    ///
    /// # Safety
    /// The cache must be this device's, must not need external synchronisation, and must stay alive
    /// until it is replaced or the detector is dropped.
    pub unsafe fn set_pipeline_cache(&mut self, cache: u64) {
        self.resources.pipelines.cache = vk::PipelineCache::from_raw(cache);
    }

    /// For a tool whose user waits for its first frames.
    #[cfg(feature = "scan")]
    pub(crate) fn compile_on_all_cores(&mut self) {
        self.resources.pipelines.compiles_on_all_cores = true;
    }

    /// Does now, as on a loading screen, what frames would do when they first need it: it makes the
    /// pipelines of every method, and packs each model that has been added to `actors`.
    pub fn prepare(&mut self, actors: &Actors) -> Result<()> {
        for (kernel, _) in kernels::ALL {
            self.resources.pipelines.prepare(kernel)?;
        }
        for method in [Method::Basic, Method::Fitted] {
            self.depth_target
                .prepare(&self.resources.pipelines, method, false)?;
        }
        self.resources.geometry.retain(actors);
        self.resources
            .admit(actors.models.values().map(|model| &*model.data))
    }

    /// Keeps room for a sudden pile-up, in which this many pairs of characters stand in one another.
    ///
    /// Without it, such a frame may leave pairs [untested](crate::Verdict::Untested) until the lists have
    /// grown. `n` actors at one point make `n * (n - 1) / 2` pairs. `docs/embedding.md` has the memory
    /// that it takes.
    pub fn reserve(&mut self, pairs: usize) {
        self.resources.list_sizes.reserved_pairs = pairs.min(limits::PAIRS);
    }

    /// Poses the actors, and records their test and their probes into the `VkCommandBuffer` `commands`.
    ///
    /// It returns `None` if the ring is full. Then, and on an error, it has recorded nothing, and the probes
    /// wait for the next frame with the poses that they were cast for. Give one detector the same `Actors` each time.
    ///
    /// One command buffer must stay short of the driver's watchdog. So in a large crowd
    /// [`Method::Basic`] leaves the last pairs [untested](crate::Verdict::Untested).
    ///
    /// # Safety
    /// - `commands` is a primary command buffer of the device's queue family. It is recording,
    ///   outside any render pass, query or conditional rendering, and no other thread uses it.
    /// - The host submits it once at most, and submits frames to one queue in the order of recording.
    /// - Each range of `host_vertices` is valid, and visible to transfer reads when the commands run.
    ///
    /// The commands leave pipelines, descriptor sets, push constants, vertex and index buffers, the
    /// viewport and the scissor changed. They make the ticket's ranges visible to vertex input, to
    /// vertex, fragment and compute shaders, and to transfers.
    pub unsafe fn record(
        &mut self,
        commands: u64,
        actors: &mut Actors,
        settings: &Settings,
        host_vertices: &[HostVertices],
    ) -> Result<Option<Ticket>> {
        let mut record = || {
            require!(commands != 0, "the command buffer is null");
            actors.tester = Tester::Detector;
            settings.check(actors)?;
            if self.ring.next_slot().is_none() {
                return Ok(None);
            }
            self.forget_removed_models(actors);
            let plan = FramePlan::new(actors, settings.extra_pairs(), settings.precision)?;
            let destination = Destination::Host(vk::CommandBuffer::from_raw(commands));
            // SAFETY: the caller vouches for all of it.
            unsafe { self.record_plan(destination, plan, settings, host_vertices) }
        };
        let recorded = record();
        match recorded {
            Ok(Some(_)) => actors.clear_probes(),
            _ => actors.pin_queries(),
        }
        recorded
    }

    pub(crate) fn forget_removed_models(&mut self, actors: &Actors) {
        self.resources.geometry.retain(actors);
    }

    /// # Safety
    /// As for [`record`](Self::record).
    pub(crate) unsafe fn record_plan(
        &mut self,
        mut destination: Destination,
        mut plan: FramePlan,
        settings: &Settings,
        host_vertices: &[HostVertices],
    ) -> Result<Option<Ticket>> {
        let mut roles = Roles::assign(&plan, settings, host_vertices)?;
        self.resources.place_models(&plan, &mut roles)?;
        if let Destination::Chain(chain) = &mut destination
            && self.is_idle(&plan, &roles, settings)
        {
            // SAFETY: the caller vouches that none of the chain is pending.
            unsafe { chain.begin(0) }?;
            return Ok(self.launch_idle(plan, &roles, settings));
        }
        self.depth_target
            .make_ready(&self.resources.pipelines, settings, plan.pairs.len())?;
        let (number, readback_label) = (self.ring.next_frame(), self.readback_label());
        let next_turn = self.ring.next_turn();
        let is_for_host = matches!(destination, Destination::Host(_));
        let budget = Budget::new(settings, !is_for_host);
        let Some(slot) = self.ring.next_slot() else {
            return Ok(None);
        };

        let mut affordable_rows = self.resources.affordable_rows;
        let mut batches;
        let (mut program, outputs, stages, timestamps) = loop {
            let capacities;
            (capacities, batches) =
                self.resources
                    .plan_batches(&plan, &roles, settings, affordable_rows);
            let inputs = FrameInputs {
                plan: &plan,
                roles: &roles,
                batches: &batches,
                settings,
                budget,
                is_for_host,
            };
            let (mut program, outputs) =
                compose(inputs, capacities, &self.depth_target, &self.hints);
            let stages = timed_stages(&self.gpu, &program, settings);
            let count = if stages.is_empty() {
                0
            } else {
                stages.len() + 1
            };
            let timestamps = program.readback_space(count * size_of::<u64>());
            let size = SlotSize {
                upload_bytes: program.rows.len() * ROW_BYTES,
                readback_bytes: program.readback_bytes,
                timestamps: count,
            };
            match slot
                .reserve(&self.gpu, &size, next_turn)
                .and_then(|()| self.resources.make(&program, &roles))
            {
                Ok(tables) => {
                    (self.resources.tables, self.resources.affordable_rows) =
                        (tables, affordable_rows);
                    break (program, outputs, stages, timestamps);
                }
                Err(Error::DeviceLost) => return Err(Error::DeviceLost),
                Err(error) => {
                    affordable_rows = fewer_rows(&program, affordable_rows).ok_or(error)?
                }
            }
        };

        #[cfg(all(test, feature = "gltf"))]
        super::hazards::assert_none_in(&program);
        let runs = budget.cut(&program.passes);
        let buffers = match destination {
            Destination::Host(buffer) => vec![buffer],
            // SAFETY: the caller vouches that none of the chain is pending.
            Destination::Chain(chain) => unsafe { chain.begin(runs.len()) }?,
        };
        let DeviceResources {
            tables,
            pipelines,
            geometry,
            ..
        } = &self.resources;
        let uploads = geometry.pending_uploads();
        let rows: &[u8] = bytemuck::cast_slice(&program.rows);
        slot.upload.bytes_mut()[..rows.len()].copy_from_slice(rows);
        let frame = Frame {
            program: &program,
            roles: &roles,
            uploads: &uploads,
            timestamps: timestamps.clone(),
            readback_label,
        };
        // SAFETY: the caller vouches for the command buffer. The slot is not in flight, everything
        // has been made ready, and `InFlight` keeps it alive until the ticket is handed back.
        unsafe {
            slot.set.point_at(tables, &slot.readback);
            let mut progress = StageCursor::at_start(&frame);
            for (run, buffer) in runs.into_iter().zip(buffers) {
                let is_last = run.end == program.passes.len();
                let commands = Commands::new(&self.gpu, buffer);
                let _label = commands.label(format_args!(
                    "occlide / frame {number} / {}",
                    settings.method
                ));
                Recorder {
                    commands,
                    tables,
                    pipelines,
                    slot,
                }
                .record(&frame, run, &mut progress);
                if is_last {
                    slot.seal(commands);
                }
            }
        }

        let ticket = Ticket::new(
            self.serial,
            number,
            tables,
            &plan,
            &roles,
            outputs.verdicts_word,
        );
        let (lists, capacities) = (std::mem::take(&mut program.lists), program.capacities);
        drop(program);
        let awaited = Awaited {
            foreknown: std::mem::take(&mut plan.foreknown),
            expected: Expected {
                frame: PastFrame::new(plan),
                outputs,
                lists,
                capacities,
                stages,
                timestamps,
            },
            uploads,
            _uses: (tables.clone(), self.depth_target.image_in_use()),
        };
        self.launch(Answers::Awaited(awaited.into()), settings);
        Ok(Some(ticket))
    }

    /// Whether a frame has nothing for the GPU to do, given that no host reads its verdicts there.
    fn is_idle(&self, plan: &FramePlan, roles: &Roles, settings: &Settings) -> bool {
        plan.is_answered()
            && roles.positions == 0
            && !settings.timestamps
            && self.resources.geometry.pending_uploads().is_empty()
    }

    /// Gives such a frame its number and its place in the ring, unless that is full.
    fn launch_idle(
        &mut self,
        plan: FramePlan,
        roles: &Roles,
        settings: &Settings,
    ) -> Option<Ticket> {
        self.ring.next_slot()?;
        let (number, tables) = (self.ring.next_frame(), &self.resources.tables);
        let ticket = Ticket::new(self.serial, number, tables, &plan, roles, 0);
        self.launch(Answers::Known(plan.blank_report().into()), settings);
        Some(ticket)
    }

    fn launch(&mut self, answers: Answers, settings: &Settings) {
        self.ring.launch(InFlight {
            answers,
            method: settings.method,
            recorded_at: Instant::now(),
        });
    }

    /// Reads the report of a frame that has run. Hand tickets back oldest first.
    ///
    /// # Errors
    /// The ticket has been handed back before, is another detector's, or is not the oldest.
    /// [`Error::DeviceLost`] says that the commands did not run to their
    /// end, whatever the fence said. That alone uses the ticket up.
    ///
    /// # Safety
    /// The frame's commands, and any that use its ranges, must have completed, and the host must
    /// have seen that through a fence or a timeline semaphore.
    pub unsafe fn complete(&mut self, ticket: &Ticket) -> Result<Report> {
        // SAFETY: the caller vouches for it.
        let mut report = unsafe { self.complete_without_events(ticket) }?;
        self.collisions.update(&mut report);
        Ok(report)
    }

    /// # Safety
    /// As for [`complete`](Self::complete).
    pub(crate) unsafe fn complete_without_events(&mut self, ticket: &Ticket) -> Result<Report> {
        self.check_own(ticket)?;
        self.ring.check_order(ticket.frame)?;
        let frames = self.ring.next_frame() - 1 - ticket.frame;
        let report = self.ring.land(ticket.frame, |slot, frame| {
            let report = match frame.answers {
                Answers::Known(report) => *report,
                Answers::Awaited(awaited) => {
                    slot.check_seal()?;
                    slot.release_retired(ticket.frame);
                    let readback = Readback(slot.readback.bytes());
                    let expected = &awaited.expected;
                    self.resources.geometry.confirm(&awaited.uploads);
                    expected.teach(readback, &mut self.resources.list_sizes);
                    (self.hints).read(readback, expected.outputs.hints.as_ref(), &expected.frame);
                    (awaited.foreknown).complete(expected.report(&self.gpu, readback))
                }
            };
            Ok(Report {
                frame: ticket.frame,
                method: frame.method,
                latency: Latency {
                    frames,
                    time: frame.recorded_at.elapsed(),
                },
                ..report
            })
        })??;
        if report.has_overflowed() {
            // Memory that ran out may have come free since.
            self.resources.affordable_rows = self.resources.affordable_rows.saturating_mul(2);
        }
        self.last_read = Some((report.frame, report.latency));
        Ok(report)
    }

    /// Gives up a frame. It has no report and causes no event, and its probes are lost.
    ///
    /// # Errors
    /// The ticket has been handed back before, or is another detector's.
    ///
    /// # Safety
    /// The frame's commands must have completed, or never be submitted.
    pub unsafe fn discard(&mut self, ticket: &Ticket) -> Result<()> {
        self.check_own(ticket)?;
        self.ring.land(ticket.frame, |_, _| ())
    }

    /// Takes back the ticket of a frame that has run, with no report and no event.
    ///
    /// # Safety
    /// As for [`complete`](Self::complete).
    pub(crate) unsafe fn complete_unread(&mut self, ticket: &Ticket) -> Result<()> {
        self.ring
            .land(ticket.frame, |slot, frame| match frame.answers {
                Answers::Known(_) => Ok(()),
                Answers::Awaited(_) => slot.check_seal(),
            })?
    }

    /// What it remembers of the collisions that are going on.
    pub(crate) fn collisions(&mut self) -> &mut OngoingCollisions {
        &mut self.collisions
    }

    fn check_own(&self, ticket: &Ticket) -> Result<()> {
        require!(
            ticket.detector == self.serial,
            "the ticket of frame {} is another detector's",
            ticket.frame
        );
        Ok(())
    }

    /// A replay cannot show live latency, so the label records the last that was seen.
    fn readback_label(&self) -> String {
        let label = format!("{LAST_STAGE} of frame {}", self.ring.next_frame());
        match self.last_read {
            Some((frame, Latency { frames, time })) => {
                let unit = if frames == 1 { "frame" } else { "frames" };
                format!(
                    "{label} / frame {frame} was read {frames} {unit} late, after {:.2} ms",
                    time.as_secs_f64() * 1e3
                )
            }
            None => format!("{label} / no frame has been read yet"),
        }
    }
}

/// The stages that get a timestamp, in order: none, unless they are timed.
fn timed_stages(gpu: &Gpu, program: &Program, settings: &Settings) -> Vec<&'static str> {
    if !settings.timestamps || gpu.timestamp_bits() == 0 {
        return Vec::new();
    }
    let own = program.passes.iter().filter_map(|pass| match pass {
        Pass::Stage(name) => Some(*name),
        _ => None,
    });
    [FIRST_STAGE]
        .into_iter()
        .chain(own.take(MOST_TIMESTAMPS - 3))
        .chain([LAST_STAGE])
        .collect()
}
