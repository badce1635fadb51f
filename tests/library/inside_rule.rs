//! Untidy meshes hold what their tidy forms hold, and sheets hold nothing.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DVec3, Mat4, Quat, Vec3};
use occlide::{Method, Verdict};

use crate::support::figure::{Body, Figure, Part};
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// Whether a body holds a speck at each point, all in one frame.
fn holds(stage: &mut Stage, outer: &Body, points: &[DVec3]) -> Vec<bool> {
    stage.clear();
    let outer = stage.add(outer);
    let speck = Body::of(Shape::cube(1e-4));
    let specks: Vec<_> = points
        .iter()
        .map(|&point| stage.add(&speck.at(point)))
        .collect();
    let report = stage.answer();
    specks
        .iter()
        .map(|&speck| report.verdict(outer, speck) == Verdict::Colliding)
        .collect()
}

/// Compares with the winding number of the tidy shape, at points that are clear of both.
#[track_caller]
fn check(stage: &mut Stage, name: &str, untidy: &Body, tidy: &Shape) {
    let random = &mut Rng::with_seed(5);
    let (posed, tidy) = (Posed::new(untidy), Posed::new(&Body::of(tidy.clone())));
    let is_clear = |point: &DVec3| {
        posed.triangles_at(*point, 0.06).next().is_none()
            && (tidy.winding(*point).abs() - 0.5).abs() > 0.05
    };
    let points: Vec<_> = (0..250)
        .map(|_| random.point(1.0))
        .filter(is_clear)
        .collect();
    let expected: Vec<_> = points
        .iter()
        .map(|&point| tidy.winding(point).abs() > 0.5)
        .collect();
    assert!(
        expected.contains(&true) && expected.contains(&false),
        "{name}"
    );
    assert_eq!(holds(stage, untidy, &points), expected, "{name}");
}

fn with_flips(mut shape: Shape, share: f32) -> Shape {
    let mut random = Rng::with_seed(6);
    for corners in shape.triangles.iter_mut().filter(|_| random.f32() < share) {
        corners.reverse();
    }
    shape
}

fn doubled(shape: &Shape) -> Shape {
    shape.clone().joined(shape.clone().inside_out())
}

/// The faces of a turned cube, with this many cells along each of their sides.
fn faces_of_cube(cells: impl Fn(u32) -> u32) -> Vec<Shape> {
    let turns = [
        (Vec3::X, 0.0),
        (Vec3::X, 1.0),
        (Vec3::X, 2.0),
        (Vec3::X, 3.0),
        (Vec3::Y, 1.0),
        (Vec3::Y, 3.0),
    ];
    let face = |((axis, quarters), index)| {
        let turn =
            Quat::from_rotation_z(0.5) * Quat::from_axis_angle(axis, quarters * PI / 2.0_f32);
        Shape::sheet(0.7, cells(index)).mapped(|point| turn * (point + Vec3::Z * 0.7))
    };
    turns.into_iter().zip(0..).map(face).collect()
}

fn one_mesh(shapes: impl IntoIterator<Item = Shape>) -> Shape {
    shapes.into_iter().fold(Shape::default(), Shape::joined)
}

#[test]
fn doubled_flipped_and_outlined_faces_change_nothing() {
    let stage = &mut Stage::new(Method::Exact);
    let ball = Shape::sphere(0.95, 8);
    let bowl = ball
        .clone()
        .keeping(|corners| corners.iter().all(|corner| corner.y < 0.5));
    let hollow = ball.clone().joined(Shape::sphere(0.6, 6).inside_out());
    for tidy in [&ball, &bowl] {
        let outline = tidy.clone().stretched([1.03; 3]).inside_out();
        let half = tidy.clone().keeping(|[a, ..]| a.x < 0.0);
        for (name, untidy) in [
            ("doubled", Body::of(doubled(tidy))),
            ("repeated", Body::of(tidy.clone().joined(tidy.clone()))),
            (
                "half doubled",
                Body::of(tidy.clone().joined(half.inside_out())),
            ),
            (
                "backed by a mesh",
                Body::of_shapes([tidy.clone(), tidy.clone().inside_out()]),
            ),
            ("half flipped", Body::of(with_flips(tidy.clone(), 0.5))),
            ("mostly flipped", Body::of(with_flips(tidy.clone(), 0.9))),
        ] {
            check(stage, name, &untidy, tidy);
        }
        check(
            stage,
            "outlined",
            &Body::of(ball.clone().joined(outline)),
            &ball,
        );
    }
    check(
        stage,
        "a cavity with slips",
        &Body::of(with_flips(hollow.clone(), 0.2)),
        &hollow,
    );
    let outline = ball.clone().stretched([1.03; 3]).inside_out();
    check(
        stage,
        "an outlined cavity",
        &Body::of_shapes([hollow.clone(), outline]),
        &hollow,
    );
}

#[test]
fn meshes_that_join_up_are_one_solid() {
    let stage = &mut Stage::new(Method::Exact);
    let faces = faces_of_cube(|_| 1);
    let cube = one_mesh(faces.clone());
    let flipped = faces
        .iter()
        .zip(0..)
        .map(|(face, n)| with_flips(face.clone(), (n % 2) as f32));
    let backs = faces.iter().map(|face| face.clone().inside_out());
    let other_diagonals = faces.iter().map(|face| Shape {
        triangles: vec![[0, 2, 1], [1, 2, 3]],
        ..face.clone()
    });
    let with_fin = cube.clone().joined(Shape {
        positions: vec![
            faces[0].positions[0],
            faces[0].positions[1],
            Vec3::new(0.0, -3.0, 3.0),
        ],
        triangles: vec![[0, 1, 2]],
    });
    for (name, untidy) in [
        ("six meshes", Body::of_shapes(faces.clone())),
        ("flipped meshes", Body::of_shapes(flipped)),
        ("T-junctions", Body::of_shapes(faces_of_cube(|n| n + 1))),
        (
            "twelve meshes",
            Body::of_shapes(faces.iter().cloned().chain(backs)),
        ),
        (
            "backs cut another way",
            Body::of(cube.clone().joined(one_mesh(other_diagonals))),
        ),
        ("a fin", Body::of(with_fin)),
    ] {
        check(stage, name, &untidy, &cube);
    }

    let fine_bowl =
        Shape::sphere(0.95, 40).keeping(|corners| corners.iter().all(|corner| corner.y < 0.1));
    check(
        stage,
        "a fine bowl",
        &Body::of(fine_bowl.clone().inside_out()),
        &fine_bowl,
    );

    let cell = |n: u8| {
        Shape::cube(0.25).moved([n % 3, n / 3 % 3, n / 9].map(|step| 0.5 * f32::from(step) - 0.5))
    };
    check(
        stage,
        "cells with walls between",
        &Body::of(one_mesh((0..27).map(cell))),
        &Shape::cube(0.75),
    );
}

#[test]
fn sheets_hold_nothing_however_many_there_are() {
    let stage = &mut Stage::new(Method::Exact);
    let random = &mut Rng::with_seed(7);
    let bends: [fn(Vec3) -> Vec3; 5] = [
        |flat| flat,
        |flat| Vec3::new(flat.x.sin(), flat.y, flat.x.cos() - 1.0),
        |flat| flat - Vec3::Z * 0.2 * flat.length_squared(),
        |flat| flat + Vec3::Z * 0.1 * (2.0 * TAU * flat.x).sin(),
        |flat| Quat::from_rotation_y(flat.y) * flat,
    ];
    for (index, bend) in bends.into_iter().enumerate() {
        let layers = (0..6_u8).map(|n| {
            Shape::sheet(1.0, if n == 0 { 48 } else { 16 })
                .mapped(bend)
                .moved([0.0, 0.0, 0.3 * f32::from(n)])
        });
        let stack = Body::of(one_mesh(layers));
        let posed = Posed::new(&stack);
        let points = (0..200).map(|_| random.point(0.9) + DVec3::Z * 0.7);
        let points: Vec<_> = points
            .filter(|&point| posed.triangles_at(point, 0.01).next().is_none())
            .collect();
        assert!(
            points.iter().any(|&point| posed.winding(point).abs() > 0.6),
            "{index}"
        );
        assert!(!holds(stage, &stack, &points).contains(&true), "{index}");
    }
}

#[test]
fn each_of_many_shells_holds_what_lies_in_it() {
    let stage = &mut Stage::new(Method::Exact);
    let place = |n: u8| DVec3::new((n % 10).into(), (n / 10).into(), 0.0);
    // Long pods with small openings at their tips, and cups with large ones.
    let shell = |n: u8| {
        let (most, stretch) = if n.is_multiple_of(2) {
            (0.99, 4.0)
        } else {
            (0.6, 1.0)
        };
        let open =
            Shape::sphere(1.0, 10).keeping(|corners| corners.iter().all(|corner| corner.y < most));
        let upright = open.mapped(|point| 0.3 * Vec3::new(point.x, -point.z, point.y * stretch));
        upright.moved(place(n).as_vec3().into())
    };
    let shells = Body::of(one_mesh((0..100).map(shell)));
    let inside: Vec<_> = (0..100).map(place).collect();
    let between: Vec<_> = inside
        .iter()
        .map(|point| point + DVec3::new(0.28, 0.28, 0.0))
        .collect();
    assert_eq!(holds(stage, &shells, &inside), [true; 100]);
    assert_eq!(holds(stage, &shells, &between), [false; 100]);
}

#[test]
fn copies_that_only_their_joints_part_are_each_solid() {
    let stage = &mut Stage::new(Method::Exact);
    let shape = Shape::cube(0.5).joined(Shape::cube(0.5));
    let half = shape.positions.len() / 2;
    let weights = (0..2 * half)
        .map(|vertex| vec![((vertex / half) as u16, 1.0)])
        .collect();
    let mut body = Body::at_rest(&Figure::new(
        vec![Mat4::IDENTITY; 2],
        vec![Part {
            shape,
            weights,
            ..Part::default()
        }],
    ));
    body.joints[1] =
        Mat4::from_translation(Vec3::X * 2.0) * Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let points = [0.0, 1.0, 2.0].map(|x| DVec3::new(x, 0.1, 0.2));
    assert_eq!(holds(stage, &body, &points), [true, false, true]);
}
