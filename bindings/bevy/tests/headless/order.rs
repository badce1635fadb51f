//! A system that does not run in every frame still learns in which order collisions began and ended.

use std::time::Duration;

use bevy::prelude::*;
use bevy_occlide::{Collider, CollisionChanged};

use crate::game::Game;

#[derive(Resource, Default)]
struct Heard(Vec<&'static str>);

fn listen(mut changes: MessageReader<CollisionChanged>, mut heard: ResMut<Heard>) {
    heard.0.extend(changes.read().map(|change| match change {
        CollisionChanged::Began(_) => "began",
        CollisionChanged::Ended(_) => "ended",
    }));
}

/// Runs `FixedUpdate` once, and gives what was heard in it.
fn fixed_step(game: &mut Game) -> Vec<&'static str> {
    assert!(game.world().resource::<Heard>().0.is_empty());
    let fixed = |timestep| Time::<Fixed>::from_duration(timestep);
    (game.world()).insert_resource(fixed(Duration::from_millis(1)));
    game.app.update();
    (game.world()).insert_resource(fixed(Duration::from_secs(3600)));
    std::mem::take(&mut game.world().resource_mut::<Heard>().0)
}

#[test]
fn fixed_update_tells_a_brief_touch_from_a_brief_parting() {
    let mut game = Game::new();
    (game.app)
        .insert_resource(Time::<Fixed>::from_seconds(3600.0))
        .init_resource::<Heard>()
        .add_systems(FixedUpdate, listen);
    let [near, far] = [0.3, 5.0].map(Vec3::splat);
    let [wall, ball] = [Vec3::ZERO, far].map(|at| game.cube(1.0, at, Collider::default()));
    game.ready(&[wall, ball]);
    for (places, expected) in [
        (&[near, far][..], &["began", "ended"][..]),
        (&[near], &["began"]),
        (&[far, near], &["ended", "began"]),
    ] {
        for &place in places {
            game.place(ball, place);
            game.settle();
        }
        assert_eq!(fixed_step(&mut game), expected);
    }
}
