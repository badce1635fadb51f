//! Opening, adding and saving. Files load on threads of their own, so the window keeps running.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec3;
use occlide::Method;
use occlide::scan::{Findings, Options};
use occlide::scene::{ActorSpec, SceneActor, holds_only_clips, is_scene_file};

use super::document::Document;
use super::state::{Editor, LoadResult, Loading};
use crate::args::LoadArgs;
use crate::files::{Kind, OutputFile};
use crate::window::review::Reopened;
use crate::window::scene::{Loaded, Source};

impl Editor {
    /// Starts to load a scene, which will replace the open one.
    pub fn open(&mut self, source: Source) {
        let flags = self.flags_for(&source);
        let reopen = self.scan_reader();
        self.load(source.title(), move || {
            match (source.clone().load(&flags), source) {
                // A scan's output is JSON too.
                (Err(_), Source::Files { paths, .. }) if Findings::read(&paths[0]).is_ok() => {
                    reopen(&paths[0])
                }
                (loaded, _) => loaded.map(LoadResult::Scene),
            }
        });
    }

    fn flags_for(&self, source: &Source) -> LoadArgs {
        let mut flags = self.flags.clone();
        if source.origin() != self.first_source.origin() {
            flags.animations.clear();
        }
        flags
    }

    /// Starts to read the scene's files as they are now, and then scans it. The edits in the window
    /// stay, unless the scene file itself has changed.
    pub fn scan_afresh(&mut self) {
        let scene = self.live.scene();
        let bare = |(actor, spec): (&SceneActor, &ActorSpec)| {
            let mut spec = spec.clone();
            (spec.name, spec.clip, spec.until) = (Some(actor.name.clone()), None, None);
            spec.hide.clear();
            spec
        };
        let source = match self.source.last_written() == self.last_written {
            true => Source::Actors(
                scene
                    .actors
                    .iter()
                    .zip(&scene.file.actors)
                    .map(bare)
                    .collect(),
            ),
            false => self.source.clone(),
        };
        let flags = self.flags_for(&source);
        self.load(source.title(), move || {
            source.load(&flags).map(LoadResult::Reread)
        });
    }

    /// Starts to load the output of `scan --json`, for review.
    pub fn open_scan(&mut self, path: PathBuf) {
        let reopen = self.scan_reader();
        self.load(Source::file(path.clone()).title(), move || reopen(&path));
    }

    fn scan_reader(&self) -> impl FnOnce(&Path) -> Result<LoadResult> + Send + use<> {
        let (animated, index) = (self.live.animated().clone(), self.scene_index());
        move |path| {
            Ok(LoadResult::Review(
                Reopened::read(path, animated, index)?.into(),
            ))
        }
    }

    /// A scene file replaces the open scene, a scan's output is reviewed, and a model joins it.
    /// Clips go to the selected actor, or to the only one.
    pub fn open_or_add(&mut self, path: PathBuf) {
        let source = Source::file(path.clone());
        if is_scene_file(&path) && !path.is_dir() {
            return self.open(source);
        }
        let mut flags = self.flags.clone();
        flags.animations.clear();
        let scene = self.live.scene();
        let recipient = self.selected.or((scene.actors.len() == 1).then_some(0));
        let recipient = recipient.map(|index| {
            (
                scene.actors[index].name.clone(),
                scene.file.actors[index].clone(),
            )
        });
        self.load(source.title(), move || match source.load(&flags) {
            Err(_) if holds_only_clips(&path) => {
                let (name, mut spec) = recipient.with_context(|| {
                    format!(
                        "{}: select the actor that is to play these clips",
                        path.display()
                    )
                })?;
                spec.animations.push(path);
                Ok(LoadResult::Clips(
                    name,
                    Source::Actors(vec![spec]).load(&flags)?,
                ))
            }
            loaded => loaded.map(LoadResult::Actor),
        });
    }

    fn load(&mut self, title: String, read: impl FnOnce() -> Result<LoadResult> + Send + 'static) {
        if let Some(thread) = self.attempt(thread::Builder::new().spawn(read)) {
            self.loading.push_back(Loading { title, thread });
        }
    }

    /// Takes in what has finished loading, in the order of asking. It never waits.
    pub(super) fn finish_loading(&mut self) {
        if let Some(Loading { title, thread }) =
            self.loading.pop_front_if(|one| one.thread.is_finished())
        {
            let result =
                (thread.join()).unwrap_or_else(|_| Err(anyhow!("{title}: loading failed")));
            let accepted = result.and_then(|result| self.take_in(result).context(title.clone()));
            if self.attempt(accepted).is_some() {
                log::info!("opened {title}");
                self.notice = None;
            }
        }
    }

    fn take_in(&mut self, mut result: LoadResult) -> Result<()> {
        let images = match &mut result {
            LoadResult::Scene(loaded)
            | LoadResult::Actor(loaded)
            | LoadResult::Clips(_, loaded)
            | LoadResult::Reread(loaded) => std::mem::take(&mut loaded.images),
            LoadResult::Review(_) => Vec::new(),
        };
        self.history.end_step();
        match result {
            LoadResult::Review(reopened) => self.review_reopened(*reopened)?,
            LoadResult::Scene(loaded) => self.open_loaded(loaded)?,
            LoadResult::Reread(loaded) if matches!(loaded.source, Source::Actors(_)) => {
                let mut animated = self.live.animated().clone();
                animated.renew_models(&loaded.animated.scene.actors);
                self.scan_scene(animated)?;
            }
            LoadResult::Reread(loaded) => {
                let kept = (
                    self.reviewer.options.clone(),
                    self.reviewer.baseline.clone(),
                );
                self.open_loaded(loaded)?;
                (self.reviewer.options, self.reviewer.baseline) = kept;
                self.start_scan()?;
            }
            LoadResult::Actor(loaded) => {
                let reach = loaded.row_width / 2.0;
                let (mut actor, spec) = loaded.into_first_actor();
                let beside =
                    |[min, max]: [DVec3; 2]| DVec3::new(max.x + reach, 0.0, min.midpoint(max).z);
                let place = self.live.whole_bounds().map_or(DVec3::ZERO, beside);
                actor.transform.position = (DVec3::from(actor.transform.position) + place).into();
                self.add(actor, spec)?;
                self.orbit.frame(self.live.whole_bounds());
            }
            LoadResult::Clips(name, loaded) => {
                let index = self
                    .live
                    .scene_actors()
                    .iter()
                    .position(|actor| actor.name == name);
                let index = index.with_context(|| format!("{name} has left the scene"))?;
                let (actor, spec) = loaded.into_first_actor();
                let live = self.live.with_clips(index, actor, spec)?;
                let name = format!("adding clips to {name}");
                self.undoable(name, |editor| editor.replace_scene(live, Some(index)))?;
            }
        }
        self.history.end_step();
        self.decoded = images;
        Ok(())
    }

    fn open_loaded(&mut self, loaded: Loaded) -> Result<()> {
        let name = format!("opening {}", loaded.source.title());
        let document = Document::new(loaded)?;
        Ok(self.undoable_opening(name, |editor| editor.open_document(document))?)
    }

    /// Replaces the open scene, and all that was meant for it alone.
    pub(super) fn open_document(&mut self, document: Document) -> occlide::Result<()> {
        self.previous = Some(self.swap(document)?);
        self.last_written = self.source.last_written();
        self.end_review();
        (self.x_ray, self.is_close_up, self.timings) = Default::default();
        self.rules.set_options(Options::default());
        self.reviewer.options = Options::default();
        self.suggest_scan(true);
        self.arrange_for_lesson();
        Ok(())
    }

    /// Saves this moment, so that `check` on the file tests what the window tests now.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        ensure!(
            is_scene_file(path),
            "{}: a scene's name ends in .json",
            path.display()
        );
        let (animated, seconds) = (self.live.animated(), self.live.seconds);
        let mut file = match self.asked().is_swept {
            true => animated.snapshot_of_sweep(animated.frame_before(seconds), seconds),
            false => animated.snapshot(seconds),
        };
        let settings = &self.settings;
        file.method = Some(settings.method);
        file.views = (settings.method == Method::Basic).then_some(settings.views);
        file.resolution = settings.resolution;
        file.camera = Some(self.orbit.camera());
        let output = OutputFile::check(path, Kind::Scene)?;
        let text = file.to_json(path)?;
        output.write(|out| Ok(out.write_all(text.as_bytes())?))?;
        if self
            .source
            .scene_file()
            .is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false))
        {
            self.last_written = self.source.last_written();
        }
        self.save_path = Some(path.into());
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }
}
