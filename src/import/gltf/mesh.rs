//! Meshes and skins. Everything is counted against the limits before any vertex is read.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Affine3A, Mat4};
use gltf::json;

use super::file::File;
use super::material::Materials;
use super::node::MeshUse;
use super::primitive::PrimitiveHeader;
use crate::error::{Result, require};
use crate::import::message::Within;
use crate::limits;
use crate::model::builder::ModelBuilder;
use crate::model::source::{Binding, Joint, MeshSource, Primitive, Skin};

/// A mesh of the file, and the nodes that show it.
struct MeshHeader<'a> {
    /// Those with triangles, each with its index in the file's mesh.
    headers: Vec<(usize, PrimitiveHeader)>,
    target_count: usize,
    morph_weights: Option<Vec<f32>>,
    mesh_uses: Vec<&'a MeshUse<'a>>,
}

/// Adds one mesh for each instance of each use, and the skins that they use.
pub(super) fn read_all(
    file: File,
    mesh_uses: &[MeshUse],
    materials: &mut Materials,
    builder: &mut ModelBuilder,
) -> Result<()> {
    require!(
        file.document.meshes.len() > 0,
        "the model has no triangles: the file holds no meshes"
    );
    let mut meshes = BTreeMap::new();
    for mesh_use in mesh_uses {
        let mesh = match meshes.entry(mesh_use.mesh) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let list = &file.document.meshes;
                new.insert(list.read(mesh_use.mesh, |json| MeshHeader::new(file, json))?)
            }
        };
        if mesh_use.instances.count() > 0 {
            mesh.mesh_uses.push(mesh_use);
        }
    }
    meshes.retain(|_, mesh| !mesh.headers.is_empty() && !mesh.mesh_uses.is_empty());
    require!(
        mesh_uses.is_empty() || !meshes.is_empty(),
        "the model has no triangles: its meshes hold only points, lines or nothing"
    );
    split_shared_vertices(&mut meshes);
    check_limits(&meshes)?;

    let mut skins = Skins::default();
    for (index, mesh) in meshes {
        let primitives = mesh.read_primitives(file, materials);
        let primitives = primitives.within(format_args!("mesh {index}"))?;
        mesh.place(file, primitives, &mut skins, &mut builder.meshes)?;
    }
    builder.meshes.sort_by_key(|source| source.node);
    builder.skins = skins.skins;
    Ok(())
}

/// Where primitives share their vertices, as those of a VRM do, each keeps only those that it uses.
/// Otherwise each would have a copy of them all, with every morph target.
fn split_shared_vertices(meshes: &mut BTreeMap<usize, MeshHeader>) {
    let mut users = BTreeMap::new();
    for (_, header) in meshes.values().flat_map(|mesh| &mesh.headers) {
        *users.entry(header.positions.value()).or_insert(0) += 1;
    }
    for (_, header) in meshes.values_mut().flat_map(|mesh| &mut mesh.headers) {
        if users[&header.positions.value()] > 1 {
            header.keep_only_used_vertices();
        }
    }
}

fn check_limits(meshes: &BTreeMap<usize, MeshHeader>) -> Result<()> {
    let total = |of_one: fn(&PrimitiveHeader) -> usize| {
        saturating_sum(meshes.values().map(|mesh| {
            let headers = mesh.headers.iter().map(|(_, header)| of_one(header));
            saturating_sum(headers).saturating_mul(mesh.copies())
        }))
    };
    let triangles = total(|one| one.triangles);
    let vertices = total(|one| one.vertices);
    limits::check("triangles", triangles, limits::TRIANGLES)?;
    limits::check("vertices", vertices, limits::VERTICES)?;
    let mesh_uses = meshes.values().flat_map(|mesh| &mesh.mesh_uses);
    let rigid = mesh_uses.filter(|mesh_use| mesh_use.skin.is_none());
    let rigid = saturating_sum(rigid.map(|mesh_use| mesh_use.instances.count()));
    limits::check("rigid meshes and instances", rigid, limits::JOINTS)
}

fn saturating_sum(counts: impl Iterator<Item = usize>) -> usize {
    counts.fold(0, usize::saturating_add)
}

impl MeshHeader<'_> {
    fn new(file: File, mesh: json::Mesh) -> Result<Self> {
        let targets = mesh.primitives.iter().flat_map(|part| &part.targets);
        let target_count = targets.map(Vec::len).max().unwrap_or(0);
        let mut headers = Vec::new();
        for (index, primitive) in mesh.primitives.into_iter().enumerate() {
            let header =
                PrimitiveHeader::new(file, primitive).within(format_args!("primitive {index}"))?;
            headers.extend(header.map(|header| (index, header)));
        }

        Ok(Self {
            headers,
            target_count,
            morph_weights: mesh.weights,
            mesh_uses: Vec::new(),
        })
    }

    fn copies(&self) -> usize {
        saturating_sum((self.mesh_uses.iter()).map(|mesh_use| mesh_use.instances.count()))
    }

    fn read_primitives(&self, file: File, materials: &mut Materials) -> Result<Vec<Primitive>> {
        let is_skinned = (self.mesh_uses.iter()).any(|mesh_use| mesh_use.skin.is_some());
        let read = |(index, header): &(usize, PrimitiveHeader)| {
            let primitive = header.read(file, is_skinned, materials);
            primitive.within(format_args!("primitive {index}"))
        };
        self.headers.iter().map(read).collect()
    }

    fn place(
        &self,
        file: File,
        primitives: Vec<Primitive>,
        skins: &mut Skins,
        sources: &mut Vec<MeshSource>,
    ) -> Result<()> {
        let copies = self.copies();
        (file.quota).spend(copies - 1, primitives.iter().map(memory_of).sum())?;
        (file.quota).spend(copies, self.target_count * size_of::<f32>())?;
        // The last copy is the original, so a mesh that is placed once is never cloned.
        let mut copies = std::iter::repeat_n(primitives, copies);
        for mesh_use in &self.mesh_uses {
            let mut add_instances = || {
                let morph_weights = self.default_weights(mesh_use)?;
                for (instance, primitives) in (0..mesh_use.instances.count()).zip(&mut copies) {
                    let binding = match mesh_use.skin {
                        Some(skin) => Binding::Skin(skins.find_or_read(file, skin)?),
                        None => {
                            Binding::Rigid(mesh_use.instances.transform(instance)?.as_daffine3())
                        }
                    };
                    sources.push(MeshSource {
                        node: mesh_use.node,
                        binding,
                        morph_weights: morph_weights.clone(),
                        primitives,
                    });
                }
                Result::<()>::Ok(())
            };
            add_instances().within(format_args!("node {}", mesh_use.node))?;
        }
        Ok(())
    }

    fn default_weights(&self, mesh_use: &MeshUse) -> Result<Vec<f32>> {
        let given = (mesh_use.morph_weights.as_ref()).or(self.morph_weights.as_ref());
        let given = given.map_or(&[][..], Vec::as_slice);
        let targets = self.target_count;
        if given.len() == targets {
            return Ok(given.to_vec());
        }
        require!(
            targets == 0 || given.iter().all(|&weight| weight == 0.0),
            "there are {} default weights for {targets} morph targets",
            given.len()
        );
        Ok(vec![0.0; targets])
    }
}

fn memory_of(primitive: &Primitive) -> usize {
    size_of::<Primitive>()
        + size_of_val(&*primitive.positions)
        + size_of_val(&*primitive.normals)
        + size_of_val(&*primitive.uvs)
        + size_of_val(&*primitive.colours)
        + size_of_val(&*primitive.triangles)
        + size_of_val(&*primitive.weights)
        + size_of_val(&*primitive.displacements)
}

/// The skins in use.
#[derive(Default)]
struct Skins {
    skins: Vec<Skin>,
    by_file_index: BTreeMap<usize, usize>,
    joint_count: usize,
}

impl Skins {
    fn find_or_read(&mut self, file: File, index: usize) -> Result<usize> {
        if let Some(&known) = self.by_file_index.get(&index) {
            return Ok(known);
        }
        let skin = file.document.skins.read(index, |skin: json::Skin| {
            self.joint_count += skin.joints.len();
            limits::check("joints", self.joint_count, limits::JOINTS)?;
            read_skin(file, &skin)
        })?;
        self.by_file_index.insert(index, self.skins.len());
        self.skins.push(skin);
        Ok(self.skins.len() - 1)
    }
}

pub(super) fn read_skin(file: File, skin: &json::Skin) -> Result<Skin> {
    let matrices = skin.inverse_bind_matrices.map(|index| {
        let matrices = file.accessors.get(index)?;
        matrices.check_width(16)?;
        let count = matrices.count;
        let joints = skin.joints.len();
        require!(count >= joints, "there are {count} for {joints} joints");
        Ok(matrices)
    });
    let matrices = matrices.transpose().within("inverseBindMatrices")?;
    let joints = skin.joints.iter().enumerate().map(|(joint, node)| {
        let inverse_bind = matrices.map_or(Affine3A::IDENTITY, |matrices| {
            Affine3A::from_mat4(Mat4::from_cols_array(&matrices.floats(joint)))
        });
        Joint::new(node.value(), inverse_bind.as_daffine3())
    });
    Ok(Skin {
        joints: joints.collect(),
    })
}
