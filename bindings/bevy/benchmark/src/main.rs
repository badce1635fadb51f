//! What the plugin's systems take of a frame with a crowd of walking knights, beside what Bevy's own animation takes.
//!
//!     cargo run --release -p bevy_occlide_benchmark [-- KNIGHTS]

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use bevy::animation::AnimationPlugin;
use bevy::app::AnimationSystems;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_occlide::{Collider, Collisions, Fault, OcclidePlugin, OcclideSystems};

const FRAMES: usize = 200;
const SPACING: f32 = 0.9;
/// The thread has answered by then. So every frame is tested, and no system shares a core with a software driver.
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Resource, Default)]
struct Times(BTreeMap<&'static str, (Option<Instant>, Vec<Duration>)>);

fn main() -> Result {
    let count: usize = std::env::args()
        .nth(1)
        .map_or(Ok(100), |text| text.parse())?;
    let mut app = app();
    let knights = spawn_knights(&mut app, count);
    let is_ready = |app: &App| {
        let collisions = app.world().resource::<Collisions>();
        knights.iter().all(|&knight| collisions.is_tested(knight))
    };
    while !is_ready(&app) {
        step(&mut app)?;
    }
    for _ in 0..20 {
        step(&mut app)?;
    }
    app.insert_resource(Times::default());
    let (mut answered, mut touching) = (0, 0);
    for _ in 0..FRAMES {
        let before = app.world().resource::<Collisions>().posed_at();
        step(&mut app)?;
        let collisions = app.world().resource::<Collisions>();
        answered += usize::from(collisions.posed_at() != before);
        touching += collisions.iter().count();
    }

    println!(
        "{count} knights, {} pairs in touch, {answered} of {FRAMES} frames tested",
        touching / FRAMES
    );
    let mut sums = [0.0; 2];
    for (name, (_, times)) in &mut app.world_mut().resource_mut::<Times>().0 {
        times.sort();
        let median = times[times.len() / 2].as_secs_f64() * 1e3;
        sums[usize::from(name.starts_with("bevy"))] += median;
        println!("{name:<20}{median:.3} ms");
    }
    println!(
        "occlide takes {:.3} ms, which is {:.2} times Bevy's {:.3} ms",
        sums[0],
        sums[0] / sums[1],
        sums[1]
    );
    Ok(())
}

fn step(app: &mut App) -> Result {
    app.update();
    sleep(PAUSE);
    let fault = app
        .world_mut()
        .resource_mut::<Messages<Fault>>()
        .drain()
        .next();
    fault.map_or(Ok(()), |fault| Err(fault.error.into()))
}

fn app() -> App {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../../assets").into(),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .add_plugins((WorldSerializationPlugin, ImagePlugin::default(), MeshPlugin))
        .add_plugins((
            GltfPlugin::default(),
            AnimationPlugin,
            OcclidePlugin::default(),
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 60,
        ))
        .init_resource::<Times>();
    time_in_turn(
        &mut app,
        PreUpdate,
        &[("occlide: receive", OcclideSystems::Receive.intern())],
    );
    time_in_turn(
        &mut app,
        PostUpdate,
        &[
            ("occlide: gather", OcclideSystems::Gather.intern()),
            ("bevy: animation", AnimationSystems.intern()),
            ("bevy: transforms", TransformSystems::Propagate.intern()),
            ("occlide: submit", OcclideSystems::Submit.intern()),
        ],
    );
    app.finish();
    app.cleanup();
    app
}

type Timed = (&'static str, bevy::ecs::schedule::InternedSystemSet);

/// Runs the sets one after another on the main thread, each between two readings of the clock.
fn time_in_turn(app: &mut App, schedule: impl ScheduleLabel, sets: &[Timed]) {
    app.edit_schedule(schedule, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
        for (index, &(name, set)) in sets.iter().enumerate() {
            let start = move |mut times: ResMut<Times>| {
                times.0.entry(name).or_default().0 = Some(Instant::now());
            };
            let stop = move |mut times: ResMut<Times>| {
                let (started, all) = times.0.entry(name).or_default();
                all.extend(started.map(|started| started.elapsed()));
            };
            let (mut start, mut stop) = (start.before(set), stop.after(set));
            if let Some(&(_, earlier)) = sets[..index].last() {
                start = start.after(earlier);
            }
            if let Some(&(_, later)) = sets.get(index + 1) {
                stop = stop.before(later);
            }
            schedule.add_systems((start, stop));
        }
    });
}

fn spawn_knights(app: &mut App, count: usize) -> Vec<Entity> {
    let server = app.world().resource::<AssetServer>().clone();
    let scene = server.load(GltfAssetLabel::Scene(0).from_asset("knight.glb"));
    let walk = server.load(GltfAssetLabel::Animation(2).from_asset("knight.glb"));
    let (graph, node) = AnimationGraph::from_clip(walk);
    let graph = app.world_mut().add_asset(graph);
    app.add_systems(
        Update,
        move |mut commands: Commands,
              mut players: Query<(Entity, &mut AnimationPlayer), Added<AnimationPlayer>>| {
            for (index, (entity, mut player)) in players.iter_mut().enumerate() {
                player
                    .play(node)
                    .repeat()
                    .set_seek_time(index as f32 * 0.37 % 1.0);
                commands
                    .entity(entity)
                    .insert(AnimationGraphHandle(graph.clone()));
            }
        },
    );
    let side = count.isqrt().max(1);
    Vec::from_iter((0..count).map(|index| {
        let [x, z] = [index % side, index / side].map(|place| place as f32 * SPACING);
        let knight = (
            WorldAssetRoot(scene.clone()),
            Transform::from_xyz(x, 0.0, z),
            Collider::default(),
        );
        app.world_mut().spawn(knight).id()
    }))
}
