//! Delays each frame's picture until its report has come, so that the two are shown together.
//!
//! Colliding actors glow with no delay, because their shader reads the verdicts on the GPU. The
//! panels' text comes from a report, which the CPU gets some frames later. Over the newest picture,
//! that text would contradict the glow whenever a collision begins or ends.

use occlide::Result;
use occlide::unstable::gpu::Image;

use crate::render::{Canvas, Recording, TRANSFER_SOURCE};

#[derive(Default)]
pub struct DelayedFrames {
    /// Each with the number of the frame that it holds.
    held: Vec<(u64, Image)>,
}

impl DelayedFrames {
    /// Keeps the canvas's picture of `frame`, and puts that of the `reported` frame in its place if
    /// that was kept. It makes at most one more image than there are frames in flight.
    ///
    /// # Safety
    /// The canvas must hold a picture, and be the same each time.
    pub unsafe fn exchange(
        &mut self,
        recording: &Recording,
        canvas: &Canvas,
        frame: u64,
        reported: Option<u64>,
    ) -> Result<()> {
        let _label = recording.commands.label("show the reported frame");
        let copy = match self
            .held
            .iter()
            .position(|(held, _)| Some(*held) < reported)
        {
            Some(outdated) => self.held.swap_remove(outdated).1,
            None => canvas.blank_copy()?,
        };
        // SAFETY: the caller vouches for the canvas, and each copy in the list has been stored.
        unsafe {
            canvas.copy_to(recording, *copy.handle, TRANSFER_SOURCE);
            if let Some((_, earlier)) = self.held.iter().find(|(held, _)| Some(*held) == reported) {
                canvas.restore(recording, earlier);
            }
        }
        self.held.push((frame, copy));
        Ok(())
    }
}
