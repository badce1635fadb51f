//! Accessors in every form: strided, sparse, without a buffer view, normalised and quantised.

use std::borrow::Cow;

use gltf::json;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;

use super::document::{CachedList, Document};
use super::view::BufferViews;
use crate::error::{Result, require};
use crate::import::message::{Within, invalid};
use crate::import::quota::{Quota, size};
use crate::limits;

/// Elements of an accessor that the file does not store. Morph targets may have any number.
const MOST_IMPLIED_ZEROS: usize = 1_000_000;

/// How one element is stored.
#[derive(Clone, Copy)]
pub(super) struct ElementFormat {
    pub component: ComponentType,
    /// Components in an element.
    pub width: usize,
    pub normalised: bool,
}

impl ElementFormat {
    pub fn bytes(self) -> usize {
        self.component.size() * self.width
    }

    /// An element's nth component. An `f64` holds every component type exactly.
    #[inline]
    fn number(self, element: &[u8], n: usize) -> f64 {
        let (whole, most): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(element.as_chunks().0[n]).into(),
            ComponentType::U32 => return u32::from_le_bytes(element.as_chunks().0[n]).into(),
            ComponentType::I8 => (element[n].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (element[n].into(), u8::MAX.into()),
            ComponentType::I16 => (
                i16::from_le_bytes(element.as_chunks().0[n]).into(),
                i16::MAX.into(),
            ),
            ComponentType::U16 => (
                u16::from_le_bytes(element.as_chunks().0[n]).into(),
                u16::MAX.into(),
            ),
        };
        if self.normalised {
            (whole / most).max(-1.0)
        } else {
            whole
        }
    }

    /// A component as an index. A negative or fractional one is past the end of every list.
    #[inline]
    fn index(self, element: &[u8], n: usize) -> u32 {
        let plain = Self {
            normalised: false,
            ..self
        };
        let number = plain.number(element, n);
        let index = number as u32;
        if f64::from(index) == number {
            index
        } else {
            u32::MAX
        }
    }
}

/// Elements that are known to lie within their buffers. They are decoded as they are asked for.
pub(super) struct Accessor<'a> {
    pub count: usize,
    pub format: ElementFormat,
    /// The bytes from the first element on, and the stride. Without them, elements are zero.
    dense: Option<(Cow<'a, [u8]>, usize)>,
    /// The elements that replace those, sorted by index.
    sparse: Vec<(u32, &'a [u8])>,
}

impl Accessor<'_> {
    /// Elements one after another.
    pub fn packed(format: ElementFormat, bytes: Vec<u8>) -> Self {
        Self {
            count: bytes.len() / format.bytes(),
            format,
            dense: Some((bytes.into(), format.bytes())),
            sparse: Vec::new(),
        }
    }

    #[inline]
    fn element(&self, index: usize) -> Option<&[u8]> {
        match (self.sparse).binary_search_by_key(&index, |&(index, _)| index as usize) {
            Ok(found) => Some(self.sparse[found].1),
            Err(_) => (self.dense.as_ref()).map(|(bytes, stride)| &bytes[index * stride..]),
        }
    }

    /// The first `N` components of an element. `index` must be below `count`, and `N` within the width.
    #[inline]
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        self.element(index).map_or([0.0; N], |element| {
            std::array::from_fn(|n| self.format.number(element, n) as f32)
        })
    }

    /// As [`floats`](Self::floats), for indices of vertices or joints.
    #[inline]
    pub fn indices<const N: usize>(&self, index: usize) -> [u32; N] {
        self.element(index).map_or([0; N], |element| {
            std::array::from_fn(|n| self.format.index(element, n))
        })
    }

    /// Every component of every element.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let format = self.format;
        (0..self.count).flat_map(move |index| {
            let element = self.element(index);
            (0..format.width).map(move |n| element.map_or(0.0, |at| format.number(at, n) as f32))
        })
    }

    /// If the accessor has no buffer view, the only elements that may differ from zero.
    pub fn only_sparse(&self) -> Option<impl ExactSizeIterator<Item = u32>> {
        (self.dense.is_none()).then(|| self.sparse.iter().map(|&(index, _)| index))
    }

    pub fn check_width(&self, width: usize) -> Result<()> {
        let found = self.format.width;
        require!(
            found == width,
            "its elements have {found} components, not {width}"
        );
        Ok(())
    }

    pub fn check_count(&self, count: usize, of_what: &str) -> Result<()> {
        let found = self.count;
        require!(
            found == count,
            "it has {found} elements for {count} {of_what}"
        );
        Ok(())
    }

    /// For a reader of every element: a count that no data backs is most likely damage.
    pub fn check_backed(&self) -> Result<()> {
        let zeros = (self.only_sparse()).map_or(0, |sparse| self.count - sparse.len());
        limits::check("elements without a buffer view", zeros, MOST_IMPLIED_ZEROS)
    }
}

pub(super) struct Accessors<'a> {
    accessors: CachedList<'a, Accessor<'a>>,
    views: &'a BufferViews<'a>,
    quota: &'a Quota,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, views: &'a BufferViews<'a>, quota: &'a Quota) -> Self {
        Self {
            accessors: CachedList::new(&document.accessors),
            views,
            quota,
        }
    }

    pub fn get(&self, index: json::Index<json::Accessor>) -> Result<&Accessor<'a>> {
        self.accessors.get(index.value(), |json| self.read(json))
    }

    fn read(&self, accessor: json::Accessor) -> Result<Accessor<'a>> {
        let format = ElementFormat {
            component: known(accessor.component_type, "componentType")?.0,
            width: known(accessor.type_, "type")?.multiplicity(),
            normalised: accessor.normalized,
        };
        let count = size(accessor.count.0);
        let dense = accessor.buffer_view.map(|view| {
            let stride = self.views.get(view.value())?.stride;
            let stride = stride.unwrap_or(format.bytes());
            let offset = accessor.byte_offset.unwrap_or_default().0;
            let bytes = self.span(view, offset, count, stride, format)?;
            Ok((bytes.into(), stride))
        });
        let sparse = (accessor.sparse).map(|sparse| self.read_sparse(sparse, count, format));
        Ok(Accessor {
            count,
            format,
            dense: dense.transpose()?,
            sparse: sparse.transpose().within("sparse")?.unwrap_or_default(),
        })
    }

    /// The bytes of `count` elements, if the view holds them all.
    fn span(
        &self,
        view: json::Index<json::buffer::View>,
        offset: u64,
        count: usize,
        stride: usize,
        format: ElementFormat,
    ) -> Result<&'a [u8]> {
        let bytes = &self.views.get(view.value())?.bytes;
        let element = format.bytes();
        require!(
            stride >= element,
            "its elements have {element} bytes, but the stride of buffer view {view} is {stride}"
        );
        let length = count.checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride).saturating_add(element)
        });
        let span = bytes
            .get(size(offset)..)
            .and_then(|rest| rest.get(..length));
        span.ok_or_else(|| {
            invalid(format_args!(
                "{count} elements at offset {offset} run past the end of buffer view {view}, which has {} bytes",
                bytes.len()
            ))
        })
    }

    fn read_sparse(
        &self,
        sparse: json::accessor::sparse::Sparse,
        elements: usize,
        format: ElementFormat,
    ) -> Result<Vec<(u32, &'a [u8])>> {
        let count = size(sparse.count.0);
        let indices = sparse.indices;
        let values = sparse.values;
        let index_format = ElementFormat {
            component: known(indices.component_type, "componentType")?.0,
            width: 1,
            normalised: false,
        };
        let packed = |view, offset, format: ElementFormat| {
            let bytes = self.span(view, offset, count, format.bytes(), format);
            bytes.map(|bytes| bytes.chunks_exact(format.bytes()))
        };
        let indices = packed(indices.buffer_view, indices.byte_offset.0, index_format)?;
        let values = packed(values.buffer_view, values.byte_offset.0, format)?;
        self.quota.spend(count, size_of::<(u32, &[u8])>())?;
        let indices = indices.map(|index| index_format.index(index, 0));
        // They should rise. Where they do not, the last value of an index wins, as in viewers.
        let mut replaced: Vec<_> = indices.zip(values).rev().collect();
        replaced.sort_by_key(|&(index, _)| index);
        replaced.dedup_by_key(|&mut (index, _)| index);
        if let Some(&(last, _)) = replaced.last() {
            require!(
                (last as usize) < elements,
                "index {last} is past its {elements} elements"
            );
        }
        Ok(replaced)
    }
}

/// The value of a key, if it is one of those that the specification lists.
pub(super) fn known<T>(value: Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(invalid(format_args!("its {key} is not one of glTF's"))),
    }
}
