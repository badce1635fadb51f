//! An open glTF file.

use super::accessor::Accessors;
use super::document::Document;
use super::view::Views;
use crate::import::budget::Budget;
use crate::import::uri::Folder;
use crate::import::warnings::Warnings;

/// What the readers of meshes, materials and clips share.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub document: &'a Document<'a>,
    pub views: &'a Views<'a>,
    pub accessors: &'a Accessors<'a>,
    pub folder: &'a Folder<'a>,
    pub budget: &'a Budget,
    pub warnings: &'a Warnings,
}
