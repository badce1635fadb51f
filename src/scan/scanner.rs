//! Plays a scene's takes through a world, and gathers what their frames find.

use std::collections::BTreeSet;
use std::fmt;

use super::baseline::sources::Sources;
use super::filter::floor::Floor;
use super::filter::subject::Subject;
use super::filter::{CrossingFilter, testable};
use super::findings::{Clash, Findings, Kind, ScannedClip};
use super::options::flags::flags;
use super::options::game_camera::ResolvedViewer;
use super::options::{Options, defaults};
use super::rank::Ranker;
use super::rank::events::number_events;
use super::rank::hidden_creases::drop_hidden_creases;
use super::rank::rest::RestCrossings;
use super::track::Tracker;
use super::track::props::PropOverlaps;
use super::track::takes::{self, Take};
use crate::error::{Error, Result, require};
use crate::plan::actor::precision::Precision;
use crate::scene::{Extras, Scene, Spawned};
use crate::sight::skinned::PosedScene;
use crate::world::World;
use crate::{Actors, Crossing, Method, Report, Settings};

/// Scans one scene, and blocks until that is done. See [`Scan::run`].
///
/// A pattern that matches nothing is an error, and [`Scan::warnings`] go to the `log` crate.
pub fn scan(world: &mut World, scene: &Scene, options: &Options) -> Result<Findings> {
    options.check_patterns([scene])?;
    let scan = Scan::new(scene, options)?;
    for warning in scan.warnings() {
        log::warn!("{warning}");
    }
    scan.run(world, |_, _| Ok(()))
}

/// The scan of one scene, planned and ready to run.
pub struct Scan {
    /// Its actors alone, since each take copies it.
    pub(crate) scene: Scene,
    extras: Extras,
    pub(super) sources: Sources,
    takes: Vec<Take>,
    warnings: Vec<String>,
    pub(crate) filter: CrossingFilter,
    pub(super) viewer: Option<ResolvedViewer>,
}

impl Scan {
    /// Plans a scan, or refuses it: for its options, or because it would test nothing. It needs no device.
    ///
    /// Patterns may be meant for other scenes, so they are left to [`Options::check_patterns`].
    pub fn new(scene: &Scene, options: &Options) -> Result<Self> {
        options.check_numbers()?;
        let (mut scene, mut options) = (scene.clone(), options.clone());
        let wraps = defaults::fill_in(&mut scene, &mut options)?;
        let mut scan = Self::as_asked(&scene, &options, wraps)?;
        match !scan.takes.is_empty() && options.is_meant_for(&scene) {
            true => testable::require_any(&scan.scene, &scan.filter)?,
            false => (scan.warnings).push(
                "a scene has none of the names that --clips or --between asks for, so nothing of it is tested".into(),
            ),
        }
        Ok(scan)
    }

    /// Plans just what the options say. With `wraps`, a clip of a model file wraps after its end.
    pub(super) fn as_asked(scene: &Scene, options: &Options, wraps: bool) -> Result<Self> {
        options.check_numbers()?;
        let viewer = (options.camera.as_ref()).map(|one| ResolvedViewer::new(one, scene));
        let (extras, sources) = (scene.file.extras.clone(), Sources::of(scene));
        let scene = Scene {
            actors: scene.actors.clone(),
            ..Scene::default()
        };
        let takes = takes::plan(&scene, options, wraps)?;
        let mut warnings = Vec::from_iter(takes::skipped_keys(&scene, &takes)?);
        let unplayed = takes::skipped_clips(&scene, &takes);
        warnings.extend(unplayed.or_else(|| takes::standing_still(&scene, &takes)));
        let has_skin = scene
            .actors
            .iter()
            .any(|actor| actor.model.data.surface.is_skinned());
        if has_skin && scene.actors.len() == 1 && !options.tests_within_actors(&scene) {
            warnings.push(
                "only the floor is tested; --self also tests the model's parts against each other"
                    .into(),
            );
        }
        Ok(Self {
            filter: CrossingFilter::new(&scene, options),
            viewer: viewer.transpose()?,
            scene,
            extras,
            sources,
            takes,
            warnings,
        })
    }

    /// What it was asked for, and what it does unasked.
    pub fn options(&self) -> &Options {
        &self.filter.options
    }

    /// What it plays, in order.
    pub fn takes(&self) -> &[Take] {
        &self.takes
    }

    /// How many frames all its takes have.
    pub fn frames(&self) -> u64 {
        self.takes.iter().map(|take| u64::from(take.frames)).sum()
    }

    /// Whether it tests the parts of each actor against each other.
    pub fn tests_within_actors(&self) -> bool {
        self.filter.tests_within_actors
    }

    /// What it will not look at, though the user may expect it to.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Tests every frame, and blocks until that is done.
    ///
    /// It goes by the world's settings, but takes `exact` where the options need it. The scene's
    /// actors are in the world only meanwhile, and any others are ignored. `progress` is told of
    /// each frame that has been answered, and its error ends the scan.
    pub fn run<E: From<Error>>(
        &self,
        world: &mut World,
        mut progress: impl FnMut(&Take, u32) -> Result<(), E>,
    ) -> Result<Findings, E> {
        world.compile_on_all_cores();
        let mut settings = world.settings().clone();
        if self.options().needs_exact().is_some() {
            (settings.method, settings.contacts) = (Method::Exact, true);
        }
        let has_sizes = settings.method == Method::Exact && settings.contacts;
        let mut findings = Findings {
            extras: self.extras.clone(),
            method: settings.method,
            frames: self.frames(),
            clips: Vec::new(),
            clashes: Vec::new(),
            untested: Vec::new(),
            hints: Vec::new(),
            added_clips: Default::default(),
            sources: self.sources.clone(),
            settings: flags(self.options(), &self.scene, &settings),
        };
        let floor = match self.options().floor {
            Some(height) => Some(Floor {
                height,
                tolerance: Precision::new(
                    settings.precision,
                    &PosedScene::new(&self.scene)?.actors,
                ),
            }),
            None => None,
        };
        let rest = (has_sizes && self.options().ranks).then(|| self.rest_pose(world, &settings));
        let rest = rest.transpose()?;
        let (mut props, mut links) = (PropOverlaps::new(&self.scene, &self.filter), Vec::new());
        for (index, take) in self.takes.iter().enumerate() {
            findings
                .clips
                .extend(take.clip.iter().map(|clip| ScannedClip {
                    name: clip.name.clone(),
                    frames: take.frames,
                    wraps: take.wraps,
                }));
            let played = take.played_scene(&self.scene)?;
            let rest_anchors = rest.as_ref().map(|rest| &rest.anchors);
            let mut tracker =
                Tracker::new(PosedScene::new(&played)?, &self.filter, floor, rest_anchors);
            self.filter
                .with_actors(world, &played, &settings, |world, spawned| {
                    self.play(world, (take, &played, spawned), |frame, report| {
                        tracker.add(frame, take.seconds(frame), report, spawned)?;
                        props.add(&mut tracker.posed, take.seconds(frame), &self.filter)?;
                        progress(take, frame)
                    })
                })?;
            let measures = (has_sizes, rest.as_ref());
            links.extend(self.describe(world, index, tracker, measures, &mut findings)?);
        }

        number_events(&mut findings.clashes, &links, &self.filter);
        if self.tests_within_actors() {
            let size = |clash: &Clash| clash.size.unwrap_or(0.0);
            (findings.clashes).sort_by(|one, other| size(other).total_cmp(&size(one)));
        }
        findings.hints = props.hints(&self.scene);
        Ok(findings)
    }

    /// Tests each frame of a take, whose scene's actors are in the world.
    fn play<E: From<Error>>(
        &self,
        world: &mut World,
        (take, played, spawned): (&Take, &Scene, &Spawned),
        receive: impl FnMut(u32, &Report) -> Result<(), E>,
    ) -> Result<(), E> {
        let pose = |actors: &mut Actors, frame: u32| {
            let (before, seconds) = (take.seconds_at(f64::from(frame) - 1.0), take.seconds(frame));
            match self.options().swept {
                true => played.sweep(actors, spawned, before, seconds),
                false => played.set_time(actors, spawned, seconds),
            }
        };
        (self.filter).test_frames(world, (spawned, take.frames), pose, receive)
    }

    /// Finds what crosses within each actor while it plays no clip.
    fn rest_pose(&self, world: &mut World, settings: &Settings) -> Result<RestCrossings> {
        if !self.tests_within_actors() {
            return Ok(RestCrossings::default());
        }
        let mut scene = self.scene.clone();
        scene.actors.iter_mut().for_each(|actor| actor.clip = None);
        let curves = self
            .filter
            .with_actors(world, &scene, settings, |world, spawned| {
                Ok::<_, Error>(self.filter.tracked_curves(&world.test()?, spawned))
            })?;
        RestCrossings::new(world, &mut PosedScene::new(&scene)?, &self.filter, curves)
    }

    /// Adds the runs of the take of this index to the findings. With a rest pose, it ranks them, and gives
    /// the pairs of clashes that are linked.
    fn describe(
        &self,
        world: &mut World,
        index: usize,
        mut tracker: Tracker,
        (has_sizes, rest): (bool, Option<&RestCrossings>),
        findings: &mut Findings,
    ) -> Result<Vec<[usize; 2]>> {
        let (take, played) = (&self.takes[index], tracker.posed.scene);
        let describe = |run: &_, has_size| Clash::new(played, (index, take), run, has_size);
        let untested = tracker.untested.finish();
        (findings.untested).extend(untested.iter().map(|run| describe(run, false)));

        let mut runs = tracker.clashes.finish();
        // What is inside, under the floor, or through between two frames is never too small to matter.
        runs.retain(|(subject, run)| {
            let has_no_curve = run.contained.is_some()
                || run.has_touch_without_curve()
                || (subject.is_floor && run.size == 0.0);
            has_no_curve || Some(run.size) >= self.options().min_size
        });
        drop_hidden_creases(world, (&mut tracker.posed, take), &self.filter, &mut runs)?;
        let ranks = rest.map(|rest| {
            let ranker = Ranker {
                filter: &self.filter,
                rest,
                viewer: self.viewer,
                take,
                runs: &runs,
            };
            ranker.rank(world, &mut tracker.posed)
        });
        let mut ranks = ranks.transpose()?.into_iter().flatten();
        let first = findings.clashes.len();
        runs.retain(|run| {
            let mut clash = describe(run, has_sizes);
            if let Some(height) = self.options().floor.filter(|_| run.0.is_floor) {
                clash.sink(height);
            }
            if let Some(rank) = ranks.next() {
                clash.set_rank(rank);
            }
            clash.count_source_frames(played, take);
            let is_kept = clash.severity >= self.options().min_severity || clash.is_unmeasured();
            findings.clashes.extend(is_kept.then_some(clash));
            is_kept
        });
        let links = tracker.links.between(&runs, take).into_iter();
        Ok(links.map(|both| both.map(|index| first + index)).collect())
    }

    /// The scene's actors, with their clips, times and places set to one frame of a take.
    pub fn scene_at(&self, take: usize, frame: u32) -> Result<Scene> {
        require!(take < self.takes.len(), "the scan has no take {take}");
        self.scene_at_time(take, self.takes[take].seconds(frame))
    }

    /// The same at any time of a take, such as that of a [`Touch`](super::Touch).
    pub fn scene_at_time(&self, take: usize, seconds: f64) -> Result<Scene> {
        require!(take < self.takes.len(), "the scan has no take {take}");
        let mut scene = self.takes[take].played_scene(&self.scene)?;
        let share = scene.share_travelled(seconds).unwrap_or(0.0);
        scene.travel_times = None;
        for actor in &mut scene.actors {
            actor.time += seconds;
            (actor.transform, actor.motion) = (actor.transform_at(share), None);
        }
        Ok(scene)
    }

    /// The segments along which a clash's surfaces cross in one frame, in world space. `moment` is
    /// what [`scene_at`](Self::scene_at) gave for that frame.
    ///
    /// A scan keeps no segments, so this tests the clash's actors again, and blocks.
    pub fn curve(
        &self,
        world: &mut World,
        moment: &Scene,
        clash: &Clash,
    ) -> Result<Vec<[[f64; 3]; 2]>> {
        let crossings = self.crossings(world, moment, clash)?;
        Ok(crossings.iter().map(|crossing| crossing.ends).collect())
    }

    /// The crossings of that curve, with their sides in the clash's order.
    pub(super) fn crossings(
        &self,
        world: &mut World,
        moment: &Scene,
        clash: &Clash,
    ) -> Result<Vec<Crossing>> {
        let involved = Vec::from_iter(BTreeSet::from(clash.actors));
        for &index in &involved {
            let pair = moment.actors.get(index).zip(self.scene.actors.get(index));
            let own = pair.filter(|(given, own)| given.shares_model_with(own));
            require!(own.is_some(), "the clash or the moment is of another scan");
        }
        let alone = moment.excerpt(&involved)?;
        let subject = clash.subject();
        if let (Some(height), Some([part, _])) = (clash.floor, subject.parts) {
            let floor = Floor {
                height,
                tolerance: Precision::default(),
            };
            let mut posed = PosedScene::new(moment)?;
            let (actor, id) = (involved[0], posed.spawned.ids[involved[0]]);
            let mut sunk = floor.sunk_parts(&mut posed.actors, id, actor, &self.filter)?;
            return Ok(sunk.remove(&part).unwrap_or_default().into_curve());
        }
        let settings = Settings {
            containment: false,
            ..Settings::default()
        };
        self.filter
            .with_actors(world, &alone, &settings, |world, spawned| {
                world.settings_mut().self_collision = involved.len() == 1;
                let report = world.test()?;
                let index_of = |id| Some(involved[spawned.index_of(id)?]);
                let curves = self.filter.curves_by(&report, index_of).into_iter();
                // The same parts may have both a hole and a fold, and each is a clash of its own.
                let is_own = |own: Subject| match clash.kind {
                    Some(Kind::Through | Kind::Fold) => own == subject,
                    _ => own.plain() == subject,
                };
                Ok((curves
                    .filter(|&(own, _)| is_own(own))
                    .flat_map(|(_, curve)| curve))
                .collect())
            })
    }
}

impl fmt::Debug for Scan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Scan"))
            .field("options", self.options())
            .field("takes", &self.takes)
            .finish_non_exhaustive()
    }
}
