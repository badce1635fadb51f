//! What a model holds.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use occlide::Model;
use occlide::scene::Pattern;
use occlide::unstable::{Aabb, model_data};
use serde::Serialize;

use super::clips::{self, ClipRow};
use crate::terminal::{self, count, vector};

#[derive(Serialize)]
pub struct ModelSummary<'a> {
    file: String,
    triangles: usize,
    vertices: usize,
    joints: usize,
    /// The box of the rest pose, without the hidden meshes.
    min: [f32; 3],
    max: [f32; 3],
    size: [f32; 3],
    meshes: Vec<Mesh<'a>>,
    clips: Vec<ClipRow<'a>>,
    joint_names: Vec<&'a str>,
    /// Those that have a name.
    materials: Vec<&'a str>,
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

impl<'a> ModelSummary<'a> {
    pub fn new(file: &Path, model: &'a Model, hide: &[Pattern]) -> Self {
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
        Self {
            file: file.to_string_lossy().into(),
            triangles: model.triangle_count(),
            vertices: model.vertex_count(),
            joints: joints.len(),
            min: bounds.min.into(),
            max: bounds.max.into(),
            size: (bounds.max - bounds.min).into(),
            meshes,
            clips: clips::rows(model.clips()),
            joint_names: (joints.iter().map(|&node| &*data.skeleton.names[node])).collect(),
            materials: (data.appearance.material_names.iter().map(String::as_str))
                .filter(|name| !name.is_empty())
                .collect(),
            warnings: model.warnings(),
        }
    }

    pub fn print(&self) -> Result<()> {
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
        if !self.materials.is_empty() {
            terminal::print("")?;
            terminal::print(format!("Materials: {}", self.materials.join(", ")))?;
        }
        clips::print_rows(&self.clips)?;
        if self.joints > 0 {
            terminal::print("")?;
            terminal::print(format!("Joints: {}", self.joint_names.join(", ")))?;
        }
        Ok(())
    }
}
