//! Reading a report.

use std::mem::MaybeUninit;

use occlide::{Event, Hit, ProbeResult, Report};

use crate::answers::{
    OcclideContact, OcclideEvent, OcclideHit, OcclideImpact, OcclideNear, OcclidePair,
    OcclidePenetration, OcclideProbeResult, OcclideQueryCounts, OcclideReportInfo,
    OcclideStageTime, OcclideVerdict, Teller,
};
use crate::border::{Growable, Output, give, invalid, item};
use crate::ids::{OcclideActorId, OcclideReportId, OcclideWorldId};
use crate::pose::OcclideTransform;
use crate::registry::Registry;
use crate::status::{Call, OcclideStatus, guard};

static REPORTS: Registry<(Report, Teller)> = Registry::new("report");

impl OcclideReportId {
    pub fn of(world: OcclideWorldId, report: Report) -> Self {
        Self {
            value: REPORTS.add((report, Teller::new(world))),
        }
    }

    /// The whole of an exported function that reads a report.
    pub fn call(self, work: impl FnOnce(&Report, &mut Teller) -> Call) -> OcclideStatus {
        guard(|| REPORTS.with(self.value, |(report, teller)| work(report, teller)))
    }

    pub fn read<T>(self, find: impl FnOnce(&Report) -> Call<T>) -> Call<T> {
        REPORTS.with(self.value, |(report, _)| find(report))
    }

    /// As `call`, for a function that gives a plain value.
    fn get<T>(
        self,
        out: Option<&mut MaybeUninit<T>>,
        name: &str,
        find: impl FnOnce(&Report) -> Call<T>,
    ) -> OcclideStatus {
        guard(|| give(out, name, || self.read(find)))
    }

    /// The same for a struct that may grow.
    ///
    /// # Safety
    /// The pointer is null, or to `size` bytes of room.
    pub unsafe fn tell<T: Growable>(
        self,
        out: *mut T,
        size: usize,
        find: impl FnOnce(&Report, &mut Teller) -> Call<T>,
    ) -> OcclideStatus {
        guard(|| {
            // SAFETY: as the caller vouches.
            let mut out = unsafe { Output::new(out, size, T::NAME) }?;
            out.write(REPORTS.with(self.value, |(report, teller)| find(report, teller))?)
        })
    }
}

/// A probe's first touch or, if it passes through, its first of each actor.
fn hits_of(report: &Report, probe: u32) -> Call<&[Hit]> {
    Ok(
        match (
            item(report.probes(), probe, "probe")?,
            report.hits_along(probe as usize),
        ) {
            (ProbeResult::Hit(first), []) => std::slice::from_ref(first),
            (_, along) => along,
        },
    )
}

fn place_of(report: &Report, a: occlide::ActorId, b: occlide::ActorId) -> Option<usize> {
    let key = (a.min(b), a.max(b));
    report
        .pairs()
        .binary_search_by_key(&key, |pair| (pair.a, pair.b))
        .ok()
}

/// Frees a report, with its texts and arrays.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_destroy_report(report: OcclideReportId) -> OcclideStatus {
    guard(|| REPORTS.remove(report.value))
}

/// Which frame a report describes, and how much it has of everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_info(
    report: OcclideReportId,
    info: *mut OcclideReportInfo,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, _: &mut Teller| Ok(OcclideReportInfo::of(report));
    // SAFETY: the header's contract.
    unsafe { report.tell(info, size, find) }
}

/// The answer for two actors, in either order.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_get_verdict(
    report: OcclideReportId,
    a: OcclideActorId,
    b: OcclideActorId,
    verdict: Option<&mut MaybeUninit<OcclideVerdict>>,
) -> OcclideStatus {
    report.get(verdict, "verdict", |report| {
        Ok(report.verdict(a.id(), b.id()).into())
    })
}

/// Your number for an actor of the frame, its events or its hits, even a destroyed one, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_get_user_data(
    report: OcclideReportId,
    actor: OcclideActorId,
    data: Option<&mut MaybeUninit<u64>>,
) -> OcclideStatus {
    report.get(data, "data", |report| {
        Ok(report.user_data(actor.id()).ok_or(OcclideStatus::Absent)?)
    })
}

/// Where an actor stood in world space when the frame tested it, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_get_transform(
    report: OcclideReportId,
    actor: OcclideActorId,
    transform: Option<&mut MaybeUninit<OcclideTransform>>,
) -> OcclideStatus {
    report.get(transform, "transform", |report| {
        let tested = report.transform(actor.id()).ok_or(OcclideStatus::Absent)?;
        Ok(OcclideTransform::of(tested))
    })
}

/// The index of two actors' pair, or `OCCLIDE_STATUS_ABSENT` if their boxes did not overlap.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_find_pair(
    report: OcclideReportId,
    a: OcclideActorId,
    b: OcclideActorId,
    pair: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    report.get(pair, "pair", |report| {
        Ok(place_of(report, a.id(), b.id()).ok_or(OcclideStatus::Absent)? as u32)
    })
}

/// One of the pairs whose boxes overlapped. They are sorted by `a` and then `b`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_pair(
    report: OcclideReportId,
    index: u32,
    pair: *mut OcclidePair,
    size: usize,
) -> OcclideStatus {
    let find =
        |report: &Report, teller: &mut Teller| Ok(teller.pair(teller.pairs.get(report, index)?));
    // SAFETY: the header's contract.
    unsafe { report.tell(pair, size, find) }
}

/// One contact of a pair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_contact(
    report: OcclideReportId,
    pair: u32,
    index: u32,
    contact: *mut OcclideContact,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let contacts = &teller.pairs.get(report, pair)?.contacts;
        Ok(teller.contact(item(contacts, index, "contact")?))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(contact, size, find) }
}

/// The first touch of a pair in motion, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_impact(
    report: OcclideReportId,
    pair: u32,
    impact: *mut OcclideImpact,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let found = teller.pairs.get(report, pair)?.impact.as_deref();
        Ok(teller.impact(found.ok_or(OcclideStatus::Absent)?))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(impact, size, find) }
}

/// The shortest way between a pair that is apart and within its margin, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_near(
    report: OcclideReportId,
    pair: u32,
    nearest: *mut OcclideNear,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let found = teller.pairs.get(report, pair)?.near.as_deref();
        Ok(teller.near(found.ok_or(OcclideStatus::Absent)?))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(nearest, size, find) }
}

/// The depth of a pair that overlaps and has asked for it, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_penetration(
    report: OcclideReportId,
    pair: u32,
    penetration: *mut OcclidePenetration,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let found = teller.pairs.get(report, pair)?.penetration.as_deref();
        Ok(OcclidePenetration::of(found.ok_or(OcclideStatus::Absent)?))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(penetration, size, find) }
}

/// The occlusion queries of one view of a pair.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_get_queries(
    report: OcclideReportId,
    pair: u32,
    view: u32,
    counts: Option<&mut MaybeUninit<OcclideQueryCounts>>,
) -> OcclideStatus {
    report.call(|report, teller| {
        give(counts, "counts", || {
            let found = item(&teller.pairs.get(report, pair)?.queries, view, "view")?;
            Ok(OcclideQueryCounts {
                a_to_b: found.a_to_b,
                b_to_a: found.b_to_a,
            })
        })
    })
}

/// One change since the last report. Those that end come first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_event(
    report: OcclideReportId,
    index: u32,
    event: *mut OcclideEvent,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let (began, a, b) = match *item(report.events(), index, "event")? {
            Event::Began { a, b, .. } => (true, a, b),
            Event::Ended { a, b, .. } => (false, a, b),
            _ => return Err(invalid(format!("event {index} is of a kind that C lacks"))),
        };
        Ok(teller.event(began, [a, b], place_of(report, a, b)))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(event, size, find) }
}

/// The answer for one probe, in the order of casting.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_get_probe(
    report: OcclideReportId,
    probe: u32,
    result: Option<&mut MaybeUninit<OcclideProbeResult>>,
) -> OcclideStatus {
    report.get(result, "result", |report| {
        Ok(OcclideProbeResult {
            is_tested: *item(report.probes(), probe, "probe")? != ProbeResult::Untested,
            hit_count: hits_of(report, probe)?.len() as u32,
        })
    })
}

/// The `user_data` of one probe.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_report_get_probe_user_data(
    report: OcclideReportId,
    probe: u32,
    data: Option<&mut MaybeUninit<u64>>,
) -> OcclideStatus {
    report.get(data, "data", |report| {
        let data = report.probe_user_data(probe as usize);
        data.ok_or_else(|| invalid(format!("there is no probe {probe}")))
    })
}

/// One hit of a probe, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_hit(
    report: OcclideReportId,
    probe: u32,
    index: u32,
    hit: *mut OcclideHit,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        Ok(teller.hit(item(hits_of(report, probe)?, index, "hit")?))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(hit, size, find) }
}

/// When the GPU ran one stage, if the settings asked for timestamps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_stage(
    report: OcclideReportId,
    index: u32,
    stage: *mut OcclideStageTime,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        Ok(teller.stage(item(report.stages(), index, "stage")?))
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(stage, size, find) }
}
