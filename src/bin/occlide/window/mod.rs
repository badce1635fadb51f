//! The window. It embeds a `Detector` as an engine would: see [`graphics`].
//!
//! Each frame, [`ui`] shows and edits the [`workbench`], which knows no Vulkan, and then
//! [`graphics`] tests and draws what the workbench holds. [`app`] runs that loop.

mod app;
mod comparison;
mod families;
mod gauges;
mod gesture;
mod graphics;
mod hatching;
mod headless;
mod inspection;
mod lessons;
mod marks;
mod options;
mod orbit;
mod outputs;
mod panel_painter;
mod prints;
mod questions;
mod review;
mod rules;
mod script;
mod side_tests;
mod sinking;
mod source;
mod stage;
mod swapchain;
mod timings;
mod tool;
mod touches;
mod trail;
mod ui;
mod workbench;

use std::env;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};
use winit::event_loop::EventLoop;

pub use self::options::Args;
use self::outputs::Outputs;
use self::workbench::Workbench;
use crate::args::Global;
use crate::capture::RenderDoc;
use crate::runner::Outcome;

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let workbench = Workbench::new(args, global)?;
    let outputs = Outputs::check(args)?;
    match event_loop() {
        Ok(event_loop) => app::run(event_loop, workbench, args, global.config(), outputs)?,
        Err(error) => {
            let named = ["WAYLAND_DISPLAY", "DISPLAY"]
                .into_iter()
                .filter_map(|name| {
                    let value = env::var_os(name).filter(|value| !value.is_empty())?;
                    Some(format!("{name}={}", value.display()))
                });
            let named = named.collect::<Vec<_>>().join(", ");
            if !named.is_empty() {
                log::warn!("cannot use the display ({named}): {error}");
            }
            headless::run(workbench, args, &global.config(), outputs)?;
        }
    }
    Ok(Outcome::Clear)
}

fn event_loop() -> Result<EventLoop<()>> {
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
        Ok(built) => built.map_err(app::winit_error),
        Err(cause) => Err(anyhow!(
            cause
                .downcast::<String>()
                .map_or("winit failed".into(), |text| *text)
        )),
    }
}
