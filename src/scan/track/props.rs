//! Notices alternative props: a file that holds all its swords at once, for a game to show one.

use std::collections::{BTreeMap, BTreeSet};

use super::runs::crossings_by_actors;
use crate::report::Report;
use crate::scan::filter::CrossingFilter;
use crate::scene::{Scene, Spawned};

/// Alternatives are alike in size. An eye in a head or a gem in a hilt is not.
const LEAST_SIZE_RATIO: f32 = 1.0 / 3.0;

/// Rigid meshes on one parent that have crossed in every frame so far.
#[derive(Default)]
pub struct PropOverlaps {
    /// An actor and two of its meshes. `None` before the first frame.
    always_crossing: Option<BTreeSet<(usize, [usize; 2])>>,
}

impl PropOverlaps {
    pub fn add(&mut self, report: &Report, spawned: &Spawned, filter: &CrossingFilter) {
        let has_none_left = (self.always_crossing.as_ref()).is_some_and(BTreeSet::is_empty);
        if has_none_left || !report.is_complete() {
            return;
        }
        let mut crossing = BTreeSet::new();
        for ([actor, _], found) in crossings_by_actors(report, spawned).filter(|([a, b], _)| a == b)
        {
            let parts = filter.parts(actor);
            let data = &parts.model.data;
            let [first, second] = found
                .triangles
                .map(|one| parts.faces.mesh_material_of(one).0);
            let [one, other] = [first, second].map(|mesh| &data.surface.meshes[mesh]);
            let [parent, other_parent] = [one, other].map(|mesh| data.skeleton.parents[mesh.node]);
            let are_rigid = !one.is_skinned && !other.is_skinned;
            if are_rigid && one.node != other.node && parent.is_some() && parent == other_parent {
                crossing.insert((actor, [first.min(second), first.max(second)]));
            }
        }
        let always = self.always_crossing.get_or_insert_with(|| crossing.clone());
        always.retain(|pair| crossing.contains(pair));
    }

    /// One sentence for each group of alternatives, with the `--hide` that keeps the first of them.
    pub fn hints(&self, scene: &Scene, filter: &CrossingFilter) -> Vec<String> {
        let mut groups: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for &(actor, meshes) in self.always_crossing.iter().flatten() {
            let data = &scene.actors[actor].model.data;
            let [one, other] = meshes.map(|mesh| &data.surface.meshes[mesh]);
            let [size, other_size] = [one, other].map(|mesh| filter.parts(actor).mesh_size(mesh));
            if let Some(parent) = data.skeleton.parents[one.node]
                && size.min(other_size) >= LEAST_SIZE_RATIO * size.max(other_size)
            {
                groups
                    .entry((actor, parent))
                    .or_default()
                    .extend([one.node, other.node]);
            }
        }
        let mut hints = Vec::new();
        for ((actor, parent), nodes) in groups {
            let names = &scene.actors[actor].model.data.skeleton.names;
            let props = Vec::from_iter(nodes.iter().map(|&node| &*names[node]));
            let hint = format!(
                "{} overlap on {} in every frame, so they may be alternative props. Hide all but one, such as with: {}",
                props.join(", "),
                names[parent],
                Vec::from_iter(props[1..].iter().map(|name| hide_flag(name))).join(" ")
            );
            if !hints.contains(&hint) {
                hints.push(hint);
            }
        }
        hints
    }
}

/// The flag that hides the mesh of this name, for a POSIX shell.
fn hide_flag(name: &str) -> String {
    // No argument can hold a NUL.
    let glob = globset::escape(name).replace('\0', "?");
    let joint = if glob.starts_with('-') { '=' } else { ' ' };
    format!(
        "--hide{joint}{}",
        shlex::try_quote(&glob).unwrap_or_default()
    )
}
