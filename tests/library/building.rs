//! A builder takes parents, rest poses and clips.

use std::f32::consts::FRAC_PI_2;

use glam::{DMat4, DVec3, Mat4, Quat, Vec3};
use occlide::{ActorId, Actors, Interpolation, Keys, MeshInput, ModelBuilder};

use crate::bad_input::assert_refused;

const CORNERS: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const STILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Node 0 is an elbow at height 1. Node 1, its child, is a hand at height 3, with a triangle.
fn arm() -> ModelBuilder {
    let mut builder = ModelBuilder::new("arm");
    for (name, height) in [("elbow", 1.0), ("hand", 3.0)] {
        builder.add_node(
            name,
            Mat4::from_translation(Vec3::NEG_Y * height).to_cols_array(),
        );
    }
    builder.set_parent(1, Some(0)).unwrap();
    builder
        .add_mesh(
            1,
            &MeshInput::new(&CORNERS, &[0, 1, 2]).morph_target(&CORNERS),
        )
        .unwrap();
    builder
}

fn spawn(builder: ModelBuilder) -> (Actors, ActorId) {
    let mut actors = Actors::new();
    let model = actors.add_model(&builder.build().unwrap());
    let actor = actors.spawn(model).unwrap();
    (actors, actor)
}

#[track_caller]
fn assert_hand_at(actors: &mut Actors, actor: ActorId, expected: [f64; 3]) {
    let hand = DMat4::from_cols_array(&actors.node_transform(actor, 1).unwrap())
        .transform_point3(DVec3::ZERO);
    assert!(hand.abs_diff_eq(expected.into(), 1e-5), "{hand}");
}

#[test]
fn a_child_rests_in_its_bind_pose_and_follows_its_parent() {
    let (mut actors, actor) = spawn(arm());
    assert_hand_at(&mut actors, actor, [0.0, 3.0, 0.0]);

    let mut builder = arm();
    builder
        .set_rest(0, [5.0, 0.0, 0.0], STILL, [2.0; 3])
        .unwrap();
    let (mut actors, actor) = spawn(builder);
    assert_hand_at(&mut actors, actor, [5.0, 4.0, 0.0]);
}

#[test]
fn clips_play() {
    let mut builder = arm();
    let (times, turns) = (
        [-1.0, 1.0],
        [STILL, Quat::from_rotation_z(2.0 * FRAC_PI_2 * 0.9).into()],
    );
    let wave = [
        Keys::rotation(0, &times, &turns),
        Keys::morph_weights(1, &times, &[0.0, 0.9]),
    ];
    let jump = [
        Keys::translation(0, &times, &CORNERS[1..]).with_interpolation(Interpolation::Step),
        Keys::scale(0, &[0.0], &[[3.0; 3]]),
    ];
    assert_eq!(builder.add_clip("wave", &wave).unwrap(), 0);
    assert_eq!(builder.add_clip("jump", &jump).unwrap(), 1);
    let (mut actors, actor) = spawn(builder);
    assert_eq!(actors.model(actor).unwrap().clips()[0].start(), -1.0);

    actors.play(actor, "wave", 1.0 / 9.0).unwrap();
    assert_hand_at(&mut actors, actor, [-2.0, 1.0, 0.0]);
    assert!((actors.morph_weights(actor, 0).unwrap()[0] - 0.5).abs() < 1e-6);
    actors.play(actor, "jump", 0.9).unwrap();
    assert_hand_at(&mut actors, actor, [1.0, 6.0, 0.0]);
    assert_eq!(actors.playing(actor).unwrap(), Some((1, 0.9)));
}

#[test]
fn what_does_not_fit_is_refused() {
    let mut builder = arm();
    assert_refused(builder.set_parent(0, Some(2)), "node 2");
    assert_refused(
        builder.set_rest(0, [f32::NAN; 3], STILL, [1.0; 3]),
        "not finite",
    );
    assert_refused(
        builder.add_clip("short", &[Keys::scale(0, &[0.0], &CORNERS)]),
        "do not fit",
    );
    builder.set_parent(0, Some(1)).unwrap();
    assert_refused(builder.build(), "cycle");

    let mut builder = arm();
    builder
        .add_clip("stray", &[Keys::scale(9, &[0.0], &CORNERS[..1])])
        .unwrap();
    assert_refused(builder.build(), "node 9");

    let mut builder = arm();
    builder.add_node(
        "transposed",
        Mat4::from_translation(Vec3::X).transpose().to_cols_array(),
    );
    assert_refused(builder.build(), "transposed");
}
