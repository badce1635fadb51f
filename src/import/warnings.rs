//! The faults of a file that do not stop it from loading.

use std::cell::RefCell;
use std::fmt::Display;

use crate::error::Result;

/// More than anybody reads.
const MOST_WARNINGS: usize = 32;

/// One line for each kind of fault, however often it occurs.
#[derive(Default)]
pub(crate) struct Warnings(RefCell<Vec<Tally>>);

struct Tally {
    kind: String,
    first: String,
    /// How many others of its kind there were.
    others: usize,
}

impl Warnings {
    pub fn add(&self, warning: impl Display) {
        let warning = warning.to_string();
        self.count(warning.clone(), warning);
    }

    /// Warns about a part of the file, or about one of several files.
    pub fn add_about(&self, subject: impl Display, fault: impl Display) {
        self.count(fault.to_string(), format!("{subject}: {fault}"));
    }

    /// Turns an error into a warning that `what` is left out.
    pub fn tolerate<T>(&self, what: impl Display, result: Result<T>) -> Option<T> {
        let warn = |error: crate::error::Error| {
            let error = error.to_string();
            // What comes before the cause is its place in the file.
            let cause = error.rsplit(": ").next().unwrap_or_default();
            self.count(
                format!("{what}: {cause}"),
                format!("left out {what}: {error}"),
            );
        };
        result.map_err(warn).ok()
    }

    fn count(&self, kind: String, first: String) {
        let mut tallies = self.0.borrow_mut();
        if let Some(tally) = tallies.iter_mut().find(|tally| tally.kind == kind) {
            tally.others += usize::from(tally.first != first);
        } else if tallies.len() <= MOST_WARNINGS {
            tallies.push(Tally {
                kind,
                first,
                others: 0,
            });
        }
    }

    pub fn take(&self) -> Vec<String> {
        let describe = |(index, Tally { first, others, .. })| match (index, others) {
            (MOST_WARNINGS, _) => "further warnings are left out".into(),
            (_, 0) => first,
            _ => format!("{first} (and {others} more like it)"),
        };
        self.0
            .take()
            .into_iter()
            .enumerate()
            .map(describe)
            .collect()
    }
}
