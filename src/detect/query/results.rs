//! The one list in which sweeps, distances and depths reach the CPU.

use crate::detect::frame::readback::PastFrame;
use crate::detect::resources::constants::{HOW_DEEP, WHEN};
use crate::detect::resources::records::Meeting;

/// The best meeting of each pair for each question, with the pair. A later round or batch may have beaten others.
pub(crate) fn winners(meetings: Vec<Meeting>, frame: &PastFrame) -> Vec<(u32, Meeting)> {
    let pair_of = |meeting: &Meeting| match meeting.question {
        WHEN => frame.legs[meeting.subject as usize].pair as u32,
        _ => meeting.subject,
    };
    let meetings = meetings.into_iter();
    let mut meetings = Vec::from_iter(meetings.map(|meeting| (pair_of(&meeting), meeting)));
    meetings.sort_by_cached_key(|&(pair, meeting)| {
        let rank = if meeting.question == HOW_DEEP {
            !meeting.rank
        } else {
            meeting.rank
        };
        // The order in which invocations ran must not decide between equal ranks.
        let place: [u32; 3] = bytemuck::cast(meeting.start);
        (
            pair,
            meeting.question,
            rank,
            place,
            meeting.subject,
            meeting.triangle_a,
            meeting.triangle_b,
        )
    });
    meetings.dedup_by_key(|&mut (pair, meeting)| (pair, meeting.question));
    meetings
}
