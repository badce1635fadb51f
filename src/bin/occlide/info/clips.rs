//! What a clip file holds, and how its bones match a model's.

use std::path::{Path, PathBuf};

use anyhow::Result;
use occlide::{BoneMap, BoneMatch, Clip, ClipFile, Model};
use serde::Serialize;

use crate::terminal::{self, count};

#[derive(Serialize)]
pub struct ClipRow<'a> {
    name: &'a str,
    duration: f64,
    #[serde(flatten)]
    frames: Option<FrameRange>,
}

/// As the authoring tool numbers them.
#[derive(Clone, Copy, Serialize)]
struct FrameRange {
    frame_rate: f64,
    first_frame: f64,
    last_frame: f64,
}

impl FrameRange {
    fn of(clip: &Clip) -> Option<Self> {
        // Times are held in f32, so a whole frame comes back a little off.
        let frame = |seconds| Some(rounded(clip.source_frame(seconds)?, 1));
        Some(Self {
            frame_rate: clip.frame_rate()?,
            first_frame: frame(clip.start())?,
            last_frame: frame(clip.duration())?,
        })
    }
}

fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (number * scale).round() / scale
}

pub fn rows(clips: &[Clip]) -> Vec<ClipRow<'_>> {
    let rows = clips.iter().map(|clip| ClipRow {
        name: clip.name(),
        duration: clip.duration(),
        frames: FrameRange::of(clip),
    });
    rows.collect()
}

pub fn print_rows(clips: &[ClipRow]) -> Result<()> {
    if !clips.is_empty() {
        terminal::print("")?;
    }
    let rows = (clips.iter().enumerate()).map(|(index, clip)| {
        let [rate, frames] = clip.frames.map_or_else(Default::default, |frames| {
            [
                rounded(frames.frame_rate, 3).to_string(),
                format!("{} to {}", frames.first_frame, frames.last_frame),
            ]
        });
        [
            index.to_string(),
            clip.name.into(),
            format!("{:.3}", clip.duration),
            rate,
            frames,
        ]
    });
    terminal::print_table([">Clip", "Name", ">Seconds", ">Rate", "Frames"], rows)
}

#[derive(Serialize)]
pub struct ClipSummary<'a> {
    file: String,
    clips: Vec<ClipRow<'a>>,
    node_names: Vec<&'a str>,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    models: Vec<ModelMatch>,
}

#[derive(Serialize)]
struct ModelMatch {
    model: String,
    #[serde(flatten)]
    bones: BoneMatch,
}

impl<'a> ClipSummary<'a> {
    pub fn new(
        path: &Path,
        file: &'a ClipFile,
        models: &[(PathBuf, Model)],
        bones: &BoneMap,
    ) -> Self {
        let matches = models.iter().map(|(path, model)| ModelMatch {
            model: path.to_string_lossy().into(),
            bones: file.match_bones(model, bones),
        });
        Self {
            file: path.to_string_lossy().into(),
            clips: rows(file.clips()),
            node_names: file.node_names().collect(),
            warnings: file.warnings(),
            models: matches.collect(),
        }
    }

    pub fn print(&self) -> Result<()> {
        let clips = count(self.clips.len(), "clip", "clips");
        let nodes = count(self.node_names.len(), "node", "nodes");
        terminal::print(format!("{}: {clips}, {nodes}", self.file))?;
        print_rows(&self.clips)?;
        if self.models.is_empty() {
            terminal::print("")?;
            terminal::print(format!("Nodes: {}", self.node_names.join(", ")))?;
        }
        self.models.iter().try_for_each(ModelMatch::print)
    }
}

impl ModelMatch {
    fn print(&self) -> Result<()> {
        let how = if self.bones.retargeted {
            "retargeted"
        } else {
            "matched by name"
        };
        let nodes = count(self.bones.matched.len(), "node", "nodes");
        terminal::print("")?;
        terminal::print(format!("On {}: {nodes} {how}", self.model))?;
        terminal::print_table(
            ["In the clips", "In the model"],
            self.bones.matched.iter().cloned(),
        )?;
        for (place, names) in [
            ("clips", &self.bones.only_in_clips),
            ("model", &self.bones.only_in_model),
        ] {
            if !names.is_empty() {
                terminal::print(format!("Only in the {place}: {}", names.join(", ")))?;
            }
        }
        Ok(())
    }
}
