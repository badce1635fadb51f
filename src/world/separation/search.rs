//! Looks for the shortest move that is free, knowing of each move only whether it is.
//!
//! The blocked moves are the Minkowski difference of the actors, which is not convex and may have
//! pockets. So the search samples: first outwards along a few likely directions, then on spheres
//! within the best length so far. A pattern search over directions refines the best of those.

use glam::DVec3;

use crate::error::Result;
use crate::plan::axes::Subspace;

/// Each scouting step is this much longer than the last, on a line, in a plane and in space.
const SCOUT_GROWTH: [f64; 3] = [1.05, 1.2, 1.5];
/// Each sphere's radius as a share of the best length so far, and its number of directions. The
/// last lies beyond it, since a rough direction elsewhere may yet be refined to a better one.
const SPHERES: [(f64, usize); 5] = [(0.3, 16), (0.5, 32), (0.7, 48), (0.9, 56), (1.2, 40)];
/// How many separate ways out are refined, and the angle that makes two of them separate.
const SEEDS: usize = 3;
const SEED_ANGLE: f64 = 0.6;
/// The steps of the pattern search in radians: those for every seed, and then those for the best.
const COARSE_ANGLES: [f64; 2] = [0.4, 0.22];
const FINE_ANGLES: [f64; 4] = [0.22, 0.12, 0.06, 0.03];
/// A step that keeps gaining is taken no more often than this.
const MOST_REPEATS: usize = 12;

/// What the search asks of the actors.
pub(super) trait Oracle {
    /// For each move, nothing if it is blocked, or else the gap that it leaves, up to `margin`.
    fn gaps(&mut self, moves: &[DVec3], margin: f64) -> Result<Vec<Option<f64>>>;
}

/// A move that was found to be free.
#[derive(Clone, Copy)]
struct Exit {
    direction: DVec3,
    length: f64,
}

/// A search from a place that is blocked.
pub(super) struct Search<'a, O> {
    pub oracle: &'a mut O,
    pub space: &'a Subspace,
    /// The gap that is left is at most this.
    pub precision: f64,
    /// No move need be longer.
    pub reach: f64,
}

impl<O: Oracle> Search<'_, O> {
    /// `hints` are unit vectors that may lead out, and `guess` is a move that may be free.
    pub(super) fn run(&mut self, hints: &[DVec3], guess: DVec3) -> Result<Option<DVec3>> {
        let mut exits = self.free(guess.try_normalize(), guess.length())?;
        let mut bound = exits.first().map_or(self.reach, |exit| exit.length);
        exits.extend(self.scout(hints, bound)?);
        if let Some(scouted) = self.take_best(&mut exits)? {
            bound = scouted.length;
            exits.push(scouted);
        }
        if bound > 2.0 * self.precision {
            exits.extend(self.sample_spheres(bound)?);
        }
        let mut best: Option<Exit> = None;
        for _ in 0..SEEDS {
            let Some(seed) = self.take_best(&mut exits)? else {
                break;
            };
            let refined = self.refine(seed, &COARSE_ANGLES)?;
            best = (best.filter(|best| best.length <= refined.length)).or(Some(refined));
        }
        let Some(best) = best else {
            return Ok(None);
        };
        let best = self.refine(best, &FINE_ANGLES)?;
        let tolerance = self.precision / 2.0;
        let best = self.shorten(vec![best], tolerance, tolerance)?;
        self.step_clear(best).map(Some)
    }

    /// Those directions in which a move of this length is free.
    fn free(
        &mut self,
        directions: impl IntoIterator<Item = DVec3>,
        length: f64,
    ) -> Result<Vec<Exit>> {
        let exit = |direction| Exit { direction, length };
        let tried = Vec::from_iter(directions.into_iter().map(exit));
        let moves = Vec::from_iter(tried.iter().map(|exit| exit.direction * length));
        let gaps = self.oracle.gaps(&moves, 0.0)?;
        let free = tried.into_iter().zip(gaps);
        Ok(free.filter_map(|(exit, gap)| gap.map(|_| exit)).collect())
    }

    /// Steps outwards along the hints and the axes, until one of them is free or `bound` long.
    fn scout(&mut self, hints: &[DVec3], bound: f64) -> Result<Vec<Exit>> {
        let mut directions: Vec<DVec3> = Vec::new();
        let projected = hints.iter().filter_map(|&hint| self.space.project(hint));
        for direction in projected.chain(self.space.axes()) {
            if directions.iter().all(|known| known.dot(direction) < 0.9999) {
                directions.push(direction);
            }
        }
        let growth = SCOUT_GROWTH[self.space.dimensions() - 1];
        let mut length = self.precision;
        loop {
            let exits = self.free(directions.iter().copied(), length)?;
            if !exits.is_empty() || length >= bound {
                return Ok(exits);
            }
            length = (length * growth + 2.0 * self.precision).min(bound);
        }
    }

    /// Tries all directions at lengths up to `bound`, and starts again within any that is much shorter.
    fn sample_spheres(&mut self, bound: f64) -> Result<Vec<Exit>> {
        let mut exits = Vec::new();
        for (turn, (share, count)) in SPHERES.into_iter().enumerate() {
            let found = self.free(self.space.spread(count, turn), share * bound)?;
            // One sphere beyond the first find brings other seeds.
            let is_last = !exits.is_empty();
            exits.extend(found);
            if is_last {
                break;
            }
            if !exits.is_empty() && share <= 0.5 && share * bound > 2.0 * self.precision {
                exits.extend(self.sample_spheres(share * bound)?);
                break;
            }
        }
        Ok(exits)
    }

    /// Takes out the exit that shortens most among the shortest, with those that lead the same way.
    fn take_best(&mut self, exits: &mut Vec<Exit>) -> Result<Option<Exit>> {
        let Some(least) = exits.iter().map(|exit| exit.length).reduce(f64::min) else {
            return Ok(None);
        };
        let shortest = exits.iter().copied().filter(|exit| exit.length == least);
        let best = self.shorten(shortest.collect(), least / 8.0, least / 16.0)?;
        exits.retain(|exit| exit.direction.dot(best.direction) < SEED_ANGLE.cos());
        Ok(Some(best))
    }

    /// Shortens some exits of one length together, by doubling steps and then by bisection, and gives
    /// one that lasted. It is blocked within `tolerance` of its end.
    fn shorten(&mut self, mut exits: Vec<Exit>, mut step: f64, tolerance: f64) -> Result<Exit> {
        let mut is_bracketed = false;
        loop {
            let length = exits[0].length;
            step = step.min(length);
            let shorter = if step < length {
                self.free(exits.iter().map(|exit| exit.direction), length - step)?
            } else {
                Vec::new()
            };
            if shorter.is_empty() {
                is_bracketed = true;
            } else {
                exits = shorter;
            }
            if is_bracketed && step <= tolerance.max(self.precision / 2.0) {
                return Ok(exits[0]);
            }
            step *= if is_bracketed { 0.5 } else { 2.0 };
        }
    }

    /// Turns an exit by each angle for as long as that lets it be shorter.
    fn refine(&mut self, mut best: Exit, angles: &[f64]) -> Result<Exit> {
        for (level, &angle) in angles.iter().enumerate() {
            for repeat in 0..MOST_REPEATS {
                // Towards a flat face, a turn by the angle that it is off gains twice this.
                let gain = (best.length * angle * angle / 4.0).max(self.precision / 4.0);
                if gain >= best.length {
                    return Ok(best);
                }
                let ring = self.space.around(best.direction, angle, level + repeat);
                let directions = ring.into_iter().chain([best.direction]);
                let shorter = self.free(directions, best.length - gain)?;
                if shorter.is_empty() {
                    break;
                }
                best = self.shorten(shorter, gain, gain)?;
            }
        }
        Ok(best)
    }

    /// A move that is only just free may touch again when the host rounds it. So this takes
    /// whichever small step from it leaves the widest gap.
    fn step_clear(&mut self, exit: Exit) -> Result<DVec3> {
        let found = exit.direction * exit.length;
        let ring = self.space.around(exit.direction, 1.0, 0);
        let steps = [exit.direction]
            .into_iter()
            .chain(ring)
            .chain([DVec3::ZERO]);
        let moves = Vec::from_iter(steps.map(|step| found + step * self.precision / 2.0));
        let gaps = self.oracle.gaps(&moves, self.precision)?;
        let free = (moves.into_iter().zip(gaps)).filter_map(|(one, gap)| Some((one, gap?)));
        let widest = free.reduce(|best, next| if next.1 > best.1 { next } else { best });
        Ok(widest.map_or(found, |(widest, _)| widest))
    }
}
