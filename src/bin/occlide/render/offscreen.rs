//! Pictures without a window.

use std::sync::Arc;

use ash::vk::{self, Handle};
use image::RgbaImage;
use occlide::unstable::gpu::{Context, Gpu, Instance};
use occlide::{Actors, Config, Detector, Error, Result, Settings};

use super::draw_list::DrawList;
use super::recording::{Recording, run_once};
use super::renderer::Renderer;

/// A device of its own, which draws one picture at a time and waits for it.
pub struct OffscreenRenderer {
    detector: Detector,
    renderer: Renderer,
    gpu: Arc<Gpu>,
    /// It comes last, because the detector only borrows the device.
    context: Arc<Context>,
}

impl OffscreenRenderer {
    pub fn new(config: &Config) -> Result<Self> {
        let instance = Arc::new(Instance::new(&[], config.validation)?);
        let context = Context::new(instance, config.device.as_deref())?;
        let gpu = Gpu::of(&context)?;
        Ok(Self {
            renderer: Renderer::new(&gpu)?,
            // SAFETY: the context outlives the detector.
            detector: unsafe { Detector::new(&context.host_device(), 1) }?,
            gpu,
            context,
        })
    }

    /// Draws the draw list's actors as they are posed now, and marks them as drawn.
    ///
    /// Those that collide by `settings` glow. For no glow, give them a layer mask of zero. After an
    /// error, drop this.
    pub fn picture(
        &mut self,
        actors: &mut Actors,
        settings: &Settings,
        list: &DrawList,
        [width, height]: [u32; 2],
    ) -> Result<RgbaImage> {
        for item in &list.items {
            actors.set_drawn(item.actor, true)?;
        }
        let canvas = self.renderer.canvas(vk::Extent2D { width, height })?;
        let (queue, whole) = (self.context.queue, (&canvas, canvas.size.into()));
        let draw = |recording: &mut Recording| {
            let commands = recording.commands.buffer.as_raw();
            // SAFETY: the buffer is recording, outside any render pass.
            let ticket = unsafe { self.detector.record(commands, actors, settings, &[]) }?
                .ok_or_else(|| Error::Invalid("the last offscreen picture failed".into()))?;
            // SAFETY: the ticket is fresh, and the canvas is this renderer's.
            unsafe { (self.renderer).draw(recording, whole, list, actors, Some(&ticket)) }?;
            Ok(ticket)
        };
        // SAFETY: the queue is ours alone, and all that the commands use lives until they have run.
        unsafe {
            let ticket = run_once(&self.gpu, queue, "offscreen", draw)?;
            self.detector.complete(&ticket)?;
            canvas.read_back(queue)
        }
    }
}
