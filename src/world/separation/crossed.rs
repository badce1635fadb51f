//! The faces in which two actors cross. Their normals are the likeliest ways out.

use glam::DVec3;

use crate::plan::actor::state::Actor;
use crate::plan::axes::Subspace;

/// Faces whose normals have a greater cosine than this count as one.
const SAME_WAY: f64 = 0.95;
/// A room's corner has three.
const MOST_PLANES: usize = 3;
/// Planes that stand square take one round of projections, and those of a wedge take more.
const PROJECTIONS: usize = 64;

/// The plane of some crossed faces that point the same way.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub point: DVec3,
    pub front: DVec3,
    /// The length of the curves of crossing in those faces.
    pub length: f64,
}

/// The planes that hold most of the curves of crossing, from each segment's triangle and ends.
pub(super) fn main_planes(
    actor: &Actor,
    segments: impl Iterator<Item = (u32, [DVec3; 2])>,
) -> Vec<Plane> {
    let mut planes: Vec<Plane> = Vec::new();
    for (triangle, [point, end]) in segments {
        let (front, length) = (actor.front_of(triangle), point.distance(end));
        let is_alike = |plane: &&mut Plane| plane.front.dot(front) > SAME_WAY;
        match planes.iter_mut().find(is_alike) {
            Some(plane) => plane.length += length,
            None if front == DVec3::ZERO => {}
            None => planes.push(Plane {
                point,
                front,
                length,
            }),
        }
    }
    planes.sort_by(|one, other| other.length.total_cmp(&one.length));
    planes.truncate(MOST_PLANES);
    planes
}

/// Directions for the mover: out of the obstacles' main planes, singly and as a corner, and away from its own.
pub(super) fn hints(of_obstacles: &[Plane], of_mover: &[Plane]) -> Vec<DVec3> {
    let mut planes = of_obstacles.to_vec();
    planes.sort_by(|one, other| other.length.total_cmp(&one.length));
    let fronts = planes.iter().take(MOST_PLANES).map(|plane| plane.front);
    let backs = of_mover.iter().map(|plane| -plane.front);
    let corners = [fronts.clone().sum::<DVec3>(), backs.clone().sum()];
    let all = fronts.chain(backs).chain(corners);
    all.filter_map(DVec3::try_normalize).collect()
}

/// What the first test says of the way out.
#[derive(Default)]
pub(super) struct Leads {
    /// Unit vectors.
    pub directions: Vec<DVec3>,
    /// For each plane of a larger actor: its normal, and how far the mover must go along that for
    /// the whole of the smaller actor to be in front.
    half_spaces: Vec<(DVec3, f64)>,
}

impl Leads {
    /// Notes how deep a body lies behind the planes of another actor, if that is the larger.
    /// `sign` is 1 if the body is the mover, and -1 if the planes are the mover's.
    pub(super) fn clear_of(&mut self, owner: &Actor, planes: &[Plane], body: &Actor, sign: f64) {
        let size = |actor: &Actor| actor.posed_joints.bounds.half_size().length();
        if planes.is_empty() || size(owner) <= size(body) {
            return;
        }
        let mut depths = vec![f64::NEG_INFINITY; planes.len()];
        let triangles = body.present_triangles();
        for corner in triangles.flat_map(|triangle| body.world_triangle(triangle as u32)) {
            for (depth, plane) in depths.iter_mut().zip(planes) {
                *depth = depth.max((plane.point - corner).dot(plane.front));
            }
        }
        let normals = planes.iter().map(|plane| sign * plane.front);
        self.half_spaces.extend(normals.zip(depths));
    }

    /// A move that clears all those planes by `gap`, found by projecting onto each in turn. It finds
    /// the room between flat walls, which may be too narrow for sampling to meet.
    pub(super) fn guess(&self, space: &Subspace, gap: f64) -> DVec3 {
        let mut moved = DVec3::ZERO;
        let turns = self.half_spaces.iter().cycle();
        for &(normal, depth) in turns.take(PROJECTIONS * self.half_spaces.len()) {
            if let Some(way) = space.project(normal) {
                moved += way * (depth + gap - moved.dot(normal)).max(0.0) / way.dot(normal);
            }
        }
        moved
    }
}
