//! `check` and `scan`, which give the lines of JSON that the commands of those names print.

use std::fmt::Display;
use std::path::PathBuf;

use occlide::scan::{Baseline, Job, Scan};
use occlide::scene::{Entry, Loader, Pattern, Questions, Scene};
use occlide::{Error, Method, Settings, World};
use pyo3::prelude::*;

use crate::device;
use crate::errors::{Call, Raised, invalid, is_device_error};
use crate::settings::Choices;
use crate::waiting::{Signals, without_gil};

/// Models of earlier scenes stay on the GPU up to this many triangles, in case they come again.
const SPARE_TRIANGLES: usize = 500_000;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Loading {
    inputs: Vec<PathBuf>,
    animations: Vec<PathBuf>,
    bone_map: Option<PathBuf>,
    hide: Vec<String>,
    device: Option<String>,
}

/// The scenes of some inputs, and those that failed to load.
struct Loaded {
    scenes: Vec<(Entry, occlide::Result<Scene>)>,
    /// What is wrong with `hide`, if a pattern of it matches nothing.
    hide_error: Option<Error>,
    device: Option<String>,
}

impl Loading {
    fn load(self) -> Call<Loaded> {
        let hide: occlide::Result<Vec<Pattern>> =
            self.hide.iter().map(|text| text.parse()).collect();
        let hide = hide.map_err(|error| invalid(format!("hide: {error}")))?;
        let mut loader = Loader::new().hiding(&hide).animating(&self.animations);
        if let Some(path) = &self.bone_map {
            loader = loader.with_bone_map(path);
        }
        let (mut scenes, mut signals) = (Vec::new(), Signals::new());
        for entry in loader.read(&self.inputs) {
            signals.check()?;
            let scene = loader.load(&entry);
            scenes.push((entry, scene));
        }
        let has_scene = scenes.iter().any(|(_, scene)| scene.is_ok());
        Ok(Loaded {
            hide_error: loader.check_hiding().err().filter(|_| has_scene),
            scenes,
            device: self.device,
        })
    }
}

/// Why a scene has no line of its own.
enum Stop {
    /// As in the commands, the other scenes still run.
    Scene(Error),
    All(Raised),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if is_device_error(&error) {
            Self::All(error.into())
        } else {
            Self::Scene(error)
        }
    }
}

impl Loaded {
    /// A line for each scene. `test` gets its index, and an empty world with the scene's settings.
    fn each_scene(
        self,
        mut test: impl FnMut(usize, &Scene, &mut World) -> Result<String, Stop>,
    ) -> Call<Vec<String>> {
        let (mut lines, mut kept, mut signals) = (Vec::new(), None, Signals::new());
        for (index, (entry, scene)) in self.scenes.iter().enumerate() {
            signals.check()?;
            let scene = match scene {
                Ok(scene) => scene,
                Err(error) => {
                    lines.push(failure(entry, error));
                    continue;
                }
            };
            warn(&scene.warnings);
            let mut world = kept
                .take()
                .map_or_else(|| device::borrow(&self.device), Ok)?;
            scene.remove_other_models(&mut world, SPARE_TRIANGLES)?;
            *world.settings_mut() = Settings::default();
            scene.configure(world.settings_mut());
            match test(index, scene, &mut world) {
                Ok(line) => {
                    lines.push(line);
                    kept = Some(world);
                }
                // Its actors and probes must not reach the next scene, which gets a new world.
                Err(Stop::Scene(error)) => lines.push(failure(entry, &entry.locate(error))),
                Err(Stop::All(raised)) => return Err(raised),
            }
        }
        kept.map(|world| device::give_back(self.device, world))
            .transpose()?;
        Ok(lines)
    }
}

fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        log::warn!("{warning}");
    }
}

fn failure(entry: &Entry, error: &Error) -> String {
    log::warn!("{error}");
    let error = serde_json::Value::from(error.to_string());
    format!(r#"{{"extras":{},"error":{error}}}"#, entry.extras.json())
}

#[pyfunction]
pub fn check(
    py: Python,
    loading: Loading,
    choices: Choices,
    within: Option<f32>,
    depth: bool,
) -> Call<Vec<String>> {
    let mut asked = Questions::default();
    (asked.within, asked.depth) = (within, depth);
    choices.apply(&mut Settings::default())?;
    let test = |_, scene: &Scene, world: &mut World| {
        if within.is_some() || depth || scene.has_until() {
            world.settings_mut().method = Method::Exact;
        }
        choices.apply(world.settings_mut()).map_err(Stop::All)?;
        let spawned = scene.spawn(world)?;
        let answer = scene.check(world, &spawned, asked)?;
        spawned.despawn(world)?;
        Ok(serde_json::to_string(&answer).map_err(|error| Error::Invalid(error.to_string()))?)
    };
    without_gil(py, || {
        let loaded = loading.load()?;
        warn(&loaded.hide_error);
        loaded.each_scene(test)
    })
}

/// `job` has the other keywords, as the JSON of a scan in a project file.
#[pyfunction]
pub fn scan(py: Python, loading: Loading, choices: Choices, job: &str) -> Call<Vec<String>> {
    choices.apply(&mut Settings::default())?;
    without_gil(py, || {
        let Job {
            options, baseline, ..
        } = Job::from_json(job)?;
        let mut baseline = baseline.map(Baseline::read).transpose()?;
        let loaded = loading.load()?;
        let entries = loaded.scenes.iter().map(|(entry, _)| entry);
        if let Some(Err(doubt)) = baseline.as_mut().map(|own| own.align(entries)) {
            log::warn!("the baseline is matched in order: {doubt}");
        }
        // A pattern that matches nothing would make a scan look clean.
        loaded.hide_error.clone().map_or(Ok(()), Err)?;
        if loaded.scenes.iter().any(|(_, scene)| scene.is_ok()) {
            options.check_patterns(loaded.scenes.iter().flat_map(|(_, scene)| scene))?;
        }
        let mut signals = Signals::new();
        loaded.each_scene(|index, scene, world| {
            choices.apply(world.settings_mut()).map_err(Stop::All)?;
            let scan = Scan::new(scene, &options)?;
            warn(scan.warnings());
            let mut findings = scan.run(world, |_, _| signals.check().map_err(Stop::All))?;
            if let Some(baseline) = &baseline {
                baseline.judge(index, scene, &mut findings);
            }
            Ok(findings.to_json())
        })
    })
}
