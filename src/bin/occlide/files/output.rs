//! An output file is checked before the work starts, and replaces an older one only once it is complete.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::inputs::input_at;
use super::interrupt::{self, Interruptible};
use super::kind::{Authored, Kind};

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

    /// The same, for a flag that may be left out.
    pub fn check_if_given(path: Option<&Path>, kind: Kind) -> Result<Option<Self>> {
        path.map(|path| Self::check(path, kind)).transpose()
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
                if let Ok(older) = fs::metadata(&self.path) {
                    temporary.as_file().set_permissions(older.permissions())?;
                }
                fill(temporary.as_file())?;
                (temporary.persist(self.target())).map_err(|failed| failed.error)?;
                Ok(())
            })
        };
        write().with_context(|| self.cannot_write())
    }

    fn check_nothing_is_lost(&self) -> Result<()> {
        let is_empty_baseline = || {
            self.kind == Kind::Baseline && self.path.metadata().is_ok_and(|file| file.len() == 0)
        };
        if !self.path.is_file() || is_empty_baseline() {
            return Ok(());
        }
        match (self.kind.would_destroy(&self.path)?, input_at(&self.path)) {
            // To save a scene over the file that it came from is what saving is for.
            (Some(Authored::Scene), _) if self.kind == Kind::Scene => Ok(()),
            (Some(Authored::Baseline), _) if self.kind == Kind::Baseline => Ok(()),
            (_, Some(input)) => bail!("it would replace {}, which this run reads", input.display()),
            // A model that was written before looks like any other.
            (Some(Authored::Model), None) if self.kind == Kind::Model => Ok(()),
            (Some(work), None) => bail!(
                "it would replace {}; give the output a name of its own",
                work.name()
            ),
            (None, None) => Ok(()),
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::protect;

    #[test]
    fn a_saved_scene_replaces_a_scene_and_nothing_that_it_is_made_of() {
        let folder = tempfile::tempdir().unwrap();
        for (name, content, is_read, is_replaced) in [
            ("open.json", r#"{"actors": []}"#, true, true),
            ("other.json", r#"{"actors": []}"#, false, true),
            ("buffer.txt", "corners", true, false),
            ("model.json", r#"{"asset": {}}"#, false, false),
        ] {
            let path = folder.path().join(name);
            fs::write(&path, content).unwrap();
            protect(is_read.then_some(&path));
            let file = OutputFile::check(&path, Kind::Scene);
            let saved = file.and_then(|file| file.write(|out| Ok(out.write_all(b"new")?)));
            let wanted = if is_replaced { "new" } else { content };
            assert_eq!(saved.is_ok(), is_replaced, "{name}");
            assert_eq!(fs::read_to_string(&path).unwrap(), wanted);
        }
    }

    #[test]
    fn a_file_that_becomes_an_input_after_the_check_is_spared() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("skin.png");
        fs::write(&path, b"\x89PNG").unwrap();
        let file = OutputFile::check(&path, Kind::Picture).unwrap();
        protect([&path]);
        assert!(file.write(|_| Ok(())).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"\x89PNG");
    }
}
