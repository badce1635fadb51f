//! Puts a loaded scene into [`Actors`], runs its clock, and takes it out again.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::links::Links;
use super::loaded::Scene;
use crate::error::{Error, Result};
use crate::{ActorId, Actors, Clip, Model, ModelId, Settings};

/// The actors of a spawned scene.
#[derive(Clone, Debug, Default)]
#[must_use = "the actors stay until they are despawned"]
#[non_exhaustive]
pub struct Spawned {
    /// One for each of the scene's actors. They are sorted, since ids sort in the order of spawning.
    pub ids: Vec<ActorId>,
    /// Its own copies of the models whose clips are read on demand, so that despawning frees the keys.
    copies: BTreeSet<ModelId>,
}

impl Spawned {
    /// An actor's index in its scene.
    pub fn index_of(&self, actor: ActorId) -> Option<usize> {
        self.ids.binary_search(&actor).ok()
    }

    /// Whether an actor's scale and its carriers' turn its triangles inside out, as they are posed now.
    pub fn is_mirrored(&self, actors: &mut Actors, index: usize) -> Result<bool> {
        let id = self.ids.get(index).ok_or(Error::StaleActor)?;
        Ok(actors.placed(*id)?.is_mirrored())
    }

    /// Removes the actors. Their models stay on the GPU, for the next scene.
    pub fn despawn(self, actors: &mut Actors) -> Result<()> {
        // In reverse, so that the next scene's actors take the slots in their order.
        self.ids
            .iter()
            .rev()
            .try_for_each(|&id| actors.despawn(id))?;
        // A copy may be gone already, or have more actors of the host's.
        for copy in self.copies {
            actors.remove_model(copy).ok();
        }
        Ok(())
    }

    fn add_model(&mut self, actors: &mut Actors, model: &Model) -> ModelId {
        if !model.clips().iter().any(Clip::is_on_demand) {
            return actors.add_model(model);
        }
        let copy = actors.add_model(&model.extended(Vec::new(), Vec::new()));
        self.copies.insert(copy);
        copy
    }
}

impl Scene {
    /// Spawns every actor at the scene's time zero, or none if one fails.
    pub fn spawn(&self, actors: &mut Actors) -> Result<Spawned> {
        let added = actors.models.iter();
        let mut model_ids: HashMap<usize, ModelId> =
            added.map(|(&id, model)| (model.identity(), id)).collect();
        let mut spawned = Spawned::default();
        let outcome = self.actors.iter().try_for_each(|actor| {
            let model = model_ids.entry(actor.model.identity());
            let model = *model.or_insert_with(|| spawned.add_model(actors, &actor.model));
            let id = actors.spawn(model)?;
            spawned.ids.push(id);
            actor.apply(actors, id)
        });
        match outcome.and_then(|()| Links::new(&self.actors).apply(actors, &spawned.ids)) {
            Ok(()) => Ok(spawned),
            Err(error) => spawned.despawn(actors).and(Err(error)),
        }
    }

    /// Poses every actor `seconds` after its own time.
    pub fn set_time(&self, actors: &mut Actors, spawned: &Spawned, seconds: f64) -> Result<()> {
        self.travel(actors, spawned, seconds)?;
        let mut all = self.actors.iter().zip(&spawned.ids);
        all.try_for_each(|(actor, &id)| actor.set_time(actors, id, seconds))
    }

    /// In a scan, puts each actor where it is at this time on its way to its `until`.
    pub(super) fn travel(
        &self,
        actors: &mut Actors,
        spawned: &Spawned,
        seconds: f64,
    ) -> Result<()> {
        let Some(share) = self.share_travelled(seconds) else {
            return Ok(());
        };
        let mut all = (self.actors.iter().zip(&spawned.ids)).filter(|(actor, _)| actor.travels());
        all.try_for_each(|(actor, &id)| actors.set_transform(id, actor.transform_at(share)))
    }

    pub(crate) fn share_travelled(&self, seconds: f64) -> Option<f64> {
        let [start, end] = self.travel_times.filter(|[start, end]| start < end)?;
        Some((seconds - start) / (end - start))
    }

    /// Sets the method, views, resolution and camera, where the scene has them.
    pub fn configure(&self, settings: &mut Settings) {
        settings.method = self.file.method.unwrap_or(settings.method);
        settings.views = self.file.views.unwrap_or(settings.views);
        settings.resolution = self.file.resolution.or(settings.resolution);
        settings.camera = self.file.camera.unwrap_or(settings.camera);
    }

    /// Whether a frame tests any two of its actors against each other. An attached actor and its carrier do not count.
    pub fn has_pair_to_test(&self) -> bool {
        let mut actors = self.actors.iter().enumerate();
        actors
            .any(|(index, one)| (self.actors[..index].iter()).any(|other| one.meets(other, false)))
    }

    /// Adds the scene's probes to the next frame, and returns the index of the first.
    pub fn cast_probes(&self, actors: &mut Actors, spawned: &Spawned) -> Result<usize> {
        let ignored = |index: usize| {
            self.file
                .probes
                .get(index)
                .map_or(&[][..], |one| &one.ignore)
        };
        if (0..self.probes.len()).all(|index| ignored(index).is_empty()) {
            return actors.cast(&self.probes);
        }
        let (links, first) = (Links::new(&self.actors), actors.cast(&[])?);
        for (index, &probe) in self.probes.iter().enumerate() {
            // An actor may have been taken out of the scene since it was loaded.
            let places = ignored(index)
                .iter()
                .filter_map(|name| links.index_of(name));
            let spared = Vec::from_iter(places.filter_map(|place| spawned.ids.get(place).copied()));
            actors.cast_sparing(&[probe], &spared)?;
        }
        Ok(first)
    }

    /// Removes the models that neither an actor nor this scene uses, if together they have more
    /// than `spare_triangles`.
    pub fn remove_other_models(&self, actors: &mut Actors, spare_triangles: usize) -> Result<()> {
        let own = self.actors.iter().map(|actor| &actor.model);
        let used = actors.iter().map(|actor| &actor.model).chain(own);
        let used: HashSet<_> = used.map(|model| model.data.serial).collect();
        let unused = (actors.models.iter()).filter(|(_, model)| !used.contains(&model.data.serial));
        let triangles: usize = (unused.clone().map(|(_, model)| model.triangle_count())).sum();
        if triangles > spare_triangles {
            for id in unused.map(|(&id, _)| id).collect::<Vec<_>>() {
                actors.remove_model(id)?;
            }
        }
        Ok(())
    }
}
