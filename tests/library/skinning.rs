//! Skinning and morphing on the GPU, and the bounds that come from joints alone.

use fastrand::Rng;
use glam::{DMat4, DQuat, DVec3, Mat4, Vec3};
use occlide::{ActorId, Method};

use crate::support::encounters::{CREATURES, Encounter};
use crate::support::figure::{Body, Figure, MOST_INFLUENCES, Part};
use crate::support::geometry;
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// A sheet whose vertices each follow a random number of random joints and morph targets.
fn tangle(random: &mut Rng, cells: u32) -> Body {
    const JOINTS: u16 = 300;
    let mut part = Part::rigid(Shape::sheet(1.0, cells), 0);
    part.morph_targets = vec![Vec::new(); 6];
    for _ in 0..part.shape.positions.len() {
        let influences = 0..random.usize(1..=MOST_INFLUENCES);
        let weights = influences.map(|_| (random.u16(..JOINTS), 0.01 + random.f32()));
        part.weights.push(weights.collect());
        let chance = random.f64();
        for target in &mut part.morph_targets {
            let reach = if random.f64() < chance { 0.1 } else { 0.0 };
            target.push(random.point(reach).as_vec3());
        }
    }
    let mut nudge = || {
        let scale = random.point(0.1) + 1.0;
        DMat4::from_scale_rotation_translation(scale, random.turn(0.3), random.point(0.2)).as_mat4()
    };
    let inverse_binds: Vec<Mat4> = (0..JOINTS).map(|_| nudge()).collect();
    let mut body = Body::at_rest(&Figure::new(inverse_binds, vec![part]));
    body.joints.fill_with(nudge);
    body.morph_weights[0].fill_with(|| random.between(-2.0, 2.0) as f32);
    body
}

fn check_vertices(stage: &mut Stage, actor: ActorId, body: &Body) {
    let tolerance = 0.1 * TOLERANCE * f64::from(body.scale.abs().max_element());
    let skinned = stage.read_vertices(actor).unwrap();
    let expected = Posed::new(body).vertices;
    assert_eq!(skinned.len(), expected.len());
    let [min, max] = stage.bounds(actor).unwrap().unwrap().map(DVec3::from);
    for (skinned, expected) in skinned.into_iter().map(DVec3::from).zip(expected) {
        assert!(
            skinned.distance(expected) < tolerance,
            "{skinned} is not {expected}"
        );
        for vertex in [skinned, expected] {
            assert_eq!(vertex.clamp(min, max), vertex, "it has left its bound");
        }
    }
}

#[test]
fn skinned_vertices_match_the_reference_and_lie_within_the_bounds() {
    let mut stage = Stage::new(Method::Exact);
    let random = &mut Rng::with_seed(9);
    for figure in CREATURES.iter() {
        let rest = Body::at_rest(figure);
        let actor = stage.add(&rest);
        for (scale, distance) in [(1.0, 0.0), (1.0, 1e8), (1e-3, 10.0), (1e3, 1e3)] {
            let offset = random.direction() * distance;
            let body = Body::random(figure, random).carried(scale, DQuat::IDENTITY, offset);
            stage.pose(actor, &body);
            check_vertices(&mut stage, actor, &body);
        }
        stage.set_transform(actor, rest.transform()).unwrap();
        stage.rest(actor).unwrap();
        check_vertices(&mut stage, actor, &rest);
    }
    for cells in [1, 7, 30] {
        let body = tangle(random, cells);
        let actor = stage.add(&body);
        check_vertices(&mut stage, actor, &body);
    }
}

#[test]
fn a_node_transform_follows_the_pose_and_the_actor() {
    let mut stage = Stage::new(Method::Exact);
    let body = Body::random(&CREATURES[2], &mut Rng::with_seed(10)).at([1e7, 2.0, -3.0]);
    let actor = stage.add(&body);
    let placement = DMat4::from_scale_rotation_translation(
        body.scale.as_dvec3(),
        body.rotation.as_dquat(),
        body.position,
    );
    for (node, joint) in body.joints.iter().enumerate() {
        let found = DMat4::from_cols_array(&stage.node_transform(actor, node).unwrap());
        assert!(found.abs_diff_eq(placement * joint.as_dmat4(), TOLERANCE));
    }
}

/// An actor that is not drawn is skinned cluster by cluster, in loops that each invocation leaves
/// in another round. Lavapipe 22 lets such invocations see each other's values if a loop tests its
/// condition at the bottom.
#[test]
fn clusters_with_mixed_numbers_of_influences_and_morphs_are_skinned_rightly() {
    let mut stage = Stage::new(Method::Exact);
    stage.settings_mut().crossings = true;
    let random = &mut Rng::with_seed(11);
    let blade = Body::of(Shape::sheet(3.0, 1));
    for cells in [4, 12, 24] {
        let encounter = Encounter::new(tangle(random, cells), blade.clone()).unwrap();
        assert!(encounter.clear_crossings().count() > (cells * cells / 2) as usize);
        stage.set_pair(&encounter.bodies[0], &encounter.bodies[1]);
        let report = stage.answer();
        let crossings = report.crossings();
        encounter.check_crossings(&Vec::from_iter(crossings), &format!("{cells} cells"));
        for crossing in crossings {
            for (posed, triangle) in encounter.posed.iter().zip(crossing.triangles) {
                let triangle = posed.triangles[triangle as usize];
                for end in crossing.ends {
                    let gap = geometry::point_to_triangle(end.into(), triangle).length();
                    assert!(gap < TOLERANCE, "{crossing:?} is {gap} off");
                }
            }
        }
    }
}

/// Culling joint against joint would miss this.
#[test]
fn a_vertex_that_lies_between_the_boxes_of_its_joints_still_collides() {
    let shape = Shape::cube(0.1);
    let part = Part {
        weights: vec![vec![(0, 0.5), (1, 0.5)]; shape.positions.len()],
        ..Part::rigid(shape, 0)
    };
    let mut body = Body::at_rest(&Figure::new(vec![Mat4::IDENTITY; 2], vec![part]));
    body.joints = [Vec3::X, Vec3::NEG_X].map(Mat4::from_translation).into();
    let ball = Body::of(Shape::sphere(0.1, 4));
    let mut stage = Stage::new(Method::Exact);
    assert!(stage.collide(&body, &ball.at([0.15, 0.0, 0.0])));
    assert!(!stage.collide(&body, &ball.at([0.85, 0.0, 0.0])));
}
