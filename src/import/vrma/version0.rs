//! `VRM`: an avatar of VRM 0.x, whose bones and expressions get their names in 1.0.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::version1::index;
use crate::model::builder::ModelBuilder;
use crate::model::rig::{Expression, Humanoid};

const PRESETS: [(&str, &str); 14] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Avatar {
    humanoid: HumanoidJson,
    blend_shape_master: BlendShapes,
    secondary_animation: Springs,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HumanoidJson {
    human_bones: Vec<HumanBone>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct HumanBone {
    bone: String,
    node: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShapes {
    blend_shape_groups: Vec<BlendShape>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShape {
    name: String,
    preset_name: String,
    binds: Vec<Bind>,
    is_binary: bool,
}

#[derive(Deserialize)]
struct Bind {
    mesh: i64,
    index: i64,
    /// From 0 to 100.
    weight: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Springs {
    bone_groups: Vec<Spring>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spring {
    bones: Vec<i64>,
}

impl Avatar {
    /// `meshes` pairs each node that shows a mesh with that mesh's index.
    pub fn add_to(self, builder: &mut ModelBuilder, meshes: &[(usize, usize)]) {
        let bone = |HumanBone { bone, node }| {
            let bone = bone.replace("ThumbProximal", "ThumbMetacarpal");
            Some((
                bone.replace("ThumbIntermediate", "ThumbProximal"),
                index(node?)?,
            ))
        };
        builder.rig.humanoid = Some(Humanoid {
            bones: self
                .humanoid
                .human_bones
                .into_iter()
                .filter_map(bone)
                .collect(),
            faces_back: true,
        });
        let springs = self.secondary_animation.bone_groups.into_iter();
        builder.spring_roots = springs
            .flat_map(|spring| spring.bones)
            .filter_map(index)
            .collect();

        let node_of_mesh: BTreeMap<_, _> =
            meshes.iter().map(|&(node, mesh)| (mesh, node)).collect();
        for shape in self.blend_shape_master.blend_shape_groups {
            let bind = |bind: &Bind| {
                let node = *node_of_mesh.get(&index(bind.mesh)?)?;
                Some((node, index(bind.index)?, bind.weight / 100.0))
            };
            let expression = Expression {
                binds: shape.binds.iter().filter_map(bind).collect(),
                is_binary: shape.is_binary,
            };
            builder
                .rig
                .expressions
                .insert(shape.name_in_version_1().into(), expression);
        }
    }
}

impl BlendShape {
    fn name_in_version_1(&self) -> &str {
        match self.preset_name.as_str() {
            "" | "unknown" => &self.name,
            preset => {
                (PRESETS.iter().find(|(old, _)| *old == preset)).map_or(preset, |(_, new)| new)
            }
        }
    }
}
