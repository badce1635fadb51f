//! Tests many moves of one actor in a frame: a copy of it stands at each, against one copy of each obstacle.

use glam::DVec3;

use super::crossed::{Leads, Plane, hints, main_planes};
use super::open_side::{Fan, OpenSide};
use super::search::Oracle;
use crate::error::{Result, require};
use crate::limits;
use crate::plan::actor::measures::Measures;
use crate::plan::actor::placement::{Layers, Placement};
use crate::plan::actor::precision::Precision;
use crate::plan::actor::state::Actor;
use crate::plan::probe::Probe;
use crate::report::{ActorId, Report, Verdict};
use crate::world::World;

/// The most copies in a frame, and the most triangles that they may have together.
const BATCH_COPIES: usize = 64;
const BATCH_TRIANGLES: usize = 2_000_000;

/// The layers. Copies meet obstacles alone, and rays meet the `surface_only` actors that stand still.
const COPY: u64 = 1;
const OBSTACLE: u64 = 2;
const SURFACE: u64 = 4;

/// A pair of the mover and an obstacle, of which one must stay on the open side of the other.
struct SidedPair<'a> {
    obstacle: ActorId,
    /// The obstacle or, if the mover is the surface, a copy of it that never moves.
    surface: ActorId,
    side: OpenSide<'a>,
}

/// The trials of one search, in a world that has no other actors.
pub(super) struct Trials<'a> {
    world: &'a mut World,
    mover: &'a Actor,
    /// They are spawned before the copies, so each is the `a` of its pairs.
    obstacles: Vec<(ActorId, &'a Actor)>,
    copies: Vec<ActorId>,
    sided: Vec<SidedPair<'a>>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(world: &'a mut World, mover: &'a Actor, others: &'a [Actor]) -> Result<Self> {
        let spawn = |other: &'a Actor| {
            let layers = OBSTACLE | if other.surface_only { SURFACE } else { 0 };
            let id = (world.actors).spawn_copy(other, Layers { layers, mask: COPY })?;
            Ok((id, other))
        };
        Ok(Self {
            obstacles: others.iter().map(spawn).collect::<Result<_>>()?,
            world,
            mover,
            copies: Vec::new(),
            sided: Vec::new(),
        })
    }

    /// Tests the mover where it stands. If it collides, this gives the likely ways out.
    pub(super) fn start(&mut self) -> Result<Option<Leads>> {
        self.place_copies(&[DVec3::ZERO], |_| Measures::default())?;
        (self.world.settings.contacts, self.world.settings.crossings) = (true, true);
        let report = self.test()?;
        (self.world.settings.contacts, self.world.settings.crossings) = (false, false);
        if report.collisions().next().is_none() {
            return Ok(None);
        }
        let planes_of = |actor: &Actor, side: usize, obstacle: Option<ActorId>| -> Vec<Plane> {
            let all = report.crossings().iter();
            let own = all.filter(|one| obstacle.is_none_or(|id| id == one.actors[0]));
            let segments = own.map(|one| (one.triangles[side], one.ends.map(DVec3::from)));
            main_planes(actor, segments)
        };
        let unmoved = self.mover.surface_only.then(|| {
            let (layers, mask) = (SURFACE, 0);
            (self.world.actors).spawn_copy(self.mover, Layers { layers, mask })
        });
        let unmoved = unmoved.transpose()?;
        let (mut leads, mut of_obstacles) = (Leads::default(), Vec::new());
        for &(obstacle, other) in &self.obstacles {
            let of_other = planes_of(other, 0, Some(obstacle));
            let of_mover = planes_of(self.mover, 1, Some(obstacle));
            self.sided.extend(other.surface_only.then(|| SidedPair {
                obstacle,
                surface: obstacle,
                side: OpenSide::new(other, self.mover, &of_other),
            }));
            self.sided.extend(unmoved.map(|surface| SidedPair {
                obstacle,
                surface,
                side: OpenSide::new(self.mover, other, &of_mover),
            }));
            leads.clear_of(other, &of_other, self.mover, 1.0);
            leads.clear_of(self.mover, &of_mover, other, -1.0);
            of_obstacles.extend(of_other);
        }
        leads.directions = hints(&of_obstacles, &planes_of(self.mover, 1, None));
        Ok(Some(leads))
    }

    /// The precision that suits the smallest of the actors.
    pub(super) fn precision(&self) -> f64 {
        (Precision::new(self.world.settings.precision, &self.world.actors).finest).into()
    }

    /// Leaves one copy at each move, and no others.
    fn place_copies(&mut self, moves: &[DVec3], asks: impl Fn(DVec3) -> Measures) -> Result<()> {
        let actors = &mut self.world.actors;
        for spare in self.copies.drain(moves.len().min(self.copies.len())..) {
            actors.vacate(spare);
        }
        while self.copies.len() < moves.len() {
            let (layers, mask) = (COPY, OBSTACLE);
            (self.copies).push(actors.spawn_copy(self.mover, Layers { layers, mask })?);
        }
        for (&id, &moved) in self.copies.iter().zip(moves) {
            let copy = actors.get_mut(id)?;
            copy.measures = asks(moved);
            copy.place(Placement {
                position: self.mover.placement.position + moved,
                ..self.mover.placement
            });
        }
        Ok(())
    }

    fn test(&mut self) -> Result<Report> {
        let report = self.world.test()?;
        require!(
            report.is_complete(),
            "the separation of {:?} got no answer: the device's buffers cannot hold the work",
            self.mover.name
        );
        Ok(report)
    }

    fn test_batch(&mut self, moves: &[DVec3], margin: f64) -> Result<Vec<Option<f64>>> {
        let has_sides = !self.sided.is_empty();
        let is_for_all = margin > 0.0 || self.mover.surface_only;
        self.place_copies(moves, |moved| {
            // A surface that was crossed, or is on the way, ends up no farther than the move is long.
            let to_surfaces = if has_sides {
                1.01 * moved.length()
            } else {
                0.0
            };
            Measures::default()
                .with_margin((margin.max(to_surfaces) as f32).min(limits::REACH))
                .with_mask(if is_for_all { OBSTACLE } else { SURFACE })
        })?;
        let report = self.test()?;
        let gap_of = |&copy: &ActorId| {
            let obstacles = self.obstacles.iter();
            let mut pairs = obstacles.filter_map(|&(obstacle, _)| report.pair(obstacle, copy));
            pairs.try_fold(margin, |gap, pair| {
                let distance = pair.near.as_ref().map_or(gap, |near| near.distance);
                (pair.verdict == Verdict::Separate).then_some(gap.min(distance))
            })
        };
        let mut gaps = Vec::from_iter(self.copies.iter().map(gap_of));
        self.block_those_behind(moves, &report, &mut gaps)?;
        Ok(gaps)
    }

    /// Casts rays for the moves that touch nothing, and takes away those that end behind a surface.
    fn block_those_behind(
        &mut self,
        moves: &[DVec3],
        report: &Report,
        gaps: &mut [Option<f64>],
    ) -> Result<()> {
        let mut fans = Vec::new();
        for trial in (0..moves.len()).filter(|&trial| gaps[trial].is_some()) {
            for (index, sided) in self.sided.iter().enumerate() {
                let own = sided.fans(report, self.copies[trial], moves[trial]);
                fans.extend(own.into_iter().map(|fan| (trial, index, fan)));
            }
        }
        if fans.is_empty() {
            return Ok(());
        }
        self.place_copies(&[], |_| Measures::default())?;
        let probe = |&[from, to]: &[DVec3; 2]| {
            (Probe::ray(from.into(), to.into()).with_mask(SURFACE)).through()
        };
        let rays = fans.iter().flat_map(|(_, _, fan)| fan);
        self.world.actors.cast(&Vec::from_iter(rays.map(probe)))?;
        let (report, mut first) = (self.test()?, 0);
        for (trial, index, fan) in fans {
            let SidedPair { surface, side, .. } = &self.sided[index];
            let hits = fan.iter().zip(first..).filter_map(|(&ray, probe)| {
                let mut along = report.hits_along(probe).iter();
                Some((ray, along.find(|hit| hit.actor == *surface)?))
            });
            if side.is_behind(hits) {
                gaps[trial] = None;
            }
            first += fan.len();
        }
        Ok(())
    }
}

impl SidedPair<'_> {
    /// The rays that tell the side after a move. The surface stands still for them, even if it is the mover.
    fn fans(&self, report: &Report, copy: ActorId, moved: DVec3) -> Vec<Fan> {
        let is_mover = self.surface != self.obstacle;
        let pair = report.pair(self.obstacle, copy);
        let at_gap = pair.and_then(|pair| pair.near.as_ref()).map(|near| {
            let [on_obstacle, on_mover] = [near.point_a, near.point_b].map(DVec3::from);
            let ends = if is_mover {
                [on_obstacle - moved, on_mover - moved]
            } else {
                [on_mover, on_obstacle]
            };
            (self.side).fan_at_gap(ends, near.spots[usize::from(is_mover)].triangle)
        });
        let of_body = if is_mover { -moved } else { moved };
        self.side.fans_at_pieces(of_body).chain(at_gap).collect()
    }
}

impl Oracle for Trials<'_> {
    fn gaps(&mut self, moves: &[DVec3], margin: f64) -> Result<Vec<Option<f64>>> {
        let affordable = BATCH_TRIANGLES / self.mover.model.triangles().len().max(1);
        let mut gaps = Vec::new();
        for batch in moves.chunks(affordable.clamp(1, BATCH_COPIES)) {
            gaps.extend(self.test_batch(batch, margin)?);
        }
        Ok(gaps)
    }
}
