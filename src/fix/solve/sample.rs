//! One time at which a solve looks at the clip: what its angles cost there, and what they may not do.

use std::collections::BTreeMap;

use glam::Vec3;
use nalgebra::{DMatrix, DVector};

use super::anchors::{Anchor, Hold};
use super::contacts::{Contact, Row, Witness, is_near, suspects};
use super::freedom::{Angles, Shares, add_shares, column_of};
use super::goal::Obstacle;
use super::problem::Problem;
use crate::fix::geometry::layout::{PartId, PartPair};
use crate::fix::geometry::pose::Pose;
use crate::fix::survey::{TICKS_IN_STEP, Tick};

/// What a radian costs though it moves nothing, where moving the whole body by its height costs 1.
const ANGLE_COST: f64 = 3e-4;
const IDLE_ANGLE_COST: f64 = 6e-3;
/// Each time that an anchor gives too far, it gets this many times as stiff.
const STIFFENING: f64 = 8.0;
const MOST_STIFFNESS: f64 = 1e3;
/// Parts that were apart keep this share of the clearance.
const GUARD_CLEARANCE: f32 = 0.5;
/// Parts are tight where they lack this share of the clearance.
const TIGHT: f32 = 0.25;
/// How often the way from a clean pose to a crossing one is halved.
const BISECTIONS: usize = 4;
/// A radian past a hinge's limit counts as much as this length of overlap.
const HINGE_LEVER: f32 = 0.5;
/// A constraint with more margin than this is left out of a round.
const IDLE_MARGIN: f64 = 0.02;

/// A pair of parts that has crossed at this time, in some round.
struct Watch {
    /// The nearest angles to the last round's at which it did not.
    clean: Angles,
    contacts: Vec<Contact>,
}

/// Something that is wrong at one time, with how much.
pub type Fault = (Obstacle, f32);

pub struct Sample {
    pub tick: Tick,
    pub clip_time: f64,
    /// `anglesᵀ metric angles` is the mean square of the vertices' movement, and a little for the angles themselves.
    pub metric: DMatrix<f64>,
    /// Those of the last round.
    pub angles: Angles,
    /// Angles at which the goal's pairs may be apart, on the side that has been chosen.
    pub hints: Vec<Angles>,
    pub faults: Vec<Fault>,
    /// Whether a pair of the goal crosses, and no angles are known that part it.
    pub is_lost: bool,
    /// The offsets that earlier goals have left.
    earlier: Vec<Vec3>,
    anchors: Vec<Anchor>,
    watches: BTreeMap<PartPair, Watch>,
}

impl Sample {
    pub fn new(problem: &Problem, tick: Tick) -> Self {
        let (freedom, clip_time) = (&problem.freedom, problem.survey.frame(tick).clip_time);
        let mut anchors =
            (problem.holds).anchors(problem.survey, tick, |pair| !problem.forbids(tick, pair));
        anchors.retain(|anchor| {
            (anchor.shares.iter()).any(|&(mover, _)| !freedom.carriers_of(mover).is_empty())
        });
        let earlier = problem.earlier.at(clip_time);
        Self {
            tick,
            clip_time,
            metric: metric(problem, tick, &earlier),
            angles: freedom.zero(),
            hints: Vec::new(),
            faults: Vec::new(),
            is_lost: false,
            earlier,
            anchors,
            watches: BTreeMap::new(),
        }
    }

    pub fn offsets(&self, problem: &Problem, angles: &Angles) -> Vec<Vec3> {
        problem.freedom.offsets(&self.earlier, angles)
    }

    pub fn pose<'a>(&self, problem: &'a Problem, angles: &Angles) -> Pose<'a> {
        problem.pose(self.tick, &self.offsets(problem, angles))
    }

    /// The anchors' cost near the present angles, as `aᵀ H a + 2 gᵀ a` (Gauss-Newton).
    pub fn anchor_cost(&self, problem: &Problem) -> (DMatrix<f64>, DVector<f64>) {
        let pose = self.pose(problem, &self.angles);
        let velocities = (problem.freedom).velocities(&pose, &self.offsets(problem, &self.angles));
        let (mut hessian, mut gradient) = (&self.metric * 0.0, problem.freedom.zero());
        for anchor in &self.anchors {
            let (slip, point) = anchor.slip(&pose);
            let jacobian = velocities.jacobian(point, &anchor.shares);
            hessian.gemm_tr(anchor.weight, &jacobian, &jacobian, 1.0);
            let at_zero = column_of(slip) - &jacobian * &self.angles;
            gradient.gemv_tr(anchor.weight, &jacobian, &at_zero, 1.0);
        }
        (hessian, gradient)
    }

    /// Takes a round's angles: finds their faults, and what the next round must do about them.
    pub fn advance(&mut self, problem: &Problem, angles: Angles) {
        let pose = self.pose(problem, &angles);
        let curves = pose.curves(&problem.pairs);
        (self.faults, self.is_lost) = (Vec::new(), false);
        for (&pair, curve) in &curves {
            let allowance = problem.allowance(self.tick, pair);
            if curve.length <= allowance {
                continue;
            }
            let obstacle = match problem.goal.forbids(self.tick, pair) {
                true => Obstacle::NoRoom,
                false => Obstacle::NewClash(pair),
            };
            self.faults.push((obstacle, curve.length - allowance));
            if pair[1] == PartId::FLOOR {
                self.watch(pair, angles.clone());
            } else if allowance > 0.0 {
                self.stiffen(problem, pair, &pose);
            } else if !self.watches.contains_key(&pair) {
                self.find_clean(problem, pair, &angles);
            }
        }

        // What has not crossed here may still be nearer than the clearance.
        for &pair in problem.goal.spans.keys() {
            let is_apart = problem.goal.forbids(self.tick, pair) && !curves.contains_key(&pair);
            if is_apart
                && !self.watches.contains_key(&pair)
                && is_near(&pose, pair, problem.limits.clearance)
            {
                self.watch(pair, angles.clone());
            }
        }

        let mut watches = std::mem::take(&mut self.watches);
        for (&pair, watch) in &mut watches {
            let crossed = curves.contains_key(&pair) && pair[1] != PartId::FLOOR;
            self.follow(problem, (pair, watch), (&pose, &angles), crossed);
        }
        self.watches = watches;

        for anchor in &mut self.anchors {
            let slip = anchor.slip(&pose).0.length();
            if let Some((most, obstacle)) = anchor.hold.limit().filter(|&(most, _)| slip > most) {
                self.faults.push((obstacle, slip - most));
                anchor.weight = (anchor.weight * STIFFENING).min(MOST_STIFFNESS);
            }
        }
        self.angles = angles;
    }

    /// Holds two parts more firmly as they were against each other.
    pub fn stiffen(&mut self, problem: &Problem, pair: PartPair, pose: &Pose) {
        let (layout, hold) = (problem.survey.layout, Hold::Crossing(pair));
        let is_own = |anchor: &&mut Anchor| anchor.hold == hold;
        if !self.anchors.iter().any(|anchor| anchor.hold == hold)
            && let Some(curve) = pose.curve(pair)
        {
            let back = pose.delta(layout.movers_of(pair)[0]).inverse();
            (self.anchors).push(Anchor::between(
                layout,
                hold,
                pair,
                back.transform_point3a(curve.centre),
            ));
        }
        for anchor in self.anchors.iter_mut().filter(is_own) {
            anchor.weight = (anchor.weight * STIFFENING).min(MOST_STIFFNESS);
        }
    }

    /// Whether a pair of the goal has much less than its clearance, and so may touch between two ticks.
    pub fn is_tight(&self, problem: &Problem) -> bool {
        let own = (self.watches.iter()).filter(|&(&pair, _)| problem.goal.forbids(self.tick, pair));
        let least = f64::from(-TIGHT * problem.limits.clearance);
        (own.flat_map(|(_, watch)| &watch.contacts))
            .any(|contact| contact.row.margin(&self.angles) < least)
    }

    /// The clean angles that it knows for the pairs that it watches.
    pub fn clean_angles(&self) -> impl Iterator<Item = &Angles> {
        self.watches.values().map(|watch| &watch.clean)
    }

    /// The constraints of the next round.
    pub fn rows(&self, problem: &Problem) -> Vec<Row> {
        let contacts = self.watches.values().flat_map(|watch| &watch.contacts);
        let mut rows = Vec::from_iter(contacts.map(|contact| contact.row.clone()));
        rows.retain(|row| row.margin(&self.angles) < IDLE_MARGIN);
        // A hinge cannot pass its limit unseen between these.
        if self.tick % (3 * TICKS_IN_STEP) == 0 {
            rows.extend(self.hinge_rows(problem));
        }
        rows
    }

    /// Those for the hinges that are near straight, or fully bent.
    fn hinge_rows(&self, problem: &Problem) -> Vec<Row> {
        let (offsets, mut rows) = (self.offsets(problem, &self.angles), Vec::new());
        for (index, &(joint, axis)) in problem.freedom.axes.iter().enumerate() {
            let Some(hinge) = problem.survey.layout.joints.all[joint].hinge else {
                continue;
            };
            let (bend, turn) = (
                problem.survey.frame(self.tick).pivots[joint].bend,
                offsets[joint].dot(axis),
            );
            for (room, sign) in [(bend - hinge.range[0], 1.0), (hinge.range[1] - bend, -1.0)] {
                if room < problem.limits.turn {
                    let mut gradient = problem.freedom.zero();
                    gradient[index] = f64::from(sign * HINGE_LEVER);
                    let value = HINGE_LEVER * (room.max(0.0) + sign * turn);
                    rows.push(Row::keeping(0.0, value, gradient, &self.angles));
                }
            }
        }
        rows
    }

    fn watch(&mut self, pair: PartPair, clean: Angles) {
        let contacts = Vec::new();
        self.watches
            .entry(pair)
            .or_insert(Watch { clean, contacts });
    }

    /// Starts to watch a pair that has just crossed, if any known angles part it.
    fn find_clean(&mut self, problem: &Problem, pair: PartPair, crossing: &Angles) {
        let (known, hints) = (
            [self.angles.clone(), problem.freedom.zero()],
            self.hints.iter(),
        );
        let beyond = |share| hints.clone().map(move |hint| crossing.lerp(hint, share));
        let hinted = [1.0, 1.3, 1.8, 2.5].into_iter().flat_map(beyond);
        let is_clean = |angles: &Angles| !self.pose(problem, angles).crosses(pair);
        let clean = match problem.goal.forbids(self.tick, pair) {
            true => hinted.chain(known).find(is_clean),
            false => known.into_iter().chain(hinted).find(is_clean),
        };
        match clean {
            Some(clean) => self.watch(pair, clean),
            None => self.is_lost |= problem.goal.forbids(self.tick, pair),
        }
    }

    /// Moves a watch's clean pose as near to the round's as it can go, and takes its contacts there.
    fn follow(
        &self,
        problem: &Problem,
        (pair, watch): (PartPair, &mut Watch),
        (pose, angles): (&Pose, &Angles),
        crossed: bool,
    ) {
        let mut faces = Vec::from_iter(watch.contacts.iter().map(|contact| contact.faces));
        let mut nearest = None;
        if crossed {
            let (mut crossing, mut shallowest) = (angles.clone(), None);
            for _ in 0..BISECTIONS {
                let middle = watch.clean.lerp(&crossing, 0.5);
                let pose = self.pose(problem, &middle);
                match pose.crosses(pair) {
                    true => (crossing, shallowest) = (middle, Some(pose)),
                    false => watch.clean = middle,
                }
            }
            faces.extend(suspects(shallowest.as_ref().unwrap_or(pose), pair));
            nearest = Some(self.pose(problem, &watch.clean));
        } else {
            watch.clean.clone_from(angles);
        }
        let pose = nearest.as_ref().unwrap_or(pose);
        let witness = Witness {
            pose,
            angles: &watch.clean,
            velocities: &(problem.freedom).velocities(pose, &self.offsets(problem, &watch.clean)),
        };
        let is_goal = problem.goal.forbids(self.tick, pair);
        let clearance = problem.limits.clearance * if is_goal { 1.0 } else { GUARD_CLEARANCE };
        watch.contacts = match pair[1] {
            PartId::FLOOR => {
                witness.floor_contacts(pair, clearance / 4.0 - problem.allowance(self.tick, pair))
            }
            _ => witness.contacts(pair, clearance, &faces, angles),
        };
    }
}

fn metric(problem: &Problem, tick: Tick, earlier: &[Vec3]) -> DMatrix<f64> {
    let (layout, freedom) = (problem.survey.layout, &problem.freedom);
    let pose = Pose::new(layout, problem.survey.frame(tick), earlier);
    let velocities = freedom.velocities(&pose, earlier);
    let costs = (freedom.axes.iter()).map(|&(joint, _)| match layout.joints.all[joint].is_idle {
        true => IDLE_ANGLE_COST,
        false => ANGLE_COST,
    });
    let mut metric = DMatrix::from_diagonal(&DVector::from_iterator(freedom.axes.len(), costs));
    let (vertices, share) = &problem.weighed;
    let mut stacked = Vec::new();
    for &(actor, vertex) in vertices {
        let mut shares = Shares::new();
        add_shares(&mut shares, layout, (actor, vertex), 1.0);
        if shares
            .iter()
            .any(|&(mover, _)| !freedom.carriers_of(mover).is_empty())
        {
            stacked.extend(
                &velocities
                    .jacobian(pose.vertex(actor, vertex), &shares)
                    .transpose(),
            );
        }
    }
    let columns = DMatrix::from_vec(
        freedom.axes.len(),
        stacked.len() / freedom.axes.len(),
        stacked,
    );
    metric.gemm(*share, &columns, &columns.transpose(), 1.0);
    metric
}
