//! Starting a review, going from clash to clash, and accepting one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use occlide::scan::{Baseline, Findings, Options, Scan};
use occlide::scene::{BUILTIN_PREFIX, Scene};
use occlide::{Method, Settings};

use super::history::Rewrite;
use super::state::Editor;
use crate::window::review::{
    ClashList, Mending, Message, Place, Reopened, Review, ScanRequest, Worker, are_same_actors,
};
use crate::window::scene::{AnimatedScene, LiveScene, ProjectScan, Source, literal_glob};
use crate::window::tool::Tool;

impl Editor {
    /// Sets the panel's switches as a project says, or as suits the scene: one actor is scanned against itself.
    pub(super) fn suggest_scan(&mut self, may_take_all_clips: bool) {
        let job = self.source.project().map(ProjectScan::job);
        let options = &mut self.reviewer.options;
        if let Some(job) = job {
            options.clone_from(&job.options);
        }
        match (self.live.scene_actors(), job) {
            // The switches show what the command does unasked.
            ([_], Some(_)) => {
                options.within_actors |= !options.tests_lone_actor();
                options.all_clips |= options.clips.is_empty() && self.source.is_of_model_files();
            }
            ([only], None) => {
                options.within_actors |= options.between.is_empty();
                options.all_clips = may_take_all_clips && !only.model.clips().is_empty();
            }
            _ => {}
        }
        let baseline = job.and_then(|job| job.baseline.clone());
        self.reviewer.baseline = baseline.unwrap_or_else(|| baseline_beside(&self.source));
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
        self.scan(self.live.animated().clone(), None, None)
    }

    /// Scans a copy of the scene, in which the actors may play other clips, with some options or else the panel's.
    pub(super) fn scan(
        &mut self,
        mut scanned: AnimatedScene,
        options: Option<Options>,
        place: Option<Place>,
    ) -> Result<()> {
        let mut options = options.map_or_else(|| self.panel_options(), Ok)?;
        let mut shown = self.live.animated().clone();
        for animated in [&mut shown, &mut scanned] {
            // At its own size, its clashes measure as the command's do, and one baseline serves both.
            if animated.is_lined_up && animated.scene.actors.len() == 1 {
                animated.restore_places();
            }
            if self.source.is_of_model_files() {
                animated.scene.add_range_of_motion()?;
            }
        }
        options.all_clips &= (shown.scene.actors.iter()).any(|one| !one.model.clips().is_empty());
        if self.source.project().is_some() {
            // A slip in the file would pass for a clean scan.
            options.check_patterns([&scanned.scene])?;
        }
        self.start_review(shown, scanned.scene, options, None)?;
        (self.reviewer.review.iter_mut()).for_each(|review| review.place = place.clone());
        Ok(())
    }

    fn panel_options(&self) -> Result<Options> {
        let mut options = self.reviewer.options.clone();
        // The scan of one model file plays every clip, unless it is told which.
        if let ([only], true) = (self.live.scene_actors(), self.source.is_of_model_files()) {
            if options.all_clips {
                // Left to choose them itself, it lets each wrap as the project's command does.
                options.all_clips =
                    (self.source.project()).is_none_or(|one| one.job().options.all_clips);
                options.clips.clear();
            } else if let (Some(clip), []) = (only.playing(), &options.clips[..]) {
                options.clips = vec![literal_glob(clip.name()).parse()?];
            }
        }
        Ok(options)
    }

    /// Reviews what `scan` found in the files that are open, with the scene as that scan had it.
    pub(super) fn review_reopened(&mut self, mut reopened: Reopened) -> Result<()> {
        // Its models may have been read again, with more clips.
        let [then, now] = [&reopened.animated.scene, self.live.scene()].map(|scene| {
            let specs = scene.actors.iter().zip(&scene.file.actors);
            Vec::from_iter(specs.map(|(actor, spec)| (&actor.name, &spec.model)))
        });
        ensure!(
            then == now,
            "the scene changed while the scan was being read"
        );
        if !reopened.findings.clips.is_empty() {
            reopened.animated.scene.add_range_of_motion()?;
        }
        let options = reopened.scan.options().clone();
        let (scene, saved) = (
            reopened.animated.scene.clone(),
            (reopened.scan, reopened.findings),
        );
        self.start_review(reopened.animated, scene, options, Some(saved))?;
        self.on_disk.flags = reopened.flags;
        Ok(())
    }

    /// Shows `animated`, and reviews `scene`, which has the same actors.
    fn start_review(
        &mut self,
        mut animated: AnimatedScene,
        scene: Scene,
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
            scene: scene.clone(),
            options: options.clone(),
            config: self.reviewer.config.clone(),
            settings,
            saved,
        })?;

        self.end_review();
        animated.length = None;
        let has_moved = animated.is_lined_up != self.live.animated().is_lined_up;
        self.replace_scene(self.live.with_scene(animated)?, self.selected)?;
        if has_moved {
            self.orbit.frame(self.live.whole_bounds());
        }
        self.tool = Some(Tool::Review);
        self.reviewer.review = Some(Review {
            scene,
            options,
            place: None,
            worker,
            list: None,
            awaits_view: false,
            mending: Mending::default(),
        });
        log::info!("review: started");
        Ok(())
    }

    pub fn end_review(&mut self) {
        if self.has_unsaved_mends() {
            self.tell("The review has ended, and its mends were not saved".into());
        }
        self.history.forget_mends();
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
                let place = review.place.take();
                self.live.set_fps(options.fps);
                self.questions.is_swept = options.swept;
                self.filter_by(options);
                self.judge_review();
                match place {
                    Some(place) => self.return_to(place),
                    None => self.visit_neighbour(true),
                }
            }
            Ok(Some(Message::View(clash, camera))) => {
                let list = review.list.as_ref().filter(|it| it.visited == Some(clash));
                if let Some(entry) = list.and_then(ClashList::chosen_entry) {
                    log::info!("review: looking at {}", entry.lead().title);
                    review.awaits_view = false;
                    self.orbit.take_place_of(camera);
                }
            }
            Ok(Some(Message::Mended(mends))) => {
                let finished = self.finish_mending(mends);
                self.attempt(finished);
            }
            Err(error) => {
                let resumption = self.reviewer.resumption();
                self.end_review();
                self.reviewer.interrupted = resumption;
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
        let index = self.source.scene_index();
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
        let lead = |list: &ClashList| list.entries[list.neighbour(is_next)?].clashes().next();
        if let Some(clash) = self.reviewer.list().and_then(lead) {
            self.visit(clash);
        }
    }

    /// Goes to the worst frame of the clash of this index, and marks its row alone. The camera follows when it is found.
    pub fn visit(&mut self, clash: usize) {
        let visited = self.try_visit(clash);
        self.attempt(visited);
    }

    fn try_visit(&mut self, index: usize) -> Result<()> {
        let review = self
            .reviewer
            .review
            .as_mut()
            .context("there is no review")?;
        let list = review.list.as_mut().context("the scan has not ended")?;
        let clash = list.findings.clashes[index].clone();
        let worst = list.scan.worst_time(&clash)?;
        let from = play_take(&mut self.live, &list.scan, clash.take)?;
        self.live.seek(worst - from);
        list.choose(Some(index));
        self.rules.choose(list.chosen_subjects());
        review.worker.ask_for_view(index, clash);
        review.awaits_view = true;
        self.filter_by_review();
        Ok(())
    }

    /// Chooses the row that was chosen before, or the nearest. The clip, the time and the camera
    /// stay, so that the user sees what has become of the fault.
    fn return_to(&mut self, place: Place) {
        let take = self.reviewed_take();
        let Some(list) = self.reviewer.list_mut() else {
            return;
        };
        list.return_to(place);
        self.rules.choose(list.chosen_subjects());
        if let Some(entry) = list.chosen_entry() {
            log::info!("review: back at {}", entry.lead().title);
        }
        let played = take.map(|take| play_take(&mut self.live, &list.scan, take));
        self.attempt(played.transpose());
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
            review.list.iter_mut().for_each(|list| list.choose(None));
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
        baseline.accept(
            self.source.scene_index(),
            &list.findings,
            &clashes,
            note.trim(),
        );
        let rewrite = Rewrite {
            path: path.into(),
            from,
            to: Some(baseline.to_text().into()),
        };
        let title = list.entries[entry].lead().title.clone();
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

    /// Whether the actors play a take in which each has its own clip.
    pub(super) fn plays_take_without_clip(&self) -> bool {
        let played = self.reviewer.list().zip(self.reviewed_take());
        played.is_some_and(|(list, take)| list.scan.takes()[take].clip.is_none())
    }
}

/// Has the timeline start at a take's frame 0, whatever `--from` was. Returns that frame's time.
fn play_take(live: &mut LiveScene, scan: &Scan, index: usize) -> occlide::Result<f64> {
    let take = &scan.takes()[index];
    let [from, to] = [0, take.frames.saturating_sub(1)].map(|frame| take.seconds(frame));
    live.play(&scan.scene_at_time(index, from)?, to - from)?;
    Ok(from)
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
