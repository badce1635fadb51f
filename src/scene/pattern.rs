//! Glob patterns for the names of meshes, bones and clips.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};

use crate::error::{Error, Result};

/// A glob: `*`, `?`, `[a-z]` and `{one,other}`. It also matches a name that is spelt just like it.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    glob: GlobSet,
}

impl Pattern {
    /// Whether it matches the whole of a name. Case counts.
    pub fn matches(&self, name: &str) -> bool {
        self.text == name || self.glob.is_match(name)
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// A question for the user, which offers the first of some names that it would match but for case.
    pub(crate) fn suggestion<'a>(
        &self,
        mut names: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let lowered: Self = self.text.to_lowercase().parse().ok()?;
        let name = names.find(|name| lowered.matches(&name.to_lowercase()))?;
        Some(format!(" (case counts: did you mean {name:?}?)"))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A set, because a lone glob panics where its regular expression grows too large.
        let glob = (GlobBuilder::new(text).backslash_escape(true).build())
            .and_then(|glob| GlobSet::builder().add(glob).build())
            .map_err(|error| Error::Invalid(format!("{text:?} is not a glob: {}", error.kind())))?;
        Ok(Self {
            text: text.into(),
            glob,
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.text)
    }
}

/// Refuses the first pattern of a flag that matches none of the names, and lists some of them.
pub(crate) fn require_matches(
    flag: &str,
    patterns: &[Pattern],
    kind: &str,
    names: &[&str],
) -> Result<()> {
    const MOST_LISTED: usize = 60;
    let is_unmatched = |pattern: &&Pattern| !names.iter().any(|name| pattern.matches(name));
    let Some(pattern) = patterns.iter().find(is_unmatched) else {
        return Ok(());
    };
    let suggestion = (pattern.suggestion(names.iter().copied())).unwrap_or_default();
    let mut seen = HashSet::new();
    let mut known = names.to_vec();
    known.retain(|&name| seen.insert(name));
    if known.len() > MOST_LISTED {
        known.splice(MOST_LISTED.., ["and more, which `occlide info` lists"]);
    } else if known.is_empty() {
        known.push("none");
    }
    Err(Error::Invalid(format!(
        "{flag} {pattern} matches no {kind}{suggestion}; there are: {}",
        known.join(", ")
    )))
}
