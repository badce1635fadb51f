//! The faces in which two actors cross. Their normals are the likeliest ways out.

use glam::DVec3;

use crate::plan::actor::state::Actor;

/// Faces whose normals have a greater cosine than this count as one.
const SAME_WAY: f64 = 0.95;
/// A room's corner has three.
const MOST_PLANES: usize = 3;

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
