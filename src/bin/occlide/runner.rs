//! What the commands add to the library's [`Runner`]: exit statuses, headings, and how a failure is told.

use std::collections::HashSet;
use std::convert::Infallible;
use std::path::PathBuf;

use anyhow::Result;
use occlide::scene::{Extras, LoadedScene, Loader, Runner, Scene, SceneList};
use occlide::{Error, World};
use serde::Serialize;

use crate::args::Global;
use crate::{files, terminal};

/// How a command ended, as its exit status. Of two outcomes, the later one here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Clear = 0,
    Colliding = 1,
    Failed = 2,
}

/// Loads the first `most` scenes, and keeps every output from the files that they are made of.
pub fn load_scenes(paths: &[PathBuf], mut loader: Loader, most: usize) -> SceneList {
    let Ok(scenes) = SceneList::load(&mut loader, paths, most, || Ok::<_, Infallible>(()));
    files::protect(paths);
    files::protect(loader.model_files());
    scenes
}

/// What to put before a line about a scene: nothing, if it is the only one.
pub fn heading(scenes: &SceneList, loaded: &LoadedScene) -> String {
    match &loaded.entry.place {
        Some((_, line)) if scenes.all.len() > 1 => {
            format!("Scene {} (line {line}): ", loaded.index + 1)
        }
        _ => String::new(),
    }
}

pub fn new_runner(global: &Global) -> Runner<'_> {
    Runner::new(|| World::new(global.config()))
}

/// Runs `test` and then `show` on each scene. An error of `test` fails that scene alone; one of
/// `show` ends the command.
pub fn each_scene<T>(
    global: &Global,
    prints_json: bool,
    scenes: &SceneList,
    mut test: impl FnMut(&mut Runner, &LoadedScene, &Scene) -> Result<T>,
    mut show: impl FnMut(&LoadedScene, T) -> Result<Outcome>,
) -> Result<Outcome> {
    let (mut runner, mut scene_log) = (new_runner(global), SceneLog::new(prints_json));
    runner.warn(&scenes.hide_error);
    let mut worst = Outcome::Clear;
    for loaded in &scenes.all {
        let result = runner.test(loaded, |runner, scene| {
            test(runner, loaded, scene).map_err(scene_error)
        });
        worst = worst.max(match result {
            Ok(result) => show(loaded, result)?,
            Err(error) => scene_log.fail(loaded, &error)?,
        });
    }
    Ok(worst)
}

/// An error with its context, as the library takes it.
pub fn scene_error(error: anyhow::Error) -> Error {
    match error.downcast_ref() {
        Some(Error::DeviceLost) => Error::DeviceLost,
        _ => Error::Invalid(format!("{error:#}")),
    }
}

/// Says each thing once, however many scenes deserve it.
pub struct SceneLog {
    prints_json: bool,
    said: HashSet<String>,
}

impl SceneLog {
    pub fn new(prints_json: bool) -> Self {
        let said = HashSet::new();
        Self { prints_json, said }
    }

    pub fn warn(&mut self, warnings: &[String]) {
        for warning in warnings.iter().filter(|&one| self.said.insert(one.clone())) {
            log::warn!("{warning}");
        }
    }

    pub fn fail(&mut self, loaded: &LoadedScene, error: &Error) -> Result<Outcome> {
        #[derive(Serialize)]
        struct Failure<'a> {
            extras: &'a Extras,
            error: &'a str,
        }
        let (extras, error) = (&loaded.entry.extras, &error.to_string());
        if self.said.insert(error.clone()) {
            terminal::report_error(&anyhow::anyhow!("{error}"));
        }
        if self.prints_json {
            terminal::print_json(&Failure { extras, error })?;
        }
        Ok(Outcome::Failed)
    }
}
