//! How far points lie inside an actor, or outside it.

use std::mem::MaybeUninit;

use crate::border::{Output, array, growable, invalid};
use crate::ids::{OcclideActorId, OcclideReportId};
use crate::status::OcclideStatus;

/// How far a point is from an actor's surface, and on which side. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideSignedDistance {
    /// It is negative inside the actor, or behind the faces of one that is a surface only.
    /// It is infinite if nothing of the actor is there, and the other fields then mean nothing.
    pub distance: f32,
    /// The nearest of its model's triangles.
    pub triangle: u32,
    /// The weight of each of that triangle's corners at the nearest point.
    pub barycentric: [f32; 3],
}
growable!(OcclideSignedDistance, barycentric);

/// Asks the next frame how far `count` points, each of three doubles in world space, lie from an actor.
/// `set`, which may be null, gets the index of this set of points in that frame's report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_ask_signed_distances(
    actor: OcclideActorId,
    points: *const f64,
    count: u32,
    set: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let points = unsafe { array(points.cast(), count as usize, "points") }?;
        let index = actors.ask_signed_distances(id, points)?;
        if let Some(set) = set {
            set.write(index as u32);
        }
        Ok(())
    })
}

/// The answer for each of a set's `count` points. It gives `OCCLIDE_STATUS_ABSENT` if the frame had no
/// such set, or a GPU list was full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_signed_distances(
    report: OcclideReportId,
    set: u32,
    answers: *mut OcclideSignedDistance,
    count: u32,
    size: usize,
) -> OcclideStatus {
    report.call(|report, _| {
        // SAFETY: the header's contract.
        let mut out = unsafe { Output::array(answers, size, count as usize, "answers") }?;
        let found = (report.signed_distances(set as usize)).ok_or(OcclideStatus::Absent)?;
        if found.len() != count as usize {
            return Err(invalid(format!(
                "answers has room for {count}, and there are {} points",
                found.len()
            )));
        }
        found.iter().try_for_each(|one| {
            out.write(OcclideSignedDistance {
                distance: one.distance,
                triangle: one.triangle,
                barycentric: one.barycentric,
            })
        })
    })
}
