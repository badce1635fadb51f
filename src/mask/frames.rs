//! The poses that a mask must suit: the rest pose, the clips that a scan would play, and the range of motion.

use super::options::Options;
use crate::error::Result;
use crate::scan::options::defaults;
use crate::scan::track::takes::{self, Take};
use crate::scene::Scene;
use crate::{BoneMap, ClipFile, scan};

/// The index of a take, and a time in it that is counted in frames.
pub type Frame = (usize, f64);

/// Each take, with the scene that it is of. The first is the rest pose.
pub struct Frames(Vec<(Take, Scene)>);

impl Frames {
    pub fn new(scene: &Scene, wearer: usize, options: &Options) -> Result<Self> {
        let mut playing = scan::Options {
            fps: options.fps,
            ..scan::Options::default()
        };
        playing.check_numbers()?;
        let mut all = Vec::new();
        let mut add = |scene: &Scene, options: &scan::Options| {
            for take in takes::plan(scene, options, false)? {
                let played = take.played_scene(scene)?;
                all.push((take, played));
            }
            Result::<()>::Ok(())
        };
        let mut at_rest = Scene {
            actors: scene.actors.clone(),
            ..Scene::default()
        };
        for actor in &mut at_rest.actors {
            (actor.clip, actor.motion, actor.time) = (None, None, 0.0);
        }
        add(&at_rest, &playing)?;
        if let Some(moving) = with_range_of_motion(scene, at_rest.clone(), wearer)? {
            add(&moving, &playing)?;
        }

        playing.clips.clone_from(&options.clips);
        playing.check_patterns([scene])?;
        if scene
            .actors
            .iter()
            .any(|one| !one.model.clips().is_empty() || one.travels())
        {
            at_rest.actors.clone_from(&scene.actors);
            defaults::fill_in(&mut at_rest, &mut playing)?;
            add(&at_rest, &playing)?;
        }
        Ok(Self(all))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|(take, _)| take.frames as usize).sum()
    }

    /// The scene of a frame, and the time to pose it for.
    pub fn moment(&self, (take, frames): Frame) -> (&Scene, f64) {
        let (take, scene) = &self.0[take];
        (scene, take.seconds_at(frames))
    }

    fn all(&self) -> impl Iterator<Item = (usize, u32)> {
        let takes = self.0.iter().enumerate();
        takes.flat_map(|(index, (take, _))| (0..take.frames).map(move |frame| (index, frame)))
    }

    /// Every frame, those far apart first. The extremes of a motion then come early, and the rest bare little more.
    pub fn coarse_to_fine(&self) -> Vec<Frame> {
        let mut all = Vec::from_iter(self.all());
        all.sort_by_key(|(_, frame)| std::cmp::Reverse(frame.trailing_zeros()));
        (all.into_iter().map(|(take, frame)| (take, frame.into()))).collect()
    }

    /// Moments that are spread evenly over all takes, each between two frames where a take has two. Each round has others.
    pub fn between(&self, count: usize, round: usize) -> Vec<Frame> {
        let all = Vec::from_iter(self.all());
        let moment = |index: usize| {
            let place = (index as f64 + (0.5 + 0.382 * round as f64).fract()) / count as f64;
            let place = place * all.len() as f64;
            let (take, frame) = all[place as usize];
            let last = f64::from(self.0[take].0.frames - 1);
            (
                take,
                (f64::from(frame) + 0.25 + place.fract() / 2.0).min(last - 0.5),
            )
        };
        (0..count).map(moment).collect()
    }
}

/// The actors at rest, with each humanoid playing the range of motion, if the wearer is one.
fn with_range_of_motion(scene: &Scene, mut at_rest: Scene, wearer: usize) -> Result<Option<Scene>> {
    let range = ClipFile::range_of_motion()?;
    for (index, actor) in at_rest.actors.iter_mut().enumerate() {
        let path = (scene.file.actors.get(index)).and_then(|spec| spec.bone_map.as_ref());
        let bones = path.map_or(Ok(BoneMap::default()), BoneMap::load)?;
        if let Ok(model) = actor.model.with_clips(&range, &bones) {
            (actor.clip, actor.looped) = (Some(actor.model.clips().len()), false);
            actor.model = model;
        }
    }
    Ok(at_rest.actors[wearer].clip.is_some().then_some(at_rest))
}
