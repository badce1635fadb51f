//! How much space two actors share, and how that changes as their vertices move.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{DQuat, DVec3, IVec3, Vec2, Vec3};
use occlide::{Measures, Method, Overlap};

use crate::support::figure::{Body, Figure};
use crate::support::geometry::{piercing, samples};
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

fn measure(stage: &mut Stage, a: &Body, b: &Body, gradients: bool) -> Option<Overlap> {
    let [a, b] = stage.set_pair(a, b);
    let measures = Measures::default()
        .with_volume(true)
        .with_gradients(gradients);
    stage.set_measures(b, measures).unwrap();
    let report = stage.answer();
    assert_eq!(stage.answer().pairs(), report.pairs());
    let pair = report.pair(a, b)?;
    assert!(pair.penetration.is_none() && pair.buried_surface.is_none());
    pair.overlap.as_deref().cloned()
}

#[track_caller]
fn check(found: f64, truth: f64, context: impl std::fmt::Debug) {
    assert!(
        (found - truth).abs() <= 0.02 * truth,
        "{context:?}: {found} for {truth}"
    );
}

/// Along lines through both boxes, which are cut at every triangle and into `steps` besides. Solid angles judge each piece.
fn reference_volume(posed: &[Posed; 2], steps: u32) -> f64 {
    const LINES: u32 = 40;
    let corner = |posed: &Posed, pick: fn(DVec3, DVec3) -> DVec3| {
        posed.vertices.iter().copied().reduce(pick).unwrap()
    };
    let low = corner(&posed[0], DVec3::min).max(corner(&posed[1], DVec3::min));
    let size = corner(&posed[0], DVec3::max).min(corner(&posed[1], DVec3::max)) - low;
    let mut inside = 0.0;
    for line in 0..LINES * LINES {
        // A Fibonacci lattice.
        let across = DVec3::new(
            (f64::from(line) + 0.5) / f64::from(LINES * LINES),
            (f64::from(line) * 0.618_033_988_75).fract(),
            0.0,
        );
        let at = |share: f64| low + size * across.with_z(share);
        let triangles = posed.iter().flat_map(|one| &one.triangles);
        let hits = triangles.filter_map(|&triangle| piercing([at(0.0), at(1.0)], triangle));
        let mut cuts = Vec::from_iter(hits.map(|hit| (hit.z - low.z) / size.z));
        cuts.extend((0..=steps).map(|step| f64::from(step) / f64::from(steps)));
        cuts.sort_by(f64::total_cmp);
        for &[from, to] in cuts.array_windows() {
            if posed.iter().all(|one| one.holds(at(from.midpoint(to)))) {
                inside += to - from;
            }
        }
    }
    inside / f64::from(LINES * LINES) * size.max(DVec3::ZERO).element_product()
}

/// Two bent worms that overlap well.
fn tangles(random: &mut Rng, count: usize) -> Vec<[Body; 2]> {
    let figures = [(4, 2), (6, 4)].map(|(rings, joints)| Figure::worm(random, rings, joints));
    let tangle = |round: usize| {
        let [a, b] = [round % 2, round / 2 % 2].map(|which| Body::random(&figures[which], random));
        let [waist_a, waist_b] = [&a, &b]
            .map(|body| Posed::new(body).vertices)
            .map(|all| all[all.len() / 2]);
        [a, b.at(waist_a - waist_b + random.point(0.05))]
    };
    (0..count).map(tangle).collect()
}

#[test]
fn bent_bodies_have_the_reference_s_volume_in_any_units_and_place() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(61));
    for (round, bodies) in tangles(random, 9).iter().enumerate() {
        let truth = reference_volume(&bodies.each_ref().map(Posed::new), 1);
        let (scale, offset) = ([1.0, 1e-3, 100.0][round % 3], random.point(5e3));
        let [a, b] = bodies
            .each_ref()
            .map(|body| body.carried(scale, DQuat::IDENTITY, offset));
        let found = measure(&mut stage, &a, &b, false).unwrap();
        assert!(truth > 1e-4 && found.gradients.iter().all(Vec::is_empty));
        check(found.volume, truth * scale.powi(3), round);
    }
}

#[test]
fn boxes_with_flush_faces_and_pieces_in_one_place_count_each_cell_once() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(62));
    let mut overlaps = 0;
    for round in 0..40 {
        let boxes = [(); 2].map(|()| {
            [(); 3].map(|()| {
                let low = IVec3::from([(); 3].map(|()| random.i32(0..3)));
                [low, low + IVec3::from([(); 3].map(|()| random.i32(1..4)))]
            })
        });
        let cells = (0..6 * 6 * 6).map(|n| IVec3::new(n % 6, n / 6 % 6, n / 36));
        let has = |own: &[[IVec3; 2]; 3], cell: IVec3| {
            own.iter()
                .any(|&[low, high]| low.cmple(cell).all() && cell.cmplt(high).all())
        };
        let shared = cells
            .filter(|&cell| boxes.iter().all(|own| has(own, cell)))
            .count() as f64;

        let (scale, turn) = (
            [1.0, 1e-3, 100.0][round % 3],
            if round % 2 == 0 {
                DQuat::IDENTITY
            } else {
                random.rotation()
            },
        );
        let shape = |[low, high]: [IVec3; 2]| {
            Shape::cube(0.5).mapped(|point| low.as_vec3() + (point + 0.5) * (high - low).as_vec3())
        };
        let [a, b] =
            boxes.map(|own| Body::of_shapes(own.map(shape)).carried(scale, turn, DVec3::ZERO));
        let found =
            measure(&mut stage, &a, &b, false).map_or(0.0, |one| one.volume) / scale.powi(3);
        assert!(
            (found - shared).abs() <= 0.02 * shared + 1e-3,
            "round {round}: {found} for {shared}"
        );
        overlaps += usize::from(shared > 0.0);
    }
    assert!(overlaps > 30, "{overlaps}");
}

#[test]
fn open_shells_hold_what_their_winding_number_says() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(63));
    let below =
        |height: f32| move |corners: [Vec3; 3]| corners.iter().all(|corner| corner.y < height);
    let bowl = Shape::sphere(1.0, 6).keeping(below(0.6));
    let tube = Shape::cube(0.5)
        .keeping(|[a, b, c]| a.y != b.y || b.y != c.y)
        .stretched([1.0, 3.0, 1.0]);
    let others = [Shape::cube(0.45), Shape::cube(2.0), bowl.clone()];
    for round in 0..6 {
        let a = Body::of([&bowl, &tube][round % 2].clone());
        let b = Body::of(others[round / 2].clone()).turned(random.rotation().as_quat());
        let b = b.at(random.point(0.15) + [0.5, 1.2][round % 2] * DVec3::Y);
        let turn = random.rotation();
        let bodies = [a, b].map(|body| body.carried(1.0, turn, DVec3::ZERO));
        let truth = reference_volume(&bodies.each_ref().map(Posed::new), 24);
        check(
            measure(&mut stage, &bodies[0], &bodies[1], false)
                .unwrap()
                .volume,
            truth,
            round,
        );
    }
}

#[test]
fn a_rim_of_more_edges_than_one_invocation_sums_holds_its_volume() {
    const EDGES: u32 = 20_000;
    let around = (0..EDGES).map(|n| Vec2::from_angle(TAU * n as f32 / EDGES as f32).extend(0.0));
    let cone = Shape {
        positions: around.chain([Vec3::NEG_Z * 2.0]).collect(),
        triangles: (0..EDGES).map(|n| [(n + 1) % EDGES, n, EDGES]).collect(),
    };
    // A flat opening ends the inside in its own plane, which halves the cube. The speck makes sure that they collide.
    let plug = Body::of_shapes([
        Shape::cube(0.1).moved([0.6, 0.0, 0.0]),
        Shape::cube(1e-3).moved([0.0, 0.0, -1.0]),
    ]);
    let found = measure(
        &mut Stage::new(Method::Exact),
        &Body::of(cone),
        &plug,
        false,
    )
    .unwrap();
    check(found.volume, 0.004, "half a cube");
}

#[test]
fn too_many_gradients_are_refused_by_name() {
    let mut stage = Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 100)).figure.model.clone();
    let model = stage.add_model(&ball);
    for _ in 0..21 {
        let actor = stage.spawn(model).unwrap();
        stage
            .set_measures(actor, Measures::default().with_gradients(true))
            .unwrap();
    }
    assert!(stage.test().unwrap_err().to_string().contains("gradients"));
}

#[test]
fn thin_and_scattered_overlaps_have_their_volume() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(64));
    let cube = Shape::cube(0.5);
    let speck = |at: f32| Shape::cube(0.004).moved([at, 0.5, at]);
    let cases = [
        (
            "a needle",
            cube.clone().stretched([0.002, 0.002, 5.0]),
            4e-6,
        ),
        ("a sliver", cube.clone().moved([0.9995, 0.0, 0.0]), 5e-4),
        ("a blade", cube.clone().stretched([0.001, 0.05, 5.0]), 5e-5),
        (
            "two specks far apart",
            speck(-0.45).joined(speck(0.45)),
            0.008_f64.powi(3),
        ),
        (
            "a corner's two slivers",
            cube.clone()
                .moved([0.999, 0.0, 0.0])
                .joined(cube.clone().moved([-0.01, -0.999, 0.0])),
            1.99e-3,
        ),
    ];
    for (name, shape, truth) in cases {
        for turn in [
            DQuat::IDENTITY,
            random.rotation(),
            random.rotation(),
            random.rotation(),
        ] {
            let [a, b] = [cube.clone(), shape.clone()]
                .map(|one| Body::of(one).carried(1.0, turn, DVec3::ZERO));
            for gradients in [false, true] {
                let found = measure(&mut stage, &a, &b, gradients).unwrap();
                // These are as fine as a grid goes, so they get all that the manual allows.
                let volume = found.volume;
                assert!(
                    (volume / truth - 1.0).abs() < 0.03,
                    "{name}, {turn}: {volume}"
                );
                // To move both together changes nothing.
                let all = found.gradients.iter().flatten().map(|&one| Vec3::from(one));
                let (sum, most) = (
                    all.clone().sum::<Vec3>(),
                    all.map(Vec3::length).sum::<f32>(),
                );
                assert!(
                    sum.length() <= 0.01 * most && (most > 0.0) == gradients,
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_sheet_or_a_surface_shares_no_space() {
    let mut stage = Stage::new(Method::Exact);
    let cube = Body::of(Shape::cube(0.5));
    let found = measure(&mut stage, &Body::of(Shape::sheet(1.0, 1)), &cube, true).unwrap();
    assert_eq!(
        (found.volume, found.gradients),
        (0.0, [vec![[0.0; 3]; 4], vec![[0.0; 3]; 24]])
    );

    let [a, b] = stage.set_pair(&cube, &cube.at([0.5; 3]));
    stage.set_surface_only(a, true).unwrap();
    stage
        .set_measures(a, Measures::default().with_volume(true))
        .unwrap();
    assert_eq!(
        stage
            .answer()
            .pair(a, b)
            .unwrap()
            .overlap
            .as_ref()
            .unwrap()
            .volume,
        0.0
    );
}

#[test]
fn gradients_are_the_buried_area_along_its_normal() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(65));
    for (round, [a, b]) in tangles(random, 6).iter().enumerate() {
        let (posed, found) = (
            [Posed::new(a), Posed::new(b)],
            measure(&mut stage, a, b, true).unwrap(),
        );
        for side in 0..2 {
            let (own, other) = (&posed[side], &posed[1 - side]);
            let (shift, bend) = (random.point(1.0), random.point(2.0));
            let change = |point: DVec3| shift + point + bend * point.length_squared();
            let (mut truth, mut scale) = (0.0, 0.0);
            let crossing = own.pairs_within(0.0, other);
            for (index, &corners @ [p, q, r]) in own.triangles.iter().enumerate() {
                let is_cut = crossing.iter().any(|pair| pair.a == index);
                let cuts = if is_cut {
                    40
                } else {
                    12 * u32::from(other.holds(p))
                };
                let (normal, area) = (
                    own.normal(index),
                    0.5 * (q - p).cross(r - p).length() / f64::from(cuts * cuts),
                );
                for (point, moved) in samples(corners, cuts).zip(samples(corners.map(change), cuts))
                {
                    // A worm that is bent into itself has faces that bound nothing.
                    let [behind, ahead] = [-1e-7, 1e-7]
                        .map(|step| other.holds(point) && own.holds(point + step * normal));
                    let growth = (f64::from(behind) - f64::from(ahead)) * area * normal.dot(moved);
                    (truth, scale) = (truth + growth, scale + growth.abs());
                }
            }
            let at_vertices = own.vertices.iter().zip(&found.gradients[side]);
            let slope: f64 = at_vertices
                .map(|(&vertex, &gradient)| change(vertex).dot(Vec3::from(gradient).into()))
                .sum();
            assert!(
                (slope - truth).abs() < 0.03 * truth.abs() + 0.005 * scale,
                "round {round}: {slope} for {truth}"
            );
        }
    }
}

#[test]
fn the_vertices_of_a_seam_share_their_gradient() {
    let mut stage = Stage::new(Method::Exact);
    let small = Shape::cube(0.1);
    let found = measure(
        &mut stage,
        &Body::of(Shape::cube(1.0)),
        &Body::of(small.clone()),
        true,
    )
    .unwrap();
    assert!(
        found.gradients[0]
            .iter()
            .all(|&gradient| gradient == [0.0; 3])
    );
    let vertices = || small.positions.iter().zip(&found.gradients[1]);
    for (position, gradient) in vertices() {
        assert!(vertices().all(|(twin, its_own)| twin != position || its_own == gradient));
    }
    // To scale a solid grows its volume three times as fast.
    let growth: f32 = vertices()
        .map(|(position, &gradient)| position.dot(gradient.into()))
        .sum();
    check(growth.into(), 3.0 * 0.008, "growth");
}
