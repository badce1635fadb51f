//! `fix`, which writes the file and gives the line of JSON that the command of that name does.

use std::io::Write;
use std::path::{Path, PathBuf};

use occlide::fix::{self, Fixed, Options, Output};
use occlide::scan::{Baseline, Job, Scan};
use occlide::scene::{Runner, Scene, SceneList};
use occlide::{Error, Method};
use pyo3::prelude::*;

use crate::commands::Loading;
use crate::device::with_runner;
use crate::errors::{Call, invalid, unwritable};
use crate::waiting::{Signals, without_gil};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Limits {
    actor: Option<String>,
    lock: Vec<String>,
    pin_ends: bool,
    clearance: Option<String>,
    max_turn: f64,
}

impl Limits {
    fn into_options(self) -> Call<Options> {
        let mut options = Options::default();
        let locks: occlide::Result<_> = self.lock.iter().map(|text| text.parse()).collect();
        options.locks = locks.map_err(|error| invalid(format!("lock: {error}")))?;
        if let Some(text) = self.clearance {
            options.clearance = text
                .parse()
                .map_err(|error| invalid(format!("clearance: {error}")))?;
        }
        (options.actor, options.pins_ends, options.max_turn) =
            (self.actor, self.pin_ends, self.max_turn);
        Ok(options)
    }
}

/// `job` has the keywords of a scan, as the JSON of one in a project file.
#[pyfunction]
#[pyo3(name = "fix")]
pub fn mend(py: Python, loading: Loading, job: &str, limits: Limits, out: PathBuf) -> Call<String> {
    let options = limits.into_options()?;
    if !std::path::absolute(&out).is_ok_and(|path| path.parent().is_some_and(Path::is_dir)) {
        return Err(unwritable(&out, "its folder does not exist"));
    }
    let (fixed, actor, bytes) = without_gil(py, || {
        let ((job, device), mut signals) =
            (loading.into_job(Job::from_json(job)?)?, Signals::new());
        let scene = load(&job, &out, &mut signals)?;
        let baseline = job.baseline.as_ref().map(Baseline::read).transpose()?;
        job.options.check_patterns([&scene])?;
        let scan = Scan::new(&scene, &job.options)?;
        let output = Output::new(&out, &scene, &scan, &options)?;
        let fixed: Fixed = with_runner(&device, |runner: &mut Runner| {
            runner.warn(scene.warnings.iter().chain(scan.warnings()));
            let mut settings = runner.settings(&scene);
            settings.method = Method::Exact;
            runner.with_world(&scene, settings, |world| {
                let mut findings = scan.run(world, |_, _| signals.check())?;
                baseline
                    .iter()
                    .for_each(|baseline| baseline.judge(0, &scene, &mut findings));
                fix::fix(world, &scan, &findings, &options, |_, _| signals.check())
            })
        })?;
        let bytes = output.bytes(&fixed)?;
        let actor = scene.actors[fixed.actor].name.clone();
        Ok((fixed, actor, bytes))
    })?;
    py.check_signals()?;
    write(&out, &bytes).map_err(|cause| unwritable(&out, cause))?;
    let mut json =
        serde_json::to_value(&fixed).map_err(|error| Error::Invalid(error.to_string()))?;
    (json["actor"], json["written"]) = (actor.into(), out.display().to_string().into());
    Ok(json.to_string())
}

/// The job's one scene. It refuses an `out` that the scene is made of.
fn load(job: &Job, out: &Path, signals: &mut Signals) -> Call<Scene> {
    let mut loader = job.loader();
    let mut scenes = SceneList::load(&mut loader, &job.inputs, usize::MAX, || signals.check())?;
    let is_out = |input: &&PathBuf| same_file::is_same_file(input, out).unwrap_or(false);
    let read = Vec::from_iter(loader.model_files().map(PathBuf::from));
    if let Some(input) = job
        .inputs
        .iter()
        .chain(&job.baseline)
        .chain(&read)
        .find(is_out)
    {
        let [out, input] = [out, input].map(Path::display);
        return Err(invalid(format!(
            "{out} would replace {input}, which this call reads"
        )));
    }
    scenes.hide_error.take().map_or(Ok(()), Err)?;
    match scenes.all.pop() {
        Some(only) if scenes.all.is_empty() => Ok(only.scene?),
        _ => Err(invalid(
            "out holds the clips of one scene, and the input has several",
        )),
    }
}

/// Writes the whole file, or leaves the older one as it was.
fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new()
        .prefix(".occlide-")
        .make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(&path)?;
    Ok(())
}
