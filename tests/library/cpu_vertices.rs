//! Actors whose vertices come from the CPU, and `World::measure` and its like, which animate meshes by them.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use occlide::{
    Actors, Error, Measurement, Measures, MeshFrames, Method, PointFrames, Topology, Verdict,
};

use crate::support::figure::{Body, Figure};
use crate::support::posed::Posed;
use crate::support::shape::Shape;
use crate::support::stage::{Stage, verdict_of};

fn positions(shape: &Shape) -> Vec<[f32; 3]> {
    shape.positions.iter().map(Vec3::to_array).collect()
}

fn everything() -> Measures {
    Measures::default()
        .with_margin(f32::INFINITY)
        .with_depth(true)
}

fn measure(
    stage: &mut Stage,
    meshes: [MeshFrames; 2],
    asked: Measures,
) -> Result<Vec<Measurement>, Error> {
    let mut found = Vec::new();
    stage.measure(meshes, asked, |one| {
        found.push(one);
        Ok::<_, Error>(())
    })?;
    Ok(found)
}

#[test]
fn each_frame_in_flight_sees_its_own_vertices() {
    for method in [Method::Basic, Method::Fitted, Method::Exact] {
        let mut stage = Stage::new(method);
        let cube = Body::of(Shape::cube(0.5));
        let [still, mover] = stage.set_pair(&cube, &cube.at([0.0, 0.1, 0.1]));
        let frames = [true, false, true].map(|collides| {
            let moved = Shape::cube(0.5).moved([if collides { 0.8 } else { 1.2 }, 0.0, 0.0]);
            stage.set_vertices(mover, &positions(&moved)).unwrap();
            (stage.submit().unwrap().unwrap(), collides)
        });
        for (frame, collides) in frames {
            assert_eq!(
                stage.report_of(frame).verdict(still, mover),
                verdict_of(collides),
                "{method}"
            );
        }
    }
}

#[test]
fn refused_vertices_leave_the_last_ones_in_place() {
    let mut stage = Stage::new(Method::Exact);
    let cube = Body::of(Shape::cube(0.5));
    let [still, mover] = stage.set_pair(&cube, &cube.at([0.1, 0.1, 0.1]));
    let mut far = positions(&Shape::cube(0.5).moved([5.0, 0.0, 0.0]));
    stage.set_vertices(mover, &far).unwrap();
    let short = stage.set_vertices(mover, &far[1..]).unwrap_err();
    assert!(
        short.to_string().contains("23 vertices for the 24"),
        "{short}"
    );
    far[3][1] = f32::NAN;
    let broken = stage.set_vertices(mover, &far).unwrap_err();
    assert!(broken.to_string().contains("vertex 3"), "{broken}");
    assert_eq!(stage.answer().verdict(still, mover), Verdict::Separate);

    stage.set_host_skinned(mover, None).unwrap();
    assert_eq!(stage.answer().verdict(still, mover), Verdict::Colliding);
}

#[track_caller]
fn assert_refused(result: occlide::Result<()>, cause: &str) {
    let error = result.unwrap_err().to_string();
    assert!(
        error.starts_with("\"cape\"") && error.contains(cause),
        "{error}"
    );
}

#[test]
fn vertices_that_no_frame_could_take_are_refused_at_the_call() {
    let cube = Body::of(Shape::cube(0.5));
    let vertices = positions(&Shape::cube(0.5));
    let mut of_detector = Actors::new();
    let model = of_detector.add_model(&cube.figure.model);
    let cape = of_detector.spawn(model).unwrap();
    of_detector.set_name(cape, "cape").unwrap();
    assert_refused(of_detector.set_vertices(cape, &vertices), "only a World");
    assert_eq!(of_detector.host_skinned(cape).unwrap(), None);

    let mut stage = Stage::new(Method::Exact);
    let [hero, cape] = stage.set_pair(&cube, &cube.at([0.1, 0.1, 0.1]));
    stage.set_name(cape, "cape").unwrap();
    let bounds = Some([[-1.0; 3], [1.0; 3]]);
    assert_refused(stage.set_host_skinned(cape, bounds), "only a Detector");
    assert_eq!(stage.answer().verdict(hero, cape), Verdict::Colliding);
}

#[test]
fn vertices_and_a_motion_refuse_each_other_in_any_order() {
    let cube = Body::of(Shape::cube(0.5));
    let vertices = positions(&Shape::cube(0.5));
    let mut stage = Stage::new(Method::Exact);
    let [hero, cape] = stage.set_pair(&cube, &cube.at([0.1, 0.1, 0.1]));
    stage.set_name(cape, "cape").unwrap();

    stage.start_motion(cape).unwrap();
    assert_refused(stage.set_vertices(cape, &vertices), "a motion");
    stage.stop_motion(cape).unwrap();
    stage.set_vertices(cape, &vertices).unwrap();
    assert_refused(stage.start_motion(cape), "a motion");

    stage.start_motion(hero).unwrap();
    assert_refused(stage.attach(cape, hero, 0), "a motion");
    assert_eq!(stage.answer().verdict(hero, cape), Verdict::Colliding);
    stage.stop_motion(hero).unwrap();
    stage.attach(cape, hero, 0).unwrap();
    assert_refused(stage.start_motion(hero), "a motion");

    stage.set_host_skinned(cape, None).unwrap();
    stage.start_motion(hero).unwrap();
    assert_refused(stage.set_vertices(cape, &vertices), "a motion");
    assert!(stage.answer().is_complete());
}

/// The frames fill two batches and part of a third, and lie where f32 could not hold them.
#[test]
fn bending_bodies_far_away_measure_as_when_the_gpu_skins_them() {
    const FRAMES: usize = 37;
    let far = DVec3::new(3e6, -2e6, 1e6);
    let mut random = Rng::with_seed(17);
    let figures = [(); 2].map(|()| Figure::creature(&mut random, 8, 3));
    let bodies = Vec::from_iter((0..FRAMES).map(|_| {
        let places = [0.0, 2.0 * random.f64()];
        [0, 1].map(|side| Body::random(&figures[side], &mut random).at([places[side], 0.0, 0.0]))
    }));
    let vertices = [0, 1].map(|side| {
        let frames = bodies
            .iter()
            .flat_map(|pair| Posed::new(&pair[side]).vertices);
        Vec::from_iter(frames.map(|vertex| (vertex + far).to_array()))
    });
    let meshes = [0, 1].map(|side| {
        let model = &figures[side].model;
        MeshFrames::from_f64(
            "body",
            &vertices[side],
            model.vertex_count(),
            model.triangles(),
        )
    });
    let mut stage = Stage::new(Method::Exact);
    let found = measure(&mut stage, meshes, everything()).unwrap();
    assert_eq!(found.len(), FRAMES);
    let collisions = found.iter().filter(|one| one.colliding).count();
    assert!((5..FRAMES - 5).contains(&collisions), "{collisions}");

    for (frame, (found, [a, b])) in found.iter().zip(&bodies).enumerate() {
        let [id_a, id_b] = stage.set_pair(a, b);
        stage
            .set_measures(id_a, Measures::default().with_depth(true))
            .unwrap();
        let report = stage.answer();
        assert_eq!(
            report.verdict(id_a, id_b),
            verdict_of(found.colliding),
            "frame {frame}"
        );
        let overlap = report
            .pair(id_a, id_b)
            .and_then(|pair| pair.penetration.as_ref());
        let (depth, distance) = match overlap {
            Some(overlap) => (overlap.depth, 0.0),
            None => (0.0, Posed::new(a).gap_within(10.0, &Posed::new(b)).unwrap()),
        };
        assert!(
            (found.depth - depth).abs() <= (0.06 * depth).max(0.001),
            "frame {frame}: {found:?}, {depth}"
        );
        assert!(
            (found.distance - distance).abs() < 1e-4,
            "frame {frame}: {found:?}, {distance}"
        );
    }
}

#[test]
fn vertices_that_meet_in_one_frame_alone_are_not_welded() {
    // The first two triangles coincide in frame 0, which is the larger and so the model's. The third sets the size.
    let corners = |x: f32| [[x, 0.0, 0.0], [x, 1.0, 0.0], [x, 0.0, 1.0]];
    let frames = [[0.0, 0.0, -9.0], [0.0, 1.5, -1.0]].map(|places| places.map(corners));
    let triangles = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
    let wall = corners(2.0);
    let meshes = [
        MeshFrames::from_f32("cards", frames.as_flattened().as_flattened(), 9, &triangles),
        MeshFrames::from_f32("wall", &wall, 3, &triangles[..1]),
    ];
    let found = measure(&mut Stage::new(Method::Exact), meshes, everything()).unwrap();
    for (found, distance) in found.iter().zip([2.0, 0.5]) {
        assert!((found.distance - distance).abs() < 1e-5, "{found:?}");
    }
}

#[test]
fn a_measure_that_fails_leaves_the_world_as_it_was() {
    let mut stage = Stage::new(Method::Fitted);
    let cube = Shape::cube(0.5);
    let mut frames = positions(&cube).repeat(100);
    fn mesh<'a>(name: &'a str, frames: &'a [[f32; 3]], cube: &'a Shape) -> MeshFrames<'a> {
        MeshFrames::from_f32(name, frames, cube.positions.len(), &cube.triangles)
    }
    let (whole, short) = (
        mesh("whole", &frames, &cube),
        mesh("short", &frames[24..], &cube),
    );
    let stopped = stage.measure([whole; 2], Measures::default(), |one| {
        assert!(one.colliding && one.depth.is_nan() && one.distance == 0.0);
        Err(Error::Invalid("enough".into()))
    });
    assert_eq!(stopped.unwrap_err().to_string(), "enough");
    let unequal = measure(&mut stage, [whole, short], everything()).unwrap_err();
    assert_eq!(
        unequal.to_string(),
        "whole has 100 frames, and short has 99"
    );
    frames[24 * 70 + 5][2] = f32::NAN;
    let broken = measure(&mut stage, [mesh("torn", &frames, &cube); 2], everything()).unwrap_err();
    assert!(
        broken.to_string().starts_with("torn: vertex 5 of frame 70"),
        "{broken}"
    );

    assert_eq!(stage.settings().method, Method::Fitted);
    let body = Body::of(cube);
    assert!(stage.collide(&body, &body.at([0.5, 0.1, 0.1])));
}

#[test]
fn a_far_vertex_that_no_triangle_uses_changes_nothing() {
    let mut stage = Stage::new(Method::Exact);
    let cube = Shape::cube(0.5);
    let frames = [1.01, 0.9].into_iter().flat_map(|x| {
        let mut vertices = positions(&cube.clone().moved([x, 0.1, 0.1]));
        vertices.push([1e7, -1e7, 1e7]);
        vertices
    });
    let (moving, still, count) = (
        Vec::from_iter(frames),
        positions(&cube),
        cube.positions.len(),
    );
    let meshes = [
        MeshFrames::from_f32("still", &still, count, &cube.triangles),
        MeshFrames::from_f32("moving", &moving, count + 1, &cube.triangles),
    ];
    let [apart, sunk] = measure(&mut stage, meshes, everything())
        .unwrap()
        .try_into()
        .unwrap();
    assert!(
        !apart.colliding && (apart.distance - 0.01).abs() < 1e-5,
        "{apart:?}"
    );
    assert!(
        sunk.colliding && (sunk.depth - 0.1).abs() < 0.005,
        "{sunk:?}"
    );
}

#[test]
fn a_collision_without_a_depth_does_not_have_depth_zero() {
    let mut stage = Stage::new(Method::Exact);
    stage.diagnostics().skipped_kernel = Some("split the patches".into());
    let [outer, inner] = [0.5, 0.1].map(Shape::cube);
    let vertices = [&outer, &inner].map(positions);
    let meshes = vertices
        .each_ref()
        .map(|own| MeshFrames::from_f32("cube", own, own.len(), &outer.triangles));
    let found = measure(&mut stage, meshes, everything()).unwrap()[0];
    assert!(found.colliding && found.depth.is_nan(), "{found:?}");
}

#[test]
fn a_topology_answers_each_question_along_broadcast_axes() {
    let mut stage = Stage::new(Method::Fitted);
    let cube = Shape::cube(0.5);
    let (count, topology) = (cube.positions.len(), Topology::new(cube.triangles.clone()));
    let (lefts, rights) = ([0.0, 0.2], [0.5, 0.9, 2.0]);
    let frames_at = |places: &[f32], aside: f32| {
        let moved = |&x: &f32| positions(&cube.clone().moved([x, aside, aside]));
        Vec::from_iter(places.iter().flat_map(moved))
    };
    let (of_a, of_b) = (frames_at(&lefts, 0.0), frames_at(&rights, 0.1));
    let a = MeshFrames::new(
        PointFrames::from_f32("a", &of_a, count).with_axes(&[2, 1]),
        &topology,
    );
    let b = MeshFrames::new(PointFrames::from_f32("b", &of_b, count), &topology);
    let offsets = lefts.map(|left| rights.map(|right| right - left));

    let mut expected = offsets.as_flattened().iter();
    let receive = |found: &occlide::Overlap| {
        let volume = f64::from(0.81 * (1.0 - expected.next().unwrap()).max(0.0));
        assert!(
            (found.volume - volume).abs() <= 0.025 * volume,
            "{} for {volume}",
            found.volume
        );
        assert_eq!(found.gradients.each_ref().map(Vec::len), [count; 2]);
        Ok::<_, Error>(())
    };
    stage.measure_overlaps([a, b], true, receive).unwrap();
    assert_eq!(expected.len(), 0);

    let (points, mut expected) = (rights.map(|x| [x, 0.0, 0.0]), offsets.as_flattened().iter());
    let receive = |found: &[occlide::SignedDistance]| {
        assert!((found[0].distance - (expected.next().unwrap() - 0.5)).abs() < 1e-6);
        Ok::<_, Error>(())
    };
    let points = PointFrames::from_f32("points", &points, 1);
    stage.measure_signed_distances(points, a, receive).unwrap();
    assert_eq!(expected.len(), 0);
}

#[test]
fn a_topology_follows_vertices_that_part_after_its_first_call() {
    let mut stage = Stage::new(Method::Exact);
    let topology = Topology::new(vec![[0, 1, 2], [3, 4, 5]]);
    let card = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let through = [[0.2, 0.2, -0.2], [0.2, 0.2, 0.2], [0.9, 0.9, 0.0]];
    for (second, expected) in [(card, &[][..]), (through, &[[0, 1]]), (card, &[])] {
        let (vertices, mut found) = ([card, second].concat(), Vec::new());
        let mesh = MeshFrames::new(PointFrames::from_f32("cards", &vertices, 6), &topology);
        let receive = |pairs: &[[u32; 2]]| {
            found.push(pairs.to_vec());
            Ok::<_, Error>(())
        };
        stage.find_self_intersections(mesh, receive).unwrap();
        assert_eq!(found, [expected]);
    }
}
