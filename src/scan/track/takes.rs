//! What a scan plays: the scene as it is, or once for each clip.

use std::collections::HashSet;

use crate::error::{Result, require};
use crate::scan::options::{Options, frame_count};
use crate::scene::actor::{SLACK_SECONDS, namesake};
use crate::scene::{Scene, SceneActor};
use crate::{Clip, Model};

/// One playing of an animation, from its first frame to its last: the scene as it is, or one clip.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Take {
    /// Where clips are scanned one by one: this one.
    pub clip: Option<TakeClip>,
    /// How many frames it has.
    pub frames: u32,
    from: f64,
    fps: f64,
    /// A model file's clip that nobody chose wraps after its end, as in the other commands.
    pub(crate) wraps: bool,
}

/// A clip of one actor. Every other actor that has a clip of its name plays along.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TakeClip {
    /// The clip's name.
    pub name: String,
    /// Where the model has several clips of that name: which one, counting from 1.
    pub occurrence: Option<u32>,
    /// The actor's index in the scene.
    pub actor: usize,
    /// The clip's index in that actor's model.
    pub index: usize,
}

impl TakeClip {
    pub(crate) fn new(scene: &Scene, actor: usize, index: usize) -> Option<Self> {
        let clips = scene.actors[actor].model.clips();
        Some(Self {
            name: clips.get(index)?.name().into(),
            occurrence: occurrence(clips.iter().map(Clip::name), index),
            actor,
            index,
        })
    }
}

impl Take {
    /// The time of one of its frames.
    pub fn seconds(&self, frame: u32) -> f64 {
        self.seconds_at(frame.into())
    }

    /// Its frames for each second of animation.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The time of a frame, or between two. Nothing comes before the first.
    pub(crate) fn seconds_at(&self, frames: f64) -> f64 {
        self.from + frames.max(0.0) / self.fps
    }

    /// The scene as this take plays it.
    pub(crate) fn played_scene(&self, scene: &Scene) -> Result<Scene> {
        let mut played = scene.clone();
        if let Some(clip) = &self.clip {
            played.play_clip(clip.actor, clip.index)?;
            played.actors[clip.actor].looped = self.wraps;
        }
        played.travel_times = Some([self.from, self.seconds(self.frames.saturating_sub(1))]);
        Ok(played)
    }
}

/// The takes of a scene.
pub(crate) fn plan(scene: &Scene, options: &Options, wraps: bool) -> Result<Vec<Take>> {
    let Options { from, fps, .. } = *options;
    let mut lengths = vec![(None, scene.duration())];
    if options.all_clips || !options.clips.is_empty() {
        lengths = chosen_clips(scene, options);
        require!(
            !options.all_clips || !lengths.is_empty(),
            "--all-clips: no model has a clip"
        );
    }
    let ends = |duration: f64| match options.to {
        Some(to) => to,
        None if duration == 0.0 => travel_seconds(scene).map_or(0.0, |seconds| from + seconds),
        None => duration,
    };
    let longest = (lengths.iter().map(|&(_, duration)| ends(duration))).reduce(f64::max);
    if let Some(end) = longest {
        require!(
            from <= end + SLACK_SECONDS,
            "--from {from} is after the end of the longest clip, {end:.3} s; give --to"
        );
    }
    let take = |(clip, duration)| {
        Ok(Take {
            clip,
            frames: frame_count(from, ends(duration), fps)?,
            from,
            fps,
            wraps: wraps && (from < 0.0 || ends(duration) > duration),
        })
    };
    lengths.into_iter().map(take).collect()
}

/// How long the actors travel where no clip says so, if any does. One frame would show only their start.
fn travel_seconds(scene: &Scene) -> Option<f64> {
    let travellers = scene.actors.iter().filter(|actor| actor.travels());
    let given = travellers.filter_map(|actor| Some(actor.motion?.seconds));
    given.reduce(f64::max).map(|seconds| seconds.max(1.0))
}

/// Each chosen clip, and the duration of the longest that plays with it.
fn chosen_clips(scene: &Scene, options: &Options) -> Vec<(Option<TakeClip>, f64)> {
    let mut seen = HashSet::new();
    let models = scene.actors.iter().map(|actor| &actor.model).enumerate();
    let models: Vec<(usize, &Model)> =
        (models.filter(|(_, model)| seen.insert(model.identity()))).collect();
    let mut chosen = Vec::new();
    // Each model and clip that a take plays, if only along with another's.
    let mut played = HashSet::new();
    for &(actor, lead) in &models {
        for (index, clip) in lead.clips().iter().enumerate() {
            let matches = options.clips.iter().any(|glob| glob.matches(clip.name()));
            if (options.all_clips || matches) && !played.contains(&(actor, index)) {
                let mut duration = clip.duration();
                for &(partner, model) in &models {
                    if let Some(own) = namesake(model, lead, index) {
                        played.insert((partner, own));
                        duration = duration.max(model.clips()[own].duration());
                    }
                }
                chosen.push((TakeClip::new(scene, actor, index), duration));
            }
        }
    }
    chosen
}

/// Says which `--from` would cover the keys before time 0, if the takes skip any.
pub(crate) fn skipped_keys(scene: &Scene, takes: &[Take]) -> Result<Option<String>> {
    let mut earliest: Option<(f32, String)> = None;
    for take in takes {
        for actor in &take.played_scene(scene)?.actors {
            let Some(clip) = actor.playing().filter(|clip| clip.start() < 0.0) else {
                continue;
            };
            let exact = clip.start() - actor.time;
            let from = exact as f32;
            let is_covered = take.from <= exact + SLACK_SECONDS || take.from as f32 <= from;
            if (!is_covered || wraps_before_zero(actor, clip))
                && earliest.as_ref().is_none_or(|(other, _)| from < *other)
            {
                let unloop = match wraps_before_zero(actor, clip) {
                    true => r#", once the actor has no "loop""#,
                    false => "",
                };
                let warning = format!(
                    "the clip {:?} of {} has keys before time 0, from {} s, which this scan skips; --from {from} covers them{unloop}",
                    clip.name(),
                    actor.name,
                    clip.start() as f32,
                );
                earliest = Some((from, warning));
            }
        }
    }
    Ok(earliest.map(|(_, warning)| warning))
}

/// Says so if clips of other files have been added, and the scene plays only some other clip.
pub(crate) fn skipped_clips(scene: &Scene, takes: &[Take]) -> Option<String> {
    let has_unplayed = |actor: &&SceneActor| {
        let added = actor
            .model
            .clips()
            .iter()
            .filter(|clip| clip.is_on_demand())
            .count();
        added > usize::from(actor.playing().is_some_and(Clip::is_on_demand))
    };
    let actor = scene.actors.iter().find(has_unplayed)?;
    let played = actor
        .playing()
        .map_or("no clip".into(), |clip| format!("only {:?}", clip.name()));
    (takes.iter().all(|take| take.clip.is_none())).then(|| {
        format!(
            "{} plays {played}; --all-clips or --clips scans the clips that were added to it",
            actor.name
        )
    })
}

/// Says so if nothing moves.
pub(crate) fn standing_still(scene: &Scene, takes: &[Take]) -> Option<String> {
    let moves = |actor: &SceneActor| actor.clip.is_some() || actor.travels();
    if takes.iter().any(|take| take.clip.is_some()) || scene.actors.iter().any(moves) {
        return None;
    }
    let has_clips = (scene.actors.iter()).any(|actor| !actor.model.clips().is_empty());
    let is_skinned = |actor: &SceneActor| actor.model.data.surface.is_skinned();
    let remedy = match has_clips {
        true => "--all-clips plays their clips",
        false if scene.actors.iter().any(is_skinned) => "--animation adds clips",
        false => return None,
    };
    Some(format!(
        "no actor plays a clip, so this scans a single pose; {remedy}"
    ))
}

fn wraps_before_zero(actor: &SceneActor, clip: &Clip) -> bool {
    actor.clip_time(clip.start() - actor.time) >= 0.0
}

/// Which of the names that equal this one it is, counting from 1, unless there is no other.
pub(crate) fn occurrence<'a>(names: impl Iterator<Item = &'a str>, index: usize) -> Option<u32> {
    let names: Vec<_> = names.collect();
    let count = |among: &[&str]| among.iter().filter(|&&name| name == names[index]).count() as u32;
    (count(&names) > 1).then(|| count(&names[..=index]))
}
