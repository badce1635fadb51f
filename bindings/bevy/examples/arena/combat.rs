//! The part to take into a game: what it does with occlide's answers.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_occlide::{
    Cast, CastAnswered, CastResult, Casts, Collider, CollisionBegan, Collisions, Intangible, Spot,
};

use crate::fighter::{Dragon, Fighter, Knight, Sword};

const MOST_MARKS: usize = 60;

#[derive(Resource, Default)]
pub struct Score {
    pub blows: u32,
    pub darts: u32,
    pub swipes: u32,
    /// Whether a person has taken over.
    pub is_played: bool,
}

/// A blow, a dart or a swipe has landed.
#[derive(Event)]
struct Landed {
    what: &'static str,
    colour: Color,
    bone: Entity,
    spot: Spot,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .add_systems(
            Update,
            (arm_sword, land_blows, bump, throw_darts, land_darts),
        )
        .add_observer(leave_mark);
}

/// The sword meets nothing between attacks. So a blade that already lies against the dragon begins to collide too.
fn arm_sword(
    knight: Single<&Fighter, With<Knight>>,
    mut sword: Single<&mut Collider, With<Sword>>,
) {
    let is_armed = knight.is_attacking() && !knight.has_struck;
    sword.mask = if is_armed { u64::MAX } else { 0 };
}

/// A sweep says where the blade first touched, even if it has come out again since.
fn land_blows(
    mut commands: Commands,
    mut began: MessageReader<CollisionBegan>,
    mut knight: Single<&mut Fighter, With<Knight>>,
    sword: Single<Entity, With<Sword>>,
    mut score: ResMut<Score>,
) {
    for collision in began.read() {
        let Some((side, impact)) = collision.side_of(*sword).zip(collision.impact) else {
            continue;
        };
        // A blade that starts inside its victim has no first spot, but it may cross the skin now.
        let crossing = collision.contacts.first().map(|one| (one.bones, one.spots));
        let touch = impact.spots.map(|spots| (impact.bones, spots)).or(crossing);
        if let Some((bones, spots)) = touch.filter(|_| !knight.has_struck) {
            knight.has_struck = true;
            score.blows += 1;
            commands.trigger(Landed {
                what: "a blow",
                colour: Color::srgb(1.0, 0.05, 0.05),
                bone: bones[1 - side],
                spot: spots[1 - side],
            });
        }
    }
}

/// The dragon's tail hurts while it swings, and its body pushes the knight out.
fn bump(
    mut commands: Commands,
    collisions: Res<Collisions>,
    knight: Single<(Entity, &mut Transform), With<Knight>>,
    dragon: Single<(Entity, &mut Fighter), With<Dragon>>,
    names: Query<&Name>,
    mut score: ResMut<Score>,
) {
    let ((knight, mut place), (dragon, mut fighter)) = (knight.into_inner(), dragon.into_inner());
    // An answer may stay for several frames, and must push only once.
    let collision = (collisions.between(knight, dragon)).filter(|_| collisions.is_changed());
    let Some((collision, side)) = collision.and_then(|one| Some((one, one.side_of(knight)?)))
    else {
        return;
    };
    if let Some(penetration) = collision.penetration {
        let out = [-penetration.push, penetration.push][side];
        place.translation += out.with_y(0.0) * penetration.depth;
    }
    let is_tail = |bone| names.get(bone).is_ok_and(|name| name.starts_with("tail"));
    let mut contacts = collision.contacts.iter();
    if fighter.is_attacking()
        && !fighter.has_struck
        && let Some(contact) = contacts.find(|contact| is_tail(contact.bones[1 - side]))
    {
        fighter.has_struck = true;
        score.swipes += 1;
        commands.trigger(Landed {
            what: "a swipe",
            colour: Color::srgb(1.0, 0.4, 0.0),
            bone: contact.bones[side],
            spot: contact.spots[side],
        });
    }
}

fn throw_darts(
    time: Res<Time>,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    score: Res<Score>,
    mut casts: ResMut<Casts>,
) {
    let ((camera, eye), now) = (*camera, time.elapsed_secs());
    let aim = if buttons.just_pressed(MouseButton::Left) {
        window.cursor_position()
    } else {
        let is_due = !score.is_played && now % 0.6 < time.delta_secs();
        let about_the_dragon = Vec2::new(0.6, 0.5) + 0.05 * Vec2::from_angle(4.0 * now);
        is_due.then(|| about_the_dragon * window.size())
    };
    if let Some(Ok(ray)) = aim.map(|aim| camera.viewport_to_world(eye, aim)) {
        casts.cast(Cast::ray(ray.origin, ray.get_point(100.0)));
    }
}

fn land_darts(
    mut commands: Commands,
    mut answers: MessageReader<CastAnswered>,
    mut score: ResMut<Score>,
) {
    for answer in answers.read() {
        if let CastResult::Hit(hit) = answer.result {
            score.darts += 1;
            commands.trigger(Landed {
                what: "a dart",
                colour: Color::srgb(1.0, 0.9, 0.1),
                bone: hit.bone,
                spot: hit.spot,
            });
        }
    }
}

/// The bone has moved on since the tested frame, so the mark is placed in the bone's own space.
fn leave_mark(
    landed: On<Landed>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    names: Query<&Name>,
    mut marks: Local<VecDeque<Entity>>,
) -> Result {
    info!("{} on {}", landed.what, names.get(landed.bone)?);
    let mark = commands.spawn((
        ChildOf(landed.bone),
        Transform::from_translation(landed.spot.in_bone),
        Intangible,
        Mesh3d(meshes.add(Sphere::new(0.035).mesh().uv(12, 8))),
        MeshMaterial3d(materials.add(landed.colour)),
    ));
    marks.push_back(mark.id());
    if marks.len() > MOST_MARKS
        && let Some(oldest) = marks.pop_front()
    {
        commands.entity(oldest).despawn();
    }
    Ok(())
}
