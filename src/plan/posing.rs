//! Posing an actor, and reading its pose.

use glam::{Affine3A, DAffine3, DVec3, Mat4};

use super::actor::Animation;
use super::actors::Actors;
use crate::error::{Result, require};
use crate::limits;
use crate::model::{ClipKey, matrix};
use crate::report::ActorId;

impl Actors {
    /// Poses an actor at a time of a clip, held at the clip's ends.
    ///
    /// This replaces what [`set_joints`](Self::set_joints) and
    /// [`set_morph_weights`](Self::set_morph_weights) gave.
    pub fn play<'a>(
        &mut self,
        actor: ActorId,
        clip: impl Into<ClipKey<'a>>,
        seconds: f64,
    ) -> Result<()> {
        require!(seconds.is_finite(), "the time {seconds} is not finite");
        let actor = self.get_mut(actor)?;
        let clip = actor.model.find_clip(clip)?;
        actor.animate(Animation::Clip(clip, seconds));
        Ok(())
    }

    /// As [`play`](Self::play), with the time wrapped by the clip's duration.
    pub fn play_looped<'a>(
        &mut self,
        actor: ActorId,
        clip: impl Into<ClipKey<'a>>,
        seconds: f64,
    ) -> Result<()> {
        let model = self.model(actor)?;
        let clip = model.find_clip(clip)?;
        let duration = model.clips()[clip].duration();
        let wraps = duration > 0.0 && seconds.is_finite();
        self.play(
            actor,
            clip,
            if wraps {
                seconds.rem_euclid(duration)
            } else {
                seconds
            },
        )
    }

    /// The clip that poses an actor, and the time in it. There is none at rest or after
    /// [`set_joints`](Self::set_joints).
    pub fn playing(&self, actor: ActorId) -> Result<Option<(usize, f64)>> {
        Ok(match self.get(actor)?.animation {
            Animation::Clip(clip, seconds) => Some((clip, seconds)),
            Animation::Rest | Animation::ByHand => None,
        })
    }

    /// Puts an actor back in its model's rest pose.
    pub fn rest(&mut self, actor: ActorId) -> Result<()> {
        self.get_mut(actor)?.animate(Animation::Rest);
        Ok(())
    }

    /// Poses an actor from an engine's own animation.
    ///
    /// There is one matrix for each of the model's nodes: column-major, affine, in model space,
    /// and without the inverse bind. One that is transposed, or reaches past [`limits::REACH`], is refused.
    pub fn set_joints(&mut self, actor: ActorId, matrices: &[[f32; 16]]) -> Result<()> {
        let actor = self.get_mut(actor)?;
        let (given, nodes) = (matrices.len(), actor.model.node_names().len());
        require!(
            given == nodes,
            "{given} joint matrices for the {nodes} nodes of {}",
            actor.model.name()
        );
        let checked = |(node, columns): (usize, &[f32; 16])| {
            let what = || format!("{:?}: joint matrix {node}", actor.name);
            let matrix = matrix::affine(columns, what)?;
            let (largest, most) = (
                columns.iter().fold(0.0, |most, n| n.abs().max(most)),
                limits::REACH,
            );
            require!(
                largest <= most,
                "{} holds {largest:e}, and the limit is {most:e}",
                what()
            );
            Ok(matrix)
        };
        let nodes: Vec<Affine3A> = matrices
            .iter()
            .enumerate()
            .map(checked)
            .collect::<Result<_>>()?;
        actor.pose_by_hand().nodes = nodes;
        actor.animation = Animation::ByHand;
        Ok(())
    }

    /// The actor's present pose, in the form that [`set_joints`](Self::set_joints) takes.
    pub fn joints(&mut self, actor: ActorId) -> Result<Vec<[f32; 16]>> {
        let actor = self.get_mut(actor)?;
        actor.sample();
        Ok(actor
            .pose
            .nodes
            .iter()
            .map(|&node| Mat4::from(node).to_cols_array())
            .collect())
    }

    /// Sets the weight of each morph target of one mesh, and keeps the rest of the pose.
    pub fn set_morph_weights(
        &mut self,
        actor: ActorId,
        mesh: usize,
        weights: &[f32],
    ) -> Result<()> {
        let actor = self.get_mut(actor)?;
        let targets = actor.mesh(mesh)?.morph_targets.clone();
        let (given, wanted) = (weights.len(), targets.len());
        require!(
            given == wanted,
            "{given} weights for the {wanted} morph targets of mesh {mesh}"
        );
        require!(
            weights.iter().all(|weight| weight.is_finite()),
            "a morph weight is not finite"
        );
        actor.pose_by_hand().morph_weights[targets].copy_from_slice(weights);
        Ok(())
    }

    /// The weight of each morph target of one mesh, in the actor's present pose.
    pub fn morph_weights(&mut self, actor: ActorId, mesh: usize) -> Result<&[f32]> {
        let actor = self.get_mut(actor)?;
        let targets = actor.mesh(mesh)?.morph_targets.clone();
        actor.sample();
        Ok(&actor.pose.morph_weights[targets])
    }

    /// A node's transform in world space, column-major, in the actor's present pose.
    pub fn node_transform(&mut self, actor: ActorId, node: usize) -> Result<[f64; 16]> {
        let actor = self.get_mut(actor)?;
        actor.sample();
        require!(
            node < actor.pose.nodes.len(),
            "{} has no node {node}",
            actor.model.name()
        );
        let placed = (actor.orientation * actor.pose.nodes[node]).as_daffine3();
        Ok(glam::DMat4::from(DAffine3::from_translation(actor.position) * placed).to_cols_array())
    }

    /// The lowest and highest corners of a box that holds the posed actor, in world space.
    ///
    /// It comes from the joints, so it is a little loose. It is `None` if nothing of the actor is there.
    pub fn bounds(&mut self, actor: ActorId) -> Result<Option<[[f64; 3]; 2]>> {
        let actor = self.get_mut(actor)?;
        actor.update_pose()?;
        Ok(actor.world_bounds().map(|corners| corners.map(DVec3::into)))
    }
}
