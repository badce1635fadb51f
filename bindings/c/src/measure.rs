//! Two meshes that are animated by their vertices alone.

use occlide::{Measurement, MeshFrames};

use crate::actor::OcclideMeasures;
use crate::border::{Output, array, growable, invalid, read};
use crate::ids::OcclideWorldId;
use crate::status::{Call, OcclideStatus};

/// A mesh with its vertices in each frame. With one frame it stands still. It may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideMeshFrames {
    pub size: u32,
    pub frame_count: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    /// Three floats in world space for each vertex, frame after frame.
    pub positions: *const f32,
    /// Three for each triangle.
    pub indices: *const u32,
}
growable!(input OcclideMeshFrames, indices);

impl OcclideMeshFrames {
    /// # Safety
    /// Its pointers must keep the header's contract.
    unsafe fn frames<'a>(&self, name: &'a str) -> Call<MeshFrames<'a>> {
        let each = self.vertex_count as usize;
        let count = each.saturating_mul(self.frame_count as usize);
        // SAFETY: as the caller vouches.
        let (positions, triangles) = unsafe {
            (
                array(self.positions.cast(), count, "positions")?,
                array(self.indices.cast(), self.triangle_count as usize, "indices")?,
            )
        };
        Ok(MeshFrames::from_f32(name, positions, each, triangles))
    }
}

/// What `occlide_world_measure` found in one frame. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideMeasurement {
    pub colliding: bool,
    /// 0 when they are apart, and otherwise NaN if it was not asked for.
    pub depth: f64,
    /// 0 when they collide, and infinite when they are farther apart than the margin.
    pub distance: f64,
}
growable!(OcclideMeasurement, distance);

/// Tests two meshes against each other in each of their `count` frames, and blocks for the answers.
/// Of the measures it takes the depth, and the margin, which may be infinite.
/// The world must have a device of its own, and no actors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_measure(
    world: OcclideWorldId,
    a: *const OcclideMeshFrames,
    b: *const OcclideMeshFrames,
    measures: *const OcclideMeasures,
    answers: *mut OcclideMeasurement,
    count: u32,
    size: usize,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        let (a, b, asked) = unsafe { (read(a, "a")?, read(b, "b")?, read(measures, "measures")?) };
        // SAFETY: as above.
        let meshes = unsafe { [a.frames("a")?, b.frames("b")?] };
        // SAFETY: as above.
        let mut out = unsafe { Output::array(answers, size, count as usize, "answers") }?;
        let frames = if a.frame_count == 1 {
            b.frame_count
        } else {
            a.frame_count
        };
        if count != frames {
            return Err(invalid(format!(
                "answers has room for {count}, and there are {frames} frames"
            )));
        }
        let mut found = Vec::new();
        stage.own()?.measure(meshes, asked.measures(), |one| {
            found.push(one);
            Call::Ok(())
        })?;
        (found.into_iter()).try_for_each(
            |Measurement {
                 colliding,
                 depth,
                 distance,
                 ..
             }| {
                out.write(OcclideMeasurement {
                    colliding,
                    depth,
                    distance,
                })
            },
        )
    })
}
