//! The `Detector`: it records frames into a host's command buffers, and reads their results.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, Handle};

use super::atlas::{AtlasImage, DepthAtlas};
use super::buffers::{TableKind, Tables};
use super::compose::{Outputs, compose};
use super::geometry::{GeometryStore, Upload};
use super::inspect::Inspection;
use super::kernels::Kernels;
use super::lists::{ListKind, ListSizes};
use super::program::{Pass, Program};
use super::record::{FIRST_STAGE, Frame, LAST_STAGE, Recorder};
use super::records::Roles;
use super::results::Expected;
use super::settings::Settings;
use super::slot::{Slot, SlotSize};
use super::ticket::{HostVertices, Ticket};
use super::{ROW_BYTES, WORD_BYTES};
use crate::error::{Result, require};
use crate::gpu::ring::ReadbackRing;
use crate::gpu::{Commands, Gpu, HostDevice};
use crate::limits;
use crate::plan::actors::Actors;
use crate::plan::events::OngoingCollisions;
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
    kernels: Kernels,
    atlas: DepthAtlas,
    geometry: GeometryStore,
    tables: Tables,
    list_sizes: ListSizes,
    ring: ReadbackRing<Slot, InFlight>,
    collisions: OngoingCollisions,
    /// The last frame that was read, for the next one's label.
    last_read: Option<(u64, Latency)>,
}

/// A frame between its recording and its ticket's return.
struct InFlight {
    expected: Expected,
    method: Method,
    recorded_at: Instant,
    uploads: Vec<Arc<Upload>>,
    /// What its commands use stays alive, even if later frames replace it.
    _uses: (Tables, Option<Arc<AtlasImage>>),
}

impl fmt::Debug for Detector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Detector"))
            .field("next_frame", &self.ring.next_frame())
            .finish_non_exhaustive()
    }
}

impl Detector {
    /// Makes its pipelines on the host's device, and a ring for this many frames in flight.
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
        let kernels = Kernels::new(&gpu)?;
        let slots = (0..frames_in_flight).map(|index| Slot::new(&gpu, index, *kernels.set_layout));
        Ok(Self {
            serial: next_serial(),
            ring: ReadbackRing::new(slots.collect::<Result<_>>()?),
            atlas: DepthAtlas::new(&gpu)?,
            geometry: GeometryStore::new(&gpu)?,
            tables: Tables::new(&gpu)?,
            list_sizes: ListSizes::default(),
            collisions: OngoingCollisions::default(),
            last_read: None,
            kernels,
            gpu,
        })
    }

    /// Poses the actors, and records their test and their probes into the `VkCommandBuffer` `commands`.
    ///
    /// It returns `None` if the ring is full. Then, and on an error, it has recorded nothing and
    /// the probes wait for the next frame. Give one detector the same `Actors` each time.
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
        // SAFETY: the caller vouches for all of it.
        let ticket =
            unsafe { self.record_keeping_probes(commands, actors, settings, host_vertices) }?;
        Ok(ticket.inspect(|_| actors.probes.clear()))
    }

    /// # Safety
    /// As for [`record`](Self::record).
    pub(crate) unsafe fn record_keeping_probes(
        &mut self,
        commands: u64,
        actors: &mut Actors,
        settings: &Settings,
        host_vertices: &[HostVertices],
    ) -> Result<Option<Ticket>> {
        require!(commands != 0, "the command buffer is null");
        settings.check()?;
        if self.ring.next_slot().is_none() {
            return Ok(None);
        }
        self.geometry.retain(actors);
        let plan = FramePlan::new(actors, settings.extra_pairs())?;
        let mut roles = Roles::assign(&plan, settings, host_vertices)?;
        let uploads = self.admit_models(&plan, &mut roles)?;

        let most_rows = TableKind::Frame.most_bytes(&self.gpu) / ROW_BYTES;
        let (mut program, outputs) = compose(&plan, &roles, settings, &self.list_sizes, most_rows);
        let stages = self.timed_stages(&program, settings);
        let timestamp_count = if stages.is_empty() {
            0
        } else {
            stages.len() + 1
        };
        let timestamps = program.readback_space(timestamp_count * size_of::<u64>());
        self.make_room(&program, &outputs, &roles, plan.pairs.len(), settings)?;
        let number = self.ring.next_frame();
        let ticket = Ticket::new(self.serial, number, &self.tables, &plan, &roles, &program);
        let readback_label = self.readback_label();

        let Some(slot) = self.ring.next_slot() else {
            return Ok(None);
        };
        let rows: &[u8] = bytemuck::cast_slice(&program.rows);
        let size = SlotSize {
            upload_bytes: rows.len(),
            readback_bytes: program.readback_bytes,
            occlusion_queries: outputs.counts.len() / WORD_BYTES,
            timestamps: timestamp_count,
        };
        slot.reserve(&self.gpu, &size)?;
        slot.upload.bytes_mut()[..rows.len()].copy_from_slice(rows);
        let frame = Frame {
            program: &program,
            outputs: &outputs,
            roles: &roles,
            uploads: &uploads,
            resolution: settings.resolution(),
            timestamps: timestamps.clone(),
            readback_label,
        };
        // SAFETY: the caller vouches for the command buffer. The slot is not in flight, everything
        // has been made ready, and `InFlight` keeps it alive until the ticket is handed back.
        unsafe {
            slot.set.point_at(&self.tables);
            let commands = Commands::new(&self.gpu, vk::CommandBuffer::from_raw(commands));
            let _label = commands.label(format_args!(
                "occlide / frame {} / {}",
                ticket.frame, settings.method
            ));
            Recorder::new(
                commands,
                &plan,
                &self.tables,
                &self.atlas,
                &self.kernels,
                slot,
            )
            .record(&frame);
            slot.seal(commands);
        }

        let lists = std::mem::take(&mut program.lists);
        let capacities = program.capacities;
        drop(program);
        let mut expected = Expected::new(plan, outputs);
        expected.lists = lists;
        expected.capacities = capacities;
        expected.stages = stages;
        expected.timestamps = timestamps;
        self.ring.launch(InFlight {
            expected,
            method: settings.method,
            recorded_at: Instant::now(),
            uploads,
            _uses: (self.tables.clone(), self.atlas.image.clone()),
        });
        Ok(Some(ticket))
    }

    /// Reads the report of a frame that has run. Hand tickets back oldest first.
    ///
    /// # Errors
    /// The ticket has been handed back before, is another detector's, or is not the oldest.
    /// [`Error::DeviceLost`](crate::Error::DeviceLost) says that the commands did not run to their
    /// end, whatever the fence said. That alone uses the ticket up.
    ///
    /// # Safety
    /// The frame's commands, and any that use its ranges, must have completed, and the host must
    /// have seen that through a fence or a timeline semaphore.
    pub unsafe fn complete(&mut self, ticket: &Ticket) -> Result<Report> {
        self.check_own(ticket)?;
        self.ring.check_order(ticket.frame)?;
        let frames = self.ring.next_frame() - 1 - ticket.frame;
        let mut report = self.ring.land(ticket.frame, |slot, frame| {
            slot.check_seal()?;
            let bytes = slot.readback.bytes();
            let expected = &frame.expected;
            self.geometry.confirm(&frame.uploads);
            expected.teach(bytes, &mut self.list_sizes);
            Ok(Report {
                frame: ticket.frame,
                method: frame.method,
                latency: Latency {
                    frames,
                    time: frame.recorded_at.elapsed(),
                },
                depth_images: expected
                    .outputs
                    .inspection
                    .as_ref()
                    .map(|images| images.read(bytes, self.atlas.format)),
                ..expected.report(&self.gpu, bytes)
            })
        })??;
        self.collisions.update(&mut report);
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
        self.ring.land(ticket.frame, |slot, _| slot.check_seal())?
    }

    fn check_own(&self, ticket: &Ticket) -> Result<()> {
        require!(
            ticket.detector == self.serial,
            "the ticket of frame {} is another detector's",
            ticket.frame
        );
        Ok(())
    }

    /// Finds each model that the frame needs a place on the GPU, and notes it in its actors' roles.
    fn admit_models(&mut self, plan: &FramePlan, roles: &mut Roles) -> Result<Vec<Arc<Upload>>> {
        let on_gpu = plan
            .actors
            .iter()
            .zip(&roles.each)
            .filter(|(_, role)| role.is_on_gpu());
        let mut models: Vec<_> = on_gpu.map(|(actor, _)| &*actor.model.data).collect();
        models.sort_unstable_by_key(|model| model.serial);
        models.dedup_by_key(|model| model.serial);
        let uploads = self.geometry.admit(&self.gpu, &models)?;
        self.tables
            .replace(TableKind::Geometry, self.geometry.table.clone());
        for (actor, role) in plan
            .actors
            .iter()
            .zip(&mut roles.each)
            .filter(|(_, role)| role.is_on_gpu())
        {
            role.placement = self.geometry.placement(&actor.model.data);
        }
        Ok(uploads)
    }

    /// Grows the tables and the atlas, and makes the pipelines, that a program needs.
    fn make_room(
        &mut self,
        program: &Program,
        outputs: &Outputs,
        roles: &Roles,
        pairs: usize,
        settings: &Settings,
    ) -> Result<()> {
        let sizes = [
            (
                TableKind::Frame,
                (program.first_row + program.rows.len()) * ROW_BYTES,
            ),
            (TableKind::Boxes, 2 * roles.boxes * ROW_BYTES),
            (
                TableKind::ClusterVertices,
                program.capacities.of(ListKind::Vertices) * ROW_BYTES,
            ),
            (TableKind::Positions, roles.positions * ROW_BYTES),
            (TableKind::Normals, roles.positions * ROW_BYTES),
            (TableKind::State, program.words * WORD_BYTES),
        ];
        for (kind, bytes) in sizes {
            self.tables.reserve(&self.gpu, kind, bytes)?;
        }
        for pass in &program.passes {
            let Pass::Depth(method, _) = pass else {
                continue;
            };
            self.atlas
                .reserve(&self.gpu, pairs * outputs.views, settings.resolution())?;
            let inspected = outputs
                .inspection
                .iter()
                .flat_map(|_| Inspection::states(method.as_ref()));
            for state in method
                .steps()
                .map(|step| step.state)
                .into_iter()
                .chain(inspected)
            {
                self.atlas
                    .prepare(&self.gpu, *self.kernels.layout, method.method(), state)?;
            }
        }
        Ok(())
    }

    /// The stages in order, or none if they are not timed.
    fn timed_stages(&self, program: &Program, settings: &Settings) -> Vec<&'static str> {
        if !settings.timestamps || self.gpu.timestamp_bits() == 0 {
            return Vec::new();
        }
        let own = program.passes.iter().filter_map(|pass| {
            if let Pass::Stage(name) = pass {
                Some(*name)
            } else {
                None
            }
        });
        [FIRST_STAGE]
            .into_iter()
            .chain(own)
            .chain([LAST_STAGE])
            .collect()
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
