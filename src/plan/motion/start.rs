//! An actor's motion: from what the host had set at its start, to what it has set since.

use glam::Affine3A;

use crate::error::{Result, require};
use crate::model::ModelData;
use crate::model::matrix::{relative, slerp};
use crate::model::pose::Pose;
use crate::plan::actor::placement::Placement;
use crate::plan::actor::registry::Actors;
use crate::plan::actor::state::{Actor, Start};
use crate::report::ActorId;

impl Actors {
    /// Starts a motion from where the actor is and how it is posed now. It ends wherever the host has
    /// put the actor when a frame is recorded. That frame finds the [first touch](crate::Pair::impact) on the way.
    ///
    /// The position moves on a straight line, and the rotation is slerped. Clips that pose both ends
    /// really play, so give [`play_looped`](Self::play_looped) a time that has not been wrapped. Between
    /// any other two poses, each node is slerped about its parent.
    ///
    /// The start stays until the next call, so a game calls this after each frame that was recorded.
    ///
    /// # Errors
    /// The host skins the actor or something that it carries, or its `World`'s method is not `exact`.
    pub fn start_motion(&mut self, actor: ActorId) -> Result<()> {
        self.check_method(self.get(actor)?)?;
        self.check_can_move(self.get(actor)?)?;
        let actor = self.get_mut(actor)?;
        actor.start = Some(actor.as_start().into());
        Ok(())
    }

    /// Takes an actor's motion away, as for a teleport. It stands still while others move.
    pub fn stop_motion(&mut self, actor: ActorId) -> Result<()> {
        self.get_mut(actor)?.start = None;
        Ok(())
    }

    /// Whether an actor has a motion, or one of its carriers has.
    pub fn is_moving(&self, actor: ActorId) -> Result<bool> {
        Ok(self.moves(self.get(actor)?))
    }

    /// A node's transform in world space, column-major, at a fraction of the actor's motion.
    pub fn node_transform_during(
        &mut self,
        actor: ActorId,
        node: usize,
        fraction: f64,
    ) -> Result<[f64; 16]> {
        require!(
            (0.0..=1.0).contains(&fraction),
            "the fraction {fraction} is not from 0 to 1"
        );
        self.node_transform(actor, node)?;
        let mut pose = Pose::default();
        let placement = self.pose_during(self.get(actor)?, fraction, &mut pose)?;
        Ok(placement.in_world(pose.exact_node(node)))
    }

    pub(crate) fn moves(&self, actor: &Actor) -> bool {
        self.chain(actor).any(|actor| actor.start.is_some())
    }

    /// Writes an actor's pose at a fraction of its motion, and gives its placement then.
    /// It and its carriers must have been sampled.
    pub(crate) fn pose_during(
        &self,
        actor: &Actor,
        fraction: f64,
        pose: &mut Pose,
    ) -> Result<Placement> {
        let start = actor.start.as_ref().filter(|_| fraction < 1.0);
        let transform = start.map_or(actor.transform, |start| {
            start.transform.towards(actor.transform, fraction)
        });
        let mut placement = Placement::of(transform)?;
        if let Some(mount) = actor.mount {
            let base = self.pose_during(self.get(mount.carrier)?, fraction, pose)?;
            placement = base.carry(pose.exact_node(mount.node), placement);
        }
        match start {
            Some(start) => pose_between(actor, start, fraction, pose),
            None => pose.clone_from(&actor.pose),
        }
        Ok(placement)
    }
}

/// Writes the pose at a fraction of the way from `start` to an actor's present one, which must have been sampled.
pub(crate) fn pose_between(actor: &Actor, start: &Start, fraction: f64, pose: &mut Pose) {
    let (data, end) = (&*actor.model.data, &actor.pose);
    let playing = start.animation.towards(&actor.animation, fraction);
    if let Some(playing) = &playing {
        playing.sample(data, pose);
        if start.pose.is_none() && !actor.is_touched_up {
            return;
        }
    }
    let mut sampled = Pose::default();
    let first = start.pose.as_ref().unwrap_or_else(|| {
        start.animation.sample(data, &mut sampled);
        &sampled
    });
    let share = fraction as f32;
    if playing.is_none() {
        slerp_nodes(data, [&first.nodes, &end.nodes], share, &mut pose.nodes);
        pose.exact_nodes.clear();
        pose.visible.clone_from(&first.visible);
    }
    let weights = first.morph_weights.iter().zip(&end.morph_weights);
    pose.morph_weights = Vec::from_iter(weights.map(|(from, to)| from + share * (to - from)));
}

/// Turns each node about its parent or, where that is scaled flat, by itself.
fn slerp_nodes(data: &ModelData, ends: [&[Affine3A]; 2], share: f32, nodes: &mut Vec<Affine3A>) {
    nodes.resize(ends[0].len(), Affine3A::IDENTITY);
    for &node in &data.skeleton.parents_first {
        let about_parent = data.skeleton.parents[node].and_then(|parent| {
            let [from, to] = ends.map(|end| relative(&end[node], &end[parent]));
            Some(nodes[parent] * slerp(&from?, &to?, share))
        });
        nodes[node] = about_parent.unwrap_or_else(|| slerp(&ends[0][node], &ends[1][node], share));
    }
}

impl Actor {
    pub(crate) fn as_start(&self) -> Start {
        Start {
            transform: self.transform,
            animation: self.animation.clone(),
            pose: self.is_touched_up.then(|| self.pose.clone()),
        }
    }

    /// Whether its own part in its motion changes nothing but its position.
    pub(crate) fn only_glides(&self) -> bool {
        self.start.as_ref().is_none_or(|start| {
            let keeps_pose = match &start.pose {
                Some(pose) => {
                    pose.nodes == self.pose.nodes && pose.morph_weights == self.pose.morph_weights
                }
                None => !self.is_touched_up,
            };
            let (from, to) = (start.transform, self.transform);
            keeps_pose
                && start.animation == self.animation
                && (from.rotation, from.scale) == (to.rotation, to.scale)
        })
    }
}
