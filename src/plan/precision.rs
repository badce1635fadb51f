//! The default precision, which follows the scene's scale.

use glam::Vec3A;

use super::actor::Actor;
use super::actors::Actors;

/// The precision of a scene in metres. It serves while a typical actor is from this size to ten times it.
const IN_METRES: f32 = 0.001;
const LEAST_SIZE: f32 = 0.9;
/// The finest precision that a host may ask for.
pub(crate) const FINEST: f32 = 1e-9;

impl Actors {
    /// What [`Settings::precision`](crate::Settings::precision) comes to with these actors.
    pub(crate) fn precision(&self, chosen: f32) -> f32 {
        if chosen > 0.0 {
            return chosen;
        }
        // Powers of ten give the same answers in centimetres as in metres.
        let decades = self
            .typical_size()
            .map_or(0.0, |size| (size / LEAST_SIZE).log10().floor());
        (IN_METRES * 10f32.powf(decades)).max(FINEST)
    }

    /// Characters show the scale best, and then what moves. Of the rest, floors and walls are the larger.
    fn typical_size(&self) -> Option<f32> {
        let sizes = |is_chosen: fn(&Actor) -> bool| {
            let sizes = self.iter().filter(|actor| is_chosen(actor)).map(size_of);
            let mut sizes = Vec::from_iter(sizes.filter(|size| size.is_normal()));
            sizes.sort_unstable_by(f32::total_cmp);
            Some(sizes).filter(|sizes| !sizes.is_empty())
        };
        let lower_median = |sizes: Vec<f32>| sizes[(sizes.len() - 1) / 2];
        (sizes(|actor| actor.model.data.is_skinned()).map(lower_median))
            .or_else(|| sizes(|actor| actor.start.is_some()).map(|sizes| sizes[sizes.len() / 2]))
            .or_else(|| sizes(|_| true).map(lower_median))
    }
}

/// Its longest side at rest, which neither a turn nor a pose changes.
fn size_of(actor: &Actor) -> f32 {
    let scale = [0, 1, 2].map(|axis| actor.orientation.matrix3.col(axis).length());
    (actor.model.data.rest_size * Vec3A::from(scale)).max_element()
}
