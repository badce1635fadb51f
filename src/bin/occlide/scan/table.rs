//! What the scan of one scene found, in words for people.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use occlide::scan::{Clash, Findings, Standing, Take};

use crate::terminal::{self, count};

/// A cell of the table lists this many ranges of frames at most.
const MOST_RANGES: usize = 6;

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

/// What to call each side: a part, and its actor too if `with_actors`.
pub fn sides(clash: &Clash, with_actors: bool) -> [String; 2] {
    let actors = [&clash.a, &clash.b];
    [0, 1].map(|side| match clash.bones.first() {
        Some(bones) if with_actors => format!("{}: {}", actors[side], bones[side]),
        Some(bones) => bones[side].clone(),
        None if clash.contained.as_ref() == Some(actors[side]) => {
            format!("{} (inside)", actors[side])
        }
        None => actors[side].clone(),
    })
}

/// The time that shows a clash best: that of its worst frame, or of its touch between two frames.
pub fn worst_time(clash: &Clash, take: &Take) -> f64 {
    let in_frame = take.seconds(clash.worst_frame.unwrap_or(clash.first_frame));
    clash.between_frames.map_or(in_frame, |touch| touch.time)
}

pub fn frame_range(clash: &Clash) -> String {
    match clash.last_frame - clash.first_frame {
        0 => clash.first_frame.to_string(),
        _ => format!("{}-{}", clash.first_frame, clash.last_frame),
    }
}

/// The clashes of one pair of parts in one take. Between two actors, that is the pair that crosses most.
pub struct Row<'a> {
    /// By time.
    pub clashes: Vec<&'a Clash>,
    pub largest: &'a Clash,
}

impl Row<'_> {
    pub fn frames(&self) -> String {
        let mut ranges: Vec<_> = self
            .clashes
            .iter()
            .take(MOST_RANGES)
            .map(|clash| frame_range(clash))
            .collect();
        if self.clashes.len() > MOST_RANGES {
            ranges.push(format!("and {} more", self.clashes.len() - MOST_RANGES));
        }
        ranges.join(", ")
    }

    pub fn size(&self) -> String {
        match self.largest.size {
            Some(size) if size > 0.0 && size < 1e-3 => format!("{size:.1e}"),
            Some(size) => format!("{size:.3}"),
            None => String::new(),
        }
    }

    pub fn note(&self) -> Option<&'static str> {
        let between_frames = self.largest.between_frames.map(|_| "between frames");
        between_frames.or(self.largest.spring_bones.then_some("spring bones"))
    }

    pub fn standing(&self) -> Option<Standing> {
        self.clashes.iter().filter_map(|clash| clash.baseline).max()
    }
}

/// The largest first.
pub fn rows(findings: &Findings) -> Vec<Row<'_>> {
    let mut rows = BTreeMap::new();
    for clash in &findings.clashes {
        let [a, b] = clash.actors;
        let parts = clash.nodes.first().filter(|_| a == b);
        let key = (clash.take, clash.actors, parts, clash.bones.first());
        let row = rows.entry(key).or_insert(Row {
            clashes: Vec::new(),
            largest: clash,
        });
        row.clashes.push(clash);
        if clash.size > row.largest.size {
            row.largest = clash;
        }
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    (rows.iter_mut()).for_each(|row| row.clashes.sort_by_key(|clash| clash.first_frame));
    let size = |row: &Row| row.largest.size.unwrap_or(0.0);
    rows.sort_by(|one, other| size(other).total_cmp(&size(one)));
    rows
}

/// Such as `3 clashes in 61 frames of 2 clips`.
pub fn summary(findings: &Findings) -> String {
    let mut summary = format!(
        "{} in {}",
        count(findings.clashes.len(), "clash", "clashes"),
        count(findings.frames as usize, "frame", "frames")
    );
    if !findings.clips.is_empty() {
        summary += &format!(" of {}", count(findings.clips.len(), "clip", "clips"));
    }
    if findings
        .clashes
        .iter()
        .any(|clash| clash.baseline.is_some())
    {
        summary += &format!(
            ", {} new or grown since the baseline",
            findings.failing().count()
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
    let rows = rows(findings).into_iter().map(|row| {
        let [a, b] = sides(row.largest, with_actors);
        [
            row.size(),
            Some(clip_of(row.largest))
                .filter(|_| !with_actors || !findings.clips.is_empty())
                .unwrap_or_default(),
            a,
            b,
            row.frames(),
            row.largest
                .worst_frame
                .map(|frame| frame.to_string())
                .unwrap_or_default(),
            (row.standing().map(|standing| standing.to_string())).unwrap_or_default(),
            row.note().unwrap_or_default().into(),
        ]
    });
    terminal::print_table(
        [
            ">Size", "Clip", "A", "B", "Frames", ">Worst", "Baseline", "Note",
        ],
        rows,
    )?;
    let untested = (findings.untested.iter())
        .map(|run| [frame_range(run), clip_of(run), run.a.clone(), run.b.clone()]);
    terminal::print_table(["Untested frames", "Clip", "A", "B"], untested)
}
