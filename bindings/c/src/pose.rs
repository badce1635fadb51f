//! Placing and posing an actor, and reading its pose.

use std::mem::MaybeUninit;

use occlide::{Actors, Track, Transform};

use crate::border::{array, fill, give, growable, needed, read_all};
use crate::ids::OcclideActorId;
use crate::status::OcclideStatus;

/// Scale, then rotation, then position, as on a glTF node.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideTransform {
    pub position: [f64; 3],
    /// A quaternion x, y, z, w. It is normalised for you.
    pub rotation: [f32; 4],
    /// It may be negative.
    pub scale: [f32; 3],
}

impl OcclideTransform {
    pub fn of(
        Transform {
            position,
            rotation,
            scale,
        }: Transform,
    ) -> Self {
        Self {
            position,
            rotation,
            scale,
        }
    }

    fn transform(&self) -> Transform {
        let Self {
            position,
            rotation,
            scale,
        } = *self;
        Transform {
            position,
            rotation,
            scale,
        }
    }
}

/// The lowest and highest corners of a box.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideBox {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

/// One clip in a blend. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideTrack {
    pub size: u32,
    pub clip: u32,
    /// Its share, beside the other tracks'. The default is 1.
    pub weight: f32,
    /// Whether the time wraps by the clip's duration. If not, it is held at the clip's ends.
    pub looped: bool,
    pub seconds: f64,
}
growable!(input OcclideTrack, seconds);

impl Default for OcclideTrack {
    fn default() -> Self {
        Self {
            size: 0,
            clip: 0,
            weight: 1.0,
            looped: false,
            seconds: 0.0,
        }
    }
}

impl OcclideTrack {
    fn track(&self) -> Track {
        let mut track = Track::new(self.clip as usize, self.seconds, self.weight);
        track.is_looped = self.looped;
        track
    }
}

/// The transform that changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_identity_transform() -> OcclideTransform {
    OcclideTransform::of(Transform::default())
}

/// Places, turns and scales an actor: in the world, or on the node that it is attached to.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_transform(
    actor: OcclideActorId,
    transform: Option<&OcclideTransform>,
) -> OcclideStatus {
    actor.call(|actors, id| {
        Ok(actors.set_transform(id, needed(transform, "transform")?.transform())?)
    })
}

/// An actor's transform, as it was given.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_transform(
    actor: OcclideActorId,
    transform: Option<&mut MaybeUninit<OcclideTransform>>,
) -> OcclideStatus {
    actor.get(transform, "transform", |actors, id| {
        actors.transform(id).map(OcclideTransform::of)
    })
}

/// Moves an actor, and keeps its rotation and scale.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_position(
    actor: OcclideActorId,
    x: f64,
    y: f64,
    z: f64,
) -> OcclideStatus {
    actor.set(|actors, id| actors.set_position(id, [x, y, z]))
}

/// Poses an actor at a time of a clip, held at the clip's ends.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_play(
    actor: OcclideActorId,
    clip: u32,
    seconds: f64,
) -> OcclideStatus {
    actor.set(|actors, id| actors.play(id, clip as usize, seconds))
}

/// The same, with the time wrapped by the clip's duration.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_play_looped(
    actor: OcclideActorId,
    clip: u32,
    seconds: f64,
) -> OcclideStatus {
    actor.set(|actors, id| actors.play_looped(id, clip as usize, seconds))
}

/// Poses an actor by several clips at once. The weights are scaled to sum to one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_blend(
    actor: OcclideActorId,
    tracks: *const OcclideTrack,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let tracks = unsafe { read_all(tracks, count, "tracks") }?;
        Ok(actors.blend(id, &Vec::from_iter(tracks.iter().map(OcclideTrack::track)))?)
    })
}

/// The one clip that poses an actor and the time in it, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_playing(
    actor: OcclideActorId,
    clip: Option<&mut MaybeUninit<u32>>,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let (clip, seconds) = (needed(clip, "clip")?, needed(seconds, "seconds")?);
        let playing = actors.playing(id)?.ok_or(OcclideStatus::Absent)?;
        clip.write(playing.0 as u32);
        seconds.write(playing.1);
        Ok(())
    })
}

/// Puts an actor back in its model's rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_rest(actor: OcclideActorId) -> OcclideStatus {
    actor.set(Actors::rest)
}

/// Poses an actor from your own animation. Each of its model's `count` nodes has 16 floats: a
/// column-major matrix in model space, without the inverse bind. That is `node_count` of its info, and not `joint_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_joints(
    actor: OcclideActorId,
    matrices: *const f32,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let matrices = unsafe { array(matrices.cast(), count as usize, "matrices") }?;
        Ok(actors.set_joints(id, matrices)?)
    })
}

/// Copies out an actor's pose, in the same form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_get_joints(
    actor: OcclideActorId,
    matrices: *mut f32,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let joints = actors.joints(id)?;
        // SAFETY: the header's contract.
        unsafe { fill(matrices.cast(), count, &joints, "matrices") }
    })
}

/// Poses an actor by the transform of each of its model's `count` nodes, relative to its parent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_local_pose(
    actor: OcclideActorId,
    locals: *const OcclideTransform,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let locals = unsafe { array(locals, count as usize, "locals") }?;
        Ok(actors.set_local_pose(
            id,
            &Vec::from_iter(locals.iter().map(OcclideTransform::transform)),
        )?)
    })
}

/// Copies out an actor's pose, in the same form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_get_local_pose(
    actor: OcclideActorId,
    locals: *mut OcclideTransform,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let pose = Vec::from_iter(actors.local_pose(id)?.into_iter().map(OcclideTransform::of));
        // SAFETY: the header's contract.
        unsafe { fill(locals, count, &pose, "locals") }
    })
}

/// How many morph targets one mesh of an actor has.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_morph_target_count(
    actor: OcclideActorId,
    mesh: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    actor.get(count, "count", |actors, id| {
        Ok(actors.morph_weights(id, mesh as usize)?.len() as u32)
    })
}

/// Sets the weight of each morph target of one mesh, and keeps the rest of the pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_morph_weights(
    actor: OcclideActorId,
    mesh: u32,
    weights: *const f32,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let weights = unsafe { array(weights, count as usize, "weights") }?;
        Ok(actors.set_morph_weights(id, mesh as usize, weights)?)
    })
}

/// Copies out those weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_get_morph_weights(
    actor: OcclideActorId,
    mesh: u32,
    weights: *mut f32,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let present = actors.morph_weights(id, mesh as usize)?;
        // SAFETY: the header's contract.
        unsafe { fill(weights, count, present, "weights") }
    })
}

/// Poses an actor by vertices from the CPU: three floats in model space for each of its model's `count`.
/// They are copied. A detector takes `OcclideHostVertices` instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_vertices(
    actor: OcclideActorId,
    positions: *const f32,
    count: u32,
) -> OcclideStatus {
    actor.world.call(|stage| {
        // SAFETY: the header's contract.
        let positions = unsafe { array(positions.cast(), count as usize, "positions") }?;
        Ok(stage.own()?.set_vertices(actor.id(), positions)?)
    })
}

/// Skins an actor on the GPU, waits, and copies out three doubles in world space for each of its
/// model's `count` vertices. The world must have a device of its own, and no frame in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_read_vertices(
    actor: OcclideActorId,
    positions: *mut f64,
    count: u32,
) -> OcclideStatus {
    actor.world.call(|stage| {
        let vertices = stage.own()?.read_vertices(actor.id())?;
        // SAFETY: the header's contract.
        unsafe { fill(positions.cast(), count, &vertices, "positions") }
    })
}

/// Says that you skin an actor on the GPU, within this box in model space. Each frame of a detector
/// then needs its `OcclideHostVertices`. Null has the library skin it again.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_set_host_skinned(
    actor: OcclideActorId,
    bounds: Option<&OcclideBox>,
) -> OcclideStatus {
    let bounds =
        bounds.map(|one| [one.min, one.max].map(|corner| corner.map(|number| number as f32)));
    actor.set(|actors, id| actors.set_host_skinned(id, bounds))
}

/// That box, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_host_skinned(
    actor: OcclideActorId,
    bounds: Option<&mut MaybeUninit<OcclideBox>>,
) -> OcclideStatus {
    actor.call(|actors, id| {
        give(bounds, "bounds", || {
            let corners = actors.host_skinned(id)?.ok_or(OcclideStatus::Absent)?;
            let [min, max] = corners.map(|corner| corner.map(f64::from));
            Ok(OcclideBox { min, max })
        })
    })
}

/// A box around the posed actor in world space, or `OCCLIDE_STATUS_ABSENT` if nothing of it is there.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_actor_get_bounds(
    actor: OcclideActorId,
    bounds: Option<&mut MaybeUninit<OcclideBox>>,
) -> OcclideStatus {
    actor.call(|actors, id| {
        give(bounds, "bounds", || {
            let [min, max] = actors.bounds(id)?.ok_or(OcclideStatus::Absent)?;
            Ok(OcclideBox { min, max })
        })
    })
}

/// Copies out a node's transform in world space: 16 doubles, column-major. It is that of a fraction
/// of the actor's motion, so 1 gives the present pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_get_node_transform(
    actor: OcclideActorId,
    node: u32,
    fraction: f64,
    matrix: *mut f64,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let columns = actors.node_transform_during(id, node as usize, fraction)?;
        // SAFETY: the header's contract.
        unsafe { fill(matrix.cast(), 1, &[columns], "matrix") }
    })
}

/// The same for each of its model's `count` nodes, in the present pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_get_node_transforms(
    actor: OcclideActorId,
    matrices: *mut f64,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        let all = actors.node_transforms(id)?;
        // SAFETY: the header's contract.
        unsafe { fill(matrices.cast(), count, &all, "matrices") }
    })
}
