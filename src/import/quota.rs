//! How much a file may unpack to.
//!
//! A few bytes can ask for gigabytes: a compressed stream's header, an accessor that thousands of
//! primitives use, a mesh with thousands of instances. So each reader pays before it allocates.

use std::cell::Cell;

use crate::error::{Error, Result};

/// What any file may unpack to. The finished model takes as much again.
const BASE_BYTES: usize = 384 << 20;
/// What each byte of a file adds to that. Quantised data grows about this much.
const BYTES_PER_FILE_BYTE: usize = 8;

pub(super) struct Quota {
    allowed: Cell<usize>,
    spent: Cell<usize>,
}

impl Quota {
    pub fn for_file(bytes: usize) -> Self {
        let quota = Self {
            allowed: BASE_BYTES.into(),
            spent: 0.into(),
        };
        quota.add_file(bytes);
        quota
    }

    pub fn add_file(&self, bytes: usize) {
        let earned = bytes.saturating_mul(BYTES_PER_FILE_BYTE);
        self.allowed.update(|before| before.saturating_add(earned));
    }

    pub fn left(&self) -> usize {
        self.allowed.get() - self.spent.get()
    }

    /// Pays for `count` items of `size` bytes.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.check(count, size)?;
        self.spent.update(|before| before + count * size);
        Ok(())
    }

    /// Checks that they could be paid for.
    pub fn check(&self, count: usize, size: usize) -> Result<()> {
        match count.saturating_mul(size) <= self.left() {
            true => Ok(()),
            false => Err(self.exceeded()),
        }
    }

    pub fn exceeded(&self) -> Error {
        Error::Invalid(format!(
            "the model unpacks to more than {} MiB, which is the limit for a file of its size",
            self.allowed.get() >> 20
        ))
    }
}

/// A size from a file. One that does not fit `usize` stays too large for every later check.
pub(super) fn size(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
