//! Which moments of the timeline collide. They are tested a few at a time, beside the real frames.

use occlide::{Camera, Method, Settings, Verdict, Views};

use crate::window::scene::{AnimatedScene, LiveScene};

/// A longer timeline is tested at wider steps.
const MOST_STEPS: usize = 1_200;

/// All that a test's answer depends on, but for the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    revision: u64,
    method: Method,
    views: Views,
    resolution: Option<u32>,
    containment: bool,
    pub is_swept: bool,
    camera: Option<Camera>,
    /// If crossings are filtered: the revision of the rules, and whether actors are tested against themselves.
    rules: Option<(u64, bool)>,
}

impl Conditions {
    pub fn new(
        live: &LiveScene,
        settings: &Settings,
        is_swept: bool,
        rules: Option<(u64, bool)>,
    ) -> Self {
        let uses_camera = settings.method == Method::Basic && settings.views == Views::Camera;
        Self {
            revision: live.revision(),
            method: settings.method,
            views: settings.views,
            resolution: settings.resolution,
            containment: settings.containment,
            // An `until` is no part of the timeline.
            is_swept: is_swept && !live.scene().has_until(),
            camera: uses_camera.then_some(settings.camera),
            rules,
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }
}

#[derive(Debug, Default)]
pub struct TimelineMarks {
    conditions: Option<Conditions>,
    /// For each step, whether any pair collides.
    pub steps: Vec<Verdict>,
    pub step_seconds: f64,
    /// The steps that have yet to be asked about, the next one last.
    waiting: Vec<usize>,
    /// How many steps have been tested again. It is capped, as a work list cannot grow for ever.
    retries: usize,
}

impl TimelineMarks {
    /// Starts again if the conditions have changed, and says whether they have.
    pub fn follow(&mut self, conditions: Conditions, animated: &AnimatedScene) -> bool {
        let has_changed = self.conditions != Some(conditions);
        if has_changed {
            self.conditions = Some(conditions);
            let duration = animated.duration();
            self.step_seconds = (duration / MOST_STEPS as f64).max(1.0 / animated.fps);
            let count =
                (duration / self.step_seconds + 1e-3) as usize + usize::from(duration > 0.0);
            self.steps = vec![Verdict::Untested; count];
            self.waiting = (0..count).rev().collect();
            self.retries = 0;
        }
        has_changed
    }

    /// The next step to test.
    pub fn ask(&mut self) -> Option<usize> {
        self.waiting.pop()
    }

    /// A step left untested by a work list's overflow is tested again, since the list has then grown.
    pub fn answer(&mut self, conditions: Conditions, step: usize, verdict: Verdict) {
        if self.conditions == Some(conditions) {
            self.steps[step] = verdict;
            if verdict == Verdict::Untested && self.retries < self.steps.len() {
                self.retries += 1;
                self.waiting.push(step);
            }
        }
    }

    pub fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }
}
