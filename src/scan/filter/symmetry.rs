//! Pairs a character's left parts with its right ones, by their shapes at rest and not by their names.

use std::collections::BTreeMap;

use crate::model::aabb::Aabb;

/// A part lies no further than this share of the height from its twin's mirror image. A rest pose need not be symmetric.
const MOST_MISFIT: f32 = 0.25;
/// Their areas differ by no more than this share.
const AREA_TOLERANCE: f32 = 0.1;
/// Each pair of parts is looked at, so a model with more goes without.
const MOST_PARTS: usize = 1_024;

pub struct Shape {
    pub part: usize,
    pub bounds: Aabb,
    pub area: f32,
    /// How many nodes lie above it.
    pub depth: usize,
}

impl Shape {
    fn is_like(&self, other: &Self) -> bool {
        self.depth == other.depth
            && (self.area - other.area).abs() <= AREA_TOLERANCE * self.area.max(other.area)
    }
}

/// Each part that has a twin on the other side, with that twin.
pub fn twins(shapes: &[Shape], height: f32) -> BTreeMap<usize, usize> {
    if shapes.len() > MOST_PARTS {
        return BTreeMap::new();
    }
    let [across_x, across_z] = [0, 2].map(|axis| twins_across(axis, shapes, MOST_MISFIT * height));
    let fit = |twins: &BTreeMap<_, (_, f32)>| twins.values().map(|(_, fit)| fit).sum::<f32>();
    let best = if fit(&across_z) > fit(&across_x) {
        across_z
    } else {
        across_x
    };
    (best.into_iter().map(|(part, (twin, _))| (part, twin))).collect()
}

/// Each twin comes with how well it fits, from 0 to 1.
fn twins_across(axis: usize, shapes: &[Shape], most_misfit: f32) -> BTreeMap<usize, (usize, f32)> {
    let pairs = shapes.iter().enumerate().flat_map(|(index, own)| {
        let alike = shapes[..index].iter().filter(|other| own.is_like(other));
        alike.map(|other| own.bounds.centre()[axis].midpoint(other.bounds.centre()[axis]))
    });
    // Twins have their middle on the plane, and parts that are alike by chance on either side of it.
    let mut middles = Vec::from_iter(pairs);
    middles.sort_by(f32::total_cmp);
    let Some(&plane) = middles.get(middles.len() / 2) else {
        return BTreeMap::new();
    };
    let nearest = shapes.iter().filter_map(|own| {
        let mut image = own.bounds.centre();
        image[axis] = 2.0 * plane - image[axis];
        let alike = shapes.iter().filter(|other| own.is_like(other));
        let misfits = alike.map(|other| (other.part, image.distance(other.bounds.centre())));
        let (twin, misfit) = misfits.min_by(|one, other| one.1.total_cmp(&other.1))?;
        (twin != own.part && misfit < most_misfit)
            .then_some((own.part, (twin, 1.0 - misfit / most_misfit)))
    });
    let nearest = BTreeMap::from_iter(nearest);
    let is_mutual = |(part, (twin, _)): &(&usize, &(usize, f32))| {
        nearest.get(twin).is_some_and(|(back, _)| back == *part)
    };
    (nearest
        .iter()
        .filter(is_mutual)
        .map(|(&part, &twin)| (part, twin)))
    .collect()
}
