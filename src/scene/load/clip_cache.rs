//! A cache of one entry: it keeps the keys of one clip file, and reads any other again when it is played.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::clip_paths::open_clips;
use crate::error::{Error, Result};
use crate::{BoneMap, Clip, Model};

/// A clip file, for one model.
#[derive(Debug)]
pub(super) struct ClipSource {
    pub path: PathBuf,
    pub model: Model,
    pub bones: Arc<BoneMap>,
}

/// The clips of the file that was read last. A scan plays a file's clips one after another.
#[derive(Clone, Debug, Default)]
pub(super) struct ClipCache(Arc<Mutex<Option<Latest>>>);

#[derive(Debug)]
struct Latest {
    source: Arc<ClipSource>,
    clips: Vec<Clip>,
}

impl ClipCache {
    /// Takes the clips that a source has given, and returns them without their keys.
    pub fn put(&self, source: ClipSource, clips: Vec<Clip>) -> Vec<Clip> {
        let path = Arc::<Path>::from(source.path.as_path());
        let source = Arc::new(source);
        let on_demand = |(index, clip): (usize, &Clip)| {
            let (cache, source) = (self.clone(), source.clone());
            let (name, duration) = (clip.name().to_owned(), clip.duration());
            let reader = move || {
                let clip = cache.take(&source, index)?;
                let same = clip.filter(|clip| clip.name() == name && clip.duration() == duration);
                same.ok_or_else(|| {
                    Error::in_file(&source.path, "it has changed since it was opened")
                })
            };
            clip.on_demand(path.clone(), Arc::new(reader))
        };
        let without_keys = clips.iter().enumerate().map(on_demand).collect();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Latest { source, clips });
        without_keys
    }

    fn take(&self, source: &Arc<ClipSource>, index: usize) -> Result<Option<Clip>> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = &*latest
            && Arc::ptr_eq(&known.source, source)
        {
            return Ok(known.clips.get(index).cloned());
        }
        let (clips, _) = open_clips(&source.path)?.fit(&source.model, &source.bones)?;
        let (source, clip) = (source.clone(), clips.get(index).cloned());
        *latest = Some(Latest { source, clips });
        Ok(clip)
    }
}
