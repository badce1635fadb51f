//! A knight against a dragon. Every blow and dart lands on the posed mesh, and leaves a mark on its bone.
//!
//! WASD walks, Space swings the sword, G switches the gizmos, and a click on a fighter throws a dart.
//! The knight fights by himself until you press a key. With a file's name as its argument,
//! the game saves a picture after the first blows, and ends.

mod combat;
mod fighter;

use std::time::Duration;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_occlide::{
    Collisions, Fault, OcclideGizmos, OcclideGizmosPlugin, OcclidePickingPlugin, OcclidePlugin,
};

use crate::combat::Score;
use crate::fighter::{Dragon, Fighter, Knight};

fn main() -> AppExit {
    let mut assets = AssetPlugin::default();
    if std::env::var_os("BEVY_ASSET_ROOT").is_none() {
        assets.file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets").into();
    }
    let window = WindowPlugin {
        primary_window: Some(Window {
            resolution: (960, 540).into(),
            ..default()
        }),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(assets).set(window))
        .add_plugins(OcclidePlugin::default())
        .add_plugins((OcclidePickingPlugin::default(), OcclideGizmosPlugin))
        .add_plugins((fighter::plugin, combat::plugin))
        .insert_resource(ClearColor(Color::srgb(0.08, 0.09, 0.13)))
        .add_systems(Startup, build_arena)
        .add_systems(Update, (walk_and_swing, swipe, switch_gizmos, show_score))
        .add_systems(Update, give_up.run_if(on_message::<Fault>));
    if let Some(file) = std::env::args_os().nth(1) {
        // A fixed step plays the same fight on a slow machine.
        let step = TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 15);
        let is_time = |score: Res<Score>, mut was: Local<bool>| {
            score.blows >= 2 && score.darts >= 3 && !std::mem::replace(&mut *was, true)
        };
        let photograph = move |mut commands: Commands| {
            (commands.spawn(Screenshot::primary_window()))
                .observe(save_to_disk(file.clone()))
                .observe(|_: On<ScreenshotCaptured>, mut commands: Commands| {
                    commands.write_message(AppExit::Success);
                });
        };
        (app.insert_resource(step)).add_systems(Update, photograph.run_if(is_time));
    }
    app.run()
}

fn build_arena(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Camera3d::default(),
        // The default needs Bevy's lookup tables, which this build leaves out.
        Tonemapping::SomewhatBoringDisplayTransform,
        AmbientLight {
            brightness: 500.0,
            ..default()
        },
        Transform::from_xyz(0.0, 2.0, 3.9).looking_at(Vec3::Y * 0.8, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight {
            illuminance: 4000.0,
            ..default()
        },
        Transform::from_xyz(-2.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Mesh3d(
            meshes.add(
                Cylinder::new(fighter::ARENA_RADIUS + 0.5, 0.2)
                    .mesh()
                    .resolution(64),
            ),
        ),
        MeshMaterial3d(materials.add(Color::srgb(0.3, 0.28, 0.26))),
        Transform::from_xyz(0.0, -0.1, 0.0),
    ));
}

fn walk_and_swing(
    keys: Res<ButtonInput<KeyCode>>,
    collisions: Res<Collisions>,
    knight: Single<(&mut Fighter, &Transform), With<Knight>>,
    dragon: Single<(Entity, &Transform), With<Dragon>>,
    mut score: ResMut<Score>,
) {
    let ((mut knight, place), (dragon, lair)) = (knight.into_inner(), *dragon);
    score.is_played |= keys.get_just_pressed().len() > 0;
    if score.is_played {
        let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
        let [x, z] = [
            axis(KeyCode::KeyA, KeyCode::KeyD),
            axis(KeyCode::KeyW, KeyCode::KeyS),
        ];
        knight.heading = Vec3::new(x, 0.0, z);
        knight.wants_to_attack = keys.pressed(KeyCode::Space);
    } else if collisions.is_tested(dragon) {
        let way = lair.translation - place.translation;
        knight.wants_to_attack = way.length() < 1.6;
        knight.heading = way;
    }
}

/// The dragon swings its tail every few seconds, if the knight is near.
fn swipe(
    time: Res<Time>,
    dragon: Single<(&mut Fighter, &Transform), With<Dragon>>,
    knight: Single<&Transform, With<Knight>>,
    mut waited: Local<f32>,
) {
    let (mut dragon, place) = dragon.into_inner();
    if place.translation.distance(knight.translation) < 2.2 {
        *waited += time.delta_secs();
    }
    dragon.wants_to_attack = *waited > 4.0;
    if dragon.is_attacking() {
        *waited = 0.0;
    }
}

fn switch_gizmos(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>) {
    if keys.just_pressed(KeyCode::KeyG) {
        store.config_mut::<OcclideGizmos>().0.enabled ^= true;
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    let Score {
        blows,
        darts,
        swipes,
        ..
    } = *score;
    let title = format!(
        "{blows} blows and {darts} darts landed, {swipes} swipes taken. WASD walks, Space swings, a click throws, G for gizmos."
    );
    if window.title != title {
        window.title = title;
    }
}

/// The plugin has logged the cause.
fn give_up(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::error());
}
