//! Meshes as their file numbers them, for those who edit it.

use std::collections::BTreeMap;

use gltf::json;

use super::accessor::{Accessor, ElementFormat};
use super::container::Container;
use super::file::File;
use super::primitive::PrimitiveHeader;
use crate::error::Result;
use crate::import::uri::Folder;

pub(crate) struct StoredMeshes<'a>(File<'a>);

/// What becomes one submesh of a model.
pub(crate) struct StoredPrimitive {
    /// Its index in its mesh.
    pub index: usize,
    /// In the submesh's order, but with the file's vertex indices and winding.
    pub triangles: Vec<[u32; 3]>,
    /// What its Draco stream holds, by id. It is empty without one.
    pub draco_attributes: BTreeMap<u32, Result<Elements>>,
}

/// One value for each vertex, with no gaps between them.
pub(crate) struct Elements {
    format: ElementFormat,
    pub bytes: Vec<u8>,
}

impl StoredMeshes<'_> {
    /// Opens a self-contained file for as long as `read` runs.
    pub fn read<T>(bytes: &[u8], read: impl FnOnce(StoredMeshes) -> Result<T>) -> Result<T> {
        let container = Container::split(bytes)?;
        File::read(&container, Folder(None), |file| read(StoredMeshes(file)))
    }

    /// The nodes that use each mesh, in any scene or in none.
    pub fn nodes_of_each(&self) -> Result<BTreeMap<usize, Vec<usize>>> {
        let list = &self.0.document.nodes;
        let mut nodes = BTreeMap::<_, Vec<_>>::new();
        for index in 0..list.len() {
            if let Some(mesh) = list.read(index, |node: json::Node| Ok(node.mesh))? {
                nodes.entry(mesh.value()).or_default().push(index);
            }
        }
        Ok(nodes)
    }

    pub fn primitives(&self, mesh: usize) -> Result<Vec<StoredPrimitive>> {
        let file = self.0;
        file.document.meshes.read(mesh, |mesh: json::Mesh| {
            let mut primitives = Vec::new();
            for (index, json) in mesh.primitives.into_iter().enumerate() {
                let Some(header) = PrimitiveHeader::new(file, json)? else {
                    continue;
                };
                let (triangles, decoded) = header.unpack(file)?;
                let mut draco_attributes = BTreeMap::new();
                if let Some(decoded) = decoded {
                    for id in decoded.attribute_ids() {
                        let values = decoded.values(file, id);
                        let elements = values.map(|(format, bytes)| Elements { format, bytes });
                        draco_attributes.insert(id, elements);
                    }
                }
                primitives.push(StoredPrimitive {
                    index,
                    triangles,
                    draco_attributes,
                });
            }
            Ok(primitives)
        })
    }
}

impl Elements {
    pub fn component(&self) -> json::accessor::ComponentType {
        self.format.component
    }

    /// Components in an element.
    pub fn width(&self) -> usize {
        self.format.width
    }

    pub fn element_bytes(&self) -> usize {
        self.format.bytes()
    }

    /// The least and the greatest of each component.
    pub fn bounds(&self) -> [Vec<f32>; 2] {
        let width = self.format.width;
        let (mut least, mut greatest) = (vec![f32::MAX; width], vec![f32::MIN; width]);
        let accessor = Accessor::packed(self.format, self.bytes.clone());
        for (n, number) in (0..width).cycle().zip(accessor.numbers()) {
            least[n] = least[n].min(number);
            greatest[n] = greatest[n].max(number);
        }
        [least, greatest]
    }
}
