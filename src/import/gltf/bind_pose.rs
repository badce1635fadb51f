//! The pose that a file's skin was bound in, for a humanoid whose nodes were saved in another.

use std::collections::BTreeMap;

use gltf::json;

use super::file::File;
use super::mesh::read_skin;
use super::node::MeshUse;
use crate::model::rig::Rig;

/// Takes it from the largest skin alone, since each may have a space of its own. A damaged skin is
/// passed over: the reader of meshes refuses it, and a file of clips does not need it.
pub(super) fn read(file: File, mesh_uses: &[MeshUse], rig: &mut Rig) {
    let skins = &file.document.skins;
    let users = (mesh_uses.iter()).filter_map(|placed| Some((placed.skin?, placed.node)));
    let size = |skin| {
        skins
            .read(skin, |skin: json::Skin| Ok(skin.joints.len()))
            .ok()
    };
    let largest = (BTreeMap::from_iter(users).into_iter()).max_by_key(|&(skin, _)| size(skin));
    let Some((skin, mesh)) = largest else { return };
    let Ok(skin) = skins.read(skin, |skin| read_skin(file, &skin)) else {
        return;
    };
    let places = (skin.joints.iter()).map(|joint| (joint.node, joint.inverse_bind.inverse()));
    rig.bind_pose = places.filter(|(_, place)| place.is_finite()).collect();
    rig.bound_mesh = Some(mesh);
}
