//! Splits a glTF file into JSON and binary data.

use std::borrow::Cow;

use crate::error::{Result, require};
use crate::import::format::{Format, GLB_MAGIC, text};
use crate::import::message::invalid;

const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// Gives the JSON, and a `.glb` file's own buffer.
pub(super) fn split(bytes: &[u8]) -> Result<(Cow<'_, str>, Option<&[u8]>)> {
    require!(
        Format::of(bytes)? == Format::Gltf,
        "it is an FBX file, not glTF"
    );
    check_header(bytes, bytes.len())?;
    if !bytes.starts_with(GLB_MAGIC) {
        return Ok((text(bytes), None));
    }
    let (mut json, mut binary) = (None, None);
    let mut rest = &bytes[GLB_HEADER_BYTES..word(bytes, 2)];
    while let Some((header, body)) = rest.split_at_checked(CHUNK_HEADER_BYTES) {
        let length = word(header, 0);
        let left = body.len();
        require!(
            length <= left,
            "the file is cut short or damaged: a chunk claims {length} bytes, and {left} are left"
        );
        // The specification has readers skip the chunks that they do not know.
        match &header[4..] {
            b"JSON" => json = json.or(Some(&body[..length])),
            b"BIN\0" => binary = binary.or(Some(&body[..length])),
            _ => {}
        }
        rest = &body[length..];
    }
    let json = json.ok_or_else(|| invalid("the file has no JSON chunk"))?;
    Ok((text(json), binary))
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
