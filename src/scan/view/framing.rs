//! Chooses where to look at a clash from, by casting rays at it from all around.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::error::Result;
use crate::{Camera, Probe, ProbeResult, World};

/// Points of the crossing that each candidate view is judged by.
const SAMPLES: usize = 16;
const AZIMUTHS: u32 = 12;
const ELEVATIONS_IN_DEGREES: [f64; 3] = [15.0, 50.0, -15.0];
const FOV_IN_DEGREES: f64 = 30.0;
const ASPECT: f64 = 4.0 / 3.0;

/// A piece of the curve along which two surfaces cross.
pub type Segment = [DVec3; 2];

/// From how far a ball of this radius fills the picture.
pub fn distance(radius: f64) -> f64 {
    radius / (FOV_IN_DEGREES / 2.0).to_radians().sin()
}

/// A camera on a ball of `radius` around `focus`, from that direction in which the most of the curve shows.
pub fn choose(
    world: &mut World,
    curve: &[Segment],
    focus: DVec3,
    radius: f64,
    directions: &[DVec3],
) -> Result<Camera> {
    let distance = distance(radius);
    let eyes: Vec<_> = (directions.iter())
        .map(|direction| focus + direction * distance)
        .collect();
    let samples: Vec<_> = (curve.iter().copied())
        .step_by(curve.len() / SAMPLES + 1)
        .collect();
    let shown = visibility(world, &eyes, &samples)?;

    let merit = |view: usize| {
        let toward_eye = (eyes[view] - focus).normalize();
        let shown = samples.iter().zip(&shown[view * samples.len()..]);
        // A segment that is seen end-on tells nothing.
        let across = shown.map(|([from, to], &is_shown)| {
            let share = (*to - *from).normalize_or_zero().cross(toward_eye).length();
            share * if is_shown { 1.0 } else { 0.1 }
        });
        // Of views that are about as good, one from the front is the easiest to recognise.
        (across.sum::<f64>() + 1e-3) * (1.0 + 0.15 * toward_eye.z)
    };
    let best = (0..eyes.len()).max_by(|&one, &other| merit(one).total_cmp(&merit(other)));
    let eye = eyes[best.unwrap_or(0)];
    Ok(Camera::new(
        eye.into(),
        focus.into(),
        FOV_IN_DEGREES,
        ASPECT,
    ))
}

/// All around, from above and from below.
pub fn directions() -> impl Iterator<Item = DVec3> {
    ELEVATIONS_IN_DEGREES.into_iter().flat_map(|elevation| {
        let (up, level) = elevation.to_radians().sin_cos();
        (0..AZIMUTHS).map(move |step| {
            let (x, z) = (f64::from(step) * TAU / f64::from(AZIMUTHS)).sin_cos();
            DVec3::new(x * level, up, z * level)
        })
    })
}

/// For each eye and then each segment, whether nothing stands before the segment's middle.
pub fn visibility(world: &mut World, eyes: &[DVec3], curve: &[Segment]) -> Result<Vec<bool>> {
    let rays = eyes.iter().flat_map(|&eye| {
        // The ray stops just short of the two surfaces that the segment lies on.
        (curve.iter()).map(move |[from, to]| {
            Probe::ray(eye.into(), eye.lerp(from.midpoint(*to), 0.998).into())
        })
    });
    world.cast(&rays.collect::<Vec<_>>())?;
    let report = world.test()?;
    Ok((report.probes().iter())
        .map(|ray| *ray == ProbeResult::Miss)
        .collect())
}
