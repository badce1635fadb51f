//! Keeps what a draw list needs on the GPU, and starts the pass that draws it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ash::vk::{self, Handle};
use image::RgbaImage;
use occlide::unstable::gpu::{Gpu, Owned, SetLayout};
use occlide::unstable::model_data;
use occlide::{Actors, Result, Ticket};

use super::camera::CameraBasis;
use super::canvas::{self, Canvas};
use super::draw_list::{BACKDROP, DrawList, ViewUniforms};
use super::draws::{STAGES, ScenePass, SubmeshConstants};
use super::gpu_mesh::{DecodedImages, GpuMesh};
use super::pipelines::PipelineKind;
use super::recording::Recording;
use super::texture::{Texture, TextureMaker};

/// The pipelines, and the drawing data of the last draw list's models.
pub struct Renderer {
    /// Each is made when it is first used.
    pipelines: HashMap<PipelineKind, Owned<vk::Pipeline>>,
    /// By each model's serial.
    meshes: HashMap<u64, GpuMesh>,
    offered: Vec<DecodedImages>,
    /// For submeshes without an image.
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
            .size(size_of::<SubmeshConstants>() as u32)];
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

    /// Draws a list on an area of a canvas. Elsewhere, or without a ticket, there is only the backdrop.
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
        let Some(ticket) = ticket else {
            // SAFETY: the caller vouches for the canvas and the area.
            return unsafe { recording.render_pass(&info, |_| Ok(())) };
        };

        let basis = CameraBasis::new(&list.camera);
        let white = self.white(recording)?;
        self.upload_meshes(recording, list, actors)?;
        let uniforms = ViewUniforms::new(&basis, list.ground, area.extent);
        let view = self.view_set(recording, uniforms, ticket)?;
        let draw = |recording: &mut Recording| {
            recording.commands.set_viewport(area);
            let pass = ScenePass {
                recording,
                pass: *self.pass,
                layout: *self.layout,
                pipelines: &mut self.pipelines,
                bound: None,
                basis,
                actors,
                ticket,
                meshes: &self.meshes,
                view,
                white,
            };
            // SAFETY: the pass is active, and the caller vouches for the ticket.
            unsafe { pass.draw(list) }
        };
        // SAFETY: the caller vouches for the canvas and the area.
        unsafe { recording.render_pass(&info, draw) }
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
}
