//! How far points are from an actor, and whether inside it.

use fastrand::Rng;
use glam::{DMat3, DQuat, DVec3, Vec3};
use occlide::{ActorId, Method, SignedDistance, limits};

use crate::support::figure::{Body, Figure};
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::{METHODS, Stage};

fn ask(stage: &mut Stage, actor: ActorId, points: &[DVec3]) -> Vec<SignedDistance> {
    let points = Vec::from_iter(points.iter().map(DVec3::to_array));
    let set = stage.ask_signed_distances(actor, &points).unwrap();
    stage.answer().signed_distances(set).unwrap().to_vec()
}

/// Checks the answers for a body that is carried away with its points. It gives how many were inside.
#[track_caller]
fn check(stage: &mut Stage, body: &Body, points: &[DVec3], (scale, offset): (f64, DVec3)) -> usize {
    stage.clear();
    let actor = stage.add(&body.carried(scale, DQuat::IDENTITY, offset));
    let found = ask(
        stage,
        actor,
        &Vec::from_iter(points.iter().map(|&point| point * scale + offset)),
    );
    let posed = Posed::new(body);
    assert_eq!(found.len(), points.len());
    for (one, &point) in found.iter().zip(points) {
        let (distance, truth) = (f64::from(one.distance) / scale, posed.distance_to(point));
        assert!((distance.abs() - truth).abs() < 1e-5, "{one:?} for {truth}");
        let [a, b, c] = posed.triangles[one.triangle as usize];
        let nearest = DMat3::from_cols(a, b, c) * Vec3::from(one.barycentric).as_dvec3();
        assert!(
            (nearest.distance(point) - truth).abs() < 1e-5,
            "{one:?} at {point}"
        );
        assert!(one.barycentric.iter().all(|&weight| weight >= 0.0));
        let winding = posed.winding(point).abs();
        assert!(
            truth < 1e-5 || (winding - 0.5).abs() < 0.02 || (distance < 0.0) == (winding > 0.5),
            "{one:?}: {winding}"
        );
    }
    found.iter().filter(|one| one.distance < 0.0).count()
}

#[test]
fn bent_bodies_agree_with_the_reference_in_any_units_and_under_any_method() {
    let random = &mut Rng::with_seed(81);
    let (figure, mut inside) = (Figure::worm(random, 10, 4), 0);
    for (method, scale) in METHODS.into_iter().zip([1.0, 1e-3, 100.0]) {
        let mut stage = Stage::new(method);
        for _ in 0..3 {
            let body = Body::random(&figure, random);
            let mut points = Vec::from_iter((0..300).map(|n| random.point([0.4, 1.0, 4.0][n % 3])));
            points.extend(Posed::new(&body).vertices.iter().step_by(9));
            inside += check(&mut stage, &body, &points, (scale, random.point(5e3)));
        }
    }
    assert!(inside > 100, "{inside}");
}

#[test]
fn open_shells_and_pieces_that_overlap_or_lie_flush_have_the_winding_number_s_sign() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(82));
    let cube = Shape::cube(0.5);
    let bodies = [
        Body::of(
            Shape::sphere(1.0, 8).keeping(|corners| corners.iter().all(|corner| corner.y < 0.5)),
        ),
        Body::of(
            cube.clone()
                .keeping(|[a, b, c]| a.y != b.y || b.y != c.y)
                .stretched([0.6, 2.0, 0.6]),
        ),
        Body::of_shapes([
            cube.clone(),
            cube.clone().moved([0.25, 0.0, 0.0]),
            cube.moved([0.3, 0.4, 0.2]),
        ]),
    ];
    for body in bodies {
        for turn in [
            DQuat::IDENTITY,
            DQuat::from_rotation_x(1.5),
            random.rotation(),
        ] {
            let points = Vec::from_iter((0..600).map(|_| random.point(1.0)));
            assert!(
                check(
                    &mut stage,
                    &body.turned(turn.as_quat()),
                    &points,
                    (1.0, DVec3::ZERO)
                ) > 20
            );
        }
    }
}

#[test]
fn the_middle_of_a_dense_ball_is_found_by_brute_force() {
    let points = [
        DVec3::ZERO,
        DVec3::splat(1e-4),
        DVec3::X * 0.9,
        DVec3::Y * 2.0,
    ];
    let ball = Body::of(Shape::sphere(1.0, 100));
    assert_eq!(
        check(
            &mut Stage::new(Method::Exact),
            &ball,
            &points,
            (1.0, DVec3::ZERO)
        ),
        3
    );
}

#[test]
fn a_surface_has_its_back_for_an_inside() {
    let mut stage = Stage::new(Method::Exact);
    let room = stage.add(&Body::of(Shape::cube(2.0).inside_out()));
    stage.set_surface_only(room, true).unwrap();
    let found = ask(&mut stage, room, &[DVec3::Y * 0.5, DVec3::Y * -2.25]);
    assert_eq!([found[0].distance, found[1].distance], [1.5, -0.25]);
}

#[test]
fn each_set_has_its_answers_even_if_its_actor_is_hidden_or_gone() {
    let mut stage = Stage::new(Method::Exact);
    let actors = [1.0, 2.0, 3.0, 4.0].map(|size| stage.add(&Body::of(Shape::cube(size))));
    for (index, &actor) in actors.iter().enumerate() {
        assert_eq!(
            stage
                .ask_signed_distances(actor, &[[0.0; 3], [9.0, 0.0, 0.0]])
                .unwrap(),
            index
        );
    }
    let empty = stage.ask_signed_distances(actors[0], &[]).unwrap();
    stage.set_hidden(actors[1], 0, true).unwrap();
    stage.despawn(actors[2]).unwrap();
    let report = stage.answer();
    let distances = |set| {
        Vec::from_iter(
            report
                .signed_distances(set)
                .unwrap()
                .iter()
                .map(|one| one.distance),
        )
    };
    assert_eq!(
        [0, 1, 2, 3].map(distances),
        [
            [-1.0, 8.0],
            [f32::INFINITY; 2],
            [f32::INFINITY; 2],
            [-4.0, 5.0]
        ]
    );
    assert!(distances(empty).is_empty());
    assert!(stage.answer().signed_distances(0).is_none());
}

#[test]
fn bad_points_are_refused_and_change_nothing() {
    let mut stage = Stage::new(Method::Exact);
    let actor = stage.add(&Body::of(Shape::cube(1.0)));
    for bad in [f64::NAN, f64::INFINITY, 1e12] {
        let error = stage
            .ask_signed_distances(actor, &[[0.0; 3], [0.0, bad, 0.0]])
            .unwrap_err();
        assert!(error.to_string().contains("point 1"), "{error}");
    }
    assert!(
        stage
            .ask_signed_distances(actor, &vec![[0.0; 3]; limits::POINTS + 1])
            .is_err()
    );
    assert_eq!(stage.ask_signed_distances(actor, &[[0.0; 3]]).unwrap(), 0);
}
