//! The one list in which sweeps, distances and depths reach the CPU.

use crate::detect::frame::readback::PastFrame;
use crate::detect::resources::constants::{DEPTH, IMPACT};
use crate::detect::resources::records::QueryResult;

/// The best result of each pair for each query, with the pair. A later round or batch may have beaten others.
pub(crate) fn winners(results: Vec<QueryResult>, frame: &PastFrame) -> Vec<(u32, QueryResult)> {
    let pair_of = |result: &QueryResult| match result.query {
        IMPACT => frame.substeps[result.task as usize].pair as u32,
        _ => result.task,
    };
    let results = results.into_iter();
    let mut results = Vec::from_iter(results.map(|result| (pair_of(&result), result)));
    results.sort_by_cached_key(|&(pair, result)| {
        let key = if result.query == DEPTH {
            !result.key
        } else {
            result.key
        };
        // The order in which invocations ran must not decide between equal keys.
        let place: [u32; 3] = bytemuck::cast(result.start);
        (
            pair,
            result.query,
            key,
            place,
            result.task,
            result.triangle_a,
            result.triangle_b,
        )
    });
    results.dedup_by_key(|&mut (pair, result)| (pair, result.query));
    results
}
