//! The ties between actors: one may follow a node of another, or ignore it. Despawning cuts them.

use super::placement::Placement;
use super::registry::Actors;
use super::state::{Actor, Mount};
use crate::error::{Result, require};
use crate::limits;
use crate::report::{ActorId, Transform};

impl Actors {
    /// Has an actor follow a node of another, as a sword follows a hand. The two are not tested
    /// against each other.
    ///
    /// The actor's [`Transform`] is relative to that posed node from now on. Its own motion ends,
    /// and it moves with its carrier's.
    pub fn attach(&mut self, actor: ActorId, carrier: ActorId, node: usize) -> Result<()> {
        let (rider, bearer) = (self.get(actor)?, self.get(carrier)?);
        require!(
            node < bearer.model.node_names().len(),
            "{} has no node {node}",
            bearer.model.name()
        );
        require!(
            self.chain(bearer).all(|above| above.id != actor),
            "attaching {:?} to {:?} would make a cycle of attachments",
            rider.name,
            bearer.name
        );
        if self.moves(bearer) {
            self.check_can_move(rider)?;
        }
        let depth = self.chain(bearer).count() + self.levels_below(rider);
        limits::check("carriers above an actor", depth, limits::CARRIERS)?;
        self.remount(actor, Some(Mount { carrier, node }))
    }

    /// Lets an actor go where it is: its [`Transform`] becomes the one that it has in the world, without
    /// any shear. Its own motion ends. Despawning its carrier does the same.
    pub fn detach(&mut self, actor: ActorId) -> Result<()> {
        if self.get(actor)?.mount.is_none() {
            return Ok(());
        }
        let transform = self.placed(actor)?.world_transform();
        self.remount(actor, None)?;
        // A carrier whose pose is not finite must not keep its rider, or itself, from going.
        let placed = self.set_transform(actor, transform);
        placed.or_else(|_| self.set_transform(actor, Transform::default()))
    }

    /// The actor and the node that an actor follows.
    pub fn carrier(&self, actor: ActorId) -> Result<Option<(ActorId, usize)>> {
        Ok(self
            .get(actor)?
            .mount
            .map(|mount| (mount.carrier, mount.node)))
    }

    /// Keeps two actors from being tested against each other, or lets them again.
    pub fn set_ignored(&mut self, one: ActorId, other: ActorId, ignored: bool) -> Result<()> {
        self.get(other)?;
        for (actor, other) in [(one, other), (other, one)] {
            let others = &mut self.get_mut(actor)?.ignored;
            if ignored {
                others.insert(other)
            } else {
                others.remove(&other)
            };
        }
        Ok(())
    }

    /// Whether two actors ignore each other.
    pub fn is_ignored(&self, one: ActorId, other: ActorId) -> Result<bool> {
        Ok(self.get(one)?.ignored.contains(&self.get(other)?.id))
    }

    /// Removes an actor. The next frame's report ends its collisions. What it carries is
    /// [detached](Self::detach).
    pub fn despawn(&mut self, actor: ActorId) -> Result<()> {
        for rider in self.get(actor)?.riders.clone() {
            self.detach(rider)?;
        }
        for other in self.get(actor)?.ignored.clone() {
            self.set_ignored(actor, other, false)?;
        }
        self.remount(actor, None)?;
        self.vacate(actor);
        Ok(())
    }

    fn remount(&mut self, actor: ActorId, mount: Option<Mount>) -> Result<()> {
        let rider = self.get_mut(actor)?;
        rider.start = None;
        if let Some(old) = std::mem::replace(&mut rider.mount, mount) {
            self.get_mut(old.carrier)?.riders.remove(&actor);
        }
        if let Some(new) = mount {
            self.get_mut(new.carrier)?.riders.insert(actor);
        }
        Ok(())
    }

    fn levels_below(&self, actor: &Actor) -> usize {
        let riders = actor
            .riders
            .iter()
            .filter_map(|&rider| self.get(rider).ok());
        riders
            .map(|rider| 1 + self.levels_below(rider))
            .max()
            .unwrap_or(0)
    }

    /// An actor, its carrier, that one's carrier, and so on.
    pub(crate) fn chain<'a>(&'a self, actor: &'a Actor) -> impl Iterator<Item = &'a Actor> {
        std::iter::successors(Some(actor), |actor| self.get(actor.mount?.carrier).ok())
    }

    /// An actor, sampled and put where its carriers have it now.
    pub(crate) fn placed(&mut self, actor: ActorId) -> Result<&mut Actor> {
        if let Some(Mount { carrier, node }) = self.get(actor)?.mount {
            let carrier = self.placed(carrier)?;
            let (base, node) = (carrier.placement, carrier.pose.exact_node(node));
            let rider = self.get_mut(actor)?;
            rider.place(base.carry(node, Placement::of(rider.transform)?));
        }
        let actor = self.get_mut(actor)?;
        actor.sample();
        Ok(actor)
    }
}
