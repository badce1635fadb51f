//! Reads from Bevy's entities which meshes belong to a collider.

use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::collider::{Collider, Intangible};

/// A mesh of triangles that has loaded, with its skin.
pub(crate) struct Found<'a> {
    pub entity: Entity,
    pub asset: AssetId<Mesh>,
    pub mesh: &'a Mesh,
    pub skin: Option<(&'a SkinnedMesh, &'a SkinnedMeshInverseBindposes)>,
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    colliders: Query<'w, 's, (), With<Collider>>,
    intangibles: Query<'w, 's, (), With<Intangible>>,
    meshes: Query<'w, 's, (&'static Mesh3d, Option<&'static SkinnedMesh>)>,
    mesh_assets: Res<'w, Assets<Mesh>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    pub names: Query<'w, 's, &'static Name>,
    pub transforms: Query<'w, 's, &'static Transform>,
}

impl Hierarchy<'_, '_> {
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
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
