//! A clash's worst moment: where it is, what stands around it, and how it shows in a picture.

use std::fmt::Write;

use anyhow::Result;
use glam::{DVec2, DVec3};
use occlide::scan::{Clash, Scan};
use occlide::scene::Scene;
use occlide::{Actors, Camera, Layers, World};

use super::viewpoint::{self, Segment};

/// A picture's size in pixels.
pub const SIZE: [u32; 2] = [640, 480];
/// More segments than this would not show any better, and would swell the page.
const MOST_SEGMENTS: usize = 1_500;
/// A picture takes in at least this share of the actor's diagonal, so that the place can be told.
const LEAST_VIEW: f64 = 0.16;
/// A picture shows this many actors at most, so that its cost does not grow with the crowd.
const MOST_ACTORS: usize = 12;
/// An actor is left out of a picture if it is this many times as far from the clash as the camera.
const BACKGROUND: f64 = 1.5;

/// Of the ring around a touch, in pixels.
const RING_RADIUS: f64 = 16.0;

/// The lowest and highest corners of a box.
type Bounds = [DVec3; 2];

/// A scene at one time.
pub struct Moment {
    scene: Scene,
    /// For each actor that shows.
    bounds: Vec<Option<Bounds>>,
}

impl Moment {
    pub fn new(scan: &Scan, take: usize, seconds: f64) -> Result<Self> {
        let scene = scan.scene_at_time(take, seconds)?;
        let mut actors = Actors::new();
        let ids = scene.spawn(&mut actors)?.ids;
        let bounds = |id| Ok(actors.bounds(id)?.map(|corners| corners.map(DVec3::from)));
        let bounds = ids.into_iter().map(bounds).collect::<Result<_>>()?;
        Ok(Self { scene, bounds })
    }

    /// A clash's actors and those near it, with each one's index in the scene. They collide with
    /// nothing, since a glow would drown the marks, and stop every ray.
    pub fn surroundings(&self, clash: &Clash, spot: &Spot) -> Result<(Scene, Vec<usize>)> {
        let distance = |index: usize| match self.bounds[index] {
            _ if clash.actors.contains(&index) => -1.0,
            Some([min, max]) => spot.focus.distance(spot.focus.clamp(min, max)),
            None => f64::INFINITY,
        };
        let reach = BACKGROUND * viewpoint::distance(spot.radius);
        let mut near: Vec<_> = (0..self.bounds.len())
            .filter(|&index| distance(index) <= reach)
            .collect();
        near.sort_by(|&one, &other| distance(one).total_cmp(&distance(other)));
        near.truncate(MOST_ACTORS);
        near.sort();
        let mut scene = self.scene.excerpt(&near)?;
        for actor in &mut scene.actors {
            actor.layers = Layers { layers: 1, mask: 0 };
        }
        Ok((scene, near))
    }
}

/// Where a clash is.
pub struct Spot {
    curve: Vec<Segment>,
    /// Whether the curve is the one point of a touch between two frames.
    is_touch: bool,
    pub focus: DVec3,
    radius: f64,
}

/// The crossing over a picture, as SVG path data in pixels.
#[derive(Default)]
pub struct Marks {
    pub in_view: String,
    pub hidden: String,
}

impl Spot {
    pub fn find(world: &mut World, scan: &Scan, moment: &Moment, clash: &Clash) -> Result<Self> {
        let curve = match clash.between_frames {
            Some(touch) => vec![[touch.point; 2]],
            None => scan.curve(world, &moment.scene, clash)?,
        };
        let curve: Vec<Segment> = curve
            .into_iter()
            .map(|ends| ends.map(DVec3::from))
            .collect();
        let boxes = clash
            .actors
            .iter()
            .filter_map(|&actor| moment.bounds[actor]);
        let diagonal = |[min, max]: &Bounds| min.distance(*max);
        let smaller = (boxes.min_by(|one, other| diagonal(one).total_cmp(&diagonal(other))))
            .unwrap_or_default();
        // An actor inside another has no curve, and is framed whole.
        let around_curve = (curve.iter().flatten().map(|&end| [end; 2]))
            .reduce(|[min, max], [end, _]| [min.min(end), max.max(end)]);
        let framed = around_curve.unwrap_or(smaller);
        Ok(Self {
            curve: (curve.iter().copied())
                .step_by(curve.len() / MOST_SEGMENTS + 1)
                .collect(),
            is_touch: clash.between_frames.is_some(),
            focus: framed[0].midpoint(framed[1]),
            radius: (0.7 * diagonal(&framed))
                .max(LEAST_VIEW * diagonal(&smaller))
                .max(1e-6),
        })
    }

    /// The world must hold the surroundings, here and for [`marks`](Self::marks).
    pub fn camera(&self, world: &mut World) -> Result<Camera> {
        let aspect = f64::from(SIZE[0]) / f64::from(SIZE[1]);
        viewpoint::choose(world, &self.curve, self.focus, self.radius, aspect)
    }

    pub fn marks(&self, world: &mut World, camera: &Camera) -> Result<Marks> {
        let mut marks = Marks::default();
        let shown = viewpoint::visibility(world, &[camera.position.into()], &self.curve)?;
        for (segment, is_shown) in self.curve.iter().zip(shown) {
            let [from, to] = segment
                .map(|end| viewpoint::project(camera, end) * DVec2::from(SIZE.map(f64::from)));
            if self.is_touch {
                let (r, across) = (RING_RADIUS, 2.0 * RING_RADIUS);
                let (left, y) = (from.x - r, from.y);
                write!(
                    marks.in_view,
                    "M{left:.1} {y:.1}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0 -{across} 0"
                )?;
            }
            let path = if is_shown {
                &mut marks.in_view
            } else {
                &mut marks.hidden
            };
            write!(path, "M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y)?;
        }
        Ok(marks)
    }
}
