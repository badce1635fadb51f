//! Has ufbx parse a file, and words its errors.

use ufbx::{AllocatorOpts, ErrorType, SceneRoot, SpaceConversion};

use crate::error::{Error, Result, require};
use crate::import::format::{Format, Purpose, text};
use crate::import::message::invalid;
use crate::import::quota::Quota;

const BINARY_MARK: &[u8] = b"Kaydara FBX Binary";
const CUT_SHORT: &str = "the FBX file is cut short";
const MOST_NODE_DEPTH: u32 = 1_024;
/// An exporter names itself this early in a file.
const HEADER_BYTES: usize = 4_096;

pub(super) fn parse(bytes: &[u8], purpose: Purpose, quota: &Quota) -> Result<SceneRoot> {
    require!(
        Format::of(bytes)? == Format::Fbx,
        "it is glTF or other JSON, not FBX"
    );
    // An editor may have saved an ASCII file with a byte order mark.
    let decoded = encoding_rs::Encoding::for_bom(bytes).map(|_| text(bytes));
    let bytes = decoded.as_deref().map_or(bytes, str::as_bytes);
    require!(
        bytes.starts_with(BINARY_MARK) || closes_its_braces(bytes),
        "{CUT_SHORT}"
    );
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(quota),
        result_allocator: allocator(quota),
        file_format: ufbx::FileFormat::Fbx,
        load_external_files: false,
        ignore_embedded: purpose == Purpose::Clips,
        node_depth_limit: MOST_NODE_DEPTH,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        space_conversion: unit_conversion(bytes),
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| describe(&error, quota))?;
    quota.spend(scene.metadata.result_memory_used, 1)?;
    Ok(scene)
}

/// ufbx takes an ASCII file that ends between two records for a whole one.
fn closes_its_braces(text: &[u8]) -> bool {
    let mut depth = 0_i64;
    // The byte that will end a string or a comment.
    let mut awaited = None;
    for &byte in text {
        match (awaited, byte) {
            (Some(end), _) => awaited = awaited.filter(|_| byte != end),
            (None, b'"') => awaited = Some(b'"'),
            (None, b';') => awaited = Some(b'\n'),
            (None, b'{') => depth += 1,
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    depth <= 0
}

/// Either way gives the same surface. The choice leaves the bones at a scale of one: Blender works
/// in metres, and makes centimetres by scaling its topmost nodes.
fn unit_conversion(bytes: &[u8]) -> SpaceConversion {
    match text(&bytes[..bytes.len().min(HEADER_BYTES)]).contains("Blender") {
        true => SpaceConversion::AdjustTransforms,
        false => SpaceConversion::ModifyGeometry,
    }
}

fn allocator(quota: &Quota) -> AllocatorOpts {
    AllocatorOpts {
        // To ufbx, zero is no limit.
        memory_limit: quota.left().max(1),
        ..Default::default()
    }
}

fn describe(error: &ufbx::Error, quota: &Quota) -> Error {
    match error.type_ {
        ErrorType::MemoryLimit => quota.exceeded(),
        ErrorType::TruncatedFile => invalid(CUT_SHORT),
        ErrorType::Unknown => invalid(
            "the FBX file is damaged: a record is malformed, or an index or a count does not fit its list",
        ),
        ErrorType::NodeDepthLimit => invalid(format_args!(
            "its nodes lie more than {MOST_NODE_DEPTH} deep, which is the limit"
        )),
        ErrorType::UnsupportedVersion => {
            invalid("it is damaged, or of an FBX version that is not read")
        }
        _ => invalid(format_args!(
            "the FBX file is damaged: {}",
            error.description
        )),
    }
}
