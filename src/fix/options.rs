//! What a fix may change.

use crate::error::{Result, require};
use crate::scan::{Distance, Scan};
use crate::scene::pattern::require_matches;
use crate::scene::{Pattern, Scene, SceneActor};

/// The largest `max_turn`. Offsets add up as vectors, which holds only for turns well short of half a circle.
const MOST_DEGREES: f64 = 90.0;

/// The pose of every step of a take is kept while it is mended.
const MOST_SECONDS: f64 = 300.0;

/// What a fix may change. Messages call each field by its flag of `occlide fix`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The name of the actor whose clips change. The default is the first that has joints and a clip.
    pub actor: Option<String>,
    /// If there are any: only the events of these [numbers](crate::scan::Clash::event), in this order.
    pub events: Vec<u32>,
    /// The bones that may not turn.
    pub locks: Vec<Pattern>,
    /// Whether each clip's first and last pose stay, even where they clash.
    pub pins_ends: bool,
    /// How far apart the parts of a mended clash are kept. The default is 0.3% of the height.
    pub clearance: Distance,
    /// The most that a joint may turn, in degrees. The default is 35.
    pub max_turn: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            actor: None,
            events: Vec::new(),
            locks: Vec::new(),
            pins_ends: false,
            clearance: Distance::ShareOfHeight(0.003),
            max_turn: 35.0,
        }
    }
}

impl Options {
    /// As [`actor_in`](Self::actor_in), and it refuses a take or a clip that is too long.
    pub(super) fn actor_for(&self, scan: &Scan) -> Result<usize> {
        let actor = self.actor_in(&scan.scene)?;
        for take in scan.takes() {
            let own = &take.played_scene(&scan.scene)?.actors[actor];
            let start = own.playing().map_or(0.0, |clip| clip.start().min(0.0));
            let [from, to] =
                [0, take.frames.saturating_sub(1)].map(|frame| own.time + take.seconds(frame));
            let seconds = to.max(own.duration()) - from.min(start);
            require!(
                seconds <= MOST_SECONDS,
                "{} would be played for {seconds:.0} s, and a fix takes at most {MOST_SECONDS} s at a time",
                own.playing().map_or(&*own.name, |clip| clip.name())
            );
        }
        Ok(actor)
    }

    /// The index of the actor whose clips would change. It needs no device, and refuses options that make no sense for the scene.
    pub fn actor_in(&self, scene: &Scene) -> Result<usize> {
        require!(
            self.max_turn > 0.0 && self.max_turn <= MOST_DEGREES,
            "--max-turn {}: it must be above 0, and at most {MOST_DEGREES} degrees",
            self.max_turn
        );
        let (Distance::SceneUnits(length) | Distance::ShareOfHeight(length)) = self.clearance;
        require!(
            length > 0.0 && length.is_finite(),
            "--clearance must be above zero"
        );
        require!(!scene.actors.is_empty(), "the scene has no actor to mend");
        let mut actors = scene.actors.iter();
        let index = match &self.actor {
            Some(name) => actors.position(|actor| &actor.name == name),
            None => (actors.clone())
                .position(|actor| has_joints(actor) && actor.clip.is_some())
                .or_else(|| actors.position(has_joints))
                .or(Some(0)),
        };
        let Some(index) = index else {
            let names = Vec::from_iter(scene.actors.iter().map(|actor| &actor.name));
            let wanted = self.actor.as_deref().unwrap_or_default();
            let cause = format!("--actor {wanted:?}: the scene's actors are {names:?}");
            return Err(crate::Error::Invalid(cause));
        };
        let model = &scene.actors[index].model;
        require!(
            has_joints(&scene.actors[index]),
            "{} has no joints, and a fix only turns joints",
            model.name()
        );
        require!(
            !model.clips().is_empty(),
            "{} has no clips to mend; --animation adds some",
            model.name()
        );
        let names = Vec::from_iter(model.node_names());
        require_matches("--lock", &self.locks, "bone", &names)?;
        Ok(index)
    }
}

/// A rig of rigid meshes has no skin, and only its clips show its joints.
fn has_joints(actor: &SceneActor) -> bool {
    let (data, clips) = (&actor.model.data, actor.model.clips());
    data.surface.is_skinned() || (data.surface.meshes.len() > 1 && !clips.is_empty())
}
