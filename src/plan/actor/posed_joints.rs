//! What the GPU needs of a pose: each joint's matrix, and a box around it all.

use glam::{Affine3A, DAffine3, DVec3, Vec3A};

use crate::limits;
use crate::model::ModelData;
use crate::model::aabb::Aabb;
use crate::model::bounds::BOUNDS_SLACK;
use crate::model::matrix::{leaves_nothing, lerp};
use crate::model::pose::Pose;

/// All of it is relative to the actor's position.
#[derive(Clone, Debug)]
pub(crate) struct PosedJoints {
    /// The matrix of each joint that moves vertices, from bind space to the world's axes.
    pub palette: Vec<Affine3A>,
    /// For each joint, whether it is scaled to nothing.
    pub collapsed: Vec<bool>,
    /// For each mesh, whether it is hidden, invisible or wholly scaled to nothing.
    pub absent: Vec<bool>,
    pub morph_weights: Vec<f32>,
    /// For each mesh, how far its morph targets move a vertex in bind space.
    pub morph_reaches: Vec<Vec3A>,
    pub bounds: Aabb,
}

impl Default for PosedJoints {
    fn default() -> Self {
        Self {
            palette: Vec::new(),
            collapsed: Vec::new(),
            absent: Vec::new(),
            morph_weights: Vec::new(),
            morph_reaches: Vec::new(),
            bounds: Aabb::EMPTY,
        }
    }
}

impl PosedJoints {
    /// Takes on a pose, and says whether that is finite and within reach.
    pub(crate) fn take(
        &mut self,
        data: &ModelData,
        exact_orientation: DAffine3,
        pose: &Pose,
        hidden: &[bool],
        host_bounds: Option<Aabb>,
    ) -> bool {
        let meshes = || data.surface.meshes.iter().zip(&data.mesh_bounds);
        let orientation = exact_orientation.as_affine3a();
        self.palette.clear();
        if pose.exact_nodes.is_empty() && orientation.translation == Vec3A::ZERO {
            (self.palette).extend(data.surface.palette(orientation, &pose.nodes));
        } else {
            (self.palette).extend(data.surface.exact_palette(exact_orientation, pose));
        }
        self.morph_weights.clone_from(&pose.morph_weights);
        self.morph_reaches.clear();
        self.morph_reaches.extend(meshes().map(|(mesh, bounds)| {
            bounds.morph_reach(&pose.morph_weights[mesh.morph_targets.clone()])
        }));

        // The host's own vertices need not follow our joints.
        let matrix_of = |joint: &Affine3A| host_bounds.map_or(*joint, |_| orientation).matrix3;
        self.collapsed.clear();
        (self.collapsed).extend(
            self.palette
                .iter()
                .map(|joint| leaves_nothing(&matrix_of(joint))),
        );
        self.absent.clear();
        self.absent
            .extend(meshes().zip(hidden).map(|((mesh, bounds), &hidden)| {
                hidden
                    || !pose.visible[mesh.node]
                    || bounds.joints().all(|joint| self.collapsed[joint])
            }));

        let Some(bounds) = self.bound(data, host_bounds.map(|bounds| bounds.moved(&orientation)))
        else {
            return false;
        };
        self.bounds = bounds;
        let reach = Vec3A::splat(limits::REACH);
        self.palette.iter().all(Affine3A::is_finite)
            && self.morph_weights.iter().all(|weight| weight.is_finite())
            && bounds.min.cmpge(-reach).all()
            && bounds.max.cmple(reach).all()
    }

    fn bound(&self, data: &ModelData, from_host: Option<Aabb>) -> Option<Aabb> {
        if !self.absent.contains(&false) {
            return Some(Aabb::EMPTY);
        }
        if let Some(bounds) = from_host {
            return Some(bounds.widened(bounds.min.abs().max(bounds.max.abs()) * BOUNDS_SLACK));
        }
        let meshes = data.mesh_bounds.iter().zip(&self.morph_reaches);
        let mut shown = meshes.zip(&self.absent).filter(|&(_, &absent)| !absent);
        shown.try_fold(Aabb::EMPTY, |bounds, ((mesh, &reach), _)| {
            Some(bounds.union(mesh.posed(&self.palette, reach)?))
        })
    }

    /// The point to take it from, if its geometry is far from the actor's position.
    pub(crate) fn anchor(&self, data: &ModelData) -> Option<Vec3A> {
        let far_mesh = data.far_mesh.filter(|&mesh| !self.absent[mesh]);
        let of_mesh =
            far_mesh.and_then(|mesh| data.mesh_bounds[mesh].posed(&self.palette, Vec3A::ZERO));
        of_mesh.unwrap_or(self.bounds).far_centre()
    }

    /// The lowest and highest corners of its bounds in world space, unless nothing of it shows.
    pub(crate) fn corners_at(&self, position: DVec3) -> Option<[DVec3; 2]> {
        let corners = [self.bounds.min, self.bounds.max];
        (!self.bounds.is_empty()).then(|| corners.map(|corner| position + corner.as_dvec3()))
    }

    /// Part of the way to another, with each vertex on a straight line. The same parts must be there in both.
    pub(crate) fn towards(&self, end: &Self, share: f32) -> Self {
        fn each<T: Copy>(start: &[T], end: &[T], mix: impl Fn(T, T) -> T) -> Vec<T> {
            Vec::from_iter(start.iter().zip(end).map(|(&start, &end)| mix(start, end)))
        }
        Self {
            palette: each(&self.palette, &end.palette, |start, end| {
                lerp(&start, &end, share)
            }),
            collapsed: self.collapsed.clone(),
            absent: self.absent.clone(),
            morph_weights: each(&self.morph_weights, &end.morph_weights, |start, end| {
                start + share * (end - start)
            }),
            morph_reaches: each(&self.morph_reaches, &end.morph_reaches, Vec3A::max),
            bounds: self.bounds.union(end.bounds),
        }
    }

    /// How far any vertex lies from where `towards` puts it, at this share of the way between two others.
    /// It is infinite unless the same parts are there in all three.
    pub(crate) fn deviation(&self, data: &ModelData, [start, end]: [&Self; 2], share: f32) -> f32 {
        let is_alike =
            |other: &Self| self.absent == other.absent && self.collapsed == other.collapsed;
        if !is_alike(start) || !is_alike(end) {
            return f32::INFINITY;
        }
        let mut most = 0.0_f32;
        for (index, (mesh, bounds)) in data
            .surface
            .meshes
            .iter()
            .zip(&data.mesh_bounds)
            .enumerate()
        {
            let targets = || mesh.morph_targets.clone();
            let change = |target: usize| end.morph_weights[target] - start.morph_weights[target];
            let off_line = |target: usize| {
                self.morph_weights[target] - start.morph_weights[target] - share * change(target)
            };
            let morph_deviation = bounds.morph_reach(&Vec::from_iter(targets().map(off_line)));
            let morph_change = bounds.morph_reach(&Vec::from_iter(targets().map(change)));
            let morph_reach = start.morph_reaches[index].max(end.morph_reaches[index]);
            for joint_box in bounds.joint_boxes().iter().filter(|_| !self.absent[index]) {
                let [own, from, to] =
                    [self, start, end].map(|one| one.palette[joint_box.joint as usize]);
                let line = lerp(&from, &to, share);
                let gap = Affine3A {
                    matrix3: own.matrix3 - line.matrix3,
                    translation: own.translation - line.translation,
                };
                let gaps = joint_box.bind.widened(morph_reach).moved(&gap);
                // A vertex that morphs while its joint turns leaves its line, even if each keeps to its own.
                let by_morphs = own.matrix3.abs() * morph_deviation
                    + (to.matrix3 - from.matrix3).abs() * morph_change * 0.5;
                most = most.max((gaps.min.abs().max(gaps.max.abs()) + by_morphs).length());
            }
        }
        most
    }
}
