//! Rays, spheres and capsules.

use std::mem::MaybeUninit;

use occlide::Probe;

use crate::border::{growable, read_all};
use crate::ids::OcclideWorldId;
use crate::status::OcclideStatus;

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
        }
    }
}

impl OcclideProbe {
    fn probe(&self) -> Probe {
        let mut probe = Probe::capsule(self.from, self.to, self.half_axis, self.radius);
        (probe.mask, probe.passes_through) = (self.mask, self.passes_through);
        probe
    }
}

/// Adds probes to the next frame. `first`, which may be null, gets the index of the first in that frame's report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_cast(
    world: OcclideWorldId,
    probes: *const OcclideProbe,
    count: u32,
    first: Option<&mut MaybeUninit<u32>>,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        let probes = unsafe { read_all(probes, count, "probes") }?;
        let index = stage
            .actors()
            .cast(&Vec::from_iter(probes.iter().map(OcclideProbe::probe)))?;
        if let Some(first) = first {
            first.write(index as u32);
        }
        Ok(())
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
