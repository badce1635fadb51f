//! The two characters, animated by Bevy alone. All that occlide needs of them is a `Collider`.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_occlide::Collider;

pub const ARENA_RADIUS: f32 = 2.0;
/// In metres a second.
const PACE: f32 = 1.3;
const CROSSFADE: Duration = Duration::from_millis(200);

#[derive(Component)]
pub struct Knight;

#[derive(Component)]
pub struct Dragon;

#[derive(Component)]
pub struct Sword;

/// Each is its node in the animation graph.
#[derive(Clone, Copy, PartialEq)]
enum Clip {
    Idle = 1,
    Walk,
    Attack,
}

#[derive(Component)]
pub struct Fighter {
    pub heading: Vec3,
    pub wants_to_attack: bool,
    /// A blade stays in its victim for several frames, but an attack counts once.
    pub has_struck: bool,
    playing: Option<Clip>,
    graph: Handle<AnimationGraph>,
    player: Option<Entity>,
}

impl Fighter {
    pub fn is_attacking(&self) -> bool {
        self.playing == Some(Clip::Attack)
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, act)
        .add_observer(equip);
}

fn spawn(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    let mut fighter = |file: &'static str, x: f32| {
        // Both files have their idle, walk and attack at these indices.
        let clips =
            [1, 2, 3].map(|clip| assets.load(GltfAssetLabel::Animation(clip).from_asset(file)));
        let fighter = Fighter {
            heading: Vec3::ZERO,
            wants_to_attack: false,
            has_struck: false,
            playing: None,
            graph: graphs.add(AnimationGraph::from_clips(clips).0),
            player: None,
        };
        let facing = Quat::from_rotation_y(-x.signum() * FRAC_PI_2);
        (
            fighter,
            WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(file))),
            Transform::from_xyz(x, 0.0, 0.0).with_rotation(facing),
        )
    };
    commands.spawn((
        Knight,
        fighter("knight.glb", -1.6),
        Collider::default().with_depth(),
    ));
    commands.spawn((Dragon, fighter("dragon.glb", 0.6), Collider::default()));
}

fn equip(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    mut fighters: Query<&mut Fighter>,
    children: Query<&Children>,
    nodes: Query<(&Name, Has<AnimationPlayer>)>,
) -> Result {
    let mut fighter = fighters.get_mut(ready.entity)?;
    for node in children.iter_descendants(ready.entity) {
        match nodes.get(node) {
            Ok((_, true)) => {
                let graph = AnimationGraphHandle(fighter.graph.clone());
                (commands.entity(node)).insert((graph, AnimationTransitions::new()));
                fighter.player = Some(node);
            }
            // The sword is a body of its own, and swept, since it can cross a neck between two frames.
            Ok((name, _)) if name.as_str() == "Sword" => {
                (commands.entity(node)).insert((Sword, Collider::default().swept()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn act(
    time: Res<Time>,
    mut fighters: Query<(&mut Fighter, &mut Transform)>,
    mut players: Query<(&mut AnimationPlayer, &mut AnimationTransitions)>,
) {
    for (mut fighter, mut place) in &mut fighters {
        let Some(Ok((mut player, mut transitions))) =
            fighter.player.map(|one| players.get_mut(one))
        else {
            continue;
        };
        let node = |clip: Clip| AnimationNodeIndex::new(clip as usize);
        let attack = player.animation(node(Clip::Attack));
        if fighter.is_attacking() && attack.is_some_and(|attack| !attack.is_finished()) {
            continue;
        }
        let clip = match fighter.heading.try_normalize() {
            _ if fighter.wants_to_attack && !fighter.is_attacking() => Clip::Attack,
            Some(heading) if !fighter.wants_to_attack => {
                let (seconds, facing) = (time.delta_secs(), heading.x.atan2(heading.z));
                (place.rotation).smooth_nudge(&Quat::from_rotation_y(facing), 12.0, seconds);
                let next = place.translation + heading * PACE * seconds;
                place.translation = next.clamp_length_max(ARENA_RADIUS);
                Clip::Walk
            }
            _ => Clip::Idle,
        };
        if fighter.playing.replace(clip) != Some(clip) {
            fighter.has_struck = false;
            let playing = transitions.play(&mut player, node(clip), CROSSFADE);
            if clip != Clip::Attack {
                playing.repeat();
            }
        }
    }
}
