//! The library's `scan` module and `World::run`, as a program of its own uses them.

use std::collections::BTreeSet;

use occlide::scan::{Baseline, CrossingFilter, Distance, Job, Options, Scan, scan};
use occlide::scene::Scene;
use occlide::unstable::validation_messages;
use occlide::{
    ActorId, Actors, Config, Crossing, Error, Method, Pace, Playback, Report, Settings, Verdict,
    World,
};
use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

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

#[test]
fn the_library_and_the_command_treat_bad_scenes_among_good_ones_alike() {
    let sandbox = Sandbox::new();
    let of = |model| json!({"actors": [{"model": model, "clip": "Stab"}]});
    // The second does not load, and the third loads but has nothing to test.
    let scenes = [
        of("puppet.gltf"),
        of("gone.glb"),
        json!({"actors": []}),
        of("puppet.gltf"),
    ];
    sandbox.write_scenes(&scenes);
    let path = sandbox.path("scene.json");
    let mut command = sandbox.command("scan --self --fps 5 --json");
    let printed = Ran::of(command.arg(&path)).exits(2).stdout;

    let job = json!({"inputs": [path], "self": true, "fps": 5});
    let (job, mut world) = (Job::from_json(&job.to_string()).unwrap(), world());
    let results = job.run_each(&mut world, |_, _| Ok::<_, Error>(())).unwrap();
    assert_eq!(
        Vec::from_iter(results.iter().map(Result::is_ok)),
        [true, false, false, true]
    );
    let lines = results.iter().map(|result| match result {
        Ok(findings) => findings.to_json(),
        Err(error) => format!(r#"{{"extras":{{}},"error":{}}}"#, json!(error.to_string())),
    });
    assert_eq!(Vec::from_iter(lines), Vec::from_iter(printed.lines()));

    let error = job.run(&mut world, |_, _| Ok::<_, Error>(())).unwrap_err();
    assert!(error.to_string().contains("gone.glb"), "{error}");
    // An error of the caller's own ends the whole run.
    let mut calls = 0;
    let stopped = job.run_each(&mut world, |_, _| {
        calls += 1;
        Err(Error::Invalid("enough".into()))
    });
    assert_eq!(
        (stopped.unwrap_err().to_string(), calls),
        ("enough".into(), 1)
    );
    assert_eq!(validation_messages(), [""; 0]);
}

#[test]
fn a_filter_finds_in_each_frame_what_the_scan_finds() {
    let sandbox = Sandbox::new();
    let scene = Scene::open(sandbox.path("puppet.gltf")).unwrap();
    let (mut options, mut world) = (own_parts(), world());
    options.floor = Some(0.05);
    let planned = Scan::new(&scene, &options).unwrap();
    let findings = planned.run(&mut world, |_, _| Ok::<_, Error>(())).unwrap();
    let filter = CrossingFilter::new(&scene, &options);
    filter.configure(world.settings_mut());

    let mut seen = BTreeSet::new();
    for (index, take) in planned.takes().iter().enumerate() {
        for frame in 0..take.frames {
            let spawned = planned
                .scene_at(index, frame)
                .unwrap()
                .spawn(&mut world)
                .unwrap();
            let mut curves = filter.curves(&world.test().unwrap(), &spawned);
            curves.extend(filter.below_floor(&mut world, &spawned, 0.0).unwrap());
            spawned.despawn(&mut world).unwrap();
            let clashes = (findings.clashes.iter()).filter(|one| {
                one.take == index && (one.first_frame..=one.last_frame).contains(&frame)
            });
            let found = BTreeSet::from_iter(curves.into_keys());
            assert_eq!(found, clashes.map(|one| one.subject()).collect());
            seen.extend(found.iter().map(|subject| subject.is_floor));
        }
    }
    assert_eq!(seen.len(), 2, "both parts and the floor must have clashed");

    // The report of another scene is no reason to panic.
    let other = Scene::open("assets/duel.json").unwrap();
    let spawned = other.spawn(&mut world).unwrap();
    let report = world.test().unwrap();
    let rivals = |one: &&Crossing| one.actors[1] == spawned.ids[1];
    let crossing = report.crossings().iter().find(rivals).unwrap();
    assert_eq!(filter.subject(crossing, &spawned), None);
    assert!(
        filter
            .curves(&report, &spawned)
            .keys()
            .all(|one| one.actors == [0; 2])
    );
    assert!(filter.below_floor(&mut world, &spawned, 0.0).is_err());
    assert_eq!(
        (filter.part_of(0, 1 << 20), filter.part_has(1, 0, 0)),
        (None, false)
    );
    assert_eq!(validation_messages(), [""; 0]);
}

#[test]
fn a_filter_has_the_gpu_drop_most_creases_and_nothing_that_counts() {
    let mut scene = Scene::open("assets/duel.json").unwrap();
    scene.actors[1].transform.position = [0.0; 3];
    let mut giant = scene.actors[0].clone();
    giant.transform.scale = [2.0; 3];
    scene.actors.push(giant);
    let clumsy = scene.actors[0].model.find_clip("Clumsy").unwrap();
    scene.play_clip(0, clumsy).unwrap();
    let mut world = world();
    let spawned = scene.spawn(&mut world).unwrap();
    scene.set_time(&mut world, &spawned, 0.8).unwrap();

    for (near, least_saving) in [(Distance::CREASE, 3), (Distance::SceneUnits(0.1), 1)] {
        let mut options = own_parts();
        options.near = Some(near);
        let filter = CrossingFilter::new(&scene, &options);
        let (mut plain, mut configured) = (Settings::default(), Settings::default());
        (plain.crossings, plain.self_collision) = (true, true);
        filter.configure(&mut configured);
        let [(whole, all), (spared, left)] = [plain, configured].map(|settings| {
            *world.settings_mut() = settings;
            let report = world.test().unwrap();
            let within = report
                .crossings()
                .iter()
                .filter(|one| one.actors[0] == one.actors[1]);
            (filter.curves(&report, &spawned), within.count())
        });
        assert!(
            whole.values().flatten().count() > 100 && whole == spared,
            "{near}"
        );
        assert!(all > least_saving * left, "{all} {left}");
    }
    assert_eq!(validation_messages(), [""; 0]);
}
