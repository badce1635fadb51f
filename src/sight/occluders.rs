//! Gathers the triangles that may be in the way, as one draw for each way of hiding.

use std::sync::Arc;

use super::opacity::Coverage;
use super::skinned::{SkinnedActor, Triangle};
use crate::detect::visibility::sight::{Corner, CutOut, Draw, Role, Sight};

#[derive(Default)]
pub struct Occluders(Vec<Group>);

struct Group {
    cut_out: Option<Arc<CutOut>>,
    is_one_sided: bool,
    corners: Vec<Corner>,
}

impl Occluders {
    /// `from_outside`, a wall's back need not hide, since a front comes before it.
    pub fn add(
        &mut self,
        actor: &SkinnedActor,
        (triangle, corners): (u32, Triangle),
        from_outside: bool,
    ) {
        let Some(opacity) = actor.faces.hiding(triangle) else {
            return;
        };
        let (cut_out, uvs) = match &opacity.hides {
            Coverage::Partly(image) => (Some(image), actor.faces.uvs(triangle)),
            _ => (None, Default::default()),
        };
        let faces_out = actor
            .faces
            .wall(triangle)
            .is_some_and(|wall| !wall.is_reversed);
        // Through a cut-out, the backs show too.
        let is_one_sided = opacity.is_one_sided || (from_outside && faces_out && cut_out.is_none());
        let is_alike = |group: &Group| {
            group.cut_out.as_ref().map(Arc::as_ptr) == cut_out.map(Arc::as_ptr)
                && group.is_one_sided == is_one_sided
        };
        let group = self.0.iter().position(is_alike).unwrap_or_else(|| {
            self.0.push(Group {
                cut_out: cut_out.cloned(),
                is_one_sided,
                corners: Vec::new(),
            });
            self.0.len() - 1
        });
        let order = if actor.is_mirrored {
            [0, 2, 1]
        } else {
            [0, 1, 2]
        };
        self.0[group].corners.extend(order.map(|corner| Corner {
            position: corners[corner].into(),
            uv: uvs[corner],
        }));
    }

    /// With `bears_points`, points that lie on these triangles show.
    pub fn into_draws(self, sight: &mut Sight, bears_points: bool) -> Vec<Draw> {
        let draw = |group: Group| {
            let role = Role::Hide {
                cut_out: group.cut_out,
                is_one_sided: group.is_one_sided,
                bears_points,
            };
            sight.draw(role, group.corners)
        };
        self.0.into_iter().map(draw).collect()
    }
}
