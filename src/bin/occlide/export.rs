//! `occlide export`: writes each scene's world-space triangles, as the GPU skinned them, as OBJ.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use occlide::Settings;
use occlide::scene::{Scene, SceneActor};
use occlide::unstable::{model_data, read_vertices};

use crate::args::Global;
use crate::files::{Kind, OutputFile};
use crate::runner::{Input, Inputs, Outcome, Runner};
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
    let inputs = Inputs::load(&args.inputs, &global.hide, usize::MAX);
    if inputs.scenes().next().is_some() {
        fs::create_dir_all(&args.out)
            .with_context(|| format!("cannot make the folder {}", args.out.display()))?;
    }
    let mut files = HashMap::new();
    for input in inputs.list.iter().filter(|input| input.scene.is_ok()) {
        let path = args.out.join(format!("{}.obj", input.number));
        files.insert(input.number, OutputFile::check(&path, Kind::Obj)?);
    }
    let export = |runner: &mut Runner, input: &Input, scene: &Scene| {
        let file = &files[&input.number];
        let mut written = Written::default();
        runner.with_scene(scene, Settings::default(), |world, spawned| {
            file.write(|out| {
                for (actor, &id) in scene.actors.iter().zip(&spawned.ids) {
                    written.add_actor(out, actor, &read_vertices(world, id)?)?;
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
    let show = |_: &Input, line| terminal::print(line).map(|()| Outcome::Clear);
    Runner::new(global, false).each_scene(&inputs, export, show)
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
        vertices: &[[f64; 3]],
    ) -> Result<()> {
        let name = printable(&actor.name);
        // In OBJ, a backslash at the end of a line joins the next line to it.
        let guard = if name.ends_with('\\') { "_" } else { "" };
        writeln!(out, "o {name}{guard}")?;
        let surface = &model_data(&actor.model).surface;
        let meshes = surface.meshes.iter().zip(&actor.hidden);
        for (mesh, _) in meshes.filter(|&(_, &hidden)| !hidden) {
            for vertex in &vertices[mesh.vertices.clone()] {
                let [x, y, z] = vertex.map(shortest);
                writeln!(out, "v {x} {y} {z}")?;
            }
            for corners in &surface.triangles[mesh.triangles.clone()] {
                let [a, b, c] =
                    corners.map(|corner| corner as usize - mesh.vertices.start + self.vertices + 1);
                // Faces stay counter-clockwise from outside, as the contacts' normals take them to be.
                let (b, c) = if actor.is_mirrored() { (c, b) } else { (b, c) };
                writeln!(out, "f {a} {b} {c}")?;
            }
            self.vertices += mesh.vertices.len();
            self.triangles += mesh.triangles.len();
        }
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
