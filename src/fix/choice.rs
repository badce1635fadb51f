//! Which of a take's clashes are taken on, and which of those are mended together.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::geometry::layout::{Filters, Layout, PartId, PartPair, in_order};
use super::rig::joints::Joints;
use super::solve::anchors::ends_limb;
use super::solve::goal::Goal;
use super::solve::problem::REACH_SECONDS;
use super::survey::{Survey, TICKS_IN_STEP, Tick};
use crate::error::Result;
use crate::scan::findings::rows::by_rank;
use crate::scan::{Clash, Kind, Standing, Take};
use crate::scene::Scene;

/// Two hands, or a hand and a prop, that cross for this many seconds hold each other. A clap or a slip is shorter.
const GRIP_SECONDS: f64 = 0.4;
/// A crossing this short is a graze. One that the scan has not found is not looked for.
const GRAZE: f32 = 1e-4;

/// A clash of the scan, with its index in the findings.
#[derive(Clone)]
pub struct Found<'a> {
    pub index: usize,
    pub clash: &'a Clash,
    pub pairs: BTreeSet<PartPair>,
    /// Why it is not taken on, if it is not.
    pub excuse: Option<&'static str>,
}

impl<'a> Found<'a> {
    pub fn new(filters: Filters, index: usize, clash: &'a Clash) -> Self {
        let pairs = clash.nodes.iter().map(|nodes| {
            let [one, other] = [0, 1].map(|side| PartId {
                actor: clash.actors[side],
                node: filters.guard.parts(clash.actors[side]).part_of(nodes[side]),
            });
            in_order([one, clash.floor.map_or(other, |_| PartId::FLOOR)])
        });
        let excuse = match clash.kind {
            _ if clash.baseline == Some(Standing::Known) => Some("the baseline accepts it"),
            _ if !filters.asked.options.between.is_empty() => None,
            Some(Kind::Rest) => Some("it crosses in the rest pose too, so the model needs mending"),
            Some(Kind::Outfit) => {
                Some("it is skin through an outfit, which `occlide mask` removes")
            }
            Some(Kind::Fold) => Some("it is a limb that folds on itself"),
            _ if clash.minor => Some("it barely sinks"),
            _ if clash.spring_bones => Some("it lies on spring bones, which a player swings"),
            _ => None,
        };
        Self {
            index,
            clash,
            pairs: pairs.collect(),
            excuse,
        }
    }

    /// From the frame before it to the frame after, without those two.
    fn ticks(&self, survey: &Survey, take: &Take) -> RangeInclusive<Tick> {
        let at = |frame: f64| survey.tick_at(take.seconds(0) + frame / take.fps());
        let [first, last] = [self.clash.first_frame, self.clash.last_frame].map(f64::from);
        (at(first - 1.0) + 1)
            .min(at(first))
            .max(*survey.ticks.start())
            ..=(at(last + 1.0) - 1).max(at(last)).min(*survey.ticks.end())
    }
}

/// Excuses the grips, and what is none of the mended actor's business. That takes a layout.
pub fn excuse_more(found: &mut [Found], layout: &Layout, take: &Take) {
    if !layout.filters.asked.options.between.is_empty() {
        return;
    }
    let may_be_grip = |found: &Found| {
        !found.pairs.is_empty() && found.pairs.iter().all(|&pair| may_hold(layout, pair))
    };
    let lasts = |clash: &Clash| {
        let frames = clash.last_frame - clash.first_frame + 1;
        frames == take.frames || f64::from(frames) >= GRIP_SECONDS * take.fps()
    };
    // A grip that flickers is one all the same.
    let grips = found
        .iter()
        .filter(|found| may_be_grip(found) && lasts(found.clash));
    let events = BTreeSet::from_iter(grips.map(|found| found.clash.event));
    let is_own = |actor: usize| actor == layout.actor || layout.mover_of(actor, 0).is_some();
    for found in found.iter_mut().filter(|found| found.excuse.is_none()) {
        if !found.clash.actors.into_iter().any(is_own) {
            found.excuse = Some("it is of other actors; --actor chooses whose clips change");
        } else if may_be_grip(found) && events.contains(&found.clash.event) {
            found.excuse = Some("it is a grip, or where two limbs join");
        }
    }
}

/// Whether one part is a hand or a foot, and the other is one too or is carried by one. Those end limbs that come in twos.
fn may_hold(layout: &Layout, pair: PartPair) -> bool {
    let has_twin = |node| layout.parts(layout.actor).twin_of(node).is_some();
    let is_hand = |part: PartId| part.actor == layout.actor && has_twin(part.node);
    let is_in_hand = |part: PartId| {
        (layout.mover_of(part.actor, part.node))
            .is_some_and(|joint| has_twin(layout.joints.all[joint].node))
    };
    pair.into_iter().any(is_hand)
        && pair
            .into_iter()
            .all(|part| ends_limb(layout, part) && (is_hand(part) || is_in_hand(part)))
}

/// Every pair of parts that `between` names. To free a palm and leave its fingers would be no use, so a hand is taken whole.
pub fn named_pairs(
    scene: &Scene,
    filters: Filters,
    mended: usize,
    joints: &Joints,
) -> BTreeSet<PartPair> {
    let (asked, mut pairs) = (filters.asked, BTreeSet::new());
    for actor in (0..scene.actors.len()).filter(|_| !asked.options.between.is_empty()) {
        for own in asked
            .sides(mended)
            .filter(|_| actor != mended || asked.tests_within_actors)
        {
            let admitted = asked.sides(actor).filter(|&far| asked.admits(&[own, far]));
            let parts = |node| {
                [
                    PartId {
                        actor: mended,
                        node: own.part,
                    },
                    PartId { actor, node },
                ]
            };
            pairs.extend(admitted.map(|far| in_order(parts(far.part))));
        }
    }
    let whole = |part: PartId| match part.actor == mended {
        true => BTreeSet::from_iter(joints.whole_hand(part.node).map(|node| PartId {
            node: asked.parts(mended).part_of(node),
            ..part
        })),
        false => [part].into(),
    };
    let mut wider = BTreeSet::new();
    for [these, those] in pairs.into_iter().map(|pair| pair.map(whole)) {
        wider.extend(
            these
                .iter()
                .flat_map(|&one| those.iter().map(move |&other| in_order([one, other]))),
        );
    }
    wider
}

/// A goal, with the scan's clashes that it stands for, the most severe first.
#[derive(Clone)]
pub struct Task<'a> {
    pub goal: Goal,
    pub event: Option<u32>,
    pub found: Vec<Found<'a>>,
}

impl Task<'_> {
    fn absorb(&mut self, other: Self) {
        self.goal.absorb(&other.goal);
        self.event = self.event.or(other.event);
        self.found.extend(other.found);
        self.found.sort_by(|one, other| {
            by_rank(one.clash, other.clash).then(one.index.cmp(&other.index))
        });
        self.found.dedup_by_key(|found| found.index);
    }

    fn belongs_with(&self, other: &Self, survey: &Survey) -> bool {
        let parts =
            |task: &Self| BTreeSet::from_iter(task.goal.crossings.keys().flatten().copied());
        let ends = |task: &Self| {
            let ticks = task.goal.ticks();
            [ticks.first(), ticks.last()].map(|tick| survey.seconds(tick.copied().unwrap_or(0)))
        };
        let ([start, end], [other_start, other_end]) = (ends(self), ends(other));
        let gap = (start - other_end).max(other_start - end);
        let around_seam =
            survey.span[1] - survey.span[0] - (end.max(other_end) - start.min(other_start));
        let is_near = gap < REACH_SECONDS || (survey.is_loop && around_seam.abs() < REACH_SECONDS);
        let shares_clash =
            (self.found.iter()).any(|one| other.found.iter().any(|own| own.index == one.index));
        let shares_part = parts(self)
            .intersection(&parts(other))
            .any(|&part| part != PartId::FLOOR);
        let is_one_event = self
            .event
            .zip(other.event)
            .is_none_or(|(one, other)| one == other);
        shares_clash || (is_one_event && is_near && shares_part)
    }
}

/// A take's tasks, the most severe first. A clash that is taken on is in none if it has no crossing that a joint could part.
pub fn tasks<'a>(
    survey: &mut Survey,
    take: &Take,
    found: &[Found<'a>],
    targets: &BTreeSet<PartPair>,
) -> Result<Vec<Task<'a>>> {
    let options = &survey.layout.filters.asked.options;
    let seeks_more = options.min_size.is_none() && options.min_severity.is_none();
    let scanned = survey.tick_at(take.seconds(0))
        ..=survey.tick_at(take.seconds(take.frames.saturating_sub(1)) + 1.0 / take.fps());
    let mut tasks = Vec::<Task>::new();
    let mut curves = BTreeMap::from_iter(
        survey
            .steps()
            .map(|tick| (tick, survey.strict_curves(tick))),
    );
    // What no step shows may lie between two.
    for found in found.iter().filter(|found| found.excuse.is_none()) {
        let span = found.ticks(survey, take);
        let shows = |tick: Tick| {
            curves
                .get(&tick)
                .is_some_and(|own| found.pairs.iter().any(|pair| own.contains_key(pair)))
        };
        if !span.clone().any(shows) {
            survey.add(span.clone())?;
            curves.extend(span.map(|tick| (tick, survey.strict_curves(tick))));
        }
    }
    for &pair in targets {
        let own = Vec::from_iter(found.iter().filter(|found| found.pairs.contains(&pair)));
        let ticks = curves
            .iter()
            .filter(|(_, own)| own.contains_key(&pair))
            .map(|(&tick, _)| tick);
        for run in Vec::from_iter(ticks).chunk_by(|one, next| next - one <= TICKS_IN_STEP) {
            let overlaps = |found: &&&Found| {
                run.iter()
                    .any(|tick| found.ticks(survey, take).contains(tick))
            };
            let (taken, excused): (Vec<&Found>, Vec<_>) = own
                .iter()
                .filter(overlaps)
                .partition(|found| found.excuse.is_none());
            let is_sought = seeks_more
                && (own.is_empty() || own.iter().any(|found| found.excuse.is_none()))
                && run
                    .iter()
                    .any(|&tick| scanned.contains(&tick) && curves[&tick][&pair].length > GRAZE);
            if taken.is_empty() && !(excused.is_empty() && is_sought) {
                continue;
            }
            let span = run[0] - 2 * TICKS_IN_STEP..=run[run.len() - 1] + 2 * TICKS_IN_STEP;
            let mut task = Task {
                goal: Goal {
                    crossings: [(pair, run.iter().copied().collect())].into(),
                    spans: [(pair, vec![span])].into(),
                },
                event: taken.iter().chain(&own).find_map(|found| found.clash.event),
                found: taken.into_iter().cloned().collect(),
            };
            while let Some(index) = tasks
                .iter()
                .position(|other| other.belongs_with(&task, survey))
            {
                task.absorb(tasks.remove(index));
            }
            tasks.push(task);
        }
    }
    for one in found.iter().filter(|found| found.excuse.is_none()) {
        adopt(&mut tasks, one, one.ticks(survey, take));
    }
    tasks.sort_by_key(|task| {
        (
            task.event.unwrap_or(u32::MAX),
            task.goal.ticks().first().copied(),
        )
    });
    Ok(tasks)
}

/// A crossing on the border of two parts may be one's to the scan and the other's here. Its clash then joins that one's task.
fn adopt<'a>(tasks: &mut [Task<'a>], found: &Found<'a>, span: RangeInclusive<Tick>) {
    let has_it = |task: &Task| task.found.iter().any(|own| own.index == found.index);
    let is_beside = |task: &Task| {
        task.goal.crossings.iter().any(|(pair, ticks)| {
            ticks.iter().any(|tick| span.contains(tick))
                && found.pairs.iter().flatten().any(|part| pair.contains(part))
        })
    };
    if let Some(index) = tasks
        .iter()
        .position(has_it)
        .or_else(|| tasks.iter().position(is_beside))
    {
        // Between two actors, one clash has many pairs. The GPU's check holds the task to all of them.
        let spans = found.pairs.iter().map(|&pair| (pair, vec![span.clone()]));
        let goal = Goal {
            spans: spans.collect(),
            ..Goal::default()
        };
        tasks[index].absorb(Task {
            goal,
            event: found.clash.event,
            found: vec![found.clone()],
        });
    }
}
