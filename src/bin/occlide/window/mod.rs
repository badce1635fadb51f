//! The window.
//!
//! [`app`] runs the frame loop. In each frame, [`ui`] shows and changes the [`editor`], which holds
//! the open [`scene`], its [`overlay`], and any [`review`] or [`separation`]. Then [`app`] tests that
//! scene and draws it.

mod app;
mod editor;
mod options;
mod overlay;
mod review;
mod scene;
mod separation;
mod tool;
mod ui;

use std::env;

use anyhow::Result;

use self::app::outputs::Outputs;
use self::app::{event_loop, headless};
use self::editor::Editor;
pub use self::options::Args;
use crate::args::Global;
use crate::runner::Outcome;

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let editor = Editor::new(args, global)?;
    let outputs = Outputs::check(args)?;
    match event_loop::connect() {
        Ok(events) => event_loop::run(events, editor, args, global.config(), outputs)?,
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
            headless::run(editor, args, &global.config(), outputs)?;
        }
    }
    Ok(Outcome::Clear)
}
