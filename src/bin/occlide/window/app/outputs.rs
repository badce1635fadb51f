//! The files that a run of the window writes.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::{ImageFormat, RgbaImage};

use crate::files::{Kind, OutputFile};
use crate::trace::Trace;
use crate::window::options::Args;

/// Each path is checked before the run starts.
pub struct Outputs {
    pub screenshot: Option<OutputFile>,
    pub trace: Trace,
}

impl Outputs {
    pub fn check(args: &Args) -> Result<Self> {
        if let Some(folder) = &args.record {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            frame_file(folder, 1)?;
            for entry in fs::read_dir(folder)? {
                let name = PathBuf::from(entry?.file_name());
                let number = name
                    .file_stem()
                    .and_then(|stem| stem.to_str()?.parse().ok());
                if let Some(number @ 1..) = number.filter(|&number| Some(number) <= args.frames) {
                    frame_file(folder, number)?;
                }
            }
        }
        Ok(Self {
            screenshot: OutputFile::check_if_given(args.screenshot.as_deref(), Kind::Picture)?,
            trace: Trace::new(args.trace.as_deref())?,
        })
    }
}

/// Where `--record` puts a frame, counting from 1.
pub fn frame_file(folder: &Path, number: u64) -> Result<OutputFile> {
    OutputFile::check(&folder.join(format!("{number:05}.png")), Kind::Picture)
}

pub fn save_png(picture: &RgbaImage, file: &OutputFile) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png)?;
    file.write(|out| Ok(out.write_all(png.get_ref())?))
}
