//! Keeps each frame's picture until its report has come, so that the two are shown together.
//!
//! The glow is of the very frame that it is drawn in, since it reads the verdicts on the GPU. The
//! panels' words come from a report, which the CPU gets some frames later. Over the newest picture
//! they would contradict its glow whenever a collision begins or ends.

use occlide::Result;

use crate::render::{Canvas, Print, Recording};

#[derive(Default)]
pub struct Prints {
    /// Each with the number of the frame that it holds.
    held: Vec<(u64, Print)>,
}

impl Prints {
    /// Keeps the canvas's picture of `frame`, and puts that of the `reported` frame in its place if
    /// that was kept. No more are made than there are frames in flight, and one.
    ///
    /// # Safety
    /// The canvas must hold a shot, and be the same each time.
    pub unsafe fn exchange(
        &mut self,
        recording: &Recording,
        canvas: &Canvas,
        frame: u64,
        reported: Option<u64>,
    ) -> Result<()> {
        let _label = recording.commands.label("show the reported frame");
        let print = match self
            .held
            .iter()
            .position(|(held, _)| Some(*held) < reported)
        {
            Some(outdated) => self.held.swap_remove(outdated).1,
            None => canvas.blank_print()?,
        };
        // SAFETY: the caller vouches for the canvas, and each print in the list has been stored.
        unsafe {
            canvas.store(recording, &print);
            if let Some((_, earlier)) = self.held.iter().find(|(held, _)| Some(*held) == reported) {
                canvas.restore(recording, earlier);
            }
        }
        self.held.push((frame, print));
        Ok(())
    }
}
