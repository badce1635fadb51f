//! The editor without a window, on files that change under it.

use std::fs;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::state::{Cause, Editor};
use crate::cli::Cli;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl ToString) {
        fs::write(self.path(name), content.to_string()).unwrap();
    }

    fn copy(&self, asset: &str, name: &str) {
        let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
        fs::copy(format!("{assets}/{asset}"), self.path(name)).unwrap();
    }

    /// A triangle of this width.
    fn write_buffer(&self, name: &str, width: f32) {
        let corners: [f32; 9] = [0.0, 0.0, 0.0, width, 0.0, 0.0, 0.0, 1.0, 0.0];
        fs::write(self.path(name), bytemuck::bytes_of(&corners)).unwrap();
    }

    /// A word that starts with `/` is a path in the folder.
    fn open(&self, words: &str) -> Editor {
        let word = |word: &str| {
            word.strip_prefix('/')
                .map_or(word.into(), |name| self.path(name))
        };
        let cli = Cli::parse_from(format!("occlide {words}").split(' ').map(word));
        Editor::new(&cli.window, &cli.global).unwrap()
    }
}

fn triangle(buffer: &str) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "sail", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": buffer, "byteLength": 36}],
    })
}

fn solids(balls: &[f64]) -> Value {
    let ball = |x: &f64| json!({"model": "builtin:ball", "position": [x, 0, 0]});
    let cube = [json!({"model": "builtin:cube"})];
    json!({"actors": Vec::from_iter(cube.into_iter().chain(balls.iter().map(ball)))})
}

#[track_caller]
fn run_until(editor: &mut Editor, mut is_done: impl FnMut(&mut Editor) -> bool) {
    let start = Instant::now();
    while !is_done(editor) {
        let notice = editor.notice.as_ref().map(|notice| &notice.text);
        assert!(
            start.elapsed() < PATIENCE,
            "gave up, with the notice {notice:?}"
        );
        editor.advance(0.0);
        editor.accepted();
        thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn run_until_told(editor: &mut Editor, text: &str) {
    run_until(editor, |editor| {
        (editor.notice.take_if(|notice| notice.text.contains(text))).is_some()
    });
}

fn run_until_listed(editor: &mut Editor) {
    run_until(editor, |editor| {
        editor.reviewer.list().is_some() && !editor.reviewer.is_busy()
    });
}

/// Of the first actor's box, over its height.
fn width(editor: &mut Editor) -> f64 {
    let [min, max] = editor.live.bounds([0]).unwrap();
    ((max.x - min.x) / (max.y - min.y)).round()
}

fn position(editor: &Editor, actor: usize) -> f64 {
    editor.live.scene_actors()[actor].transform.position[0]
}

fn chosen_title(editor: &Editor) -> String {
    let entry = editor.reviewer.list().unwrap().chosen_entry().unwrap();
    entry.lead().title.clone()
}

#[test]
fn a_buffer_is_followed_through_a_broken_export_that_names_a_new_one() {
    let folder = Folder::new();
    folder.write("sail.gltf", triangle("first.bin"));
    folder.write_buffer("first.bin", 1.0);
    let mut editor = folder.open("/sail.gltf");
    folder.write_buffer("first.bin", 2.0);
    run_until_told(&mut editor, "Reloaded sail.gltf");
    assert_eq!(width(&mut editor), 2.0);

    folder.write("sail.gltf", &triangle("second.bin").to_string()[..40]);
    run_until_told(&mut editor, "is shown as it was");
    folder.write("sail.gltf", triangle("second.bin"));
    run_until_told(&mut editor, "second.bin");
    assert_eq!(width(&mut editor), 2.0);
    folder.write_buffer("second.bin", 3.0);
    run_until_told(&mut editor, "Reloaded");
    assert_eq!(width(&mut editor), 3.0);
}

#[test]
fn edits_outlast_a_new_export_and_undoing_them_keeps_the_export() {
    let folder = Folder::new();
    folder.write("sail.gltf", triangle("sail.bin"));
    folder.write_buffer("sail.bin", 1.0);
    let mut editor = folder.open("/sail.gltf");
    let start = position(&editor, 0);
    editor.shift(0, |transform| transform.position[0] = 7.0);
    folder.write_buffer("sail.bin", 2.0);
    run_until_told(&mut editor, "Reloaded");
    assert_eq!((width(&mut editor), position(&editor, 0)), (2.0, 7.0));
    editor.undo();
    assert_eq!((width(&mut editor), position(&editor, 0)), (2.0, start));
}

#[test]
fn a_changed_scene_file_takes_the_place_of_unsaved_edits_only_on_request() {
    let folder = Folder::new();
    folder.write("scene.json", solids(&[2.0]));
    let mut editor = folder.open("/scene.json");
    folder.write("scene.json", solids(&[3.0]));
    run_until_told(&mut editor, "Reloaded");
    assert_eq!(position(&editor, 1), 3.0);

    editor.shift(1, |transform| transform.position[0] = 7.0);
    folder.write("scene.json", solids(&[4.0]));
    run_until_told(&mut editor, "not saved");
    assert_eq!(position(&editor, 1), 7.0);
    editor.reread(Cause::Request);
    run_until_told(&mut editor, "Reloaded");
    assert_eq!(position(&editor, 1), 4.0);
    editor.undo();
    assert_eq!(position(&editor, 1), 7.0);

    editor.save(&folder.path("scene.json")).unwrap();
    assert!(!editor.have_texts_changed());
    folder.write("scene.json", solids(&[5.0]));
    run_until_told(&mut editor, "Reloaded");
    assert_eq!(position(&editor, 1), 5.0);
}

#[test]
fn a_folder_of_clips_may_gain_a_file_and_the_clip_and_time_stay() {
    let folder = Folder::new();
    fs::create_dir(folder.path("clips")).unwrap();
    folder.copy("knight.glb", "clips/one.glb");
    let mut editor = folder.open("builtin:knight --animation /clips --clip Clumsy --time 0.5");
    let clips = |editor: &Editor| editor.live.scene_actors()[0].model.clips().len();
    let before = clips(&editor);
    folder.copy("knight.glb", "clips/two.glb");
    run_until(&mut editor, |editor| clips(editor) > before);
    let playing = editor.live.scene_actors()[0].playing().unwrap();
    assert_eq!((playing.name(), editor.live.seconds), ("Clumsy", 0.5));
}

#[test]
fn a_review_is_scanned_again_and_keeps_its_fault_or_takes_the_nearest() {
    let folder = Folder::new();
    folder.write("scene.json", solids(&[0.6, -0.9]));
    let mut editor = folder.open("/scene.json --scan");
    run_until_listed(&mut editor);
    editor.visit_neighbour(true);
    run_until_listed(&mut editor);
    let (title, camera) = (chosen_title(&editor), editor.orbit.camera());
    assert_eq!(editor.reviewer.list().unwrap().chosen, Some(1));

    // The two rows change places.
    folder.write("scene.json", solids(&[0.9, -0.6]));
    run_until_told(&mut editor, "Reloaded");
    run_until_listed(&mut editor);
    assert_eq!(editor.reviewer.list().unwrap().chosen, Some(0));
    assert_eq!(
        (chosen_title(&editor), editor.orbit.camera()),
        (title.clone(), camera)
    );

    let mended = if title.contains("ball-2") {
        [0.6, -5.0]
    } else {
        [5.0, -0.6]
    };
    folder.write("scene.json", solids(&mended));
    run_until_told(&mut editor, "Reloaded");
    run_until_listed(&mut editor);
    assert_ne!(chosen_title(&editor), title);
    assert_eq!(editor.orbit.camera(), camera);
}

#[test]
fn a_project_gives_its_scans_their_files_and_options_and_is_followed() {
    let folder = Folder::new();
    folder.write("scene.json", solids(&[0.6]));
    let project = |fps: u32| {
        json!({"occlide_project": 1, "scans": [
            {"inputs": ["scene.json"]},
            {"inputs": ["builtin:knight"], "animations": ["builtin:range"], "hide": ["Sword"],
                "clips": ["Clumsy"], "fps": fps, "baseline": "accepted.jsonl"},
        ]})
    };
    folder.write("occlide.json", project(2));
    let mut editor = folder.open("builtin:ring");
    editor.open_or_add(folder.path("occlide.json"));
    run_until_listed(&mut editor);
    assert_eq!(editor.reviewer.list().unwrap().entries.len(), 1);

    editor.open_project_scan(1);
    let has_scanned_at = |fps| {
        move |editor: &mut Editor| {
            (editor.reviewer.list()).is_some_and(|list| list.scan.options().fps == fps)
        }
    };
    run_until(&mut editor, has_scanned_at(2.0));
    let findings = &editor.reviewer.list().unwrap().findings;
    assert_eq!(
        Vec::from_iter(findings.clips.iter().map(|clip| &clip.name)),
        ["Clumsy"]
    );
    assert_eq!(findings.hidden_meshes(), ["Sword"]);
    assert_eq!(editor.reviewer.baseline, folder.path("accepted.jsonl"));
    editor.live.scene_actors()[0]
        .model
        .find_clip("range")
        .unwrap();

    folder.write("occlide.json", project(3));
    run_until(&mut editor, has_scanned_at(3.0));
}
