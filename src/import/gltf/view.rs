//! Buffer views.

use std::borrow::Cow;

use gltf::json;

use super::buffer::Buffers;
use super::document::{CachedList, Document};
use super::extensions::MESHOPT;
use super::meshopt::Compressed;
use super::tidy;
use crate::error::Result;
use crate::import::message::Within;
use crate::import::quota::size;

/// A buffer view, decompressed if need be.
pub(super) struct BufferView<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub stride: Option<usize>,
}

pub(super) struct BufferViews<'a> {
    views: CachedList<'a, BufferView<'a>>,
    buffers: &'a Buffers<'a>,
}

impl<'a> BufferViews<'a> {
    pub fn new(document: &'a Document, buffers: &'a Buffers<'a>) -> Self {
        Self {
            views: CachedList::new(&document.views),
            buffers,
        }
    }

    pub fn get(&self, index: usize) -> Result<&BufferView<'a>> {
        self.views.get(index, |json| self.read(json))
    }

    fn read(&self, mut view: json::buffer::View) -> Result<BufferView<'a>> {
        let stride = view.byte_stride.map(|stride| stride.0);
        for name in MESHOPT {
            let extensions = view.extensions.as_mut().map(|all| &mut all.others);
            if let Some(compressed) = tidy::take_extension::<Compressed>(extensions, name)? {
                let bytes = compressed.decode(self.buffers).within(name)?;
                let bytes = bytes.into();
                return Ok(BufferView { bytes, stride });
            }
        }
        let offset = size(view.byte_offset.unwrap_or_default().0);
        let length = size(view.byte_length.0);
        let bytes = self.buffers.slice(view.buffer.value(), offset, length)?;
        let bytes = bytes.into();
        Ok(BufferView { bytes, stride })
    }
}
