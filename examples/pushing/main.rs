//! Characters that walk into each other, a wall and a slope, and are pushed out by answers that come
//! late. `yard.rs` has the game's frame, and `trials.rs` the walks and what is measured of them.
//!
//!     cargo run --release --example pushing [-- [--json] [MODEL]]

#[cfg(test)]
mod tests;
mod trials;
mod yard;

use std::error::Error;

use occlide::{Config, Model};
use yard::Yard;

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, files): (Vec<_>, Vec<_>) =
        (std::env::args().skip(1)).partition(|argument| argument.starts_with('-'));
    if flags.iter().any(|flag| flag != "--json") || files.len() > 1 {
        return Err("usage: pushing [--json] [MODEL]".into());
    }
    let model = Model::load(files.first().map_or("assets/knight.glb", String::as_str))?;
    let mut yard = Yard::new(Config::default(), &model)?;
    for lag in 0..=3 {
        yard.lag = lag;
        let shake = trials::walk_into_wall(&mut yard)?.shake;
        let frames = trials::part_overlaps(&mut yard)?.frames;
        if !flags.is_empty() {
            println!(r#"{{"lag": {lag}, "shake": {shake:.6}, "frames_to_part": {frames}}}"#);
            continue;
        }
        let (meeting, climb) = (trials::meet(&mut yard)?, trials::climb(&mut yard)?);
        println!("frames of lag: {lag}");
        println!("  against the wall, one shakes by {:.2} mm", shake * 1e3);
        println!("  30 overlaps are all over after {frames} frames");
        println!(
            "  two that walk into each other get {:.1} mm deep",
            meeting * 1e3
        );
        println!(
            "  one climbs {:.2} m up the slope, and gets {:.1} mm deep",
            climb.height,
            climb.deepest * 1e3
        );
    }
    Ok(())
}
