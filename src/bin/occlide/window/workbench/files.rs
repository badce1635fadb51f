//! Opening, adding and saving. Files load on threads of their own, so the window keeps running.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec3;
use occlide::Method;
use occlide::scene::is_scene_file;

use super::state::{Document, Loading, Workbench};
use crate::files::{Kind, OutputFile};
use crate::window::source::{Loaded, Source};

impl Workbench {
    /// Starts to load a scene, which will replace the open one.
    pub fn open(&mut self, source: Source) {
        self.load(source, false);
    }

    /// A scene file replaces the open scene. A model joins it.
    pub fn open_or_add(&mut self, path: PathBuf) {
        let is_added = !is_scene_file(&path);
        self.load(Source::file(path), is_added);
    }

    fn load(&mut self, source: Source, is_added: bool) {
        let title = source.title();
        let hide = self.hide.clone();
        let thread = thread::Builder::new().spawn(move || source.load(&hide));
        if let Some(thread) = self.attempt(thread) {
            self.loading.push_back(Loading {
                title,
                is_added,
                thread,
            });
        }
    }

    /// Takes in what has finished loading, in the order of asking. It never waits.
    pub(super) fn finish_loading(&mut self) {
        if let Some(loading) = self.loading.pop_front_if(|one| one.thread.is_finished()) {
            let Loading {
                title,
                is_added,
                thread,
            } = loading;
            let loaded =
                (thread.join()).unwrap_or_else(|_| Err(anyhow!("{title}: loading failed")));
            let accepted = loaded.and_then(|loaded| self.accept(loaded, is_added));
            if self.attempt(accepted).is_some() {
                log::info!("opened {title}");
                self.notice = None;
            }
        }
    }

    fn accept(&mut self, mut loaded: Loaded, is_added: bool) -> Result<()> {
        let images = std::mem::take(&mut loaded.images);
        let title = loaded.source.title();
        if is_added {
            let scene = &mut loaded.script.scene;
            let mut actor = scene.actors.remove(0);
            let spec = scene.file.actors.remove(0);
            let reach = loaded.row_width / 2.0;
            let beside =
                |[min, max]: [DVec3; 2]| DVec3::new(max.x + reach, 0.0, min.midpoint(max).z);
            let place = self.stage.whole_bounds().map_or(DVec3::ZERO, beside);
            actor.transform.position = (DVec3::from(actor.transform.position) + place).into();
            self.add(actor, spec).context(title)?;
            self.orbit.frame(self.stage.whole_bounds());
        } else {
            let document = Document::new(loaded).context(title)?;
            self.previous = Some(self.swap(document)?);
            (self.x_ray, self.timings) = Default::default();
            self.arrange_for_lesson();
        }
        self.decoded = images;
        Ok(())
    }

    /// Saves this moment, so that `check` on the file tests what the window tests now.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        ensure!(
            is_scene_file(path),
            "{}: a scene's name ends in .json",
            path.display()
        );
        let mut file = self.stage.script().snapshot(self.stage.seconds);
        let settings = &self.settings;
        file.method = Some(settings.method);
        file.views = (settings.method == Method::Basic).then_some(settings.views);
        file.resolution = settings.resolution;
        file.camera = Some(self.orbit.camera());
        let output = OutputFile::check(path, Kind::Scene)?;
        let text = file.to_json(path)?;
        output.write(|out| Ok(out.write_all(text.as_bytes())?))?;
        self.home = Some(path.into());
        self.tell(format!("Saved {}", path.display()));
        Ok(())
    }
}
