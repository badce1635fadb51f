//! Takes one take from its clashes to its changes.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Change, Outcome};
use super::choice::{Found, Task, excuse_more, named_pairs, tasks};
use super::geometry::layout::{Filters, Layout, PartPair};
use super::mender::Mender;
use super::options::Options;
use super::rig::joints::Joints;
use super::solve::goal::Obstacle;
use super::solve::problem::Limits;
use super::spline::Offsets;
use super::survey::Survey;
use super::turns::{frame_at, moves_ends, turns_of};
use crate::World;
use crate::error::{Error, Result};
use crate::model::clip::Clip;
use crate::scan::Take;
use crate::scan::findings::rows::by_rank;
use crate::scene::Scene;

/// Unless `between` insists on a clash, two more limits keep its mend from being worse than it. To move something by
/// more than this share of the height makes another gesture, as of a stab that points at the sky.
const MOST_MOVEMENT: f32 = 1.0 / 3.0;
/// And a joint of the trunk has this share of the limit of a turn. With all of it, a spine is bent into a zigzag.
const TRUNK_SHARE: f32 = 0.5;

/// What the takes of one scene share.
pub struct TakeMender<'a> {
    pub actor: usize,
    pub filters: Filters<'a>,
    pub joints: Joints,
    pub options: &'a Options,
}

impl TakeMender<'_> {
    /// The changes, and the actor's clip if it has changed. `played` is the scene as the take plays it.
    /// With a `hindrance`, nothing can be mended.
    pub fn mend<E: From<Error>>(
        &self,
        world: &mut World,
        (take, played): (&Take, &Scene),
        (mut found, hindrance): (Vec<Found>, Option<&str>),
        proceed: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<(Vec<Change>, Option<Clip>), E> {
        let actor = &played.actors[self.actor];
        let clip = actor.clip.zip(actor.playing().map(Clip::name));
        let mut targets = match self.options.events.is_empty() {
            true => named_pairs(played, self.filters, self.actor, &self.joints),
            false => BTreeSet::new(),
        };
        if !targets.is_empty() || found.iter().any(|found| found.excuse.is_none()) {
            let layout = Layout::new((played, self.actor), self.filters, &self.joints, &targets);
            excuse_more(&mut found, &layout, take);
        }
        let taken = found.iter().filter(|found| found.excuse.is_none());
        targets.extend(taken.flat_map(|found| &found.pairs));
        if targets.is_empty() || hindrance.is_some() {
            return Ok((untouched(&found, clip, hindrance), None));
        }

        let layout = Layout::new((played, self.actor), self.filters, &self.joints, &targets);
        let mut survey = Survey::new(&layout, take)?;
        let mut tasks = tasks(&mut survey, take, &found, &targets)?;
        tasks.sort_by_key(|task| {
            self.options
                .events
                .iter()
                .position(|&event| Some(event) == task.event)
        });
        let mut mender = Mender::new(&survey, self.limits(&layout));
        let mut results = Vec::new();
        for task in &tasks {
            results.push(mender.mend(world, &task.goal, proceed)?);
        }
        // What was in the way of one task may have been mended by a later one.
        for (index, task) in tasks.iter().enumerate() {
            let has_moved = |later: &Result<Offsets, _>| later.is_ok();
            if matches!(results[index], Err(Obstacle::NewClash(_)))
                && results[index..].iter().any(has_moved)
            {
                results[index] = mender.mend(world, &task.goal, proceed)?;
            }
        }

        let describe = |(task, result)| self.change((&survey, take), task, result, clip);
        let mut changes = Vec::from_iter(tasks.iter().zip(results).map(describe));
        let handled =
            BTreeSet::from_iter(changes.iter().flat_map(|change| &change.clashes).copied());
        found.retain(|found| !handled.contains(&found.index));
        changes.extend(untouched(&found, clip, None));
        Ok((changes, mender.clip()?))
    }

    fn limits(&self, layout: &Layout) -> Limits {
        let clearance = self
            .filters
            .guard
            .in_scene_units(self.actor, self.options.clearance);
        let turn = self.options.max_turn.to_radians() as f32;
        let (trunk_turn, movement) = match self.filters.asked.options.between.is_empty() {
            true => (TRUNK_SHARE * turn, MOST_MOVEMENT),
            false => (turn, f32::INFINITY),
        };
        Limits {
            turn,
            trunk_turn,
            movement,
            clearance: (clearance / layout.height()) as f32,
            pins_ends: self.options.pins_ends,
        }
    }

    fn change(
        &self,
        (survey, take): (&Survey, &Take),
        task: &Task,
        result: Result<Offsets, Obstacle>,
        clip: Option<(usize, &str)>,
    ) -> Change {
        let (layout, ticks) = (survey.layout, task.goal.ticks());
        let names = |pair: &PartPair| pair.map(|part| layout.name(part).to_owned());
        let frames = ticks.iter().map(|&tick| {
            frame_at(survey, take, tick).clamp(0, take.frames.saturating_sub(1).into()) as u32
        });
        let first = ticks.first().copied().unwrap_or(0);
        let scanned =
            (task.found.iter()).flat_map(|found| [found.clash.first_frame, found.clash.last_frame]);
        let frames = match task.found.is_empty() {
            true => BTreeSet::from_iter(frames),
            false => scanned.collect(),
        };
        Change {
            event: task.event,
            clip: clip.map(|(_, name)| name.into()),
            clip_index: clip.map(|(index, _)| index),
            bones: task.goal.crossings.keys().map(names).collect(),
            first_frame: frames.first().copied().unwrap_or(0),
            last_frame: frames.last().copied().unwrap_or(0),
            outcome: if result.is_ok() {
                Outcome::Mended
            } else {
                Outcome::Left
            },
            turns: (result
                .iter()
                .flat_map(|offsets| turns_of(survey, (take, first), offsets)))
            .collect(),
            moves_ends: result
                .as_ref()
                .is_ok_and(|offsets| moves_ends(survey, offsets)),
            reason: result
                .err()
                .map(|obstacle| self.explain(layout, task, obstacle)),
            clashes: task.found.iter().map(|found| found.index).collect(),
        }
    }

    fn explain(&self, layout: &Layout, task: &Task, obstacle: Obstacle) -> String {
        let is_between_actors = task
            .found
            .iter()
            .any(|found| found.clash.actors[0] != found.clash.actors[1]);
        let both =
            |[one, other]: PartPair| format!("{} and {}", layout.name(one), layout.name(other));
        match obstacle {
            Obstacle::NoJoint if is_between_actors => {
                format!("{NO_JOINT}; --actor mends the other's clip")
            }
            Obstacle::NoJoint => NO_JOINT.into(),
            Obstacle::Locks => "--lock leaves no joint to turn between its parts".into(),
            Obstacle::PinnedEnd => "it is in a pose that --pin-ends keeps".into(),
            Obstacle::TurnLimit if self.filters.asked.options.between.is_empty() => format!(
                "it could not be parted with turns of at most {}°, or {}° in the trunk",
                self.options.max_turn,
                self.options.max_turn * f64::from(TRUNK_SHARE)
            ),
            Obstacle::TurnLimit => format!(
                "it could not be parted with turns of at most {}°",
                self.options.max_turn
            ),
            Obstacle::NoRoom => "no smooth turn within the limits was found that parts them".into(),
            Obstacle::NewClash(pair) => {
                format!("it would make or worsen a clash of {}", both(pair))
            }
            Obstacle::PlantedFoot => "a planted foot would slide".into(),
            Obstacle::Grip(pair) => format!("{} would come apart", both(pair)),
            Obstacle::Movement => {
                "something would move by over a third of the height; --between allows that".into()
            }
            Obstacle::Jerk => "the motion would jerk".into(),
        }
    }
}

const NO_JOINT: &str = "no joint that may turn lies between its parts";

/// A change for each event and reason, of clashes that no task has.
fn untouched(found: &[Found], clip: Option<(usize, &str)>, hindrance: Option<&str>) -> Vec<Change> {
    let mut groups = BTreeMap::<_, Vec<&Found>>::new();
    for one in found {
        let reason = match hindrance {
            Some(hindrance) => hindrance,
            None if one.clash.is_unmeasured() => {
                "its surfaces cross in no frame, so there is no crossing to move"
            }
            None => NO_JOINT,
        };
        let verdict = one
            .excuse
            .map_or((Outcome::Left, reason), |excuse| (Outcome::Spared, excuse));
        groups
            .entry((one.clash.event, verdict))
            .or_default()
            .push(one);
    }
    let change = |((event, (outcome, reason)), mut group): ((_, (_, &str)), Vec<&Found>)| {
        group.sort_by(|one, other| by_rank(one.clash, other.clash));
        let clashes = group.iter().map(|found| found.clash);
        Change {
            event,
            clip: clip.map(|(_, name)| name.into()),
            clip_index: clip.map(|(index, _)| index),
            bones: Vec::from_iter(BTreeSet::from_iter(
                clashes.clone().flat_map(|clash| clash.bones.clone()),
            )),
            first_frame: clashes
                .clone()
                .map(|clash| clash.first_frame)
                .min()
                .unwrap_or(0),
            last_frame: clashes.map(|clash| clash.last_frame).max().unwrap_or(0),
            outcome,
            reason: Some(reason.into()),
            turns: Vec::new(),
            moves_ends: false,
            clashes: group.iter().map(|found| found.index).collect(),
        }
    };
    groups.into_iter().map(change).collect()
}
