//! A world on the host's own device, which records into the host's command buffers.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::MaybeUninit;

use occlide::{
    Actors, BufferRange, Detector, ErrorKind, Features, HostDevice, HostGpu, HostVertices,
    Settings, Ticket,
};

use crate::border::{Output, give, growable, invalid, needed, read, read_all};
use crate::ids::{OcclideActorId, OcclideReportId, OcclideWorldId};
use crate::stage::{Device, Hosted};
use crate::status::{Call, OcclideStatus, guard};

/// `OcclideDetectorDef.features`: the device feature `occlusionQueryPrecise`.
pub const OCCLIDE_FEATURE_OCCLUSION_QUERY_PRECISE: u32 = 1;
/// `OcclideDetectorDef.features`: the instance extension `VK_EXT_debug_utils`.
pub const OCCLIDE_FEATURE_DEBUG_UTILS: u32 = 2;

/// Your Vulkan objects, which must outlive the detector. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideDetectorDef {
    pub size: u32,
    /// The `apiVersion` that the instance was created with: 1.2 or later.
    pub api_version: u32,
    /// The family of the queue that will run the commands. It needs graphics and compute.
    pub queue_family: u32,
    /// The optional features that you have enabled.
    pub features: u32,
    /// How many frames may be recorded and not yet handed back. The default is 3.
    pub frames_in_flight: u32,
    /// `vkGetInstanceProcAddr`, cast as a `PFN_vkVoidFunction` is.
    pub get_instance_proc_addr: Option<unsafe extern "C" fn()>,
    /// The `VkInstance`.
    pub instance: *mut c_void,
    /// The `VkPhysicalDevice`.
    pub physical_device: *mut c_void,
    /// The `VkDevice`.
    pub device: *mut c_void,
}
growable!(input OcclideDetectorDef, device);

impl Default for OcclideDetectorDef {
    fn default() -> Self {
        Self {
            size: 0,
            api_version: 0,
            queue_family: 0,
            features: 0,
            frames_in_flight: 3,
            get_instance_proc_addr: None,
            instance: std::ptr::null_mut(),
            physical_device: std::ptr::null_mut(),
            device: std::ptr::null_mut(),
        }
    }
}

fn handle(object: *mut c_void, name: &str) -> Call<u64> {
    Ok(needed(std::ptr::NonNull::new(object), name)?
        .expose_provenance()
        .get() as u64)
}

impl OcclideDetectorDef {
    fn gpu(&self) -> Call<HostGpu> {
        Ok(HostGpu {
            get_instance_proc_addr: needed(self.get_instance_proc_addr, "get_instance_proc_addr")?
                as _,
            instance: handle(self.instance, "instance")?,
            api_version: self.api_version,
            physical_device: handle(self.physical_device, "physical_device")?,
            queue_family: self.queue_family,
        })
    }
}

/// Part of a `VkBuffer`, in bytes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideBufferRange {
    pub buffer: u64,
    pub offset: u64,
    pub size: u64,
}

impl From<BufferRange> for OcclideBufferRange {
    fn from(
        BufferRange {
            buffer,
            offset,
            size,
        }: BufferRange,
    ) -> Self {
        Self {
            buffer,
            offset,
            size,
        }
    }
}

/// The vertices of an actor that you skin. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideHostVertices {
    pub size: u32,
    /// Bytes from one position to the next: a multiple of 4. The default, 12, is the least.
    pub stride: u32,
    pub actor: OcclideActorId,
    /// Three floats for each vertex, in model space. The buffer must be a source of transfers.
    pub positions: OcclideBufferRange,
}
growable!(input OcclideHostVertices, positions);

impl Default for OcclideHostVertices {
    fn default() -> Self {
        Self {
            size: 0,
            stride: 12,
            actor: OcclideActorId::default(),
            positions: OcclideBufferRange::default(),
        }
    }
}

impl OcclideHostVertices {
    fn vertices(&self) -> HostVertices {
        let OcclideBufferRange {
            buffer,
            offset,
            size,
        } = self.positions;
        HostVertices {
            actor: self.actor.id(),
            positions: BufferRange {
                buffer,
                offset,
                size,
            },
            stride: self.stride,
        }
    }
}

/// The vertices that a frame has skinned, for you to draw. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideSkinnedVertices {
    pub stride: u32,
    pub count: u32,
    /// Whether the actor's scale turns its triangles clockwise.
    pub mirrored: bool,
    /// The actor's position. The vertices are relative to it, along the world's axes.
    pub origin: [f64; 3],
    pub positions: OcclideBufferRange,
    pub normals: OcclideBufferRange,
}
growable!(OcclideSkinnedVertices, normals);

fn ticket(tickets: &BTreeMap<u64, Ticket>, frame: u64) -> Call<&Ticket> {
    (tickets.get(&frame)).ok_or_else(|| {
        invalid(format!(
            "frame {frame} has not been recorded, or has been handed back"
        ))
    })
}

/// Checks that a detector can run here, before you create the device, and gives the optional features
/// that you can have. The error names what is lacking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_check_gpu(
    def: *const OcclideDetectorDef,
    features: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    guard(|| {
        give(features, "features", || {
            // SAFETY: the header's contract, by which the host also vouches for its handles.
            let found = unsafe { read(def, "def")?.gpu()?.check() }?;
            Ok(
                u32::from(found.occlusion_query_precise) * OCCLIDE_FEATURE_OCCLUSION_QUERY_PRECISE
                    + u32::from(found.debug_utils) * OCCLIDE_FEATURE_DEBUG_UTILS,
            )
        })
    })
}

/// Makes an empty world on your device. It never submits or waits: in place of `occlide_world_submit`
/// and `occlide_world_poll`, it has `occlide_detector_record` and `occlide_detector_complete`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_create_detector(
    def: *const OcclideDetectorDef,
    world: Option<&mut MaybeUninit<OcclideWorldId>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let def = unsafe { read(def, "def") }?;
        let mut features = Features::default();
        features.occlusion_query_precise =
            def.features & OCCLIDE_FEATURE_OCCLUSION_QUERY_PRECISE != 0;
        features.debug_utils = def.features & OCCLIDE_FEATURE_DEBUG_UTILS != 0;
        let host = HostDevice {
            gpu: def.gpu()?,
            device: handle(def.device, "device")?,
            features,
        };
        give(world, "world", || {
            Ok(OcclideWorldId::of(Device::Host(Box::new(Hosted {
                // SAFETY: the host vouches for its handles and their lifetime.
                detector: unsafe { Detector::new(&host, def.frames_in_flight as usize) }?,
                actors: Actors::new(),
                settings: Settings::default(),
                tickets: BTreeMap::new(),
            }))))
        })
    })
}

/// Has pipelines made through your `VkPipelineCache` from now on, or through none if it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_detector_set_pipeline_cache(
    world: OcclideWorldId,
    cache: u64,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the host vouches for its cache.
        unsafe { stage.hosted()?.detector.set_pipeline_cache(cache) };
        Ok(())
    })
}

/// Records the test of the actors and probes into a primary `VkCommandBuffer`, outside any render pass.
/// With a full ring it records nothing, and gives `OCCLIDE_STATUS_NOT_READY`.
///
/// Submit frames to one queue in the order of recording, and hand each number back once, to
/// `occlide_detector_complete` or `occlide_detector_discard`. The commands change all bound state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_detector_record(
    world: OcclideWorldId,
    commands: *mut c_void,
    vertices: *const OcclideHostVertices,
    count: u32,
    frame: Option<&mut MaybeUninit<u64>>,
) -> OcclideStatus {
    world.call(|stage| {
        let Hosted {
            detector,
            actors,
            settings,
            tickets,
        } = stage.hosted()?;
        let commands = handle(commands, "commands")?;
        // SAFETY: the header's contract.
        let vertices = unsafe { read_all(vertices, count, "vertices") }?;
        let vertices = Vec::from_iter(vertices.iter().map(OcclideHostVertices::vertices));
        give(frame, "frame", || {
            // SAFETY: the host vouches for its command buffer and its vertices.
            let ticket = unsafe { detector.record(commands, actors, settings, &vertices) }?;
            let ticket = ticket.ok_or(OcclideStatus::NotReady)?;
            Ok(tickets.entry(ticket.frame()).or_insert(ticket).frame())
        })
    })
}

/// A storage buffer with a word for each actor's slot, to read through `occlide_glsl_header`. It holds
/// this frame's verdicts for the commands between this frame's and the next's.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_detector_get_verdicts(
    world: OcclideWorldId,
    frame: u64,
    verdicts: Option<&mut MaybeUninit<OcclideBufferRange>>,
) -> OcclideStatus {
    world.call(|stage| {
        give(verdicts, "verdicts", || {
            Ok(ticket(&stage.hosted()?.tickets, frame)?.verdicts().into())
        })
    })
}

/// The vertices of an actor, for those same commands, or `OCCLIDE_STATUS_ABSENT` if it was not marked as drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_detector_get_vertices(
    actor: OcclideActorId,
    frame: u64,
    vertices: *mut OcclideSkinnedVertices,
    size: usize,
) -> OcclideStatus {
    actor.world.call(|stage| {
        // SAFETY: the header's contract.
        let mut out = unsafe { Output::new(vertices, size, "vertices") }?;
        let found = ticket(&stage.hosted()?.tickets, frame)?.vertices(actor.id());
        let found = found.ok_or(OcclideStatus::Absent)?;
        out.write(OcclideSkinnedVertices {
            stride: found.stride,
            count: found.count,
            mirrored: found.mirrored,
            origin: found.origin,
            positions: found.positions.into(),
            normals: found.normals.into(),
        })
    })
}

/// The report of the oldest frame, for you to destroy. Your fence must have said that the frame has run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_detector_complete(
    world: OcclideWorldId,
    frame: u64,
    report: Option<&mut MaybeUninit<OcclideReportId>>,
) -> OcclideStatus {
    world.call(|stage| {
        let Hosted {
            detector, tickets, ..
        } = stage.hosted()?;
        give(report, "report", || {
            // SAFETY: the host vouches that the frame has run.
            let outcome = unsafe { detector.complete(ticket(tickets, frame)?) };
            // A lost device uses the ticket up too.
            if outcome
                .as_ref()
                .err()
                .is_none_or(|error| error.kind() == ErrorKind::DeviceLost)
            {
                tickets.remove(&frame);
            }
            Ok(OcclideReportId::of(world, outcome?))
        })
    })
}

/// Gives up a frame, with no report. Its commands must have run, or never be submitted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_detector_discard(
    world: OcclideWorldId,
    frame: u64,
) -> OcclideStatus {
    world.call(|stage| {
        let Hosted {
            detector, tickets, ..
        } = stage.hosted()?;
        // SAFETY: the host vouches that the commands are not running.
        unsafe { detector.discard(ticket(tickets, frame)?) }?;
        tickets.remove(&frame);
        Ok(())
    })
}
