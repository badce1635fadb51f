//! Median splits along the longest axis, which sort things that have a place into compact runs.

use glam::Vec3A;

use super::aabb::Aabb;

/// Splits placed items into compact runs, by halving them again and again across their longest axis.
///
/// The items count as `parts` equal parts, and each run but the last gets `parts_in_run` of them.
/// It gives each run with its number of parts.
pub(super) fn split<T>(
    items: &mut [(Vec3A, T)],
    parts: usize,
    parts_in_run: usize,
) -> Vec<(&mut [(Vec3A, T)], usize)> {
    if parts <= parts_in_run {
        return vec![(items, parts)];
    }
    let low_parts = parts.div_ceil(parts_in_run) / 2 * parts_in_run;
    let middle = items.len() * low_parts / parts;
    let axis = Aabb::around(items.iter().map(|(place, _)| *place))
        .half_size()
        .max_position();
    items.select_nth_unstable_by(middle, |(one, _), (other, _)| {
        one[axis].total_cmp(&other[axis])
    });
    let (low, high) = items.split_at_mut(middle);
    let mut runs = split(low, low_parts, parts_in_run);
    runs.extend(split(high, parts - low_parts, parts_in_run));
    runs
}
