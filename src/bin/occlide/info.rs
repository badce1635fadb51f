//! `occlide info`: what a model holds. It needs no GPU.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use occlide::Model;
use occlide::scene::{self, Pattern};
use occlide::unstable::{Aabb, model_data};
use serde::Serialize;

use crate::args::Global;
use crate::builtin;
use crate::runner::Outcome;
use crate::terminal::{self, count, vector};

#[derive(Debug, clap::Args)]
#[group(id = "info")]
pub struct Args {
    /// Model files, or scene files to show the models of
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each model
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    file: String,
    triangles: usize,
    vertices: usize,
    joints: usize,
    /// The box of the rest pose, without the hidden meshes.
    min: [f32; 3],
    max: [f32; 3],
    size: [f32; 3],
    meshes: Vec<Mesh<'a>>,
    clips: Vec<Clip<'a>>,
    joint_names: Vec<&'a str>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Mesh<'a> {
    name: &'a str,
    triangles: usize,
    vertices: usize,
    skinned: bool,
    morph_targets: usize,
    closed: bool,
    hidden: bool,
}

#[derive(Serialize)]
struct Clip<'a> {
    name: &'a str,
    duration: f64,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut loader = builtin::loader(&[]);
    let mut found = Vec::new();
    for file in &args.files {
        if !scene::is_scene_file(file) {
            found.push((file.clone(), loader.model(file)));
            continue;
        }
        let mut seen = HashSet::new();
        for entry in loader.read(&[file]) {
            match loader.load(&entry) {
                Ok(scene) => {
                    let actors = scene.file.actors.into_iter().zip(scene.actors);
                    let new =
                        actors.filter(|(_, actor)| seen.insert(model_data(&actor.model).serial));
                    found.extend(new.map(|(spec, actor)| (spec.model, Ok(actor.model))));
                }
                Err(error) => found.push((file.clone(), Err(error))),
            }
        }
    }

    let mut outcome = Outcome::Clear;
    for (index, (file, model)) in found.iter().enumerate() {
        match model
            .as_ref()
            .map(|model| Summary::new(file, model, &global.hide))
        {
            Ok(summary) if args.json => terminal::print_json(&summary)?,
            Ok(summary) => summary.print(index == 0)?,
            Err(error) => {
                outcome = Outcome::Failed;
                terminal::report_error(&error.clone().into());
                if args.json {
                    let file = file.to_string_lossy();
                    let error = error.to_string();
                    terminal::print_json(&serde_json::json!({"file": file, "error": error}))?;
                }
            }
        }
    }
    Ok(outcome)
}

impl<'a> Summary<'a> {
    fn new(file: &Path, model: &'a Model, hide: &[Pattern]) -> Self {
        let data = model_data(model);
        let surface = &data.surface;
        let positions = data.rest_positions();
        let mut meshes = Vec::new();
        let mut bounds = Aabb::EMPTY;
        for (mesh, closed) in surface.meshes.iter().zip(surface.closed_meshes()) {
            let name = &*data.skeleton.names[mesh.node];
            let hidden = hide.iter().any(|pattern| pattern.matches(name));
            if !hidden {
                let corners = surface.triangles[mesh.triangles.clone()].iter().flatten();
                bounds = bounds.union(Aabb::around(
                    corners.map(|&corner| positions[corner as usize]),
                ));
            }
            meshes.push(Mesh {
                name,
                triangles: mesh.triangles.len(),
                vertices: mesh.vertices.len(),
                skinned: mesh.is_skinned,
                morph_targets: mesh.morph_targets.len(),
                closed,
                hidden,
            });
        }
        // Each rigid mesh has a joint of its own, which is no joint of the file's skins.
        let rigid = surface
            .meshes
            .iter()
            .filter(|mesh| !mesh.is_skinned && !mesh.vertices.is_empty());
        let own: HashSet<_> = rigid
            .map(|mesh| surface.influences_of(mesh.vertices.start)[0].joint)
            .collect();
        let of_skins = (0..)
            .zip(&surface.joints)
            .filter(|(index, _)| !own.contains(index));
        let joints: BTreeSet<_> = of_skins.map(|(_, joint)| joint.node).collect();
        if bounds.is_empty() {
            bounds = Aabb::around([[0.0; 3]]);
        }
        let clips = model.clips().iter().map(|clip| Clip {
            name: clip.name(),
            duration: clip.duration(),
        });
        Self {
            file: file.to_string_lossy().into(),
            triangles: model.triangle_count(),
            vertices: model.vertex_count(),
            joints: joints.len(),
            min: bounds.min.into(),
            max: bounds.max.into(),
            size: (bounds.max - bounds.min).into(),
            meshes,
            clips: clips.collect(),
            joint_names: (joints.iter().map(|&node| &*data.skeleton.names[node])).collect(),
            warnings: model.warnings(),
        }
    }

    fn print(&self, is_first: bool) -> Result<()> {
        if !is_first {
            terminal::print("")?;
        }
        terminal::print(format!(
            "{}: {}, {}, {}, {}",
            self.file,
            count(self.meshes.len(), "mesh", "meshes"),
            count(self.triangles, "triangle", "triangles"),
            count(self.joints, "joint", "joints"),
            count(self.clips.len(), "clip", "clips")
        ))?;
        terminal::print(format!(
            "Size at rest: {}, from ({}) to ({})",
            vector(self.size).replace(", ", " x "),
            vector(self.min),
            vector(self.max)
        ))?;
        terminal::print("")?;
        let yes_or_no = |holds| if holds { "yes" } else { "no" }.to_string();
        let meshes = self.meshes.iter().map(|mesh| {
            [
                format!(
                    "{}{}",
                    mesh.name,
                    if mesh.hidden { " (hidden)" } else { "" }
                ),
                mesh.triangles.to_string(),
                mesh.vertices.to_string(),
                mesh.morph_targets.to_string(),
                yes_or_no(mesh.skinned),
                yes_or_no(mesh.closed),
            ]
        });
        let headings = [
            "Mesh",
            ">Triangles",
            ">Vertices",
            ">Morph targets",
            "Skinned",
            "Closed",
        ];
        terminal::print_table(headings, meshes)?;
        if !self.clips.is_empty() {
            terminal::print("")?;
        }
        let clips = (self.clips.iter().enumerate()).map(|(index, clip)| {
            [
                index.to_string(),
                clip.name.into(),
                format!("{:.3}", clip.duration),
            ]
        });
        terminal::print_table([">Clip", "Name", ">Seconds"], clips)?;
        if self.joints > 0 {
            terminal::print("")?;
            terminal::print(format!("Joints: {}", self.joint_names.join(", ")))?;
        }
        Ok(())
    }
}
