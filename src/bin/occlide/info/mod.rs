//! `occlide info`: what models and clip files hold, and how their bones match. It needs no GPU.

mod clips;
mod model;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use occlide::scene::{self, ActorSpec, Loader};
use occlide::unstable::model_data;
use occlide::{BoneMap, Error, Model};
use serde::Serialize;

use self::clips::ClipSummary;
use self::model::ModelSummary;
use crate::args::Global;
use crate::runner::Outcome;
use crate::{builtin, terminal};

#[derive(Debug, clap::Args)]
#[group(id = "info")]
pub struct Args {
    /// Model files, clip files, or scene files to show the models of
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each model and clip file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut loader = builtin::loader();
    let mut output = Output {
        is_json: args.json,
        is_first: true,
        outcome: Outcome::Clear,
    };
    let bones = global.loading.bone_map.as_ref().map(BoneMap::load);
    let bones = bones.transpose()?.unwrap_or_default();
    let mut clip_entries = global.loading.animations.clone();
    let mut models = Vec::new();
    for file in &args.files {
        let found = match scene::is_scene_file(file) && !file.is_dir() {
            true => models_of_scenes(&mut loader, file),
            false => vec![
                loader
                    .model(file)
                    .map(|model| (ActorSpec::new(file), model)),
            ],
        };
        for one in found {
            match one {
                Ok((spec, model)) => {
                    let summary = ModelSummary::new(&spec.model, &model, &global.loading.hide);
                    output.show(&summary, || summary.print())?;
                    models.push((spec.model, model));
                }
                Err(_) if scene::holds_only_clips(file) => clip_entries.push(file.clone()),
                Err(error) => output.fail(file, &error)?,
            }
        }
    }
    for entry in &clip_entries {
        match scene::clip_files(entry) {
            Ok(paths) => (paths.iter())
                .try_for_each(|path| show_clips(path, &models, &bones, &mut output))?,
            Err(error) => output.fail(entry, &error)?,
        }
    }
    Ok(output.outcome)
}

/// Each model once, with the clips that its first actor adds.
fn models_of_scenes(loader: &mut Loader, file: &Path) -> Vec<occlide::Result<(ActorSpec, Model)>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for entry in loader.read(&[file]) {
        match loader.load(&entry) {
            Ok(scene) => {
                let actors = scene.file.actors.into_iter().zip(scene.actors);
                let new = actors.filter(|(_, actor)| seen.insert(model_data(&actor.model).serial));
                found.extend(new.map(|(spec, actor)| Ok((spec, actor.model))));
            }
            Err(error) => found.push(Err(error)),
        }
    }
    found
}

fn show_clips(
    path: &Path,
    models: &[(PathBuf, Model)],
    bones: &BoneMap,
    output: &mut Output,
) -> Result<()> {
    let file = match scene::open_clips(path) {
        Ok(file) => file,
        Err(error) => return output.fail(path, &error),
    };
    let summary = ClipSummary::new(path, &file, models, bones);
    output.show(&summary, || summary.print())?;
    for warning in file.warnings() {
        log::warn!("{}: {warning}", path.display());
    }
    let errors = models
        .iter()
        .map(|(_, model)| model.with_clips(&file, bones).err());
    if let Some([error, ..]) = errors.collect::<Option<Vec<_>>>().as_deref() {
        output.outcome = Outcome::Failed;
        terminal::report_error(&error.clone().into());
    }
    Ok(())
}

struct Output {
    is_json: bool,
    is_first: bool,
    outcome: Outcome,
}

impl Output {
    fn show(&mut self, summary: &impl Serialize, print: impl FnOnce() -> Result<()>) -> Result<()> {
        if !self.is_json && !std::mem::take(&mut self.is_first) {
            terminal::print("")?;
        }
        terminal::json_or_text(self.is_json, summary, print)
    }

    fn fail(&mut self, file: &Path, error: &Error) -> Result<()> {
        self.outcome = Outcome::Failed;
        terminal::report_error(&error.clone().into());
        if self.is_json {
            let (file, error) = (file.to_string_lossy(), error.to_string());
            terminal::print_json(&serde_json::json!({"file": file, "error": error}))?;
        }
        Ok(())
    }
}
