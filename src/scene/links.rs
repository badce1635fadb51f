//! `attach` and `ignore`. They go by name, so they outlast a change in the order of the actors.

use std::collections::HashMap;

use super::actor::SceneActor;
use super::schema::ProbeSpec;
use crate::error::{Error, Result, require};
use crate::{ActorId, Actors, limits};

/// An error lists this many of a carrier's nodes at most.
const MOST_LISTED: usize = 40;

/// The actors of a scene, by name.
pub(super) struct Links<'a> {
    actors: &'a [SceneActor],
    indices: HashMap<&'a str, usize>,
}

impl<'a> Links<'a> {
    pub fn new(actors: &'a [SceneActor]) -> Self {
        let names = actors.iter().map(|actor| actor.name.as_str());
        Self {
            actors,
            indices: names.zip(0..).collect(),
        }
    }

    /// An error starts with the key that is at fault.
    pub fn check(&self) -> Result<()> {
        for index in 0..self.actors.len() {
            self.attachment_of(index)?;
            self.ignored(index)?;
        }
        (0..self.actors.len()).try_for_each(|index| self.check_chain(index))
    }

    pub fn check_probes(&self, probes: &[ProbeSpec]) -> Result<()> {
        for (index, probe) in probes.iter().enumerate() {
            for name in &probe.ignore {
                require!(
                    self.index_of(name).is_some(),
                    "probes[{index}].ignore: the scene has no actor {name:?}"
                );
            }
        }
        Ok(())
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// `ids` has one for each actor.
    pub fn apply(&self, actors: &mut Actors, ids: &[ActorId]) -> Result<()> {
        for (index, &id) in ids.iter().enumerate() {
            if let Some((carrier, node)) = self.attachment_of(index)? {
                actors.attach(id, ids[carrier], node)?;
            }
            for other in self.ignored(index)? {
                actors.set_ignored(id, ids[other], true)?;
            }
        }
        Ok(())
    }

    /// An actor's carrier, that one's carrier, and so on. A cycle has no end.
    pub fn carriers(&self, index: usize) -> impl Iterator<Item = usize> {
        let carrier = |&index: &usize| {
            let attachment = self.actors[index].attachment.as_ref()?;
            self.indices.get(attachment.to.as_str()).copied()
        };
        std::iter::successors(carrier(&index), carrier)
    }

    fn check_chain(&self, index: usize) -> Result<()> {
        let mut chain = vec![index];
        for carrier in self.carriers(index) {
            let is_cycle = chain.contains(&carrier);
            chain.push(carrier);
            let names = chain
                .iter()
                .map(|&one| format!("{:?}", self.actors[one].name));
            require!(
                !is_cycle,
                "actors[{index}].attach: a cycle of attachments: {}",
                Vec::from_iter(names).join(" to ")
            );
            require!(
                chain.len() - 1 <= limits::CARRIERS,
                "actors[{index}].attach: it has more carriers above it than the limit of {}",
                limits::CARRIERS
            );
        }
        Ok(())
    }

    /// The carrier's index, and its node's.
    fn attachment_of(&self, index: usize) -> Result<Option<(usize, usize)>> {
        let Some(attachment) = &self.actors[index].attachment else {
            return Ok(None);
        };
        let carrier = self.find(index, "attach.to", &attachment.to)?;
        let model = &self.actors[carrier].model;
        let node = model.find_node(&attachment.node).ok_or_else(|| {
            let names = model.node_names();
            let more = if names.len() > MOST_LISTED {
                ", …"
            } else {
                ""
            };
            Error::Invalid(format!(
                "actors[{index}].attach.node: {:?} has no node {:?}; its nodes are {}{more}",
                attachment.to,
                attachment.node,
                Vec::from_iter(names.take(MOST_LISTED)).join(", ")
            ))
        })?;
        Ok(Some((carrier, node)))
    }

    fn ignored(&self, index: usize) -> Result<Vec<usize>> {
        let names = self.actors[index].ignored.iter();
        names.map(|name| self.find(index, "ignore", name)).collect()
    }

    fn find(&self, index: usize, key: &str, name: &str) -> Result<usize> {
        self.index_of(name).ok_or_else(|| {
            Error::Invalid(format!(
                "actors[{index}].{key}: the scene has no actor {name:?}"
            ))
        })
    }
}
