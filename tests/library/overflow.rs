//! A full list gives `Untested`, never a wrong answer, and has grown a few frames later.

use occlide::unstable::ListKind;
use occlide::{ActorId, Event, Measures, Method, Probe, ProbeResult, Report, Verdict};

use crate::support::answers::{by_bones, nodes_of};
use crate::support::encounters::stage_all;
use crate::support::figure::Body;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// Pairs that cross, hold one another and lie apart, so that every list has several items.
fn fill(stage: &mut Stage) -> Vec<[ActorId; 2]> {
    let big = Body::of(Shape::sphere(1.0, 24));
    let small = Body::of(Shape::sphere(0.3, 10));
    let mut pairs = Vec::new();
    for (index, offset) in [0.6, 0.1, 0.9].repeat(4).into_iter().enumerate() {
        let x = 4.0 * index as f64;
        let b = small.at([x + offset, offset, offset]);
        pairs.push([stage.add(&big.at([x, 0.0, 0.0])), stage.add(&b)]);
    }
    pairs
}

/// Whatever has an answer has the right one, whole.
fn check_answers(report: &Report, right: &Report, kind: ListKind) {
    assert_eq!(report.pairs().len(), right.pairs().len());
    for (pair, right) in report.pairs().iter().zip(right.pairs()) {
        if pair.verdict == Verdict::Untested {
            assert!(
                pair.contacts.is_empty()
                    && pair.contained.is_none()
                    && pair.impact.is_none()
                    && pair.near.is_none()
                    && pair.penetration.is_none()
                    && pair.overlap.is_none()
                    && pair.buried_surface.is_none(),
                "{kind:?}"
            );
        } else {
            assert_eq!(pair.verdict, right.verdict, "{kind:?}");
            assert_eq!(pair.contained, right.contained, "{kind:?}");
            let [own, expected] =
                [pair, right].map(|one| Vec::from_iter(one.contacts.iter().map(nodes_of)));
            assert_eq!(own, expected, "{kind:?}");
            assert_eq!(pair.impact, right.impact, "{kind:?}");
            assert_eq!(pair.near, right.near, "{kind:?}");
            assert_eq!(pair.penetration, right.penetration, "{kind:?}");
            assert_eq!(pair.overlap, right.overlap, "{kind:?}");
            assert_eq!(pair.buried_surface, right.buried_surface, "{kind:?}");
        }
    }
    assert_eq!(report.probes().len(), right.probes().len());
    for (probe, right) in report.probes().iter().zip(right.probes()) {
        assert!(
            probe == right || *probe == ProbeResult::Untested,
            "{kind:?}: {probe:?}"
        );
    }
    assert_eq!(report.events(), [], "{kind:?}");
}

/// Shrinks each list in turn, and runs frames until it has grown. Gives the lists that filled.
///
/// Lists never shrink once they have learned a size, so a stage serves for one call.
fn overflow_each(stage: &mut Stage, probes: &[Probe], right: &Report) -> Vec<ListKind> {
    let mut filled = Vec::new();
    for kind in ListKind::ALL {
        stage.diagnostics().first_capacity = Some((kind, 2));
        for tries in 0.. {
            assert!(tries < 12, "{kind:?} does not grow");
            stage.cast(probes).unwrap();
            let report = stage.one_frame();
            check_answers(&report, right, kind);
            if report.is_complete() {
                break;
            }
            filled.push(kind);
        }
    }
    filled.dedup();
    filled
}

fn all_but(unused: &[ListKind]) -> Vec<ListKind> {
    let on_demand = [
        ListKind::EveryCrossing,
        ListKind::BareCrossings,
        ListKind::NodeRuns,
        ListKind::Candidates,
        ListKind::BuriedClusters,
        ListKind::BuriedSets,
        ListKind::Tiles,
        ListKind::Fragments,
        ListKind::Samples,
        ListKind::Results,
    ];
    let kinds = ListKind::ALL.into_iter();
    kinds
        .filter(|kind| !unused.contains(kind) && !on_demand.contains(kind))
        .collect()
}

fn overflow_pairs(mut stage: Stage) -> Vec<ListKind> {
    let pairs = fill(&mut stage);
    let right = stage.one_frame();
    let verdicts: Vec<_> = pairs
        .iter()
        .map(|&[a, b]| right.pair(a, b).unwrap().verdict)
        .collect();
    assert_eq!(
        verdicts,
        [Verdict::Colliding, Verdict::Colliding, Verdict::Separate].repeat(4)
    );
    overflow_each(&mut stage, &[], &right)
}

#[test]
fn exact_with_contacts() {
    let filled = overflow_pairs(Stage::new(Method::Exact));
    assert_eq!(filled, all_but(&[ListKind::Hits, ListKind::DrawnTriangles]));
}

#[test]
fn exact_without_contacts() {
    let mut stage = Stage::new(Method::Exact);
    stage.settings_mut().contacts = false;
    let unused = [
        ListKind::Crossings,
        ListKind::NearLeafParents,
        ListKind::Contacts,
        ListKind::Hits,
        ListKind::DrawnTriangles,
    ];
    assert_eq!(overflow_pairs(stage), all_but(&unused));
}

/// Only a triangle that several bones pull on needs the search for its bone.
#[test]
fn crossings_that_await_their_bones() {
    let mut stage = Stage::new(Method::Exact);
    stage_all(&mut stage);
    let right = stage.answer();
    stage.diagnostics().first_capacity = Some((ListKind::BareCrossings, 2));
    let short = stage.one_frame();
    assert!(!short.is_complete());
    check_answers(&short, &right, ListKind::BareCrossings);
    assert!(by_bones(stage.answer().pairs()) == by_bones(right.pairs()));
}

/// A frame of few pairs starts without the passes for a sample that is about as near to every cluster.
#[test]
fn the_search_by_brute_force_is_added_once_a_depth_needs_it() {
    let mut stage = Stage::new(Method::Exact);
    let [ball, speck] = [Shape::sphere(1.0, 100), Shape::cube(0.001)].map(Body::of);
    let [a, b] = stage.set_pair(&ball, &speck);
    stage
        .set_measures(a, Measures::default().with_depth(true))
        .unwrap();
    assert_eq!(stage.one_frame().verdict(a, b), Verdict::Untested);
    let found = stage.one_frame().pair(a, b).unwrap().penetration.clone();
    assert!((found.unwrap().depth - 0.999).abs() < 0.01);

    let mut stage = Stage::new(Method::Exact);
    stage.reserve(1);
    let [a, b] = stage.set_pair(&ball, &speck);
    stage
        .set_measures(a, Measures::default().with_depth(true))
        .unwrap();
    assert_eq!(stage.one_frame().verdict(a, b), Verdict::Colliding);
}

#[test]
fn sweeps_distances_and_depths() {
    let measures = Measures::default().with_margin(0.5).with_depth(true);
    let mut stage = Stage::new(Method::Exact);
    for [a, b] in fill(&mut stage) {
        stage.set_measures(a, measures).unwrap();
        let [x, y, z] = stage.transform(b).unwrap().position;
        stage.set_position(b, [x, y + 1.0, z]).unwrap();
        stage.start_motion(b).unwrap();
        stage.set_position(b, [x, y, z]).unwrap();
    }
    let right = stage.answer();
    let count = |has: fn(&&occlide::Pair) -> bool| right.pairs().iter().filter(has).count();
    assert_eq!(
        [
            count(|pair| pair.impact.is_some()),
            count(|pair| pair.near.is_some()),
            count(|pair| pair.penetration.is_some())
        ],
        [8, 4, 8]
    );
    let filled = overflow_each(&mut stage, &[], &right);
    for kind in [
        ListKind::Ping,
        ListKind::Vertices,
        ListKind::Candidates,
        ListKind::Samples,
        ListKind::Results,
    ] {
        assert!(filled.contains(&kind), "{kind:?} is not in {filled:?}");
    }
}

#[test]
fn volumes_and_buried_surfaces() {
    let measures = Measures::default()
        .with_volume(true)
        .with_buried_surface(true);
    let mut stage = Stage::new(Method::Exact);
    for [a, _] in fill(&mut stage) {
        stage.set_measures(a, measures).unwrap();
    }
    let right = stage.answer();
    assert_eq!(
        right
            .pairs()
            .iter()
            .filter(|pair| pair.overlap.is_some())
            .count(),
        8
    );
    let filled = overflow_each(&mut stage, &[], &right);
    for kind in [
        ListKind::BuriedClusters,
        ListKind::BuriedSets,
        ListKind::Tiles,
        ListKind::Fragments,
    ] {
        assert!(filled.contains(&kind), "{kind:?} is not in {filled:?}");
    }
}

#[test]
fn signed_distances() {
    let points = Vec::from_iter((0..20).map(|n| [0.1 * f64::from(n), 0.1, 0.2]));
    let answers = [ListKind::Vertices, ListKind::Candidates].map(|kind| {
        let mut stage = Stage::new(Method::Exact);
        let ball = stage.add(&Body::of(Shape::sphere(1.0, 24)));
        stage.diagnostics().first_capacity = Some((kind, 2));
        stage.ask_signed_distances(ball, &points).unwrap();
        let short = stage.one_frame();
        assert!(
            !short.is_complete() && short.signed_distances(0).is_none(),
            "{kind:?}"
        );
        stage.ask_signed_distances(ball, &points).unwrap();
        stage.answer().signed_distances(0).unwrap().to_vec()
    });
    assert_eq!(answers[0], answers[1]);
    assert_eq!(
        answers[0].iter().filter(|one| one.distance < 0.0).count(),
        10
    );
}

#[test]
fn fitted() {
    let mut stage = Stage::new(Method::Fitted);
    stage.settings_mut().resolution = Some(32);
    let unused = [
        ListKind::Crossings,
        ListKind::NearLeafParents,
        ListKind::Contacts,
        ListKind::Points,
        ListKind::SidePing,
        ListKind::SidePong,
        ListKind::Hits,
    ];
    assert_eq!(overflow_pairs(stage), all_but(&unused));
}

#[test]
fn probes() {
    let mut stage = Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 24));
    for z in [0.0, 3.0] {
        stage.add(&ball.at([0.0, 0.0, z]));
    }
    // Most pass through both balls, so a lost hit would leave a later one to be taken for the first.
    let probe = |n: u8| {
        let x = 0.06 * f64::from(n);
        Probe::sphere([x, 0.5, 9.0], [x, 0.5, -9.0], 0.01 * f32::from(n % 2))
    };
    let probes: Vec<_> = (0..17).map(probe).collect();
    stage.cast(&probes).unwrap();
    let right = stage.one_frame();
    assert!(matches!(
        right.probes(),
        [ProbeResult::Hit(_), .., ProbeResult::Miss]
    ));
    let unused = [
        ListKind::LeafParents,
        ListKind::Crossings,
        ListKind::NearLeafParents,
        ListKind::Contacts,
        ListKind::Points,
        ListKind::SidePing,
        ListKind::SidePong,
        ListKind::DrawnTriangles,
    ];
    assert_eq!(overflow_each(&mut stage, &probes, &right), all_but(&unused));
}

/// A device whose buffers cannot hold all pairs' lists at once tests them in batches.
#[test]
fn pairs_take_turns_with_lists_that_cannot_grow() {
    for (method, contacts, crossings) in [
        (Method::Exact, true, false),
        (Method::Exact, true, true),
        (Method::Exact, false, false),
        (Method::Fitted, false, false),
    ] {
        let mut stage = Stage::new(method);
        stage.settings_mut().contacts = contacts;
        stage.settings_mut().resolution = Some(32);
        stage.settings_mut().timestamps = true;
        stage.settings_mut().crossings = crossings;
        // They all meet the long body, whose clusters each batch must skin anew.
        let long = Body::of(Shape::sphere(1.0, 24)).scaled([24.0, 0.5, 0.5]);
        stage.add(&long.at([22.0, 1.2, 0.0]));
        fill(&mut stage);
        let probe = [Probe::ray([0.0, 0.1, -5.0], [0.0; 3])];
        stage.cast(&probe).unwrap();
        let right = stage.answer();

        stage.diagnostics().most_rows = Some(if crossings { 100_000 } else { 12_000 });
        stage.cast(&probe).unwrap();
        let report = stage.answer();
        assert_eq!(
            by_bones(report.pairs()),
            by_bones(right.pairs()),
            "{method}"
        );
        assert_eq!(report.probes(), right.probes(), "{method}");
        assert_eq!(report.crossings(), right.crossings());
        assert!(
            report.stages().len() > right.stages().len(),
            "{method} had one batch"
        );
    }
}

#[test]
fn the_blocking_test_tries_again_and_keeps_every_event_and_probe() {
    let mut stage = Stage::new(Method::Exact);
    stage.diagnostics().first_capacity = Some((ListKind::Contacts, 1));
    fill(&mut stage);
    stage
        .cast(&[Probe::ray([0.0, 0.1, -5.0], [0.0; 3])])
        .unwrap();
    let report = stage.answer();
    assert!(report.frame() > 0);
    assert!(matches!(report.probes(), [ProbeResult::Hit(_)]));
    assert_eq!(report.collisions().count(), 8);
    assert_eq!(report.events().len(), 8);
    for (event, pair) in report.events().iter().zip(report.collisions()) {
        assert!(matches!(*event, Event::Began { a, b, .. } if [a, b] == [pair.a, pair.b]));
    }
}

/// Each batch has lists of its own, and no frame has a ceiling on them.
#[test]
fn a_frame_with_many_batches_of_pairs_and_probes_is_answered() {
    let mut stage = Stage::new(Method::Exact);
    fill(&mut stage);
    let ray = |n: u8| Probe::ray([f64::from(n), 0.1, -5.0], [f64::from(n), 0.1, 5.0]);
    let probes: Vec<_> = (0..40).map(ray).collect();
    stage.cast(&probes).unwrap();
    let right = stage.answer();

    stage.diagnostics().most_rows = Some(12_000);
    stage.settings_mut().timestamps = true;
    stage.cast(&probes).unwrap();
    let report = stage.answer();
    assert_eq!(
        (report.pairs(), report.probes()),
        (right.pairs(), right.probes())
    );
    let batches = report
        .stages()
        .iter()
        .filter(|stage| stage.name == "bounds")
        .count();
    assert!(batches > 16, "{batches}");
}

#[test]
fn reserved_room_takes_a_pile_up_in_its_first_frame() {
    let ball = Body::of(Shape::sphere(1.0, 60));
    let is_complete = |reserved| {
        let mut stage = Stage::new(Method::Exact);
        stage.reserve(reserved);
        for n in 0..16 {
            stage.add(&ball.at([1e-3 * f64::from(n), 0.0, 0.0]));
        }
        stage.one_frame().is_complete()
    };
    assert!(!is_complete(0));
    assert!(is_complete(16 * 15 / 2));
}

/// Containment runs beside the search for crossings, and so has points for a pair that turns out to need none.
#[test]
fn a_pair_that_crosses_needs_no_room_for_its_points() {
    let specks =
        |from: f32| (0..8).map(move |n| Shape::cube(0.01).moved([from + 0.1 * n as f32, 0.0, 0.0]));
    for (from, verdict) in [(0.3, Verdict::Colliding), (0.0, Verdict::Untested)] {
        let mut stage = Stage::new(Method::Exact);
        stage.diagnostics().first_capacity = Some((ListKind::Points, 2));
        let [a, b] = stage.set_pair(&Body::of(Shape::cube(1.0)), &Body::of_shapes(specks(from)));
        assert_eq!(stage.one_frame().verdict(a, b), verdict);
    }
}
