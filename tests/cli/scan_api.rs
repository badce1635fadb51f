//! The library's `scan` module and `World::run`, as a program of its own uses them.

use occlide::scan::{Baseline, Distance, Options, Scan, scan};
use occlide::scene::Scene;
use occlide::unstable::validation_messages;
use occlide::{ActorId, Actors, Config, Error, Method, Pace, Playback, Report, Verdict, World};
use serde_json::json;

use crate::sandbox::Sandbox;

fn world() -> World {
    let mut config = Config::default();
    config.validation = true;
    World::new(config).unwrap()
}

fn own_parts() -> Options {
    let mut options = Options::default();
    (options.within_actors, options.all_clips, options.fps) = (true, true, 5.0);
    options
}

#[test]
fn gives_the_commands_json_and_leaves_the_world_as_it_was() {
    let sandbox = Sandbox::new();
    let printed = sandbox
        .run("scan puppet.gltf --self --all-clips --fps 5 --json")
        .exits(1)
        .stdout;
    let scene = Scene::open(sandbox.path("puppet.gltf")).unwrap();
    let mut world = world();
    world.settings_mut().method = Method::Fitted;
    let mut findings = scan(&mut world, &scene, &own_parts()).unwrap();
    assert_eq!(findings.to_json(), printed.trim_end());

    sandbox.write("baseline.json", printed);
    assert_eq!(findings.failing().count(), 2);
    (Baseline::read(sandbox.path("baseline.json")).unwrap()).judge(0, &scene, &mut findings);
    assert_eq!(findings.failing().count(), 0);

    // A scan that is stopped leaves no frame in flight, and no actor.
    let planned = Scan::new(&scene, &own_parts()).unwrap();
    let stop = |_: &_, frame| {
        if frame < 3 {
            Ok(())
        } else {
            Err(Error::Invalid("enough".into()))
        }
    };
    assert_eq!(
        planned.run(&mut world, stop).unwrap_err().to_string(),
        "enough"
    );
    let _ = scene.spawn(&mut world).unwrap();
    let report = world.test().unwrap();
    assert_eq!((report.method(), report.pairs().len()), (Method::Fitted, 0));
    assert_eq!(validation_messages(), [""; 0]);
}

#[test]
fn a_clashs_curve_is_as_long_as_its_size() {
    let sandbox = Sandbox::new();
    let scene = Scene::open(sandbox.path("puppet.gltf")).unwrap();
    let planned = Scan::new(&scene, &own_parts()).unwrap();
    let mut world = world();
    let findings = planned.run(&mut world, |_, _| Ok::<_, Error>(())).unwrap();
    let stab = &findings.clashes[0];
    let moment = planned
        .scene_at(stab.take, stab.worst_frame.unwrap())
        .unwrap();
    let curve = planned.curve(&mut world, &moment, stab).unwrap();
    let lengths = (curve.iter()).map(|&[from, to]| glam::DVec3::from(from).distance(to.into()));
    assert!((lengths.sum::<f64>() - 0.32).abs() < 1e-4);
    assert!(planned.curve(&mut world, &Scene::default(), stab).is_err());
    assert!(planned.scene_at(3, 0).is_err());
    assert_eq!(validation_messages(), [""; 0]);
}

#[test]
fn bad_options_and_files_are_errors() {
    let sandbox = Sandbox::new();
    let scene = Scene::open(sandbox.path("puppet.gltf")).unwrap();
    let refusal = |change: fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        Scan::new(&scene, &options).unwrap_err().to_string()
    };
    assert!(refusal(|options| options.fps = f64::NAN).contains("--fps"));
    assert!(refusal(|options| options.to = Some(f64::INFINITY)).contains("finite"));
    assert!(refusal(|options| options.min_size = Some(-1.0)).contains("--min-size"));
    assert!(
        refusal(|options| options.near = Some(Distance::SceneUnits(f64::NAN))).contains("--near")
    );

    sandbox.write_scenes(&vec![json!({"actors": []}); 2]);
    let error = Scene::open(sandbox.path("scene.json")).unwrap_err();
    assert!(error.to_string().contains("holds 2 scenes"), "{error}");
}

/// Two unit cubes that meet in every third step.
struct Meetings {
    cubes: Vec<ActorId>,
    verdicts: Vec<(u64, Verdict)>,
}

impl Playback for Meetings {
    type Error = Error;

    fn pose(&mut self, actors: &mut Actors, step: u64) -> Result<(), Error> {
        actors.set_position(self.cubes[1], [0.5 + (step % 3) as f64, 0.1, 0.1])
    }

    fn receive(&mut self, step: u64, report: Report) -> Result<(), Error> {
        (self.verdicts).push((step, report.verdict(self.cubes[0], self.cubes[1])));
        Ok(())
    }
}

#[test]
fn a_run_answers_each_step_once_and_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write_scenes(&[json!({"actors": vec![json!({"model": "cube.gltf"}); 2]})]);
    let mut world = world();
    let scene = Scene::open(sandbox.path("scene.json")).unwrap();
    let mut meetings = Meetings {
        cubes: scene.spawn(&mut world).unwrap().ids,
        verdicts: Vec::new(),
    };
    for blocking in [false, true] {
        let mut pace = Pace::default();
        pace.blocking = blocking;
        world.run(2..12, pace, &mut meetings).unwrap();
        let wanted = (2..12).map(|step| match step % 3 {
            0 => (step, Verdict::Colliding),
            _ => (step, Verdict::Separate),
        });
        assert_eq!(
            std::mem::take(&mut meetings.verdicts),
            Vec::from_iter(wanted)
        );
    }
    world.submit().unwrap();
    let error = world.run(0..1, Pace::default(), &mut meetings).unwrap_err();
    assert!(
        error.to_string().contains("must be polled first"),
        "{error}"
    );
    assert_eq!(validation_messages(), [""; 0]);
}
