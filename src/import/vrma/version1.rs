//! `VRMC_vrm` and `VRMC_springBone`: an avatar of VRM 1.0.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::builder::ModelBuilder;
use crate::model::rig::{Expression, Humanoid};

#[derive(Deserialize)]
pub(super) struct Avatar {
    humanoid: Option<HumanoidJson>,
    #[serde(default)]
    expressions: Expressions<ExpressionJson>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HumanoidJson {
    human_bones: BTreeMap<String, Option<NodeUse>>,
}

#[derive(Deserialize)]
pub(super) struct NodeUse {
    node: Option<i64>,
}

/// Exporters write -1 for "none".
pub(super) fn index(number: i64) -> Option<usize> {
    number.try_into().ok()
}

impl NodeUse {
    pub fn index(&self) -> Option<usize> {
        index(self.node?)
    }
}

#[derive(Deserialize)]
pub(super) struct Expressions<T> {
    preset: Option<BTreeMap<String, T>>,
    custom: Option<BTreeMap<String, T>>,
}

impl<T> Default for Expressions<T> {
    fn default() -> Self {
        Self {
            preset: None,
            custom: None,
        }
    }
}

impl<T> Expressions<T> {
    pub fn all(self) -> impl Iterator<Item = (String, T)> {
        self.custom.into_iter().chain(self.preset).flatten()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ExpressionJson {
    morph_target_binds: Vec<Bind>,
    is_binary: bool,
}

#[derive(Deserialize)]
struct Bind {
    node: i64,
    index: i64,
    weight: f32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Springs {
    springs: Vec<Spring>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spring {
    joints: Vec<NodeUse>,
}

impl Springs {
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        let joints = self.springs.iter().flat_map(|spring| &spring.joints);
        joints.filter_map(NodeUse::index)
    }
}

impl From<HumanoidJson> for Humanoid {
    fn from(json: HumanoidJson) -> Self {
        let bones = json.human_bones.into_iter();
        Self {
            bones: bones
                .filter_map(|(bone, node)| Some((bone, node?.index()?)))
                .collect(),
            faces_back: false,
        }
    }
}

impl Avatar {
    pub fn add_to(self, builder: &mut ModelBuilder) {
        builder.rig.humanoid = self.humanoid.map(Humanoid::from);
        for (name, json) in self.expressions.all() {
            let bind = |bind: Bind| Some((index(bind.node)?, index(bind.index)?, bind.weight));
            let expression = Expression {
                binds: json
                    .morph_target_binds
                    .into_iter()
                    .filter_map(bind)
                    .collect(),
                is_binary: json.is_binary,
            };
            builder.rig.expressions.insert(name, expression);
        }
    }
}
