//! Keeps two programs from changing one file at once.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use same_file::Handle;

use super::interrupt;

/// Runs `work` while no other occlide does so for this path.
///
/// The file itself is replaced when it is written, so the lock is on a second one beside it.
pub fn locked<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let name = target.file_name().unwrap_or_default().display();
    let lock_path = target.with_file_name(format!(".{name}.lock"));
    let lock = || loop {
        let file = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&lock_path)?;
        file.lock()?;
        let held = Handle::from_file(file)?;
        // Its last holder may have removed it while we waited.
        if Handle::from_path(&lock_path).is_ok_and(|present| present == held) {
            return anyhow::Ok(held);
        }
    };
    let held = lock().with_context(|| format!("cannot write {}", path.display()))?;
    interrupt::deferred(|| {
        let result = work();
        // One that stays behind does no harm.
        let _ = fs::remove_file(&lock_path);
        drop(held);
        result
    })
}
