//! `fitted`, on the pairs that it must get right.

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3};
use occlide::{Method, Verdict};

use crate::support::encounters::{ENCOUNTERS, place_of, stage_all};
use crate::support::figure::Body;
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::{Stage, verdict_of};

/// Whether a vertex of one lies well inside the other.
fn overlap_clearly(a: &Posed, b: &Posed) -> bool {
    let reaches_into = |inner: &Posed, outer: &Posed| {
        let mut samples = inner.vertices.iter().step_by(inner.vertices.len() / 40 + 1);
        samples.any(|&point| {
            outer.winding(point).abs() > 0.9 && outer.triangles_at(point, 0.05).next().is_none()
        })
    };
    reaches_into(a, b) || reaches_into(b, a)
}

/// Along a pixel a convex solid is one interval, so only the pixels' size limits the method.
#[test]
fn clear_pairs_of_convex_solids_are_all_right_at_any_scale() {
    let random = &mut Rng::with_seed(15);
    let shapes = [
        Shape::cube(0.4),
        Shape::sphere(0.6, 3),
        Shape::sphere(0.5, 10),
    ];
    let solids = shapes.map(Body::of);
    let mut cases = Vec::new();
    while cases.len() < 80 {
        let [a, b] = [(); 2].map(|()| {
            let solid = random.choice(&solids).unwrap();
            Body::random(&solid.figure, random).at(random.point(0.65))
        });
        let [posed_a, posed_b] = [&a, &b].map(Posed::new);
        if overlap_clearly(&posed_a, &posed_b) {
            cases.push(([a, b], true));
        } else if posed_a.pairs_within(0.005, &posed_b).is_empty() {
            cases.push(([a, b], false));
        }
    }
    assert!((20..60).contains(&cases.iter().filter(|(_, collide)| *collide).count()));

    let mut stage = Stage::new(Method::Fitted);
    stage.settings_mut().resolution = Some(128);
    for (scale, distance) in [(1.0, 0.0), (1e-3, 1e4), (1e3, 1e9)] {
        stage.clear();
        let mut actors = Vec::new();
        for (index, (bodies, _)) in cases.iter().enumerate() {
            let offset = place_of(index) * scale + distance;
            let add = |body: &Body| stage.add(&body.carried(scale, DQuat::IDENTITY, offset));
            actors.push(bodies.each_ref().map(add));
        }
        let report = stage.answer();
        for (index, ((_, collide), [a, b])) in cases.iter().zip(actors).enumerate() {
            let expected = verdict_of(*collide);
            assert_eq!(
                report.verdict(a, b),
                expected,
                "pair {index} at scale {scale}"
            );
        }
    }
}

/// A hollow may hide a gap in all three views, so a few false hits are in the method's nature.
#[test]
fn of_skinned_creatures_no_clear_overlap_is_missed_and_few_gaps_are() {
    let mut stage = Stage::new(Method::Fitted);
    let actors = stage_all(&mut stage);
    let report = stage.answer();
    let (mut overlaps, mut gaps, mut false_hits) = (0, 0, 0);
    for (index, (encounter, [a, b])) in ENCOUNTERS.iter().zip(actors).enumerate() {
        let collides = report.verdict(a, b) == Verdict::Colliding;
        if !encounter.collides() {
            gaps += 1;
            false_hits += usize::from(collides);
        } else if overlap_clearly(&encounter.posed[0], &encounter.posed[1]) {
            overlaps += 1;
            assert!(collides, "pair {index}");
        }
    }
    assert!(overlaps >= 30);
    assert!(false_hits <= gaps / 20, "{false_hits} false hits in {gaps}");
}

#[test]
fn an_open_wall_along_any_axis_is_hit_from_either_side() {
    let mut stage = Stage::new(Method::Fitted);
    let ball = Body::of(Shape::sphere(0.3, 6));
    for axis in 0..3 {
        let turn = |point: Vec3| Vec3::from([0, 1, 2].map(|n| point[(n + 5 - axis) % 3]));
        for cells in [1, 12] {
            let wall = Body::of(Shape::sheet(2.0, cells).mapped(turn));
            for height in [-0.2, 0.0, 0.2] {
                let ball = ball.at(turn(Vec3::new(0.4, -0.3, height)).as_dvec3());
                assert!(stage.collide(&wall, &ball), "axis {axis}, at {height}");
                assert!(stage.collide(&ball, &wall), "axis {axis}, at {height}");
            }
            // Past the wall's corner, where their boxes still overlap.
            let ball = ball.at(turn(Vec3::new(2.25, 2.25, 0.0)).as_dvec3());
            assert_eq!(stage.test_pair(&wall, &ball).verdict, Verdict::Separate);
        }
    }
}

/// No cluster of the one comes near any cluster of the other.
#[test]
fn a_small_solid_wholly_inside_a_dense_sphere_collides() {
    let mut stage = Stage::new(Method::Fitted);
    let sphere = Shape::sphere(1.0, 48);
    for outer in [Body::of(sphere.clone()), Body::of(sphere.inside_out())] {
        for inner in [Shape::cube(0.02), Shape::sphere(0.1, 24)].map(Body::of) {
            for position in [DVec3::ZERO, DVec3::new(0.3, -0.4, 0.2)] {
                assert!(stage.collide(&outer, &inner.at(position)));
                assert!(stage.collide(&inner.at(position), &outer));
            }
            assert!(!stage.collide(&outer, &inner.at([0.8; 3])));
        }
    }
}

/// With too many in one render pass, lavapipe gives a query the samples of other tiles as well.
#[test]
fn in_a_crowd_of_like_pairs_each_query_counts_its_own_tile() {
    let mut stage = Stage::new(Method::Fitted);
    let cube = Body::of(Shape::cube(0.5));
    for index in 0..600 {
        stage.add(&cube.at(place_of(index)));
        stage.add(&cube.at(place_of(index) + 0.25));
    }
    let report = stage.answer();
    assert_eq!(report.pairs().len(), 600);
    let like = &report.pairs()[0].queries;
    for (index, pair) in report.pairs().iter().enumerate() {
        assert_eq!(pair.verdict, Verdict::Colliding, "pair {index}");
        for (own, like) in pair.queries.iter().zip(like) {
            // A tile's place in the atlas may round an edge the other way.
            let gap = own.a_to_b.abs_diff(like.a_to_b) + own.b_to_a.abs_diff(like.b_to_a);
            assert!(
                gap <= 32,
                "pair {index} has {own:?}, and the first {like:?}"
            );
        }
    }
}

/// A slab's triangles are far larger than a view of the small ball near it, and one draw has all tiles.
#[test]
fn large_triangles_spill_into_no_other_pairs_tile() {
    let random = &mut Rng::with_seed(24);
    let [slab, ball] = [Shape::cube(0.9), Shape::sphere(0.05, 6)].map(Body::of);
    let cases = Vec::from_iter((0..24).map(|index| {
        let (turn, collides) = (random.rotation(), index % 2 == 0);
        let height = if collides { 0.9 } else { 0.98 };
        let ball = ball.at(random.point(0.5).with_z(height));
        let carry = |body: &Body| body.carried(1.0, turn, place_of(index));
        ([carry(&slab), carry(&ball)], collides)
    }));

    let mut stage = Stage::new(Method::Fitted);
    stage.settings_mut().resolution = Some(100);
    let actors = Vec::from_iter(
        cases
            .iter()
            .map(|(bodies, _)| bodies.each_ref().map(|body| stage.add(body))),
    );
    let together = stage.answer();
    for (index, (([slab, ball], collides), [a, b])) in cases.iter().zip(actors).enumerate() {
        let Some(among_others) = together.pair(a, b) else {
            assert!(!collides);
            continue;
        };
        let alone = stage.test_pair(slab, ball);
        assert_eq!(among_others.queries, alone.queries, "pair {index}");
        assert_eq!(among_others.verdict, alone.verdict, "pair {index}");
        assert!(
            !collides || alone.verdict == Verdict::Colliding,
            "pair {index}"
        );
    }
}
