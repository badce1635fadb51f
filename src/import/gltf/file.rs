//! An open glTF file.

use super::accessor::Accessors;
use super::document::Document;
use super::view::BufferViews;
use crate::import::quota::Quota;
use crate::import::uri::Folder;
use crate::import::warnings::Warnings;

/// What the readers of meshes, materials and clips share.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub document: &'a Document<'a>,
    pub views: &'a BufferViews<'a>,
    pub accessors: &'a Accessors<'a>,
    pub folder: Folder<'a>,
    pub quota: &'a Quota,
    pub warnings: &'a Warnings,
}
