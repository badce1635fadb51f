//! Draws egui's panels over the finished scene.
//!
//! egui-ash-renderer idles the queue to upload a texture, which would stall each frame of the
//! inspector. So textures are uploaded here, in the frame's own commands, and it only draws.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as PipelineStage};
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ImageData, TextureId, TexturesDelta};
use egui_ash_renderer::allocator::DefaultAllocator;
use egui_ash_renderer::{Options, RenderMode};
use image::{RgbaImage, imageops};
use occlide::unstable::gpu::{Gpu, Owned};

use crate::render::{Canvas, Recording, Texture, TextureMaker, colour_attachment, framebuffer};

/// One frame of egui's output.
pub struct Panels {
    pub primitives: Vec<ClippedPrimitive>,
    pub textures: TexturesDelta,
    pub pixels_per_point: f32,
}

impl Drop for Panels {
    fn drop(&mut self) {
        // egui asserts that none is lost, even on the way out after an error.
        self.textures.clear();
    }
}

pub struct PanelPainter {
    renderer: egui_ash_renderer::Renderer<DefaultAllocator>,
    /// The pixels of each of egui's textures, which it updates in parts.
    pixels: HashMap<TextureId, RgbaImage>,
    /// Each texture on the GPU, and the renderer's id for it.
    uploaded: HashMap<TextureId, (Texture, TextureId)>,
    maker: TextureMaker,
    pass: Owned<vk::RenderPass>,
}

impl PanelPainter {
    pub fn new(gpu: &Arc<Gpu>, frames_in_flight: usize) -> Result<Self> {
        let attachments = [colour_attachment()];
        let colour = [vk::AttachmentReference::default().layout(attachments[0].initial_layout)];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colour)];
        let after_the_scene = [vk::SubpassDependency::default()
            .src_subpass(vk::SUBPASS_EXTERNAL)
            .src_stage_mask(PipelineStage::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(Access::COLOR_ATTACHMENT_WRITE)
            .dst_stage_mask(PipelineStage::COLOR_ATTACHMENT_OUTPUT)
            .dst_access_mask(Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE)];
        let info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .dependencies(&after_the_scene);
        // SAFETY: `info` is valid, and the new handle has no other owner.
        let pass = unsafe { gpu.own("panels", gpu.device.create_render_pass(&info, None)) }?;
        let options = Options {
            in_flight_frames: frames_in_flight,
            ..Options::default()
        };
        Ok(Self {
            renderer: egui_ash_renderer::Renderer::with_default_allocator(
                &gpu.instance,
                gpu.physical_device,
                gpu.device.clone(),
                RenderMode::RenderPass(*pass),
                options,
            )?,
            pixels: HashMap::new(),
            uploaded: HashMap::new(),
            maker: TextureMaker::new(gpu, "panels", vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
            pass,
        })
    }

    /// What [`draw`](Self::draw) needs in order to draw on this canvas.
    pub fn framebuffer(&self, canvas: &Canvas) -> Result<Owned<vk::Framebuffer>> {
        // SAFETY: the view matches the pass.
        Ok(unsafe { framebuffer("panels", &self.pass, &[*canvas.finished.view], canvas.size) }?)
    }

    /// # Safety
    /// The framebuffer must be this painter's, of this size, on a canvas that holds a picture. No more
    /// frames may be in flight than it was made for.
    pub unsafe fn draw(
        &mut self,
        recording: &mut Recording,
        (framebuffer, size): (vk::Framebuffer, vk::Extent2D),
        mut panels: Panels,
    ) -> Result<()> {
        let _label = recording.commands.label("draw the panels");
        for (id, deltas) in panels.textures.set.drain() {
            deltas.iter().for_each(|delta| self.update(id, delta));
            self.retire(recording, id);
            let texture = self.maker.make(recording, "panels", &self.pixels[&id])?;
            let known_as = self.renderer.add_user_texture(texture.set.handle);
            self.uploaded.insert(id, (texture, known_as));
        }
        for clipped in &mut panels.primitives {
            if let Primitive::Mesh(mesh) = &mut clipped.primitive {
                mesh.texture_id = self.uploaded[&mesh.texture_id].1;
            }
        }
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(*self.pass)
            .framebuffer(framebuffer)
            .render_area(size.into());
        let scale = panels.pixels_per_point;
        let primitives = &panels.primitives;
        // SAFETY: the caller vouches for the framebuffer, and the renderer records only draws.
        unsafe {
            recording.render_pass(&info, |recording| {
                (self.renderer).cmd_draw(recording.commands.buffer, size, scale, primitives)
            })
        }?;
        for id in panels.textures.free.drain() {
            self.retire(recording, id);
            self.pixels.remove(&id);
        }
        Ok(())
    }

    fn update(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let mut patch = RgbaImage::new(image.width() as u32, image.height() as u32);
        for (pixel, colour) in patch.as_chunks_mut().0.iter_mut().zip(&image.pixels) {
            *pixel = colour.to_array();
        }
        match (delta.pos, self.pixels.get_mut(&id)) {
            (Some([x, y]), Some(whole)) => imageops::replace(whole, &patch, x as i64, y as i64),
            _ => drop(self.pixels.insert(id, patch)),
        }
    }

    /// Frames in flight may still use the texture, and they end before this one does.
    fn retire(&mut self, recording: &mut Recording, id: TextureId) {
        if let Some((texture, known_as)) = self.uploaded.remove(&id) {
            self.renderer.remove_user_texture(known_as);
            recording.retain(texture);
        }
    }
}
