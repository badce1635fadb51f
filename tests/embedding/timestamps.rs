//! Timestamps are handled as MoltenVK needs, which asks more than Vulkan does.

use occlide::Actors;
use occlide::unstable::diagnostics;

use crate::driver::DRIVER;
use crate::host::{FRAMES_IN_FLIGHT, Host, validated};
use crate::scene::Couple;

#[test]
fn a_barrier_lies_between_the_last_timestamp_and_their_copy() {
    validated(|| {
        let (mut host, mut actors) = (Host::new(), Actors::new());
        Couple::spawn(&mut actors);
        host.settings.timestamps = true;
        host.test(&mut actors, &[]);
        DRIVER.with_borrow(|driver| assert_eq!(driver.query_copies, [true]));
    });
}

#[test]
fn a_replaced_pool_lives_for_one_more_turn_of_the_ring() {
    let pools = || DRIVER.with_borrow(|driver| driver.query_pools.len());
    validated(|| {
        let (mut host, mut actors) = (Host::new(), Actors::new());
        Couple::in_a_row(&mut actors, 30);
        host.settings.timestamps = true;
        host.test(&mut actors, &[]);
        let before = pools();
        // In many batches, a frame has more stages than the first pool has queries.
        diagnostics(&mut host.settings).most_rows = Some(20_000);
        for _ in 0..FRAMES_IN_FLIGHT {
            host.test(&mut actors, &[]);
            assert_eq!(pools(), before + 1);
        }
        host.test(&mut actors, &[]);
        assert_eq!(pools(), before);
    });
}
