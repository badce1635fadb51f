//! The parts of one actor, tested against each other.

use std::mem::MaybeUninit;

use occlide::{Model, Part, PartPair};

use crate::border::{array, give, growable, read};
use crate::ids::{OcclideActorId, OcclideModelId, OcclidePartPairId, OcclideReportId};
use crate::registry::Registry;
use crate::status::{Call, OcclideStatus, guard};

static PART_PAIRS: Registry<PartPair> = Registry::new("part pair");

/// Some of a model's triangles, such as those of an arm or of a coat. It may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclidePartDef {
    pub size: u32,
    /// Whether `indices` are of triangles. By default they are of nodes, and a triangle belongs to the one
    /// that has the most weight on any of its corners. The nodes below them are not included.
    pub is_of_triangles: bool,
    pub index_count: u32,
    pub indices: *const u32,
}
growable!(input OcclidePartDef, indices);

/// # Safety
/// The struct and its pointer must keep the header's contract.
unsafe fn part_of(model: &Model, def: *const OcclidePartDef, name: &str) -> Call<Part> {
    // SAFETY: as the caller vouches.
    let def = unsafe { read(def, name) }?;
    // SAFETY: as above.
    let indices = unsafe { array(def.indices, def.index_count as usize, "indices") }?;
    let nodes = || Vec::from_iter(indices.iter().map(|&node| node as usize));
    Ok(match def.is_of_triangles {
        true => Part::of_triangles(model, indices),
        false => Part::of_bones(model, &nodes()),
    }?)
}

/// Pairs two parts of a model, for any of its actors. It compares them in the rest pose, so make it once.
///
/// A part has no inside, so its depth is how far it has passed the other's surface. The rest pose says which
/// way that is: a hand passes behind a chest, and skin that a coat covers passes out in front of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_create_part_pair(
    model: OcclideModelId,
    a: *const OcclidePartDef,
    b: *const OcclidePartDef,
    parts: Option<&mut MaybeUninit<OcclidePartPairId>>,
) -> OcclideStatus {
    guard(|| {
        give(parts, "parts", || {
            let model = model.model()?;
            // SAFETY: the header's contract.
            let (a, b) = unsafe { (part_of(&model, a, "a")?, part_of(&model, b, "b")?) };
            Ok(OcclidePartPairId {
                value: PART_PAIRS.add(PartPair::new(&a, &b)?),
            })
        })
    })
}

/// Destroys the id. The actors that have been given the pair keep it.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_destroy_part_pair(parts: OcclidePartPairId) -> OcclideStatus {
    guard(|| PART_PAIRS.remove(parts.value))
}

/// Has these pairs of an actor's parts tested in each frame, in place of any earlier ones.
///
/// They get contacts, and the distance, depth and buried surface that the actor's measures ask for.
/// They cause no events, and a motion does not sweep them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_actor_set_part_pairs(
    actor: OcclideActorId,
    pairs: *const OcclidePartPairId,
    count: u32,
) -> OcclideStatus {
    actor.call(|actors, id| {
        // SAFETY: the header's contract.
        let ids = unsafe { array(pairs, count as usize, "pairs") }?;
        let find = |id: &OcclidePartPairId| PART_PAIRS.with(id.value, |pair| Ok(pair.clone()));
        let pairs = ids.iter().map(find).collect::<Call<Vec<_>>>()?;
        Ok(actors.set_part_pairs(id, &pairs)?)
    })
}

/// Finds the answer for one of an actor's pairs of parts, in the order in which they were set, or gives
/// `OCCLIDE_STATUS_ABSENT`. `pair` gets an index past the report's `pair_count`, which
/// `occlide_report_get_pair` and the like take as any other. There `a` stands for the first part.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_find_part_pair(
    report: OcclideReportId,
    actor: OcclideActorId,
    index: u32,
    pair: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    report.call(|report, teller| {
        give(pair, "pair", || {
            let found = teller.pairs.of_parts(report, actor.id(), index);
            Ok(found.ok_or(OcclideStatus::Absent)?)
        })
    })
}
