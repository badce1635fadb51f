//! A section: some triangles of one mesh whose corners belong to the same parts, with a binary BVH over them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3A;

use crate::model::aabb::Aabb;
use crate::scan::filter::parts::Parts;
use crate::sight::skinned::{Triangle, centre_of};

/// A section is skinned whole, so a large obstacle is cut up, and costs only where something comes near.
const MOST_TRIANGLES: usize = 1_024;

pub struct Section {
    pub mesh: usize,
    /// The part of each corner, with the one that most of them have first. Most sections lie within one part, and the others are strips between parts.
    pub corner_parts: [usize; 3],
    /// Indices into the model's vertices.
    pub vertices: Vec<u32>,
    /// Indices into the model's triangles, in the order of the BVH's leaves.
    pub triangles: Vec<u32>,
    /// For each joint of the palette, the box in bind space of the vertices that it moves.
    pub joint_boxes: Vec<(usize, Aabb)>,
    /// Each triangle's indices into `vertices`.
    corners: Vec<[u32; 3]>,
    /// For each node of the BVH, the box of its triangles' centres at rest.
    rest_centres: Vec<Aabb>,
}

/// A section in one pose.
pub struct Shape {
    pub section: Arc<Section>,
    pub vertices: Vec<Vec3A>,
    boxes: Vec<Aabb>,
}

/// The BVH is implicit: a node halves its triangles, and the nodes are numbered depth first.
#[derive(Clone, Copy)]
struct Node {
    number: u32,
    /// Its leaves.
    first: u32,
    count: u32,
}

impl Node {
    fn root(leaves: usize) -> Self {
        Self {
            number: 0,
            first: 0,
            count: leaves as u32,
        }
    }

    fn index(self) -> usize {
        self.number as usize
    }

    fn children(self) -> Option<[Self; 2]> {
        let (
            Self {
                number,
                first,
                count,
            },
            half,
        ) = (self, self.count / 2);
        let child = |number, first, count| Self {
            number,
            first,
            count,
        };
        (half > 0).then(|| {
            [
                child(number + 1, first, half),
                child(number + 2 * half, first + half, count - half),
            ]
        })
    }

    /// Appends its box, and those below it.
    fn fit(self, boxes: &mut Vec<Aabb>, of_leaf: &impl Fn(usize) -> Aabb) -> Aabb {
        boxes.push(Aabb::EMPTY);
        boxes[self.index()] = match self.children() {
            Some([left, right]) => left.fit(boxes, of_leaf).union(right.fit(boxes, of_leaf)),
            None => of_leaf(self.first as usize),
        };
        boxes[self.index()]
    }
}

impl Section {
    /// All those of a model.
    pub fn of_model(parts: &Parts) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (corners, triangle) in parts.model.triangles().iter().zip(0..) {
            let mut corner_parts = corners.map(|vertex| parts.part_of(parts.node_of(vertex)));
            if corner_parts[1] == corner_parts[2] {
                corner_parts.reverse();
            }
            corner_parts[1..].sort_unstable();
            let key = (parts.faces.mesh_material_of(triangle), corner_parts);
            let centre = centre_of(parts.at_rest(triangle).map(Vec3A::from));
            groups.entry(key).or_default().push((triangle, centre));
        }
        let mut sections = Vec::new();
        for (((mesh, _), corner_parts), mut leaves) in groups {
            split_at_medians(&mut leaves);
            let mut open = vec![&leaves[..]];
            while let Some(own) = open.pop() {
                if own.len() > MOST_TRIANGLES {
                    open.extend(<[_; 2]>::from(own.split_at(own.len() / 2)));
                } else {
                    sections.push(Self::new(parts, mesh, corner_parts, own));
                }
            }
        }
        sections
    }

    fn new(parts: &Parts, mesh: usize, corner_parts: [usize; 3], leaves: &[(u32, Vec3A)]) -> Self {
        let surface = &parts.model.data.surface;
        let corners = (leaves.iter()).map(|&(triangle, _)| surface.triangles[triangle as usize]);
        let mut vertices = Vec::from_iter(corners.clone().flatten());
        vertices.sort_unstable();
        vertices.dedup();
        let mut joint_boxes = BTreeMap::new();
        for &vertex in &vertices {
            for influence in surface.influences_of(vertex as usize) {
                let bounds = joint_boxes
                    .entry(influence.joint as usize)
                    .or_insert(Aabb::EMPTY);
                *bounds = bounds.including(surface.positions[vertex as usize]);
            }
        }
        let mut rest_centres = Vec::new();
        Node::root(leaves.len()).fit(&mut rest_centres, &|leaf| Aabb::around([leaves[leaf].1]));
        let own = |vertex| vertices.partition_point(|&other| other < vertex) as u32;
        Self {
            mesh,
            corner_parts,
            corners: corners.map(|corners| corners.map(own)).collect(),
            triangles: leaves.iter().map(|&(triangle, _)| triangle).collect(),
            joint_boxes: joint_boxes.into_iter().collect(),
            vertices,
            rest_centres,
        }
    }

    /// The part that most of its corners belong to.
    pub fn part(&self) -> usize {
        self.corner_parts[0]
    }

    /// Whether all its triangles and another's lie within `near` of each other at rest.
    pub fn rests_within(&self, near: f32, other: &Self) -> bool {
        spans_within(self.rest_centres[0], other.rest_centres[0], near)
    }

    pub fn shape(self: &Arc<Self>, skin: impl Fn(u32) -> Vec3A) -> Shape {
        let vertices = Vec::from_iter(self.vertices.iter().map(|&vertex| skin(vertex)));
        let mut boxes = Vec::with_capacity(self.rest_centres.len());
        Node::root(self.corners.len()).fit(&mut boxes, &|leaf| {
            Aabb::around(self.corners[leaf].map(|corner| vertices[corner as usize]))
        });
        Shape {
            section: self.clone(),
            vertices,
            boxes,
        }
    }
}

/// Which pairs of triangles a descent of two BVHs visits.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Their boxes lie no further apart than this along any axis.
    pub gap: f32,
    /// Their centres lay further apart at rest than this, in the model's units.
    pub crease: Option<f32>,
}

impl Shape {
    pub fn triangle(&self, leaf: usize) -> Triangle {
        self.section.corners[leaf].map(|corner| self.vertices[corner as usize])
    }

    /// Visits pairs of a leaf of its own and one of another.
    pub fn descend(
        &self,
        other: &Self,
        reach: Reach,
        visit: &mut impl FnMut([usize; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let roots = [self, other].map(|shape| Node::root(shape.section.corners.len()));
        let mut open = Vec::from_iter(self.reaches(other, roots, reach).then_some(roots));
        while let Some([own, far]) = open.pop() {
            let size = |bounds: Aabb| (bounds.max - bounds.min).length_squared();
            let opens_own =
                far.count == 1 || size(self.boxes[own.index()]) > size(other.boxes[far.index()]);
            let next = if let Some(children) = own.children().filter(|_| opens_own) {
                children.map(|own| [own, far])
            } else if let Some(children) = far.children() {
                children.map(|far| [own, far])
            } else {
                visit([own.first as usize, far.first as usize])?;
                continue;
            };
            for nodes in next {
                if self.reaches(other, nodes, reach) {
                    open.push(nodes);
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn reaches(&self, other: &Self, [own, far]: [Node; 2], reach: Reach) -> bool {
        let (one, next) = (self.boxes[own.index()], other.boxes[far.index()]);
        let is_crease = |near| {
            spans_within(
                self.section.rest_centres[own.index()],
                other.section.rest_centres[far.index()],
                near,
            )
        };
        (one.min - next.max)
            .max(next.min - one.max)
            .cmple(Vec3A::splat(reach.gap))
            .all()
            && !reach.crease.is_some_and(is_crease)
    }
}

fn spans_within(one: Aabb, other: Aabb, near: f32) -> bool {
    let farthest = (one.max - other.min).max(other.max - one.min);
    farthest.length_squared() <= near * near
}

/// Orders the leaves so that each node's halves lie on either side of a plane across its longest axis.
fn split_at_medians(leaves: &mut [(u32, Vec3A)]) {
    if leaves.len() > 2 {
        let bounds = Aabb::around(leaves.iter().map(|&(_, centre)| centre));
        let (axis, half) = (bounds.half_size().max_position(), leaves.len() / 2);
        leaves.select_nth_unstable_by(half, |one, other| one.1[axis].total_cmp(&other.1[axis]));
        let (left, right) = leaves.split_at_mut(half);
        split_at_medians(left);
        split_at_medians(right);
    }
}
