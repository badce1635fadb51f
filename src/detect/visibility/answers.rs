//! Which queries and places each draw gets, and what their results say.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3Swizzles};

use super::sight::{Corner, Draw, Role, Seen, Sight, View};

/// Without precise queries only zero and non-zero mean anything, so a draw is cut into this many, each with a query.
const MOST_PIECES: usize = 32;
/// Of a weight in a place, as `shaders/visibility/locate.frag` packs it.
const WEIGHT_BITS: u32 = 12;

/// The runs of a draw's corners that get a query each.
pub(super) fn queried_runs(draw: &Draw, is_precise: bool) -> impl Iterator<Item = Range<u32>> {
    let (Range { start, end }, count) = (draw.corners.clone(), draw.corners.len());
    let pieces = if is_precise { 1 } else { MOST_PIECES };
    let (end, step) = match draw.role {
        Role::CountPoints => (end, count.div_ceil(pieces)),
        Role::CountPixels => (end, 3 * (count / 3).div_ceil(pieces)),
        Role::Hide { .. } | Role::Locate => (start, 1),
    };
    ((start..end).step_by(step.max(1))).map(move |first| first..end.min(first + step as u32))
}

/// How many triangles a draw locates.
pub(super) fn place_count(draw: &Draw) -> usize {
    match draw.role {
        Role::Locate => draw.corners.len() / 3,
        _ => 0,
    }
}

impl Seen {
    /// Takes the results of the queries of some views, and their places.
    pub(super) fn add(
        &mut self,
        (sight, views): (&Sight, &[View]),
        (counts, mut places): (&[u32], &[u32]),
        is_precise: bool,
    ) {
        let mut counts = counts.iter().copied();
        for view in views {
            for draw in &view.draws {
                let runs = queried_runs(draw, is_precise).zip(&mut counts);
                let runs = runs.filter(|&(_, count)| count > 0);
                let count_of = |(run, count): (Range<u32>, u32)| match draw.role {
                    _ if is_precise => count as f32,
                    Role::CountPoints => run.len() as f32,
                    _ => {
                        let corners = &sight.corners[run.start as usize..run.end as usize];
                        share_covered(view.view_projection, corners) * sight.pixels.pow(2) as f32
                    }
                };
                match draw.role {
                    Role::Hide { .. } => {}
                    Role::Locate => {
                        let own;
                        (own, places) = places.split_at(place_count(draw));
                        self.located.push(located(own));
                    }
                    _ => (self.counts).push(runs.map(count_of).sum::<f32>().ceil() as u32),
                }
            }
        }
    }
}

fn located(places: &[u32]) -> Vec<(usize, Vec2)> {
    let most = (1 << WEIGHT_BITS) - 1;
    let weights = |place: u32| [place >> WEIGHT_BITS, place].map(|bits| (bits & most) as f32);
    let shown = places.iter().enumerate().filter(|&(_, &place)| place != 0);
    (shown.map(|(triangle, &place)| (triangle, Vec2::from(weights(place)) / most as f32))).collect()
}

/// About how much of a view some triangles cover: their fronts or their backs, whichever are more.
fn share_covered(view_projection: Mat4, corners: &[Corner]) -> f32 {
    let mut areas = [0.0_f32; 2];
    for triangle in corners.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|one| view_projection.project_point3(one.position).xy());
        let area = (b - a).perp_dot(c - a) / 2.0;
        areas[usize::from(area > 0.0)] += area.abs();
    }
    (areas[0].max(areas[1]) / 4.0).min(1.0)
}
