//! What the scan of one scene found, in words for people.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use occlide::scan::{Clash, Findings, Row, Standing};

use crate::terminal::{self, count};

/// A cell of the table lists this many ranges of frames at most.
const MOST_RANGES: usize = 6;
const MOST_OTHER_CLIPS: usize = 2;

/// A clip's name, with its number where the model has several of that name.
pub fn clip_title(name: &str, occurrence: Option<u32>) -> String {
    match occurrence {
        Some(number) => format!("{name} ({number})"),
        None => name.into(),
    }
}

pub fn clip_of(clash: &Clash) -> String {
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

/// The frames of a clash as its clip's own file counts them, such as `18 to 31, worst 25, at 24 fps`, unless those are the scan's.
pub fn source_frames(clash: &Clash) -> Option<String> {
    let own = clash.source_frames?;
    let scanned = [clash.first_frame, clash.last_frame].map(i64::from);
    let run = match own.first == own.last {
        true => own.first.to_string(),
        false => format!("{} to {}, worst {},", own.first, own.last, own.worst),
    };
    ([own.first, own.last] != scanned)
        .then(|| format!("{run} at {} fps", (own.fps * 1e2).round() / 1e2))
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

pub fn kind(clash: &Clash) -> String {
    (clash.kind).map_or(String::new(), |kind| kind.to_string())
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
    let mut others = named.split_off(2);
    others.sort();
    others.dedup();
    others.join(", ")
}

/// The clips besides its lead's in which a row's fault comes, the worst first.
pub fn other_clips(row: &Row) -> String {
    let others = row.by_take().into_iter().skip(1);
    listed(
        others.map(|one| clip_of(one.lead)).collect(),
        MOST_OTHER_CLIPS,
    )
}

/// The rows that need a look, the minor ones, and those that only cross as in the rest pose.
pub fn sections(findings: &Findings) -> [Vec<Row<'_>>; 3] {
    let mut sections = [const { Vec::new() }; 3];
    for row in findings.rows() {
        let section = if row.lead.at_rest {
            2
        } else {
            usize::from(row.lead.minor)
        };
        sections[section].push(row);
    }
    sections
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
    if findings.clashes.iter().any(|clash| clash.event.is_some()) {
        let [faults, minor, _] = sections(findings);
        summary += &format!(": {} to look at", count(faults.len(), "event", "events"));
        if !minor.is_empty() {
            summary += &format!(" and {} minor", minor.len());
        }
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
    let [faults, minor, at_rest] = sections(findings);
    let faults = faults.iter().map(|row| {
        let (clash, [a, b]) = (row.lead, row.lead.labels(with_actors));
        let notes = caveat(clash).into_iter().chain(row.note());
        [
            severity(clash),
            kind(clash),
            Some(clip_of(clash))
                .filter(|_| !with_actors || !findings.clips.is_empty())
                .unwrap_or_default(),
            a,
            b,
            frames(row),
            (clash.worst_frame).map_or(String::new(), |frame| frame.to_string()),
            source_frames(clash).unwrap_or_default(),
            length(clash.depth),
            visible(clash),
            length(clash.size),
            standing(row).unwrap_or_default(),
            other_clips(row),
            other_parts(row, with_actors),
            Vec::from_iter(notes).join("; "),
        ]
    });
    let headings = [
        ">Severity",
        "Kind",
        "Clip",
        "A",
        "B",
        "Frames",
        ">Worst",
        "In its file",
        ">Depth",
        ">Visible",
        ">Size",
        "Baseline",
        "Also in",
        "Also",
        "Note",
    ];
    terminal::print_table(headings, faults)?;

    for (title, rows) in [
        (
            "These are minor, since they look like flesh or ground that gives:",
            minor,
        ),
        ("These cross in the rest pose, and get no worse:", at_rest),
    ] {
        if !rows.is_empty() {
            terminal::print(title)?;
        }
        let cells = rows.iter().map(|row| {
            let (clash, [a, b]) = (row.lead, row.lead.labels(with_actors));
            [
                a,
                b,
                row.by_take().len().to_string(),
                length(clash.depth),
                length(clash.size),
                standing(row).unwrap_or_default(),
                other_parts(row, with_actors),
                row.note().unwrap_or_default().into(),
            ]
        });
        let headings = [
            "A", "B", ">Clips", ">Depth", ">Size", "Baseline", "Also", "Note",
        ];
        terminal::print_table(headings, cells)?;
    }

    let untested = findings.untested.iter().map(|run| {
        let frames = frame_range(run.first_frame..=run.last_frame);
        [frames, clip_of(run), run.a.clone(), run.b.clone()]
    });
    terminal::print_table(["Untested frames", "Clip", "A", "B"], untested)
}
