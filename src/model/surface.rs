//! All of a model's meshes as one checked list of vertices and triangles.
//!
//! Rigid and skinned meshes take the same form here: a rigid mesh is skinned to one joint.

use std::ops::Range;

use glam::{Affine3A, DAffine3, Vec2, Vec3};

use super::appearance::{Paint, Submesh};
use super::far::recentre;
use super::source::{Binding, Joint, MeshSource, Primitive, Skin};
use crate::error::Result;
use crate::limits;

/// A model's geometry in its bind pose. Vertices keep the order of the source.
#[derive(Debug, Default)]
pub struct Surface {
    /// Each vertex's bind position. Those of a far mesh are taken from a point near it, as its joints know.
    pub positions: Vec<Vec3>,
    /// Each vertex's bind normal, or zero if the source has none.
    pub normals: Vec<Vec3>,
    /// Each vertex's texture coordinates and colour.
    pub paints: Vec<Paint>,
    /// Vertex indices, counter-clockwise from outside in the rest pose.
    pub triangles: Vec<[u32; 3]>,
    /// The meshes, which share no vertex.
    pub meshes: Vec<Mesh>,
    /// The joints of its skins and its rigid meshes. Those that influences refer to come first.
    pub joints: Vec<Joint>,
    moving_joint_count: usize,
    /// The default weight of every morph target, mesh by mesh.
    pub morph_weights: Vec<f32>,
    pub(crate) influences: Vec<Influence>,
    /// Each vertex's part of `influences`. Neighbours with equal influences share theirs.
    pub(crate) influence_ranges: Vec<Range<u32>>,
    pub(crate) morphs: Vec<Morph>,
    /// Each vertex's part of `morphs`.
    pub(crate) morph_ranges: Vec<Range<u32>>,
}

/// One mesh of a [`Surface`].
#[derive(Debug)]
pub struct Mesh {
    /// The node that names it.
    pub node: usize,
    /// Whether it follows a skin, and not just its node.
    pub is_skinned: bool,
    /// Its part of the surface's vertices.
    pub vertices: Range<usize>,
    /// Its part of the surface's triangles.
    pub triangles: Range<usize>,
    /// Its part of the surface's morph weights.
    pub morph_targets: Range<usize>,
    /// Its triangles, by material.
    pub submeshes: Vec<Submesh>,
}

/// A joint's share in a vertex. A vertex's shares are positive, sum to one, and are sorted by joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// An index into [`Surface::joints`].
    pub joint: u32,
    /// The share.
    pub weight: f32,
}

/// How a morph target at weight 1 moves a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Morph {
    /// An index into the morph weights.
    pub target: u32,
    /// What it adds to the bind position.
    pub position: Vec3,
    /// What it adds to the bind normal.
    pub normal: Vec3,
}

impl Surface {
    /// Whether any of its meshes follows a skin.
    pub(crate) fn is_skinned(&self) -> bool {
        self.meshes.iter().any(|mesh| mesh.is_skinned)
    }

    /// The skins and meshes have passed `check_meshes`. `rest` holds each node's transform in model space.
    pub(super) fn new(
        mut skins: Vec<Skin>,
        mut meshes: Vec<MeshSource>,
        rest: &[Affine3A],
    ) -> Result<Self> {
        let mut surface = Self::default();
        let origins = recentre(&mut skins, &mut meshes);
        let skins: Vec<_> = skins
            .iter()
            .map(|skin| surface.add_joints(&skin.joints))
            .collect();
        for (mesh, origin) in meshes.into_iter().zip(origins) {
            surface.add_mesh(mesh, &skins, origin, rest)?;
        }
        surface.put_moving_joints_first();
        Ok(surface)
    }

    /// The joints that move any vertex. They alone get a matrix in a pose's palette.
    pub fn moving_joints(&self) -> &[Joint] {
        &self.joints[..self.moving_joint_count]
    }

    /// Skins list a rig's controls too, and often the whole rig for each mesh. The moving joints keep
    /// their order, which decides between equal weights.
    fn put_moving_joints_first(&mut self) {
        let mut is_moving = vec![false; self.joints.len()];
        for influence in &self.influences {
            is_moving[influence.joint as usize] = true;
        }
        let (moving, idle): (Vec<_>, Vec<_>) =
            (0..self.joints.len()).partition(|&joint| is_moving[joint]);
        let mut new_indices = vec![0; self.joints.len()];
        for (new_index, &joint) in (0..).zip(&moving) {
            new_indices[joint] = new_index;
        }
        for influence in &mut self.influences {
            influence.joint = new_indices[influence.joint as usize];
        }
        self.moving_joint_count = moving.len();
        self.joints = Vec::from_iter(moving.iter().chain(&idle).map(|&joint| self.joints[joint]));
    }

    /// The joints that move a vertex.
    pub fn influences_of(&self, vertex: usize) -> &[Influence] {
        let range = &self.influence_ranges[vertex];
        &self.influences[range.start as usize..range.end as usize]
    }

    /// The morph targets that move a vertex.
    pub fn morphs_of(&self, vertex: usize) -> &[Morph] {
        let range = &self.morph_ranges[vertex];
        &self.morphs[range.start as usize..range.end as usize]
    }

    fn add_joints(&mut self, joints: &[Joint]) -> Range<u32> {
        let first = self.joints.len() as u32;
        self.joints.extend(joints);
        first..self.joints.len() as u32
    }

    fn add_mesh(
        &mut self,
        mesh: MeshSource,
        skins: &[Range<u32>],
        origin: Vec3,
        rest: &[Affine3A],
    ) -> Result<()> {
        let (first_vertex, first_triangle) = (self.positions.len(), self.triangles.len());
        let first_target = self.morph_weights.len();
        self.morph_weights.extend(&mesh.morph_weights);
        let morph_targets = first_target..self.morph_weights.len();

        let (skin, inverse_bind) = match mesh.binding {
            Binding::Rigid(instance) => (None, instance),
            Binding::Skin(skin) => (Some(&skins[skin]), DAffine3::IDENTITY),
        };
        let mut own_joint = None;
        let mut submeshes = Vec::new();
        for primitive in mesh.primitives {
            match skin.filter(|_| !primitive.weights.is_empty()) {
                Some(skin) => self.add_weights(&primitive, skin),
                None => {
                    let joint = Joint::new(mesh.node, inverse_bind).with_origin(origin);
                    let joint = *own_joint.get_or_insert_with(|| self.add_joints(&[joint]).start);
                    for _ in &primitive.positions {
                        self.add_influences(&[Influence { joint, weight: 1.0 }]);
                    }
                }
            }
            submeshes.push(self.add_primitive(primitive, &morph_targets)?);
        }
        let mesh = Mesh {
            node: mesh.node,
            is_skinned: skin.is_some(),
            vertices: first_vertex..self.positions.len(),
            triangles: first_triangle..self.triangles.len(),
            morph_targets,
            submeshes,
        };
        self.unmirror(&mesh, rest);
        self.meshes.push(mesh);
        Ok(())
    }

    fn add_weights(&mut self, primitive: &Primitive, skin: &Range<u32>) {
        let (vertices, weights) = (primitive.positions.len(), primitive.weights.len());
        let mut influences = Vec::new();
        for weights in primitive.weights.chunks(weights / vertices) {
            normalise_weights(weights, skin, &mut influences);
            self.add_influences(&influences);
        }
    }

    /// Gives the next vertex its influences.
    fn add_influences(&mut self, influences: &[Influence]) {
        let previous = self.influence_ranges.len().checked_sub(1);
        let range = match previous.filter(|&vertex| self.influences_of(vertex) == influences) {
            Some(vertex) => self.influence_ranges[vertex].clone(),
            None => {
                let first = self.influences.len() as u32;
                self.influences.extend(influences);
                first..self.influences.len() as u32
            }
        };
        self.influence_ranges.push(range);
    }

    fn add_primitive(
        &mut self,
        mut primitive: Primitive,
        targets: &Range<usize>,
    ) -> Result<Submesh> {
        let first_vertex = self.positions.len();
        self.add_morphs(&mut primitive, targets);
        for (vertex, &position) in primitive.positions.iter().enumerate() {
            let terms = self.influences_of(first_vertex + vertex).len()
                + self.morphs_of(first_vertex + vertex).len();
            limits::check(
                "weights and morph targets on a vertex",
                terms,
                limits::TERMS_PER_VERTEX,
            )?;
            self.positions.push(position);
            // Bad normals and texture coordinates change no geometry, so they do not stop the load.
            let normal = primitive.normals.get(vertex).copied().unwrap_or_default();
            self.normals.push(normal.normalize_or_zero());
            let uv = primitive.uvs.get(vertex).filter(|uv| uv.is_finite());
            self.paints.push(Paint {
                uv: uv.copied().unwrap_or(Vec2::ZERO),
                colour: primitive
                    .colours
                    .get(vertex)
                    .copied()
                    .unwrap_or([u8::MAX; 4]),
            });
        }
        let first_triangle = self.triangles.len();
        for corners in primitive.triangles {
            self.triangles
                .push(corners.map(|index| index + first_vertex as u32));
        }
        Ok(Submesh {
            triangles: first_triangle..self.triangles.len(),
            material: primitive.material,
        })
    }

    fn add_morphs(&mut self, primitive: &mut Primitive, targets: &Range<usize>) {
        primitive
            .displacements
            .sort_by_key(|moved| (moved.vertex, moved.target));
        let mut displacements = primitive.displacements.iter().peekable();
        for vertex in 0..primitive.positions.len() as u32 {
            let first = self.morphs.len() as u32;
            while let Some(moved) = displacements.next_if(|moved| moved.vertex == vertex) {
                self.morphs.push(Morph {
                    target: targets.start as u32 + moved.target,
                    position: moved.position,
                    normal: if moved.normal.is_finite() {
                        moved.normal
                    } else {
                        Vec3::ZERO
                    },
                });
            }
            self.morph_ranges.push(first..self.morphs.len() as u32);
        }
    }

    /// A mirroring transform turns triangles inside out, so glTF reverses such a mesh's winding.
    fn unmirror(&mut self, mesh: &Mesh, rest: &[Affine3A]) {
        let is_mirrored = |influence: &Influence| {
            let Joint {
                node, inverse_bind, ..
            } = self.joints[influence.joint as usize];
            (rest[node].matrix3 * inverse_bind.matrix3).determinant() < 0.0
        };
        if (mesh.vertices.clone()).all(|vertex| self.influences_of(vertex).iter().all(is_mirrored))
        {
            for corners in &mut self.triangles[mesh.triangles.clone()] {
                corners.swap(1, 2);
            }
        }
    }
}

/// Turns a vertex's weights, as files give them, into influences.
fn normalise_weights(weights: &[(u32, f32)], skin: &Range<u32>, influences: &mut Vec<Influence>) {
    influences.clear();
    for &(joint, weight) in weights {
        if weight > 0.0 {
            influences.push(Influence {
                joint: skin.start + joint,
                weight,
            });
        }
    }
    if influences.is_empty() {
        // Viewers give a vertex without weight to its first joint.
        let first = weights
            .first()
            .filter(|(joint, _)| (*joint as usize) < skin.len());
        let joint = skin.start + first.map_or(0, |(joint, _)| *joint);
        influences.push(Influence { joint, weight: 1.0 });
    }
    let total: f64 = influences
        .iter()
        .map(|influence| f64::from(influence.weight))
        .sum();
    for influence in influences.iter_mut() {
        influence.weight = (f64::from(influence.weight) / total) as f32;
    }
    influences.sort_by_key(|influence| influence.joint);
    influences.dedup_by(|repeat, kept| {
        let is_repeat = repeat.joint == kept.joint;
        if is_repeat {
            kept.weight += repeat.weight;
        }
        is_repeat
    });
}
