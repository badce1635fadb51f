//! The one way to make a model, for engines and for the importers.

use std::fmt;
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3A};

use super::appearance::Appearance;
use super::bounds::MeshBounds;
use super::bvh::Bvh;
use super::clip::Clip;
use super::constraint::Constraint;
use super::far_pose::NearRest;
use super::inside::Enclosure;
use super::keys::Keys;
use super::mesh_input::MeshInput;
use super::pose::Pose;
use super::rig::Rig;
use super::skeleton::Skeleton;
use super::source::{Binding, CarriedJoint, Joint, Local, MeshSource, Node, Skin, Trs};
use super::source_triangles::SourceTriangles;
use super::surface::Surface;
use super::{Body, Model, ModelData, check, matrix};
use crate::error::{Result, require};
use crate::report::next_serial;

/// Builds a [`Model`] without a file. Pose its actors with its clips, or with
/// [`Actors::set_joints`](crate::Actors::set_joints).
///
/// ```
/// # use occlide::{MeshInput, ModelBuilder};
/// # const IDENTITY: [f32; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let mut builder = ModelBuilder::new("flag");
/// let pole = builder.add_node("pole", IDENTITY);
/// builder.add_mesh(pole, &MeshInput::new(&corners, &[0, 1, 2]))?;
/// assert_eq!(builder.build()?.triangle_count(), 1);
/// # Ok::<(), occlide::Error>(())
/// ```
#[derive(Default)]
pub struct ModelBuilder {
    name: String,
    pub(crate) nodes: Vec<Node>,
    /// For each node from `add_node`. Together they make the skin of the meshes from `add_mesh`.
    inverse_binds: Vec<[f32; 16]>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) meshes: Vec<MeshSource>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) carried_joints: Vec<CarriedJoint>,
    pub(crate) constraints: Vec<Constraint>,
    /// The nodes that springs swing, with all below them.
    pub(crate) spring_roots: Vec<usize>,
    pub(crate) rig: Rig,
    /// Whether its file has meshes, even if they were not read.
    #[cfg(feature = "gltf")]
    pub(crate) file_has_meshes: bool,
    pub(crate) appearance: Appearance,
    pub(crate) warnings: Vec<String>,
    pub(crate) files: Vec<PathBuf>,
}

impl fmt::Debug for ModelBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("ModelBuilder"))
            .field("name", &self.name)
            .field("nodes", &self.nodes.len())
            .field("meshes", &self.meshes.len())
            .finish_non_exhaustive()
    }
}

impl ModelBuilder {
    /// The name appears in errors and debug labels.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Adds a joint, or a node for a rigid mesh, and returns its index. They count from 0.
    ///
    /// `inverse_bind` is column-major, from bind space to the node's space. The node has no parent,
    /// and rests in the bind pose.
    pub fn add_node(&mut self, name: &str, inverse_bind: [f32; 16]) -> usize {
        self.inverse_binds.push(inverse_bind);
        self.nodes.push(Node {
            name: name.into(),
            ..Node::default()
        });
        self.nodes.len() - 1
    }

    /// Makes a node's rest pose and keys relative to another node, or to the model.
    pub fn set_parent(&mut self, node: usize, parent: Option<usize>) -> Result<()> {
        parent.map(|parent| self.node(parent)).transpose()?;
        self.node(node)?.parent = parent;
        Ok(())
    }

    /// Says how a node stands, relative to its parent, where no clip moves it. The rotation is a
    /// quaternion `[x, y, z, w]`.
    pub fn set_rest(
        &mut self,
        node: usize,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: [f32; 3],
    ) -> Result<()> {
        let mut numbers = translation.iter().chain(&rotation).chain(&scale);
        require!(
            numbers.all(|number| number.is_finite()),
            "the rest pose of node {node} is not finite"
        );
        self.node(node)?.rest = Some(Local::Trs(Trs {
            translation: translation.into(),
            rotation: Quat::from_array(rotation),
            scale: scale.into(),
        }));
        Ok(())
    }

    /// Copies a mesh into the model and returns its index. They count from 0.
    ///
    /// A mesh without weights follows `node`; one with weights only takes its name from it.
    pub fn add_mesh(&mut self, node: usize, mesh: &MeshInput) -> Result<usize> {
        self.node(node)?;
        let inverse_bind = Affine3A::from_mat4(Mat4::from_cols_array(&self.inverse_binds[node]));
        self.meshes.push(mesh.to_source(node, inverse_bind)?);
        Ok(self.meshes.len() - 1)
    }

    /// Copies a clip into the model and returns its index. They count from 0.
    pub fn add_clip(&mut self, name: &str, keys: &[Keys]) -> Result<usize> {
        let channels = keys.iter().map(|keys| keys.to_channel());
        self.clips.push(Clip::new(name.into(), channels.collect())?);
        Ok(self.clips.len() - 1)
    }

    /// Checks every index and number, and clusters the triangles.
    pub fn build(mut self) -> Result<Model> {
        self.bind_own_nodes()?;
        let skeleton = self.take_skeleton()?;
        check::check_meshes(&self.skins, &self.meshes, &skeleton.names)?;
        self.check_clips(&skeleton)?;
        let mut rest = Pose::default();
        skeleton.pose(None, &mut rest.nodes);
        let surface = Surface::new(self.skins, self.meshes, &rest.nodes)?;
        let bounds_of = |mesh| MeshBounds::new(&surface, mesh);
        let mesh_bounds: Vec<_> = surface.meshes.iter().map(bounds_of).collect();
        let rest = NearRest::new(&skeleton, &surface, &mesh_bounds, rest);
        self.warnings.extend(rest.stray_mesh.map(|mesh| {
            let name = &skeleton.names[surface.meshes[mesh].node];
            format!("its mesh {name:?} lies so far from the rest that small gaps beside it count as touches; make it a model of its own")
        }));

        let by_position = surface.weld_by_position();
        let triangles = surface.welded_triangles(&surface.weld_by_motion(&by_position));
        let enclosure = Enclosure::new(&surface, &triangles, &rest.palette);
        let bvh = Bvh::new(&surface, &triangles, &enclosure, &rest.palette);
        let body = Body {
            source_triangles: SourceTriangles::new(&bvh),
            bvh,
            pieces: surface.pieces(&by_position, &skeleton),
            mesh_bounds,
            rest_size: (2.0 * rest.bounds.half_size()).max(Vec3A::ZERO),
            far_mesh: rest.far_mesh,
            far_distance: surface.far_distance(&rest.palette, rest.bounds),
            skeleton,
            surface,
            appearance: self.appearance,
            serial: next_serial(),
            files: self.files,
            name: self.name,
            rig: self.rig,
        };
        let data = ModelData {
            body: Arc::new(body),
            clips: self.clips,
            warnings: self.warnings,
        };
        Ok(Model {
            data: Arc::new(data),
        })
    }

    /// Checks the nodes, and the rig that refers to them.
    pub(crate) fn take_skeleton(&mut self) -> Result<Skeleton> {
        let carried_joints = take(&mut self.carried_joints);
        let skeleton = Skeleton::new(&take(&mut self.nodes), &self.constraints, carried_joints)?;
        let nodes = skeleton.names.len();
        if skeleton.constraints.len() < self.constraints.len() {
            (self.warnings)
                .push("left out node constraints that follow each other in a ring".into());
        }
        if let Some(humanoid) = &mut self.rig.humanoid {
            humanoid.bones.retain(|_, node| *node < nodes);
        }
        self.rig.expression_nodes.retain(|_, node| *node < nodes);
        self.rig.on_springs = skeleton.branches(&self.spring_roots);
        if !self.meshes.is_empty() && self.rig.on_springs.contains(&true) {
            let warning = "its spring bones are not simulated, so hair and clothes on them stay stiff; a scan marks their clashes";
            self.warnings.push(warning.into());
        }
        Ok(skeleton)
    }

    pub(crate) fn check_clips(&self, skeleton: &Skeleton) -> Result<()> {
        check::check_clips(&self.clips, &self.meshes, skeleton.names.len())
    }

    fn node(&mut self, index: usize) -> Result<&mut Node> {
        require!(index < self.nodes.len(), "node {index} has not been added");
        Ok(&mut self.nodes[index])
    }

    /// Gives the nodes from `add_node` their skin, and the bind pose as their rest if they have none.
    fn bind_own_nodes(&mut self) -> Result<()> {
        let joint = |(node, columns)| {
            let inverse_bind =
                matrix::affine(columns, || format!("the bind matrix of node {node}"))?;
            Ok(Joint::new(node, inverse_bind.as_daffine3()))
        };
        let joints: Vec<_> = self
            .inverse_binds
            .iter()
            .enumerate()
            .map(joint)
            .collect::<Result<_>>()?;
        for (node, joint) in self.nodes.iter_mut().zip(&joints) {
            let into_parent = node
                .parent
                .map_or(Affine3A::IDENTITY, |parent| joints[parent].inverse_bind);
            node.rest
                .get_or_insert(Local::Matrix(into_parent * joint.inverse_bind.inverse()));
        }
        let is_skinned = |mesh: &MeshSource| matches!(mesh.binding, Binding::Skin(_));
        if !joints.is_empty() && self.meshes.iter().any(is_skinned) {
            self.skins.push(Skin { joints });
        }
        Ok(())
    }
}
