//! The scenes to time: those of a file, at any size, or a packed crowd of our own characters.

use std::f64::consts::PI;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use occlide::scene::{Loader, Scene, SceneActor};
use serde_json::json;

/// At this distance between neighbours, in metres, there is about one collision for each actor.
const PACKED_SPACING: f64 = 1.0;
const PACKED_JITTER: f64 = 0.25;
const CAST: [(&str, &[&str]); 2] = [
    ("knight.glb", &["Idle", "Walk", "Attack", "Overhead"]),
    ("dragon.glb", &["Idle", "Walk", "TailSwipe"]),
];

/// Every scene of a file, with its clips looped.
pub fn load(file: &Path, actors: Option<usize>) -> Result<Vec<Scene>> {
    let mut loader = Loader::new();
    let mut scenes = Vec::new();
    for entry in loader.read(&[file]) {
        let mut scene = loader.load(&entry)?;
        if let Some(count) = actors {
            let is_tied =
                |actor: &SceneActor| actor.attachment.is_some() || !actor.ignored.is_empty();
            ensure!(
                !scene.actors.iter().any(is_tied),
                "--actors cannot resize a scene with `attach` or `ignore`"
            );
            resize(&mut scene, count);
        }
        (scene.actors.iter_mut()).for_each(|actor| actor.looped = true);
        scenes.push(scene);
    }
    Ok(scenes)
}

/// Copies stand in a row along X, far enough apart not to meet.
fn resize(scene: &mut Scene, count: usize) {
    let own = scene.actors.len();
    let width = (scene.actors.iter())
        .map(|actor| actor.transform.position[0].abs())
        .fold(0.0, f64::max);
    let copies = scene.actors.iter().cycle().take(count).enumerate();
    let copies = copies.map(|(index, actor)| {
        let mut copy = actor.clone();
        copy.transform.position[0] += (index / own) as f64 * (2.0 * width + 10.0);
        copy
    });
    scene.actors = copies.collect();
}

/// Writes a square crowd as a scene file, which the `occlide` program can read too, and gives its path.
pub fn write_packed_crowd(count: usize) -> Result<PathBuf> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    let side = (count as f64).sqrt().ceil() as usize;
    let mut dice = fastrand::Rng::with_seed(1);
    let actor = |place: usize| {
        let (row, column) = (place / side, place % side);
        let (model, clips) = CAST[(row + column) % CAST.len()];
        let [x, z] = [column, row].map(|step| {
            let jitter = (2.0 * dice.f64() - 1.0) * PACKED_JITTER;
            (step as f64 - side as f64 / 2.0) * PACKED_SPACING + jitter
        });
        let (sine, cosine) = (PI * dice.f64()).sin_cos();
        json!({
            "model": assets.join(model), "clip": dice.choice(clips), "time": 2.0 * dice.f64(),
            "loop": true, "position": [x, 0, z], "rotation": [0, sine, 0, cosine],
        })
    };
    let scene = json!({"actors": Vec::from_iter((0..count).map(actor))});
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("packed-{count}.json"));
    fs::write(&file, scene.to_string())?;
    Ok(file)
}
