//! A clash's worst frame: where it is, what stands around it, and how it shows in a picture.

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

/// The lowest and highest corners of a box.
type Bounds = [DVec3; 2];

/// A scene in one frame.
pub struct Moment {
    scene: Scene,
    /// For each actor that shows.
    bounds: Vec<Option<Bounds>>,
}

impl Moment {
    pub fn new(scan: &Scan, take: usize, frame: u32) -> Result<Self> {
        let scene = scan.scene_at(take, frame)?;
        let mut actors = Actors::new();
        let ids = scene.spawn(&mut actors)?.ids;
        let bounds = |id| Ok(actors.bounds(id)?.map(|corners| corners.map(DVec3::from)));
        let bounds = ids.into_iter().map(bounds).collect::<Result<_>>()?;
        Ok(Self { scene, bounds })
    }

    /// A clash's actors and those near it, with each one's index in the scene. They collide with
    /// nothing, since a glow would drown the marks, and stop every ray.
    pub fn surroundings(&self, clash: &Clash, spot: &Spot) -> (Scene, Vec<usize>) {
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
        let mut scene = Scene::default();
        for &index in &near {
            let mut actor = self.scene.actors[index].clone();
            actor.layers = Layers { layers: 1, mask: 0 };
            scene.actors.push(actor);
        }
        (scene, near)
    }
}

/// Where a clash is.
pub struct Spot {
    curve: Vec<Segment>,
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
        let curve = scan.curve(world, &moment.scene, clash)?.into_iter();
        let curve: Vec<Segment> = curve.map(|ends| ends.map(DVec3::from)).collect();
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
