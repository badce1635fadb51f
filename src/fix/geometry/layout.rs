//! What holds in every frame of a take: the actors' sections, which joints move them, and which may meet.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::section::Section;
use crate::fix::rig::joints::Joints;
use crate::scan::CrossingFilter;
use crate::scan::filter::floor::FLOOR;
use crate::scan::filter::parts::Parts;
use crate::scene::Scene;

/// A part of an actor, or the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId {
    pub actor: usize,
    pub node: usize,
}

impl PartId {
    /// It sorts last, so it is always the second of a pair.
    pub const FLOOR: Self = Self {
        actor: usize::MAX,
        node: 0,
    };
}

/// Two parts, in order.
pub type PartPair = [PartId; 2];

pub fn in_order([one, other]: [PartId; 2]) -> PartPair {
    [one.min(other), one.max(other)]
}

/// The rules by which a take's crossings count.
#[derive(Clone, Copy)]
pub struct Filters<'a> {
    /// The scan's, for the clashes to mend.
    pub asked: &'a CrossingFilter,
    /// The same without `between` and with `within_actors`, for the clashes that may not arise.
    pub guard: &'a CrossingFilter,
}

/// A section of one actor.
pub struct Member {
    pub actor: usize,
    pub section: Arc<Section>,
    /// The joint that its part hangs from.
    pub mover: Option<usize>,
}

impl Member {
    pub fn part(&self) -> PartId {
        PartId {
            actor: self.actor,
            node: self.section.part(),
        }
    }
}

/// Two members that may cross, in the order of their pair of parts.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub members: [usize; 2],
    /// Within an actor: how near at rest their triangles are a crease, in the model's units.
    pub crease: Option<f32>,
    /// Whether they hang side by side, so that only some of what is that near is a crease.
    pub is_fork: bool,
}

pub struct Layout<'a> {
    pub scene: &'a Scene,
    pub filters: Filters<'a>,
    pub joints: &'a Joints,
    /// The index of the actor whose joints turn.
    pub actor: usize,
    pub members: Vec<Member>,
    /// For each actor, the joint of the mended one that moves each matrix of its palette.
    pub movers: Vec<Vec<Option<usize>>>,
    /// Those of each pair of parts that a joint lies between. With the floor, both members are the part's.
    pub meetings: BTreeMap<PartPair, Vec<Meeting>>,
    /// The same for the pairs to mend, with every triangle that has a corner in them. So none is left to argue over.
    pub strict_meetings: BTreeMap<PartPair, Vec<Meeting>>,
}

impl<'a> Layout<'a> {
    /// `targets` are the pairs to mend.
    pub fn new(
        (scene, actor): (&'a Scene, usize),
        filters: Filters<'a>,
        joints: &'a Joints,
        targets: &BTreeSet<PartPair>,
    ) -> Self {
        let mut layout = Self {
            scene,
            filters,
            joints,
            actor,
            members: Vec::new(),
            movers: Vec::new(),
            meetings: BTreeMap::new(),
            strict_meetings: BTreeMap::new(),
        };
        let mut by_model = BTreeMap::<_, Vec<_>>::new();
        for (index, own) in scene.actors.iter().enumerate() {
            let palette = own.model.data.surface.moving_joints().iter();
            let movers = Vec::from_iter(palette.map(|joint| layout.mover_of(index, joint.node)));
            layout.movers.push(movers);
            let sections = by_model.entry(own.model.data.serial).or_insert_with(|| {
                let sections = Section::of_model(layout.parts(index));
                sections.into_iter().map(Arc::new).collect()
            });
            for section in sections.iter().filter(|section| !own.hidden[section.mesh]) {
                layout.members.push(Member {
                    actor: index,
                    section: section.clone(),
                    mover: layout.mover_of(index, section.part()),
                });
            }
        }
        let moves = |member: usize, layout: &Self| layout.members[member].mover.is_some();
        for one in 0..layout.members.len() {
            if !moves(one, &layout) {
                continue;
            }
            layout.add_floor(one, targets);
            for other in 0..layout.members.len() {
                if other > one || !moves(other, &layout) {
                    layout.add_meetings([one, other], targets);
                }
            }
        }
        layout
    }

    pub fn parts(&self, actor: usize) -> &'a Parts {
        self.filters.guard.parts(actor)
    }

    /// The mended actor's height in scene units, which is the unit of the solver's lengths.
    pub fn height(&self) -> f64 {
        let whole = crate::scan::Distance::ShareOfHeight(1.0);
        self.filters.guard.in_scene_units(self.actor, whole)
    }

    /// The joint that moves a node of the mended actor, or of something that it carries.
    pub fn mover_of(&self, actor: usize, node: usize) -> Option<usize> {
        if actor == self.actor {
            return self.joints.mover_of(node);
        }
        let mount = self.scene.actors.get(actor)?.attachment.as_ref()?;
        let carrier = (self.scene.actors.iter()).position(|one| one.name == mount.to)?;
        self.mover_of(
            carrier,
            self.scene.actors[carrier].model.find_node(&mount.node)?,
        )
    }

    pub fn movers_of(&self, pair: PartPair) -> [Option<usize>; 2] {
        pair.map(|part| self.mover_of(part.actor, part.node))
    }

    pub fn name(&self, part: PartId) -> &'a str {
        (self.scene.actors.get(part.actor))
            .map_or(FLOOR, |actor| &actor.model.data.skeleton.names[part.node])
    }

    /// The parts that a member has corners in. The one with most comes first.
    fn parts_of(&self, member: usize) -> [PartId; 3] {
        let Member { actor, section, .. } = &self.members[member];
        section.corner_parts.map(|node| PartId {
            actor: *actor,
            node,
        })
    }

    fn add_floor(&mut self, member: usize, targets: &BTreeSet<PartPair>) {
        let Member { actor, section, .. } = &self.members[member];
        let guard = self.filters.guard;
        let is_ignored =
            guard.is_ignored(&guard.side(*actor, section.triangles[0], section.part()));
        if guard.options.floor.is_some() && !is_ignored {
            let pairs = self.parts_of(member).map(|part| [part, PartId::FLOOR]);
            let meeting = Meeting {
                members: [member; 2],
                crease: None,
                is_fork: false,
            };
            self.meetings.entry(pairs[0]).or_default().push(meeting);
            for pair in &BTreeSet::from(pairs) & targets {
                self.strict_meetings.entry(pair).or_default().push(meeting);
            }
        }
    }

    /// A strip between parts meets as the part that has most of it, and as any that is to be mended.
    fn add_meetings(&mut self, members: [usize; 2], targets: &BTreeSet<PartPair>) {
        let [one, other] = members.map(|member| &self.members[member]);
        let [a, b] = [one, other].map(|member| &self.scene.actors[member.actor]);
        if one.mover == other.mover || (one.actor != other.actor && !a.meets(b, true)) {
            return;
        }
        let [these, those] = members.map(|member| self.parts_of(member));
        let choices = these.iter().flat_map(|&own| those.map(|far| [own, far]));
        self.add_meeting(members, [these[0], those[0]], false);
        for both in BTreeSet::from_iter(choices.filter(|&both| targets.contains(&in_order(both)))) {
            self.add_meeting(members, both, true);
        }
    }

    fn add_meeting(&mut self, mut members: [usize; 2], both: [PartId; 2], is_target: bool) {
        let [one, other] = members.map(|member| &self.members[member]);
        let actors = [one.actor, other.actor];
        let sides_by = |filter: &'a CrossingFilter| {
            let triangles = [one, other].map(|member| member.section.triangles[0]);
            [0, 1].map(|side| filter.side(actors[side], triangles[side], both[side].node))
        };
        let Filters { asked, guard } = self.filters;
        if !guard.admits(&sides_by(guard)) {
            return;
        }
        let filter = if is_target { asked } else { guard };
        let (pair, parts) = (in_order(both), self.parts(one.actor));
        let nodes = pair.map(|part| part.node);
        let near = filter.crease_reach(actors, &sides_by(filter));
        let crease = (one.actor == other.actor && parts.are_neighbours(nodes)).then_some(near);
        let is_fork = crease.is_some() && parts.fork_between(nodes).is_some();
        if crease.is_some() && !is_fork && one.section.rests_within(near, &other.section) {
            return;
        }
        if both != pair {
            members.reverse();
        }
        let meetings = if is_target {
            &mut self.strict_meetings
        } else {
            &mut self.meetings
        };
        meetings.entry(pair).or_default().push(Meeting {
            members,
            crease,
            is_fork,
        });
    }
}
