//! The dressed body in one pose: which points of its skin show from some directions, and why.

use glam::Vec3A;
use rayon::prelude::*;

use super::wardrobe::Wardrobe;
use crate::World;
use crate::detect::visibility::sight::{Corner, Draw, Role, Sight, View};
use crate::error::Result;
use crate::model::aabb::Aabb;
use crate::scene::Scene;
use crate::sight::casts::{Hit, Layer, MOST_POKE, SunkCloth, sunk_cloth};
use crate::sight::frustum::Frustum;
use crate::sight::occluders::Occluders;
use crate::sight::skinned::{PosedScene, SkinnedActor, Triangle, centre_of};

/// Along a side of a view, which takes in all the skin that is asked about.
const PIXELS: u32 = 384;
/// Lengths here are shares of the height. Skin is lifted by this, so that it does not hide itself.
const LIFT: f32 = 1e-4;
/// Cloth hangs no further than this from the skin that it hides.
const MOST_GAP: f32 = 0.5;

pub struct Dressed<'a> {
    wardrobe: &'a Wardrobe,
    actors: Vec<SkinnedActor<'a>>,
    /// The wearer's, in the scene's units.
    height: f32,
    /// For each of the wearer's triangles that is skin and is there: its corners, lifted and counter-clockwise from outside.
    skin: Vec<Option<Triangle>>,
}

/// A point of skin that shows from one direction.
#[derive(Clone, Copy)]
pub struct Showing {
    pub triangle: u32,
    /// The sine of the angle between the view and the surface.
    elevation: f32,
    pub cloth: SunkCloth,
}

impl Showing {
    /// Whether it is seen at this many degrees to its surface, or more.
    pub fn is_above(self, degrees: f32) -> bool {
        self.elevation >= degrees.to_radians().sin()
    }
}

/// What lies over the middle of a triangle of skin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Over {
    Cloth,
    /// Other skin, as in an armpit or a mouth, or nothing while cloth lies within the body.
    Doubtful,
    Nothing,
}

impl<'a> Dressed<'a> {
    pub fn new(wardrobe: &'a Wardrobe, (scene, seconds): (&Scene, f64)) -> Result<Self> {
        let mut posed = PosedScene::new(scene)?;
        posed.set_time(seconds)?;
        let origin = posed.placed(wardrobe.wearer)?.position;
        let actors = (posed.spawned.ids.iter().enumerate()).map(|(index, &id)| {
            SkinnedActor::new(&mut posed.actors, id, wardrobe.faces_of(index), origin)
        });
        let actors = actors.collect::<Result<Vec<_>>>()?;
        let wearer = &actors[wardrobe.wearer];
        let height = wardrobe.height * wearer.scale;
        let mut skin = vec![None; wearer.faces.model.triangle_count()];
        for cluster in wearer.clusters_in(|_| true) {
            for (triangle, corners @ [a, b, c]) in cluster.triangles() {
                if wardrobe.layer_of(wardrobe.wearer, triangle) == Layer::Skin {
                    let outward = wearer.outward(triangle, corners);
                    let is_turned = (b - a).cross(c - a).dot(outward) < 0.0;
                    let corners = if is_turned { [a, c, b] } else { corners };
                    skin[triangle as usize] =
                        Some(corners.map(|one| one + LIFT * height * outward));
                }
            }
        }
        Ok(Self {
            wardrobe,
            actors,
            height,
            skin,
        })
    }

    pub fn over(&self, triangle: u32) -> Over {
        let Some(corners) = self.skin[triangle as usize] else {
            return Over::Nothing;
        };
        let ray = (centre_of(corners), normal_of(corners));
        let hits = self
            .actors
            .iter()
            .enumerate()
            .filter_map(|(actor, skinned)| {
                let layer = |hit: Hit| self.wardrobe.layer_of(actor, hit.triangle);
                let hit = skinned.cast(ray, MOST_GAP * self.height, |hit| {
                    layer(hit) != Layer::Other
                })?;
                Some((hit.distance, layer(hit)))
            });
        match hits.min_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((_, Layer::Cloth)) => Over::Cloth,
            None if self.cloth_under(ray, false) == SunkCloth::Nowhere => Over::Nothing,
            _ => Over::Doubtful,
        }
    }

    fn cloth_under(&self, point: (Vec3A, Vec3A), was_covered: bool) -> SunkCloth {
        let layer_of = |actor, triangle| self.wardrobe.layer_of(actor, triangle);
        let actors = Vec::from_iter(&self.actors);
        sunk_cloth(
            &actors,
            point,
            (MOST_POKE * self.height, was_covered),
            layer_of,
        )
    }

    /// Cameras along some directions, which take in some triangles. There are none if none of those is there.
    pub fn cameras(&self, directions: &[Vec3A], triangles: &[u32]) -> Vec<(Vec3A, Frustum)> {
        let points = Vec::from_iter(self.present(triangles).flat_map(|(_, corners)| corners));
        let scene = (self.actors.iter()).fold(Aabb::EMPTY, |all, one| all.union(one.bounds));
        let camera = |&forward: &Vec3A| Some((forward, Frustum::along(forward, &points, scene)?));
        directions.iter().filter_map(camera).collect()
    }

    fn present(&self, triangles: &[u32]) -> impl Iterator<Item = (u32, Triangle)> {
        (triangles.iter()).filter_map(|&one| Some((one, self.skin[one as usize]?)))
    }

    /// A sight, with the draws of the cloth and of all skin that is not `removed`, which is sorted.
    fn behind_occluders(&self, removed: &[u32]) -> (Sight, Vec<Draw>) {
        let mut occluders = Occluders::default();
        for (index, actor) in self.actors.iter().enumerate() {
            let all = actor.clusters_in(|_| true).into_iter();
            for (triangle, corners) in all.flat_map(|cluster| cluster.triangles()) {
                let hides = match self.wardrobe.layer_of(index, triangle) {
                    Layer::Skin => removed.binary_search(&triangle).is_err(),
                    layer => layer == Layer::Cloth,
                };
                if hides {
                    occluders.add(actor, (triangle, corners), true);
                }
            }
        }
        let mut sight = Sight::new(PIXELS);
        let draws = occluders.into_draws(&mut sight, false);
        (sight, draws)
    }

    /// For each camera, a point on each of the `asked` triangles that shows.
    pub fn locate(
        &self,
        world: &mut World,
        cameras: &[(Vec3A, Frustum)],
        (asked, removed): (&[u32], &[u32]),
        at_rest: &[Over],
    ) -> Result<Vec<Vec<Showing>>> {
        let asked = Vec::from_iter(self.present(asked));
        let (mut sight, mut draws) = self.behind_occluders(removed);
        draws.push(sight.locate(asked.iter().map(|&(_, corners)| corners)));
        sight.views.extend(cameras.iter().map(|(_, frustum)| View {
            view_projection: frustum.view_projection,
            draws: draws.clone(),
        }));
        let located = world.look(&sight)?.located;
        let views = located
            .into_par_iter()
            .zip(cameras)
            .map(|(points, (forward, _))| {
                let showing = points.into_iter().map(|(index, weights)| {
                    let (triangle, corners @ [a, b, c]) = asked[index];
                    let (point, normal) = (
                        a + weights.x * (b - a) + weights.y * (c - a),
                        normal_of(corners),
                    );
                    Showing {
                        triangle,
                        elevation: -forward.dot(normal),
                        cloth: self.cloth_under(
                            (point, normal),
                            at_rest[triangle as usize] == Over::Cloth,
                        ),
                    }
                });
                showing.collect()
            });
        Ok(views.collect())
    }

    /// How many pixels show of some triangles, over all cameras. Each camera has its own.
    pub fn count(
        &self,
        world: &mut World,
        cameras: &[(Vec3A, Frustum)],
        (asked, removed): (&[Vec<u32>], &[u32]),
    ) -> Result<u64> {
        if asked.iter().all(Vec::is_empty) {
            return Ok(0);
        }
        let (mut sight, occluders) = self.behind_occluders(removed);
        for ((_, frustum), own) in cameras.iter().zip(asked).filter(|(_, own)| !own.is_empty()) {
            let corners = self
                .present(own)
                .flat_map(|(_, corners)| corners.map(Corner::from));
            let mut draws = occluders.clone();
            draws.push(sight.draw(Role::CountPixels, corners));
            sight.views.push(View {
                view_projection: frustum.view_projection,
                draws,
            });
        }
        Ok(world.look(&sight)?.counts.into_iter().map(u64::from).sum())
    }
}

fn normal_of([a, b, c]: Triangle) -> Vec3A {
    (b - a).cross(c - a).normalize_or(Vec3A::Y)
}
