//! The precision of sweeps and depths, which by default follows the actors' size.

use glam::Vec3A;

use super::registry::Actors;
use super::state::Actor;

/// The precision for a character in metres. It serves an actor from this size to ten times it.
const IN_METRES: f32 = 0.001;
const LEAST_SIZE: f32 = 0.9;
/// The finest precision that a host may ask for.
pub(crate) const FINEST: f32 = 1e-9;

/// The range within which each actor of a scene has its precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Precision {
    pub finest: f32,
    coarsest: f32,
}

impl Precision {
    /// What [`Settings::precision`](crate::Settings::precision) comes to with these actors.
    pub(crate) fn new(chosen: f32, actors: &Actors) -> Self {
        if chosen > 0.0 {
            return Self {
                finest: chosen,
                coarsest: chosen,
            };
        }
        let sizes = actors.iter().map(size_of).filter(|size| size.is_normal());
        let finest = sizes.reduce(f32::min).map_or(IN_METRES, suiting);
        // A floor or a giant beside a character says nothing of the units, and a speck no more.
        let coarsest = finest.max(IN_METRES);
        Self { finest, coarsest }
    }

    pub(crate) fn of(self, actor: &Actor) -> f32 {
        suiting(size_of(actor)).max(self.finest).min(self.coarsest)
    }
}

/// Powers of ten give the same answers in centimetres as in metres.
fn suiting(size: f32) -> f32 {
    (IN_METRES * 10f32.powf((size / LEAST_SIZE).log10().floor())).max(FINEST)
}

/// Its longest side at rest, which neither a turn nor a pose changes.
pub(crate) fn size_of(actor: &Actor) -> f32 {
    let scale = [0, 1, 2].map(|axis| actor.orientation.matrix3.col(axis).length());
    (actor.model.data.rest_size * Vec3A::from(scale)).max_element()
}
