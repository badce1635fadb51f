//! What the scan of one scene found, in words for people.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use occlide::scan::{Clash, Findings, Row, Standing};

use crate::terminal::{self, count};

/// A cell of the table lists this many ranges of frames at most.
const MOST_RANGES: usize = 6;
const MOST_OTHER_PARTS: usize = 2;

/// A clip's name, with its number where the model has several of that name.
pub fn clip_title(name: &str, occurrence: Option<u32>) -> String {
    match occurrence {
        Some(number) => format!("{name} ({number})"),
        None => name.into(),
    }
}

fn clip_of(clash: &Clash) -> String {
    clip_title(
        clash.clip.as_deref().unwrap_or_default(),
        clash.clip_occurrence,
    )
}

pub fn frame_range(frames: RangeInclusive<u32>) -> String {
    match frames.into_inner() {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    }
}

/// The first few of some items, and how many more there are.
pub fn listed(items: Vec<String>, most: usize) -> String {
    match items.len().checked_sub(most) {
        None | Some(0) => items.join(", "),
        Some(more) => format!("{}, and {more} more", items[..most].join(", ")),
    }
}

pub fn frames(row: &Row) -> String {
    listed(
        row.frames().into_iter().map(frame_range).collect(),
        MOST_RANGES,
    )
}

/// A size or a depth.
pub fn length(length: Option<f64>) -> String {
    match length {
        Some(length) if length > 0.0 && length < 1e-3 => format!("{length:.1e}"),
        Some(length) => format!("{length:.3}"),
        None => String::new(),
    }
}

pub fn severity(clash: &Clash) -> String {
    (clash.severity).map_or(String::new(), |severity| format!("{severity:.1}"))
}

pub fn visible(clash: &Clash) -> String {
    (clash.visible).map_or(String::new(), |share| format!("{:.0}%", 100.0 * share))
}

/// How a row compares with a baseline, such as `known` or `grown: depth 0.020 to 0.090`.
pub fn standing(row: &Row) -> Option<String> {
    let standing = row.standing()?;
    Some(match growth(row).filter(|_| standing == Standing::Grown) {
        Some(growth) => format!("{standing}: {growth}"),
        None => standing.to_string(),
    })
}

/// What has grown, of a row's first clash that has any.
pub fn growth(row: &Row) -> Option<String> {
    let mut clashes = std::iter::once(&row.lead).chain(&row.clashes);
    let growths = clashes
        .find(|clash| !clash.grown.is_empty())?
        .grown
        .iter()
        .map(|one| {
            let [was, now] = [one.was, one.now].map(|number| length(Some(number)));
            format!("{} {was} to {now}", one.figure)
        });
    Some(Vec::from_iter(growths).join(", "))
}

/// Why a row may matter less than it seems to.
pub fn caveat(clash: &Clash) -> Option<&'static str> {
    let between_frames = clash.between_frames.map(|_| "between frames");
    between_frames.or(clash.spring_bones.then_some("spring bones"))
}

/// The parts of a row's event besides the two that name it.
pub fn other_parts(row: &Row, with_actors: bool) -> String {
    let mut named = row.lead.labels(with_actors).to_vec();
    for label in row
        .clashes
        .iter()
        .flat_map(|clash| clash.labels(with_actors))
    {
        if !named.contains(&label) {
            named.push(label);
        }
    }
    // Two actors have one clash at a time, however many of their meshes meet in it.
    for clash in row
        .clashes
        .iter()
        .filter(|clash| clash.actors[0] != clash.actors[1])
    {
        named.extend(
            clash
                .meshes
                .iter()
                .skip(1)
                .map(|[one, other]| format!("{one} × {other}")),
        );
    }
    listed(named.split_off(2), MOST_OTHER_PARTS)
}

/// The rows that need a look, and then those that only cross as in the rest pose. These come again
/// in every clip, so those of the same parts are put together.
pub fn rows(findings: &Findings) -> (Vec<Row<'_>>, Vec<Vec<Row<'_>>>) {
    let (at_rest, faults): (Vec<_>, _) =
        (findings.rows().into_iter()).partition(|row| row.lead.at_rest);
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<Row>> = Vec::new();
    for row in at_rest {
        let place = places.entry((row.lead.actors, &row.lead.nodes));
        let place = *place.or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    (faults, groups)
}

/// Such as `3 clashes in 61 frames of 2 clips: 1 event to look at`.
pub fn summary(findings: &Findings) -> String {
    let mut summary = format!(
        "{} in {}",
        count(findings.clashes.len(), "clash", "clashes"),
        count(findings.frames as usize, "frame", "frames")
    );
    if !findings.clips.is_empty() {
        summary += &format!(" of {}", count(findings.clips.len(), "clip", "clips"));
    }
    let events = BTreeSet::from_iter(
        (findings.clashes.iter().filter(|clash| !clash.at_rest)).filter_map(|clash| clash.event),
    );
    if findings.clashes.iter().any(|clash| clash.event.is_some()) {
        summary += &format!(": {} to look at", count(events.len(), "event", "events"));
    }
    if findings
        .clashes
        .iter()
        .any(|clash| clash.baseline.is_some())
    {
        summary += &format!(
            ", with {} new or grown since the baseline",
            count(findings.failing().count(), "clash", "clashes")
        );
    }
    if !findings.untested.is_empty() {
        summary += ", and some frames are untested";
    }
    summary
}

pub fn print(findings: &Findings, heading: &str, with_actors: bool, time: Duration) -> Result<()> {
    let speed = findings.frames as f64 / time.as_secs_f64().max(1e-9);
    terminal::print(format!(
        "{heading}{} ({}, {speed:.0} frames a second)",
        summary(findings),
        findings.method
    ))?;
    let (faults, at_rest) = rows(findings);
    let faults = faults.iter().map(|row| {
        let (clash, [a, b]) = (row.lead, row.lead.labels(with_actors));
        let notes = caveat(clash).into_iter().chain(row.note());
        [
            severity(clash),
            Some(clip_of(clash))
                .filter(|_| !with_actors || !findings.clips.is_empty())
                .unwrap_or_default(),
            a,
            b,
            frames(row),
            (clash.worst_frame).map_or(String::new(), |frame| frame.to_string()),
            length(clash.depth),
            visible(clash),
            length(clash.size),
            standing(row).unwrap_or_default(),
            other_parts(row, with_actors),
            Vec::from_iter(notes).join("; "),
        ]
    });
    let headings = [
        ">Severity",
        "Clip",
        "A",
        "B",
        "Frames",
        ">Worst",
        ">Depth",
        ">Visible",
        ">Size",
        "Baseline",
        "Also",
        "Note",
    ];
    terminal::print_table(headings, faults)?;

    if !at_rest.is_empty() {
        terminal::print("These cross in the rest pose, and get no worse:")?;
    }
    let at_rest = at_rest.iter().map(|rows| {
        let (clash, [a, b]) = (rows[0].lead, rows[0].lead.labels(with_actors));
        let takes = BTreeSet::from_iter(rows.iter().map(|row| row.lead.take));
        [
            a,
            b,
            takes.len().to_string(),
            length(clash.depth),
            length(clash.size),
            (rows
                .iter()
                .max_by_key(|row| row.standing())
                .and_then(standing))
            .unwrap_or_default(),
            rows.iter().find_map(Row::note).unwrap_or_default().into(),
        ]
    });
    terminal::print_table(
        ["A", "B", ">Clips", ">Depth", ">Size", "Baseline", "Note"],
        at_rest,
    )?;

    let untested = findings.untested.iter().map(|run| {
        let frames = frame_range(run.first_frame..=run.last_frame);
        [frames, clip_of(run), run.a.clone(), run.b.clone()]
    });
    terminal::print_table(["Untested frames", "Clip", "A", "B"], untested)
}
