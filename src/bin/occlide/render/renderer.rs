//! Records a draw list's draws, and keeps what they need on the GPU.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ash::vk::{self, Handle};
use image::RgbaImage;
use occlide::unstable::gpu::{Commands, Gpu, Owned};
use occlide::unstable::model_data;
use occlide::{Actors, Result, Ticket};

use super::camera::CameraBasis;
use super::canvas::{self, Canvas};
use super::descriptors::SetLayout;
use super::draw_list::{BACKDROP, DrawList, ViewUniforms};
use super::draws::{Draw, DrawBuilder, PatchConstants};
use super::gpu_mesh::{DecodedImages, GpuMesh};
use super::pipelines::PipelineKind;
use super::recording::Recording;
use super::texture::{Texture, TextureMaker};

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

/// The pipelines, and the drawing data of the last draw list's models.
pub struct Renderer {
    /// Each is made when it is first used.
    pipelines: HashMap<PipelineKind, Owned<vk::Pipeline>>,
    /// By each model's serial.
    meshes: HashMap<u64, GpuMesh>,
    offered: Vec<DecodedImages>,
    /// For patches without an image.
    white: Option<Texture>,
    textures: TextureMaker,
    view_layout: SetLayout,
    layout: Owned<vk::PipelineLayout>,
    pass: Owned<vk::RenderPass>,
}

impl Renderer {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        use vk::DescriptorType as Type;
        let kinds = &[Type::UNIFORM_BUFFER, Type::STORAGE_BUFFER];
        let view_layout = SetLayout::new(gpu, "view and verdicts", kinds, STAGES)?;
        let textures = TextureMaker::new(gpu, "base colour", vk::SamplerAddressMode::REPEAT)?;
        let sets = [*view_layout.handle, *textures.layout.handle];
        let constants = [vk::PushConstantRange::default()
            .stage_flags(STAGES)
            .size(size_of::<PatchConstants>() as u32)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&constants);
        Ok(Self {
            pipelines: HashMap::new(),
            meshes: HashMap::new(),
            offered: Vec::new(),
            white: None,
            textures,
            view_layout,
            // SAFETY: `info` is valid, and the new handle has no other owner.
            layout: unsafe { gpu.own("draw", gpu.device.create_pipeline_layout(&info, None)) }?,
            pass: canvas::scene_pass(gpu)?,
        })
    }

    pub fn canvas(&self, size: vk::Extent2D) -> Result<Canvas> {
        Canvas::new(&self.pass, size)
    }

    /// Saves the next draw list from decoding these images itself.
    pub fn offer(&mut self, decoded: Vec<DecodedImages>) {
        self.offered.extend(decoded);
    }

    /// Draws a draw list on an area of a canvas. Elsewhere, or without a ticket, there is only the backdrop.
    ///
    /// # Safety
    /// `ticket` must be from its detector's last `record`, with these actors and into these
    /// commands. The canvas must be this renderer's, and hold the area.
    pub unsafe fn draw(
        &mut self,
        recording: &mut Recording,
        (canvas, area): (&Canvas, vk::Rect2D),
        list: &DrawList,
        actors: &Actors,
        ticket: Option<&Ticket>,
    ) -> Result<()> {
        let _label = recording.commands.label("draw the scene");
        let basis = CameraBasis::new(&list.camera);
        let mut draws = Vec::new();
        let mut view = vk::DescriptorSet::null();
        if let Some(ticket) = ticket {
            let white = self.white(recording)?;
            self.upload_meshes(recording, list, actors)?;
            let size = [area.extent.width, area.extent.height];
            view = self.view_set(
                recording,
                ViewUniforms::new(&basis, list.ground, size),
                ticket,
            )?;
            let builder = DrawBuilder {
                list,
                basis,
                actors,
                ticket,
                meshes: &self.meshes,
                white,
            };
            draws = builder.build(recording)?;
        }
        for &(kind, _) in &draws {
            if let Entry::Vacant(place) = self.pipelines.entry(kind) {
                // SAFETY: these are the scene pass and the layout of `shaders/draw/`.
                place.insert(unsafe { kind.pipeline(recording.gpu, *self.pass, *self.layout) }?);
            }
        }

        let [red, green, blue] = BACKDROP;
        let float32 = [red, green, blue, 1.0];
        let color = vk::ClearColorValue { float32 };
        canvas.clear(recording, &color);
        // Depth is reversed, so it clears to zero.
        let clears = [vk::ClearValue { color }, vk::ClearValue::default()];
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(*self.pass)
            .framebuffer(*canvas.framebuffer)
            .render_area(area)
            .clear_values(&clears);
        let draw_all = |commands: Commands| {
            commands.set_viewport(area);
            for run in draws.chunk_by(|one, next| one.0 == next.0) {
                // SAFETY: the pass is active, and the caller vouches for the ticket's ranges.
                unsafe { self.record_run(commands, view, run) };
            }
        };
        // SAFETY: the caller vouches for the canvas and the area.
        unsafe { recording.render_pass(&info, draw_all) };
        Ok(())
    }

    fn white(&mut self, recording: &mut Recording) -> Result<vk::DescriptorSet> {
        let white = match &mut self.white {
            Some(white) => white,
            none => {
                let texel = RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into());
                none.insert(self.textures.make(recording, "white", &texel)?)
            }
        };
        Ok(white.set.handle)
    }

    /// Uploads the draw list's new models, and lets go of those that it lacks.
    fn upload_meshes(
        &mut self,
        recording: &mut Recording,
        list: &DrawList,
        actors: &Actors,
    ) -> Result<()> {
        let mut offered = std::mem::take(&mut self.offered);
        let mut used = HashSet::new();
        for item in &list.items {
            let model = actors.model(item.actor)?;
            let serial = model_data(model).serial;
            used.insert(serial);
            if let Entry::Vacant(place) = self.meshes.entry(serial) {
                let decoded = offered.extract_if(.., |one| one.serial == serial).next();
                let decoded = decoded.unwrap_or_else(|| DecodedImages::new(model));
                place.insert(GpuMesh::new(recording, &self.textures, model, &decoded)?);
            }
        }
        // Earlier frames may still draw them, and those end before this one does.
        for (_, gpu_mesh) in self.meshes.extract_if(|serial, _| !used.contains(serial)) {
            recording.retain(gpu_mesh);
        }
        Ok(())
    }

    fn view_set(
        &self,
        recording: &mut Recording,
        uniforms: ViewUniforms,
        ticket: &Ticket,
    ) -> Result<vk::DescriptorSet> {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER;
        let view = [vk::DescriptorBufferInfo::default()
            .buffer(recording.scratch("view", usage, bytemuck::bytes_of(&uniforms))?)
            .range(vk::WHOLE_SIZE)];
        let verdicts = ticket.verdicts();
        let verdicts = [vk::DescriptorBufferInfo::default()
            .buffer(Handle::from_raw(verdicts.buffer))
            .offset(verdicts.offset)
            .range(verdicts.size)];
        let write = vk::WriteDescriptorSet::default();
        let writes = [write.buffer_info(&view), write.buffer_info(&verdicts)];
        // SAFETY: the first is a uniform buffer, and the detector's is a storage buffer.
        let set = unsafe { self.view_layout.set("view and verdicts", &writes) }?;
        let handle = set.handle;
        recording.retain(set);
        Ok(handle)
    }

    /// Records draws that share a pipeline.
    ///
    /// # Safety
    /// The scene pass must be active, and the draws' buffers valid.
    unsafe fn record_run(
        &self,
        commands: Commands,
        view: vk::DescriptorSet,
        run: &[(PipelineKind, Draw)],
    ) {
        let device = &commands.gpu.device;
        let buffer = commands.buffer;
        let layout = *self.layout;
        let kind = run[0].0;
        let _label = commands.label(match kind {
            PipelineKind::Ground => "ground",
            PipelineKind::Shadow { .. } => "shadows",
            PipelineKind::Actor { .. } => "actors",
            PipelineKind::Hatch { .. } => "marked parts",
            PipelineKind::Markers { .. } => "markers",
        });
        // SAFETY: every pipeline has this layout.
        unsafe {
            device.cmd_bind_pipeline(buffer, GRAPHICS, *self.pipelines[&kind]);
            device.cmd_bind_descriptor_sets(buffer, GRAPHICS, layout, 0, &[view], &[]);
        }
        for (_, draw) in run {
            match draw {
                // SAFETY: the buffer, where the pipeline has inputs, holds `count` instances.
                Draw::Quads { instances, count } => unsafe {
                    if let Some(instances) = *instances {
                        device.cmd_bind_vertex_buffers(buffer, 0, &[instances], &[0]);
                    }
                    device.cmd_draw(buffer, 4, *count, 0, 0);
                },
                Draw::Patch {
                    vertices,
                    paints,
                    indices,
                    triangles,
                    texture,
                    constants,
                } => {
                    let [positions, normals] = [vertices.positions, vertices.normals];
                    let [first, second] = [positions.buffer, normals.buffer].map(Handle::from_raw);
                    let offsets = [positions.offset, normals.offset, 0];
                    let count = 3 * triangles.len() as u32;
                    let start = 3 * triangles.start as u32;
                    let constants = bytemuck::bytes_of(constants);
                    // SAFETY: the indices are the model's, and each buffer holds all its vertices.
                    unsafe {
                        device.cmd_bind_vertex_buffers(
                            buffer,
                            0,
                            &[first, second, *paints],
                            &offsets,
                        );
                        device.cmd_bind_index_buffer(buffer, *indices, 0, vk::IndexType::UINT32);
                        device.cmd_bind_descriptor_sets(
                            buffer,
                            GRAPHICS,
                            layout,
                            1,
                            &[*texture],
                            &[],
                        );
                        device.cmd_push_constants(buffer, layout, STAGES, 0, constants);
                        device.cmd_draw_indexed(buffer, count, 1, start, 0, 0);
                    }
                }
            }
        }
    }
}
