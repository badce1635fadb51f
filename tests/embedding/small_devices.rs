//! Devices with low limits, and devices that run out of memory, give the same answers in batches.

use occlide::{Actors, Method};

use crate::driver::{DRIVER, Driver, Fault};
use crate::host::{Host, validated};
use crate::scene::Couple;

const MIB: u64 = 1 << 20;

fn test_couples(host: &mut Host, count: usize) {
    let mut actors = Actors::new();
    let couples = Couple::in_a_row(&mut actors, count);
    let report = host.test(&mut actors, &[]);
    assert_eq!(report.pairs().len(), count);
    for (couple, collides) in couples {
        couple.check(&report, collides);
    }
}

/// MoltenVK caps a pool at 8,192 queries. These pairs need 4,200.
#[test]
fn a_query_pool_does_not_grow_with_the_pairs() {
    validated(|| {
        let mut host = Host::new();
        host.settings.method = Method::Basic;
        host.settings.resolution = Some(16);
        test_couples(&mut host, 700);
        assert!(DRIVER.with_borrow(|driver| driver.largest_query_pool) <= 4_096);
    });
}

/// The largest allocation of a frame whose lists would take more than 80 MiB.
fn largest_allocation(limit: fn(&mut Driver)) -> u64 {
    let mut largest = 0;
    validated(|| {
        DRIVER.with_borrow_mut(limit);
        let mut host = Host::new();
        host.settings.contacts = false;
        host.detector.reserve(400);
        test_couples(&mut host, 100);
        largest = DRIVER.with_borrow(|driver| *driver.memory.values().max().unwrap());
    });
    largest
}

#[test]
fn tables_keep_within_the_allocation_limit_the_heap_and_the_memory_that_is_left() {
    assert!(largest_allocation(|_| ()) > 64 * MIB);
    assert!(largest_allocation(|driver| driver.most_allocation = Some(24 * MIB)) <= 24 * MIB);
    assert!(largest_allocation(|driver| driver.heap_size = Some(64 * MIB)) <= 32 * MIB);
    assert!(largest_allocation(|driver| driver.fault = Fault::MemoryEndsAt(80 * MIB)) <= 48 * MIB);
}
