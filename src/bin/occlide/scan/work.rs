//! One job of `occlide scan`, with its scenes and its baseline loaded and checked.

use anyhow::{Context, Result};
use occlide::scan::Job;

use super::ledger::{Edit, Ledger};
use crate::args::LoadArgs;
use crate::runner::Inputs;

pub struct Work {
    pub job: Job,
    pub inputs: Inputs,
    pub ledger: Option<Ledger>,
}

impl Work {
    pub fn load(job: Job, edit: Option<Edit>) -> Result<Self> {
        let ledger = job.baseline.as_ref().map(|path| Ledger::open(path, edit));
        let ledger = ledger.transpose()?;
        let loading = LoadArgs {
            animations: job.animations.clone(),
            bone_map: job.bone_map.clone(),
            hide: job.hide.clone(),
        };
        Ok(Self {
            inputs: Inputs::load(&job.inputs, &loading, usize::MAX),
            job,
            ledger,
        })
    }

    /// Refuses a glob that matches nothing in any scene, since a slip there would pass for a clean
    /// scan, and a baseline that cannot be written. Every job must have been loaded by now.
    pub fn check(&mut self) -> Result<()> {
        let inputs = &self.inputs;
        if inputs.scenes().next().is_some() {
            let hidden = inputs.hide_error.clone().map_or(Ok(()), Err);
            let checked = hidden.and_then(|()| self.job.options.check_patterns(inputs.scenes()));
            checked.with_context(|| self.name())?;
        }
        (self.ledger.as_mut()).map_or(Ok(()), |ledger| ledger.prepare(inputs))
    }

    /// Its inputs, as they were given.
    pub fn name(&self) -> String {
        Vec::from_iter(self.job.inputs.iter().map(|path| path.to_string_lossy())).join(", ")
    }
}
