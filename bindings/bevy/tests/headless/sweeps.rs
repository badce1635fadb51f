//! Swept colliders pass through nothing, unless they are teleported.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_occlide::{Collider, Teleported};

use crate::game::{Game, assert_near};

#[test]
fn a_bullet_hits_a_wall_between_two_frames_only_if_it_is_swept() {
    let mut game = Game::new();
    let wall = game.cube(1.0, Vec3::ZERO, Collider::default());
    let bullet = game.cube(0.2, Vec3::X * -5.0, Collider::default());
    game.ready(&[wall, bullet]);
    game.place(bullet, Vec3::X * 5.0);
    game.settle();
    game.insert(bullet, (Collider::default().swept(), Teleported));
    game.place(bullet, Vec3::X * -5.0);
    game.settle();
    assert_eq!(game.began, []);

    game.place(bullet, Vec3::X * 5.0);
    game.until(|game| !game.ended.is_empty());
    let [began] = &game.began[..] else {
        panic!("{:?}", game.began);
    };
    let impact = began.impact.unwrap();
    assert_near(impact.fraction, 0.44, 1e-3);
    assert_near(impact.point.x, -0.5, 5e-3);
    assert_near(
        impact.normal.x,
        [-1.0, 1.0][began.side_of(bullet).unwrap()],
        1e-2,
    );
    assert_eq!(impact.bones, began.colliders);
}

#[test]
fn a_carried_blade_follows_the_arc_of_its_arm_and_not_the_chord() {
    let mut game = Game::new();
    let hero = game.cube(0.2, Vec3::ZERO, Collider::default());
    let arm = game
        .world()
        .spawn((Transform::default(), ChildOf(hero)))
        .id();
    let blade = game.cube(0.1, Vec3::X * 2.0, Collider::default().swept());
    game.insert(blade, ChildOf(arm));
    let [on_arc, on_chord] = [2.0_f32.sqrt(), 1.0]
        .map(|reach| game.cube(0.1, Vec3::new(reach, reach, 0.0), Collider::default()));
    game.ready(&[hero, blade, on_arc, on_chord]);

    game.insert(
        arm,
        Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)),
    );
    game.settle();
    let struck = game.began.iter().map(|one| one.side_of(on_arc).is_some());
    assert!(struck.eq([true]), "{:?}", game.began);
    // The two cubes meet some 3 degrees before the middle of the quarter turn.
    assert_near(game.began[0].impact.unwrap().fraction, 0.46, 0.01);

    // A carrier's jump is its blade's too.
    game.insert(arm, Transform::default());
    game.insert(hero, Teleported);
    game.settle();
    assert_eq!(game.began.len(), 1);
}
