//! Splits a glTF file into JSON and binary data.

use std::borrow::Cow;

use crate::error::{Result, require};
use crate::import::format::{Format, GLB_MAGIC, text};
use crate::import::message::invalid;

const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;
const JSON: [u8; 4] = *b"JSON";
const BINARY: [u8; 4] = *b"BIN\0";

pub(super) struct Container<'a> {
    pub file_length: usize,
    pub json: Cow<'a, str>,
    /// A `.glb` file's own buffer.
    pub binary: Option<&'a [u8]>,
    /// All that follows the header of a `.glb` file.
    chunks: &'a [u8],
}

/// Its type, and its bytes.
type Chunk<'a> = ([u8; 4], &'a [u8]);

impl<'a> Container<'a> {
    pub fn split(bytes: &'a [u8]) -> Result<Self> {
        require!(
            Format::of(bytes)? == Format::Gltf,
            "it is an FBX file, not glTF"
        );
        check_header(bytes, bytes.len())?;
        let (mut json, mut binary, mut chunks) = (Some(bytes), None, &[][..]);
        if bytes.starts_with(GLB_MAGIC) {
            (json, chunks) = (None, &bytes[GLB_HEADER_BYTES..word(bytes, 2)]);
        }
        // The specification has readers skip the chunks that they do not know.
        visit_chunks(chunks, |chunk| match chunk {
            (JSON, body) => json = json.or(Some(body)),
            (BINARY, body) => binary = binary.or(Some(body)),
            _ => {}
        })?;
        Ok(Self {
            file_length: bytes.len(),
            json: text(json.ok_or_else(|| invalid("the file has no JSON chunk"))?),
            binary,
            chunks,
        })
    }

    /// Those of a type that glTF does not define.
    pub fn other_chunks(&self) -> Result<Vec<([u8; 4], Vec<u8>)>> {
        let mut others = Vec::new();
        visit_chunks(self.chunks, |(kind, body)| {
            if !matches!(kind, JSON | BINARY) {
                others.push((kind, body.into()));
            }
        })?;
        Ok(others)
    }
}

fn visit_chunks<'a>(mut rest: &'a [u8], mut visit: impl FnMut(Chunk<'a>)) -> Result<()> {
    while let Some((header, body)) = rest.split_at_checked(CHUNK_HEADER_BYTES) {
        let length = word(header, 0);
        let left = body.len();
        require!(
            length <= left,
            "the file is cut short or damaged: a chunk claims {length} bytes, and {left} are left"
        );
        visit((header.as_chunks().0[1], &body[..length]));
        rest = &body[length..];
    }
    Ok(())
}

/// Checks the start of a `.glb` against the file's length. A `.gltf` has no header.
pub(in crate::import) fn check_header(head: &[u8], file_length: usize) -> Result<()> {
    if !head.starts_with(GLB_MAGIC) {
        return Ok(());
    }
    require!(
        head.len() >= GLB_HEADER_BYTES,
        "the file is cut short, within its header"
    );
    let version = word(head, 1);
    let length = word(head, 2);
    require!(
        version == 2,
        "it is glTF {version}.0, and only glTF 2.0 is read"
    );
    require!(
        length >= GLB_HEADER_BYTES,
        "the header is damaged: it gives the file {length} bytes"
    );
    require!(
        length <= file_length,
        "the file is cut short: it has {file_length} of its {length} bytes"
    );
    Ok(())
}

/// The nth little-endian 32-bit number.
fn word(bytes: &[u8], n: usize) -> usize {
    u32::from_le_bytes(bytes.as_chunks().0[n]) as usize
}
