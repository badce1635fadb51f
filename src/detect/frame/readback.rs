//! A frame's readback buffer, and the actors as they were when the frame was recorded.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::Pod;
use glam::{DVec3, Mat3, Vec3};

use crate::detect::resources::constants::{CLUSTER_TRIANGLES, HEADER_COUNT, NO_INVERSE};
use crate::detect::resources::records::QueryResult;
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

impl<'a> Readback<'a> {
    pub(crate) fn read<T: Pod>(self, range: &Range<usize>) -> Vec<T> {
        self.view(range).into_owned()
    }

    /// It copies only what is not aligned for its type.
    fn view<T: Pod>(self, range: &Range<usize>) -> Cow<'a, [T]> {
        let bytes = &self.0[range.clone()];
        bytemuck::try_cast_slice(bytes)
            .map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::from)
    }

    /// How many items a list was offered.
    pub(crate) fn count(self, header: &Range<usize>) -> usize {
        let words = self.view::<u32>(header);
        (words.get(HEADER_COUNT as usize)).map_or(0, |&count| count as usize)
    }

    /// A list's items, in whatever order the invocations ran.
    pub(crate) fn items<T: Pod>(self, list: &ListReadback) -> Cow<'a, [T]> {
        let filled = (self.count(&list.header) * size_of::<T>()).min(list.items.len());
        self.view(&(list.items.start..list.items.start + filled))
    }

    /// A copy of them.
    pub(crate) fn list<T: Pod>(self, list: &ListReadback) -> Vec<T> {
        self.items(list).into_owned()
    }
}

/// An actor as it was in a frame. It may have moved or gone since.
pub(crate) struct PastActor {
    pub id: ActorId,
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
    #[inline]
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
    #[inline]
    pub(crate) fn source_triangle(&self, triangle: u32) -> Option<u32> {
        self.model.data.source_triangles.of(triangle)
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
    #[inline]
    pub(crate) fn bones(&self, pair: u32, result: &QueryResult) -> [Bone; 2] {
        let [a, b] = self.actors_of(pair);
        [a.bone(result.joint_a), b.bone(result.joint_b)]
    }

    /// Its spots. It must have triangles.
    #[inline]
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
