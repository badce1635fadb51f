//! Follows the URIs of buffers and images: to data in the URI, or to an ordinary file nearby.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::message::{Within, invalid, quoted};
use super::quota::size;
use crate::error::{Error, Result, require};
use crate::limits;

/// Bytes in one file.
const MOST_FILE_BYTES: usize = 2 << 30;

/// A repository cloned without Git LFS has such a pointer in place of each large file.
pub(super) const LFS_POINTER: &[u8] = b"version https://git-lfs";
pub(super) const LFS_ADVICE: &str =
    "it is a Git LFS pointer, not the file itself: run `git lfs pull`";

pub(super) enum Resource {
    Embedded(Vec<u8>),
    /// The path is canonical, so two URIs of one file are equal.
    File {
        path: PathBuf,
        length: usize,
    },
}

/// Where a model's relative URIs start. A model in memory has no folder.
#[derive(Clone, Copy)]
pub(super) struct Folder<'a>(pub Option<&'a Path>);

impl Folder<'_> {
    /// The files that these URIs lead to, each once.
    pub fn files(&self, uris: impl Iterator<Item = impl AsRef<str>>) -> Vec<PathBuf> {
        let uris = uris.filter(|uri| !uri.as_ref().starts_with("data:"));
        files_among(uris.map(|uri| self.find(uri.as_ref())))
    }

    pub fn find(&self, uri: &str) -> Result<Resource> {
        match uri.strip_prefix("data:") {
            Some(data) => decode_data(data).map(Resource::Embedded),
            None => self.find_path(&percent_decode_str(uri).decode_utf8_lossy()),
        }
    }

    /// As [`find`](Self::find), for a path that is no URI.
    pub fn find_path(&self, relative: &str) -> Result<Resource> {
        let relative = relative.replace('\\', "/");
        // This covers schemes, drive letters and network shares.
        let first_part = relative.split('/').next().unwrap_or_default();
        require!(
            !first_part.is_empty() && !first_part.contains(':'),
            "only paths relative to the model are followed"
        );
        let folder = (self.0).ok_or_else(|| invalid("a model in memory cannot refer to a file"))?;
        let path = folder.join(relative);
        let length = ordinary_length(&path)?;
        let path = path.canonicalize().map_err(invalid)?;
        Ok(Resource::File { path, length })
    }
}

impl Resource {
    pub fn length(&self) -> usize {
        match self {
            Self::Embedded(bytes) => bytes.len(),
            Self::File { length, .. } => *length,
        }
    }

    /// Reads no more of a file than its first `most` bytes.
    pub fn read(self, most: usize) -> Result<Vec<u8>> {
        match self {
            Self::Embedded(bytes) => Ok(bytes),
            Self::File { path, length } => {
                let mut bytes = Vec::with_capacity(length.min(most));
                let mut file = open(&path)?.0.take(length.min(most) as u64);
                file.read_to_end(&mut bytes).map_err(invalid)?;
                require!(!bytes.starts_with(LFS_POINTER), "{LFS_ADVICE}");
                Ok(bytes)
            }
        }
    }
}

/// The paths of those that were found and are files, each once.
pub(super) fn files_among(resources: impl Iterator<Item = Result<Resource>>) -> Vec<PathBuf> {
    let paths = resources.filter_map(|resource| match resource {
        Ok(Resource::File { path, .. }) => Some(path),
        _ => None,
    });
    BTreeSet::from_iter(paths).into_iter().collect()
}

/// Names the URI in an error from following it.
pub(super) fn blame<T>(uri: &str, result: Result<T>) -> Result<T> {
    if uri.starts_with("data:") {
        return result.within("its data URI");
    }
    let name = quoted(&percent_decode_str(uri).decode_utf8_lossy());
    result.map_err(|cause| Error::in_file(Path::new(&format!("its file {name}")), cause))
}

/// Opens an ordinary file, and gives its length.
pub(super) fn open(path: &Path) -> Result<(fs::File, usize)> {
    let length = ordinary_length(path)?;
    Ok((fs::File::open(path).map_err(unreadable)?, length))
}

/// Opening a pipe can block for ever, and a device can be endless, so this comes first.
fn ordinary_length(path: &Path) -> Result<usize> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    require!(!metadata.is_dir(), "it is a folder, not a file");
    require!(metadata.is_file(), "it is a device or a pipe, not a file");
    let length = size(metadata.len());
    limits::check("bytes in a file", length, MOST_FILE_BYTES)?;
    Ok(length)
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => invalid("no such file"),
        _ => invalid(format_args!("cannot open it: {error}")),
    }
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (media_type, payload) = data
        .split_once(',')
        .ok_or_else(|| invalid("it has no comma before its data"))?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !media_type.ends_with(";base64") {
        return Ok(bytes);
    }
    // Browsers skip the line breaks that some encoders add.
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    STANDARD_PAD_INDIFFERENT
        .decode(bytes)
        .map_err(invalid)
        .within("it is not valid base64")
}
