//! Scans a scene file for clipping, as a pipeline tool would.
//!
//!     cargo run --release --example scan_scene -- SCENE_FILE
//!
//! Without a file, it scans the duel.

use occlide::scan::{Options, scan};
use occlide::scene::Scene;
use occlide::{Config, World};

fn main() -> occlide::Result<()> {
    let path = std::env::args_os().nth(1);
    let scene = Scene::open(path.unwrap_or("assets/duel.json".into()))?;
    let mut world = World::new(Config::default())?;
    let findings = scan(&mut world, &scene, &Options::default())?;

    // One row for each event, with what a viewer would mind most first.
    for row in findings.rows() {
        let clash = row.lead;
        let parts = clash.bones.first().map(|bones| bones.join(" through "));
        println!(
            "{:?} and {:?}, from {:.2} to {:.2} s: {:?}, severity {:.0}",
            clash.a,
            clash.b,
            clash.start,
            clash.end,
            parts.unwrap_or("one is inside the other".into()),
            clash.severity.unwrap_or_default()
        );
    }
    println!(
        "{} clashes and {} untested runs in {} frames",
        findings.clashes.len(),
        findings.untested.len(),
        findings.frames
    );
    Ok(())
}
