//! The graphics pipelines of the renderer, built from one table.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk;
use occlide::Result;
use occlide::unstable::Paint;
use occlide::unstable::gpu::{ENTRY_POINT, Gpu, Owned, graphics_pipeline, shader_module};

use super::canvas::SAMPLES;
use super::draw_list::MarkerInstance;

/// What a pipeline draws. A stride is that of the detector's skinned vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PipelineKind {
    Ground {
        is_solid: bool,
    },
    Shadow {
        stride: u32,
    },
    Actor {
        stride: u32,
        has_holes: bool,
        is_ghost: bool,
    },
    Hatch {
        stride: u32,
        is_on_top: bool,
    },
    Tint {
        stride: u32,
        is_on_top: bool,
    },
    Markers {
        is_on_top: bool,
    },
}

/// The state that differs between pipelines.
#[derive(Default)]
struct State {
    /// The vertex shader, then the fragment shader.
    shaders: [&'static [u8]; 2],
    /// The fragment shader's specialisation constants.
    constants: [vk::Bool32; 2],
    /// Each vertex buffer's stride.
    strides: Vec<u32>,
    /// Each input's buffer, format and offset.
    inputs: Vec<(u32, vk::Format, usize)>,
    /// Whether it draws strips of four corners, with inputs for each instance.
    is_quads: bool,
    /// Which depths pass, if they are tested. Depth is reversed, so the greater is the nearer.
    depth_test: Option<vk::CompareOp>,
    /// What blends writes no depth.
    blends: bool,
}

macro_rules! shaders {
    ($name:literal) => {
        [
            include_bytes!(concat!(env!("OUT_DIR"), "/draw/", $name, ".vert.spv")),
            include_bytes!(concat!(env!("OUT_DIR"), "/draw/", $name, ".frag.spv")),
        ]
    };
}

impl PipelineKind {
    fn state(self) -> State {
        const VEC3: vk::Format = vk::Format::R32G32B32_SFLOAT;
        const RGBA: vk::Format = vk::Format::R8G8B8A8_UNORM;
        const NEARER: vk::CompareOp = vk::CompareOp::GREATER_OR_EQUAL;
        match self {
            Self::Ground { is_solid } => State {
                shaders: shaders!("ground"),
                constants: [is_solid.into(), 0],
                depth_test: is_solid.then_some(NEARER),
                is_quads: true,
                ..State::default()
            },
            Self::Shadow { stride } => State {
                shaders: shaders!("shadow"),
                strides: vec![stride],
                inputs: vec![(0, VEC3, 0)],
                ..State::default()
            },
            Self::Actor {
                stride,
                has_holes,
                is_ghost,
            } => State {
                shaders: shaders!("actor"),
                constants: [has_holes.into(), is_ghost.into()],
                strides: vec![stride, stride, size_of::<Paint>() as u32],
                inputs: vec![
                    (0, VEC3, 0),
                    (1, VEC3, 0),
                    (2, vk::Format::R32G32_SFLOAT, offset_of!(Paint, uv)),
                    (2, RGBA, offset_of!(Paint, colour)),
                ],
                is_quads: false,
                depth_test: (!is_ghost).then_some(NEARER),
                blends: is_ghost,
            },
            Self::Hatch { stride, is_on_top } => State {
                shaders: shaders!("hatch"),
                strides: vec![stride],
                inputs: vec![(0, VEC3, 0)],
                // Only where the part itself was drawn, and so not in the holes of its texture.
                depth_test: (!is_on_top).then_some(vk::CompareOp::EQUAL),
                blends: true,
                ..State::default()
            },
            Self::Tint { stride, is_on_top } => State {
                shaders: shaders!("tint"),
                strides: vec![stride],
                inputs: vec![(0, VEC3, 0)],
                // Only behind what was drawn, so the part of a triangle that is in plain view stays clear.
                depth_test: (!is_on_top).then_some(vk::CompareOp::LESS),
                blends: true,
                ..State::default()
            },
            Self::Markers { is_on_top } => State {
                shaders: shaders!("marker"),
                strides: vec![size_of::<MarkerInstance>() as u32],
                inputs: vec![
                    (0, VEC3, 0),
                    (0, VEC3, size_of::<[f32; 3]>()),
                    (0, RGBA, offset_of!(MarkerInstance, colour)),
                    (
                        0,
                        vk::Format::R32_SFLOAT,
                        offset_of!(MarkerInstance, radius),
                    ),
                ],
                is_quads: true,
                depth_test: (!is_on_top).then_some(NEARER),
                blends: true,
                ..State::default()
            },
        }
    }

    /// # Safety
    /// `pass` must be the scene pass, and `layout` must hold all that `shaders/draw/` binds.
    pub unsafe fn pipeline(
        self,
        gpu: &Arc<Gpu>,
        pass: vk::RenderPass,
        layout: vk::PipelineLayout,
    ) -> Result<Owned<vk::Pipeline>> {
        let state = self.state();
        let name = format!("draw {self:?}");
        // SAFETY: `build.rs` compiled these.
        let module = |spirv| unsafe { shader_module(gpu, &name, spirv) };
        let modules = [module(state.shaders[0])?, module(state.shaders[1])?];
        let entries = [0, 1].map(|constant_id| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * constant_id,
            size: 4,
        });
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::bytes_of(&state.constants));
        let stage = vk::PipelineShaderStageCreateInfo::default().name(ENTRY_POINT);
        let stages = [
            (stage.stage(vk::ShaderStageFlags::VERTEX)).module(*modules[0]),
            (stage.stage(vk::ShaderStageFlags::FRAGMENT))
                .module(*modules[1])
                .specialization_info(&constants),
        ];

        let (input_rate, topology) = match state.is_quads {
            true => (
                vk::VertexInputRate::INSTANCE,
                vk::PrimitiveTopology::TRIANGLE_STRIP,
            ),
            false => (
                vk::VertexInputRate::VERTEX,
                vk::PrimitiveTopology::TRIANGLE_LIST,
            ),
        };
        let binding = |(binding, stride)| vk::VertexInputBindingDescription {
            binding,
            stride,
            input_rate,
        };
        let attribute = |(location, (binding, format, offset))| {
            let offset = offset as u32;
            vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset,
            }
        };
        let bindings: Vec<_> = (0..).zip(state.strides).map(binding).collect();
        let attributes: Vec<_> = (0..).zip(state.inputs).map(attribute).collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        // Nothing is culled: capes are open, and a mirrored joint flips a part of a mesh.
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(state.depth_test.is_some())
            .depth_write_enable(!state.blends)
            .depth_compare_op(state.depth_test.unwrap_or(vk::CompareOp::ALWAYS));
        let blend = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(state.blends)
            .src_color_blend_factor(vk::BlendFactor::SRC_ALPHA)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blend);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .rasterization_state(&raster)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(pass);
        // SAFETY: the caller vouches for the pass and the layout.
        unsafe { graphics_pipeline(gpu, (&name, Default::default()), (topology, SAMPLES), info) }
    }
}
