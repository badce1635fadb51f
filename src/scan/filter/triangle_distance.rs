//! Distance between two triangles, by their closest features: edge
//! against edge, and vertex against face.

use glam::Vec3;

type Triangle = [Vec3; 3];

/// Whether some point of one triangle is less than `distance` from some point of the other.
pub fn are_within(one: Triangle, other: Triangle, distance: f32) -> bool {
    closest_features(one, other).any(|(from, to)| from.distance(to) < distance)
}

/// The point of each triangle that is nearest to the other.
pub fn nearest_points(one: Triangle, other: Triangle) -> [Vec3; 2] {
    let gap = |(from, to): &(Vec3, Vec3)| from.distance_squared(*to);
    let nearest = closest_features(one, other).min_by(|a, b| gap(a).total_cmp(&gap(b)));
    nearest.unwrap_or((one[0], other[0])).into()
}

/// The nearest points are on two edges, or else one is inside a face.
fn closest_features(one: Triangle, other: Triangle) -> impl Iterator<Item = (Vec3, Vec3)> {
    let on_edges = (edges(one).into_iter()).flat_map(move |edge| {
        edges(other)
            .into_iter()
            .map(move |far| nearest_on_edges(edge, far))
    });
    let reversed = points_over_face(other, one).map(|(far, own)| (own, far));
    on_edges.chain(points_over_face(one, other)).chain(reversed)
}

fn edges([a, b, c]: Triangle) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The nearest points of two segments (Ericson, Real-Time Collision Detection, 5.1.9).
fn nearest_on_edges([start, end]: [Vec3; 2], [far_start, far_end]: [Vec3; 2]) -> (Vec3, Vec3) {
    let along = end - start;
    let far_along = far_end - far_start;
    let share = |top: f32, bottom: f32| {
        if bottom > 0.0 {
            (top / bottom).clamp(0.0, 1.0)
        } else {
            0.0
        }
    };
    let nearest_on = |start: Vec3, along: Vec3, point: Vec3| {
        start + along * share((point - start).dot(along), along.length_squared())
    };
    let across = along.cross(far_along);
    let of_lines = share(
        (far_start - start).cross(far_along).dot(across),
        across.length_squared(),
    );
    let far = nearest_on(far_start, far_along, start + along * of_lines);
    (nearest_on(start, along, far), far)
}

/// Each corner of a triangle that lies over a face, and each point where an edge pierces it, with
/// the point of the face below it.
fn points_over_face(triangle: Triangle, face: Triangle) -> impl Iterator<Item = (Vec3, Vec3)> {
    let normal = (face[1] - face[0])
        .cross(face[2] - face[0])
        .normalize_or_zero();
    let height = move |point: Vec3| (point - face[0]).dot(normal);
    let piercings = edges(triangle).into_iter().filter_map(move |[from, to]| {
        let first = height(from);
        let second = height(to);
        (first * second < 0.0).then(|| from.lerp(to, first / (first - second)))
    });
    let is_over = move |point: &Vec3| {
        (edges(face).iter()).all(|&[from, to]| (to - from).cross(*point - from).dot(normal) > 0.0)
    };
    let points = triangle.into_iter().chain(piercings).filter(is_over);
    points.map(move |point| (point, point - normal * height(point)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A lower and an upper bound on the distance, by Gilbert's walk towards the origin through the
    /// differences of the triangles' points.
    fn distance_bounds(one: Triangle, other: Triangle) -> [f32; 2] {
        let corners = one.map(|from| other.map(|to| (to - from).as_dvec3()));
        let corners = corners.as_flattened();
        let (mut point, mut lower) = (corners[0], 0.0_f64);
        while point.length() - lower > 1e-3 {
            let along = |corner: &&glam::DVec3| corner.dot(point.normalize());
            let lowest = corners
                .iter()
                .min_by(|a, b| along(a).total_cmp(&along(b)))
                .unwrap();
            lower = lower.max(along(&lowest));
            let step = *lowest - point;
            point += step * (-point.dot(step) / step.length_squared().max(1e-30)).clamp(0.0, 1.0);
        }
        [lower as f32, point.length() as f32]
    }

    #[test]
    fn agrees_with_an_iterative_search() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2_000 {
            let mut triangle = || [(); 3].map(|()| Vec3::from([(); 3].map(|()| random.f32())));
            let (one, other) = (triangle(), triangle());
            let [lower, upper] = distance_bounds(one, other);
            assert!(are_within(one, other, upper + 1e-4), "{one:?} {other:?}");
            assert!(!are_within(one, other, lower - 1e-4), "{one:?} {other:?}");
            let [from, to] = nearest_points(one, other);
            assert!((lower - 1e-4..upper + 1e-4).contains(&from.distance(to)));
        }
    }
}
