//! Tells skin that has come through its outfit from the two folding into each other at a joint.
//!
//! Both are crossings of skin and cloth that lay close at rest. Only the first can be seen.

use super::figures::Figures;
use super::visibility::{Glimpse, VisibilityBatch, eyes_around};
use crate::error::Result;
use crate::report::Crossing;
use crate::scan::filter::CrossingFilter;
use crate::scan::filter::subject::Subject;
use crate::scan::track::runs::{KeptFrame, Run};
use crate::scan::track::takes::Take;
use crate::sight::skinned::PosedScene;
use crate::world::World;

/// Skin shows once its pixels fill a square of this share of the height, on average. Less is rounding.
const LEAST_SEEN: f64 = 3e-4;

/// Asks whether skin shows at each of many curves.
pub struct SkinShows {
    batch: VisibilityBatch,
    heights: Vec<f64>,
}

impl SkinShows {
    pub fn new() -> Self {
        Self {
            batch: VisibilityBatch::new(),
            heights: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        world: &mut World,
        figures: &Figures,
        subject: Subject,
        curve: &[Crossing],
    ) -> Result<()> {
        let (fault, actors) = (
            figures.fault(subject, curve)?,
            figures.actors(&subject.actors),
        );
        self.heights.push(fault.height.into());
        let eyes = match fault.facets.is_empty() {
            true => Vec::new(),
            false => eyes_around(&fault, &actors),
        };
        self.batch.add(world, &fault, &actors, &eyes)
    }

    pub fn finish(self, world: &mut World) -> Result<Vec<bool>> {
        let seen = self.batch.finish(world)?.into_iter().zip(self.heights);
        let shows =
            |(all, height): (Vec<_>, f64)| Glimpse::mean(&all).area.sqrt() > LEAST_SEEN * height;
        Ok(seen.map(shows).collect())
    }
}

/// Drops the runs that count only as skin through an outfit, and in whose kept frames none shows.
pub fn drop_hidden_creases(
    world: &mut World,
    (posed, take): (&mut PosedScene, &Take),
    filter: &CrossingFilter,
    runs: &mut Vec<(Subject, Run)>,
) -> Result<()> {
    let mut is_kept = Vec::from_iter(runs.iter().map(|(subject, _)| !subject.is_dressed_crease));
    // Most that show do so where their curve is longest.
    for tried in [0..1, 1..usize::MAX] {
        let in_doubt = (runs.iter().enumerate()).filter(|&(index, _)| !is_kept[index]);
        let mut frames =
            Vec::<(usize, &KeptFrame)>::from_iter(in_doubt.flat_map(|(index, (_, run))| {
                let own = run
                    .kept_frames()
                    .into_iter()
                    .take(tried.end)
                    .skip(tried.start);
                own.map(move |kept| (index, kept))
            }));
        let moment = |&(index, kept): &(usize, &KeptFrame)| (kept.frame, runs[index].0.actors);
        frames.sort_by_key(moment);
        let mut asked = SkinShows::new();
        for together in frames.chunk_by(|one, next| moment(one) == moment(next)) {
            let (first, kept) = together[0];
            posed.set_time(take.seconds(kept.frame))?;
            let figures = Figures::new(filter, posed.actors_and_ids(), runs[first].0)?;
            for &(index, kept) in together {
                asked.add(world, &figures, runs[index].0, &kept.curve)?;
            }
        }
        for ((index, _), shows) in frames.into_iter().zip(asked.finish(world)?) {
            is_kept[index] |= shows;
        }
    }
    let mut is_kept = is_kept.into_iter();
    runs.retain(|_| is_kept.next() == Some(true));
    Ok(())
}
