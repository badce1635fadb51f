//! `occlide mask`: finds the skin that an outfit always hides, and writes the model without it, or a texture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use occlide::export::GltfFile;
use occlide::mask::{Check, Mask, Options, mask};
use occlide::scene::{Extras, LoadedScene, Pattern, Runner, Scene};
use occlide::{Model, Settings, scan};
use serde::Serialize;

use crate::args::{Global, positive};
use crate::files::{Kind, OutputFile};
use crate::runner::{Outcome, each_scene, heading, load_scenes};
use crate::terminal::{self, count, progress_bar};
use crate::{builtin, files};

#[derive(Debug, clap::Args)]
#[group(id = "mask")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The body's meshes, or its materials as in 'material:*SKIN*'; may be repeated
    #[arg(long, required = true, value_name = "GLOB")]
    body: Vec<Pattern>,
    /// Write the model without the masked triangles: .glb, .gltf or .vrm
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the mask in the body's UV space, white where it is masked
    #[arg(long, value_name = "FILE.png")]
    texture: Option<PathBuf>,
    /// Play only the clips whose names match, and the range of motion; may be repeated
    #[arg(long, value_name = "GLOB")]
    clips: Vec<Pattern>,
    /// Frames for each second of animation
    #[arg(long, value_name = "N", default_value_t = scan::Options::default().fps, value_parser = positive, allow_negative_numbers = true)]
    fps: f64,
    /// Print one line of JSON for each scene
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Masked {
    extras: Extras,
    actor: String,
    /// How many triangles of each mesh are masked.
    meshes: BTreeMap<String, usize>,
    written: Vec<Written>,
    #[serde(flatten)]
    mask: Mask,
}

#[derive(Serialize)]
struct Written {
    file: String,
    /// Those that a texture is for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    materials: Vec<String>,
}

/// A file that is ready to be written.
struct Output {
    file: OutputFile,
    bytes: Vec<u8>,
    materials: Vec<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let scenes = load_scenes(&args.inputs, global.loading.loader(), usize::MAX);
    ensure!(
        scenes.all.len() == 1 || (args.out.is_none() && args.texture.is_none()),
        "--out and --texture hold one mask, and there are {} scenes",
        scenes.all.len()
    );
    let out = OutputFile::check_if_given(args.out.as_deref(), Kind::Model)?;
    OutputFile::check_if_given(args.texture.as_deref(), Kind::Picture)?;
    files::require_distinct(args.out.iter().chain(&args.texture))?;
    let is_text = args.out.as_deref().map(is_text_model).transpose()? == Some(true);
    let mut options = Options::new(args.body[0].clone());
    (options.body, options.clips, options.fps) = (args.body.clone(), args.clips.clone(), args.fps);

    let find = |runner: &mut Runner, loaded: &LoadedScene, scene: &Scene| {
        // A lone model that cannot be written is refused before the work.
        if out.is_some() && scene.actors.len() == 1 {
            source_of(scene, 0)?;
        }
        let progress = progress_bar(0, "frames")?;
        let mask = runner.with_world(scene, Settings::default(), |world| {
            mask(world, scene, &options, |done, frames| {
                progress.set_length(frames as u64);
                progress.set_position(done as u64);
            })
        })?;
        let actor = &scene.actors[mask.actor];
        // Nothing is written until all of it can be.
        let mut outputs = textures(&mask, &actor.model, args.texture.as_deref())?;
        if let Some(out) = &out {
            let mut file = source_of(scene, mask.actor)?;
            file.remove_triangles(&actor.model, &mask.triangles)?;
            let bytes = if is_text {
                file.to_gltf()
            } else {
                file.to_glb()
            };
            let model = Output {
                file: out.clone(),
                bytes: bytes?,
                materials: Vec::new(),
            };
            outputs.insert(0, model);
        }
        let written = outputs.into_iter().map(
            |Output {
                 file,
                 bytes,
                 materials,
             }| {
                file.write(|out| Ok(out.write_all(&bytes)?))?;
                let file = file.path().display().to_string();
                Ok(Written { file, materials })
            },
        );
        Ok(Masked {
            extras: loaded.entry.extras.clone(),
            actor: actor.name.clone(),
            meshes: by_mesh(&mask, &actor.model),
            written: written.collect::<Result<_>>()?,
            mask,
        })
    };
    let show = |loaded: &LoadedScene, masked: Masked| {
        match args.json {
            true => terminal::print_json(&masked)?,
            false => print(&heading(&scenes, loaded), &masked)?,
        }
        Ok(Outcome::Clear)
    };
    each_scene(global, args.json, &scenes, find, show)
}

/// Whether an output is a `.gltf`, and not a binary one.
fn is_text_model(path: &Path) -> Result<bool> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        ["glb", "gltf", "vrm"]
            .iter()
            .any(|&known| extension == known),
        "--out {}: the name must end in .glb, .gltf or .vrm",
        path.display()
    );
    Ok(extension == "gltf")
}

fn source_of(scene: &Scene, actor: usize) -> Result<GltfFile> {
    let path = &scene.file.actors[actor].model;
    let file = builtin::gltf_file(path).unwrap_or_else(|| GltfFile::open(path));
    file.context("only --texture and --json can be given")
}

/// The second is `NAME-2.png`, and so on.
fn textures(mask: &Mask, model: &Model, first: Option<&Path>) -> Result<Vec<Output>> {
    let Some(first) = first else {
        return Ok(Vec::new());
    };
    let all = mask
        .textures(model)
        .context("--texture")?
        .into_iter()
        .zip(1..);
    let with_files = all.map(|(texture, number): (_, u32)| {
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}.png"));
        let path = if number == 1 {
            first.into()
        } else {
            first.with_file_name(name)
        };
        Ok(Output {
            file: OutputFile::check(&path, Kind::Picture)?,
            bytes: texture.png,
            materials: texture.materials,
        })
    });
    with_files.collect()
}

fn by_mesh(mask: &Mask, model: &Model) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    let meshes = &occlide::unstable::model_data(model).surface.meshes;
    for (mesh, name) in meshes.iter().zip(model.mesh_names()) {
        let [first, end] = [mesh.triangles.start, mesh.triangles.end].map(|bound| {
            mask.triangles
                .partition_point(|&one| (one as usize) < bound)
        });
        if end > first {
            *counts.entry(name.into()).or_default() += end - first;
        }
    }
    counts
}

fn print(heading: &str, masked: &Masked) -> Result<()> {
    let Check {
        views,
        wrong_before,
        wrong_after,
        new_holes,
        ..
    } = masked.mask.check;
    terminal::print(format!(
        "{heading}{} of the body's {} are hidden in all {}",
        masked.mask.triangles.len(),
        count(masked.mask.body_triangles, "triangle", "triangles"),
        count(masked.mask.frames, "frame", "frames")
    ))?;
    let gone = match wrong_before {
        0 => String::new(),
        all => format!(
            " ({:.1}% gone)",
            100.0 * (1.0 - wrong_after as f64 / all as f64)
        ),
    };
    terminal::print(format!(
        "In {views} other views, skin came through in {} before and {wrong_after} after{gone}. Pixels of new holes: {new_holes}",
        count(wrong_before as usize, "pixel", "pixels"),
    ))?;
    for Written { file, materials } in &masked.written {
        terminal::print(match materials.is_empty() {
            true => format!("Wrote {file}"),
            false => format!("Wrote {file}, for {}", materials.join(", ")),
        })?;
    }
    if masked.written.is_empty() {
        terminal::print("Nothing was written: give --out or --texture")?;
    }
    Ok(())
}
