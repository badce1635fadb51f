//! Each collider hears of its own collisions, from its own side, and casts can spare it.

use bevy::prelude::*;
use bevy_occlide::{Cast, Casts, Collider, TouchBegan, TouchEnded};

use crate::game::{Game, assert_near, hit_of};

#[derive(Component, Default)]
struct Heard(Vec<TouchBegan>, Vec<TouchEnded>);

fn listen(game: &mut Game, collider: Entity) {
    (game.world().entity_mut(collider).insert(Heard::default()))
        .observe(|began: On<TouchBegan>, mut all: Query<&mut Heard>| {
            all.get_mut(began.entity).unwrap().0.push(began.clone());
        })
        .observe(|ended: On<TouchEnded>, mut all: Query<&mut Heard>| {
            all.get_mut(ended.entity).unwrap().1.push(*ended);
        });
}

#[test]
fn both_colliders_hear_of_a_collision_from_their_own_sides() {
    let mut game = Game::new();
    let wall = game.cube(1.0, Vec3::ZERO, Collider::default());
    let ball = game.cube(0.4, Vec3::X * 3.0, Collider::default().swept().with_depth());
    let bystander = game.cube(1.0, Vec3::Y * 5.0, Collider::default());
    for collider in [wall, ball, bystander] {
        listen(&mut game, collider);
    }
    game.ready(&[wall, ball, bystander]);
    game.place(ball, Vec3::X * 0.6);
    game.settle();

    for (own, other, outwards) in [(wall, ball, -1.0), (ball, wall, 1.0)] {
        let [began] = &game.app.world().get::<Heard>(own).unwrap().0[..] else {
            panic!();
        };
        let (seen, impact) = (&began.collision, began.collision.impact.unwrap());
        assert_eq!((began.other, seen.colliders), (other, [own, other]));
        assert_eq!([impact.bones, seen.contacts[0].bones], [[own, other]; 2]);
        assert_eq!(impact.spots.unwrap()[0].mesh, own);
        assert_near(impact.normal.x, outwards, 1e-2);
        assert_near(seen.penetration.unwrap().push.x, -outwards, 1e-2);
        assert!(
            game.collisions()
                .of(own)
                .map(|one| one.colliders)
                .eq([[own, other]])
        );
    }
    assert_eq!(game.collisions().of(bystander).count(), 0);
    assert_eq!(
        game.collisions().transform(ball).unwrap().translation(),
        Vec3::X * 0.6
    );

    game.world().despawn(ball);
    game.settle();
    let heard = |collider| game.app.world().get::<Heard>(collider).unwrap();
    assert!(heard(wall).1.iter().map(|ended| ended.other).eq([ball]));
    assert!(heard(bystander).0.is_empty() && heard(bystander).1.is_empty());
}

#[test]
fn a_cast_spares_a_collider_and_what_it_carries() {
    let mut game = Game::new();
    let [shooter, gun, target] =
        [0.0, 2.0, 4.0].map(|x| game.cube(1.0, Vec3::X * x, Collider::default()));
    game.insert(gun, ChildOf(shooter));
    let gone = game.world().spawn_empty().id();
    game.world().despawn(gone);
    game.ready(&[shooter, gun, target]);

    let shot = Cast::ray(Vec3::ZERO, Vec3::X * 9.0);
    for spared in [shooter, gun, gone] {
        game.world()
            .resource_mut::<Casts>()
            .cast_sparing(shot, [spared]);
    }
    game.until(|game| game.answers.len() == 3);
    let victims = game
        .answers
        .iter()
        .map(|answer| hit_of(answer).unwrap().collider);
    assert!(victims.eq([target, shooter, shooter]));
}
