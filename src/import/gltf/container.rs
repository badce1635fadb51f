//! Tells glTF from the files that are mistaken for it, and splits it into JSON and binary data.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use crate::error::{Result, require};
use crate::import::message::invalid;
use crate::import::uri::{self, LFS_ADVICE, LFS_POINTER};

/// Enough of a file's start to tell what it is.
const HEAD_BYTES: usize = 512;
const GLB_MAGIC: &[u8] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

const FBX_ADVICE: &str = "it is an FBX file, not glTF: convert it, for example with Blender";
const WEB_PAGE_ADVICE: &str = "it is a web page, not glTF: download the raw file";
const MIX_UPS: &[(&[u8], &str)] = &[
    (LFS_POINTER, LFS_ADVICE),
    (b"Kaydara FBX", FBX_ADVICE),
    (b"; FBX", FBX_ADVICE),
    (b"BLENDER", "it is a Blender file: export it as glTF 2.0"),
    (b"PK\x03\x04", "it is a ZIP archive, not glTF: unpack it"),
    (b"\x1f\x8b", "it is compressed with gzip: unpack it"),
    (b"<!DOCTYPE html", WEB_PAGE_ADVICE),
    (b"<html", WEB_PAGE_ADVICE),
    (b"<?xml", "it is XML, perhaps COLLADA, not glTF: convert it"),
    (b"PXR-USDC", "it is a USD file, not glTF: convert it"),
    (b"#usda", "it is a USD file, not glTF: convert it"),
    (b"ply", "it is a PLY file, not glTF: convert it"),
    (b"solid", "it is an STL file, not glTF: convert it"),
    (b"PMX ", "it is a PMX file, not glTF: convert it"),
    (b"\x89PNG", "it is a PNG image, not glTF"),
    (b"\xff\xd8\xff", "it is a JPEG image, not glTF"),
];

pub(super) struct Container<'a> {
    pub json: Cow<'a, str>,
    /// A `.glb` file's own buffer.
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        check_head(&bytes[..bytes.len().min(HEAD_BYTES)], bytes.len())?;
        if !bytes.starts_with(GLB_MAGIC) {
            return Ok(Self {
                json: text(bytes),
                binary: None,
            });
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
        Ok(Self {
            json: text(json),
            binary,
        })
    }
}

/// Reads a model file, but only the start of one that is no glTF.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let (mut file, length) = uri::open(path)?;
    let mut bytes = Vec::new();
    let mut head = file.by_ref().take(HEAD_BYTES as u64);
    head.read_to_end(&mut bytes).map_err(invalid)?;
    check_head(&bytes, length)?;
    file.read_to_end(&mut bytes).map_err(invalid)?;
    Ok(bytes)
}

fn check_head(head: &[u8], file_length: usize) -> Result<()> {
    require!(!head.is_empty(), "the file is empty");
    if head.starts_with(GLB_MAGIC) {
        return check_glb_header(head, file_length);
    }
    let begins_with = |mark: &[u8]| {
        let start = head.trim_ascii_start().get(..mark.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(mark))
    };
    if let Some((_, advice)) = MIX_UPS.iter().find(|(mark, _)| begins_with(mark)) {
        return Err(invalid(advice));
    }
    require!(
        matches!(text(head).trim_start().chars().next(), Some('{') | None),
        "it is not glTF: it begins with neither a binary glTF header nor a JSON object"
    );
    Ok(())
}

fn check_glb_header(head: &[u8], file_length: usize) -> Result<()> {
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

/// Obeys a byte order mark. A name in another encoding is marred, but stops nothing.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
