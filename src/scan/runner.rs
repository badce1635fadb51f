//! Loads, scans and judges each scene of a job. The command, project files and Python all run this.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::baseline::Baseline;
use super::findings::Findings;
use super::findings::added_clips::AddedClips;
use super::options::job::Job;
use super::scanner::Scan;
use super::track::takes::Take;
use crate::error::{Error, Result};
use crate::scene::{LoadedScene, Runner, Scene, SceneList};
use crate::{Settings, World};

/// A job with its scenes and its baseline loaded and checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedJob {
    /// What it was asked for.
    pub job: Job,
    /// Its scenes, good and bad.
    pub scenes: SceneList,
    /// Why the baseline's scenes cannot be told apart, if they cannot. They are then matched in order.
    pub baseline_doubt: Option<Error>,
    baseline: Option<Baseline>,
}

/// A scene that has just been scanned and judged.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scanned<'a> {
    /// Its place in the input.
    pub loaded: &'a LoadedScene,
    /// The scene.
    pub scene: &'a Scene,
    /// How it was scanned.
    pub scan: &'a Scan,
    /// What was found.
    pub findings: &'a Findings,
    /// How long its frames and their ranking took.
    pub elapsed: Duration,
}

/// Follows [`LoadedJob::run`] through each scene, in the order of these methods. A closure for
/// [`progress`](Self::progress) is one too.
///
/// An [`Error`] fails the scene alone, and an `E` ends the run.
#[allow(unused_variables)]
pub trait Observer<E> {
    /// A scan has been planned, and will run with these settings.
    fn planned(&mut self, scene: &Scene, scan: &Scan, settings: &mut Settings) -> Result<()> {
        Ok(())
    }

    /// A frame has been answered.
    fn progress(&mut self, take: &Take, frame: u32) -> Result<(), E>;

    /// The findings of the scene of this index are about to be judged by this baseline.
    fn judging(
        &mut self,
        baseline: &mut Baseline,
        index: usize,
        scene: &Scene,
        findings: &Findings,
    ) {
    }

    /// A scene has its findings. The world is free for pictures of them.
    fn scanned(&mut self, world: &mut World, scanned: Scanned) -> Result<()> {
        Ok(())
    }

    /// A scene has its result. Of one that did not load, this is all that is heard.
    fn finished(&mut self, loaded: &LoadedScene, result: &Result<Findings>) -> Result<(), E> {
        Ok(())
    }
}

impl<E, F: FnMut(&Take, u32) -> Result<(), E>> Observer<E> for F {
    fn progress(&mut self, take: &Take, frame: u32) -> Result<(), E> {
        self(take, frame)
    }
}

impl LoadedJob {
    /// Puts a job together with scenes and a baseline that were loaded for it. [`Job::load`] does it all.
    ///
    /// It refuses a pattern that matches nothing in any scene, since a slip there would pass for a clean scan.
    pub fn new(job: Job, scenes: SceneList, mut baseline: Option<Baseline>) -> Result<Self> {
        scenes.hide_error.clone().map_or(Ok(()), Err)?;
        if scenes.good().next().is_some() {
            job.options.check_patterns(scenes.good())?;
        }
        let entries = scenes.all.iter().map(|one| &one.entry);
        Ok(Self {
            baseline_doubt: baseline.as_mut().and_then(|own| own.align(entries).err()),
            job,
            scenes,
            baseline,
        })
    }

    /// Scans and judges each scene, and gives a result for each. It blocks until that is done.
    pub fn run<E>(
        &self,
        runner: &mut Runner,
        observer: &mut impl Observer<E>,
    ) -> Result<Vec<Result<Findings>>, E> {
        let (mut baseline, mut results) = (self.baseline.clone(), Vec::new());
        for loaded in &self.scenes.all {
            let mut stop = None;
            let result = runner.test(loaded, |runner, scene| {
                let scan = &Scan::new(scene, &self.job.options)?;
                let mut settings = runner.settings(scene);
                observer.planned(scene, scan, &mut settings)?;
                runner.warn(scan.warnings());
                runner.with_world(scene, settings, |world| {
                    let start = Instant::now();
                    let mut findings = scan.run(world, |take, frame| {
                        observer.progress(take, frame).map_err(|cause| {
                            stop = Some(cause);
                            Error::Invalid("it was stopped".into())
                        })
                    })?;
                    let elapsed = start.elapsed();
                    findings.added_clips = self.added_clips();
                    if let Some(baseline) = &mut baseline {
                        observer.judging(baseline, loaded.index, scene, &findings);
                        baseline.judge(loaded.index, scene, &mut findings);
                    }
                    let scanned = Scanned {
                        loaded,
                        scene,
                        scan,
                        findings: &findings,
                        elapsed,
                    };
                    observer.scanned(world, scanned)?;
                    Ok(findings)
                })
            });
            stop.map_or(Ok(()), Err)?;
            observer.finished(loaded, &result)?;
            results.push(result);
        }
        Ok(results)
    }

    fn added_clips(&self) -> AddedClips {
        let job = &self.job;
        let record =
            |input: &PathBuf| AddedClips::new(&job.animations, job.bone_map.as_deref(), input);
        job.inputs.first().map(record).unwrap_or_default()
    }
}

impl Job {
    /// Loads its baseline and its scenes. `proceed` is asked before each scene, and its error ends the loading.
    pub fn load<E: From<Error>>(
        &self,
        proceed: impl FnMut() -> Result<(), E>,
    ) -> Result<LoadedJob, E> {
        let baseline = self.baseline.as_ref().map(Baseline::read).transpose()?;
        let scenes = SceneList::load(&mut self.loader(), &self.inputs, usize::MAX, proceed)?;
        let loaded = LoadedJob::new(self.clone(), scenes, baseline)?;
        if let Some(doubt) = &loaded.baseline_doubt {
            log::warn!("the baseline is matched in order: {doubt}");
        }
        Ok(loaded)
    }

    /// Loads, scans and judges each scene, and gives a result for each: a bad scene does not stop the
    /// rest. It blocks until that is done. See [`Scan::run`].
    ///
    /// It goes by the world's settings and then by each scene's. Warnings go to the `log` crate.
    pub fn run_each<E: From<Error>>(
        &self,
        world: &mut World,
        mut progress: impl FnMut(&Take, u32) -> Result<(), E>,
    ) -> Result<Vec<Result<Findings>>, E> {
        self.load(|| Ok::<_, E>(()))?
            .run(&mut Runner::on(world), &mut progress)
    }

    /// As [`run_each`](Self::run_each), for a caller that needs every scene. It gives the first bad one's error.
    pub fn run<E: From<Error>>(
        &self,
        world: &mut World,
        progress: impl FnMut(&Take, u32) -> Result<(), E>,
    ) -> Result<Vec<Findings>, E> {
        Ok(self
            .run_each(world, progress)?
            .into_iter()
            .collect::<Result<_>>()?)
    }
}
