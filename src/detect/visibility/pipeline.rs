//! The two pipelines of a view: one writes the depths of triangles, and one tests points against them.

use std::sync::Arc;

use ash::vk;
use glam::{Mat4, Vec3};

use crate::detect::resources::kernels::spirv;
use crate::error::Result;
use crate::gpu::{ENTRY_POINT, Gpu, Owned, graphics_pipeline, shader_module};

/// A point lies on a surface, whose depth is taken at the middle of the point's pixel. So that the
/// surface does not hide it, each triangle is pushed back by this many pixels' worth of its slope.
const SLOPE_BIAS: f32 = 0.75;

pub(super) struct VisibilityPipelines {
    pub triangles: Owned<vk::Pipeline>,
    pub points: Owned<vk::Pipeline>,
    pub layout: Owned<vk::PipelineLayout>,
}

impl VisibilityPipelines {
    pub(super) fn new(gpu: &Arc<Gpu>, pass: vk::RenderPass) -> Result<Self> {
        let push = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::VERTEX)
            .size(size_of::<Mat4>() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let layout =
            unsafe { gpu.own("visibility", gpu.device.create_pipeline_layout(&info, None)) }?;
        Ok(Self {
            triangles: pipeline(gpu, *layout, pass, vk::PrimitiveTopology::TRIANGLE_LIST)?,
            points: pipeline(gpu, *layout, pass, vk::PrimitiveTopology::POINT_LIST)?,
            layout,
        })
    }
}

fn pipeline(
    gpu: &Arc<Gpu>,
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
    topology: vk::PrimitiveTopology,
) -> Result<Owned<vk::Pipeline>> {
    let name = format!("visibility: {topology:?}");
    let hides = topology == vk::PrimitiveTopology::TRIANGLE_LIST;
    // SAFETY: `build.rs` supplied the code, for Vulkan 1.2.
    let module = unsafe { shader_module(gpu, &name, spirv!("visibility/project.vert")) }?;
    let stages = [vk::PipelineShaderStageCreateInfo::default()
        .stage(vk::ShaderStageFlags::VERTEX)
        .module(*module)
        .name(ENTRY_POINT)];
    let corners = [vk::VertexInputBindingDescription::default().stride(size_of::<Vec3>() as u32)];
    let place =
        [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT)];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&corners)
        .vertex_attribute_descriptions(&place);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .depth_bias_enable(hides)
        .depth_bias_slope_factor(SLOPE_BIAS)
        .line_width(1.0);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL)
        .depth_write_enable(hides);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .rasterization_state(&raster)
        .depth_stencil_state(&depth)
        .layout(layout)
        .render_pass(pass);
    let state = (topology, vk::SampleCountFlags::TYPE_1);
    // SAFETY: a pass without colour needs no fragment shader.
    unsafe { graphics_pipeline(gpu, (&name, vk::PipelineCache::null()), state, info) }
}
