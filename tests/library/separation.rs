//! `World::separation`: apart afterwards, near, and not much longer than it must be.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use occlide::{ActorId, Axes, Error, Event, Layers, Measures, Method, Probe, Verdict};

use crate::support::encounters::{CREATURES, Encounter};
use crate::support::figure::Body;
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// The widest gap that may be left between bodies in metres.
const NEAR: f64 = 0.002;
const GROUND: Axes = Axes::Plane([0.0, 1.0, 0.0]);

fn cube() -> Body {
    Body::of(Shape::cube(0.5))
}

/// It lies in the plane y = 0, and faces up.
fn floor() -> Shape {
    Shape::sheet(4.0, 3).mapped(|point| glam::Vec3::new(point.x, 0.0, -point.y))
}

fn separation(stage: &mut Stage, b: ActorId, others: &[ActorId], axes: Axes) -> Option<DVec3> {
    stage.separation(b, others, axes).unwrap().map(DVec3::from)
}

fn part(stage: &mut Stage, a: &Body, b: &Body, axes: Axes) -> DVec3 {
    let [a, b] = stage.set_pair(a, b);
    separation(stage, b, &[a], axes).unwrap()
}

/// Whether the reference is sure that they are apart after a move.
fn is_free(a: &Body, b: &Body, moved: DVec3) -> bool {
    Encounter::new(a.clone(), b.at(b.position + moved)).is_some_and(|after| !after.collides())
}

#[track_caller]
fn assert_apart_but_near(a: &Body, b: &Body, moved: DVec3) {
    let [a, b] = [Posed::new(a), Posed::new(&b.at(b.position + moved))];
    let gap = a.gap_within(NEAR, &b);
    assert!(gap.is_some_and(|gap| gap > 0.0), "{moved} leaves {gap:?}");
    assert_ne!(a.has_part_inside(&b), Some(true));
    assert_ne!(b.has_part_inside(&a), Some(true));
}

#[track_caller]
fn assert_about(found: DVec3, shortest: impl Into<DVec3>) {
    let shortest = shortest.into();
    let is_short = found.length() < 1.03 * shortest.length() + NEAR;
    let is_alike = found.distance(shortest) < 0.2 * shortest.length() + NEAR;
    assert!(is_short && is_alike, "{found}, and not {shortest}");
}

fn colliding_creatures(random: &mut Rng) -> [Body; 2] {
    loop {
        let [a, b] = [(); 2].map(|()| Body::random(&CREATURES[random.usize(..3)], random));
        let b = b.at(random.direction() * random.between(0.2, 1.0));
        if Encounter::new(a.clone(), b.clone()).is_some_and(|one| one.collides()) {
            return [a, b];
        }
    }
}

#[test]
fn creatures_end_apart_and_near_and_the_reference_finds_no_much_shorter_move() {
    let (stage, random) = (&mut Stage::new(Method::Exact), &mut Rng::with_seed(231));
    for _ in 0..8 {
        let [a, b] = colliding_creatures(random);
        let moved = part(stage, &a, &b, Axes::All);
        assert_apart_but_near(&a, &b, moved);
        for _ in 0..100 {
            let shorter = random.direction() * (0.85 * moved.length() - NEAR).max(0.0);
            assert!(!is_free(&a, &b, shorter), "{shorter} beats {moved}");
        }
    }
}

#[test]
fn a_move_keeps_to_any_plane_or_line() {
    let (stage, random) = (&mut Stage::new(Method::Exact), &mut Rng::with_seed(232));
    for _ in 0..4 {
        let ([a, b], axis) = (colliding_creatures(random), random.direction());
        let in_plane = part(stage, &a, &b, Axes::Plane((axis * 3.0).into()));
        let on_line = part(stage, &a, &b, Axes::Line(axis.into()));
        assert!(in_plane.dot(axis).abs() < 1e-12 && on_line.cross(axis).length() < 1e-12);
        for moved in [in_plane, on_line] {
            assert_apart_but_near(&a, &b, moved);
        }
        for step in -9..=9 {
            let length = f64::from(step) / 10.0 * (on_line.length() - NEAR);
            assert!(!is_free(&a, &b, axis * length), "{length} beats {on_line}");
        }
    }
}

#[test]
fn boxes_leave_by_the_nearest_face_in_any_units_and_place() {
    let (stage, random) = (&mut Stage::new(Method::Exact), &mut Rng::with_seed(233));
    let rod = cube().scaled([0.02, 0.02, 3.0]).at([0.1, 0.4, 0.0]);
    let cases = [
        (cube().at([0.9, 0.1, 0.2]), [0.1, 0.0, 0.0]),
        (cube().at([1.0, 0.1, 0.2]), [0.0; 3]),
        (cube().scaled([0.2; 3]).at([0.2, 0.0, 0.0]), [0.4, 0.0, 0.0]),
        (rod, [0.0, 0.11, 0.0]),
    ];
    for (units, far) in [(1.0, 5000.0), (0.001, 0.0), (1000.0, 0.0)] {
        for (b, shortest) in &cases {
            // A turn would round faces that touch apart.
            let is_flush = *shortest == [0.0; 3];
            let turn = random.turn(if is_flush { 0.0 } else { 3.0 });
            let [far_a, far_b] =
                [&cube(), b].map(|one| one.carried(units, turn, DVec3::splat(far)));
            let moved = turn.inverse() * part(stage, &far_a, &far_b, Axes::All) / units;
            assert_about(moved, *shortest);
            assert_apart_but_near(&cube(), b, moved);
        }
    }
}

#[test]
fn a_body_in_a_corner_clears_floor_and_wall_together() {
    let stage = &mut Stage::new(Method::Exact);
    let room = Body::of(Shape::cube(4.0).inside_out()).at([0.0, 4.0, 0.0]);
    let body = cube().at([3.54, 0.47, 0.2]);
    let [room_id, id] = stage.set_pair(&room, &body);
    stage.set_surface_only(room_id, true).unwrap();
    let moved = separation(stage, id, &[room_id], Axes::All).unwrap();
    assert_about(moved, [-0.04, 0.03, 0.0]);
    assert!(moved.x < -0.04 && moved.y > 0.03, "{moved}");
    assert_eq!(separation(stage, id, &[room_id], GROUND), None);

    let [ground, id] = stage.set_pair(&Body::of(floor()), &body);
    stage.set_surface_only(ground, true).unwrap();
    let wall = stage.add(&cube().scaled([1.0, 6.0, 6.0]).at([4.5, 2.0, 0.0]));
    let moved = separation(stage, id, &[ground, wall], Axes::All).unwrap();
    assert_about(moved, [-0.04, 0.03, 0.0]);
    assert!(moved.x < -0.04 && moved.y > 0.03, "{moved}");
}

#[test]
fn a_move_ends_on_the_open_side_of_a_surface_though_its_back_is_nearer() {
    let (stage, random) = (&mut Stage::new(Method::Exact), &mut Rng::with_seed(234));
    let (post, up) = (cube().scaled([0.1, 1.0, 0.1]), DVec3::Y * 0.9);
    let sunk = post.at([0.1, -0.4, 0.2]);
    // The lower piece is wholly behind, and the upper one clears the floor first.
    let pieces = [0.05, -0.8].map(|height| Shape::cube(0.1).moved([0.0, height, 0.0]));
    let doubled = Body::of(floor().joined(floor().inside_out()));
    for (surface, body, shortest) in [
        (Body::of(floor()), &sunk, up),
        (Body::of(floor()).scaled([-1.0, 1.0, 1.0]), &sunk, up),
        (Body::of(floor()), &Body::of_shapes(pieces), up),
        (doubled, &sunk, DVec3::Y * -0.1),
    ] {
        let turn = random.rotation();
        let [surface, body] = [&surface, body].map(|one| one.carried(1.0, turn, DVec3::ZERO));
        let [surface, body] = stage.set_pair(&surface, &body);
        stage.set_surface_only(surface, true).unwrap();
        let of_body = separation(stage, body, &[surface], Axes::All).unwrap();
        assert_about(of_body, turn * shortest);
        let of_surface = separation(stage, surface, &[body], Axes::All).unwrap();
        assert_about(of_surface, turn * -shortest);
    }
}

#[test]
fn a_body_finds_the_little_room_that_a_tight_corridor_leaves() {
    let (stage, random) = (&mut Stage::new(Method::Exact), &mut Rng::with_seed(235));
    let corridor = Body::of(Shape::cube(0.505).stretched([1.0, 1.0, 9.0]).inside_out());
    for _ in 0..4 {
        let sunk = DVec3::new(random.between(0.1, 0.4), random.between(-0.4, -0.1), 0.0);
        let turn = random.rotation();
        let [a, b] = [&corridor, &cube().at(sunk)].map(|one| one.carried(1.0, turn, DVec3::ZERO));
        let [a, b] = stage.set_pair(&a, &b);
        stage.set_surface_only(a, true).unwrap();
        let of_body = separation(stage, b, &[a], Axes::All).unwrap();
        let of_corridor = separation(stage, a, &[b], Axes::All).unwrap();
        for moved in [of_body, -of_corridor] {
            let end = sunk + turn.inverse() * moved;
            assert!(end.truncate().abs().max_element() < 0.005, "{end}");
        }
    }
}

#[test]
fn a_body_too_large_for_its_room_has_no_way_out() {
    let stage = &mut Stage::new(Method::Exact);
    let room = Body::of(Shape::cube(1.0).inside_out());
    let [room, body] = stage.set_pair(&room, &cube().scaled([1.0, 2.5, 1.0]));
    stage.set_surface_only(room, true).unwrap();
    assert_eq!(separation(stage, body, &[room], Axes::All), None);
}

#[test]
fn actors_are_taken_as_they_are_carried_hidden_and_given_vertices() {
    let stage = &mut Stage::new(Method::Exact);
    let with_hidden = Body::of_shapes([Shape::cube(0.5), Shape::cube(2.0)]);
    let [a, b] = stage.set_pair(&with_hidden, &cube());
    stage.set_hidden(a, 1, true).unwrap();
    let turn = DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2);
    let carrier = stage.add(&cube().carried(1.0, turn, DVec3::Z * -0.4));
    stage.attach(b, carrier, 0).unwrap();
    let given = Shape::cube(0.5).moved([0.4, 0.0, 0.0]).positions;
    let given = Vec::from_iter(given.into_iter().map(<[f32; 3]>::from));
    stage.set_vertices(b, &given).unwrap();
    let moved = separation(stage, b, &[a], Axes::All).unwrap();
    assert_about(moved, [0.0, 0.0, -0.2]);
}

#[test]
fn the_world_stays_as_it_was() {
    let stage = &mut Stage::new(Method::Exact);
    let [a, b] = stage.set_pair(&cube(), &cube().at([0.8, 0.0, 0.0]));
    let distant = stage.add(&cube().at([9.0, 0.0, 0.0]));
    let (layers, measures) = (Layers { layers: 8, mask: 1 }, Measures::default());
    stage.set_layers(b, layers).unwrap();
    stage.set_measures(b, measures.with_depth(true)).unwrap();
    assert!(matches!(stage.answer().events(), [Event::Began { .. }]));
    stage
        .cast(&[Probe::ray([0.0, 5.0, 0.0], [0.0; 3])])
        .unwrap();
    let settings = format!("{:?}", stage.settings());

    assert_about(separation(stage, b, &[a], GROUND).unwrap(), [0.2, 0.0, 0.0]);
    assert_eq!(separation(stage, b, &[distant], GROUND), Some(DVec3::ZERO));
    for (others, axes, cause) in [
        (b, Axes::All, "from itself"),
        (a, Axes::Line([0.0; 3]), "is zero or not finite"),
        (a, Axes::Plane([f64::NAN; 3]), "is zero or not finite"),
    ] {
        let error = stage.separation(b, &[others], axes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    stage.despawn(distant).unwrap();
    let stale = stage.separation(b, &[distant], Axes::All);
    assert!(matches!(stale, Err(Error::StaleActor)));

    let frame = stage.submit().unwrap().unwrap();
    let error = stage.separation(b, &[a], Axes::All).unwrap_err();
    assert!(error.to_string().contains("polled first"), "{error}");
    let report = stage.report_of(frame);
    assert_eq!(format!("{:?}", stage.settings()), settings);
    assert_eq!(stage.layers(b).unwrap(), layers);
    assert_eq!(report.verdict(a, b), Verdict::Colliding);
    assert!(report.pair(a, b).unwrap().penetration.is_some());
    assert_eq!((report.events().len(), report.probes().len()), (0, 1));
}
