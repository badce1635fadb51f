//! Probes keep the poses that they were cast for, spare actors, and can be waited for.

use occlide::{ActorId, Error, Event, Method, Probe, ProbeResult, Report, Transform};

use crate::support::figure::Body;
use crate::support::shape::Shape;
use crate::support::stage::{METHODS, Stage};

pub fn cube_at(stage: &mut Stage, position: [f64; 3]) -> ActorId {
    stage.add(&Body::of(Shape::cube(0.5)).at(position))
}

/// Along z, through x.
pub fn shot(x: f64) -> Probe {
    Probe::ray([x, 0.1, -10.0], [x, 0.1, 10.0])
}

/// Each probe's actor, which is `None` for a miss.
pub fn victims(report: &Report) -> Vec<Option<ActorId>> {
    let victim = |result: &ProbeResult| match result {
        ProbeResult::Hit(hit) => Some(hit.actor),
        ProbeResult::Miss => None,
        ProbeResult::Untested => panic!("a probe is untested"),
    };
    report.probes().iter().map(victim).collect()
}

pub fn fill_ring(stage: &mut Stage) -> Vec<u64> {
    Vec::from_iter((0..Stage::FRAMES_IN_FLIGHT).map(|_| stage.submit().unwrap().unwrap()))
}

pub fn drain(stage: &mut Stage, frames: Vec<u64>) {
    for frame in frames {
        stage.report_of(frame);
    }
}

#[test]
fn a_probe_that_waits_for_the_ring_keeps_its_poses() {
    for method in METHODS {
        let mut stage = Stage::new(method);
        let target = cube_at(&mut stage, [0.0; 3]);
        let frames = fill_ring(&mut stage);
        for x in [0.0, 2.0] {
            stage.set_position(target, [x, 0.0, x]).unwrap();
            stage
                .cast(&[shot(0.0), shot(2.0).through(), shot(4.0)])
                .unwrap();
            stage.ask_signed_distances(target, &[[0.0; 3]]).unwrap();
            assert_eq!(stage.submit().unwrap(), None);
        }
        drain(&mut stage, frames);
        stage.set_position(target, [4.0, 0.0, 0.0]).unwrap();
        stage.cast(&[shot(0.0), shot(2.0), shot(4.0)]).unwrap();

        let (report, hit) = (stage.one_frame(), Some(target));
        let expected = [hit, None, None, None, hit, None, None, None, hit];
        assert_eq!(victims(&report), expected);
        let [along] = report.hits_along(4) else {
            panic!()
        };
        assert_eq!(along.actor, target);
        assert!((along.distance - 11.5).abs() < 1e-4);
        let distances = [0, 1].map(|set| report.signed_distances(set).unwrap()[0].distance);
        assert!((distances[0] + 0.5).abs() < 1e-5 && (distances[1] - 4.5_f32.sqrt()).abs() < 1e-5);
        assert!(report.pairs().is_empty() && report.events().is_empty());
    }
}

#[test]
fn a_kept_pose_outlives_its_actor_and_model_and_knows_no_newcomer() {
    let mut stage = Stage::new(Method::Exact);
    let target = cube_at(&mut stage, [0.0; 3]);
    stage.set_user_data(target, 77).unwrap();
    let frames = fill_ring(&mut stage);
    stage
        .cast(&[shot(0.0).with_user_data(u64::MAX), shot(2.0)])
        .unwrap();
    assert_eq!(stage.submit().unwrap(), None);
    stage.clear();
    cube_at(&mut stage, [2.0, 0.0, 0.0]);
    drain(&mut stage, frames);

    let report = stage.one_frame();
    assert_eq!(victims(&report), [Some(target), None]);
    assert_eq!(report.user_data(target), Some(77));
    assert_eq!(report.transform(target), None);
    let data = [0, 1, 2].map(|probe| report.probe_user_data(probe));
    assert_eq!(data, [Some(u64::MAX), Some(0), None]);
}

#[test]
fn a_probe_keeps_its_poses_through_a_failed_submit_or_is_untested() {
    let mut stage = Stage::new(Method::Exact);
    let target = cube_at(&mut stage, [0.0; 3]);
    stage.cast(&[shot(0.0)]).unwrap();
    stage.settings_mut().tolerance = 7.0;
    stage.submit().unwrap_err();
    stage.settings_mut().tolerance = 0.05;

    let past_reach = Transform {
        scale: [1e12; 3],
        ..Transform::default()
    };
    stage.set_transform(target, past_reach).unwrap();
    stage.cast(&[shot(0.0)]).unwrap();
    stage.submit().unwrap_err();
    stage.set_transform(target, Transform::default()).unwrap();
    stage.set_position(target, [5.0, 0.0, 0.0]).unwrap();
    let report = stage.test().unwrap();
    assert!(matches!(
        report.probes(),
        [ProbeResult::Hit(_), ProbeResult::Untested]
    ));
    assert!(!report.is_complete());
    assert_eq!(report.frame(), 0, "another try could not answer it");
}

#[test]
fn a_probe_spares_only_the_actors_that_it_was_cast_with() {
    let mut stage = Stage::new(Method::Exact);
    let row = [0.0, 2.0, 4.0].map(|z| cube_at(&mut stage, [0.0, 0.0, z]));
    for is_refused in [false, true] {
        let frames = if is_refused {
            fill_ring(&mut stage)
        } else {
            Vec::new()
        };
        stage.cast(&[shot(0.0)]).unwrap();
        stage
            .cast_sparing(&[shot(0.0); 2], &[row[1], row[0]])
            .unwrap();
        stage.cast_sparing(&[shot(0.0)], &row[..1]).unwrap();
        stage.cast(&[shot(0.0)]).unwrap();
        if is_refused {
            assert_eq!(stage.submit().unwrap(), None);
        }
        drain(&mut stage, frames);
        assert_eq!(
            victims(&stage.answer()),
            [0, 2, 2, 1, 0].map(|at| Some(row[at]))
        );
    }
    stage.despawn(row[0]).unwrap();
    let refused = stage.cast_sparing(&[shot(0.0)], &row);
    assert!(matches!(refused, Err(Error::StaleActor)));
    assert!(stage.answer().probes().is_empty());
}

#[test]
fn probes_are_answered_at_once_while_frames_are_in_flight() {
    let mut stage = Stage::new(Method::Exact);
    let [a, b] = [0.0, 0.5].map(|z| cube_at(&mut stage, [0.0, 0.0, z]));
    let frames = fill_ring(&mut stage);
    stage.cast(&[shot(9.0).with_user_data(5)]).unwrap();
    let now = stage.cast_now(&[shot(0.0), shot(3.0)], &[a]).unwrap();
    assert_eq!(victims(&now), [Some(b), None]);
    assert!(now.pairs().is_empty() && now.events().is_empty());
    assert_eq!(
        victims(&stage.cast_now(&[shot(0.0)], &[]).unwrap()),
        [Some(a)]
    );
    stage.cast_now(&[shot(f64::NAN)], &[]).unwrap_err();

    assert_eq!(stage.submit().unwrap(), None, "the ring is still full");
    stage.test().unwrap_err();
    let reports = Vec::from_iter(frames.into_iter().map(|frame| stage.report_of(frame)));
    assert!(matches!(reports[0].events(), [Event::Began { .. }]));
    assert!(reports[1].events().is_empty());
    let next = stage.one_frame();
    assert!(next.events().is_empty());
    assert_eq!(
        (victims(&next), next.probe_user_data(0)),
        (vec![None], Some(5))
    );
}
