//! Shares tiles out into pages. A page is the tiles of one render pass.

use std::ops::Range;

use super::atlas::{Tile, most_tiles_per_pass};
use super::target::{DepthTarget, view_names};
use crate::detect::frame::budget::PIXELS_PER_UNIT;
use crate::detect::frame::inputs::FrameInputs;

/// One invocation of `place_draws.comp` goes through a page's tiles, so they must be few.
const MOST_TILES: usize = 64;

/// The work of the four steps in a tile whose two actors have this many triangles. Each is drawn twice.
pub(super) fn work_of_tile(triangles: usize, resolution: u32) -> u64 {
    2 * triangles as u64 + 4 * u64::from(resolution).pow(2) / PIXELS_PER_UNIT
}

/// Every view of some pairs, at one resolution.
#[derive(Clone)]
pub(super) struct Pages {
    /// A tile's number is `pair * views + view`.
    pub tiles: Range<usize>,
    pub views: usize,
    pub resolution: u32,
    /// Only the last page may have fewer.
    pub tiles_per_page: usize,
}

impl Pages {
    /// A page fits the atlas and one submission, if no tile has more than these `triangles`.
    pub(super) fn new(
        inputs: FrameInputs,
        target: &DepthTarget,
        pairs: Range<usize>,
        resolution: u32,
        triangles: usize,
    ) -> Self {
        let views = view_names(inputs.settings).len();
        let affordable = inputs.budget.of_submission / work_of_tile(triangles, resolution).max(1);
        let tiles_per_page = (affordable.min(MOST_TILES as u64) as usize)
            .min(target.atlas.tile_areas(resolution).len())
            .min(most_tiles_per_pass(target.gpu(), 2 * triangles));
        Self {
            tiles: pairs.start * views..pairs.end * views,
            views,
            resolution,
            tiles_per_page: tiles_per_page.max(1),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.tiles.len().div_ceil(self.tiles_per_page)
    }

    /// Some of the pages. Their tiles keep their places in the atlas.
    pub(super) fn part(&self, pages: Range<usize>) -> Self {
        let start_of =
            |page: usize| (self.tiles.start + page * self.tiles_per_page).min(self.tiles.end);
        Self {
            tiles: start_of(pages.start)..start_of(pages.end),
            ..*self
        }
    }

    /// The work of all tiles, given the triangles in a view of each pair.
    pub(super) fn work(&self, triangles_of: impl Fn(usize) -> usize) -> u64 {
        let work_of = |tile| work_of_tile(triangles_of(tile / self.views), self.resolution);
        self.tiles.clone().map(work_of).sum()
    }

    /// Each tile, with its place in the atlas.
    pub(super) fn lay_out(&self, target: &DepthTarget) -> Vec<Tile> {
        let areas = target.atlas.tile_areas(self.resolution);
        let placed = (self.tiles.clone()).zip(areas.take(self.tiles_per_page).cycle());
        let tile = |(number, area)| Tile {
            pair: number / self.views,
            view: number % self.views,
            area,
        };
        placed.map(tile).collect()
    }
}
