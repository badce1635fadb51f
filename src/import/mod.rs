//! Reads files into a `ModelBuilder`: one folder for each format, beside what the formats share.

mod budget;
mod gltf;
mod message;
mod uri;
mod warnings;
