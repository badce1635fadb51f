//! A model's triangles at rest, with the doubled ones counted once.

use glam::{Affine3A, DVec3, Vec3};

use crate::model::matrix::leaves_nothing;
use crate::model::surface::Surface;
use crate::model::topology::group_by;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sidedness {
    /// It has two corners in one, or repeats an earlier triangle.
    None,
    One,
    /// A later triangle repeats it, wound the other way.
    Both,
}

pub(super) struct Faces<'a> {
    pub triangles: &'a [[u32; 3]],
    pub sides: Vec<Sidedness>,
    /// Each vertex in the rest pose, where the meshes of one solid meet.
    pub points: Vec<Vec3>,
}

impl<'a> Faces<'a> {
    pub(super) fn new(
        surface: &Surface,
        triangles: &'a [[u32; 3]],
        rest_palette: &[Affine3A],
    ) -> Self {
        // A prop that only a clip brings out has no shape at rest, so its bind pose stands in.
        let keeps_shape: Vec<_> = (rest_palette.iter())
            .map(|joint| joint.is_finite() && !leaves_nothing(&joint.matrix3))
            .collect();
        let mut points = surface.positions.clone();
        for mesh in &surface.meshes {
            let mut influences = mesh
                .vertices
                .clone()
                .flat_map(|vertex| surface.influences_of(vertex));
            if influences.all(|influence| keeps_shape[influence.joint as usize]) {
                for vertex in mesh.vertices.clone() {
                    points[vertex] = surface
                        .skin_vertex(vertex, rest_palette, &surface.morph_weights)
                        .into();
                }
            }
        }
        // Such a model can never be posed, but it must not upset the searches.
        for point in points
            .iter_mut()
            .filter(|point| !point.is_finite() || point.abs().max_element() > 1e15)
        {
            *point = Vec3::ZERO;
        }
        Self {
            triangles,
            sides: count_sides(triangles, points.len()),
            points,
        }
    }

    /// A triangle's corners, wound as given or the other way.
    pub(super) fn corners(&self, triangle: u32, is_reversed: bool) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[triangle as usize].map(|vertex| self.point(vertex));
        if is_reversed { [a, c, b] } else { [a, b, c] }
    }

    pub(super) fn point(&self, vertex: u32) -> DVec3 {
        self.points[vertex as usize].as_dvec3()
    }
}

fn count_sides(triangles: &[[u32; 3]], vertices: usize) -> Vec<Sidedness> {
    let sorted = |&triangle: &u32| {
        let mut corners = triangles[triangle as usize];
        corners.sort_unstable();
        corners
    };
    let rises = |&triangle: &u32| {
        let [a, b, c] = triangles[triangle as usize];
        (a < b) ^ (b < c) ^ (c < a)
    };
    let (mut order, starts) = group_by(triangles.len() as u32, vertices, |triangle| {
        sorted(&triangle)[0] as usize
    });
    let mut sides = vec![Sidedness::None; triangles.len()];
    for group in starts.windows(2) {
        let group = &mut order[group[0] as usize..group[1] as usize];
        group.sort_by_key(sorted);
        for copies in group.chunk_by(|one, next| sorted(one) == sorted(next)) {
            let [a, b, c] = sorted(&copies[0]);
            if a != b && b != c {
                let agree = copies.iter().all(|copy| rises(copy) == rises(&copies[0]));
                sides[copies[0] as usize] = if agree {
                    Sidedness::One
                } else {
                    Sidedness::Both
                };
            }
        }
    }
    sides
}
