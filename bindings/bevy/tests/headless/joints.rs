//! A body keeps its shape when a joint goes, or when a vertex has none.

use bevy::ecs::entity_disabling::Disabled;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_occlide::{Cast, Collider};

use crate::game::{Game, assert_near};

/// Far from the world's origin, so that a stretch towards that shows.
const STAND: Vec3 = Vec3::new(-50.0, 0.0, 0.0);

/// A unit cube at `STAND`. Its face at +X follows `hand`, and the opposite face follows a shoulder.
struct Arm {
    root: Entity,
    hand: Entity,
}

impl Arm {
    /// It has no collider yet. `weight` is that of each vertex on its one joint.
    fn spawn(game: &mut Game, weight: f32) -> Self {
        let cube = Mesh::from(Cuboid::default());
        let corners = cube.attribute(Mesh::ATTRIBUTE_POSITION).unwrap();
        let corners = corners.as_float3().unwrap().iter();
        let joints = corners.map(|at| [u16::from(at[0] > 0.0), 0, 0, 0]);
        let joints = VertexAttributeValues::Uint16x4(joints.collect());
        let weights = vec![[weight, 0.0, 0.0, 0.0]; 24];
        let cube = cube
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights);
        let root = game.mesh(cube, STAND);

        let world = game.world();
        let wrist = Transform::from_xyz(0.5, 0.0, 0.0);
        let shoulder = world.spawn((Transform::IDENTITY, ChildOf(root))).id();
        let hand = world.spawn((wrist, ChildOf(shoulder))).id();
        let binds = vec![Mat4::IDENTITY, wrist.to_matrix().inverse()];
        let skin = SkinnedMesh {
            inverse_bindposes: world.add_asset(SkinnedMeshInverseBindposes::from(binds)),
            joints: vec![shoulder, hand],
        };
        game.insert(root, skin);
        Self { root, hand }
    }

    /// How far the face at +X is from `STAND`, once the collider has caught up with its entities.
    fn reach(&self, game: &mut Game) -> f32 {
        game.ready(&[self.root]);
        let aim = STAND + Vec3::new(0.0, 0.1, 0.2);
        let hit = game.hit(Cast::ray(aim + Vec3::X * 99.0, aim)).unwrap();
        hit.point.x - STAND.x
    }
}

/// A game's own way to disable an entity.
#[derive(Component)]
struct Pooled;

#[test]
fn a_joint_that_is_despawned_or_disabled_stays_where_it_was_last_drawn() {
    let losses: [fn(EntityWorldMut); 3] = [
        |hand| hand.despawn(),
        |mut hand| _ = hand.insert(Disabled),
        |mut hand| _ = hand.insert(Pooled),
    ];
    let mut game = Game::new();
    game.world().register_disabling_component::<Pooled>();
    for lose in losses {
        let arm = Arm::spawn(&mut game, 1.0);
        game.insert(arm.root, Collider::default());
        assert_near(arm.reach(&mut game), 0.5, 1e-4);
        // The last place counts, even if its frame went untested.
        for x in [1.0, 1.2, 1.4, 1.6, 1.8, 2.0] {
            game.place(arm.hand, Vec3::X * x);
            game.app.update();
        }
        lose(game.world().entity_mut(arm.hand));
        assert_near(arm.reach(&mut game), 2.0, 1e-4);

        // It outlasts the model, and does not move with the body.
        let badge = game.mesh(Cuboid::from_length(0.1), Vec3::Y);
        game.insert(badge, ChildOf(arm.root));
        game.place(arm.root, STAND - Vec3::X);
        assert_near(arm.reach(&mut game), 2.0, 1e-4);
        game.world().despawn(arm.root);
    }
}

#[test]
fn a_joint_that_went_before_the_collider_came_has_its_bind_pose() {
    let mut game = Game::new();
    let arm = Arm::spawn(&mut game, 1.0);
    game.world().despawn(arm.hand);
    game.insert(arm.root, Collider::default());
    assert_near(arm.reach(&mut game), 0.5, 1e-4);
}

#[test]
fn a_disabled_joint_keeps_what_it_carries_and_moves_again_once_enabled() {
    let mut game = Game::new();
    let arm = Arm::spawn(&mut game, 1.0);
    game.insert(arm.root, Collider::default());
    let glove = game.mesh(Cuboid::from_length(0.6), Vec3::ZERO);
    let sword = game.cube(0.2, Vec3::Y * 0.5, Collider::default());
    for carried in [glove, sword] {
        game.insert(carried, ChildOf(arm.hand));
    }
    game.ready(&[arm.root, sword]);

    game.insert(arm.hand, Disabled);
    assert_near(arm.reach(&mut game), 0.8, 1e-4);
    assert!(!game.touches(arm.root, sword));
    game.world().entity_mut(arm.hand).remove::<Disabled>();
    game.place(arm.hand, Vec3::X);
    assert_near(arm.reach(&mut game), 1.3, 1e-4);
}

#[test]
fn the_meshes_of_a_disabled_collider_do_not_join_its_carrier() {
    let mut game = Game::new();
    let hero = game.cube(1.0, Vec3::ZERO, Collider::default());
    let sword = (Collider::default(), ChildOf(hero));
    let sword = game.world().spawn(sword).id();
    let blade = game.mesh(Cuboid::default(), Vec3::X * 3.0);
    game.insert(blade, ChildOf(sword));
    game.ready(&[hero, sword]);
    game.insert(sword, Disabled);
    game.ready(&[hero]);
    assert_eq!(game.hit(Cast::ray(Vec3::X * 9.0, Vec3::X)), None);
}

#[test]
fn a_vertex_without_weight_follows_its_first_joint_as_in_the_command() {
    let mut game = Game::new();
    let arm = Arm::spawn(&mut game, 0.0);
    game.insert(arm.root, Collider::default());
    game.place(arm.hand, Vec3::X * 2.0);
    assert_near(arm.reach(&mut game), 2.0, 1e-4);
}
