//! One scan of a project file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use occlide::scan::{Job, Project};
use occlide::scene::{Loader, is_scene_file};

use crate::args::LoadArgs;
use crate::files;
use crate::terminal::count;

#[derive(Clone, Debug)]
pub struct ProjectScan {
    pub path: PathBuf,
    /// All the file's scans, to choose from.
    pub jobs: Arc<[Job]>,
    pub index: usize,
}

impl ProjectScan {
    pub fn read(path: &Path, index: usize) -> Result<Self> {
        files::protect([path]);
        let jobs = Project::read(path)?.jobs;
        ensure!(
            index < jobs.len(),
            "there is no scan {}: {} holds {}",
            index + 1,
            path.display(),
            count(jobs.len(), "scan", "scans")
        );
        Ok(Self {
            path: path.into(),
            jobs: jobs.into(),
            index,
        })
    }

    pub fn job(&self) -> &Job {
        &self.jobs[self.index]
    }

    /// Its own flags with those that were typed, as `scan --project` has them.
    pub fn flags_with(&self, typed: &LoadArgs) -> LoadArgs {
        let job = self.job();
        LoadArgs {
            animations: [&job.animations[..], &typed.animations].concat(),
            bone_map: typed.bone_map.clone().or(job.bone_map.clone()),
            hide: [&job.hide[..], &typed.hide].concat(),
        }
    }

    /// How many lines the scans before it take in the output of `scan --project --json`.
    pub fn earlier_scenes(&self) -> usize {
        let scenes = |job: &Job| match is_scene_file(&job.inputs[0]) {
            true => Loader::new().read(&job.inputs).len(),
            false => 1,
        };
        self.jobs[..self.index].iter().map(scenes).sum()
    }
}

impl PartialEq for ProjectScan {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, self.index) == (&other.path, other.index)
    }
}
