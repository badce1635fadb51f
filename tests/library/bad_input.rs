//! A bad call is an error that says why, and leaves the state as it was.

use std::fmt::Debug;

use fastrand::Rng;
use glam::Mat4;
use occlide::{
    ActorId, Actors, Camera, Config, Error, Layers, Method, Probe, ProbeResult, Result, Settings,
    Transform, Views, World, limits,
};

use crate::support::encounters::CREATURES;
use crate::support::figure::Body;
use crate::support::shape::Shape;
use crate::support::stage::Stage;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
const FAR: [f64; 3] = [0.0, 0.0, 5.0];

fn ray() -> Probe {
    Probe::ray(FAR, [0.0; 3])
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

/// Two creatures that collide, and a ray that hits them.
struct Scene {
    stage: Stage,
    bodies: [Body; 2],
    actors: [ActorId; 2],
}

impl Scene {
    fn new() -> Self {
        let random = &mut Rng::with_seed(20);
        let bodies = [1, 2].map(|index| Body::random(&CREATURES[index], random));
        let mut stage = Stage::new(Method::Exact);
        let actors = stage.set_pair(&bodies[0], &bodies[1]);
        Self {
            stage,
            bodies,
            actors,
        }
    }

    /// Checks that the next frame, its waiting probe included, is just like the one before.
    fn survives(&mut self, misuse: impl FnOnce(&mut Stage, ActorId, &Body)) {
        self.stage.cast(&[ray()]).unwrap();
        let before = self.stage.one_frame();
        assert!(!before.pairs()[0].contacts.is_empty());
        assert!(matches!(before.probes(), [ProbeResult::Hit(_)]));

        self.stage.cast(&[ray()]).unwrap();
        misuse(&mut self.stage, self.actors[0], &self.bodies[0]);
        // Posing is lazy, so this makes any damage show.
        self.stage.set_hidden(self.actors[0], 0, false).unwrap();
        let after = self.stage.one_frame();
        assert_eq!(after.frame(), before.frame() + 1);
        assert_eq!(after.pairs(), before.pairs());
        assert_eq!(after.probes(), before.probes());
        assert_eq!(after.events(), []);
    }
}

fn bad_transforms(stage: &mut Stage, actor: ActorId, _: &Body) {
    let elsewhere = Transform {
        position: [50.0; 3],
        ..Transform::default()
    };
    for bad in NOT_FINITE {
        let position = [0.0, bad.into(), 0.0];
        assert_refused(stage.set_position(actor, position), "position");
        assert_refused(
            stage.set_transform(
                actor,
                Transform {
                    position,
                    ..elsewhere
                },
            ),
            "position",
        );
        let rotation = [0.0, 0.0, bad, 1.0];
        assert_refused(
            stage.set_transform(
                actor,
                Transform {
                    rotation,
                    ..elsewhere
                },
            ),
            "rotation",
        );
        let scale = [1.0, 1.0, bad];
        assert_refused(
            stage.set_transform(actor, Transform { scale, ..elsewhere }),
            "scale",
        );
        assert_refused(
            stage.set_host_skinned(actor, Some([[0.0; 3], scale])),
            "not a box",
        );
    }
    let rotation = [0.0; 4];
    assert_refused(
        stage.set_transform(
            actor,
            Transform {
                rotation,
                ..elsewhere
            },
        ),
        "rotation",
    );
    assert_refused(stage.set_position(actor, [1e39, 0.0, 0.0]), "position");
    assert_refused(
        stage.set_host_skinned(actor, Some([[1.0; 3], [0.0; 3]])),
        "not a box",
    );
}

fn bad_poses(stage: &mut Stage, actor: ActorId, body: &Body) {
    let nodes = body.joints.len();
    let mut joints = vec![Mat4::IDENTITY.to_cols_array(); nodes];
    let moved = |x| Mat4::from_translation(glam::Vec3::X * x);
    for (matrix, cause) in [
        (moved(0.5).transpose(), "transposed"),
        (moved(2e9), "holds 2e9"),
    ] {
        let mut joints = joints.clone();
        joints[nodes - 1] = matrix.to_cols_array();
        assert_refused(stage.set_joints(actor, &joints), cause);
        assert_refused(
            stage.set_joints(actor, &joints),
            &format!("\"figure\": joint matrix {}", nodes - 1),
        );
    }
    assert_refused(
        stage.set_joints(actor, &joints[1..]),
        "2 joint matrices for the 3 nodes",
    );
    for bad in NOT_FINITE {
        // The fault comes last, after values that would change the pose.
        joints[nodes - 1][13] = bad;
        assert_refused(
            stage.set_joints(actor, &joints),
            "joint matrix 2 is not finite",
        );
        assert_refused(
            stage.set_morph_weights(actor, 0, &[9.0, 9.0, bad]),
            "not finite",
        );
        assert_refused(stage.play(actor, 0, bad.into()), "not finite");
    }
    assert_refused(
        stage.set_morph_weights(actor, 0, &[9.0]),
        "1 weights for the 3",
    );
    assert_refused(stage.set_morph_weights(actor, 3, &[]), "no mesh 3");
    assert_refused(stage.set_hidden(actor, 3, true), "no mesh 3");
    assert_refused(stage.node_transform(actor, nodes), "no node 3");
    assert_refused(
        stage.play(actor, "Dance", 0.0),
        "no clip \"Dance\"; it has no clips",
    );
    assert_refused(stage.play_looped(actor, 0, 0.0), "no clip 0");
}

fn bad_probes(stage: &mut Stage, _: ActorId, _: &Body) {
    for bad in NOT_FINITE {
        let end = [0.0, 0.0, bad.into()];
        assert_refused(stage.cast(&[ray(), Probe::ray(end, [0.0; 3])]), "probe 1");
        assert_refused(stage.cast(&[ray(), Probe::ray([0.0; 3], end)]), "probe 1");
    }
    for radius in NOT_FINITE.into_iter().chain([-0.1, 2.0 * limits::REACH]) {
        assert_refused(
            stage.cast(&[ray(), Probe::sphere(FAR, [0.0; 3], radius)]),
            "radius",
        );
    }
    // One is waiting already.
    assert_refused(stage.cast(&vec![ray(); limits::PROBES]), "too many probes");
}

fn stale_ids(stage: &mut Stage, _: ActorId, body: &Body) {
    let model = stage.add_model(&body.figure.model);
    let gone = stage.spawn(model).unwrap();
    assert_refused(stage.remove_model(model), "still has 1 actors");
    stage.despawn(gone).unwrap();
    let heir = stage.spawn(model).unwrap();
    assert_eq!(heir.slot(), gone.slot());

    let mut others = Actors::new();
    let foreign_model = others.add_model(&body.figure.model);
    let foreign = others.spawn(foreign_model).unwrap();
    for stale in [gone, foreign] {
        let results = [
            stage.set_name(stale, "ghost"),
            stage.set_transform(stale, Transform::default()),
            stage.set_position(stale, [9.0; 3]),
            stage.play(stale, 0, 0.0),
            stage.play_looped(stale, 0, 0.0),
            stage.rest(stale),
            stage.set_joints(stale, &[Mat4::IDENTITY.to_cols_array(); 3]),
            stage.set_morph_weights(stale, 0, &[0.0; 3]),
            stage.set_hidden(stale, 0, true),
            stage.set_layers(stale, Layers { layers: 0, mask: 0 }),
            stage.set_surface_only(stale, true),
            stage.set_drawn(stale, true),
            stage.set_host_skinned(stale, None),
            stage.model(stale).map(drop),
            stage.node_transform(stale, 0).map(drop),
            stage.bounds(stale).map(drop),
            stage.despawn(stale),
        ];
        for (call, result) in results.into_iter().enumerate() {
            assert!(matches!(result, Err(Error::StaleActor)), "call {call}");
        }
    }
    stage.despawn(heir).unwrap();
    stage.remove_model(model).unwrap();
    for stale in [model, foreign_model] {
        assert!(matches!(stage.spawn(stale), Err(Error::StaleModel)));
        assert!(matches!(stage.remove_model(stale), Err(Error::StaleModel)));
    }
}

fn bad_frames(stage: &mut Stage, actor: ActorId, body: &Body) {
    for (resolution, words) in [
        (0, "resolution is 0"),
        (limits::RESOLUTION + 1, "too many pixels"),
    ] {
        stage.settings_mut().resolution = Some(resolution);
        assert_refused(stage.submit(), words);
    }
    *stage.settings_mut() = Settings::default();
    stage.settings_mut().method = Method::Basic;
    stage.settings_mut().views = Views::Camera;
    let cameras = [
        Camera::new([1.0; 3], [1.0; 3], 45.0, 1.0),
        Camera::new([f64::NAN; 3], [0.0; 3], 45.0, 1.0),
        Camera::new([1.0; 3], [0.0; 3], 180.0, 1.0),
        Camera::new([1.0; 3], [0.0; 3], 45.0, 0.0),
    ];
    for camera in cameras {
        stage.settings_mut().camera = camera;
        assert_refused(stage.submit(), "camera");
    }
    *stage.settings_mut() = Settings::default();
    assert_refused(stage.wait(1_000), "has not been submitted");

    // Each number is finite, and only the whole pose shows that together they are too much.
    let mut morphed = body.clone();
    morphed.morph_weights[0].fill(f32::MAX);
    let mut far_jointed = body.scaled([1e30; 3]);
    far_jointed.joints[0].w_axis.x = 1e8;
    for too_large in [body.scaled([1e10; 3]), morphed, far_jointed] {
        stage.pose(actor, &too_large);
        assert_refused(stage.submit(), "the pose of \"figure\"");
        assert_refused(stage.bounds(actor), "the pose of \"figure\"");
    }
    stage.pose(actor, body);
}

#[test]
fn refused_calls_leave_the_next_frame_as_it_would_have_been() {
    let mut scene = Scene::new();
    scene.survives(bad_transforms);
    scene.survives(bad_poses);
    scene.survives(bad_probes);
    scene.survives(stale_ids);
    scene.survives(bad_frames);
}

#[test]
fn too_many_actors_pairs_or_frames_in_flight_are_refused() {
    let mut actors = Actors::new();
    let model = actors.add_model(&Body::of(Shape::cube(1.0)).figure.model);
    let all: Vec<_> = (0..limits::ACTORS)
        .map(|_| actors.spawn(model).unwrap())
        .collect();
    assert_refused(actors.spawn(model), "too many actors");
    actors.despawn(all[7]).unwrap();
    actors.spawn(model).unwrap();
    // They all stand in one spot.
    assert_refused(
        occlide::unstable::candidate_pairs(&mut actors),
        "too many pairs",
    );

    for (frames, words) in [
        (0, "at least one"),
        (limits::FRAMES_IN_FLIGHT + 1, "too many frames"),
    ] {
        let mut config = Config::default();
        config.frames_in_flight = frames;
        assert_refused(World::new(config).map(drop), words);
    }
}
