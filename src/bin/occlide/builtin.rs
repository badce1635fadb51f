//! The models that the program carries. A scene names one as `builtin:knight`.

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
pub fn file(name: &str) -> Option<&'static [u8]> {
    match name {
        "knight" => Some(KNIGHT),
        "dragon" => Some(DRAGON),
        "villager" => Some(VILLAGER),
        _ => None,
    }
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
