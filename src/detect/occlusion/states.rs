//! The pipeline of one step: no colour and no fragment shader, only the depth and stencil tests.

use ash::vk;

use super::steps::{DepthState, Stencil};
use crate::detect::resources::kernels::spirv;
use crate::detect::resources::pipelines::Pipelines;
use crate::detect::resources::rows::ROW_BYTES;
use crate::error::Result;
use crate::gpu::{Owned, graphics_pipeline};
use crate::report::Method;

const TRIANGLES: (vk::PrimitiveTopology, vk::SampleCountFlags) = (
    vk::PrimitiveTopology::TRIANGLE_LIST,
    vk::SampleCountFlags::TYPE_1,
);

/// The method, the state, and whether triangles are wound clockwise.
pub(crate) type PipelineKey = (Method, DepthState, bool);

/// A mirrored actor is wound clockwise, which matters only to a pipeline that culls.
pub(crate) fn pipeline_key(method: Method, state: DepthState, mirrored: bool) -> PipelineKey {
    (method, state, mirrored && !state.cull.is_empty())
}

pub(crate) fn depth_pipeline(
    pipelines: &Pipelines,
    pass: vk::RenderPass,
    (method, state, mirrored): PipelineKey,
) -> Result<Owned<vk::Pipeline>> {
    let (code, stride) = match method {
        Method::Basic => (spirv!("occlusion/basic.vert"), ROW_BYTES),
        _ => (spirv!("occlusion/fitted.vert"), size_of::<[f32; 3]>()),
    };
    let bindings = [vk::VertexInputBindingDescription::default().stride(stride as u32)];
    let attributes =
        [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT)];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(state.cull)
        .front_face(if mirrored {
            vk::FrontFace::CLOCKWISE
        } else {
            vk::FrontFace::COUNTER_CLOCKWISE
        })
        .line_width(1.0);
    let stencil = vk::StencilOpState::default()
        .compare_op(if state.stencil == Stencil::Require {
            vk::CompareOp::EQUAL
        } else {
            vk::CompareOp::ALWAYS
        })
        .pass_op(if state.stencil == Stencil::Mark {
            vk::StencilOp::REPLACE
        } else {
            vk::StencilOp::KEEP
        })
        .reference(1)
        .compare_mask(1)
        .write_mask(1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_compare_op(state.compare)
        .depth_write_enable(state.writes)
        .stencil_test_enable(state.stencil != Stencil::Off)
        .front(stencil)
        .back(stencil);

    let name = format!(
        "{method}: cull {:?}, {:?}, stencil {:?}",
        state.cull, state.compare, state.stencil
    );
    pipelines.create(
        &name,
        (code, 0),
        vk::ShaderStageFlags::VERTEX,
        |gpu, stage| {
            let stages = [stage];
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(&stages)
                .vertex_input_state(&input)
                .rasterization_state(&raster)
                .depth_stencil_state(&depth)
                .layout(*pipelines.layout)
                .render_pass(pass);
            // SAFETY: a pass without colour needs no fragment shader, and the cache is null or alive.
            unsafe { graphics_pipeline(gpu, (&name, pipelines.cache), TRIANGLES, info) }
        },
    )
}
