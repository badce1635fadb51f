//! An asset that comes back under its id gives its colliders their new shape.

use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_occlide::{Cast, Collider, OcclideSystems};

use crate::animation::skinned_cube;
use crate::game::{Game, assert_near};

/// Where a collider ends along +X, as soon as it counts as tested.
fn reach(game: &mut Game, collider: Entity) -> f32 {
    game.ready(&[collider]);
    let ray = Cast::ray(Vec3::new(9.0, 0.1, 0.2), Vec3::new(0.0, 0.1, 0.2));
    game.hit(ray).unwrap().point.x
}

#[test]
fn a_mesh_that_is_removed_and_inserted_again_has_its_new_shape() {
    let mut game = Game::new();
    let block = game.cube(1.0, Vec3::ZERO, Collider::default());
    let mesh = game.world().get::<Mesh3d>(block).unwrap().id();
    assert_near(reach(&mut game, block), 0.5, 1e-4);
    for (side, is_tracked, stays_away) in [
        (2.0, true, false),
        (3.0, true, true),
        (4.0, false, false),
        (5.0, false, true),
    ] {
        let mut meshes = game.world().resource_mut::<Assets<Mesh>>();
        if is_tracked {
            meshes.remove(mesh);
        } else {
            meshes.remove_untracked(mesh);
        }
        if stays_away {
            assert_eq!(game.hit(Cast::ray(Vec3::X * 9.0, Vec3::ZERO)), None);
        }
        let mut meshes = game.world().resource_mut::<Assets<Mesh>>();
        (meshes.insert(mesh, Cuboid::from_length(side).into())).unwrap();
        assert_near(reach(&mut game, block), side / 2.0, 1e-4);
    }
}

#[derive(Resource)]
struct Paused;

#[test]
fn a_mesh_that_changes_while_the_plugin_is_paused_has_its_new_shape() {
    let mut game = Game::new();
    let sets = (OcclideSystems::Gather, OcclideSystems::Submit);
    (game.app).configure_sets(PostUpdate, sets.run_if(not(resource_exists::<Paused>)));
    let block = game.cube(1.0, Vec3::ZERO, Collider::default());
    let mesh = game.world().get::<Mesh3d>(block).unwrap().id();
    assert_near(reach(&mut game, block), 0.5, 1e-4);

    game.world().insert_resource(Paused);
    let mut meshes = game.world().resource_mut::<Assets<Mesh>>();
    (meshes.insert(mesh, Cuboid::from_length(2.0).into())).unwrap();
    // Bevy keeps a message for two fixed steps.
    for _ in 0..100 {
        game.app.update();
    }
    game.world().remove_resource::<Paused>();
    assert_near(reach(&mut game, block), 1.0, 1e-4);
}

#[test]
fn bind_poses_that_are_removed_and_inserted_again_move_their_mesh() {
    let mut game = Game::new();
    let joint = game.world().spawn(Transform::default()).id();
    let cube = skinned_cube(&mut game, 0, (joint, Mat4::IDENTITY));
    game.insert(cube, Collider::default());
    assert_near(reach(&mut game, cube), 0.5, 1e-4);

    let skin = game.world().get::<SkinnedMesh>(cube).unwrap();
    let id = skin.inverse_bindposes.id();
    let mut all = (game.world()).resource_mut::<Assets<SkinnedMeshInverseBindposes>>();
    all.remove(id);
    (all.insert(id, vec![Mat4::from_translation(Vec3::X)].into())).unwrap();
    assert_near(reach(&mut game, cube), 1.5, 1e-4);
}
