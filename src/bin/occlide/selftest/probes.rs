//! Rays and spheres whose first touches follow from geometry.

use anyhow::Result;
use glam::Vec3;
use occlide::{Probe, ProbeResult};

use super::fixture::{Fixture, Mode, Shape};
use super::results::{SelfTestResults, expect, fault_unless};

const TOLERANCE: f32 = 1e-3;

/// The bone, the distance and the normal.
type ExpectedHit = (&'static str, f64, Vec3);

pub fn check(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    let bodies = [
        Shape::Cube.at([-3.0, 0.0, 0.0]),
        Shape::BentArm.at([0.0; 3]),
        Shape::Ring.at([5.0, 0.0, 0.0]),
    ];
    let down = |x, z, radius| Probe::sphere([x, 3.0, z], [x, -3.0, z], radius);
    let across = Probe::ray([-9.0, 0.7, 0.03], [9.0, 0.7, 0.03]);
    let probes: [(&str, Probe, Option<ExpectedHit>); 6] = [
        (
            "a ray on a face",
            down(-3.1, 0.2, 0.0),
            Some(("cube", 2.5, Vec3::Y)),
        ),
        (
            "a sphere on a face",
            down(-3.1, 0.2, 0.25),
            Some(("cube", 2.25, Vec3::Y)),
        ),
        // Its centre passes 0.3 beside the edge, so it stops 0.4 above it.
        (
            "a sphere on an edge",
            down(-2.2, 0.1, 0.5),
            Some(("cube", 2.1, Vec3::new(0.6, 0.8, 0.0))),
        ),
        (
            "a ray on a bent arm",
            across,
            Some(("forearm", 9.9, Vec3::NEG_X)),
        ),
        ("a ray through a ring", down(5.0, 0.1, 0.0), None),
        ("a sphere through a ring", down(5.0, 0.0, 0.35), None),
    ];
    fixture.set(Mode::Exact, &bodies)?;
    fixture.world.cast(&probes.map(|(_, probe, _)| probe))?;
    let report = fixture.world.test()?;
    for (index, (name, _, touch)) in probes.into_iter().enumerate() {
        results.add_check(Mode::Exact, name, judge(&report.probes()[index], touch));
    }
    Ok(())
}

fn judge(result: &ProbeResult, touch: Option<ExpectedHit>) -> Result<(), String> {
    let Some((bone, distance, normal)) = touch else {
        return expect("the result", result, &ProbeResult::Miss);
    };
    let is_right = matches!(result, ProbeResult::Hit(hit)
        if hit.bone.name() == bone
            && (hit.distance - distance).abs() < TOLERANCE.into()
            && normal.abs_diff_eq(hit.normal.into(), TOLERANCE));
    let fault = format!("the result is {result:?}, not {bone} after {distance} facing {normal}");
    fault_unless(is_right, fault)
}
