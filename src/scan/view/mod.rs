//! A clash's worst moment: where it is, what stands around it, and from where it shows best.

mod framing;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::findings::{Clash, Touch};
use super::rank::figures::Figures;
use super::scanner::Scan;
use crate::error::{Error, Result, require};
use crate::scene::Scene;
use crate::sight::skinned::PosedScene;
use crate::{Camera, Layers, World};

/// More segments than this would not show any better.
const MOST_SEGMENTS: usize = 1_500;
/// A picture takes in at least this share of the actor's diagonal, so that the place can be told.
const LEAST_VIEW: f64 = 0.16;
/// A picture shows this many actors at most, so that its cost does not grow with the crowd.
const MOST_ACTORS: usize = 12;
/// An actor is left out of a picture if it is this many times as far from the clash as the camera.
const BACKGROUND: f64 = 1.5;

/// The lowest and highest corners of a box.
type Bounds = [DVec3; 2];

/// How to show a clash, as the report's picture does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// The time of its take at which it is worst.
    pub seconds: f64,
    /// It looks at the middle of the clash.
    pub camera: Camera,
    /// The segments along which the surfaces cross. A touch between two frames is one of no length.
    pub curve: Vec<[[f64; 3]; 2]>,
    /// For each of them, whether the camera sees it.
    pub shown: Vec<bool>,
    /// The clash's actors and those near it, at that time. They collide with nothing.
    pub scene: Scene,
    /// The index of each of those in the scanned scene.
    pub actors: Vec<usize>,
}

/// A scene at one time.
struct Moment {
    seconds: f64,
    scene: Scene,
    /// For each actor that shows.
    bounds: Vec<Option<Bounds>>,
    game_camera: Option<DVec3>,
}

impl Scan {
    /// The time that shows a clash best: that of its worst frame, or of its touch between two frames.
    pub fn worst_time(&self, clash: &Clash) -> Result<f64> {
        let has_actors = (clash.actors.iter()).all(|&actor| actor < self.scene.actors.len());
        require!(
            clash.take < self.takes().len() && has_actors,
            "the clash is of another scan"
        );
        let frame = clash.worst_frame.unwrap_or(clash.first_frame);
        let in_frame = self.takes()[clash.take].seconds(frame);
        Ok(clash.between_frames.map_or(in_frame, |touch| touch.time))
    }

    /// For each side of a clash, the indices of those of its model's triangles that make up the parts
    /// that clash. The floor has none.
    pub fn triangles(&self, clash: &Clash) -> [Vec<u32>; 2] {
        [0, 1].map(|side| {
            let actor = self.scene.actors.get(clash.actors[side]);
            let Some(actor) = actor.filter(|_| side == 0 || clash.floor.is_none()) else {
                return Vec::new();
            };
            let (model, index) = (&actor.model, clash.actors[side]);
            let nodes = clash.nodes.iter().map(|nodes| nodes[side]);
            let own =
                BTreeSet::from_iter(nodes.filter_map(|node| self.filter.part_of(index, node)));
            let parts = self.filter.parts(index);
            let is_named = |name| clash.meshes.iter().any(|meshes| meshes[side] == name);
            let meshes = (model.data.surface.meshes.iter().zip(model.mesh_names()))
                .filter(|&(_, name)| clash.meshes.is_empty() || is_named(name));
            let triangles = meshes.flat_map(|(mesh, _)| mesh.triangles.clone());
            (triangles.map(|triangle| triangle as u32))
                .filter(|&triangle| own.iter().any(|&part| parts.holds(part, triangle)))
                .collect()
        })
    }

    /// Finds how to show a clash. It tests its actors again, and blocks. The world must hold no others.
    pub fn view(&self, world: &mut World, clash: &Clash) -> Result<View> {
        let moment = self.moment(clash.take, self.worst_time(clash)?)?;
        self.view_in(
            world,
            (&moment, &mut PosedScene::new(&moment.scene)?),
            clash,
        )
    }

    /// The same for many clashes, in any order, each with its index. The whole scene is posed only
    /// once for those that share a moment.
    pub fn views<E: From<Error>>(
        &self,
        world: &mut World,
        clashes: &[&Clash],
        mut receive: impl FnMut(usize, View) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut by_moment = BTreeMap::<_, Vec<_>>::new();
        for (index, clash) in clashes.iter().enumerate() {
            let moment = (clash.take, self.worst_time(clash)?.to_bits());
            by_moment.entry(moment).or_default().push(index);
        }
        for ((take, seconds), indices) in by_moment {
            let moment = self.moment(take, f64::from_bits(seconds))?;
            let mut posed = PosedScene::new(&moment.scene)?;
            for index in indices {
                receive(
                    index,
                    self.view_in(world, (&moment, &mut posed), clashes[index])?,
                )?;
            }
        }
        Ok(())
    }

    fn moment(&self, take: usize, seconds: f64) -> Result<Moment> {
        let scene = self.scene_at_time(take, seconds)?;
        let mut posed = PosedScene::new(&scene)?;
        let bounds = (0..scene.actors.len()).map(|actor| posed.bounds(actor));
        Ok(Moment {
            seconds,
            bounds: bounds.collect::<Result<_>>()?,
            game_camera: self
                .viewer
                .map(|one| one.position(&mut posed))
                .transpose()?,
            scene,
        })
    }

    fn view_in(
        &self,
        world: &mut World,
        (moment, posed): (&Moment, &mut PosedScene),
        clash: &Clash,
    ) -> Result<View> {
        let subject = clash.subject();
        let mut figures = Figures::new(&self.filter, posed.actors_and_ids(), subject)?;
        let (whole, fault) = match clash.between_frames {
            Some(Touch { point, .. }) => (vec![[point; 2]], figures.touch(subject, point.into())),
            None => {
                let crossings = self.crossings(world, &moment.scene, clash)?;
                let ends = crossings.iter().map(|crossing| crossing.ends);
                (ends.collect(), figures.fault(subject, &crossings)?)
            }
        };
        let ball @ (focus, radius) = moment.ball_around(clash, &whole);
        let curve =
            Vec::from_iter((whole.iter().copied()).step_by(whole.len() / MOST_SEGMENTS + 1));
        let directions = match moment.game_camera {
            Some(eye) => vec![(eye - focus).normalize_or(DVec3::Z)],
            None if subject.is_floor => {
                let limb = figures.limb_near(subject, focus, radius);
                framing::broadside(framing::directions(fault.kind).collect(), &limb)
            }
            None => framing::directions(fault.kind).collect(),
        };

        let (scene, actors) = moment.surroundings(clash, focus, radius)?;
        figures.add(posed.actors_and_ids(), actors.iter().copied())?;
        let around = (&figures, &actors[..]);
        let camera = framing::choose(world, around, &fault, ball, &directions)?;
        let eye = (camera.position.into(), fault.height);
        let shown = framing::shown(world, around, eye, &curve)?;
        Ok(View {
            seconds: moment.seconds,
            camera,
            curve,
            shown,
            scene,
            actors,
        })
    }
}

impl Moment {
    /// The centre and the radius of what a picture takes in.
    fn ball_around(&self, clash: &Clash, curve: &[[[f64; 3]; 2]]) -> (DVec3, f64) {
        let boxes = clash.actors.iter().filter_map(|&actor| self.bounds[actor]);
        let diagonal = |[min, max]: &Bounds| min.distance(*max);
        let smaller = (boxes.min_by(|one, other| diagonal(one).total_cmp(&diagonal(other))))
            .unwrap_or_default();
        // An actor inside another has no curve, and is framed whole.
        let around_curve = (curve.iter().flatten().map(|&end| [DVec3::from(end); 2]))
            .reduce(|[min, max], [end, _]| [min.min(end), max.max(end)]);
        let framed = around_curve.unwrap_or(smaller);
        let radius = (0.7 * diagonal(&framed)).max(LEAST_VIEW * diagonal(&smaller));
        (framed[0].midpoint(framed[1]), radius.max(1e-6))
    }

    /// A clash's actors and those near it, with each one's index in the scene. They collide with
    /// nothing, since a glow would drown the marks.
    fn surroundings(
        &self,
        clash: &Clash,
        focus: DVec3,
        radius: f64,
    ) -> Result<(Scene, Vec<usize>)> {
        let distance = |index: usize| match self.bounds[index] {
            _ if clash.actors.contains(&index) => -1.0,
            Some([min, max]) => focus.distance(focus.clamp(min, max)),
            None => f64::INFINITY,
        };
        let reach = BACKGROUND * framing::distance(radius);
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
