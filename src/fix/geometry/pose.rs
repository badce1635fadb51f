//! A frame with offsets to its joints: where things are in it, and what crosses.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::frame::Frame;
use super::layout::{Layout, Meeting, PartId, PartPair};
use super::section::{Reach, Shape};
use super::segment::shared_segment;
use crate::model::aabb::Aabb;
use crate::sight::skinned::{Triangle, centre_of, gap_squared};

/// A part that sinks no deeper than this stands on the floor.
const FLOOR_TOLERANCE: f32 = 1e-5;

/// A triangle, as its member and its leaf in that one's BVH.
pub type Face = (usize, usize);

/// All that two parts have in common in one pose.
#[derive(Clone, Copy, Default)]
pub struct Curve {
    /// With the floor, it is how deep the part has sunk.
    pub length: f32,
    pub centre: Vec3A,
}

pub type Curves = BTreeMap<PartPair, Curve>;

pub struct Pose<'a> {
    pub layout: &'a Layout<'a>,
    pub frame: &'a Frame,
    /// For each joint, where the offsets take what hangs from it.
    deltas: Vec<Affine3A>,
    strict: Vec<PartPair>,
    palettes: Vec<OnceCell<Vec<Affine3A>>>,
    bounds: Vec<OnceCell<Aabb>>,
    shapes: Vec<OnceCell<Shape>>,
}

impl<'a> Pose<'a> {
    /// Each joint's offset is a rotation vector in its parent's space. Those past the last have none.
    pub fn new(layout: &'a Layout<'a>, frame: &'a Frame, offsets: &[Vec3]) -> Self {
        let mut deltas: Vec<Affine3A> = Vec::with_capacity(frame.pivots.len());
        for (index, (joint, pivot)) in layout.joints.all.iter().zip(&frame.pivots).enumerate() {
            let above = joint
                .parent
                .map_or(Affine3A::IDENTITY, |parent| deltas[parent]);
            let offset = offsets.get(index).filter(|&&offset| offset != Vec3::ZERO);
            deltas.push(offset.map_or(above, |&offset| {
                let turn = Affine3A::from_quat(Quat::from_scaled_axis(offset));
                above * pivot.to_frame * turn * pivot.from_frame
            }));
        }
        Self {
            layout,
            frame,
            deltas,
            strict: Vec::new(),
            palettes: vec![OnceCell::new(); frame.postures.len()],
            bounds: vec![OnceCell::new(); layout.members.len()],
            shapes: layout.members.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// Has these pairs meet [strictly](Layout::strict_meetings).
    pub fn strict_about(mut self, pairs: impl IntoIterator<Item = PartPair>) -> Self {
        self.strict.extend(pairs);
        self
    }

    /// Where the offsets take what hangs from a joint.
    pub fn delta(&self, mover: Option<usize>) -> Affine3A {
        mover.map_or(Affine3A::IDENTITY, |joint| self.deltas[joint])
    }

    pub fn vertex(&self, actor: usize, vertex: u32) -> Vec3A {
        let surface = &self.layout.scene.actors[actor].model.data.surface;
        let weights = &self.frame.postures[actor].morph_weights;
        surface.skin_vertex(vertex as usize, self.palette(actor), weights)
    }

    pub fn shape(&self, member: usize) -> &Shape {
        let own = &self.layout.members[member];
        self.shapes[member]
            .get_or_init(|| own.section.shape(|vertex| self.vertex(own.actor, vertex)))
    }

    pub fn triangle(&self, (member, leaf): Face) -> Triangle {
        self.shape(member).triangle(leaf)
    }

    /// A loose box, from the joints alone. It is empty if the member's mesh is not there.
    pub fn bounds(&self, member: usize) -> Aabb {
        *self.bounds[member].get_or_init(|| {
            let own = &self.layout.members[member];
            let Some(reach) = self.frame.postures[own.actor].morph_reaches[own.section.mesh] else {
                return Aabb::EMPTY;
            };
            let (boxes, palette) = (own.section.joint_boxes.iter(), self.palette(own.actor));
            (boxes.map(|&(joint, bind)| bind.widened(reach).moved(&palette[joint])))
                .fold(Aabb::EMPTY, Aabb::union)
        })
    }

    /// Whether two parts cross at all. It stops at the first crossing.
    pub fn crosses(&self, pair: PartPair) -> bool {
        match pair[1] {
            PartId::FLOOR => self.curve(pair).is_some(),
            _ => {
                (self.visit_crossings(pair, &mut |_, _| ControlFlow::Break(()))).is_break()
                    || self.swallowed(pair).is_some()
            }
        }
    }

    pub fn curve(&self, pair: PartPair) -> Option<Curve> {
        if pair[1] == PartId::FLOOR {
            let lowest = (self.low_vertices(pair, -FLOOR_TOLERANCE).into_iter())
                .min_by(|one, other| one.2.y.total_cmp(&other.2.y));
            return lowest.map(|(.., centre)| Curve {
                length: self.frame.floor - centre.y,
                centre,
            });
        }
        let (mut length, mut moment) = (0.0, Vec3A::ZERO);
        let _ = self.visit_crossings(pair, &mut |_, [start, end]| {
            length += start.distance(end);
            moment += start.distance(end) * start.midpoint(end);
            ControlFlow::Continue(())
        });
        (length > 0.0)
            .then(|| Curve {
                length,
                centre: moment / length,
            })
            .or_else(|| self.swallowed(pair))
    }

    /// Those of these pairs that cross.
    pub fn curves<'p>(&self, pairs: impl IntoIterator<Item = &'p PartPair>) -> Curves {
        (pairs
            .into_iter()
            .filter_map(|&pair| Some((pair, self.curve(pair)?))))
        .collect()
    }

    /// The vertices of a pair with the floor that are less than `height` above it, each with its actor.
    pub fn low_vertices(&self, pair: PartPair, height: f32) -> Vec<(usize, u32, Vec3A)> {
        let (level, mut found) = (self.frame.floor + height, Vec::new());
        let members = self.meetings(pair).iter().map(|meeting| meeting.members[0]);
        for member in members.filter(|&member| self.bounds(member).min.y < level) {
            let (shape, actor) = (self.shape(member), self.layout.members[member].actor);
            let all = shape.section.vertices.iter().zip(&shape.vertices);
            found.extend(
                (all.filter(|(_, at)| at.y < level)).map(|(&vertex, &at)| (actor, vertex, at)),
            );
        }
        found
    }

    /// Visits each two triangles of two parts that cross, with the segment that they share.
    pub fn visit_crossings(
        &self,
        pair: PartPair,
        visit: &mut impl FnMut([Face; 2], [Vec3A; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let test = |[one, other]: [Triangle; 2]| shared_segment(one, other);
        self.visit_near(pair, 0.0, test, visit)
    }

    /// Visits each two triangles of two parts whose boxes lie within `gap`, that pass a test, and that are no crease.
    pub fn visit_near<T>(
        &self,
        pair: PartPair,
        gap: f32,
        test: impl Fn([Triangle; 2]) -> Option<T>,
        visit: &mut impl FnMut([Face; 2], T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for meeting in self.meetings(pair) {
            let [one, other] = meeting.members;
            if gap_squared(self.bounds(one), self.bounds(other)) > gap * gap {
                continue;
            }
            let crease = meeting.crease.filter(|_| !meeting.is_fork);
            let shapes = [self.shape(one), self.shape(other)];
            shapes[0].descend(shapes[1], Reach { gap, crease }, &mut |[a, b]| {
                let found = test([shapes[0].triangle(a), shapes[1].triangle(b)]);
                let triangles = [
                    shapes[0].section.triangles[a],
                    shapes[1].section.triangles[b],
                ];
                match found.filter(|_| !self.is_excused(pair, meeting, triangles)) {
                    Some(found) => visit([(one, a), (other, b)], found),
                    None => ControlFlow::Continue(()),
                }
            })?;
        }
        ControlFlow::Continue(())
    }

    /// A part of one actor that lies wholly inside a part of another crosses nothing, and is no less a clash.
    fn swallowed(&self, pair: PartPair) -> Option<Curve> {
        if pair[0].actor == pair[1].actor || !self.strict.contains(&pair) {
            return None;
        }
        let members = [0, 1].map(|side| {
            BTreeSet::from_iter(
                self.meetings(pair)
                    .iter()
                    .map(|meeting| meeting.members[side]),
            )
        });
        let boxes = members.each_ref().map(|own| {
            own.iter()
                .map(|&member| self.bounds(member))
                .fold(Aabb::EMPTY, Aabb::union)
        });
        [[0, 1], [1, 0]].into_iter().find_map(|[inner, outer]| {
            let has_inside = !self.layout.scene.actors[pair[outer].actor].surface_only;
            let own = boxes[inner];
            let fits = !own.is_empty()
                && gap_squared(own, boxes[outer]) == 0.0
                && own.half_size().length() < boxes[outer].half_size().length();
            let is_there = |member: &&usize| !self.bounds(**member).is_empty();
            let point = self
                .shape(
                    *members[inner]
                        .iter()
                        .find(is_there)
                        .filter(|_| has_inside && fits)?,
                )
                .vertices[0];
            let shapes = members[outer]
                .iter()
                .filter(is_there)
                .map(|&member| self.shape(member));
            let triangles = shapes.flat_map(|shape| {
                (0..shape.section.triangles.len()).map(|leaf| shape.triangle(leaf))
            });
            (winding_number(point, triangles).abs() > 0.5).then(|| Curve {
                length: own.half_size().length(),
                centre: own.centre(),
            })
        })
    }

    /// Whether two triangles are joined at a corner, or are the crease of a fork.
    fn is_excused(&self, pair: PartPair, meeting: &Meeting, triangles: [u32; 2]) -> bool {
        if pair[0].actor != pair[1].actor {
            return false;
        }
        let parts = self.layout.parts(pair[0].actor);
        let corners @ [one, other] = triangles.map(|triangle| parts.at_rest(triangle));
        let is_crease = |near| {
            let [one, other] = corners.map(|corners| centre_of(corners.map(Vec3A::from)));
            one.distance(other) <= near
                && parts.is_crease(pair.map(|part| part.node), triangles, near)
        };
        one.iter().any(|corner| other.contains(corner))
            || (meeting.is_fork && meeting.crease.is_some_and(is_crease))
    }

    fn meetings(&self, pair: PartPair) -> &'a [Meeting] {
        let all = match self.strict.contains(&pair) {
            true => &self.layout.strict_meetings,
            false => &self.layout.meetings,
        };
        all.get(&pair).map_or(&[], Vec::as_slice)
    }

    fn palette(&self, actor: usize) -> &[Affine3A] {
        self.palettes[actor].get_or_init(|| {
            let own = self.frame.postures[actor].palette.iter();
            (own.zip(&self.layout.movers[actor])
                .map(|(&joint, &mover)| self.delta(mover) * joint))
            .collect()
        })
    }
}

/// The sum of the triangles' solid angles, in whole spheres (Van Oosterom and Strackee).
fn winding_number(point: Vec3A, triangles: impl Iterator<Item = Triangle>) -> f32 {
    let halves = triangles.map(|corners| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
        a.dot(b.cross(c))
            .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    halves.sum::<f32>() / std::f32::consts::TAU
}
