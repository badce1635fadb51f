//! The files and the moments that a scan's actors were played from. Names alone do not tell
//! `lod/hero.glb` from `hero.glb`, or one `idle.fbx` from another.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use relative_path::PathExt;

use crate::Model;
use crate::scene::{BUILTIN_PREFIX, Scene};

/// By the actors' names. There are none in findings that were only read from JSON.
#[derive(Clone, Default)]
pub(crate) struct Sources(Arc<HashMap<String, ActorSource>>);

struct ActorSource {
    file: PathBuf,
    bone_map: Option<PathBuf>,
    model: Model,
    clip: Option<usize>,
    time: f64,
}

/// A clip that was scanned by itself.
#[derive(Clone, Copy)]
pub(crate) struct ChosenClip<'a> {
    pub name: &'a str,
    /// Among the clips of that name, from 0.
    pub place: usize,
    pub wraps: bool,
}

impl Sources {
    pub fn of(scene: &Scene) -> Self {
        let sources = scene
            .actors
            .iter()
            .zip(&scene.file.actors)
            .map(|(actor, spec)| {
                let source = ActorSource {
                    file: spec.model.clone(),
                    bone_map: spec.bone_map.clone(),
                    model: actor.model.clone(),
                    clip: actor.clip,
                    time: actor.time,
                };
                (actor.name.clone(), source)
            });
        Self(Arc::new(sources.collect()))
    }

    /// A checksum of what two actors play. Paths count from `folder`, so that it holds in any checkout.
    pub fn checksum(
        &self,
        [a, b]: [&str; 2],
        chosen: Option<ChosenClip>,
        folder: &Path,
    ) -> Option<String> {
        let first = self.0.get(a)?;
        // A chosen clip plays from its start.
        let start = chosen.map_or(0.0, |_| first.time);
        let played = [first, self.0.get(b).unwrap_or(first)].map(|source| {
            let clips = source.model.clips();
            let own = chosen.and_then(|chosen| {
                let mut same_named = clips.iter().filter(|clip| clip.name() == chosen.name);
                same_named
                    .clone()
                    .nth(chosen.place)
                    .or_else(|| same_named.next())
            });
            let clip = own.or_else(|| clips.get(source.clip?));
            let added = clip.and_then(|clip| clip.file());
            let files = [
                Some(&*source.file),
                added,
                added.and(source.bone_map.as_deref()),
            ];
            let files = files.map(|file| file.map(|file| path_from(file, folder)));
            (files, clip.map(|clip| clip.name()), source.time - start)
        });
        let text = serde_json::to_vec(&(played, chosen.is_some_and(|chosen| chosen.wraps))).ok()?;
        Some(format!("{:08x}", crc32fast::hash(&text)))
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Sources").finish_non_exhaustive()
    }
}

/// The relative path from a folder to a file, with links resolved.
fn path_from(file: &Path, folder: &Path) -> String {
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let way = || {
        let file = real(file.parent()?)?.join(file.file_name()?);
        file.relative_to(real(folder)?).ok()
    };
    let given = file.to_string_lossy();
    let way = way().filter(|_| !given.starts_with(BUILTIN_PREFIX));
    way.map_or_else(|| given.into(), |way| way.into_string())
}
