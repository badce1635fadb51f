//! Thin helpers over ash: devices, memory, pipelines, labels and the readback ring.

mod commands;
mod context;
mod descriptors;
mod device;
mod host;
mod instance;
mod memory;
mod pipeline;
mod query_pool;
pub(crate) mod ring;
mod submission;
mod switches;

use ash::vk;

pub use self::commands::{Access, Commands, Label};
pub use self::context::Context;
pub use self::descriptors::{Set, SetLayout};
pub use self::device::{Destroy, Gpu, Owned};
pub use self::host::{Features, HostDevice, HostGpu};
pub use self::instance::{Instance, validation_messages};
pub use self::memory::{Buffer, Image, MemoryLocation};
pub use self::pipeline::{ENTRY_POINT, graphics_pipeline, shader_module};
pub(crate) use self::query_pool::QueryPool;
pub(crate) use self::submission::CommandChain;
pub use self::submission::{CommandPool, Timeline};
use crate::error::Error;

/// Turns the failure of a Vulkan call into an [`Error`]: `.map_err(failed("vkCreateBuffer"))`.
pub fn failed(call: &'static str) -> impl Fn(vk::Result) -> Error {
    move |result| match result {
        vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
        other => Error::Vulkan(format!("{call} returned {other:?}")),
    }
}
