//! Loads each model once, however many actors and scenes name it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::clip_library::real_path;
use crate::Model;
use crate::error::{Error, Result};
use crate::scene::schema::builtin_name;

/// Makes the built-in model of a name, which comes without its prefix.
pub(super) type Builtins = fn(&str) -> Result<Model>;

/// The models that have been loaded, and the ones that have failed to.
#[derive(Debug, Default)]
pub(super) struct ModelCache {
    pub builtins: Option<Builtins>,
    loaded: BTreeMap<PathBuf, Result<Model>>,
}

impl ModelCache {
    /// Those that have loaded.
    pub fn models(&self) -> impl Iterator<Item = &Model> + Clone {
        self.loaded.values().flatten()
    }

    /// Every file that a model was read from, with its buffers and images.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let parts = self.models().flat_map(|model| &model.data.files);
        self.loaded.keys().chain(parts).map(PathBuf::as_path)
    }

    /// The model of a file or of a `builtin:` name. Its warnings are logged when it is loaded.
    pub fn get(&mut self, path: &Path) -> Result<Model> {
        let builtin = builtin_name(path);
        let key = builtin.map_or_else(|| real_path(path), |_| path.to_owned());
        let load = || {
            let model = match (builtin, self.builtins) {
                (Some(name), Some(builtins)) => builtins(name)?,
                (Some(_), None) => {
                    return Err(Error::in_file(
                        path,
                        "only the occlide program has built-in models",
                    ));
                }
                (None, _) => Model::load(path)?,
            };
            for warning in model.warnings() {
                log::warn!("{}: {warning}", path.display());
            }
            Ok(model)
        };
        match self.loaded.entry(key).or_insert_with(load) {
            // The file may have failed under another of its names.
            Err(Error::File { cause, .. }) => Err(Error::in_file(path, cause)),
            loaded => loaded.clone(),
        }
    }
}
