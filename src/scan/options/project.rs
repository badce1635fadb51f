//! A project file: the scans that a team runs, so that CI needs one short command.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::job::Job;
use crate::error::{Error, Result, require};
use crate::scene::BUILTIN_PREFIX;
use crate::scene::read::read_text;

const VERSION: u32 = 1;

/// The scans of a project file. `docs/scan-reference.md` has its keys.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// At least one. Their paths lead from the current folder, and no longer from the file's.
    pub jobs: Vec<Job>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    #[serde(rename = "occlide_project")]
    _version: u32,
    #[serde(default)]
    defaults: Map<String, Value>,
    scans: Vec<Map<String, Value>>,
}

impl Project {
    /// Reads and checks a project file. It opens none of the files that it names.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::parse(&read_text(path)?, folder).map_err(|cause| Error::in_file(path, cause))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let invalid = |error: serde_json::Error| Error::Invalid(error.to_string());
        // The version comes first, since a later one may have keys that this one lacks.
        let whole: Value = serde_json::from_str(text).map_err(invalid)?;
        let version = &whole["occlide_project"];
        require!(
            !version.is_null(),
            "it is not a project file, which starts with {{\"occlide_project\": {VERSION}"
        );
        require!(
            *version == VERSION,
            "its version is {version}, and this occlide reads {VERSION}"
        );
        let keys: ProjectFile = serde_json::from_str(text).map_err(invalid)?;
        require!(!keys.scans.is_empty(), "`scans` is empty");
        Job::from_keys(keys.defaults.clone())
            .map_err(|cause| Error::Invalid(format!("defaults: {cause}")))?;

        let mut jobs: Vec<Job> = Vec::new();
        for (index, own) in keys.scans.into_iter().enumerate() {
            let mut all = keys.defaults.clone();
            all.extend(own);
            let mut job = Job::from_keys(all)
                .map_err(|cause| Error::Invalid(format!("scans[{index}]: {cause}")))?;
            require!(!job.inputs.is_empty(), "scans[{index}] has no `inputs`");
            let lists = job.inputs.iter_mut().chain(&mut job.animations);
            for path in lists.chain(&mut job.bone_map).chain(&mut job.baseline) {
                *path = from_folder(folder, path);
            }
            require!(
                job.baseline.is_none() || jobs.iter().all(|other| other.baseline != job.baseline),
                "scans[{index}] has the baseline of an earlier scan; give each its own"
            );
            jobs.push(job);
        }
        Ok(Self { jobs })
    }
}

/// As in a scene file, `\` separates folders too.
fn from_folder(folder: &Path, path: &Path) -> PathBuf {
    let text = path.to_string_lossy();
    match text.starts_with(BUILTIN_PREFIX) {
        true => path.into(),
        false => folder.join(text.replace('\\', "/")),
    }
}
