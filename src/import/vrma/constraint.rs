//! `VRMC_node_constraint`, as a node holds it.

use glam::Vec3;
use serde::Deserialize;

use crate::error::Result;
use crate::import::message::invalid;
use crate::model::constraint::{Constraint, ConstraintKind};

#[derive(Deserialize)]
pub(in crate::import) struct NodeConstraint {
    constraint: Choice,
}

#[derive(Deserialize)]
struct Choice {
    roll: Option<Rule>,
    aim: Option<Rule>,
    rotation: Option<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    source: usize,
    weight: Option<f32>,
    #[serde(rename = "rollAxis", alias = "aimAxis", default)]
    axis: String,
}

impl Rule {
    fn axis(&self) -> Result<Vec3> {
        let (sign, axis) = match self.axis.strip_prefix("Negative") {
            Some(axis) => (-1.0, axis),
            None => (1.0, self.axis.trim_start_matches("Positive")),
        };
        let index = ["X", "Y", "Z"].iter().position(|&known| known == axis);
        let index = index.ok_or_else(|| invalid("its axis is not one of the specification's"))?;
        Ok(sign * Vec3::AXES[index])
    }
}

impl NodeConstraint {
    pub fn of_node(self, node: usize) -> Result<Constraint> {
        let choice = self.constraint;
        let (kind, rule) = match (choice.roll, choice.aim, choice.rotation) {
            (Some(rule), _, _) => (ConstraintKind::Roll(rule.axis()?), rule),
            (_, Some(rule), _) => (ConstraintKind::Aim(rule.axis()?), rule),
            (_, _, Some(rule)) => (ConstraintKind::Rotation, rule),
            _ => return Err(invalid("it is neither a roll, an aim nor a rotation")),
        };
        Ok(Constraint {
            node,
            source: rule.source,
            kind,
            weight: rule.weight.unwrap_or(1.0).clamp(0.0, 1.0),
        })
    }
}
