//! An earlier scan's JSON. What a later release has added to it may be missing.

use serde::Deserialize;

use super::findings::{Clash, Flags};
use crate::error::{Error, Result, require};

#[derive(Debug, Deserialize)]
#[serde(expecting = "a result of `occlide scan --json`")]
pub struct EarlierScene {
    clashes: Option<Vec<EarlierClash>>,
    error: Option<String>,
    pub method: Option<String>,
    pub frames: Option<u64>,
    #[serde(default)]
    pub clips: Vec<EarlierClip>,
    pub settings: Option<Flags>,
}

#[derive(Debug, Deserialize)]
pub struct EarlierClip {
    pub name: String,
}

#[derive(Debug, Deserialize)]
pub struct EarlierClash {
    pub a: String,
    pub b: String,
    pub bones: Vec<[String; 2]>,
    #[serde(default)]
    pub bone_occurrences: Vec<[Option<u32>; 2]>,
    pub clip: Option<String>,
    pub clip_occurrence: Option<u32>,
    pub size: Option<f64>,
    pub first_frame: Option<u32>,
    pub last_frame: Option<u32>,
    pub start: Option<f64>,
    pub end: Option<f64>,
}

impl EarlierScene {
    /// One for each scene. There is at least one.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut scenes = Vec::new();
        for scene in serde_json::Deserializer::from_str(text).into_iter() {
            let scene: Self = scene.map_err(|error| Error::Invalid(error.to_string()))?;
            require!(
                scene.clashes.is_some() || scene.error.is_some(),
                "result {} has no `clashes`",
                scenes.len() + 1
            );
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

/// A clash as a later scan will read it.
impl From<&Clash> for EarlierClash {
    fn from(clash: &Clash) -> Self {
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
        }
    }
}
