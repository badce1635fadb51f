//! An actor of a loaded scene, and its clock.

use super::schema::Attachment;
use crate::error::Result;
use crate::{ActorId, Actors, Clip, Layers, Model, Transform};

/// A time this little past a key is on it, since key times are rounded to f32.
pub(crate) const SLACK_SECONDS: f64 = 1e-6;

/// An actor that is ready to spawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneActor {
    /// Unique in the scene.
    pub name: String,
    /// Shared with the other actors that name the same file.
    pub model: Model,
    /// An index into the model's clips.
    pub clip: Option<usize>,
    /// Seconds into the clip when the scene's time is zero.
    pub time: f64,
    /// Whether the time wraps by the clip's duration.
    pub looped: bool,
    /// Where it stands.
    pub transform: Transform,
    /// For each mesh, whether it is left out.
    pub hidden: Vec<bool>,
    /// Whether nothing counts as inside it.
    pub surface_only: bool,
    /// Its layers and mask.
    pub layers: Layers,
    /// The names of the actors that it is never tested against.
    pub ignored: Vec<String>,
    /// The node that it follows. Its transform is then relative to that node.
    pub attachment: Option<Attachment>,
    /// What its `until` says.
    pub motion: Option<Motion>,
    /// A model file's clip is looped only outside its keys, so that a scan sees all of them.
    pub(crate) is_model_file: bool,
}

/// What changes between the start and the end of an actor's `until`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// How much of its clip plays. It may be negative.
    pub seconds: f64,
    /// Where it ends, if it travels.
    pub position: Option<[f64; 3]>,
    /// Its last rotation, if it turns.
    pub rotation: Option<[f32; 4]>,
}

impl SceneActor {
    /// The clip that it plays.
    pub fn playing(&self) -> Option<&Clip> {
        self.model.clips().get(self.clip?)
    }

    /// The length of its clip in seconds, or 0 without one.
    pub fn duration(&self) -> f64 {
        self.playing().map_or(0.0, Clip::duration)
    }

    /// Whether both were loaded from the same file.
    pub fn shares_model_with(&self, other: &Self) -> bool {
        self.model.data.serial == other.model.data.serial
    }

    /// Where it stands part of the way to its `until`, from 0 to 1.
    pub fn transform_at(&self, share: f64) -> Transform {
        let (start, motion) = (self.transform, self.motion.unwrap_or_default());
        let end = Transform {
            position: motion.position.unwrap_or(start.position),
            rotation: motion.rotation.unwrap_or(start.rotation),
            ..start
        };
        match share {
            _ if end == start => start,
            ..=0.0 => start,
            1.0.. => end,
            _ => start.towards(end, share),
        }
    }

    /// Whether its `until` moves or turns it.
    pub(crate) fn travels(&self) -> bool {
        self.transform_at(1.0) != self.transform
    }

    /// Whether the two are tested against each other. An attached actor is tested against its carrier only `with_riders`.
    pub(crate) fn meets(&self, other: &Self, with_riders: bool) -> bool {
        let spares = |one: &Self, other: &Self| {
            let rides = (one.attachment.as_ref()).is_some_and(|mount| mount.to == other.name);
            one.ignored.contains(&other.name) || (rides && !with_riders)
        };
        self.layers.meets(other.layers) && !spares(self, other) && !spares(other, self)
    }

    /// The time in its clip, `seconds` after its own time: wrapped, or held at the clip's ends.
    pub fn clip_time(&self, seconds: f64) -> f64 {
        match self.wraps(seconds) {
            true => (self.time + seconds).rem_euclid(self.duration()),
            false => self.held(self.time + seconds),
        }
    }

    pub(super) fn wraps(&self, seconds: f64) -> bool {
        let time = self.time + seconds;
        let held = self.held(time);
        let is_among_keys = (time - held).abs() <= SLACK_SECONDS || time as f32 == held as f32;
        self.looped && self.duration() > 0.0 && !(self.is_model_file && is_among_keys)
    }

    fn held(&self, time: f64) -> f64 {
        let start = self.playing().map_or(0.0, Clip::start).min(0.0);
        time.clamp(start, self.duration())
    }

    /// Gives an actor of this one's model its name, place, layers and pose, at the scene's time zero.
    pub fn apply(&self, actors: &mut Actors, id: ActorId) -> Result<()> {
        actors.set_name(id, &self.name)?;
        actors.set_transform(id, self.transform)?;
        actors.set_layers(id, self.layers)?;
        actors.set_surface_only(id, self.surface_only)?;
        for (mesh, &hidden) in self.hidden.iter().enumerate() {
            actors.set_hidden(id, mesh, hidden)?;
        }
        match self.clip {
            Some(_) => self.set_time(actors, id, 0.0),
            None => actors.rest(id),
        }
    }

    pub(super) fn set_time(&self, actors: &mut Actors, id: ActorId, seconds: f64) -> Result<()> {
        (self.clip).map_or(Ok(()), |clip| {
            // A clip that was left on disk is read here, where an error can still be returned.
            (actors.model(id)?.clips().get(clip).map(Clip::fetch)).transpose()?;
            actors.play(id, clip, self.clip_time(seconds))
        })
    }
}

/// The clip of `model` that plays along with one of `lead`: the one of its name or, among several
/// of that name, the one in its place.
pub(crate) fn namesake(model: &Model, lead: &Model, clip: usize) -> Option<usize> {
    let name = lead.clips()[clip].name();
    let earlier = lead.clips()[..clip].iter().filter(|one| one.name() == name);
    let own = (0..model.clips().len()).filter(|&index| model.clips()[index].name() == name);
    own.clone().nth(earlier.count()).or(own.min())
}
