//! Rays and nearest points on a posed actor, and from them: whether skin lies under its cloth or has come through.

use std::cell::Cell;

use glam::{Vec2, Vec3A};

use super::skinned::{SkinnedActor, Triangle, gap_squared};
use crate::Part;
use crate::model::aabb::Aabb;
use crate::model::part::nearest_on_triangle;

/// Skin stands out of its cloth by no more than this share of the height.
pub const MOST_POKE: f32 = 0.08;
/// Surfaces that are nearer than this share of that reach coincide.
const COINCIDENT: f32 = 1e-3;
/// The tangent of the angle by which rays lean, to find cloth beside a point.
const LEAN: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Hit {
    pub triangle: u32,
    pub distance: f32,
    /// Whether the ray comes from behind the triangle.
    pub is_leaving: bool,
}

/// The nearest point of some triangles.
#[derive(Clone, Copy)]
pub struct Nearest {
    pub triangle: u32,
    pub distance: f32,
    /// The cosine between the triangle's normal and the way from it. It is negative behind it, and near 0 past a rim.
    pub squareness: f32,
}

/// What a triangle is to a point of skin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Skin,
    Cloth,
    Other,
}

/// Where cloth lies within a body, as seen from a point of its skin.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SunkCloth {
    /// So the skin has come through it.
    Beneath,
    /// The point is on the steep side of a bump that has come through, or on a wrist that leaves a closed cuff.
    Aslant,
    Nowhere,
}

impl SkinnedActor<'_> {
    /// The first of the wanted triangles along a unit direction. A ray passes where they are cut out.
    pub fn cast(
        &self,
        (from, direction): (Vec3A, Vec3A),
        reach: f32,
        is_wanted: impl Fn(Hit) -> bool,
    ) -> Option<Hit> {
        // With no zero in the direction, the slab test makes no NaN.
        let tiny = Vec3A::splat(1e-20);
        let inverse = Vec3A::select(direction.abs().cmplt(tiny), tiny, direction).recip();
        let is_on_the_way = |bounds: Aabb| {
            let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - from) * inverse);
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(reach)
        };
        let mut first = None::<Hit>;
        for cluster in self.clusters_in(is_on_the_way) {
            for (triangle, corners) in cluster.triangles() {
                let Some((distance, weights)) = intersect(from, direction, corners)
                    .filter(|&(own, _)| own <= first.map_or(reach, |hit| hit.distance))
                else {
                    continue;
                };
                let hit = Hit {
                    triangle,
                    distance,
                    is_leaving: self.outward(triangle, corners).dot(direction) > 0.0,
                };
                if is_wanted(hit) && self.faces.shows_at(triangle, || weights) {
                    first = Some(hit);
                }
            }
        }
        first
    }

    /// The nearest point of the wanted triangles, which may all lie in a part. `hint` is one of them, and the nearer the faster.
    pub fn nearest(
        &self,
        (point, hint): (Vec3A, u32),
        part: Option<&Part>,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Nearest {
        let measure = |triangle, corners| {
            let way = point - nearest_on_triangle(corners, point);
            Nearest {
                triangle,
                distance: way.length(),
                squareness: self.outward(triangle, corners).dot(way.normalize_or_zero()),
            }
        };
        // Of the faces that meet at an edge, the one that is faced most squarely tells the side.
        let tie = 1.0 + 1e-4;
        let best = Cell::new(measure(hint, self.triangle(hint)));
        let is_near = |bounds| {
            gap_squared(bounds, Aabb::around([point])) <= (tie * best.get().distance).powi(2)
        };
        self.descend(part, &is_near, &mut |cluster| {
            for (triangle, corners) in cluster.triangles() {
                if is_near(Aabb::around(corners)) && is_wanted(triangle) {
                    let (own, so_far) = (measure(triangle, corners), best.get());
                    let is_squarer = own.squareness.abs() > so_far.squareness.abs();
                    if tie * own.distance < so_far.distance
                        || (own.distance < tie * so_far.distance && is_squarer)
                    {
                        best.set(own);
                    }
                }
            }
        });
        best.get()
    }
}

/// Looks into a body from a point of its skin, for cloth that comes before the body's far side.
///
/// Unless the point `was_covered` at rest, cloth counts only in the nearer half: a sandal's sole has sunk in from the other side.
/// `layer_of` is given an index into `actors`, and a triangle of that actor.
pub fn sunk_cloth(
    actors: &[&SkinnedActor],
    (point, outward): (Vec3A, Vec3A),
    (reach, was_covered): (f32, bool),
    layer_of: impl Fn(usize, u32) -> Layer,
) -> SunkCloth {
    // Cloth that lies just where the skin does flickers through it, so the rays start outside both.
    let start = COINCIDENT * reach;
    let finds_cloth = |direction: Vec3A| {
        let ray = (point - start * direction, direction);
        let first = |wanted: Layer, reach: f32| {
            let hits = actors.iter().enumerate().filter_map(|(actor, skinned)| {
                skinned.cast(ray, reach, |hit| {
                    let is_far_side = hit.is_leaving && hit.distance > 2.0 * start;
                    layer_of(actor, hit.triangle) == wanted
                        && (wanted == Layer::Cloth || is_far_side)
                })
            });
            hits.min_by(|one, other| one.distance.total_cmp(&other.distance))
        };
        let far_side_beyond = if was_covered { 1.0 } else { 2.0 };
        first(Layer::Cloth, reach).is_some_and(|cloth| match first(Layer::Skin, 2.0 * reach) {
            Some(far_side) => far_side.distance > far_side_beyond * cloth.distance,
            // A body may have no far side, as once it is masked. The ray then leaves by the sleeve's.
            None => !cloth.is_leaving,
        })
    };
    let (x, y) = outward.any_orthonormal_pair();
    let mut aslant = [x, y, -x, -y].into_iter();
    if finds_cloth(-outward) {
        SunkCloth::Beneath
    } else if aslant.any(|side| finds_cloth((LEAN * side - outward).normalize())) {
        SunkCloth::Aslant
    } else {
        SunkCloth::Nowhere
    }
}

/// How far along a ray it meets a triangle, and the weights of the second and third corners there
/// (Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997).
fn intersect(from: Vec3A, direction: Vec3A, [a, b, c]: Triangle) -> Option<(f32, Vec2)> {
    // Triangles overlap by this much, so that no ray slips between two.
    const SEAM: f32 = 1e-4;
    let (along, across, offset) = (b - a, c - a, from - a);
    let (normal_to_across, normal_to_along) = (direction.cross(across), offset.cross(along));
    let scaled = Vec3A::new(
        offset.dot(normal_to_across),
        direction.dot(normal_to_along),
        across.dot(normal_to_along),
    );
    let [u, v, distance] = (scaled / along.dot(normal_to_across)).into();
    (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && distance >= 0.0)
        .then_some((distance, Vec2::new(u, v)))
}
