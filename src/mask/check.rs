//! Counts wrong pixels with and without a mask, in poses and from directions that it was not made from.

use serde::Serialize;

use super::dressed::{Dressed, Showing};
use super::search::{PROMISED_ELEVATION, Search};
use crate::World;
use crate::error::Result;

const POSES: usize = 48;

/// Pixels, summed over views of 384 by 384 that each take in the dressed part of the body.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// How many views there were.
    pub views: usize,
    /// Of skin that has come through the outfit, without the mask.
    pub wrong_before: u64,
    /// The same with it.
    pub wrong_after: u64,
    /// Of skin that rightly showed, at 10° or more to its surface, and that the mask took away.
    /// Any such skin has been given back, but other poses may have more.
    pub new_holes: u64,
}

/// Also gives the triangles of the holes. Each round takes other poses.
pub fn run(world: &mut World, search: &mut Search, round: usize) -> Result<(Check, Vec<u32>)> {
    let (mut check, mut all_holes) = (Check::default(), Vec::new());
    let masked = search.masked();
    let is_masked = |triangle: &u32| masked.binary_search(triangle).is_ok();
    let kept = Vec::from_iter(search.dressed.iter().copied().filter(|one| !is_masked(one)));
    for frame in search.frames.between(POSES, round) {
        let pose = Dressed::new(search.wardrobe, search.frames.moment(frame))?;
        let cameras = pose.cameras(&search.new_directions(1), &search.dressed);
        // For each camera: the triangles that have come through, and those that rightly show.
        let sorted = |views: Vec<Vec<Showing>>| -> (Vec<Vec<u32>>, Vec<Vec<u32>>) {
            let is_bare = search.bare_among(&views.concat());
            let triangles = |view: &[Showing], is_wanted: &dyn Fn(&Showing) -> bool| {
                (view
                    .iter()
                    .filter(|one| is_wanted(one))
                    .map(|one| one.triangle))
                .collect()
            };
            let both = views.iter().map(|view| {
                let rightly = |one: &Showing| is_bare(one) && one.is_above(PROMISED_ELEVATION);
                (
                    triangles(view, &|one| !is_bare(one)),
                    triangles(view, &rightly),
                )
            });
            both.unzip()
        };
        let mut locate =
            |asked, removed| pose.locate(world, &cameras, (asked, removed), &search.at_rest);
        let (before, mut holes) = sorted(locate(&search.dressed, &[])?);
        let (after, _) = sorted(locate(&kept, &masked)?);
        holes.iter_mut().for_each(|bare| bare.retain(is_masked));
        check.views += cameras.len();
        check.wrong_before += pose.count(world, &cameras, (&before, &[]))?;
        check.wrong_after += pose.count(world, &cameras, (&after, &masked))?;
        check.new_holes += pose.count(world, &cameras, (&holes, &[]))?;
        all_holes.extend(holes.concat());
    }
    Ok((check, all_holes))
}
