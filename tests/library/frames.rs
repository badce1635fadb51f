//! Several frames in flight: each report describes its own frame.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{DVec3, Mat4, Vec3};
use occlide::{ActorId, Event, Method, Probe, ProbeResult, Report, Verdict};

use crate::support::figure::Body;
use crate::support::posed::TOLERANCE;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::{METHODS, Stage, verdict_of};

/// What one frame was given.
struct Moment {
    frame: u64,
    method: Method,
    /// Where the scene stood.
    origin: DVec3,
    hub: ActorId,
    /// Each ball, and whether it touched the hub.
    balls: Vec<(ActorId, bool)>,
}

impl Moment {
    /// Gives the hub and its balls new places. The balls are moved by their joints.
    fn play(stage: &mut Stage, bodies: &[Body; 2], random: &mut Rng) -> Self {
        let [hub, ball] = bodies;
        let origin = random.point(100.0);
        stage.clear();
        let hub = stage.add(&hub.at(origin));
        let mut balls = Vec::new();
        for corner in [
            [1.0, 1.0, 1.0],
            [1.0, -1.0, -1.0],
            [-1.0, 1.0, -1.0],
            [-1.0, -1.0, 1.0],
        ] {
            // Their boxes overlap either way, so that the GPU decides.
            let touches = random.bool();
            let offset = Vec3::from(corner) * if touches { 0.6 } else { 0.95 };
            let mut ball = ball.at(origin);
            ball.joints[0] = Mat4::from_translation(offset);
            balls.push((stage.add(&ball), touches));
        }
        let above = origin + DVec3::Y * 3.0;
        stage
            .cast(&[Probe::ray(above.into(), origin.into())])
            .unwrap();
        Self {
            frame: stage.submit().unwrap().expect("the ring has room"),
            method: stage.settings().method,
            origin,
            hub,
            balls,
        }
    }

    fn check(&self, report: &Report) {
        assert_eq!(report.method(), self.method);
        for &(ball, touches) in &self.balls {
            let pair = report.pair(self.hub, ball).unwrap();
            assert_eq!(pair.verdict, verdict_of(touches), "frame {}", self.frame);
            assert_eq!(
                pair.contacts.len(),
                usize::from(touches && self.method == Method::Exact)
            );
            for contact in &pair.contacts {
                assert!((self.origin.distance(contact.point.into()) - 1.0).abs() < 0.1);
            }
        }
        let [ProbeResult::Hit(hit)] = report.probes() else {
            panic!("frame {}: {:?}", self.frame, report.probes());
        };
        assert_eq!(hit.actor, self.hub);
        assert!((self.origin + DVec3::Y).distance(hit.point.into()) < TOLERANCE);
    }
}

#[test]
fn each_report_matches_its_own_frame_with_each_method_and_as_methods_change() {
    let mut stage = Stage::new(Method::Exact);
    let random = &mut Rng::with_seed(17);
    let mut in_flight = VecDeque::<Moment>::new();
    for frame in 0..64 {
        if in_flight.len() == Stage::FRAMES_IN_FLIGHT {
            let oldest = in_flight.pop_front().unwrap();
            let report = stage.report_of(oldest.frame);
            assert_eq!(report.latency().frames, in_flight.len() as u64);
            oldest.check(&report);
        }
        let run = METHODS.get(frame / 16).copied();
        stage.settings_mut().method = run.or(random.choice(METHODS)).unwrap();
        stage.settings_mut().resolution = Some(random.u32(48..128));
        // Each frame has models of its own, which are removed while it is in flight.
        let bodies = [1.0, 0.3].map(|radius| Body::of(Shape::sphere(radius, random.u32(8..14))));
        in_flight.push_back(Moment::play(&mut stage, &bodies, random));
    }
    for moment in in_flight {
        moment.check(&stage.report_of(moment.frame));
    }
    assert!(stage.poll().unwrap().is_none());
}

#[test]
fn a_full_ring_takes_no_frame_and_changes_nothing() {
    let mut stage = Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 4));
    let [a, b] = stage.set_pair(&ball, &ball.at([1.0, 0.0, 0.0]));
    let frames = Stage::FRAMES_IN_FLIGHT as u64;
    for frame in 0..frames {
        assert_eq!(stage.submit().unwrap(), Some(frame));
    }

    // No frame ever sees them apart, and the probe waits for one that has room.
    stage.set_position(b, [9.0, 0.0, 0.0]).unwrap();
    stage
        .cast(&[Probe::ray([-5.0, 0.1, 0.1], [0.0; 3])])
        .unwrap();
    assert_eq!(stage.submit().unwrap(), None);
    stage.wait(frames - 1).unwrap();
    assert_eq!(stage.submit().unwrap(), None);
    stage.set_position(b, [1.0, 0.0, 0.0]).unwrap();

    assert!(matches!(stage.report_of(0).events(), [Event::Began { .. }]));
    assert_eq!(stage.submit().unwrap(), Some(frames));
    for frame in 1..=frames {
        let report = stage.report_of(frame);
        assert_eq!(report.verdict(a, b), Verdict::Colliding);
        assert_eq!(report.events(), []);
        assert_eq!(report.probes().len(), usize::from(frame == frames));
    }
}

#[test]
fn an_actor_that_was_not_in_a_frame_is_untested_even_in_the_same_slot() {
    let mut stage = Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 4));
    let [a, gone] = stage.set_pair(&ball, &ball.at([1.0, 0.0, 0.0]));
    let frame = stage.submit().unwrap().unwrap();
    stage.despawn(gone).unwrap();
    let heir = stage.add(&ball.at([9.0, 0.0, 0.0]));
    assert_eq!(heir.slot(), gone.slot());

    let before = stage.report_of(frame);
    assert_eq!(before.verdict(gone, a), Verdict::Colliding);
    assert_eq!(before.verdict(a, heir), Verdict::Untested);
    let after = stage.answer();
    assert_eq!(after.verdict(a, gone), Verdict::Untested);
    assert_eq!(after.verdict(a, heir), Verdict::Separate);
}

#[test]
fn an_actor_is_not_said_to_be_apart_from_itself() {
    let mut stage = Stage::new(Method::Exact);
    let actor = stage.add(&Body::of(Shape::cube(0.5)));
    assert_eq!(stage.answer().verdict(actor, actor), Verdict::Untested);
}
