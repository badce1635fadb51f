//! What a fix did, in words for people.

use anyhow::Result;
use occlide::fix::{Change, Fixed, Outcome, Turn};
use occlide::scan::Findings;

use crate::scan::table::{frame_range, listed};
use crate::terminal::{self, count};

/// People are told of the turns of this many degrees. The JSON has all.
const LEAST_DEGREES: f64 = 0.5;
const MOST_PAIRS: usize = 2;

pub fn with_outcome(fixed: &Fixed, outcome: Outcome) -> impl Iterator<Item = &Change> {
    (fixed.changes.iter()).filter(move |change| change.outcome == outcome)
}

pub fn summary(fixed: &Fixed, findings: &Findings) -> String {
    let [mended, left, spared] = [Outcome::Mended, Outcome::Left, Outcome::Spared]
        .map(|outcome| with_outcome(fixed, outcome).count());
    let frames = count(findings.frames as usize, "frame", "frames");
    let taken = match mended + left {
        0 if spared == 0 => return format!("Nothing to mend: there is no clash in {frames}"),
        0 => "Nothing to mend".into(),
        all => format!("Mended {mended} of {}", count(all, "clash", "clashes")),
    };
    match spared {
        0 => format!("{taken} in {frames}"),
        _ => format!("{taken} in {frames}, and {spared} not taken on"),
    }
}

pub fn parts(change: &Change) -> String {
    listed(
        change
            .bones
            .iter()
            .map(|[a, b]| format!("{a} × {b}"))
            .collect(),
        MOST_PAIRS,
    )
}

pub fn frames(change: &Change) -> String {
    frame_range(change.first_frame..=change.last_frame)
}

pub fn event(change: &Change) -> String {
    change.event.map_or("-".into(), |event| event.to_string())
}

/// The largest, and any other that is worth making by hand.
pub fn notable_turns(change: &Change) -> impl Iterator<Item = &Turn> {
    let all = change.turns.iter().enumerate();
    all.filter_map(|(rank, turn)| (rank == 0 || turn.degrees >= LEAST_DEGREES).then_some(turn))
}

/// Such as `forearm.R 12°, hand.R 3°`.
#[cfg(feature = "demo")]
pub fn turns_in_short(change: &Change) -> String {
    let turns = notable_turns(change).map(|turn| format!("{} {:.1}°", turn.bone, turn.degrees));
    listed(turns.collect(), 3)
}

/// A turn's bone, degrees, axis, frames, peak, and its frames in the clip's own file where those differ.
pub fn cells(turn: &Turn) -> [String; 6] {
    let [x, y, z] = turn.axis.map(|part| (part * 1e2).round() / 1e2 + 0.0);
    let scanned = [turn.first_frame, turn.peak_frame, turn.last_frame];
    let own = (turn.source_frames).filter(|own| [own.first, own.worst, own.last] != scanned);
    [
        turn.bone.clone(),
        format!("{:.1}°", turn.degrees),
        format!("{x:5.2} {y:5.2} {z:5.2}"),
        format!("{} to {}", turn.first_frame, turn.last_frame),
        turn.peak_frame.to_string(),
        own.map_or(String::new(), |own| {
            format!(
                "{} to {}, peak {}, at {} fps",
                own.first,
                own.last,
                own.worst,
                (own.fps * 1e2).round() / 1e2
            )
        }),
    ]
}

pub fn note(change: &Change) -> Option<&'static str> {
    let is_cleared = change.outcome == Outcome::Mended && change.turns.is_empty();
    (is_cleared.then_some("cleared by the turns for another clash")).or(change
        .moves_ends
        .then_some("the first or last pose changes; --pin-ends keeps it"))
}

pub fn print(fixed: &Fixed, findings: &Findings) -> Result<()> {
    terminal::print(summary(fixed, findings))?;
    for change in with_outcome(fixed, Outcome::Mended) {
        let clip = change.clip.as_deref().unwrap_or_default();
        let note = note(change).map_or(String::new(), |note| format!(" ({note})"));
        let event = change
            .event
            .map_or("Between frames".into(), |event| format!("Event {event}"));
        terminal::print(format!(
            "{event}, {clip}, frames {}: {}{note}",
            frames(change),
            parts(change)
        ))?;
        let headings = [
            "Bone",
            ">Turn",
            "About its own X Y Z",
            "Frames",
            ">Peak",
            "In its file",
        ];
        terminal::print_table(headings, notable_turns(change).map(cells))?;
    }
    for (outcome, title) in [
        (Outcome::Left, "Left as it was:"),
        (Outcome::Spared, "Not taken on:"),
    ] {
        let mut changes = with_outcome(fixed, outcome).peekable();
        if changes.peek().is_some() {
            terminal::print(title)?;
        }
        let rows = changes.map(|change| {
            let [clip, reason] =
                [&change.clip, &change.reason].map(|text| text.clone().unwrap_or_default());
            [event(change), clip, parts(change), frames(change), reason]
        });
        terminal::print_table([">Event", "Clip", "Parts", "Frames", "Why"], rows)?;
    }
    Ok(())
}
