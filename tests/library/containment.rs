//! One actor inside another, where no surfaces cross.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use occlide::{ActorId, Method, Verdict};

use crate::support::figure::Body;
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::{Stage, verdict_of};

/// Which of two actors the report names as contained, by its place in the pair.
fn inner_of(stage: &mut Stage, actors: [ActorId; 2]) -> Option<usize> {
    let report = stage.answer();
    let pair = report
        .pair(actors[0], actors[1])
        .expect("the boxes are apart");
    assert_eq!(pair.verdict, verdict_of(pair.contained.is_some()));
    assert_eq!(pair.contacts, []);
    actors
        .iter()
        .position(|&actor| Some(actor) == pair.contained)
}

/// Whether `inner` is found inside `outer`. Both orders of spawning must agree.
fn holds(stage: &mut Stage, outer: &Body, inner: &Body) -> bool {
    let actors = stage.set_pair(outer, inner);
    let found = inner_of(stage, actors);
    assert_ne!(found, Some(0));
    let actors = stage.set_pair(inner, outer);
    assert_eq!(inner_of(stage, actors), found.map(|_| 0));
    found.is_some()
}

fn pebble() -> Body {
    Body::of(Shape::cube(0.05))
}

#[test]
fn inside_does_not_depend_on_winding_or_mirroring_and_a_cavity_is_outside() {
    let stage = &mut Stage::new(Method::Exact);
    let ball = Shape::sphere(1.0, 12);
    let hollow = ball.clone().joined(Shape::sphere(0.5, 8).inside_out());
    for (shape, is_solid) in [(ball, true), (hollow, false)] {
        let upright = Body::of(shape.clone());
        let mirrored = upright.scaled([-1.0, 1.0, 1.0]);
        // Inside out, the hollow ball is an outline around a body.
        for (outer, is_solid) in [
            (upright, is_solid),
            (mirrored, is_solid),
            (Body::of(shape.inside_out()), true),
        ] {
            assert_eq!(holds(stage, &outer, &pebble()), is_solid);
            assert!(holds(stage, &outer, &pebble().at([0.0, 0.1, -0.75])));
            assert!(!holds(stage, &outer, &pebble().at([0.8, 0.8, -0.8])));
        }
    }
}

#[test]
fn any_one_piece_inside_is_enough() {
    let stage = &mut Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 8));
    let crumb = |x: f32, y: f32| Shape::cube(0.002).moved([x, y, 0.0]);
    // More pieces than a workgroup takes, all in the ball's box and none in the ball.
    let outside = (0..150).map(|n| crumb(0.9, 0.8 + 0.001 * n as f32));
    let outside = outside.fold(Shape::default(), Shape::joined);
    assert!(!holds(stage, &ball, &Body::of(outside.clone())));
    assert!(holds(
        stage,
        &ball,
        &Body::of(outside.clone().joined(crumb(0.2, 0.1)))
    ));

    let two_meshes = Body::of_shapes([outside, crumb(0.2, 0.1)]);
    let actors = stage.set_pair(&ball, &two_meshes);
    assert_eq!(inner_of(stage, actors), Some(1));
    stage.set_hidden(actors[1], 1, true).unwrap();
    assert_eq!(inner_of(stage, actors), None);

    // Each has a piece inside the other, so the first is named.
    let with_moon = Body::of(Shape::sphere(1.0, 8).joined(crumb(3.0, 0.0)));
    let facing = with_moon.scaled([-1.0, 1.0, 1.0]).at([3.0, 0.0, 0.0]);
    let actors = stage.set_pair(&with_moon, &facing);
    assert_eq!(inner_of(stage, actors), Some(0));
}

#[test]
fn containment_can_be_switched_off_for_an_actor_a_mesh_or_the_frame() {
    let stage = &mut Stage::new(Method::Exact);
    let room = Body::of_shapes([
        Shape::cube(1.0),
        Shape::sphere(3.0, 4)
            .inside_out()
            .keeping(|[a, ..]| a.y < -2.5),
    ]);
    let actors @ [outer, inner] = stage.set_pair(&room, &pebble());
    assert_eq!(inner_of(stage, actors), Some(1));

    stage.set_surface_only(inner, true).unwrap();
    assert_eq!(inner_of(stage, actors), Some(1));
    stage.set_surface_only(outer, true).unwrap();
    assert_eq!(inner_of(stage, actors), None);
    stage.set_position(inner, [1.0, 0.2, 0.0]).unwrap();
    assert_eq!(stage.answer().verdict(outer, inner), Verdict::Colliding);
    stage.set_position(inner, [0.0; 3]).unwrap();
    stage.set_surface_only(outer, false).unwrap();

    stage.settings_mut().containment = false;
    assert_eq!(inner_of(stage, actors), None);
    stage.settings_mut().containment = true;
    assert_eq!(inner_of(stage, actors), Some(1));

    stage.set_hidden(outer, 0, true).unwrap();
    assert_eq!(stage.answer().verdict(outer, inner), Verdict::Separate);
}

/// Tests a speck at each point against a shape, all in one frame. Gives how many are inside.
fn check_points(stage: &mut Stage, outer: &Body, points: &[DVec3]) -> usize {
    let posed = Posed::new(outer);
    // Its first vertex is exactly at its position.
    let speck = Body::of(Shape::sheet(1e-3, 1).moved([1e-3, 1e-3, 0.0]));
    stage.clear();
    let outer = stage.add(outer);
    let is_clear = |&&point: &&DVec3| {
        posed.triangles_at(point, 0.05).next().is_none()
            && (posed.winding(point).abs() - 0.5).abs() > 0.02
    };
    let points = points.iter().filter(is_clear);
    let specks: Vec<_> = points
        .map(|&point| (point, stage.add(&speck.at(point))))
        .collect();
    let report = stage.answer();
    let mut inside = 0;
    for (point, speck) in specks {
        let winding = posed.winding(point);
        let expected = verdict_of(winding.abs() > 0.5);
        assert_eq!(
            report.verdict(outer, speck),
            expected,
            "{point} has winding {winding}"
        );
        inside += usize::from(expected == Verdict::Colliding);
    }
    inside
}

#[test]
fn in_an_open_mesh_the_winding_number_decides() {
    let stage = &mut Stage::new(Method::Exact);
    let random = &mut Rng::with_seed(8);
    // From a small hole, which changes nothing, to a bowl.
    for rim in [0.97, 0.8, 0.4, 0.0] {
        for opening in [Vec3::Z, Vec3::NEG_Z, random.direction().as_vec3()] {
            let is_kept = |corners: [Vec3; 3]| corners.iter().any(|at| at.dot(opening) < rim);
            let whole = Shape::sphere(1.0, 20);
            let shape = whole.clone().keeping(is_kept);
            assert!(shape.triangles.len() < whole.triangles.len());
            let points: Vec<_> = (0..150).map(|_| random.point(0.9)).collect();
            assert!(check_points(stage, &Body::of(shape), &points) > 10);
        }
    }
}

/// A ray from such a point runs exactly through corners and along edges and faces.
#[test]
fn points_in_line_with_edges_and_corners_are_judged_rightly() {
    let stage = &mut Stage::new(Method::Exact);
    let step = |n: i32| f64::from(n % 9 - 4) / 4.0;
    let points: Vec<_> = (0..9 * 9 * 9)
        .map(|n| DVec3::new(step(n), step(n / 9), step(n / 81)))
        .collect();
    let block = |offset| Shape::cube(0.5).moved(offset);
    let stairs = block([0.0; 3])
        .joined(block([0.25, 0.5, 1.25]))
        .joined(block([0.5, 0.0, -1.25]));
    let lidless = stairs
        .clone()
        .keeping(|corners| corners.iter().any(|at| at.z != 0.5));
    let octahedron = Shape::sphere(1.0, 2).mapped(Vec3::round);
    let dented = octahedron
        .clone()
        .keeping(|[a, b, c]| (a + b + c).min_element() < 0.0);
    for shape in [stairs, lidless, octahedron, dented] {
        assert!(check_points(stage, &Body::of(shape), &points) > 20);
    }
}
