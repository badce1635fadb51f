//! A backend for `bevy_picking`, which finds what is under each pointer as it is posed.

use bevy::camera::visibility::RenderLayers;
use bevy::picking::PickingSystems;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::{
    PointerAction, PointerId, PointerInput, PointerLocation, PointerPress,
};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use occlide::Probe;

use crate::answers::{CastResult, Hit};
use crate::cast::{Asked, Cast, CastId, Casts};
use crate::outlets::StandingCastAnswered;
use crate::plugin::OcclideSystems;

/// Makes `Pointer<Click>`, `Pointer<Over>` and the other pointer events work on the posed meshes of each [`Collider`](crate::Collider).
///
/// An event goes to the mesh's entity, and bubbles up to the collider's. Its `hit` holds a [`Hit`], with the bone:
///
/// ```
/// # use bevy::prelude::*;
/// fn on_click(click: On<Pointer<Click>>, names: Query<&Name>) {
///     if let Some(hit) = click.hit.extra_as::<bevy_occlide::Hit>() {
///         info!("{:?}", names.get(hit.bone));
///     }
/// }
/// ```
///
/// It needs [`OcclidePlugin`](crate::OcclidePlugin) and Bevy's picking plugins, which are among the default ones.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OcclidePickingPlugin {
    /// The layers of the colliders that can be picked. The default is all.
    pub mask: u64,
}

impl Default for OcclidePickingPlugin {
    fn default() -> Self {
        Self { mask: u64::MAX }
    }
}

impl Plugin for OcclidePickingPlugin {
    fn build(&self, app: &mut App) {
        let rays = Rays {
            mask: self.mask,
            each: HashMap::new(),
        };
        let backend = (follow_pointers, report_hits).chain();
        app.insert_resource(rays).add_systems(
            PreUpdate,
            (
                (backend.after(OcclideSystems::Receive)).in_set(PickingSystems::Backend),
                repeat_early_presses.in_set(PickingSystems::PostHover),
            ),
        );
    }
}

#[derive(Resource)]
struct Rays {
    mask: u64,
    each: HashMap<RayId, Ray>,
}

struct Ray {
    /// The same in every frame, for as long as the pointer is over the camera's view.
    id: CastId,
    /// The latest answer, which stands until the next.
    hits: Option<Vec<Hit>>,
    /// The pointer was down before the first answer.
    was_pressed_early: bool,
}

fn follow_pointers(
    ray_map: Res<RayMap>,
    mut answers: MessageReader<StandingCastAnswered>,
    mut rays: ResMut<Rays>,
    mut casts: ResMut<Casts>,
) {
    let Rays { mask, each } = &mut *rays;
    each.retain(|key, _| ray_map.map.contains_key(key));
    for StandingCastAnswered(answer) in answers.read() {
        if let Some(ray) = each.values_mut().find(|ray| ray.id == answer.id)
            && answer.result != CastResult::Untested
        {
            ray.hits = Some(answer.along.clone());
        }
    }
    casts.standing.clear();
    for (&key, line) in ray_map.iter() {
        let ray = each.entry(key).or_insert_with(|| Ray {
            id: casts.next_id(),
            hits: None,
            was_pressed_early: false,
        });
        let from = line.origin.as_dvec3();
        let to = from + line.direction.as_dvec3() * f64::from(occlide::limits::REACH);
        casts.standing.push(Asked {
            id: ray.id,
            // What is in front may turn out to be hidden, or to let picks through.
            cast: Cast(
                Probe::ray(from.into(), to.into())
                    .with_mask(*mask)
                    .through(),
            ),
            spared: Vec::new(),
        });
    }
}

fn report_hits(
    rays: Res<Rays>,
    cameras: Query<(&Camera, Option<&RenderLayers>)>,
    colliders: Query<(Option<&InheritedVisibility>, Option<&Pickable>)>,
    meshes: Query<Option<&RenderLayers>>,
    mut reports: MessageWriter<PointerHits>,
) {
    for (key, ray) in &rays.each {
        let Ok((camera, drawn_layers)) = cameras.get(key.camera) else {
            continue;
        };
        // The collider's visibility counts and not the mesh's, since a hidden mesh may stand in for one that is drawn.
        let can_be_picked = |hit: &&Hit| {
            colliders
                .get(hit.collider)
                .is_ok_and(|(visibility, pickable)| {
                    visibility.is_none_or(|one| one.get()) && pickable != Some(&Pickable::IGNORE)
                })
                && meshes.get(hit.spot.mesh).is_ok_and(|layers| {
                    (layers.unwrap_or_default()).intersects(drawn_layers.unwrap_or_default())
                })
        };
        let picks = Vec::from_iter(ray.hits.iter().flatten().filter(can_be_picked).map(|&hit| {
            let (point, normal) = (Some(hit.point), Some(hit.normal));
            let data = HitData::new_with_extra(key.camera, hit.distance, point, normal, hit);
            (hit.spot.mesh, data)
        }));
        if !picks.is_empty() {
            reports.write(PointerHits::new(key.pointer, picks, camera.order as f32));
        }
    }
}

/// A finger is down as soon as its pointer exists, when nothing is known to be under it. Without a press there is no click.
fn repeat_early_presses(
    pointers: Query<(&PointerId, &PointerLocation, &PointerPress)>,
    hovered: Res<HoverMap>,
    mut rays: ResMut<Rays>,
    mut inputs: MessageWriter<PointerInput>,
) {
    for (&pointer, location, press) in &pointers {
        let mut is_due = false;
        for (_, ray) in rays
            .each
            .iter_mut()
            .filter(|(key, _)| key.pointer == pointer)
        {
            let is_early = press.is_primary_pressed() && ray.hits.is_none();
            is_due |= std::mem::replace(&mut ray.was_pressed_early, is_early) && ray.hits.is_some();
        }
        let mut under = hovered
            .get(&pointer)
            .into_iter()
            .flat_map(|all| all.values());
        if is_due
            && press.is_primary_pressed()
            && under.any(|hit| hit.extra_as::<Hit>().is_some())
            && let Some(location) = location.location.clone()
        {
            let action = PointerAction::Press(PointerButton::Primary);
            inputs.write(PointerInput::new(pointer, location, action));
        }
    }
}
