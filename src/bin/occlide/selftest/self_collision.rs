//! A tail against itself.
//!
//! Triangles that share a corner do not count, and they are known by that corner's position. So if
//! a driver skins one vertex to two points in two clusters, a tail that is only bent touches itself.

use std::f32::consts::TAU;

use anyhow::Result;
use occlide::{Contact, Pair};

use super::fixture::{Fixture, Mode, Shape};
use super::results::{SelfTestResults, expect, expect_that, verdict_if};
use super::shapes::{TAIL_JOINTS, curled_tail};

pub fn check(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    for (name, angle, swelling) in [
        ("a bent tail", 2.0, 0.0),
        ("a bent tail with a morph", 2.7, 0.7),
        ("a tail through its own root", TAU + 0.6, 0.7),
    ] {
        let tail = fixture.set(Mode::SelfCollision, &[Shape::Tail.at([0.0; 3])])?[0];
        fixture.world.set_joints(tail, &curled_tail(angle))?;
        fixture.world.set_morph_weights(tail, 0, &[swelling])?;
        let report = fixture.world.test()?;
        let outcome = judge(report.pair(tail, tail), angle > TAU);
        results.add_check(Mode::SelfCollision, name, outcome);
    }
    Ok(())
}

fn judge(pair: Option<&Pair>, is_closed: bool) -> Result<(), String> {
    let pair = pair.ok_or("it was not tested")?;
    expect("the verdict", pair.verdict, verdict_if(is_closed))?;
    let has_contacts = !pair.contacts.is_empty();
    expect("whether it has contacts", has_contacts, is_closed)?;
    let joins_the_ends = |contact: &Contact| {
        contact.bone_a.node().abs_diff(contact.bone_b.node()) > usize::from(TAIL_JOINTS / 2)
    };
    let only_ends_touch = pair.contacts.iter().all(joins_the_ends);
    expect_that("only its ends touch", only_ends_touch)
}
