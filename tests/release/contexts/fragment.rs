//! Around a block of the manual that takes a world and its actors for granted.

use occlide::*;

const ENEMIES: u64 = 1;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(Config::default())?;
    let knight = world.add_model(&Model::load("knight.glb")?);
    let hero = world.spawn(knight)?;
    let sword = world.spawn(knight)?;
    let horse = world.spawn(knight)?;
    let rival = horse;
    // Clear of each other and of the origin, where a scan puts its own actor.
    for (actor, x) in [(hero, 10.0), (sword, 20.0), (horse, 30.0)] {
        world.set_position(actor, [x, 0.0, 0.0])?;
    }
    let (seconds, position) = (0.4, [10.2, 0.0, 0.1]);
    let (now, shot_number) = (1.0, 7);
    let (muzzle, far_away) = ([10.0, 1.2, -3.0], [10.0, 1.2, 3.0]);
    world.cast(&[Probe::ray(muzzle, far_away)])?;
    let report = world.test()?;
    // The block goes here.
    Ok(())
}
