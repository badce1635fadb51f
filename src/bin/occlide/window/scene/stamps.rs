//! What some files were like at one moment, by which a later change is noticed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use occlide::scene::clip_files;

/// The files that count in a folder: those without which a scene may fail to load.
const EXTENSIONS: [&str; 6] = ["bin", "fbx", "glb", "gltf", "vrm", "vrma"];

/// The name, time of writing and length of each file that a path stands for. A missing file has none.
type Stamp = Vec<(PathBuf, SystemTime, u64)>;

/// By the path of a file, a folder or a glob. Each step of the history holds a copy, so they are shared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamps(Arc<BTreeMap<PathBuf, Stamp>>);

impl Stamps {
    /// Looks at the disk, which may be slow.
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut stamps = BTreeMap::new();
        for path in paths {
            (stamps.entry(path.as_ref().into())).or_insert_with(|| stamp(path.as_ref()));
        }
        Self(stamps.into())
    }

    /// For files that have been read since `start`. One that was written meanwhile will count as changed.
    pub fn read_since(mut self, start: SystemTime) -> Self {
        let meanwhile = start..=SystemTime::now();
        for stamp in Arc::make_mut(&mut self.0).values_mut() {
            stamp.retain(|(_, written, _)| !meanwhile.contains(written));
        }
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    /// Adds those of the paths that it lacks.
    pub fn add(&mut self, other: &Self) {
        let own = Arc::make_mut(&mut self.0);
        for (path, stamp) in other.0.iter() {
            own.entry(path.clone()).or_insert_with(|| stamp.clone());
        }
    }

    /// Those of its paths that a later look has found otherwise.
    pub fn changes<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = &'a Path> {
        let has_changed =
            |(path, then): &(&PathBuf, &Stamp)| later.0.get(*path).is_some_and(|now| now != *then);
        self.0.iter().filter(has_changed).map(|(path, _)| &**path)
    }

    /// Looks at the disk again.
    pub fn are_outdated(&self) -> bool {
        *self != Self::of(self.paths())
    }
}

fn stamp(path: &Path) -> Stamp {
    let files = match fs::read_dir(path) {
        Ok(entries) => Vec::from_iter(
            entries
                .flatten()
                .map(|one| one.path())
                .filter(|file| counts(file)),
        ),
        Err(_) => clip_files(path).unwrap_or_default(),
    };
    let describe = |file: PathBuf| {
        // A pipe is read once, and cannot be read again.
        let metadata = file.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((file, metadata.modified().ok()?, metadata.len()))
    };
    let mut stamp = Vec::from_iter(files.into_iter().filter_map(describe));
    stamp.sort();
    stamp
}

fn counts(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    (EXTENSIONS.iter()).any(|known| extension.eq_ignore_ascii_case(known))
}
