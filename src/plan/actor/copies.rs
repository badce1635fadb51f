//! Copies of posed actors, to test in other places while the originals stay as they are.

use glam::{DVec3, Vec3A};

use super::placement::Layers;
use super::registry::Actors;
use super::state::Actor;
use crate::error::Result;
use crate::report::ActorId;

impl Actors {
    /// The same models, so that they stay on the GPU, and no actors.
    pub(crate) fn without_actors(&self) -> Self {
        let mut empty = Self::new();
        empty.models.clone_from(&self.models);
        empty
    }

    /// An actor as it is posed and placed now, with no ties, no motion and no questions.
    pub(crate) fn posed_copy(&mut self, id: ActorId) -> Result<Actor> {
        let actor = self.placed(id)?;
        actor.update_pose()?;
        Ok(actor.untied())
    }

    /// Adds what [`posed_copy`](Self::posed_copy) gave, under a new id.
    pub(crate) fn spawn_copy(&mut self, original: &Actor, layers: Layers) -> Result<ActorId> {
        let id = self.spawn(original.model_id)?;
        let copy = self.get_mut(id)?;
        copy.clone_from(original);
        (copy.id, copy.layers) = (id, layers);
        Ok(id)
    }
}

impl Actor {
    /// A copy with no ties, no motion and no questions.
    pub(crate) fn untied(&self) -> Self {
        let mut copy = self.clone();
        (copy.mount, copy.start, copy.is_drawn) = (None, None, false);
        copy.riders.clear();
        copy.ignored.clear();
        (copy.measures, copy.part_pairs) = Default::default();
        copy
    }

    /// One vertex of a posed actor, in world space.
    pub(crate) fn world_vertex(&self, index: u32) -> DVec3 {
        let (index, joints) = (index as usize, &self.posed_joints);
        let surface = &self.model.data.surface;
        let relative = match &self.cpu_vertices {
            Some(given) => self
                .orientation
                .transform_point3a(Vec3A::from(given[index])),
            None => surface.skin_vertex(index, &joints.palette, &joints.morph_weights),
        };
        self.position + relative.as_dvec3()
    }

    /// The corners of one of its triangles.
    pub(crate) fn world_triangle(&self, triangle: u32) -> [DVec3; 3] {
        self.model.triangles()[triangle as usize].map(|vertex| self.world_vertex(vertex))
    }

    /// The unit normal on a triangle's front, or zero if it has no area.
    pub(crate) fn front_of(&self, triangle: u32) -> DVec3 {
        let [a, b, c] = self.world_triangle(triangle);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        if self.is_mirrored() { -normal } else { normal }
    }
}
