//! Pushing apart with late reports.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use occlide::{Pusher, Report};

use crate::border::{array, fill, give, needed};
use crate::ids::{OcclideActorId, OcclidePusherId, OcclideReportId, OcclideWorldId};
use crate::registry::Registry;
use crate::separation::read_axes;
use crate::status::{OcclideStatus, guard};

static PUSHERS: Registry<Pusher> = Registry::new("pusher");

/// Makes a pusher that moves actors within some axes. With `OCCLIDE_AXES_ALL`, `vector` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_create_pusher(
    axes: u32,
    vector: *const f64,
    pusher: Option<&mut MaybeUninit<OcclidePusherId>>,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let axes = unsafe { read_axes(axes, vector) }?;
        give(pusher, "pusher", || {
            let value = PUSHERS.add(Pusher::new(axes)?);
            Ok(OcclidePusherId { value })
        })
    })
}

/// Frees a pusher.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_destroy_pusher(pusher: OcclidePusherId) -> OcclideStatus {
    guard(|| PUSHERS.remove(pusher.value))
}

/// Writes three doubles for each of `count` movers: the move that keeps it out of others now. It moves nothing.
///
/// Call it in every frame. `report` is the world's latest, or a zeroed id if there is no new one.
/// Each mover must have measures with `depth`, and `within` wider than the way that it closes in while a report is late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_pusher_find_moves(
    pusher: OcclidePusherId,
    world: OcclideWorldId,
    report: OcclideReportId,
    movers: *const OcclideActorId,
    count: u32,
    moves: *mut f64,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        let movers = unsafe { array(movers, count as usize, "movers") }?;
        if count > 0 {
            needed(NonNull::new(moves), "moves")?;
        }
        let movers = Vec::from_iter(movers.iter().map(|mover| mover.id()));
        let found = PUSHERS.with(pusher.value, |pusher| {
            let mut find = |report: &Report| Ok(pusher.moves(stage.actors(), report, &movers)?);
            match report.value {
                0 => find(&Report::default()),
                _ => report.read(find),
            }
        })?;
        // SAFETY: the header's contract.
        unsafe { fill(moves.cast(), count, &found, "moves") }
    })
}
