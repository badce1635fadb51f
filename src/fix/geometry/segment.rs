//! The segment that two triangles share (Möller, A Fast Triangle-Triangle Intersection Test).

use glam::Vec3A;

use crate::sight::skinned::Triangle;

/// Each triangle meets the other's plane in a segment, and both segments lie on one line.
pub fn shared_segment(one: Triangle, other: Triangle) -> Option<[Vec3A; 2]> {
    let normal = |[a, b, c]: Triangle| (b - a).cross(c - a);
    let normals = [normal(one), normal(other)];
    let cuts = [
        cut(one, other[0], normals[1])?,
        cut(other, one[0], normals[0])?,
    ];
    let along = normals[0].cross(normals[1]).try_normalize()?;
    let is_before = |a: Vec3A, b: Vec3A| (b - a).dot(along) > 0.0;
    let [[a, b], [c, d]] = cuts.map(|[a, b]| if is_before(a, b) { [a, b] } else { [b, a] });
    let start = if is_before(a, c) { c } else { a };
    let end = if is_before(b, d) { b } else { d };
    is_before(start, end).then_some([start, end])
}

/// Where a triangle passes through a plane.
fn cut(corners: Triangle, origin: Vec3A, normal: Vec3A) -> Option<[Vec3A; 2]> {
    let heights = corners.map(|corner| (corner - origin).dot(normal));
    let mut ends = [[0, 1], [1, 2], [2, 0]]
        .into_iter()
        .filter(|&[from, to]| (heights[from] > 0.0) != (heights[to] > 0.0))
        .map(|[from, to]| {
            corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to]))
        });
    Some([ends.next()?, ends.next()?])
}

#[cfg(test)]
mod tests {
    use glam::{DMat3, DVec3};

    use super::*;

    /// Where the edges of one pierce the other, from a 3 by 3 system in f64.
    fn piercings(one: Triangle, face: Triangle) -> Vec<DVec3> {
        let (one, [a, b, c]) = (one.map(Vec3A::as_dvec3), face.map(Vec3A::as_dvec3));
        let pierce = |edge: usize| {
            let (from, to) = (one[edge], one[(edge + 1) % 3]);
            let at = DMat3::from_cols(b - a, c - a, from - to).inverse() * (from - a);
            (at.min_element() > 0.0 && at.x + at.y < 1.0 && at.z < 1.0).then(|| from.lerp(to, at.z))
        };
        (0..3).filter_map(pierce).collect()
    }

    #[test]
    fn its_ends_are_where_edges_pierce_faces() {
        let (mut random, mut crossed) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..3_000 {
            let mut triangle = || [(); 3].map(|()| Vec3A::from([(); 3].map(|()| random.f32())));
            let (one, other) = (triangle(), triangle());
            let expected = match [piercings(one, other), piercings(other, one)].concat()[..] {
                [start, end] => start.distance(end),
                _ => 0.0,
            };
            let found = shared_segment(one, other).map_or(0.0, |[a, b]| a.distance(b));
            assert!(
                (f64::from(found) - expected).abs() < 1e-3,
                "{one:?} {other:?}"
            );
            crossed += usize::from(expected > 0.0);
        }
        assert!(crossed > 300);
    }
}
