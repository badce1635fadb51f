//! `check --self`: one moment of a scene, with each actor tested against itself and what it carries.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};

use super::filter::subject::Subject;
use super::filter::{CrossingFilter, length};
use super::rank::depth::DepthBatch;
use super::rank::figures::Figures;
use super::rank::hidden_creases::SkinShows;
use crate::error::{Result, require};
use crate::plan::actor::state::Actor;
use crate::report::{Contact, Crossing, Pair, Report, Spot, Verdict};
use crate::scene::answer::Answer;
use crate::scene::{Questions, Scene, Spawned};
use crate::{Actors, Layers, World};

type Curves = BTreeMap<Subject, Vec<Crossing>>;

impl CrossingFilter {
    /// As [`Scene::check`], and with the collisions that a scan by this filter would find within an actor, or between
    /// one and its carrier. With [`Options::within_actors`](super::Options::within_actors) it is `occlide check --self`.
    ///
    /// They are those of the end of any motion. The filter must have been made for this scene.
    pub fn check(
        &self,
        world: &mut World,
        scene: &Scene,
        spawned: &Spawned,
        asked: Questions,
    ) -> Result<Answer> {
        self.require_own(world, spawned)?;
        require!(
            spawned.ids.len() == scene.actors.len(),
            "the actors are of another scene"
        );
        scene.check_with(world, spawned, asked, |world| {
            let (report, copies) = self.test_copies(world, scene, spawned, asked)?;
            let mut curves = self.tracked_curves(&report, &copies);
            self.drop_hidden_creases(world, spawned, &mut curves)?;
            let mut pairs = Vec::new();
            for found in report.pairs() {
                let (Some(a), Some(b)) = (copies.index_of(found.a), copies.index_of(found.b))
                else {
                    continue;
                };
                if a == b || rides_with(scene, [a, b]) {
                    let mut pair = self.judge(found, &report, own_curves(&curves, [a, b]).next());
                    (pair.a, pair.b) = (spawned.ids[a], spawned.ids[b]);
                    pair.contained =
                        (pair.contained).map(|id| if id == found.a { pair.a } else { pair.b });
                    if world.settings().contacts {
                        pair.contacts = contacts(world, &pair, own_curves(&curves, [a, b]))?;
                    }
                    pairs.push(pair);
                }
            }
            if asked.depth {
                self.add_depths(world, spawned, &curves, &mut pairs)?;
            }
            Ok(pairs)
        })
    }

    /// Tests copies of the posed actors, which have no ties, so that the world's events stay those of a plain check.
    fn test_copies(
        &self,
        world: &mut World,
        scene: &Scene,
        spawned: &Spawned,
        asked: Questions,
    ) -> Result<(Report, Spawned)> {
        let mut has_ties = BTreeSet::new();
        for (index, &id) in spawned.ids.iter().enumerate() {
            let mount = world.get(id)?.mount.filter(|_| self.options.tests_riders());
            let carrier = mount.and_then(|mount| spawned.index_of(mount.carrier));
            has_ties.extend(carrier.into_iter().flat_map(|carrier| [carrier, index]));
        }
        let mut originals = Vec::new();
        for (index, &id) in spawned.ids.iter().enumerate() {
            let mut copy = world.posed_copy(id)?;
            copy.measures = asked.measures();
            if self.tests_within_actors && copy.measures.within > 0.0 {
                let pairs = self.part_pairs(index)?.into_iter();
                copy.part_pairs = pairs.map(|(_, pair)| pair).collect();
            }
            let Layers { layers, mask } = scene.actors[index].layers;
            let mask = if has_ties.contains(&index) { mask } else { 0 };
            originals.push((copy, Layers { layers, mask }));
        }
        let tolerance = world.settings().tolerance;
        world.aside(|world| {
            world.settings_mut().tolerance = tolerance;
            self.configure(world.settings_mut());
            let mut copies = Spawned::default();
            for (original, layers) in &originals {
                copies.ids.push(world.spawn_copy(original, *layers)?);
            }
            Ok((world.test()?, copies))
        })
    }

    /// Drops the crossings of skin and its outfit where no skin shows, as a scan does.
    fn drop_hidden_creases(
        &self,
        world: &mut World,
        spawned: &Spawned,
        curves: &mut Curves,
    ) -> Result<()> {
        let mut asked = SkinShows::new();
        for (&subject, curve) in curves.iter().filter(|(one, _)| one.is_dressed_crease) {
            let figures = Figures::new(self, (world, spawned), subject)?;
            asked.add(world, &figures, subject, curve)?;
        }
        let mut shows = asked.finish(world)?.into_iter();
        curves.retain(|subject, _| !subject.is_dressed_crease || shows.next() == Some(true));
        Ok(())
    }

    /// A pair of a report, without the crossings that do not count. `first` is the first of its curves that do.
    fn judge(
        &self,
        found: &Pair,
        report: &Report,
        first: Option<(&Subject, &Vec<Crossing>)>,
    ) -> Pair {
        let mut pair = found.clone();
        let counts =
            first.is_some() || (pair.contained.is_some() && self.options.counts_containment());
        if pair.verdict == Verdict::Colliding && !counts {
            pair.verdict = Verdict::Separate;
        }
        if pair.a == pair.b {
            let of_parts = report.part_pairs(pair.a);
            let near = of_parts.iter().filter_map(|one| one.near.as_ref());
            pair.near =
                (near.min_by(|one, other| one.distance.total_cmp(&other.distance))).cloned();
            if of_parts.iter().any(|one| one.verdict == Verdict::Untested) {
                pair.verdict = Verdict::Untested;
            }
        }
        pair
    }

    /// Gives each actor that crosses itself the depth of its deepest clash.
    fn add_depths(
        &self,
        world: &mut World,
        spawned: &Spawned,
        curves: &Curves,
        pairs: &mut [Pair],
    ) -> Result<()> {
        let within = curves.iter().filter(|(subject, _)| subject.parts.is_some());
        let mut batch = DepthBatch::default();
        for (&subject, curve) in within.clone() {
            let copies = self.copies_for_depth(world, spawned, subject, curve)?;
            batch.add(world, copies)?;
        }
        for ((subject, _), found) in within.zip(batch.finish(world)?) {
            let id = spawned.ids[subject.actors[0]];
            let place = pairs.binary_search_by_key(&(id, id), |pair| (pair.a, pair.b));
            if let (Ok(place), Some(found)) = (place, found) {
                let deepest = pairs[place].penetration.get_or_insert(found.into());
                if found.depth > deepest.depth {
                    **deepest = found;
                }
            }
        }
        Ok(())
    }
}

/// Whether two actors are tested against each other only because attached ones are.
fn rides_with(scene: &Scene, actors: [usize; 2]) -> bool {
    let [a, b] = actors.map(|actor| &scene.actors[actor]);
    a.meets(b, true) && !a.meets(b, false)
}

fn own_curves(
    curves: &Curves,
    actors: [usize; 2],
) -> impl Iterator<Item = (&Subject, &Vec<Crossing>)> {
    (curves.range(Subject::between(actors)..)).take_while(move |(own, _)| own.actors == actors)
}

/// One for each pair of bones, in the middle of its longest crossing. A frame's own contacts may lie in a crease.
fn contacts<'a>(
    actors: &Actors,
    pair: &Pair,
    curves: impl Iterator<Item = (&'a Subject, &'a Vec<Crossing>)>,
) -> Result<Vec<Contact>> {
    let mut longest = BTreeMap::new();
    for crossing in curves.flat_map(|(_, curve)| curve) {
        let mut bones = crossing.nodes;
        if pair.a == pair.b {
            bones.sort_unstable();
        }
        let own = longest.entry(bones).or_insert(crossing);
        if length(crossing) > length(own) {
            *own = crossing;
        }
    }
    let sides = [actors.get(pair.a)?, actors.get(pair.b)?];
    let contact = |crossing: &Crossing| {
        let point = DVec3::from(crossing.ends[0]).midpoint(crossing.ends[1].into());
        let [bone_a, bone_b] =
            [0, 1].map(|side| sides[side].model.data.skeleton.bone(crossing.nodes[side]));
        Contact {
            point: point.into(),
            normal: sides[1].front_of(crossing.triangles[1]).as_vec3().into(),
            bone_a,
            bone_b,
            spots: [0, 1].map(|side| {
                spot(
                    sides[side],
                    crossing.triangles[side],
                    crossing.nodes[side],
                    point,
                )
            }),
        }
    };
    Ok(longest.into_values().map(contact).collect())
}

/// A point of a posed triangle, with the bone that weighs most on it.
fn spot(actor: &Actor, triangle: u32, node: usize, point: DVec3) -> Spot {
    let [a, b, c] = actor.world_triangle(triangle).map(|corner| corner - point);
    let normal = (b - a).cross(c - a);
    let areas = [b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(normal));
    let areas = DVec3::from(areas).max(DVec3::splat(f64::MIN_POSITIVE));
    let meshes = &actor.model.data.surface.meshes;
    let relative = (point - actor.position).as_vec3();
    let in_bone = actor.placed_node(node).inverse().transform_point3(relative);
    Spot {
        mesh: meshes.partition_point(|mesh| mesh.triangles.end <= triangle as usize) as u32,
        triangle,
        barycentric: (areas / areas.element_sum()).as_vec3().into(),
        // A bone that is scaled to nothing has only its origin.
        in_bone: Some(in_bone)
            .filter(|own| own.is_finite())
            .unwrap_or(Vec3::ZERO)
            .into(),
    }
}
