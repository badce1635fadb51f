//! What the editor holds.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::thread::JoinHandle;

use anyhow::Result;
use occlide::scene::ActorSpec;
use occlide::{Method, Report, Settings};

use super::document::{Document, Edits, OnDisk};
use super::history::History;
use super::watcher::Watcher;
use crate::args::LoadArgs;
use crate::render::{DecodedImages, Tint};
use crate::terminal::printable;
use crate::window::overlay::{
    Comparison, FilteredReport, Hatching, InspectedView, Inspection, Rules, TimelineMarks, Timings,
    Trail,
};
use crate::window::review::{Reopened, Reviewer};
use crate::window::scene::{Gesture, Lesson, LiveScene, Loaded, Orbit, QuerySwitches, Source};
use crate::window::separation::{Question, Separator};
use crate::window::tool::Tool;

/// A line for the user, which stays until it is dismissed or replaced.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// A scene or a model that is being read.
pub struct Loading {
    pub title: String,
    pub(super) thread: JoinHandle<Result<LoadResult>>,
}

/// What a loading thread has read. The variant says what is done with it.
pub(super) enum LoadResult {
    Opened(Opened),
    /// The open scene or just its models, read again, unless that has failed.
    Reread(Box<Rereading>, Result<Loaded>),
}

pub(super) enum Opened {
    Scene(Loaded),
    Actor(Loaded),
    /// The actor of this name, with more clips.
    Clips(String, Loaded),
    Review(Box<Reopened>),
}

/// Why the open scene's files are read again.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// One of them has changed.
    Change,
    /// The user has asked for it.
    Request,
    /// The user has asked for a scan.
    Scan,
}

/// A reading of the open scene's files, and what was open when it began.
pub(super) struct Rereading {
    pub cause: Cause,
    pub source: Source,
    pub specs: Vec<ActorSpec>,
    pub edits: Edits,
}

pub struct Editor {
    pub live: LiveScene,
    pub source: Source,
    pub(super) on_disk: OnDisk,
    /// The file that saving replaces without asking.
    pub save_path: Option<PathBuf>,
    pub settings: Settings,
    /// As the switches have them. Only `exact` answers them: see [`asked`](Self::asked).
    pub questions: QuerySwitches,
    pub orbit: Orbit,
    /// What was open before, until the device has accepted a frame of what is open now.
    pub(super) previous: Option<Box<Document>>,
    pub(super) flags: LoadArgs,
    pub(super) watcher: Watcher,
    /// What the command line named. `--animation` is for its actors alone.
    pub(super) first_source: Source,
    /// Where the file browser last was. Empty for the working folder.
    pub folder: PathBuf,
    pub loading: VecDeque<Loading>,
    /// Images that were decoded with the scene, for the renderer to take.
    pub decoded: Vec<DecodedImages>,
    pub history: History,

    pub selected: Option<usize>,
    /// Oldest first. The last one follows the pointer.
    pub gestures: VecDeque<Gesture>,
    pub tool: Option<Tool>,
    pub x_ray: bool,
    /// Whether the picture has the actors alone, as a player would see them.
    pub hides_marks: bool,
    /// Whether the command line chose the camera, as that of a report's row does.
    pub(super) is_close_up: bool,
    pub notice: Option<Notice>,
    pub wants_capture: bool,
    pub wants_to_quit: bool,
    pub(super) always_times: bool,

    pub reviewer: Reviewer,
    pub separator: Separator,
    pub rules: Rules,
    /// Whether the settings asked the last frame for its crossings.
    pub(super) lists_crossings: bool,

    /// The latest report. It describes a frame a little before the one that is being made.
    pub report: Option<Report>,
    /// The clock's time and the camera in that frame.
    pub(super) reported: Option<(f64, Orbit)>,
    /// What that frame's separations depend on, and whether its picture has them.
    pub(super) reported_question: Option<(Question, bool)>,
    pub filtered: FilteredReport,
    pub(super) hatching: Hatching,
    pub(super) tints: Vec<Tint>,
    pub(super) trail: Trail,
    /// Where the scene's own probes are in that report.
    pub(super) probes: std::ops::Range<usize>,
    pub inspected: Option<InspectedView>,
    pub inspection: Option<Inspection>,
    /// Counts the changes to `inspection`.
    pub inspections: u64,
    pub comparison: Comparison,
    pub timeline_marks: TimelineMarks,
    pub timings: Timings,
    /// The scene's revision when actors last came or went. Indices from before it are void.
    pub actors_revision: u64,
}

impl Editor {
    pub(super) fn with_document(document: Document, flags: LoadArgs) -> Self {
        Self {
            actors_revision: document.scene.revision(),
            first_source: document.source.clone(),
            watcher: Watcher::default(),
            live: document.scene,
            source: document.source,
            on_disk: document.on_disk,
            save_path: document.save_path,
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
            hides_marks: false,
            is_close_up: false,
            notice: None,
            wants_capture: false,
            wants_to_quit: false,
            always_times: false,
            reviewer: Reviewer::default(),
            separator: Separator::default(),
            rules: Rules::default(),
            lists_crossings: false,
            report: None,
            reported: None,
            reported_question: None,
            filtered: FilteredReport::default(),
            hatching: Hatching::default(),
            tints: Vec::new(),
            trail: Trail::default(),
            probes: 0..0,
            inspected: None,
            inspection: None,
            inspections: 0,
            comparison: Comparison::default(),
            timeline_marks: TimelineMarks::default(),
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
    pub fn asked(&self) -> QuerySwitches {
        self.questions.for_method(self.settings.method)
    }

    /// Flips one of the questions, as they show, and chooses the method that answers it.
    pub fn switch(&mut self, flip: impl FnOnce(&mut QuerySwitches)) {
        self.questions = self.asked();
        flip(&mut self.questions);
        self.settings.method = Method::Exact;
    }

    /// An actor's name, fit to show.
    pub fn name(&self, index: usize) -> String {
        printable(&self.live.scene_actors()[index].name)
    }

    pub fn pair_name(&self, [a, b]: [usize; 2]) -> String {
        format!("{} × {}", self.name(a), self.name(b))
    }

    pub fn toggle(&mut self, tool: Tool) {
        self.tool = (self.tool != Some(tool)).then_some(tool);
        self.inspection = None;
        self.inspected = None;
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

    /// The open document, with another scene in place of its own.
    pub(super) fn document_with<Scene>(&self, scene: Scene) -> Document<Scene> {
        Document {
            scene,
            source: self.source.clone(),
            on_disk: self.on_disk.clone(),
            save_path: self.save_path.clone(),
            settings: self.settings.clone(),
            questions: self.questions,
            orbit: self.orbit,
        }
    }

    /// Opens a document, and returns the one that was open.
    pub(super) fn swap(&mut self, mut document: Document) -> occlide::Result<Box<Document>> {
        use std::mem::replace;
        document.scene.take_over(&mut self.live)?;
        let before = Document {
            scene: replace(&mut self.live, document.scene),
            source: replace(&mut self.source, document.source),
            on_disk: replace(&mut self.on_disk, document.on_disk),
            save_path: replace(&mut self.save_path, document.save_path),
            settings: replace(&mut self.settings, document.settings),
            questions: replace(&mut self.questions, document.questions),
            orbit: replace(&mut self.orbit, document.orbit),
        };
        self.forget_indices();
        Ok(before.into())
    }

    /// Drops whatever names an actor by its index.
    pub(super) fn forget_indices(&mut self) {
        self.actors_revision = self.live.revision();
        self.selected = None;
        self.report = None;
        self.reported = None;
        self.reported_question = None;
        self.filtered = FilteredReport::default();
        self.hatching = Hatching::default();
        self.tints.clear();
        self.check_review_fits();
        self.trail = Trail::default();
        self.inspected = None;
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
