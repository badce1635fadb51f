//! Adaptive subdivision: cuts a motion into steps in which every vertex all but keeps to a straight line.
//!
//! A clip is smooth between its keys, so those are the first cuts. Two samples then say how far a step
//! deviates from its line, and it is cut again until that is little enough. The sweep widens the
//! triangles by what remains. A step that no cut makes straight is a jump, and is not swept.

use std::sync::Arc;

use glam::DVec3;

use crate::error::{Error, Result};
use crate::limits;
use crate::model::pose::Pose;
use crate::plan::actor::posed_joints::PosedJoints;
use crate::plan::actor::registry::Actors;
use crate::plan::actor::state::Actor;

/// Where a step is sampled. No whole number of turns is back on its line at both.
const SAMPLES: [f64; 2] = [0.31, 0.72];
/// An arc deviates 1.17 times as far as at those samples, and a jump at either end 1.45 times.
const BEYOND_SAMPLES: f32 = 1.5;
/// The most parts that a step is cut into at once.
const MOST_PARTS: f32 = 4.0;
/// A step that is this short a share of the motion, and still deviates, is a jump.
const SHORTEST_STEP: f64 = 1e-6;
/// Rounding in a chain of nodes moves a vertex by up to this share of its coordinates.
const NOISE: f32 = 2e-5;

pub(crate) struct Waypoint {
    pub fraction: f64,
    pub posed_joints: PosedJoints,
    /// How far a vertex may leave its line on the step that ends here. A jump has none.
    pub deviation: Option<f32>,
}

/// An actor's way through a frame. Its position moves on a straight line.
#[derive(Clone)]
pub(crate) struct Path {
    pub positions: [DVec3; 2],
    /// From fraction 0 to 1. There are none if it keeps its present pose throughout.
    pub waypoints: Arc<[Waypoint]>,
}

impl Path {
    /// No step deviates further than `most_deviation`, unless f32 cannot tell.
    pub(crate) fn of(scene: &Actors, actor: &Actor, most_deviation: f32) -> Result<Self> {
        let root = scene.chain(actor).last().unwrap_or(actor);
        let start = root
            .start
            .as_ref()
            .map_or(root.transform, |start| start.transform);
        let keeps_seat = |one: &Actor| {
            one.start
                .as_ref()
                .is_none_or(|start| one.mount.is_none() || start.transform == one.transform)
        };
        let glides = scene
            .chain(actor)
            .all(|one| one.only_glides() && keeps_seat(one));
        let mut tracer = Tracer {
            scene,
            actor,
            most_deviation,
            pose: Pose::default(),
            waypoints: Vec::new(),
        };
        if !glides {
            tracer.trace().map_err(|error| match error {
                Error::Limit { most, .. } => Error::Invalid(format!(
                    "the motion of {:?} is too long to bound: it takes over {most} straight steps. Test it in parts, or with less precision",
                    actor.name
                )),
                error => error,
            })?;
        }
        Ok(Self {
            positions: [
                DVec3::from(start.position) + (actor.position - actor.placement.position),
                actor.position,
            ],
            waypoints: tracer.waypoints.into(),
        })
    }

    pub(crate) fn position_at(&self, fraction: f64) -> DVec3 {
        self.positions[0].lerp(self.positions[1], fraction)
    }

    /// The corners of a box around all of it, in world space.
    pub(crate) fn corners(&self, present: &PosedJoints) -> Option<[DVec3; 2]> {
        let ends = [0.0, 1.0].map(|fraction| (fraction, present));
        let waypoints = self
            .waypoints
            .iter()
            .map(|one| (one.fraction, &one.posed_joints));
        let poses = waypoints.chain(ends.into_iter().filter(|_| self.waypoints.is_empty()));
        let boxes = poses.filter_map(|(fraction, posed_joints)| {
            posed_joints.corners_at(self.position_at(fraction))
        });
        let deviation = self
            .waypoints
            .iter()
            .filter_map(|one| one.deviation)
            .fold(0.0, f32::max);
        let [min, max] = boxes.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)])?;
        Some([min - f64::from(deviation), max + f64::from(deviation)])
    }
}

struct Tracer<'a> {
    scene: &'a Actors,
    actor: &'a Actor,
    most_deviation: f32,
    pose: Pose,
    waypoints: Vec<Waypoint>,
}

impl Tracer<'_> {
    fn trace(&mut self) -> Result<()> {
        let mut cuts = vec![1.0];
        for actor in self.scene.chain(self.actor) {
            if let Some(start) = &actor.start {
                (start.animation).add_keys(&actor.model.data, &actor.animation, &mut cuts)?;
            }
        }
        cuts.sort_unstable_by(|one, other| other.total_cmp(one));
        cuts.dedup();
        // The nearest is last. Each has its posed joints once they have been needed.
        let mut ahead = Vec::from_iter(cuts.into_iter().map(|cut| (cut, None)));
        let mut last = Waypoint {
            fraction: 0.0,
            posed_joints: self.posed_joints_at(0.0)?,
            deviation: Some(0.0),
        };
        while let Some((fraction, known)) = ahead.pop() {
            let posed_joints = known.map_or_else(|| self.posed_joints_at(fraction), Ok)?;
            let (from, length) = (last.fraction, fraction - last.fraction);
            let mut deviation = 0.0_f32;
            for share in SAMPLES {
                let sample = self.posed_joints_at(from + share * length)?;
                let ends = [&last.posed_joints, &posed_joints];
                deviation = deviation.max(
                    BEYOND_SAMPLES * sample.deviation(&self.actor.model.data, ends, share as f32),
                );
            }
            let allowed = self.allowed_deviation(&posed_joints);
            if deviation <= allowed || length < SHORTEST_STEP {
                let next = Waypoint {
                    fraction,
                    posed_joints,
                    deviation: (deviation <= allowed).then_some(deviation),
                };
                last = self.advance(last, next);
                limits::check("steps", self.waypoints.len(), limits::MOTION_STEPS)?;
            } else {
                // The deviation of an arc falls with the square of its length.
                let parts = (deviation / allowed).sqrt().ceil().clamp(2.0, MOST_PARTS) as u32;
                ahead.push((fraction, Some(posed_joints)));
                ahead.extend(
                    (1..parts)
                        .rev()
                        .map(|part| (from + length * f64::from(part) / f64::from(parts), None)),
                );
            }
        }
        self.waypoints.push(last);
        Ok(())
    }

    /// Keeps the last waypoint, unless the steps on either side of it can be one.
    fn advance(&mut self, last: Waypoint, mut next: Waypoint) -> Waypoint {
        let as_one = self.waypoints.last().and_then(|before| {
            let share = (last.fraction - before.fraction) / (next.fraction - before.fraction);
            let (ends, within) = (
                [&before.posed_joints, &next.posed_joints],
                last.deviation?.max(next.deviation?),
            );
            Some(
                within
                    + last
                        .posed_joints
                        .deviation(&self.actor.model.data, ends, share as f32),
            )
        });
        match as_one.filter(|&deviation| deviation <= self.allowed_deviation(&next.posed_joints)) {
            Some(deviation) => next.deviation = Some(deviation),
            None => self.waypoints.push(last),
        }
        next
    }

    fn allowed_deviation(&self, PosedJoints { bounds, .. }: &PosedJoints) -> f32 {
        let reach = (-bounds.min).max(bounds.max).max_element();
        self.most_deviation.max(NOISE * reach)
    }

    fn posed_joints_at(&mut self, fraction: f64) -> Result<PosedJoints> {
        let placement = self
            .scene
            .pose_during(self.actor, fraction, &mut self.pose)?;
        let mut posed_joints = PosedJoints::default();
        (self.actor).pose_joints(placement, &self.pose, &mut posed_joints)?;
        Ok(posed_joints)
    }
}
