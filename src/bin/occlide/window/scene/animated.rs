//! A scene with its motion: where everyone is, and in what pose, at each moment.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DVec3, Vec3};
use occlide::scan::Options;
use occlide::scene::{
    ActorSpec, ClipSpec, Scale, Scene, SceneActor, SceneFile, Spawned, UntilSpec,
};
use occlide::unstable::{Aabb, model_data, posed, present_triangles};
use occlide::{Actors, Transform};

use super::crowd::{self, WALK_SECONDS};
use super::stamps::Stamps;

/// The height at which model files are shown.
const COMMON_HEIGHT: f32 = 1.8;
/// Between models that stand side by side.
const GAP: f64 = 0.15;

#[derive(Clone, Debug)]
pub struct AnimatedScene {
    /// Edits change its actors. Its file keeps the rest, for saving.
    pub scene: Scene,
    /// Whether each actor walks round the origin, the way that it faces.
    pub is_walking: bool,
    /// The timeline's frames in a second.
    pub fps: f64,
    /// How long the timeline is, where a scan has said so. Actors then travel to their `until` over it.
    pub length: Option<f64>,
    /// The actors as the other commands have them.
    pub as_loaded: Arc<[SceneActor]>,
    /// Whether they have since been scaled to a common height.
    pub is_lined_up: bool,
    /// The files of its models and clips, as they were read.
    pub files: Stamps,
}

impl AnimatedScene {
    pub fn new(scene: Scene) -> Self {
        Self {
            as_loaded: scene.actors.as_slice().into(),
            scene,
            is_walking: false,
            fps: Options::default().fps,
            length: None,
            is_lined_up: false,
            files: Stamps::default(),
        }
    }

    /// After this many seconds, the window's clock starts again.
    pub fn duration(&self) -> f64 {
        match self.is_walking {
            true => WALK_SECONDS,
            false => self.length.unwrap_or_else(|| self.scene.duration()),
        }
    }

    /// The number of the timeline's last frame. The first is 0.
    pub fn last_frame(&self) -> f64 {
        (self.duration() * self.fps + 1e-3).floor()
    }

    /// The time of a frame earlier. The timeline has nothing before its start.
    pub fn frame_before(&self, seconds: f64) -> f64 {
        (seconds - 1.0 / self.fps).max(0.0)
    }

    /// Stands the actors that were loaded with the scene where the other commands have them.
    pub fn restore_places(&mut self) {
        for (actor, loaded) in self.loaded_actors() {
            actor.transform = loaded.transform;
        }
        self.is_lined_up = false;
    }

    /// Where an actor is at a moment.
    pub fn transform(&self, index: usize, seconds: f64) -> Transform {
        self.walked(&self.scene.actors[index], seconds)
    }

    /// Where an actor gets to from its transform. Negative seconds undo it.
    pub fn walked(&self, actor: &SceneActor, seconds: f64) -> Transform {
        match self.is_walking && actor.attachment.is_none() {
            true => crowd::walked(actor.transform, seconds),
            false => actor.transform,
        }
    }

    pub fn pose(
        &self,
        actors: &mut Actors,
        spawned: &Spawned,
        seconds: f64,
    ) -> occlide::Result<()> {
        (spawned.ids.iter()).try_for_each(|&id| actors.stop_motion(id))?;
        self.place(actors, spawned, seconds)?;
        self.scene.set_time(actors, spawned, seconds)
    }

    /// Gives the actors their motion between two moments. If any has an `until`, the motion is
    /// instead from the moment `to` to that `until`.
    pub fn sweep(
        &self,
        actors: &mut Actors,
        spawned: &Spawned,
        from: f64,
        to: f64,
    ) -> occlide::Result<()> {
        if self.scene.has_until() && self.length.is_none() {
            return self.scene.sweep_until(actors, spawned, to);
        }
        self.place(actors, spawned, from)?;
        self.scene.sweep(actors, spawned, from, to)?;
        self.place(actors, spawned, to)
    }

    fn place(&self, actors: &mut Actors, spawned: &Spawned, seconds: f64) -> occlide::Result<()> {
        let length = self.length.filter(|&length| length > 0.0);
        (self.scene.actors.iter().zip(&spawned.ids)).try_for_each(|(actor, &id)| {
            let travelled = length.map(|length| actor.transform_at(seconds / length));
            actors.set_transform(id, travelled.unwrap_or_else(|| self.walked(actor, seconds)))
        })
    }

    /// Stands each actor this share of the way to its `until`, for good.
    pub fn travel(&mut self, share: f64) {
        for actor in &mut self.scene.actors {
            (actor.transform, actor.motion) = (actor.transform_at(share), None);
        }
    }

    /// The actors' specs, with no more than it takes to read their models and clips again.
    pub fn bare_specs(&self) -> Vec<ActorSpec> {
        let bare = |(actor, spec): (&SceneActor, &ActorSpec)| {
            let mut spec = spec.clone();
            (spec.name, spec.clip, spec.until) = (Some(actor.name.clone()), None, None);
            (spec.attach, spec.ignore, spec.hide) = Default::default();
            spec
        };
        (self
            .scene
            .actors
            .iter()
            .zip(&self.scene.file.actors)
            .map(bare))
        .collect()
    }

    /// A scene file whose `until` is the motion that [`sweep`](Self::sweep) gives.
    pub fn snapshot_of_sweep(&self, from: f64, to: f64) -> SceneFile {
        if self.scene.has_until() {
            return self.snapshot(to);
        }
        let mut file = self.snapshot(from);
        for (index, spec) in file.actors.iter_mut().enumerate() {
            let end = self.transform(index, to);
            let mut until = UntilSpec::default();
            until.time = spec.clip.as_ref().map(|_| spec.time + to - from);
            until.position = Some(end.position).filter(|&position| position != spec.position);
            until.rotation = Some(end.rotation).filter(|&rotation| rotation != spec.rotation);
            spec.until = Some(until).filter(|&until| until != UntilSpec::default());
        }
        file
    }

    /// A scene file that starts at this moment.
    pub fn snapshot(&self, seconds: f64) -> SceneFile {
        let mut file = self.scene.file.clone();
        for (index, (spec, actor)) in file.actors.iter_mut().zip(&self.scene.actors).enumerate() {
            let Transform {
                position,
                rotation,
                scale,
            } = self.transform(index, seconds);
            spec.position = position;
            spec.rotation = rotation;
            spec.scale = match scale {
                [x, y, z] if x == y && y == z => Scale::Uniform(x),
                _ => Scale::PerAxis(scale),
            };
            spec.name = Some(actor.name.clone());
            spec.clip = actor.clip.map(|index| clip_spec(actor, index));
            spec.time = actor.clip.map_or(0.0, |_| actor.time + seconds);
            spec.looped = actor.looped;
            let shown = actor.clip_time(seconds);
            if actor.looped && actor.duration() > 0.0 && !(0.0..actor.duration()).contains(&shown) {
                // A model file shows its last pose, where a scene file's loop has its first.
                (spec.time, spec.looped) = (shown, false);
            }
            spec.attach.clone_from(&actor.attachment);
            spec.ignore.clone_from(&actor.ignored);
            spec.until = actor.motion.map(|motion| {
                let mut until = UntilSpec::default();
                until.time = (motion.seconds != 0.0).then_some(spec.time + motion.seconds);
                (until.position, until.rotation) = (motion.position, motion.rotation);
                until
            });
        }
        let names: HashSet<_> = self.scene.actors.iter().map(|actor| &actor.name).collect();
        for probe in &mut file.probes {
            probe.ignore.retain(|name| names.contains(name));
        }
        file
    }

    /// Has the actors that were loaded with the scene play what they did then.
    pub fn restore_clips(&mut self) {
        for (actor, loaded) in self.loaded_actors() {
            (actor.clip, actor.time, actor.looped) = (loaded.clip, loaded.time, loaded.looped);
        }
    }

    /// Each actor that was loaded with the scene, and what it was then.
    fn loaded_actors(&mut self) -> impl Iterator<Item = (&mut SceneActor, &SceneActor)> {
        let by_name: HashMap<_, _> = (self.as_loaded.iter().map(|one| (&one.name, one))).collect();
        self.scene.actors.iter_mut().filter_map(move |actor| {
            let loaded = *by_name.get(&actor.name)?;
            actor.shares_model_with(loaded).then_some((actor, loaded))
        })
    }

    /// Hides the meshes of these names, and no others. A scan's JSON does not say which actor hid a
    /// mesh, so a name that some actors hide already stays hidden on those alone.
    pub fn hide_only(&mut self, names: &[&str]) {
        let hidden = self.scene.actors.iter().flat_map(hidden_names);
        let settled: BTreeSet<String> = hidden.map(Into::into).collect();
        for index in 0..self.scene.actors.len() {
            let actor = &mut self.scene.actors[index];
            let before = actor.hidden.clone();
            for (name, is_hidden) in actor.model.mesh_names().zip(&mut actor.hidden) {
                *is_hidden = names.contains(&name) && (*is_hidden || !settled.contains(name));
            }
            if actor.hidden != before {
                self.write_hidden(index);
            }
        }
    }

    /// Rewrites the `hide` list of an actor's spec, to match the meshes that it hides.
    pub fn write_hidden(&mut self, index: usize) {
        let hidden = hidden_names(&self.scene.actors[index]);
        let globs = BTreeSet::from_iter(hidden).into_iter().map(literal_glob);
        self.scene.file.actors[index].hide = globs.collect();
    }

    /// Scales every actor to one height, and stands them on the ground in a row about the origin.
    /// Returns the row's width.
    pub fn line_up(&mut self) -> f64 {
        self.is_lined_up = true;
        let mut edge = 0.0;
        for actor in &mut self.scene.actors {
            edge += stand(actor, DVec3::X * edge) + GAP;
        }
        let width = edge - GAP;
        for actor in &mut self.scene.actors {
            actor.transform.position[0] -= width / 2.0;
        }
        width
    }

    /// Replaces the actors with this many copies of them, which walk.
    pub fn make_crowd(&mut self, count: usize) -> Result<()> {
        let walkers = crowd::walkers(&self.scene.actors, count)?.into_iter();
        let specs = &self.scene.file.actors;
        let with_specs = walkers.map(|(actor, original)| (actor, specs[original].clone()));
        (self.scene.actors, self.scene.file.actors) = with_specs.unzip();
        self.is_walking = true;
        Ok(())
    }

    /// Plays one clip from its start, on each actor that has it, as `scan --clips` does.
    pub fn play_clip(&mut self, clip: &str) -> Result<()> {
        let actors = &self.scene.actors;
        let find = |actor: &SceneActor| match (actor.model.find_clip(clip), clip.parse::<usize>()) {
            (Err(_), Ok(index)) => actor.model.find_clip(index),
            (found, _) => found,
        };
        let lead = actors
            .iter()
            .position(|actor| find(actor).is_ok())
            .unwrap_or(0);
        let index = find(actors.get(lead).context("the scene has no actors")?)?;
        Ok(self.scene.play_clip(lead, index)?)
    }
}

pub(super) fn hidden_names(actor: &SceneActor) -> impl Iterator<Item = &str> {
    let meshes = actor.model.mesh_names().zip(&actor.hidden);
    meshes.filter_map(|(name, &is_hidden)| is_hidden.then_some(name))
}

/// A glob that matches this name and no other.
pub fn literal_glob(name: &str) -> String {
    let escaped = |character| {
        let is_special = "*?[]{}\\".contains(character);
        is_special.then_some('\\').into_iter().chain([character])
    };
    name.chars().flat_map(escaped).collect()
}

/// A clip by name, unless an earlier clip has the same.
fn clip_spec(actor: &SceneActor, index: usize) -> ClipSpec {
    let name = actor.model.clips()[index].name();
    match actor.model.find_clip(name) {
        Ok(found) if found == index && !name.is_empty() => ClipSpec::Name(name.into()),
        _ => ClipSpec::Index(index),
    }
}

/// Scales an unturned actor to the common height, and stands it with its left edge at a point.
/// Returns its width.
fn stand(actor: &mut SceneActor, left: DVec3) -> f64 {
    // A pose that is out of range is refused when the actor is spawned.
    let (origin, bounds) = posed_bounds(actor).unwrap_or((DVec3::ZERO, Aabb::EMPTY));
    let size = bounds.max - bounds.min;
    // What is flat or long would be huge at the common height.
    let scale = COMMON_HEIGHT / size.y.max(size.max_element() / 3.0);
    if bounds.is_empty() || !scale.is_normal() {
        actor.transform.position = left.into();
        return 0.0;
    }
    let anchor = Vec3::new(bounds.min.x, bounds.min.y, bounds.centre().z);
    actor.transform.scale = [scale; 3];
    actor.transform.position = (left - (origin + anchor.as_dvec3()) * f64::from(scale)).into();
    f64::from(size.x * scale)
}

/// The tight box of the triangles that are there at an actor's own time, and the offset of that
/// box's origin from the actor's position.
fn posed_bounds(actor: &SceneActor) -> occlide::Result<(DVec3, Aabb)> {
    let mut actors = Actors::new();
    let model = actors.add_model(&actor.model);
    let id = actors.spawn(model)?;
    actor.apply(&mut actors, id)?;
    let triangles = present_triangles(&mut actors, id)?;
    let pose = posed(&actors, id)?;
    let surface = &model_data(&actor.model).surface;
    let corners = triangles
        .into_iter()
        .flat_map(|triangle| surface.triangles[triangle]);
    let skin = |vertex| surface.skin_vertex(vertex as usize, pose.palette, pose.morph_weights);
    let origin = pose.position - DVec3::from(actor.transform.position);
    Ok((origin, Aabb::around(corners.map(skin))))
}
