//! `exact` against brute force, on random posed meshes.

use fastrand::Rng;
use occlide::{ActorId, Method, Report};

use crate::support::encounters::{ENCOUNTERS, Encounter, place_of, stage_all};
use crate::support::random::Random;
use crate::support::stage::{Stage, verdict_of};

/// `actors` holds the actors of each encounter's bodies, whichever was spawned first.
fn check_verdicts(report: &Report, actors: &[[ActorId; 2]], context: &str) {
    for (index, (encounter, &[a, b])) in ENCOUNTERS.iter().zip(actors).enumerate() {
        let expected = verdict_of(encounter.collides());
        assert_eq!(report.verdict(a, b), expected, "{context}: pair {index}");
        let inner = [a, b].into_iter().zip(encounter.is_inside);
        let inner = inner.filter_map(|(actor, is_inside)| is_inside.then_some(actor));
        let contained = report.pair(a, b).and_then(|pair| pair.contained);
        assert_eq!(contained, inner.min(), "{context}: pair {index}");
    }
    let colliding = ENCOUNTERS.iter().take(actors.len());
    let colliding = colliding.filter(|encounter| encounter.collides());
    assert_eq!(report.collisions().count(), colliding.count(), "{context}");
}

fn check_with_and_without_contacts(stage: &mut Stage, actors: &[[ActorId; 2]], context: &str) {
    for contacts in [true, false] {
        stage.settings_mut().contacts = contacts;
        let context = format!("{context}, contacts {contacts}");
        check_verdicts(&stage.answer(), actors, &context);
    }
}

#[test]
fn the_random_pairs_are_of_every_kind() {
    let count = |is_of_kind: fn(&Encounter) -> bool| {
        let of_kind = ENCOUNTERS.iter().filter(|&encounter| is_of_kind(encounter));
        of_kind.count()
    };
    assert!(count(|encounter| encounter.near_pairs.len() > 30) >= 20);
    assert!(count(|encounter| (1..8).contains(&encounter.near_pairs.len())) >= 20);
    assert!(count(|encounter| !encounter.collides()) >= 50);
    assert!(count(|encounter| encounter.is_inside[0]) >= 3);
    assert!(count(|encounter| encounter.is_inside[1]) >= 3);
}

#[test]
fn verdicts_match_brute_force_in_either_order() {
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    check_with_and_without_contacts(&mut stage, &actors, "as made");

    stage.clear();
    let mut swapped = Vec::new();
    for (index, encounter) in ENCOUNTERS.iter().enumerate() {
        let bodies = encounter.bodies.each_ref();
        let [a, b] = bodies.map(|body| body.at(body.position + place_of(index)));
        let first = stage.add(&b);
        swapped.push([stage.add(&a), first]);
    }
    check_with_and_without_contacts(&mut stage, &swapped, "swapped");
}

#[test]
fn moving_turning_and_scaling_both_actors_changes_no_verdict() {
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    let random = &mut Rng::with_seed(3);
    // From millimetres to kilometres, and out to where an f32 could not tell the actors apart.
    for (scale, distance) in [(1.0, 1e8), (1e-3, 0.0), (1e-3, 1e4), (3e3, 1e10)] {
        let centre = random.direction() * distance;
        for (index, (encounter, actors)) in ENCOUNTERS.iter().zip(&actors).enumerate() {
            let rotation = random.rotation();
            let offset = centre + place_of(index) * scale;
            for (body, &actor) in encounter.bodies.iter().zip(actors) {
                stage.pose(actor, &body.carried(scale, rotation, offset));
            }
        }
        let context = format!("scale {scale}, {distance} from the origin");
        check_with_and_without_contacts(&mut stage, &actors, &context);
    }
}

/// A verdict needs only one crossing, so this is the test that sees a cluster wrongly culled.
#[test]
fn every_crossing_is_found_whether_or_not_the_actors_are_drawn() {
    let mut stage = Stage::new(Method::Exact);
    stage.settings_mut().crossings = true;
    let actors = stage_all(&mut stage);
    for share_drawn in [0.0, 0.5] {
        let mut random = Rng::with_seed(4);
        for &actor in actors.as_flattened() {
            stage.set_drawn(actor, random.f64() < share_drawn).unwrap();
        }
        let report = stage.answer();
        check_verdicts(&report, &actors, &format!("{share_drawn} drawn"));
        for (index, (encounter, &actors)) in ENCOUNTERS.iter().zip(&actors).enumerate() {
            let all = report.crossings().iter();
            let own: Vec<_> = all.filter(|crossing| crossing.actors == actors).collect();
            encounter.check_crossings(&own, &format!("{share_drawn} drawn, pair {index}"));
        }
    }
}

#[test]
fn switching_culling_off_changes_no_verdict() {
    let mut stage = Stage::new(Method::Exact);
    stage.diagnostics().no_culling = true;
    let actors = stage_all(&mut stage);
    // Every actor now meets every other, so fewer of them will do.
    let (actors, rest) = actors.split_at(60);
    for &actor in rest.as_flattened() {
        stage.despawn(actor).unwrap();
    }
    check_with_and_without_contacts(&mut stage, actors, "no culling");
    assert_eq!(stage.answer().pairs().len(), 120 * 119 / 2);
}

#[test]
fn a_pair_alone_in_its_frame_gets_the_same_verdict() {
    let mut stage = Stage::new(Method::Exact);
    for (index, encounter) in ENCOUNTERS.iter().enumerate().take(60) {
        stage.settings_mut().contacts = index % 2 == 0;
        let [a, b] = &encounter.bodies;
        assert_eq!(stage.collide(a, b), encounter.collides(), "pair {index}");
    }
}
