//! Each release's scenes and baselines open, and each command gives the status and the JSON that it gave.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::program::Release;

/// Only the form of these is promised: they are measurements, wordings, or one of many right answers.
const FREE: [&str; 12] = [
    "device",
    "ms",
    "latency",
    "error",
    "warnings",
    "point",
    "normal",
    "deepest",
    "size",
    "worst_frame",
    "severity",
    // Events are numbered by severity.
    "event",
];
const TOLERANCE: f64 = 1e-3;
/// The manual promises a depth only to this share of itself.
const DEPTH_SHARE: f64 = 0.05;
/// `visible` is a share of 32 points that are picked from the curve, so it holds to about this much.
const VISIBLE_TOLERANCE: f64 = 0.1;

/// Each field of a value with its JSON type, as in `.hits[].actor: string`.
fn form(value: &Value, path: &str) -> BTreeSet<String> {
    let (kind, parts): (_, Vec<_>) = match value {
        Value::Null => ("null", Vec::new()),
        Value::Bool(_) => ("boolean", Vec::new()),
        Value::Number(_) => ("number", Vec::new()),
        Value::String(_) => ("string", Vec::new()),
        Value::Array(items) => (
            "array",
            items.iter().map(|item| ("[]".into(), item)).collect(),
        ),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, field)| (format!(".{key}"), field));
            ("object", fields.collect())
        }
    };
    let parts = parts
        .into_iter()
        .flat_map(|(step, part)| form(part, &format!("{path}{step}")));
    parts.chain([format!("{path}: {kind}")]).collect()
}

/// Where `today` does not say what `before` said. It may say more.
fn losses(before: &Value, today: &Value, path: &str) -> Vec<String> {
    match (before, today) {
        (Value::Object(before), Value::Object(today)) => {
            let in_field = |(key, before): (&String, &Value)| {
                let path = format!("{path}.{key}");
                // The releases' scans only estimated a depth.
                let is_estimate = key == "depth" && path.contains(".clashes[");
                // Any crossing may be the contact, and a point on an edge has several triangles.
                let is_place = path.contains(".on_")
                    && (path.contains(".contacts[") || key == "triangle" || key == "barycentric");
                match today.get(key) {
                    None => vec![format!("{path} is gone")],
                    // Its keys are the stages that ran, and no fields.
                    Some(today) if key == "gpu_ms" && today["skinning"].is_number() => Vec::new(),
                    Some(today) if is_estimate || is_place || FREE.contains(&key.as_str()) => {
                        let [before, today] = [before, today].map(|value| form(value, &path));
                        (before
                            .difference(&today)
                            .map(|field| format!("{field} is gone")))
                        .collect()
                    }
                    Some(today) => losses(before, today, &path),
                }
            };
            before.iter().flat_map(in_field).collect()
        }
        (Value::Array(before), Value::Array(today)) if before.len() == today.len() => {
            let items = before.iter().zip(today).enumerate();
            (items.flat_map(|(index, (before, today))| {
                losses(before, today, &format!("{path}[{index}]"))
            }))
            .collect()
        }
        _ => {
            let numbers = before.as_f64().zip(today.as_f64());
            let is_near = numbers.is_some_and(|(before, today)| {
                let tolerance = match path.rsplit('.').next() {
                    Some("depth") => TOLERANCE.max(DEPTH_SHARE * before),
                    Some("visible") => VISIBLE_TOLERANCE,
                    _ => TOLERANCE,
                };
                (before - today).abs() < tolerance
            });
            let has_changed = before != today && !is_near;
            Vec::from_iter(has_changed.then(|| format!("{path} was {before}, and is {today}")))
        }
    }
}

fn lines(text: &str) -> Value {
    (text
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()))
    .collect()
}

/// Repeats each run of a command that any release recorded.
fn repeat_runs_of(command: &str) {
    let mut faults = Vec::new();
    for release in Release::all_with("runs.txt") {
        let runs = release.read("runs.txt");
        assert!(
            runs.contains(&format!(" {command} ")),
            "{release:?} has no run of {command}"
        );
        for line in runs.lines() {
            let [name, status, words] = line.splitn(3, ' ').collect::<Vec<_>>().try_into().unwrap();
            if !words.starts_with(command) {
                continue;
            }
            let today = release.run(&format!("{words} --json"));
            assert_eq!(
                today.status.code(),
                status.parse().ok(),
                "{release:?} {words}: {today:?}"
            );
            let before = lines(&release.read(&format!("output/{name}.json")));
            let today = lines(&String::from_utf8(today.stdout).unwrap());
            faults.extend(losses(
                &before,
                &today,
                &format!("{}: {name}", release.0.display()),
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn check_answers_the_release_s_scenes_as_it_did() {
    repeat_runs_of("check");
}

#[test]
fn scan_finds_what_it_found_and_knows_the_release_s_baseline() {
    repeat_runs_of("scan");
}

#[test]
fn info_says_what_it_said() {
    repeat_runs_of("info");
}

#[test]
fn bench_gives_the_figures_that_it_gave() {
    repeat_runs_of("bench");
}

#[test]
fn the_window_opens_the_scenes_that_it_saved() {
    for scene in ["saved-by-window.json", "saved-motion.json"] {
        for release in Release::all_with(scene) {
            let folder = tempfile::tempdir().unwrap();
            let picture = folder.path().join("saved.png");
            let output = release.run(&format!(
                "{scene} --frames 2 --screenshot {}",
                picture.display()
            ));
            assert!(
                output.status.success() && picture.exists(),
                "{release:?} {scene}: {output:?}"
            );
        }
    }
}

#[test]
fn a_field_that_goes_or_changes_is_a_loss_and_a_new_one_is_not() {
    let before = json!({"hits": [{"actor": "hero", "bone": null}], "ms": {"median": 1, "p99": 2}});
    let more =
        json!({"hits": [{"actor": "hero", "bone": null, "new": 1}], "ms": {"median": 5, "p99": 9}});
    assert!(losses(&before, &more, "").is_empty());
    let less = json!({"hits": [{"actor": 0}], "ms": {"median": 1}});
    assert_eq!(
        losses(&before, &less, ""),
        [
            r#".hits[0].actor was "hero", and is 0"#,
            ".hits[0].bone is gone",
            ".ms.p99: number is gone"
        ]
    );
}
