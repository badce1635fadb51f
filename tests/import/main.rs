//! Reads generated glTF and FBX files, and checks their poses on the CPU.

mod accessors;
mod allocator;
mod amplification;
mod animation;
mod avatars;
mod clips;
mod compression;
mod editing;
mod far;
mod fbx;
mod fbx_curves;
mod fbx_layers;
mod fbx_moved_skins;
mod fbx_mutation;
mod fbx_writer;
mod files;
mod frame_rates;
mod humanoid;
mod materials;
mod mutation;
mod posing;
mod refusals;
mod removal;
mod rigs;
mod scenes;
mod skins;
mod writer;

#[global_allocator]
static ALLOCATOR: allocator::Counting = allocator::Counting;
