//! One job of `occlide scan`, with its scenes and its baseline loaded and checked.

use anyhow::{Context, Result};
use occlide::scan::{Baseline, Findings, Job};
use occlide::scene::Scene;

use crate::args::LoadArgs;
use crate::files::{self, Kind, OutputFile};
use crate::runner::Inputs;
use crate::terminal::count;

pub struct Work {
    pub job: Job,
    pub inputs: Inputs,
    pub ledger: Ledger,
}

/// A job's baseline, if it has one.
pub struct Ledger {
    baseline: Option<Baseline>,
    /// With `--update-baseline`.
    output: Option<OutputFile>,
}

impl Work {
    /// A baseline that is to be updated need not exist yet.
    pub fn load(job: Job, updates_baseline: bool) -> Result<Self> {
        let baseline = job
            .baseline
            .as_ref()
            .map(|path| match updates_baseline && !path.exists() {
                true => Ok(Baseline::default()),
                false => Baseline::read(path),
            });
        let baseline = baseline
            .transpose()
            .context("the baseline cannot be read")?;
        files::protect(&job.baseline);
        let loading = LoadArgs {
            animations: job.animations.clone(),
            bone_map: job.bone_map.clone(),
            hide: job.hide.clone(),
        };
        Ok(Self {
            inputs: Inputs::load(&job.inputs, &loading, usize::MAX),
            job,
            ledger: Ledger {
                baseline,
                output: None,
            },
        })
    }

    /// Refuses a glob that matches nothing in any scene, since a slip there would pass for a clean
    /// scan, and a baseline that cannot be written. Every job must have been loaded by now.
    pub fn check(&mut self, updates_baseline: bool) -> Result<()> {
        let inputs = &self.inputs;
        if inputs.scenes().next().is_some() {
            let hidden = inputs.hide_error.clone().map_or(Ok(()), Err);
            let checked = hidden.and_then(|()| self.job.options.check_patterns(inputs.scenes()));
            checked.with_context(|| self.name())?;
        }
        if let Some(path) = self.job.baseline.as_ref().filter(|_| updates_baseline) {
            self.ledger.output = Some(OutputFile::check(path, Kind::Baseline)?);
        } else if let Some(scenes) = self.ledger.baseline.as_ref().map(Baseline::scene_count)
            && scenes != inputs.list.len()
        {
            let scenes = count(scenes, "scene", "scenes");
            log::warn!(
                "the baseline has {scenes} and the input {}; they are matched in order",
                inputs.list.len()
            );
        }
        Ok(())
    }

    /// Its inputs, as they were given.
    pub fn name(&self) -> String {
        Vec::from_iter(self.job.inputs.iter().map(|path| path.to_string_lossy())).join(", ")
    }
}

impl Ledger {
    /// Judges the scene of this index, after accepting it if the baseline is being updated.
    pub fn judge(&mut self, index: usize, scene: &Scene, findings: &mut Findings) {
        if let Some(baseline) = &mut self.baseline {
            if self.output.is_some() {
                baseline.accept_all(index, scene, findings);
            }
            baseline.judge(index, scene, findings);
        }
    }

    /// Writes the baseline if it is being updated, unless the scan has left something unknown.
    pub fn save(&self, has_failed: bool) -> Result<()> {
        let Some((file, baseline)) = self.output.as_ref().zip(self.baseline.as_ref()) else {
            return Ok(());
        };
        let path = file.path().display();
        anyhow::ensure!(
            !has_failed,
            "{path} was not written, because a scene failed"
        );
        file.write(|out| Ok(out.write_all(baseline.to_text().as_bytes())?))
    }
}
