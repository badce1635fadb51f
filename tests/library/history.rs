//! Probes at a moment in the actors' past.

use fastrand::Rng;
use glam::{DVec3, Quat};
use occlide::{ActorId, Layers, Method, Probe, ProbeResult, Transform};

use crate::late_probes::{cube_at, drain, fill_ring, shot, victims};
use crate::support::figure::{Body, Figure};
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// A cube that has gone along x at 20 a second, for one second, and has kept the last quarter of that.
fn runner(stage: &mut Stage) -> ActorId {
    let runner = cube_at(stage, [0.0; 3]);
    stage.set_history(runner, 0.25).unwrap();
    for tick in 0..=60 {
        let now = f64::from(tick) / 60.0;
        stage.set_position(runner, [20.0 * now, 0.0, 0.0]).unwrap();
        stage.remember(now).unwrap();
    }
    runner
}

#[test]
fn a_shot_is_judged_100_ms_back_while_the_ring_is_full() {
    let mut stage = Stage::new(Method::Exact);
    let runner = runner(&mut stage);
    let post = cube_at(&mut stage, [20.0, 0.0, 5.0]);
    let frames = fill_ring(&mut stage);
    let shots = [17.49, 17.51, 18.49, 18.51, 20.0].map(|x| shot(x).at(0.9));
    stage.cast(&shots).unwrap();
    assert_eq!(stage.submit().unwrap(), None);

    // The moment has left the history by the time that there is room.
    stage.set_position(runner, [40.0, 0.0, 0.0]).unwrap();
    for now in [2.0, 3.0] {
        stage.remember(now).unwrap();
    }
    drain(&mut stage, frames);
    let expected = [None, Some(runner), Some(runner), None, Some(post)];
    assert_eq!(victims(&stage.one_frame()), expected);
}

#[test]
fn a_moment_between_two_records_has_the_pose_of_the_reference() {
    let (mut stage, mut random) = (Stage::new(Method::Exact), Rng::with_seed(27));
    let mut hits = 0;
    for _ in 0..6 {
        let figure = Figure::creature(&mut random, 8, 4);
        let [start, end, later] = [(); 3].map(|()| Body::random(&figure, &mut random));
        stage.clear();
        let actor = stage.add(&start);
        stage.set_history(actor, 5.0).unwrap();
        for (now, body) in [(1.0, &start), (2.0, &end), (3.0, &later)] {
            stage.pose(actor, body);
            stage.remember(now).unwrap();
        }
        let share = random.f64();
        let then = start.towards(&end, share);
        let (centre, reference) = (DVec3::from(then.transform().position), Posed::new(&then));
        let paths = [(); 20].map(|()| [4.0, 0.3].map(|far| centre + random.direction() * far));
        let probes = paths.map(|[from, to]| Probe::ray(from.into(), to.into()).at(1.0 + share));
        let report = stage.cast_now(&probes, &[]).unwrap();
        for (path, result) in paths.into_iter().zip(report.probes()) {
            let distance = match result {
                ProbeResult::Hit(hit) => hit.distance,
                ProbeResult::Miss => f64::INFINITY,
                ProbeResult::Untested => panic!(),
            };
            let least = reference.first_touch(path, 10.0 * TOLERANCE) - TOLERANCE;
            let most = reference.first_touch(path, 1e-12) + 1e-3;
            assert!(
                (least..=most).contains(&distance),
                "{distance}, not {least} to {most}"
            );
            hits += usize::from(distance.is_finite());
        }
    }
    assert!(hits > 60, "{hits}");
}

#[test]
fn a_moment_outside_the_history_is_untested() {
    let mut stage = Stage::new(Method::Exact);
    cube_at(&mut stage, [0.0; 3]);
    stage.remember(0.0).unwrap();
    stage.cast(&[shot(0.0).at(0.0)]).unwrap();
    assert_eq!(
        stage.test().unwrap().probes(),
        [ProbeResult::Untested],
        "nobody has a past"
    );

    let runner = runner(&mut stage);
    stage
        .set_layers(runner, Layers { layers: 2, mask: 0 })
        .unwrap();
    let outside = [0.7, 1.001, -1.0].map(|moment| shot(20.0).at(moment));
    let report = stage.cast_now(&outside, &[]).unwrap();
    assert_eq!(report.probes(), [const { ProbeResult::Untested }; 3]);

    // Where the runner was does not matter to these.
    stage.cast(&[outside[0].with_mask(1)]).unwrap();
    stage.cast_sparing(&outside[..1], &[runner]).unwrap();
    stage
        .cast(&[shot(15.0).at(0.75), shot(20.0).at(1.0)])
        .unwrap();
    assert_eq!(
        victims(&stage.answer()),
        [None, None, Some(runner), Some(runner)]
    );

    stage.cast(&[shot(0.0).at(f64::NAN)]).unwrap_err();
    stage.remember(f64::INFINITY).unwrap_err();
    stage.set_history(runner, -1.0).unwrap_err();
    assert_eq!(stage.history(runner).unwrap(), 0.25);
}

#[test]
fn a_newcomer_was_not_there_and_a_late_history_does_not_know() {
    let mut stage = Stage::new(Method::Exact);
    let old = cube_at(&mut stage, [-5.0, 0.0, 0.0]);
    runner(&mut stage);
    let newcomer = cube_at(&mut stage, [0.0; 3]);
    stage.set_history(newcomer, 0.25).unwrap();
    let ask = |stage: &mut Stage, moment| stage.cast_now(&[shot(0.0).at(moment)], &[]).unwrap();
    assert_eq!(victims(&ask(&mut stage, 0.9)), [None]);
    stage.remember(1.05).unwrap();
    assert_eq!(victims(&ask(&mut stage, 0.9)), [None]);
    assert_eq!(victims(&ask(&mut stage, 1.05)), [Some(newcomer)]);

    stage.set_history(old, 0.25).unwrap();
    stage.remember(1.1).unwrap();
    assert_eq!(ask(&mut stage, 1.05).probes(), [ProbeResult::Untested]);
}

#[test]
fn a_teleport_has_no_way_and_a_rollback_replaces_the_future() {
    let mut stage = Stage::new(Method::Exact);
    let runner = runner(&mut stage);
    stage.set_position(runner, [30.0, 0.0, 0.0]).unwrap();
    stage.break_history(runner).unwrap();
    stage.remember(1.1).unwrap();
    stage.cast(&[20.0, 25.0].map(|x| shot(x).at(1.05))).unwrap();
    assert_eq!(victims(&stage.answer()), [Some(runner), None]);

    stage.set_position(runner, [-7.0, 0.0, 0.0]).unwrap();
    stage.remember(0.95).unwrap();
    stage
        .cast(&[shot(-7.0).at(0.95), shot(18.0).at(0.9), shot(20.0).at(1.0)])
        .unwrap();
    let report = stage.test().unwrap();
    use ProbeResult::{Hit, Untested};
    assert!(matches!(report.probes(), [Hit(_), Hit(_), Untested]));
}

#[test]
fn what_is_carried_swings_on_its_carriers_arc() {
    let mut stage = Stage::new(Method::Exact);
    let carrier = cube_at(&mut stage, [0.0; 3]);
    let rider = stage.add(&Body::of(Shape::cube(0.1)).at([3.0, 0.0, 0.0]));
    stage.attach(rider, carrier, 0).unwrap();
    stage.set_history(carrier, 1.0).unwrap();
    for (now, angle) in [(0.0, -1.0), (1.0, 1.0)] {
        let turned = Transform {
            rotation: Quat::from_rotation_y(angle).into(),
            ..Transform::default()
        };
        stage.set_transform(carrier, turned).unwrap();
        stage.remember(now).unwrap();
    }
    let chord = 3.0 * 1.0_f64.cos();
    let ray = |x| Probe::ray([x, 0.0, -9.0], [x, 0.0, 9.0]);
    stage
        .cast(&[ray(3.0).at(0.5), ray(chord).at(0.5), ray(chord)])
        .unwrap();
    let report = stage.answer();
    assert_eq!(victims(&report), [Some(rider), None, Some(rider)]);
    let tested = DVec3::from(report.transform(rider).unwrap().position);
    assert!(tested.distance(DVec3::new(chord, 0.0, -3.0 * 1.0_f64.sin())) < 1e-5);
}

#[test]
fn vertices_from_the_cpu_have_a_past_too() {
    let mut stage = Stage::new(Method::Exact);
    let actor = cube_at(&mut stage, [0.0; 3]);
    stage.set_history(actor, 1.0).unwrap();
    let rest = stage.model(actor).unwrap().bind_positions().to_vec();
    for (now, shift) in [(0.0, 0.0), (1.0, 8.0)] {
        let moved = Vec::from_iter(rest.iter().map(|&[x, y, z]| [x + shift, y, z]));
        stage.set_vertices(actor, &moved).unwrap();
        stage.remember(now).unwrap();
    }
    stage
        .cast(&[shot(2.0).at(0.25), shot(8.0).at(0.25), shot(8.0)])
        .unwrap();
    assert_eq!(victims(&stage.answer()), [Some(actor), None, Some(actor)]);
}

#[test]
fn poses_that_share_a_frame_keep_their_own_moments() {
    let mut stage = Stage::new(Method::Exact);
    let runner = runner(&mut stage);
    let mut seen = 0;
    let tested = stage.test_poses(
        4,
        |actors, index| {
            let moment = 0.8 + 0.05 * index as f64;
            let shot = shot(20.0 * moment).with_user_data(index as u64);
            actors.cast(&[shot.at(moment), shot.at(0.0)]).map(drop)
        },
        |index, report| {
            let [ProbeResult::Hit(hit), ProbeResult::Untested] = report.probes() else {
                panic!("{report:?}");
            };
            assert_eq!(
                (hit.actor, report.probe_user_data(1)),
                (runner, Some(index as u64))
            );
            assert_eq!(report.transform(runner).unwrap().position, [20.0, 0.0, 0.0]);
            seen += 1;
            Ok(())
        },
    );
    tested.unwrap();
    assert_eq!(seen, 4);
}

#[test]
fn what_is_picked_up_spoils_no_shot_and_what_is_thrown_keeps_its_past() {
    let mut stage = Stage::new(Method::Exact);
    let sword = cube_at(&mut stage, [2.0, 0.0, 0.0]);
    let runner = runner(&mut stage);
    stage.attach(sword, runner, 0).unwrap();
    stage.remember(1.05).unwrap();
    stage.cast(&[18.0, 22.0].map(|x| shot(x).at(0.9))).unwrap();
    assert_eq!(victims(&stage.answer()), [Some(runner), None]);

    stage.detach(sword).unwrap();
    stage.set_position(sword, [25.0, 0.0, 0.0]).unwrap();
    stage.remember(1.1).unwrap();
    stage.cast(&[22.0, 25.0].map(|x| shot(x).at(1.07))).unwrap();
    assert_eq!(victims(&stage.answer()), [Some(sword), None]);
}

#[test]
fn a_jump_holds_under_a_paused_clock_and_for_a_carrier_without_history() {
    let mut stage = Stage::new(Method::Exact);
    let (cart, rider) = (
        cube_at(&mut stage, [0.0; 3]),
        cube_at(&mut stage, [2.0, 0.0, 0.0]),
    );
    stage.attach(rider, cart, 0).unwrap();
    stage.set_history(rider, 5.0).unwrap();
    for (jumper, x, [before, now], was_at) in [
        (cart, 20.0, [0.0, 1.0], 2.0),
        (rider, 12.0, [1.0, 2.0], 22.0),
    ] {
        stage.remember(before).unwrap();
        stage.set_position(jumper, [x, 0.0, 0.0]).unwrap();
        stage.break_history(jumper).unwrap();
        for _ in 0..1 + usize::from(jumper == rider) {
            stage.remember(now).unwrap();
        }
        stage.cast(&[shot(was_at).at(now - 0.5)]).unwrap();
        assert_eq!(victims(&stage.answer()), [Some(rider)]);
    }
}
