//! How much two actors overlap: the volume, its gradients, and the buried surface.

use occlide::Report;

use crate::answers::Teller;
use crate::border::growable;
use crate::ids::OcclideReportId;
use crate::status::OcclideStatus;

/// The space that is inside both of two actors. Its arrays live as long as the report. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideOverlap {
    /// What is inside two pieces of one actor counts once.
    pub volume: f64,
    /// Three floats for each vertex of `a`'s model: how fast the volume grows as that vertex moves along
    /// each axis of the world. It is null, and its count 0, unless `OcclideMeasures.gradients` is on.
    pub gradients_a: *const f32,
    pub gradients_b: *const f32,
    pub vertex_count_a: u32,
    pub vertex_count_b: u32,
}
growable!(OcclideOverlap, vertex_count_b);

/// Sorted indices of some of a model's triangles. They live as long as the report. With none, it is null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideTriangleList {
    pub triangles: *const u32,
    pub count: u32,
}

/// The triangles of each of two actors that lie inside the other, or have passed behind its faces if it
/// has no inside. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideBuriedSurface {
    /// Those that are wholly buried.
    pub whole_a: OcclideTriangleList,
    pub whole_b: OcclideTriangleList,
    /// Those that the other surface cuts or touches, and so are partly buried.
    pub cut_a: OcclideTriangleList,
    pub cut_b: OcclideTriangleList,
}
growable!(OcclideBuriedSurface, cut_b);

/// A report never changes, so its arrays stay where they are until it is destroyed.
fn lend<T>(items: &[T]) -> *const T {
    items.first().map_or(std::ptr::null(), |_| items.as_ptr())
}

fn list(triangles: &[u32]) -> OcclideTriangleList {
    OcclideTriangleList {
        triangles: lend(triangles),
        count: triangles.len() as u32,
    }
}

/// The volume of a pair that overlaps and has asked for it, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_overlap(
    report: OcclideReportId,
    pair: u32,
    overlap: *mut OcclideOverlap,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let found = teller.pairs.get(report, pair)?.overlap.as_deref();
        let found = found.ok_or(OcclideStatus::Absent)?;
        let [a, b] = &found.gradients;
        Ok(OcclideOverlap {
            volume: found.volume,
            gradients_a: lend(a.as_flattened()),
            gradients_b: lend(b.as_flattened()),
            vertex_count_a: a.len() as u32,
            vertex_count_b: b.len() as u32,
        })
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(overlap, size, find) }
}

/// The buried surface of a pair that overlaps and has asked for it, or `OCCLIDE_STATUS_ABSENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_report_get_buried_surface(
    report: OcclideReportId,
    pair: u32,
    surface: *mut OcclideBuriedSurface,
    size: usize,
) -> OcclideStatus {
    let find = |report: &Report, teller: &mut Teller| {
        let found = teller.pairs.get(report, pair)?.buried_surface.as_deref();
        let found = found.ok_or(OcclideStatus::Absent)?;
        Ok(OcclideBuriedSurface {
            whole_a: list(&found.whole[0]),
            whole_b: list(&found.whole[1]),
            cut_a: list(&found.cut[0]),
            cut_b: list(&found.cut[1]),
        })
    };
    // SAFETY: the header's contract.
    unsafe { report.tell(surface, size, find) }
}
