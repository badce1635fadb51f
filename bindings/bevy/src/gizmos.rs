//! Draws what the latest test found.

use bevy::prelude::*;

use crate::answers::Collision;
use crate::collisions::Collisions;
use crate::plugin::{OcclideSystems, WantsTrails};
use crate::trail::Trail;

const CONTACT: Color = Color::srgb(1.0, 0.15, 0.15);
const IMPACT: Color = Color::srgb(1.0, 0.9, 0.1);
const PUSH: Color = Color::srgb(1.0, 0.3, 1.0);
const NEAR: Color = Color::srgb(0.3, 1.0, 0.4);
const SWEEP: Color = Color::srgb(0.2, 0.8, 1.0);

/// Draws contacts in red, impacts in yellow, depths in magenta, distances in green, and sweeps in blue.
/// All of it is where the latest test had it, so it trails a little behind what moves.
///
/// It needs [`OcclidePlugin`](crate::OcclidePlugin), and Bevy's `GizmoPlugin`, which is among the default ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct OcclideGizmosPlugin;

/// The plugin's group in Bevy's `GizmoConfigStore`, where it can be switched off.
#[derive(GizmoConfigGroup, Reflect, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OcclideGizmos {
    /// The length of a normal's arrow. The default is 0.15.
    pub size: f32,
}

impl Default for OcclideGizmos {
    fn default() -> Self {
        Self { size: 0.15 }
    }
}

impl Plugin for OcclideGizmosPlugin {
    fn build(&self, app: &mut App) {
        // Contacts lie between surfaces, which would hide them.
        let in_front = GizmoConfig {
            depth_bias: -1.0,
            ..default()
        };
        app.insert_gizmo_config(OcclideGizmos::default(), in_front)
            .add_systems(PostUpdate, draw.before(OcclideSystems::Submit));
    }
}

fn draw(
    mut gizmos: Gizmos<OcclideGizmos>,
    collisions: Res<Collisions>,
    mut wants_trails: ResMut<WantsTrails>,
) {
    wants_trails.0 = gizmos.config.enabled;
    for collision in collisions
        .iter()
        .chain(collisions.within.values().flatten())
    {
        draw_collision(&mut gizmos, collision);
    }
    for near in collisions.near() {
        gizmos.line(near.points[0], near.points[1], NEAR);
    }
    for Trail(rungs) in &collisions.trails {
        for &[origin, tip] in rungs {
            gizmos.line(origin, tip, SWEEP);
        }
        gizmos.linestrip(rungs.map(|[_, tip]| tip), SWEEP);
    }
}

fn draw_collision(gizmos: &mut Gizmos<OcclideGizmos>, collision: &Collision) {
    let size = gizmos.config_ext.size;
    let contacts = (collision.contacts.iter()).map(|one| (one.point, one.normal, CONTACT));
    let impact = collision.impact.map(|one| (one.point, one.normal, IMPACT));
    for (point, normal, colour) in contacts.chain(impact) {
        gizmos.cross(point, size / 5.0, colour);
        gizmos.arrow(point, point + normal * size, colour);
    }
    if let Some(one) = collision.penetration {
        gizmos.arrow(one.deepest, one.deepest + one.push * one.depth, PUSH);
    }
}
