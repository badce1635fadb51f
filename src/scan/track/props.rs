//! Notices alternative props: a file that holds all its swords at once, for a game to show one.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::Affine3A;

use crate::error::Result;
use crate::scan::filter::CrossingFilter;
use crate::scene::Scene;
use crate::sight::casts::Hit;
use crate::sight::skinned::{PosedScene, SkinnedActor};

/// Alternatives are alike in size. An eye in a head or a gem in a hilt is not.
const LEAST_SIZE_RATIO: f32 = 1.0 / 3.0;
/// More rigid meshes than this on one parent are scenery.
const MOST_ALTERNATIVES: usize = 64;
/// Alternatives cross in many places, so the edges of this many triangles are enough to try.
const MOST_TRIED: usize = 256;

/// Rigid meshes on one parent that have crossed in every frame so far. The GPU skips them as a crease, so this asks the CPU.
pub struct PropOverlaps(Vec<Overlap>);

struct Overlap {
    actor: usize,
    meshes: [usize; 2],
    /// From one's space to the other's, when they were last found to cross.
    crossed_at: Option<Affine3A>,
}

impl PropOverlaps {
    /// Starts with all that may be alternatives.
    pub fn new(scene: &Scene, filter: &CrossingFilter) -> Self {
        let (mut overlaps, mut seen) = (Vec::new(), HashSet::new());
        let actors = scene
            .actors
            .iter()
            .enumerate()
            .filter(|_| filter.tests_within_actors);
        for (actor, own) in
            actors.filter(|(_, own)| seen.insert((own.model.data.serial, &own.hidden)))
        {
            let (data, parts) = (&own.model.data, filter.parts(actor));
            let mut by_parent = BTreeMap::<_, Vec<_>>::new();
            for (index, mesh) in data.surface.meshes.iter().enumerate() {
                if let Some(parent) = data.skeleton.parents[mesh.node].filter(|_| !mesh.is_skinned)
                {
                    (by_parent.entry(parent).or_default()).push((
                        index,
                        mesh.node,
                        parts.mesh_size(mesh),
                    ));
                }
            }
            for props in by_parent
                .values()
                .filter(|props| props.len() <= MOST_ALTERNATIVES)
            {
                for (place, &(one, node, size)) in props.iter().enumerate() {
                    let alike = props[..place].iter().filter(|&&(_, other, other_size)| {
                        other != node
                            && size.min(other_size) >= LEAST_SIZE_RATIO * size.max(other_size)
                    });
                    overlaps.extend(alike.map(|&(other, ..)| Overlap {
                        actor,
                        meshes: [other, one],
                        crossed_at: None,
                    }));
                }
            }
        }
        Self(overlaps)
    }

    /// Drops those that do not cross at this time.
    pub fn add(
        &mut self,
        posed: &mut PosedScene,
        seconds: f64,
        filter: &CrossingFilter,
    ) -> Result<()> {
        if !self.0.is_empty() {
            posed.set_time(seconds)?;
        }
        for mut overlap in std::mem::take(&mut self.0) {
            let (parts, actor) = (filter.parts(overlap.actor), posed.placed(overlap.actor)?);
            let meshes = &parts.model.data.surface.meshes;
            let [one, other] = overlap
                .meshes
                .map(|mesh| actor.placed_node(meshes[mesh].node));
            let (now, origin) = (one.inverse() * other, actor.position);
            if !(overlap.crossed_at).is_some_and(|then| then.abs_diff_eq(now, 1e-4)) {
                let id = posed.spawned.ids[overlap.actor];
                let skinned = SkinnedActor::new(&mut posed.actors, id, &parts.faces, origin)?;
                let [one, other] = overlap.meshes;
                let crosses = pierces(&skinned, [one, other]) || pierces(&skinned, [other, one]);
                overlap.crossed_at = crosses.then_some(now);
            }
            self.0
                .extend(overlap.crossed_at.is_some().then_some(overlap));
        }
        Ok(())
    }

    /// One sentence for each group of alternatives, with the `--hide` that keeps the first of them.
    pub fn hints(&self, scene: &Scene) -> Vec<String> {
        let mut groups: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for &Overlap { actor, meshes, .. } in &self.0 {
            let data = &scene.actors[actor].model.data;
            let nodes = meshes.map(|mesh| data.surface.meshes[mesh].node);
            if let Some(parent) = data.skeleton.parents[nodes[0]] {
                groups.entry((actor, parent)).or_default().extend(nodes);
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

/// Whether an edge of one mesh goes through another.
fn pierces(actor: &SkinnedActor, meshes: [usize; 2]) -> bool {
    let [own, other] = meshes.map(|mesh| {
        actor.faces.model.data.surface.meshes[mesh]
            .triangles
            .clone()
    });
    let is_other = |hit: Hit| other.contains(&(hit.triangle as usize));
    let tried = own.clone().step_by(own.len() / MOST_TRIED + 1);
    actor.has_mesh(meshes[0])
        && tried
            .map(|one| actor.triangle(one as u32))
            .any(|[a, b, c]| {
                [[a, b], [b, c], [c, a]].into_iter().any(|[from, to]| {
                    let ray = (from, (to - from).normalize_or_zero());
                    actor.cast(ray, from.distance(to), is_other).is_some()
                })
            })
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
