//! What is scaled to nothing is not there, for any method or probe.

use glam::{Mat4, Quat, Vec3};
use occlide::{Method, Probe, ProbeResult, Verdict, unstable};

use crate::support::figure::{Body, Figure, Part};
use crate::support::shape::Shape;
use crate::support::stage::{METHODS, Stage};

const HAND: Vec3 = Vec3::new(3.0, 0.0, 0.0);

/// A body with a far foot, and between them a prop on joint 1: a mesh of its own, or a part of the body's.
fn bearers() -> [Body; 2] {
    let body = Shape::sphere(0.5, 6).joined(Shape::cube(0.5).moved([6.0, 0.0, 0.0]));
    let prop = Shape::sphere(0.5, 12).moved(HAND.into());
    let own_vertices = body.positions.len();
    let whole = body.clone().joined(prop.clone());
    let weights =
        (0..whole.positions.len()).map(|vertex| vec![(u16::from(vertex >= own_vertices), 1.0)]);
    let skinned = Part {
        weights: weights.collect(),
        shape: whole,
        ..Part::default()
    };
    let inverse_binds = || vec![Mat4::IDENTITY, Mat4::from_translation(-HAND)];
    [
        vec![Part::rigid(body, 0), Part::rigid(prop, 1)],
        vec![skinned],
    ]
    .map(|parts| Body::at_rest(&Figure::new(inverse_binds(), parts)))
}

#[test]
fn a_prop_that_is_scaled_to_a_point_or_a_line_touches_nothing() {
    let mut stage = Stage::new(Method::Exact);
    stage.settings_mut().resolution = Some(64);
    let turn = Quat::from_scaled_axis(Vec3::new(0.3, 0.2, 0.1));
    let around = Body::of(Shape::sphere(0.7, 6)).at(HAND.as_dvec3());
    let through = Body::of(Shape::cube(0.3)).at((HAND + 0.3).as_dvec3());
    for mut bearer in bearers() {
        let all = bearer.figure.model.triangle_count();
        for (scale, is_there) in [
            ([1.0; 3], true),
            ([1.0, 0.0, 1.0], true),
            ([0.0; 3], false),
            ([0.0, 1.0, 0.0], false),
        ] {
            bearer.joints[1] = Mat4::from_scale_rotation_translation(scale.into(), turn, HAND);
            for (method, no_culling) in [
                (METHODS[0], false),
                (METHODS[1], false),
                (METHODS[2], false),
                (METHODS[2], true),
            ] {
                stage.settings_mut().method = method;
                stage.diagnostics().no_culling = no_culling;
                for other in [&around, &through] {
                    let [a, b] = stage.set_pair(&bearer, other);
                    let collides = stage.answer().verdict(a, b) == Verdict::Colliding;
                    // The depth methods need not see a flat prop.
                    let is_known = method == Method::Exact || !is_there || scale == [1.0; 3];
                    assert!(collides == is_there || !is_known, "{method} at {scale:?}");
                }
            }
            stage.clear();
            let actor = stage.add(&bearer);
            stage
                .cast(&[Probe::sphere([3.0, 5.0, 0.0], [3.0, -5.0, 0.0], 0.2)])
                .unwrap();
            assert_eq!(
                stage.answer().probes() != [ProbeResult::Miss],
                is_there,
                "{scale:?}"
            );
            let present = unstable::present_triangles(&mut stage, actor).unwrap();
            assert_eq!(present.len() == all, is_there, "{scale:?}");
        }
    }
}

#[test]
fn an_actor_that_is_scaled_to_nothing_has_no_bounds_and_no_pairs() {
    let mut stage = Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 4));
    let [_, point] = stage.set_pair(&ball, &ball.scaled([0.0; 3]));
    assert_eq!(stage.bounds(point).unwrap(), None);
    assert_eq!(stage.answer().pairs(), []);
}
