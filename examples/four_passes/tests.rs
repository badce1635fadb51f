//! Holds the example to the library's `basic`, under validation.

use std::path::Path;
use std::{env, fs};

use occlide::{Config, Method, Model, Pair, Transform, Verdict, Views, World};

use super::{FRAME_RATE, POSES, RESOLUTION, play_duel, touches};

#[test]
fn every_pose_of_the_duel_has_the_verdict_of_basic() {
    let scratch = tempfile::tempdir().unwrap();
    let settings = scratch.path().join("vk_layer_settings.txt");
    let log = scratch.path().join("validation");
    // The loader passes over a missing layer in silence, so the layer is asked for its greeting too.
    let lines = [
        "enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        "report_flags = error,warn,perf,info",
        "debug_action = VK_DBG_LAYER_ACTION_LOG_MSG",
        &format!("log_filename = {}", log.display()),
    ];
    let lines = lines.map(|line| format!("khronos_validation.{line}\n"));
    fs::write(&settings, lines.concat()).unwrap();
    // SAFETY: this is the program's only test, so no other thread reads the environment.
    unsafe {
        env::set_var("VK_LAYER_SETTINGS_PATH", &settings);
        env::set_var("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    }

    let answers = play_duel().unwrap();
    assert_validation_was_silent(&log);
    let expected = pairs_of_basic();
    assert_validation_was_silent(&log);

    let verdicts = Vec::from_iter(answers.iter().copied().map(touches));
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
    assert_eq!(answers.len(), expected.len());
    for (pose, (counts, pair)) in answers.into_iter().zip(expected).enumerate() {
        let collides = pair
            .as_ref()
            .is_some_and(|pair| pair.verdict == Verdict::Colliding);
        assert_eq!(verdicts[pose], collides, "pose {pose} counted {counts:?}");
        // No verdict of the duel hangs on B→A alone, so each query is compared too.
        if let Some(pair) = pair {
            let passed = counts.map(|view| view.map(|count| count > 0));
            let views = pair.queries.iter();
            let expected = Vec::from_iter(views.map(|view| [view.a_to_b > 0, view.b_to_a > 0]));
            assert_eq!(passed[..], expected, "pose {pose} counted {counts:?}");
        }
    }
}

/// Each instance writes the log afresh, and has been destroyed by now, so that leaks show too.
fn assert_validation_was_silent(log: &Path) {
    let log = fs::read_to_string(log).expect("the validation layer is not installed");
    let is_on = log.to_lowercase().contains("synchroni");
    assert!(is_on, "synchronisation validation was off: {log}");
    for kind in ["Error", "Warning", "Performance"] {
        assert!(!log.contains(&format!("Validation {kind}")), "{log}");
    }
}

/// What `basic` finds in each pose. It runs no query where the two boxes are apart.
fn pairs_of_basic() -> Vec<Option<Pair>> {
    let mut world = World::new(Config::default()).unwrap();
    let settings = world.settings_mut();
    settings.method = Method::Basic;
    settings.views = Views::Xyz;
    settings.resolution = Some(RESOLUTION);
    let [a, b] = [("assets/knight.glb", -1.0), ("assets/dragon.glb", 1.0)].map(|(file, side)| {
        let model = world.add_model(&Model::load(file).unwrap());
        let actor = world.spawn(model).unwrap();
        let facing_the_middle = Transform {
            position: [f64::from(side), 0.0, 0.0],
            rotation: [0.0, -side, 0.0, 1.0],
            ..Transform::default()
        };
        world.set_transform(actor, facing_the_middle).unwrap();
        actor
    });
    let pair_in = |pose| {
        for actor in [a, b] {
            world.play(actor, "Duel", pose as f64 / FRAME_RATE).unwrap();
        }
        let report = world.test().unwrap();
        assert!(report.is_complete());
        report.pair(a, b).cloned()
    };
    (0..POSES).map(pair_in).collect()
}
