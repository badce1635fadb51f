//! A take as it was: its frames on a grid of times, what crosses in each, and how much of that may stay.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use glam::Vec3A;
use rayon::prelude::*;

use super::geometry::frame::Frame;
use super::geometry::layout::{Layout, PartId, PartPair};
use super::geometry::pose::{Curves, Pose};
use crate::error::Result;
use crate::scan::Take;
use crate::sight::skinned::PosedScene;

/// Steps in a second. At 15, half of all mended clips still clashed between keys.
const STEP_RATE: f64 = 60.0;
/// Fast motion is also looked at between two steps.
pub const TICKS_IN_STEP: Tick = 8;
/// It is looked at each time that something has gone this far.
const LONGEST_TRAVEL: f32 = 0.02;
/// A crossing that was there already may grow to this many times its length, and by this share of the height.
const GROWTH: (f32, f32) = (1.35, 0.035);
/// What was under the floor may sink this much deeper.
const SINKING: f32 = 0.001;
/// A clip loops if its last pose is nowhere further than this from its first.
const LOOP_GAP: f32 = 0.01;

/// A time on the grid. Tick 0 is the start of the clip.
pub type Tick = i64;

pub fn is_step(tick: Tick) -> bool {
    tick % TICKS_IN_STEP == 0
}

/// The steps next to a tick: those on either side of it.
pub fn steps_around(tick: Tick) -> [Tick; 2] {
    let before = (tick - 1).div_euclid(TICKS_IN_STEP);
    [before, tick.div_euclid(TICKS_IN_STEP) + 1].map(|step| step * TICKS_IN_STEP)
}

/// How long a crossing may become that had this length.
pub fn grown(length: f32) -> f32 {
    if length > 0.0 {
        length * GROWTH.0 + GROWTH.1
    } else {
        0.0
    }
}

pub struct Survey<'a> {
    pub layout: &'a Layout<'a>,
    /// The times of the clip's first and last pose.
    pub span: [f64; 2],
    /// The seconds between two steps. A whole number of them makes the clip.
    pub step: f64,
    /// All of the take, and all of the clip.
    pub ticks: RangeInclusive<Tick>,
    /// Whether the clip ends as it starts, though it may have travelled.
    pub is_loop: bool,
    /// Some ticks between steps: more where the motion is fast, and the nearest to each frame of the scan.
    pub finer: BTreeSet<Tick>,
    posed: PosedScene<'a>,
    frames: BTreeMap<Tick, (Frame, OnceLock<Curves>)>,
}

impl<'a> Survey<'a> {
    pub fn new(layout: &'a Layout<'a>, take: &Take) -> Result<Self> {
        let actor = &layout.scene.actors[layout.actor];
        let start = actor.playing().map_or(0.0, |clip| clip.start().min(0.0));
        let duration = actor.duration() - start;
        let steps = (duration * STEP_RATE).round().max(1.0);
        let mut survey = Self {
            layout,
            span: [start, actor.duration()],
            step: if duration > 0.0 {
                duration / steps
            } else {
                STEP_RATE.recip()
            },
            ticks: 0..=0,
            is_loop: false,
            finer: BTreeSet::new(),
            posed: PosedScene::new(layout.scene)?,
            frames: BTreeMap::new(),
        };
        let ends = [0, steps as Tick * TICKS_IN_STEP];
        let [first, last] = [0, take.frames.saturating_sub(1)].map(|frame| {
            let steps = survey.tick_at(take.seconds(frame)) as f64 / TICKS_IN_STEP as f64;
            steps.round() as Tick * TICKS_IN_STEP
        });
        // A looped clip is seen whole from wherever the take starts.
        survey.ticks = match actor.looped && first != 0 {
            true => first..=last.max(first + ends[1]),
            false => first.min(0)..=last.max(ends[1]),
        };
        survey.add(Vec::from_iter(survey.steps()))?;
        let all = survey.frames.par_iter();
        all.for_each(|(_, (frame, curves))| _ = curves.set(all_curves(layout, frame)));
        survey.is_loop = survey.ends_meet()?;
        survey.finer = survey.ticks_between_steps(take);
        survey.add(survey.finer.clone())?;
        Ok(survey)
    }

    /// The scene's time at a tick.
    pub fn seconds(&self, tick: Tick) -> f64 {
        let actor = &self.layout.scene.actors[self.layout.actor];
        self.span[0] - actor.time + tick as f64 / TICKS_IN_STEP as f64 * self.step
    }

    pub fn tick_at(&self, seconds: f64) -> Tick {
        ((seconds - self.seconds(0)) / self.step * TICKS_IN_STEP as f64).round() as Tick
    }

    pub fn steps(&self) -> impl Iterator<Item = Tick> + use<> {
        self.ticks.clone().step_by(TICKS_IN_STEP as usize)
    }

    /// Poses the frames of some more ticks.
    pub fn add(&mut self, ticks: impl IntoIterator<Item = Tick>) -> Result<()> {
        for tick in ticks {
            if !self.frames.contains_key(&tick) {
                let seconds = self.seconds(tick);
                let frame = Frame::new(self.layout, &mut self.posed, seconds)?;
                self.frames.insert(tick, (frame, OnceLock::new()));
            }
        }
        Ok(())
    }

    /// That of a step, or of a tick that has been [added](Self::add).
    pub fn frame(&self, tick: Tick) -> &Frame {
        &self.frames[&tick].0
    }

    /// What crosses in such a frame.
    pub fn curves(&self, tick: Tick) -> &Curves {
        let (frame, curves) = &self.frames[&tick];
        curves.get_or_init(|| all_curves(self.layout, frame))
    }

    /// What crosses in such a frame of the pairs to mend, by their strict rule.
    pub fn strict_curves(&self, tick: Tick) -> Curves {
        let pairs = self.layout.strict_meetings.keys();
        (Pose::new(self.layout, self.frame(tick), &[]).strict_about(pairs.clone().copied()))
            .curves(pairs)
    }

    /// How long the crossing of two parts may be at a tick, if it is not to be mended. It may start or end a step off.
    pub fn allowance(&self, tick: Tick, pair: PartPair) -> f32 {
        let around = steps_around(tick)
            .into_iter()
            .filter(|tick| self.ticks.contains(tick));
        let lengths =
            (around.chain([tick])).filter_map(|tick| Some(self.curves(tick).get(&pair)?.length));
        match lengths.fold(0.0, f32::max) {
            depth if pair[1] == PartId::FLOOR && depth > 0.0 => depth + SINKING,
            length => grown(length),
        }
    }

    /// The pairs that cross at every step.
    pub fn lasting_pairs(&self) -> BTreeSet<PartPair> {
        let lasts = |pair: &PartPair| {
            self.steps()
                .all(|tick| self.curves(tick).contains_key(pair))
        };
        (self
            .curves(*self.ticks.start())
            .keys()
            .copied()
            .filter(lasts))
        .collect()
    }

    fn ticks_between_steps(&self, take: &Take) -> BTreeSet<Tick> {
        let centres = Vec::from_iter(self.steps().map(|tick| {
            let pose = Pose::new(self.layout, self.frame(tick), &[]);
            let all = (0..self.layout.members.len()).map(|member| pose.bounds(member));
            Vec::from_iter(all.map(|bounds| {
                if bounds.is_empty() {
                    Vec3A::ZERO
                } else {
                    bounds.centre()
                }
            }))
        }));
        let mut ticks =
            BTreeSet::from_iter((0..take.frames).map(|frame| self.tick_at(take.seconds(frame))));
        for (tick, [from, to]) in self.steps().zip(centres.array_windows()) {
            let travel =
                (from.iter().zip(to).map(|(from, to)| from.distance(*to))).fold(0.0, f32::max);
            let pieces =
                ((travel / LONGEST_TRAVEL).ceil() as usize).clamp(2, TICKS_IN_STEP as usize);
            ticks.extend(
                (tick..tick + TICKS_IN_STEP)
                    .step_by(TICKS_IN_STEP as usize / pieces.next_power_of_two()),
            );
        }
        ticks.retain(|tick| !is_step(*tick) && self.ticks.contains(tick));
        ticks
    }

    fn ends_meet(&self) -> Result<bool> {
        let (index, mut scene) = (self.layout.actor, self.layout.scene.clone());
        (scene.actors[index].looped, scene.actors[index].time) = (false, 0.0);
        let layout = self.layout;
        let mut posed = PosedScene::new(&scene)?;
        let mut vertices = |seconds| -> Result<Vec<Vec3A>> {
            let frame = Frame::new(layout, &mut posed, seconds)?;
            let pose = Pose::new(layout, &frame, &[]);
            let own = layout.members.iter().filter(|member| member.actor == index);
            let all = own.flat_map(|member| &member.section.vertices);
            Ok(
                (all.map(|&vertex| frame.to_model.transform_point3a(pose.vertex(index, vertex))))
                    .collect(),
            )
        };
        let (first, last) = (vertices(self.span[0])?, vertices(self.span[1])?);
        let moves = first.iter().zip(&last).map(|(first, last)| last - first);
        let travel = moves.clone().sum::<Vec3A>() / first.len().max(1) as f32;
        let most = LOOP_GAP * layout.parts(index).height();
        let is_small = |travel: Vec3A| moves.clone().all(|one| one.distance(travel) < most);
        Ok(is_small(Vec3A::ZERO) || is_small(travel))
    }
}

fn all_curves(layout: &Layout, frame: &Frame) -> Curves {
    Pose::new(layout, frame, &[]).curves(layout.meetings.keys())
}
