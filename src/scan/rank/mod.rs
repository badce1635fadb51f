//! Ranks the clashes of a take by how much they matter to a viewer.
//!
//! A clash is measured where its curve is longest, and in at most three other frames that may be
//! worse. So the cost follows the number of clashes, and not their length.

pub(super) mod depth;
pub(super) mod events;
pub(super) mod measure;
pub(super) mod visibility;

use std::collections::BTreeMap;

use glam::DVec3;

use self::depth::DepthBatch;
use self::measure::Measurer;
use self::visibility::{VisibilityBatch, points_along};
use super::cpu_skinning::PosedScene;
use super::filter::subject::Subject;
use super::filter::{CrossingFilter, length};
use super::options::game_camera::ResolvedViewer;
use super::track::anchors;
use super::track::runs::{Anchors, KeptFrame, Run};
use super::track::takes::Take;
use crate::error::Result;
use crate::report::Crossing;
use crate::world::World;

/// A drift of less than this share of the height has changed nothing that could be seen.
const STILL: f32 = 0.005;
/// Another frame is the worst only if it is this many times as severe.
const WORSE: f64 = 1.25;
/// Where less of a clash shows than this, frames in which more may show are tried.
const MOSTLY_VISIBLE: f64 = 0.5;
/// A crossing of the rest pose is no worse while it stays within this factor and this share of the height.
const REST_DEPTH: (f64, f64) = (1.25, 0.005);
const REST_SIZE: (f64, f64) = (2.0, 0.05);
/// A depth counts up to this share of its curve's length. A short curve on a deep overlap is only the
/// fringe of a crease or of another clash.
const DEPTH_PER_LENGTH: f64 = 0.4;
/// A calf in a thigh looks like flesh that gives, so it keeps only this share of its severity.
const FOLD: f64 = 0.4;

/// What has been measured of a clash.
#[derive(Clone, Copy, Default)]
pub struct Rank {
    pub worst_frame: u32,
    /// `None` if no buried point was found.
    pub depth: Option<f64>,
    pub visible: f64,
    pub severity: f64,
    pub at_rest: bool,
}

/// What crosses within each actor while it plays no clip.
#[derive(Default)]
pub struct RestCrossings {
    pub anchors: BTreeMap<Subject, Anchors>,
    /// Each subject's size and depth.
    extents: BTreeMap<Subject, [f64; 2]>,
}

impl RestCrossings {
    /// `posed` holds the actors at rest, in which they have these curves.
    pub fn new(
        world: &mut World,
        posed: &mut PosedScene,
        filter: &CrossingFilter,
        curves: BTreeMap<Subject, Vec<Crossing>>,
    ) -> Result<Self> {
        let (mut rest, mut batch) = (Self::default(), DepthBatch::default());
        for (subject, curve) in curves {
            if subject.parts.is_some() {
                (rest.anchors).insert(subject, anchors(posed, filter, subject, &curve)?);
                (rest.extents).insert(subject, [curve.iter().map(length).sum(), 0.0]);
                let copies =
                    filter.copies_for_depth(&mut posed.actors, &posed.spawned, subject, &curve)?;
                batch.add(world, copies)?;
            }
        }
        for ([_, depth], found) in rest.extents.values_mut().zip(batch.finish(world)?) {
            *depth = found.map_or(0.0, |found| found.depth);
        }
        Ok(rest)
    }

    /// How much of a size and a depth the rest pose does not have, unless they are no worse than its own.
    fn excess(&self, subject: Subject, [size, depth]: [f64; 2], height: f64) -> Option<[f64; 2]> {
        let Some(&[own_size, own_depth]) = self.extents.get(&subject) else {
            return Some([size, depth]);
        };
        let exceeds = |now, then: f64, (factor, share)| now > then.mul_add(factor, share * height);
        (exceeds(size, own_size, REST_SIZE) || exceeds(depth, own_depth, REST_DEPTH))
            .then_some([size - own_size, depth - own_depth].map(|excess| excess.max(0.0)))
    }
}

/// From 0 to 100. `depth` and `size` are shares of the character's height.
///
/// Each factor rises towards 1. None reaches 0, so that hidden clashes still have an order.
fn severity(visible: f64, depth: f64, size: f64, seconds: f64) -> f64 {
    let rising = |value: f64, half_way: f64| value / (value + half_way);
    let seen = 0.02 + 0.98 * visible;
    // Skin that pokes through an outfit has next to no depth, but a long outline.
    let large = 0.01 + 0.99 * rising(depth + 0.03 * size, 0.06);
    let lasting = 0.3 + 0.7 * rising(seconds, 0.2);
    100.0 * seen * large * lasting
}

/// A run's index, and one of its frames.
type RunFrame<'a> = (usize, &'a KeptFrame);

/// A frame of a run whose depth is known, and whose visibility is not yet.
#[derive(Clone, Copy)]
struct Measured<'a> {
    run_frame: RunFrame<'a>,
    depth: Option<f64>,
    height: f64,
}

/// What ranks the runs of one take.
pub struct Ranker<'a> {
    pub filter: &'a CrossingFilter,
    pub rest: &'a RestCrossings,
    pub viewer: Option<ResolvedViewer>,
    pub take: &'a Take,
    pub runs: &'a [(Subject, Run)],
}

impl<'a> Ranker<'a> {
    /// One rank for each run. `posed` holds the take's actors.
    pub fn rank(&self, world: &mut World, posed: &mut PosedScene) -> Result<Vec<Rank>> {
        let firsts = (self.runs.iter()).map(|(subject, run)| match subject.is_floor {
            true => &run.farthest,
            false => &run.longest,
        });
        let mut ranks = vec![Rank::default(); self.runs.len()];
        for (index, rank) in self.measure(world, posed, firsts.enumerate(), |_, _| true)? {
            ranks[index] = rank;
        }

        let others = ranks.iter().enumerate().flat_map(|(index, first)| {
            (self.other_frames(index, first).into_iter()).map(move |kept| (index, kept))
        });
        let to_beat = Vec::from_iter(ranks.iter().map(|first| WORSE * first.severity));
        let is_worse = |index: usize, rank: Rank| rank.severity > to_beat[index];
        for (index, rank) in self.measure(world, posed, others, is_worse)? {
            if is_worse(index, rank) && rank.severity > ranks[index].severity {
                ranks[index] = rank;
            }
        }
        Ok(ranks)
    }

    /// The frames of a run that may be worse than the one that was measured first.
    fn other_frames(&self, index: usize, first: &Rank) -> Vec<&'a KeptFrame> {
        let (subject, run) = &self.runs[index];
        let height = self.filter.parts(subject.actors[0]).height();
        let has_moved = run.farthest.drift > STILL * height;
        let mut frames = Vec::from_iter(has_moved.then_some(&run.farthest));
        // To a game's camera, a clash that stays as it is may still turn into view.
        let may_show_more = first.visible < MOSTLY_VISIBLE && (has_moved || self.viewer.is_some());
        if may_show_more && !first.at_rest && !subject.is_floor {
            frames.extend(run.quartiles());
        }
        frames.retain(|kept| kept.frame != first.worst_frame);
        frames.sort_by_key(|kept| kept.frame);
        frames.dedup_by_key(|kept| kept.frame);
        frames
    }

    /// Ranks each frame, and gives it with its run's index. Those that would not matter even in full view are left out.
    fn measure(
        &self,
        world: &mut World,
        posed: &mut PosedScene,
        run_frames: impl Iterator<Item = RunFrame<'a>>,
        matters: impl Fn(usize, Rank) -> bool,
    ) -> Result<Vec<(usize, Rank)>> {
        let moment = |&run_frame @ (index, _): &RunFrame| {
            (
                self.seconds(run_frame).to_bits(),
                self.runs[index].0.actors[0],
            )
        };
        let mut run_frames = Vec::from_iter(run_frames);
        run_frames.sort_by_key(moment);
        let mut all = self.with_depths(world, posed, run_frames, &matters)?;
        all.retain(|&one| matters(one.run_frame.0, self.weigh(one, 1.0)));

        let mut batch = VisibilityBatch::default();
        for together in all.chunk_by(|one, next| moment(&one.run_frame) == moment(&next.run_frame))
        {
            let (seconds, actor) = moment(&together[0].run_frame);
            let mut measurer = Measurer::new(posed, self.filter, f64::from_bits(seconds), actor)?;
            for (index, kept) in together.iter().map(|one| one.run_frame) {
                let (subject, ref run) = self.runs[index];
                let points = match run.touch_between_frames() {
                    Some((_, point)) => vec![DVec3::from(point)],
                    None => points_along(&kept.curve),
                };
                measurer.queue_visibility((world, &mut batch), subject, &points, self.viewer)?;
            }
        }
        let seen = all.into_iter().zip(batch.finish(world)?);
        Ok((seen.map(|(one, visible)| (one.run_frame.0, self.weigh(one, visible)))).collect())
    }

    /// The time of a run's frame, or of its touch if that is all there is to it.
    fn seconds(&self, (index, kept): RunFrame) -> f64 {
        let touch = self.runs[index].1.touch_between_frames();
        (self.take).seconds_at(touch.map_or(kept.frame.into(), |(at, _)| at))
    }

    /// Gives each frame its depth. Those that would not matter at any depth are left out.
    fn with_depths(
        &self,
        world: &mut World,
        posed: &mut PosedScene,
        run_frames: Vec<RunFrame<'a>>,
        matters: impl Fn(usize, Rank) -> bool,
    ) -> Result<Vec<Measured<'a>>> {
        let (mut all, mut batch) = (Vec::new(), DepthBatch::default());
        for run_frame @ (index, kept) in run_frames {
            let (subject, ref run) = self.runs[index];
            let seconds = self.seconds(run_frame);
            let height =
                Measurer::new(posed, self.filter, seconds, subject.actors[0])?.height(subject)?;
            let with = |depth| Measured {
                run_frame,
                depth,
                height: height.into(),
            };
            if subject.is_floor {
                all.push(with(Some(kept.drift.into())));
            } else if run.touch_between_frames().is_some() {
                all.push(with(Some(0.0)));
            } else if matters(index, self.weigh(with(Some(f32::MAX.into())), 1.0)) {
                let (actors, spawned) = (&mut posed.actors, &posed.spawned);
                let copies =
                    (self.filter).copies_for_depth(actors, spawned, subject, &kept.curve)?;
                batch.add(world, copies)?;
                all.push(with(None));
            }
        }
        let asked = all.iter_mut().filter(|one| one.depth.is_none());
        for (one, found) in asked.zip(batch.finish(world)?) {
            one.depth = found.map(|found| found.depth);
        }
        Ok(all)
    }

    fn weigh(
        &self,
        Measured {
            run_frame: (index, kept),
            depth,
            height,
        }: Measured,
        visible: f64,
    ) -> Rank {
        let (subject, run) = &self.runs[index];
        let size = kept.curve.iter().map(length).sum::<f64>();
        let is_within = subject.parts.filter(|_| !subject.is_floor);
        let is_fold =
            is_within.is_some_and(|parts| self.filter.parts(subject.actors[0]).are_hinged(parts));
        let most_depth = is_within.map_or(f64::INFINITY, |_| DEPTH_PER_LENGTH * size);
        let frames = f64::from(run.frames.end() - run.frames.start() + 1);
        let excess = (self.rest).excess(*subject, [size, depth.unwrap_or(0.0)], height);
        let severity = excess.map(|[size, depth]| {
            let depth = depth.min(most_depth);
            severity(
                visible,
                depth / height,
                size / height,
                frames / self.take.fps(),
            )
        });
        Rank {
            worst_frame: kept.frame,
            depth,
            visible,
            severity: severity.unwrap_or(0.0) * if is_fold { FOLD } else { 1.0 },
            at_rest: excess.is_none(),
        }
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
