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
}

pub fn rows(clips: &[Clip]) -> Vec<ClipRow<'_>> {
    let rows = clips.iter().map(|clip| ClipRow {
        name: clip.name(),
        duration: clip.duration(),
    });
    rows.collect()
}

pub fn print_rows(clips: &[ClipRow]) -> Result<()> {
    if !clips.is_empty() {
        terminal::print("")?;
    }
    let rows = (clips.iter().enumerate()).map(|(index, clip)| {
        [
            index.to_string(),
            clip.name.into(),
            format!("{:.3}", clip.duration),
        ]
    });
    terminal::print_table([">Clip", "Name", ">Seconds"], rows)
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
