//! Ranks the clashes of a take by how much they matter to a viewer.
//!
//! A clash is measured in two frames at most: where its curve is longest, and where that has drifted
//! farthest. So the cost follows the number of clashes, and not their length.

use std::collections::BTreeMap;

use glam::DVec3;

use super::figure::Stage;
use super::gauge::Gauge;
use super::runs::{Anchors, Run, Sample, Subject};
use super::sieve::{Sieve, length};
use super::takes::Take;
use super::tracker::anchors;
use super::viewer::Eye;
use super::visibility::{Survey, points_along};
use crate::error::Result;
use crate::report::Crossing;
use crate::world::World;

/// A drift of less than this share of the height has changed nothing that could be seen.
const STILL: f32 = 0.005;
/// The frame that has drifted is the worse one only if it is this many times as deep or as severe.
const WORSE: f64 = 1.25;
/// A crossing of the rest pose is no worse while it stays within this factor and this share of the height.
const REST_DEPTH: (f64, f64) = (1.25, 0.005);
const REST_SIZE: (f64, f64) = (1.5, 0.05);

/// What has been measured of a clash.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    pub worst_frame: u32,
    pub depth: f64,
    pub visible: f64,
    pub severity: f64,
    pub at_rest: bool,
}

/// What crosses within each actor while it plays no clip.
#[derive(Default)]
pub struct RestPose {
    pub anchors: BTreeMap<Subject, Anchors>,
    /// Each subject's size and depth.
    extents: BTreeMap<Subject, [f64; 2]>,
}

impl RestPose {
    /// The stage holds the actors at rest, in which they have these curves.
    pub fn new(
        stage: &mut Stage,
        sieve: &Sieve,
        curves: BTreeMap<Subject, Vec<Crossing>>,
    ) -> Result<Self> {
        let mut rest = Self::default();
        for (subject, curve) in curves {
            if subject.parts.is_some() {
                (rest.anchors).insert(subject, anchors(stage, sieve, subject, &curve)?);
                let depth =
                    Gauge::new(stage, sieve, 0.0, subject.actors[0])?.depth(subject, &curve)?;
                (rest.extents).insert(subject, [curve.iter().map(length).sum(), depth.into()]);
            }
        }
        Ok(rest)
    }

    fn excuses(&self, subject: Subject, [size, depth]: [f64; 2], height: f64) -> bool {
        let is_within =
            |now, then: f64, (factor, share)| now <= then.mul_add(factor, share * height);
        self.extents
            .get(&subject)
            .is_some_and(|&[own_size, own_depth]| {
                is_within(size, own_size, REST_SIZE) && is_within(depth, own_depth, REST_DEPTH)
            })
    }
}

/// From 0 to 100. `depth` and `size` are shares of the character's height.
///
/// Each factor rises towards 1. None reaches 0, so that hidden clashes still have an order.
fn severity(visible: f64, depth: f64, size: f64, seconds: f64) -> f64 {
    let rising = |value: f64, half_way: f64| value / (value + half_way);
    let seen = 0.02 + 0.98 * visible;
    // Skin that pokes through an outfit has next to no depth, but a long outline.
    let large = 0.01 + 0.99 * rising(depth + 0.02 * size, 0.06);
    let lasting = 0.3 + 0.7 * rising(seconds, 0.2);
    100.0 * seen * large * lasting
}

/// One frame of one run that is to be measured.
struct Look<'a> {
    run: usize,
    sample: &'a Sample,
    seconds: f64,
    depth: f64,
    height: f64,
}

/// What ranks the runs of each take.
pub struct Ranker<'a> {
    pub sieve: &'a Sieve,
    pub rest: &'a RestPose,
    pub eye: Option<Eye>,
}

impl Ranker<'_> {
    /// One rank for each run. The stage holds the take's actors.
    pub fn rank<'runs>(
        &self,
        world: &mut World,
        stage: &mut Stage,
        take: &Take,
        runs: &'runs [(Subject, Run)],
    ) -> Result<Vec<Rank>> {
        let look = |run: usize, sample: &'runs Sample| {
            let touch = runs[run].1.touch_between_frames();
            Look {
                run,
                sample,
                seconds: take.seconds_at(touch.map_or(sample.frame.into(), |(frames, _)| frames)),
                depth: 0.0,
                height: 0.0,
            }
        };
        let mut survey = Survey::default();
        let firsts = runs.iter().enumerate().map(|(index, (subject, run))| {
            look(
                index,
                if subject.is_floor {
                    &run.farthest
                } else {
                    &run.longest
                },
            )
        });
        let mut looks = self.measure((world, &mut survey), stage, runs, firsts, |_| true)?;

        let mut first_depths = vec![0.0; runs.len()];
        let mut others = Vec::new();
        for first in &looks {
            first_depths[first.run] = first.depth;
            let (subject, Run { farthest, .. }) = &runs[first.run];
            let height = self.sieve.parts(subject.actors[0]).height();
            if farthest.frame != first.sample.frame && farthest.drift > STILL * height {
                others.push(look(first.run, farthest));
            }
        }
        let is_deeper = |look: &Look| look.depth > WORSE * first_depths[look.run];
        looks.extend(self.measure((world, &mut survey), stage, runs, others, is_deeper)?);

        let mut ranks = vec![None::<Rank>; runs.len()];
        for (look, visible) in looks.iter().zip(survey.finish(world)?) {
            let (subject, run) = &runs[look.run];
            let frames = run.frames.end() - run.frames.start() + 1;
            let size = look.sample.curve.iter().map(length).sum::<f64>();
            let [depth, size] = [look.depth, size].map(|length| length / look.height);
            let at_rest = (self.rest).excuses(*subject, [run.size, look.depth], look.height);
            let severity = severity(visible, depth, size, f64::from(frames) / take.fps());
            let rank = Rank {
                worst_frame: look.sample.frame,
                depth: look.depth,
                visible,
                severity: if at_rest { 0.0 } else { severity },
                at_rest,
            };
            let is_worse = |first: Rank| rank.severity > WORSE * first.severity;
            if ranks[look.run].is_none_or(is_worse) {
                ranks[look.run] = Some(rank);
            }
        }
        Ok(ranks.into_iter().flatten().collect())
    }

    /// Gives each look its depth. Those that are then kept join the survey, in the order of the result.
    fn measure<'a>(
        &self,
        (world, survey): (&mut World, &mut Survey),
        stage: &mut Stage,
        runs: &[(Subject, Run)],
        looks: impl IntoIterator<Item = Look<'a>>,
        keeps: impl Fn(&Look) -> bool,
    ) -> Result<Vec<Look<'a>>> {
        let mut by_moment = BTreeMap::<_, Vec<_>>::new();
        for look in looks {
            let moment = (look.seconds.to_bits(), runs[look.run].0.actors[0]);
            by_moment.entry(moment).or_default().push(look);
        }
        let mut kept = Vec::new();
        for ((seconds, actor), looks) in by_moment {
            let mut gauge = Gauge::new(stage, self.sieve, f64::from_bits(seconds), actor)?;
            for mut look in looks {
                let (subject, ref run) = runs[look.run];
                let curve = &look.sample.curve;
                look.height = gauge.height(subject)?.into();
                look.depth = f64::from(match run.contained {
                    _ if subject.is_floor => look.sample.drift,
                    Some(_) if curve.is_empty() => gauge.depth_inside(subject)?,
                    _ => gauge.depth(subject, curve)?,
                });
                if keeps(&look) {
                    let points = match run.touch_between_frames() {
                        Some((_, point)) => vec![DVec3::from(point)],
                        None => points_along(curve),
                    };
                    gauge.survey((world, survey), subject, &points, self.eye)?;
                    kept.push(look);
                }
            }
        }
        Ok(kept)
    }
}

#[cfg(test)]
mod tests {
    use super::severity;

    #[test]
    fn severity_rises_with_each_of_its_causes() {
        let mut random = fastrand::Rng::with_seed(5);
        let of =
            |[visible, depth, size, seconds]: [f64; 4]| severity(visible, depth, size, seconds);
        for _ in 0..1_000 {
            let causes = [(); 4].map(|()| 0.9 * random.f64().powi(3));
            let mut worse = causes;
            worse[random.usize(..4)] += 0.1;
            assert!(0.0 < of(causes) && of(causes) < of(worse) && of(worse) < 100.0);
        }
    }
}
