//! The models that the program carries. A scene names one as `builtin:knight`.

use std::path::Path;

use occlide::export::GltfFile;
use occlide::scene::{BUILTIN_PREFIX, Loader};
use occlide::{Error, Model, Result};

use crate::solids;

const KNIGHT: &[u8] = include_bytes!("../../../assets/knight.glb");
const DRAGON: &[u8] = include_bytes!("../../../assets/dragon.glb");
const VILLAGER: &[u8] = include_bytes!("../../../assets/villager.glb");

/// A loader that knows the built-in models.
pub fn loader() -> Loader {
    Loader::new().with_builtins(model)
}

/// What may follow the prefix.
pub fn names() -> impl Iterator<Item = &'static str> {
    ["knight", "dragon", "villager"]
        .into_iter()
        .chain(solids::NAMES)
}

/// The file of a built-in character. Its name comes without the prefix.
fn file(name: &str) -> Option<&'static [u8]> {
    match name {
        "knight" => Some(KNIGHT),
        "dragon" => Some(DRAGON),
        "villager" => Some(VILLAGER),
        _ => None,
    }
}

/// That file to edit, if a path names a built-in model.
pub fn gltf_file(path: &Path) -> Option<Result<GltfFile>> {
    let name = path.to_str()?.strip_prefix(BUILTIN_PREFIX)?;
    let bytes = file(name).ok_or_else(|| Error::Invalid("--out needs a model file".into()));
    Some(bytes.and_then(|bytes| GltfFile::from_bytes(name, bytes)))
}

/// The model of a name, which comes without its prefix.
pub fn model(name: &str) -> Result<Model> {
    match file(name) {
        Some(bytes) => Model::from_gltf(name, bytes),
        None => solids::model(name).unwrap_or_else(|| {
            Err(Error::Invalid(format!(
                "{BUILTIN_PREFIX}{name}: there is no such built-in model; try {BUILTIN_PREFIX}{}",
                names()
                    .collect::<Vec<_>>()
                    .join(&format!(", {BUILTIN_PREFIX}"))
            )))
        }),
    }
}
