//! A baseline's two formats. The first is the output of `occlide scan --json`, and is only read.
//!
//! The second is JSON Lines, so no line needs a comma and no change touches its neighbour. Each scene
//! has a heading with its settings, and then one line for each clash, sorted and rounded.

use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

use super::line::{Line, Origin, OtherKeys, Section};
use crate::error::{Error, Result, require};
use crate::scan::options::flags::Flags;

const FORMAT: u32 = 2;
const FORMAT_KEY: &str = "occlide_baseline";
/// What a result or a clash of format 1 has, and a heading or a line does without.
const SCAN_KEYS: [&str; 22] = [
    "extras",
    "untested",
    "hints",
    "added_clips",
    "worst_frame",
    "meshes",
    "materials",
    "source_frames",
    "kind",
    "point",
    "area",
    "minor",
    "visible",
    "severity",
    "event",
    "at_rest",
    "floor",
    "contained",
    "between_frames",
    "spring_bones",
    "baseline",
    "grown",
];

#[derive(Serialize, Deserialize)]
struct Heading {
    occlide_baseline: u32,
    #[serde(flatten)]
    origin: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

#[derive(Deserialize)]
#[serde(expecting = "a result of `occlide scan --json`")]
struct ScanResult {
    clashes: Option<Vec<Line>>,
    error: Option<String>,
    method: Option<String>,
    frames: Option<u64>,
    #[serde(default)]
    clips: Vec<ClipName>,
    settings: Option<Flags>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

#[derive(Deserialize)]
struct ClipName {
    name: String,
}

/// There is at least one section.
pub fn parse(text: &str) -> Result<Vec<Section>> {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    let first = Deserializer::from_str(text).into_iter::<Value>().next();
    let has_heading = match first {
        Some(Ok(value)) => value.get(FORMAT_KEY).is_some(),
        _ => first_line.contains(FORMAT_KEY),
    };
    match has_heading {
        true => parse_lines(text),
        false => parse_scan_results(text).map_err(|cause| {
            Error::Invalid(format!(
                "it is not the output of `occlide scan --json`: {cause}"
            ))
        }),
    }
}

fn parse_lines(text: &str) -> Result<Vec<Section>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    while let Some(value) = values.next() {
        let value = value.map_err(|error| Error::Invalid(error.to_string()))?;
        let at_line = |error| {
            let line = text[..values.byte_offset()].lines().count();
            Error::Invalid(format!("line {line}: {error}"))
        };
        if let Some(format) = value.get(FORMAT_KEY) {
            require!(
                *format == FORMAT,
                "its format is {format}, and this occlide reads {FORMAT}"
            );
            let heading = Heading::deserialize(value).map_err(at_line)?;
            sections.push(Section {
                origin: heading.origin,
                checksum: heading.checksum,
                other_keys: heading.other_keys,
                ..Section::default()
            });
        } else if let Some(section) = sections.last_mut() {
            let mut line = Line::deserialize(value).map_err(at_line)?;
            if line.origin.settings.is_none() {
                line.origin = section.origin.clone();
            }
            section.lines.push(line);
        }
    }
    Ok(sections)
}

fn parse_scan_results(text: &str) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    for result in Deserializer::from_str(text).into_iter() {
        let mut result: ScanResult = result.map_err(|error| Error::Invalid(error.to_string()))?;
        require!(
            result.clashes.is_some() || result.error.is_some(),
            "result {} has no `clashes`",
            sections.len() + 1
        );
        let origin = Origin {
            settings: result.settings,
            ..Origin::default()
        };
        let mut lines = result.clashes.unwrap_or_default();
        for line in &mut lines {
            // A baseline of this format is judged by size alone.
            (line.depth, line.origin) = (None, origin.clone());
            (line.other_keys).retain(|key, _| !SCAN_KEYS.contains(&key.as_str()));
        }
        (result.other_keys).retain(|key, _| !SCAN_KEYS.contains(&key.as_str()));
        sections.push(Section {
            origin,
            other_keys: result.other_keys,
            lines,
            method: result.method,
            frames: result.frames,
            clips: result.clips.into_iter().map(|clip| clip.name).collect(),
            ..Section::default()
        });
    }
    require!(!sections.is_empty(), "it is empty");
    Ok(sections)
}

pub fn write(sections: &[Section]) -> String {
    let mut text = String::new();
    // Even a baseline of nothing says what it is.
    let empty = sections.is_empty().then(Section::default);
    for section in sections.iter().chain(&empty) {
        text += &json_line(&Heading {
            occlide_baseline: FORMAT,
            origin: section.origin.clone(),
            checksum: section.checksum.clone(),
            other_keys: section.other_keys.clone(),
        });
        let mut lines = Vec::from_iter(section.lines.iter().map(|line| {
            let mut line = match line.seconds {
                Some(_) => line.clone(),
                None => line.clone().tidied(&line.origin),
            };
            if line.origin == section.origin {
                line.origin = Origin::default();
            }
            line
        }));
        lines.sort_by(|one, other| {
            let [one, other] = [one, other].map(|own| {
                (
                    own.place(),
                    &own.bones,
                    &own.bone_occurrences,
                    own.first_frame,
                )
            });
            one.cmp(&other)
        });
        text.extend(lines.iter().map(json_line));
    }
    text
}

fn json_line(value: &impl Serialize) -> String {
    // Nothing in it can fail to be serialised.
    serde_json::to_string(value).unwrap_or_default() + "\n"
}
