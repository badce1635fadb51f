//! A cache of one entry: it keeps the keys of one clip file, and reads any other again when it is played.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::clip_paths::open_clips;
use crate::error::{Error, Result};
use crate::{BoneMap, Clip, Model};

/// A clip file, for one model.
pub(super) struct ClipSource {
    pub path: PathBuf,
    pub model: Model,
    pub bones: Arc<BoneMap>,
}

/// The clips of the file that was read last. A scan plays a file's clips one after another.
#[derive(Clone, Default)]
pub(super) struct ClipCache(Arc<Mutex<Option<Latest>>>);

struct Latest {
    source: Arc<ClipSource>,
    clips: Vec<Clip>,
}

impl ClipCache {
    /// Takes the clips that a source has given, and returns them without their keys.
    pub fn put(&self, source: ClipSource, clips: Vec<Clip>) -> Vec<Clip> {
        let source = Arc::new(source);
        let on_demand = |(index, clip): (usize, &Clip)| {
            let (cache, source) = (self.clone(), source.clone());
            let (name, duration) = (clip.name().to_owned(), clip.duration());
            clip.shelved(
                source.path.as_path().into(),
                Arc::new(move || {
                    let clip = cache.take(&source, index)?;
                    let same =
                        clip.filter(|clip| clip.name() == name && clip.duration() == duration);
                    same.ok_or_else(|| {
                        Error::in_file(&source.path, "it has changed since it was opened")
                    })
                }),
            )
        };
        let without_keys = clips.iter().enumerate().map(on_demand).collect();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Latest { source, clips });
        without_keys
    }

    fn take(&self, source: &Arc<ClipSource>, index: usize) -> Result<Option<Clip>> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !latest
            .as_ref()
            .is_some_and(|latest| Arc::ptr_eq(&latest.source, source))
        {
            let (clips, _) = open_clips(&source.path)?.fit(&source.model, &source.bones)?;
            *latest = Some(Latest {
                source: source.clone(),
                clips,
            });
        }
        Ok(latest
            .as_ref()
            .and_then(|latest| latest.clips.get(index).cloned()))
    }
}

impl std::fmt::Debug for ClipCache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ClipCache").finish_non_exhaustive()
    }
}
