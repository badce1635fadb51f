//! Pairs a character's left parts with its right ones, by their shapes at rest and not by their names.

use std::collections::BTreeMap;

use glam::Vec3A;

use crate::model::aabb::Aabb;

/// A part and its mirror image differ by no more than this share of the height.
const TOLERANCE: f32 = 0.03;
/// Each pair of parts is looked at, so a model with more goes without.
const MOST_PARTS: usize = 1_024;

/// Each part that has a twin on the other side, with that twin. `boxes` has each part's box, by its node.
pub fn twins(boxes: &[(usize, Aabb)], height: f32) -> BTreeMap<usize, usize> {
    if boxes.is_empty() || boxes.len() > MOST_PARTS {
        return BTreeMap::new();
    }
    let [across_x, across_z] = [0, 2].map(|axis| twins_across(axis, boxes, TOLERANCE * height));
    match across_z.len() > across_x.len() {
        true => across_z,
        false => across_x,
    }
}

fn twins_across(axis: usize, boxes: &[(usize, Aabb)], tolerance: f32) -> BTreeMap<usize, usize> {
    // As many parts lie left of the plane as right of it, and a few props move the median only along the spine.
    let mut places = Vec::from_iter(boxes.iter().map(|(_, bounds)| bounds.centre()[axis]));
    places.sort_by(f32::total_cmp);
    let plane = places[places.len() / 2].midpoint(places[(places.len() - 1) / 2]);
    let mirrored = |mut point: Vec3A| {
        point[axis] = 2.0 * plane - point[axis];
        point
    };
    let nearest = boxes.iter().filter_map(|&(part, own)| {
        let image = Aabb::around([own.min, own.max].map(mirrored));
        let misfit = |other: Aabb| {
            image
                .min
                .distance(other.min)
                .max(image.max.distance(other.max))
        };
        let misfits = boxes.iter().map(|&(other, bounds)| (other, misfit(bounds)));
        let (twin, misfit) = misfits.min_by(|one, other| one.1.total_cmp(&other.1))?;
        (twin != part && misfit < tolerance).then_some((part, twin))
    });
    let nearest = BTreeMap::from_iter(nearest);
    let mutual = (nearest.iter()).filter(|&(part, twin)| nearest.get(twin) == Some(part));
    mutual.map(|(&part, &twin)| (part, twin)).collect()
}
