//! The trail of a motion: the arcs that the tips of an actor's fastest bones sweep.

use std::collections::{HashMap, HashSet};

use glam::{DMat4, DVec3};
use occlide::unstable::model_data;
use occlide::{ActorId, Actors, Model, Result};

/// Each sample poses a whole skeleton, so a frame takes few.
const MOST_ACTORS: usize = 8;
const MOST_CANDIDATES: usize = 32;
const MOST_ARCS: usize = 3;
const STEPS: u32 = 12;

/// A mesh's vertex that lies farthest from the node that moves it most.
#[derive(Clone, Copy)]
struct Tip {
    mesh: usize,
    node: usize,
    in_node: DVec3,
}

#[derive(Default)]
pub struct Trail {
    pub arcs: Vec<[DVec3; 2]>,
    /// The fastest bone, from its node to its tip, at each step of its way.
    pub spokes: Vec<[DVec3; 2]>,
    /// By the model's serial number.
    tips: HashMap<u64, Vec<Tip>>,
}

impl Trail {
    /// Traces the first few of these actors that have a motion.
    pub fn follow(
        &mut self,
        actors: &mut Actors,
        ids: impl IntoIterator<Item = ActorId>,
    ) -> Result<()> {
        self.arcs.clear();
        self.spokes.clear();
        for id in ids.into_iter().take(MOST_ACTORS) {
            if actors.is_moving(id)? {
                self.trace(actors, id)?;
            }
        }
        Ok(())
    }

    fn trace(&mut self, actors: &mut Actors, id: ActorId) -> Result<()> {
        let model = actors.model(id)?;
        let tips = (self.tips.entry(model_data(model).serial)).or_insert_with(|| tips_of(model));
        let shown = tips
            .iter()
            .filter(|tip| matches!(actors.is_hidden(id, tip.mesh), Ok(false)));
        let shown = Vec::from_iter(shown.take(MOST_CANDIDATES).copied());
        let mut spoke = |tip: Tip, step: u32| {
            let fraction = f64::from(step) / f64::from(STEPS);
            let node =
                DMat4::from_cols_array(&actors.node_transform_during(id, tip.node, fraction)?);
            Result::Ok([node.w_axis.truncate(), node.transform_point3(tip.in_node)])
        };

        let mut travels = Vec::new();
        for tip in shown {
            let [from, by, to] = [
                spoke(tip, 0)?[1],
                spoke(tip, STEPS / 2)?[1],
                spoke(tip, STEPS)?[1],
            ];
            travels.push((from.distance(by) + by.distance(to), tip));
        }
        travels.retain(|&(travel, tip)| travel > 1e-4 * tip.in_node.length());
        travels.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (rank, &(_, tip)) in travels.iter().take(MOST_ARCS).enumerate() {
            let spokes: Vec<_> = (0..=STEPS)
                .map(|step| spoke(tip, step))
                .collect::<Result<_>>()?;
            self.arcs
                .extend(spokes.windows(2).map(|two| [two[0][1], two[1][1]]));
            if rank == 0 {
                self.spokes.extend(spokes);
            }
        }
        Ok(())
    }
}

/// The longest first.
fn tips_of(model: &Model) -> Vec<Tip> {
    let surface = &model_data(model).surface;
    let mut tips = Vec::new();
    for (mesh, part) in surface.meshes.iter().enumerate() {
        for vertex in part.vertices.clone() {
            let influences = surface.influences_of(vertex).iter();
            let heaviest = influences.max_by(|one, other| one.weight.total_cmp(&other.weight));
            tips.extend(heaviest.map(|influence| {
                let joint = &surface.joints[influence.joint as usize];
                let in_node = joint
                    .inverse_bind
                    .transform_point3(surface.positions[vertex])
                    .as_dvec3();
                Tip {
                    mesh,
                    node: joint.node,
                    in_node,
                }
            }));
        }
    }
    tips.sort_by(|one, other| other.in_node.length().total_cmp(&one.in_node.length()));
    let mut seen = HashSet::new();
    tips.retain(|tip| seen.insert((tip.mesh, tip.node)));
    tips
}
