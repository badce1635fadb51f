//! What a viewer sees of a fault, from around it or from a game's camera: its wrong pixels, and how much of its curve.

use std::f32::consts::TAU;

use glam::Vec3A;

use super::fault::Fault;
use crate::detect::visibility::sight::{Corner, Role, Sight, View};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::scan::findings::Kind;
use crate::sight::frustum::Frustum;
use crate::sight::skinned::{SkinnedActor, gap_squared};
use crate::world::World;

/// Along a side of a view.
const PIXELS: u32 = 32;
/// Eyes around a clash.
const EYES: usize = 10;
/// The sines of their lowest and highest elevations. Players seldom look from below.
const ELEVATIONS: [f32; 2] = [-0.35, 0.85];
/// The lowest of them, where a floor hides the rest.
const ABOVE_FLOOR: f32 = 0.1;
/// Two surfaces that meet at a right angle leave a quarter of all directions open, and a surface in the open shows
/// a quarter of its area on average. So that is full view.
const OPEN_SHARE: f64 = 0.25;
/// Points are brought this share of the character's height towards the eye, off their own surfaces.
pub const LIFT: f32 = 1e-3;
/// And facets this share, since their pixels are those of their own triangles.
const FACET_LIFT: f32 = 1e-4;
/// Sunk surface should show where it lies no further behind what does than this many times its depth. Then a graze
/// loses only a strip along its outline, and a blade all that is in the body.
const MISSED_WITHIN: f32 = 2.0;
/// Views wait to be rendered together until they have this many corners.
const BATCH_CORNERS: usize = 200_000;

/// What one eye sees of a fault, or several on average.
#[derive(Clone, Copy, Default)]
pub struct Glimpse {
    /// The share of its curve.
    pub curve: f64,
    /// The area of its wrong pixels, in scene units.
    pub area: f64,
}

impl Glimpse {
    pub fn mean(glimpses: &[Self]) -> Self {
        let count = glimpses.len().max(1) as f64;
        Self {
            curve: glimpses.iter().map(|one| one.curve).sum::<f64>() / count,
            area: glimpses.iter().map(|one| one.area).sum::<f64>() / count,
        }
    }

    /// From 0 to 1, how much shows of a fault of this kind and this area.
    pub fn visible(self, kind: Kind, area: f64, eyes: usize) -> f64 {
        // The curve around a hole is mostly hidden by the hole itself.
        let share = match kind {
            Kind::Outfit => (self.area / area.max(f64::MIN_POSITIVE)).max(self.curve),
            _ => self.curve,
        };
        (share / if eyes > 1 { OPEN_SHARE } else { 1.0 }).min(1.0)
    }
}

/// Eyes on a Fibonacci spiral around a fault: each is a golden angle from the last.
pub fn eyes_around(fault: &Fault, actors: &[&SkinnedActor]) -> Vec<Vec3A> {
    let sizes = actors
        .iter()
        .map(|one| 2.0 * one.bounds.half_size().length());
    let distance = sizes.fold(f32::MAX, f32::min).max(1.5 * fault.height);
    let centre = Aabb::around(fault.outline()).centre();
    let lowest = match fault.kind {
        Kind::Floor => ABOVE_FLOOR,
        _ => ELEVATIONS[0],
    };
    let eye = |index: usize| {
        let up = lowest + (ELEVATIONS[1] - lowest) * (index as f32 + 0.5) / EYES as f32;
        let (x, z) = (index as f32 * TAU * 0.381_966).sin_cos();
        centre + distance * (Vec3A::new(x, 0.0, z) * (1.0 - up * up).sqrt()).with_y(up)
    };
    (0..EYES).map(eye).collect()
}

/// The views of many faults, which are rendered in batches.
pub struct VisibilityBatch {
    sight: Sight,
    /// For each of its views.
    waiting: Vec<WaitingView>,
    /// For each fault, and each of its eyes.
    glimpses: Vec<Vec<Glimpse>>,
}

struct WaitingView {
    fault: usize,
    eye: usize,
    kind: Kind,
    point_share: f64,
    pixel_area: f64,
}

impl VisibilityBatch {
    pub fn new() -> Self {
        Self {
            sight: Sight::new(PIXELS),
            waiting: Vec::new(),
            glimpses: Vec::new(),
        }
    }

    /// Adds a fault, which these actors may hide.
    pub fn add(
        &mut self,
        world: &mut World,
        fault: &Fault,
        actors: &[&SkinnedActor],
        eyes: &[Vec3A],
    ) -> Result<()> {
        self.glimpses.push(vec![Glimpse::default(); eyes.len()]);
        let (outline, lift) = (Vec::from_iter(fault.outline()), LIFT * fault.height);
        for (index, &eye) in eyes.iter().enumerate() {
            let Some(frustum) = Frustum::from_eye(eye, &outline, 4.0 * lift) else {
                continue;
            };
            let at_eye = Aabb::around([eye]);
            let is_outside = (actors.iter()).all(|one| gap_squared(one.bounds, at_eye) > 0.0);
            // Skin lies too closely under its cloth for any bias.
            let bears_points = fault.kind != Kind::Outfit;
            let mut draws = (frustum.occluders(actors, is_outside.then_some(eye)))
                .into_draws(&mut self.sight, bears_points);
            let points = (fault.points.iter()).map(|point| point.move_towards(eye, lift).into());
            draws.push(self.sight.draw(Role::CountPoints, points));
            let corners = fault.facets.iter().flat_map(|facet| {
                let lift = MISSED_WITHIN * facet.sunk + FACET_LIFT * fault.height;
                let lifted = |one: Vec3A| one.move_towards(eye, lift.min(one.distance(eye) / 2.0));
                facet.corners.map(lifted).map(Corner::from)
            });
            draws.push(self.sight.draw(Role::CountPixels, corners));
            self.sight.views.push(View {
                view_projection: frustum.view_projection,
                draws,
            });
            self.waiting.push(WaitingView {
                fault: self.glimpses.len() - 1,
                eye: index,
                kind: fault.kind,
                point_share: 1.0 / fault.point_count.max(1) as f64,
                pixel_area: f64::from(frustum.area) / f64::from(PIXELS * PIXELS),
            });
            if self.sight.corners.len() > BATCH_CORNERS {
                self.render(world)?;
            }
        }
        Ok(())
    }

    /// For each fault, what each of its eyes sees.
    pub fn finish(mut self, world: &mut World) -> Result<Vec<Vec<Glimpse>>> {
        self.render(world)?;
        Ok(self.glimpses)
    }

    fn render(&mut self, world: &mut World) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let seen = world.look(&std::mem::replace(&mut self.sight, Sight::new(PIXELS)))?;
        for (view, &[points, pixels]) in self.waiting.drain(..).zip(seen.counts.as_chunks().0) {
            let curve = view.point_share * f64::from(points);
            // Sunk surface is missed only by an eye that sees where it goes in.
            let missed = match view.kind {
                Kind::Outfit => 1.0,
                _ => (curve / OPEN_SHARE).min(1.0),
            };
            self.glimpses[view.fault][view.eye] = Glimpse {
                curve,
                area: missed * view.pixel_area * f64::from(pixels),
            };
        }
        Ok(())
    }
}
