//! An actor's life, and what a host says of it besides its pose.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use occlide::{Actors, Layers, Measures};

use crate::border::{Output, give, growable, needed, read, text};
use crate::ids::{OcclideActorId, OcclideModelId, OcclideWorldId};
use crate::status::{OcclideStatus, c_string};

/// Two actors are tested if each one's mask has a bit of the other's layers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideLayers {
    /// At first, the lowest bit alone.
    pub layers: u64,
    /// At first, all bits.
    pub mask: u64,
}

/// Distance, depth and volume. A pair is measured if either of its actors asks. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideMeasures {
    pub size: u32,
    /// The margin within which a pair that is apart gets its distance, or 0 for none.
    pub within: f32,
    /// Whether a pair that overlaps gets its depth.
    pub depth: bool,
    /// It asks this only of actors in these layers. The default is all.
    pub mask: u64,
    /// Whether a pair that overlaps gets its volume.
    pub volume: bool,
    /// Whether it gets that volume's gradient at each vertex too. This takes far more work.
    pub gradients: bool,
    /// Whether a pair that overlaps gets the list of its buried triangles.
    pub buried_surface: bool,
    /// It is not read.
    pub reserved: [u8; 5],
}
growable!(input OcclideMeasures, mask);

impl Default for OcclideMeasures {
    fn default() -> Self {
        Self::of(Measures::default())
    }
}

impl OcclideMeasures {
    fn of(
        Measures {
            within,
            depth,
            mask,
            volume,
            gradients,
            buried_surface,
            ..
        }: Measures,
    ) -> Self {
        Self {
            size: 0,
            within,
            depth,
            mask,
            volume,
            gradients,
            buried_surface,
            reserved: [0; 5],
        }
    }

    pub fn measures(self) -> Measures {
        (Measures::default().with_margin(self.within))
            .with_depth(self.depth)
            .with_volume(self.volume)
            .with_gradients(self.gradients)
            .with_buried_surface(self.buried_surface)
            .with_mask(self.mask)
    }
}

/// Adds an actor at the origin, in its model's rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_create_actor(
    world: OcclideWorldId,
    model: OcclideModelId,
    actor: Option<&mut MaybeUninit<OcclideActorId>>,
) -> OcclideStatus {
    world.call(|stage| {
        give(actor, "actor", || {
            let model = stage.admit(model)?;
            Ok(world.actor(stage.actors().spawn(model)?))
        })
    })
}

/// Removes an actor. The next report ends its collisions, and what it carries is detached.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_destroy_actor(actor: OcclideActorId) -> OcclideStatus {
    actor.world.call(|stage| {
        stage.actors().despawn(actor.id())?;
        stage.actor_names.remove(&actor.id());
        Ok(())
    })
}

/// Names an actor in debug labels and errors. Until then it has its model's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_name(
    actor: OcclideActorId,
    name: *const c_char,
) -> OcclideStatus {
    actor.world.call(|stage| {
        // SAFETY: the header's contract.
        let name = unsafe { text(name, "name") }?;
        stage.actors().set_name(actor.id(), name)?;
        stage.actor_names.remove(&actor.id());
        Ok(())
    })
}

/// An actor's name. It is valid until the actor is renamed or destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_name(
    actor: OcclideActorId,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> OcclideStatus {
    actor.world.call(|stage| {
        let text = c_string(stage.actors().name(actor.id())?);
        give(name, "name", || {
            Ok(stage.actor_names.entry(actor.id()).or_insert(text).as_ptr())
        })
    })
}

/// An actor's index in the GPU's verdict buffer. A later actor may take it over.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_slot(
    actor: OcclideActorId,
    slot: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    actor.get(slot, "slot", |actors, id| {
        actors.model(id).map(|_| id.slot())
    })
}

/// Keeps a number of yours with an actor. It starts as 0, and reports give it back.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_user_data(actor: OcclideActorId, data: u64) -> OcclideStatus {
    actor.set(|actors, id| actors.set_user_data(id, data))
}

/// Your number for an actor.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_user_data(
    actor: OcclideActorId,
    data: Option<&mut MaybeUninit<u64>>,
) -> OcclideStatus {
    actor.get(data, "data", |actors, id| actors.user_data(id))
}

/// Leaves one mesh of an actor out of every test, or brings it back.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_hidden(
    actor: OcclideActorId,
    mesh: u32,
    hidden: bool,
) -> OcclideStatus {
    actor.set(|actors, id| actors.set_hidden(id, mesh as usize, hidden))
}

/// Whether you have hidden one mesh of an actor.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_is_hidden(
    actor: OcclideActorId,
    mesh: u32,
    hidden: Option<&mut MaybeUninit<bool>>,
) -> OcclideStatus {
    actor.get(hidden, "hidden", |actors, id| {
        actors.is_hidden(id, mesh as usize)
    })
}

/// Says that nothing counts as inside an actor, as for a room or terrain.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_surface_only(
    actor: OcclideActorId,
    surface_only: bool,
) -> OcclideStatus {
    actor.set(|actors, id| actors.set_surface_only(id, surface_only))
}

/// Whether nothing counts as inside an actor.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_is_surface_only(
    actor: OcclideActorId,
    surface_only: Option<&mut MaybeUninit<bool>>,
) -> OcclideStatus {
    actor.get(surface_only, "surface_only", |actors, id| {
        actors.is_surface_only(id)
    })
}

/// Has every vertex of an actor skinned in each frame, for `occlide_detector_get_vertices`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_drawn(actor: OcclideActorId, drawn: bool) -> OcclideStatus {
    actor.set(|actors, id| actors.set_drawn(id, drawn))
}

/// Whether an actor is skinned whole for you to draw.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_is_drawn(
    actor: OcclideActorId,
    drawn: Option<&mut MaybeUninit<bool>>,
) -> OcclideStatus {
    actor.get(drawn, "drawn", |actors, id| actors.is_drawn(id))
}

/// Keeps two actors from being tested against each other, or lets them again.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_ignored(
    actor: OcclideActorId,
    other: OcclideActorId,
    ignored: bool,
) -> OcclideStatus {
    actor.set(|actors, id| actors.set_ignored(id, other.id(), ignored))
}

/// Whether two actors ignore each other.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_is_ignored(
    actor: OcclideActorId,
    other: OcclideActorId,
    ignored: Option<&mut MaybeUninit<bool>>,
) -> OcclideStatus {
    actor.get(ignored, "ignored", |actors, id| {
        actors.is_ignored(id, other.id())
    })
}

/// Sets which actors and probes an actor is tested against.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_layers(
    actor: OcclideActorId,
    layers: OcclideLayers,
) -> OcclideStatus {
    let OcclideLayers { layers, mask } = layers;
    actor.set(|actors, id| actors.set_layers(id, Layers { layers, mask }))
}

/// An actor's layers and mask.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_layers(
    actor: OcclideActorId,
    layers: Option<&mut MaybeUninit<OcclideLayers>>,
) -> OcclideStatus {
    actor.get(layers, "layers", |actors, id| {
        let Layers { layers, mask } = actors.layers(id)?;
        Ok(OcclideLayers { layers, mask })
    })
}

/// Sets what is measured of an actor's pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_measures(
    actor: OcclideActorId,
    measures: *const OcclideMeasures,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let measures = unsafe { read(measures, "measures") }?;
        Ok(actors.set_measures(id, measures.measures())?)
    })
}

/// What is measured of an actor's pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_get_measures(
    actor: OcclideActorId,
    measures: *mut OcclideMeasures,
    size: usize,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let mut out = unsafe { Output::new(measures, size, "measures") }?;
        out.write_input(OcclideMeasures::of(actors.measures(id)?))
    })
}

/// Has an actor follow a node of another, as a sword follows a hand. Its transform is relative to
/// that node from now on, and the two are not tested against each other.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_attach(
    actor: OcclideActorId,
    carrier: OcclideActorId,
    node: u32,
) -> OcclideStatus {
    actor.set(|actors, id| actors.attach(id, carrier.id(), node as usize))
}

/// Lets an attached actor go where it is.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_detach(actor: OcclideActorId) -> OcclideStatus {
    actor.set(Actors::detach)
}

/// The actor and the node that an actor follows, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_carrier(
    actor: OcclideActorId,
    carrier: Option<&mut MaybeUninit<OcclideActorId>>,
    node: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let (carrier, node) = (needed(carrier, "carrier")?, needed(node, "node")?);
        let mount = actors.carrier(id)?.ok_or(OcclideStatus::Absent)?;
        carrier.write(actor.world.actor(mount.0));
        node.write(mount.1 as u32);
        Ok(())
    })
}

/// Starts a motion from where the actor is and how it is posed now. It ends wherever you have put
/// the actor at the next frame, which finds the first touch on the way. Call it after each frame.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_start_motion(actor: OcclideActorId) -> OcclideStatus {
    actor.set(Actors::start_motion)
}

/// Takes an actor's motion away, as for a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_stop_motion(actor: OcclideActorId) -> OcclideStatus {
    actor.set(Actors::stop_motion)
}

/// Whether an actor has a motion, or one of its carriers has.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_is_moving(
    actor: OcclideActorId,
    moving: Option<&mut MaybeUninit<bool>>,
) -> OcclideStatus {
    actor.get(moving, "moving", |actors, id| actors.is_moving(id))
}
