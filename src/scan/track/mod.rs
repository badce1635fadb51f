//! Follows the clashes of one take from frame to frame.

pub(super) mod props;
pub(super) mod runs;
pub(crate) mod takes;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3A};

use self::runs::{Anchors, Run, Runs, crossings_by_actors};
use super::filter::floor::Floor;
use super::filter::subject::Subject;
use super::filter::{CrossingFilter, length};
use super::rank::events::EventLinks;
use crate::error::Result;
use crate::report::{Crossing, Report, Verdict};
use crate::scene::Spawned;
use crate::sight::skinned::PosedScene;

/// A curve's middle is taken from about this many of its crossings.
const ANCHORING_CROSSINGS: usize = 16;

/// The clashes of one take, and the frames in which a pair got no answer.
pub struct Tracker<'a> {
    pub clashes: Runs,
    pub untested: Runs,
    pub links: EventLinks,
    pub posed: PosedScene<'a>,
    filter: &'a CrossingFilter,
    floor: Option<Floor>,
    /// Where clashes are to be ranked: the anchors of what crosses in the rest pose.
    rest_anchors: Option<&'a BTreeMap<Subject, Anchors>>,
}

impl<'a> Tracker<'a> {
    pub fn new(
        posed: PosedScene<'a>,
        filter: &'a CrossingFilter,
        floor: Option<Floor>,
        rest_anchors: Option<&'a BTreeMap<Subject, Anchors>>,
    ) -> Self {
        Self {
            clashes: Runs::default(),
            untested: Runs::default(),
            links: EventLinks::default(),
            posed,
            filter,
            floor,
            rest_anchors,
        }
    }

    /// Frames must come in order, each with its time.
    pub fn add(
        &mut self,
        frame: u32,
        seconds: f64,
        report: &Report,
        spawned: &Spawned,
    ) -> Result<()> {
        let curves = self.filter.tracked_curves(report, spawned);
        if self.floor.is_some() || (self.rest_anchors.is_some() && !curves.is_empty()) {
            self.posed.set_time(seconds)?;
        }
        let mut clashes = BTreeMap::new();
        for (subject, curve) in curves {
            let mut run = Run::along(frame, subject, curve, self.filter);
            self.measure_drift(subject, &mut run)?;
            clashes.insert(subject, run);
        }
        self.add_sunk_parts(frame, &mut clashes)?;
        if self.rest_anchors.is_some() {
            self.links.add(&clashes, &self.clashes.open, self.filter);
        }

        let untested = self.add_pairs(frame, report, spawned, &mut clashes);
        self.clashes.advance(clashes);
        self.untested.advance(untested);
        Ok(())
    }

    /// Adds what no crossing of this frame tells: touches on the way to it, and one actor inside
    /// another. It gives the pairs that got no answer.
    fn add_pairs(
        &self,
        frame: u32,
        report: &Report,
        spawned: &Spawned,
        clashes: &mut BTreeMap<Subject, Run>,
    ) -> BTreeMap<Subject, Run> {
        let crossed =
            BTreeSet::from_iter(crossings_by_actors(report, spawned).map(|(both, _)| both));
        let touches = report
            .touches
            .chunk_by(|one, next| one.actors == next.actors);
        let touches = BTreeMap::from_iter(touches.map(|own| (own[0].actors, own)));
        let mut untested = BTreeMap::new();
        for pair in report.pairs() {
            let (Some(a), Some(b)) = (spawned.index_of(pair.a), spawned.index_of(pair.b)) else {
                continue;
            };
            let subject = Subject::between([a, b]);
            if pair.verdict == Verdict::Untested {
                untested.insert(subject, Run::at(frame));
            } else if pair.verdict == Verdict::Colliding && a != b {
                let has_curve = clashes.contains_key(&subject);
                let mut run = clashes.remove(&subject).unwrap_or_else(|| Run::at(frame));
                let touches = touches.get(&[pair.a, pair.b]).copied().unwrap_or_default();
                run.add_touches([a, b], touches, self.filter);
                let has_met = crossed.contains(&[a, b]) || !touches.is_empty();
                let is_inside = (pair.contained.is_some() || !has_met)
                    && self.filter.options.counts_containment();
                if is_inside {
                    run.contained = (pair.contained).and_then(|inner| spawned.index_of(inner));
                }
                if has_curve || is_inside || run.touch.is_some() {
                    clashes.insert(subject, run);
                }
            }
        }
        untested
    }

    fn measure_drift(&mut self, subject: Subject, run: &mut Run) -> Result<()> {
        let Some(at_rest) = self.rest_anchors else {
            return Ok(());
        };
        let now = anchors(&mut self.posed, self.filter, subject, &run.longest.curve)?;
        let so_far = self.clashes.open.get(&subject).and_then(|run| run.anchors);
        let start = at_rest.get(&subject).copied().or(so_far).unwrap_or(now);
        run.anchors = Some(start);
        run.farthest.drift = now[0].distance(start[0]) + now[1].distance(start[1]);
        Ok(())
    }

    fn add_sunk_parts(&mut self, frame: u32, clashes: &mut BTreeMap<Subject, Run>) -> Result<()> {
        let Some(floor) = self.floor else {
            return Ok(());
        };
        for (actor, &id) in self.posed.spawned.ids.iter().enumerate() {
            for (part, sunk) in floor.sunk_parts(&mut self.posed.actors, id, actor, self.filter)? {
                let (subject, depth) = (Subject::below_floor(actor, part), sunk.depth);
                let mut run = Run::along(frame, subject, sunk.into_curve(), self.filter);
                run.farthest.drift = depth;
                clashes.insert(subject, run);
            }
        }
        Ok(())
    }
}

/// Takes a curve back to each side's rest pose, by the bone that weighs most on each crossing.
pub fn anchors(
    posed: &mut PosedScene,
    filter: &CrossingFilter,
    subject: Subject,
    curve: &[Crossing],
) -> Result<Anchors> {
    let mut anchors = [Vec3A::ZERO; 2];
    for (side, anchor) in anchors.iter_mut().enumerate() {
        let parts = filter.parts(subject.actors[side]);
        let actor = posed.placed(subject.actors[side])?;
        let mut total = 0.0;
        for crossing in curve.iter().step_by(curve.len() / ANCHORING_CROSSINGS + 1) {
            let [from, to] = crossing.ends.map(DVec3::from);
            let node = crossing.nodes[side];
            let in_bone = actor
                .placed_node(node)
                .inverse()
                .transform_point3a((from.midpoint(to) - actor.position).as_vec3a());
            *anchor += length(crossing) as f32 * parts.rest_node(node).transform_point3a(in_bone);
            total += length(crossing) as f32;
        }
        *anchor = Some(*anchor / total)
            .filter(|mean| mean.is_finite())
            .unwrap_or_default();
    }
    Ok(anchors)
}
