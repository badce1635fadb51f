//! The walks, and what is measured of each. Lengths are in metres.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::DVec3;
use occlide::{Axes, Report, Result, Verdict};

use crate::yard::{ON_THE_GROUND, SLOPE, WALL, Yard};

/// The way that a character walks in a frame.
const PACE: f64 = 0.025;
const FRAME_SECONDS: f64 = 1.0 / 60.0;
const OUT_OF_THE_WAY: (DVec3, f32) = (DVec3::new(0.0, 50.0, 0.0), 0.0);
/// An overlap that lasts this many frames is given up.
const PATIENCE: usize = 60;

pub struct AtWall {
    /// From peak to peak, since it first stopped.
    pub shake: f64,
    #[cfg_attr(not(test), expect(dead_code))]
    pub last: Report,
}

/// Its pose is held, since a foot that swings against a wall would move it by right.
pub fn walk_into_wall(yard: &mut Yard) -> Result<AtWall> {
    let start = (DVec3::X * (WALL + 2.5), -FRAC_PI_2);
    yard.start(ON_THE_GROUND, [start, OUT_OF_THE_WAY])?;
    pose(yard, 0, 0.0)?;
    let (mut stopped, mut last) = (Vec::new(), Report::default());
    for _ in 0..160 {
        let before = yard.position(0)?.x;
        last = yard.frame([DVec3::NEG_X * PACE, DVec3::ZERO])?;
        let now = yard.position(0)?.x;
        if !stopped.is_empty() || before - now < 0.999 * PACE {
            stopped.push(now);
        }
    }
    let [low, high] = [f64::min, f64::max].map(|pick| stopped.iter().copied().reduce(pick));
    let shake = high
        .zip(low)
        .map_or(f64::INFINITY, |(high, low)| high - low);
    Ok(AtWall { shake, last })
}

pub struct Parting {
    /// The most frames that any pair was found in each other.
    pub frames: usize,
    #[cfg_attr(not(test), expect(dead_code))]
    pub lowest: f64,
}

/// Stands the two in each other 30 times, in poses and places that are drawn by chance.
pub fn part_overlaps(yard: &mut Yard) -> Result<Parting> {
    let (mut random, [a, b]) = (fastrand::Rng::with_seed(1), yard.characters);
    let (mut overlaps, mut frames, mut lowest) = (0, 0, 0.0_f64);
    while overlaps < 30 {
        let offset = DVec3::new(random.f64() - 0.5, 0.0, random.f64() - 0.5) * 0.8;
        let places = [DVec3::ZERO, offset].map(|place| (place, random.f32() * TAU));
        yard.start(ON_THE_GROUND, places)?;
        for character in 0..2 {
            pose(yard, character, random.f64() * 4.0)?;
        }
        // It goes on until the reports of the overlap are all in, which might push the two back.
        let (mut frame, mut lasted) = (0, 0);
        while frame <= lasted + yard.lag + 1 && frame < PATIENCE {
            frame += 1;
            if yard.frame([DVec3::ZERO; 2])?.verdict(a, b) != Verdict::Separate {
                lasted = frame;
            }
            lowest = lowest.min(yard.position(0)?.y).min(yard.position(1)?.y);
        }
        overlaps += usize::from(lasted > 0);
        frames = frames.max(lasted);
    }
    Ok(Parting { frames, lowest })
}

/// The two walk head on. It gives the greatest depth that they reach in each other.
pub fn meet(yard: &mut Yard) -> Result<f64> {
    let places = [(DVec3::X * -2.0, FRAC_PI_2), (DVec3::X * 2.0, -FRAC_PI_2)];
    yard.start(ON_THE_GROUND, places)?;
    let ([a, b], mut deepest) = (yard.characters, 0.0_f64);
    for frame in 0..160 {
        for character in 0..2 {
            pose(yard, character, f64::from(frame) * FRAME_SECONDS)?;
        }
        let report = yard.frame([DVec3::X * PACE, DVec3::NEG_X * PACE])?;
        let penetration = report.pair(a, b).and_then(|pair| pair.penetration.as_ref());
        deepest = deepest.max(penetration.map_or(0.0, |one| one.depth));
    }
    Ok(deepest)
}

pub struct Climb {
    pub height: f64,
    pub deepest: f64,
}

/// One walks from the floor onto the slope, while its weight pulls it down.
pub fn climb(yard: &mut Yard) -> Result<Climb> {
    let start = (DVec3::new(SLOPE - 2.0, 0.1, 0.0), FRAC_PI_2);
    yard.start(Axes::All, [start, OUT_OF_THE_WAY])?;
    pose(yard, 0, 0.0)?;
    let mut deepest = 0.0_f64;
    for _ in 0..240 {
        let report = yard.frame([DVec3::new(PACE, -0.01, 0.0), DVec3::ZERO])?;
        let own = (report.pairs().iter()).filter(|pair| pair.b == yard.characters[0]);
        let depths = own.filter_map(|pair| Some(pair.penetration.as_ref()?.depth));
        deepest = depths.fold(deepest, f64::max);
    }
    let height = yard.position(0)?.y;
    Ok(Climb { height, deepest })
}

/// Plays a walk, or else the first clip, if the model has any.
fn pose(yard: &mut Yard, character: usize, seconds: f64) -> Result<()> {
    let actor = yard.characters[character];
    let model = yard.world.model(actor)?;
    match model.find_clip("Walk").or_else(|_| model.find_clip(0)) {
        Ok(clip) => yard.world.play_looped(actor, clip, seconds),
        Err(_) => Ok(()),
    }
}
