//! The move that parts an actor from others.

use std::ptr::NonNull;

use occlide::Axes;

use crate::border::{array, fill, invalid, needed};
use crate::ids::OcclideActorId;
use crate::status::{Call, OcclideStatus};

/// The `axes` of a separation or a pusher: it may lead anywhere.
pub const OCCLIDE_AXES_ALL: u32 = 0;
/// The `axes` of a separation or a pusher: it stays in the plane whose normal is `vector`. (0, 1, 0) keeps to level ground.
pub const OCCLIDE_AXES_PLANE: u32 = 1;
/// The `axes` of a separation or a pusher: it leads along `vector`, or against it.
pub const OCCLIDE_AXES_LINE: u32 = 2;

/// # Safety
/// `vector` is null, or points at three doubles.
pub unsafe fn read_axes(axes: u32, vector: *const f64) -> Call<Axes> {
    // SAFETY: as the caller vouches.
    let vector = || unsafe { array::<[f64; 3]>(vector.cast(), 1, "vector") };
    match axes {
        OCCLIDE_AXES_ALL => Ok(Axes::All),
        OCCLIDE_AXES_PLANE => Ok(Axes::Plane(vector()?[0])),
        OCCLIDE_AXES_LINE => Ok(Axes::Line(vector()?[0])),
        other => Err(invalid(format!("there is no set of axes {other}"))),
    }
}

/// Finds a short move of an actor after which it collides with none of `count` others, and does not make it.
/// `vector` and `step` are three doubles in world space. With `OCCLIDE_AXES_ALL`, `vector` may be null.
///
/// The step is zero if nothing collides. It gives `OCCLIDE_STATUS_ABSENT` if it found no such move.
/// It blocks for some dozens of frames. The world must have a device of its own, and no frame in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_find_separation(
    actor: OcclideActorId,
    others: *const OcclideActorId,
    count: u32,
    axes: u32,
    vector: *const f64,
    step: *mut f64,
) -> OcclideStatus {
    actor.world.call(|stage| {
        needed(NonNull::new(step), "step")?;
        // SAFETY: the header's contract.
        let others = unsafe { array(others, count as usize, "others") }?;
        // SAFETY: as above.
        let axes = unsafe { read_axes(axes, vector) }?;
        let others = Vec::from_iter(others.iter().map(|other| other.id()));
        let found = stage.own()?.separation(actor.id(), &others, axes)?;
        let found = found.ok_or(OcclideStatus::Absent)?;
        // SAFETY: the header's contract.
        unsafe { fill(step.cast(), 1, &[found], "step") }
    })
}
