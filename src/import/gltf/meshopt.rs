//! Decompresses the buffer views of `EXT_meshopt_compression`.
//!
//! The crate's safe functions need the stride at compile time, so this calls its C functions.

use meshopt::ffi;
use serde::Deserialize;

use super::buffer::Buffers;
use crate::error::{Result, require};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    pub fn decode(&self, buffers: &Buffers) -> Result<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        self.check_layout()?;
        let source = buffers.slice(self.buffer, self.byte_offset, self.byte_length)?;
        buffers.quota.spend(count, stride)?;

        // Words, because the decoders write whole indices and floats.
        let mut words = vec![0_u32; (count * stride).div_ceil(4)];
        let target = words.as_mut_ptr().cast();
        let decode = match self.mode {
            Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => ffi::meshopt_decodeIndexSequence,
        };
        // SAFETY: `words` holds `count * stride` aligned bytes, and `check_layout` has checked the
        // decoder's preconditions. The decoders are documented as safe for untrusted streams.
        let status = unsafe { decode(target, count, stride, source.as_ptr(), source.len()) };
        require!(status == 0, "the compressed data is damaged");

        let unfilter: Option<unsafe extern "C" fn(_, _, _)> = match self.filter {
            Filter::None => None,
            Filter::Octahedral => Some(ffi::meshopt_decodeFilterOct),
            Filter::Quaternion => Some(ffi::meshopt_decodeFilterQuat),
            Filter::Exponential => Some(ffi::meshopt_decodeFilterExp),
            Filter::Color => Some(ffi::meshopt_decodeFilterColor),
        };
        if let Some(unfilter) = unfilter {
            // SAFETY: it rewrites the same bytes in place, and the stride is one that it takes.
            unsafe { unfilter(target, count, stride) };
        }
        Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
    }

    /// The C functions only assert these.
    fn check_layout(&self) -> Result<()> {
        let (mode, filter, stride) = (self.mode, self.filter, self.byte_stride);
        let fits = match (mode, filter) {
            (Mode::Attributes, Filter::None | Filter::Exponential) => {
                stride.is_multiple_of(4) && (4..=256).contains(&stride)
            }
            (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
            (Mode::Attributes, Filter::Quaternion) => stride == 8,
            (Mode::Triangles | Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
            (Mode::Triangles | Mode::Indices, _) => false,
        };
        require!(
            fits,
            "a stride of {stride} does not suit mode {mode:?} with filter {filter:?}"
        );
        require!(
            mode != Mode::Triangles || self.count.is_multiple_of(3),
            "{} indices do not make whole triangles",
            self.count
        );
        Ok(())
    }
}
