//! What cannot be tested is reported once, never passed off as a miss, and spares the rest.

use bevy::prelude::*;
use bevy_occlide::occlide::{ErrorKind, Method};
use bevy_occlide::{Cast, CastResult, Collider, OcclidePlugin};

use crate::animation::skinned_cube;
use crate::game::{Game, hit_of};

/// Takes the one fault that there is, after some more frames in which it might have been repeated.
#[track_caller]
fn assert_fault(game: &mut Game, collider: Option<Entity>, words: &str) {
    game.until(|game| !game.faults.is_empty());
    game.settle();
    game.settle();
    let faults = std::mem::take(&mut game.faults);
    assert_eq!(faults.len(), 1, "{faults:?}");
    assert_eq!(faults[0].collider, collider);
    assert!(faults[0].error.to_string().contains(words), "{faults:?}");
}

#[test]
fn without_a_device_the_game_runs_and_casts_are_untested() {
    let mut plugin = OcclidePlugin::default();
    plugin.config.device = Some("no such card".into());
    let mut game = Game::with(plugin);
    let cube = game.cube(1.0, Vec3::ZERO, Collider::default());
    for _ in 0..3 {
        let answers = game.cast_all(&[Cast::ray(Vec3::X, Vec3::ZERO)]);
        assert_eq!(answers[0].result, CastResult::Untested);
    }
    assert!(!game.collisions().is_tested(cube));
    assert_eq!(game.faults[0].error.kind(), ErrorKind::NoDevice);
    assert_fault(&mut game, None, "no such card");
}

#[test]
fn a_bad_pose_or_cast_costs_only_itself() {
    let mut game = Game::new();
    let [one, other, bad] =
        [0.0, 0.3, 0.6].map(|at| game.cube(1.0, Vec3::splat(at), Collider::default()));
    game.ready(&[one, other, bad]);
    for (transform, words) in [
        (Transform::from_xyz(f32::NAN, 0.0, 0.0), "not finite"),
        (Transform::from_scale(Vec3::splat(1e12)), "limit"),
    ] {
        game.insert(bad, transform);
        assert_fault(&mut game, Some(bad), words);
        assert!(game.touches(one, other) && !game.collisions().is_tested(bad));
        game.place(bad, Vec3::splat(0.6));
        assert!(game.touches(one, bad));
    }

    let answers =
        game.cast_all(&[Vec3::NAN, Vec3::X * -5.0].map(|from| Cast::ray(from, Vec3::ZERO)));
    assert_eq!(answers[0].result, CastResult::Untested);
    assert_eq!(hit_of(&answers[1]).unwrap().collider, one);
    assert_fault(&mut game, None, "finite ends");
}

#[test]
fn a_bad_mesh_is_named_and_its_collider_recovers_without_it() {
    let mut game = Game::new();
    let root = game.cube(1.0, Vec3::ZERO, Collider::default());
    let mut extracted = Mesh::from(Cuboid::default());
    extracted.take_gpu_data().unwrap();
    let extracted = game.mesh(extracted, Vec3::ZERO);
    let past_its_skin = skinned_cube(&mut game, 1, (root, Mat4::IDENTITY));
    for (mesh, words) in [
        (extracted, "\"cape\": its data is gone"),
        (
            past_its_skin,
            "\"cape\": vertex 0 has joint 1, but its skin has 1 joints",
        ),
    ] {
        game.insert(mesh, (Name::new("cape"), ChildOf(root)));
        assert_fault(&mut game, Some(root), words);
        assert!(!game.collisions().is_tested(root));
        game.world().despawn(mesh);
        game.ready(&[root]);
    }
}

#[test]
fn a_sweep_that_is_refused_leaves_the_frame_its_other_answers() {
    let mut plugin = OcclidePlugin::default();
    plugin.settings.method = Method::Fitted;
    let mut game = Game::with(plugin);
    let one = game.cube(1.0, Vec3::ZERO, Collider::default());
    let other = game.cube(1.0, Vec3::X * 5.0, Collider::default());
    game.ready(&[one, other]);
    game.insert(other, Collider::default().swept());
    game.place(other, Vec3::splat(0.4));
    assert_fault(&mut game, Some(other), "only the method exact");
    assert!(game.touches(one, other));

    game.insert(one, Collider::default().with_depth());
    assert_fault(&mut game, Some(one), "only the method exact");
    assert!(game.touches(one, other));
}
