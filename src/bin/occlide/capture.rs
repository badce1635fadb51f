//! RenderDoc's in-application API.

use std::path::PathBuf;
use std::{fs, io, ptr};

use anyhow::{Context, Result, anyhow};
use renderdoc::{InputButton, V141};

use crate::files::{OutputFile, interrupt};

/// What to tell somebody who asks for a capture without RenderDoc.
pub const HOW_TO_GET: &str = "Get it from https://renderdoc.org or with `sudo apt install renderdoc`, \
    and register its Vulkan layer with `renderdoccmd vulkanlayer --register` if it asks";

/// Has the Vulkan loader put RenderDoc's layer, if it is installed, into each later instance.
///
/// # Safety
/// No other thread may be running, as this sets an environment variable.
pub unsafe fn request_layer() {
    // SAFETY: the caller has no other thread that could be reading the environment.
    unsafe { std::env::set_var("ENABLE_VULKAN_RENDERDOC_CAPTURE", "1") };
}

/// The RenderDoc that is loaded into this process.
pub struct RenderDoc {
    api: renderdoc::RenderDoc<V141>,
    earlier_captures: u32,
}

impl RenderDoc {
    /// A RenderDoc that launched the program is there from the start; one that comes as a layer is
    /// there once the Vulkan instance is.
    pub fn connect() -> Result<Self> {
        let mut api = renderdoc::RenderDoc::<V141>::new()
            .map_err(|_| anyhow!("RenderDoc is not loaded. {HOW_TO_GET}"))?;
        // The window handles F12 itself, and one press must make one capture.
        api.set_capture_keys::<InputButton>(&[]);
        Ok(Self {
            api,
            earlier_captures: 0,
        })
    }

    /// Starts to capture every Vulkan call.
    pub fn start(&mut self) {
        self.earlier_captures = self.api.get_num_captures();
        // Null stands for the only device, and for its window if it has one.
        self.api.start_frame_capture(ptr::null(), ptr::null());
    }

    /// Ends the capture, and returns the file that RenderDoc chose.
    pub fn finish(&mut self) -> Result<PathBuf> {
        self.api.end_frame_capture(ptr::null(), ptr::null());
        let made = self.api.get_capture(self.earlier_captures);
        (made.map(|(path, _)| path))
            .context("RenderDoc made no capture: it may not support this device")
    }

    /// Ends the capture, and moves it to a file of the caller's choice.
    pub fn finish_to(&mut self, file: &OutputFile) -> Result<()> {
        // RenderDoc's own file is a temporary one too.
        interrupt::deferred(|| {
            let made = self.finish()?;
            let saved = file.write(|out| Ok(io::copy(&mut fs::File::open(&made)?, out).map(drop)?));
            saved.and(fs::remove_file(&made).map_err(Into::into))
        })
    }
}
