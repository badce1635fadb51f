//! The clips that a job added to its actors, so that its findings can be reopened without naming them again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::scene::BUILTIN_PREFIX;
use crate::scene::schema::relative_to_file;

/// What `--animation` and `--bone-map` named.
///
/// Its paths lead from the folder of the scan's first input, so they hold in any checkout, and
/// wherever the findings are stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AddedClips {
    /// Files, folders or globs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<PathBuf>,
    /// The file of a [`BoneMap`](crate::BoneMap).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone_map: Option<PathBuf>,
}

impl AddedClips {
    /// The paths that are given lead from the current folder.
    pub(crate) fn new(animations: &[PathBuf], bone_map: Option<&Path>, first_input: &Path) -> Self {
        let given = Self {
            animations: animations.into(),
            bone_map: bone_map.map(Into::into),
        };
        given.with_files(|path| {
            let way = relative_to_file(path, first_input).unwrap_or_else(|_| path.into());
            // JSON holds only Unicode.
            match &*way.to_string_lossy() {
                "" => ".".into(),
                way => way.into(),
            }
        })
    }

    /// The same with paths that can be opened, given where the scan's first input is now.
    pub fn beside(&self, first_input: &Path) -> Self {
        let folder = first_input.parent().unwrap_or(Path::new(""));
        self.clone().with_files(|path| folder.join(path))
    }

    /// Whether neither flag was given.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn with_files(mut self, change: impl Fn(&Path) -> PathBuf) -> Self {
        for path in self.animations.iter_mut().chain(&mut self.bone_map) {
            if !path.to_string_lossy().starts_with(BUILTIN_PREFIX) {
                *path = change(path);
            }
        }
        self
    }
}
