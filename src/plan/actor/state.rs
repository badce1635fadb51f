//! One actor: what the host set, and the pose and bounds that follow from it.
//!
//! Everything that reaches the GPU is relative to the actor's own position, which stays in f64 on
//! the CPU. So precision does not depend on the distance from the world's origin. Where its
//! geometry lies far from that position, an anchor near the geometry takes its place.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Vec3A};

use super::animation::Animation;
use super::measures::Measures;
use super::placement::{Layers, Placement};
use super::posed_joints::PosedJoints;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Model;
use crate::model::aabb::Aabb;
use crate::model::bvh::Bvh;
use crate::model::part::PartPair;
use crate::model::pose::Pose;
use crate::model::surface::Mesh;
use crate::report::{ActorId, ModelId, Transform};

thread_local! {
    /// For the actors that keep no pose. It stays in the cache, as a crowd's own poses would not.
    static SCRATCH_POSE: Cell<Pose> = Cell::default();
}

/// The node of another actor that an actor follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mount {
    pub carrier: ActorId,
    pub node: usize,
}

/// What the host had set when an actor's motion started.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub transform: Transform,
    pub animation: Animation,
    /// If the animation does not say all of it.
    pub pose: Option<Pose>,
}

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub id: ActorId,
    pub model_id: ModelId,
    pub model: Model,
    pub name: String,
    pub user_data: u64,
    /// As the host gave it. The next three fields follow from it.
    pub transform: Transform,
    pub placement: Placement,
    /// That of `placement`, with the anchor added.
    pub position: DVec3,
    /// The rest of `placement`, with the anchor taken off.
    pub orientation: Affine3A,
    /// Zero, unless its geometry lies far from its position.
    anchor: Vec3A,
    pub mount: Option<Mount>,
    /// The actors that it carries.
    pub riders: BTreeSet<ActorId>,
    /// Each of them ignores it too.
    pub ignored: BTreeSet<ActorId>,
    pub layers: Layers,
    pub measures: Measures,
    pub part_pairs: Arc<[PartPair]>,
    pub start: Option<Box<Start>>,
    /// One for each mesh.
    pub hidden: Vec<bool>,
    pub surface_only: bool,
    pub is_drawn: bool,
    /// In model space, if the host skins it.
    pub host_bounds: Option<Aabb>,
    /// If the host skins it on the CPU. `host_bounds` is then their box.
    pub cpu_vertices: Option<Arc<[[f32; 3]]>>,
    pub animation: Animation,
    /// Whether `pose` follows from `animation`.
    is_sampled: bool,
    /// The host has changed `pose` since.
    pub is_touched_up: bool,

    /// Whether the fields below follow from those above.
    pub is_posed: bool,
    /// A frame needs only the joints. So this stays empty until something calls `sample`, and is kept up from then on.
    pub pose: Pose,
    pub posed_joints: PosedJoints,
}

impl Actor {
    pub(crate) fn new(id: ActorId, model_id: ModelId, model: Model) -> Self {
        let hidden = vec![false; model.mesh_names().len()];
        Self {
            id,
            model_id,
            name: model.name().into(),
            user_data: 0,
            transform: Transform::default(),
            placement: Placement::default(),
            position: DVec3::ZERO,
            orientation: Affine3A::IDENTITY,
            anchor: Vec3A::ZERO,
            mount: None,
            riders: BTreeSet::new(),
            ignored: BTreeSet::new(),
            layers: Layers::default(),
            measures: Measures::default(),
            part_pairs: Arc::default(),
            start: None,
            hidden,
            surface_only: false,
            is_drawn: false,
            host_bounds: None,
            cpu_vertices: None,
            animation: Animation::Rest,
            is_sampled: false,
            is_touched_up: false,
            is_posed: false,
            pose: Pose::default(),
            posed_joints: PosedJoints::default(),
            model,
        }
    }

    pub(crate) fn mesh(&self, index: usize) -> Result<&Mesh> {
        let mesh = self.model.data.surface.meshes.get(index);
        mesh.ok_or_else(|| Error::Invalid(format!("{} has no mesh {index}", self.model.name())))
    }

    /// Sampling waits until a frame is recorded, where all actors share the CPU's cores.
    pub(crate) fn animate(&mut self, animation: Animation) {
        self.animation = animation;
        self.is_sampled = false;
        self.is_touched_up = false;
        self.is_posed = false;
    }

    /// The present pose, for the host to change.
    pub(crate) fn pose_by_hand(&mut self) -> &mut Pose {
        self.sample();
        self.is_touched_up = true;
        self.is_posed = false;
        &mut self.pose
    }

    /// Brings `pose` up to date.
    pub(crate) fn sample(&mut self) {
        if !self.is_sampled {
            self.animation.sample(&self.model.data, &mut self.pose);
        }
        self.is_sampled = true;
    }

    /// Brings the posed joints up to date.
    pub(crate) fn update_pose(&mut self) -> Result<()> {
        // A motion is traced from the nodes.
        if self.start.is_some() || self.keeps_pose() {
            self.sample();
        }
        if self.is_posed {
            return Ok(());
        }
        if self.keeps_pose() {
            let pose = std::mem::take(&mut self.pose);
            let posed = self.take_joints_from(&pose);
            self.pose = pose;
            return posed;
        }
        let mut pose = SCRATCH_POSE.take();
        self.animation.sample(&self.model.data, &mut pose);
        let posed = self.take_joints_from(&pose);
        SCRATCH_POSE.set(pose);
        posed
    }

    fn keeps_pose(&self) -> bool {
        !self.pose.nodes.is_empty()
    }

    fn take_joints_from(&mut self, pose: &Pose) -> Result<()> {
        let mut posed_joints = std::mem::take(&mut self.posed_joints);
        self.move_anchor(Vec3A::ZERO);
        let mut posed = self.pose_joints(self.placement, pose, &mut posed_joints);
        if let Some(centre) = posed
            .as_ref()
            .ok()
            .and_then(|()| posed_joints.anchor(&self.model.data))
        {
            self.move_anchor(centre);
            posed = self.pose_joints(self.placement, pose, &mut posed_joints);
        }
        (self.posed_joints, self.is_posed) = (posed_joints, posed.is_ok());
        posed
    }

    /// Writes what follows from any pose of this actor. It fails rather than let a NaN reach the GPU.
    pub(crate) fn pose_joints(
        &self,
        placement: Placement,
        pose: &Pose,
        posed_joints: &mut PosedJoints,
    ) -> Result<()> {
        let is_sound = posed_joints.take(
            &self.model.data,
            self.anchored(placement),
            pose,
            &self.hidden,
            self.host_bounds,
        );
        is_sound.then_some(()).ok_or_else(|| {
            Error::Invalid(format!(
                "the pose of {:?} (actor {}, of {}) is not finite, or reaches more than {:e} from its position",
                self.name,
                u64::from(self.id),
                self.model.name(),
                limits::REACH
            ))
        })
    }

    /// Puts it where the host or its carrier has it.
    pub(crate) fn place(&mut self, placement: Placement) {
        self.is_posed &= self.placement.orientation == placement.orientation;
        self.position = placement.position + self.anchor.as_dvec3();
        self.orientation = self.anchored(placement).as_affine3a();
        self.placement = placement;
    }

    /// Where it was last placed.
    pub(crate) fn world_transform(&self) -> Transform {
        (self.mount).map_or(self.transform, |_| self.placement.as_transform())
    }

    /// The orientation that it has in some placement.
    fn anchored(
        &self,
        Placement {
            mut orientation, ..
        }: Placement,
    ) -> DAffine3 {
        orientation.translation -= self.anchor.as_dvec3();
        orientation
    }

    fn move_anchor(&mut self, anchor: Vec3A) {
        if anchor != self.anchor {
            self.anchor = anchor;
            self.place(self.placement);
        }
    }

    /// A posed node's transform, relative to the actor's position.
    #[cfg(feature = "scan")]
    pub(crate) fn placed_node(&self, node: usize) -> Affine3A {
        let in_model = if self.keeps_pose() {
            self.pose.exact_node(node)
        } else {
            let mut pose = Pose::default();
            self.animation.sample(&self.model.data, &mut pose);
            pose.exact_node(node)
        };
        (self.anchored(self.placement) * in_model).as_affine3a()
    }

    /// Whether the two are never tested against each other, whatever their layers.
    pub(crate) fn spares(&self, other: &Self, tests_riders: bool) -> bool {
        let carries =
            |one: &Self, rider: &Self| rider.mount.is_some_and(|mount| mount.carrier == one.id);
        let is_carried = carries(self, other) || carries(other, self);
        self.ignored.contains(&other.id) || (is_carried && !tests_riders)
    }

    /// The triangles that are there in this pose, by their index in the model.
    pub(crate) fn present_triangles(&self) -> impl Iterator<Item = usize> {
        let surface = &self.model.data.surface;
        let is_there = move |&vertex: &u32| {
            let mut influences = surface.influences_of(vertex as usize).iter();
            influences.any(|influence| !self.posed_joints.collapsed[influence.joint as usize])
        };
        (surface.meshes.iter().zip(&self.posed_joints.absent))
            .filter(|&(_, &absent)| !absent)
            .flat_map(|(mesh, _)| mesh.triangles.clone())
            .filter(move |&triangle| surface.triangles[triangle].iter().any(is_there))
    }

    /// The lowest and highest corners of its bounds in world space, unless nothing of it shows.
    pub(crate) fn world_bounds(&self) -> Option<[DVec3; 2]> {
        self.posed_joints.corners_at(self.position)
    }

    /// Whether it asks what only the method `exact` answers.
    pub(crate) fn needs_exact(&self) -> bool {
        self.start.is_some() || self.measures.asks_anything() || !self.part_pairs.is_empty()
    }

    pub(crate) fn bvh(&self) -> &Bvh {
        &self.model.data.bvh
    }

    /// Whether its scale turns its triangles inside out.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.orientation.matrix3.as_dmat3().determinant() < 0.0
    }
}
