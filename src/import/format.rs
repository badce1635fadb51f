//! Tells by its first bytes what a file is, and names the kinds that are mistaken for models.

use std::borrow::Cow;

use super::message::invalid;
use super::uri::{LFS_ADVICE, LFS_POINTER};
use crate::error::{Result, require};

/// Enough of a file's start to tell what it is.
pub(super) const HEAD_BYTES: usize = 512;
pub(super) const GLB_MAGIC: &[u8] = b"glTF";

const FBX_MARKS: [&str; 3] = ["Kaydara FBX", "; FBX", "FBXHeaderExtension"];
const WEB_PAGE_ADVICE: &str = "it is a web page, not a model: download the raw file";
const MIX_UPS: &[(&[u8], &str)] = &[
    (LFS_POINTER, LFS_ADVICE),
    (b"BLENDER", "it is a Blender file: export it as glTF or FBX"),
    (b"//Maya", "it is a Maya scene: export it as FBX"),
    (b"HIERARCHY", "it is a BVH file: convert it to glTF or FBX"),
    (b"Vocaloid Motion", "it is a VMD file: convert it to .vrma"),
    (b"PK\x03\x04", "it is a ZIP archive: unpack it"),
    (b"\x1f\x8b", "it is compressed with gzip: unpack it"),
    (b"<!DOCTYPE html", WEB_PAGE_ADVICE),
    (b"<html", WEB_PAGE_ADVICE),
    (b"<?xml", "it is XML, perhaps COLLADA: convert it to glTF"),
    (b"PXR-USDC", "it is a USD file: convert it to glTF"),
    (b"#usda", "it is a USD file: convert it to glTF"),
    (b"ply", "it is a PLY file: convert it to glTF"),
    (b"solid", "it is an STL file: convert it to glTF"),
    (b"PMX ", "it is a PMX file: convert it to glTF"),
    (b"\x89PNG", "it is a PNG image, not a model"),
    (b"\xff\xd8\xff", "it is a JPEG image, not a model"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Gltf,
    Fbx,
}

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Model,
    /// Its meshes and materials are skipped.
    Clips,
}

impl Format {
    /// The format of a file that starts with these bytes.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        require!(!head.is_empty(), "the file is empty");
        let begins_with = |mark: &[u8]| {
            let start = head.trim_ascii_start().get(..mark.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(mark))
        };
        if let Some((_, advice)) = MIX_UPS.iter().find(|(mark, _)| begins_with(mark)) {
            return Err(invalid(advice));
        }
        let start = text(head);
        if head.starts_with(GLB_MAGIC)
            || matches!(start.trim_start().chars().next(), Some('{') | None)
        {
            return Ok(Self::Gltf);
        }
        require!(
            FBX_MARKS.iter().any(|mark| start.contains(mark)),
            "it is not glTF or FBX: it begins with neither's header, nor with a JSON object"
        );
        Ok(Self::Fbx)
    }
}

/// Obeys a byte order mark. A name in another encoding is marred, but stops nothing.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
