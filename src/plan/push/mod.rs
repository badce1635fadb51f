//! Pushing apart with late answers.
//!
//! A late depth says nothing of now, and a push by it is made again by each report that was under way. But
//! *where* two actors would just touch is still true. So each answer is kept as a contact plane for the pair's
//! relative position, and each frame moves the actors to the open side of those planes.

mod contact;
mod escape;
mod jumps;
mod solve;

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use self::contact::{Contact, Sighting};
use self::jumps::Jumps;
use self::solve::{Constraint, solve};
use super::actor::precision::size_of;
use super::actor::registry::Actors;
use super::actor::state::Actor;
use super::axes::{Axes, Subspace};
use crate::error::{Result, require};
use crate::report::{ActorId, Report};

/// Two actors are of a kind if neither is this many times the other's size.
const LIKE_SIZES: f32 = 4.0;

/// Turns late reports into the moves that keep actors out of others now, without shaking.
///
/// It remembers where each pair met, so use one pusher from frame to frame. `examples/pushing` is a whole program.
///
/// ```
/// # #[cfg(feature = "gltf")] {
/// use occlide::{Axes, Config, Measures, Model, Pusher, Report, World};
///
/// let mut world = World::new(Config::default())?;
/// let knight = world.add_model(&Model::load("assets/knight.glb")?);
/// let movers = [world.spawn(knight)?, world.spawn(knight)?];
/// for mover in movers {
///     world.set_measures(mover, Measures::default().with_depth(true).with_margin(0.15))?;
/// }
/// let mut pusher = Pusher::new(Axes::Plane([0.0, 1.0, 0.0]))?;
/// let mut latest = Report::default();
///
/// // Each frame, once the actors have gone where they want to:
/// while let Some(report) = world.poll()? {
///     latest = report;
/// }
/// for (mover, step) in movers.into_iter().zip(pusher.moves(&mut world, &latest, &movers)?) {
///     let at = world.transform(mover)?.position;
///     world.set_position(mover, [0, 1, 2].map(|axis| at[axis] + step[axis]))?;
/// }
/// world.submit()?;
/// # }
/// # Ok::<(), occlide::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pusher {
    space: Subspace,
    contacts: BTreeMap<(ActorId, ActorId), Contact>,
    jumps: Jumps,
    /// The source and the frame of the newest report that it has seen.
    seen: Option<(u64, u64)>,
}

/// A pair of which at least one side can be pushed.
struct Parties {
    /// Each actor's topmost carrier, or itself.
    roots: [ActorId; 2],
    /// Their indices among the movers, if the other pushes them.
    movers: [Option<usize>; 2],
    /// From the first root to the second, now.
    offset: DVec3,
    /// Of the smaller mover.
    size: f64,
    /// Further than this from where they met, the two cannot be near each other.
    reach: f64,
}

impl Pusher {
    /// A pusher that moves actors within these axes.
    pub fn new(axes: Axes) -> Result<Self> {
        Ok(Self {
            space: Subspace::of(axes)?,
            contacts: BTreeMap::new(),
            jumps: Jumps::default(),
            seen: None,
        })
    }

    /// The move, in world space, that each of `movers` should make from where it is now. It moves nothing itself.
    ///
    /// Call it in every frame with the latest report, even if that is not new. Two movers give way equally, and other
    /// actors not at all. A mover is also pushed by what touches the actors that it carries, if that is measured.
    ///
    /// Each mover must have [`Measures`](crate::Measures) with depth, and with a margin that is wider than the
    /// way that it closes in while a report is late. Their mask says what pushes it.
    ///
    /// # Errors
    /// The report is of other actors than these. Or a mover is gone, is attached, is listed twice, or lacks those measures.
    pub fn moves(
        &mut self,
        actors: &mut Actors,
        report: &Report,
        movers: &[ActorId],
    ) -> Result<Vec<[f64; 3]>> {
        let source = actors.serial.0;
        require!(
            [0, source].contains(&report.source),
            "the report of frame {} is of another world",
            report.frame
        );
        let indices = index_movers(actors, movers)?;
        let positions = self.follow(actors, movers)?;
        let is_new = (self.seen).is_none_or(|seen| seen.0 != source || seen.1 < report.frame);
        if is_new && !report.actors.is_empty() {
            self.learn(actors, report, &indices);
            self.seen = Some((source, report.frame));
        }

        let mut constraints = Vec::new();
        self.contacts.retain(|&pair, contact| {
            let Some(parties) = Parties::of(actors, pair, &indices) else {
                return false;
            };
            contact.forget_far_from(parties.offset, parties.reach);
            let planes = contact.shortfalls(parties.offset, parties.size);
            constraints.extend(planes.filter_map(|(normal, shortfall)| {
                Constraint::new(parties.movers, self.space.part_of(normal), shortfall)
            }));
            !contact.is_empty()
        });
        let moves = solve(constraints, movers.len());
        let ends = positions.iter().zip(&moves).map(|(&at, &step)| at + step);
        self.jumps.leave(movers.iter().copied().zip(ends));
        Ok(moves.into_iter().map(DVec3::into).collect())
    }

    /// Gives the movers' positions, and forgets the contacts of those that have jumped.
    fn follow(&mut self, actors: &Actors, movers: &[ActorId]) -> Result<Vec<DVec3>> {
        let (mut positions, mut jumpers) = (Vec::new(), FxHashSet::default());
        for &id in movers {
            let mover = actors.get(id)?;
            let longest_step = size_of(mover).max(mover.measures.within);
            positions.push(mover.placement.position);
            if (self.jumps).notice(id, mover.placement.position, longest_step.into()) {
                jumpers.insert(id);
            }
        }
        let has_jumped = |id| root_of(actors, id).is_some_and(|root| jumpers.contains(&root.id));
        self.contacts
            .retain(|&(a, b), _| !has_jumped(a) && !has_jumped(b));
        Ok(positions)
    }

    fn learn(&mut self, actors: &mut Actors, report: &Report, movers: &FxHashMap<ActorId, usize>) {
        self.contacts
            .retain(|&(a, b), _| report.pair(a, b).is_some());
        self.jumps.catch_up(report);
        for pair in report.pairs() {
            let key = (pair.a, pair.b);
            let Some(parties) = Parties::of(actors, key, movers) else {
                continue;
            };
            let [Some(a), Some(b)] = parties.roots.map(|root| report.transform(root)) else {
                continue;
            };
            if parties.roots.iter().any(|&root| self.jumps.is_ahead(root)) {
                continue;
            }
            let sighting = Sighting {
                pair,
                offset: DVec3::from(b.position) - DVec3::from(a.position),
                size: parties.size,
            };
            let contact = self.contacts.entry(key).or_default();
            // The way out of a hut's boxes would lead through its wall.
            let both_move = !parties.movers.contains(&None);
            let is_tangled = both_move && contact.is_tangled(&sighting, &self.space);
            if is_tangled && let Some(way_out) = way_out(actors, &sighting, &self.space) {
                contact.escape(parties.offset, way_out);
            } else {
                contact.learn(&sighting);
            }
        }
    }
}

/// A move of the pair's `b` that parts the two as they are now, if they are of a kind that has one.
fn way_out(actors: &mut Actors, sighting: &Sighting, space: &Subspace) -> Option<DVec3> {
    let ids = [sighting.pair.a, sighting.pair.b];
    for id in ids {
        actors.placed(id).ok()?.update_pose().ok()?;
    }
    let (a, b) = (actors.get(ids[0]).ok()?, actors.get(ids[1]).ok()?);
    // A small actor may be at home among a large one's boxes.
    let ratio = size_of(a) / size_of(b);
    let is_like = (1.0 / LIKE_SIZES..=LIKE_SIZES).contains(&ratio);
    let follows_joints = a.host_bounds.is_none() && b.host_bounds.is_none();
    let push = Vec::from_iter(sighting.push().and_then(|push| space.project(push)));
    (is_like && follows_joints && !a.surface_only && !b.surface_only)
        .then(|| escape::shortest([a, b], push.into_iter().chain(space.spread(32, 0))))
}

fn index_movers(actors: &Actors, movers: &[ActorId]) -> Result<FxHashMap<ActorId, usize>> {
    let mut indices = FxHashMap::default();
    for (index, &id) in movers.iter().enumerate() {
        let mover = actors.get(id)?;
        let name = &mover.name;
        require!(
            mover.mount.is_none(),
            "{name:?} is attached, so its carrier is the one to push"
        );
        require!(
            mover.measures.depth && mover.measures.within > 0.0,
            "{name:?} cannot be pushed without measures that have depth and a margin"
        );
        require!(
            indices.insert(id, index).is_none(),
            "{name:?} is among the movers twice"
        );
    }
    Ok(indices)
}

fn root_of(actors: &Actors, actor: ActorId) -> Option<&Actor> {
    actors.chain(actors.get(actor).ok()?).last()
}

impl Parties {
    fn of(
        actors: &Actors,
        (a, b): (ActorId, ActorId),
        indices: &FxHashMap<ActorId, usize>,
    ) -> Option<Self> {
        let own = [actors.get(a).ok()?, actors.get(b).ok()?];
        let roots = [root_of(actors, a)?, root_of(actors, b)?];
        // A pair is also measured if only the other asks.
        let movers = [0, 1].map(|side| {
            let minds = roots[side].measures.of(own[1 - side].layers.layers).depth;
            indices.get(&roots[side].id).copied().filter(|_| minds)
        });
        let reach_of = |side: usize| size_of(own[side]) + roots[side].measures.within;
        let sizes =
            (roots.iter().zip(movers)).filter_map(|(root, mover)| mover.map(|_| size_of(root)));
        let size = f64::from(sizes.reduce(f32::min)?);
        (roots[0].id != roots[1].id).then(|| Self {
            roots: roots.map(|root| root.id),
            movers,
            offset: roots[1].placement.position - roots[0].placement.position,
            size,
            reach: 2.0 * f64::from(reach_of(0) + reach_of(1)),
        })
    }
}
