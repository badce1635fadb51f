//! `occlide export`: writes each scene's world-space triangles, as the GPU skinned them, as OBJ.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use occlide::Settings;
use occlide::scene::{LoadedScene, Runner, Scene, SceneActor};
use occlide::unstable::present_triangles;

use crate::args::Global;
use crate::files::{Kind, OutputFile};
use crate::runner::{Outcome, each_scene, load_scenes};
use crate::terminal::{self, count, printable};

#[derive(Debug, clap::Args)]
#[group(id = "export")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Scene N, from 1, is written to DIR/N.obj
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let scenes = load_scenes(&args.inputs, global.loading.loader(), usize::MAX);
    if scenes.good().next().is_some() {
        fs::create_dir_all(&args.out)
            .with_context(|| format!("cannot make the folder {}", args.out.display()))?;
    }
    let mut files = HashMap::new();
    for loaded in scenes.all.iter().filter(|loaded| loaded.scene.is_ok()) {
        let path = args.out.join(format!("{}.obj", loaded.index + 1));
        files.insert(loaded.index, OutputFile::check(&path, Kind::Obj)?);
    }
    let export = |runner: &mut Runner, loaded: &LoadedScene, scene: &Scene| {
        let file = &files[&loaded.index];
        let mut written = Written::default();
        runner.with_scene(scene, Settings::default(), |world, spawned| {
            file.write(|out| {
                for (index, (actor, &id)) in scene.actors.iter().zip(&spawned.ids).enumerate() {
                    let is_mirrored = spawned.is_mirrored(world, index)?;
                    let triangles = present_triangles(world, id)?;
                    let vertices = world.read_vertices(id)?;
                    written.add_actor(out, actor, is_mirrored, &vertices, &triangles)?;
                }
                Ok(())
            })
        })?;
        Ok(format!(
            "{}: {}, {}",
            file.path().display(),
            count(scene.actors.len(), "actor", "actors"),
            count(written.triangles, "triangle", "triangles")
        ))
    };
    let show = |_: &LoadedScene, line| terminal::print(line).map(|()| Outcome::Clear);
    each_scene(global, false, &scenes, export, show)
}

/// How much one OBJ file holds so far.
#[derive(Default)]
struct Written {
    vertices: usize,
    triangles: usize,
}

impl Written {
    fn add_actor(
        &mut self,
        out: &mut dyn Write,
        actor: &SceneActor,
        is_mirrored: bool,
        vertices: &[[f64; 3]],
        triangles: &[usize],
    ) -> Result<()> {
        let name = printable(&actor.name);
        // In OBJ, a backslash at the end of a line joins the next line to it.
        let guard = if name.ends_with('\\') { "_" } else { "" };
        writeln!(out, "o {name}{guard}")?;
        let faces = triangles.iter().map(|&one| actor.model.triangles()[one]);
        let mut is_used = vec![false; vertices.len()];
        for corner in faces.clone().flatten() {
            is_used[corner as usize] = true;
        }
        // Each used vertex's number in the file.
        let mut numbers = vec![0; vertices.len()];
        for index in (0..vertices.len()).filter(|&index| is_used[index]) {
            let [x, y, z] = vertices[index].map(shortest);
            writeln!(out, "v {x} {y} {z}")?;
            self.vertices += 1;
            numbers[index] = self.vertices;
        }
        for corners in faces {
            let [a, b, c] = corners.map(|corner| numbers[corner as usize]);
            // Faces stay counter-clockwise from outside, as the contacts' normals take them to be.
            let [b, c] = if is_mirrored { [c, b] } else { [b, c] };
            writeln!(out, "f {a} {b} {c}")?;
        }
        self.triangles += triangles.len();
        Ok(())
    }
}

/// The fewest digits that lose nothing. Away from the origin, a position needs more than f32's.
fn shortest(number: f64) -> String {
    let narrow = number as f32;
    if f64::from(narrow) == number {
        narrow.to_string()
    } else {
        number.to_string()
    }
}
