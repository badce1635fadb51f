//! Buffers: in the file itself, in a data URI, or in a file beside it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use gltf::json;

use super::document::{CachedList, Document};
use crate::error::{Result, require};
use crate::import::message::{Within, invalid};
use crate::import::quota::{Quota, size};
use crate::import::uri::{self, Folder, Resource};

/// A file is read this far even for a shorter buffer, to recognise a Git LFS pointer.
const LEAST_BYTES_READ: usize = 64;

/// A buffer is read on first use, so the empty fallback of compressed views is never missed.
pub(super) struct Buffers<'a> {
    buffers: CachedList<'a, Cow<'a, [u8]>>,
    binary_chunk: Option<&'a [u8]>,
    folder: Folder<'a>,
    pub quota: &'a Quota,
    files_read: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        folder: Folder<'a>,
        quota: &'a Quota,
    ) -> Self {
        Self {
            buffers: CachedList::new(&document.buffers),
            binary_chunk,
            folder,
            quota,
            files_read: RefCell::default(),
        }
    }

    pub fn get(&self, buffer: usize) -> Result<&[u8]> {
        Ok(self.buffers.get(buffer, |json| self.read(buffer, json))?)
    }

    pub fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = self.get(buffer)?;
        let slice = bytes.get(offset..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| {
            invalid(format_args!(
                "{length} bytes at offset {offset} run past the end of buffer {buffer}, which has {}",
                bytes.len()
            ))
        })
    }

    fn read(&self, index: usize, buffer: json::Buffer) -> Result<Cow<'a, [u8]>> {
        let length = size(buffer.byte_length.0);
        if let Some(uri) = buffer.uri {
            let bytes = uri::blame(&uri, self.read_uri(&uri, length))?;
            return Ok(bytes.into());
        }
        let chunk = self.binary_chunk.filter(|_| index == 0);
        let chunk = chunk.ok_or_else(|| invalid("it has neither a URI nor a binary chunk"))?;
        check_length(chunk, length).within("the binary chunk")?;
        Ok(chunk.into())
    }

    fn read_uri(&self, uri: &str, length: usize) -> Result<Vec<u8>> {
        let resource = self.folder.find(uri)?;
        if let Resource::File { path, .. } = &resource {
            let bytes = resource.length().min(length);
            if self.files_read.borrow_mut().insert(path.clone()) {
                self.quota.add_file(bytes);
            }
            self.quota.spend(bytes, 1)?;
        }
        let bytes = resource.read(length.max(LEAST_BYTES_READ))?;
        check_length(&bytes, length)?;
        Ok(bytes)
    }
}

fn check_length(bytes: &[u8], length: usize) -> Result<()> {
    require!(
        bytes.len() >= length,
        "it is cut short: it has {} of its {length} bytes",
        bytes.len()
    );
    Ok(())
}
