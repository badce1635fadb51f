//! Which crossings count as a clash in the window, and which of those are marked.

use std::collections::BTreeMap;
use std::sync::Arc;

use occlide::scan::{CrossingFilter, Options, Subject};
use occlide::scene::{Attachment, Scene, Spawned};
use occlide::unstable::model_data;
use occlide::{Actors, Crossing, Result, Settings};

/// What [`CrossingFilter::below_floor`] gives.
pub type SunkParts = BTreeMap<Subject, Vec<Crossing>>;

/// Each actor's model, scale and carrier, which is all of a scene that a filter depends on.
type CacheKey = Vec<(u64, [f32; 3], Option<Attachment>)>;

/// Which crossings count, and which of those are marked.
#[derive(Default)]
pub struct Rules {
    options: Options,
    /// If there are any, nothing else is marked.
    chosen: Vec<Subject>,
    filter: Option<(CacheKey, Arc<CrossingFilter>)>,
    revision: u64,
}

impl Rules {
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn set_options(&mut self, options: Options) {
        (self.options, self.filter) = (options, None);
        self.revision += 1;
    }

    pub fn choose(&mut self, chosen: Vec<Subject>) {
        self.revision += u64::from(chosen != self.chosen);
        self.chosen = chosen;
    }

    pub fn has_choice(&self) -> bool {
        !self.chosen.is_empty()
    }

    pub fn marks(&self, subject: Subject) -> bool {
        self.chosen.is_empty() || self.chosen.contains(&subject)
    }

    /// Changes whenever they do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Keeps a frame's settings in step with the options and the scene. The panel has its own switch for `self_collision`.
    pub fn configure(&mut self, scene: &Scene, settings: &mut Settings) {
        let self_collision = settings.self_collision;
        self.filter(scene).configure(settings);
        settings.self_collision = self_collision;
    }

    /// What lies below the floor, as the actors are posed now.
    pub fn sunk_parts(
        &mut self,
        actors: &mut Actors,
        (scene, spawned): (&Scene, &Spawned),
        precision: f32,
    ) -> Result<SunkParts> {
        self.filter(scene).below_floor(actors, spawned, precision)
    }

    /// Making one takes a while, so it waits until it is needed, and is kept.
    pub fn filter(&mut self, scene: &Scene) -> Arc<CrossingFilter> {
        let key = (scene.actors.iter()).map(|actor| {
            let serial = model_data(&actor.model).serial;
            (serial, actor.transform.scale, actor.attachment.clone())
        });
        (self.filter).take_if(|(known, _)| !key.clone().eq(known.iter().cloned()));
        let new = || {
            (
                key.collect(),
                CrossingFilter::new(scene, &self.options).into(),
            )
        };
        self.filter.get_or_insert_with(new).1.clone()
    }
}
