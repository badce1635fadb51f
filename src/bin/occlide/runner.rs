//! Takes a command through each scene of its input, on one device. A bad scene does not stop the rest.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use occlide::unstable::scene::{self, Entry, Extras, Pattern, Scene, Spawned};
use occlide::{Config, Error, Settings, World};
use serde::Serialize;

use crate::args::Global;
use crate::{builtin, files, terminal};

/// Models of earlier scenes stay on the GPU up to this many triangles, in case they come again.
const SPARE_TRIANGLES: usize = 500_000;

/// How a command ended, as its exit status. Of two outcomes, the later one here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Clear = 0,
    Colliding = 1,
    Failed = 2,
}

/// One scene of the input, loaded.
pub struct Input {
    /// Its place among the scenes, from 1.
    pub number: usize,
    pub entry: Entry,
    pub scene: occlide::Result<Scene>,
    is_alone: bool,
}

impl Input {
    /// What to put before a line about this scene: nothing, if it is the only one.
    pub fn heading(&self) -> String {
        match &self.entry.place {
            Some((_, line)) if !self.is_alone => format!("Scene {} (line {line}): ", self.number),
            _ => String::new(),
        }
    }
}

/// Loads the first `most` scenes of the input. There is at least one.
pub fn load(paths: &[PathBuf], hide: &[Pattern], most: usize) -> Vec<Input> {
    let mut models = builtin::cache();
    let mut entries = scene::read_inputs(paths, &mut models);
    entries.truncate(most);
    let is_alone = entries.len() == 1;
    let load = |(number, entry): (usize, Entry)| Input {
        number,
        scene: entry.load(&mut models, hide),
        entry,
        is_alone,
    };
    let inputs = (1..).zip(entries).map(load).collect();
    files::protect(paths);
    files::protect(models.files());
    inputs
}

/// The scenes that loaded.
pub fn scenes(inputs: &[Input]) -> impl Iterator<Item = &Scene> + Clone {
    inputs.iter().filter_map(|input| input.scene.as_ref().ok())
}

/// The name of every mesh of every actor.
pub fn mesh_names(inputs: &[Input]) -> impl Iterator<Item = &str> + Clone {
    let actors = scenes(inputs).flat_map(|scene| &scene.actors);
    let mut seen = HashSet::new();
    let models =
        actors.filter(|actor| seen.insert(occlide::unstable::model_data(&actor.model).serial));
    let names: Vec<_> = models.flat_map(|actor| actor.model.mesh_names()).collect();
    names.into_iter()
}

/// Says which pattern of a flag matches none of the names, and lists some of them.
pub fn unmatched<'a>(
    flag: &str,
    patterns: &[Pattern],
    kind: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    const MOST_LISTED: usize = 60;
    let is_unmatched = |pattern: &&Pattern| !names.clone().any(|name| pattern.matches(name));
    let pattern = patterns.iter().find(is_unmatched)?;
    let mut seen = HashSet::new();
    let mut known: Vec<_> = names.filter(|&name| seen.insert(name)).collect();
    if known.len() > MOST_LISTED {
        known.splice(MOST_LISTED.., ["and more, which `occlide info` lists"]);
    }
    let known = if known.is_empty() {
        "none".into()
    } else {
        known.join(", ")
    };
    Some(format!(
        "{flag} {pattern} matches no {kind}; there are: {known}"
    ))
}

/// The device, which is opened for the first scene that loads, and the warnings given so far.
pub struct Runner {
    config: Config,
    hide: Vec<Pattern>,
    prints_json: bool,
    world: Option<World>,
    /// Why there is no device. No later scene can do better.
    device_error: Option<Error>,
    warned: HashSet<String>,
}

impl Runner {
    pub fn new(global: &Global, prints_json: bool) -> Self {
        Self {
            config: global.config(),
            hide: global.hide.clone(),
            prints_json,
            world: None,
            device_error: None,
            warned: HashSet::new(),
        }
    }

    /// Runs `test` and then `show` on each scene. An error of `test` fails that scene alone; one of
    /// `show` ends the command.
    pub fn each_scene<T>(
        &mut self,
        inputs: &[Input],
        mut test: impl FnMut(&mut Self, &Input, &Scene) -> Result<T>,
        mut show: impl FnMut(&Input, T) -> Result<Outcome>,
    ) -> Result<Outcome> {
        if scenes(inputs).next().is_some() {
            self.warn(unmatched("--hide", &self.hide, "mesh", mesh_names(inputs)));
        }
        let mut worst = Outcome::Clear;
        for input in inputs {
            let result = match (&input.scene, &self.device_error) {
                (Err(error), _) | (_, Some(error)) => Err(error.clone()),
                (Ok(scene), None) => {
                    self.warn(scene.warnings.iter().cloned());
                    test(self, input, scene).map_err(|error| match &self.device_error {
                        Some(error) => error.clone(),
                        None => input.entry.locate(format!("{error:#}")),
                    })
                }
            };
            worst = worst.max(match result {
                Ok(result) => show(input, result)?,
                Err(error) => self.fail(input, &error)?,
            });
        }
        Ok(worst)
    }

    /// Spawns a scene for as long as `work` runs.
    pub fn with_scene<T>(
        &mut self,
        scene: &Scene,
        settings: Settings,
        work: impl FnOnce(&mut World, &Spawned) -> Result<T>,
    ) -> Result<T> {
        let world = match &mut self.world {
            Some(world) => world,
            none => match World::new(self.config.clone()) {
                Ok(world) => none.insert(world),
                Err(error) => return Err(self.device_error.insert(error).clone().into()),
            },
        };
        *world.settings_mut() = settings;
        let run = || {
            let spawned = scene.spawn(world)?;
            scene::remove_unused_models(world, SPARE_TRIANGLES)?;
            let result = work(world, &spawned)?;
            spawned.despawn(world)?;
            anyhow::Ok(result)
        };
        run().inspect_err(|error| {
            // Its frames and probes must not reach the next scene, which gets a new world.
            self.world = None;
            if let Some(lost @ Error::DeviceLost) = error.downcast_ref() {
                self.device_error = Some(lost.clone());
            }
        })
    }

    /// Gives each warning once, however many scenes deserve it.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if self.warned.insert(warning.clone()) {
                log::warn!("{warning}");
            }
        }
    }

    fn fail(&mut self, input: &Input, error: &Error) -> Result<Outcome> {
        #[derive(Serialize)]
        struct Failure<'a> {
            extras: &'a Extras,
            error: &'a str,
        }
        let error = error.to_string();
        if self.warned.insert(error.clone()) {
            terminal::report_error(&anyhow::anyhow!("{error}"));
        }
        if self.prints_json {
            terminal::print_json(&Failure {
                extras: &input.entry.extras,
                error: &error,
            })?;
        }
        Ok(Outcome::Failed)
    }
}
