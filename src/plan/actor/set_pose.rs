//! Posing an actor, and reading its pose.

use glam::{Affine3A, DVec3, Mat4};

use super::animation::{Animation, Track};
use super::placement::Placement;
use super::registry::Actors;
use crate::error::{Result, require};
use crate::limits;
use crate::model::{ClipKey, matrix};
use crate::report::{ActorId, Transform};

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
        self.blend(actor, &[self.track(actor, clip.into(), seconds)?])
    }

    /// As [`play`](Self::play), with the time wrapped by the clip's duration.
    pub fn play_looped<'a>(
        &mut self,
        actor: ActorId,
        clip: impl Into<ClipKey<'a>>,
        seconds: f64,
    ) -> Result<()> {
        self.blend(actor, &[self.track(actor, clip.into(), seconds)?.looped()])
    }

    fn track(&self, actor: ActorId, clip: ClipKey, seconds: f64) -> Result<Track> {
        let model = self.model(actor)?;
        check_time(seconds)?;
        Ok(Track::new(model.find_clip(clip)?, seconds, 1.0))
    }

    /// Poses an actor by several clips at once. The weights are scaled to sum to one.
    ///
    /// Each node's transform relative to its parent is blended, and so are morph weights. A clip that
    /// does not move a node holds it at rest. The heaviest track says what is visible.
    pub fn blend(&mut self, actor: ActorId, tracks: &[Track]) -> Result<()> {
        let actor = self.get_mut(actor)?;
        for &Track {
            clip,
            seconds,
            weight,
            ..
        } in tracks
        {
            actor.model.clips()[actor.model.find_clip(clip)?].fetch()?;
            check_time(seconds)?;
            require!(
                (0.0..=limits::REACH).contains(&weight),
                "the weight {weight} is negative or not finite"
            );
        }
        require!(
            tracks.iter().any(|track| track.weight > 0.0),
            "a blend needs a track with some weight"
        );
        actor.animate(match *tracks {
            [only] => Animation::Clip(only),
            _ => Animation::Blend(tracks.into()),
        });
        Ok(())
    }

    /// The clip that poses an actor, and the time in it. There is none at rest, in a blend of several,
    /// or after [`set_joints`](Self::set_joints).
    pub fn playing(&self, actor: ActorId) -> Result<Option<(usize, f64)>> {
        let actor = self.get(actor)?;
        Ok(match actor.animation {
            Animation::Clip(track) => Some((track.clip, track.clip_time(&actor.model.data))),
            _ => None,
        })
    }

    /// Puts an actor back in its model's rest pose.
    pub fn rest(&mut self, actor: ActorId) -> Result<()> {
        self.get_mut(actor)?.animate(Animation::Rest);
        Ok(())
    }

    /// Poses an actor from an engine's own animation.
    ///
    /// There is one matrix for each of the model's [nodes](crate::Model::node_names), whether a skin has it
    /// as a joint or not: column-major, affine, in model space, and without the inverse bind.
    /// One that is transposed, or reaches past [`limits::REACH`], is refused.
    pub fn set_joints(&mut self, actor: ActorId, matrices: &[[f32; 16]]) -> Result<()> {
        let actor = self.get_mut(actor)?;
        let (given, nodes) = (matrices.len(), actor.model.node_names().len());
        require!(
            given == nodes,
            "{given} joint matrices for the {nodes} nodes of {}: every node takes one, and not just the joints of its skins",
            actor.model.name()
        );
        let checked = |(node, columns): (usize, &[f32; 16])| {
            let what = || format!("{:?}: joint matrix {node}", actor.name);
            matrix::affine(columns, what)?;
            let (largest, most) = (
                columns.iter().fold(0.0, |most, n| n.abs().max(most)),
                limits::REACH,
            );
            require!(
                largest <= most,
                "{} holds {largest:e}, and the limit is {most:e}",
                what()
            );
            Ok(())
        };
        (matrices.iter().enumerate()).try_for_each(checked)?;
        let given = matrices.iter().map(Mat4::from_cols_array);
        for (node, matrix) in actor.pose_by_hand().nodes.iter_mut().zip(given) {
            *node = Affine3A::from_mat4(matrix);
        }
        actor.pose.exact_nodes.clear();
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

    /// As [`set_joints`](Self::set_joints), with each node's transform relative to its
    /// [parent](crate::Model::node_parent).
    pub fn set_local_pose(&mut self, actor: ActorId, locals: &[Transform]) -> Result<()> {
        let model = self.model(actor)?;
        let (skeleton, given) = (&model.data.skeleton, locals.len());
        let count = skeleton.parents.len();
        require!(
            given == count,
            "{given} transforms for the {count} nodes of {}",
            model.name()
        );
        let mut nodes = vec![Mat4::IDENTITY; count];
        for &node in &skeleton.parents_first {
            let Placement {
                position,
                orientation,
            } = Placement::of(locals[node])?;
            let above = skeleton.parents[node].map_or(Mat4::IDENTITY, |parent| nodes[parent]);
            nodes[node] = above
                * Mat4::from_translation(position.as_vec3())
                * Mat4::from(orientation.as_affine3a());
        }
        self.set_joints(actor, bytemuck::cast_slice(&nodes))
    }

    /// The actor's present pose, in the form that [`set_local_pose`](Self::set_local_pose) takes.
    ///
    /// Any shear is left out. Below a node that is scaled flat, a node has the identity.
    pub fn local_pose(&mut self, actor: ActorId) -> Result<Vec<Transform>> {
        let actor = self.placed(actor)?;
        let (nodes, parents) = (&actor.pose.nodes, &actor.model.data.skeleton.parents);
        let local = |(node, parent): (&Affine3A, &Option<usize>)| {
            let local = parent.map_or(Some(*node), |parent| matrix::relative(node, &nodes[parent]));
            local.as_ref().map(Transform::of).unwrap_or_default()
        };
        Ok(nodes.iter().zip(parents).map(local).collect())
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
        let actor = self.placed(actor)?;
        require!(
            node < actor.pose.nodes.len(),
            "{} has no node {node}",
            actor.model.name()
        );
        Ok(actor.placement.in_world(actor.pose.exact_node(node)))
    }

    /// The same for every node, in index order.
    pub fn node_transforms(&mut self, actor: ActorId) -> Result<Vec<[f64; 16]>> {
        let actor = self.placed(actor)?;
        let placed = |node| actor.placement.in_world(actor.pose.exact_node(node));
        Ok((0..actor.pose.nodes.len()).map(placed).collect())
    }

    /// The lowest and highest corners of a box that holds the posed actor, in world space.
    ///
    /// It comes from the joints, so it is a little loose. It is `None` if nothing of the actor is there.
    pub fn bounds(&mut self, actor: ActorId) -> Result<Option<[[f64; 3]; 2]>> {
        let actor = self.placed(actor)?;
        actor.update_pose()?;
        Ok(actor.world_bounds().map(|corners| corners.map(DVec3::into)))
    }
}

fn check_time(seconds: f64) -> Result<()> {
    require!(seconds.is_finite(), "the time {seconds} is not finite");
    Ok(())
}
