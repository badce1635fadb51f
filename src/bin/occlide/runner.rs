//! Takes a command through each scene of its input, on one device. A bad scene does not stop the rest.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use occlide::scene::{Entry, Extras, Scene, Spawned};
use occlide::{Config, Error, Settings, World};
use serde::Serialize;

use crate::args::{Global, LoadArgs};
use crate::{files, terminal};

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

/// The scenes of a command's input. There is at least one.
pub struct Inputs {
    pub list: Vec<Input>,
    /// What is wrong with `--hide`, if a pattern of it matches nothing.
    pub hide_error: Option<Error>,
}

impl Inputs {
    /// Loads the first `most` scenes, and keeps every output from the files that they are made of.
    pub fn load(paths: &[PathBuf], flags: &LoadArgs, most: usize) -> Self {
        let mut loader = flags.loader();
        let mut entries = loader.read(paths);
        entries.truncate(most);
        let is_alone = entries.len() == 1;
        let load = |(number, entry): (usize, Entry)| Input {
            number,
            scene: loader.load(&entry),
            entry,
            is_alone,
        };
        let list: Vec<_> = (1..).zip(entries).map(load).collect();
        files::protect(paths);
        files::protect(loader.model_files());
        let has_scene = list.iter().any(|input| input.scene.is_ok());
        let hide_error = loader.check_hiding().err().filter(|_| has_scene);
        Self { list, hide_error }
    }

    /// Those that loaded.
    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        (self.list.iter()).filter_map(|input| input.scene.as_ref().ok())
    }
}

/// The device, which is opened for the first scene that loads, and the warnings given so far.
pub struct Runner {
    config: Config,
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
        inputs: &Inputs,
        mut test: impl FnMut(&mut Self, &Input, &Scene) -> Result<T>,
        mut show: impl FnMut(&Input, T) -> Result<Outcome>,
    ) -> Result<Outcome> {
        self.warn(inputs.hide_error.iter().map(Error::to_string));
        let mut worst = Outcome::Clear;
        for input in &inputs.list {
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
        self.with_world(scene, settings, |world| {
            let spawned = scene.spawn(world)?;
            let result = work(world, &spawned)?;
            spawned.despawn(world)?;
            Ok(result)
        })
    }

    /// Lends out an empty world, with room for a scene's models.
    pub fn with_world<T>(
        &mut self,
        scene: &Scene,
        settings: Settings,
        work: impl FnOnce(&mut World) -> Result<T>,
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
            scene.remove_other_models(world, SPARE_TRIANGLES)?;
            work(world)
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
