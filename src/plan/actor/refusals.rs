//! What no frame could test. It is refused at the call that asks for it, so that one actor's mistake
//! does not fail a later frame for all.

use super::registry::{Actors, Tester};
use super::state::Actor;
use crate::error::{Error, Result, require};
use crate::report::Method;

/// Fails unless a method can answer an actor's motion, measures or pairs of parts.
pub(crate) fn require_exact(method: Method, actor: &Actor) -> Result<()> {
    require!(
        method == Method::Exact,
        "{:?} asks for a motion, a measure or a test of its parts, which only the method exact answers, and not {method}",
        actor.name
    );
    Ok(())
}

fn unknown_motion(actor: &Actor) -> Result<()> {
    let cause = "is skinned by the host, so it cannot have a motion, or be carried in one";
    Err(Error::Invalid(format!("{:?} {cause}", actor.name)))
}

impl Actors {
    /// Only a `World`'s method is known here. A `Detector` is told its method with each frame.
    pub(crate) fn check_method(&self, actor: &Actor) -> Result<()> {
        match self.tester {
            Tester::World(method) => require_exact(method, actor),
            Tester::Detector => Ok(()),
        }
    }

    /// Fails if the host skins an actor, or anything that it carries.
    pub(crate) fn check_can_move(&self, actor: &Actor) -> Result<()> {
        if actor.host_bounds.is_some() {
            return unknown_motion(actor);
        }
        (actor.riders.iter()).try_for_each(|&rider| self.check_can_move(self.get(rider)?))
    }

    /// Fails unless the frames can take an actor's vertices from the CPU, or else from a buffer of the host's.
    pub(super) fn check_takes_vertices(&self, actor: &Actor, are_on_cpu: bool) -> Result<()> {
        let remedy = match (self.tester, are_on_cpu) {
            (Tester::Detector, true) => {
                "the CPU, which only a World takes: use set_host_skinned and HostVertices"
            }
            (Tester::World(_), false) => {
                "a buffer of the host's, which only a Detector takes: use set_vertices"
            }
            _ if self.moves(actor) => return unknown_motion(actor),
            _ => return Ok(()),
        };
        Err(Error::Invalid(format!(
            "{:?} was to have vertices from {remedy}",
            actor.name
        )))
    }
}
