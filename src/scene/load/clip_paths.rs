//! From an entry of `animations` to files. It may be a file, a folder or a glob.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::scene::schema::{builtin_name, is_glob};
use crate::{ClipFile, limits};

const EXTENSIONS: [&str; 4] = ["fbx", "glb", "gltf", "vrma"];

/// The files that an entry of `animations` stands for.
pub fn clip_files(entry: &Path) -> Result<Vec<PathBuf>> {
    Ok(search(entry)?.unwrap_or_else(|| vec![entry.into()]))
}

/// The clips of a file or of a `builtin:` name.
pub fn open_clips(path: &Path) -> Result<ClipFile> {
    match builtin_name(path) {
        Some("range") => ClipFile::range_of_motion(),
        Some(_) => Err(Error::in_file(
            path,
            "there is no such built-in clip; try builtin:range",
        )),
        None => ClipFile::load(path),
    }
}

/// Whether a path can only be meant as an entry of `animations`: a folder, or clips with no mesh.
pub fn holds_only_clips(path: &Path) -> bool {
    path.is_dir()
        || open_clips(path).is_ok_and(|file| !file.has_meshes() && !file.clips().is_empty())
}

/// The clip files that a folder holds or a glob matches, by name. `None` if the entry is one file.
pub(super) fn search(entry: &Path) -> Result<Option<Vec<PathBuf>>> {
    if builtin_name(entry).is_some() || (entry.exists() && !entry.is_dir()) {
        return Ok(None);
    }
    // The part that exists is no pattern, even if a folder's name has brackets.
    let folder = entry
        .ancestors()
        .find(|folder| folder.is_dir())
        .unwrap_or(Path::new(""));
    let rest = entry
        .strip_prefix(folder)
        .unwrap_or(entry)
        .to_string_lossy();
    let rest = match &*rest {
        "" => "*",
        rest if is_glob(Path::new(rest)) => rest,
        _ => return Ok(None),
    };
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(rest);
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: false,
    };
    let matches = glob::glob_with(&pattern.to_string_lossy(), options)
        .map_err(|error| Error::in_file(entry, format!("it is not a glob: {}", error.msg)))?;
    let mut files = Vec::new();
    for path in matches {
        let path = path.map_err(|error| Error::in_file(entry, error))?;
        if is_clip_file(&path, folder) {
            files.push(path);
            limits::check("clip files", files.len(), limits::CLIP_FILES)
                .map_err(|error| Error::in_file(entry, error))?;
        }
    }
    match files.is_empty() {
        true => Err(Error::in_file(
            entry,
            "no .fbx, .glb, .gltf or .vrma file is there",
        )),
        false => Ok(Some(files)),
    }
}

fn is_clip_file(path: &Path, folder: &Path) -> bool {
    // macOS leaves a `._walk.fbx` beside each file on a shared drive.
    let mut names = path.strip_prefix(folder).unwrap_or(path).components();
    let is_hidden = names.any(
        |name| matches!(name, Component::Normal(name) if name.as_encoded_bytes().starts_with(b".")),
    );
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        && !is_hidden
        && !path.is_dir()
}
