//! Starting a review, going from clash to clash, and accepting one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use occlide::scan::{Baseline, Clash, Findings, Options, Scan};
use occlide::scene::BUILTIN_PREFIX;
use occlide::{Method, Settings};

use super::history::Rewrite;
use super::state::Editor;
use crate::window::review::{
    ClashList, Message, Reopened, Review, ScanRequest, Worker, are_same_actors,
};
use crate::window::scene::{AnimatedScene, Source, literal_glob};
use crate::window::tool::Tool;

impl Editor {
    /// Sets the panel's switches as suits the scene: one actor is scanned against itself.
    pub(super) fn suggest_scan(&mut self, may_take_all_clips: bool) {
        if let [only] = self.live.scene_actors() {
            let options = &mut self.reviewer.options;
            options.within_actors |= options.between.is_empty();
            options.all_clips = may_take_all_clips && !only.model.clips().is_empty();
        }
        self.reviewer.baseline = baseline_beside(&self.source);
    }

    /// Has each frame list its crossings, and marks those that a scan with these options would count.
    pub(super) fn filter_by(&mut self, options: Options) {
        self.settings.method = Method::Exact;
        self.rules.set_options(options);
        (self.rules.filter(self.live.scene())).configure(&mut self.settings);
    }

    /// One actor has no pair, unless it is tested against itself or a floor.
    pub fn tests_anything(&self) -> bool {
        (self.is_filtered() && self.rules.options().tests_lone_actor())
            || self.live.scene().has_pair_to_test()
    }

    /// Scans the scene as it is now, by the panel's switches.
    pub(super) fn start_scan(&mut self) -> Result<()> {
        self.scan_scene(self.live.animated().clone())
    }

    pub(super) fn scan_scene(&mut self, mut animated: AnimatedScene) -> Result<()> {
        // At its own size, its clashes measure as the command's do, and one baseline serves both.
        if animated.is_lined_up && animated.scene.actors.len() == 1 {
            animated.restore_places();
        }
        let mut options = self.reviewer.options.clone();
        options.all_clips &=
            (animated.scene.actors.iter()).any(|one| !one.model.clips().is_empty());
        let is_of_models =
            matches!(self.source, Source::Files { .. }) && self.source.scene_file().is_none();
        if let ([only], true) = (&animated.scene.actors[..], is_of_models) {
            // The scan of one model file plays every clip, unless it is told which.
            if let (Some(clip), false) = (only.clip, options.all_clips) {
                options.clips = vec![literal_glob(only.model.clips()[clip].name()).parse()?];
            }
            animated.scene.add_range_of_motion()?;
        }
        self.start_review(animated, options, None)
    }

    /// Reviews what `scan` found in the files that are open, with the scene as that scan had it.
    pub(super) fn review_reopened(&mut self, mut reopened: Reopened) -> Result<()> {
        ensure!(
            are_same_actors(&reopened.animated.scene.actors, self.live.scene_actors()),
            "the scene changed while the scan was being read"
        );
        if !reopened.findings.clips.is_empty() {
            reopened.animated.scene.add_range_of_motion()?;
        }
        let options = reopened.scan.options().clone();
        self.start_review(
            reopened.animated,
            options,
            Some((reopened.scan, reopened.findings)),
        )
    }

    fn start_review(
        &mut self,
        mut animated: AnimatedScene,
        options: Options,
        saved: Option<(Scan, Findings)>,
    ) -> Result<()> {
        ensure!(
            !animated.is_walking,
            "a scan knows nothing of a crowd's walk; save this moment as a scene, and open that"
        );
        ensure!(!animated.scene.actors.is_empty(), "the scene has no actors");
        let mut settings = Settings::default();
        settings.containment = self.settings.containment;
        settings.precision = self.settings.precision;
        let worker = Worker::start(ScanRequest {
            scene: animated.scene.clone(),
            options,
            config: self.reviewer.config.clone(),
            settings,
            saved,
        })?;

        self.end_review();
        animated.length = None;
        let scene = animated.scene.clone();
        let has_moved = animated.is_lined_up != self.live.animated().is_lined_up;
        self.replace_scene(self.live.with_scene(animated)?, self.selected)?;
        if has_moved {
            self.orbit.frame(self.live.whole_bounds());
        }
        self.tool = Some(Tool::Review);
        self.reviewer.review = Some(Review {
            scene,
            worker,
            list: None,
            awaits_view: false,
        });
        log::info!("review: started");
        Ok(())
    }

    pub fn end_review(&mut self) {
        self.reviewer.end_review();
        self.rules.choose(Vec::new());
    }

    /// A review ends when actors come or go, since its clashes name them by index.
    pub(super) fn check_review_fits(&mut self) {
        let review = self.reviewer.review.as_ref();
        if !review
            .is_some_and(|review| are_same_actors(&review.scene.actors, self.live.scene_actors()))
        {
            self.end_review();
        }
    }

    /// Takes in what the scan's thread has to say. It never waits.
    pub(super) fn follow_review(&mut self) {
        self.reviewer.forget_stopped();
        let Some(review) = &mut self.reviewer.review else {
            return;
        };
        match review.worker.poll() {
            Ok(None) => {}
            Ok(Some(Message::Found(scan, findings))) => {
                let options = scan.options().clone();
                review.list = Some(ClashList::new(scan, *findings));
                self.live.set_fps(options.fps);
                self.questions.is_swept = options.swept;
                self.filter_by(options);
                self.judge_review();
                self.visit_neighbour(true);
            }
            Ok(Some(Message::View(entry, camera))) => {
                if let Some(list) = review.list.as_ref().filter(|it| it.chosen == Some(entry)) {
                    log::info!("review: looking at {}", list.entries[entry].title);
                    review.awaits_view = false;
                    self.orbit.take_place_of(camera);
                }
            }
            Err(error) => {
                self.end_review();
                self.attempt::<()>(Err(error.context("cannot review the scan")));
            }
        }
    }

    /// Compares the list with the baseline as it is on disk, if there is one.
    pub(super) fn judge_review(&mut self) {
        let baseline = read_baseline(&self.reviewer.baseline);
        let mut baseline = self.attempt(baseline).flatten();
        // Where scenes cannot be told apart they are matched in order, which does for judging.
        baseline
            .iter_mut()
            .for_each(|baseline| drop(self.align(baseline)));
        let index = self.scene_index();
        if let Some(Review {
            scene,
            list: Some(list),
            ..
        }) = &mut self.reviewer.review
        {
            list.judge(baseline.as_ref(), index, scene);
            let accepted = list.entries.iter().filter(|one| one.is_accepted()).count();
            log::info!("review: {} rows, {accepted} accepted", list.entries.len());
        }
    }

    pub fn visit_neighbour(&mut self, is_next: bool) {
        if let Some(entry) = self
            .reviewer
            .list()
            .and_then(|list| list.neighbour(is_next))
        {
            self.visit(entry);
        }
    }

    /// Goes to an entry's worst frame, and marks it alone. The camera follows when it is found.
    pub fn visit(&mut self, entry: usize) {
        let visited = self.try_visit(entry);
        self.attempt(visited);
    }

    fn try_visit(&mut self, entry: usize) -> Result<()> {
        let review = self
            .reviewer
            .review
            .as_mut()
            .context("there is no review")?;
        let list = review.list.as_mut().context("the scan has not ended")?;
        let clash = list.lead(entry).clone();
        let worst = list.scan.worst_time(&clash)?;
        let take = &list.scan.takes()[clash.take];
        // The timeline then starts at the take's frame 0, whatever `--from` was.
        let [from, to] = [0, take.frames.saturating_sub(1)].map(|frame| take.seconds(frame));
        let scanned = list.scan.scene_at_time(clash.take, from)?;
        self.live.play(&scanned, to - from)?;
        self.live.seek(worst - from);
        self.rules
            .choose(list.clashes(entry).map(Clash::subject).collect());
        list.chosen = Some(entry);
        review.worker.ask_for_view(entry, clash);
        review.awaits_view = true;
        self.filter_by_review();
        Ok(())
    }

    /// The user may have chosen another method since the scan.
    fn filter_by_review(&mut self) {
        if let Some(list) = self.reviewer.list().filter(|_| !self.is_filtered()) {
            self.filter_by(list.scan.options().clone());
        }
    }

    /// Marks every crossing again.
    pub fn choose_no_clash(&mut self) {
        self.rules.choose(Vec::new());
        if let Some(review) = &mut self.reviewer.review {
            review.awaits_view = false;
            review.list.iter_mut().for_each(|list| list.chosen = None);
        }
    }

    /// Adds the chosen entry to a baseline, which is read afresh: a teammate's may have come meanwhile.
    pub fn accept_clash(&mut self, path: &Path, note: &str) -> Result<()> {
        let list = self.reviewer.list().context("there is no review")?;
        let entry = list.chosen.context("no clash is chosen")?;
        let from = Rewrite::bytes_of(path)?;
        let mut baseline = read_baseline(path)?.unwrap_or_else(|| Baseline::new(path));
        self.align(&mut baseline)
            .with_context(|| path.display().to_string())?;
        let clashes: Vec<_> = list.clashes(entry).collect();
        baseline.accept(self.scene_index(), &list.findings, &clashes, note.trim());
        let rewrite = Rewrite {
            path: path.into(),
            from,
            to: Some(baseline.to_text().into()),
        };
        let title = list.entries[entry].title.clone();
        self.undoable_rewrite(format!("accepting {title}"), rewrite)?;
        self.reviewer.baseline = path.into();
        self.tell(format!("Accepted {title} in {}", path.display()));
        self.judge_review();
        Ok(())
    }

    /// Puts a baseline's scenes in the order of the open file's.
    fn align(&self, baseline: &mut Baseline) -> occlide::Result<()> {
        match &self.source {
            Source::Files { paths, .. } => baseline.align(&self.flags.loader().read(paths)),
            _ => Ok(()),
        }
    }

    /// The take of the review that is playing, if one is.
    pub fn reviewed_take(&self) -> Option<usize> {
        (self.reviewer.review.as_ref())?.take_played_by(self.live.scene_actors())
    }

    /// The window then need not test the timeline's frames itself.
    pub fn scan_marks_the_timeline(&self) -> bool {
        self.reviewer.is_scanning() || (self.is_filtered() && self.reviewed_take().is_some())
    }

    /// Which scene of its file is open.
    pub(super) fn scene_index(&self) -> usize {
        match self.source {
            Source::Files { scene, .. } => scene,
            _ => 0,
        }
    }
}

fn read_baseline(path: &Path) -> Result<Option<Baseline>> {
    let baseline = path.exists().then(|| Baseline::read(path)).transpose();
    baseline.context("the baseline cannot be read")
}

/// `hero.baseline.jsonl` for `hero.glb`.
fn baseline_beside(source: &Source) -> PathBuf {
    let input = match source {
        Source::Files { paths, .. } => {
            let builtin = (paths[0].to_str()).and_then(|path| path.strip_prefix(BUILTIN_PREFIX));
            builtin.map_or(&*paths[0], Path::new)
        }
        _ => Path::new("scene"),
    };
    input.with_extension("baseline.jsonl")
}
