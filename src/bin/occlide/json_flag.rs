//! `--json` prints, though `--report` and `--junit` take a file. This tells whoever gives it one what to type.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use occlide::scene::is_scene_file;

use crate::terminal::printable;

/// What to say if the command line seems to give `--json` a file.
pub fn advice() -> Option<String> {
    let words = Vec::from_iter(env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let after_flag = (words.array_windows()).find_map(|[flag, file]| {
        let is_file = !file.starts_with('-') && is_scene_file(Path::new(file));
        (flag == "--json" && is_file).then_some(&**file)
    });
    let joined = words.iter().find_map(|word| word.strip_prefix("--json="));
    let file = printable(after_flag.or(joined)?);
    Some(format!(
        "--json takes no file, and prints to standard output; to write a file, use `--json > {file}`"
    ))
}

/// A scene file must be the only input. So among several, the one after `--json` was meant as an output.
pub fn refuse_file_among(inputs: &[PathBuf]) -> Result<()> {
    match advice().filter(|_| inputs.len() > 1) {
        Some(advice) => bail!(advice),
        None => Ok(()),
    }
}
