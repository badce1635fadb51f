//! Copies what occlide needs of a Bevy mesh, so that another thread can build from it.

use bevy::mesh::{Indices, MeshAccessError, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use occlide::MeshInput;

/// Four nodes of each vertex, and their weights.
type Weights = (Vec<[u16; 4]>, Vec<[f32; 4]>);

pub(crate) struct Geometry {
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
    weights: Option<Weights>,
    /// One target after another, each with a displacement for every vertex.
    displacements: Vec<[f32; 3]>,
}

impl Geometry {
    /// `joints` has the model's node for each joint of the mesh's skin. The error says what is wrong.
    pub fn copy(mesh: &Mesh, joints: Option<&[usize]>) -> Result<Self, String> {
        let positions = match mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) {
            Ok(VertexAttributeValues::Float32x3(positions)) => positions.clone(),
            Err(MeshAccessError::ExtractedToRenderWorld) => {
                return Err("its data is gone: its `asset_usage` must include `MAIN_WORLD`".into());
            }
            _ => Vec::new(),
        };
        let mut indices = match mesh.try_indices() {
            Ok(indices) => Vec::from_iter(indices.iter().map(|index| index as u32)),
            Err(_) => Vec::from_iter(0..positions.len() as u32),
        };
        if mesh.primitive_topology() == PrimitiveTopology::TriangleStrip {
            let restart = match mesh.try_indices() {
                Ok(Indices::U16(_)) => u16::MAX.into(),
                _ => u32::MAX,
            };
            indices = Vec::from_iter(indices.split(|&index| index == restart).flat_map(unstrip));
        }
        // Bevy draws the whole triangles, and ignores the rest.
        indices.truncate(indices.len() / 3 * 3);
        Ok(Self {
            positions,
            indices,
            weights: joints.map(|joints| weights(mesh, joints)).transpose()?,
            displacements: Vec::new(),
        })
    }

    /// Adds the mesh's morph targets, unless they were made for other vertices. The error says so.
    ///
    /// Bevy gives a glTF mesh without normals a vertex for each corner, and drops the indices that
    /// tie those to its targets. The counts may divide by chance, which the count of weights shows up.
    pub fn copy_morph_targets(&mut self, mesh: &Mesh, weight_count: usize) -> Result<(), String> {
        let all = mesh.try_morph_targets().map_or(&[][..], Vec::as_slice);
        let (count, vertices) = (all.len(), self.positions.len());
        let may_be_split = mesh.try_indices().is_err() && count > 0 && weight_count > 0;
        if !count.is_multiple_of(vertices) || (may_be_split && count != vertices * weight_count) {
            return Err(format!(
                "{count} displacements do not fit {vertices} vertices and {weight_count} weights; \
                 if it is from a glTF file, export that with normals"
            ));
        }
        self.displacements = all.iter().map(|moved| moved.position.to_array()).collect();
        Ok(())
    }

    pub fn morph_target_count(&self) -> usize {
        self.morph_targets().count()
    }

    fn morph_targets(&self) -> impl Iterator<Item = &[[f32; 3]]> {
        self.displacements.chunks(self.positions.len().max(1))
    }

    pub fn as_input(&self) -> MeshInput<'_> {
        let mut input = MeshInput::new(&self.positions, &self.indices);
        if let Some((nodes, weights)) = &self.weights {
            input = input.weights(nodes, weights);
        }
        self.morph_targets().fold(input, MeshInput::morph_target)
    }
}

/// Every second triangle of a strip is turned over.
fn unstrip(strip: &[u32]) -> impl Iterator<Item = u32> {
    let triangles = strip.array_windows().enumerate();
    triangles.flat_map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

fn weights(mesh: &Mesh, joints: &[usize]) -> Result<Weights, String> {
    let (
        Ok(VertexAttributeValues::Uint16x4(indices)),
        Ok(VertexAttributeValues::Float32x4(weights)),
    ) = (
        mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX),
        mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
    )
    else {
        return Err("it has a `SkinnedMesh`, but no joint indices and weights".into());
    };
    let nodes = indices.iter().zip(weights).enumerate();
    let nodes = nodes.map(|(vertex, (&four, &weights))| {
        nodes_of(four, weights, joints).map_err(|joint| {
            let count = joints.len();
            format!("vertex {vertex} has joint {joint}, but its skin has {count} joints")
        })
    });
    Ok((nodes.collect::<Result<_, _>>()?, weights.clone()))
}

/// The nodes of one vertex's joints. The error is a joint that the skin does not have.
fn nodes_of(four: [u16; 4], weights: [f32; 4], joints: &[usize]) -> Result<[u16; 4], u16> {
    let node_of = |joint: u16| {
        let node = *joints.get(usize::from(joint)).ok_or(joint)?;
        // The builder refuses a model with so many nodes.
        Ok::<_, u16>(u16::try_from(node).unwrap_or(u16::MAX))
    };
    // A vertex without any weight follows the node in its first slot, so that must be of its skin.
    let mut nodes = [node_of(four[0]).or_else(|_| node_of(0))?; 4];
    // Exporters leave any index beside a zero weight.
    for slot in (0..4).filter(|&slot| weights[slot] > 0.0) {
        nodes[slot] = node_of(four[slot])?;
    }
    Ok(nodes)
}
