//! `VRMC_vrm_animation`: which of a file's nodes stand for a humanoid's bones and expressions.

use serde::Deserialize;

use super::version1::{Expressions, HumanoidJson, NodeUse};
use crate::import::warnings::Warnings;
use crate::model::builder::ModelBuilder;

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
