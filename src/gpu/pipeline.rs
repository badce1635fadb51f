//! Shader modules from the SPIR-V that `build.rs` compiled, and what all graphics pipelines share.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use super::{Gpu, Owned};
use crate::error::Result;

/// Every shader's entry point.
pub const ENTRY_POINT: &CStr = c"main";

/// # Safety
/// `spirv` must be valid SPIR-V for Vulkan 1.2.
pub unsafe fn shader_module(
    gpu: &Arc<Gpu>,
    name: &str,
    spirv: &[u8],
) -> Result<Owned<vk::ShaderModule>> {
    // `include_bytes!` does not align to words.
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
    let info = vk::ShaderModuleCreateInfo::default().code(&words);
    // SAFETY: the caller vouches for the code, and the new handle has no other owner.
    unsafe { gpu.own(name, gpu.device.create_shader_module(&info, None)) }
}

/// Creates a pipeline from `info` and this state, with one viewport and scissor that are set as it draws.
///
/// # Safety
/// `info` must be valid but for that state, and the cache must be null or this device's.
pub unsafe fn graphics_pipeline(
    gpu: &Arc<Gpu>,
    (name, cache): (&str, vk::PipelineCache),
    (topology, samples): (vk::PrimitiveTopology, vk::SampleCountFlags),
    info: vk::GraphicsPipelineCreateInfo,
) -> Result<Owned<vk::Pipeline>> {
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let viewport = vk::PipelineViewportStateCreateInfo::default()
        .viewport_count(1)
        .scissor_count(1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let info = info
        .input_assembly_state(&assembly)
        .multisample_state(&samples)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic);
    // SAFETY: the caller vouches for the rest of `info`, and the new handle has no other owner.
    unsafe {
        let made = gpu.device.create_graphics_pipelines(cache, &[info], None);
        gpu.own(name, made.map(|all| all[0]).map_err(|(_, error)| error))
    }
}
