//! Skinned meshes whose own node has moved since they were bound.
//!
//! In Maya that node moves the skinned surface once more. 3ds Max, MotionBuilder and Blender leave
//! the surface to its bones. If the node moves with the bones, Maya users switch its inheritance off
//! to the same end, and the file does not say whether they did.

use glam::{Affine3A, DAffine3, DVec3, Quat, Vec3};

use super::convert::{index, precise_matrix, precise_vector, rotation, vector};
use super::exporter::Exporter;
use super::property::stated;
use crate::error::Result;
use crate::import::message::quoted;
use crate::import::warnings::Warnings;
use crate::limits;
use crate::model::builder::ModelBuilder;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;
use crate::model::source::{CarriedJoint, Node, Skin};

/// Two placements of a mesh agree to this share of its size.
const SLACK: f64 = 1e-3;
/// A key that is this near to the rest pose does not move its node.
const STILL: f32 = 1e-5;

pub(super) struct MovedSkins<'a> {
    exporter: Exporter,
    /// For each node of the file, whether some take moves it within its parent.
    is_animated: Vec<bool>,
    warnings: &'a Warnings,
}

impl<'a> MovedSkins<'a> {
    pub fn new(scene: &ufbx::Scene, clips: &[Clip], warnings: &'a Warnings) -> Self {
        let mut is_animated = vec![false; scene.nodes.len()];
        for channel in clips.iter().flat_map(Clip::channels) {
            is_animated[channel.node] |= leaves_rest(channel, &scene.nodes[channel.node]);
        }
        Self {
            exporter: Exporter::of(scene),
            is_animated,
            warnings,
        }
    }

    /// Has the mesh's node carry the skin's joints, if the program that wrote the file would.
    pub fn carry(
        &self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        deformer: &ufbx::SkinDeformer,
        skin: &mut Skin,
        builder: &mut ModelBuilder,
    ) -> Result<()> {
        let clusters = (&deformer.clusters).into_iter();
        let bones =
            Vec::from_iter(clusters.filter_map(|one| Some((one, one.bone_node.as_deref()?))));
        let bind_of = |cluster: &ufbx::SkinCluster| {
            precise_matrix(&cluster.bind_to_world) * precise_matrix(&cluster.mesh_node_to_bone)
        };
        let Some(bind) = bones.first().map(|&(cluster, _)| bind_of(cluster)) else {
            return Ok(());
        };
        let extent = Extent::of(mesh);
        let rest = precise_matrix(&node.node_to_world);
        let is_displaced = !extent.agrees(bind, rest);
        let is_animated = lineage(node).any(|above| self.is_animated[index(above)]);
        if self.exporter == Exporter::OtherKnown || !(is_displaced || is_animated) {
            return Ok(());
        }
        // Of the nodes that may have moved the mesh, the topmost is above the most bones.
        let movers = lineage(node)
            .filter(|above| self.is_animated[index(above)] || (is_displaced && is_placed(above)));
        let mover = movers.last().map(index);
        let goes_with_mesh = |&(cluster, bone): &(&ufbx::SkinCluster, &ufbx::Node)| {
            let placed =
                precise_matrix(&bone.node_to_world) * precise_matrix(&cluster.mesh_node_to_bone);
            (is_displaced && extent.agrees(rest, placed))
                || lineage(bone).any(|above| Some(index(above)) == mover)
        };
        let is_shared = bones.iter().any(goes_with_mesh);
        let has_one_bind = bones
            .iter()
            .all(|&(one, _)| extent.agrees(bind, bind_of(one)));
        let warn = |fault| {
            let name = quoted(&node.element.name);
            (self.warnings).add_about(format_args!("the mesh of {name}"), fault);
        };
        let from_bind = bind.inverse().as_affine3a();
        match (self.exporter, is_shared) {
            (Exporter::Maya, false) if has_one_bind && from_bind.is_finite() => {
                warn(
                    "its node moves its skin on top of the bones, as in Maya; a game engine may ignore that node",
                );
                carry_joints(index(node), from_bind, deformer, skin, builder)?;
            }
            (Exporter::Unknown, true) => {}
            _ => warn(
                "its node has moved since it was bound, and its skin follows only the bones; Maya would move it by both, unless it inherits no transform",
            ),
        }
        Ok(())
    }
}

/// Gives each bone a child of the same name, which the mesh's node carries, and binds the skin to those.
fn carry_joints(
    carrier: usize,
    from_bind: Affine3A,
    deformer: &ufbx::SkinDeformer,
    skin: &mut Skin,
    builder: &mut ModelBuilder,
) -> Result<()> {
    for (joint, cluster) in skin.joints.iter_mut().zip(&deformer.clusters) {
        let Some(bone) = cluster.bone_node.as_deref() else {
            continue;
        };
        let node = builder.nodes.len();
        limits::check("nodes", node + 1, limits::NODES)?;
        builder.nodes.push(Node {
            name: bone.element.name.to_string(),
            parent: Some(joint.node),
            ..Node::default()
        });
        builder.carried_joints.push(CarriedJoint {
            node,
            carrier,
            from_bind,
        });
        joint.node = node;
    }
    Ok(())
}

/// A node, and those above it.
fn lineage(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Node> {
    std::iter::successors(Some(node), |node| node.parent.as_deref())
}

/// Whether the file moves, turns or scales a node at all. Where a group was at binding, it need not say.
fn is_placed(node: &ufbx::Node) -> bool {
    let neutral = [
        ("Lcl Translation", 0.0),
        ("Lcl Rotation", 0.0),
        ("Lcl Scaling", 1.0),
    ];
    neutral.into_iter().any(|(name, neutral)| {
        stated(&node.element, name).is_some_and(|value| value != DVec3::splat(neutral))
    })
}

fn leaves_rest(channel: &Channel, node: &ufbx::Node) -> bool {
    let rest = node.local_transform;
    let leaves = |rest: Vec3| {
        let slack = STILL * rest.length().max(1.0);
        let mut keys = channel.values.as_chunks().0.iter();
        keys.any(|&key| !rest.abs_diff_eq(Vec3::from_array(key), slack))
    };
    match channel.property {
        Property::Translation => leaves(vector(rest.translation)),
        Property::Scale => leaves(vector(rest.scale)),
        Property::Rotation => channel.values.as_chunks().0.iter().any(|&key| {
            let turn = rotation(rest.rotation).conjugate() * Quat::from_array(key);
            turn.xyz().length() > STILL
        }),
        _ => false,
    }
}

/// The box around a mesh's vertices.
struct Extent([DVec3; 2]);

impl Extent {
    fn of(mesh: &ufbx::Mesh) -> Self {
        let vertices = mesh.vertices.iter().copied().map(precise_vector);
        let empty = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        Self(vertices.fold(empty, |[min, max], one| [min.min(one), max.max(one)]))
    }

    /// Whether two transforms put it in the same place.
    fn agrees(&self, one: DAffine3, other: DAffine3) -> bool {
        let [min, max] = self.0;
        let slack = SLACK * one.transform_vector3(max - min).length();
        let corners = [min, min.with_x(max.x), min.with_y(max.y), min.with_z(max.z)];
        corners.into_iter().all(|corner| {
            (one.transform_point3(corner)).distance(other.transform_point3(corner)) <= slack
        })
    }
}
