//! A frame, as the editor sees it: what to test, and the report that comes later.

use std::ops::Range;

use anyhow::Result;
use occlide::scene::Spawned;
use occlide::unstable::{depth_images, diagnostics};
use occlide::{Error, Event, Method, Report};

use super::state::Editor;
use crate::window::overlay::{
    FilteredReport, InspectedView, Inspection, SunkParts, tints, view_names,
};
use crate::window::scene::{DragTarget, Orbit};
use crate::window::separation::Question;
use crate::window::tool::Tool;

/// What a frame was asked, kept until its report comes.
pub struct FrameRequest {
    actors_revision: u64,
    probes: Range<usize>,
    inspected: Option<InspectedView>,
    moment: (f64, Orbit),
    /// What its separations depend on, and whether its picture has them.
    question: Option<(Question, bool)>,
    sunk: SunkParts,
}

impl Editor {
    /// Lets some seconds of the scene pass.
    pub fn advance(&mut self, seconds: f64) {
        self.finish_loading();
        self.follow_files();
        self.follow_review();
        self.show_mends();
        self.live.advance(seconds);
        self.follow_separations();
    }

    /// Poses the actors, casts the probes and sets the settings, for the frame of this number.
    pub fn prepare(&mut self, frame: u64) -> occlide::Result<FrameRequest> {
        self.follow_gestures();
        self.pose()?;
        self.choose_inspected();
        self.settings.camera = self.orbit.camera();
        self.settings.timestamps = self.always_times || self.tool == Some(Tool::Plots);
        let asked = diagnostics(&mut self.settings);
        asked.watch = (self.inspected).map(|one| one.pair.map(|index| self.live.id(index)).into());
        asked.inspect_view = self.inspected.map(|one| one.view);
        self.lists_crossings = self.settings.crossings;
        if self.is_filtered() {
            self.rules.configure(self.live.scene(), &mut self.settings);
        }

        let probes = self.live.cast_probes()?;
        for gesture in &mut self.gestures {
            if matches!(gesture.target, DragTarget::Wanted) {
                let probe = self.live.actors.cast(&[gesture.ray])?;
                gesture.target = DragTarget::Asked { frame, probe };
            }
        }
        Ok(FrameRequest {
            actors_revision: self.actors_revision,
            probes,
            inspected: self.inspected,
            moment: (self.live.seconds, self.orbit),
            question: (self.separation_question()).map(|one| (one, self.separations().is_some())),
            sunk: self.sunk()?,
        })
    }

    /// What lies below the floor, as the actors are posed.
    pub fn sunk(&mut self) -> occlide::Result<SunkParts> {
        if !self.is_filtered() {
            return Ok(SunkParts::new());
        }
        let (animated, actors, spawned) = self.live.parts();
        (self.rules).sunk_parts(actors, (&animated.scene, spawned), self.settings.precision)
    }

    /// Takes a report as the latest. `spawned` has its ids for the scene's actors.
    pub fn read(&mut self, report: Report, sunk: &SunkParts, spawned: &Spawned) {
        let scene = self.live.scene();
        self.filtered = FilteredReport::read((&report, sunk), (scene, spawned), &mut self.rules);
        let drawn = (scene, self.live.spawned());
        (self.hatching).follow(&self.filtered.regions, drawn, &mut self.rules);
        self.tints = tints((&report, &self.filtered), drawn);
        self.report = Some(report);
    }

    /// Poses the actors for the clock's time, with the questions, and traces their motions.
    pub fn pose(&mut self) -> occlide::Result<()> {
        let (asked, seconds) = (self.asked(), self.live.seconds);
        let (animated, actors, spawned) = self.live.parts();
        asked.pose(animated, actors, spawned, seconds)?;
        let others = (0..spawned.ids.len()).filter(|&index| Some(index) != self.selected);
        let traced = self.selected.into_iter().chain(others);
        self.trail
            .follow(actors, traced.map(|index| spawned.ids[index]))
    }

    /// The inspector keeps its pair. At first that is one that collides, or else is nearest to it.
    fn choose_inspected(&mut self) {
        let views = view_names(&self.settings).len();
        if self.tool != Some(Tool::Inspector) || views == 0 || self.live.scene_actors().len() < 2 {
            self.inspected = None;
            self.inspection = None;
            return;
        }
        let pairs =
            (self.report.iter()).flat_map(|report| report.collisions().chain(report.pairs()));
        let mut pairs = pairs.filter_map(|pair| self.live.indices_of(pair));
        let pair = pairs.find(|[a, b]| a != b).unwrap_or([0, 1]);
        let inspected = self
            .inspected
            .get_or_insert(InspectedView { pair, view: views });
        inspected.view = inspected.view.min(views - 1);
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
        // No report will come for a search to start from.
        self.questions.separation = None;
        if let Some(previous) = self.previous.take() {
            self.swap(*previous)?;
        }
        Ok(())
    }

    pub fn receive(&mut self, report: Report, request: FrameRequest) {
        self.timings.add_report(&report);
        if request.actors_revision != self.actors_revision {
            return;
        }
        self.resolve_picks(report.frame(), report.probes());
        for event in report.events() {
            if let Some(text) = self.describe(event, self.live.spawned()) {
                log::info!("{text}");
            }
        }
        if let Some(inspected) = request.inspected.filter(|&one| Some(one) == self.inspected) {
            self.inspect(&report, inspected);
        }
        self.read(report, &request.sunk, &self.live.spawned().clone());
        self.reported = Some(request.moment);
        self.reported_question = request.question;
        self.probes = request.probes;
    }

    /// An event in words, if its actors are among these copies of the scene's.
    pub fn describe(&self, event: &Event, spawned: &Spawned) -> Option<String> {
        let (a, b, change) = match *event {
            Event::Began { a, b, .. } => (a, b, "began"),
            Event::Ended { a, b, .. } => (a, b, "ended"),
            _ => return None,
        };
        let pair = [spawned.index_of(a)?, spawned.index_of(b)?];
        Some(format!("{}: collision {change}", self.pair_name(pair)))
    }

    fn inspect(&mut self, report: &Report, inspected: InspectedView) {
        let [a, b] = inspected.pair.map(|index| self.live.id(index));
        let queries = report
            .pair(a, b)
            .and_then(|pair| pair.queries.get(inspected.view));
        let inspection = depth_images(report)
            .zip(queries)
            .map(|(images, &queries)| Inspection {
                inspected,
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
