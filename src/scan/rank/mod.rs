//! Ranks the clashes of a take by how much they matter to a viewer.
//!
//! A clash is measured where its curve is longest, and in at most three other frames that may be
//! worse. So the cost follows the number of clashes, and not their length.

mod cells;
pub(super) mod depth;
pub(super) mod events;
pub(super) mod fault;
pub(super) mod figures;
pub(super) mod hidden_creases;
pub(super) mod rest;
mod severity;
pub(super) mod visibility;
mod wrong_surface;

use glam::{DVec3, Vec3A};

use self::depth::DepthBatch;
use self::fault::Fault;
use self::figures::Figures;
use self::rest::RestCrossings;
use self::severity::Measures;
use self::visibility::{Glimpse, VisibilityBatch, eyes_around};
use super::filter::subject::Subject;
use super::filter::{CrossingFilter, length};
use super::findings::{Kind, Rank};
use super::options::game_camera::ResolvedViewer;
use super::track::runs::{KeptFrame, Run};
use super::track::takes::Take;
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::sight::skinned::{PosedScene, centre_of};
use crate::world::World;

/// A drift of less than this share of the height has changed nothing that could be seen.
const STILL: f32 = 0.005;
/// Another frame is the worst only if it is this many times as severe.
const WORSE: f64 = 1.25;
/// Where less of a clash shows than this, frames in which more may show are tried.
const MOSTLY_VISIBLE: f64 = 0.5;

/// A run's index, and one of its frames.
type RunFrame<'a> = (usize, &'a KeptFrame);

/// A frame of a run whose wrong surface is known.
#[derive(Clone, Copy)]
struct Measured<'a> {
    run_frame: RunFrame<'a>,
    kind: Kind,
    height: f64,
    /// Of that surface.
    area: f64,
    place: Option<DVec3>,
    seen: Glimpse,
    visible: f64,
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
        let severity = |one: &Measured| self.weigh(one).severity();
        let firsts = (self.runs.iter()).map(|(subject, run)| match subject.is_floor {
            true => &run.farthest,
            false => &run.longest,
        });
        let mut worst = self.measure(world, posed, firsts.enumerate(), |_| true)?;
        worst.sort_by_key(|one| one.run_frame.0);

        let to_beat = Vec::from_iter(worst.iter().map(|first| WORSE * severity(first)));
        let is_worse = |one: &Measured| severity(one) > to_beat[one.run_frame.0];
        // What is mostly in view shows more only by being larger.
        let areas_to_beat =
            Vec::from_iter(
                worst
                    .iter()
                    .map(|first| match first.visible < MOSTLY_VISIBLE {
                        true => 0.0,
                        false => WORSE * first.area,
                    }),
            );
        let may_be_worse =
            |one: &Measured| one.area > areas_to_beat[one.run_frame.0] && is_worse(one);
        let others = Vec::from_iter(worst.iter().flat_map(|first| self.other_frames(first)));
        for other in self.measure(world, posed, others.into_iter(), may_be_worse)? {
            let so_far = &mut worst[other.run_frame.0];
            if is_worse(&other) && severity(&other) > severity(so_far) {
                *so_far = other;
            }
        }
        let depths = self.depths(world, posed, &worst)?;
        Ok((worst
            .iter()
            .zip(depths)
            .map(|(one, depth)| self.rank_of(one, depth)))
        .collect())
    }

    /// The frames of a run that may be worse than the one that was measured first.
    fn other_frames(&self, first: &Measured<'a>) -> Vec<RunFrame<'a>> {
        let (index, measured) = first.run_frame;
        let (subject, run) = &self.runs[index];
        let height = self.filter.parts(subject.actors[0]).height();
        let has_moved = run.farthest.drift > STILL * height;
        let mut frames = Vec::from_iter(has_moved.then_some(&run.farthest));
        // To a game's camera, a clash that stays as it is may still turn into view.
        let may_show_more = first.visible < MOSTLY_VISIBLE && (has_moved || self.viewer.is_some());
        if may_show_more && !subject.is_floor {
            frames.extend(run.quartiles());
        }
        frames.retain(|kept| kept.frame != measured.frame);
        frames.sort_by_key(|kept| kept.frame);
        frames.dedup_by_key(|kept| kept.frame);
        frames.into_iter().map(|kept| (index, kept)).collect()
    }

    /// Looks at each frame. Those that would not matter even in full view are left out.
    fn measure(
        &self,
        world: &mut World,
        posed: &mut PosedScene,
        run_frames: impl Iterator<Item = RunFrame<'a>>,
        matters: impl Fn(&Measured) -> bool,
    ) -> Result<Vec<Measured<'a>>> {
        let moment = |&run_frame @ (index, _): &RunFrame| {
            let (subject, seconds) = (self.runs[index].0, self.seconds(run_frame));
            (seconds.to_bits(), subject.actors[0], subject.is_floor)
        };
        let mut run_frames = Vec::from_iter(run_frames);
        run_frames.sort_by_key(moment);
        let (mut all, mut batch) = (Vec::new(), VisibilityBatch::new());
        for together in run_frames.chunk_by(|one, next| moment(one) == moment(next)) {
            posed.set_time(self.seconds(together[0]))?;
            let mut figures = Figures::new(
                self.filter,
                posed.actors_and_ids(),
                self.runs[together[0].0].0,
            )?;
            for &run_frame @ (index, kept) in together {
                let (subject, ref run) = self.runs[index];
                figures.add(posed.actors_and_ids(), subject.actors)?;
                let mut fault = match run.touch_between_frames() {
                    Some((_, point)) => figures.touch(subject, point.into()),
                    None => figures.fault(subject, &kept.curve)?,
                };
                let area = fault.area().into();
                let inner = run.contained.map(|actor| posed.bounds(actor)).transpose()?;
                let in_full_view = Measured {
                    run_frame,
                    kind: fault.kind,
                    height: fault.height.into(),
                    area,
                    place: (fault.place).or(inner.flatten().map(|[min, max]| min.midpoint(max))),
                    seen: Glimpse { curve: 1.0, area },
                    visible: 1.0,
                };
                if matters(&in_full_view) {
                    let (eyes, actors) = self.eyes(posed, &mut figures, subject, &mut fault)?;
                    batch.add(world, &fault, &figures.actors(&actors), &eyes)?;
                    all.push(in_full_view);
                }
            }
        }
        for (one, glimpses) in all.iter_mut().zip(batch.finish(world)?) {
            one.seen = Glimpse::mean(&glimpses);
            one.visible = one.seen.visible(one.kind, one.area, glimpses.len());
        }
        Ok(all)
    }

    /// Where a fault is seen from, and the actors that may hide it: from all around only its own, and from a
    /// game's camera any. The fault loses what that camera leaves out.
    fn eyes(
        &self,
        posed: &mut PosedScene,
        figures: &mut Figures,
        subject: Subject,
        fault: &mut Fault,
    ) -> Result<(Vec<Vec3A>, Vec<usize>)> {
        let Some(viewer) = self.viewer else {
            let eyes = eyes_around(fault, &figures.actors(&subject.actors));
            return Ok((eyes, subject.actors.into()));
        };
        let is_framed = |point: Vec3A| viewer.frames(figures.origin + point.as_dvec3());
        fault.points.retain(|&point| is_framed(point));
        (fault.facets).retain(|facet| is_framed(centre_of(facet.corners)));
        let eye = figures.relative(viewer.position(posed)?);
        let between = Aabb::around(fault.outline()).including(eye);
        Ok((
            vec![eye],
            figures.add_within(posed.actors_and_ids(), between)?,
        ))
    }

    /// The time of a run's frame, or of its touch if that is all there is to it.
    fn seconds(&self, (index, kept): RunFrame) -> f64 {
        let touch = self.runs[index].1.touch_between_frames();
        (self.take).seconds_at(touch.map_or(kept.frame.into(), |(at, _)| at))
    }

    /// For each frame its depth, unless no buried point is found.
    fn depths(
        &self,
        world: &mut World,
        posed: &mut PosedScene,
        all: &[Measured],
    ) -> Result<Vec<Option<f64>>> {
        let mut depths = Vec::from_iter(all.iter().map(|one| {
            let (subject, run) = &self.runs[one.run_frame.0];
            let sunk = subject.is_floor.then_some(one.run_frame.1.drift.into());
            sunk.or(run.touch_between_frames().map(|_| 0.0))
        }));
        let mut asked = Vec::from_iter((0..all.len()).filter(|&index| depths[index].is_none()));
        asked.sort_by_key(|&index| all[index].run_frame.1.frame);
        let mut batch = DepthBatch::default();
        for run_frame @ (index, kept) in asked.iter().map(|&index| all[index].run_frame) {
            posed.set_time(self.seconds(run_frame))?;
            let ((actors, spawned), subject) = (posed.actors_and_ids(), self.runs[index].0);
            let copies = (self.filter).copies_for_depth(actors, spawned, subject, &kept.curve)?;
            batch.add(world, copies)?;
        }
        for (index, found) in asked.into_iter().zip(batch.finish(world)?) {
            depths[index] = found.map(|found| found.depth);
        }
        Ok(depths)
    }

    fn weigh(&self, one: &Measured) -> Measures {
        let (index, kept) = one.run_frame;
        let (subject, run) = &self.runs[index];
        let frames = f64::from(run.frames.end() - run.frames.start() + 1);
        Measures {
            kind: one.kind,
            area: one.seen.area * self.rest.new_share(*subject, one.area) / one.height.powi(2),
            length: kept.curve.iter().map(length).sum::<f64>() / one.height,
            sunk: f64::from(kept.drift) / one.height,
            seconds: frames / self.take.fps(),
        }
    }

    fn rank_of(&self, one: &Measured, depth: Option<f64>) -> Rank {
        let ((index, kept), measures) = (one.run_frame, self.weigh(one));
        let extents = [measures.length * one.height, depth.unwrap_or(0.0)];
        let at_rest = self.rest.has(self.runs[index].0, extents, one.height);
        Rank {
            worst_frame: kept.frame,
            kind: if at_rest { Kind::Rest } else { one.kind },
            point: one.place.map(Into::into),
            depth,
            area: one.seen.area,
            visible: one.visible,
            severity: if at_rest { 0.0 } else { measures.severity() },
            is_minor: !at_rest && measures.is_minor(),
        }
    }
}
