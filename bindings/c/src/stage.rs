//! What a world's id stands for. A `World` and a `Detector` share it, so that both share the actors' functions.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CString;
use std::mem::MaybeUninit;

use occlide::{ActorId, Actors, Detector, ModelId, Settings, Ticket, World};

use crate::border::{give, invalid};
use crate::ids::{OcclideActorId, OcclideWorldId};
use crate::registry::{Registry, Texts};
use crate::status::{Call, OcclideStatus, guard};

pub static STAGES: Registry<Stage> = Registry::new("world");

pub struct Stage {
    device: Device,
    /// By the number of the model's id in C.
    pub models: HashMap<u64, ModelId>,
    pub texts: Texts,
    /// The names that have been handed to C.
    pub actor_names: HashMap<ActorId, CString>,
}

pub enum Device {
    Own(Box<World>),
    Host(Box<Hosted>),
}

pub struct Hosted {
    pub detector: Detector,
    pub actors: Actors,
    pub settings: Settings,
    /// The frames that have been recorded, and neither completed nor discarded.
    pub tickets: BTreeMap<u64, Ticket>,
}

impl Stage {
    pub fn device(&mut self) -> &mut Device {
        &mut self.device
    }

    pub fn actors(&mut self) -> &mut Actors {
        match &mut self.device {
            Device::Own(world) => world,
            Device::Host(hosted) => &mut hosted.actors,
        }
    }

    pub fn settings(&mut self) -> &mut Settings {
        match &mut self.device {
            Device::Own(world) => world.settings_mut(),
            Device::Host(hosted) => &mut hosted.settings,
        }
    }

    pub fn own(&mut self) -> Call<&mut World> {
        match &mut self.device {
            Device::Own(world) => Ok(world),
            Device::Host(_) => Err(invalid(
                "this world is a detector on your device, so it has no queue",
            )),
        }
    }

    pub fn hosted(&mut self) -> Call<&mut Hosted> {
        match &mut self.device {
            Device::Own(_) => Err(invalid(
                "this world has a device of its own, so it is no detector",
            )),
            Device::Host(hosted) => Ok(hosted),
        }
    }
}

impl OcclideWorldId {
    pub fn of(device: Device) -> Self {
        let stage = Stage {
            device,
            models: HashMap::new(),
            texts: Texts::default(),
            actor_names: HashMap::new(),
        };
        Self {
            value: STAGES.add(stage),
        }
    }

    /// The whole of an exported function that works on a world.
    pub fn call(self, work: impl FnOnce(&mut Stage) -> Call) -> OcclideStatus {
        guard(|| STAGES.with(self.value, work))
    }
}

impl OcclideActorId {
    /// The whole of an exported function that works on an actor.
    pub fn call(self, work: impl FnOnce(&mut Actors, ActorId) -> Call) -> OcclideStatus {
        self.world.call(|stage| work(stage.actors(), self.id()))
    }

    /// The same, for one that is one call of the library.
    pub fn set(
        self,
        work: impl FnOnce(&mut Actors, ActorId) -> occlide::Result<()>,
    ) -> OcclideStatus {
        self.call(|actors, id| Ok(work(actors, id)?))
    }

    /// The same, for one that gives a value.
    pub fn get<T>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        name: &str,
        work: impl FnOnce(&mut Actors, ActorId) -> occlide::Result<T>,
    ) -> OcclideStatus {
        self.call(|actors, id| give(out, name, || Ok(work(actors, id)?)))
    }
}
