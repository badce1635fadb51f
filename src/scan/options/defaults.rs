//! What a scan does unasked, so that a plain one finds a character's faults.

use super::Options;
use crate::error::Result;
use crate::scene::Scene;
use crate::{BoneMap, ClipFile};

/// Has a lone actor tested against itself, and a lone model file play every clip. It says whether
/// it has chosen the clips.
pub(crate) fn fill_in(scene: &mut Scene, options: &mut Options) -> Result<bool> {
    let [only] = &scene.actors[..] else {
        return Ok(false);
    };
    options.within_actors |= !options.tests_lone_actor();
    if !only.is_model_file || !options.clips.is_empty() {
        return Ok(false);
    }
    scene.add_range_of_motion()?;
    let chooses_clips = !options.all_clips && !scene.actors[0].model.clips().is_empty();
    options.all_clips |= chooses_clips;
    Ok(chooses_clips)
}

impl Scene {
    /// Gives `builtin:range` to a lone humanoid that has no clips, as a scan does. It leaves any other scene as it is.
    pub fn add_range_of_motion(&mut self) -> Result<()> {
        let ([actor], spec) = (&mut self.actors[..], self.file.actors.first_mut()) else {
            return Ok(());
        };
        if !actor.model.clips().is_empty() {
            return Ok(());
        }
        let path = spec.as_ref().and_then(|spec| spec.bone_map.as_ref());
        let bones = path.map_or(Ok(BoneMap::default()), BoneMap::load)?;
        if let Ok(model) = (actor.model).with_clips(&ClipFile::range_of_motion()?, &bones) {
            actor.model = model;
            spec.into_iter()
                .for_each(|spec| spec.animations.push("builtin:range".into()));
        }
        Ok(())
    }
}
