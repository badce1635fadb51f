//! A pair's point of impact, closest points, penetration, volume and separation, each as a gizmo with a label.

use glam::{DVec3, Vec3};
use occlide::Pair;

use crate::render::{Marker, Visibility};
use crate::terminal::printable;
use crate::window::separation::Separation;

const IMPACT: [u8; 3] = [255, 80, 255];
const GAP: [u8; 3] = [170, 255, 60];
const PUSH: [u8; 3] = [60, 255, 255];
const VOLUME: [u8; 3] = [150, 190, 255];
const SEPARATION: [u8; 3] = [255, 255, 0];

pub struct Gizmo {
    shape: Shape,
    pub label: String,
    pub colour: [u8; 3],
}

#[derive(Clone, Copy)]
enum Shape {
    /// Nothing is drawn. The label may still point somewhere.
    Label(Option<DVec3>),
    Segment([DVec3; 2]),
    /// An arrow that is drawn longer than it is, if it would be too short to see.
    Direction([DVec3; 2]),
    /// An arrow of its true length, which shows through what hides it.
    Move([DVec3; 2]),
}

impl Gizmo {
    pub fn all_of(pair: &Pair) -> impl Iterator<Item = Self> {
        let impact = pair.impact.as_ref().map(|impact| Self {
            shape: Shape::Segment([impact.point.into(); 2]),
            label: printable(format!(
                "first touch at {:.0}%: {} × {}",
                100.0 * impact.fraction,
                impact.bone_a,
                impact.bone_b
            )),
            colour: IMPACT,
        });
        let gap = pair.near.as_ref().map(|near| Self {
            shape: Shape::Segment([near.point_a, near.point_b].map(DVec3::from)),
            label: printable(format!(
                "{:.3} apart: {} × {}",
                near.distance, near.bone_a, near.bone_b
            )),
            colour: GAP,
        });
        let push = pair.penetration.as_ref().map(|found| {
            let deepest = DVec3::from(found.deepest);
            Self {
                shape: Shape::Direction([
                    deepest,
                    deepest + Vec3::from(found.push).as_dvec3() * found.depth,
                ]),
                label: format!("{:.3} deep", found.depth),
                colour: PUSH,
            }
        });
        let volume = pair.overlap.as_ref().map(|overlap| Self {
            shape: Shape::Label(pair.contacts.first().map(|contact| contact.point.into())),
            label: format!("volume {}", three_digits(overlap.volume)),
            colour: VOLUME,
        });
        [impact, gap, push, volume].into_iter().flatten()
    }

    /// `name` is that of the actor that moves.
    pub fn of_separation(&Separation { from, step, .. }: &Separation, name: &str) -> Self {
        let (shape, label) = match step {
            Some(step) => (
                Shape::Move([from, from + step]),
                format!("move {name} by {}", three_digits(step.length())),
            ),
            None => (Shape::Label(Some(from)), format!("no way out for {name}")),
        };
        Self {
            shape,
            label,
            colour: SEPARATION,
        }
    }

    /// What its label points at.
    pub fn anchor(&self) -> Option<DVec3> {
        match self.shape {
            Shape::Label(point) => point,
            Shape::Segment([point, _]) | Shape::Direction([point, _]) | Shape::Move([_, point]) => {
                Some(point)
            }
        }
    }

    /// A direction is at least `least` long, so that a shallow push still shows it.
    /// `forward` is the camera's, and `scale` the screen's pixels to a point.
    pub fn markers(&self, least: f64, forward: DVec3, scale: f32) -> Vec<Marker> {
        let line =
            |ends: [DVec3; 2]| Marker::segment(ends.map(Into::into), self.colour, 1.5 * scale);
        let dot = |point: DVec3| Marker::point(point.into(), self.colour, 5.0 * scale);
        let arrow = |[from, to]: [DVec3; 2], shortest: f64| {
            let along = (to - from).normalize_or_zero();
            let length = from.distance(to).max(shortest);
            let (tip, head) = (from + along * length, least.min(2.0 * length));
            let barb = |side: f64| {
                line([
                    tip,
                    tip - head * (0.25 * along + side * along.cross(forward)),
                ])
            };
            [dot(from), line([from, tip]), barb(0.12), barb(-0.12)]
        };
        let on_top = |marker| Marker {
            visibility: Visibility::OnTop,
            ..marker
        };
        match self.shape {
            Shape::Label(_) => Vec::new(),
            Shape::Segment(ends @ [from, to]) => vec![line(ends), dot(from), dot(to)],
            Shape::Direction(ends) => arrow(ends, least).into(),
            Shape::Move(ends) => arrow(ends, 0.0).map(on_top).into(),
        }
    }
}

/// A number with three significant digits, or with all that it has before the point.
fn three_digits(number: f64) -> String {
    let decimals = match number > 0.0 {
        true => (2.0 - number.log10().floor()).clamp(0.0, 15.0) as usize,
        false => 0,
    };
    format!("{number:.decimals$}")
}
