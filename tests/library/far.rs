//! Models whose vertices or nodes lie far from their origin.

use glam::{DVec3, Mat4, Quat, Vec3};
use occlide::{ActorId, Measures, MeshInput, Method, ModelBuilder, Verdict};

use crate::support::figure::{Body, Figure, Part};
use crate::support::shape::Shape;
use crate::support::stage::{METHODS, Stage};

/// An f32 has steps of 1/128 here, so each number below is exact.
const FAR: Vec3 = Vec3::new(65_536.0, 32.0, -100_000.0);
const STEP: f32 = 1.0 / 128.0;

/// Unit cubes around a place, each of which gets there in another way.
fn cubes(place: Vec3) -> [(&'static str, Body); 4] {
    let there = Shape::cube(0.5).moved(place.into());
    let mut by_joint = Body::of(Shape::cube(0.5));
    by_joint.joints[0] = Mat4::from_translation(place);
    let skinned = Part {
        weights: vec![vec![(0, 0.25), (1, 0.75)]; there.positions.len()],
        ..Part::rigid(there.clone(), 0)
    };
    let binds = [place, place + Vec3::Y].map(|joint| Mat4::from_translation(-joint));
    let brought_back = Body::of(Shape::cube(0.5).moved((-FAR).into()));
    [
        ("vertices", Body::of(there)),
        ("a joint", by_joint),
        (
            "a skin",
            Body::at_rest(&Figure::new(binds.into(), vec![skinned])),
        ),
        (
            "the actor",
            brought_back.at(place.as_dvec3() + FAR.as_dvec3()),
        ),
    ]
}

fn ask_everything(stage: &mut Stage, actor: ActorId) {
    let measures = Measures::default().with_margin(0.5).with_depth(true);
    stage.set_measures(actor, measures).unwrap();
}

#[test]
fn gaps_and_depths_are_as_right_as_near_the_origin() {
    let mut stage = Stage::new(Method::Exact);
    for gap in [STEP, 0.0, -4.0 * STEP] {
        let others = cubes(FAR + Vec3::new(1.0 + gap, 0.25, 0.25));
        for ((how, a), (_, b)) in cubes(FAR).iter().zip(others.iter().cycle().skip(1)) {
            let [a, b] = stage.set_pair(a, b);
            ask_everything(&mut stage, a);
            let report = stage.answer();
            let pair = report.pair(a, b).unwrap();
            let found = match (&pair.near, &pair.penetration) {
                (Some(near), None) => near.distance,
                (None, Some(sunk)) => -sunk.depth,
                _ => panic!("{how}: {pair:?}"),
            };
            assert!((found - f64::from(gap)).abs() < 1e-4, "{how}: {pair:?}");
            let is_there = |point: [f64; 3]| (point[0] - 65_536.5).abs() < 0.04;
            assert!(
                pair.contacts.iter().all(|contact| is_there(contact.point)),
                "{how}: {pair:?}"
            );
        }
    }
}

#[test]
fn every_method_keeps_far_cubes_apart() {
    for method in METHODS {
        let mut stage = Stage::new(method);
        let [(_, a), ..] = cubes(FAR);
        for (x, collides) in [(1.0 + 8.0 * STEP, false), (0.75, true)] {
            let [(_, b), ..] = cubes(FAR + Vec3::new(x, 0.25, 0.25));
            assert_eq!(stage.collide(&a, &b), collides, "{method}");
        }
    }
}

#[test]
fn a_far_model_is_swept_and_carries_from_where_it_is() {
    let mut stage = Stage::new(Method::Exact);
    let [(_, wall), ..] = cubes(FAR);
    let [(_, mover), ..] = cubes(FAR + Vec3::X * 2.0);
    let wall = stage.add(&wall);
    let mover = stage.add_moving(&[mover.clone(), mover.at([-4.0, 0.0, 0.0])]);
    let report = stage.answer();
    let impact = report.pair(wall, mover).unwrap().impact.as_ref().unwrap();
    assert!(
        (impact.fraction - 0.25).abs() < 1e-3 && (impact.point[0] - 65_536.5).abs() < 3e-3,
        "{impact:?}"
    );

    stage.clear();
    let [(_, wall), (_, bearer)] = [cubes(FAR)[0].clone(), cubes(FAR + Vec3::X * 3.0)[1].clone()];
    let [wall, bearer] = stage.set_pair(&wall, &bearer);
    let rider = stage.add(&Body::of(Shape::cube(0.5)).at([-1.999, 0.0, 0.0]));
    stage.attach(rider, bearer, 0).unwrap();
    ask_everything(&mut stage, rider);
    let report = stage.answer();
    let near = report.pair(wall, rider).unwrap().near.as_ref().unwrap();
    assert!((near.distance - 0.001).abs() < 1e-5, "{near:?}");
}

/// As an exporter stands a Z-up site upright, with a quaternion that f32 cannot hold exactly.
#[test]
fn a_turned_root_does_not_shift_far_vertices() {
    let mut stage = Stage::new(Method::Exact);
    let lying = Shape::cube(0.5).moved([FAR.x, -FAR.z, FAR.y + 1.0 + STEP]);
    let positions = Vec::from_iter(lying.positions.iter().map(Vec3::to_array));
    let mut builder = ModelBuilder::new("site");
    let root = builder.add_node("root", Mat4::IDENTITY.to_cols_array());
    let upright = Quat::from_xyzw(-1.0, 0.0, 0.0, 1.0).normalize();
    builder
        .set_rest(root, [0.0; 3], upright.into(), [1.0; 3])
        .unwrap();
    builder
        .add_mesh(
            root,
            &MeshInput::new(&positions, lying.triangles.as_flattened()),
        )
        .unwrap();
    let model = stage.add_model(&builder.build().unwrap());
    let site = stage.spawn(model).unwrap();
    let below = stage.add(&Body::of(Shape::cube(0.5)).at(DVec3::from(FAR)));
    ask_everything(&mut stage, site);
    let report = stage.answer();
    assert_eq!(report.verdict(site, below), Verdict::Separate);
    let near = report.pair(site, below).unwrap().near.as_ref().unwrap();
    assert!((near.distance - f64::from(STEP)).abs() < 1e-5, "{near:?}");
}

fn gap_between(stage: &mut Stage, a: ActorId, b: ActorId) -> f64 {
    ask_everything(stage, a);
    stage
        .answer()
        .pair(a, b)
        .unwrap()
        .near
        .as_ref()
        .unwrap()
        .distance
}

#[test]
fn far_riders_and_far_seats_are_as_right() {
    let mut stage = Stage::new(Method::Exact);
    let (near, [(_, far), ..]) = (Body::of(Shape::cube(0.5)), cubes(FAR));
    let beside = DVec3::from(FAR) + DVec3::X * 1.003;
    for (carrier, rider) in [(&far, near.at(beside)), (&near, far.at([1.003, 0.0, 0.0]))] {
        stage.clear();
        let wall = stage.add(&near.at(DVec3::from(FAR)));
        let [carrier, rider] = [carrier, &rider].map(|body| stage.add(body));
        stage.attach(rider, carrier, 0).unwrap();
        assert!((gap_between(&mut stage, rider, wall) - 0.003).abs() < 1e-5);
    }
}

#[test]
fn a_speck_at_the_origin_does_not_spoil_a_far_site_and_is_warned_of() {
    let mut stage = Stage::new(Method::Exact);
    let site = Body::of_shapes([Shape::sheet(0.5, 1), Shape::cube(0.5).moved(FAR.into())]);
    assert!(site.figure.model.warnings()[0].contains("so far from the rest"));
    let visitor = Body::of(Shape::cube(0.5)).at(DVec3::from(FAR) + DVec3::X * 1.003);
    let [site, visitor] = stage.set_pair(&site, &visitor);
    assert!((gap_between(&mut stage, site, visitor) - 0.003).abs() < 1e-5);
}
