//! Cuts a triangle along the segments where others cross it, so that each cell lies on one side of them.

use glam::Vec3A;

use crate::model::aabb::Aabb;
use crate::sight::skinned::{Triangle, gap_squared};

pub type Segment = [Vec3A; 2];

/// Convex cells, by a binary space partition. None is wider than `size`, and those outside `region` are left out.
pub fn cells(
    triangle @ [a, b, c]: Triangle,
    segments: &[Segment],
    size: f32,
    region: Aabb,
) -> Vec<Vec<Vec3A>> {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let (mut waiting, mut cells) = (vec![(triangle.to_vec(), segments.to_vec())], Vec::new());
    while let Some((polygon, mut segments)) = waiting.pop() {
        let bounds = Aabb::around(polygon.iter().copied());
        if polygon.len() < 3 || gap_squared(bounds, region) > 0.0 {
            continue;
        }
        let widest = bounds.half_size().max_position();
        let (point, across) = if !segments.is_empty() {
            // Segments come in order along their curve, so the middle one halves them best.
            let [from, to] = segments.swap_remove(segments.len() / 2);
            (from, (to - from).cross(normal))
        } else if bounds.half_size()[widest] > (size / 2.0).max(rounding(bounds)) {
            (bounds.centre(), Vec3A::AXES[widest])
        } else {
            cells.push(polygon);
            continue;
        };
        let Some(across) = across.try_normalize() else {
            waiting.push((polygon, segments));
            continue;
        };
        for side in [across, -across] {
            let height = |corner: Vec3A| side.dot(corner - point);
            let own = segments.iter().filter_map(|&[from, to]| {
                let middle = || from.lerp(to, height(from) / (height(from) - height(to)));
                match [from, to].map(|end| height(end) > 0.0) {
                    [true, true] => Some([from, to]),
                    [true, false] => Some([from, middle()]),
                    [false, true] => Some([middle(), to]),
                    [false, false] => None,
                }
            });
            waiting.push((clipped(&polygon, height), own.collect()));
        }
    }
    cells
}

/// A box this small cannot be halved in f32.
fn rounding(bounds: Aabb) -> f32 {
    16.0 * f32::EPSILON * bounds.centre().abs().max_element()
}

/// What of a convex polygon has a positive height (Sutherland and Hodgman, 1974).
fn clipped(polygon: &[Vec3A], height: impl Fn(Vec3A) -> f32) -> Vec<Vec3A> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [here, there] = [from, to].map(&height);
        kept.extend((here > 0.0).then_some(from));
        if (here > 0.0) != (there > 0.0) {
            kept.push(from.lerp(to, here / (here - there)));
        }
    }
    kept
}

/// The triangles of a convex polygon.
pub fn fan(polygon: &[Vec3A]) -> impl Iterator<Item = Triangle> {
    (polygon[1..].array_windows()).map(|&[b, c]| [polygon[0], b, c])
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use glam::vec3a;

    use super::*;
    use crate::sight::skinned::area_of;

    /// A regular polygon's area is known, and its cells are those whose middles lie in it.
    #[test]
    fn cells_tile_their_triangle_and_none_straddles_the_curve() {
        let mut random = fastrand::Rng::with_seed(25);
        let triangle = [[-9.0, -5.0], [9.0, -5.0], [0.0, 9.0]].map(|[x, y]| vec3a(x, y, 1.0));
        for _ in 0..50 {
            let (sides, radius) = (random.u16(3..40), 0.01 + 3.0 * random.f32());
            let turn = TAU / f32::from(sides);
            let corner = |index: u16| {
                let (y, x) = (0.3 + f32::from(index % sides) * turn).sin_cos();
                vec3a(radius * x, radius * y, 1.0)
            };
            let ring = Vec::from_iter((0..sides).map(|index| [corner(index), corner(index + 1)]));
            let (mut whole, mut inside) = (0.0, 0.0);
            for cell in cells(
                triangle,
                &ring,
                1.0 + 9.0 * random.f32(),
                Aabb::around(triangle),
            ) {
                let middle = cell.iter().sum::<Vec3A>() / cell.len() as f32;
                let area = f64::from(fan(&cell).map(area_of).sum::<f32>());
                whole += area;
                if (ring.iter()).all(|&[from, to]| (to - from).cross(middle - from).z > 0.0) {
                    inside += area;
                }
            }
            let wanted = f64::from(f32::from(sides) * radius * radius * turn.sin() / 2.0);
            assert!((whole / 126.0 - 1.0).abs() < 1e-4 && (inside / wanted - 1.0).abs() < 1e-2);
        }
    }
}
