//! Meshes. Polygons become triangles, and a vertex is split where its corners differ in normal or
//! texture coordinates, as in glTF.

use glam::{DAffine3, DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::convert::{index, precise_matrix, precise_vector, vector};
use super::material::{Mapping, Materials};
use super::moved_skin::MovedSkins;
use super::shape::Shapes;
use super::skin::Weights;
use crate::error::Result;
use crate::import::message::{Within, quoted};
use crate::import::quota::Quota;
use crate::limits;
use crate::model::aabb::Aabb;
use crate::model::builder::ModelBuilder;
use crate::model::source::{Binding, Displacement, MeshSource, Primitive};

/// To cut a polygon into triangles can take time with the square of its corners.
const MOST_CORNERS: usize = 16_384;
/// A position, a normal, texture coordinates and the index in the file.
const VERTEX_BYTES: usize = 2 * size_of::<Vec3>() + size_of::<Vec2>() + size_of::<u32>();

pub(super) fn read_all<'a>(
    scene: &'a ufbx::Scene,
    shapes: &Shapes,
    moved_skins: &MovedSkins,
    materials: &mut Materials<'a>,
    quota: &Quota,
    builder: &mut ModelBuilder,
) -> Result<()> {
    let nodes = (&scene.nodes).into_iter();
    let placed = nodes.filter_map(|node| Some((node, node.mesh.as_deref()?)));
    let placed: Vec<_> = placed.filter(|(_, mesh)| mesh.num_triangles > 0).collect();
    let triangles = placed.iter().map(|(_, mesh)| mesh.num_triangles);
    limits::check(
        "triangles",
        triangles.fold(0, usize::saturating_add),
        limits::TRIANGLES,
    )?;

    let mut joints = 0;
    for (node, mesh) in placed {
        // Each instance of a mesh is read anew.
        quota.spend(
            mesh.num_indices + mesh.num_vertices + mesh.material_parts.len(),
            size_of::<u32>(),
        )?;
        let centre = far_centre(mesh);
        let from_centre = DAffine3::from_translation(centre);
        let mut binding = Binding::Rigid(precise_matrix(&node.geometry_to_node) * from_centre);
        if let Some(weights) = Weights::of(mesh) {
            let mut skin = weights.skin(node, mesh.num_vertices, from_centre);
            joints += skin.joints.len();
            limits::check("joints", joints, limits::JOINTS)?;
            moved_skins.carry(node, mesh, weights.deformer, &mut skin, builder)?;
            binding = Binding::Skin(builder.skins.len());
            builder.skins.push(skin);
        }
        let primitives = primitives(node, mesh, centre, shapes, materials, quota);
        builder.meshes.push(MeshSource {
            node: index(node),
            binding,
            morph_weights: shapes.default_weights(index(node)),
            primitives: primitives
                .within(format_args!("the mesh of {}", quoted(&node.element.name)))?,
        });
    }
    Ok(())
}

/// What its positions are taken from before f32 rounds them: its centre if that is far, or else zero.
fn far_centre(mesh: &ufbx::Mesh) -> DVec3 {
    let corners = mesh.vertex_indices.iter();
    let bounds = Aabb::around(corners.map(|&corner| vector(mesh.vertices[corner as usize])));
    bounds.far_centre().unwrap_or_default().as_dvec3()
}

/// One for each material.
fn primitives<'a>(
    node: &'a ufbx::Node,
    mesh: &ufbx::Mesh,
    centre: DVec3,
    shapes: &Shapes,
    materials: &mut Materials<'a>,
    quota: &Quota,
) -> Result<Vec<Primitive>> {
    limits::check(
        "corners of a polygon",
        mesh.max_face_triangles + 2,
        MOST_CORNERS,
    )?;
    let displacements = shapes.displacements(index(node), quota)?;
    let weights = Weights::of(mesh);
    let mut primitives = Vec::new();
    for part in mesh
        .material_parts
        .iter()
        .filter(|part| part.num_triangles > 0)
    {
        let material = node.materials.get(part.index as usize);
        let material = material.map(|material| materials.find_or_read(material));
        let mapping = material.and_then(|material| material.mapping);
        let (mut primitive, origins) = triangulate(mesh, centre, part, mapping, quota)?;
        primitive.material = material.map(|material| material.index);
        if let Some(weights) = &weights {
            primitive.weights = weights.padded(&origins, quota)?;
        }
        for (vertex, &origin) in (0..).zip(&origins) {
            let first = displacements.partition_point(|moved| moved.vertex < origin);
            let end = displacements.partition_point(|moved| moved.vertex <= origin);
            quota.spend(end - first, size_of::<Displacement>())?;
            let own = displacements[first..end]
                .iter()
                .map(|&moved| Displacement { vertex, ..moved });
            primitive.displacements.extend(own);
        }
        primitives.push(primitive);
    }
    Ok(primitives)
}

/// Also gives each new vertex's index in the file. ufbx has checked those indices.
fn triangulate(
    mesh: &ufbx::Mesh,
    centre: DVec3,
    part: &ufbx::MeshPart,
    mapping: Option<Mapping>,
    quota: &Quota,
) -> Result<(Primitive, Vec<u32>)> {
    let uv_at = mapping.unwrap_or_default().on(mesh);
    let normal_at = |corner: usize| {
        let normals = &mesh.vertex_normal;
        normals
            .values
            .get(*normals.indices.get(corner)? as usize)
            .copied()
    };
    quota.spend(part.num_triangles, size_of::<[u32; 3]>())?;
    let mut primitive = Primitive::default();
    let (mut origins, mut known, mut corners) = (Vec::new(), FxHashMap::default(), Vec::new());
    for &face in part
        .face_indices
        .iter()
        .filter_map(|&face| mesh.faces.get(face as usize))
    {
        corners.resize(3 * face.num_indices as usize, 0);
        let triangles = match face.num_indices {
            ..3 => 0,
            _ => ufbx::triangulate_face(&mut corners, mesh, face) as usize,
        };
        let before = origins.len();
        for triangle in &corners.as_chunks::<3>().0[..triangles] {
            let vertices = triangle.map(|corner| {
                let origin = mesh.vertex_indices[corner as usize];
                let normal = normal_at(corner as usize).map_or(Vec3::ZERO, vector);
                let uv = uv_at(corner as usize);
                let looks = [normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
                *known.entry((origin, looks)).or_insert_with(|| {
                    primitive
                        .positions
                        .push((precise_vector(mesh.vertices[origin as usize]) - centre).as_vec3());
                    primitive.normals.push(normal);
                    primitive.uvs.push(uv);
                    origins.push(origin);
                    origins.len() as u32 - 1
                })
            });
            primitive.triangles.push(vertices);
        }
        quota.spend(origins.len() - before, VERTEX_BYTES)?;
    }
    Ok((primitive, origins))
}
