//! A sword that does not miss. A blade can pass through its target between two frames, so this
//! sweeps the meshes from the last frame to this one. `fighter.rs` puts the sword in the hand,
//! `arena.rs` starts the motions, and `swing.rs` turns first touches into hits and parries.
//!
//!     cargo run --release --example melee
//!     cargo run --release --example melee -- --compare SWINGS

mod arena;
mod compare;
mod fighter;
mod swing;

use std::error::Error;

use arena::{Arena, Bout, FRAME_RATE, Foe};
use swing::Swing;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let usage = "usage: melee [--compare SWINGS]";
    match arguments.as_slice() {
        [] => print_blows()?,
        [flag, swings] if flag == "--compare" => compare::run(swings.parse().map_err(|_| usage)?)?,
        _ => return Err(usage.into()),
    }
    Ok(())
}

fn print_blows() -> occlide::Result<()> {
    let mut arena = Arena::new()?;
    let rivals_blade = arena.rival.sword;
    for (seed, foe) in (0..16).zip([Foe::Dragons, Foe::Rival].into_iter().cycle()) {
        let bout = Bout::seeded(seed, foe, 1.0);
        let mut swing = Swing::new(arena.hero.sword);
        let mut lines = Vec::new();
        for frame in 1..=bout.frames() {
            let report = arena.sweep(&bout, frame)?;
            for blow in swing.blows(&report, |actor| actor == rivals_blade) {
                let victim = arena.world.name(blow.victim)?;
                let seconds = (f64::from(frame - 1) + blow.fraction) / FRAME_RATE;
                let deed = match (blow.is_parried, blow.in_bone) {
                    (true, _) => format!("is parried by {victim}"),
                    (false, Some(point)) => format!("hits {victim}'s {} at {point:.2?}", blow.bone),
                    (false, None) => format!("starts inside {victim}"),
                };
                lines.push(format!("{deed}, after {seconds:.3} s"));
            }
        }
        if lines.is_empty() {
            lines.push("misses".into());
        }
        for line in lines {
            println!("swing {seed}: {} {line}", bout.clip());
        }
    }
    Ok(())
}
