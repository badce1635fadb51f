//! Volumes, their gradients and signed distances that follow from geometry. All rest on what is inside an actor.

use std::f64::consts::PI;

use anyhow::Result;
use glam::{DVec3, Vec3};
use occlide::{Overlap, SignedDistance};

use super::fixture::Shape::{Ball, BentArm, Cube, HoledCube};
use super::fixture::{Fixture, Mode};
use super::measures::{DISTANCE_TOLERANCE, ORIGIN, expect_near, judge_only_pair};
use super::results::{SelfTestResults, fault_unless};

/// As a share of the volume, or of the area that its gradient stands for. The balls have facets.
const VOLUME_TOLERANCE: f64 = 0.05;

/// Each case has the volume, and how fast it grows as the second body moves along each axis.
pub fn check_volumes(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    for (name, bodies, volume, growth) in [
        (
            "a cube sunk into a face",
            [Cube.at(ORIGIN), Cube.at([0.1, 0.55, 0.0]).scaled(0.4)],
            0.4 * 0.4 * 0.15,
            DVec3::NEG_Y * 0.4 * 0.4,
        ),
        (
            "balls sunk into each other",
            [Ball.at(ORIGIN), Ball.at([0.0, 0.0, -0.6])],
            // A lens, and the circle in which the two cross.
            PI * (2.0 + 0.6) * 0.4 * 0.4 / 12.0,
            DVec3::Z * PI * (0.5 * 0.5 - 0.3 * 0.3),
        ),
        (
            "a bent arm sunk into a cube",
            [BentArm.at(ORIGIN), Cube.at([1.0, 1.3, 0.0])],
            0.2 * 0.2 * 0.2,
            DVec3::NEG_Y * 0.2 * 0.2,
        ),
        (
            "a cube inside another",
            [Cube.at(ORIGIN), Cube.at([0.1, 0.2, 0.0]).scaled(0.4)],
            0.4 * 0.4 * 0.4,
            DVec3::ZERO,
        ),
    ] {
        let actors = fixture.set(Mode::Volume, &bodies)?;
        let vertices = [
            fixture.world.read_vertices(actors[0])?,
            fixture.world.read_vertices(actors[1])?,
        ];
        let outcome = judge_only_pair(fixture, |pair| {
            let found = pair.overlap.as_ref().ok_or("it has no volume")?;
            let tolerance = VOLUME_TOLERANCE * volume;
            expect_near("the volume", found.volume, volume, tolerance)?;
            judge_gradients(found, &vertices, volume, growth)
        })?;
        results.add_check(Mode::Volume, name, outcome);
    }
    Ok(())
}

/// The gradients must tell what a move of either body does to the volume, and what a swelling of both does.
fn judge_gradients(
    found: &Overlap,
    vertices: &[Vec<[f64; 3]>; 2],
    volume: f64,
    growth: DVec3,
) -> Result<(), String> {
    let gradients =
        |side: usize| (found.gradients[side].iter()).map(|&one| Vec3::from(one).as_dvec3());
    let tolerance = VOLUME_TOLERANCE * growth.length().max(volume.cbrt().powi(2));
    for (side, wanted) in [-growth, growth].into_iter().enumerate() {
        let sum: DVec3 = gradients(side).sum();
        let fault = format!("the gradients of body {side} add up to {sum}, not {wanted}");
        fault_unless(sum.distance(wanted) <= tolerance, fault)?;
    }
    // Euler's theorem: a volume is homogeneous in the vertices, of degree three.
    let moments = (0..2).flat_map(|side| gradients(side).zip(&vertices[side]));
    let swelling: f64 = moments.map(|(one, &vertex)| one.dot(vertex.into())).sum();
    let what = "the volume by its gradients";
    expect_near(what, swelling / 3.0, volume, VOLUME_TOLERANCE * volume)
}

/// Each point has its signed distance, and the nearest point of the surface.
pub fn check_signed_distances(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    let around_a_cube = [
        ([0.8, 0.1, 0.2], 0.3, [0.5, 0.1, 0.2]),
        ([1.0, -1.0, 1.0], 0.75_f64.sqrt(), [0.5, -0.5, 0.5]),
        ([0.1, 0.3, 0.05], -0.2, [0.1, 0.5, 0.05]),
    ];
    let around_the_forearm = [
        ([1.4, 0.8, 0.03], 0.3, [1.1, 0.8, 0.03]),
        ([1.0, 1.2, 0.03], 0.2, [1.0, 1.0, 0.03]),
        ([1.01, 0.7, 0.04], -0.06, [1.01, 0.7, 0.1]),
    ];
    for (name, shape, points) in [
        ("points around a cube", Cube, around_a_cube),
        ("points around a cube with a hole", HoledCube, around_a_cube),
        ("points around a bent arm", BentArm, around_the_forearm),
    ] {
        let actor = fixture.set(Mode::SignedDistance, &[shape.at(ORIGIN)])?[0];
        let world = &mut fixture.world;
        let vertices = world.read_vertices(actor)?;
        let set = world.ask_signed_distances(actor, &points.map(|(point, ..)| point))?;
        let report = world.test()?;
        let triangles = world.model(actor)?.triangles();
        let judge = |(found, (_, distance, nearest)): (&SignedDistance, (_, f64, [f64; 3]))| {
            let own = found.distance.into();
            expect_near("the distance", own, distance, DISTANCE_TOLERANCE)?;
            let corners = triangles.get(found.triangle as usize);
            let weighted = (corners.ok_or("it has no triangle")?.iter()).zip(found.barycentric);
            let point: DVec3 = weighted
                .map(|(&corner, weight)| DVec3::from(vertices[corner as usize]) * f64::from(weight))
                .sum();
            let fault = format!("the nearest point is {point}, not {nearest:?}");
            fault_unless(point.distance(nearest.into()) <= DISTANCE_TOLERANCE, fault)
        };
        let outcome = match report.signed_distances(set) {
            Some(found) => found.iter().zip(points).try_for_each(judge),
            None => Err("they were not tested".into()),
        };
        results.add_check(Mode::SignedDistance, name, outcome);
    }
    Ok(())
}
