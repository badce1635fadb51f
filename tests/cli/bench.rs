//! `occlide bench`, with its trace and its RenderDoc capture.

use std::process::Command;

use serde_json::{Value, json};

use crate::models;
use crate::sandbox::{Ran, Sandbox, items};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let scene = json!({"actors": [
        {"name": "hero", "model": "puppet.gltf", "clip": "Bend"},
        {"name": "rival", "model": "cube.gltf", "position": [0.1, 0.2, 0.5]},
    ]});
    sandbox.write_scenes(&[scene, json!({"actors": [{"model": "never-loaded.glb"}]})]);
    sandbox
}

#[test]
fn gives_frame_times_stages_and_latency() {
    let sandbox = sandbox();
    let figures = sandbox
        .run("bench scene.json --frames 12 --frames-in-flight 4 --json")
        .exits(0)
        .json();
    assert_eq!(
        (&figures["method"], &figures["frames"]),
        (&json!("fitted"), &json!(12))
    );
    assert!(
        figures["device"].is_string() && figures["gpu_ms"]["skinning"].is_number(),
        "{figures}"
    );
    for spread in [
        &figures["ms"],
        &figures["latency"]["ms"],
        &figures["latency"]["frames"],
    ] {
        assert!(spread["median"].as_f64().unwrap() <= spread["p99"].as_f64().unwrap());
    }
    assert!(figures["latency"]["frames"]["p99"].as_u64().unwrap() < 4);

    let blocking = sandbox
        .run("bench scene.json --frames 5 --blocking --method exact --json")
        .exits(0)
        .json();
    assert_eq!(
        (&blocking["method"], &blocking["latency"]["frames"]["p99"]),
        (&json!("exact"), &json!(0))
    );
    let table = sandbox
        .run("bench scene.json --frames 2 --rate 500")
        .exits(0)
        .stdout;
    assert!(
        table.contains("3 frames in flight, at 500 Hz") && table.contains("skinning"),
        "{table}"
    );
}

#[test]
fn counts_the_frames_that_test_a_pair_and_keeps_the_stages_in_order() {
    let sandbox = Sandbox::new();
    // The slider's box meets the cube's from 0.275 s, which is after frame 16.
    sandbox.write_scenes(&[json!({"actors": [
        {"model": "slider.gltf", "clip": "Slide"},
        {"model": "cube.gltf", "position": [0.2, 0.3, 2.1]},
    ]})]);
    let figures = sandbox
        .run("bench scene.json --frames 20 --method exact --json")
        .exits(0)
        .json();
    assert_eq!(figures["frames_with_pairs"], 3);
    let stages: Vec<_> = figures["gpu_ms"].as_object().unwrap().keys().collect();
    assert!(
        stages.len() > 2 && stages[stages.len() - 1] == "readback",
        "{stages:?}"
    );
}

#[test]
fn covers_the_whole_clip_by_default() {
    let sandbox = Sandbox::new();
    for (seconds, frames) in [(1.0, 200), (6.4, 384)] {
        let model = models::passers(&["Prop"], 0, &[("Go", &[(0.0, 3.0), (seconds, 4.0)])]);
        sandbox.write("long.gltf", model.to_string());
        let figures = sandbox.run("bench long.gltf --json").exits(0).json();
        assert_eq!(figures["frames"], frames);
    }
}

#[test]
fn the_trace_links_each_submission_to_its_gpu_work_and_its_result() {
    let sandbox = sandbox();
    sandbox
        .run("bench scene.json --frames 6 --trace trace.json")
        .exits(0);
    let trace: Value = serde_json::from_str(&sandbox.read("trace.json")).unwrap();
    let events = items(&trace["traceEvents"]);
    assert!(events.iter().any(|event| event["name"] == "skinning"));
    let frames: Vec<_> = (events
        .iter()
        .filter(|event| event["ph"] == "s")
        .map(|event| &event["id"]))
    .collect();
    assert_eq!(frames.len(), 6);
    for frame in frames {
        let times = [
            ("s", "submit frame"),
            ("t", "frame"),
            ("f", "result of frame"),
        ]
        .map(|(phase, name)| {
            let arrow = events
                .iter()
                .find(|event| event["ph"] == phase && event["id"] == *frame)
                .unwrap();
            let slice = events
                .iter()
                .find(|event| event["name"] == format!("{name} {frame}"))
                .unwrap();
            // Perfetto attaches an arrow to the innermost slice at its place, so there must be one alone.
            let is_at_arrow = |event: &&Value| {
                let [time, start, duration] = [&arrow["ts"], &event["ts"], &event["dur"]]
                    .map(|number| number.as_f64().unwrap_or(f64::NAN));
                event["tid"] == arrow["tid"] && (start..start + duration).contains(&time)
            };
            assert_eq!(
                events.iter().filter(is_at_arrow).collect::<Vec<_>>(),
                [slice]
            );
            arrow["ts"].as_f64().unwrap()
        });
        assert!(times.is_sorted(), "{times:?}");
    }
}

#[test]
fn an_unwritable_path_fails_before_the_device_is_opened() {
    for flag in ["--trace", "--capture"] {
        let ran = sandbox().run(&format!(
            "bench scene.json --device no-such-gpu {flag} gone/file"
        ));
        assert!(
            !ran.exits(2)
                .says(&["cannot write gone/file"])
                .stderr
                .contains("no-such-gpu")
        );
    }
}

#[test]
fn a_capture_holds_the_queries_the_skinning_the_timestamps_and_the_labels() {
    let sandbox = sandbox();
    sandbox
        .run("bench scene.json --frames 3 --method basic --capture frame.rdc")
        .exits(0);
    let mut convert = Command::new("renderdoccmd");
    convert.args(["convert", "-f", "frame.rdc", "-o", "frame.xml", "-c", "xml"]);
    Ran::of(convert.current_dir(sandbox.path(""))).exits(0);
    let xml = sandbox.read("frame.xml");
    let calls = [
        "vkCmdBeginQuery",
        "vkCmdCopyQueryPoolResults",
        "vkCmdDispatch",
        "vkCmdWriteTimestamp",
    ];
    for phrase in calls.into_iter().chain([
        "skinning",
        "hero × rival / view X / A→B",
        "hero × rival / view X / B→A",
        " late",
    ]) {
        assert!(xml.contains(phrase), "the capture has no {phrase:?}");
    }
}

#[test]
fn without_renderdoc_a_capture_says_how_to_get_it() {
    let sandbox = sandbox();
    let mut command = sandbox.command("bench scene.json --capture frame.rdc");
    // The layer's manifest names a variable that turns it off, with RenderDoc's version in it.
    for minor in 0..100 {
        command.env(format!("DISABLE_VULKAN_RENDERDOC_CAPTURE_1_{minor}"), "1");
    }
    Ran::of(&mut command)
        .exits(2)
        .says(&["https://renderdoc.org"]);
    assert!(!sandbox.path("frame.rdc").exists());
}
