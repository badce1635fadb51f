//! Joins a scene that has been read again with the one that is shown, so that the user keeps their place.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use occlide::Model;
use occlide::scene::SceneActor;

use super::animated::{AnimatedScene, hidden_names};

impl AnimatedScene {
    /// Gives each actor the model of its namesake in a scene that has been read again. It keeps
    /// its place, and by their names its clip and its hidden meshes.
    pub fn with_models_of(mut self, fresh: &Self) -> Self {
        let by_name = by_name(&fresh.scene.actors);
        for actor in (self.scene.actors.iter_mut()).chain(Arc::make_mut(&mut self.as_loaded)) {
            let Some(own) = by_name.get(&*actor.name) else {
                continue;
            };
            if actor.model.clips().is_empty() {
                (actor.clip, actor.looped) = (own.clip, own.looped);
            } else {
                actor.clip = same_clip(actor, &own.model);
            }
            actor.hidden = same_hidden(actor, &own.model);
            actor.model = own.model.clone();
        }
        self.files = fresh.files.clone();
        self
    }

    /// For a scene that has been read again as a whole. Where its files say of an actor what they
    /// said before, that actor stands, plays and hides as it does in `shown`.
    pub fn in_place_of(mut self, shown: &Self) -> Self {
        let (earlier, present) = (by_name(&shown.as_loaded), by_name(&shown.scene.actors));
        let specs = shown.scene.actors.iter().zip(&shown.scene.file.actors);
        let asked_clips: HashMap<_, _> =
            specs.map(|(one, spec)| (&*one.name, &spec.clip)).collect();
        for (index, read) in self.as_loaded.clone().iter().enumerate() {
            let name = &*read.name;
            let Some((&earlier, &present)) = earlier.get(name).zip(present.get(name)) else {
                continue;
            };
            let actor = &mut self.scene.actors[index];
            if (read.transform, read.motion) == (earlier.transform, earlier.motion) {
                (actor.transform, actor.motion) = (present.transform, present.motion);
            }
            let clip = same_clip(present, &actor.model);
            // Specs are compared, since a model file's says "the first clip", whichever that is now.
            let plays_alike = asked_clips.get(name) == Some(&&self.scene.file.actors[index].clip)
                && (read.time, read.looped) == (earlier.time, earlier.looped);
            if plays_alike && clip.is_some() {
                (actor.clip, actor.time, actor.looped) = (clip, present.time, present.looped);
            }
            if present.hidden != earlier.hidden && read.hidden == same_hidden(earlier, &read.model)
            {
                actor.hidden = same_hidden(present, &actor.model);
                self.write_hidden(index);
            }
        }
        (self.fps, self.is_lined_up) = (shown.fps, shown.is_lined_up);
        self
    }
}

fn by_name(actors: &[SceneActor]) -> HashMap<&str, &SceneActor> {
    actors.iter().map(|actor| (&*actor.name, actor)).collect()
}

/// The index that an actor's clip has in another version of its model.
fn same_clip(actor: &SceneActor, model: &Model) -> Option<usize> {
    let (index, name) = (actor.clip?, actor.playing()?.name());
    let is_in_place = (model.clips().get(index)).is_some_and(|clip| clip.name() == name);
    (is_in_place.then_some(index)).or_else(|| model.find_clip(name).ok())
}

/// For each mesh of another version of an actor's model, whether the actor hides one of that name.
fn same_hidden(actor: &SceneActor, model: &Model) -> Vec<bool> {
    let hidden = BTreeSet::from_iter(hidden_names(actor));
    (model.mesh_names().map(|name| hidden.contains(name))).collect()
}
