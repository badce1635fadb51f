//! How much of a clash can be seen: points along its curve, rendered from around it or from a game's camera.
//!
//! It is a depth test of the points against the surfaces. Each frustum is fitted to the points, so a few
//! pixels are enough, and only the triangles between the eye and the points are drawn.

use std::f32::consts::TAU;

use glam::{BVec4A, DVec3, Mat4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::detect::visibility::{MOST_POINTS, VisibilityQuery};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::report::Crossing;
use crate::scan::cpu_skinning::SkinnedActor;
use crate::scan::filter::length;
use crate::world::World;

/// Eyes around a clash.
const EYES: usize = 10;
/// The sines of their lowest and highest elevations. Players seldom look from below.
const ELEVATIONS: [f32; 2] = [-0.35, 0.85];
/// The lowest of them, where a floor hides the rest.
const ABOVE_FLOOR: f32 = 0.1;
/// Two surfaces that meet at a right angle leave a quarter of all directions open. That is full view.
const OPEN_SHARE: f64 = 0.25;
/// Points are brought this share of the character's height towards the eye, off their own surfaces.
const LIFT: f32 = 1e-3;
/// Queries wait to be rendered together until they have this many corners.
const BATCH_CORNERS: usize = 200_000;

/// Points that are evenly spread along a curve.
pub fn points_along(curve: &[Crossing]) -> Vec<DVec3> {
    let step = curve.iter().map(length).sum::<f64>() / MOST_POINTS as f64;
    let (mut points, mut ahead) = (Vec::new(), step / 2.0);
    for crossing in curve {
        let ([from, to], own) = (crossing.ends.map(DVec3::from), length(crossing));
        while ahead < own && points.len() < MOST_POINTS {
            points.push(from.lerp(to, ahead / own));
            ahead += step;
        }
        ahead -= own;
    }
    if points.is_empty() {
        points.extend(curve.first().map(|crossing| DVec3::from(crossing.ends[0])));
    }
    points
}

/// Unit directions on a Fibonacci spiral: each is a golden angle from the last.
pub fn directions_around(is_on_floor: bool) -> impl Iterator<Item = Vec3A> {
    let lowest = if is_on_floor {
        ABOVE_FLOOR
    } else {
        ELEVATIONS[0]
    };
    (0..EYES).map(move |index| {
        let up = lowest + (ELEVATIONS[1] - lowest) * (index as f32 + 0.5) / EYES as f32;
        let (x, z) = (index as f32 * TAU * 0.381_966).sin_cos();
        (Vec3A::new(x, 0.0, z) * (1.0 - up * up).sqrt()).with_y(up)
    })
}

/// The visibility queries of many clashes, which are rendered in batches.
#[derive(Default)]
pub struct VisibilityBatch {
    waiting: Vec<VisibilityQuery>,
    /// For each of those: its clash, and what each point that shows adds to that clash's share.
    owners: Vec<(usize, f64)>,
    shares: Vec<f64>,
}

impl VisibilityBatch {
    /// Adds a clash, of whose `total` points only these can show. `height` is its character's.
    pub fn add(
        &mut self,
        world: &mut World,
        skinned_actors: &[&SkinnedActor],
        eyes: &[Vec3A],
        (points, total): (&[Vec3A], usize),
        height: f32,
    ) -> Result<()> {
        let full_view = if eyes.len() > 1 { OPEN_SHARE } else { 1.0 };
        let worth = 1.0 / (full_view * (eyes.len() * total) as f64);
        for query in
            (eyes.iter()).filter_map(|&eye| query_from(skinned_actors, eye, points, height))
        {
            self.waiting.push(query);
            self.owners.push((self.shares.len(), worth));
        }
        self.shares.push(0.0);
        let sizes = (self.waiting.iter()).map(|query| query.corners.len() + 4 * MOST_POINTS);
        match sizes.sum::<usize>() > BATCH_CORNERS {
            true => self.render(world),
            false => Ok(()),
        }
    }

    /// For each clash, from 0 to 1, how much of it shows.
    pub fn finish(mut self, world: &mut World) -> Result<Vec<f64>> {
        self.render(world)?;
        Ok(self.shares.iter().map(|share| share.min(1.0)).collect())
    }

    fn render(&mut self, world: &mut World) -> Result<()> {
        if !self.waiting.is_empty() {
            let counts = world.count_visible(&std::mem::take(&mut self.waiting))?;
            for ((clash, worth), count) in self.owners.drain(..).zip(counts) {
                self.shares[clash] += worth * f64::from(count);
            }
        }
        Ok(())
    }
}

/// The triangles that may hide some points from an eye, by frustum culling of clusters and then of triangles.
fn query_from(
    skinned_actors: &[&SkinnedActor],
    eye: Vec3A,
    points: &[Vec3A],
    height: f32,
) -> Option<VisibilityQuery> {
    let view_projection = fitted_frustum(eye, points, height)?;
    let rows = view_projection.transpose();
    let [x, y, z, w] = [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis];
    let planes = [w - z, w + x, w - x, w + y, w - y];
    let is_in_view = |bounds: Aabb| {
        let (centre, half_size) = (bounds.centre().extend(1.0), bounds.half_size().extend(0.0));
        (planes.iter()).all(|plane| plane.dot(centre) + plane.abs().dot(half_size) >= 0.0)
    };
    let (mut corners, mut outside) = (Vec::new(), Vec::new());
    for cluster in skinned_actors
        .iter()
        .flat_map(|skinned| skinned.clusters_in(is_in_view))
    {
        outside.clear();
        outside.extend(cluster.vertices.iter().map(|vertex| {
            let clip = view_projection * vertex.extend(1.0);
            let beyond: [BVec4A; 2] = [clip, -clip].map(|way| way.cmpgt(clip.wwww()));
            beyond[0].bitmask() | beyond[1].bitmask() << 4
        }));
        for (_, face) in &cluster.faces {
            let face = face.map(usize::from);
            // All three corners beyond one plane put the triangle out of view.
            if outside[face[0]] & outside[face[1]] & outside[face[2]] == 0 {
                corners.extend(face.map(|corner| Vec3::from(cluster.vertices[corner])));
            }
        }
    }
    let lifted = |&point: &Vec3A| Vec3::from(point.move_towards(eye, LIFT * height));
    Some(VisibilityQuery {
        view_projection,
        corners,
        points: points.iter().map(lifted).collect(),
    })
}

/// A view and projection whose sides and far plane hug the points.
fn fitted_frustum(eye: Vec3A, points: &[Vec3A], height: f32) -> Option<Mat4> {
    let way = Aabb::around(points.iter().copied()).centre() - eye;
    let forward = way.try_normalize()?;
    let (right, up) = forward.any_orthonormal_pair();
    let near = 0.02 * way.length();
    let (mut min, mut max, mut far) = (Vec2::INFINITY, Vec2::NEG_INFINITY, 0.0_f32);
    for &point in points {
        let seen = Vec3A::from([right, up, forward].map(|axis| axis.dot(point - eye)));
        // A curve may surround a camera that is very near. What lies far to the side is left out.
        let across = (seen.xy() / seen.z.max(near)).clamp(Vec2::splat(-2.0), Vec2::splat(2.0));
        (min, max, far) = (min.min(across), max.max(across), far.max(seen.z));
    }
    let (middle, far) = (min.midpoint(max), 1.001 * far.max(2.0 * near));
    let half = 0.52 * (max - min) + 4.0 * LIFT * height / way.length();
    let row = |axis: Vec3A| axis.extend(-axis.dot(eye));
    let rows = Mat4::from_cols(
        row((right - middle.x * forward) / half.x),
        row((up - middle.y * forward) / half.y),
        (row(forward) - near * Vec4::W) * far / (far - near),
        row(forward),
    );
    Some(rows.transpose()).filter(Mat4::is_finite)
}
