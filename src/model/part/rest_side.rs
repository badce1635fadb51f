//! On which side of another part's faces a part counts as buried: the side on which it does not lie at rest or, failing
//! that, the one on which it reaches less far. The rule is that of Baraff, Witkin and Kass, "Untangling Cloth", 2003.

use glam::Vec3A;

use crate::model::aabb::Aabb;
use crate::model::inside::wall::Wall;

/// How many points of a part are looked at.
const SAMPLES: usize = 32;
/// One part is a layer on another if this many of its samples lie closely over it.
const LAYER_SAMPLES: usize = 4;
/// It takes this many to lie under a part that goes around some space. Fewer are a handle that is sunk in a wrist.
const COVERED_SAMPLES: usize = 8;
/// How closely, as a share of the other's diagonal.
const LAYER_GAP: f32 = 0.15;
/// The least cosine between a normal and the way to a point that lies over it, and not past a rim.
const SQUARELY: f32 = 0.9;
/// A part whose normals add up to more than this share of its area is a sheet. A half ball has 0.5.
const SHEET: f32 = 0.6;

type Triangle = [Vec3A; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuriedSide {
    Behind,
    InFront,
    /// Behind its faces, and in its box: the back of a flared cuff faces all the world.
    Inside,
    /// The same in front of faces that point inward.
    InsideLining,
    /// The GPU finds out in each frame.
    Nearer,
}

/// A part in the rest pose.
pub(super) struct RestShape {
    /// Those with an area, each with its box. Walls face outward.
    triangles: Vec<(Triangle, Aabb)>,
    bounds: Aabb,
    /// Points that are spread evenly over its area, each with its normal.
    samples: Vec<(Vec3A, Vec3A)>,
    /// It goes around some space, as a tube or a bowl does. Of a sheet, either side may be the wrong one.
    is_solid: bool,
    /// That space lies in front of its faces, as in a lining. `triangles` are then turned over.
    faces_inward: bool,
}

fn normal_of([a, b, c]: Triangle) -> Vec3A {
    (b - a).cross(c - a)
}

impl RestShape {
    pub(super) fn new(faces: impl Iterator<Item = (Triangle, Option<Wall>)>) -> Self {
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for (mut corners, wall) in faces {
            if wall.is_some_and(|wall| wall.is_reversed) {
                corners.swap(1, 2);
            }
            let own = normal_of(corners).length();
            if own.is_normal() {
                triangles.push((corners, Aabb::around(corners)));
                area += own;
            }
        }
        let (mut samples, mut passed) = (Vec::new(), 0.0);
        for &(corners, _) in &triangles {
            passed += normal_of(corners).length();
            let due = ((passed / area * SAMPLES as f32).round() as usize).max(samples.len());
            samples.resize(
                due,
                (corners.iter().sum::<Vec3A>() / 3.0, normal_of(corners)),
            );
        }
        let bounds = (triangles.iter()).fold(Aabb::EMPTY, |all, &(_, own)| all.union(own));
        let (mut normals, mut volume) = (Vec3A::ZERO, 0.0);
        for &(corners, _) in &triangles {
            normals += normal_of(corners);
            volume += normal_of(corners).dot(corners[0] - bounds.centre());
        }
        let is_solid = normals.length() < SHEET * area;
        let faces_inward = is_solid && volume < 0.0;
        if faces_inward {
            (triangles.iter_mut()).for_each(|(corners, _)| corners.swap(1, 2));
        }
        Self {
            bounds,
            triangles,
            samples,
            is_solid,
            faces_inward,
        }
    }

    pub(super) fn buried_side_in(&self, other: &Self) -> BuriedSide {
        let (mut behind, mut in_front) = (0, 0);
        for (point, _) in self.samples_near(other) {
            let Some((height, _)) = other.height_of(point) else {
                continue;
            };
            let is_close = height.abs() < other.layer_gap();
            if height > 0.0 {
                // A limb whose root is sunk in a body is no layer under it.
                in_front += usize::from(is_close || other.is_solid);
            } else {
                // Further off, it is still under the other if that goes around it, as a wide skirt does.
                let is_within = other.is_solid && squared_gap(other.bounds, point) == 0.0;
                behind += usize::from(is_close || is_within);
            }
        }
        let is_under = match other.is_solid {
            true => {
                (behind >= COVERED_SAMPLES && behind > in_front)
                    || (behind >= in_front && other.lies_on(self))
            }
            false => behind >= LAYER_SAMPLES && behind > in_front,
        };
        match (is_under, other.is_solid, other.faces_inward) {
            (true, _, false) => BuriedSide::InFront,
            (true, _, true) => BuriedSide::Behind,
            (false, true, false) => BuriedSide::Inside,
            (false, true, true) => BuriedSide::InsideLining,
            _ if in_front >= LAYER_SAMPLES => BuriedSide::Behind,
            _ => BuriedSide::Nearer,
        }
    }

    /// Whether it lies closely over another and faces the same way, as a belt does that covers little of a body.
    fn lies_on(&self, other: &Self) -> bool {
        let (mut along, mut against) = (0, 0);
        for (point, own) in self.samples_near(other) {
            match other.height_of(point) {
                Some((height, _)) if height > other.layer_gap() => {}
                Some((0.0.., normal)) if normal.dot(own) > 0.0 => along += 1,
                Some(_) => against += 1,
                None => {}
            }
        }
        along >= COVERED_SAMPLES && along > 3 * against
    }

    fn layer_gap(&self) -> f32 {
        LAYER_GAP * 2.0 * self.bounds.half_size().length()
    }

    fn samples_near(&self, other: &Self) -> impl Iterator<Item = (Vec3A, Vec3A)> {
        let (bounds, gap) = (other.bounds, other.layer_gap());
        (self.samples.iter().copied())
            .filter(move |&(point, _)| squared_gap(bounds, point) < gap * gap)
    }

    /// How far a point lies in front of the nearest triangle, and that one's normal, unless it is past the rim.
    fn height_of(&self, point: Vec3A) -> Option<(f32, Vec3A)> {
        let (mut way, mut normal) = (Vec3A::INFINITY, Vec3A::ZERO);
        for &(corners, bounds) in &self.triangles {
            if squared_gap(bounds, point) < way.length_squared() {
                let own = point - nearest_on_triangle(corners, point);
                if own.length_squared() < way.length_squared() {
                    (way, normal) = (own, normal_of(corners));
                }
            }
        }
        let height = way.dot(normal.normalize_or_zero());
        (height.abs() > SQUARELY * way.length()).then_some((height, normal))
    }
}

fn squared_gap(bounds: Aabb, point: Vec3A) -> f32 {
    point.distance_squared(point.max(bounds.min).min(bounds.max))
}

/// The point of a triangle that is nearest to a point.
pub(crate) fn nearest_on_triangle([a, b, c]: [Vec3A; 3], point: Vec3A) -> Vec3A {
    let normal = (b - a).cross(c - a);
    let mut nearest = None::<Vec3A>;
    // It is on an edge that the point lies beyond, or else inside the face.
    for [from, to] in [[a, b], [b, c], [c, a]] {
        let (along, way) = (to - from, point - from);
        if along.cross(way).dot(normal) < 0.0 {
            let own = from + along * (way.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let is_nearer =
                |other: &Vec3A| other.distance_squared(point) < own.distance_squared(point);
            nearest = nearest.filter(is_nearer).or(Some(own));
        }
    }
    nearest.unwrap_or_else(|| point - (point - a).project_onto(normal))
}
