//! The paths of models and clips, which a file holds relative to itself, and the text of a scene.

use std::io;
use std::path::{Path, PathBuf};

use relative_path::PathExt;

use super::spec::{ActorSpec, SceneFile};
use crate::error::{Error, Result};

impl SceneFile {
    /// Makes the paths of a file in `folder` ones that can be opened.
    pub(super) fn with_models_in(mut self, folder: &Path) -> Self {
        for path in self.actors.iter_mut().flat_map(ActorSpec::paths_mut) {
            *path = folder.join(path.to_string_lossy().replace('\\', "/"));
        }
        self
    }

    /// The text of a file at `path` that holds this scene, with its paths relative to that file.
    pub fn to_json(&self, path: &Path) -> Result<String> {
        let describe = || {
            self.check().map_err(io::Error::other)?;
            let mut scene = self.clone();
            for own in scene.actors.iter_mut().flat_map(ActorSpec::paths_mut) {
                *own = relative_to_file(own, path)?;
            }
            io::Result::Ok(serde_json::to_string_pretty(&scene)? + "\n")
        };
        describe().map_err(|error| Error::in_file(path, error))
    }
}

pub(in crate::scene) fn is_glob(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?', '['])
}

/// The absolute path, with the links among its folders resolved, since `..` does not undo a link.
fn in_real_folder(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // A glob's folders need not exist as they are written.
    let folder = path
        .ancestors()
        .skip(1)
        .find(|folder| folder.is_dir() || !is_glob(folder));
    match folder.map(|folder| (folder, path.strip_prefix(folder))) {
        Some((folder, Ok(rest))) => Ok(folder.canonicalize()?.join(rest)),
        _ => Ok(path),
    }
}

/// The path from the folder of `file` to `target`, with `/` between folders. There is none to another drive.
pub(crate) fn relative_to_file(target: &Path, file: &Path) -> io::Result<PathBuf> {
    let (target, file) = (in_real_folder(target)?, in_real_folder(file)?);
    let way = target.relative_to(file.parent().unwrap_or(&file));
    Ok(way.map_or(target, |way| way.into_string().into()))
}
