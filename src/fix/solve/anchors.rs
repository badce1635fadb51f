//! What should stay put while joints turn: planted soles, grips, and crossings that are not to be mended.

use std::collections::BTreeSet;

use glam::Vec3A;

use super::freedom::{Shares, add_shares};
use super::goal::Obstacle;
use crate::fix::geometry::layout::{Layout, Member, PartId, PartPair, in_order};
use crate::fix::geometry::pose::Pose;
use crate::fix::survey::{Survey, Tick};
use crate::model::aabb::Aabb;

/// A sole is what lies this near the lowest point at rest. It is planted while it is about as low in the clip.
const SOLE: f32 = 0.03;
const PLANTED: f32 = 0.032;
/// Of each foot, the outermost planted vertices along these ways stand for the rest.
const OUTWARD: [Vec3A; 4] = [Vec3A::X, Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Z];

/// A point that is to keep its place against the ground or another part.
pub struct Anchor {
    pub hold: Hold,
    /// In the frame as it was.
    pub point: Vec3A,
    pub shares: Shares,
    /// What its movement costs, where that of the whole body costs 1.
    pub weight: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    Sole,
    /// Two limbs that hold on to each other, such as two hands or an IK rig's foot and its shin.
    Grip(PartPair),
    /// Two parts that cross already.
    Crossing(PartPair),
}

impl Hold {
    fn weight(self) -> f64 {
        match self {
            Self::Sole => 2.0,
            Self::Grip(_) => 1.0,
            Self::Crossing(_) => 0.01,
        }
    }

    /// How far it may slip, and what it is called when it does.
    pub fn limit(self) -> Option<(f32, Obstacle)> {
        match self {
            Self::Sole => Some((0.0035, Obstacle::PlantedFoot)),
            Self::Grip(pair) => Some((0.01, Obstacle::Grip(pair))),
            Self::Crossing(_) => None,
        }
    }
}

impl Anchor {
    fn new(hold: Hold, point: Vec3A, shares: Shares) -> Self {
        Self {
            hold,
            point,
            shares,
            weight: hold.weight(),
        }
    }

    pub fn between(layout: &Layout, hold: Hold, pair: PartPair, point: Vec3A) -> Self {
        let [one, other] = layout.movers_of(pair);
        Self::new(hold, point, vec![(one, 1.0), (other, -1.0)])
    }

    /// How far it has slipped in a pose, and about where it now is.
    pub fn slip(&self, pose: &Pose) -> (Vec3A, Vec3A) {
        let moved = |mover| pose.delta(mover).transform_point3a(self.point);
        let slips = (self.shares.iter()).map(|&(mover, share)| share * (moved(mover) - self.point));
        (slips.sum(), moved(self.shares[0].0))
    }
}

/// What the anchors of all frames are made from.
pub struct Holds {
    /// The vertices of each member that has a sole.
    soles: Vec<(usize, Vec<u32>)>,
    /// The lowest point at rest, in the model's space.
    ground: f32,
    /// Those that hold all through the clip.
    pub grips: BTreeSet<PartPair>,
    /// The other pairs that cross all through it, such as a shield and its arm.
    lasting: BTreeSet<PartPair>,
    /// The joints that feet hang from which are to be lifted out of the floor.
    lifted: BTreeSet<usize>,
}

impl Holds {
    /// The pairs to mend hold nothing.
    pub fn new(survey: &Survey, targets: &BTreeSet<PartPair>) -> Self {
        let layout = survey.layout;
        let parts = layout.parts(layout.actor);
        let own =
            (layout.members.iter().enumerate()).filter(|(_, member)| member.actor == layout.actor);
        let height_of = |&vertex: &u32| parts.rest[vertex as usize].y;
        // A cape's hem or a sword's point may reach the ground too, but nothing stands on them.
        let may_be_foot = |member: &Member| {
            let is_skinned = parts.model.data.surface.meshes[member.section.mesh].is_skinned;
            let is_in_trunk = member
                .mover
                .is_some_and(|joint| layout.joints.all[joint].is_trunk);
            !is_in_trunk && (is_skinned || parts.twin_of(member.section.part()).is_some())
        };
        let feet = own.clone().filter(|(_, member)| may_be_foot(member));
        let heights = own
            .clone()
            .flat_map(|(_, member)| &member.section.vertices)
            .map(height_of);
        let ground = heights.fold(f32::MAX, f32::min);
        let soles = feet.map(|(index, member)| {
            let is_sole = |vertex: &u32| height_of(vertex) < ground + SOLE * parts.height();
            (
                index,
                Vec::from_iter(member.section.vertices.iter().copied().filter(is_sole)),
            )
        });

        let is_of_two_limbs = |pair: &PartPair| {
            let [one, other] = layout.movers_of(*pair);
            let leaves = |own, far| {
                layout
                    .joints
                    .line(own)
                    .any(|joint| !layout.joints.carries(joint, far))
            };
            leaves(one, other) && leaves(other, one)
        };
        let are_limb_ends = |pair: &PartPair| {
            is_of_two_limbs(pair) && pair.iter().all(|&part| ends_limb(layout, part))
        };
        let lasting = &survey.lasting_pairs() - targets;
        let lasting = lasting.into_iter().filter(|pair| pair[1] != PartId::FLOOR);
        let (mut grips, lasting): (BTreeSet<_>, BTreeSet<_>) = lasting.partition(are_limb_ends);
        // Skin that runs on from a shin to a foot that hangs from the root would be stretched.
        for (_, member) in own {
            let [own, others @ ..] = (member.section.corner_parts).map(|node| PartId {
                node,
                ..member.part()
            });
            let pairs = others.map(|other| in_order([own, other])).into_iter();
            grips.extend(pairs.filter(are_limb_ends));
        }
        let sunk = targets.iter().filter(|pair| pair[1] == PartId::FLOOR);
        Self {
            soles: soles.filter(|(_, vertices)| !vertices.is_empty()).collect(),
            ground,
            grips,
            lasting,
            lifted: sunk.filter_map(|&pair| layout.movers_of(pair)[0]).collect(),
        }
    }

    /// The joint that each sole hangs from.
    pub fn feet(&self, layout: &Layout) -> impl Iterator<Item = Option<usize>> {
        self.soles
            .iter()
            .map(|&(member, _)| layout.members[member].mover)
    }

    /// Those of one frame. `may_stay` says which of its crossings are not to be mended.
    pub fn anchors(
        &self,
        survey: &Survey,
        tick: Tick,
        may_stay: impl Fn(PartPair) -> bool,
    ) -> Vec<Anchor> {
        let layout = survey.layout;
        let pose = Pose::new(layout, survey.frame(tick), &[]);
        let mut anchors = self.planted(&pose);
        for &pair in self.grips.iter().chain(&self.lasting) {
            let hold = if self.grips.contains(&pair) {
                Hold::Grip(pair)
            } else {
                Hold::Crossing(pair)
            };
            let centres = pair.into_iter().filter_map(|part| centre_of(&pose, part));
            anchors.extend(centres.map(|centre| Anchor::between(layout, hold, pair, centre)));
        }
        for (&pair, curve) in survey.curves(tick) {
            if may_stay(pair) && pair[1] != PartId::FLOOR {
                anchors.push(Anchor::between(
                    layout,
                    Hold::Crossing(pair),
                    pair,
                    curve.centre,
                ));
            }
        }
        anchors
    }

    fn planted(&self, pose: &Pose) -> Vec<Anchor> {
        let (layout, mut anchors) = (pose.layout, Vec::new());
        let level = self.ground + PLANTED * layout.parts(layout.actor).height();
        for (member, vertices) in &self.soles {
            let mover = layout.members[*member].mover;
            let is_near = |&joint: &usize| {
                layout.joints.carries(joint, mover)
                    && layout.joints.between([Some(joint), mover]).count() <= 1
                    || mover == layout.joints.all[joint].parent
            };
            if self.lifted.iter().any(is_near) {
                continue;
            }
            let placed =
                (vertices.iter()).map(|&vertex| (vertex, pose.vertex(layout.actor, vertex)));
            let low = Vec::from_iter(
                placed.filter(|&(_, at)| pose.frame.to_model.transform_point3a(at).y < level),
            );
            let outermost = OUTWARD.iter().filter_map(|way| {
                let along = |index: &usize| low[*index].1.dot(*way);
                (0..low.len()).max_by(|one, other| along(one).total_cmp(&along(other)))
            });
            for (vertex, point) in BTreeSet::from_iter(outermost)
                .into_iter()
                .map(|index| low[index])
            {
                let mut shares = Shares::new();
                add_shares(&mut shares, layout, (layout.actor, vertex), 1.0);
                anchors.push(Anchor::new(Hold::Sole, point, shares));
            }
        }
        anchors
    }
}

/// Whether no joint hangs below a part's own, as with a hand, a foot or what they hold.
pub fn ends_limb(layout: &Layout, part: PartId) -> bool {
    let mover = layout.mover_of(part.actor, part.node);
    mover.is_some() && layout.joints.all.iter().all(|joint| joint.parent != mover)
}

fn centre_of(pose: &Pose, part: PartId) -> Option<Vec3A> {
    let members =
        (0..pose.layout.members.len()).filter(|&member| pose.layout.members[member].part() == part);
    let bounds = members
        .map(|member| pose.bounds(member))
        .fold(Aabb::EMPTY, Aabb::union);
    (!bounds.is_empty()).then(|| bounds.centre())
}
