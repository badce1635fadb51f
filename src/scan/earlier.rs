//! An earlier scan's JSON. What a later release has added to it may be missing.

use serde::{Deserialize, Serialize};

use super::findings::{Clash, Findings, Flags};
use crate::error::{Error, Result, require};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "a result of `occlide scan --json`")]
pub struct EarlierScene {
    pub clashes: Option<Vec<EarlierClash>>,
    pub error: Option<String>,
    pub method: Option<String>,
    pub frames: Option<u64>,
    #[serde(default)]
    pub clips: Vec<EarlierClip>,
    pub settings: Option<Flags>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct EarlierClip {
    pub name: String,
}

/// Two bones, and their occurrences if a clash has any.
type BonePair = ([String; 2], Option<[Option<u32>; 2]>);

/// Serialised, it is a line of a baseline of format 2.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EarlierClash {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl EarlierScene {
    /// One for each scene. There is at least one.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut scenes = Vec::new();
        for scene in serde_json::Deserializer::from_str(text).into_iter() {
            let mut scene: Self = scene.map_err(|error| Error::Invalid(error.to_string()))?;
            require!(
                scene.clashes.is_some() || scene.error.is_some(),
                "result {} has no `clashes`",
                scenes.len() + 1
            );
            // A baseline of this format has always been judged by size alone.
            (scene.clashes.iter_mut().flatten()).for_each(|clash| clash.depth = None);
            scenes.push(scene);
        }
        require!(!scenes.is_empty(), "it is empty");
        Ok(scenes)
    }

    /// A scene that failed has none.
    pub fn clashes(&self) -> &[EarlierClash] {
        self.clashes.as_deref().unwrap_or_default()
    }
}

impl EarlierClash {
    /// A clash as a later scan will read it.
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
            note: clash.note.clone(),
        }
    }

    /// How many frames lie between two runs. It is 0 if they overlap.
    pub fn frames_from(&self, other: &Self) -> u32 {
        let first = self.first_frame.max(other.first_frame).unwrap_or(0);
        first.saturating_sub(self.last_frame.min(other.last_frame).unwrap_or(u32::MAX))
    }

    /// Whether both are of the same bones in the same clip, and share a frame.
    pub fn is_same_run(&self, other: &Self) -> bool {
        self.place() == other.place()
            && self.sorted_bones() == other.sorted_bones()
            && self.frames_from(other) == 0
    }

    /// Its clip and its actors.
    pub fn place(&self) -> (Option<&str>, Option<u32>, &str, &str) {
        (self.clip.as_deref(), self.clip_occurrence, &self.a, &self.b)
    }

    /// Each pair of bones with its occurrences, by name.
    pub fn sorted_bones(&self) -> Vec<BonePair> {
        let occurrences = (0..).map(|pair| self.bone_occurrences.get(pair).copied());
        let mut bones = Vec::from_iter(self.bones.iter().cloned().zip(occurrences));
        bones.sort();
        bones
    }
}
