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

/// Each part that has a twin on the other side, with that twin.
pub fn twins(shapes: &[Shape], height: f32) -> BTreeMap<usize, usize> {
    if shapes.is_empty() || shapes.len() > MOST_PARTS {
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
    // As many parts lie left of the plane as right of it, and a few props move the median only along the spine.
    let mut places = Vec::from_iter(shapes.iter().map(|one| one.bounds.centre()[axis]));
    places.sort_by(f32::total_cmp);
    let plane = places[places.len() / 2].midpoint(places[(places.len() - 1) / 2]);
    let nearest = shapes.iter().filter_map(|own| {
        let mut image = own.bounds.centre();
        image[axis] = 2.0 * plane - image[axis];
        let alike = shapes.iter().filter(|other| {
            other.depth == own.depth && (other.area - own.area).abs() <= AREA_TOLERANCE * own.area
        });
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
