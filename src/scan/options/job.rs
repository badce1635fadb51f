//! One scan as data: its files, its options and its baseline.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Options;
use crate::error::{Error, Result};
use crate::scene::{Loader, Pattern};

/// The keys that are a job's own. All others are those of its options.
const OWN_KEYS: [&str; 5] = ["inputs", "animations", "bone_map", "hide", "baseline"];

/// All that one `occlide scan` is told.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Job {
    /// One scene file, or one or more model files.
    pub inputs: Vec<PathBuf>,
    /// Files, folders or globs whose clips are added to every actor.
    pub animations: Vec<PathBuf>,
    /// Names of bones, to match those clips to a rig that is not known.
    pub bone_map: Option<PathBuf>,
    /// The meshes to leave out.
    pub hide: Vec<Pattern>,
    /// The file of accepted clashes.
    pub baseline: Option<PathBuf>,
    /// What to scan.
    #[serde(skip)]
    pub options: Options,
}

impl Job {
    /// Reads one object with the keys of a project file's scan. Its paths stay as they are.
    pub fn from_json(text: &str) -> Result<Self> {
        match serde_json::from_str(text) {
            Ok(Value::Object(keys)) => Self::from_keys(keys),
            Ok(_) => Err(Error::Invalid("a scan must be an object".into())),
            Err(error) => Err(Error::Invalid(error.to_string())),
        }
    }

    /// The options are read apart, since serde's `flatten` would let an unknown key pass.
    pub(super) fn from_keys(mut keys: Map<String, Value>) -> Result<Self> {
        // As for the options that may be absent, `null` asks for the default.
        keys.retain(|key, value| !value.is_null() || (key != "fps" && key != "rank"));
        let (own, others) = (keys.into_iter()).partition(|(key, _)| OWN_KEYS.contains(&&**key));
        let mut options: Options = read_keys(others)?;
        // A scan's own clips narrow a project's default of all.
        options.all_clips &= options.clips.is_empty();
        options.check_numbers()?;
        Ok(Self {
            options,
            ..read_keys(own)?
        })
    }

    /// A loader that adds its clips and hides its meshes.
    pub fn loader(&self) -> Loader {
        let loader = Loader::new().hiding(&self.hide).animating(&self.animations);
        self.bone_map.iter().fold(loader, Loader::with_bone_map)
    }
}

/// An error names the key at fault. For an unknown key it lists a job's own too.
fn read_keys<T: DeserializeOwned>(keys: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(keys)).map_err(|error| {
        let all = format!("expected one of `{}`, ", OWN_KEYS.join("`, `"));
        Error::Invalid(error.to_string().replace("expected one of ", &all))
    })
}
