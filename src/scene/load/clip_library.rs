//! Gives models the clips of other files. Each file is checked once for each model, and then its keys
//! are left on disk until they are played.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clip_cache::{ClipCache, ClipSource};
use super::clip_paths::{open_clips, search};
use crate::error::{Error, Result};
use crate::import::warnings::Warnings;
use crate::scene::schema::ActorSpec;
use crate::{BoneMap, Clip, Model};

/// A model's serial number and a bone map, which together decide how a clip is fitted.
type RigKey = (u64, Option<PathBuf>);

/// A file that has been read for a model.
#[derive(Clone, Debug)]
pub(super) struct FittedFile {
    pub path: PathBuf,
    real_path: PathBuf,
    /// An error says why they do not play on the model.
    pub clips: Result<Arc<[Clip]>>,
}

#[derive(Debug, Default)]
pub(super) struct ClipLibrary {
    cache: ClipCache,
    bone_maps: BTreeMap<Option<PathBuf>, Result<Arc<BoneMap>>>,
    /// By an entry of `animations`.
    found: BTreeMap<(RigKey, PathBuf), Result<Arc<[FittedFile]>>>,
    /// By all of an actor's `animations`.
    models: BTreeMap<(RigKey, Vec<PathBuf>), Model>,
    /// Every file that has been opened, with those that it refers to.
    pub files: BTreeSet<PathBuf>,
    warnings: BTreeSet<String>,
}

impl ClipLibrary {
    /// An actor's model, with the clips of its `animations`. A file that comes twice counts once.
    pub fn with_animations(&mut self, model: Model, spec: &ActorSpec) -> Result<Model> {
        if spec.animations.is_empty() {
            return Ok(model);
        }
        let key = (
            (model.data.serial, spec.bone_map.clone()),
            spec.animations.clone(),
        );
        if let Some(known) = self.models.get(&key) {
            return Ok(known.clone());
        }
        let (mut clips, mut seen) = (Vec::new(), HashSet::new());
        for entry in &spec.animations {
            for found in &*self.find(entry, &model, spec)? {
                if seen.insert(found.real_path.clone()) {
                    clips.extend_from_slice(&found.clips.clone()?);
                }
            }
        }
        let animated = model.extended(clips, Vec::new());
        self.models.insert(key, animated.clone());
        Ok(animated)
    }

    pub fn bone_map(&mut self, path: Option<&Path>) -> Result<Arc<BoneMap>> {
        self.files.extend(path.map(Path::to_owned));
        let load = || {
            path.map_or(Ok(BoneMap::default()), BoneMap::load)
                .map(Arc::new)
        };
        self.bone_maps
            .entry(path.map(Path::to_owned))
            .or_insert_with(load)
            .clone()
    }

    /// The files of one entry, for an actor. It fails if one cannot be read, or none has clips.
    pub fn find(
        &mut self,
        entry: &Path,
        model: &Model,
        spec: &ActorSpec,
    ) -> Result<Arc<[FittedFile]>> {
        let rig = (model.data.serial, spec.bone_map.clone());
        if let Some(known) = self.found.get(&(rig.clone(), entry.into())) {
            return known.clone();
        }
        let found = self.read_entry(entry, model, spec).map(Arc::<[_]>::from);
        // A scene that is saved, or that `--animation` adds to, names these files one by one.
        for one in found.iter().flat_map(|all| all.iter()) {
            self.found
                .insert((rig.clone(), one.path.clone()), Ok([one.clone()].into()));
        }
        self.found.insert((rig, entry.into()), found.clone());
        found
    }

    fn read_entry(
        &mut self,
        entry: &Path,
        model: &Model,
        spec: &ActorSpec,
    ) -> Result<Vec<FittedFile>> {
        let bones = self.bone_map(spec.bone_map.as_deref())?;
        // The character often lies in the folder of its clips.
        let own = real_path(&spec.model);
        let paths = match search(entry)? {
            Some(paths) => paths
                .into_iter()
                .filter(|path| real_path(path) != own)
                .collect(),
            None => vec![entry.to_owned()],
        };
        self.files.extend(paths.iter().cloned());
        let warnings = Warnings::default();
        let mut all = Vec::new();
        for path in paths {
            let file = open_clips(&path)?;
            self.files.extend(file.files.iter().cloned());
            if file.clips().is_empty() {
                warnings.add_about(path.display(), "left out this file, which holds no clips");
                continue;
            }
            let real_path = real_path(&path);
            let clips = file.fit(model, &bones).map(|(clips, faults)| {
                (faults.iter()).for_each(|fault| warnings.add_about(path.display(), fault));
                let source = ClipSource {
                    path: path.clone(),
                    model: model.clone(),
                    bones: bones.clone(),
                };
                self.cache.put(source, clips).into()
            });
            all.push(FittedFile {
                path,
                real_path,
                clips,
            });
        }
        if all.is_empty() {
            return Err(Error::in_file(entry, "it holds no clips"));
        }
        self.warn(&warnings);
        Ok(all)
    }

    /// Logs those that have not been logged yet.
    pub fn warn(&mut self, warnings: &Warnings) {
        for warning in warnings.take() {
            if self.warnings.insert(warning.clone()) {
                log::warn!("{warning}");
            }
        }
    }
}

pub(super) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
