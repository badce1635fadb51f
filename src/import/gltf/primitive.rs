//! A primitive's triangles: from lists, strips and fans, with or without indices.

use gltf::json;
use gltf::json::accessor::ComponentType;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;

use super::accessor::{Accessor, known};
use super::extensions::DRACO;
use super::file::File;
use super::material::Materials;
use super::vertices::Vertices;
use super::{draco, tidy};
use crate::error::{Result, require};
use crate::import::message::Within;
use crate::model::source::Primitive;

/// A primitive whose size is known, but whose data has not been read.
pub(super) struct PrimitiveHeader {
    /// The most that it can have.
    pub triangles: usize,
    /// The most that it can have, unless Draco splits some.
    pub vertices: usize,
    pub positions: json::Index<json::Accessor>,
    json: json::mesh::Primitive,
    mode: Mode,
    /// The length of its list, strip or fan.
    corners: usize,
    draco: Option<draco::Compressed>,
    drops_unused_vertices: bool,
}

impl PrimitiveHeader {
    /// `None` for points, lines, and whatever else has no triangles.
    pub fn new(file: File, mut json: json::mesh::Primitive) -> Result<Option<Self>> {
        let mode = known(json.mode, "mode")?;
        let positions = json.attributes.get(&Checked::Valid(Semantic::Positions));
        let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(&positions)) =
            (mode, positions)
        else {
            return Ok(None);
        };
        let extensions = json.extensions.as_mut().map(|all| &mut all.others);
        let draco = tidy::take_extension(extensions, DRACO)?;
        let vertices = file.accessors.get(positions).within("POSITION")?.count;
        let corners = match json.indices {
            Some(indices) => file.accessors.get(indices).within("indices")?.count,
            None => vertices,
        };
        let triangles = match mode {
            Mode::Triangles => corners.div_ceil(3),
            _ => corners.saturating_sub(2),
        };
        file.quota.spend(1, size_of::<Self>())?;
        let targets = json.targets.as_deref().unwrap_or_default();
        file.quota.spend(1, size_of_val(targets))?;
        Ok((triangles > 0).then_some(Self {
            triangles,
            vertices,
            positions,
            json,
            mode,
            corners,
            draco,
            drops_unused_vertices: false,
        }))
    }

    pub fn keep_only_used_vertices(&mut self) {
        self.drops_unused_vertices = true;
        self.vertices = self.vertices.min(self.corners);
    }

    /// Its triangles, and its vertices too if Draco holds them.
    pub fn unpack(&self, file: File) -> Result<(Vec<[u32; 3]>, Option<draco::Decoded<'_>>)> {
        let decoded =
            (self.draco.as_ref()).map(|draco| draco.decode(file, self.triangles, self.vertices));
        let decoded = decoded.transpose().within(DRACO)?;
        let triangles = match &decoded {
            Some(decoded) => decoded.triangles(),
            None => self.read_triangles(file)?,
        };
        Ok((triangles, decoded))
    }

    pub fn read(
        &self,
        file: File,
        is_skinned: bool,
        materials: &mut Materials,
    ) -> Result<Primitive> {
        let (mut triangles, decoded) = self.unpack(file)?;
        let stored_count = file.accessors.get(self.positions)?.count;
        let mut vertices = Vertices::new(file, &self.json, stored_count, decoded.as_ref());
        if self.drops_unused_vertices {
            vertices.keep_only_used(&mut triangles)?;
        }
        let material = (self.json.material).and_then(|index| materials.find_or_read(index.value()));
        let mapping = material.and_then(|material| material.mapping);
        Ok(Primitive {
            positions: vertices.positions()?,
            weights: if is_skinned {
                vertices.weights()?
            } else {
                Vec::new()
            },
            displacements: vertices.displacements()?,
            normals: vertices.normals(),
            uvs: vertices.uvs(mapping.unwrap_or_default()),
            colours: vertices.colours(),
            triangles,
            material: material.map(|material| material.index),
        })
    }

    fn read_triangles(&self, file: File) -> Result<Vec<[u32; 3]>> {
        require!(
            self.mode != Mode::Triangles || self.corners.is_multiple_of(3),
            "{} corners do not make whole triangles",
            self.corners
        );
        let indices = (self.json.indices).map(|index| check_indices(file.accessors.get(index)?));
        let indices = indices.transpose().within("indices")?;
        let corner = |n: usize| indices.map_or(n as u32, |indices| indices.indices::<1>(n)[0]);
        file.quota.spend(self.triangles, size_of::<[u32; 3]>())?;
        let corners_of = |n: usize| match self.mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        let triangles = (0..self.triangles).map(|n| corners_of(n).map(corner));
        let mut triangles: Vec<_> = triangles.collect();
        if self.mode == Mode::TriangleStrip {
            // Strips are joined by repeating an index. Those slivers are no part of the surface.
            triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        }
        Ok(triangles)
    }
}

fn check_indices<'a>(indices: &'a Accessor<'a>) -> Result<&'a Accessor<'a>> {
    indices.check_width(1)?;
    indices.check_backed()?;
    require!(
        indices.format.component != ComponentType::F32,
        "they are floats, not integers"
    );
    Ok(indices)
}
