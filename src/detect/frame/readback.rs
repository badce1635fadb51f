//! A frame's readback buffer, and the actors as they were when the frame was recorded.

use std::ops::Range;

use bytemuck::Pod;
use glam::{DVec3, Mat3, Vec3};

use crate::detect::resources::constants::{CLUSTER_TRIANGLES, HEADER_COUNT, NO_INVERSE};
use crate::detect::resources::records::QueryResult;
use crate::detect::resources::rows::Row;
use crate::model::Model;
use crate::model::source::Joint;
use crate::plan::broad_phase::candidates::NearProbe;
use crate::plan::frame::{FramePlan, PlannedPair};
use crate::plan::motion::substeps::Substep;
use crate::report::{ActorId, Bone, Spot};

/// A list's place in the readback buffer.
#[derive(Clone, Default)]
pub(crate) struct ListReadback {
    pub header: Range<usize>,
    pub items: Range<usize>,
}

/// The bytes of a readback buffer whose frame has run.
#[derive(Clone, Copy)]
pub(crate) struct Readback<'a>(pub &'a [u8]);

impl Readback<'_> {
    pub(crate) fn read<T: Pod>(self, range: &Range<usize>) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.0[range.clone()])
    }

    /// How many items a list was offered.
    pub(crate) fn count(self, header: &Range<usize>) -> usize {
        self.read::<Row>(header)
            .first()
            .map_or(0, |header| header[HEADER_COUNT as usize] as usize)
    }

    /// The items are in whatever order the invocations ran.
    pub(crate) fn list<T: Pod>(self, list: &ListReadback) -> Vec<T> {
        let filled = (self.count(&list.header) * size_of::<T>()).min(list.items.len());
        self.read(&(list.items.start..list.items.start + filled))
    }
}

/// An actor as it was in a frame. It may have moved or gone since.
pub(crate) struct PastActor {
    pub id: ActorId,
    pub user_data: u64,
    pub model: Model,
    position: DVec3,
}

impl PastActor {
    pub(crate) fn bone(&self, joint: u32) -> Bone {
        self.model.data.skeleton.bone(self.joint(joint).node)
    }

    pub(crate) fn joint(&self, joint: u32) -> &Joint {
        &self.model.data.surface.joints[(joint & !NO_INVERSE) as usize]
    }

    /// A point of a triangle, from what a `Hit` or a `QueryResult` says of it.
    pub(crate) fn spot(
        &self,
        triangle: u32,
        [first, second]: [f32; 2],
        in_bind: Vec3,
        joint: u32,
    ) -> Spot {
        let (surface, source) = (
            &self.model.data.surface,
            self.source_triangle(triangle).unwrap_or(0),
        );
        let barycentric = Vec3::new(first, second, 1.0 - first - second);
        let in_bind = if joint & NO_INVERSE == 0 {
            in_bind
        } else {
            let [a, b, c] =
                surface.triangles[source as usize].map(|vertex| surface.positions[vertex as usize]);
            Mat3::from_cols(a, b, c) * barycentric
        };
        Spot {
            mesh: self.model.data.bvh.nodes[(triangle / CLUSTER_TRIANGLES) as usize].mesh,
            triangle: source,
            barycentric: barycentric.into(),
            in_bone: self
                .joint(joint)
                .inverse_bind
                .transform_point3(in_bind)
                .into(),
        }
    }

    pub(crate) fn in_world(&self, point: Vec3) -> [f64; 3] {
        (self.position + point.as_dvec3()).into()
    }

    /// The model's index of a triangle that the shaders name by its cluster.
    pub(crate) fn source_triangle(&self, triangle: u32) -> Option<u32> {
        let cluster = self.model.data.bvh.nodes[(triangle / CLUSTER_TRIANGLES) as usize]
            .cluster
            .as_ref()?;
        cluster.triangles[(triangle % CLUSTER_TRIANGLES) as usize].source
    }
}

/// What outlives a frame's plan.
pub(crate) struct PastFrame {
    pub actors: Vec<PastActor>,
    pub pairs: Vec<PlannedPair>,
    pub first_part_pair: usize,
    pub substeps: Vec<Substep>,
    pub near_probes: Vec<NearProbe>,
    pub probe_count: usize,
}

impl PastFrame {
    pub(crate) fn new(plan: FramePlan) -> Self {
        let actors = plan.actors.iter().map(|actor| PastActor {
            id: actor.id,
            user_data: actor.user_data,
            model: actor.model.clone(),
            position: actor.position,
        });
        Self {
            actors: actors.collect(),
            first_part_pair: plan.first_part_pair(),
            pairs: plan.pairs,
            substeps: plan.motions.substeps,
            near_probes: plan.near_probes,
            probe_count: plan.probe_count,
        }
    }

    /// The bones of a result of a pair.
    pub(crate) fn bones(&self, pair: u32, result: &QueryResult) -> [Bone; 2] {
        let [a, b] = self.actors_of(pair);
        [a.bone(result.joint_a), b.bone(result.joint_b)]
    }

    /// Its spots. It must have triangles.
    pub(crate) fn spots(&self, pair: u32, result: &QueryResult) -> [Spot; 2] {
        let [a, b] = self.actors_of(pair);
        [
            a.spot(
                result.triangle_a,
                result.barycentric_a,
                result.in_bind_a,
                result.joint_a,
            ),
            b.spot(
                result.triangle_b,
                result.barycentric_b,
                result.in_bind_b,
                result.joint_b,
            ),
        ]
    }

    pub(crate) fn actors_of(&self, pair: u32) -> [&PastActor; 2] {
        let pair = self.pairs[pair as usize];
        [&self.actors[pair.a], &self.actors[pair.b]]
    }
}
