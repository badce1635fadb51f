//! A mesh's vertices in each frame, as its model and its actors take them.

use glam::DVec3;

use super::point_frames::PointFrames;
use crate::error::{Result, require};

pub(super) struct Vertices<'a> {
    pub frames: PointFrames<'a>,
    /// For each vertex, the one whose position it takes: itself, unless no triangle has it.
    /// So a stray vertex neither widens the box nor moves the centre that all are taken from.
    pub sources: Vec<u32>,
    /// The lowest and highest corners of each frame.
    pub bounds: Vec<[DVec3; 2]>,
}

impl<'a> Vertices<'a> {
    /// Checks every number and every index.
    pub(super) fn new(frames: PointFrames<'a>, triangles: &[[u32; 3]]) -> Result<Self> {
        let (name, count, corners) = (frames.name, frames.count, triangles.as_flattened());
        frames.check("vertex")?;
        require!(!corners.is_empty(), "{name} has no triangles");
        let mut sources = vec![corners[0]; count];
        for (place, &index) in corners.iter().enumerate() {
            require!(
                (index as usize) < count,
                "{name}: triangle {} has the index {index}, which is out of range for {count} vertices",
                place / 3
            );
            sources[index as usize] = index;
        }
        let bounds_of = |frame| {
            let positions = (sources.iter()).map(|&source| frames.position(frame, source as usize));
            positions.fold(
                [DVec3::INFINITY, DVec3::NEG_INFINITY],
                |[min, max], position| [min.min(position), max.max(position)],
            )
        };
        Ok(Self {
            bounds: (0..frames.shape()?.frame_count()).map(bounds_of).collect(),
            frames,
            sources,
        })
    }

    #[inline]
    pub(super) fn position(&self, frame: usize, vertex: usize) -> DVec3 {
        self.frames.position(frame, self.sources[vertex] as usize)
    }

    pub(super) fn centre(&self, frame: usize) -> DVec3 {
        let [min, max] = self.bounds[frame];
        min.midpoint(max)
    }

    /// A frame's vertices, relative to its centre, where f32 serves.
    pub(super) fn centred(&self, frame: usize) -> Vec<[f32; 3]> {
        let centre = self.centre(frame);
        let centred = |vertex| (self.position(frame, vertex) - centre).as_vec3().into();
        (0..self.sources.len()).map(centred).collect()
    }

    /// The frame in which the mesh is most spread out, and the diagonal of its box there.
    pub(super) fn widest_frame(&self) -> (usize, f32) {
        let sizes = (self.bounds.iter()).map(|&[min, max]| min.distance(max) as f32);
        let widest = (sizes.enumerate()).max_by(|(_, one), (_, other)| one.total_cmp(other));
        widest.unwrap_or_default()
    }
}
