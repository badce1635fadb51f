//! Capsules, probes that pass through, and the spots of hits and contacts.

use fastrand::Rng;
use glam::DVec3;
use occlide::{Method, Probe, ProbeResult};

use crate::support::encounters::{CREATURES, ENCOUNTERS, place_of, stage_all};
use crate::support::figure::Body;
use crate::support::geometry;
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

#[test]
fn a_capsule_stops_at_its_first_touch() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(51));
    let body = Body::random(&CREATURES[2], random);
    let posed = Posed::new(&body);
    stage.add(&body);
    let probes = Vec::from_iter((0..120).map(|round| {
        let from = random.direction() * random.between(0.3, 2.5);
        let to = if round % 10 == 0 {
            from
        } else {
            random.point(1.2)
        };
        let half_axis = if round % 7 == 0 {
            DVec3::ZERO
        } else {
            random.point(0.3)
        };
        let radius = if round % 5 == 0 {
            0.0
        } else {
            random.between(0.01, 0.2)
        };
        Probe::capsule(
            from.into(),
            to.into(),
            half_axis.as_vec3().into(),
            radius as f32,
        )
    }));
    stage.cast(&probes).unwrap();
    let (report, mut hits) = (stage.answer(), 0);
    for (probe, result) in probes.iter().zip(report.probes()) {
        let (from, way) = (
            DVec3::from(probe.from),
            DVec3::from(probe.to) - DVec3::from(probe.from),
        );
        let half_axis = DVec3::from(probe.half_axis.map(f64::from));
        let gap_after = |distance: f64| {
            let centre = from + way.normalize_or_zero() * distance;
            let axis = [centre - half_axis, centre + half_axis, centre + half_axis];
            let gaps = posed
                .triangles
                .iter()
                .map(|&triangle| geometry::clearance(axis, triangle));
            gaps.fold(f64::INFINITY, f64::min) - f64::from(probe.radius)
        };
        let end = match result {
            ProbeResult::Hit(hit) => {
                let gap = gap_after(hit.distance);
                assert!(
                    gap < TOLERANCE && (hit.distance == 0.0 || gap > -TOLERANCE),
                    "{probe:?}: {hit:?}, {gap}"
                );
                posed.check_spot(&body, &hit.spot, &hit.bone, hit.point.into(), TOLERANCE);
                assert!(
                    hit.distance == 0.0 || way.dot(hit.normal.map(f64::from).into()) < 1e-3,
                    "{probe:?}: {hit:?}"
                );
                hits += 1;
                hit.distance
            }
            _ => way.length(),
        };
        // The gap closes no faster than the capsule moves, so these steps pass over no touch.
        let mut distance = 0.0;
        while distance < end {
            let gap = gap_after(distance);
            assert!(
                gap > -TOLERANCE,
                "{probe:?} touches after {distance}: {result:?}"
            );
            distance += gap.max(0.002);
        }
    }
    assert!((30..110).contains(&hits), "{hits}");
}

#[test]
fn a_probe_that_passes_through_lists_each_actor_once_in_order() {
    let (mut stage, ball) = (Stage::new(Method::Exact), Body::of(Shape::sphere(0.5, 20)));
    let [far, near, _aside, middle] = [[6.0, 0.0], [2.0, 0.0], [3.0, 2.0], [4.0, 0.0]]
        .map(|[y, z]| stage.add(&ball.at([0.0, y, z])));
    // It meets each ball at a pole, where many triangles tie.
    let ray = Probe::ray([0.0; 3], [0.0, 9.0, 0.0]);
    stage
        .cast(&[
            ray,
            ray.through(),
            Probe::ray([0.0; 3], [9.0, 0.0, 0.0]).through(),
        ])
        .unwrap();
    let report = stage.answer();
    let hits = report.hits_along(1);
    assert_eq!(
        Vec::from_iter(hits.iter().map(|hit| hit.actor)),
        [near, middle, far]
    );
    assert!(
        hits.iter()
            .zip([1.5, 3.5, 5.5])
            .all(|(hit, distance)| (hit.distance - distance).abs() < TOLERANCE)
    );
    assert_eq!(report.probes()[1], ProbeResult::Hit(hits[0].clone()));
    assert!(
        [0, 2, 3]
            .iter()
            .all(|&probe| report.hits_along(probe).is_empty())
    );
}

#[test]
fn a_contact_names_its_triangles_and_its_place_on_each_bone() {
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    let (report, mut checked) = (stage.answer(), 0);
    for (index, (encounter, &[a, b])) in ENCOUNTERS.iter().zip(&actors).enumerate() {
        for contact in report.pair(a, b).iter().flat_map(|pair| &pair.contacts) {
            let point = DVec3::from(contact.point) - place_of(index);
            for (side, bone) in [&contact.bone_a, &contact.bone_b].into_iter().enumerate() {
                encounter.posed[side].check_spot(
                    &encounter.bodies[side],
                    &contact.spots[side],
                    bone,
                    point,
                    TOLERANCE,
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 100, "{checked}");
}
