//! First touches, distances and depths that follow from geometry.

use std::f32::consts::FRAC_PI_4;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use anyhow::Result;
use glam::{Quat, Vec3};
use occlide::{Pair, Part, PartPair, Verdict};

use super::fixture::Shape::{Ball, BentArm, Cube, Figure, Ring, SwingingArm};
use super::fixture::{Fixture, MARGIN, Mode, PRECISION};
use super::results::{SelfTestResults, expect, expect_that, fault_unless};
use super::shapes::{CHEST, COAT, HAND, figure_with};

pub const ORIGIN: [f64; 3] = [0.0; 3];
/// Each of these motions is about a unit long or more, and may stop three times the precision short.
const FRACTION_TOLERANCE: f64 = 5.0 * PRECISION as f64;
pub const DISTANCE_TOLERANCE: f64 = 1e-4;
/// As a share of the depth.
const DEPTH_TOLERANCE: f64 = 0.05;
/// The balls have facets.
const DIRECTION_TOLERANCE: f32 = 0.1;

/// In each case the second body moves to a position. A touch has its fraction, its normal and the first body's bone.
pub fn check_sweeps(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    // The forearm turns about (1, 0, 0). Its face meets the ball when its axis is 0.2 from the centre.
    let on_diagonal = [1.0 + 0.7 * FRAC_1_SQRT_2, 0.7 * FRAC_1_SQRT_2, 0.0];
    let turn = FRAC_PI_2 / 2.0 - (0.2_f64 / 0.7).asin();
    let behind_forearm = Quat::from_rotation_z(turn as f32) * Vec3::NEG_Y;
    for (name, bodies, end, touch) in [
        (
            "a cube swept right through another",
            [Cube.at(ORIGIN), Cube.at([-2.0, 0.1, 0.2]).scaled(0.2)],
            [2.0, 0.1, 0.2],
            Some((1.4 / 4.0, Vec3::X, "cube")),
        ),
        (
            "a ball swept through a ring",
            [Ring.at(ORIGIN), Ball.at([0.0, 2.0, 0.0]).scaled(0.7)],
            [0.0, -2.0, 0.0],
            None,
        ),
        (
            "an arm that swings through a ball",
            [SwingingArm.at(ORIGIN), Ball.at(on_diagonal).scaled(0.2)],
            on_diagonal,
            Some((turn / FRAC_PI_2, behind_forearm, "forearm")),
        ),
    ] {
        let mover = fixture.set(Mode::Sweep, &bodies)?[1];
        fixture.world.start_motion(mover)?;
        fixture.world.set_position(mover, end)?;
        let outcome = judge_only_pair(fixture, |pair| {
            let Some((fraction, normal, bone)) = touch else {
                return expect("the verdict", pair.verdict, Verdict::Separate);
            };
            let impact = pair.impact.as_ref().ok_or("it has no first touch")?;
            expect_near(
                "the fraction",
                impact.fraction,
                fraction,
                FRACTION_TOLERANCE,
            )?;
            expect_direction("the normal", impact.normal, normal)?;
            expect("the bone", impact.bone_a.name(), bone)
        })?;
        results.add_check(Mode::Sweep, name, outcome);
    }
    Ok(())
}

/// A pair within the margin has its distance and the first body's bone.
pub fn check_distances(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    let on_edge = Cube
        .at([1.5, 0.1, 0.2])
        .turned(Quat::from_rotation_z(FRAC_PI_4));
    let past_margin = f64::from(1.0 + 1.1 * MARGIN) * FRAC_1_SQRT_2;
    for (name, bodies, nearest) in [
        (
            "an edge near a face",
            [Cube.at(ORIGIN), on_edge],
            Some((1.0 - FRAC_1_SQRT_2, "cube")),
        ),
        (
            "a cube near a bent arm",
            [BentArm.at(ORIGIN), Cube.at([0.3, 0.9, 0.0])],
            Some((0.1, "forearm")),
        ),
        (
            "balls just past the margin",
            [Ball.at(ORIGIN), Ball.at([past_margin, past_margin, 0.0])],
            None,
        ),
    ] {
        fixture.set(Mode::Distance, &bodies)?;
        let outcome = judge_only_pair(fixture, |pair| {
            expect("the verdict", pair.verdict, Verdict::Separate)?;
            let Some((distance, bone)) = nearest else {
                return expect("whether they are near", pair.near.is_some(), false);
            };
            let near = pair.near.as_ref().ok_or("it has no distance")?;
            expect_near("the distance", near.distance, distance, DISTANCE_TOLERANCE)?;
            expect("the bone", near.bone_a.name(), bone)
        })?;
        results.add_check(Mode::Distance, name, outcome);
    }
    Ok(())
}

pub fn check_depths(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    for (name, bodies, depth, push) in [
        (
            "a cube sunk into a face",
            [Cube.at(ORIGIN), Cube.at([0.1, 0.55, 0.0]).scaled(0.4)],
            0.15,
            Vec3::Y,
        ),
        (
            "balls sunk into each other",
            [Ball.at(ORIGIN), Ball.at([0.0, 0.0, -0.7])],
            0.3,
            Vec3::NEG_Z,
        ),
        (
            "a bent arm sunk into a cube",
            [BentArm.at(ORIGIN), Cube.at([1.0, 1.3, 0.0])],
            0.2,
            Vec3::Y,
        ),
    ] {
        fixture.set(Mode::Depth, &bodies)?;
        let outcome = judge_only_pair(fixture, |pair| {
            let found = pair.penetration.as_ref().ok_or("it has no depth")?;
            expect_near("the depth", found.depth, depth, DEPTH_TOLERANCE * depth)?;
            expect_direction("the push", found.push, push)
        })?;
        results.add_check(Mode::Depth, name, outcome);
    }
    Ok(())
}

/// In each case one part of a figure moves, and is tested against the chest. One that crosses it has its depth and its push.
pub fn check_parts(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    let actor = fixture.set(Mode::Parts, &[Figure.at(ORIGIN)])?[0];
    let world = &mut fixture.world;
    let chest = Part::of_bones(world.model(actor)?, &[CHEST])?;
    for (name, node, centre, sunk) in [
        ("a hand above its chest", HAND, [0.11, 0.75, 0.02], None),
        (
            "a hand sunk into its chest",
            HAND,
            [0.11, 0.55, 0.02],
            Some((0.15, Vec3::Y)),
        ),
        (
            "a chest out through its coat",
            COAT,
            [-0.2, 0.01, 0.02],
            Some((0.15, Vec3::X)),
        ),
    ] {
        let moved = Part::of_bones(world.model(actor)?, &[node])?;
        world.set_part_pairs(actor, &[PartPair::new(&chest, &moved)?])?;
        world.set_joints(actor, &figure_with(node, centre.into()))?;
        let vertices = world.read_vertices(actor)?;
        let report = world.test()?;
        let triangles = world.model(actor)?.triangles();
        let judge = |pair: &Pair| {
            let Some((depth, push)) = sunk else {
                return expect("the verdict", pair.verdict, Verdict::Separate);
            };
            let found = pair.penetration.as_ref().ok_or("it has no depth")?;
            expect_near("the depth", found.depth, depth, DEPTH_TOLERANCE * depth)?;
            expect_direction("the push", found.push, push)?;
            // What is buried of the chest lies within that depth of its face on the push's side.
            let buried = pair.buried_surface.as_ref().ok_or("nothing is buried")?;
            let corners = buried.whole[0]
                .iter()
                .filter_map(|&index| triangles.get(index as usize));
            let heights = (corners.flatten())
                .map(|&corner| push.as_dvec3().dot(vertices[corner as usize].into()));
            let lowest = heights
                .reduce(f64::min)
                .ok_or("none of the chest is buried")?;
            expect_that("the right side is buried", lowest >= 0.5 - depth)
        };
        let pair = report.part_pairs(actor).first();
        let outcome = pair.map_or_else(|| Err("they were not tested".into()), judge);
        results.add_check(Mode::Parts, name, outcome);
    }
    Ok(())
}

/// Tests the two bodies of the fixture, whose boxes are near enough to make them a pair.
pub fn judge_only_pair(
    fixture: &mut Fixture,
    judge: impl FnOnce(&Pair) -> Result<(), String>,
) -> Result<Result<(), String>> {
    let report = fixture.world.test()?;
    let pair = report.pairs().first();
    Ok(pair.map_or_else(|| Err("they were not tested".into()), judge))
}

pub fn expect_near(what: &str, found: f64, wanted: f64, tolerance: f64) -> Result<(), String> {
    let fault = format!("{what} is {found}, not {wanted}");
    fault_unless((found - wanted).abs() <= tolerance, fault)
}

fn expect_direction(what: &str, found: [f32; 3], wanted: Vec3) -> Result<(), String> {
    let is_right = wanted.abs_diff_eq(found.into(), DIRECTION_TOLERANCE);
    fault_unless(is_right, format!("{what} is {found:?}, not {wanted}"))
}
