//! What kind of fault a curve of crossing is.

use super::outfits::Dress;
use super::subject::Subject;
use super::triangle_distance::are_within;
use super::{CrossingFilter, length};
use crate::report::Crossing;
use crate::scan::findings::Kind;
use crate::scan::options::Distance;

impl CrossingFilter {
    /// What most of a curve is. It is never [`Kind::Rest`], which takes a comparison.
    pub(in crate::scan) fn kind_of(&self, subject: Subject, curve: &[Crossing]) -> Kind {
        let (actor, half) = (
            subject.actors[0],
            curve.iter().map(length).sum::<f64>() / 2.0,
        );
        let is_mostly = |holds: &dyn Fn([u32; 2]) -> bool| {
            let own = curve.iter().filter(|crossing| holds(crossing.triangles));
            own.map(length).sum::<f64>() > half
        };
        match subject.parts {
            None => Kind::Through,
            _ if subject.is_floor => Kind::Floor,
            _ if subject.is_dressed_crease => Kind::Outfit,
            _ if is_mostly(&|both| self.skin_side(actor, both).is_some()) => Kind::Outfit,
            Some(parts) if is_mostly(&|both| self.parts(actor).is_fold(parts, both)) => Kind::Fold,
            Some(_) => Kind::Through,
        }
    }

    /// Which of two triangles is skin, if the other is of its outfit. A gloved hand in a coat's pocket is neither.
    pub(in crate::scan) fn skin_side(&self, actor: usize, triangles: [u32; 2]) -> Option<usize> {
        let parts = self.parts(actor);
        let side = self
            .outfits(actor)
            .skin_side(parts, triangles, Dress::Hem)?;
        let [one, other] = triangles.map(|triangle| parts.at_rest(triangle));
        let near = parts.in_model_units(Distance::CREASE, self.actors[actor].1);
        are_within(one, other, near).then_some(side)
    }
}
