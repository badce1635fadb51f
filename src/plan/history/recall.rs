//! Poses an actor as it was at a moment between two records.

use glam::Vec3;

use super::record::Record;
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::model::pose::Pose;
use crate::plan::actor::animation::Animation;
use crate::plan::actor::placement::Placement;
use crate::plan::actor::state::{Actor, Start};
use crate::plan::motion::start::pose_between;

impl Record {
    /// The actor on its way to the next record, which it takes as it would in a motion. It is placed and sampled.
    pub(crate) fn recall(&self, next: &Self, moment: f64) -> Result<Actor> {
        let is_on_way = moment > self.time && next.time > self.time && next.follows(self);
        let end = if is_on_way { next } else { self };
        let mut actor = end.restored();
        actor.hidden.clone_from(&self.hidden);
        if is_on_way {
            self.draw_back(&mut actor, (moment - self.time) / (next.time - self.time));
        }

        let mut placement = Placement::of(actor.transform)?;
        if let Some(((carrier, node), (later, _))) = self.mount.as_ref().zip(end.mount.as_ref()) {
            let carrier = carrier.recall(later, moment)?;
            placement = (carrier.placement).carry(carrier.pose.exact_node(*node), placement);
        }
        actor.place(placement);
        Ok(actor)
    }

    fn follows(&self, earlier: &Self) -> bool {
        let mount_of = |one: &Self| (one.mount.as_ref()).map(|(on, node)| (on.actor, *node));
        self.is_joined
            && mount_of(self) == mount_of(earlier)
            && self.host_bounds.is_some() == earlier.host_bounds.is_some()
    }

    /// An actor with no ties, which is sampled but not placed.
    fn restored(&self) -> Actor {
        let mut actor = Actor::new(self.actor, self.model.0, self.model.1.clone());
        actor.transform = self.state.transform;
        (actor.host_bounds, actor.cpu_vertices) = (self.host_bounds, self.cpu_vertices.clone());
        actor.animate(self.state.animation.clone());
        actor.sample();
        if let Some(pose) = &self.state.pose {
            actor.pose_by_hand().clone_from(pose);
        }
        actor
    }

    /// Takes an actor from the next record back to a share of the way there.
    fn draw_back(&self, actor: &mut Actor, share: f64) {
        let mut pose = Pose::default();
        if self.state.animation.runs_back_to(&actor.animation) {
            // The clip has started over. It did not play backwards through all that lies between.
            let still = Start {
                animation: Animation::ByHand,
                pose: Some(self.restored().pose),
                ..self.state
            };
            pose_between(actor, &still, share, &mut pose);
        } else {
            pose_between(actor, &self.state, share, &mut pose);
        }
        *actor.pose_by_hand() = pose;
        actor.transform = self.state.transform.towards(actor.transform, share);

        if let Some((from, to)) = self.cpu_vertices.as_ref().zip(actor.cpu_vertices.take()) {
            let ends = from.iter().zip(to.iter());
            let vertices = ends.map(|(&from, &to)| Vec3::from(from).lerp(to.into(), share as f32));
            actor.host_bounds = Some(Aabb::around(vertices.clone()));
            actor.cpu_vertices = Some(vertices.map(Vec3::into).collect());
        }
    }
}
