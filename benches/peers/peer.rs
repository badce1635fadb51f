//! Builds the CPU peers' program, in `cpu/`, and has it answer frames that occlide has posed.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, DVec3};
use occlide::scene::Scene;
use occlide::unstable::{model_data, posed};
use occlide::{ActorId, Actors, Model};

use crate::protocol::{Answer, Cast, Pose, Role, Shape, Vertex};
use crate::tally::Contender;

const PACKAGE: &str = "occlide-cpu-peers";

/// Builds the program for this very CPU, as a software driver builds its shaders, and gives its path.
pub fn build(with_embree: bool) -> Result<PathBuf> {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("native");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo.args(["build", "--release", "--locked", "--package", PACKAGE]);
    cargo.args(with_embree.then_some("--features=embree"));
    cargo.env("CARGO_TARGET_DIR", &target);
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=native");
    cargo.env("CARGO_PROFILE_RELEASE_LTO", "true");
    cargo.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
    ensure!(cargo.status()?.success(), "the CPU peers did not build");
    Ok(target.join("release").join(PACKAGE))
}

/// One library, holding one scene.
pub struct Peer {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(program: &Path, contender: Contender, scene: &Scene) -> Result<Self> {
        let mut command = Command::new(program);
        command
            .arg(contender.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = command.spawn()?;
        let mut input = process.stdin.take().context("no pipe to the peer")?;
        let output = process.stdout.take().context("no pipe from the peer")?;
        input.write_all(&rmp_serde::to_vec(&cast(scene, contender.margin()))?)?;
        Ok(Self {
            process,
            input,
            output: BufReader::new(output),
        })
    }

    /// `ids` are the scene's actors, which must be posed.
    pub fn answer(&mut self, actors: &mut Actors, ids: &[ActorId]) -> Result<Answer> {
        let poses = ids.iter().map(|&id| pose(actors, id));
        let poses: Vec<_> = poses.collect::<Result<_>>()?;
        self.input.write_all(&rmp_serde::to_vec(&poses)?)?;
        rmp_serde::from_read(&mut self.output).context("the peer gave no answer")
    }

    /// Waits for its end, so that it takes no time from the next contender.
    pub fn finish(mut self) -> Result<()> {
        drop(self.input);
        ensure!(self.process.wait()?.success(), "the peer failed");
        Ok(())
    }
}

fn cast(scene: &Scene, margin: f32) -> Cast {
    let mut cast = Cast {
        margin,
        ..Cast::default()
    };
    let indices: HashMap<_, _> = scene
        .actors
        .iter()
        .map(|actor| &actor.name)
        .zip(0..)
        .collect();
    for (own, actor) in scene.actors.iter().enumerate() {
        let carrier = actor.attachment.iter().map(|attachment| &attachment.to);
        let others = carrier
            .chain(&actor.ignored)
            .filter_map(|name| indices.get(name));
        cast.spared
            .extend(others.map(|&other| (own.min(other), own.max(other))));
    }
    let mut known = HashMap::new();
    for actor in &scene.actors {
        let key = (model_data(&actor.model).serial, &actor.hidden);
        let shape = *known.entry(key).or_insert_with(|| {
            cast.shapes.push(shape(&actor.model, &actor.hidden));
            cast.shapes.len() - 1
        });
        cast.actors.push(Role {
            shape,
            layers: actor.layers.layers,
            mask: actor.layers.mask,
        });
    }
    cast
}

fn shape(model: &Model, hidden: &[bool]) -> Shape {
    let surface = &model_data(model).surface;
    let welded = surface.weld_by_motion(&surface.weld_by_position());
    let mut shape = Shape::default();
    let mut known = HashMap::new();
    let shown = surface
        .meshes
        .iter()
        .zip(hidden)
        .filter(|&(_, &hidden)| !hidden);
    for corners in shown.flat_map(|(mesh, _)| &surface.triangles[mesh.triangles.clone()]) {
        let triangle = corners.map(|corner| {
            let vertex = welded[corner as usize] as usize;
            *known.entry(vertex).or_insert_with(|| {
                let (first_influence, first_morph) = (shape.influences.len(), shape.morphs.len());
                let influences = surface.influences_of(vertex).iter();
                (shape.influences).extend(influences.map(|share| (share.joint, share.weight)));
                let morphs = surface.morphs_of(vertex).iter();
                (shape.morphs).extend(morphs.map(|morph| (morph.target, morph.position.into())));
                shape.vertices.push(Vertex {
                    position: surface.positions[vertex].into(),
                    influences: first_influence as u32..shape.influences.len() as u32,
                    morphs: first_morph as u32..shape.morphs.len() as u32,
                });
                shape.vertices.len() as u32 - 1
            })
        });
        shape.triangles.push(triangle);
    }
    shape
}

fn pose(actors: &mut Actors, id: ActorId) -> Result<Pose> {
    let bounds = actors.bounds(id)?;
    let posed = posed(actors, id)?;
    let place = Affine3A::from_translation(posed.position.as_vec3());
    Ok(Pose {
        bounds: bounds.map(|corners| corners.map(|corner| DVec3::from(corner).as_vec3().into())),
        joints: (posed.palette.iter())
            .map(|&joint| (place * joint).to_cols_array())
            .collect(),
        morph_weights: posed.morph_weights.to_vec(),
    })
}
