//! The crossing, drawn over a picture.

use glam::{DVec2, DVec3};
use occlide::scan::View;

use crate::render::CameraBasis;

/// A picture's size in pixels.
pub const SIZE: [u32; 2] = [640, 480];
/// Of the ring around a touch, in pixels.
const RING_RADIUS: f64 = 16.0;

/// SVG path data in pixels.
#[derive(Default)]
pub struct Marks {
    pub in_view: String,
    pub hidden: String,
}

impl Marks {
    /// The one point of a touch between two frames gets a ring.
    pub fn new(view: &View, is_touch: bool) -> Self {
        let (mut marks, basis) = (Self::default(), CameraBasis::new(&view.camera));
        for (segment, &is_shown) in view.curve.iter().zip(&view.shown) {
            let [from, to] = segment.map(|end| project(&basis, end.into()));
            if is_touch {
                let (r, across) = (RING_RADIUS, 2.0 * RING_RADIUS);
                let (left, y) = (from.x - r, from.y);
                marks.in_view += &format!(
                    "M{left:.1} {y:.1}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0 -{across} 0"
                );
            }
            let path = match is_shown {
                true => &mut marks.in_view,
                false => &mut marks.hidden,
            };
            *path += &format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
        }
        marks
    }
}

/// Where a point in front of the camera appears, in pixels from the picture's top left.
fn project(basis: &CameraBasis, point: DVec3) -> DVec2 {
    let offset = point - basis.eye;
    let across = DVec2::new(offset.dot(basis.right), -offset.dot(basis.up));
    (0.5 + 0.5 * across / (basis.tan_half_fov * offset.dot(basis.forward)))
        * DVec2::from(SIZE.map(f64::from))
}
