//! The reference's geometry: distances between points, segments and triangles, in f64.
//!
//! It goes by distances throughout, where the library goes by separating axes and closed forms.

use glam::DVec3;

pub type Segment = [DVec3; 2];
pub type Triangle = [DVec3; 3];

fn edges([a, b, c]: Triangle) -> [Segment; 3] {
    [[a, b], [b, c], [c, a]]
}

fn shortest(vectors: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let by_length = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
    vectors.into_iter().min_by(by_length).unwrap()
}

/// Zero for a triangle without area.
pub fn normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// The barycentric coordinates of a point's foot on the plane. They are NaN without an area.
pub fn shares([a, b, c]: Triangle, point: DVec3) -> DVec3 {
    let whole = (b - a).cross(c - a);
    let share = |from: DVec3, to: DVec3| (to - from).cross(point - from).dot(whole);
    DVec3::new(share(b, c), share(c, a), share(a, b)) / whole.length_squared()
}

fn is_over(triangle: Triangle, point: DVec3) -> bool {
    shares(triangle, point).cmpge(DVec3::ZERO).all()
}

/// The shortest way from a point to a segment.
fn point_to_segment(point: DVec3, [from, to]: Segment) -> DVec3 {
    if from == to {
        return from - point;
    }
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    from.lerp(to, share.clamp(0.0, 1.0)) - point
}

/// The shortest way from a point to a triangle.
pub fn point_to_triangle(point: DVec3, triangle: Triangle) -> DVec3 {
    if is_over(triangle, point) {
        let normal = normal(triangle);
        return normal * normal.dot(triangle[0] - point);
    }
    shortest(edges(triangle).map(|edge| point_to_segment(point, edge)))
}

/// The shortest way starts or stops at an end, or else starts where the two lines are nearest.
fn segment_to_segment(one: Segment, other: Segment) -> DVec3 {
    let along_other = other[1] - other[0];
    let across = (one[1] - one[0]).cross(along_other);
    let share = (other[0] - one[0]).cross(along_other).dot(across) / across.length_squared();
    let share = if share.is_nan() { 0.0 } else { share };
    shortest([
        point_to_segment(one[0].lerp(one[1], share.clamp(0.0, 1.0)), other),
        point_to_segment(one[0], other),
        point_to_segment(one[1], other),
        -point_to_segment(other[0], one),
        -point_to_segment(other[1], one),
    ])
}

/// Where a segment passes through a triangle.
pub fn piercing(segment: Segment, triangle: Triangle) -> Option<DVec3> {
    let normal = normal(triangle);
    let [from, to] = segment.map(|end| normal.dot(end - triangle[0]));
    (from * to < 0.0)
        .then(|| segment[0].lerp(segment[1], from / (from - to)))
        .filter(|&point| is_over(triangle, point))
}

/// The shortest way from a segment to a triangle, if the one does not pierce the other.
fn segment_to_triangle(segment: Segment, triangle: Triangle) -> DVec3 {
    let from_ends = segment.map(|end| point_to_triangle(end, triangle));
    let to_edges = edges(triangle).map(|edge| segment_to_segment(segment, edge));
    shortest(from_ends.into_iter().chain(to_edges))
}

/// The gap between a segment and a triangle or, below zero, how far one must move to come free.
fn segment_clearance(segment: Segment, triangle: Triangle) -> f64 {
    let distance = segment_to_triangle(segment, triangle).length();
    match piercing(segment, triangle) {
        Some(_) => -distance,
        None => distance,
    }
}

/// Each edge of either triangle, with the other triangle.
fn edges_against(a: Triangle, b: Triangle) -> impl Iterator<Item = (Segment, Triangle)> {
    let of_a = edges(a).map(|edge| (edge, b));
    of_a.into_iter().chain(edges(b).map(|edge| (edge, a)))
}

/// The gap between two triangles or, below zero, a distance that either can move and still cross.
pub fn clearance(a: Triangle, b: Triangle) -> f64 {
    edges_against(a, b)
        .map(|(edge, triangle)| segment_clearance(edge, triangle))
        .fold(f64::INFINITY, f64::min)
}

/// The shortest way from one triangle to another that it does not cross.
pub fn triangle_to_triangle(a: Triangle, b: Triangle) -> DVec3 {
    let from_a = edges(a).map(|edge| segment_to_triangle(edge, b));
    let from_b = edges(b).map(|edge| -segment_to_triangle(edge, a));
    shortest(from_a.into_iter().chain(from_b))
}

/// The segment that two triangles share, if they cross in general position.
pub fn shared_segment(a: Triangle, b: Triangle) -> Option<Segment> {
    let ends = edges_against(a, b).filter_map(|(edge, triangle)| piercing(edge, triangle));
    ends.collect::<Vec<_>>().try_into().ok()
}

/// How far a sphere travels along a path until it touches a triangle, found by bisection.
pub fn first_touch([from, to]: Segment, radius: f64, triangle: Triangle) -> Option<f64> {
    let touches_by = |share| segment_clearance([from, from.lerp(to, share)], triangle) <= radius;
    if !touches_by(1.0) {
        return None;
    }
    let (mut free, mut touching) = (0.0, 1.0);
    for _ in 0..40 {
        let middle = f64::midpoint(free, touching);
        if touches_by(middle) {
            touching = middle;
        } else {
            free = middle;
        }
    }
    Some(free * from.distance(to))
}

/// Van Oosterom and Strackee's formula. It is positive from behind the triangle.
pub fn solid_angle(triangle: Triangle, point: DVec3) -> f64 {
    let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
    2.0 * f64::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}

/// An axis-aligned box. It spares the reference the triangles that are plainly too far away.
#[derive(Clone, Copy)]
pub struct Extent {
    min: DVec3,
    max: DVec3,
}

impl Extent {
    pub fn around(points: &[DVec3]) -> Self {
        Self {
            min: points.iter().copied().fold(DVec3::INFINITY, DVec3::min),
            max: points.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max),
        }
    }

    pub fn is_within(&self, distance: f64, other: &Self) -> bool {
        self.min.x - other.max.x <= distance
            && other.min.x - self.max.x <= distance
            && self.min.y - other.max.y <= distance
            && other.min.y - self.max.y <= distance
            && self.min.z - other.max.z <= distance
            && other.min.z - self.max.z <= distance
    }
}

/// The middles of a triangle's `cuts * cuts` equal parts.
pub fn samples([a, b, c]: Triangle, cuts: u32) -> impl Iterator<Item = DVec3> {
    let cells = (0..cuts).flat_map(move |u| (0..cuts).map(move |v| (f64::from(u), f64::from(v))));
    cells.map(move |(u, v)| {
        let [u, v] = [u, v].map(|step| (step + 1.0 / 3.0) / f64::from(cuts));
        let (u, v) = if u + v > 1.0 {
            (1.0 - u, 1.0 - v)
        } else {
            (u, v)
        };
        a + u * (b - a) + v * (c - a)
    })
}
