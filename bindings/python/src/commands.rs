//! `check` and `scan`, which give the lines of JSON that the commands of those names print.

use std::path::PathBuf;

use occlide::scan::{CrossingFilter, Findings, Job, Observer, Options, Scan, Take};
use occlide::scene::{LoadedScene, Questions, Runner, Scene, SceneList};
use occlide::{Error, Method, Settings};
use pyo3::prelude::*;

use crate::device::with_runner;
use crate::errors::{Call, Raised, invalid, is_device_error};
use crate::settings::{Choices, axes};
use crate::waiting::{Signals, without_gil};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Loading {
    inputs: Vec<PathBuf>,
    animations: Vec<PathBuf>,
    bone_map: Option<PathBuf>,
    hide: Vec<String>,
    device: Option<String>,
}

impl Loading {
    /// Gives a job these files, and returns it with the device.
    pub fn into_job(self, mut job: Job) -> Call<(Job, Option<String>)> {
        let hide: occlide::Result<_> = self.hide.iter().map(|text| text.parse()).collect();
        job.hide = hide.map_err(|error| invalid(format!("hide: {error}")))?;
        (job.inputs, job.animations, job.bone_map) = (self.inputs, self.animations, self.bone_map);
        Ok((job, self.device))
    }
}

/// The line of a scene that has failed. As in the commands the other scenes still run, unless the device is at fault.
fn failure(loaded: &LoadedScene, error: &Error) -> Call<String> {
    if is_device_error(error) {
        return Err(error.clone().into());
    }
    log::warn!("{error}");
    let error = serde_json::Value::from(error.to_string());
    Ok(format!(
        r#"{{"extras":{},"error":{error}}}"#,
        loaded.entry.extras.json()
    ))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asked {
    within: Option<f32>,
    depth: bool,
    volume: bool,
    #[pyo3(item("self"))]
    within_actors: bool,
    separate: bool,
    plane: Option<[f64; 3]>,
    line: Option<[f64; 3]>,
}

/// `needs_exact` says whether anything is asked that only that method answers.
#[pyfunction]
pub fn check(
    py: Python,
    loading: Loading,
    choices: Choices,
    asked: Asked,
    needs_exact: bool,
) -> Call<Vec<String>> {
    let mut questions = Questions::default();
    (questions.within, questions.depth) = (asked.within, asked.depth);
    questions.volume = asked.volume;
    let mut options = Options::default();
    options.within_actors = asked.within_actors;
    questions.separation = asked.separate.then_some(axes(asked.plane, asked.line)?);
    choices.apply(&mut Settings::default())?;
    let test = |runner: &mut Runner, scene: &Scene| {
        let mut settings = runner.settings(scene);
        if needs_exact || scene.has_until() {
            settings.method = Method::Exact;
        }
        choices.apply(&mut settings)?;
        let answer = runner.with_scene(scene, settings, |world, spawned| {
            match asked.within_actors {
                true => {
                    CrossingFilter::new(scene, &options).check(world, scene, spawned, questions)
                }
                false => scene.check(world, spawned, questions),
            }
        })?;
        serde_json::to_string(&answer).map_err(|error| Error::Invalid(error.to_string()))
    };
    without_gil(py, || {
        let ((job, device), mut signals) = (loading.into_job(Job::default())?, Signals::new());
        let scenes = SceneList::load(&mut job.loader(), &job.inputs, usize::MAX, || {
            signals.check()
        })?;
        with_runner(&device, |runner| {
            runner.warn(&scenes.hide_error);
            let line = |loaded| {
                signals.check()?;
                (runner.test(loaded, test)).or_else(|error| failure(loaded, &error))
            };
            scenes.all.iter().map(line).collect()
        })
    })
}

/// Gathers a scan's lines, and lets Ctrl-C stop it.
struct Lines {
    choices: Choices,
    signals: Signals,
    lines: Vec<String>,
}

impl Observer<Raised> for Lines {
    fn planned(&mut self, _: &Scene, _: &Scan, settings: &mut Settings) -> occlide::Result<()> {
        self.choices.apply(settings)
    }

    fn progress(&mut self, _: &Take, _: u32) -> Call {
        self.signals.check()
    }

    fn finished(&mut self, loaded: &LoadedScene, result: &occlide::Result<Findings>) -> Call {
        self.lines.push(match result {
            Ok(findings) => findings.to_json(),
            Err(error) => failure(loaded, error)?,
        });
        self.signals.check()
    }
}

/// `job` has the other keywords, as the JSON of a scan in a project file.
#[pyfunction]
pub fn scan(py: Python, loading: Loading, choices: Choices, job: &str) -> Call<Vec<String>> {
    choices.apply(&mut Settings::default())?;
    without_gil(py, || {
        let (job, device) = loading.into_job(Job::from_json(job)?)?;
        let mut observer = Lines {
            choices,
            signals: Signals::new(),
            lines: Vec::new(),
        };
        let job = job.load(|| observer.signals.check())?;
        with_runner(&device, |runner| job.run(runner, &mut observer))?;
        Ok(observer.lines)
    })
}
