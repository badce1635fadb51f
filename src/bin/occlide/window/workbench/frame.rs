//! A frame, as the workbench sees it: what to test, and the report that comes later.

use std::ops::Range;

use anyhow::Result;
use occlide::scene::Spawned;
use occlide::unstable::{depth_images, diagnostics};
use occlide::{Error, Event, Method, Report};

use super::state::Workbench;
use crate::window::gesture::Grip;
use crate::window::inspection::{Inspection, Subject, view_names};
use crate::window::orbit::Orbit;
use crate::window::sinking::Sunk;
use crate::window::tool::Tool;
use crate::window::touches::Touches;

/// What a frame was asked, kept until its report comes.
pub struct Request {
    cast_revision: u64,
    probes: Range<usize>,
    subject: Option<Subject>,
    moment: (f64, Orbit),
    sunk: Vec<Sunk>,
}

impl Workbench {
    /// Lets some seconds of the scene pass.
    pub fn advance(&mut self, seconds: f64) {
        self.finish_loading();
        self.follow_review();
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
        self.lists_crossings = self.settings.crossings;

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
            moment: (self.stage.seconds, self.orbit),
            sunk: self.sunk()?,
        })
    }

    /// What lies below the floor, as the actors are posed.
    pub fn sunk(&mut self) -> occlide::Result<Vec<Sunk>> {
        if !self.is_sifted() {
            return Ok(Vec::new());
        }
        let (script, actors, spawned) = self.stage.parts();
        Sunk::all(
            actors,
            (&script.scene, spawned),
            &mut self.rules,
            self.settings.precision,
        )
    }

    /// Takes a report as the latest. `spawned` has its ids for the cast.
    pub fn read(&mut self, report: Report, sunk: &[Sunk], spawned: &Spawned) {
        let scene = &self.stage.script().scene;
        self.touches = Touches::read((&report, sunk), (scene, spawned), &mut self.rules);
        let drawn = (scene, self.stage.spawned());
        (self.hatching).follow(&self.touches.regions, drawn, &mut self.rules);
        self.report = Some(report);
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
        self.read(report, &request.sunk, &self.stage.spawned().clone());
        self.reported = Some(request.moment);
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
}
