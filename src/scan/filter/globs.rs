//! Which of a model's nodes and materials the globs of one option match, worked out once.

use crate::model::Model;
use crate::scan::options::MATERIAL_PREFIX;
use crate::scene::Pattern;

/// For each node and for each material, whether each glob matches its name.
pub struct GlobMatches {
    nodes: Vec<Vec<bool>>,
    materials: Vec<Vec<bool>>,
}

impl GlobMatches {
    /// Each glob comes with whether it is meant for materials.
    pub fn new(model: &Model, globs: &[(&Pattern, bool)]) -> Self {
        let of_node = |name| Vec::from_iter(globs.iter().map(|(glob, _)| glob.matches(name)));
        let of_material = |name: &String| {
            let matches = |&(glob, is_for_materials): &(&Pattern, bool)| {
                let prefix = Some(MATERIAL_PREFIX).filter(|&one| glob.as_str().starts_with(one));
                is_for_materials && glob.matches(&format!("{}{name}", prefix.unwrap_or_default()))
            };
            globs.iter().map(matches).collect()
        };
        let materials = model.data.appearance.material_names.iter();
        Self {
            nodes: model.node_names().map(of_node).collect(),
            materials: materials.map(of_material).collect(),
        }
    }

    /// Whether the glob of this index matches any of these nodes, or this material.
    pub fn matches(&self, glob: usize, nodes: [usize; 3], material: Option<usize>) -> bool {
        let material = material.and_then(|index| self.materials.get(index));
        nodes.iter().any(|&node| self.nodes[node][glob])
            || material.is_some_and(|globs| globs[glob])
    }
}
