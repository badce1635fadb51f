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

/// Refuses two files of a run that are one, since the later would replace the earlier. They need not exist yet.
pub fn require_distinct<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let mut seen = BTreeSet::new();
    // A pipe or a device is written to, and not replaced.
    for path in (paths.into_iter()).filter(|path| path.is_file() || !path.exists()) {
        let whole = std::path::absolute(path)?;
        let in_folder = || {
            Some(
                whole
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(whole.file_name()?),
            )
        };
        let real = whole.canonicalize().ok().or_else(in_folder);
        anyhow::ensure!(
            real.is_none_or(|real| seen.insert(real)),
            "{} is named for two purposes; give each a file of its own",
            path.display()
        );
    }
    Ok(())
}

/// The input that a path leads to, by any spelling, symbolic link or hard link.
pub(super) fn input_at(path: &Path) -> Option<PathBuf> {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let output = Some(open(path)?);
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    inputs.iter().find(|input| open(input) == output).cloned()
}
