//! What a frame learns from those before it, and the size of its batch, change no verdict and no pair of bones.

use fastrand::Rng;
use glam::DQuat;
use occlide::{ActorId, Method, Pair, Report, Verdict};

use crate::contacts::check_contacts;
use crate::support::answers::nodes_of;
use crate::support::encounters::{ENCOUNTERS, place_of, stage_all};
use crate::support::random::Random;
use crate::support::stage::Stage;

fn bones_of(pair: Option<&Pair>) -> Vec<(usize, usize)> {
    Vec::from_iter(pair.iter().flat_map(|pair| &pair.contacts).map(nodes_of))
}

/// Puts each `b` this far from where its encounter has it.
fn shake(stage: &mut Stage, actors: &[[ActorId; 2]], reach: f64, random: &mut Rng) {
    for (index, (encounter, &[_, b])) in ENCOUNTERS.iter().zip(actors).enumerate() {
        let place = place_of(index) + random.point(1.0) * reach;
        stage.pose(b, &encounter.bodies[1].carried(1.0, DQuat::IDENTITY, place));
    }
}

/// The reports of the encounters as they are, each after a frame in which they were more or less elsewhere.
fn after_other_frames(stage: &mut Stage, actors: &[[ActorId; 2]]) -> [Report; 4] {
    let random = &mut Rng::with_seed(24);
    [0.0, 0.002, 0.05, 0.5].map(|reach| {
        shake(stage, actors, reach, random);
        stage.answer();
        shake(stage, actors, 0.0, random);
        stage.answer()
    })
}

#[test]
fn a_witness_that_has_gone_stale_changes_no_verdict() {
    let mut stage = Stage::new(Method::Exact);
    stage.settings_mut().contacts = false;
    let actors = stage_all(&mut stage);
    for report in after_other_frames(&mut stage, &actors) {
        for (index, (encounter, &[a, b])) in ENCOUNTERS.iter().zip(&actors).enumerate() {
            let collides = report.verdict(a, b) == Verdict::Colliding;
            assert_eq!(collides, encounter.collides(), "pair {index}");
            let is_held = report
                .pair(a, b)
                .is_some_and(|pair| pair.contained.is_some());
            assert_eq!(is_held, encounter.is_inside.contains(&true), "pair {index}");
        }
    }
}

#[test]
fn marks_change_no_pair_of_bones() {
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    let without_marks = stage.answer();
    for report in after_other_frames(&mut stage, &actors) {
        check_contacts(&report, &actors);
        for &[a, b] in &actors {
            assert_eq!(report.verdict(a, b), without_marks.verdict(a, b));
            assert_eq!(
                bones_of(report.pair(a, b)),
                bones_of(without_marks.pair(a, b))
            );
        }
    }
}

#[test]
fn the_contacts_of_actors_that_keep_still_come_to_rest() {
    let mut stage = Stage::new(Method::Exact);
    stage_all(&mut stage);
    let reports = [(); 12].map(|()| stage.answer());
    assert!(reports[10].pairs() == reports[11].pairs());
}

/// A pair alone takes one step and one round. Among many it descends level by level, and rounds skip known bones.
#[test]
fn a_pair_has_the_same_bones_alone_as_in_a_crowd() {
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    let crowd = stage.answer();
    for (index, (encounter, &[a, b])) in ENCOUNTERS.iter().zip(&actors).enumerate() {
        let [of_a, of_b] = (encounter.bodies.each_ref())
            .map(|body| body.carried(1.0, DQuat::IDENTITY, place_of(index)));
        let [alone_a, alone_b] = stage.set_pair(&of_a, &of_b);
        let alone = stage.answer();
        assert_eq!(
            alone.verdict(alone_a, alone_b),
            crowd.verdict(a, b),
            "pair {index}"
        );
        assert_eq!(
            bones_of(alone.pair(alone_a, alone_b)),
            bones_of(crowd.pair(a, b)),
            "pair {index}"
        );
    }
}
