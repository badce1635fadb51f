//! A pair's point of impact, closest points and penetration, each as a gizmo with a label.

use glam::{DVec3, Vec3};
use occlide::Pair;

use crate::render::Marker;
use crate::terminal::printable;

const IMPACT: [u8; 3] = [255, 80, 255];
const GAP: [u8; 3] = [170, 255, 60];
const PUSH: [u8; 3] = [60, 255, 255];

pub struct Gizmo {
    /// Its label points at the first.
    pub ends: [DVec3; 2],
    pub label: String,
    pub colour: [u8; 3],
    is_arrow: bool,
}

impl Gizmo {
    pub fn all_of(pair: &Pair) -> impl Iterator<Item = Self> {
        let impact = pair.impact.as_ref().map(|impact| Self {
            ends: [impact.point.into(); 2],
            label: printable(format!(
                "first touch at {:.0}%: {} × {}",
                100.0 * impact.fraction,
                impact.bone_a,
                impact.bone_b
            )),
            colour: IMPACT,
            is_arrow: false,
        });
        let gap = pair.near.as_ref().map(|near| Self {
            ends: [near.point_a, near.point_b].map(DVec3::from),
            label: printable(format!(
                "{:.3} apart: {} × {}",
                near.distance, near.bone_a, near.bone_b
            )),
            colour: GAP,
            is_arrow: false,
        });
        let push = pair.penetration.as_ref().map(|found| {
            let deepest = DVec3::from(found.deepest);
            Self {
                ends: [
                    deepest,
                    deepest + Vec3::from(found.push).as_dvec3() * found.depth,
                ],
                label: format!("{:.3} deep", found.depth),
                colour: PUSH,
                is_arrow: true,
            }
        });
        [impact, gap, push].into_iter().flatten()
    }

    /// An arrow is at least `least` long, so that a shallow push still shows its direction.
    /// `forward` is the camera's, and `scale` the screen's pixels to a point.
    pub fn markers(&self, least: f64, forward: DVec3, scale: f32) -> Vec<Marker> {
        let line =
            |ends: [DVec3; 2]| Marker::segment(ends.map(Into::into), self.colour, 1.5 * scale);
        let dot = |point: DVec3| Marker::point(point.into(), self.colour, 5.0 * scale);
        let [from, to] = self.ends;
        if !self.is_arrow {
            return vec![line(self.ends), dot(from), dot(to)];
        }
        let along = (to - from).normalize_or_zero();
        let tip = from + along * from.distance(to).max(least);
        let barb = |side: f64| {
            line([
                tip,
                tip - least * (0.25 * along + side * along.cross(forward)),
            ])
        };
        vec![dot(from), line([from, tip]), barb(0.12), barb(-0.12)]
    }
}
