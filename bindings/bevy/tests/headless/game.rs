//! An app that a test can step, and all that the plugin has told it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use bevy::animation::{AnimationPlugin, AnimationTargetId};
use bevy::asset::UnapprovedPathMode;
use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use bevy_occlide::{
    Cast, CastAnswered, CastResult, Casts, Collider, CollisionBegan, CollisionEnded, Collisions,
    Fault, Hit, OcclidePlugin,
};

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(600);

/// The root of occlide's checkout.
pub fn checkout() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::env::var_os("BEVY_ASSET_ROOT").map_or_else(beside, PathBuf::from)
}

pub fn asset(name: &str) -> PathBuf {
    checkout().join("assets").join(name).canonicalize().unwrap()
}

/// What occlide itself has logged as a warning or worse, which includes the validation layer's messages.
struct Complaints(Mutex<Vec<String>>);
static COMPLAINTS: Complaints = Complaints(Mutex::new(Vec::new()));

impl log::Log for Complaints {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("occlide")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

#[derive(Component)]
struct Rest(Transform);

pub struct Game {
    pub app: App,
    pub began: Vec<CollisionBegan>,
    pub ended: Vec<CollisionEnded>,
    pub answers: Vec<CastAnswered>,
    /// A test that leaves one here fails.
    pub faults: Vec<Fault>,
}

impl Game {
    pub fn new() -> Self {
        Self::with(OcclidePlugin::default())
    }

    pub fn with(plugin: OcclidePlugin) -> Self {
        Self::with_more(plugin, |_| ())
    }

    pub fn with_more(mut plugin: OcclidePlugin, add_more: impl FnOnce(&mut App)) -> Self {
        if log::set_logger(&COMPLAINTS).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        plugin.config.validation = true;
        let assets = AssetPlugin {
            unapproved_path_mode: UnapprovedPathMode::Allow,
            ..default()
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, assets))
            .add_plugins((WorldSerializationPlugin, ImagePlugin::default(), MeshPlugin))
            .add_plugins((GltfPlugin::default(), AnimationPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(1)));
        add_more(&mut app);
        app.finish();
        app.cleanup();
        Self {
            app,
            began: Vec::new(),
            ended: Vec::new(),
            answers: Vec::new(),
            faults: Vec::new(),
        }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn collisions(&self) -> &Collisions {
        self.app.world().resource()
    }

    /// Runs one frame, and then more until the condition holds.
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        fn drain<M: Message>(app: &mut App, into: &mut Vec<M>) {
            into.extend(app.world_mut().resource_mut::<Messages<M>>().drain());
        }
        let start = Instant::now();
        loop {
            self.app.update();
            drain(&mut self.app, &mut self.began);
            drain(&mut self.app, &mut self.ended);
            drain(&mut self.app, &mut self.answers);
            drain(&mut self.app, &mut self.faults);
            if is_done(self) {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "faults: {:?}", self.faults);
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Runs until the world as it is now has been tested.
    pub fn settle(&mut self) {
        let now = self.app.world().resource::<Time>().elapsed();
        self.until(|game| game.collisions().posed_at() > Some(now) || game.has_no_device());
    }

    /// Runs until these colliders have been tested with all the meshes that they have now.
    pub fn ready(&mut self, colliders: &[Entity]) {
        self.settle();
        self.until(|game| {
            assert!(game.faults.is_empty(), "{:?}", game.faults);
            (colliders.iter()).all(|&one| game.collisions().is_tested(one))
        });
    }

    fn has_no_device(&self) -> bool {
        !self.faults.is_empty() && self.collisions().posed_at().is_none()
    }

    pub fn touches(&mut self, one: Entity, other: Entity) -> bool {
        self.settle();
        self.collisions().between(one, other).is_some()
    }

    pub fn cast_all(&mut self, casts: &[Cast]) -> Vec<CastAnswered> {
        let mut queue = self.world().resource_mut::<Casts>();
        let ids = Vec::from_iter(casts.iter().map(|&cast| queue.cast(cast)));
        self.until(|game| game.answers.len() >= ids.len());
        assert!(self.answers.iter().map(|answer| answer.id).eq(ids));
        std::mem::take(&mut self.answers)
    }

    pub fn hit(&mut self, cast: Cast) -> Option<Hit> {
        hit_of(&self.cast_all(&[cast])[0])
    }

    /// A mesh that is not yet part of any collider.
    pub fn mesh(&mut self, mesh: impl Into<Mesh>, at: Vec3) -> Entity {
        let mesh = Mesh3d(self.world().add_asset(mesh.into()));
        (self.world().spawn((mesh, Transform::from_translation(at)))).id()
    }

    pub fn cube(&mut self, side: f32, at: Vec3, collider: Collider) -> Entity {
        let cube = self.mesh(Cuboid::from_length(side), at);
        self.insert(cube, collider);
        cube
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn place(&mut self, entity: Entity, at: Vec3) {
        self.insert(entity, Transform::from_translation(at));
    }

    /// The first scene of a glTF file, with its first `clips` in its graph, once it has been tested.
    pub fn character(&mut self, file: &Path, clips: usize, collider: Collider) -> Entity {
        let server = self.world().resource::<AssetServer>().clone();
        let scene = server.load(GltfAssetLabel::Scene(0).from_asset(file.to_owned()));
        let clip =
            |index| server.load(GltfAssetLabel::Animation(index).from_asset(file.to_owned()));
        let clips: Vec<Handle<AnimationClip>> = (0..clips).map(clip).collect();
        let root = self.world().spawn((WorldAssetRoot(scene), collider)).id();
        self.ready(&[root]);
        self.until(|_| clips.iter().all(|clip| server.is_loaded(clip)));
        let graph = self.world().add_asset(AnimationGraph::from_clips(clips).0);
        for player in self.below::<AnimationPlayer>(root) {
            self.insert(player, AnimationGraphHandle(graph.clone()));
        }
        for node in self.below::<AnimationTargetId>(root) {
            let rest = *self.world().get(node).unwrap();
            self.insert(node, Rest(rest));
        }
        // Bevy takes some frames to learn of the graph.
        self.settle();
        self.settle();
        root
    }

    /// Holds a character in a blend of clips, each with its index, time and weight.
    pub fn pose(&mut self, root: Entity, tracks: &[(u32, f32, f32)]) {
        // Bevy leaves a node that a clip does not move where it was, and the command has it at rest.
        for node in self.below::<Rest>(root) {
            let rest = self.world().get::<Rest>(node).unwrap().0;
            self.insert(node, rest);
        }
        for player in self.below::<AnimationPlayer>(root) {
            let mut player = self.world().get_mut::<AnimationPlayer>(player).unwrap();
            player.stop_all();
            for &(clip, seconds, weight) in tracks {
                let playing = player.start((clip + 1).into());
                playing.set_seek_time(seconds).set_weight(weight).pause();
            }
        }
    }

    pub fn below<C: Component>(&self, root: Entity) -> Vec<Entity> {
        let (world, mut all, mut next) = (self.app.world(), vec![root], 0);
        while let Some(&entity) = all.get(next) {
            all.extend(world.get::<Children>(entity).into_iter().flatten());
            next += 1;
        }
        all.retain(|&entity| world.get::<C>(entity).is_some());
        all
    }

    pub fn name(&self, entity: Entity) -> String {
        self.app.world().get::<Name>(entity).unwrap().to_string()
    }

    pub fn global(&self, entity: Entity) -> GlobalTransform {
        *self.app.world().get(entity).unwrap()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        // The layer also checks the device's end.
        self.app = App::empty();
        if !std::thread::panicking() {
            assert!(self.faults.is_empty(), "{:?}", self.faults);
            let complaints = COMPLAINTS.0.lock().unwrap().clone();
            assert!(complaints.is_empty(), "{complaints:#?}");
        }
    }
}

pub fn hit_of(answer: &CastAnswered) -> Option<Hit> {
    match answer.result {
        CastResult::Hit(hit) => Some(hit),
        CastResult::Miss => None,
        CastResult::Untested => panic!("the cast is untested"),
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

/// Each coordinate is from -1 to 1.
pub fn scatter(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 2.0 * random.f32() - 1.0))
}
