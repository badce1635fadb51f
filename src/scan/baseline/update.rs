//! Accepting clashes, and dropping the lines of those that have been mended.

use std::collections::BTreeMap;
use std::path::Path;

use super::coverage::Coverage;
use super::differences::inferred_flags;
use super::judge::{judge, matching_lines};
use super::line::{Line, Origin, Section};
use crate::scan::findings::{Clash, Findings, Standing};
use crate::scene::Scene;

/// A line stays as it is while its size and its depth are within these shares of the clash's. Another
/// device or another export moves them by less.
const NOISE: [f64; 2] = [0.03, 0.15];

/// What an update has done to the lines of a scene.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Changes {
    /// The clip and the parts of each new line.
    pub added: Vec<String>,
    /// How many lines have a new size, depth or duration.
    pub changed: usize,
    /// How many were found again, and stay as they were.
    pub kept: usize,
    /// How many stay because the scan could not have found them, for each reason.
    pub not_covered: BTreeMap<String, usize>,
    /// The clip, the parts and the note of each line that was found mended.
    pub dropped: Vec<String>,
}

/// What becomes of a clash that is new or has changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Accepted,
    LeftOut,
}

/// `folder` is the baseline's.
pub fn accept(
    section: &mut Section,
    folder: Option<&Path>,
    findings: &Findings,
    clashes: &[&Clash],
    note: &str,
) {
    let origin = begin(section, findings);
    for clash in clashes {
        let mut line = Line::new(clash, findings).tidied(&origin);
        line.source = line.source_in(findings, folder);
        let replaced = Vec::from_iter(section.lines.extract_if(.., |old| old.is_same_run(&line)));
        replaced.iter().for_each(|old| line.inherit(old));
        if !note.is_empty() {
            line.note = Some(note.into());
        }
        section.lines.push(line);
    }
    choose_heading(section, origin);
}

pub fn update(
    section: &mut Section,
    folder: Option<&Path>,
    scene: &Scene,
    findings: &Findings,
    unknown: Unknown,
) -> Changes {
    let origin = begin(section, findings);
    let mut changes = Changes::default();
    let mut coverage = Coverage::new(scene, findings, section.matched_scene.as_ref(), folder);
    let (mut covered, mut lines) = (Vec::new(), Vec::new());
    for line in std::mem::take(&mut section.lines) {
        match coverage.check(&line) {
            Ok(()) => covered.push(line),
            Err(reason) => {
                *changes.not_covered.entry(reason).or_default() += 1;
                lines.push(line);
            }
        }
    }
    let covers_all = lines.is_empty();
    // What the lines that stay have accepted already needs no second one.
    let mut judged = findings.clone();
    judge(&lines, scene, &mut judged);

    let now = Vec::from_iter((findings.clashes.iter()).map(|clash| Line::new(clash, findings)));
    let successors = successors(&covered, &now);
    let mut predecessors = vec![Vec::new(); now.len()];
    for (mut line, successors) in covered.into_iter().zip(successors) {
        match unknown {
            _ if successors.is_empty() => changes.dropped.push(describe(&line)),
            Unknown::Accepted => successors
                .iter()
                .for_each(|&successor| predecessors[successor].push(line.clone())),
            Unknown::LeftOut => {
                let before = line.bones.len();
                line.keep_bones_of(successors.iter().map(|&successor| &now[successor]));
                match line.bones.len() == before {
                    true => changes.kept += 1,
                    false => changes.changed += 1,
                }
                lines.push(line);
            }
        }
    }
    let accepted = now.into_iter().zip(predecessors).zip(&judged.clashes);
    for ((line, mut predecessors), clash) in accepted.filter(|_| unknown == Unknown::Accepted) {
        let mut line = line.tidied(&origin);
        line.source = line.source_in(findings, folder);
        let keeps_estimate =
            line.depth.is_none() && predecessors.iter().any(Line::has_estimated_depth);
        match &mut predecessors[..] {
            [] if clash.baseline == Some(Standing::Known) => continue,
            [] => changes.added.push(describe(&line)),
            [old] if is_alike(old, &line) => {
                changes.kept += 1;
                line = old.clone();
            }
            all => {
                changes.changed += 1;
                all.iter().for_each(|old| line.inherit(old));
                // `--no-rank` measures no depth, so the accepted one stays.
                line.depth =
                    (line.depth).or(all.iter().filter_map(|old| old.depth).reduce(f64::max));
            }
        }
        if covers_all {
            line.origin.clone_from(&origin);
        }
        line.origin.ranked_by_area = !keeps_estimate;
        lines.push(line);
    }
    section.lines = lines;
    choose_heading(section, origin);
    changes
}

/// Gives every line of a section its settings, and the section its scene's checksum. It returns this scan's origin.
fn begin(section: &mut Section, findings: &Findings) -> Origin {
    if section.origin.settings.is_none() {
        let mut flags = inferred_flags(section, findings);
        // Nothing says that the first scan was as narrow as this one.
        flags.retain(|flag, _| ["method", "fps", "from", "self", "floor"].contains(&flag.as_str()));
        for line in &mut section.lines {
            line.origin.settings.get_or_insert_with(|| flags.clone());
        }
    }
    let matched_scene = section.matched_scene.clone().unwrap_or_default();
    section.checksum = matched_scene.checksum.or(section.checksum.take());
    Origin {
        settings: Some(findings.settings.clone()),
        scene_file: matched_scene.scene_file,
        ranked_by_area: true,
    }
}

/// Gives the heading the origin of most lines, so that few need their own.
fn choose_heading(section: &mut Section, present: Origin) {
    let mut counts = vec![(&section.origin, 0)];
    for line in &section.lines {
        match counts
            .iter_mut()
            .find(|(origin, _)| **origin == line.origin)
        {
            Some((_, count)) => *count += 1,
            None => counts.push((&line.origin, 1)),
        }
    }
    // Of equals the last wins, and that is the old heading.
    let commonest = counts.into_iter().rev().max_by_key(|&(_, count)| count);
    let commonest = commonest.filter(|&(_, count)| count > 0);
    section.origin = commonest.map_or(present, |(origin, _)| origin.clone());
}

/// Greedy matching by the gap in time.
///
/// For each line, the present clashes that continue it: those of its bones that it overlaps in time,
/// or else the nearest that has no line, since it may have been retimed. It is mended if there is none.
fn successors(lines: &[Line], now: &[Line]) -> Vec<Vec<usize>> {
    let mut links = Vec::new();
    for (clash, pairs) in matching_lines(lines, now).into_iter().enumerate() {
        let link = |line: usize| (lines[line].time_from(&now[clash]), line, clash);
        links.extend(pairs.into_iter().flatten().map(link));
    }
    links.sort_by(|one, other| {
        one.0
            .total_cmp(&other.0)
            .then((one.1, one.2).cmp(&(other.1, other.2)))
    });
    links.dedup();
    let mut successors = vec![Vec::new(); lines.len()];
    let mut has_line = vec![false; now.len()];
    for &(gap, line, clash) in &links {
        if gap == 0.0 || (successors[line].is_empty() && !has_line[clash]) {
            successors[line].push(clash);
            has_line[clash] = true;
        }
    }
    // Runs that have both moved and merged leave a line over. Its note must not go while its bones still clash
    // in a run that is not the same as before.
    for &(_, line, clash) in &links {
        let is_as_before = |other: usize| {
            successors[other].contains(&clash) && is_alike(&lines[other], &now[clash])
        };
        let mut others = links
            .iter()
            .filter(|link| link.2 == clash)
            .map(|link| link.1);
        if successors[line].is_empty() && lines[line].note.is_some() && !others.any(is_as_before) {
            successors[line].push(clash);
        }
    }
    successors
}

fn is_alike(old: &Line, new: &Line) -> bool {
    let is_near = |(old, new): (Option<f64>, Option<f64>), share: f64| match (old, new) {
        (Some(old), Some(new)) => (old - new).abs() <= share * old.max(new),
        (_, new) => new.is_none(),
    };
    old.is_same_run(new)
        && (old.first_frame, old.last_frame) == (new.first_frame, new.last_frame)
        && is_near((old.seconds, new.seconds), NOISE[0])
        && is_near((old.size, new.size), NOISE[0])
        && is_near((old.depth, new.depth), NOISE[1])
}

/// Such as `Stab: hero (head × Sword), frames 7-13, noted "It is a ghost"`.
fn describe(line: &Line) -> String {
    let mut words = (line.clip.as_ref()).map_or(String::new(), |clip| format!("{clip}: "));
    words += &line.a;
    if line.a != line.b {
        words += &format!(" × {}", line.b);
    }
    if let Some([one, other]) = line.bones.first() {
        words += &format!(" ({one} × {other})");
    }
    if let Some((first, last)) = line.first_frame.zip(line.last_frame) {
        words += &format!(", frames {first}-{last}");
    }
    if let Some(note) = &line.note {
        words += &format!(", noted {note:?}");
    }
    words
}
