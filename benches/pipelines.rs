//! The time that the driver takes to compile each kernel.
//!
//! `cargo bench --bench pipelines`. It allocates no memory and runs nothing, so it also works with
//! a driver that has no GPU behind it, as `.ci/full` uses AMD's.

use std::sync::Arc;
use std::time::Instant;

use occlide::unstable::gpu::{Context, Gpu, Instance};
use occlide::unstable::{compile_kernel, kernel_labels};

fn main() -> occlide::Result<()> {
    let context = Context::new(Arc::new(Instance::new(&[], false)?), None)?;
    let gpu = Gpu::of(&context)?;
    println!("device: {}", context.name);
    for label in kernel_labels() {
        println!("kernel {label}");
        let start = Instant::now();
        compile_kernel(&gpu, label)?;
        println!("  {:.1} ms", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
