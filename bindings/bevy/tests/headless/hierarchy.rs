//! Colliders follow their entities and assets as a game changes them.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_occlide::{Cast, Collider, Intangible};

use crate::game::{Game, assert_near, scatter};

fn sorted(mut pair: [Entity; 2]) -> [Entity; 2] {
    pair.sort();
    pair
}

#[test]
fn messages_keep_count_of_cubes_that_move_come_and_go() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut game = Game::new();
    let mut cubes: Vec<(Entity, Vec3)> = Vec::new();
    let (mut touching, mut messages) = (std::collections::BTreeSet::new(), 0);
    for _ in 0..25 {
        let at = scatter(&mut random);
        match (random.usize(..7), random.u8(..4)) {
            (index, _) if index >= cubes.len() => {
                cubes.push((game.cube(1.0, at, Collider::default()), at));
            }
            (index, 0) => drop(game.world().despawn(cubes.swap_remove(index).0)),
            (index, 1) => {
                let cube = cubes.swap_remove(index).0;
                game.world().entity_mut(cube).remove::<Collider>();
            }
            (index, _) => {
                cubes[index].1 = at;
                game.place(cubes[index].0, at);
            }
        }
        game.ready(&Vec::from_iter(cubes.iter().map(|cube| cube.0)));
        messages += game.began.len() + game.ended.len();
        for ended in game.ended.drain(..) {
            assert!(touching.remove(&sorted(ended.colliders)));
        }
        for began in game.began.drain(..) {
            assert!(touching.insert(sorted(began.colliders)));
        }
        let pairs = cubes.iter().flat_map(|a| cubes.iter().map(move |b| (a, b)));
        let expected = pairs.filter(|(a, b)| a.0 < b.0 && (a.1 - b.1).abs().max_element() <= 1.0);
        assert_eq!(touching, expected.map(|(a, b)| [a.0, b.0]).collect());
        assert_eq!(game.collisions().iter().count(), touching.len());
    }
    assert!(messages > 15, "{messages}");
}

#[test]
fn meshes_join_and_leave_a_collider_while_its_other_collisions_go_on() {
    let mut game = Game::new();
    let [hero, floor, target] = [Vec3::ZERO, Vec3::new(0.1, -0.9, 0.1), Vec3::X * 3.0]
        .map(|at| game.cube(1.0, at, Collider::default()));
    game.ready(&[hero, floor, target]);
    let lance = game.mesh(Cuboid::new(2.0, 0.1, 0.1), Vec3::X * 2.0);
    game.insert(lance, ChildOf(hero));
    game.ready(&[hero]);
    let collision = game.collisions().between(hero, target).unwrap();
    let (contact, side) = (collision.contacts[0], collision.side_of(hero).unwrap());
    assert_eq!(
        (contact.bones[side], contact.spots[side].mesh),
        (hero, lance)
    );
    assert_near(contact.spots[side].in_bone.x, 2.5, 1e-4);

    game.insert(lance, Intangible);
    assert!(!game.touches(hero, target));
    game.world().entity_mut(lance).remove::<Intangible>();
    assert!(game.touches(hero, target));

    let hand = game
        .world()
        .spawn((Transform::default(), ChildOf(hero)))
        .id();
    game.insert(lance, ChildOf(hand));
    game.ready(&[hero]);
    let ray = Cast::ray(Vec3::new(1.5, 1.0, 0.0), Vec3::X * 1.5);
    assert_eq!(game.hit(ray).unwrap().bone, hand);

    game.world().despawn(hand);
    assert!(!game.touches(hero, target));
    let with_floor = |pair: [Entity; 2]| pair.contains(&floor);
    assert_eq!(
        game.began
            .iter()
            .filter(|one| with_floor(one.colliders))
            .count(),
        1
    );
    assert!(!game.ended.iter().any(|one| with_floor(one.colliders)));
}

#[test]
fn a_collider_follows_its_mesh_when_that_loads_changes_or_is_swapped() {
    let mut game = Game::new();
    let late = game.world().resource::<Assets<Mesh>>().reserve_handle();
    let block = game
        .world()
        .spawn((Mesh3d(late.clone()), Collider::default()))
        .id();
    let ray = Cast::ray(Vec3::new(9.0, 0.1, 0.2), Vec3::new(0.0, 0.1, 0.2));
    assert_eq!(game.hit(ray), None);
    assert!(!game.collisions().is_tested(block));
    let assert_side = |game: &mut Game, side: f32| {
        // Bevy tells of a changed asset a frame later.
        game.settle();
        game.ready(&[block]);
        assert_near(game.hit(ray).unwrap().point.x, side / 2.0, 1e-4);
    };
    for side in [1.0, 2.0] {
        let mut meshes = game.world().resource_mut::<Assets<Mesh>>();
        meshes
            .insert(&late, Cuboid::from_length(side).into())
            .unwrap();
        assert_side(&mut game, side);
    }
    let other = game.world().add_asset(Mesh::from(Cuboid::from_length(3.0)));
    game.insert(block, Mesh3d(other));
    assert_side(&mut game, 3.0);
    for side in [0.0, 2.0] {
        game.insert(block, Transform::from_scale(Vec3::splat(side)));
        assert_eq!(game.hit(ray).is_some(), side > 0.0);
    }
}

#[test]
fn a_carried_collider_spares_its_carrier_and_layers_filter_pairs_and_casts() {
    let mut game = Game::new();
    let hero = game.cube(1.0, Vec3::ZERO, Collider::default());
    let sword = game.cube(
        0.8,
        Vec3::X * 0.8,
        Collider::default().with_layers(2, u64::MAX),
    );
    let rival = game.cube(1.0, Vec3::X * 1.5, Collider::default());
    game.insert(sword, ChildOf(hero));
    game.ready(&[hero, sword, rival]);
    assert_eq!(game.collisions().iter().count(), 1);
    assert!(game.touches(sword, rival));

    let ray = Cast::ray(Vec3::new(5.0, 0.1, 0.2), Vec3::new(-5.0, 0.1, 0.2));
    let along = game.cast_all(&[ray.through()]).remove(0).along;
    assert!(
        along
            .iter()
            .map(|hit| hit.collider)
            .eq([rival, sword, hero])
    );
    assert_eq!(game.hit(ray.with_mask(2)).unwrap().collider, sword);
    let capsule = Cast::capsule(Vec3::Y * 5.0, Vec3::ZERO, Vec3::Y, 0.1);
    assert_near(game.hit(capsule).unwrap().distance, 3.4, 1e-4);

    game.insert(rival, Collider::default().with_layers(1, 1));
    assert!(!game.touches(sword, rival));
    game.world().entity_mut(sword).remove::<ChildOf>();
    assert!(game.touches(sword, hero));
}

#[test]
fn strips_count_and_lines_and_empty_meshes_do_not() {
    let mut game = Game::new();
    let square = |x: f32| {
        [
            [x, 0.0, 0.0],
            [x + 1.0, 0.0, 0.0],
            [x, 1.0, 0.0],
            [x + 1.0, 1.0, 0.0],
        ]
    };
    let mesh = |topology, positions: &[[f32; 3]]| {
        Mesh::new(topology, RenderAssetUsages::all())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions.to_vec())
    };
    let strips = mesh(
        PrimitiveTopology::TriangleStrip,
        &[square(0.0), square(2.0)].concat(),
    )
    .with_inserted_indices(Indices::U16(vec![0, 1, 2, 3, u16::MAX, 4, 5, 6, 7]));
    let lines = mesh(PrimitiveTopology::LineStrip, &square(4.0));
    let one_triangle = mesh(PrimitiveTopology::TriangleList, &square(6.0));
    let root = game.world().spawn(Collider::default()).id();
    for mesh in [
        strips,
        lines,
        one_triangle,
        mesh(PrimitiveTopology::TriangleList, &[]),
    ] {
        let child = game.mesh(mesh, Vec3::ZERO);
        game.insert(child, ChildOf(root));
    }
    game.ready(&[root]);
    let hits = [0.2, 0.8, 1.5, 2.2, 2.8, 4.2, 6.2, 6.8].map(|x| {
        game.hit(Cast::ray(Vec3::new(x, 0.5, 1.0), Vec3::new(x, 0.5, -1.0)))
            .is_some()
    });
    assert_eq!(hits, [true, true, false, true, true, false, true, false]);
}
