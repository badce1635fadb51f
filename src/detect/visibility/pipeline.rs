//! A pipeline for each role that a draw can have, made when it is first needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::offset_of;
use std::sync::Arc;

use ash::vk;

use super::sight::{Corner, Role};
use crate::detect::resources::kernels::spirv;
use crate::error::Result;
use crate::gpu::{ENTRY_POINT, Gpu, Owned, SetLayout, graphics_pipeline, shader_module};

/// A point lies on a surface, whose depth is taken at the middle of the point's pixel. So that the
/// surface does not hide it, each triangle is pushed back by this many pixels' worth of its slope.
const SLOPE_BIAS: f32 = 0.75;

pub(super) const PUSHED_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

/// As in `shaders/visibility/draw.glsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Push {
    pub view_projection: [f32; 16],
    pub first_word: u32,
    pub size: [u32; 2],
    pub first_corner: u32,
    pub first_place: u32,
}

/// A [`Role`] without its image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Hide {
        is_cut_out: bool,
        is_one_sided: bool,
        bears_points: bool,
    },
    CountPoints,
    CountPixels,
    Locate,
}

impl Key {
    fn of(role: &Role) -> Self {
        match *role {
            Role::Hide {
                ref cut_out,
                is_one_sided,
                bears_points,
            } => Self::Hide {
                is_cut_out: cut_out.is_some(),
                is_one_sided,
                bears_points,
            },
            Role::CountPoints => Self::CountPoints,
            Role::CountPixels => Self::CountPixels,
            Role::Locate => Self::Locate,
        }
    }
}

pub(super) struct VisibilityPipelines {
    made: HashMap<Key, Owned<vk::Pipeline>>,
    pub layout: Owned<vk::PipelineLayout>,
    /// The cut-outs, and the places that are located.
    pub set_layout: SetLayout,
}

impl VisibilityPipelines {
    pub(super) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let kinds = &[vk::DescriptorType::STORAGE_BUFFER; 2];
        let set_layout = SetLayout::new(gpu, "visibility", kinds, vk::ShaderStageFlags::FRAGMENT)?;
        let sets = [*set_layout.handle];
        let push = [vk::PushConstantRange::default()
            .stage_flags(PUSHED_STAGES)
            .size(size_of::<Push>() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&push);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let layout =
            unsafe { gpu.own("visibility", gpu.device.create_pipeline_layout(&info, None)) }?;
        Ok(Self {
            made: HashMap::new(),
            layout,
            set_layout,
        })
    }

    /// The pipeline of a role, for the atlas's render pass.
    pub(super) fn get(&mut self, role: &Role, pass: vk::RenderPass) -> Result<vk::Pipeline> {
        let key = Key::of(role);
        Ok(match self.made.entry(key) {
            Entry::Occupied(made) => **made.get(),
            Entry::Vacant(place) => **place.insert(pipeline(&self.layout, pass, key)?),
        })
    }
}

fn pipeline(
    layout: &Owned<vk::PipelineLayout>,
    pass: vk::RenderPass,
    key: Key,
) -> Result<Owned<vk::Pipeline>> {
    let (gpu, name) = (layout.gpu(), format!("visibility: {key:?}"));
    let mut topology = vk::PrimitiveTopology::TRIANGLE_LIST;
    let mut shaders = vec![(
        vk::ShaderStageFlags::VERTEX,
        spirv!("visibility/project.vert"),
    )];
    let fragment = vk::ShaderStageFlags::FRAGMENT;
    let mut raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let mut depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
    match key {
        Key::Hide {
            is_cut_out,
            is_one_sided,
            bears_points,
        } => {
            depth = depth.depth_write_enable(true);
            raster = (raster.depth_bias_enable(bears_points)).depth_bias_slope_factor(SLOPE_BIAS);
            if is_one_sided {
                raster = raster.cull_mode(vk::CullModeFlags::BACK);
            }
            shaders.extend(is_cut_out.then_some((fragment, spirv!("visibility/cut_out.frag"))));
        }
        Key::CountPoints => topology = vk::PrimitiveTopology::POINT_LIST,
        Key::CountPixels => {
            let once = vk::StencilOpState::default()
                .compare_op(vk::CompareOp::EQUAL)
                .pass_op(vk::StencilOp::INCREMENT_AND_CLAMP)
                .compare_mask(1)
                .write_mask(1);
            depth = depth.stencil_test_enable(true).front(once).back(once);
        }
        Key::Locate => {
            raster = raster.cull_mode(vk::CullModeFlags::BACK);
            shaders.push((fragment, spirv!("visibility/locate.frag")));
        }
    }
    let module = |&(_, code): &(_, &[u8])| {
        // SAFETY: `build.rs` supplied the code, for Vulkan 1.2.
        unsafe { shader_module(gpu, &name, code) }
    };
    let modules = shaders.iter().map(module).collect::<Result<Vec<_>>>()?;
    let stages = Vec::from_iter(shaders.iter().zip(&modules).map(|(&(stage, _), module)| {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage)
            .module(**module)
            .name(ENTRY_POINT)
    }));
    let corners = [vk::VertexInputBindingDescription::default().stride(size_of::<Corner>() as u32)];
    let attributes = [
        vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32B32_SFLOAT),
        vk::VertexInputAttributeDescription::default()
            .location(1)
            .format(vk::Format::R32G32_SFLOAT)
            .offset(offset_of!(Corner, uv) as u32),
    ];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&corners)
        .vertex_attribute_descriptions(&attributes);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .rasterization_state(&raster)
        .depth_stencil_state(&depth)
        .layout(**layout)
        .render_pass(pass);
    let state = (topology, vk::SampleCountFlags::TYPE_1);
    // SAFETY: a pass without colour needs no fragment shader and no blending.
    unsafe { graphics_pipeline(gpu, (&name, vk::PipelineCache::null()), state, info) }
}
