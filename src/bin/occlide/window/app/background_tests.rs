//! Extra tests that the window makes in the background: the comparison, and the timeline's marks.
//!
//! They have a second detector on the same device, and actors of their own that are never drawn.
//! Their commands follow the frame's own in its command buffer.

use std::collections::VecDeque;
use std::rc::Rc;

use ash::vk::Handle;
use occlide::scene::Spawned;
use occlide::{Actors, Detector, HostDevice, Result, Settings, Ticket, Verdict, limits};

use crate::render::Recording;
use crate::window::editor::Editor;
use crate::window::overlay::{Conditions, FilteredReport, METHODS, SunkParts, Verdicts};
use crate::window::scene::QuerySwitches;
use crate::window::tool::Tool;

/// How many of the timeline's steps a frame tests, times the number of actors. It tests at least one.
const ACTOR_STEPS_PER_FRAME: usize = 8;
/// A step that lists every crossing counts as this many.
const COST_OF_CROSSINGS: usize = 4;

enum Purpose {
    /// The index of one of [`METHODS`].
    Compare(usize),
    Mark(usize),
}

struct Test {
    /// The submission that holds it.
    submission: u64,
    ticket: Ticket,
    purpose: Purpose,
    conditions: Conditions,
    sunk: SunkParts,
    spawned: Rc<Spawned>,
}

pub struct BackgroundTests {
    /// It is made for the first test.
    detector: Option<Detector>,
    host: HostDevice,
    actors: Actors,
    spawned: Rc<Spawned>,
    /// The scene's revision that the actors copy.
    revision: Option<u64>,
    /// Oldest first.
    in_flight: VecDeque<Test>,
    compared: [Verdicts; 3],
}

impl BackgroundTests {
    /// # Safety
    /// The device must outlive the result.
    pub unsafe fn new(host: HostDevice) -> Self {
        Self {
            detector: None,
            host,
            actors: Actors::new(),
            spawned: Rc::default(),
            revision: None,
            in_flight: VecDeque::new(),
            compared: Default::default(),
        }
    }

    /// Records what the editor wants to know, as far as the ring has room.
    pub fn record(
        &mut self,
        recording: &Recording,
        submission: u64,
        editor: &mut Editor,
    ) -> Result<()> {
        let self_test = editor.settings.self_collision;
        let rules = (editor.is_filtered()).then(|| (editor.rules.revision(), self_test));
        let is_swept = editor.asked().is_swept;
        let conditions = Conditions::new(&editor.live, &editor.settings, is_swept, rules);
        // During a drag, each frame would throw the last one's marks away.
        let is_changing = (editor.timeline_marks).follow(conditions, editor.live.animated());
        let mut room = limits::FRAMES_IN_FLIGHT - self.in_flight.len();
        let mut wanted = Vec::new();
        if editor.tool == Some(Tool::Compare) && room >= METHODS.len() {
            wanted.extend((0..METHODS.len()).map(Purpose::Compare));
            room -= METHODS.len();
        }
        // The marks wait while frames are being timed, which they would slow.
        if !is_changing && !editor.settings.timestamps && !editor.scan_marks_the_timeline() {
            let cost = editor.live.scene_actors().len() * rules.map_or(1, |_| COST_OF_CROSSINGS);
            let steps = (ACTOR_STEPS_PER_FRAME / cost.max(1)).max(1);
            let asked = (0..steps.min(room)).map_while(|_| editor.timeline_marks.ask());
            wanted.extend(asked.map(Purpose::Mark));
        }

        for purpose in wanted {
            let (mut settings, own) = (Settings::default(), &editor.settings);
            (settings.method, settings.views, settings.camera) =
                (own.method, own.views, own.camera);
            (settings.resolution, settings.precision) = (own.resolution, own.precision);
            (settings.containment, settings.timestamps) = (own.containment, own.timestamps);
            settings.contacts = false;
            let is_filtered = rules.is_some() && matches!(purpose, Purpose::Mark(_));
            settings.self_collision = is_filtered && self_test;
            let (label, seconds) = match purpose {
                Purpose::Compare(method) => {
                    settings.method = METHODS[method];
                    ("a test for the comparison", editor.live.seconds)
                }
                Purpose::Mark(step) => (
                    "a test for the timeline",
                    step as f64 * editor.timeline_marks.step_seconds,
                ),
            };
            let _label = recording.commands.label(label);
            let questions = QuerySwitches {
                is_swept: conditions.is_swept && matches!(purpose, Purpose::Mark(_)),
                ..QuerySwitches::default()
            };
            self.pose(editor, questions, seconds)?;
            let scene = (editor.live.scene(), &*self.spawned);
            let mut sunk = SunkParts::new();
            if is_filtered {
                editor.rules.configure(scene.0, &mut settings);
                sunk = (editor.rules).sunk_parts(&mut self.actors, scene, settings.precision)?;
            }
            let test = self.test(recording, &settings)?.map(|ticket| Test {
                submission,
                ticket,
                purpose,
                conditions,
                sunk,
                spawned: self.spawned.clone(),
            });
            self.in_flight.extend(test);
        }
        Ok(())
    }

    fn pose(&mut self, editor: &Editor, questions: QuerySwitches, seconds: f64) -> Result<()> {
        let animated = editor.live.animated();
        let revision = Some(editor.live.revision());
        if self.revision != revision {
            Rc::unwrap_or_clone(std::mem::take(&mut self.spawned)).despawn(&mut self.actors)?;
            self.spawned = animated.scene.spawn(&mut self.actors)?.into();
            animated.scene.remove_other_models(&mut self.actors, 0)?;
            self.revision = revision;
        }
        questions.pose(animated, &mut self.actors, &self.spawned, seconds)
    }

    fn test(&mut self, recording: &Recording, settings: &Settings) -> Result<Option<Ticket>> {
        let detector = match &mut self.detector {
            Some(detector) => detector,
            // SAFETY: the caller of `new` vouched that the device outlives this.
            none => none.insert(unsafe { Detector::new(&self.host, limits::FRAMES_IN_FLIGHT) }?),
        };
        let commands = recording.commands.buffer.as_raw();
        // SAFETY: a recording is outside any render pass, and will be submitted.
        unsafe { detector.record(commands, &mut self.actors, settings, &[]) }
    }

    /// Gives the editor the answers of a submission.
    ///
    /// # Safety
    /// The submission, and those before it, must have run.
    pub unsafe fn complete(&mut self, submission: u64, editor: &mut Editor) -> Result<()> {
        while let Some(detector) = &mut self.detector
            && let Some(test) = (self.in_flight).pop_front_if(|test| test.submission <= submission)
        {
            // SAFETY: the caller vouches that its commands have run.
            let report = unsafe { detector.complete(&test.ticket) }?;
            match test.purpose {
                // The actors have changed, so its indices are stale.
                Purpose::Mark(_) if test.conditions.revision() != editor.live.revision() => {}
                Purpose::Mark(step) => {
                    let scene = (editor.live.scene(), &*test.spawned);
                    let filtered =
                        FilteredReport::read((&report, &test.sunk), scene, &mut editor.rules);
                    let is_marked = filtered.clashes.iter().any(|&one| editor.rules.marks(one));
                    let verdict = match is_marked {
                        true => Verdict::Colliding,
                        false if report.is_complete() => Verdict::Separate,
                        false => Verdict::Untested,
                    };
                    editor.timeline_marks.answer(test.conditions, step, verdict);
                }
                Purpose::Compare(method) => {
                    let index = |id| test.spawned.index_of(id);
                    let pairs = (report.pairs().iter())
                        .filter_map(|pair| Some(([index(pair.a)?, index(pair.b)?], pair.verdict)));
                    self.compared[method] = pairs.collect();
                    if method + 1 == METHODS.len()
                        && test.conditions.revision() >= editor.actors_revision
                    {
                        editor.comparison.add_frame(&self.compared);
                    }
                }
            }
        }
        Ok(())
    }
}
