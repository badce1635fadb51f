//! Checks that no pass of a wave writes what another touches. Under `cargo test --lib`, every frame is checked.
//!
//! Synchronisation validation cannot do this, since it takes each dispatch to touch all of each table. Nor would a
//! software driver show a missing barrier, since it runs one dispatch at a time. `world/wave_tests.rs` has the frames.

mod footprint;

use std::cell::RefCell;
use std::collections::BTreeSet;

use self::footprint::{Footprint, footprint_of};
use super::frame::pass::Pass;
use super::frame::program::Program;

/// What this thread's checks have seen.
#[derive(Default)]
pub(crate) struct Checked {
    pub kernels: BTreeSet<&'static str>,
    pub barriers: usize,
    /// Those without which the check would have failed.
    pub needed_barriers: usize,
}

thread_local! {
    pub(crate) static CHECKED: RefCell<Checked> = RefCell::default();
}

pub(super) fn assert_none_in(program: &Program) {
    let waves = waves_of(program);
    for wave in &waves {
        for (index, pass) in wave.iter().enumerate() {
            assert_eq!(first_hazard(&wave[..index], pass), None);
        }
    }
    CHECKED.with_borrow_mut(|checked| {
        (checked.kernels).extend(waves.iter().flatten().map(|pass| pass.label));
        for [earlier, later] in waves.array_windows() {
            let is_needed = later
                .iter()
                .any(|pass| first_hazard(earlier, pass).is_some());
            checked.barriers += 1;
            checked.needed_barriers += usize::from(is_needed);
        }
    });
}

/// The readback belongs to the last wave.
fn waves_of(program: &Program) -> Vec<Vec<Footprint>> {
    let waves = (program.passes).split(|pass| matches!(pass, Pass::Barrier | Pass::Draw(_)));
    let footprints = |wave: &[Pass]| Vec::from_iter(wave.iter().filter_map(footprint_of));
    let mut waves = Vec::from_iter(waves.map(footprints));
    waves
        .last_mut()
        .unwrap()
        .push(Footprint::of_readback(program));
    waves
}

fn first_hazard(others: &[Footprint], pass: &Footprint) -> Option<String> {
    others.iter().find_map(|other| {
        let place = pass.conflict_with(other)?;
        Some(format!(
            "{:?} and {:?} meet at {place:?}",
            other.label, pass.label
        ))
    })
}
