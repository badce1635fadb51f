//! Keeps a submission short of a driver's watchdog: Windows resets a GPU that spends 2 s on one.
//!
//! Work is counted before it runs. Its unit is a triangle that is drawn, an item for which a list
//! has room, or [`PIXELS_PER_UNIT`] pixels of a view.

use std::ops::Range;

use super::pass::Pass;
use super::settings::Settings;

pub(crate) const PIXELS_PER_UNIT: u64 = 16;
const SUBMISSION_WORK: u64 = 1 << 25;
/// Cutting a frame costs little, but leaving pairs untested is a last resort. So a frame that cannot
/// be cut may have the work of this many submissions.
const UNCUT_SUBMISSIONS: u64 = 8;

/// How much work a frame may have.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub of_submission: u64,
    /// A frame in a host's command buffer cannot be cut into several submissions.
    can_cut: bool,
}

impl Budget {
    pub(crate) fn new(settings: &Settings, can_cut: bool) -> Self {
        Self {
            of_submission: (settings.diagnostics.submission_work).unwrap_or(SUBMISSION_WORK),
            can_cut,
        }
    }

    pub(crate) fn of_frame(self) -> u64 {
        if self.can_cut {
            u64::MAX
        } else {
            self.of_submission.saturating_mul(UNCUT_SUBMISSIONS)
        }
    }

    /// The passes of each of a frame's submissions.
    pub(crate) fn cut(self, passes: &[Pass]) -> Vec<Range<usize>> {
        let most = if self.can_cut {
            self.of_submission
        } else {
            u64::MAX
        };
        runs_within(most, 0..passes.len(), |index| passes[index].work())
    }
}

/// Cuts a range into one or more runs. Only a run in which one index has all the work has more than `most`.
pub(crate) fn runs_within(
    most: u64,
    indices: Range<usize>,
    work_of: impl Fn(usize) -> u64,
) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut sum) = (Vec::new(), indices.start, 0_u64);
    for index in indices.clone() {
        let work = work_of(index);
        if sum > 0 && work > 0 && sum + work > most {
            runs.push(start..index);
            (start, sum) = (index, 0);
        }
        sum += work;
    }
    runs.push(start..indices.end);
    runs
}
