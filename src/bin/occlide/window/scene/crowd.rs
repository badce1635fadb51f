//! A crowd: copies of a scene's actors that walk in rings about the origin.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3, Quat};
use occlide::Transform;
use occlide::scene::SceneActor;

/// The walk starts again after this many seconds, a whole number of cycles of both built-in walks.
pub const WALK_SECONDS: f64 = 24.0;
const WALK_SPEED: f64 = 0.7;
/// Rings are so close that walkers brush those who come the other way.
const RING_GAP: f64 = 0.85;
const INNER_RADIUS: f64 = 1.35;
/// The least distance along a ring from one walker to the next.
const FOLLOWING_DISTANCE: f64 = 2.25;

/// Where a walker gets to from its start, round the origin and the way that it faces.
pub fn walked(start: Transform, seconds: f64) -> Transform {
    let position = DVec3::from(start.position);
    let facing = Quat::from_array(start.rotation).as_dquat().normalize();
    let way = position.cross(facing * DVec3::Z).y.signum();
    let radius = position.with_y(0.0).length().max(INNER_RADIUS);
    let turn = DQuat::from_rotation_y(way * WALK_SPEED * seconds / radius);
    Transform {
        position: (turn * position).into(),
        rotation: (turn * facing).as_quat().into(),
        ..start
    }
}

/// This many walkers, copied in turn from the actors that nothing carries. Each takes along what it
/// carries. Every copy comes with the index of its original.
pub fn walkers(actors: &[SceneActor], count: usize) -> Result<Vec<(SceneActor, usize)>> {
    let kinds = hierarchies(actors);
    ensure!(!kinds.is_empty(), "a crowd needs a scene with an actor");
    let member = |(index, (radius, angle, way)): (usize, (f64, f64, f64))| {
        let hierarchy = &kinds[index % kinds.len()];
        let mut copies = numbered_copies(actors, hierarchy, index + 1);
        let actor = &mut copies[0];
        let turn = DQuat::from_rotation_y(angle);
        let height = actor.transform.position[1];
        actor.transform.position = (turn * DVec3::new(0.0, height, radius)).into();
        actor.transform.rotation = (turn * DQuat::from_rotation_y(way * TAU / 4.0))
            .as_quat()
            .into();
        // Steps of the golden ratio look random, so that nobody marches in step.
        let chance = (index as f64 * 0.618_034).fract();
        let walk = actor.model.find_clip("Walk").ok();
        actor.clip = walk.or(actor.clip);
        actor.time = chance * actor.duration();
        actor.looped = true;
        copies.into_iter().zip(hierarchy.iter().copied())
    };
    Ok(ring_places(count).enumerate().flat_map(member).collect())
}

/// Each walker's radius and angle, and which way round it goes. Rings fill from the inside.
fn ring_places(count: usize) -> impl Iterator<Item = (f64, f64, f64)> {
    let rings = (0..).scan(count, |left, ring: u32| {
        let radius = INNER_RADIUS + RING_GAP * f64::from(ring);
        let members = ((TAU * radius / FOLLOWING_DISTANCE) as usize).min(*left);
        *left -= members;
        let way = if ring.is_multiple_of(2) { 1.0 } else { -1.0 };
        let place = move |index| {
            (
                radius,
                f64::from(ring) + TAU * index as f64 / members as f64,
                way,
            )
        };
        (members > 0).then(|| (0..members).map(place))
    });
    rings.flatten()
}

/// For each actor that nothing carries: its index, and then those of all that it carries.
fn hierarchies(actors: &[SceneActor]) -> Vec<Vec<usize>> {
    let mut children: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, actor) in actors.iter().enumerate() {
        let carrier = actor.attachment.as_ref().map(|one| one.to.as_str());
        children.entry(carrier).or_default().push(index);
    }
    let roots = children.remove(&None).unwrap_or_default();
    let hierarchy = |root: usize| {
        let (mut members, mut next) = (vec![root], 0_usize);
        while let Some(&member) = members.get(next) {
            let name = actors[member].name.as_str();
            members.extend(children.remove(&Some(name)).unwrap_or_default());
            next += 1;
        }
        members
    };
    roots.into_iter().map(hierarchy).collect()
}

/// A copy of a hierarchy, with a number after each name and no `until`. Its attachments and ignored
/// pairs stay within the copy.
fn numbered_copies(actors: &[SceneActor], hierarchy: &[usize], number: usize) -> Vec<SceneActor> {
    let names: HashSet<_> = hierarchy
        .iter()
        .map(|&member| &actors[member].name)
        .collect();
    let copy = |&member: &usize| {
        let mut actor = actors[member].clone();
        actor.motion = None;
        actor.ignored.retain(|name| names.contains(name));
        let carrier = actor.attachment.as_mut().map(|one| &mut one.to);
        for name in actor
            .ignored
            .iter_mut()
            .chain(carrier)
            .chain([&mut actor.name])
        {
            *name += &format!("-{number}");
        }
        actor
    };
    hierarchy.iter().map(copy).collect()
}
