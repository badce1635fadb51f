//! Crowds, where many threads share the lists: balls with known answers, and characters run twice.

use std::f32::consts::TAU;
use std::time::Instant;

use anyhow::{Context, Result};
use glam::{DVec3, Quat};
use occlide::{ActorId, Bone, Pair, Report, SignedDistance, Verdict, World};

use super::fixture::{Fixture, Mode, Shape};
use super::results::{CrowdTiming, SelfTestResults, expect, expect_that, verdict_if};

/// Balls whose gap or overlap is smaller may go either way: they have facets, and views have pixels.
const UNCLEAR: f64 = 0.04;
const FRAMES: u32 = 6;
const FRAME_SECONDS: f64 = 1.0 / 60.0;
const SWEEP_SECONDS: f64 = 0.1;
/// For each actor, in a frame of signed distances.
const POINTS: usize = 200;

/// Actors along a side of each square crowd. A software driver is slow at all but the verdicts of `exact`.
fn side(mode: Mode) -> u32 {
    match mode {
        Mode::Exact | Mode::YesOrNo => 16,
        Mode::Fitted | Mode::Sweep | Mode::Distance => 5,
        Mode::Depth | Mode::SelfCollision | Mode::SignedDistance | Mode::Parts => 3,
        Mode::Basic | Mode::Volume => 2,
    }
}

/// Each actor's place on a grid of this spacing, nudged, and its heading. They are the same in every run.
fn places(mode: Mode, spacing: f64) -> impl Iterator<Item = (DVec3, Quat)> {
    let mut dice = fastrand::Rng::with_seed(1);
    let side = side(mode);
    (0..side * side).map(move |index| {
        let place = DVec3::new((index % side).into(), 0.0, (index / side).into()) * spacing;
        let nudge = DVec3::new(dice.f64(), dice.f64() / 4.0, dice.f64()) / 2.0;
        (place + nudge, Quat::from_rotation_y(TAU * dice.f32()))
    })
}

/// Two balls collide if their centres are less than a unit apart.
pub fn check_balls(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    for mode in Mode::OF_VERDICTS {
        let places: Vec<_> = places(mode, 0.9).collect();
        let balls = places
            .iter()
            .map(|&(centre, turn)| Shape::Ball.at(centre.into()).turned(turn));
        let actors = fixture.set(mode, &Vec::from_iter(balls))?;
        let report = fixture.world.test()?;
        let is_wrong = |&(a, b): &(usize, usize)| {
            let gap = places[a].0.distance(places[b].0) - 1.0;
            gap.abs() > UNCLEAR && report.verdict(actors[a], actors[b]) != verdict_if(gap < 0.0)
        };
        let pairs = (0..actors.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let wrong = pairs.filter(is_wrong).count();
        let outcome = expect("the number of wrong pairs", wrong, 0);
        results.add_check(mode, "a crowd of balls", outcome);
    }
    Ok(())
}

/// Plays a packed crowd one frame at a time, and again with the ring full. A race between threads,
/// or between frames, shows as a difference.
pub fn check_repeatable_and_time(
    fixture: &mut Fixture,
    results: &mut SelfTestResults,
) -> Result<()> {
    // Parts take the kernels of depth, and the characters have none set.
    for mode in Mode::ALL.into_iter().filter(|&mode| mode != Mode::Parts) {
        let characters = [Shape::Knight, Shape::Dragon].into_iter().cycle();
        let bodies = (places(mode, 1.0).zip(characters))
            .map(|((place, turn), shape)| shape.at(place.into()).turned(turn));
        let actors = fixture.set(mode, &Vec::from_iter(bodies))?;
        let world = &mut fixture.world;
        world.settings_mut().timestamps = true;

        // The first run grows the lists, so that no frame of the others is left untested.
        one_at_a_time(world, mode, &actors)?;
        let start = Instant::now();
        let alone = one_at_a_time(world, mode, &actors)?;
        let timing = CrowdTiming::new(mode, actors.len(), start.elapsed(), &alone);
        let overlapped = with_a_full_ring(world, mode, &actors)?;

        let differs = |(one, other): &(&Report, &Report)| {
            !answers(one).eq(answers(other)) || !signed_distances(one).eq(signed_distances(other))
        };
        let differing = alone.iter().zip(&overlapped).filter(differs).count();
        let is_answered = |report: &Report| {
            let has_answers = match mode {
                Mode::SignedDistance => signed_distances(report).any(|one| one.distance < 0.0),
                _ => report.pairs().iter().any(|pair| has_answer(mode, pair)),
            };
            report.is_complete() && has_answers
        };
        let are_answered = alone.iter().all(is_answered);
        let outcome = expect_that("each frame is complete and has answers", are_answered)
            .and(expect("the number of frames that differ", differing, 0));
        results.add_check(mode, "a crowd of characters, twice", outcome);
        results.timings.push(timing);
    }
    Ok(())
}

/// Whether a pair has what this mode is meant to find.
fn has_answer(mode: Mode, pair: &Pair) -> bool {
    match mode {
        Mode::Sweep => pair.impact.is_some(),
        Mode::Distance => pair.near.is_some(),
        Mode::Depth => pair.penetration.is_some(),
        Mode::Volume => pair.overlap.is_some(),
        Mode::SelfCollision => pair.a == pair.b && !pair.contacts.is_empty(),
        _ => pair.verdict == Verdict::Colliding,
    }
}

/// Each pair, with only the bones of its contacts. Which crossing stands for two bones depends on the frames before.
fn answers(report: &Report) -> impl Iterator<Item = (Pair, Vec<[Bone; 2]>)> {
    report.pairs().iter().cloned().map(|mut pair| {
        let contacts = std::mem::take(&mut pair.contacts).into_iter();
        (pair, contacts.map(|one| [one.bone_a, one.bone_b]).collect())
    })
}

fn signed_distances(report: &Report) -> impl Iterator<Item = &SignedDistance> {
    (0..)
        .map_while(|set| report.signed_distances(set))
        .flatten()
}

/// Asks about points that are strewn through an actor's box.
fn ask_about_points(world: &mut World, actor: ActorId) -> occlide::Result<()> {
    let [min, max] = world.bounds(actor)?.unwrap_or_default().map(DVec3::from);
    let mut dice = fastrand::Rng::with_seed(2);
    let point = |_| (min + (max - min) * DVec3::new(dice.f64(), dice.f64(), dice.f64())).into();
    let points: Vec<[f64; 3]> = (0..POINTS).map(point).collect();
    world.ask_signed_distances(actor, &points).map(drop)
}

fn pose(world: &mut World, mode: Mode, actors: &[ActorId], frame: u32) -> occlide::Result<()> {
    // A frame that met a full ring is posed again.
    world.clear_probes();
    (0..).zip(actors).try_for_each(|(index, &actor)| {
        let time = f64::from(index) * 0.37 + f64::from(frame) * FRAME_SECONDS;
        if mode == Mode::Sweep {
            world.play_looped(actor, "Walk", time)?;
            world.start_motion(actor)?;
            return world.play_looped(actor, "Walk", time + SWEEP_SECONDS);
        }
        world.play_looped(actor, "Walk", time)?;
        match mode {
            Mode::SignedDistance => ask_about_points(world, actor),
            _ => Ok(()),
        }
    })
}

fn one_at_a_time(
    world: &mut World,
    mode: Mode,
    actors: &[ActorId],
) -> occlide::Result<Vec<Report>> {
    let test = |frame| pose(world, mode, actors, frame).and_then(|()| world.test());
    (0..FRAMES).map(test).collect()
}

fn with_a_full_ring(world: &mut World, mode: Mode, actors: &[ActorId]) -> Result<Vec<Report>> {
    let mut submitted = Vec::new();
    let mut reports = Vec::new();
    while reports.len() < FRAMES as usize {
        let next = submitted.len() as u32;
        if next < FRAMES {
            pose(world, mode, actors, next)?;
            if let Some(frame) = world.submit()? {
                submitted.push(frame);
                continue;
            }
        }
        world.wait(submitted[reports.len()])?;
        reports.push(
            world
                .poll()?
                .context("a frame that has run gave no report")?,
        );
    }
    Ok(reports)
}
