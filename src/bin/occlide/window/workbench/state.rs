//! What the workbench holds.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::SystemTime;

use anyhow::Result;
use glam::DVec3;
use occlide::{Method, Report, Settings};

use super::history::History;
use crate::args::LoadArgs;
use crate::render::Decoded;
use crate::terminal::printable;
use crate::window::comparison::Comparison;
use crate::window::gesture::Gesture;
use crate::window::hatching::Hatching;
use crate::window::inspection::{Inspection, Subject};
use crate::window::lessons::Lesson;
use crate::window::marks::Marks;
use crate::window::orbit::Orbit;
use crate::window::questions::Questions;
use crate::window::review::{Desk, Reopened};
use crate::window::rules::Rules;
use crate::window::source::{Loaded, Source};
use crate::window::stage::Stage;
use crate::window::timings::Timings;
use crate::window::tool::Tool;
use crate::window::touches::Touches;
use crate::window::trail::Trail;

/// A line for the user, which stays until it is dismissed or replaced.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// A scene or a model that is being read.
pub struct Loading {
    pub title: String,
    pub(super) thread: JoinHandle<Result<Arrival>>,
}

/// What has been read, by what it does to the open scene.
pub(super) enum Arrival {
    Scene(Loaded),
    Actor(Loaded),
    /// The actor of this name, with more clips.
    Clips(String, Loaded),
    Review(Box<Reopened>),
    /// The scene file, which has changed, or else the actors' models: to be scanned.
    Reread(Loaded),
}

/// A scene, and what opening another one replaces with it.
pub struct Document {
    pub stage: Stage,
    pub source: Source,
    /// The file that saving replaces without asking.
    pub home: Option<PathBuf>,
    pub settings: Settings,
    pub questions: Questions,
    pub orbit: Orbit,
}

pub struct Workbench {
    pub stage: Stage,
    pub source: Source,
    /// The file that saving replaces without asking.
    pub home: Option<PathBuf>,
    pub settings: Settings,
    /// As the switches have them. They wait while a depth method is chosen.
    pub questions: Questions,
    pub orbit: Orbit,
    /// What was open before, until the device has accepted a frame of what is open now.
    pub(super) previous: Option<Box<Document>>,
    pub(super) flags: LoadArgs,
    /// When the open scene's file had been written, as it was opened or saved.
    pub(super) last_written: Option<SystemTime>,
    /// What the command line named. `--animation` is for its actors alone.
    pub(super) first_source: Source,
    /// Where the file browser last was. Empty for the working folder.
    pub folder: PathBuf,
    pub loading: VecDeque<Loading>,
    /// Images that were decoded with the scene, for the renderer to take.
    pub decoded: Vec<Decoded>,
    pub history: History,

    pub selected: Option<usize>,
    /// Oldest first. The last one follows the pointer.
    pub gestures: VecDeque<Gesture>,
    pub tool: Option<Tool>,
    pub x_ray: bool,
    /// Whether the command line chose the camera, as that of a report's row does.
    pub(super) is_close_up: bool,
    pub notice: Option<Notice>,
    pub wants_capture: bool,
    pub(super) always_times: bool,

    pub desk: Desk,
    pub rules: Rules,
    /// Whether the settings asked the last frame for its crossings.
    pub(super) lists_crossings: bool,

    /// The latest report. It describes a frame a little before the one that is being made.
    pub report: Option<Report>,
    /// The clock's time and the camera in that frame.
    pub(super) reported: Option<(f64, Orbit)>,
    pub touches: Touches,
    pub(super) hatching: Hatching,
    pub(super) trail: Trail,
    /// Where the scene's own probes are in that report.
    pub(super) probes: std::ops::Range<usize>,
    pub subject: Option<Subject>,
    pub inspection: Option<Inspection>,
    /// Counts the changes to `inspection`.
    pub inspections: u64,
    pub comparison: Comparison,
    pub marks: Marks,
    pub timings: Timings,
    /// The stage's revision when actors last came or went. Indices from before it are void.
    pub cast_revision: u64,
}

impl Document {
    /// The scene's own settings and camera, and else the window's defaults.
    pub(super) fn new(
        Loaded {
            source,
            script,
            home,
            ..
        }: Loaded,
    ) -> Result<Self> {
        let mut settings = Settings::default();
        settings.method = Method::Fitted;
        script.scene.configure(&mut settings);
        let is_blade = source == Source::Lesson(Lesson::Blade);
        let questions = Questions {
            is_swept: is_blade || script.scene.has_until(),
            ..Questions::default()
        };
        if questions.is_swept {
            settings.method = Method::Exact;
        }
        let camera = script.scene.file.camera;
        let is_walking = script.is_walking;
        let mut stage = Stage::new(script)?;
        if is_blade {
            stage.seek(Lesson::BLADE_SECONDS);
        }
        if questions.is_swept {
            let seconds = stage.seconds;
            let (script, actors, spawned) = stage.parts();
            questions.pose(script, actors, spawned, seconds)?;
        }
        let mut orbit = camera.map(Orbit::from).unwrap_or_default();

        if is_walking {
            orbit.look_from(DVec3::Z, 0.6);
            // The rings leave the corners of their box empty.
            let inner = |[min, max]: [DVec3; 2]| {
                let reach = 0.75 * min.abs().max(max).with_y(0.0).max_element();
                [
                    DVec3::new(-reach, min.y, -0.8 * reach),
                    DVec3::new(reach, max.y, 1.2 * reach),
                ]
            };
            orbit.frame(stage.whole_bounds().map(inner));
        } else if matches!(source, Source::Lesson(_)) {
            // A lesson's camera gives only the direction. There is room to drag things about.
            orbit.frame(
                stage
                    .whole_bounds()
                    .map(|[min, max]| [min - 0.15, max + 0.15]),
            );
        } else if camera.is_none() {
            orbit.frame(stage.whole_bounds());
        }
        Ok(Self {
            stage,
            source,
            home,
            settings,
            questions,
            orbit,
        })
    }
}

impl Workbench {
    pub(super) fn holding(document: Document, flags: LoadArgs) -> Self {
        Self {
            cast_revision: document.stage.revision(),
            first_source: document.source.clone(),
            last_written: document.source.last_written(),
            stage: document.stage,
            source: document.source,
            home: document.home,
            settings: document.settings,
            questions: document.questions,
            orbit: document.orbit,
            previous: None,
            flags,
            folder: PathBuf::new(),
            loading: VecDeque::new(),
            decoded: Vec::new(),
            history: History::default(),
            selected: None,
            gestures: VecDeque::new(),
            tool: None,
            x_ray: false,
            is_close_up: false,
            notice: None,
            wants_capture: false,
            always_times: false,
            desk: Desk::default(),
            rules: Rules::default(),
            lists_crossings: false,
            report: None,
            reported: None,
            touches: Touches::default(),
            hatching: Hatching::default(),
            trail: Trail::default(),
            probes: 0..0,
            subject: None,
            inspection: None,
            inspections: 0,
            comparison: Comparison::default(),
            marks: Marks::default(),
            timings: Timings::default(),
        }
    }

    pub fn lesson(&self) -> Option<Lesson> {
        match self.source {
            Source::Lesson(lesson) => Some(lesson),
            _ => None,
        }
    }

    /// The questions that the present method answers.
    pub fn asked(&self) -> Questions {
        self.questions.for_method(self.settings.method)
    }

    /// Flips one of the questions, as they show, and chooses the method that answers it.
    pub fn switch(&mut self, flip: impl FnOnce(&mut Questions)) {
        self.questions = self.asked();
        flip(&mut self.questions);
        self.settings.method = Method::Exact;
    }

    /// An actor's name, fit to show.
    pub fn name(&self, index: usize) -> String {
        printable(&self.stage.cast()[index].name)
    }

    pub fn pair_name(&self, [a, b]: [usize; 2]) -> String {
        format!("{} × {}", self.name(a), self.name(b))
    }

    pub fn toggle(&mut self, tool: Tool) {
        self.tool = (self.tool != Some(tool)).then_some(tool);
        self.inspection = None;
        self.subject = None;
        self.comparison = Comparison::default();
    }

    pub fn tell(&mut self, text: String) {
        log::info!("{text}");
        self.notice = Some(Notice {
            text: printable(text),
            is_error: false,
        });
    }

    /// Shows the error of something that the user asked for.
    pub fn attempt<T>(&mut self, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        let show = |error: anyhow::Error| {
            let text = printable(format!("{error:#}"));
            if self.notice.as_ref().is_none_or(|shown| shown.text != text) {
                log::warn!("{text}");
            }
            self.notice = Some(Notice {
                text,
                is_error: true,
            });
        };
        result.map_err(Into::into).map_err(show).ok()
    }

    /// Opens a document, and returns the one that was open.
    pub(super) fn swap(&mut self, mut document: Document) -> occlide::Result<Box<Document>> {
        use std::mem::replace;
        document.stage.take_over(&mut self.stage)?;
        let before = Document {
            stage: replace(&mut self.stage, document.stage),
            source: replace(&mut self.source, document.source),
            home: replace(&mut self.home, document.home),
            settings: replace(&mut self.settings, document.settings),
            questions: replace(&mut self.questions, document.questions),
            orbit: replace(&mut self.orbit, document.orbit),
        };
        self.forget_indices();
        Ok(before.into())
    }

    /// Drops whatever names an actor by its index.
    pub(super) fn forget_indices(&mut self) {
        self.cast_revision = self.stage.revision();
        self.selected = None;
        self.report = None;
        self.reported = None;
        self.touches = Touches::default();
        self.hatching = Hatching::default();
        self.check_review_fits();
        self.trail = Trail::default();
        self.subject = None;
        self.inspection = None;
        self.comparison = Comparison::default();
        self.gestures.clear();
    }

    pub(super) fn arrange_for_lesson(&mut self) {
        if let Some(lesson) = self.lesson() {
            self.tool = lesson.tool();
            self.x_ray = lesson == Lesson::Inside;
        }
    }
}
