//! The CPU peer: parry3d, driven as an expert would.
//!
//! It shares occlide's posing and broad phase. Only the actors that have a candidate pair are
//! skinned, with the seams of their meshes welded. Their trees are refitted in place, never rebuilt.
//! Skinning, refitting and testing all run on every core.

use std::collections::HashMap;

use occlide::unstable::scene::Scene;
use occlide::unstable::{candidate_pairs, model_data, posed};
use occlide::{ActorId, Actors, Model};
use parry3d::math::{Pose, Vector};
use parry3d::query::intersection_test;
use parry3d::shape::TriMesh;
use rayon::prelude::*;

use crate::Outcome;

/// Large meshes are skinned in runs of this many vertices, so that two actors can use every core.
const VERTICES_PER_TASK: usize = 4096;

#[derive(Clone)]
struct Body {
    model: Model,
    /// The model's index of each of the mesh's vertices.
    vertices: Vec<u32>,
    mesh: TriMesh,
}

impl Body {
    /// Its tree is built once, in the rest pose.
    fn new(model: &Model, hidden: &[bool]) -> Outcome<Self> {
        let data = model_data(model);
        let welded = data
            .surface
            .weld_by_motion(&data.surface.weld_by_position());
        let shown = data
            .surface
            .meshes
            .iter()
            .zip(hidden)
            .filter(|&(_, &hidden)| !hidden);
        let corners = shown.flat_map(|(mesh, _)| &data.surface.triangles[mesh.triangles.clone()]);
        let corners: Vec<_> = corners
            .map(|corners| corners.map(|vertex| welded[vertex as usize]))
            .collect();

        let mut vertices = corners.as_flattened().to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        let own_index = |vertex| vertices.partition_point(|&known| known < vertex) as u32;
        let triangles = corners
            .iter()
            .map(|corners| corners.map(own_index))
            .collect();
        let rest = data.rest_positions();
        let points = vertices
            .iter()
            .map(|&vertex| Vector::from(rest[vertex as usize].to_array()));
        let mesh = TriMesh::new(points.collect(), triangles)?;
        Ok(Self {
            model: model.clone(),
            vertices,
            mesh,
        })
    }

    fn skin_and_refit(&mut self, actors: &Actors, id: ActorId) -> occlide::Result<()> {
        let (surface, pose) = (&model_data(&self.model).surface, posed(actors, id)?);
        self.mesh.update_vertices(|points| {
            let runs = points
                .par_chunks_mut(VERTICES_PER_TASK)
                .zip(self.vertices.par_chunks(VERTICES_PER_TASK));
            runs.for_each(|(points, vertices)| {
                for (point, &vertex) in points.iter_mut().zip(vertices) {
                    *point = surface
                        .skin_vertex(vertex as usize, pose.palette, pose.morph_weights)
                        .to_array()
                        .into();
                }
            });
        });
        Ok(())
    }
}

pub struct ParryPeer {
    /// In the order of the scene.
    bodies: Vec<Body>,
}

impl ParryPeer {
    pub fn new(scene: &Scene) -> Outcome<Self> {
        let mut built = HashMap::new();
        let mut bodies = Vec::new();
        for actor in &scene.actors {
            let key = (model_data(&actor.model).serial, &actor.hidden);
            if let std::collections::hash_map::Entry::Vacant(place) = built.entry(key) {
                place.insert(Body::new(&actor.model, &actor.hidden)?);
            }
            bodies.push(built[&key].clone());
        }
        Ok(Self { bodies })
    }

    /// One frame, from posing to the colliding pairs. `ids` are the scene's actors, sorted.
    pub fn collisions(
        &mut self,
        actors: &mut Actors,
        ids: &[ActorId],
    ) -> Outcome<Vec<(ActorId, ActorId)>> {
        let pairs = candidate_pairs(actors)?;
        let index_of = |id| ids.partition_point(|&known| known < id);
        let mut is_paired = vec![false; ids.len()];
        for &(a, b) in &pairs {
            (is_paired[index_of(a)], is_paired[index_of(b)]) = (true, true);
        }
        let actors = &*actors;
        (self.bodies.par_iter_mut().zip(ids).zip(is_paired))
            .filter(|&(_, is_paired)| is_paired)
            .try_for_each(|((body, &id), _)| body.skin_and_refit(actors, id))?;

        let test = |&(a, b): &(ActorId, ActorId)| -> Outcome<bool> {
            let offset = posed(actors, b)?.position - posed(actors, a)?.position;
            let place_b = Pose::from_translation(offset.as_vec3().to_array().into());
            let [mesh_a, mesh_b] = [a, b].map(|id| &self.bodies[index_of(id)].mesh);
            Ok(intersection_test(&Pose::IDENTITY, mesh_a, &place_b, mesh_b)?.intersecting)
        };
        let verdicts: Vec<bool> = pairs.par_iter().map(test).collect::<Outcome<_>>()?;
        Ok(pairs
            .into_iter()
            .zip(verdicts)
            .filter(|&(_, collides)| collides)
            .map(|(pair, _)| pair)
            .collect())
    }
}
