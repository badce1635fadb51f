//! A mesh in an engine's own arrays.

use std::marker::PhantomData;

use glam::{Affine3A, Vec3};

use super::source::{Binding, Displacement, MeshSource, Primitive};
use crate::error::{Result, require};
use crate::limits;

/// A borrowed array of `T` whose items may lie among other data, as in a vertex buffer.
///
/// A packed array converts with `into()`.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, T> {
    bytes: &'a [u8],
    stride: usize,
    item: PhantomData<T>,
}

impl<'a, T> Strided<'a, T> {
    /// The first item starts at `bytes[0]` and each next one `stride` bytes on, for as long as a
    /// whole item fits. Items are in the machine's byte order, and need no alignment.
    pub fn new(bytes: &'a [u8], stride: usize) -> Self {
        Self {
            bytes,
            stride,
            item: PhantomData,
        }
    }
}

impl<'a, T: bytemuck::Pod, Items: AsRef<[T]> + ?Sized> From<&'a Items> for Strided<'a, T> {
    fn from(items: &'a Items) -> Self {
        Self::new(bytemuck::cast_slice(items.as_ref()), size_of::<T>())
    }
}

/// The items of an attribute, which must have one for each of `vertices` if that is known.
fn read<T: bytemuck::Pod>(
    what: &str,
    items: Strided<T>,
    vertices: Option<usize>,
) -> Result<impl Iterator<Item = T>> {
    let Strided { bytes, stride, .. } = items;
    let size = size_of::<T>();
    require!(
        stride >= size,
        "the stride of the {what} is {stride} bytes, but each takes {size}"
    );
    let count = bytes
        .len()
        .checked_sub(size)
        .map_or(0, |rest| rest / stride + 1);
    limits::check("vertices", count, limits::VERTICES)?;
    let wanted = vertices.unwrap_or(count);
    require!(
        count == wanted,
        "there are {count} {what} for {wanted} vertices"
    );
    Ok((0..count).map(move |index| bytemuck::pod_read_unaligned(&bytes[index * stride..][..size])))
}

/// Four joints of each vertex, and their weights.
type WeightSet<'a> = (Strided<'a, [u16; 4]>, Strided<'a, [f32; 4]>);

/// One mesh for a [`ModelBuilder`](crate::ModelBuilder).
#[derive(Clone, Debug)]
pub struct MeshInput<'a> {
    positions: Strided<'a, [f32; 3]>,
    indices: &'a [u32],
    normals: Option<Strided<'a, [f32; 3]>>,
    weight_sets: Vec<WeightSet<'a>>,
    morph_targets: Vec<Strided<'a, [f32; 3]>>,
}

impl<'a> MeshInput<'a> {
    /// Bind positions, and three indices for each triangle, counter-clockwise from outside.
    pub fn new(positions: impl Into<Strided<'a, [f32; 3]>>, indices: &'a [u32]) -> Self {
        Self {
            positions: positions.into(),
            indices,
            normals: None,
            weight_sets: Vec::new(),
            morph_targets: Vec::new(),
        }
    }

    /// Gives bind normals. Only a host that draws from the skinned vertices needs them.
    pub fn normals(mut self, normals: impl Into<Strided<'a, [f32; 3]>>) -> Self {
        self.normals = Some(normals.into());
        self
    }

    /// Skins the mesh, with four node indices and weights for each vertex. Call it again for each
    /// further four. Weights are normalised, and an index beside a zero weight is ignored.
    pub fn weights(
        mut self,
        nodes: impl Into<Strided<'a, [u16; 4]>>,
        weights: impl Into<Strided<'a, [f32; 4]>>,
    ) -> Self {
        self.weight_sets.push((nodes.into(), weights.into()));
        self
    }

    /// Adds a morph target: what it adds to each bind position at weight 1. Its default weight is 0.
    pub fn morph_target(mut self, displacements: impl Into<Strided<'a, [f32; 3]>>) -> Self {
        self.morph_targets.push(displacements.into());
        self
    }

    /// `inverse_bind` is that of the node, which the mesh follows if it has no weights.
    pub(super) fn to_source(&self, node: usize, inverse_bind: Affine3A) -> Result<MeshSource> {
        Ok(MeshSource {
            node,
            binding: match self.weight_sets.is_empty() {
                true => Binding::Rigid(inverse_bind.as_daffine3()),
                false => Binding::Skin(0),
            },
            morph_weights: vec![0.0; self.morph_targets.len()],
            primitives: vec![self.to_primitive()?],
        })
    }

    fn to_primitive(&self) -> Result<Primitive> {
        let (triangles, rest) = self.indices.as_chunks::<3>();
        require!(
            rest.is_empty(),
            "{} indices do not make whole triangles",
            self.indices.len()
        );
        limits::check("triangles", triangles.len(), limits::TRIANGLES)?;
        let mut primitive = Primitive {
            positions: read("positions", self.positions, None)?
                .map(Vec3::from)
                .collect(),
            triangles: triangles.to_vec(),
            ..Primitive::default()
        };
        let vertices = primitive.positions.len();
        if let Some(normals) = self.normals {
            primitive.normals = read("normals", normals, Some(vertices))?
                .map(Vec3::from)
                .collect();
        }
        let per_vertex = 4 * self.weight_sets.len();
        limits::check("weights on a vertex", per_vertex, limits::TERMS_PER_VERTEX)?;
        primitive.weights = vec![(0, 0.0); vertices * per_vertex];
        for (set, &(nodes, weights)) in self.weight_sets.iter().enumerate() {
            let fours = read("joints", nodes, Some(vertices))?.zip(read(
                "weights",
                weights,
                Some(vertices),
            )?);
            for (all, (nodes, weights)) in primitive.weights.chunks_mut(per_vertex).zip(fours) {
                let four: [_; 4] = std::array::from_fn(|n| (u32::from(nodes[n]), weights[n]));
                all[4 * set..][..4].copy_from_slice(&four);
            }
        }
        for (target, &displacements) in (0..).zip(&self.morph_targets) {
            for (vertex, moved) in (0..).zip(read("displacements", displacements, Some(vertices))?)
            {
                if moved != [0.0; 3] {
                    let (position, normal) = (moved.into(), Vec3::ZERO);
                    primitive.displacements.push(Displacement {
                        vertex,
                        target,
                        position,
                        normal,
                    });
                }
            }
        }
        Ok(primitive)
    }
}
