//! An open glTF file.

use super::accessor::Accessors;
use super::buffer::Buffers;
use super::container::Container;
use super::document::Document;
use super::view::BufferViews;
use crate::error::Result;
use crate::import::quota::Quota;
use crate::import::uri::Folder;
use crate::import::warnings::Warnings;

/// What the readers of meshes, materials and clips share.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub document: &'a Document<'a>,
    pub buffers: &'a Buffers<'a>,
    pub views: &'a BufferViews<'a>,
    pub accessors: &'a Accessors<'a>,
    pub folder: Folder<'a>,
    pub quota: &'a Quota,
    pub warnings: &'a Warnings,
}

impl File<'_> {
    /// Opens a file for as long as `read` runs, since its parts borrow from each other.
    pub fn read<T>(
        container: &Container,
        folder: Folder,
        read: impl FnOnce(File) -> Result<T>,
    ) -> Result<T> {
        let quota = Quota::for_file(container.file_length);
        let warnings = Warnings::default();
        let document = Document::parse(&container.json, &warnings)?;
        let buffers = Buffers::new(&document, container.binary, folder, &quota);
        let views = BufferViews::new(&document, &buffers);
        let accessors = Accessors::new(&document, &views, &quota);
        read(File {
            document: &document,
            buffers: &buffers,
            views: &views,
            accessors: &accessors,
            folder,
            quota: &quota,
            warnings: &warnings,
        })
    }
}
