//! A part of a model, by index or by name.

use pyo3::prelude::*;

/// A clip, a node or a mesh.
#[derive(FromPyObject)]
pub enum Key {
    Index(usize),
    Name(String),
}

impl Key {
    pub fn clip(&self, model: &occlide::Model) -> occlide::Result<usize> {
        match self {
            Self::Index(index) => model.find_clip(*index),
            Self::Name(name) => model.find_clip(name.as_str()),
        }
    }

    pub fn among<'a>(
        &self,
        mut names: impl Iterator<Item = &'a str>,
        argument: &str,
    ) -> occlide::Result<usize> {
        match self {
            Self::Index(index) => Ok(*index),
            Self::Name(name) => (names.position(|known| known == name)).ok_or_else(|| {
                occlide::Error::Invalid(format!("the model has no {argument} {name:?}"))
            }),
        }
    }
}
