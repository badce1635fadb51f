//! What the picture shows, so that it agrees with the words around it.
//!
//! Usually the actors glow by the GPU's verdicts, and the picture is delayed until its report comes.
//! But the GPU knows nothing of the scan's filter, so with that on, all is drawn from the report.

use occlide::{Method, ProbeResult, Verdict};

use super::state::Editor;
use crate::render::{DrawItem, DrawList, Marker, Visibility};
use crate::window::overlay::{Gizmo, LabelledContact};
use crate::window::scene::Orbit;

/// A's colour, then B's, as in the manual's diagrams. Models without a material take them in turn.
pub const SOLID_COLOURS: [[u8; 3]; 2] = [[90, 165, 255], [240, 200, 100]];
const CONTACT: [u8; 3] = [255, 255, 255];
const CROSSING: [u8; 3] = [90, 255, 235];
const PROBE: [u8; 3] = [130, 235, 140];
const TRAIL: [u8; 3] = [200, 150, 255];
/// The least length of a push's arrow, as a share of the camera's distance.
const LEAST_ARROW: f64 = 0.08;
/// Shadows draw each triangle again, so a larger scene goes without.
const MOST_SHADOWED_TRIANGLES: usize = 400_000;

impl Editor {
    /// Whether `scan`'s crossing filter decides what collides.
    pub fn is_filtered(&self) -> bool {
        self.lists_crossings && self.settings.method == Method::Exact
    }

    /// Whether the picture on screen is that of the reported frame, and not the newest.
    pub fn waits_for_reports(&self) -> bool {
        !self.is_filtered() && !self.wants_capture
    }

    /// The clock's time and the camera in the picture on screen.
    pub fn shown(&self) -> (f64, Orbit) {
        let reported = self.reported.filter(|_| self.waits_for_reports());
        reported.unwrap_or((self.live.seconds, self.orbit))
    }

    /// The contacts that get a dot and a label.
    pub fn marked_contacts(&self) -> impl Iterator<Item = &LabelledContact> {
        (self.filtered.contacts.iter()).filter(|one| self.rules.marks(one.subject))
    }

    /// Those of the separations, and then those of the report's pairs.
    pub fn gizmos(&self) -> impl Iterator<Item = Gizmo> {
        let separations = self.separations().into_iter().flatten();
        let pairs = self.report.iter().flat_map(|report| report.pairs());
        (separations.map(|one| self.separation_gizmo(one))).chain(pairs.flat_map(Gizmo::all_of))
    }

    /// In a review, stripes take the glow's place.
    pub(super) fn keeps_colours(&self) -> bool {
        self.is_close_up || self.reviewer.review.is_some()
    }

    /// What each actor glows by, where crossings are filtered.
    fn filtered_verdicts(&self) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::Separate; self.live.scene_actors().len()];
        for pair in &self.filtered.pairs {
            let [a, b] = pair.actors;
            // One actor inside another has no crossing to mark.
            let is_hatched = a == b || (self.keeps_colours() && !pair.is_contained);
            for actor in [a, b] {
                verdicts[actor] = match (verdicts[actor], pair.verdict) {
                    (_, Verdict::Colliding) if !is_hatched => Verdict::Colliding,
                    (Verdict::Separate, Verdict::Untested) => Verdict::Untested,
                    (so_far, _) => so_far,
                };
            }
        }
        verdicts
    }

    /// `scale` is the screen's pixels to a point.
    pub fn draw_list(&self, scale: f32) -> DrawList {
        let actors = self.live.scene_actors();
        let verdicts = self.is_filtered().then(|| self.filtered_verdicts());
        let item = |index: usize| DrawItem {
            plain_colour: SOLID_COLOURS[index % 2],
            is_selected: self.selected == Some(index),
            verdict: verdicts.as_ref().map(|all| all[index]),
            ..DrawItem::new(self.live.id(index))
        };
        let triangles: usize = actors
            .iter()
            .map(|actor| actor.model.triangle_count())
            .sum();
        let has_no_glow = |actor| {
            let verdict = (self.live.index_of(actor)).zip(verdicts.as_ref());
            verdict.is_some_and(|(index, all)| all[index] == Verdict::Separate)
        };
        let hatches = (self.hatching.hatches.iter()).filter(|hatch| has_no_glow(hatch.actor));
        let marked = DrawList {
            camera: self.orbit.camera(),
            items: (0..actors.len()).map(item).collect(),
            hatches: hatches.cloned().collect(),
            tints: self.tints.clone(),
            markers: self.markers(scale),
            ground: self.rules.options().floor.unwrap_or(0.0),
            // A player does not see what has sunk.
            is_ground_solid: self.hides_marks && self.rules.options().floor.is_some(),
            x_ray: self.x_ray,
            shadows: triangles <= MOST_SHADOWED_TRIANGLES,
        };
        match self.hides_marks {
            true => without_marks(marked),
            false => marked,
        }
    }

    fn markers(&self, scale: f32) -> Vec<Marker> {
        let Some(report) = &self.report else {
            return Vec::new();
        };
        let crossing = |&ends| Marker {
            visibility: Visibility::Faint,
            ..Marker::segment(ends, CROSSING, 1.6 * scale)
        };
        let mut markers: Vec<_> = self.filtered.segments.iter().map(crossing).collect();
        let contacts = self.marked_contacts();
        markers.extend(contacts.map(|one| Marker::point(one.point, CONTACT, 3.5 * scale)));
        for (lines, radius) in [(&self.trail.arcs, 1.4), (&self.trail.spokes, 0.5)] {
            let ends = lines.iter().map(|ends| ends.map(Into::into));
            markers.extend(ends.map(|ends| Marker::segment(ends, TRAIL, radius * scale)));
        }
        let basis = self.orbit.basis();
        for gizmo in self.gizmos() {
            markers.extend(gizmo.markers(LEAST_ARROW * basis.distance, basis.forward, scale));
        }
        let results = report.probes().get(self.probes.clone()).unwrap_or_default();
        for (probe, result) in self.live.scene().probes.iter().zip(results) {
            markers.push(Marker::segment([probe.from, probe.to], PROBE, 0.8 * scale));
            if let ProbeResult::Hit(hit) = result {
                markers.push(Marker::point(hit.point, PROBE, 3.5 * scale));
            }
        }
        markers
    }
}

fn without_marks(mut list: DrawList) -> DrawList {
    for item in &mut list.items {
        (item.verdict, item.is_selected) = (Some(Verdict::Separate), false);
    }
    (list.hatches, list.tints, list.markers, list.x_ray) = Default::default();
    list
}
