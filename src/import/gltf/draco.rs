//! Decompresses the primitives of `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, DracoError, GeometryMetadata, Mesh, MeshDecoder,
    PointAttribute, PointIndex,
};
use gltf::json::accessor::ComponentType;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use serde::Deserialize;

use super::accessor::{Accessor, ElementFormat};
use super::file::File;
use crate::error::{Result, require};
use crate::import::message::{Within, invalid};

/// The decoded values are dropped once read, so only the time to make them is paid for.
const DECODED_BYTES_PER_BYTE_PAID: usize = 4;
/// Several times what all of a real vertex's attributes take.
const MOST_BYTES_PER_VERTEX: usize = 1_024;
/// What the decoder may take for one primitive. It finds damage only once it has built its tables.
const MOST_DECODER_BYTES: u64 = 850_000_000;
/// The decoder's peak for each triangle of an Edgebreaker stream, as measured with draco-core 2.3.
const DECODER_BYTES_PER_TRIANGLE: u64 = 68;
/// What each attribute but the position adds to that: a corner table of its own, and its values.
const DECODER_BYTES_PER_ATTRIBUTE: u64 = 48;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    buffer_view: usize,
    /// The id of each attribute in the stream.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub(super) struct Decoded<'a> {
    mesh: Mesh,
    ids: &'a BTreeMap<Checked<Semantic>, u32>,
}

impl Compressed {
    /// The stream may hold fewer triangles than its primitive declares, but not more.
    pub fn decode(
        &self,
        file: File,
        most_triangles: usize,
        vertices: usize,
    ) -> Result<Decoded<'_>> {
        let positions = Checked::Valid(Semantic::Positions);
        require!(
            self.attributes.contains_key(&positions),
            "the Draco data has no POSITION"
        );
        let bytes = &file.views.get(self.buffer_view)?.bytes;
        check_decoder_memory(bytes)?;
        file.quota.spend(most_triangles, size_of::<[u32; 3]>())?;
        file.quota.spend(bytes.len(), 1)?;
        // Draco may split a vertex for each corner that uses it.
        let most_vertices = vertices.max(3 * most_triangles);
        let most_bytes = most_vertices
            .saturating_mul(MOST_BYTES_PER_VERTEX)
            .min(file.quota.left());
        let limits = DecodeLimits::default()
            .with_max_faces(most_triangles as u64)
            .with_max_points(most_vertices as u64)
            .with_max_decoded_bytes(most_bytes as u64);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(
                &mut DecoderBuffer::new(bytes).with_limits(limits),
                &mut mesh,
            )
            .map_err(invalid)
            .within("the compressed data is damaged")?;
        for id in 0..mesh.num_attributes() {
            let decoded_bytes = mesh.attribute(id).buffer().data_size();
            file.quota
                .spend(decoded_bytes / DECODED_BYTES_PER_BYTE_PAID, 1)?;
        }
        Ok(Decoded {
            mesh,
            ids: &self.attributes,
        })
    }
}

/// The decoder's own limits count the values that it gives, and not its much larger tables.
fn check_decoder_memory(stream: &[u8]) -> Result<()> {
    // A header that cannot be read is left for the decoder to describe.
    let Ok(Some((triangles, attributes))) = edgebreaker_counts(stream) else {
        return Ok(());
    };
    let bytes_per_triangle =
        DECODER_BYTES_PER_TRIANGLE + DECODER_BYTES_PER_ATTRIBUTE * u64::from(attributes);
    let most = MOST_DECODER_BYTES / bytes_per_triangle;
    require!(
        triangles <= most,
        "too many triangles in one Draco primitive with {attributes} attributes besides its positions: \
         {triangles}, and the limit is {most}; split the mesh, or save it without Draco"
    );
    Ok(())
}

/// The triangles, and the attributes with connectivity of their own, that a stream's header declares.
/// A sequential stream has no such tables.
fn edgebreaker_counts(stream: &[u8]) -> Result<Option<(u64, u8)>, DracoError> {
    const EDGEBREAKER_MESH: [u8; 2] = [1, 1];
    const HAS_METADATA: u16 = 0x8000;
    let mut header = DecoderBuffer::new(stream);
    let _magic: [u8; 5] = header.decode()?;
    let version: [u8; 2] = header.decode()?;
    header.set_version(version[0], version[1]);
    if header.decode::<[u8; 2]>()? != EDGEBREAKER_MESH {
        return Ok(None);
    }
    if header.decode_u16()? & HAS_METADATA != 0 && version >= [1, 3] {
        GeometryMetadata::decode(&mut header)?;
    }
    let _traversal = header.decode_u8()?;
    let mut count = || match version {
        [0 | 1, _] => header.decode_u32().map(u64::from),
        _ => header.decode_varint(),
    };
    if version < [2, 2] {
        let _new_vertices = count()?;
    }
    let _vertices = count()?;
    let triangles = count()?;
    Ok(Some((triangles, header.decode_u8()?)))
}

impl Decoded<'_> {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let faces = self.mesh.faces().iter();
        faces.map(|face| face.map(|point| point.0)).collect()
    }

    /// An attribute, if the stream has it. Only its glTF accessor says whether it is normalised.
    pub fn attribute(
        &self,
        file: File,
        semantic: &Checked<Semantic>,
        normalised: bool,
    ) -> Result<Option<Accessor<'static>>> {
        let Some(&id) = self.ids.get(semantic) else {
            return Ok(None);
        };
        let (mut format, bytes) = self.values(file, id)?;
        format.normalised = normalised;
        Ok(Some(Accessor::packed(format, bytes)))
    }

    pub fn attribute_ids(&self) -> impl Iterator<Item = u32> {
        (0..self.mesh.num_attributes()).map(|index| self.mesh.attribute(index).unique_id())
    }

    /// An attribute's value for each vertex, one after another.
    pub fn values(&self, file: File, id: u32) -> Result<(ElementFormat, Vec<u8>)> {
        let attribute = (self.mesh.attribute_by_unique_id(id))
            .ok_or_else(|| invalid(format_args!("the Draco data has no attribute {id}")))?;
        let format = ElementFormat {
            component: component_type(attribute)?,
            width: attribute.num_components().into(),
            normalised: false,
        };
        require!(format.width > 0, "its Draco attribute is empty");
        let points = self.mesh.num_points();
        let stride = format.bytes();
        // The copy is short-lived, so it must fit, but only its time is paid for.
        file.quota.check(points, stride)?;
        file.quota.spend(points, 1)?;
        let values = attribute.buffer().data();
        let mut bytes = Vec::with_capacity(points * stride);
        for point in 0..points as u32 {
            let index = attribute.mapped_index(PointIndex(point)).0 as usize;
            let value = values.chunks_exact(stride).nth(index);
            bytes.extend(value.ok_or_else(|| invalid("its Draco attribute lacks a value"))?);
        }
        Ok((format, bytes))
    }
}

fn component_type(attribute: &PointAttribute) -> Result<ComponentType> {
    Ok(match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        other => {
            let cause = format_args!("its Draco attribute has type {other:?}, which glTF lacks");
            return Err(invalid(cause));
        }
    })
}
