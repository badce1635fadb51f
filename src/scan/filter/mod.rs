//! Decides which crossings of triangles count, and whose they are.

mod bends;
mod crease_tables;
pub(crate) mod floor;
mod globs;
mod gpu_creases;
mod kinds;
pub(super) mod outfits;
mod part_cache;
mod part_pairs;
pub(crate) mod parts;
pub(super) mod subject;
mod symmetry;
pub(super) mod testable;
mod times;
pub(crate) mod triangle_distance;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DVec3};

use self::globs::GlobMatches;
use self::outfits::{Dress, Outfits};
use self::part_cache::PartCache;
use self::parts::{Parts, mean_scale};
use self::subject::Subject;
use self::triangle_distance::are_within;
use super::options::{Distance, Options, part_names};
use crate::detect::frame::settings::CreaseTables;
use crate::error::{Result, require};
use crate::plan::actor::placement::Placement;
use crate::report::{Crossing, Report};
use crate::scene::{Pattern, Scene, SceneActor, Spawned};
use crate::sight::faces::MeshMaterial;
use crate::{ActorId, Actors, Settings};

/// Tells clipping from the crossings that nobody minds, by the rules of a scan.
///
/// It drops the creases where skin folds at a joint, the place where a hand holds a prop, and whatever
/// [`Options::between`], [`Options::ignore`] and [`Options::ignore_pairs`] leave out. Skin that crosses its outfit is no crease
/// to it. A scan goes on to drop that where it cannot be seen.
///
/// ```
/// use occlide::scan::{CrossingFilter, Options};
/// use occlide::scene::Scene;
/// use occlide::{Config, World};
///
/// let scene = Scene::open("assets/knight.glb")?;
/// let mut options = Options::default();
/// options.within_actors = true;
/// let filter = CrossingFilter::new(&scene, &options);
///
/// let mut world = World::new(Config::default())?;
/// filter.configure(world.settings_mut());
/// let spawned = scene.spawn(&mut world)?;
/// world.play(spawned.ids[0], "Clumsy", 0.8)?;
///
/// let curves = filter.curves(&world.test()?, &spawned);
/// let names = Vec::from_iter(scene.actors[0].model.node_names());
/// let mut parts = curves.keys().filter_map(|subject| subject.parts);
/// assert!(parts.any(|[a, b]| [names[a], names[b]] == ["head", "Sword"]));
/// # Ok::<(), occlide::Error>(())
/// ```
pub struct CrossingFilter {
    pub(crate) options: Options,
    /// For each actor: what those of its model share, and its scale.
    actors: Vec<(Arc<ModelFilter>, [f32; 3])>,
    /// For each actor that a character carries.
    holds: Vec<Option<Hold>>,
    is_between_materials: bool,
    pub(crate) tests_within_actors: bool,
    crease_tables: OnceLock<CreaseTables>,
}

/// The part that holds an attached actor, as a hand holds a sword.
struct Hold {
    carrier: usize,
    part: usize,
    /// From the attached actor's model to the carrier's, at rest.
    placement: Affine3A,
}

struct ModelFilter {
    parts: Parts,
    part_cache: PartCache,
    outfits: OnceLock<Outfits>,
    between: GlobMatches,
    ignore_pair: GlobMatches,
    ignore: GlobMatches,
}

/// One triangle of a crossing. A glob picks it by the name of its mesh, its bone, its part or its material.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    shared: &'a ModelFilter,
    pub mesh: usize,
    material: Option<usize>,
    pub bone: usize,
    pub part: usize,
}

impl Side<'_> {
    fn matches(&self, option: fn(&ModelFilter) -> &GlobMatches, glob: usize) -> bool {
        let mesh = self.shared.parts.model.data.surface.meshes[self.mesh].node;
        option(self.shared).matches(glob, [mesh, self.bone, self.part], self.material)
    }
}

impl CrossingFilter {
    /// The filter that some options make for a scene. It holds for any pose, while the actors keep
    /// their models, scales and attachments. It reads every vertex, so make it once.
    ///
    /// The options are taken as they are. [`Scan::options`](super::Scan::options) has a scan's defaults filled in.
    pub fn new(scene: &Scene, options: &Options) -> Self {
        let mut seen = HashSet::new();
        let distinct = (scene.actors.iter()).filter(|actor| seen.insert(actor.model.data.serial));
        let names = Vec::from_iter(distinct.flat_map(|actor| part_names(actor, true)));
        let [between, ignore_pair, ignore] = [
            options.between.as_flattened(),
            options.ignore_pairs.as_flattened(),
            &options.ignore,
        ]
        .map(|globs| {
            let is_for_materials = |glob: &Pattern| !names.iter().any(|name| glob.matches(name));
            Vec::from_iter(globs.iter().map(|glob| (glob, is_for_materials(glob))))
        });
        let mut by_model = HashMap::new();
        let actors = Vec::from_iter(scene.actors.iter().map(|actor| {
            let model = &actor.model;
            let shared = by_model.entry(model.data.serial).or_insert_with(|| {
                Arc::new(ModelFilter {
                    parts: Parts::new(model),
                    part_cache: PartCache::default(),
                    outfits: OnceLock::new(),
                    between: GlobMatches::new(model, &between),
                    ignore_pair: GlobMatches::new(model, &ignore_pair),
                    ignore: GlobMatches::new(model, &ignore),
                })
            });
            (Arc::clone(shared), actor.transform.scale)
        }));
        let indices = HashMap::<_, _>::from_iter(scene.actors.iter().map(|one| &one.name).zip(0..));
        let hold = |rider: &SceneActor| {
            let mount = rider.attachment.as_ref()?;
            let carrier: usize = *indices.get(&mount.to)?;
            let parts = &actors[carrier].0.parts;
            let node = parts.model.find_node(&mount.node)?;
            let own = Placement::of(rider.transform).ok()?;
            let shift = Affine3A::from_translation(own.position.as_vec3());
            Some(Hold {
                carrier,
                part: parts.holder_of(node)?,
                placement: parts.rest_node(node) * (shift * own.orientation.as_affine3a()),
            })
        };
        Self {
            options: options.clone(),
            holds: scene.actors.iter().map(hold).collect(),
            actors,
            is_between_materials: between.iter().any(|&(_, for_materials)| for_materials),
            tests_within_actors: options.tests_within_actors(scene),
            crease_tables: OnceLock::new(),
        }
    }

    /// Has frames list their crossings and, if the options ask, test each actor against itself and what
    /// it carries. The GPU then skips most creases. Only [`Method::Exact`](crate::Method::Exact) finds crossings.
    pub fn configure(&self, settings: &mut Settings) {
        settings.crossings = true;
        settings.self_collision = self.tests_within_actors;
        settings.for_scan.tests_riders = self.options.tests_riders();
        settings.for_scan.crease_tables = match self.tests_within_actors {
            true => self.crease_tables().clone(),
            false => CreaseTables::default(),
        };
    }

    /// Whose a crossing is, if it counts. One of an actor that is not among `spawned` never does.
    pub fn subject(&self, crossing: &Crossing, spawned: &Spawned) -> Option<Subject> {
        (self.tracked_subject(crossing, &|id| spawned.index_of(id))).map(Subject::plain)
    }

    fn tracked_subject(
        &self,
        crossing: &Crossing,
        index_of: &impl Fn(ActorId) -> Option<usize>,
    ) -> Option<Subject> {
        let [a, b] = [0, 1].map(|side| {
            let actor = index_of(crossing.actors[side])?;
            // A caller may bring the report of another scene.
            let model = &self.actors.get(actor)?.0.parts.model;
            let fits = (crossing.triangles[side] as usize) < model.triangles().len()
                && crossing.nodes[side] < model.node_names().len();
            fits.then_some(actor)
        });
        self.subject_at([a?, b?], crossing.triangles, crossing.nodes)
    }

    /// The crossings of a report that count, by subject. Each has its sides in its subject's order.
    pub fn curves(&self, report: &Report, spawned: &Spawned) -> BTreeMap<Subject, Vec<Crossing>> {
        let mut curves = BTreeMap::<_, Vec<_>>::new();
        for (subject, curve) in self.tracked_curves(report, spawned) {
            curves.entry(subject.plain()).or_default().extend(curve);
        }
        curves
    }

    /// The same, with skin through an outfit apart from whatever else its parts do.
    pub(super) fn tracked_curves(
        &self,
        report: &Report,
        spawned: &Spawned,
    ) -> BTreeMap<Subject, Vec<Crossing>> {
        self.curves_by(report, |id| spawned.index_of(id))
    }

    /// The same for some of the scene's actors. `index_of` finds each in the whole scene.
    pub(super) fn curves_by(
        &self,
        report: &Report,
        index_of: impl Fn(ActorId) -> Option<usize>,
    ) -> BTreeMap<Subject, Vec<Crossing>> {
        let mut curves = BTreeMap::<_, Vec<_>>::new();
        for crossing in &report.crossings {
            let Some(subject @ Subject { actors, .. }) = self.tracked_subject(crossing, &index_of)
            else {
                continue;
            };
            let mut crossing = crossing.clone();
            let place = |side: usize| {
                let part = self.parts(actors[side]).part_of(crossing.nodes[side]);
                (actors[side], part, crossing.triangles[side])
            };
            if place(0) > place(1) {
                crossing.triangles.reverse();
                crossing.nodes.reverse();
            }
            curves.entry(subject).or_default().push(crossing);
        }
        curves
    }

    /// The part that a node belongs to, of the actor of this index.
    pub fn part_of(&self, actor: usize, node: usize) -> Option<usize> {
        let parts = &self.actors.get(actor)?.0.parts;
        (node < parts.model.node_names().len()).then(|| parts.part_of(node))
    }

    /// Whether any corner of an actor's triangle belongs to a part.
    pub fn part_has(&self, actor: usize, part: usize, triangle: u32) -> bool {
        self.actors.get(actor).is_some_and(|(shared, _)| {
            let parts = &shared.parts;
            (triangle as usize) < parts.model.triangles().len() && parts.holds(part, triangle)
        })
    }

    /// Refuses the actors of another scene.
    pub(super) fn require_own(&self, actors: &Actors, spawned: &Spawned) -> Result<()> {
        for (actor, &id) in spawned.ids.iter().enumerate() {
            let own = (self.actors.get(actor)).map(|(shared, _)| shared.parts.model.data.serial);
            require!(
                own == Some(actors.get(id)?.model.data.serial),
                "the actors are of another scene than the filter"
            );
        }
        Ok(())
    }

    pub(crate) fn parts(&self, actor: usize) -> &Parts {
        &self.actors[actor].0.parts
    }

    /// A distance on the actor of this index.
    pub(crate) fn in_scene_units(&self, actor: usize, distance: Distance) -> f64 {
        let (shared, scale) = &self.actors[actor];
        (shared.parts.in_model_units(distance, *scale) * mean_scale(*scale)).into()
    }

    /// As [`subject`](Self::subject), for any two triangles that touch, with the node that weighs most on each.
    pub(super) fn subject_at(
        &self,
        actors @ [a, b]: [usize; 2],
        triangles: [u32; 2],
        nodes: [usize; 2],
    ) -> Option<Subject> {
        let sides = [0, 1].map(|side| self.side(actors[side], triangles[side], nodes[side]));
        if !self.admits(&sides) {
            return None;
        }
        let [one, other] = sides.map(|side| side.part);
        if a != b {
            let is_held = self.is_held([a, b], triangles, other)
                || self.is_held([b, a], [triangles[1], triangles[0]], one);
            return (!is_held).then_some(Subject::between(actors));
        }
        let (parts, near) = (
            [one.min(other), one.max(other)],
            self.crease_reach(actors, &sides),
        );
        let is_crease = self.parts(a).is_crease(parts, triangles, near);
        let is_dressed = || {
            (self.unasked_outfits(a))
                .and_then(|outfits| outfits.skin_side(self.parts(a), triangles, Dress::Covered))
        };
        (!is_crease || is_dressed().is_some()).then(|| Subject {
            is_dressed_crease: is_crease,
            ..Subject::within(a, parts)
        })
    }

    pub(super) fn outfits(&self, actor: usize) -> &Outfits {
        let shared = &self.actors[actor].0;
        shared.outfits.get_or_init(|| Outfits::new(&shared.parts))
    }

    /// An actor's outfits, if it has any and `between` does not say what to test.
    fn unasked_outfits(&self, actor: usize) -> Option<&Outfits> {
        let outfits = self.options.between.is_empty().then(|| self.outfits(actor));
        outfits.filter(|outfits| !outfits.is_empty())
    }

    /// Whether the options' globs let two sides clash.
    pub(crate) fn admits(&self, [one, other]: &[Side; 2]) -> bool {
        // Globs 2n and 2n + 1 are a pair, and either may match either side.
        let match_a_pair = |pairs: usize, option: fn(&ModelFilter) -> &GlobMatches| {
            (0..2 * pairs).any(|glob| one.matches(option, glob) && other.matches(option, glob ^ 1))
        };
        let between = self.options.between.len();
        (between == 0 || match_a_pair(between, |shared| &shared.between))
            && !self.is_ignored(one)
            && !self.is_ignored(other)
            && !match_a_pair(self.options.ignore_pairs.len(), |shared| {
                &shared.ignore_pair
            })
    }

    pub(crate) fn is_ignored(&self, side: &Side) -> bool {
        (0..self.options.ignore.len()).any(|glob| side.matches(|shared| &shared.ignore, glob))
    }

    /// How near at rest two sides may lie and be excused, in the model's units: within an actor, or
    /// where one holds the other.
    pub(crate) fn crease_reach(&self, [a, b]: [usize; 2], [one, other]: &[Side; 2]) -> f32 {
        if a == b {
            let are_layers = one.mesh != other.mesh
                || (self.is_between_materials && one.material != other.material);
            return self.reach_on(a, are_layers);
        }
        match (self.hold([b, a], one.part), self.hold([a, b], other.part)) {
            (Some(_), _) => self.reach_on(a, true),
            (_, Some(_)) => self.reach_on(b, true),
            _ => 0.0,
        }
    }

    fn reach_on(&self, actor: usize, are_layers: bool) -> f32 {
        // An outfit lies on the skin's own bones, so to `--between` all of it would be a crease.
        let was_asked_for = !self.options.between.is_empty() && are_layers;
        let near = (self.options.near).or((!was_asked_for).then_some(Distance::CREASE));
        let (shared, scale) = &self.actors[actor];
        near.map_or(0.0, |near| shared.parts.in_model_units(near, *scale))
    }

    /// How this part of the second actor holds the first, if it does.
    fn hold(&self, [rider, carrier]: [usize; 2], part: usize) -> Option<&Hold> {
        (self.holds[rider].as_ref()).filter(|hold| (hold.carrier, hold.part) == (carrier, part))
    }

    /// Whether the first actor's triangle only meets the hand that holds it. `part` is the second's.
    fn is_held(&self, [rider, carrier]: [usize; 2], triangles: [u32; 2], part: usize) -> bool {
        self.hold([rider, carrier], part).is_some_and(|hold| {
            let held = self.parts(rider).at_rest(triangles[0]);
            are_within(
                held.map(|corner| hold.placement.transform_point3(corner)),
                self.parts(carrier).at_rest(triangles[1]),
                self.reach_on(carrier, true),
            )
        })
    }

    /// Every side that a crossing of the actor of this index can have.
    pub(crate) fn sides(&self, actor: usize) -> impl Iterator<Item = Side<'_>> {
        let bindings = self.parts(actor).skin_bindings().iter();
        bindings.map(move |&(mesh_material, bone)| self.side_of(actor, mesh_material, bone))
    }

    pub(crate) fn side(&self, actor: usize, triangle: u32, bone: usize) -> Side<'_> {
        self.side_of(
            actor,
            self.parts(actor).faces.mesh_material_of(triangle),
            bone,
        )
    }

    fn side_of(&self, actor: usize, (mesh, material): MeshMaterial, bone: usize) -> Side<'_> {
        let shared = &*self.actors[actor].0;
        Side {
            shared,
            mesh,
            material,
            bone,
            part: shared.parts.part_of(bone),
        }
    }
}

impl fmt::Debug for CrossingFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter
            .debug_struct("CrossingFilter")
            .field("options", &self.options))
        .finish_non_exhaustive()
    }
}

/// The length of the segment that two triangles share.
pub fn length(crossing: &Crossing) -> f64 {
    DVec3::from(crossing.ends[0]).distance(crossing.ends[1].into())
}
