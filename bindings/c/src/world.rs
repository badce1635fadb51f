//! A world, and its frames.

use std::collections::hash_map::Entry;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use occlide::{Config, ModelId, World};

use crate::border::{give, growable, optional_text, read};
use crate::ids::{OcclideModelId, OcclideReportId, OcclideWorldId};
use crate::stage::{Device, STAGES, Stage};
use crate::status::{Call, OcclideStatus, guard};

/// How a world with a device of its own is set up. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideWorldDef {
    pub size: u32,
    /// How many frames may be submitted and not yet polled. The default is 3.
    pub frames_in_flight: u32,
    /// Turns on the Khronos validation layer. Its messages go to the log callback.
    pub validation: bool,
    /// A device's index, or part of its name. Null takes the best.
    pub device: *const c_char,
}
growable!(input OcclideWorldDef, device);

impl Default for OcclideWorldDef {
    fn default() -> Self {
        let config = Config::default();
        Self {
            size: 0,
            frames_in_flight: config.frames_in_flight as u32,
            validation: config.validation,
            device: std::ptr::null(),
        }
    }
}

impl Stage {
    /// Adds a model, unless the world has it.
    pub fn admit(&mut self, model: OcclideModelId) -> Call<ModelId> {
        let data = model.model()?;
        if let Entry::Occupied(known) = self.models.entry(model.value) {
            return Ok(*known.get());
        }
        let id = self.actors().add_model(&data);
        self.models.insert(model.value, id);
        Ok(id)
    }
}

/// Opens a Vulkan device, and makes an empty world on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_create_world(
    def: *const OcclideWorldDef,
    world: Option<&mut MaybeUninit<OcclideWorldId>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let def = unsafe { read(def, "def") }?;
        let mut config = Config::default();
        // SAFETY: as above.
        config.device = unsafe { optional_text(def.device, "device") }?.map(String::from);
        config.frames_in_flight = def.frames_in_flight as usize;
        config.validation = def.validation;
        give(world, "world", || {
            Ok(OcclideWorldId::of(Device::Own(World::new(config)?.into())))
        })
    })
}

/// Destroys a world and its actors. One with its own device waits for that. For a detector, you wait first.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_destroy_world(world: OcclideWorldId) -> OcclideStatus {
    guard(|| STAGES.remove(world.value))
}

/// The name of a world's own device.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_get_device_name(
    world: OcclideWorldId,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> OcclideStatus {
    world.call(|stage| {
        let device = stage.own()?.device_name().to_owned();
        give(name, "name", || Ok(stage.texts.lend(&device)))
    })
}

/// Adds a model ahead of its first actor, for `occlide_world_prepare`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_add_model(
    world: OcclideWorldId,
    model: OcclideModelId,
) -> OcclideStatus {
    world.call(|stage| stage.admit(model).map(drop))
}

/// Frees a world's copy of a model that has no actors there. The model may have been destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_remove_model(
    world: OcclideWorldId,
    model: OcclideModelId,
) -> OcclideStatus {
    world.call(|stage| {
        let id = *stage
            .models
            .get(&model.value)
            .ok_or(occlide::Error::StaleModel)?;
        stage.actors().remove_model(id)?;
        stage.models.remove(&model.value);
        Ok(())
    })
}

/// Makes every pipeline and packs every model now, as on a loading screen, so that no frame has to.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_prepare(world: OcclideWorldId) -> OcclideStatus {
    world.call(|stage| match stage.device() {
        Device::Own(world) => Ok(world.prepare()?),
        Device::Host(hosted) => Ok(hosted.detector.prepare(&hosted.actors)?),
    })
}

/// Keeps room for a sudden pile-up of this many pairs, which may otherwise be untested for a frame.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_reserve(world: OcclideWorldId, pairs: u32) -> OcclideStatus {
    world.call(|stage| {
        match stage.device() {
            Device::Own(world) => world.reserve(pairs as usize),
            Device::Host(hosted) => hosted.detector.reserve(pairs as usize),
        }
        Ok(())
    })
}

/// Starts the test of the actors and probes as they are now, and never waits. `frame` may be null.
///
/// With a full ring it gives `OCCLIDE_STATUS_NOT_READY`, and `occlide_world_poll` makes room.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_submit(
    world: OcclideWorldId,
    frame: Option<&mut MaybeUninit<u64>>,
) -> OcclideStatus {
    world.call(|stage| {
        let number = stage.own()?.submit()?.ok_or(OcclideStatus::NotReady)?;
        if let Some(frame) = frame {
            frame.write(number);
        }
        Ok(())
    })
}

/// The report of the oldest frame, for you to destroy, or `OCCLIDE_STATUS_NOT_READY`. It never waits.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_poll(
    world: OcclideWorldId,
    report: Option<&mut MaybeUninit<OcclideReportId>>,
) -> OcclideStatus {
    world.call(|stage| {
        give(report, "report", || {
            let report = stage.own()?.poll()?.ok_or(OcclideStatus::NotReady)?;
            Ok(OcclideReportId::of(world, report))
        })
    })
}

/// Blocks until a frame has run, so that `occlide_world_poll` gives it and all before it.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_wait(world: OcclideWorldId, frame: u64) -> OcclideStatus {
    world.call(|stage| Ok(stage.own()?.wait(frame)?))
}

/// Tests the actors and probes as they are now, and blocks for a complete report, for you to destroy.
/// No other frame may be in flight.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_test(
    world: OcclideWorldId,
    report: Option<&mut MaybeUninit<OcclideReportId>>,
) -> OcclideStatus {
    world.call(|stage| {
        give(report, "report", || {
            Ok(OcclideReportId::of(world, stage.own()?.test()?))
        })
    })
}
