//! Reads the open scene's files again, and keeps the user's place.
//!
//! A scene without edits is read as a whole. Of one with edits only the models and clips are, so that the edits stay.

use anyhow::{Context, Result};
use occlide::scene::Scene;

use super::document::{Edits, OnDisk};
use super::state::{Cause, Editor, LoadResult, Rereading};
use crate::args::LoadArgs;
use crate::window::review::{Resumption, are_same_actors};
use crate::window::scene::{AnimatedScene, Loaded, Source, Stamps};

struct Renewed {
    /// The scene that is now shown, with the clips that a scan is to start from.
    to_scan: AnimatedScene,
    /// Whether the project file has changed, and with it the panel's switches.
    has_new_project: bool,
}

impl Editor {
    /// Starts to read the files again if one has changed. It never waits.
    pub(super) fn follow_files(&mut self) {
        // A new scene would end a drag. And one that the device refuses must not be read over and over.
        if !self.loading.is_empty() || !self.gestures.is_empty() || self.previous.is_some() {
            return;
        }
        let (files, texts) = (&self.live.animated().files, &self.on_disk.texts);
        let Some(seen) = self.watcher.poll(|| {
            let mut all = files.clone();
            all.add(texts);
            all
        }) else {
            return;
        };
        let changes = [texts, files].map(|stamps| stamps.changes(&seen).next());
        match changes {
            [Some(text), None] if self.on_disk.edits == Edits::Unsaved => self.tell(format!(
                "{} has changed, and your edits here are not saved. F5 takes the file in their place.",
                text.display()
            )),
            _ => self.reread(Cause::Change),
        }
    }

    /// Whether the scene file or the project file has been written since it was read or saved here.
    pub fn have_texts_changed(&self) -> bool {
        self.on_disk.texts.are_outdated()
    }

    /// Starts to read the files as they are now. Unsaved edits give way only to a changed scene
    /// file or project file, and only at the user's request.
    pub fn reread(&mut self, cause: Cause) {
        let (
            animated,
            OnDisk {
                flags,
                texts,
                edits,
            },
        ) = (self.live.animated(), self.on_disk.clone());
        let rereading = Box::new(Rereading {
            cause,
            source: self.source.clone(),
            specs: animated.scene.file.actors.clone(),
            edits,
        });
        let (actors, files) = (
            Source::Actors(animated.bare_specs()),
            animated.files.clone(),
        );
        self.read_on_thread(self.source.title(), move || {
            let reads_whole = match edits {
                Edits::None => true,
                Edits::Saved { .. } => texts.are_outdated(),
                Edits::Unsaved => cause != Cause::Change && texts.are_outdated(),
            };
            let loaded = match reads_whole {
                true => rereading.source.clone().load(&flags),
                // The actors' specs hold all that the flags added.
                false => actors.load(&LoadArgs::default()),
            };
            let loaded = loaded.map(|mut loaded| {
                // A model loads without its image, which the exporter may be about to write.
                let missing = files.paths().filter(|path| !path.exists());
                loaded.animated.files.add(&Stamps::of(missing));
                loaded
            });
            Ok(LoadResult::Reread(rereading, loaded))
        });
    }

    pub(super) fn finish_rereading(&mut self, rereading: Rereading, loaded: Result<Loaded>) {
        let Rereading {
            cause,
            source,
            specs,
            edits,
        } = rereading;
        if source != self.source {
            return;
        }
        if edits != self.on_disk.edits || specs != self.live.scene().file.actors {
            // What was read lacks an edit that has been made meanwhile.
            return self.reread(cause);
        }
        let (title, resumption) = (source.title(), self.reviewer.resumption());
        let renewed = loaded.and_then(|loaded| self.renew(loaded, cause, resumption.as_ref()));
        match renewed {
            Ok(renewed) if cause == Cause::Scan => {
                self.notice = None;
                let place = resumption.and_then(|earlier| earlier.place);
                let place = place.filter(|place| place.clash.is_some());
                let started = self.scan(renewed.to_scan, None, place);
                self.attempt(started);
            }
            Ok(renewed) => {
                self.tell(format!("Reloaded {title}"));
                if let Some(resumption) = resumption {
                    self.resume_review(resumption, renewed);
                }
            }
            Err(error) => {
                self.watcher.watch_folders_too();
                let context = format!("{title} is shown as it was, until a file changes again");
                self.attempt::<()>(Err(error.context(context)));
            }
        }
    }

    fn resume_review(&mut self, mut resumption: Resumption, renewed: Renewed) {
        if renewed.has_new_project {
            resumption.options = self.reviewer.options.clone();
        }
        let options = (!renewed.has_new_project).then(|| resumption.options.clone());
        let tool = self.tool;
        let started = self.scan(renewed.to_scan, options, resumption.place.clone());
        self.tool = tool;
        if self.attempt(started.context("cannot scan again")).is_none() {
            resumption.scene = self.live.scene().clone();
            self.reviewer.interrupted = Some(resumption);
        }
    }

    /// Shows what has been read.
    fn renew(
        &mut self,
        mut loaded: Loaded,
        cause: Cause,
        resumption: Option<&Resumption>,
    ) -> Result<Renewed> {
        if (cause == Cause::Scan || resumption.is_some()) && self.source.is_of_model_files() {
            loaded.animated.scene.add_range_of_motion()?;
        }
        let before = self.live.animated().clone();
        let mut as_scanned = before.clone();
        // Going to a clash has changed what the actors play. A new scan takes a chosen clip as it is shown.
        if let Some(Resumption { scene, .. }) = resumption
            && (cause != Cause::Scan || self.plays_take_without_clip())
        {
            play_as(&mut as_scanned, scene);
        }
        let is_whole = !matches!(loaded.source, Source::Actors(_));
        let [shown, to_scan] = [before.clone(), as_scanned].map(|old| {
            let mut fresh = loaded.animated.clone();
            match (is_whole, self.on_disk.edits) {
                (false, _) => old.with_models_of(&fresh),
                (true, Edits::None) => fresh.in_place_of(&old),
                (true, _) => {
                    fresh.fps = old.fps;
                    fresh
                }
            }
        });
        let has_new_project = (loaded.source.project()).is_some_and(|project| {
            (self.on_disk.texts.changes(&loaded.texts)).any(|path| path == project.path)
        });

        self.decoded = std::mem::take(&mut loaded.images);
        if is_whole {
            self.replace_whole(shown, loaded)?;
        } else {
            self.replace_scene(self.live.with_scene(shown)?, self.selected)?;
            // Undoing an edit must not bring the old models back.
            for earlier in self.history.scenes_mut() {
                if are_same_actors(&earlier.scene.actors, &before.scene.actors) {
                    *earlier = earlier.clone().with_models_of(&loaded.animated);
                }
            }
        }
        if has_new_project {
            self.suggest_scan(true);
        }
        Ok(Renewed {
            to_scan,
            has_new_project,
        })
    }

    /// Keeps the camera, the clock, the settings and the selection. Any edits can be had back by undoing.
    fn replace_whole(&mut self, shown: AnimatedScene, loaded: Loaded) -> occlide::Result<()> {
        let name = (self.selected).map(|index| &self.live.scene_actors()[index].name);
        let selected = (shown.scene.actors.iter()).position(|actor| Some(&actor.name) == name);
        let mut live = self.live.with_scene(shown)?;
        if let Edits::Saved { seconds } = self.on_disk.edits {
            live.seconds = (live.seconds - seconds).max(0.0);
        }
        let replace = |editor: &mut Self| editor.replace_scene(live, selected);
        match self.on_disk.edits {
            Edits::None => replace(self)?,
            _ => self.undoable_opening(format!("reloading {}", self.source.title()), replace)?,
        }
        (self.on_disk.texts, self.on_disk.edits) = (loaded.texts, Edits::None);
        (self.source, self.save_path) = (loaded.source, self.save_path.take().or(loaded.save_path));
        Ok(())
    }
}

/// Has the actors play what they do in a copy of their scene.
fn play_as(animated: &mut AnimatedScene, copy: &Scene) {
    for (actor, own) in animated.scene.actors.iter_mut().zip(&copy.actors) {
        (actor.clip, actor.time, actor.looped) = (own.clip, own.time, own.looped);
    }
}
