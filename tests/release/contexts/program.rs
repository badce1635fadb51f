//! Around a block of the manual that makes its own world.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The block goes here.
    Ok(())
}
