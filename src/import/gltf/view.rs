//! Buffer views.

use std::borrow::Cow;

use gltf::json;

use super::buffer::Buffers;
use super::document::{CachedList, Document};
use super::extensions::MESHOPT;
use super::meshopt::Compressed;
use super::tidy;
use crate::error::Result;
use crate::import::budget::{Budget, size};
use crate::import::message::Within;

/// A buffer view, decompressed if need be.
pub(super) struct View<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub stride: Option<usize>,
}

pub(super) struct Views<'a> {
    views: CachedList<'a, View<'a>>,
    buffers: &'a Buffers<'a>,
    budget: &'a Budget,
}

impl<'a> Views<'a> {
    pub fn new(document: &'a Document, buffers: &'a Buffers<'a>, budget: &'a Budget) -> Self {
        Self {
            views: CachedList::new(&document.views),
            buffers,
            budget,
        }
    }

    pub fn get(&self, index: usize) -> Result<&View<'a>> {
        self.views.get(index, |json| self.read(json))
    }

    fn read(&self, mut view: json::buffer::View) -> Result<View<'a>> {
        let stride = view.byte_stride.map(|stride| stride.0);
        for name in MESHOPT {
            let extensions = view.extensions.as_mut().map(|all| &mut all.others);
            if let Some(compressed) = tidy::take_extension::<Compressed>(extensions, name)? {
                let bytes = compressed.decode(self.buffers, self.budget).within(name)?;
                let bytes = bytes.into();
                return Ok(View { bytes, stride });
            }
        }
        let offset = size(view.byte_offset.unwrap_or_default().0);
        let length = size(view.byte_length.0);
        let bytes = self.buffers.slice(view.buffer.value(), offset, length)?;
        let bytes = bytes.into();
        Ok(View { bytes, stride })
    }
}
