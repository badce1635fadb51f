//! A document as the bytes of a file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::document::{ALIGNMENT, Document, object_at};
use crate::error::{Result, require};
use crate::import::message::invalid;
use crate::limits;

const GLB_VERSION: u32 = 2;

/// Only the first buffer can be the binary chunk. Any other becomes a data URI, and so keeps its index.
pub(super) fn glb(document: &Document) -> Result<Vec<u8>> {
    let binary = document.buffers.first().and_then(Option::as_ref);
    let json = json_with_buffers(document, binary.is_some())?;
    let mut chunks = Vec::new();
    let text = serde_json::to_vec(&json).map_err(invalid)?;
    add_chunk(&mut chunks, b"JSON", &text, b' ');
    if let Some(binary) = binary {
        add_chunk(&mut chunks, b"BIN\0", binary, 0);
    }
    for (kind, bytes) in &document.other_chunks {
        add_chunk(&mut chunks, kind, bytes, 0);
    }
    let length = size_of::<[u32; 3]>() + chunks.len();
    limits::check("bytes in a .glb file", length, u32::MAX as usize)?;
    let (version, length) = (GLB_VERSION.to_le_bytes(), (length as u32).to_le_bytes());
    Ok([&b"glTF"[..], &version, &length, &chunks].concat())
}

pub(super) fn gltf(document: &Document) -> Result<Vec<u8>> {
    require!(
        document.other_chunks.is_empty(),
        "it has chunks of an unknown type, which a .gltf file cannot hold: write it as .glb"
    );
    serde_json::to_vec_pretty(&json_with_buffers(document, false)?).map_err(invalid)
}

fn json_with_buffers(document: &Document, has_binary_chunk: bool) -> Result<Value> {
    let mut json = document.json.clone();
    for (index, bytes) in document.buffers.iter().enumerate() {
        let Some(bytes) = bytes else { continue };
        let buffer = object_at(&mut json, &format!("/buffers/{index}"))?;
        buffer.insert("byteLength".into(), bytes.len().into());
        if index == 0 && has_binary_chunk {
            buffer.shift_remove("uri");
        } else {
            let mut uri = String::from("data:application/octet-stream;base64,");
            STANDARD.encode_string(bytes, &mut uri);
            buffer.insert("uri".into(), uri.into());
        }
    }
    Ok(json)
}

fn add_chunk(file: &mut Vec<u8>, kind: &[u8; 4], bytes: &[u8], padding: u8) {
    let length = bytes.len().next_multiple_of(ALIGNMENT);
    file.extend((length as u32).to_le_bytes());
    file.extend(kind);
    file.extend(bytes);
    file.extend(std::iter::repeat_n(padding, length - bytes.len()));
}
