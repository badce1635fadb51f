//! How deep actors overlap, where, and which way to push.

use fastrand::Rng;
use glam::{DQuat, DVec3, Quat, Vec3};
use occlide::{Measures, Method, Penetration};

use crate::support::figure::{Body, Figure};
use crate::support::geometry::{self, samples};
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

fn measure(stage: &mut Stage, a: &Body, b: &Body) -> Option<Penetration> {
    let [a, b] = stage.set_pair(a, b);
    stage
        .set_measures(a, Measures::default().with_depth(true))
        .unwrap();
    let report = stage.answer();
    assert_eq!(stage.answer().pairs(), report.pairs());
    report.pair(a, b)?.penetration.as_deref().copied()
}

fn slack(depth: f64) -> f64 {
    (0.05 * depth).max(0.001)
}

/// By sampling: a depth that is reached, and the area-weighted normal of a's buried surface, less that of b's.
fn sampled(posed: &[Posed; 2]) -> (f64, DVec3) {
    const CUTS: u32 = 7;
    let (mut depth, mut push) = (0.0_f64, DVec3::ZERO);
    for (inner, outer, sign) in [(&posed[0], &posed[1], 1.0), (&posed[1], &posed[0], -1.0)] {
        for (index, &[a, b, c]) in inner.triangles.iter().enumerate() {
            let area = 0.5 * (b - a).cross(c - a).length() / f64::from(CUTS * CUTS);
            for point in samples([a, b, c], CUTS).filter(|&point| outer.winding(point).abs() > 0.5)
            {
                depth = depth.max(outer.distance_to(point));
                push += sign * area * inner.normal(index);
            }
        }
    }
    (depth, push)
}

#[test]
fn bent_bodies_have_the_reference_s_depth_and_push() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(31));
    let figures = [(4, 2), (6, 4)].map(|(rings, joints)| Figure::worm(random, rings, joints));
    let (mut overlaps, mut pushes) = (0, 0);
    for round in 0..30 {
        let [a, b] = [round % 2, round / 2 % 2].map(|which| Body::random(&figures[which], random));
        let b = b.at(random.direction() * random.between(0.1, 0.6));
        let posed = [Posed::new(&a), Posed::new(&b)];
        let offset = if round % 3 == 0 {
            random.point(1e6)
        } else {
            DVec3::ZERO
        };
        let [a, b] = [a, b].map(|body| body.carried(1.0, DQuat::IDENTITY, offset));
        let (reached, push) = sampled(&posed);
        let Some(found) = measure(&mut stage, &a, &b) else {
            assert_eq!(reached, 0.0, "round {round}");
            continue;
        };
        assert!(
            found.depth >= reached - slack(reached),
            "round {round}: {found:?}, {reached}"
        );
        // It is no more than the true depth, since its point is buried that deep.
        let deepest = DVec3::from(found.deepest) - offset;
        let is_buried = |inner: &Posed, outer: &Posed| {
            inner.distance_to(deepest) < 1e-4
                && (outer.distance_to(deepest) - found.depth).abs() < 1e-4
                && (found.depth < 1e-4 || outer.winding(deepest).abs() > 0.5)
        };
        assert!(
            is_buried(&posed[0], &posed[1]) || is_buried(&posed[1], &posed[0]),
            "round {round}: {found:?}"
        );
        overlaps += 1;
        if push.length() > 0.1 {
            let agreement = push.normalize().dot(Vec3::from(found.push).as_dvec3());
            assert!(agreement > 0.98, "round {round}: {found:?}, {push}");
            pushes += 1;
        }
    }
    assert!(overlaps > 15 && pushes > 8, "{overlaps}, {pushes}");
}

#[test]
fn shapes_whose_depth_is_known() {
    let (cube, sheet) = (Body::of(Shape::cube(0.5)), Body::of(Shape::sheet(1.0, 1)));
    let rod = cube.scaled([0.01, 0.01, 30.0]);
    let inside_out = Body::of(Shape::cube(0.5).inside_out());
    let with_slivers = Body::of(
        Shape::cube(0.5).joined(
            Shape::sheet(0.4, 2)
                .stretched([1.0, 0.0, 1.0])
                .moved([0.0, 0.5, 0.0]),
        ),
    );
    let cases = [
        (
            "parallel faces",
            cube.clone(),
            cube.at([0.99, 0.1, 0.2]),
            0.01,
            Some(DVec3::X),
        ),
        (
            "sides in one plane",
            cube.clone(),
            cube.at([0.0, -0.8, 0.0]),
            0.2,
            Some(DVec3::NEG_Y),
        ),
        (
            "mirrored",
            cube.scaled([-1.0, 1.0, 1.0]),
            cube.at([0.1, 0.9, 0.1]),
            0.1,
            Some(DVec3::Y),
        ),
        (
            "inside out",
            cube.clone(),
            inside_out.at([0.1, 0.9, 0.1]),
            0.1,
            Some(DVec3::Y),
        ),
        (
            "triangles without area",
            with_slivers,
            cube.at([0.1, 0.9, 0.1]),
            0.1,
            Some(DVec3::Y),
        ),
        (
            "wholly inside",
            cube.clone(),
            cube.scaled([0.1; 3]).at([0.0, 0.0, 0.2]),
            0.35,
            Some(DVec3::Z),
        ),
        (
            "no vertex inside",
            cube.scaled([10.0; 3]),
            rod.at([1.0, 2.0, 0.0]),
            3.005,
            Some(DVec3::Y),
        ),
        (
            "in a floor",
            sheet.clone(),
            cube.at([0.0, 0.0, 0.3]),
            0.2,
            Some(DVec3::Z),
        ),
        (
            "nearly through a floor",
            sheet.clone(),
            cube.at([0.0, 0.0, -0.4]),
            0.1,
            Some(DVec3::Z),
        ),
        (
            "at a floor's edge",
            cube.at([1.0, 0.0, 0.3]),
            sheet.clone(),
            0.2,
            Some(DVec3::NEG_Z),
        ),
        (
            "in a wide floor",
            sheet.scaled([2e3, 2e3, 1.0]),
            cube.at([3.0, 4.0, 0.45]),
            0.05,
            Some(DVec3::Z),
        ),
        (
            "just touching",
            cube.clone(),
            cube.at([1.0, 0.1, 0.2]),
            0.0,
            None,
        ),
        ("in one place", cube.clone(), cube.clone(), 0.0, None),
    ];
    let mut stage = Stage::new(Method::Exact);
    for (name, a, b, depth, push) in cases {
        let found = measure(&mut stage, &a, &b).expect(name);
        assert!(
            (found.depth - depth).abs() <= slack(depth),
            "{name}: {found:?}"
        );
        let direction = Vec3::from(found.push).as_dvec3();
        assert!(
            direction.is_normalized() && push.is_none_or(|push| push.dot(direction) > 0.95),
            "{name}: {found:?}"
        );
        let on = |body: &Body| {
            Posed::new(body)
                .triangles
                .into_iter()
                .any(|one| geometry::point_to_triangle(found.deepest.into(), one).length() < 1e-3)
        };
        assert!(on(&a) || on(&b), "{name}: {found:?}");
    }
}

#[test]
fn a_speck_in_an_open_bowl_is_as_deep_as_the_nearest_wall_is_far() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(32));
    let speck = Body::of(Shape::cube(0.002));
    for round in 0..12 {
        let opening = random.direction();
        let is_kept = |corners: [Vec3; 3]| corners[0].as_dvec3().dot(opening) < 0.3;
        let bowl = Shape::sphere(1.0, 12).keeping(is_kept);
        // Another bowl puts the open edges in two groups.
        let other = bowl.clone().moved([3.0, 0.0, 0.0]);
        let bowl = if round % 2 == 0 {
            bowl
        } else {
            bowl.inside_out()
        };
        let bowls = Body::of_shapes([other, bowl]);
        let place = random.direction() * 0.2 - 0.3 * opening;
        let depth = Posed::new(&bowls).distance_to(place);
        let found = measure(&mut stage, &bowls, &speck.at(place)).unwrap();
        assert!(
            (found.depth - depth).abs() < slack(depth),
            "round {round}: {found:?}, {depth}"
        );
    }
}

/// From its middle, each of the ball's thousands of clusters is about the nearest.
#[test]
fn a_speck_in_the_middle_of_a_dense_ball() {
    let (ball, speck) = (
        Body::of(Shape::sphere(1.0, 160)),
        Body::of(Shape::cube(0.001)),
    );
    let found = measure(&mut Stage::new(Method::Exact), &ball, &speck).unwrap();
    assert!((found.depth - 0.999).abs() < 0.01, "{found:?}");
}

#[test]
fn a_dent_that_only_one_of_thousands_of_clusters_holds_is_found() {
    let mut stage = Stage::new(Method::Exact);
    let speck = Body::of(Shape::cube(0.001));
    // A box around the long way to the dent's floor is as near as any other.
    for way in [Vec3::ONE, Vec3::new(-1.0, 1.0, 0.3), Vec3::NEG_ONE].map(Vec3::normalize) {
        let dented = |point: Vec3| point * if point.dot(way) > 0.9997 { 0.8 } else { 1.0 };
        let ball = Body::of(Shape::sphere(1.0, 160).mapped(dented));
        let depth = Posed::new(&ball).distance_to(DVec3::ZERO);
        let found = measure(&mut stage, &ball, &speck).unwrap();
        assert!(
            depth < 0.81 && (found.depth - depth).abs() < 0.005,
            "{found:?}, {depth}"
        );
    }
}

#[test]
fn a_body_with_more_open_edges_than_one_invocation_sums_has_its_depth() {
    // Every other ring of a ball's triangles is cut loose, by a hair.
    let ball = Shape::sphere(1.0, 100);
    let is_odd = |corners: [Vec3; 3]| ((corners[0].y + 1.0) * 500.0) as u32 % 2 == 1;
    let loose = ball.clone().keeping(is_odd).stretched([1.0001; 3]);
    let ball = Body::of(ball.keeping(|corners| !is_odd(corners)).joined(loose));
    let speck = Body::of(Shape::cube(0.01)).at([0.0, 0.0, 0.7]);
    let found = measure(&mut Stage::new(Method::Exact), &ball, &speck).unwrap();
    assert!((found.depth - 0.31).abs() < 0.005, "{found:?}");
}

#[test]
fn no_depth_is_less_than_that_of_the_deepest_vertex() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(33));
    let slab = Body::of(Shape::cube(2.0)).at([0.0, -2.0, 0.0]);
    for round in 0..12 {
        let turn = Quat::from_axis_angle(random.direction().as_vec3(), 1.0);
        let body = Body::of(Shape::sphere(0.6, 2 + round)).turned(turn);
        let lowest = Posed::new(&body)
            .vertices
            .iter()
            .fold(0.0, |low: f64, one| low.min(one.y));
        let found = measure(&mut stage, &slab, &body).unwrap();
        assert!(
            found.depth > -lowest - 2e-5,
            "round {round}: {found:?}, {lowest}"
        );
    }
}

fn measure_against_surface(stage: &mut Stage, level: &Body, body: &Body) -> Penetration {
    let [a, b] = stage.set_pair(level, body);
    stage.set_surface_only(a, true).unwrap();
    stage
        .set_measures(b, Measures::default().with_depth(true))
        .unwrap();
    *stage
        .answer()
        .pair(a, b)
        .unwrap()
        .penetration
        .clone()
        .unwrap()
}

#[test]
fn what_has_passed_behind_a_surface_is_buried_and_leaves_by_its_front() {
    let cube = Body::of(Shape::cube(0.5));
    let post = cube.scaled([0.1, 0.1, 1.0]);
    let room = Body::of(Shape::cube(3.0).inside_out());
    let floor = Body::of(Shape::sheet(2.0, 3));
    let valley = |point: Vec3| point.with_z(3.0 * point.x.abs());
    let valley = Body::of(Shape::sheet(2.0, 4).mapped(valley));
    let ridge = |point: Vec3| point.with_z(-3.0 * point.x.abs());
    let ridge = Body::of(Shape::sheet(2.0, 4).mapped(ridge));
    let both_sides = Body::of(Shape::sheet(2.0, 1).joined(Shape::sheet(2.0, 1).inside_out()));
    let is_below_the_lid = |corners: [Vec3; 3]| corners.iter().any(|corner| corner.z < 0.0);
    let pen = Body::of(Shape::cube(1.0).inside_out().keeping(is_below_the_lid));
    let platform = Body::of(Shape::sheet(4.0, 1).joined(Shape::cube(1.0)));
    let corner = DVec3::new(-1.0, 0.0, 1.0).normalize();
    let cases = [
        (
            "a room's floor",
            &room,
            cube.at([0.1, 0.2, -2.53]),
            0.03,
            DVec3::Z,
        ),
        (
            "a room's wall",
            &room,
            cube.at([2.6, 0.2, 0.0]),
            0.1,
            DVec3::NEG_X,
        ),
        (
            "a room's corner",
            &room,
            cube.at([2.6, 0.2, -2.6]),
            0.1 * 2f64.sqrt(),
            corner,
        ),
        ("a post", &room, post.at([0.1, 0.2, -2.8]), 0.3, DVec3::Z),
        (
            "a mirrored room",
            &room.scaled([-1.0, 1.0, 1.0]),
            post.at([0.1, 0.2, -2.8]),
            0.3,
            DVec3::Z,
        ),
        (
            "nearly through",
            &floor,
            post.at([0.1, 0.2, -0.45]),
            0.95,
            DVec3::Z,
        ),
        (
            "half over the rim",
            &floor,
            cube.at([2.0, 0.2, 0.3]),
            0.2,
            DVec3::Z,
        ),
        (
            "a steep valley",
            &valley,
            post.at([0.0, 0.2, 0.3]),
            0.2062,
            DVec3::Z,
        ),
        (
            "a sharp ridge",
            &ridge,
            post.at([0.0, 0.2, 0.2]),
            0.3 / 10f64.sqrt(),
            DVec3::Z,
        ),
        (
            "open on both sides",
            &both_sides,
            post.at([0.1, 0.2, 0.2]),
            0.05,
            DVec3::ZERO,
        ),
    ];
    let by_rims_and_platforms = [
        (
            "above a corner of low walls",
            &pen,
            cube.scaled([0.2, 0.2, 4.0]).at([0.95, 0.95, 2.0]),
            0.0707,
            DVec3::new(-1.0, -1.0, 0.0).normalize(),
        ),
        (
            "out of a valley's ends",
            &valley,
            cube.scaled([0.1, 12.0, 1.0]).at([0.0, 0.0, 0.3]),
            0.2062,
            DVec3::Z,
        ),
        (
            "in a platform on a floor",
            &platform,
            cube.scaled([0.2, 0.2, 1.0]).at([0.0, 0.1, 0.55]),
            0.5,
            DVec3::Z,
        ),
    ];
    let mut stage = Stage::new(Method::Exact);
    for (name, level, body, depth, push) in cases.into_iter().chain(by_rims_and_platforms) {
        let found = measure_against_surface(&mut stage, level, &body);
        let agreement = Vec3::from(found.push).as_dvec3().dot(push);
        assert!(
            (found.depth - depth).abs() <= slack(depth),
            "{name}: {found:?}"
        );
        assert!(push == DVec3::ZERO || agreement > 0.95, "{name}: {found:?}");
    }
}

/// The lists never grow past what they start with, so the first frame has the answer.
#[test]
fn faces_that_lie_flush_take_little_work_at_any_size_and_precision() {
    for (size, precision) in [(1.0, 0.0), (100.0, 0.0), (1000.0, 0.0), (100.0, 0.001)] {
        let mut stage = Stage::new(Method::Exact);
        stage.settings_mut().precision = precision;
        let cube = Body::of(Shape::cube(size / 2.0));
        let size = f64::from(size);
        let [a, b] = stage.set_pair(&cube, &cube.at([size, 0.3 * size, 0.0]));
        stage
            .set_measures(a, Measures::default().with_depth(true))
            .unwrap();
        let report = stage.one_frame();
        let found = report.pair(a, b).unwrap().penetration.as_deref();
        assert!(
            found.is_some_and(|found| found.depth < 1e-5 * size),
            "{size}: {found:?}"
        );
    }
}

#[test]
fn a_crate_on_a_rooms_floor_and_close_to_its_wall_takes_little_work() {
    for (gap, sunk) in [(0.001, 0.0), (0.003, 0.0), (0.001, 0.0005)] {
        let mut stage = Stage::new(Method::Exact);
        let room = Body::of(Shape::cube(2.0).inside_out());
        let place = [1.4, -1.5 - sunk, 1.5 - gap];
        let [a, b] = stage.set_pair(&room, &Body::of(Shape::cube(0.5)).at(place));
        stage.set_surface_only(a, true).unwrap();
        stage
            .set_measures(b, Measures::default().with_depth(true))
            .unwrap();
        let report = stage.one_frame();
        let found = report.pair(a, b).unwrap().penetration.as_deref();
        assert!(
            found.is_some_and(|found| (found.depth - sunk).abs() < 1e-5),
            "{gap}, {sunk}: {found:?}"
        );
    }
}

#[test]
fn a_hidden_mesh_holds_nothing_and_is_near_nothing() {
    let mut stage = Stage::new(Method::Exact);
    let outer = Body::of_shapes([Shape::sphere(1.0, 16), Shape::sphere(0.3, 16)]);
    let [a, b] = stage.set_pair(&outer, &Body::of(Shape::sphere(0.01, 4)));
    stage.set_hidden(a, 1, true).unwrap();
    stage
        .set_measures(a, Measures::default().with_depth(true))
        .unwrap();
    let depth = stage
        .answer()
        .pair(a, b)
        .unwrap()
        .penetration
        .as_ref()
        .unwrap()
        .depth;
    assert!((0.93..1.0).contains(&depth), "{depth}");
}

#[test]
fn a_blade_through_an_opening_crosses_nothing_and_has_its_depth() {
    let mut stage = Stage::new(Method::Exact);
    // The first opening is small enough to get a cap. The handle crosses the ball, so that the two collide.
    for highest in [0.985, 0.7] {
        let ball = Body::of(
            Shape::sphere(1.0, 24)
                .keeping(|corners| corners.iter().all(|corner| corner.y < highest)),
        );
        let blade = Shape::cube(0.5)
            .stretched([0.02, 3.0, 0.02])
            .moved([0.0, 1.3, 0.0]);
        let sword = Body::of_shapes([blade, Shape::cube(0.02).moved([1.0, 0.0, 0.0])]);
        let found = measure(&mut stage, &ball, &sword).unwrap();
        assert!((0.93..1.05).contains(&found.depth), "{highest}: {found:?}");
    }
}

/// Depth jumps across the opening. So a sample outside it says nothing of how deep the rest of its triangle is.
#[test]
fn a_blade_through_a_wide_opening_has_its_depth_whatever_its_length() {
    let ball =
        Shape::sphere(1.0, 24).keeping(|corners| corners.iter().all(|corner| corner.y < 0.7));
    let ball = Body::of(ball);
    let swords = [1.2, 2.0, 3.0, 4.5, 7.0].map(|length| {
        let blade = Shape::cube(0.5).stretched([0.02, length, 0.02]);
        let handle = Shape::cube(0.02).moved([1.0, 0.0, 0.0]);
        Body::of_shapes([blade.moved([0.0, length / 2.0 - 0.4, 0.0]), handle])
    });
    let mut stage = Stage::new(Method::Exact);
    let alone = Vec::from_iter(
        swords
            .iter()
            .map(|sword| measure(&mut stage, &ball, sword).unwrap().depth),
    );

    // Many pairs are searched in more rounds.
    stage.clear();
    for (index, sword) in swords.iter().enumerate() {
        let [a, _] = [&ball, sword].map(|body| stage.add(&body.at([4.0 * index as f64, 0.0, 0.0])));
        stage
            .set_measures(a, Measures::default().with_depth(true))
            .unwrap();
    }
    let report = stage.answer();
    let together = report
        .collisions()
        .map(|pair| pair.penetration.as_ref().unwrap().depth);
    let depths = Vec::from_iter(alone.into_iter().chain(together));
    assert_eq!(depths.len(), 10);
    assert!(
        depths.iter().all(|depth| (0.93..1.0).contains(depth)),
        "{depths:?}"
    );
}

#[test]
fn a_finer_tolerance_gives_a_finer_depth() {
    let mut stage = Stage::new(Method::Exact);
    (
        stage.settings_mut().tolerance,
        stage.settings_mut().precision,
    ) = (0.002, 1e-5);
    let ball = Body::of(Shape::sphere(1.0, 2));
    let rod = Body::of(
        Shape::cube(0.5)
            .stretched([1e-4, 1e-4, 9.0])
            .moved([0.0, 0.0, 1.234]),
    );
    let (found, truth) = (
        measure(&mut stage, &ball, &rod).unwrap().depth,
        3_f64.sqrt().recip(),
    );
    assert!((0.9975 * truth..truth).contains(&found), "{found}");
    stage.settings_mut().tolerance = 0.0;
    assert!(stage.test().unwrap_err().to_string().contains("tolerance"));
}
