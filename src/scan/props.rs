//! Notices alternative props: a file that holds all its swords at once, for a game to show one.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::mesh_of;
use super::runs::crossings_by_actors;
use super::sieve::Sieve;
use crate::report::Report;
use crate::scene::{Scene, Spawned};

/// Alternatives are alike in size. An eye in a head or a gem in a hilt is not.
const LEAST_SIZE_RATIO: f32 = 1.0 / 3.0;

/// Rigid meshes on one parent that have crossed in every frame so far.
#[derive(Default)]
pub struct PropWatch {
    /// An actor and two of its meshes. `None` before the first frame.
    always_crossing: Option<BTreeSet<(usize, [usize; 2])>>,
}

impl PropWatch {
    pub fn add(&mut self, report: &Report, scene: &Scene, spawned: &Spawned) {
        if !report.is_complete()
            || self
                .always_crossing
                .as_ref()
                .is_some_and(BTreeSet::is_empty)
        {
            return;
        }
        let mut crossing = BTreeSet::new();
        for ([actor, other], found) in crossings_by_actors(report, spawned) {
            let data = &scene.actors[actor].model.data;
            if actor == other {
                let [first, second] = found
                    .triangles
                    .map(|triangle| mesh_of(&data.surface, triangle));
                let [one, other] = [first, second].map(|mesh| &data.surface.meshes[mesh]);
                let [parent, other_parent] =
                    [one, other].map(|mesh| data.skeleton.parents[mesh.node]);
                let are_rigid = !one.is_skinned && !other.is_skinned;
                if are_rigid && one.node != other.node && parent.is_some() && parent == other_parent
                {
                    crossing.insert((actor, [first.min(second), first.max(second)]));
                }
            }
        }
        let always = self.always_crossing.get_or_insert_with(|| crossing.clone());
        always.retain(|pair| crossing.contains(pair));
    }

    /// One sentence for each group of alternatives, with the `--hide` that keeps the first.
    pub fn hints(&self, scene: &Scene, sieve: &Sieve) -> Vec<String> {
        let mut groups: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for &(actor, meshes) in self.always_crossing.iter().flatten() {
            let data = &scene.actors[actor].model.data;
            let [one, other] = meshes.map(|mesh| &data.surface.meshes[mesh]);
            let [size, other_size] = [one, other].map(|mesh| sieve.parts(actor).mesh_size(mesh));
            if let Some(parent) = data.skeleton.parents[one.node]
                && size.min(other_size) >= LEAST_SIZE_RATIO * size.max(other_size)
            {
                groups
                    .entry((actor, parent))
                    .or_default()
                    .extend([one.node, other.node]);
            }
        }
        let hint = |((actor, parent), nodes): ((usize, usize), BTreeSet<usize>)| {
            let names = &scene.actors[actor].model.data.skeleton.names;
            let props: Vec<&str> = nodes.iter().map(|&node| &*names[node]).collect();
            let flags = props[1..].iter().map(|name| hide_flag(name));
            format!(
                "{} overlap on {} in every frame, so they may be alternative props. Keep one and hide the rest, such as with: {}",
                props.join(", "),
                names[parent],
                flags.collect::<Vec<_>>().join(" ")
            )
        };
        let hints: BTreeSet<_> = groups.into_iter().map(hint).collect();
        hints.into_iter().collect()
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
