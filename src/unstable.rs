//! What the binary's renderer and inspector, the tests and the benchmarks need. Any of it may change in any release.

pub use crate::detect::frame::settings::Diagnostics;
pub use crate::detect::resources::kernel_path::KernelPath;
pub use crate::detect::resources::lists::ListKind;
use crate::detect::resources::{kernels, pipelines::Pipelines};
pub use crate::gpu::validation_messages;
#[cfg(feature = "gltf")]
pub use crate::import::images::image_reader;
pub use crate::model::aabb::Aabb;
pub use crate::model::appearance::{Appearance, Material, Paint, Submesh};
pub use crate::model::pose::Pose;
pub use crate::model::skeleton::Skeleton;
pub use crate::model::source::Joint;
pub use crate::model::surface::{Influence, Mesh, Morph, Surface};
pub use crate::model::{Body, ModelData};
use crate::plan::frame::{ExtraPairs, FramePlan};
pub use crate::report::DepthImages;
use crate::{ActorId, Actors, Model, Report, Result, Settings, World};

/// A model's nodes, geometry and materials.
pub fn model_data(model: &Model) -> &ModelData {
    &model.data
}

/// The depth images of a frame that was asked for them.
pub fn depth_images(report: &Report) -> Option<&DepthImages> {
    report.depth_images.as_ref()
}

/// What only the inspector and the tests ask of a frame.
pub fn diagnostics(settings: &mut Settings) -> &mut Diagnostics {
    &mut settings.diagnostics
}

/// Poses the actors, and gives the pairs whose boxes overlap and whose layers meet, sorted.
pub fn candidate_pairs(actors: &mut Actors) -> Result<Vec<(ActorId, ActorId)>> {
    let plan = FramePlan::new(actors, ExtraPairs::default(), Settings::default().precision)?;
    Ok((0..plan.pairs.len())
        .map(|pair| plan.actors_of(pair).map(|actor| actor.id).into())
        .collect())
}

/// Poses and bounds the actors, as a frame does first.
pub fn pose_all(actors: &mut Actors) -> Result<()> {
    crate::plan::actor::pose_all::pose_all(actors)
}

/// What it takes to skin an actor.
pub struct Posed<'a> {
    /// The actor's position, or a point near its geometry if that lies far from it.
    pub position: glam::DVec3,
    /// Each joint's matrix, from bind space to the world's axes at that position.
    pub palette: &'a [glam::Affine3A],
    /// Each morph target's weight.
    pub morph_weights: &'a [f32],
    /// For each mesh, whether it is hidden, invisible or wholly scaled to nothing.
    pub absent: &'a [bool],
}

/// An actor as the last frame, or [`pose_all`], posed it.
pub fn posed(actors: &Actors, actor: ActorId) -> Result<Posed<'_>> {
    let actor = actors.get(actor)?;
    Ok(Posed {
        position: actor.position,
        palette: &actor.posed_joints.palette,
        morph_weights: &actor.posed_joints.morph_weights,
        absent: &actor.posed_joints.absent,
    })
}

/// Poses an actor, and gives the indices of those of its model's triangles that are there.
pub fn present_triangles(actors: &mut Actors, actor: ActorId) -> Result<Vec<usize>> {
    actors.bounds(actor)?;
    Ok(actors.get(actor)?.present_triangles().collect())
}

/// A world's device and queue.
pub fn context(world: &World) -> &std::sync::Arc<gpu::Context> {
    &world.context
}

/// A world on an instance that is given, in place of the one that `config` describes.
pub fn world_on(instance: gpu::Instance, config: &crate::Config) -> Result<World> {
    World::on(instance, config)
}

/// The debug label of each compute shader.
pub fn kernel_labels() -> impl Iterator<Item = &'static str> {
    kernels::ALL.iter().map(|(kernel, _)| kernel.label)
}

/// Has the driver compile the kernel of this label. Unlike a `World`, it needs no device memory.
pub fn compile_kernel(gpu: &std::sync::Arc<gpu::Gpu>, label: &str) -> Result<()> {
    let mut pipelines = Pipelines::new(gpu)?;
    (kernels::ALL
        .iter()
        .filter(|(kernel, _)| kernel.label == label))
    .try_for_each(|(kernel, _)| pipelines.prepare(kernel))
}

/// Thin helpers over ash.
pub mod gpu {
    pub use crate::gpu::*;
}
