//! The joints of a model that a fix may turn.

use glam::Vec3;

use super::hinges::{Hinge, seen_rotations};
use crate::model::clip::Clip;
use crate::model::constraint::lineage;
use crate::scan::filter::parts::Parts;
use crate::scene::Pattern;

/// Hinges are learnt from all of a model's own clips, and from this many that have to be read from other files.
const MOST_ADDED_CLIPS: usize = 16;
/// A joint that no clip turns by this many degrees may be a twist bone or a helper.
const IDLE_DEGREES: f32 = 1.0;

/// All of a finger lies within this share of the height of the bone that it hangs from.
const FINGER_REACH: f32 = 0.15;

pub struct Joint {
    pub node: usize,
    /// The nearest joint above it, as an index into [`Joints::all`].
    pub parent: Option<usize>,
    pub hinge: Option<Hinge>,
    /// Whether the clips all but never turn it.
    pub is_idle: bool,
    pub is_locked: bool,
    /// Whether nearly all the model hangs from it.
    pub is_root: bool,
    /// Whether much of the model hangs from it, in several limbs.
    pub is_trunk: bool,
}

impl Joint {
    /// What it may turn about, in its parent's space.
    pub fn axes(&self) -> Vec<Vec3> {
        (self.hinge).map_or(Vec3::AXES.into(), |hinge| vec![hinge.axis])
    }
}

/// Fingers, the sockets of props, and nodes that a constraint or a spring drives are none of them.
pub struct Joints {
    /// Each comes after those above it.
    pub all: Vec<Joint>,
    /// The nearest joint at or above each node.
    mover_of_node: Vec<Option<usize>>,
    /// For each node, the hand of which it is a finger, or else itself.
    hand_of_node: Vec<usize>,
}

impl Joints {
    pub fn new(parts: &Parts, locks: &[Pattern]) -> Self {
        let data = &*parts.model.data;
        let (skeleton, surface) = (&data.skeleton, &data.surface);
        let (added, own): (Vec<&Clip>, Vec<_>) =
            data.clips.iter().partition(|clip| clip.is_on_demand());
        let clips = Vec::from_iter(
            own.into_iter()
                .chain(added.into_iter().take(MOST_ADDED_CLIPS)),
        );
        let loads = Loads::new(parts);
        let mut is_bone = vec![false; skeleton.parents.len()];
        (surface.joints.iter()).for_each(|joint| is_bone[joint.node] = true);
        (surface.meshes.iter()).for_each(|mesh| is_bone[mesh.node] = false);

        let mut joints = Self {
            all: Vec::new(),
            mover_of_node: vec![None; is_bone.len()],
            hand_of_node: (0..is_bone.len()).collect(),
        };
        for &node in &skeleton.parents_first {
            let parent = skeleton.parents[node].and_then(|above| joints.mover_of_node[above]);
            joints.mover_of_node[node] = parent;
            if let Some(above) =
                skeleton.parents[node].filter(|_| is_bone[node] && loads.is_finger(parts, node))
            {
                joints.hand_of_node[node] = joints.hand_of_node[above];
            }
            let is_driven = skeleton.constraints.iter().any(|one| one.node == node)
                || data.rig.on_springs.get(node) == Some(&true)
                // A VRM animation holds only the bones that the avatar declares.
                || (data.rig.humanoid.iter()).any(|own| !own.bones.values().any(|&bone| bone == node));
            let is_socket = loads.skin_below[node] == 0
                && lineage(&skeleton.parents, node).any(|above| loads.has_skin[above]);
            if parts.part_of(node) != node
                || loads.is_finger(parts, node)
                || loads.below[node] == 0
                || is_driven
                || is_socket
            {
                continue;
            }
            let rotations = seen_rotations(skeleton, node, &clips);
            let is_idle = (rotations.iter())
                .all(|turn| turn.angle_between(rotations[0]) < IDLE_DEGREES.to_radians());
            if is_idle && !is_bone[node] {
                continue;
            }
            let hinge = (loads.lower_bone(parts, node))
                .and_then(|bone| Hinge::learn(skeleton, node, bone, &rotations));
            joints.mover_of_node[node] = Some(joints.all.len());
            joints.all.push(Joint {
                node,
                parent,
                hinge,
                is_idle,
                is_locked: locks.iter().any(|glob| glob.matches(&skeleton.names[node])),
                is_root: 20 * loads.below[node] >= 19 * surface.positions.len(),
                is_trunk: false,
            });
        }
        joints.mark_trunk(|node| 5 * loads.below[node] > 2 * surface.positions.len());
        joints
    }

    fn mark_trunk(&mut self, is_heavy: impl Fn(usize) -> bool) {
        let mut children = vec![0; self.all.len()];
        for index in (0..self.all.len()).rev() {
            let joint = &mut self.all[index];
            joint.is_trunk |= children[index] > 1 && is_heavy(joint.node);
            if let (Some(parent), is_trunk) = (joint.parent, joint.is_trunk) {
                children[parent] += 1;
                self.all[parent].is_trunk |= is_trunk;
            }
        }
    }

    /// The nearest joint at or above a node.
    pub fn mover_of(&self, node: usize) -> Option<usize> {
        self.mover_of_node[node]
    }

    /// A node, with its fingers if it is a hand, or with its hand and the others if it is a finger.
    pub fn whole_hand(&self, node: usize) -> impl Iterator<Item = usize> {
        let hands = &self.hand_of_node;
        (0..hands.len()).filter(move |&other| hands[other] == hands[node])
    }

    /// A joint, and then each above it.
    pub fn line(&self, joint: Option<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(joint, |&joint| self.all[joint].parent)
    }

    /// Whether a turn of the first joint moves what hangs from the second.
    pub fn carries(&self, joint: usize, mover: Option<usize>) -> bool {
        self.line(mover).any(|above| above == joint)
    }

    /// Those that move one of two movers and not the other.
    pub fn between(&self, [one, other]: [Option<usize>; 2]) -> impl Iterator<Item = usize> {
        let side = |own, far| (self.line(own)).filter(move |&joint| !self.carries(joint, far));
        side(one, other).chain(side(other, one))
    }
}

/// For each node, the vertices that hang from it.
struct Loads {
    below: Vec<usize>,
    skin_below: Vec<usize>,
    has_skin: Vec<bool>,
    children: Vec<Vec<usize>>,
    /// How far the furthest lies from the node's parent at rest.
    reach: Vec<f32>,
}

impl Loads {
    fn new(parts: &Parts) -> Self {
        let (skeleton, surface) = (&parts.model.data.skeleton, &parts.model.data.surface);
        let count = skeleton.parents.len();
        let (mut below, mut skin_below) = (vec![0; count], vec![0; count]);
        let mut reach = vec![0.0_f32; count];
        for mesh in &surface.meshes {
            for vertex in mesh.vertices.clone() {
                let node = parts.node_of(vertex as u32);
                for (own, parent) in
                    lineage(&skeleton.parents, node).zip(lineage(&skeleton.parents, node).skip(1))
                {
                    let pivot = Vec3::from(parts.rest_node(parent).translation);
                    reach[own] = reach[own].max(pivot.distance(parts.rest[vertex]));
                }
                below[node] += 1;
                skin_below[node] += usize::from(mesh.is_skinned);
            }
        }
        let has_skin = Vec::from_iter(skin_below.iter().map(|&count| count > 0));
        let mut children = vec![Vec::new(); count];
        for &node in skeleton.parents_first.iter().rev() {
            if let Some(parent) = skeleton.parents[node] {
                below[parent] += below[node];
                skin_below[parent] += skin_below[node];
                children[parent].push(node);
            }
        }
        Self {
            below,
            skin_below,
            has_skin,
            children,
            reach,
        }
    }

    /// A large hand's fingers are parts of their own to a scan.
    fn is_finger(&self, parts: &Parts, node: usize) -> bool {
        let parent = parts.model.data.skeleton.parents[node];
        let hangs_from_skin = parent.is_some_and(|parent| self.has_skin[parent]);
        hangs_from_skin && self.reach[node] < FINGER_REACH * parts.height()
    }

    /// The way from a node to the next joint, if it may be the middle of a limb: its parent forks into no other.
    fn lower_bone(&self, parts: &Parts, node: usize) -> Option<Vec3> {
        let skeleton = &parts.model.data.skeleton;
        let is_limb = |&&other: &&usize| {
            other != node && self.below[other] > 0 && !self.children[other].is_empty()
        };
        let siblings = &self.children[skeleton.parents[node]?];
        let offsets =
            (self.children[node].iter()).map(|&child| skeleton.rest_trs[child].translation);
        let longest = offsets.max_by(|one, other| one.length().total_cmp(&other.length()));
        longest.filter(|_| !siblings.iter().any(|other| is_limb(&other)))
    }
}
