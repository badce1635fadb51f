//! Which triangles of each actor lie inside the other.

use fastrand::Rng;
use glam::DVec3;
use occlide::unstable::ListKind;
use occlide::{ActorId, BuriedSurface, Measures, Method, Verdict};

use crate::support::figure::{Body, Figure};
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

fn buried_surface(stage: &mut Stage, [a, b]: [ActorId; 2]) -> Box<BuriedSurface> {
    let measures = Measures::default().with_buried_surface(true);
    stage.set_measures(a, measures).unwrap();
    let report = stage.answer();
    report.pair(a, b).unwrap().buried_surface.clone().unwrap()
}

#[test]
fn each_triangle_is_cut_buried_or_outside_as_the_reference_says() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(71));
    let figures = [(6, 2), (10, 4)].map(|(rings, joints)| Figure::worm(random, rings, joints));
    let mut buried = 0;
    for round in 0..12 {
        let [a, b] = [round % 2, round / 2 % 2].map(|which| Body::random(&figures[which], random));
        let bodies = [a, b.at(random.direction() * random.between(0.05, 0.3))];
        let posed = bodies.each_ref().map(Posed::new);
        let scale = [1.0, 1e-3, 100.0][round % 3];
        let [a, b] = bodies.map(|body| body.carried(scale, random.turn(0.0), DVec3::ZERO));
        let [a, b] = stage.set_pair(&a, &b);
        let found = buried_surface(&mut stage, [a, b]);

        for side in 0..2 {
            let (own, other) = (&posed[side], &posed[1 - side]);
            let near = own.pairs_within(TOLERANCE, other);
            for (index, triangle) in own.triangles.iter().enumerate() {
                let has = |sets: &[Vec<u32>; 2]| sets[side].binary_search(&(index as u32)).is_ok();
                let said = (has(&found.cut), has(&found.whole));
                let clearance = near
                    .iter()
                    .filter(|pair| pair.a == index)
                    .map(|pair| pair.clearance)
                    .reduce(f64::min);
                match clearance {
                    None => assert_eq!(said, (false, other.holds(triangle[0])), "round {round}"),
                    Some(gap) => {
                        assert!(gap > -TOLERANCE || said == (true, false), "round {round}")
                    }
                }
            }
            buried += found.whole[side].len();
        }
    }
    assert!(buried > 300, "{buried}");
}

#[test]
fn an_outer_actor_that_is_only_partly_skinned_gives_no_list() {
    let (ball, pebble) = (
        Body::of(Shape::sphere(1.0, 40)),
        Body::of(Shape::sphere(0.1, 8)),
    );
    let answers = [2_500, 100_000].map(|room| {
        let mut stage = Stage::new(Method::Exact);
        stage.diagnostics().first_capacity = Some((ListKind::Vertices, room));
        let [a, b] = stage.set_pair(&ball, &pebble.at([0.0, 0.0, -0.95]));
        stage
            .set_measures(a, Measures::default().with_buried_surface(true))
            .unwrap();
        stage.one_frame().pair(a, b).unwrap().clone()
    });
    assert_eq!(
        answers.map(|pair| (pair.verdict, pair.buried_surface.is_some())),
        [(Verdict::Untested, false), (Verdict::Colliding, true)]
    );
}

#[test]
fn what_has_sunk_through_a_floor_is_buried() {
    let mut stage = Stage::new(Method::Exact);
    let ball = Body::of(Shape::sphere(1.0, 12)).at([0.0, 0.0, 0.37]);
    let [a, b] = stage.set_pair(&Body::of(Shape::sheet(5.0, 3)), &ball);
    stage.set_surface_only(a, true).unwrap();
    let found = buried_surface(&mut stage, [a, b]);
    let triangles = (0..).zip(Posed::new(&ball).triangles);
    let sunk = triangles.filter(|(_, corners)| corners.iter().all(|corner| corner.z < 0.0));
    assert_eq!(
        found.whole,
        [Vec::new(), Vec::from_iter(sunk.map(|(index, _)| index))]
    );
}
