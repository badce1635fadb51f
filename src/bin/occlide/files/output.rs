//! An output file is checked before the work starts, and replaces an older one only once it is complete.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use occlide::scene::is_scene_file;
use tempfile::NamedTempFile;

use super::inputs::input_at;
use super::interrupt::{self, Interruptible};
use super::kind::Kind;

/// A path that could be written when it was checked.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    kind: Kind,
}

impl OutputFile {
    /// Fails if the path cannot be written, or must not be. It leaves nothing behind.
    ///
    /// Load the run's inputs first, so that they are known.
    pub fn check(path: &Path, kind: Kind) -> Result<Self> {
        let file = Self {
            path: path.into(),
            kind,
        };
        let check = || {
            let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            ensure!(!path.is_dir() && !names_folder, "it is a folder");
            file.check_nothing_is_lost()?;
            if path.is_file() {
                File::options().append(true).open(path)?;
            }
            if !file.is_device() {
                interrupt::deferred(|| file.temporary().map(drop))?;
            }
            Ok(())
        };
        check().with_context(|| file.cannot_write())?;
        Ok(file)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the whole file, or leaves the older one as it was.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill = |file: &File| {
            let mut writer = BufWriter::new(Interruptible(file));
            fill(&mut writer)?;
            anyhow::Ok(writer.flush()?)
        };
        let write = || {
            if self.is_device() {
                return fill(&File::create(&self.path)?);
            }
            // The window may have opened or saved a file since the first check.
            self.check_nothing_is_lost()?;
            interrupt::deferred(|| {
                let temporary = self.temporary()?;
                fill(temporary.as_file())?;
                (temporary.persist(self.target())).map_err(|failed| failed.error)?;
                Ok(())
            })
        };
        write().with_context(|| self.cannot_write())
    }

    fn check_nothing_is_lost(&self) -> Result<()> {
        // To save a scene over the file that it came from is what saving is for.
        let is_saved_back = |input: &PathBuf| self.kind == Kind::Scene && is_scene_file(input);
        if let Some(input) = input_at(&self.path).filter(|input| !is_saved_back(input)) {
            bail!("it would replace {}, which this run reads", input.display());
        }
        if self.path.is_file()
            && let Some(work) = self.kind.would_destroy(&self.path)?
        {
            bail!("it would replace {work}; give the output a name of its own");
        }
        Ok(())
    }

    /// A pipe or a device is written to, never replaced.
    fn is_device(&self) -> bool {
        self.path.exists() && !self.path.is_file()
    }

    /// A link stays a link: the file that it leads to is replaced.
    fn target(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    /// Beside the target, because only a rename within a file system is atomic.
    fn temporary(&self) -> Result<NamedTempFile> {
        let target = std::path::absolute(self.target())?;
        let folder = target.parent().context("it is a folder")?;
        ensure!(folder.is_dir(), "its folder does not exist");
        let mut builder = tempfile::Builder::new();
        let made = (builder.prefix(".occlide-")).make_in(folder, |path| File::create_new(path));
        Ok(made?)
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
