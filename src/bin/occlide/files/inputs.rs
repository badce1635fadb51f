//! The files that this run reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

/// The window adds to it from its loading threads, for as long as it runs.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// From now on, no output may replace these files.
pub fn protect(paths: impl IntoIterator<Item = impl AsRef<Path>>) {
    let mut inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.extend(paths.into_iter().map(|path| path.as_ref().into()));
}

/// The input that a path leads to, by any spelling, symbolic link or hard link.
pub(super) fn input_at(path: &Path) -> Option<PathBuf> {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let output = Some(open(path)?);
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.iter().find(|input| open(input) == output).cloned()
}
