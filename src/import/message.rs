//! The wording of errors about a file's contents.

use std::fmt::Display;

use crate::error::{Error, Result};

pub(super) const ONLY_CLIPS: &str = "the model has no triangles: the file holds clips and no meshes; play it on a model with --animation";

/// Other crates' errors quote the file as it is, so this makes a cause one short, printable line.
pub(crate) fn invalid(cause: impl Display) -> Error {
    const MOST_CHARACTERS: usize = 1_000;
    let cause = cause.to_string();
    let printable = cause
        .chars()
        .map(|letter| if letter.is_control() { ' ' } else { letter });
    Error::Invalid(printable.take(MOST_CHARACTERS).collect())
}

/// Says where in the file an error lies.
pub(crate) trait Within<T> {
    fn within(self, place: impl Display) -> Result<T>;
}

impl<T> Within<T> for Result<T> {
    fn within(self, place: impl Display) -> Result<T> {
        self.map_err(|cause| match cause {
            // Another file is at fault, so the way that led to it says nothing.
            Error::File { .. } => cause,
            _ => invalid(format_args!("{place}: {cause}")),
        })
    }
}

/// Text from a file, fit for a message: in quotes, escaped, and cut if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 200;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
