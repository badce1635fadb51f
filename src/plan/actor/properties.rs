//! What a host says of an actor besides its pose, and reading that back.

use glam::Vec3A;

use super::measures::Measures;
use super::placement::{Layers, Placement};
use super::registry::Actors;
use crate::error::{Result, require};
use crate::limits;
use crate::model::aabb::Aabb;
use crate::model::part::PartPair;
use crate::report::{ActorId, Transform};

impl Actors {
    /// Names an actor in debug labels and errors. Until then it has its model's name.
    pub fn set_name(&mut self, actor: ActorId, name: &str) -> Result<()> {
        self.get_mut(actor)?.name = name.into();
        Ok(())
    }

    /// An actor's name.
    pub fn name(&self, actor: ActorId) -> Result<&str> {
        Ok(&self.get(actor)?.name)
    }

    /// Keeps a number of the host's with an actor, such as its entity. It starts as 0, and
    /// [`Report::user_data`](crate::Report::user_data) gives it back.
    pub fn set_user_data(&mut self, actor: ActorId, data: u64) -> Result<()> {
        self.get_mut(actor)?.user_data = data;
        Ok(())
    }

    /// The host's number for an actor.
    pub fn user_data(&self, actor: ActorId) -> Result<u64> {
        Ok(self.get(actor)?.user_data)
    }

    /// Places, turns and scales an actor: in the world, or on the node that it is [attached](Self::attach) to.
    pub fn set_transform(&mut self, actor: ActorId, transform: Transform) -> Result<()> {
        let placement = Placement::of(transform)?;
        let actor = self.get_mut(actor)?;
        actor.transform = transform;
        actor.place(placement);
        Ok(())
    }

    /// Moves an actor, and keeps its rotation and scale.
    pub fn set_position(&mut self, actor: ActorId, position: [f64; 3]) -> Result<()> {
        self.set_transform(
            actor,
            Transform {
                position,
                ..self.transform(actor)?
            },
        )
    }

    /// An actor's position, rotation and scale, as they were given.
    pub fn transform(&self, actor: ActorId) -> Result<Transform> {
        Ok(self.get(actor)?.transform)
    }

    /// Leaves one mesh of an actor out of every test, or brings it back.
    pub fn set_hidden(&mut self, actor: ActorId, mesh: usize, hidden: bool) -> Result<()> {
        let actor = self.get_mut(actor)?;
        actor.mesh(mesh)?;
        actor.hidden[mesh] = hidden;
        actor.is_posed = false;
        Ok(())
    }

    /// Whether the host has hidden one mesh of an actor.
    pub fn is_hidden(&self, actor: ActorId, mesh: usize) -> Result<bool> {
        let actor = self.get(actor)?;
        actor.mesh(mesh)?;
        Ok(actor.hidden[mesh])
    }

    /// Sets which actors and probes an actor is tested against.
    pub fn set_layers(&mut self, actor: ActorId, layers: Layers) -> Result<()> {
        self.get_mut(actor)?.layers = layers;
        Ok(())
    }

    /// An actor's layers and mask.
    pub fn layers(&self, actor: ActorId) -> Result<Layers> {
        Ok(self.get(actor)?.layers)
    }

    /// Sets what is measured of an actor's pairs: their distance, depth or volume.
    ///
    /// Only [`Method::Exact`](crate::Method::Exact) measures, so a `World` with another method refuses.
    pub fn set_measures(&mut self, actor: ActorId, measures: Measures) -> Result<()> {
        let (asker, within, most) = (self.get(actor)?, measures.within, limits::REACH);
        require!(
            (0.0..=most).contains(&within),
            "the margin {within} of {:?} is not between 0 and {most:e}",
            asker.name
        );
        if measures.asks_anything() {
            self.check_method(asker)?;
        }
        self.get_mut(actor)?.measures = measures;
        Ok(())
    }

    /// What is measured of an actor's pairs.
    pub fn measures(&self, actor: ActorId) -> Result<Measures> {
        Ok(self.get(actor)?.measures)
    }

    /// Has these parts of an actor tested against each other in each frame, in place of any earlier ones.
    /// [`Report::part_pairs`](crate::Report::part_pairs) has the answers.
    ///
    /// They get contacts, and the distance, depth and buried surface that the actor's [measures](Self::set_measures)
    /// ask for, whatever their mask. They cause no events, do not count in the GPU's verdict buffer, and a motion does not sweep them.
    pub fn set_part_pairs(&mut self, actor: ActorId, pairs: &[PartPair]) -> Result<()> {
        let asker = self.get(actor)?;
        limits::check("pairs of parts", pairs.len(), limits::PAIRS)?;
        for (index, pair) in pairs.iter().enumerate() {
            require!(
                pair.is_of(&asker.model),
                "pair {index} has parts of another model than that of {:?}",
                asker.name
            );
            self.check_method(asker)?;
        }
        self.get_mut(actor)?.part_pairs = pairs.into();
        Ok(())
    }

    /// Says that nothing counts as inside an actor, as for a room or terrain.
    ///
    /// Only [`Method::Exact`](crate::Method::Exact) honours this in full.
    pub fn set_surface_only(&mut self, actor: ActorId, surface_only: bool) -> Result<()> {
        self.get_mut(actor)?.surface_only = surface_only;
        Ok(())
    }

    /// Whether nothing counts as inside an actor.
    pub fn is_surface_only(&self, actor: ActorId) -> Result<bool> {
        Ok(self.get(actor)?.surface_only)
    }

    /// Has every vertex of an actor skinned each frame, with its normal, for the host to draw.
    ///
    /// Of the other actors, only what may touch something is skinned.
    pub fn set_drawn(&mut self, actor: ActorId, drawn: bool) -> Result<()> {
        self.get_mut(actor)?.is_drawn = drawn;
        Ok(())
    }

    /// Whether an actor is skinned whole for the host to draw.
    pub fn is_drawn(&self, actor: ActorId) -> Result<bool> {
        Ok(self.get(actor)?.is_drawn)
    }

    /// Says that the host skins this actor, and that its vertices lie within these lowest and
    /// highest corners in model space. `None` has the library skin it again.
    ///
    /// Each frame then needs its vertices: see [`HostVertices`](crate::HostVertices). Only a
    /// [`Detector`](crate::Detector) takes them. For a [`World`](crate::World), use [`set_vertices`](Self::set_vertices).
    pub fn set_host_skinned(
        &mut self,
        actor: ActorId,
        bounds: Option<[[f32; 3]; 2]>,
    ) -> Result<()> {
        let bounds = bounds.map(|[min, max]| Aabb {
            min: Vec3A::from(min),
            max: Vec3A::from(max),
        });
        if let Some(bounds @ Aabb { min, max }) = bounds {
            require!(
                min.is_finite() && max.is_finite() && !bounds.is_empty(),
                "{min} to {max} is not a box"
            );
            self.check_takes_vertices(self.get(actor)?, false)?;
        }
        let actor = self.get_mut(actor)?;
        (actor.host_bounds, actor.cpu_vertices) = (bounds, None);
        actor.is_posed = false;
        Ok(())
    }

    /// Poses an actor of a [`World`](crate::World) by vertices from the CPU: one for each of its
    /// model's, in their order, in model space. They stay until the next call, or until
    /// [`set_host_skinned`](Self::set_host_skinned) with `None` gives the skinning back.
    ///
    /// Vertices that the model's own skin and morph targets keep together must stay together.
    /// Such an actor cannot have a [motion](Self::start_motion).
    pub fn set_vertices(&mut self, actor: ActorId, vertices: &[[f32; 3]]) -> Result<()> {
        self.check_takes_vertices(self.get(actor)?, true)?;
        let actor = self.get_mut(actor)?;
        let (given, wanted) = (vertices.len(), actor.model.vertex_count());
        require!(
            given == wanted,
            "{given} vertices for the {wanted} of {:?}",
            actor.name
        );
        let reach = Vec3A::splat(limits::REACH);
        let mut bounds = Aabb::EMPTY;
        for (index, vertex) in vertices.iter().copied().map(Vec3A::from).enumerate() {
            require!(
                vertex.abs().cmple(reach).all(),
                "vertex {index} of {:?} is {vertex}, which is not finite or not within {:e}",
                actor.name,
                limits::REACH
            );
            (bounds.min, bounds.max) = (bounds.min.min(vertex), bounds.max.max(vertex));
        }
        (actor.host_bounds, actor.cpu_vertices) = (Some(bounds), Some(vertices.into()));
        actor.is_posed = false;
        Ok(())
    }

    /// The box that [`set_host_skinned`](Self::set_host_skinned) gave.
    pub fn host_skinned(&self, actor: ActorId) -> Result<Option<[[f32; 3]; 2]>> {
        let bounds = self.get(actor)?.host_bounds;
        Ok(bounds.map(|Aabb { min, max }| [min.into(), max.into()]))
    }
}
