//! A posed actor on the CPU, skinned only where it is looked at.
//!
//! Crossings are found on the GPU. But to tell how much of one shows takes the triangles around it, in a frame or two
//! that have long gone by, and to skin a few clusters here costs far less than another frame there.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{Affine3A, DVec3, Vec2, Vec3A};

use super::faces::Faces;
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::model::bvh::BvhNode;
use crate::model::matrix::mean_scale;
use crate::plan::actor::state::Actor;
use crate::scene::{Scene, Spawned};
use crate::{ActorId, Actors, Part};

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

    pub fn actors_and_ids(&mut self) -> (&mut Actors, &Spawned) {
        (&mut self.actors, &self.spawned)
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
pub struct SkinnedActor<'a> {
    pub faces: &'a Faces,
    /// From the model's units to the scene's.
    pub scale: f32,
    /// Its triangles are wound clockwise.
    pub is_mirrored: bool,
    /// A little loose.
    pub bounds: Aabb,
    palette: Vec<Affine3A>,
    morph_weights: Vec<f32>,
    /// For each mesh that is there, how far its morph targets move a vertex.
    morph_reaches: Vec<Option<Vec3A>>,
    /// For each node of the model's BVH.
    boxes: Vec<OnceLock<Aabb>>,
    clusters: Vec<OnceLock<Box<SkinnedCluster>>>,
}

impl<'a> SkinnedActor<'a> {
    /// `faces` are those of the actor's model. Its coordinates are relative to `origin`.
    pub fn new(actors: &mut Actors, id: ActorId, faces: &'a Faces, origin: DVec3) -> Result<Self> {
        actors.bounds(id)?;
        let actor = actors.get(id)?;
        let (posed_joints, nodes) = (&actor.posed_joints, actor.model.data.bvh.nodes.len());
        let shift = Affine3A::from_translation((actor.position - origin).as_vec3());
        let meshes = posed_joints.morph_reaches.iter().zip(&posed_joints.absent);
        Ok(Self {
            faces,
            is_mirrored: actor.is_mirrored(),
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
            boxes: vec![OnceLock::new(); nodes],
            clusters: (0..nodes).map(|_| OnceLock::new()).collect(),
        })
    }

    /// A model in its rest pose and its own space, with every mesh.
    pub fn at_rest(faces: &'a Faces) -> Self {
        let data = &faces.model.data;
        let (surface, nodes) = (&data.surface, data.bvh.nodes.len());
        let mut morph_reaches = vec![Vec3A::ZERO; surface.meshes.len()];
        for (mesh, reach) in surface.meshes.iter().zip(&mut morph_reaches) {
            for vertex in mesh.vertices.clone() {
                let moves = (surface.morphs_of(vertex).iter()).map(|one| {
                    Vec3A::from(surface.morph_weights[one.target as usize] * one.position)
                });
                *reach = reach.max(moves.sum::<Vec3A>().abs());
            }
        }
        Self {
            faces,
            is_mirrored: false,
            scale: 1.0,
            bounds: Aabb::around(data.rest_positions()),
            palette: (surface.palette(Affine3A::IDENTITY, &data.skeleton.rest_globals())).collect(),
            morph_weights: surface.morph_weights.clone(),
            morph_reaches: morph_reaches.into_iter().map(Some).collect(),
            boxes: vec![OnceLock::new(); nodes],
            clusters: (0..nodes).map(|_| OnceLock::new()).collect(),
        }
    }

    /// One of its model's triangles.
    pub fn triangle(&self, index: u32) -> Triangle {
        self.faces.model.triangles()[index as usize].map(|vertex| self.vertex(vertex))
    }

    /// The unit normal of a triangle with these corners, on the side that is outside.
    pub fn outward(&self, index: u32, [a, b, c]: Triangle) -> Vec3A {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let is_reversed = self.faces.wall(index).is_some_and(|wall| wall.is_reversed);
        if is_reversed == self.is_mirrored {
            normal
        } else {
            -normal
        }
    }

    /// Whether a triangle is drawn at a point of it, and not cut out there.
    pub fn shows_at(&self, index: u32, point: Vec3A) -> bool {
        self.faces.shows_at(index, || {
            let [a, b, c] = self.triangle(index);
            let normal = (b - a).cross(c - a);
            let areas = [(point - a).cross(c - a), (b - a).cross(point - a)];
            Vec2::from(areas.map(|area| area.dot(normal))) / normal.length_squared()
        })
    }

    /// Whether a mesh is there.
    pub fn has_mesh(&self, mesh: usize) -> bool {
        self.morph_reaches[mesh].is_some()
    }

    /// The clusters whose boxes are wanted.
    pub fn clusters_in(&self, is_wanted: impl Fn(Aabb) -> bool) -> Vec<&SkinnedCluster> {
        let mut found = Vec::new();
        self.descend(None, &is_wanted, &mut |cluster| found.push(cluster));
        found
    }

    /// Visits the clusters whose boxes are wanted, of a part or of all. What is wanted may shrink on the way.
    pub fn descend<'b>(
        &'b self,
        part: Option<&Part>,
        is_wanted: &impl Fn(Aabb) -> bool,
        visit: &mut impl FnMut(&'b SkinnedCluster),
    ) {
        let roots = self.faces.model.data.bvh.levels[0].clone();
        self.descend_from(roots, part, is_wanted, visit);
    }

    fn descend_from<'b>(
        &'b self,
        indices: Range<usize>,
        part: Option<&Part>,
        is_wanted: &impl Fn(Aabb) -> bool,
        visit: &mut impl FnMut(&'b SkinnedCluster),
    ) {
        for index in
            indices.filter(|&index| part.is_none_or(|part| part.0.left_out[index] != u32::MAX))
        {
            let node = &self.faces.model.data.bvh.nodes[index];
            let Some(reach) = self.morph_reaches[node.mesh as usize] else {
                continue;
            };
            if !is_wanted(*self.boxes[index].get_or_init(|| self.bound(node, reach))) {
                continue;
            }
            self.descend_from(node.children.clone(), part, is_wanted, visit);
            if node.cluster.is_some() {
                let cluster = &**self.clusters[index].get_or_init(|| self.skin(node).into());
                if is_wanted(cluster.bounds) {
                    visit(cluster);
                }
            }
        }
    }

    fn vertex(&self, index: u32) -> Vec3A {
        (self.faces.model.data.surface).skin_vertex(
            index as usize,
            &self.palette,
            &self.morph_weights,
        )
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

pub fn centre_of([a, b, c]: Triangle) -> Vec3A {
    (a + b + c) / 3.0
}

pub fn area_of([a, b, c]: Triangle) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}
