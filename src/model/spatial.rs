//! Sorts things that have a box into compact runs, by parting them in two again and again.

use super::aabb::Aabb;

/// More items than this are halved at their median, which is quicker. A better split gains most near the leaves.
const MOST_SWEPT: usize = 512;
/// Along each axis, and then by size, which keeps a few long triangles from widening many clusters.
const ORDERS: usize = 4;

/// Some items, and the number of parts that they are to make.
pub(super) type Run<'a, T> = (&'a mut [(Aabb, T)], usize);

/// How many of a run's items, and of its parts, go to the low side.
struct Cut {
    items: usize,
    parts: usize,
}

/// Splits a run of equal parts at its medians. Each new run but the last gets `parts_in_run` of them.
pub(super) fn split_evenly<T>(run: Run<T>, parts_in_run: usize) -> Vec<Run<T>> {
    split(run, parts_in_run, &|run| cut_at_median(run, parts_in_run))
}

/// The same for parts of up to `part_size` items, which are cut where their boxes come out smallest.
pub(super) fn split_tightly<T>(run: Run<T>, parts_in_run: usize, part_size: usize) -> Vec<Run<T>> {
    split(run, parts_in_run, &|run| match run.0.len() > MOST_SWEPT {
        true => cut_at_median(run, parts_in_run),
        false => cut_by_area(run, parts_in_run, part_size),
    })
}

fn split<'a, T>(
    (items, parts): Run<'a, T>,
    parts_in_run: usize,
    cut: &impl Fn(Run<T>) -> Cut,
) -> Vec<Run<'a, T>> {
    if parts <= parts_in_run {
        return vec![(items, parts)];
    }
    let low = cut((items, parts));
    let (low_items, high_items) = items.split_at_mut(low.items);
    let mut runs = split((low_items, low.parts), parts_in_run, cut);
    runs.extend(split((high_items, parts - low.parts), parts_in_run, cut));
    runs
}

/// Across the longest axis.
fn cut_at_median<T>((items, parts): Run<T>, parts_in_run: usize) -> Cut {
    let low_parts = parts.div_ceil(parts_in_run) / 2 * parts_in_run;
    let middle = items.len() * low_parts / parts;
    let centres = Aabb::around(items.iter().map(|(bounds, _)| bounds.centre()));
    let axis = centres.half_size().max_position();
    items.select_nth_unstable_by(middle, |(one, _), (other, _)| {
        one.centre()[axis].total_cmp(&other.centre()[axis])
    });
    Cut {
        items: middle,
        parts: low_parts,
    }
}

/// The surface area heuristic (SAH). A box's squared diagonal stands for its area, since a joint may turn it any way.
fn cut_by_area<T>((items, parts): Run<T>, parts_in_run: usize, part_size: usize) -> Cut {
    let count = items.len();
    let grow = |around: &mut Aabb, &(_, index): &(f32, usize)| {
        *around = around.union(items[index].0);
        Some(around.half_size().length_squared())
    };
    let orders: [_; ORDERS] = std::array::from_fn(|order| {
        let key = |one: Aabb| one.centre().extend(one.half_size().length_squared())[order];
        let mut keyed = Vec::from_iter(items.iter().map(|&(bounds, _)| key(bounds)).zip(0..));
        keyed.sort_unstable_by(|(one, _), (other, _)| one.total_cmp(other));
        keyed
    });
    let mut best: Option<(f32, &[_], Cut)> = None;
    for keyed in &orders {
        let low_areas = Vec::from_iter(keyed.iter().scan(Aabb::EMPTY, grow));
        let high_areas = Vec::from_iter(keyed.iter().rev().scan(Aabb::EMPTY, grow));
        for low_parts in (parts_in_run..parts).step_by(parts_in_run) {
            // No part may be empty, or too large.
            let high_parts = parts - low_parts;
            let fewest = low_parts.max(count.saturating_sub(high_parts * part_size));
            for low in fewest..=(low_parts * part_size).min(count - high_parts) {
                let high = count - low;
                let cost = low_areas[low - 1] * low as f32 + high_areas[high - 1] * high as f32;
                if best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                    best = Some((
                        cost,
                        keyed,
                        Cut {
                            items: low,
                            parts: low_parts,
                        },
                    ));
                }
            }
        }
    }
    let Some((_, keyed, cut)) = best else {
        return cut_at_median((items, parts), parts_in_run);
    };
    // Each swap puts one item in its place.
    let mut places = vec![0; count];
    keyed
        .iter()
        .zip(0..)
        .for_each(|(&(_, index), place)| places[index] = place);
    for index in 0..count {
        while places[index] != index {
            let place = places[index];
            items.swap(index, place);
            places.swap(index, place);
        }
    }
    cut
}
