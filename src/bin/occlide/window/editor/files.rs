//! Opening, adding and saving. Files load on threads of their own, so the window keeps running.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec3;
use occlide::Method;
use occlide::scan::{Findings, Options};
use occlide::scene::{holds_only_clips, is_scene_file};

use super::document::{Document, Edits};
use super::state::{Editor, LoadResult, Loading, Opened};
use crate::args::LoadArgs;
use crate::files::{Kind, OutputFile};
use crate::window::review::StoredScan;
use crate::window::scene::{Loaded, ProjectScan, Source, Stamps};

impl Editor {
    /// Starts to load a scene, which will replace the open one.
    pub fn open(&mut self, source: Source) {
        let flags = self.flags_for(&source);
        let reopen = self.scan_reader();
        self.load(source.title(), move || {
            let loaded = source.clone().or_project_scan(0)?.load(&flags);
            match (loaded, source) {
                // A scan's output is JSON too.
                (Err(_), Source::Files { paths, .. }) if Findings::read(&paths[0]).is_ok() => {
                    reopen(&paths[0])
                }
                (loaded, _) => loaded.map(Opened::Scene),
            }
        });
    }

    fn flags_for(&self, source: &Source) -> LoadArgs {
        let mut flags = self.flags.clone();
        let [own, first] = [source, &self.first_source].map(Source::origin);
        let is_same_project =
            (own.project().zip(first.project())).is_some_and(|(own, first)| own.path == first.path);
        if own != first && !is_same_project {
            flags.animations.clear();
        }
        flags
    }

    /// Starts to load the scan of this index of the open project.
    pub fn open_project_scan(&mut self, index: usize) {
        if let Some(project) = self.source.project() {
            let source = Source::of_project(
                ProjectScan {
                    index,
                    ..project.clone()
                },
                0,
            );
            let flags = self.flags_for(&source);
            self.load(source.title(), move || {
                source.load(&flags).map(Opened::Scene)
            });
        }
    }

    /// Starts to load the output of `scan --json`, for review.
    pub fn open_scan(&mut self, path: PathBuf) {
        let reopen = self.scan_reader();
        self.load(Source::file(path.clone()).title(), move || reopen(&path));
    }

    fn scan_reader(&self) -> impl FnOnce(&Path) -> Result<Opened> + Send + use<> {
        let animated = self.live.animated().clone();
        let (source, flags) = (self.source.clone(), self.on_disk.flags.clone());
        move |path| {
            let reopened = StoredScan::read(path, &source)?.reopen(animated, &source, &flags)?;
            Ok(Opened::Review(reopened.into()))
        }
    }

    /// A scene file or a project file replaces the open scene, a scan's output is reviewed, and a model joins it.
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
                Ok(Opened::Clips(
                    name,
                    Source::Actors(vec![spec]).load(&flags)?,
                ))
            }
            loaded => loaded.map(Opened::Actor),
        });
    }

    fn load(&mut self, title: String, open: impl FnOnce() -> Result<Opened> + Send + 'static) {
        self.read_on_thread(title, || open().map(LoadResult::Opened));
    }

    pub(super) fn read_on_thread(
        &mut self,
        title: String,
        read: impl FnOnce() -> Result<LoadResult> + Send + 'static,
    ) {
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
            let accepted = match result {
                Ok(LoadResult::Reread(rereading, loaded)) => {
                    return self.finish_rereading(*rereading, loaded);
                }
                Ok(LoadResult::Opened(opened)) => self.take_in(opened).context(title.clone()),
                Err(error) => Err(error),
            };
            if self.attempt(accepted).is_some() {
                log::info!("opened {title}");
                self.notice = None;
            }
        }
    }

    fn take_in(&mut self, mut result: Opened) -> Result<()> {
        let images = std::mem::take(match &mut result {
            Opened::Scene(loaded) | Opened::Actor(loaded) | Opened::Clips(_, loaded) => {
                &mut loaded.images
            }
            Opened::Review(reopened) => &mut reopened.images,
        });
        self.history.end_step();
        match result {
            Opened::Review(reopened) => self.review_reopened(*reopened)?,
            Opened::Scene(loaded) => self.open_loaded(loaded)?,
            Opened::Actor(loaded) => {
                let (reach, files) = (loaded.row_width / 2.0, loaded.animated.files.clone());
                let (mut actor, spec) = loaded.into_first_actor();
                let beside =
                    |[min, max]: [DVec3; 2]| DVec3::new(max.x + reach, 0.0, min.midpoint(max).z);
                let place = self.live.whole_bounds().map_or(DVec3::ZERO, beside);
                actor.transform.position = (DVec3::from(actor.transform.position) + place).into();
                self.add(actor, spec, &files)?;
                self.orbit.frame(self.live.whole_bounds());
            }
            Opened::Clips(name, loaded) => {
                let index = self
                    .live
                    .scene_actors()
                    .iter()
                    .position(|actor| actor.name == name);
                let index = index.with_context(|| format!("{name} has left the scene"))?;
                let files = loaded.animated.files.clone();
                let (actor, spec) = loaded.into_first_actor();
                let live = self.live.with_clips(index, actor, spec)?.with_files(&files);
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
        self.undoable_opening(name, |editor| editor.open_document(document))?;
        match self.source.project() {
            Some(_) => self.start_scan(),
            None => Ok(()),
        }
    }

    /// Replaces the open scene, and all that was meant for it alone.
    pub(super) fn open_document(&mut self, document: Document) -> occlide::Result<()> {
        self.previous = Some(self.swap(document)?);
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
            let mut texts = Stamps::of(self.source.scene_file());
            texts.add(&self.on_disk.texts);
            (self.on_disk.texts, self.on_disk.edits) = (texts, Edits::Saved { seconds });
        }
        self.save_path = Some(path.into());
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }
}
