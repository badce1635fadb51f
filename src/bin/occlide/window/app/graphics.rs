//! The frame loop of a small engine that embeds a [`Detector`].
//!
//! The device, the queue and the command buffers are ours. Each frame records the detector's work,
//! then draws from its vertices and verdicts, and submits once. When our timeline shows that a frame
//! has run, its ticket goes back to the detector for the report. Nothing here waits for that.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};
use ash::vk::{self, AccessFlags as Access, Handle, PipelineStageFlags as PipelineStage};
use image::RgbaImage;
use occlide::unstable::gpu::{CommandPool, Context, Gpu, Owned, Timeline, failed};
use occlide::{Activity, Config, Detector, Report, Ticket};
use winit::window::Window;

use super::background_tests::BackgroundTests;
use super::delayed_frames::DelayedFrames;
use super::panel_painter::{PanelPainter, Panels};
use super::swapchain::{Surface, Swapchain, semaphore};
use crate::render::{Canvas, Layout, Recording, Renderer, Retained};
use crate::trace::Trace;
use crate::window::editor::{Editor, FrameRequest};

const PRESENTED: Layout = (
    vk::ImageLayout::PRESENT_SRC_KHR,
    PipelineStage::BOTTOM_OF_PIPE,
    Access::empty(),
);

/// What one frame in flight has to itself.
struct Slot {
    /// The tests and the drawing.
    work: CommandPool,
    /// The copy to the window's image.
    copy: CommandPool,
    acquired: Owned<vk::Semaphore>,
    retained: Retained,
}

/// A frame that has been submitted.
struct InFlight {
    /// The timeline's value once it has run.
    submission: u64,
    /// None if the detector refused the frame.
    test: Option<(Ticket, FrameRequest)>,
}

/// What has the window's size.
struct Screen {
    swapchain: Swapchain,
    panels: Owned<vk::Framebuffer>,
    canvas: Canvas,
    delayed_frames: DelayedFrames,
    /// The size that it was made for. A surface may have chosen another.
    window_size: vk::Extent2D,
    has_picture: bool,
}

pub struct Graphics {
    detector: Detector,
    background_tests: BackgroundTests,
    /// Submission `n` uses the slot `n % slots.len()`.
    slots: Vec<Slot>,
    /// Oldest first.
    in_flight: VecDeque<InFlight>,
    submissions: u64,
    /// The number that the detector will give its next frame.
    next_frame: u64,
    timeline: Timeline,
    screen: Option<Screen>,
    renderer: Renderer,
    painter: PanelPainter,
    pub trace: Trace,
    surface: Arc<Surface>,
    gpu: Arc<Gpu>,
    /// It comes last, because the detectors only borrow the device.
    context: Arc<Context>,
}

impl Graphics {
    pub fn new(window: &Arc<Window>, config: &Config, trace: Trace) -> Result<Self> {
        let surface = Arc::new(Surface::new(window, config.validation)?);
        let instance = surface.instance.clone();
        let wanted = config.device.as_deref();
        // SAFETY: the surface is alive, and was made from this instance.
        let context = unsafe { Context::presenting(instance, wanted, Some(surface.handle)) }?;
        let gpu = Gpu::of(&context)?;
        let host = context.host_device();
        let slot = |_| {
            anyhow::Ok(Slot {
                work: CommandPool::new(&gpu, "window frame")?,
                copy: CommandPool::new(&gpu, "copy to the window")?,
                acquired: semaphore(&gpu, "acquired")?,
                retained: Retained::new(),
            })
        };
        Ok(Self {
            // SAFETY: the context outlives the detector.
            detector: unsafe { Detector::new(&host, config.frames_in_flight) }?,
            // SAFETY: and it outlives these.
            background_tests: unsafe { BackgroundTests::new(host) },
            slots: (0..config.frames_in_flight)
                .map(slot)
                .collect::<Result<_>>()?,
            in_flight: VecDeque::new(),
            submissions: 0,
            next_frame: 0,
            timeline: Timeline::new(&gpu, "window frames")?,
            screen: None,
            renderer: Renderer::new(&gpu)?,
            painter: PanelPainter::new(&gpu, config.frames_in_flight)?,
            trace,
            surface,
            gpu,
            context,
        })
    }

    pub fn device_name(&self) -> &str {
        &self.context.name
    }

    /// Gives the editor the report of each frame that has run. It never waits.
    pub fn collect(&mut self, editor: &mut Editor) -> Result<()> {
        let finished = self.timeline.value()?;
        while let Some(frame) = self
            .in_flight
            .pop_front_if(|one| one.submission <= finished)
        {
            if let Some((ticket, request)) = frame.test {
                let start = Instant::now();
                // SAFETY: the timeline shows that the ticket's commands have run.
                let report = unsafe { self.detector.complete(&ticket) }?;
                self.trace.note(Activity::Read(&report), start);
                editor.receive(report, request);
            }
            // SAFETY: so have the rest of that submission's.
            unsafe { self.background_tests.complete(frame.submission, editor) }?;
        }
        Ok(())
    }

    /// Waits for every frame in flight, and collects them.
    pub fn drain(&mut self, editor: &mut Editor) -> Result<()> {
        let start = Instant::now();
        self.timeline.wait(self.submissions)?;
        self.trace.note(Activity::Wait, start);
        self.collect(editor)
    }

    /// The image for the next frame. There is none while the ring is full or the window is hidden.
    pub fn acquire(&mut self, window_size: vk::Extent2D) -> Result<Option<usize>> {
        if self.in_flight.len() == self.slots.len() {
            return Ok(None);
        }
        let fits =
            |screen: &Screen| screen.window_size == window_size && !screen.swapchain.is_stale;
        if !self.screen.as_ref().is_some_and(fits) {
            self.resize(window_size)?;
        }
        let acquired = *self.slots[self.next_slot()].acquired;
        match &mut self.screen {
            // SAFETY: the last frame that waited for this semaphore has run.
            Some(screen) => unsafe { screen.swapchain.acquire(acquired) },
            None => Ok(None),
        }
    }

    fn next_slot(&self) -> usize {
        self.submissions as usize % self.slots.len()
    }

    fn resize(&mut self, window_size: vk::Extent2D) -> Result<()> {
        // SAFETY: no other thread uses the queue.
        unsafe { self.gpu.device.device_wait_idle() }.map_err(failed("vkDeviceWaitIdle"))?;
        self.screen = None;
        if let Some(swapchain) =
            Swapchain::new(&self.context, &self.gpu, &self.surface, window_size)?
        {
            let vk::Extent2D { width, height } = swapchain.size;
            log::info!("the window is {width} by {height}");
            let canvas = self.renderer.canvas(swapchain.size)?;
            self.screen = Some(Screen {
                panels: self.painter.framebuffer(&canvas)?,
                swapchain,
                canvas,
                delayed_frames: DelayedFrames::default(),
                window_size,
                has_picture: false,
            });
        }
        Ok(())
    }

    /// Tests the scene, and draws it within `area` and the panels over it, for the image that
    /// [`acquire`](Self::acquire) just gave. After an error, drop this.
    pub fn frame(
        &mut self,
        image: usize,
        editor: &mut Editor,
        area: [[u32; 2]; 2],
        panels: Panels,
    ) -> Result<()> {
        let start = Instant::now();
        let submission = self.submissions + 1;
        let slot = self.next_slot();
        let screen = self.screen.as_mut().context("no image was acquired")?;
        let Slot { work, retained, .. } = &mut self.slots[slot];
        retained.clear();
        // SAFETY: the slot's last frame has run, and dropping `self` waits for this one.
        let mut recording = unsafe { Recording::new(&self.gpu, work.begin()?, retained) };

        let commands = recording.commands.buffer.as_raw();
        let recorded = editor.prepare(self.next_frame).and_then(|request| {
            let actors = &mut editor.live.actors;
            let settings = &editor.settings;
            // SAFETY: the buffer is recording, outside any render pass, and will be submitted.
            let ticket = unsafe { self.detector.record(commands, actors, settings, &[]) }?;
            Ok(ticket.zip(Some(request)))
        });
        let test = match recorded {
            // Flags that ask for too much are an error, as they are for the commands.
            Err(error) if self.next_frame == 0 => return Err(error.into()),
            Err(error) => editor.refused(error).map(|()| None)?,
            Ok(test) => test,
        };
        let ticket = test.as_ref().map(|(ticket, _)| ticket);
        let frame = ticket.map(Ticket::frame);

        self.renderer.offer(std::mem::take(&mut editor.decoded));
        let canvas = &screen.canvas;
        let list = editor.draw_list(panels.pixels_per_point);
        let place = (canvas, within(area, canvas.size));
        let actors = &editor.live.actors;
        // SAFETY: the ticket is fresh, and the framebuffer is the canvas's.
        unsafe {
            (self.renderer).draw(&mut recording, place, &list, actors, ticket)?;
            if let Some(frame) = frame.filter(|_| editor.waits_for_reports()) {
                let reported = editor.report.as_ref().map(Report::frame);
                (screen.delayed_frames).exchange(&recording, canvas, frame, reported)?;
            }
            (self.painter).draw(&mut recording, (*screen.panels, canvas.size), panels)?;
        }
        if let Some(frame) = frame {
            self.next_frame = frame + 1;
            editor.accepted();
            // A capture shows the frame as an engine would make it, without the window's own tests.
            if !editor.wants_capture {
                (self.background_tests.record(&recording, submission, editor))
                    .or_else(|error| editor.refused(error))?;
            }
        }

        screen.has_picture = true;
        self.submit(slot, image)?;
        self.in_flight.push_back(InFlight { submission, test });
        if let Some(frame) = frame {
            self.trace.note(Activity::Submit(frame), start);
        }
        Ok(())
    }

    /// Shows the image that [`frame`](Self::frame) just drew.
    pub fn present(&mut self, image: usize) -> Result<()> {
        let start = Instant::now();
        let screen = self.screen.as_mut().context("no image was drawn")?;
        // SAFETY: the frame signals the image's semaphore, and leaves it ready to present.
        unsafe { screen.swapchain.present(image) }?;
        self.trace.span("present", start);
        Ok(())
    }

    /// Submits a slot's work, and then the copy of the canvas to one of the window's images.
    ///
    /// Only the copy waits for that image. In one batch, the detector's uploads would wait for the
    /// display too, and its timestamps would count that as work.
    fn submit(&mut self, slot: usize, image: usize) -> Result<()> {
        let slot = &mut self.slots[slot];
        let screen = self.screen.as_ref().context("no image was acquired")?;
        let (target, drawn) = &screen.swapchain.images[image];
        // SAFETY: the slot's last frame has run. The canvas holds a picture, of the image's size.
        unsafe {
            let recording = Recording::new(&self.gpu, slot.copy.begin()?, &mut slot.retained);
            let _label = recording.commands.label("copy to the window");
            screen.canvas.copy_to(&recording, *target, PRESENTED);
        }

        let buffers = [slot.work.buffer, slot.copy.buffer];
        let waits = [*slot.acquired];
        let signals = [**drawn, *self.timeline.semaphore];
        let values = [0, self.submissions + 1];
        let mut timeline =
            vk::TimelineSemaphoreSubmitInfo::default().signal_semaphore_values(&values);
        let batches = [
            vk::SubmitInfo::default().command_buffers(&buffers[..1]),
            vk::SubmitInfo::default()
                .wait_semaphores(&waits)
                .wait_dst_stage_mask(&[PipelineStage::TRANSFER])
                .command_buffers(&buffers[1..])
                .signal_semaphores(&signals)
                .push_next(&mut timeline),
        ];
        let device = &self.gpu.device;
        // SAFETY: both buffers are recording, and no other thread uses the queue.
        unsafe {
            for buffer in buffers {
                (device.end_command_buffer(buffer)).map_err(failed("vkEndCommandBuffer"))?;
            }
            (device.queue_submit(self.context.queue, &batches, vk::Fence::null()))
                .map_err(failed("vkQueueSubmit"))?;
        }
        self.submissions += 1;
        Ok(())
    }

    /// The last frame that was drawn. It waits for the GPU.
    pub fn screenshot(&self) -> Result<RgbaImage> {
        let screen = self.screen.as_ref().filter(|screen| screen.has_picture);
        let screen = screen.context("the window closed before it showed a frame")?;
        // SAFETY: the picture was submitted to this queue, which no other thread uses.
        Ok(unsafe { screen.canvas.read_back(self.context.queue) }?)
    }
}

impl Drop for Graphics {
    fn drop(&mut self) {
        // SAFETY: no other thread uses the queue. A lost device has nothing left to wait for.
        let _ = unsafe { self.gpu.device.device_wait_idle() };
    }
}

/// The part of a rectangle, given by its corners, that lies on a canvas. It is at least one pixel.
fn within([[left, top], [right, bottom]]: [[u32; 2]; 2], size: vk::Extent2D) -> vk::Rect2D {
    let (x, y) = (left.min(size.width - 1), top.min(size.height - 1));
    vk::Rect2D {
        offset: vk::Offset2D {
            x: x as i32,
            y: y as i32,
        },
        extent: vk::Extent2D {
            width: right.clamp(x + 1, size.width) - x,
            height: bottom.clamp(y + 1, size.height) - y,
        },
    }
}
