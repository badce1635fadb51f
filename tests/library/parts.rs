//! The parts of one actor, tested against each other.

use fastrand::Rng;
use glam::{DQuat, DVec3, Mat4, Vec3};
use occlide::{Measures, Method, Pair, Part, PartPair, Verdict};

use crate::support::figure::{Body, Figure};
use crate::support::geometry::{self, samples};
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

fn test_parts(stage: &mut Stage, body: &Body, [a, b]: &[Part; 2], within: f32) -> Pair {
    stage.clear();
    let actor = stage.add(body);
    stage
        .set_part_pairs(actor, &[PartPair::new(a, b).unwrap()])
        .unwrap();
    let measures = Measures::default()
        .with_margin(within)
        .with_depth(true)
        .with_buried_surface(true);
    stage.set_measures(actor, measures).unwrap();
    let report = stage.answer();
    assert!(report.pairs().is_empty() && report.events().is_empty());
    assert_eq!(stage.answer().part_pairs(actor), report.part_pairs(actor));
    report.part_pairs(actor)[0].clone()
}

fn first_two_bones(body: &Body) -> [Part; 2] {
    [0, 1].map(|bone| Part::of_bones(&body.figure.model, &[bone]).unwrap())
}

/// Two rigid shapes, of which the second has been moved from its rest pose.
fn moved_apart(shapes: [Shape; 2], by: Mat4) -> Body {
    let mut body = Body::of_shapes(shapes);
    body.joints[1] = by;
    body
}

#[test]
fn any_two_sets_of_triangles_have_the_reference_s_verdict_and_distance() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(91));
    let figure = Figure::creature(random, 8, 3);
    let (mut crossing, mut apart) = (0, 0);
    for round in 0..40 {
        let mut body = Body::random(&figure, random);
        body.joints[2] =
            Mat4::from_translation(random.point(0.6).as_vec3() - Vec3::Y) * body.joints[2];
        let posed = Posed::new(&body);
        // Two thinned bands of the worm, far enough apart to share no vertex, though they may share clusters.
        let shape = &figure.parts[0].shape;
        let sets = [-1.0, 1.0].map(|end: f32| {
            let is_own = |corners: &[u32; 3]| {
                corners
                    .iter()
                    .all(|&one| shape.positions[one as usize].y * end > 0.1)
            };
            let own = (0..)
                .zip(&shape.triangles)
                .filter(|(_, corners)| is_own(corners) && random.bool());
            Vec::from_iter(own.map(|(index, _): (u32, _)| index))
        });
        let pairs = sets[0]
            .iter()
            .flat_map(|&a| sets[1].iter().map(move |&b| [a, b]));
        let clearance = |pair: [u32; 2]| {
            geometry::clearance(
                posed.triangles[pair[0] as usize],
                posed.triangles[pair[1] as usize],
            )
        };
        let gap = pairs.map(clearance).fold(f64::INFINITY, f64::min);

        let parts = sets
            .each_ref()
            .map(|set| Part::of_triangles(&figure.model, set).unwrap());
        let found = test_parts(&mut stage, &body, &parts, 9.0);
        let spots = if gap < -TOLERANCE {
            assert!(
                found.verdict == Verdict::Colliding && found.penetration.is_some(),
                "round {round}"
            );
            crossing += 1;
            found.contacts[0].spots
        } else {
            let near = found.near.unwrap();
            assert!(
                (near.distance - gap).abs() < TOLERANCE,
                "round {round}: {near:?} for {gap}"
            );
            apart += 1;
            near.spots
        };
        assert!(
            sets[0].contains(&spots[0].triangle) && sets[1].contains(&spots[1].triangle),
            "round {round}"
        );
    }
    assert!(crossing > 5 && apart > 20, "{crossing}, {apart}");
}

#[test]
fn a_fist_in_a_chest_has_the_reference_s_depth_in_any_units() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(92));
    let shapes = [
        Shape::sphere(0.5, 8),
        Shape::sphere(0.15, 5).stretched([1.0, 2.0, 1.0]),
    ];
    for round in 0..12 {
        let place = Mat4::from_rotation_translation(
            random.rotation().as_quat(),
            (random.direction() * random.between(0.4, 0.6)).as_vec3(),
        );
        let chest = if round % 4 == 0 {
            shapes[0].clone().inside_out()
        } else {
            shapes[0].clone()
        };
        let at_rest = [chest, shapes[1].clone().moved([3.0, 0.0, 0.0])];
        let body = moved_apart(at_rest, place * Mat4::from_translation(Vec3::X * -3.0));
        let posed = [
            shapes[0].clone(),
            shapes[1]
                .clone()
                .mapped(|point| place.transform_point3(point)),
        ]
        .map(|one| Posed::new(&Body::of(one)));
        let depth_in = |inner: &Posed, outer: &Posed| {
            let points = inner
                .triangles
                .iter()
                .flat_map(|&one| samples(one, 5))
                .chain(inner.vertices.iter().copied());
            points
                .filter(|&point| outer.holds(point))
                .map(|point| outer.distance_to(point))
                .fold(0.0, f64::max)
        };
        let truth = depth_in(&posed[0], &posed[1]).max(depth_in(&posed[1], &posed[0]));

        let scale = [1.0, 1e-3, 100.0][round % 3];
        let found = test_parts(
            &mut stage,
            &body.carried(scale, DQuat::IDENTITY, DVec3::ZERO),
            &first_two_bones(&body),
            0.0,
        );
        let found = found.penetration.unwrap();
        assert!(
            (found.depth / scale / truth - 1.0).abs() < 0.08,
            "round {round}: {found:?} for {truth}"
        );
        assert!(
            Vec3::from(found.push).dot(place.w_axis.truncate().normalize()) > 0.9,
            "round {round}: {found:?}"
        );
    }
}

#[test]
fn skin_through_a_coat_is_as_deep_as_it_stands_out() {
    let mut stage = Stage::new(Method::Exact);
    for stands_out in [0.003, 0.03] {
        let shapes = [Shape::cube(0.5), Shape::sphere(0.4, 12)];
        let body = moved_apart(shapes, Mat4::from_translation(Vec3::Y * (0.1 + stands_out)));
        let found = test_parts(&mut stage, &body, &first_two_bones(&body), 0.0);
        let (penetration, buried) = (found.penetration.unwrap(), found.buried_surface.unwrap());
        assert!(
            (penetration.depth - f64::from(stands_out)).abs() < 1e-3,
            "{penetration:?}"
        );
        assert!(penetration.push[1] < -0.99, "{penetration:?}");
        let triangles = Posed::new(&body).triangles;
        assert!(
            buried.whole[1]
                .iter()
                .all(|&one| triangles[one as usize][0].y > 0.5)
        );
        assert_eq!(buried.whole[1].is_empty(), stands_out < 0.01);
    }
}

#[test]
fn a_blade_through_a_sheet_is_as_deep_as_its_shorter_end_is_long() {
    let mut stage = Stage::new(Method::Exact);
    for (middle, way_out) in [(0.4, 1.0), (-0.4, -1.0)] {
        let blade = Shape::cube(0.5)
            .stretched([0.01, 0.01, 1.0])
            .moved([9.0, 0.0, 0.0]);
        let body = moved_apart(
            [Shape::sheet(0.5, 4), blade],
            Mat4::from_translation(Vec3::new(-8.9, 0.05, middle)),
        );
        let found = test_parts(&mut stage, &body, &first_two_bones(&body), 0.0)
            .penetration
            .unwrap();
        assert!(
            (found.depth - 0.1).abs() < 1e-3 && found.push[2] * way_out > 0.99,
            "{found:?}"
        );
    }
}

#[test]
fn pairs_of_parts_stand_beside_pairs_of_actors_in_their_order() {
    let mut stage = Stage::new(Method::Exact);
    stage.settings_mut().crossings = true;
    let body = Body::of_shapes([0.0, 0.7, 5.0].map(|x| Shape::sphere(0.5, 6).moved([x, 0.0, 0.0])));
    let actors = stage.set_pair(&body, &body.at([0.0, 0.9, 0.0]));
    let parts = [0, 1, 2].map(|bone| Part::of_bones(&body.figure.model, &[bone]).unwrap());
    let pairs = [[0, 2], [1, 0], [2, 1]].map(|[a, b]| PartPair::new(&parts[a], &parts[b]).unwrap());
    let before = stage.answer();
    actors
        .iter()
        .for_each(|&actor| stage.set_part_pairs(actor, &pairs).unwrap());
    stage.set_hidden(actors[1], 0, true).unwrap();
    let verdicts = |stage: &mut Stage, actor| {
        Vec::from_iter(
            stage
                .answer()
                .part_pairs(actor)
                .iter()
                .map(|pair| pair.verdict),
        )
    };
    assert_eq!(verdicts(&mut stage, actors[1]), [Verdict::Separate; 3]);
    assert_eq!(
        verdicts(&mut stage, actors[0]),
        [Verdict::Separate, Verdict::Colliding, Verdict::Separate]
    );

    stage.set_hidden(actors[1], 0, false).unwrap();
    let report = stage.answer();
    assert_eq!(
        (report.pairs(), report.crossings()),
        (before.pairs(), before.crossings())
    );
    let contact = &report.part_pairs(actors[1])[1].contacts[0];
    assert_eq!([contact.bone_a.node(), contact.bone_b.node()], [1, 0]);
}

#[test]
fn parts_that_cannot_be_are_refused() {
    let mut stage = Stage::new(Method::Exact);
    let [one, other] = [(); 2].map(|()| Body::of_shapes([Shape::cube(1.0), Shape::cube(2.0)]));
    let model = &one.figure.model;
    assert!(Part::of_bones(model, &[]).is_err() && Part::of_bones(model, &[2]).is_err());
    assert!(Part::of_triangles(model, &[]).is_err() && Part::of_triangles(model, &[24]).is_err());
    let ([a, b], [foreign, _]) = (first_two_bones(&one), first_two_bones(&other));
    assert!(PartPair::new(&a, &foreign).is_err());
    let (pairs, actors) = (
        [PartPair::new(&a, &b).unwrap()],
        stage.set_pair(&one, &other),
    );
    assert!(stage.set_part_pairs(actors[1], &pairs).is_err());
    stage.settings_mut().method = Method::Fitted;
    assert!(stage.set_part_pairs(actors[0], &pairs).is_err());
}
