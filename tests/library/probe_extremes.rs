//! Probes against needles, slivers and huge triangles. `OCCLIDE_FUZZ_ROUNDS` runs more seeds.

use fastrand::Rng;
use glam::DVec3;
use occlide::{Method, Probe, ProbeResult};

use crate::support::figure::Body;
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("OCCLIDE_FUZZ_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap())
}

fn power(random: &mut Rng, low: f64, high: f64) -> f64 {
    10_f64.powf(random.between(low, high))
}

/// A probe that is `tolerance` fatter, and one as much thinner, bracket each answer. Gives the hits.
fn check(stage: &mut Stage, shape: Shape, probes: &[Probe], tolerance: f64, seed: u64) -> usize {
    let body = Body::of(shape);
    let posed = Posed::new(&body);
    stage.clear();
    stage.add(&body);
    stage.cast(probes).unwrap();
    let report = stage.answer();
    for (probe, result) in probes.iter().zip(report.probes()) {
        let (path, radius) = (
            [probe.from, probe.to].map(DVec3::from),
            f64::from(probe.radius),
        );
        let least = posed.first_touch(path, radius + tolerance) - tolerance;
        let mut most = posed.first_touch(path, (radius - tolerance).max(0.0)) + tolerance;
        // A ray cannot be made thinner. It may be as late as the fatter one is early.
        if radius < tolerance && most.is_finite() {
            most += most - least;
        }
        let distance = match result {
            ProbeResult::Hit(hit) => hit.distance,
            _ => f64::INFINITY,
        };
        // A ray that pierces by less than the tolerance may pass by.
        let may_miss = radius < tolerance
            && distance.is_infinite()
            && passes_near_an_edge(&posed, path, tolerance);
        assert!(
            (least..=most).contains(&distance) || may_miss,
            "seed {seed}: {probe:?} went {distance}, not {least} to {most}"
        );
    }
    report
        .probes()
        .iter()
        .filter(|result| **result != ProbeResult::Miss)
        .count()
}

fn passes_near_an_edge(posed: &Posed, path: [DVec3; 2], tolerance: f64) -> bool {
    let [[a, b, c]] = posed.triangles[..] else {
        return false;
    };
    [[a, b, b], [b, c, c], [c, a, a]]
        .into_iter()
        .any(|edge| crate::support::geometry::first_touch(path, tolerance, edge).is_some())
}

fn through(random: &mut Rng, point: DVec3, radius: f64) -> Probe {
    let way = random.direction() * power(random, -1.0, 0.5);
    Probe::sphere((point - way).into(), (point + way).into(), radius as f32)
}

#[test]
fn needles_and_slivers_are_hit_only_where_they_are() {
    let stage = &mut Stage::new(Method::Exact);
    let (mut hits, mut casts) = (0, 0);
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let (tip, base) = (random.point(1.0), random.point(1.0));
        let width = random.direction() * power(random, -10.0, -1.0);
        let third = [base, tip.lerp(base, random.f64())][seed as usize % 2] + width;
        let shape = Shape {
            positions: [tip, base, third].map(|corner| corner.as_vec3()).into(),
            triangles: vec![[0, 1, 2]],
        };
        // A second triangle, far to either side, widens the box that probes are clipped to.
        let frame = Shape::sheet(0.01, 1)
            .moved([9.0; 3])
            .joined(Shape::sheet(0.01, 1).moved([-9.0; 3]));
        let aim = |random: &mut Rng| {
            // On its line too, beyond its ends.
            let point =
                tip.lerp(base, random.between(-1.0, 2.0)) + width * random.between(0.0, 0.5);
            let near = point + random.direction() * power(random, -9.0, 0.0);
            let radius = if random.bool() {
                0.0
            } else {
                power(random, -4.0, -0.5)
            };
            through(random, near, radius)
        };
        let probes: Vec<_> = (0..150).map(|_| aim(random)).collect();
        let shape = if seed % 3 == 0 && width.length() < 1e-6 {
            shape.joined(frame)
        } else {
            shape
        };
        hits += check(stage, shape, &probes, 3e-5, seed);
        casts += probes.len();
    }
    assert!(hits > casts / 10 && hits < casts / 2, "{hits} of {casts}");
}

#[test]
fn a_wide_floor_is_met_at_its_very_height() {
    let stage = &mut Stage::new(Method::Exact);
    for seed in seeds().step_by(4) {
        let random = &mut Rng::with_seed(seed);
        let floor = Shape::sheet(power(random, 2.0, 4.0) as f32, 1)
            .mapped(|point| glam::Vec3::new(point.x, 0.0, point.y));
        stage.clear();
        stage.add(&Body::of(floor));
        // Most come down close to the diagonal, which the two triangles share.
        let aim = |random: &mut Rng| {
            let along = random.between(-3.0, 3.0);
            let target = DVec3::new(
                along,
                0.0,
                along + random.between(-1.0, 1.0) * power(random, -6.0, 0.0),
            );
            let from = target + random.point(3.0).with_y(power(random, -0.3, 0.5));
            Probe::ray(from.into(), (2.0 * target - from).into())
        };
        let rays: Vec<_> = (0..200).map(|_| aim(random)).collect();
        stage.cast(&rays).unwrap();
        let hovering = Probe::sphere([1.0, 0.103, 1.0], [1.0, 0.103, 1.0], 0.1);
        stage
            .cast(&[hovering, Probe::ray([-1.0, 0.002, 1.0], [1.0, 0.002, -1.0])])
            .unwrap();
        let report = stage.answer();
        for (ray, result) in rays.iter().zip(report.probes()) {
            let expected = DVec3::from(ray.from).distance(ray.to.into()) / 2.0;
            let is_right =
                matches!(result, ProbeResult::Hit(hit) if (hit.distance - expected).abs() < 1e-4);
            assert!(
                is_right,
                "seed {seed}: {ray:?} gave {result:?}, not {expected}"
            );
        }
        assert_eq!(
            report.probes()[rays.len()..],
            [ProbeResult::Miss, ProbeResult::Miss],
            "seed {seed}"
        );
    }
}

#[test]
fn huge_tilted_triangles_are_met_as_nearly_as_f32_allows() {
    let stage = &mut Stage::new(Method::Exact);
    for seed in seeds().step_by(4) {
        let random = &mut Rng::with_seed(seed);
        let (size, turn) = (power(random, 1.0, 4.0), random.rotation().as_quat());
        let slope = Shape::sheet(size as f32, 1).mapped(|point| turn * point);
        let aim = |random: &mut Rng| {
            let radius = if random.bool() {
                0.0
            } else {
                power(random, -2.0, 0.0)
            };
            let near = random.direction() * power(random, -4.0, 0.0);
            through(random, near, radius)
        };
        let probes: Vec<_> = (0..150).map(|_| aim(random)).collect();
        assert!(check(stage, slope, &probes, 3e-6 * size, seed) > 50);
    }
}
