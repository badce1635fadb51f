//! Keeps the keys of one clip file at a time, and reads the others again when they are played.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::clip_paths::open_clips;
use crate::error::{Error, Result};
use crate::{BoneMap, Clip, Model};

/// A clip file, for one model.
pub(super) struct Fitting {
    pub path: PathBuf,
    pub model: Model,
    pub bones: Arc<BoneMap>,
}

/// The clips of the file that was read last. A scan plays a file's clips one after another.
#[derive(Clone, Default)]
pub(super) struct Shelf(Arc<Mutex<Option<Latest>>>);

struct Latest {
    fitting: Arc<Fitting>,
    clips: Vec<Clip>,
}

impl Shelf {
    /// Takes the clips that a fitting has given, and returns them without their keys.
    pub fn put(&self, fitting: Fitting, clips: Vec<Clip>) -> Vec<Clip> {
        let fitting = Arc::new(fitting);
        let shelved = |(index, clip): (usize, &Clip)| {
            let (shelf, fitting) = (self.clone(), fitting.clone());
            let (name, duration) = (clip.name().to_owned(), clip.duration());
            clip.shelved(
                fitting.path.as_path().into(),
                Arc::new(move || {
                    let clip = shelf.take(&fitting, index)?;
                    let same =
                        clip.filter(|clip| clip.name() == name && clip.duration() == duration);
                    same.ok_or_else(|| {
                        Error::in_file(&fitting.path, "it has changed since it was opened")
                    })
                }),
            )
        };
        let without_keys = clips.iter().enumerate().map(shelved).collect();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Latest { fitting, clips });
        without_keys
    }

    fn take(&self, fitting: &Arc<Fitting>, index: usize) -> Result<Option<Clip>> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !latest
            .as_ref()
            .is_some_and(|latest| Arc::ptr_eq(&latest.fitting, fitting))
        {
            let (clips, _) = open_clips(&fitting.path)?.fit(&fitting.model, &fitting.bones)?;
            *latest = Some(Latest {
                fitting: fitting.clone(),
                clips,
            });
        }
        Ok(latest
            .as_ref()
            .and_then(|latest| latest.clips.get(index).cloned()))
    }
}

impl std::fmt::Debug for Shelf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Shelf").finish_non_exhaustive()
    }
}
