//! No output replaces an input, a model or a scene, and none is left half written.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::models;
use crate::sandbox::Sandbox;

/// Each command that writes one file, up to that file's name.
const WRITERS: &[&str] = &[
    "scan scene.json --report",
    "bench scene.json --trace",
    "bench scene.json --capture",
    #[cfg(feature = "demo")]
    "scene.json --screenshot",
    #[cfg(feature = "demo")]
    "scene.json --trace",
];

/// `scene.json` has `split.gltf`, whose buffer is `corners.dat` and whose image is `skin.png`,
/// which occlide has no use for.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut model = models::cube("box");
    let uri = model["buffers"][0]["uri"].take();
    let corners = BASE64_STANDARD.decode(uri.as_str().unwrap().split_once(',').unwrap().1);
    sandbox.write("corners.dat", corners.unwrap());
    (image::RgbImage::new(2, 2).save(sandbox.path("skin.png"))).unwrap();
    model["buffers"][0]["uri"] = json!("corners.dat");
    model["images"] = json!([{"uri": "skin.png"}]);
    model["textures"] = json!([{"source": 0}]);
    model["materials"] = json!([{"normalTexture": {"index": 0}}]);
    model["meshes"][0]["primitives"][0]["material"] = json!(0);
    sandbox.write("split.gltf", model.to_string());
    sandbox.write_scenes(&[json!({"actors": [{"model": "split.gltf"}]})]);
    sandbox
}

/// The command is refused before it opens the device, and the file stays as it was.
#[track_caller]
fn assert_spared(sandbox: &Sandbox, command: &str, file: &str, cause: &str) {
    let before = fs::read(sandbox.path(file)).unwrap();
    let ran = (sandbox.run(&format!("{command} --device no-such-gpu")))
        .exits(2)
        .says(&["cannot write", cause]);
    assert!(!ran.stderr.contains("no-such-gpu"), "{command}");
    assert_eq!(fs::read(sandbox.path(file)).unwrap(), before, "{command}");
}

#[test]
fn no_output_replaces_what_the_run_reads_by_any_name() {
    let sandbox = sandbox();
    fs::create_dir(sandbox.path("folder")).unwrap();
    for (index, file) in ["scene.json", "split.gltf", "corners.dat", "skin.png"]
        .iter()
        .enumerate()
    {
        let [soft, hard] = ["soft", "hard"].map(|kind| format!("{kind}-{index}.out"));
        symlink(file, sandbox.path(&soft)).unwrap();
        fs::hard_link(sandbox.path(file), sandbox.path(&hard)).unwrap();
        for name in [format!("folder/../{file}"), soft, hard] {
            for writer in WRITERS {
                assert_spared(
                    &sandbox,
                    &format!("{writer} {name}"),
                    file,
                    "this run reads",
                );
            }
        }
    }
    sandbox.write("known.txt", r#"{"clashes": []}"#);
    let scan = "scan scene.json --baseline known.txt --report ./known.txt";
    assert_spared(&sandbox, scan, "known.txt", "this run reads");
}

#[test]
fn no_output_replaces_a_model_or_a_scene_that_the_run_does_not_read() {
    let sandbox = sandbox();
    let scene = "\u{feff}{\"actors\": [ // unfinished";
    sandbox.write(
        "other.json",
        Vec::from_iter(scene.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    sandbox.write("renamed.html", models::slider().to_string());
    sandbox.write("binary.png", b"glTF\x02\0\0\0");
    sandbox.write("HERO.FBX", "anything");
    sandbox.write("known.json", r#"{"clashes": [], "untested": []}"#);
    symlink("HERO.FBX", sandbox.path("link.out")).unwrap();
    for (file, cause) in [
        ("puppet.gltf", "a model"),
        ("renamed.html", "a model"),
        ("binary.png", "a model"),
        ("link.out", "a model"),
        ("other.json", "a scene file"),
        ("known.json", "a scan's baseline"),
    ] {
        for writer in WRITERS {
            assert_spared(&sandbox, &format!("{writer} {file}"), file, cause);
        }
    }
    // What a shell makes of `--report *.gltf`.
    let slip = "scan --self --report cube.gltf puppet.gltf slider.gltf";
    assert_spared(&sandbox, slip, "cube.gltf", "a model");
}

#[test]
fn every_numbered_output_is_checked_before_the_first_is_written() {
    let sandbox = sandbox();
    sandbox.write_scenes(&vec![json!({"actors": [{"model": "split.gltf"}]}); 2]);
    symlink("corners.dat", sandbox.path("2.obj")).unwrap();
    assert_spared(
        &sandbox,
        "export scene.json --out .",
        "corners.dat",
        "this run reads",
    );
    assert!(!sandbox.path("1.obj").exists());
    if cfg!(feature = "demo") {
        symlink("skin.png", sandbox.path("00003.png")).unwrap();
        assert_spared(
            &sandbox,
            "scene.json --frames 3 --record .",
            "skin.png",
            "this run reads",
        );
    }
}

#[test]
fn an_output_replaces_an_older_one_of_its_kind() {
    let sandbox = sandbox();
    for (command, file) in [
        (
            "bench scene.json --frames 1 --trace trace.json",
            "trace.json",
        ),
        ("export scene.json --out .", "1.obj"),
    ] {
        sandbox.run(command).exits(0);
        sandbox.write(file, sandbox.read(file) + "older");
        sandbox.run(command).exits(0);
        assert!(!sandbox.read(file).ends_with("older"));
    }
}

#[test]
fn an_interrupted_write_leaves_the_older_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[json!({"actors": vec![json!({"model": "builtin:knight"}); 2_000]})]);
    sandbox.write("out/1.obj", "older");
    let files = || fs::read_dir(sandbox.path("out")).unwrap().flatten();
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        let mut export = sandbox
            .command("export scene.json --out out")
            .spawn()
            .unwrap();
        while !files().any(|file| file.metadata().is_ok_and(|facts| facts.len() > 1_000)) {
            assert_eq!(export.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", export.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(export.wait().unwrap().signal(), Some(signal));
        assert_eq!((files().count(), &*sandbox.read("out/1.obj")), (1, "older"));
    }
}
