//! A posed actor on the CPU, skinned only where it is looked at.
//!
//! Crossings are found on the GPU. But to tell how much of one shows takes the triangles around it, in a frame or two
//! that have long gone by, and to skin a few clusters here costs far less than another frame there.

use std::cell::OnceCell;

use glam::{Affine3A, DVec3, Vec3A};

use crate::error::Result;
use crate::model::Model;
use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::model::matrix::mean_scale;
use crate::plan::actor::state::Actor;
use crate::scene::{Scene, Spawned};
use crate::{ActorId, Actors};

pub type Triangle = [Vec3A; 3];

/// A copy of a scene's actors to pose on the CPU. Those in the world are some frames ahead.
pub struct PosedScene<'a> {
    pub scene: &'a Scene,
    pub actors: Actors,
    pub spawned: Spawned,
    /// The time that they were last posed for.
    seconds: Option<f64>,
}

impl<'a> PosedScene<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self> {
        let mut actors = Actors::new();
        Ok(Self {
            spawned: scene.spawn(&mut actors)?,
            scene,
            actors,
            seconds: None,
        })
    }

    pub fn set_time(&mut self, seconds: f64) -> Result<()> {
        // In a crowd, the clashes of many actors are measured at one time.
        if Some(seconds) != self.seconds {
            (self.scene).set_time(&mut self.actors, &self.spawned, seconds)?;
            self.seconds = Some(seconds);
        }
        Ok(())
    }

    /// The actor of this index, with its nodes posed.
    pub fn placed(&mut self, index: usize) -> Result<&Actor> {
        Ok(self.actors.placed(self.spawned.ids[index])?)
    }

    /// The lowest and highest corners of its box, if anything of it shows.
    pub fn bounds(&mut self, index: usize) -> Result<Option<[DVec3; 2]>> {
        let corners = self.actors.bounds(self.spawned.ids[index])?;
        Ok(corners.map(|corners| corners.map(DVec3::from)))
    }

    /// Its coordinates are relative to `origin`.
    pub fn skinned(&mut self, index: usize, origin: DVec3) -> Result<SkinnedActor> {
        SkinnedActor::new(&mut self.actors, self.spawned.ids[index], origin)
    }
}

/// One leaf of a model's BVH, posed.
pub struct SkinnedCluster {
    pub bounds: Aabb,
    pub vertices: Vec<Vec3A>,
    /// Each triangle's index in its model, and its corners among `vertices`.
    pub faces: Vec<(u32, [u8; 3])>,
}

impl SkinnedCluster {
    pub fn triangles(&self) -> impl Iterator<Item = (u32, Triangle)> {
        let place = |corner: u8| self.vertices[usize::from(corner)];
        (self.faces.iter()).map(move |&(index, corners)| (index, corners.map(place)))
    }
}

/// An actor in one pose. Its boxes and clusters are worked out when a descent of its BVH first meets them.
pub struct SkinnedActor {
    pub model: Model,
    /// From the model's units to the scene's.
    pub scale: f32,
    /// A little loose.
    pub bounds: Aabb,
    palette: Vec<Affine3A>,
    morph_weights: Vec<f32>,
    /// For each mesh that is there, how far its morph targets move a vertex.
    morph_reaches: Vec<Option<Vec3A>>,
    /// For each node of the model's BVH.
    boxes: Vec<OnceCell<Aabb>>,
    clusters: Vec<OnceCell<Box<SkinnedCluster>>>,
}

impl SkinnedActor {
    pub fn new(actors: &mut Actors, id: ActorId, origin: DVec3) -> Result<Self> {
        actors.bounds(id)?;
        let actor = actors.get(id)?;
        let (posed_joints, nodes) = (&actor.posed_joints, actor.model.data.bvh.nodes.len());
        let shift = Affine3A::from_translation((actor.position - origin).as_vec3());
        let meshes = posed_joints.morph_reaches.iter().zip(&posed_joints.absent);
        Ok(Self {
            model: actor.model.clone(),
            scale: mean_scale(actor.orientation),
            bounds: match posed_joints.bounds.is_empty() {
                true => Aabb::EMPTY,
                false => posed_joints.bounds.moved(&shift),
            },
            palette: posed_joints
                .palette
                .iter()
                .map(|&joint| shift * joint)
                .collect(),
            morph_weights: posed_joints.morph_weights.clone(),
            morph_reaches: (meshes.map(|(&reach, &absent)| (!absent).then_some(reach))).collect(),
            boxes: vec![OnceCell::new(); nodes],
            clusters: (0..nodes).map(|_| OnceCell::new()).collect(),
        })
    }

    /// The clusters whose boxes are wanted.
    pub fn clusters_in(&self, is_wanted: impl Fn(Aabb) -> bool) -> Vec<&SkinnedCluster> {
        let tree = &self.model.data.bvh;
        let mut waiting = Vec::from_iter(tree.levels[0].clone());
        let mut found = Vec::new();
        while let Some(index) = waiting.pop() {
            let node = &tree.nodes[index];
            let Some(reach) = self.morph_reaches[node.mesh as usize] else {
                continue;
            };
            let bounds = || *self.boxes[index].get_or_init(|| self.bound(node, reach));
            if !is_wanted(bounds()) {
                continue;
            }
            waiting.extend(node.children.clone());
            if node.cluster.is_some() {
                let cluster = &**self.clusters[index].get_or_init(|| self.skin(node).into());
                found.extend(is_wanted(cluster.bounds).then_some(cluster));
            }
        }
        found
    }

    fn vertex(&self, index: u32) -> Vec3A {
        (self.model.data.surface).skin_vertex(index as usize, &self.palette, &self.morph_weights)
    }

    fn bound(&self, node: &BvhNode, morph_reach: Vec3A) -> Aabb {
        let boxes = node.joint_boxes.iter();
        boxes.fold(Aabb::EMPTY, |bounds, one| {
            bounds.union((one.bind.widened(morph_reach)).moved(&self.palette[one.joint as usize]))
        })
    }

    fn skin(&self, node: &BvhNode) -> SkinnedCluster {
        let cluster = node.cluster.iter();
        let skin = |&vertex| self.vertex(vertex);
        let vertices = Vec::from_iter(cluster.clone().flat_map(|one| &one.vertices).map(skin));
        // What is scaled to nothing is not there.
        let has_area = |(_, corners): &(u32, [u8; 3])| {
            let [a, b, c] = corners.map(|corner| vertices[usize::from(corner)]);
            (b - a).cross(c - a).length_squared() > 0.0
        };
        let faces = cluster.flat_map(|one| &one.triangles);
        let faces = faces.filter_map(|face| Some((face.source?, face.corners)));
        SkinnedCluster {
            bounds: Aabb::around(vertices.iter().copied()),
            faces: faces.filter(has_area).collect(),
            vertices,
        }
    }
}

/// The square of the distance between two boxes.
pub fn gap_squared(one: Aabb, other: Aabb) -> f32 {
    let gaps = (one.min - other.max).max(other.min - one.max);
    gaps.max(Vec3A::ZERO).length_squared()
}
