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
use crate::places::{Places, note_places};
use crate::rig::{Riggings, outdate_models, rig_colliders};
use crate::snapshot::{Poses, Snapshot};
use crate::worker::{Findings, Worker};

/// One being tested and one waiting keep the thread busy. More would only make the answers later.
const MOST_UNANSWERED: usize = 2;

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
    /// In `PreUpdate`: writes the messages and [`Collisions`] of the tests that have finished.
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
            .insert_resource(Link {
                snapshots: to_worker,
                findings: SyncCell::new(from_worker),
                arrived: VecDeque::new(),
                unanswered: 0,
                thread: None,
            })
            .add_message::<CollisionBegan>()
            .add_message::<CollisionEnded>()
            .add_message::<CollisionChanged>()
            .add_message::<CastAnswered>()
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

#[derive(Resource)]
struct Link {
    snapshots: Sender<Snapshot>,
    findings: SyncCell<Receiver<Findings>>,
    arrived: VecDeque<Findings>,
    /// Snapshots whose findings the game has not been given.
    unanswered: usize,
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

/// While the thread is behind, frames go untested and casts wait. Sweeps cover the gap.
fn submit(
    mut commands: Commands,
    mut link: ResMut<Link>,
    mut casts: ResMut<Casts>,
    poses: Poses,
    time: Res<Time>,
) {
    // Skipping a frame also works off an answer that is queued, which would delay all later ones.
    if link.unanswered >= MOST_UNANSWERED || !link.arrived.is_empty() {
        return;
    }
    let snapshot = Snapshot {
        posed_at: time.elapsed(),
        bodies: poses.bodies(),
        casts: take(&mut casts.waiting),
    };
    // If the thread is gone, `receive` says so.
    let _ = link.snapshots.send(snapshot);
    link.unanswered += 1;
    for entity in &poses.teleported {
        commands.entity(entity).try_remove::<Teleported>();
    }
}

/// It takes one answer a frame at most. With two, a game could not tell which came first of a pair's
/// end and its beginning, and `Collisions` would skip a brief touch.
fn receive(
    mut link: ResMut<Link>,
    mut collisions: ResMut<Collisions>,
    mut began: MessageWriter<CollisionBegan>,
    mut ended: MessageWriter<CollisionEnded>,
    mut changed: MessageWriter<CollisionChanged>,
    mut casts: MessageWriter<CastAnswered>,
    mut faults: MessageWriter<Fault>,
) -> Result {
    loop {
        match link.findings.get().try_recv() {
            Ok(findings) => link.arrived.push_back(findings),
            Err(TryRecvError::Empty) => break,
            Err(TryRecvError::Disconnected) => return Err("occlide's thread has panicked".into()),
        }
    }
    let Some(findings) = link.arrived.pop_front() else {
        return Ok(());
    };
    link.unanswered -= 1;
    if let Some(latest) = findings.collisions {
        *collisions = latest;
    }
    changed.write_batch(findings.ended.iter().copied().map(CollisionChanged::Ended));
    changed.write_batch(findings.began.iter().cloned().map(CollisionChanged::Began));
    ended.write_batch(findings.ended);
    began.write_batch(findings.began);
    casts.write_batch(findings.casts);
    faults.write_batch(findings.faults);
    Ok(())
}

#[cfg(test)]
mod tests {
    use bevy::mesh::MeshPlugin;

    use super::*;
    use crate::{Cast, CastResult};

    /// A system that waited for the device would hang here, since nothing answers at first.
    #[test]
    fn frames_go_on_while_the_device_does_not_answer() {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin));
        app.add_plugins((AssetPlugin::default(), MeshPlugin));
        let worker = OcclidePlugin::default().install(&mut app);
        let world = app.world_mut();
        let cube = world.add_asset(Mesh::from(Cuboid::default()));
        let cube = world.spawn((Mesh3d(cube), Collider::default())).id();
        let cast = |app: &mut App| {
            let ray = Cast::ray(Vec3::X, Vec3::ZERO);
            app.world_mut().resource_mut::<Casts>().cast(ray)
        };
        let has_model = |app: &App| app.world().resource::<Riggings>()[&cube].rig.is_some();
        let mut ids = Vec::new();
        while ids.len() < 100 || !has_model(&app) {
            ids.push(cast(&mut app));
            app.update();
        }
        assert_eq!(app.world().resource::<Link>().unanswered, MOST_UNANSWERED);
        assert_eq!(app.world().resource::<Collisions>().posed_at(), None);

        app.world_mut().resource_mut::<Link>().start(worker);
        let mut answers = Vec::new();
        while answers.len() < ids.len() {
            app.update();
            let mut messages = app.world_mut().resource_mut::<Messages<CastAnswered>>();
            answers.extend(messages.drain());
        }
        assert!(answers.iter().map(|answer| answer.id).eq(ids));
        let last = answers.last().unwrap().result;
        assert!(matches!(last, CastResult::Hit(hit) if hit.collider == cube));
    }
}
