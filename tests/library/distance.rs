//! The nearest points of actors that come within a margin.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use occlide::{Layers, Measures, Method, Near, Verdict};

use crate::support::answers::by_bones;
use crate::support::encounters::{ENCOUNTERS, place_of, stage_all};
use crate::support::figure::Body;
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

fn near(stage: &mut Stage, a: &Body, b: &Body, margin: f32) -> Option<Near> {
    let [a, b] = stage.set_pair(a, b);
    stage
        .set_measures(b, Measures::default().with_margin(margin))
        .unwrap();
    stage.answer().pair(a, b)?.near.as_deref().cloned()
}

#[test]
fn creatures_have_the_reference_s_distance_and_points() {
    const MARGIN: f64 = 0.15;
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    for &[a, _] in &actors {
        stage
            .set_measures(a, Measures::default().with_margin(MARGIN as f32))
            .unwrap();
    }
    let (report, mut measured) = (stage.answer(), 0);
    assert!(by_bones(stage.answer().pairs()) == by_bones(report.pairs()));
    for (index, (encounter, &[a, b])) in ENCOUNTERS.iter().zip(&actors).enumerate() {
        let near = report.pair(a, b).and_then(|pair| pair.near.as_deref());
        let [posed_a, posed_b] = &encounter.posed;
        let right = (!encounter.collides())
            .then(|| posed_a.gap_within(MARGIN, posed_b))
            .flatten();
        assert_eq!(
            near.is_some(),
            right.is_some(),
            "encounter {index}: {near:?}, {right:?}"
        );
        let Some((near, right)) = near.zip(right) else {
            continue;
        };
        assert!(
            (near.distance - right).abs() < TOLERANCE,
            "encounter {index}: {near:?}, {right}"
        );
        for (side, (point, bone)) in [(near.point_a, &near.bone_a), (near.point_b, &near.bone_b)]
            .into_iter()
            .enumerate()
        {
            let point = DVec3::from(point) - place_of(index);
            encounter.posed[side].check_spot(
                &encounter.bodies[side],
                &near.spots[side],
                bone,
                point,
                TOLERANCE,
            );
        }
        measured += 1;
    }
    assert!(measured > 40, "{measured}");
}

#[test]
fn parallel_degenerate_and_far_away_shapes() {
    let sliver = |to: [f32; 3]| Shape {
        positions: vec![
            [0.0; 3].into(),
            to.into(),
            to.into(),
            [0.0, 0.0, 1e-3].into(),
        ],
        triangles: vec![[0, 1, 2], [0, 0, 0], [0, 1, 3]],
    };
    let shapes = [
        Shape::cube(0.5),
        Shape::sheet(0.5, 6),
        Shape::sheet(0.5, 1),
        sliver([1.0, 0.0, 0.0]),
        sliver([0.0, 1.0, 0.0]),
    ]
    .map(Body::of);
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(21));
    for round in 0..50 {
        let slide = if round % 2 == 0 {
            random.point(0.7) * DVec3::new(1.0, 1.0, 0.0)
        } else {
            DVec3::ZERO
        };
        let (a, b) = (
            &shapes[round % 5],
            shapes[round / 5 % 5].at(slide + DVec3::Z * random.between(1.01, 1.5)),
        );
        let right = Posed::new(a).gap_within(3.0, &Posed::new(&b)).unwrap();
        let rotation = if round < 25 {
            DQuat::IDENTITY
        } else {
            random.rotation()
        };
        let offset = random.point(1e6);
        let [a, b] = [a, &b].map(|body| body.carried(1.0, rotation, offset));
        let near = near(&mut stage, &a, &b, 3.0).unwrap();
        let between = DVec3::from(near.point_a).distance(near.point_b.into());
        assert!(
            (near.distance - right).abs().max((between - right).abs()) < TOLERANCE,
            "round {round}: {near:?}, {right}"
        );
    }
}

/// Every pair of their clusters is within the margin.
#[test]
fn a_wide_margin_between_dense_meshes() {
    let ball = Body::of(Shape::sphere(1.0, 120));
    let near = near(
        &mut Stage::new(Method::Exact),
        &ball,
        &ball.at([0.0, 12.0, 0.0]),
        1e3,
    )
    .unwrap();
    assert!((near.distance - 10.0).abs() < 1e-4, "{near:?}");
}

#[test]
fn only_the_layers_that_are_asked_for_are_measured() {
    let (mut stage, cube) = (Stage::new(Method::Exact), Body::of(Shape::cube(0.5)));
    let [left, middle, right] = [-1.1, 0.0, 1.2].map(|x| stage.add(&cube.at([x, 0.0, 0.0])));
    stage
        .set_layers(
            right,
            Layers {
                layers: 2,
                mask: !0,
            },
        )
        .unwrap();
    stage
        .set_measures(middle, Measures::default().with_margin(0.3).with_mask(2))
        .unwrap();
    let report = stage.answer();
    assert_eq!(report.verdict(middle, right), Verdict::Separate);
    assert!(
        (report
            .pair(middle, right)
            .unwrap()
            .near
            .as_ref()
            .unwrap()
            .distance
            - 0.2)
            .abs()
            < 1e-6
    );
    assert!(
        report
            .pair(left, middle)
            .is_none_or(|pair| pair.near.is_none())
    );
}

#[test]
fn a_bad_margin_and_a_depth_method_are_refused() {
    let mut stage = Stage::new(Method::Fitted);
    let cube = stage.add(&Body::of(Shape::cube(0.5)));
    stage.set_name(cube, "crate").unwrap();
    let assert_needs_exact = |result: occlide::Result<()>| {
        let error = result.unwrap_err().to_string();
        assert!(
            error.starts_with("\"crate\"") && error.contains("only the method exact"),
            "{error}"
        );
    };
    for margin in [-0.1, f32::NAN, f32::INFINITY] {
        let error = stage
            .set_measures(cube, Measures::default().with_margin(margin))
            .unwrap_err();
        assert!(error.to_string().contains("margin"), "{error}");
        assert_eq!(stage.measures(cube).unwrap(), Measures::default());
    }
    for measures in [
        Measures::default().with_margin(0.1),
        Measures::default().with_depth(true),
    ] {
        assert_needs_exact(stage.set_measures(cube, measures));
    }
    assert_needs_exact(stage.start_motion(cube));
    assert!(!stage.is_moving(cube).unwrap());
    assert_eq!(stage.measures(cube).unwrap(), Measures::default());

    // A method that is chosen afterwards can only be refused by the frame.
    stage.settings_mut().method = Method::Exact;
    stage.start_motion(cube).unwrap();
    stage.settings_mut().method = Method::Fitted;
    assert_needs_exact(stage.test().map(drop));
    stage.stop_motion(cube).unwrap();
    assert_eq!(stage.answer().frame(), 0);
}
