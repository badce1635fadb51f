//! Reads a text file, up to a limit on its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

const MOST_TEXT_BYTES: u64 = 256 << 20;

/// It may be UTF-8, or UTF-16 with a byte order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::in_file(path, error))?;
    if bytes.len() as u64 > MOST_TEXT_BYTES {
        let cause = format!(
            "it is larger than the limit of {} MiB",
            MOST_TEXT_BYTES >> 20
        );
        return Err(Error::in_file(path, cause));
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let good = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = 1 + good.unwrap_or_default().matches('\n').count();
        let cause = format!(
            "line {line}: not {} text; save the file as UTF-8",
            encoding.name()
        );
        return Err(Error::in_file(path, cause));
    }
    Ok(text.into_owned())
}
