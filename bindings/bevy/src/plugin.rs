//! The plugin, and the two systems that talk to its thread without ever waiting for it.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;

use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::transform::TransformSystems;

use crate::answers::{CastAnswered, CollisionBegan, CollisionChanged, CollisionEnded, Fault};
use crate::cast::Casts;
use crate::collider::{Collider, Intangible, Teleported};
use crate::collisions::Collisions;
use crate::models::Models;
use crate::outlets::{Outlets, StandingCastAnswered};
use crate::places::{Places, note_places};
use crate::rig::{Riggings, outdate_models, rig_colliders};
use crate::separation::{SeparationAnswered, Separations};
use crate::snapshot::{Poses, Snapshot, Test};
use crate::tester::Findings;
use crate::worker::Worker;

/// One being tested and one waiting keep the thread busy. More would only make the answers later.
const MOST_UNANSWERED: usize = 2;
/// While the thread is behind, the poses of so many frames may wait for it with their casts.
const MOST_KEPT: usize = 32;

/// Tests every [`Collider`]. It needs Bevy's time, transform, asset and mesh plugins, and no renderer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OcclidePlugin {
    /// Which Vulkan device it opens, and whether with validation.
    pub config: occlide::Config,
    /// How each frame is tested.
    pub settings: occlide::Settings,
}

/// Where the plugin's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OcclideSystems {
    /// In `PreUpdate`: writes the messages and [`Collisions`] of the tests that have finished, and triggers observers.
    Receive,
    /// In `PostUpdate`, before the animations: finds each collider's meshes.
    Gather,
    /// In `PostUpdate`, after transforms are propagated: hands the poses and casts over.
    Submit,
}

impl Plugin for OcclidePlugin {
    fn build(&self, app: &mut App) {
        let worker = self.install(app);
        app.world_mut().resource_mut::<Link>().start(worker);
    }
}

impl OcclidePlugin {
    /// Sets everything up, but leaves the thread to be started.
    fn install(&self, app: &mut App) -> Worker {
        let ((to_worker, snapshots), (findings, from_worker)) = (channel(), channel());
        app.register_type::<Collider>()
            .register_type::<Intangible>()
            .register_type::<Teleported>()
            .init_resource::<Casts>()
            .init_resource::<Collisions>()
            .init_resource::<Models>()
            .init_resource::<Places>()
            .init_resource::<Riggings>()
            .init_resource::<Separations>()
            .init_resource::<WantsTrails>()
            .insert_resource(Link {
                snapshots: to_worker,
                findings: SyncCell::new(from_worker),
                arrived: VecDeque::new(),
                unanswered: 0,
                kept: 0,
                thread: None,
            })
            .add_message::<CollisionBegan>()
            .add_message::<CollisionEnded>()
            .add_message::<CollisionChanged>()
            .add_message::<CastAnswered>()
            .add_message::<SeparationAnswered>()
            .add_message::<StandingCastAnswered>()
            .add_message::<Fault>()
            .configure_sets(
                PostUpdate,
                (
                    OcclideSystems::Gather.before(AnimationSystems),
                    (OcclideSystems::Submit.after(OcclideSystems::Gather))
                        .after(TransformSystems::Propagate),
                ),
            )
            .add_systems(PreUpdate, receive.in_set(OcclideSystems::Receive))
            .add_systems(PostUpdate, rig_colliders.in_set(OcclideSystems::Gather))
            .add_systems(
                PostUpdate,
                (
                    (outdate_models.after(AssetEventSystems))
                        .after(OcclideSystems::Gather)
                        .before(OcclideSystems::Submit),
                    (note_places, submit).chain().in_set(OcclideSystems::Submit),
                ),
            );
        Worker {
            config: self.config.clone(),
            settings: self.settings.clone(),
            snapshots,
            findings,
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct WantsTrails(pub bool);

#[derive(Resource)]
struct Link {
    snapshots: Sender<Snapshot>,
    findings: SyncCell<Receiver<Findings>>,
    arrived: VecDeque<Findings>,
    /// Tests whose findings the game has not been given.
    unanswered: usize,
    /// The same for the snapshots that have poses for their casts alone.
    kept: usize,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    fn start(&mut self, worker: Worker) {
        self.thread = Some(std::thread::spawn(move || worker.run()));
    }
}

impl Drop for Link {
    /// A driver may crash if the process ends while a thread is inside it.
    fn drop(&mut self) {
        // Dropping the sender ends the worker's loop.
        self.snapshots = channel().0;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// While the thread is behind, frames go untested, and only their casts are answered. Sweeps cover the gap.
fn submit(
    mut commands: Commands,
    mut link: ResMut<Link>,
    mut casts: ResMut<Casts>,
    mut separations: ResMut<Separations>,
    wants_trails: Res<WantsTrails>,
    poses: Poses,
    time: Res<Time>,
) {
    // Skipping a frame also works off an answer that is queued, which would delay all later ones.
    let is_tested = link.unanswered < MOST_UNANSWERED && link.arrived.is_empty();
    if !is_tested && casts.waiting.is_empty() {
        return;
    }
    let has_poses = is_tested || link.kept < MOST_KEPT;
    let snapshot = Snapshot {
        casts: take(&mut casts.waiting),
        bodies: has_poses.then(|| poses.bodies()),
        test: is_tested.then(|| Test {
            posed_at: time.elapsed(),
            standing_casts: casts.standing.clone(),
            separations: take(&mut separations.waiting),
            wants_trails: wants_trails.0,
        }),
    };
    // If the thread is gone, `receive` says so.
    let _ = link.snapshots.send(snapshot);
    if is_tested {
        link.unanswered += 1;
        for entity in &poses.teleported {
            commands.entity(entity).try_remove::<Teleported>();
        }
    } else if has_poses {
        link.kept += 1;
    } else {
        warn_once!("casts are untested: occlide's thread is {MOST_KEPT} frames behind");
    }
}

/// It takes one test a frame at most. With two, a game could not tell which came first of a pair's
/// end and its beginning, and `Collisions` would skip a brief touch.
fn receive(mut link: ResMut<Link>, mut outlets: Outlets) -> Result {
    loop {
        match link.findings.get().try_recv() {
            Ok(findings) => link.arrived.push_back(findings),
            Err(TryRecvError::Empty) => break,
            Err(TryRecvError::Disconnected) => return Err("occlide's thread has panicked".into()),
        }
    }
    let mut has_test = false;
    while let Some(findings) = (link.arrived).pop_front_if(|next| !(has_test && next.had_test)) {
        has_test |= findings.had_test;
        link.unanswered -= usize::from(findings.had_test);
        link.kept -= usize::from(findings.had_poses && !findings.had_test);
        outlets.tell(findings);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy::mesh::MeshPlugin;

    use super::*;
    use crate::{Cast, CastId, CastResult};

    /// An app whose thread starts when it is told to.
    struct Stalled {
        app: App,
        worker: Option<Worker>,
    }

    impl Stalled {
        fn new() -> Self {
            let mut app = App::new();
            app.add_plugins((MinimalPlugins, TransformPlugin));
            app.add_plugins((AssetPlugin::default(), MeshPlugin));
            let worker = Some(OcclidePlugin::default().install(&mut app));
            Self { app, worker }
        }

        /// It returns once the cube has its model.
        fn cube(&mut self, x: f32, collider: Collider) -> Entity {
            let world = self.app.world_mut();
            let mesh = Mesh3d(world.add_asset(Mesh::from(Cuboid::default())));
            let cube = world
                .spawn((mesh, collider, Transform::from_xyz(x, 0.0, 0.0)))
                .id();
            loop {
                self.app.update();
                if self.app.world().resource::<Riggings>()[&cube].rig.is_some() {
                    return cube;
                }
            }
        }

        /// One frame, in which a cube is put somewhere and shot at there.
        fn shoot(&mut self, cube: Entity, x: f32) -> CastId {
            let (world, at) = (self.app.world_mut(), Vec3::X * x);
            world
                .entity_mut(cube)
                .insert(Transform::from_translation(at));
            let id = (world.resource_mut::<Casts>()).cast(Cast::ray(at + Vec3::Z, at));
            self.app.update();
            id
        }

        fn start_and_await<M: Message>(&mut self, count: usize) -> Vec<M> {
            let worker = self.worker.take().unwrap();
            self.app.world_mut().resource_mut::<Link>().start(worker);
            let (mut all, start) = (Vec::new(), std::time::Instant::now());
            while all.len() < count {
                assert!(start.elapsed().as_secs() < 600, "it hangs");
                self.app.update();
                all.extend(self.app.world_mut().resource_mut::<Messages<M>>().drain());
            }
            all
        }
    }

    /// A system that waited for the device would hang here, since nothing answers at first.
    #[test]
    fn while_the_device_does_not_answer_casts_keep_their_poses_or_are_untested() {
        let mut stalled = Stalled::new();
        let cube = stalled.cube(0.0, Collider::default());
        stalled.app.update();
        let ids = Vec::from_iter((0..100).map(|frame| stalled.shoot(cube, 2.0 * frame as f32)));
        let world = stalled.app.world();
        assert_eq!(world.resource::<Link>().unanswered, MOST_UNANSWERED);
        assert_eq!(world.resource::<Collisions>().posed_at(), None);

        let answers = stalled.start_and_await::<CastAnswered>(ids.len());
        assert!(answers.iter().map(|answer| answer.id).eq(ids));
        for (frame, answer) in answers.iter().enumerate() {
            match answer.result {
                CastResult::Hit(hit) => assert!(frame < MOST_KEPT && hit.collider == cube),
                other => assert!(frame >= MOST_KEPT && other == CastResult::Untested),
            }
        }
    }

    #[test]
    fn casts_of_an_untested_frame_each_spare_their_own() {
        let mut stalled = Stalled::new();
        let row = [0.0, 2.0].map(|x| stalled.cube(x, Collider::default()));
        let mut casts = stalled.app.world_mut().resource_mut::<Casts>();
        let shot = Cast::ray(Vec3::NEG_X, Vec3::X * 5.0);
        for spared in 0..=2 {
            casts.cast_sparing(shot, row[..spared].iter().copied());
        }
        casts.cast(shot.through());
        let answers = stalled.start_and_await::<CastAnswered>(4);
        let found = answers.iter().map(|answer| match answer.result {
            CastResult::Hit(hit) => (Some(hit.collider), answer.along.len()),
            other => (None, usize::from(other != CastResult::Miss)),
        });
        let [first, second] = row.map(Some);
        assert!(found.eq([(first, 0), (second, 0), (None, 0), (first, 2)]));
    }

    #[test]
    fn a_sweep_covers_the_frames_in_which_only_casts_were_answered() {
        let mut stalled = Stalled::new();
        stalled.cube(0.0, Collider::default());
        let bullet = stalled.cube(-5.0, Collider::default().swept());
        stalled.app.update();
        for x in [-5.0, 5.0, 6.0] {
            stalled.shoot(bullet, x);
        }
        let began = stalled.start_and_await::<CollisionBegan>(1);
        let fraction = began[0].impact.unwrap().fraction;
        assert!((fraction - 4.0 / 11.0).abs() < 1e-2, "{fraction}");
    }
}
