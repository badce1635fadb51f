//! A frame, as the workbench sees it: what to test, what to draw, and the report that comes later.

use std::ops::Range;

use anyhow::Result;
use occlide::scene::Spawned;
use occlide::unstable::{depth_images, diagnostics};
use occlide::{Error, Event, Method, ProbeResult, Report};

use super::state::Workbench;
use crate::render::{Figure, Marker, Shot};
use crate::window::gauges::Gauge;
use crate::window::gesture::Grip;
use crate::window::inspection::{Inspection, Subject, view_names};
use crate::window::tool::Tool;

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

/// What a frame was asked, kept until its report comes.
pub struct Request {
    cast_revision: u64,
    probes: Range<usize>,
    subject: Option<Subject>,
}

impl Workbench {
    /// Lets some seconds of the scene pass.
    pub fn advance(&mut self, seconds: f64) {
        self.finish_loading();
        self.stage.advance(seconds);
    }

    /// Poses the actors, casts the probes and sets the settings, for the frame of this number.
    pub fn prepare(&mut self, frame: u64) -> occlide::Result<Request> {
        self.follow_gestures();
        self.pose()?;
        self.choose_subject();
        self.settings.camera = self.orbit.camera();
        self.settings.timestamps = self.always_times || self.tool == Some(Tool::Plots);
        let asked = diagnostics(&mut self.settings);
        asked.watch = (self.subject).map(|one| one.pair.map(|index| self.stage.id(index)).into());
        asked.inspect_view = self.subject.map(|one| one.view);

        let probes = self.stage.script().scene.probes.clone();
        let first = self.stage.actors.cast(&probes)?;
        for gesture in &mut self.gestures {
            if matches!(gesture.grip, Grip::Wanted) {
                let probe = self.stage.actors.cast(&[gesture.ray])?;
                gesture.grip = Grip::Asked { frame, probe };
            }
        }
        Ok(Request {
            cast_revision: self.cast_revision,
            probes: first..first + probes.len(),
            subject: self.subject,
        })
    }

    /// Poses the actors for the clock's time, with the questions, and traces their motions.
    pub fn pose(&mut self) -> occlide::Result<()> {
        let (asked, seconds) = (self.asked(), self.stage.seconds);
        let (script, actors, spawned) = self.stage.parts();
        asked.pose(script, actors, spawned, seconds)?;
        let others = (0..spawned.ids.len()).filter(|&index| Some(index) != self.selected);
        let traced = self.selected.into_iter().chain(others);
        self.trail
            .follow(actors, traced.map(|index| spawned.ids[index]))
    }

    /// The inspector keeps its pair. At first that is one that collides, or else is nearest to it.
    fn choose_subject(&mut self) {
        let views = view_names(&self.settings).len();
        if self.tool != Some(Tool::Inspector) || views == 0 || self.stage.cast().len() < 2 {
            self.subject = None;
            self.inspection = None;
            return;
        }
        let pairs =
            (self.report.iter()).flat_map(|report| report.collisions().chain(report.pairs()));
        let mut pairs = pairs.filter_map(|pair| self.stage.indices_of(pair));
        let pair = pairs.find(|[a, b]| a != b).unwrap_or([0, 1]);
        let subject = self.subject.get_or_insert(Subject { pair, view: views });
        subject.view = subject.view.min(views - 1);
    }

    /// The detector has recorded a frame of this scene, so there is no going back to the last.
    pub fn accepted(&mut self) {
        self.previous = None;
    }

    /// The detector would not record the frame. A scene that was just opened is closed again.
    pub fn refused(&mut self, error: Error) -> Result<()> {
        if matches!(error, Error::DeviceLost) {
            return Err(error.into());
        }
        self.attempt::<()>(Err(
            anyhow::Error::new(error).context("cannot test the scene")
        ));
        self.gestures.clear();
        if let Some(previous) = self.previous.take() {
            self.swap(*previous)?;
        }
        Ok(())
    }

    pub fn receive(&mut self, report: Report, request: Request) {
        self.timings.add_report(&report);
        if request.cast_revision != self.cast_revision {
            return;
        }
        self.grip(report.frame(), report.probes());
        for event in report.events() {
            if let Some(text) = self.describe(event, self.stage.spawned()) {
                log::info!("{text}");
            }
        }
        if let Some(subject) = request.subject.filter(|&one| Some(one) == self.subject) {
            self.inspect(&report, subject);
        }
        (self.touches).read(&report, self.stage.cast(), self.stage.spawned());
        self.report = Some(report);
        self.probes = request.probes;
    }

    /// An event in words, if its actors are among these copies of the stage's.
    pub fn describe(&self, event: &Event, spawned: &Spawned) -> Option<String> {
        let (a, b, change) = match *event {
            Event::Began { a, b, .. } => (a, b, "began"),
            Event::Ended { a, b, .. } => (a, b, "ended"),
            _ => return None,
        };
        let pair = [spawned.index_of(a)?, spawned.index_of(b)?];
        Some(format!("{}: collision {change}", self.pair_name(pair)))
    }

    fn inspect(&mut self, report: &Report, subject: Subject) {
        let [a, b] = subject.pair.map(|index| self.stage.id(index));
        let queries = report
            .pair(a, b)
            .and_then(|pair| pair.queries.get(subject.view));
        let inspection = depth_images(report)
            .zip(queries)
            .map(|(images, &queries)| Inspection {
                subject,
                images: images.clone(),
                queries,
                has_stencil: report.method() == Method::Fitted,
            });
        if inspection != self.inspection {
            self.inspection = inspection;
            self.inspections += 1;
        }
    }

    /// `scale` is the screen's pixels to a point.
    pub fn shot(&self, scale: f32) -> Shot {
        let cast = self.stage.cast();
        let figure = |index: usize| Figure {
            plain_colour: SOLID_COLOURS[index % 2],
            is_selected: self.selected == Some(index),
            ..Figure::new(self.stage.id(index))
        };
        let triangles: usize = cast.iter().map(|actor| actor.model.triangle_count()).sum();
        Shot {
            camera: self.orbit.camera(),
            figures: (0..cast.len()).map(figure).collect(),
            markers: self.markers(scale),
            x_ray: self.x_ray,
            shadows: triangles <= MOST_SHADOWED_TRIANGLES,
        }
    }

    fn markers(&self, scale: f32) -> Vec<Marker> {
        let Some(report) = &self.report else {
            return Vec::new();
        };
        let segments = self.touches.segments.iter();
        let mut markers: Vec<_> =
            (segments.map(|&ends| Marker::segment(ends, CROSSING, 1.2 * scale))).collect();
        let contacts = self.touches.contacts.iter();
        markers.extend(contacts.map(|one| Marker::point(one.point, CONTACT, 3.5 * scale)));
        for (lines, radius) in [(&self.trail.arcs, 1.4), (&self.trail.spokes, 0.5)] {
            let ends = lines.iter().map(|ends| ends.map(Into::into));
            markers.extend(ends.map(|ends| Marker::segment(ends, TRAIL, radius * scale)));
        }
        let lens = self.orbit.lens();
        for gauge in report.pairs().iter().flat_map(Gauge::all_of) {
            markers.extend(gauge.markers(LEAST_ARROW * lens.distance, lens.forward, scale));
        }
        let results = report.probes().get(self.probes.clone()).unwrap_or_default();
        for (probe, result) in self.stage.script().scene.probes.iter().zip(results) {
            markers.push(Marker::segment([probe.from, probe.to], PROBE, 0.8 * scale));
            if let ProbeResult::Hit(hit) = result {
                markers.push(Marker::point(hit.point, PROBE, 3.5 * scale));
            }
        }
        markers
    }
}
