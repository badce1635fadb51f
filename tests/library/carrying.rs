//! Actors that follow a node of another, and actors that ignore each other.

use glam::{DVec3, Quat};
use occlide::{ActorId, Method, Transform, Verdict, limits};

use crate::support::figure::Body;
use crate::support::shape::Shape;
use crate::support::stage::Stage;
use crate::sweeps::arm_and_target;

const HAND: usize = 1;

fn add_sword(stage: &mut Stage, arm: ActorId) -> ActorId {
    let sword = stage.add(
        &Body::of(Shape::cube(0.5))
            .scaled([1.0, 0.02, 0.02])
            .at([0.5, 0.0, 0.0]),
    );
    stage.attach(sword, arm, HAND).unwrap();
    sword
}

fn place_of(stage: &mut Stage, actor: ActorId) -> DVec3 {
    DVec3::from_slice(&stage.node_transform(actor, 0).unwrap()[12..])
}

#[test]
fn a_sword_follows_the_hand_spares_its_bearer_and_stays_where_it_is_let_go() {
    let mut stage = Stage::new(Method::Exact);
    let [arm, target] = arm_and_target(&mut stage, [1e6, 0.0, -5.8]);
    let sword = add_sword(&mut stage, arm);
    assert_eq!(stage.carrier(sword).unwrap(), Some((arm, HAND)));
    let transform = Transform {
        position: [1e6, 0.0, 0.0],
        rotation: Quat::IDENTITY.into(),
        scale: [2.0; 3],
    };
    stage.set_transform(arm, transform).unwrap();
    assert_eq!(stage.answer().collisions().count(), 0);

    stage.play(arm, "whirl", 0.125).unwrap();
    let in_hand = DVec3::new(1e6, 0.0, -5.0);
    assert!(place_of(&mut stage, sword).distance(in_hand) < 1e-5);
    let report = stage.answer();
    assert_eq!(
        Vec::from_iter(report.collisions().map(|pair| (pair.a, pair.b))),
        [(target, sword)]
    );

    stage.despawn(arm).unwrap();
    assert_eq!(stage.carrier(sword).unwrap(), None);
    assert!(place_of(&mut stage, sword).distance(in_hand) < 1e-5);
    assert_eq!(stage.answer().verdict(target, sword), Verdict::Colliding);
}

#[test]
fn a_sword_sweeps_with_its_bearer() {
    let mut stage = Stage::new(Method::Exact);
    let [arm, target] = arm_and_target(&mut stage, [0.0, 0.0, -2.9]);
    let sword = add_sword(&mut stage, arm);
    stage.play(arm, "whirl", 0.0).unwrap();
    stage.start_motion(arm).unwrap();
    stage.play(arm, "whirl", 0.25).unwrap();
    assert!(stage.is_moving(sword).unwrap());
    let impact = stage
        .answer()
        .pair(target, sword)
        .unwrap()
        .impact
        .clone()
        .unwrap();
    assert!((0.492..0.494).contains(&impact.fraction), "{impact:?}");
}

#[test]
fn ignoring_holds_both_ways_until_it_is_undone() {
    let (mut stage, cube) = (Stage::new(Method::Exact), Body::of(Shape::cube(0.5)));
    let [a, b, c] = [0.0, 0.1, 0.2].map(|place| stage.add(&cube.at([place; 3])));
    stage.set_ignored(c, a, true).unwrap();
    assert!(stage.is_ignored(a, c).unwrap() && !stage.is_ignored(a, b).unwrap());
    let report = stage.answer();
    assert_eq!(
        (report.collisions().count(), report.verdict(a, c)),
        (2, Verdict::Separate)
    );
    stage.set_ignored(a, c, false).unwrap();
    assert_eq!(stage.answer().collisions().count(), 3);

    stage.set_ignored(a, b, true).unwrap();
    stage.despawn(b).unwrap();
    assert!(stage.set_ignored(a, b, true).is_err() && stage.set_ignored(b, a, true).is_err());
    stage.despawn(a).unwrap();
}

#[test]
fn a_cycle_an_unknown_node_and_too_long_a_chain_change_nothing() {
    let (mut stage, cube) = (Stage::new(Method::Exact), Body::of(Shape::cube(0.4)));
    let links =
        Vec::from_iter((0..limits::CARRIERS + 2).map(|_| stage.add(&cube.at([1.0, 0.0, 0.0]))));
    for &[carrier, link] in links[1..].array_windows() {
        stage.attach(link, carrier, 0).unwrap();
    }
    let (spare, first, last) = (links[0], links[1], links[limits::CARRIERS + 1]);
    for (actor, carrier, node, cause) in [
        (first, first, 0, "cycle"),
        (first, last, 0, "cycle"),
        (spare, first, 7, "no node 7"),
        (spare, last, 0, "carriers"),
        (first, spare, 0, "carriers"),
    ] {
        let error = stage.attach(actor, carrier, node).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(stage.carrier(actor).unwrap(), None);
    }
    assert_eq!(
        place_of(&mut stage, last),
        DVec3::X * (limits::CARRIERS + 1) as f64
    );
}
