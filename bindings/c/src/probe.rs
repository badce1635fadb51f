//! Rays, spheres and capsules.

use std::mem::MaybeUninit;

use occlide::{ActorId, Probe};

use crate::border::{array, give, growable, read_all};
use crate::ids::{OcclideActorId, OcclideReportId, OcclideWorldId};
use crate::status::{Call, OcclideStatus};

/// A ray, a sphere or a capsule, moved along a segment in world space. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideProbe {
    pub size: u32,
    /// 0, the default, makes it a ray.
    pub radius: f32,
    pub from: [f64; 3],
    pub to: [f64; 3],
    /// From a capsule's centre to the centre of either cap.
    pub half_axis: [f32; 3],
    /// Whether it goes on, to touch every actor on its way.
    pub passes_through: bool,
    /// It can touch the actors in any of these layers. The default is all.
    pub mask: u64,
    /// A number of yours, which `occlide_report_get_probe_user_data` gives back.
    pub user_data: u64,
    /// With `has_moment`: the time, on the clock of `occlide_world_remember`, at which it meets the actors
    /// that keep a history. It is untested if that lies outside the history of any that it could touch.
    pub moment: f64,
    pub has_moment: bool,
    /// It is not read.
    pub reserved: [u8; 7],
}
growable!(input OcclideProbe, mask);

impl Default for OcclideProbe {
    fn default() -> Self {
        let Probe {
            from,
            to,
            radius,
            mask,
            half_axis,
            passes_through,
            ..
        } = Probe::ray([0.0; 3], [0.0; 3]);
        Self {
            size: 0,
            radius,
            from,
            to,
            half_axis,
            passes_through,
            mask,
            user_data: 0,
            moment: 0.0,
            has_moment: false,
            reserved: [0; 7],
        }
    }
}

impl OcclideProbe {
    fn probe(&self) -> Probe {
        let mut probe = Probe::capsule(self.from, self.to, self.half_axis, self.radius);
        (probe.mask, probe.passes_through) = (self.mask, self.passes_through);
        probe.moment = self.has_moment.then_some(self.moment);
        probe.with_user_data(self.user_data)
    }
}

/// # Safety
/// The header's contract.
unsafe fn read_cast(
    (probes, count): (*const OcclideProbe, u32),
    (spared, spared_count): (*const OcclideActorId, u32),
) -> Call<(Vec<Probe>, Vec<ActorId>)> {
    // SAFETY: as the caller vouches.
    let (probes, spared) = unsafe {
        (
            read_all(probes, count, "probes")?,
            array(spared, spared_count as usize, "spared")?,
        )
    };
    Ok((
        probes.iter().map(OcclideProbe::probe).collect(),
        spared.iter().map(|actor| actor.id()).collect(),
    ))
}

/// Adds probes to the next frame. `first`, which may be null, gets the index of the first in that frame's report.
///
/// They are judged against the poses of your next submit or record. If the ring is full then, they wait with those poses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_cast(
    world: OcclideWorldId,
    probes: *const OcclideProbe,
    count: u32,
    first: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    // SAFETY: the header's contract.
    unsafe { occlide_world_cast_sparing(world, probes, count, std::ptr::null(), 0, first) }
}

/// The same, for probes that pass through `spared_count` actors, such as whoever shoots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_cast_sparing(
    world: OcclideWorldId,
    probes: *const OcclideProbe,
    count: u32,
    spared: *const OcclideActorId,
    spared_count: u32,
    first: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        let (probes, spared) = unsafe { read_cast((probes, count), (spared, spared_count)) }?;
        let index = stage.actors().cast_sparing(&probes, &spared)?;
        if let Some(first) = first {
            first.write(index as u32);
        }
        Ok(())
    })
}

/// Casts such probes, and blocks for a report of them alone, for you to destroy. The world must have a device of
/// its own. Frames may be in flight, and `occlide_world_poll` gives them as it would have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_cast_now(
    world: OcclideWorldId,
    probes: *const OcclideProbe,
    count: u32,
    spared: *const OcclideActorId,
    spared_count: u32,
    report: Option<&mut MaybeUninit<OcclideReportId>>,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        let (probes, spared) = unsafe { read_cast((probes, count), (spared, spared_count)) }?;
        give(report, "report", || {
            let report = stage.own()?.cast_now(&probes, &spared)?;
            Ok(OcclideReportId::of(world, report))
        })
    })
}

/// Withdraws the probes, and the points for signed distances, that no frame has taken yet.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_world_clear_probes(world: OcclideWorldId) -> OcclideStatus {
    world.call(|stage| {
        stage.actors().clear_probes();
        Ok(())
    })
}
