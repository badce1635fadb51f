//! Tests a scene at some times by a filter's rules, for whoever needs the curves and no runs of frames.

use std::collections::BTreeMap;

use super::CrossingFilter;
use super::subject::Subject;
use crate::error::{Error, Result, require};
use crate::scene::{Scene, Spawned};
use crate::{Actors, Crossing, Method, Report, Settings, World};

impl CrossingFilter {
    /// Gives the world a scene's actors and these settings, for as long as `work` runs.
    pub(in crate::scan) fn with_actors<T, E: From<Error>>(
        &self,
        world: &mut World,
        scene: &Scene,
        settings: &Settings,
        work: impl FnOnce(&mut World, &Spawned) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut settings = settings.clone();
        self.configure(&mut settings);
        // Crossings say all that contacts would, so they are listed in their place.
        let wants_bones = std::mem::take(&mut settings.contacts);
        settings.crossings = settings.method == Method::Exact && wants_bones;
        settings.for_scan.every_touch = self.options.swept;
        let spawned = scene.spawn(world)?;
        let own = std::mem::replace(world.settings_mut(), settings);
        let result = work(world, &spawned);
        *world.settings_mut() = own;
        spawned.despawn(world)?;
        result
    }

    /// Tests some frames of actors that are in the world.
    pub(in crate::scan) fn test_frames<E: From<Error>>(
        &self,
        world: &mut World,
        (spawned, count): (&Spawned, u32),
        pose: impl Fn(&mut Actors, u32) -> Result<()>,
        mut receive: impl FnMut(u32, &Report) -> Result<(), E>,
    ) -> Result<(), E> {
        let stretch = self.stretch_of_frames();
        for first in (0..count).step_by(stretch as usize) {
            let frames = first..count.min(first.saturating_add(stretch));
            self.configure_for_poses(world, spawned, frames.clone(), &pose)?;
            world.test_poses(
                frames.len(),
                |actors, index| Ok(pose(actors, first + index as u32)?),
                |index, report| receive(first + index as u32, &report),
            )?;
        }
        Ok(())
    }

    /// Has `receive` told at each time of the curves, and of the pairs of actors of which one is inside the other.
    pub(crate) fn test_times(
        &self,
        world: &mut World,
        scene: &Scene,
        times: &[f64],
        mut receive: impl FnMut(BTreeMap<Subject, Vec<Crossing>>, Vec<[usize; 2]>),
    ) -> Result<()> {
        let settings = Settings::default();
        self.with_actors(world, scene, &settings, |world, spawned| {
            let pose = |actors: &mut Actors, frame: u32| {
                scene.set_time(actors, spawned, times[frame as usize])
            };
            self.test_frames(world, (spawned, times.len() as u32), pose, |_, report| {
                require!(
                    report.is_complete(),
                    "the device's buffers cannot hold the work"
                );
                let nested = report
                    .pairs
                    .iter()
                    .filter(|pair| pair.contained.is_some() && pair.a != pair.b);
                let nested = nested.filter_map(|pair| {
                    Some([spawned.index_of(pair.a)?, spawned.index_of(pair.b)?])
                });
                receive(self.tracked_curves(report, spawned), nested.collect());
                Ok(())
            })
        })
    }
}
