//! The part to take into a game: what it does with occlide's answers.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_occlide::{
    Cast, CastAnswered, CastResult, Casts, Collider, Collisions, Hit, Intangible, Spot, TouchBegan,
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
        .add_systems(Update, (arm_sword, bump, throw_darts, land_darts))
        .add_observer(|sword: On<Add, Sword>, mut commands: Commands| {
            commands.entity(sword.entity).observe(land_blow);
        })
        .add_observer(|fighter: On<Add, Fighter>, mut commands: Commands| {
            commands.entity(fighter.entity).observe(land_click);
        })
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
fn land_blow(
    began: On<TouchBegan>,
    mut commands: Commands,
    mut knight: Single<&mut Fighter, With<Knight>>,
    mut score: ResMut<Score>,
) {
    let Some(impact) = began.collision.impact.filter(|_| !knight.has_struck) else {
        return;
    };
    // A blade that starts inside its victim has no first spot, but it may cross the skin now.
    let crossing = (began.collision.contacts.first()).map(|one| (one.bones, one.spots));
    let touch = impact.spots.map(|spots| (impact.bones, spots)).or(crossing);
    // The observer's own collider comes first.
    if let Some(([_, bone], [_, spot])) = touch {
        knight.has_struck = true;
        score.blows += 1;
        commands.trigger(Landed {
            what: "a blow",
            colour: Color::srgb(1.0, 0.05, 0.05),
            bone,
            spot,
        });
    }
}

/// Bevy's own pointer event, which occlide's backend has told the bone.
fn land_click(click: On<Pointer<Click>>, mut commands: Commands, mut score: ResMut<Score>) {
    if let Some(hit) = click.hit.extra_as::<Hit>() {
        score.darts += 1;
        commands.trigger(Landed {
            what: "a click",
            colour: Color::srgb(0.1, 1.0, 0.3),
            bone: hit.bone,
            spot: hit.spot,
        });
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

/// Until a person takes over, the knight throws a dart now and then. It passes through him and his sword.
fn throw_darts(
    time: Res<Time>,
    knight: Single<(Entity, &Transform), With<Knight>>,
    dragon: Single<&Transform, With<Dragon>>,
    score: Res<Score>,
    mut casts: ResMut<Casts>,
) {
    let ((knight, place), now) = (*knight, time.elapsed_secs());
    if !score.is_played && now % 0.6 < time.delta_secs() {
        let scatter = Vec3::new(0.0, 0.25 * (4.0 * now).sin(), 0.2 + 0.1 * (4.0 * now).cos());
        let [from, to] = [
            place.translation + Vec3::Y * 1.3,
            dragon.translation + Vec3::Y * 0.7,
        ];
        casts.cast_sparing(Cast::ray(from, from.lerp(to + scatter, 2.0)), [knight]);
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
