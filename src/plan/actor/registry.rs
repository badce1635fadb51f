//! The actors and probes of a scene, as the host last set them.

use std::collections::BTreeMap;

use super::state::Actor;
use crate::error::{Error, Result, require};
use crate::limits;
use crate::model::Model;
use crate::plan::history::record::Histories;
use crate::plan::queries::pending::OneOffQueries;
use crate::report::{ActorId, Method, ModelId, SLOT_BITS, next_serial};

const _: () = assert!(limits::ACTORS <= 1 << SLOT_BITS);

/// The models, actors and probes that a [`World`](crate::World) or a [`Detector`](crate::Detector) tests.
///
/// All of it is plain CPU state, which may change while frames are in flight: a frame takes what
/// it needs when it is recorded. A call that fails changes nothing.
#[derive(Debug, Default)]
pub struct Actors {
    pub(crate) models: BTreeMap<ModelId, Model>,
    pub(crate) slots: Vec<Option<Actor>>,
    free_slots: Vec<u32>,
    pub(crate) one_off: OneOffQueries,
    pub(crate) histories: Histories,
    pub(crate) tester: Tester,
    pub(crate) serial: Serial,
}

/// Tells some actors from all others, so that a report can say whose it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Serial(pub u64);

impl Default for Serial {
    fn default() -> Self {
        Self(next_serial())
    }
}

/// What will test some actors. A `World` says so whenever it lends its own out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Tester {
    #[default]
    Detector,
    World(Method),
}

impl Actors {
    /// No models and no actors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a model. It goes to the GPU with the first frame that needs it.
    pub fn add_model(&mut self, model: &Model) -> ModelId {
        let id = ModelId(next_serial());
        self.models.insert(id, model.clone());
        id
    }

    /// Forgets a model that no actor uses, so that its GPU memory can be reused.
    pub fn remove_model(&mut self, model: ModelId) -> Result<()> {
        let name = self.models.get(&model).ok_or(Error::StaleModel)?.name();
        let users = self.iter().filter(|actor| actor.model_id == model).count();
        require!(users == 0, "{name} still has {users} actors");
        self.models.remove(&model);
        Ok(())
    }

    /// Adds an actor at the origin, in its model's rest pose.
    pub fn spawn(&mut self, model: ModelId) -> Result<ActorId> {
        let data = self.models.get(&model).ok_or(Error::StaleModel)?;
        limits::check(
            "actors",
            self.slots.len() - self.free_slots.len() + 1,
            limits::ACTORS,
        )?;
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = ActorId {
            generation: next_serial(),
            slot,
        };
        self.slots[slot as usize] = Some(Actor::new(id, model, data.clone()));
        Ok(id)
    }

    /// Frees the slot of an actor that has no ties.
    pub(crate) fn vacate(&mut self, actor: ActorId) {
        self.slots[actor.slot as usize] = None;
        self.free_slots.push(actor.slot);
        self.histories.lengths.remove(&actor);
        self.histories.kept.remove(&actor);
        self.histories.broken.remove(&actor);
    }

    /// An actor's model.
    pub fn model(&self, actor: ActorId) -> Result<&Model> {
        Ok(&self.get(actor)?.model)
    }

    /// A copy of all of it, with the same ids.
    pub(crate) fn duplicate(&self) -> Self {
        Self {
            models: self.models.clone(),
            slots: self.slots.clone(),
            free_slots: self.free_slots.clone(),
            one_off: self.one_off.clone(),
            histories: self.histories.clone(),
            tester: self.tester,
            serial: self.serial,
        }
    }

    /// A copy with every model but only one actor, which is marked as drawn.
    pub(crate) fn with_only(&self, id: ActorId) -> Result<Self> {
        let mut actor = self.get(id)?.clone();
        (actor.is_drawn, actor.mount, actor.start) = (true, None, None);
        (actor.measures, actor.part_pairs) = Default::default();
        let mut slots = vec![None; id.slot as usize];
        slots.push(Some(actor));
        Ok(Self {
            models: self.models.clone(),
            slots,
            ..Self::default()
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Actor> {
        self.slots.iter().flatten()
    }

    pub(crate) fn get(&self, id: ActorId) -> Result<&Actor> {
        let actor = self.slots.get(id.slot as usize).and_then(Option::as_ref);
        actor
            .filter(|actor| actor.id == id)
            .ok_or(Error::StaleActor)
    }

    pub(crate) fn get_mut(&mut self, id: ActorId) -> Result<&mut Actor> {
        let actor = self
            .slots
            .get_mut(id.slot as usize)
            .and_then(Option::as_mut);
        actor
            .filter(|actor| actor.id == id)
            .ok_or(Error::StaleActor)
    }
}
