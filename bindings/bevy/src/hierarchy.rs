//! Reads from Bevy's entities which meshes belong to a collider.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::collider::{Collider, Intangible};
use crate::morphs::Morphs;

/// A mesh of triangles that has loaded, with its skin.
pub(crate) struct Found<'a> {
    pub entity: Entity,
    pub asset: AssetId<Mesh>,
    pub mesh: &'a Mesh,
    pub skin: Option<(&'a SkinnedMesh, &'a SkinnedMeshInverseBindposes)>,
}

/// Disabling an entity takes away its own mesh, but not its place in the hierarchy.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    colliders: Query<'w, 's, (), (With<Collider>, Allow<Disabled>)>,
    intangibles: Query<'w, 's, (), (With<Intangible>, Allow<Disabled>)>,
    placed: Query<'w, 's, (), (With<GlobalTransform>, Allow<Disabled>)>,
    meshes: Query<'w, 's, (&'static Mesh3d, Option<&'static SkinnedMesh>)>,
    mesh_assets: Res<'w, Assets<Mesh>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    pub morphs: Morphs<'w, 's>,
    pub names: Query<'w, 's, &'static Name, Allow<Disabled>>,
    pub transforms: Query<'w, 's, &'static Transform, Allow<Disabled>>,
}

impl Hierarchy<'_, '_> {
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    /// Whether an entity has been despawned, or has no place that can be read.
    pub fn is_gone(&self, entity: Entity) -> bool {
        !self.placed.contains(entity)
    }

    /// The colliders above an entity, nearest first.
    pub fn carriers(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let above = self.parents.iter_ancestors(entity);
        above.filter(|&ancestor| self.colliders.contains(ancestor))
    }

    /// The meshes that make up a collider now, in the order of the hierarchy.
    pub fn meshes_of(&self, collider: Entity) -> Vec<Found<'_>> {
        let (mut found, mut ahead) = (Vec::new(), vec![collider]);
        while let Some(entity) = ahead.pop() {
            let is_another = entity != collider && self.colliders.contains(entity);
            if is_another || self.intangibles.contains(entity) {
                continue;
            }
            found.extend(self.mesh_on(entity));
            if let Ok(children) = self.children.get(entity) {
                ahead.extend(children.iter().rev());
            }
        }
        found
    }

    fn mesh_on(&self, entity: Entity) -> Option<Found<'_>> {
        use PrimitiveTopology::{TriangleList, TriangleStrip};

        let (handle, skin) = self.meshes.get(entity).ok()?;
        let mesh = self.mesh_assets.get(&handle.0)?;
        let skin = match skin {
            Some(skin) => Some((skin, self.bind_poses.get(&skin.inverse_bindposes)?)),
            None => None,
        };
        matches!(mesh.primitive_topology(), TriangleList | TriangleStrip).then_some(Found {
            entity,
            asset: handle.0.id(),
            mesh,
            skin,
        })
    }
}
