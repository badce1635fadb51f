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

    /// Characters show the scale best. Of two actors the smaller counts, since the other may be a floor.
    fn typical_size(&self) -> Option<f32> {
        let median = |is_chosen: fn(&Actor) -> bool| {
            let sizes = self.iter().filter(|actor| is_chosen(actor)).map(size_of);
            let mut sizes = Vec::from_iter(sizes.filter(|size| size.is_normal()));
            let middle = sizes.len().checked_sub(1)? / 2;
            Some(*sizes.select_nth_unstable_by(middle, f32::total_cmp).1)
        };
        median(|actor| actor.model.data.is_skinned()).or_else(|| median(|_| true))
    }
}

/// Its longest side at rest, which neither a turn nor a pose changes.
fn size_of(actor: &Actor) -> f32 {
    let scale = [0, 1, 2].map(|axis| actor.orientation.matrix3.col(axis).length());
    (actor.model.data.rest_size * Vec3A::from(scale)).max_element()
}
