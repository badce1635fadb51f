//! One actor: what the host set, and the pose and bounds that follow from it.
//!
//! Everything that reaches the GPU is relative to the actor's own position, which stays in f64 on
//! the CPU. So precision does not depend on the distance from the world's origin.

use glam::{Affine3A, DVec3, Vec3A};

use super::placement::{Layers, Transform};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Model;
use crate::model::aabb::Aabb;
use crate::model::bounds::BOUNDS_SLACK;
use crate::model::matrix::leaves_nothing;
use crate::model::pose::Pose;
use crate::model::surface::Mesh;
use crate::report::{ActorId, ModelId};

/// Where an actor's pose comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Animation {
    Rest,
    /// A clip's index, and a time in it.
    Clip(usize, f64),
    /// The host has given the joints.
    ByHand,
}

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub id: ActorId,
    pub model_id: ModelId,
    pub model: Model,
    pub name: String,
    pub user_data: u64,
    /// As the host gave it. The next two fields follow from it.
    pub transform: Transform,
    pub position: DVec3,
    /// Its rotation and scale.
    pub orientation: Affine3A,
    pub layers: Layers,
    /// One for each mesh.
    pub hidden: Vec<bool>,
    pub surface_only: bool,
    pub is_drawn: bool,
    /// In model space, if the host skins it.
    pub host_bounds: Option<Aabb>,
    pub animation: Animation,
    /// Whether `pose` follows from `animation`.
    is_sampled: bool,

    /// Whether the fields below follow from those above.
    pub is_posed: bool,
    pub pose: Pose,
    /// Each joint's matrix, from bind space to world axes at the actor's position.
    pub palette: Vec<Affine3A>,
    /// For each joint, whether it is scaled to nothing.
    pub collapsed: Vec<bool>,
    /// For each mesh, whether it is hidden, invisible or wholly scaled to nothing.
    pub absent: Vec<bool>,
    /// For each mesh, how far its morph targets move a vertex in bind space.
    pub morph_reaches: Vec<Vec3A>,
    /// Relative to the actor's position.
    pub bounds: Aabb,
}

impl Actor {
    pub(super) fn new(id: ActorId, model_id: ModelId, model: Model) -> Self {
        let hidden = vec![false; model.mesh_names().len()];
        Self {
            id,
            model_id,
            name: model.name().into(),
            user_data: 0,
            transform: Transform::default(),
            position: DVec3::ZERO,
            orientation: Affine3A::IDENTITY,
            layers: Layers::default(),
            hidden,
            surface_only: false,
            is_drawn: false,
            host_bounds: None,
            animation: Animation::Rest,
            is_sampled: false,
            is_posed: false,
            pose: Pose::default(),
            palette: Vec::new(),
            collapsed: Vec::new(),
            absent: Vec::new(),
            morph_reaches: Vec::new(),
            bounds: Aabb::EMPTY,
            model,
        }
    }

    pub(super) fn mesh(&self, index: usize) -> Result<&Mesh> {
        let mesh = self.model.data.surface.meshes.get(index);
        mesh.ok_or_else(|| Error::Invalid(format!("{} has no mesh {index}", self.model.name())))
    }

    /// Sampling waits until a frame is recorded, where all actors share the CPU's cores.
    pub(super) fn animate(&mut self, animation: Animation) {
        self.animation = animation;
        self.is_sampled = false;
        self.is_posed = false;
    }

    /// The present pose, for the host to change.
    pub(super) fn pose_by_hand(&mut self) -> &mut Pose {
        self.sample();
        self.is_posed = false;
        &mut self.pose
    }

    /// Brings `pose` up to date.
    pub(super) fn sample(&mut self) {
        let data = &self.model.data;
        match self.animation {
            _ if self.is_sampled => {}
            Animation::Rest => data.sample(None, &mut self.pose),
            Animation::Clip(clip, time) => {
                data.sample(Some((&data.clips[clip], time as f32)), &mut self.pose)
            }
            Animation::ByHand => {}
        }
        self.is_sampled = true;
    }

    /// Brings the palette and the bounds up to date. It fails rather than let a NaN reach the GPU.
    pub(super) fn update_pose(&mut self) -> Result<()> {
        if self.is_posed {
            return Ok(());
        }
        self.sample();
        let data = &*self.model.data;
        self.palette.clear();
        self.palette
            .extend(data.surface.palette(self.orientation, &self.pose.nodes));
        self.morph_reaches.clear();
        self.morph_reaches
            .extend(
                data.surface
                    .meshes
                    .iter()
                    .zip(&data.mesh_bounds)
                    .map(|(mesh, bounds)| {
                        bounds.morph_reach(&self.pose.morph_weights[mesh.morph_targets.clone()])
                    }),
            );
        self.find_what_is_absent();
        let is_finite = self.palette.iter().all(Affine3A::is_finite)
            && self
                .pose
                .morph_weights
                .iter()
                .all(|weight| weight.is_finite());
        let is_in_reach = |bounds: &Aabb| {
            let reach = Vec3A::splat(limits::REACH);
            bounds.min.cmpge(-reach).all() && bounds.max.cmple(reach).all()
        };
        self.bounds = self.posed_bounds().filter(|bounds| is_finite && is_in_reach(bounds)).ok_or_else(|| {
            Error::Invalid(format!(
                "the pose of {:?} (actor {}, of {}) is not finite, or reaches more than {:e} from its position",
                self.name,
                u64::from(self.id),
                self.model.name(),
                limits::REACH
            ))
        })?;
        self.is_posed = true;
        Ok(())
    }

    fn find_what_is_absent(&mut self) {
        let data = &*self.model.data;
        // The host's own vertices need not follow our joints.
        let matrix_of = |joint: &Affine3A| self.host_bounds.map_or(*joint, |_| self.orientation);
        self.collapsed.clear();
        self.collapsed.extend(
            self.palette
                .iter()
                .map(|joint| leaves_nothing(&matrix_of(joint).matrix3)),
        );
        let meshes = data
            .surface
            .meshes
            .iter()
            .zip(&data.mesh_bounds)
            .zip(&self.hidden);
        self.absent.clear();
        self.absent.extend(meshes.map(|((mesh, bounds), &hidden)| {
            hidden
                || !self.pose.visible[mesh.node]
                || bounds.joints().all(|joint| self.collapsed[joint])
        }));
    }

    /// The triangles that are there in this pose, by their index in the model.
    pub(crate) fn present_triangles(&self) -> impl Iterator<Item = usize> {
        let surface = &self.model.data.surface;
        let is_there = move |&vertex: &u32| {
            let mut influences = surface.influences_of(vertex as usize).iter();
            influences.any(|influence| !self.collapsed[influence.joint as usize])
        };
        (surface.meshes.iter().zip(&self.absent))
            .filter(|&(_, &absent)| !absent)
            .flat_map(|(mesh, _)| mesh.triangles.clone())
            .filter(move |&triangle| surface.triangles[triangle].iter().any(is_there))
    }

    fn posed_bounds(&self) -> Option<Aabb> {
        if !self.absent.contains(&false) {
            return Some(Aabb::EMPTY);
        }
        if let Some(bounds) = self.host_bounds {
            let moved = bounds.moved(&self.orientation);
            return Some(moved.widened(moved.min.abs().max(moved.max.abs()) * BOUNDS_SLACK));
        }
        let meshes = self.model.data.mesh_bounds.iter().zip(&self.morph_reaches);
        let mut shown = meshes.zip(&self.absent).filter(|&(_, &absent)| !absent);
        shown.try_fold(Aabb::EMPTY, |bounds, ((mesh, &reach), _)| {
            Some(bounds.union(mesh.posed(&self.palette, reach)?))
        })
    }

    /// The lowest and highest corners of its bounds in world space, unless nothing of it shows.
    pub(crate) fn world_bounds(&self) -> Option<[DVec3; 2]> {
        let corners = [self.bounds.min, self.bounds.max];
        (!self.bounds.is_empty()).then(|| corners.map(|corner| self.position + corner.as_dvec3()))
    }

    /// Whether its scale turns its triangles inside out.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.orientation.matrix3.as_dmat3().determinant() < 0.0
    }
}
