//! A move that surely parts two tangled actors, found from their joints' boxes without skinning anything.
//!
//! Depth is local: a blade through a body is shallow, and far from free. Trying again would take a report's whole lag
//! each time. So this slides one actor's BVH along some directions until its last box has left the other's.

use glam::{Affine3A, DVec3, Mat3A, Vec3A};

use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::plan::actor::state::Actor;

/// The shortest such move of the second actor along any of some unit directions. Both must be posed.
pub(super) fn shortest([a, b]: [&Actor; 2], directions: impl Iterator<Item = DVec3>) -> DVec3 {
    let (mut way_out, mut least) = (DVec3::ZERO, f32::INFINITY);
    for direction in directions {
        let along = direction.as_vec3a();
        let (side, up) = along.any_orthonormal_pair();
        let turn = Mat3A::from_cols(along, side, up).transpose();
        let sides = [a, b].map(|actor| Turned::new(actor, turn, actor.position - a.position));
        let mut slide = Slide {
            sides: &sides,
            length: 0.0,
            too_long: least,
        };
        let [of_a, of_b] = sides.each_ref().map(|side| Vec::from_iter(side.subtrees()));
        for &one in &of_a {
            of_b.iter().for_each(|&other| slide.clear([one, other]));
        }
        if slide.length < least {
            (way_out, least) = (direction * f64::from(slide.length), slide.length);
        }
    }
    way_out
}

/// An actor in coordinates whose x is the direction of the move.
struct Turned<'a> {
    actor: &'a Actor,
    palette: Vec<Affine3A>,
}

type Bounded<'a> = (&'a BvhNode, Aabb);

impl<'a> Turned<'a> {
    fn new(actor: &'a Actor, matrix3: Mat3A, offset: DVec3) -> Self {
        let turn = Affine3A {
            matrix3,
            translation: matrix3 * offset.as_vec3a(),
        };
        let palette = actor.posed_joints.palette.iter().map(|&joint| turn * joint);
        Self {
            actor,
            palette: palette.collect(),
        }
    }

    fn subtrees(&self) -> impl Iterator<Item = Bounded<'a>> {
        let (bvh, absent) = (self.actor.bvh(), &self.actor.posed_joints.absent);
        let roots = bvh.nodes[bvh.levels[0].clone()].iter();
        (roots.filter(|node| !absent[node.mesh as usize])).map(|node| self.bound(node))
    }

    fn bound(&self, node: &'a BvhNode) -> Bounded<'a> {
        let reach: Vec3A = self.actor.posed_joints.morph_reaches[node.mesh as usize];
        let boxes = (node.joint_boxes.iter())
            .map(|one| (one.bind.widened(reach)).moved(&self.palette[one.joint as usize]));
        (node, boxes.fold(Aabb::EMPTY, Aabb::union))
    }
}

struct Slide<'a> {
    sides: &'a [Turned<'a>; 2],
    /// What the clusters so far need.
    length: f32,
    /// Another direction does as well as this.
    too_long: f32,
}

impl<'a> Slide<'a> {
    /// Lengthens it until two nodes are clear of each other for good.
    fn clear(&mut self, both: [Bounded<'a>; 2]) {
        let [(node_a, a), (node_b, b)] = both;
        let is_in_line = (a.min.cmple(b.max) & b.min.cmple(a.max)).bitmask() & 0b110 == 0b110;
        let needed = a.max.x - b.min.x;
        if !is_in_line || needed <= self.length || self.length >= self.too_long {
            return;
        }
        let side = usize::from(node_b.height > node_a.height);
        let (turned, children) = (&self.sides[side], both[side].0.children.clone());
        if children.is_empty() {
            self.length = needed;
        }
        for child in &turned.actor.bvh().nodes[children] {
            let mut lower = both;
            lower[side] = turned.bound(child);
            self.clear(lower);
        }
    }
}
