//! Takes the scenes of an input through one device, one by one. A bad scene does not stop the rest.
//!
//! Every command that tests scenes runs on this, in the program and in Python.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use super::{Entry, Loader, Scene, Spawned};
use crate::error::{Error, Result};
use crate::{Settings, World};

/// Models of earlier scenes stay on the GPU up to this many triangles, in case they come again.
const SPARE_TRIANGLES: usize = 500_000;

/// One scene of an input, or why it did not load.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedScene {
    /// Its place among the scenes, from 0.
    pub index: usize,
    /// What it was loaded from.
    pub entry: Entry,
    /// The scene.
    pub scene: Result<Scene>,
}

/// The scenes of an input.
#[derive(Debug)]
#[non_exhaustive]
pub struct SceneList {
    /// In order.
    pub all: Vec<LoadedScene>,
    /// What [`Loader::check_hiding`] has to say, if any scene has loaded.
    pub hide_error: Option<Error>,
}

impl SceneList {
    /// Loads the first `most` scenes of some files. `proceed` is asked before each, and its error ends the loading.
    pub fn load<E>(
        loader: &mut Loader,
        paths: &[PathBuf],
        most: usize,
        mut proceed: impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut all = Vec::new();
        for (index, entry) in loader.read(paths).into_iter().take(most).enumerate() {
            proceed()?;
            let scene = loader.load(&entry);
            all.push(LoadedScene {
                index,
                entry,
                scene,
            });
        }
        let has_scene = all.iter().any(|one| one.scene.is_ok());
        let hide_error = loader.check_hiding().err().filter(|_| has_scene);
        Ok(Self { all, hide_error })
    }

    /// Those that loaded.
    pub fn good(&self) -> impl Iterator<Item = &Scene> {
        self.all.iter().flat_map(|one| &one.scene)
    }
}

enum WorldSource<'a> {
    Borrowed(&'a mut World),
    /// How to open one, and the one that is open.
    Own(Box<dyn FnMut() -> Result<World> + 'a>, Option<Box<World>>),
}

/// The world that scenes are tested in, and the warnings given so far.
pub struct Runner<'a> {
    source: WorldSource<'a>,
    /// Why there is no device. No later scene can do better.
    device_error: Option<Error>,
    warned: HashSet<String>,
}

impl<'a> Runner<'a> {
    /// One that calls `open` for the first scene that needs a world, and again if a failed scene has spoilt it.
    pub fn new(open: impl FnMut() -> Result<World> + 'a) -> Self {
        Self::with_source(WorldSource::Own(Box::new(open), None))
    }

    /// One that uses a world of yours, and leaves its settings as they were.
    pub fn on(world: &'a mut World) -> Self {
        Self::with_source(WorldSource::Borrowed(world))
    }

    fn with_source(source: WorldSource<'a>) -> Self {
        Self {
            source,
            device_error: None,
            warned: HashSet::new(),
        }
    }

    /// The world that it opened, if it has one.
    pub fn into_world(self) -> Option<World> {
        match self.source {
            WorldSource::Own(_, world) => world.map(|world| *world),
            WorldSource::Borrowed(_) => None,
        }
    }

    /// Gives one scene's result: why it did not load, or else what `work` makes of it. An error of the
    /// device keeps its kind, and any other gets the scene's file and line.
    pub fn test<T>(
        &mut self,
        loaded: &LoadedScene,
        work: impl FnOnce(&mut Self, &Scene) -> Result<T>,
    ) -> Result<T> {
        let scene = loaded.scene.as_ref().map_err(Clone::clone)?;
        self.device_error.clone().map_or(Ok(()), Err)?;
        self.warn(&scene.warnings);
        work(self, scene).map_err(|error| match (&self.device_error, error) {
            (Some(error), _) => error.clone(),
            (_, Error::DeviceLost) => self.device_error.insert(Error::DeviceLost).clone(),
            (_, Error::Vulkan(cause)) => Error::Vulkan(loaded.entry.locate(cause).to_string()),
            (_, error @ Error::MissingFeature(_)) => error,
            (_, error) => loaded.entry.locate(error),
        })
    }

    /// A scene's settings, over those of a borrowed world or else the defaults.
    pub fn settings(&self, scene: &Scene) -> Settings {
        let mut settings = match &self.source {
            WorldSource::Borrowed(world) => world.settings().clone(),
            WorldSource::Own(..) => Settings::default(),
        };
        scene.configure(&mut settings);
        settings
    }

    /// Lends out the world with these settings, and with room for a scene's models.
    pub fn with_world<T, E: From<Error>>(
        &mut self,
        scene: &Scene,
        settings: Settings,
        work: impl FnOnce(&mut World) -> Result<T, E>,
    ) -> Result<T, E> {
        let run = |world: &mut World| {
            let before = std::mem::replace(world.settings_mut(), settings);
            let result = work(world);
            *world.settings_mut() = before;
            result
        };
        match &mut self.source {
            WorldSource::Borrowed(world) => run(world),
            WorldSource::Own(open, kept) => {
                let world = kept.take().map_or_else(|| open().map(Box::new), Ok);
                let mut world = world.map_err(|error| self.device_error.insert(error).clone())?;
                scene.remove_other_models(&mut world, SPARE_TRIANGLES)?;
                let result = run(&mut world);
                // What a failed scene has left behind must not reach the next one.
                if result.is_ok() || world.has_recovered() {
                    *kept = Some(world);
                }
                result
            }
        }
    }

    /// The same, with the scene spawned for as long as `work` runs.
    pub fn with_scene<T, E: From<Error>>(
        &mut self,
        scene: &Scene,
        settings: Settings,
        work: impl FnOnce(&mut World, &Spawned) -> Result<T, E>,
    ) -> Result<T, E> {
        self.with_world(scene, settings, |world| {
            let spawned = scene.spawn(world)?;
            let result = work(world, &spawned);
            let despawned = spawned.despawn(world);
            result.and_then(|value| Ok(despawned.map(|()| value)?))
        })
    }

    /// Gives each warning to the `log` crate once, however many scenes deserve it.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl ToString>) {
        for warning in warnings.into_iter().map(|warning| warning.to_string()) {
            if self.warned.insert(warning.clone()) {
                log::warn!("{warning}");
            }
        }
    }
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Runner").finish_non_exhaustive()
    }
}
