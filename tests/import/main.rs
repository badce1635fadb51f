//! Reads generated glTF files, and checks their poses on the CPU.

mod accessors;
mod allocator;
mod amplification;
mod animation;
mod compression;
mod files;
mod materials;
mod mutation;
mod posing;
mod refusals;
mod scenes;
mod skins;
mod writer;

#[global_allocator]
static ALLOCATOR: allocator::Counting = allocator::Counting;
