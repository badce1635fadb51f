//! Cuts the motion of each pair into substeps: spans in which both actors take one straight step.

use std::borrow::Cow;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::path::{Path, Waypoint};
use crate::error::Result;
use crate::limits;
use crate::plan::actor::posed_joints::PosedJoints;
use crate::plan::actor::state::Actor;

/// One span of a pair's motion. Each array holds the start's value, then the end's.
#[derive(Clone, Copy)]
pub(crate) struct Substep {
    /// An index into the plan's pairs.
    pub pair: usize,
    pub fractions: [f64; 2],
    /// The snapshots of `a` and `b`.
    pub snapshots: [[usize; 2]; 2],
    /// The position of `a`.
    pub origins: [DVec3; 2],
    /// From the coordinates of `b` to those of `a`.
    pub offsets: [Vec3; 2],
    /// How far the two together may leave their straight lines.
    pub deviation: f32,
    /// It starts the motion or follows a jump, so one actor may lie inside the other.
    pub starts_afresh: bool,
}

/// The motions of a frame.
///
/// A snapshot is an actor at one moment. The first snapshots are the plan's actors as they are now.
#[derive(Default)]
pub(crate) struct Motions {
    /// One for each actor, or none if nothing moves.
    pub(crate) paths: Vec<Option<Path>>,
    /// Those that start afresh come first, and then the others by time.
    pub substeps: Vec<Substep>,
    /// The further snapshots: an actor's index, and a fraction.
    pub in_between: Vec<(usize, f64)>,
    snapshot_at: FxHashMap<(usize, u64), usize>,
}

/// One actor of a pair.
#[derive(Clone, Copy)]
struct MovingActor<'a> {
    actor: &'a Actor,
    path: Option<&'a Path>,
}

impl<'a> MovingActor<'a> {
    fn waypoints(self) -> &'a [Waypoint] {
        self.path.map_or(&[], |path| &path.waypoints[..])
    }

    /// The step that runs on from a fraction, and how far along it that is.
    fn step_at(self, fraction: f64) -> Option<([&'a Waypoint; 2], f64)> {
        let waypoints = self.waypoints();
        let end = waypoints
            .partition_point(|one| one.fraction <= fraction)
            .min(waypoints.len().checked_sub(1)?);
        let (from, to) = (&waypoints[end - 1], &waypoints[end]);
        Some((
            [from, to],
            (fraction - from.fraction) / (to.fraction - from.fraction),
        ))
    }

    fn position_at(self, fraction: f64) -> DVec3 {
        self.path
            .map_or(self.actor.position, |path| path.position_at(fraction))
    }

    fn corners_at(self, fraction: f64) -> Option<[DVec3; 2]> {
        let position = self.position_at(fraction);
        match self.step_at(fraction) {
            None => self.actor.posed_joints.corners_at(position),
            Some(([on, _], 0.0) | ([_, on], 1.0)) => on.posed_joints.corners_at(position),
            Some((ends, share)) => {
                let [from, to] = ends.map(|end| end.posed_joints.corners_at(position));
                from.zip(to)
                    .map(|(from, to)| [0, 1].map(|corner| from[corner].lerp(to[corner], share)))
            }
        }
    }
}

impl Motions {
    pub(crate) fn new(paths: Vec<Option<Path>>) -> Self {
        Self {
            paths,
            ..Self::default()
        }
    }

    pub(crate) fn path(&self, actor: usize) -> Option<&Path> {
        self.paths.get(actor)?.as_ref()
    }

    /// Finds the substeps in which the boxes of each pair come within `slop` of each other.
    pub(crate) fn cut(
        &mut self,
        actors: &[&Actor],
        pairs: impl Iterator<Item = (usize, [usize; 2])>,
        slop: f32,
    ) -> Result<()> {
        for (pair, indices) in pairs.filter(|(_, [a, b])| a != b) {
            let sides = indices.map(|index| MovingActor {
                actor: actors[index],
                path: self.paths[index].as_ref(),
            });
            if sides.iter().all(|side| side.path.is_none()) {
                continue;
            }
            let mut snapshot_of = |side: usize, fraction: f64| {
                if sides[side].waypoints().is_empty() {
                    return indices[side];
                }
                *(self.snapshot_at.entry((indices[side], fraction.to_bits()))).or_insert_with(
                    || {
                        self.in_between.push((indices[side], fraction));
                        actors.len() + self.in_between.len() - 1
                    },
                )
            };
            for (span, deviation, is_fresh) in spans(sides) {
                let Some(fractions) = overlap_span(sides, span, f64::from(deviation + slop)) else {
                    continue;
                };
                let origins = fractions.map(|fraction| sides[0].position_at(fraction));
                self.substeps.push(Substep {
                    pair,
                    fractions,
                    snapshots: fractions
                        .map(|fraction| [0, 1].map(|side| snapshot_of(side, fraction))),
                    origins,
                    offsets: [0, 1]
                        .map(|end| (sides[1].position_at(fractions[end]) - origins[end]).as_vec3()),
                    deviation,
                    starts_afresh: is_fresh && fractions[0] == span[0],
                });
            }
            limits::check(
                "steps in the motions of a frame's pairs",
                self.substeps.len(),
                limits::PAIRS,
            )?;
        }
        self.sort_substeps();
        Ok(())
    }

    pub(crate) fn sort_substeps(&mut self) {
        // Fractions are not negative, so their bits sort as they do.
        (self.substeps)
            .sort_by_key(|substep| (!substep.starts_afresh, substep.fractions[0].to_bits()));
    }

    pub(crate) fn posed_joints_at<'a>(
        &'a self,
        index: usize,
        actor: &'a Actor,
        fraction: f64,
    ) -> Cow<'a, PosedJoints> {
        match (MovingActor {
            actor,
            path: self.path(index),
        })
        .step_at(fraction)
        {
            None => Cow::Borrowed(&actor.posed_joints),
            Some(([on, _], 0.0) | ([_, on], 1.0)) => Cow::Borrowed(&on.posed_joints),
            Some(([from, to], share)) => {
                Cow::Owned(from.posed_joints.towards(&to.posed_joints, share as f32))
            }
        }
    }
}

/// The spans between the waypoints of both, but for jumps. Each has its deviation, and whether it starts afresh.
fn spans(sides: [MovingActor; 2]) -> Vec<([f64; 2], f32, bool)> {
    let waypoints = sides.iter().flat_map(|side| side.waypoints());
    let mut cuts = Vec::from_iter(waypoints.map(|one| one.fraction).chain([0.0, 1.0]));
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let (mut spans, mut is_fresh) = (Vec::new(), true);
    for &[from, to] in cuts.array_windows() {
        let deviation_of = |side: &MovingActor| {
            side.step_at(from)
                .map_or(Some(0.0), |([_, end], _)| end.deviation)
        };
        let deviation: Option<f32> = sides.iter().map(deviation_of).sum();
        spans.extend(deviation.map(|deviation| ([from, to], deviation, is_fresh)));
        is_fresh = deviation.is_none();
    }
    spans.extend(is_fresh.then_some(([1.0; 2], 0.0, true)));
    spans
}

/// The span, if the two boxes meet in it. Of a long flight it gives only the part in which they do, to spare f32.
fn overlap_span(sides: [MovingActor; 2], span: [f64; 2], margin: f64) -> Option<[f64; 2]> {
    let gaps_at = |fraction| {
        let [[min_a, max_a], [min_b, max_b]] = [
            sides[0].corners_at(fraction)?,
            sides[1].corners_at(fraction)?,
        ];
        let size = min_a.distance(max_a).min(min_b.distance(max_b));
        Some((
            [min_b - max_a - margin, min_a - max_b - margin].map(<[f64; 3]>::from),
            size,
        ))
    };
    let ((first, size), (last, _)) = (gaps_at(span[0])?, gaps_at(span[1])?);
    let (mut enters, mut leaves, mut travel) = (0.0_f64, 1.0_f64, 0.0_f64);
    for (&from, &to) in first.as_flattened().iter().zip(last.as_flattened()) {
        match (from > 0.0, to > 0.0) {
            (true, true) => return None,
            (true, false) => enters = enters.max(from / (from - to)),
            (false, true) => leaves = leaves.min(from / (from - to)),
            (false, false) => {}
        }
        travel = travel.max((to - from).abs());
    }
    let at = |share: f64| (span[0] + share * (span[1] - span[0])).min(span[1]);
    (enters <= leaves).then(|| {
        if travel > size {
            [at(enters), at(leaves)]
        } else {
            span
        }
    })
}
