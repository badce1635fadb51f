//! The event loop: one window, and a frame whenever the ring of frames in flight has room.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use ash::vk;
use occlide::Config;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::graphics::Graphics;
use super::outputs::{Outputs, frame_file, save_png};
use super::panel_painter::Panels;
use crate::capture::RenderDoc;
use crate::terminal::printable;
use crate::window::editor::Editor;
use crate::window::options::Args;
use crate::window::ui::{Interface, RunInfo};

const SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 760.0);
const LEAST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 360.0);
/// How soon to try again when there was no image to draw on.
const RETRY: Duration = Duration::from_millis(1);
/// A scan, or a search for a separation, has the device to itself for this long after each frame.
const PAUSE_FOR_WORKER: Duration = Duration::from_millis(30);
/// After a longer frame, the scene's clock goes on by only this many seconds.
const LONGEST_STEP: f64 = 0.25;

/// Fails where there is no display to connect to.
pub fn connect() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // RenderDoc does not support Wayland.
    if RenderDoc::connect().is_ok() {
        #[cfg(target_os = "linux")]
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // winit panics where a library that it loads, such as libxkbcommon-x11, is not installed.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let built = panic::catch_unwind(AssertUnwindSafe(|| builder.build()));
    panic::set_hook(hook);
    match built {
        Ok(built) => built.map_err(winit_error),
        Err(cause) => Err(anyhow!(
            cause
                .downcast::<String>()
                .map_or("winit failed".into(), |text| *text)
        )),
    }
}

pub fn run(
    event_loop: EventLoop<()>,
    editor: Editor,
    args: &Args,
    config: Config,
    outputs: Outputs,
) -> Result<()> {
    let mut app = App {
        editor,
        args,
        config,
        outputs,
        open: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(winit_error)?;
    app.outcome
}

/// winit starts a system's error with the place in its own source, as `os error at FILE.rs:LINE: `.
fn winit_error(error: impl ToString) -> anyhow::Error {
    let text = error.to_string();
    let after_file = text.split_once(".rs:").map(|(_, rest)| rest);
    let cause = after_file.and_then(|rest| rest.split_once(": "));
    anyhow!("{}", cause.map_or(&*text, |(_, cause)| cause))
}

struct App<'a> {
    editor: Editor,
    args: &'a Args,
    config: Config,
    outputs: Outputs,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

struct OpenWindow {
    graphics: Graphics,
    interface: Interface,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    is_occluded: bool,
    frames: u64,
    /// When the last frame started, unless the window has been hidden since.
    last_frame: Option<Instant>,
}

impl App<'_> {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() && self.outcome.is_ok() {
            self.outcome = result;
            event_loop.exit();
        }
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let mut size = SIZE;
        if let Some(monitor) = event_loop.primary_monitor() {
            let screen: LogicalSize<f64> = monitor.size().to_logical(monitor.scale_factor());
            size.width = size.width.min(screen.width).max(LEAST_SIZE.width);
            size.height = size.height.min(screen.height).max(LEAST_SIZE.height);
        }
        let attributes = Window::default_attributes()
            .with_title("occlide")
            .with_inner_size(size)
            .with_min_inner_size(LEAST_SIZE);
        let window = event_loop.create_window(attributes).map_err(winit_error);
        let window = Arc::new(window.context("cannot open a window")?);
        let graphics = Graphics::new(&window, &self.config, self.outputs.trace.clone())?;
        // Connecting takes F12 from RenderDoc, so that one press makes one capture.
        let _ = RenderDoc::connect();
        let interface = Interface::new(RunInfo {
            device: graphics.device_name().into(),
            frames_in_flight: self.config.frames_in_flight,
            is_blocking: self.args.blocking,
        });
        let context = interface.context.clone();
        let scale = window.scale_factor() as f32;
        let root = egui::ViewportId::ROOT;
        self.open = Some(OpenWindow {
            input: egui_winit::State::new(context, root, &window, Some(scale), None, None),
            graphics,
            interface,
            window,
            title: String::new(),
            is_occluded: false,
            frames: 0,
            last_frame: None,
        });
        Ok(())
    }

    /// Writes the files that the flags asked for, while the window is still there.
    fn close(&mut self, mut open: OpenWindow) -> Result<()> {
        open.graphics.drain(&mut self.editor)?;
        open.graphics.trace.save()?;
        if let Some(file) = &self.outputs.screenshot {
            save_png(&open.graphics.screenshot()?, file)?;
        }
        Ok(())
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = self.open_window(event_loop);
            self.stop_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested if self.editor.has_unsaved_mends() => {
                open.interface.ask_to_quit(&mut self.editor)
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_occluded) => open.is_occluded = is_occluded,
            WindowEvent::DroppedFile(ref path) => self.editor.open_or_add(path.clone()),
            _ => {}
        }
        let _ = open.input.on_window_event(&open.window, &event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        let pause = open.try_frame(&mut self.editor, self.args);
        if Some(open.frames) == self.args.frames || self.editor.wants_to_quit {
            event_loop.exit();
        }
        let paused =
            pause.map(|pause| event_loop.set_control_flow(ControlFlow::wait_duration(pause)));
        self.stop_on_error(event_loop, paused);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let (Some(open), Ok(())) = (self.open.take(), &self.outcome) {
            self.outcome = self.close(open);
        }
    }
}

impl OpenWindow {
    /// Draws a frame if one can be drawn, and returns how long to leave it before the next try.
    fn try_frame(&mut self, editor: &mut Editor, args: &Args) -> Result<Duration> {
        self.graphics.collect(editor)?;
        let (width, height): (u32, u32) = self.window.inner_size().into();
        let is_hidden = self.is_occluded || self.window.is_minimized() == Some(true);
        // A run of a set length must end, seen or not.
        if width == 0 || height == 0 || (is_hidden && args.frames.is_none()) {
            self.last_frame = None;
            return Ok(100 * RETRY);
        }
        if editor.wants_capture {
            self.capture(editor, args)?;
        }
        let is_drawn = self.frame(editor, args)?;
        Ok(match is_drawn {
            true if editor.reviewer.is_scanning() || editor.separator.is_searching() => {
                PAUSE_FOR_WORKER
            }
            true => Duration::ZERO,
            false => RETRY,
        })
    }

    /// Captures one frame. The ring is emptied first, so that it has room for one.
    fn capture(&mut self, editor: &mut Editor, args: &Args) -> Result<()> {
        if let Some(mut renderdoc) = editor.attempt(RenderDoc::connect()) {
            self.graphics.drain(editor)?;
            renderdoc.start();
            let drawn = self.frame(editor, args);
            let path = renderdoc.finish();
            drawn?;
            if let Some(path) = editor.attempt(path) {
                editor.tell(format!("RenderDoc captured {}", path.display()));
            }
            self.last_frame = None;
        }
        editor.wants_capture = false;
        Ok(())
    }

    fn frame(&mut self, editor: &mut Editor, args: &Args) -> Result<bool> {
        let (width, height) = self.window.inner_size().into();
        let Some(image) = self.graphics.acquire(vk::Extent2D { width, height })? else {
            return Ok(false);
        };
        // Acquiring may have taken a while.
        self.graphics.collect(editor)?;
        let start = Instant::now();
        let elapsed = self.last_frame.replace(start).map(|last| start - last);
        elapsed.inspect(|&elapsed| editor.timings.frame_ms.push_ms(elapsed));
        editor.advance(match (elapsed, args.frames) {
            (None, _) => 0.0,
            (Some(_), Some(_)) => args.frame_seconds(),
            (Some(elapsed), None) => elapsed.as_secs_f64().min(LONGEST_STEP),
        });

        let (output, area) = (self.interface).run(self.input.take_egui_input(&self.window), editor);
        (self.input).handle_platform_output(&self.window, output.platform_output);
        let panels = Panels {
            primitives: (self.interface.context).tessellate(output.shapes, output.pixels_per_point),
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        };
        let area = (area * output.pixels_per_point).expand(1.0);
        let area = [area.min, area.max].map(|corner| [corner.x as u32, corner.y as u32]);
        self.graphics.trace.span("lay out the panels", start);

        let awaits_separations = editor.awaits_separations();
        self.graphics.frame(image, editor, area, panels)?;
        if args.blocking {
            let waiting = Instant::now();
            self.graphics.drain(editor)?;
            editor.timings.stall_ms.push_ms(waiting.elapsed());
        }
        self.graphics.present(image)?;
        // A run of a set length shows the review or the separations, and not the wait for them.
        let counts = !editor.reviewer.is_busy() && !awaits_separations;
        self.frames += u64::from(counts);
        if let Some(folder) = args.record.as_ref().filter(|_| counts) {
            self.graphics.drain(editor)?;
            let file = frame_file(folder, self.frames)?;
            save_png(&self.graphics.screenshot()?, &file)?;
        }

        let title = printable(format!("{} - occlide", editor.source.title()));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(true)
    }
}
