//! What a fix did about each event, in terms that an animator can follow in their own file.

use std::fmt;

use serde::Serialize;

use crate::scan::SourceFrames;

/// What became of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// Its parts no longer cross.
    Mended,
    /// It was taken on, and could not be mended within the limits. Nothing was changed for it.
    Left,
    /// It was not taken on: it is a fold or a grip, say, or a baseline accepts it.
    Spared,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Mended => "mended",
            Self::Left => "left",
            Self::Spared => "spared",
        })
    }
}

/// An event in one stretch of one clip, and what was done about it. Frames are those of the scan.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The scan's [number](crate::scan::Clash::event) for it. What shows only between the scan's frames has none.
    pub event: Option<u32>,
    /// The clip that the mended actor plays.
    pub clip: Option<String>,
    /// The parts that cross.
    pub bones: Vec<[String; 2]>,
    /// The first frame in which they do.
    pub first_frame: u32,
    /// The last.
    pub last_frame: u32,
    /// What became of it.
    pub outcome: Outcome,
    /// Why it was not mended, for people to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The largest first. A mended event has none if the turns for another have cleared it too.
    pub turns: Vec<Turn>,
    /// Whether the clip's first or last pose has changed, which a game's transitions may show.
    pub moves_ends: bool,
    /// The indices of its clashes in [`Findings::clashes`](crate::scan::Findings::clashes), the most severe first.
    #[serde(skip)]
    pub clashes: Vec<usize>,
    #[serde(skip)]
    pub(super) clip_index: Option<usize>,
}

impl Change {
    /// Leaves it after all, if it was mended.
    pub(super) fn withdraw(&mut self, reason: &str) {
        if self.outcome == Outcome::Mended {
            (self.outcome, self.reason) = (Outcome::Left, Some(reason.into()));
            (self.turns, self.moves_ends) = (Vec::new(), false);
        }
    }
}

/// How one bone was turned. The turn fades in from its first frame, and out to its last.
///
/// Its frames are those of the playing of the clip in which the clash starts, so some may lie outside the scan.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// The bone's name.
    pub bone: String,
    /// The most that it turns.
    pub degrees: f64,
    /// The unit axis of that turn, in the bone's own space.
    pub axis: [f64; 3],
    /// The frame of that turn.
    pub peak_frame: i64,
    /// The first frame in which it turns.
    pub first_frame: i64,
    /// The last. It is before the first if the turn runs across a loop's seam.
    pub last_frame: i64,
    /// The same three frames as the clip's own file counts them, if that has a frame rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_frames: Option<SourceFrames>,
}
