//! The gradient of an overlap's volume: the direction that shrinks it fastest, from the curves in which two surfaces cross.
//!
//! See `shaders/query/overlap/buried/sum_curves.comp`.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3A, Vec4};

use crate::detect::frame::program::Program;
use crate::detect::frame::readback::Readback;
use crate::detect::resources::arguments::Curves;
use crate::detect::resources::constants::{CURVE_UNITS, PUSH_SCALE, PUSH_WORDS};
use crate::model::aabb::Aabb;

/// Curves whose area is below this share of their length squared have cancelled out, as around a rod that goes right through.
const LEAST_ROUNDNESS: f64 = 2e-5;

/// One class of crossings of one pair.
type Sums = [i32; PUSH_WORDS as usize];

/// The sums over the crossings of each pair of a frame.
pub(crate) struct Pushes {
    pub(crate) curves: Curves,
    /// For each pair, the origin of its sums and their unit.
    origins: Vec<Vec4>,
    sums: Range<usize>,
}

impl Pushes {
    /// Takes an [`origin_of`] for each pair.
    pub(crate) fn new(program: &mut Program, origins: Vec<Vec4>) -> Self {
        let words = 2 * PUSH_WORDS as usize * origins.len();
        let sums_word = program.zeroed_words(words);
        Self {
            curves: Curves {
                sums_word,
                origins_row: program.upload_words(&origins),
                ..Curves::default()
            },
            sums: program.read_words(sums_word, words),
            origins,
        }
    }

    /// The way for a pair's `b`, unless the curves have no area. One that ends at an open edge is closed through `point`.
    pub(crate) fn read(&self, readback: Readback, pair: u32, point: Vec3) -> Option<Vec3> {
        let start = self.sums.start + pair as usize * size_of::<[Sums; 2]>();
        let classes: Vec<Sums> = readback.read(&(start..start + size_of::<[Sums; 2]>()));
        let origin = self.origins[pair as usize].as_dvec4();
        let point = (point.as_dvec3() - origin.truncate()) / origin.w;
        classes.iter().find_map(|sums| {
            let sums = sums.map(|sum| f64::from(sum) / f64::from(PUSH_SCALE));
            let area = DVec3::from_slice(&sums) - 0.5 * point.cross(DVec3::from_slice(&sums[3..]));
            let length = sums[6] * f64::from(CURVE_UNITS);
            let rounding = 8.0 / f64::from(PUSH_SCALE);
            (area.length() > LEAST_ROUNDNESS * length * length + rounding)
                .then(|| area.normalize().as_vec3())
        })
    }
}

/// The centre and the size of what a pair's boxes share, in the coordinates of `a`.
pub(crate) fn origin_of([a, b]: [Aabb; 2], offset: Vec3) -> Vec4 {
    let offset = Vec3A::from(offset);
    let (min, max) = (a.min.max(b.min + offset), a.max.min(b.max + offset));
    let origin = min
        .midpoint(max)
        .extend(min.distance(max).max(f32::MIN_POSITIVE));
    if origin.is_finite() { origin } else { Vec4::W }
}
