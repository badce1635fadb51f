//! VRM 1.0: `VRMC_vrm` and `VRMC_springBone` of an avatar, and `VRMC_vrm_animation`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::import::warnings::Warnings;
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
struct HumanoidJson {
    human_bones: BTreeMap<String, Option<NodeUse>>,
}

#[derive(Default, Deserialize)]
struct NodeUse {
    node: Option<i64>,
}

/// Exporters write -1 for "none".
pub(super) fn index(number: i64) -> Option<usize> {
    number.try_into().ok()
}

impl NodeUse {
    fn index(&self) -> Option<usize> {
        index(self.node?)
    }
}

#[derive(Default, Deserialize)]
struct Expressions<T> {
    preset: Option<BTreeMap<String, T>>,
    custom: Option<BTreeMap<String, T>>,
}

impl<T> Expressions<T> {
    fn all(self) -> impl Iterator<Item = (String, T)> {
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

/// Which of a `.vrma` file's nodes stand for a humanoid's bones and expressions.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Animation {
    humanoid: Option<HumanoidJson>,
    #[serde(default)]
    expressions: Expressions<NodeUse>,
    look_at: Option<NodeUse>,
}

impl Animation {
    pub fn add_to(self, builder: &mut ModelBuilder, warnings: &Warnings) {
        builder.rig.humanoid = self.humanoid.map(Into::into);
        let nodes = self
            .expressions
            .all()
            .filter_map(|(name, node)| Some((name, node.index()?)));
        builder.rig.expression_nodes = nodes.collect();
        if self.look_at.is_some_and(|gaze| gaze.index().is_some()) {
            warnings.add("its gaze (lookAt) is not applied, so the eyes stay at rest");
        }
    }
}
