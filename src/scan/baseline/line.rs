//! What a baseline holds: a section for each scene, with a line for each accepted clash.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::sources::ChosenClip;
use crate::scan::filter::floor::FLOOR;
use crate::scan::findings::{Clash, Findings};
use crate::scan::options::flags::Flags;

/// The keys that this release does not know. They are somebody's work, and are written back.
pub type OtherKeys = Map<String, Value>;

/// The scan that accepted a line. Only one that sees as much can find it mended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<Flags>,
    /// The stem of its scene's file. A scene of model files has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene_file: Option<String>,
    /// Whether its depths are those of the buried surface, in the frame with the most wrong pixels. Without this they are
    /// estimates or of other frames, and may be off by many times either way, except under the floor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ranked_by_area: bool,
}

/// The scene of the input that a section has been matched with.
#[derive(Clone, Debug, Default)]
pub struct MatchedScene {
    pub scene_file: Option<String>,
    pub checksum: Option<String>,
}

/// One scene's part of a baseline.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// That of its heading, which most of its lines share.
    pub origin: Origin,
    /// Of its actors, as the scene file had them. It finds the scene again if that has moved in its file.
    pub checksum: Option<String>,
    pub other_keys: OtherKeys,
    pub lines: Vec<Line>,
    pub matched_scene: Option<MatchedScene>,
    /// These come from a baseline of format 1 alone.
    pub method: Option<String>,
    pub frames: Option<u64>,
    pub clips: Vec<String>,
}

/// Two bones, and their occurrences if a clash has any.
type BonePair = ([String; 2], Option<[Option<u32>; 2]>);

/// An accepted clash. A stored baseline may have left out any of the optional fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip_occurrence: Option<u32>,
    pub a: String,
    pub b: String,
    pub bones: Vec<[String; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bone_occurrences: Vec<[Option<u32>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_frame: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_frame: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// A checksum of the files and the moments that its actors were played from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// In a file it is left out where it is the heading's.
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub other_keys: OtherKeys,
}

impl Line {
    /// A clash as it was found, in the terms of a baseline.
    pub fn new(clash: &Clash, findings: &Findings) -> Self {
        let frames = f64::from(clash.last_frame.saturating_sub(clash.first_frame)) + 1.0;
        Self {
            a: clash.a.clone(),
            b: clash.b.clone(),
            bones: clash.bones.clone(),
            bone_occurrences: clash.bone_occurrences.clone(),
            clip: clash.clip.clone(),
            clip_occurrence: clash.clip_occurrence,
            size: clash.size,
            first_frame: Some(clash.first_frame),
            last_frame: Some(clash.last_frame),
            start: Some(clash.start),
            end: Some(clash.end),
            seconds: findings.number("fps").map(|fps| frames / fps),
            depth: clash.depth,
            ..Self::default()
        }
    }

    /// Without the digits and the order that differ from one device, or one export, to the next.
    pub fn tidied(self, origin: &Origin) -> Self {
        let rounded = |number: Option<f64>| format!("{:.2e}", number?).parse().ok();
        let (bones, occurrences): (_, Vec<_>) = self.sorted_bones().into_iter().unzip();
        // A clash that came from format 1 may need its times, to be told from others of the same names.
        let is_of_format_1 = |_: &f64| self.seconds.is_none();
        Self {
            bones,
            bone_occurrences: occurrences.into_iter().flatten().collect(),
            start: self.start.filter(is_of_format_1),
            end: self.end.filter(is_of_format_1),
            seconds: rounded(self.seconds),
            size: rounded(self.size),
            depth: rounded(self.depth),
            origin: origin.clone(),
            ..self
        }
    }

    /// Whether its depth is one that a scan's cannot be held against.
    pub fn has_estimated_depth(&self) -> bool {
        self.depth.is_some() && !self.origin.ranked_by_area && self.b != FLOOR
    }

    /// What its [`source`](Self::source) would be in a scan, for a baseline in this folder.
    pub fn source_in(&self, findings: &Findings, folder: Option<&Path>) -> Option<String> {
        let place = self.clip_occurrence.unwrap_or(1).saturating_sub(1) as usize;
        let mut same_named =
            (findings.clips.iter()).filter(|clip| Some(&clip.name) == self.clip.as_ref());
        let chosen = same_named.nth(place).map(|clip| ChosenClip {
            name: &clip.name,
            place,
            wraps: clip.wraps,
        });
        findings
            .sources
            .checksum([&self.a, &self.b], chosen, folder?)
    }

    /// Keeps the pairs of bones that some of these lines have too.
    pub fn keep_bones_of<'a>(&mut self, others: impl Iterator<Item = &'a Self>) {
        let present = Vec::from_iter(others.flat_map(Self::sorted_bones).map(|(names, _)| names));
        let kept = self
            .sorted_bones()
            .into_iter()
            .filter(|(names, _)| present.contains(names));
        let (bones, occurrences): (Vec<_>, Vec<_>) = kept.unzip();
        if !bones.is_empty() && bones.len() < self.bones.len() {
            (self.bones, self.bone_occurrences) =
                (bones, occurrences.into_iter().flatten().collect());
        }
    }

    /// When its run starts and ends, in seconds.
    pub fn times(&self) -> Option<[f64; 2]> {
        let number = |flag| self.origin.settings.as_ref()?.get(flag)?.as_f64();
        let time = |frame: Option<u32>| Some(number("from")? + f64::from(frame?) / number("fps")?);
        Some([
            self.start.or(time(self.first_frame))?,
            self.end.or(time(self.last_frame))?,
        ])
    }

    /// The seconds between two runs. It is 0 if they overlap, or if either does not say when it is.
    pub fn time_from(&self, other: &Self) -> f64 {
        let gap = |([start, end], [from, to]): ([f64; 2], [f64; 2])| start.max(from) - end.min(to);
        // A clash's times are rounded to microseconds.
        let gap = self.times().zip(other.times()).map(gap);
        gap.filter(|&gap| gap > 2e-6).unwrap_or(0.0)
    }

    /// Whether both are of the same bones in the same clip, and overlap in time.
    pub fn is_same_run(&self, other: &Self) -> bool {
        self.place() == other.place()
            && self.sorted_bones() == other.sorted_bones()
            && self.time_from(other) == 0.0
    }

    /// Its clip and its actors.
    pub fn place(&self) -> (Option<&str>, Option<u32>, &str, &str) {
        (self.clip.as_deref(), self.clip_occurrence, &self.a, &self.b)
    }

    /// Each pair of bones with its occurrences, by name. Within one actor so are the two of a pair,
    /// since a new export may number the nodes in another order.
    pub fn sorted_bones(&self) -> Vec<BonePair> {
        let pair = |(index, names): (usize, &[String; 2])| {
            let (mut names, mut numbers) =
                (names.clone(), self.bone_occurrences.get(index).copied());
            let side = |side: usize| (&names[side], numbers.map(|both| both[side]));
            if self.a == self.b && side(0) > side(1) {
                names.reverse();
                numbers.iter_mut().for_each(|both| both.reverse());
            }
            (names, numbers)
        };
        let mut bones = Vec::from_iter(self.bones.iter().enumerate().map(pair));
        bones.sort();
        bones
    }

    /// Takes over what people have written on a line that it replaces.
    pub fn inherit(&mut self, old: &Self) {
        self.note = match (self.note.take(), &old.note) {
            (Some(own), Some(other)) if !own.contains(other) => Some(format!("{own}; {other}")),
            (own, other) => own.or(other.clone()),
        };
        for (key, value) in &old.other_keys {
            let own = self.other_keys.entry(key).or_insert(value.clone());
            // Where two lines merge, a list keeps both values.
            if own != value {
                *own = json!([own, value]);
            }
        }
    }
}
