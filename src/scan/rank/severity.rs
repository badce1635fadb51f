//! How much a fault matters to a viewer, from 0 to 100.

use crate::scan::findings::Kind;

/// Lengths here are shares of the character's height. Wrong pixels that fill a square of this side are half as bad as can be.
const HALF_WAY: f64 = 0.025;
/// Surface that is missing is noticed less than skin that shows, and least where the ground has it.
const SUNK: f64 = 0.25;
const UNDER_FLOOR: f64 = 0.125;
/// A sole that is no deeper than this only seems to stand firmly.
const SHALLOW: f64 = 0.01;
/// What is minor keeps this share of its severity.
const MINOR: f64 = 0.05;
/// The most that a curve alone gives, so that what nobody sees still has an order.
const UNSEEN: f64 = 0.02;

/// What has been measured of a clash. Lengths and areas are in units of the height.
#[derive(Clone, Copy)]
pub struct Measures {
    pub kind: Kind,
    /// Of its wrong pixels.
    pub area: f64,
    /// Of its curve.
    pub length: f64,
    /// Under a floor.
    pub sunk: f64,
    pub seconds: f64,
}

impl Measures {
    /// Whether it looks like flesh or ground that gives, and so is folded away in a list.
    pub fn is_minor(self) -> bool {
        self.kind == Kind::Fold || (self.kind == Kind::Floor && self.sunk < SHALLOW)
    }

    pub fn severity(self) -> f64 {
        let rising = |value: f64, half_way: f64| value / (value + half_way);
        let noticed = match self.kind {
            Kind::Outfit => 1.0,
            Kind::Floor => UNDER_FLOOR,
            _ => SUNK,
        };
        let large = rising(noticed * self.area, HALF_WAY * HALF_WAY);
        let lasting = 0.3 + 0.7 * rising(self.seconds, 0.2);
        let seen = (100.0 - UNSEEN) * large * if self.is_minor() { MINOR } else { 1.0 };
        (seen + UNSEEN * rising(self.length, 1.0)) * lasting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn severity_rises_with_each_of_its_causes() {
        let mut random = fastrand::Rng::with_seed(5);
        for kind in [Kind::Through, Kind::Outfit, Kind::Fold, Kind::Floor] {
            let of = |[area, length, seconds]: [f64; 3]| {
                let measures = Measures {
                    kind,
                    area,
                    length,
                    sunk: 0.1,
                    seconds,
                };
                measures.severity()
            };
            for _ in 0..1_000 {
                let causes = [(); 3].map(|()| 0.9 * random.f64().powi(3));
                let mut worse = causes;
                worse[random.usize(..3)] += 0.1;
                assert!(0.0 < of(causes) && of(causes) < of(worse) && of(worse) < 100.0);
            }
        }
    }
}
