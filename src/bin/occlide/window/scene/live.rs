//! The scene in the window: its spawned actors, its clock, and the edits that can be made to it.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DMat4, DQuat, DVec3, Quat};
use occlide::fix::Fixed;
use occlide::scene::{ActorSpec, Scene, SceneActor, Spawned};
use occlide::{ActorId, Actors, Pair, Result, Transform};

use super::animated::AnimatedScene;
use super::stamps::Stamps;

/// The lowest and highest corners of a box.
pub type Bounds = [DVec3; 2];

pub struct LiveScene {
    animated: AnimatedScene,
    pub actors: Actors,
    spawned: Spawned,
    /// Added to each actor's own time.
    pub seconds: f64,
    pub is_playing: bool,
    /// Clips that the actors play in place of their own, from when they are next spawned.
    pub mended: Option<Arc<Fixed>>,
    revision: u64,
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl LiveScene {
    pub fn new(animated: AnimatedScene) -> Result<Self> {
        let mut live = Self {
            is_playing: animated.duration() > 0.0,
            animated,
            actors: Actors::new(),
            spawned: Spawned::default(),
            seconds: 0.0,
            mended: None,
            revision: next_revision(),
        };
        live.spawn()?;
        Ok(live)
    }

    /// Takes over another scene's `Actors`, because a detector must be given the same one in each frame.
    pub fn take_over(&mut self, before: &mut Self) -> Result<()> {
        self.actors = std::mem::take(&mut before.actors);
        std::mem::take(&mut before.spawned).despawn(&mut self.actors)?;
        self.revision = next_revision();
        self.spawn()?;
        self.animated.scene.remove_other_models(&mut self.actors, 0)
    }

    fn spawn(&mut self) -> Result<()> {
        let mut scene = Cow::Borrowed(&self.animated.scene);
        self.mended
            .iter()
            .for_each(|fixed| fixed.apply(scene.to_mut()));
        self.spawned = scene.spawn(&mut self.actors)?;
        self.pose()?;
        for &id in &self.spawned.ids {
            self.actors.set_drawn(id, true)?;
            // A pose that is out of range fails here, and not in the frame.
            self.actors.bounds(id)?;
        }
        Ok(())
    }

    pub fn animated(&self) -> &AnimatedScene {
        &self.animated
    }

    pub fn scene(&self) -> &Scene {
        &self.animated.scene
    }

    pub fn scene_actors(&self) -> &[SceneActor] {
        &self.animated.scene.actors
    }

    /// Changes with each edit, and is never the same for two scenes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn spawned(&self) -> &Spawned {
        &self.spawned
    }

    pub fn id(&self, index: usize) -> ActorId {
        self.spawned.ids[index]
    }

    /// A late report may name an actor that has gone.
    pub fn index_of(&self, actor: ActorId) -> Option<usize> {
        self.spawned.index_of(actor)
    }

    pub fn indices_of(&self, pair: &Pair) -> Option<[usize; 2]> {
        Some([self.index_of(pair.a)?, self.index_of(pair.b)?])
    }

    pub fn advance(&mut self, seconds: f64) {
        let duration = self.animated.duration();
        if self.is_playing && duration > 0.0 {
            self.seconds = (self.seconds + seconds) % duration;
        }
    }

    /// Pauses, this many of the timeline's frames from now. The ends join up.
    pub fn step(&mut self, steps: f64) {
        let frame = (self.seconds * self.animated.fps).round() + steps;
        self.seek(frame.rem_euclid(self.animated.last_frame() + 1.0) / self.animated.fps);
    }

    /// Pauses at a moment. One outside the timeline becomes its start.
    pub fn seek(&mut self, seconds: f64) {
        self.seconds = seconds;
        self.is_playing = false;
        if !(0.0..=self.animated.duration() + 1e-3).contains(&seconds) && !self.animated.is_walking
        {
            for actor in &mut self.animated.scene.actors {
                actor.time += seconds;
            }
            self.seconds = 0.0;
            self.revision = next_revision();
        }
    }

    /// Poses the actors for the clock's time.
    pub fn pose(&mut self) -> Result<()> {
        (self.animated).pose(&mut self.actors, &self.spawned, self.seconds)
    }

    /// Splits the borrow, so that the caller can pose the actors itself.
    pub fn parts(&mut self) -> (&AnimatedScene, &mut Actors, &Spawned) {
        (&self.animated, &mut self.actors, &self.spawned)
    }

    /// An actor's transform after a change that is made in the world's axes, though it may be attached.
    pub fn moved(
        &mut self,
        index: usize,
        change: impl FnOnce(&mut Transform),
    ) -> Result<Transform> {
        let mut transform = self.animated.transform(index, self.seconds);
        let Some((carrier, node)) = self.actors.carrier(self.id(index))? else {
            change(&mut transform);
            return Ok(transform);
        };
        let base = DMat4::from_cols_array(&self.actors.node_transform(carrier, node)?);
        let turn = base.to_scale_rotation_translation().1;
        let rebase = |transform: &mut Transform, base: DMat4, turn: DQuat| {
            transform.position = base.transform_point3(transform.position.into()).into();
            transform.rotation = (turn.as_quat() * Quat::from_array(transform.rotation)).into();
        };
        rebase(&mut transform, base, turn);
        change(&mut transform);
        rebase(&mut transform, base.inverse(), turn.conjugate());
        Ok(transform)
    }

    /// The box around some of the posed actors, unless none of them shows.
    pub fn bounds(&mut self, indices: impl IntoIterator<Item = usize>) -> Option<Bounds> {
        let boxes = (indices.into_iter())
            .filter_map(|index| self.actors.bounds(self.spawned.ids[index]).ok().flatten());
        (boxes.map(|corners| corners.map(DVec3::from)))
            .reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])
    }

    pub fn whole_bounds(&mut self) -> Option<Bounds> {
        self.bounds(0..self.scene_actors().len())
    }

    /// An actor, where it is now.
    pub fn actor(&self, index: usize) -> SceneActor {
        let mut actor = self.scene_actors()[index].clone();
        actor.transform = self.animated.transform(index, self.seconds);
        actor
    }

    /// Changes an actor as it is now, or leaves it as it was if the library refuses the result.
    pub fn edit(&mut self, index: usize, change: impl FnOnce(&mut SceneActor)) -> Result<()> {
        let mut changed = self.actor(index);
        let before = changed.transform;
        change(&mut changed);
        bring_motion_along(&mut changed, before);
        changed.transform = self.animated.walked(&changed, -self.seconds);
        let id = self.id(index);
        let actor = &mut self.animated.scene.actors[index];
        let applied = changed.apply(&mut self.actors, id);
        if let Err(error) = applied.and_then(|()| self.actors.bounds(id)) {
            return actor.apply(&mut self.actors, id).and(Err(error));
        }
        if changed.clip != actor.clip {
            self.animated.length = None;
        }
        *actor = changed;
        self.revision = next_revision();
        Ok(())
    }

    /// Hides or shows an actor's meshes of one name. Its spec follows, for a saved scene.
    pub fn set_hidden(&mut self, index: usize, mesh: &str, is_hidden: bool) -> Result<()> {
        self.edit(index, |actor| {
            let meshes = actor.model.mesh_names().zip(&mut actor.hidden);
            (meshes.filter(|(name, _)| *name == mesh)).for_each(|(_, own)| *own = is_hidden);
        })?;
        self.animated.write_hidden(index);
        Ok(())
    }

    /// Gives each actor the clip and time that it has in a copy of the scene, for `length` seconds.
    pub fn play(&mut self, scanned: &Scene, length: f64) -> Result<()> {
        let playing = |actor: &SceneActor| (actor.clip, actor.time, actor.looped);
        for (index, wanted) in scanned.actors.iter().map(playing).enumerate() {
            if playing(&self.scene_actors()[index]) != wanted {
                self.edit(index, |own| (own.clip, own.time, own.looped) = wanted)?;
            }
        }
        if self.animated.length.replace(length) != Some(length) {
            self.revision = next_revision();
        }
        Ok(())
    }

    /// Notes more files that its actors were read from.
    pub fn with_files(mut self, files: &Stamps) -> Self {
        self.animated.files.add(files);
        self
    }

    pub fn set_fps(&mut self, fps: f64) {
        self.animated.fps = fps;
        self.revision = next_revision();
    }

    /// Another scene, at this scene's moment.
    pub fn with_scene(&self, animated: AnimatedScene) -> Result<Self> {
        Ok(Self {
            seconds: self.seconds.min(animated.duration()),
            is_playing: self.is_playing,
            ..Self::new(animated)?
        })
    }

    /// This scene with one more actor, last, under a name that is free.
    pub fn with_actor(&self, mut actor: SceneActor, mut spec: ActorSpec) -> Result<Self> {
        let is_free = |name: &String| self.scene_actors().iter().all(|other| other.name != *name);
        let numbered = (2..).map(|number| format!("{}-{number}", actor.name));
        let mut names = [actor.name.clone()].into_iter().chain(numbered);
        actor.name = names.find(is_free).unwrap_or_default();
        actor.transform = self.animated.walked(&actor, -self.seconds);
        // A newcomer joins the first actor's layers, as a scene with its own may have no default.
        if let (None, Some(first)) = (&spec.layers, self.scene_actors().first()) {
            actor.layers.layers = first.layers.layers;
            spec.layers
                .clone_from(&self.animated.scene.file.actors[0].layers);
        }

        let mut animated = self.animated.clone();
        animated.length = None;
        animated.scene.actors.push(actor);
        animated.scene.file.actors.push(spec);
        Ok(Self {
            seconds: self.seconds,
            is_playing: self.is_playing || self.animated.duration() == 0.0,
            ..Self::new(animated)?
        })
    }

    /// This scene, with the model and the clips of `reloaded` on one actor. It plays the first new clip.
    pub fn with_clips(&self, index: usize, reloaded: SceneActor, spec: ActorSpec) -> Result<Self> {
        let mut animated = self.animated.clone();
        let actor = &mut animated.scene.actors[index];
        let first_new = actor.model.clips().len();
        actor.clip = match first_new < reloaded.model.clips().len() {
            true => Some(first_new),
            false => actor
                .clip
                .filter(|&clip| clip < reloaded.model.clips().len()),
        };
        (actor.time, actor.looped) = (0.0, true);
        if actor.hidden.len() != reloaded.hidden.len() {
            actor.hidden = reloaded.hidden;
        }
        actor.model = reloaded.model;
        animated.scene.file.actors[index] = spec;
        animated.length = None;
        Self::new(animated)
    }

    /// Adds the scene's probes to the next frame, and gives their place in its report.
    pub fn cast_probes(&mut self) -> Result<std::ops::Range<usize>> {
        let scene = &self.animated.scene;
        let first = scene.cast_probes(&mut self.actors, &self.spawned)?;
        Ok(first..first + scene.probes.len())
    }

    /// What the actor carried stays where it is.
    pub fn remove(&mut self, index: usize) -> Result<()> {
        self.actors.despawn(self.spawned.ids.remove(index))?;
        let gone = self.animated.scene.actors.remove(index).name;
        for (index, &id) in self.spawned.ids.iter().enumerate() {
            let actor = &mut self.animated.scene.actors[index];
            actor.ignored.retain(|name| *name != gone);
            if actor.attachment.take_if(|one| one.to == gone).is_some() {
                (actor.transform, actor.motion) = (self.actors.transform(id)?, None);
                let start = self.animated.transform(index, -self.seconds);
                self.animated.scene.actors[index].transform = start;
            }
        }
        self.animated.scene.file.actors.remove(index);
        self.seconds = self.seconds.min(self.animated.duration());
        self.revision = next_revision();
        self.animated.scene.remove_other_models(&mut self.actors, 0)
    }
}

/// After an actor has been moved from `before`, moves and turns the end of its `until` by as much.
pub fn bring_motion_along(actor: &mut SceneActor, before: Transform) {
    let (now, Some(motion)) = (actor.transform, &mut actor.motion) else {
        return;
    };
    if let Some(end) = &mut motion.position {
        *end =
            (DVec3::from(*end) + (DVec3::from(now.position) - DVec3::from(before.position))).into();
    }
    if let Some(end) = motion
        .rotation
        .as_mut()
        .filter(|_| now.rotation != before.rotation)
    {
        let [now, before, own] =
            [now.rotation, before.rotation, *end].map(|one| Quat::from_array(one).normalize());
        *end = (now * before.conjugate() * own).into();
    }
}
