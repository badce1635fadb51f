//! Blends of clips, and poses as local transforms.

use glam::{DMat4, DVec3};
use occlide::{ActorId, Actors, Method, Track};

use crate::support::stage::Stage;
use crate::sweeps::{arm, arm_and_target};

const WHIRL: usize = 0;
const WALK: usize = 2;

fn spawn() -> (Actors, ActorId) {
    let mut actors = Actors::new();
    let model = actors.add_model(&arm());
    let actor = actors.spawn(model).unwrap();
    (actors, actor)
}

fn hand(actors: &mut Actors, actor: ActorId) -> DVec3 {
    DMat4::from_cols_array(&actors.node_transforms(actor).unwrap()[1])
        .w_axis
        .truncate()
}

#[test]
fn a_blend_mixes_each_node_about_its_parent() {
    let (mut actors, actor) = spawn();
    // A quarter turn and a walk of 2, half and half. The arm keeps its length.
    actors
        .blend(
            actor,
            &[
                Track::new(WHIRL, 0.125, 3.0),
                Track::new(WALK, 1.5, 3.0).looped(),
            ],
        )
        .unwrap();
    let side = 2.0 * 0.5_f64.sqrt();
    assert!(hand(&mut actors, actor).distance(DVec3::new(side, 0.0, 1.0 - side)) < 1e-6);
    assert_eq!(actors.playing(actor).unwrap(), None);

    // Three quarters of a turn are a quarter the other way.
    actors
        .blend(
            actor,
            &[Track::new(WHIRL, 0.375, 1.0), Track::new(WHIRL, 0.0, 1.0)],
        )
        .unwrap();
    let before = hand(&mut actors, actor);
    assert!(before.distance(DVec3::new(side, 0.0, side)) < 1e-6);

    let one = Track::new(WALK, 0.0, 1.0);
    let bad = [
        Track::new(9, 0.0, 1.0),
        Track::new(WALK, f64::NAN, 1.0),
        Track::new(WALK, 0.0, -1.0),
        Track::new(WALK, 0.0, f32::NAN),
    ];
    for tracks in bad
        .map(|track| vec![one, track])
        .into_iter()
        .chain([vec![], vec![Track::new(WALK, 0.0, 0.0)]])
    {
        assert!(actors.blend(actor, &tracks).is_err(), "{tracks:?}");
        assert_eq!(hand(&mut actors, actor), before);
    }
}

#[test]
fn a_cross_fade_is_swept() {
    let mut stage = Stage::new(Method::Exact);
    let [arm, target] = arm_and_target(&mut stage, [2.0, 0.0, 3.1]);
    let fade = |weight: f32| {
        [
            Track::new(WALK, 0.0, 1.0 - weight),
            Track::new(WALK, 1.0, weight),
        ]
    };
    stage.blend(arm, &fade(0.0)).unwrap();
    stage.start_motion(arm).unwrap();
    stage.blend(arm, &fade(1.0)).unwrap();
    let impact = stage
        .answer()
        .pair(arm, target)
        .unwrap()
        .impact
        .clone()
        .unwrap();
    assert!((0.749..=0.75).contains(&impact.fraction), "{impact:?}");
}

#[test]
fn a_local_pose_is_relative_to_each_parent() {
    let (mut actors, actor) = spawn();
    let model = actors.model(actor).unwrap();
    assert_eq!(
        [0, 1, 2].map(|node| model.node_parent(node)),
        [None, Some(0), None]
    );
    actors.play(actor, WHIRL, 0.125).unwrap();
    let mut locals = actors.local_pose(actor).unwrap();
    assert!(DVec3::from(locals[1].position).distance(2.0 * DVec3::X) < 1e-6);

    locals[0].scale = [-0.5, 1.0, 1.0];
    locals[1].position = [6.0, 1.0, 0.0];
    actors.set_local_pose(actor, &locals).unwrap();
    let moved = DVec3::new(0.0, 1.0, 3.0);
    assert!(hand(&mut actors, actor).distance(moved) < 1e-5);
    let again = actors.local_pose(actor).unwrap();
    actors.set_local_pose(actor, &again).unwrap();
    assert!(hand(&mut actors, actor).distance(moved) < 1e-5);

    assert!(actors.set_local_pose(actor, &locals[..1]).is_err());
    locals[1].rotation = [0.0; 4];
    assert!(actors.set_local_pose(actor, &locals).is_err());
    assert!(hand(&mut actors, actor).distance(moved) < 1e-5);
}
