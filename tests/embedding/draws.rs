//! A real GPU's driver pays for each draw, so `fitted` records few.

use occlide::{Actors, Method};

use crate::driver::DRIVER;
use crate::host::{Host, validated};
use crate::scene::Couple;

/// The draws of one frame, whose verdicts are checked.
fn draws_for(pairs: u32, resolution: Option<u32>) -> u32 {
    validated(|| {
        let (mut host, mut actors) = (Host::new(), Actors::new());
        (host.settings.method, host.settings.resolution) = (Method::Fitted, resolution);
        let couples = Couple::in_a_row(&mut actors, pairs as usize);
        let report = host.test(&mut actors, &[]);
        for (couple, collides) in couples {
            couple.check(&report, collides);
        }
    });
    DRIVER.with_borrow(|driver| driver.draws)
}

#[test]
fn fitted_has_twelve_draws_for_each_pair_and_shares_the_rest() {
    // Two queries in each of three views, and two fronts, at each of two looks.
    assert_eq!(draws_for(1, None), 16);
    for (pairs, resolution) in [(2, None), (5, None), (100, None), (8, Some(1024))] {
        let draws = draws_for(pairs, resolution);
        assert!(
            (12 * pairs..=14 * pairs).contains(&draws),
            "{draws} draws for {pairs} pairs"
        );
    }
}
