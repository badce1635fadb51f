//! Turns the crossings that won the contact reduction into each pair's contacts.

use rayon::prelude::*;

use super::readback::PastFrame;
use crate::detect::resources::records::QueryResult;
use crate::report::{Contact, Pair, Verdict};

/// Fewer contacts than this are made sooner than other threads wake.
const MANY_CONTACTS: usize = 2_048;
/// Their records stay in the cache from the first pass over them to the second.
const PAIRS_PER_CHUNK: usize = 64;

/// Gives each pair that collides its contacts, sorted by bones. The records come in any order.
pub(crate) fn hand_out(frame: &PastFrame, records: &[QueryResult], pairs: &mut [Pair]) {
    let (sorted, starts) = sort_by_pair(records, pairs.len());
    let fill = |(chunk, pairs): (usize, &mut [Pair])| {
        let starts = &starts[chunk * PAIRS_PER_CHUNK..][..=pairs.len()];
        // Most records miss the cache. In a short loop of their own, many are fetched at once.
        let own = sorted[starts[0]..starts[pairs.len()]].iter();
        let records = own.map(|&index| &records[index as usize]);
        let mut keyed = Vec::from_iter(records.map(|record| (bones_key(frame, record), record)));
        for (pair, range) in pairs.iter_mut().zip(starts.windows(2)) {
            if pair.verdict == Verdict::Colliding {
                let own = &mut keyed[range[0] - starts[0]..range[1] - starts[0]];
                own.sort_unstable_by_key(|&(key, _)| key);
                pair.contacts = own
                    .iter()
                    .map(|(_, record)| contact(frame, record))
                    .collect();
            }
        }
    };
    if records.len() < MANY_CONTACTS {
        pairs.chunks_mut(PAIRS_PER_CHUNK).enumerate().for_each(fill);
    } else {
        pairs
            .par_chunks_mut(PAIRS_PER_CHUNK)
            .enumerate()
            .for_each(fill);
    }
}

/// A counting sort. It gives the records' indices, and where each pair's start among them, and then their end.
fn sort_by_pair(records: &[QueryResult], pair_count: usize) -> (Vec<u32>, Vec<usize>) {
    let pairs = Vec::from_iter(records.iter().map(|record| record.task));
    let mut starts = vec![0; pair_count + 1];
    for &pair in &pairs {
        starts[pair as usize] += 1;
    }
    for pair in 0..pair_count {
        starts[pair + 1] += starts[pair];
    }
    let mut sorted = vec![0; records.len()];
    for (index, pair) in (0..).zip(pairs) {
        starts[pair as usize] -= 1;
        sorted[starts[pair as usize]] = index;
    }
    (sorted, starts)
}

/// Sorts by the node of `a`'s bone, and then by that of `b`'s.
#[inline]
fn bones_key(frame: &PastFrame, record: &QueryResult) -> u64 {
    let [a, b] = frame.actors_of(record.task);
    (a.joint(record.joint_a).node as u64) << 32 | b.joint(record.joint_b).node as u64
}

#[inline]
fn contact(frame: &PastFrame, record: &QueryResult) -> Contact {
    let [bone_a, bone_b] = frame.bones(record.task, record);
    Contact {
        point: frame.actors_of(record.task)[0].in_world(record.start.midpoint(record.end)),
        normal: record.normal.into(),
        bone_a,
        bone_b,
        spots: frame.spots(record.task, record),
    }
}
