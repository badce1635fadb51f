//! Asks the GPU how deep clashes are, for many moments at once.
//!
//! Each clash is a pose of its own, with copies of its one or two posed actors. The copy of one actor
//! has only its [pairs of parts](PartPair) tested.

use std::collections::BTreeSet;

use super::figures::Figures;
use crate::error::{Result, require};
use crate::model::aabb::Aabb;
use crate::model::part::BuriedSide;
use crate::plan::actor::state::Actor;
use crate::report::{Crossing, Report};
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scan::findings::Kind;
use crate::scene::Spawned;
use crate::sight::skinned::gap_squared;
use crate::{Actors, Layers, Measures, Part, PartPair, Penetration, World};

/// The copies of no more clashes than this are kept waiting.
const MOST_WAITING: usize = 256;

/// A hole is measured against the cloth within this share of the height, and not against the sleeve's far side.
const CLOTH_AROUND: f32 = 0.005;

/// The depths of many clashes, which are measured in batches.
#[derive(Default)]
pub struct DepthBatch {
    /// For each clash, the copies of its one or two actors.
    waiting: Vec<Vec<Actor>>,
    found: Vec<Option<Penetration>>,
}

impl CrossingFilter {
    /// What [`DepthBatch::add`] takes of a clash, as its actors are posed now. Only one within an actor needs its curve.
    pub(in crate::scan) fn copies_for_depth(
        &self,
        actors: &mut Actors,
        spawned: &Spawned,
        subject: Subject,
        curve: &[Crossing],
    ) -> Result<Vec<Actor>> {
        let [a, b] = subject.actors;
        let mut copies = vec![actors.posed_copy(spawned.ids[a])?];
        copies[0].measures = Measures::default().with_depth(true);
        match subject.parts {
            Some(parts) => {
                copies[0].part_pairs =
                    match self.hole_and_cloth((actors, spawned), subject, curve)? {
                        Some(pair) => vec![pair].into(),
                        None => self.pairs_along(a, parts, curve)?.into(),
                    }
            }
            None => copies.push(actors.posed_copy(spawned.ids[b])?),
        }
        Ok(copies)
    }

    /// For skin through an outfit: the skin that is out, and the cloth around it. Two parts would not do, since at a bent
    /// joint the skin of one lies far before the cloth of the other.
    fn hole_and_cloth(
        &self,
        posed: (&mut Actors, &Spawned),
        subject: Subject,
        curve: &[Crossing],
    ) -> Result<Option<PartPair>> {
        if self.kind_of(subject, curve) != Kind::Outfit {
            return Ok(None);
        }
        let figures = Figures::new(self, posed, subject)?;
        let (fault, actor) = (
            figures.fault(subject, curve)?,
            figures.actors(&subject.actors)[0],
        );
        let (faces, outfits) = (actor.faces, self.outfits(subject.actors[0]));
        let skin = Vec::from_iter(fault.facets.iter().map(|facet| facet.triangle));
        let layers = BTreeSet::from_iter(skin.iter().map(|&one| faces.mesh_material_of(one)));
        let around = Aabb::around(fault.facets.iter().flat_map(|facet| facet.corners));
        let is_near = |bounds| gap_squared(bounds, around).sqrt() <= CLOTH_AROUND * fault.height;
        let near = (actor.clusters_in(is_near).into_iter()).flat_map(|cluster| cluster.triangles());
        let cloth = near.filter(|&(triangle, corners)| {
            let own = faces.mesh_material_of(triangle);
            is_near(Aabb::around(corners))
                && !layers.contains(&own)
                && layers.iter().any(|&skin| outfits.lies_over(own, skin))
        });
        let cloth = Vec::from_iter(cloth.map(|(triangle, _)| triangle));
        if cloth.is_empty() {
            return Ok(None);
        }
        let [skin, cloth] = [skin, cloth].map(|own| Part::of_triangles(&faces.model, &own));
        Ok(Some(PartPair {
            parts: [skin?, cloth?],
            buried_sides: [BuriedSide::InFront, BuriedSide::Inside],
        }))
    }
}

impl DepthBatch {
    pub fn add(&mut self, world: &mut World, copies: Vec<Actor>) -> Result<()> {
        self.waiting.push(copies);
        match self.waiting.len() == MOST_WAITING {
            true => self.measure(world),
            false => Ok(()),
        }
    }

    /// For each clash, its deepest point, unless no buried point was found.
    pub fn finish(mut self, world: &mut World) -> Result<Vec<Option<Penetration>>> {
        self.measure(world)?;
        Ok(self.found)
    }

    fn measure(&mut self, world: &mut World) -> Result<()> {
        let clashes = std::mem::take(&mut self.waiting);
        let mut present = Vec::new();
        let pose = |actors: &mut Actors, clash: usize| {
            present.drain(..).try_for_each(|id| actors.despawn(id))?;
            for copy in &clashes[clash] {
                // The original may be among other actors than the world's.
                actors.models.insert(copy.model_id, copy.model.clone());
                present.push(actors.spawn_copy(copy, Layers::default())?);
            }
            Ok(())
        };
        let receive = |clash: usize, report: Report| {
            require!(
                report.is_complete(),
                "a depth of {:?} got no answer: the device's buffers cannot hold the work",
                clashes[clash][0].name
            );
            self.found.push(deepest(&report));
            Ok(())
        };
        let tolerance = world.settings().tolerance;
        world.aside(|world| {
            world.settings_mut().tolerance = tolerance;
            world.test_poses(clashes.len(), pose, receive)
        })
    }
}

fn deepest(report: &Report) -> Option<Penetration> {
    let pairs = report.pairs.iter().chain(&report.part_pairs);
    let found = pairs.filter_map(|pair| pair.penetration.as_deref());
    (found.max_by(|one, other| one.depth.total_cmp(&other.depth))).copied()
}
