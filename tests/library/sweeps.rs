//! The first touch during a motion.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use occlide::{
    ActorId, Event, Impact, Interpolation, Keys, MeshInput, Method, Model, ModelBuilder, Verdict,
};

use crate::support::encounters::CREATURES;
use crate::support::figure::Body;
use crate::support::posed::Posed;
use crate::support::random::Random;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// A pass that is nearer than this may count as a touch.
const NEARLY: f64 = 0.003;

fn impact_of(stage: &mut Stage, a: ActorId, b: ActorId) -> Option<Impact> {
    let report = stage.answer();
    let impact = report
        .pair(a, b)
        .and_then(|pair| pair.impact.as_deref().cloned());
    assert_eq!(report.verdict(a, b) == Verdict::Colliding, impact.is_some());
    impact
}

fn sweep(stage: &mut Stage, a: &[Body; 2], b: &[Body; 2]) -> Option<Impact> {
    stage.clear();
    let [a, b] = [a, b].map(|motion| stage.add_moving(motion));
    impact_of(stage, a, b)
}

fn gliding(body: &Body, from: [f64; 3], to: [f64; 3]) -> [Body; 2] {
    [body.at(from), body.at(to)]
}

fn still(body: &Body) -> [Body; 2] {
    [body.clone(), body.clone()]
}

/// Nothing crosses before the impact, and at it the surfaces all but touch, at its point.
fn check(motions: &[[Body; 2]; 2], impact: Option<&Impact>, context: &str) {
    const INSTANTS: u32 = 120;
    let bodies_at = |fraction| {
        motions
            .each_ref()
            .map(|[start, end]| start.towards(end, fraction))
    };
    let end = impact.map_or(1.0, |impact| impact.fraction);
    for instant in (0..INSTANTS).filter(|_| end > 0.0) {
        let fraction = end * f64::from(instant) / f64::from(INSTANTS);
        let [a, b] = bodies_at(fraction).each_ref().map(Posed::new);
        assert_eq!(
            a.gap_within(0.0, &b),
            None,
            "{context}: they cross at {fraction}, before {impact:?}"
        );
    }
    let Some(impact) = impact else { return };
    let bodies = bodies_at(impact.fraction);
    let posed = bodies.each_ref().map(Posed::new);
    assert!(
        Vec3::from(impact.normal).is_normalized(),
        "{context}: {impact:?}"
    );
    let Some(spots) = &impact.spots else {
        let holds = |outer: &Posed| outer.winding(impact.point.into()).abs() > 0.5;
        assert!(
            impact.fraction == 0.0 && posed.iter().any(holds),
            "{context}: {impact:?}"
        );
        return;
    };
    assert!(
        posed[0].gap_within(NEARLY, &posed[1]).is_some(),
        "{context}: {impact:?}"
    );
    for (side, bone) in [&impact.bone_a, &impact.bone_b].into_iter().enumerate() {
        posed[side].check_spot(
            &bodies[side],
            &spots[side],
            bone,
            impact.point.into(),
            NEARLY,
        );
    }
}

#[test]
fn creatures_that_bend_morph_turn_and_fly() {
    let (mut stage, random) = (Stage::new(Method::Exact), &mut Rng::with_seed(41));
    let mut motions = Vec::new();
    for round in 0..48 {
        let home = if round % 4 == 0 {
            random.point(1e6)
        } else {
            DVec3::X * 30.0 * f64::from(round)
        };
        let pair = [0.0, 1.0].map(|side| {
            let figure = &CREATURES[random.usize(..3)];
            let start = Body::random(figure, random)
                .at(home + side * random.direction() * random.between(0.6, 2.2));
            let far = Body {
                scale: start.scale,
                ..Body::random(figure, random).at(home + random.point(1.5))
            };
            let end = start.towards(&far, [1.0, 0.5, 0.1][round as usize % 3]);
            [start, end]
        });
        motions.push((pair.each_ref().map(|motion| stage.add_moving(motion)), pair));
    }
    let report = stage.answer();
    assert_eq!(stage.answer().pairs(), report.pairs());
    let mut kinds = [0; 3];
    for (round, ([a, b], pair)) in motions.iter().enumerate() {
        let impact = report.pair(*a, *b).and_then(|pair| pair.impact.as_deref());
        assert_eq!(
            report.verdict(*a, *b) == Verdict::Colliding,
            impact.is_some()
        );
        check(pair, impact, &format!("round {round}"));
        kinds[impact.map_or(0, |impact| 1 + usize::from(impact.fraction > 0.0))] += 1;
    }
    assert!(kinds.iter().all(|&count| count >= 4), "{kinds:?}");
}

#[test]
fn sliding_parallel_degenerate_and_far_flying_shapes() {
    let (cube, floor) = (Body::of(Shape::cube(0.5)), Body::of(Shape::sheet(1.0, 1)));
    let wire = Body::of(Shape {
        positions: vec![Vec3::NEG_X, Vec3::X, Vec3::X],
        triangles: vec![[0, 1, 2]],
    });
    let across = wire.turned(Quat::from_rotation_z(PI / 2.0));
    let (bullet, wide) = (cube.scaled([0.01; 3]), floor.scaled([100.0, 100.0, 1.0]));
    let spinning = |body: &Body| [body.clone(), body.turned(Quat::from_rotation_z(3.0))];
    // Each has the fraction of its first touch, and how far they close in on each other in the whole motion.
    let cases = [
        (
            "head on",
            gliding(&cube, [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]),
            gliding(&cube, [5.0, 0.1, 0.2], [-5.0, 0.1, 0.2]),
            Some((0.45, 20.0)),
        ),
        (
            "sides in one plane",
            still(&cube),
            gliding(&cube, [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]),
            Some((0.4, 10.0)),
        ),
        (
            "at other times",
            gliding(&cube, [-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]),
            gliding(&cube, [0.0, 0.0, -2.0], [0.0, 0.0, 18.0]),
            None,
        ),
        (
            "side by side",
            gliding(&cube, [0.0; 3], [900.0, 0.0, 0.0]),
            gliding(&cube, [1.004, 0.1, 0.0], [901.004, 0.1, 0.0]),
            None,
        ),
        (
            "skimming",
            still(&wide),
            gliding(&cube, [-90.0, 3.0, 0.504], [90.0, -7.0, 0.504]),
            None,
        ),
        (
            "spinning just above",
            still(&wide),
            spinning(&cube.at([1.0, 2.0, 0.504])),
            None,
        ),
        (
            "sliding",
            still(&wide),
            gliding(&cube, [-90.0, 3.0, 0.5], [90.0, -7.0, 0.5]),
            Some((0.0, 1e9)),
        ),
        (
            "sheets in one plane",
            still(&floor),
            gliding(&floor, [4.0, 0.5, 0.0], [0.0, 0.5, 0.0]),
            Some((0.5, 4.0)),
        ),
        (
            "a bullet from afar",
            still(&floor),
            gliding(&bullet, [0.3, 0.1, 5e4], [0.3, 0.1, -5e4]),
            Some((0.5 - 5e-8, 1e5)),
        ),
        (
            "a bullet that misses",
            still(&floor),
            gliding(&bullet, [1.009, 0.1, 5e4], [1.009, 0.1, -5e4]),
            None,
        ),
        (
            "wires",
            still(&wire),
            gliding(&across, [0.2, 0.3, 1.0], [0.2, 0.3, -3.0]),
            Some((0.25, 4.0)),
        ),
        (
            "parallel wires",
            still(&wire),
            gliding(&wire, [0.2, 0.0, 1.0], [0.2, 0.0, -3.0]),
            Some((0.25, 4.0)),
        ),
        (
            "parallel wires that miss",
            still(&wire),
            gliding(&wire, [0.2, 0.004, 1.0], [0.2, 0.004, -3.0]),
            None,
        ),
        (
            "from within",
            still(&cube),
            gliding(&bullet, [0.1; 3], [3.0, 0.0, 0.0]),
            Some((0.0, 1e9)),
        ),
        (
            "growing from nothing",
            still(&cube),
            [0.0, 2.0].map(|size| cube.scaled([size; 3]).at([1.0, 0.1, 0.2])),
            Some((0.5, 1.0)),
        ),
    ];
    let mut stage = Stage::new(Method::Exact);
    for (name, a, b, right) in cases {
        for (rotation, offset) in [
            (DQuat::IDENTITY, DVec3::ZERO),
            (DQuat::from_rotation_y(0.7), DVec3::splat(1e6)),
        ] {
            let [a, b] = [&a, &b].map(|motion| {
                motion
                    .each_ref()
                    .map(|body| body.carried(1.0, rotation, offset))
            });
            let impact = sweep(&mut stage, &a, &b);
            assert_eq!(impact.is_some(), right.is_some(), "{name}: {impact:?}");
            if let Some((impact, (fraction, travel))) = impact.zip(right) {
                let short = (fraction - impact.fraction) * travel;
                assert!((-1e-4..NEARLY).contains(&short), "{name}: {impact:?}");
            }
        }
    }
}

#[test]
fn the_normal_leads_from_b_to_a() {
    let cube = Body::of(Shape::cube(0.5));
    let impact = sweep(
        &mut Stage::new(Method::Exact),
        &still(&cube),
        &gliding(&cube, [0.1, 5.0, 0.2], [0.1, -5.0, 0.2]),
    )
    .unwrap();
    assert!(
        Vec3::from(impact.normal).distance(Vec3::NEG_Y) < 1e-3
            && (impact.point[1] - 0.5).abs() < NEARLY,
        "{impact:?}"
    );
}

/// An arm of two nodes along +X, with a small cube for its hand at 2. Its clips last a second: `whirl` turns it twice
/// about Y, `hop` moves it 4 along +Z halfway, and `walk` moves it there steadily.
pub fn arm() -> Model {
    let mut builder = ModelBuilder::new("arm");
    let shoulder = builder.add_node("shoulder", Mat4::IDENTITY.to_cols_array());
    let hand = builder.add_node(
        "hand",
        Mat4::from_translation(-2.0 * Vec3::X).to_cols_array(),
    );
    builder.set_parent(hand, Some(shoulder)).unwrap();
    let cube = Shape::cube(0.05).moved([2.0, 0.0, 0.0]);
    let positions = Vec::from_iter(cube.positions.iter().map(Vec3::to_array));
    builder
        .add_mesh(
            hand,
            &MeshInput::new(&positions, cube.triangles.as_flattened()),
        )
        .unwrap();
    let times = Vec::from_iter((0..=8).map(|key| key as f32 / 8.0));
    let turns = Vec::from_iter(
        times
            .iter()
            .map(|time| Quat::from_rotation_y(4.0 * PI * time).to_array()),
    );
    builder
        .add_clip("whirl", &[Keys::rotation(shoulder, &times, &turns)])
        .unwrap();
    let places = [[0.0; 3], [0.0, 0.0, 4.0], [0.0, 0.0, 4.0]];
    let hop = Keys::translation(shoulder, &[0.0, 0.5, 1.0], &places)
        .with_interpolation(Interpolation::Step);
    builder.add_clip("hop", &[hop]).unwrap();
    builder
        .add_clip(
            "walk",
            &[Keys::translation(shoulder, &[0.0, 1.0], &places[..2])],
        )
        .unwrap();
    builder.build().unwrap()
}

/// The arm, and a small cube somewhere.
pub fn arm_and_target(stage: &mut Stage, target: [f64; 3]) -> [ActorId; 2] {
    let model = stage.add_model(&arm());
    [
        stage.spawn(model).unwrap(),
        stage.add(&Body::of(Shape::cube(0.05)).at(target)),
    ]
}

#[test]
fn a_clip_really_plays_but_its_jumps_are_no_motion() {
    let mut stage = Stage::new(Method::Exact);
    let [arm, target] = arm_and_target(&mut stage, [0.0; 3]);
    let mut first_touch = |clip: &str, [from, to]: [f64; 2], place| {
        stage.set_position(target, place).unwrap();
        stage.play_looped(arm, clip, from).unwrap();
        stage.start_motion(arm).unwrap();
        stage.play_looped(arm, clip, to).unwrap();
        impact_of(&mut stage, arm, target).map(|impact| from + impact.fraction * (to - from))
    };
    // It starts and ends in one pose, and is half a turn from there at a quarter of a second.
    let whirl = first_touch("whirl", [0.0, 1.0], [-2.0, 0.0, 0.0]).unwrap();
    assert!((0.245..0.247).contains(&whirl), "{whirl}");
    let backwards = first_touch("whirl", [7.0, 6.0], [-2.0, 0.0, 0.0]).unwrap();
    assert!((6.753..6.755).contains(&backwards), "{backwards}");
    assert_eq!(first_touch("whirl", [0.0, 1.0], [-1.88, 0.0, 0.0]), None);

    assert_eq!(first_touch("hop", [0.0, 0.9], [2.0, 0.0, 2.0]), None);
    let landing = first_touch("hop", [0.0, 0.9], [2.0, 0.0, 4.05]).unwrap();
    assert!((landing - 0.5).abs() < 1e-4, "{landing}");
    assert_eq!(
        first_touch("hop", [0.0, 0.5], [2.0, 0.0, 4.05]).map(|time| time > 0.4999),
        Some(true)
    );
    // The loop's seam takes it back to the start at once.
    assert_eq!(first_touch("walk", [0.8, 1.2], [2.0, 0.0, 2.0]), None);
    let after_seam = first_touch("walk", [0.8, 1.7], [2.0, 0.0, 2.0]).unwrap();
    assert!((1.474..=1.475).contains(&after_seam), "{after_seam}");
}

#[test]
fn joints_from_an_engine_turn_about_their_parents() {
    let mut stage = Stage::new(Method::Exact);
    let on_the_arc = [2.0 * 0.5_f64.sqrt(), 0.0, -2.0 * 0.5_f64.sqrt()];
    let [arm, target] = arm_and_target(&mut stage, on_the_arc);
    let joints = |angle| {
        [Mat4::IDENTITY, Mat4::from_translation(2.0 * Vec3::X)]
            .map(|joint| (Mat4::from_rotation_y(angle) * joint).to_cols_array())
    };
    stage.set_joints(arm, &joints(0.0)).unwrap();
    stage.start_motion(arm).unwrap();
    stage.set_joints(arm, &joints(PI / 2.0)).unwrap();
    let impact = impact_of(&mut stage, arm, target).unwrap();
    assert!(
        (0.45..0.49).contains(&impact.fraction) && impact.bone_a.name() == "hand",
        "{impact:?}"
    );
    let [.., x, y, z, _] = stage.node_transform_during(arm, 1, 0.5).unwrap();
    assert!(DVec3::new(x, y, z).distance(on_the_arc.into()) < 1e-5);

    stage.set_position(target, [1.0, 0.0, -1.0]).unwrap();
    assert_eq!(impact_of(&mut stage, arm, target), None);
}

#[test]
fn a_touch_between_frames_begins_and_ends_and_a_teleport_touches_nothing() {
    let (mut stage, cube) = (Stage::new(Method::Exact), Body::of(Shape::cube(0.5)));
    let [wall, flyer] = stage.set_pair(&cube, &cube.at([-3.0, 0.1, 0.2]));
    let mut fly_to = |x, is_teleport| {
        stage.start_motion(flyer).unwrap();
        stage.set_position(flyer, [x, 0.1, 0.2]).unwrap();
        if is_teleport {
            stage.stop_motion(flyer).unwrap();
        }
        stage.answer().events().to_vec()
    };
    let events = fly_to(3.0, false);
    assert!(
        matches!(&events[..], [Event::Began { a, impact: Some(_), contacts, .. }] if *a == wall && contacts.is_empty()),
        "{events:?}"
    );
    assert!(matches!(fly_to(9.0, false)[..], [Event::Ended { .. }]));
    assert_eq!(fly_to(-3.0, true), []);
}

#[test]
fn a_motion_that_is_too_long_is_refused_and_changes_nothing() {
    let mut stage = Stage::new(Method::Exact);
    let [arm, target] = arm_and_target(&mut stage, [-2.0, 0.0, 0.0]);
    stage.play_looped(arm, "whirl", 0.0).unwrap();
    stage.start_motion(arm).unwrap();
    for seconds in [100.0, 1e30] {
        stage.play_looped(arm, "whirl", seconds).unwrap();
        let error = stage.test().unwrap_err().to_string();
        assert!(error.contains("\"arm\" is too long to bound"), "{error}");
    }
    stage.play_looped(arm, "whirl", 0.3).unwrap();
    assert_eq!(stage.answer().frame(), 0);
    assert!(impact_of(&mut stage, arm, target).is_some());
}

#[test]
fn a_pair_that_starts_in_touch_has_the_opposite_of_its_push_for_a_normal() {
    let mut stage = Stage::new(Method::Exact);
    let cube = Body::of(Shape::cube(0.5));
    let slab = still(&cube.scaled([8.0, 1.0, 8.0]).at([0.0, -0.5, 0.0]));
    for (height, turn) in [(0.5, 0.0), (0.45, 0.0), (0.4, 0.7), (0.1, 2.0)] {
        let body = cube.turned(Quat::from_rotation_y(turn));
        let sliding = gliding(&body, [0.2, height, 0.1], [2.0, height, 0.1]);
        for (a, b, normal) in [(&slab, &sliding, Vec3::NEG_Y), (&sliding, &slab, Vec3::Y)] {
            let impact = sweep(&mut stage, a, b).unwrap();
            let agreement = Vec3::from(impact.normal).dot(normal);
            assert!(
                impact.fraction == 0.0 && agreement > 0.999,
                "{height}: {impact:?}"
            );
        }
    }
}

#[test]
fn the_default_precision_follows_the_scene_s_scale() {
    let mut stage = Stage::new(Method::Exact);
    for size in [0.001, 1.0, 100.0] {
        let cube = Body::of(Shape::cube(0.5 * size as f32));
        let passing = gliding(
            &cube,
            [-2.0 * size, 1.004 * size, 0.0],
            [2.0 * size, 1.004 * size, 0.0],
        );
        let turned = [0.0, 3.0].map(|angle| cube.turned(Quat::from_rotation_y(angle)));
        assert_eq!(sweep(&mut stage, &turned, &passing), None, "{size}");
        let falling = gliding(&cube, [0.0, 2.0 * size, 0.0], [0.0; 3]);
        let impact = sweep(&mut stage, &turned, &falling).unwrap();
        assert!((impact.fraction - 0.5).abs() < 0.002, "{size}: {impact:?}");
    }
}

#[test]
fn large_actors_do_not_coarsen_the_default_precision() {
    let mut stage = Stage::new(Method::Exact);
    let cube = Body::of(Shape::cube(0.5));
    let turning = |body: Body| [0.0, 1.0].map(|angle| body.turned(Quat::from_rotation_y(angle)));
    stage.add(&cube.scaled([100.0; 3]).at([500.0, 0.0, 0.0]));
    let ground = stage.add_moving(&turning(
        cube.scaled([50.0, 1.0, 50.0]).at([0.0, -0.5, 0.0]),
    ));
    let small = stage.add_moving(&turning(cube.at([3.0, 0.52, 0.0])));
    assert_eq!(impact_of(&mut stage, ground, small), None);
}
