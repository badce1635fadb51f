//! Separation: one short move after which an actor is apart from others.
//!
//! `search` chooses the moves to try, and `trials` tests them on the GPU.

mod crossed;
mod open_side;
mod search;
mod trials;

use glam::DVec3;

use self::search::Search;
use self::trials::Trials;
use super::World;
use crate::detect::frame::settings::Settings;
use crate::error::{Result, require};
use crate::plan::actor::state::Actor;
use crate::plan::axes::{Axes, Subspace};
use crate::plan::events::OngoingCollisions;
use crate::report::ActorId;

/// A step finer than this share of the smaller actor's size is lost in f32.
const FINEST_SHARE: f64 = 1e-6;

impl World {
    /// Finds a short move of `actor`, in world space and within `axes`, after which it collides
    /// with none of `others`. It blocks for some dozens of frames, and is for tools.
    ///
    /// The move has been tested, and leaves a gap of about [`Settings::precision`] at most. It ends
    /// on the open side of a [`surface_only`](crate::Actors::set_surface_only) actor. It is zero if
    /// nothing collides, and `None` if no such move was found. The search samples, so it may miss
    /// a shorter move into a narrow pocket. A move off a surface's rim may leave a wider gap, to
    /// bring out what would still be behind it.
    ///
    /// The actors are taken in their present poses, whatever their layers, ties and motions. The
    /// method is [`Method::Exact`](crate::Method::Exact), and of the settings the precision and
    /// containment count. Actors, probes and events stay as they were.
    ///
    /// ```
    /// # #[cfg(feature = "gltf")] {
    /// use occlide::{Axes, Config, Model, Verdict, World};
    ///
    /// let mut world = World::new(Config::default())?;
    /// let knight = world.add_model(&Model::load("assets/knight.glb")?);
    /// let (hero, rival) = (world.spawn(knight)?, world.spawn(knight)?);
    /// let on_the_ground = Axes::Plane([0.0, 1.0, 0.0]);
    /// if let Some(step) = world.separation(rival, &[hero], on_the_ground)? {
    ///     let at = world.transform(rival)?.position;
    ///     world.set_position(rival, [0, 1, 2].map(|axis| at[axis] + step[axis]))?;
    /// }
    /// assert_eq!(world.test()?.verdict(hero, rival), Verdict::Separate);
    /// # }
    /// # Ok::<(), occlide::Error>(())
    /// ```
    ///
    /// # Errors
    /// Among others, if `actor` is one of `others`, or a frame has been submitted and not yet polled.
    pub fn separation(
        &mut self,
        actor: ActorId,
        others: &[ActorId],
        axes: Axes,
    ) -> Result<Option<[f64; 3]>> {
        let space = Subspace::of(axes)?;
        let mut mover = self.actors.posed_copy(actor)?;
        require!(
            !others.contains(&actor),
            "{:?} cannot be separated from itself",
            mover.name
        );
        let copies = others.iter().map(|&other| self.actors.posed_copy(other));
        let mut others = copies.collect::<Result<Vec<_>>>()?;

        // The mover is copied for every trial, so of two actors the lighter one moves.
        let mut sign = 1.0;
        if let [other] = &mut others[..]
            && other.model.triangles().len() < mover.model.triangles().len()
        {
            std::mem::swap(other, &mut mover);
            sign = -1.0;
        }
        let found = self.aside(|world| world.search_separation(&mover, &others, &space))?;
        // Adding zero drops the sign of a negative zero.
        Ok(found.map(|found| (found * sign + 0.0).into()))
    }

    /// Does some work with no actors and for yes or no alone, and then puts everything back.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut settings = Settings {
            contacts: false,
            containment: self.settings.containment,
            precision: self.settings.precision,
            ..Settings::default()
        };
        let mut actors = self.actors.without_actors();
        let mut collisions = OngoingCollisions::default();
        let mut exchange = |world: &mut Self| {
            std::mem::swap(&mut world.settings, &mut settings);
            std::mem::swap(&mut world.actors, &mut actors);
            std::mem::swap(world.detector.collisions(), &mut collisions);
        };
        exchange(self);
        let outcome = work(self);
        exchange(self);
        outcome
    }

    fn search_separation(
        &mut self,
        mover: &Actor,
        others: &[Actor],
        space: &Subspace,
    ) -> Result<Option<DVec3>> {
        let mut trials = Trials::new(self, mover, others)?;
        let Some(leads) = trials.start()? else {
            return Ok(Some(DVec3::ZERO));
        };
        let (reach, least_size) = extents(mover, others);
        let precision = trials.precision().max(FINEST_SHARE * least_size);
        Search {
            oracle: &mut trials,
            space,
            precision,
            reach: reach + precision,
        }
        .run(&leads.directions, leads.guess(space, precision / 2.0))
    }
}

/// A length of move that leaves all boxes apart in any direction, and the least diagonal of a box.
fn extents(mover: &Actor, others: &[Actor]) -> (f64, f64) {
    let [low, high] = mover.world_bounds().unwrap_or_default();
    let boxes = others.iter().filter_map(Actor::world_bounds);
    boxes.fold((0.0, low.distance(high)), |(reach, least), [min, max]| {
        let farthest = (max - low).max(high - min).length();
        (farthest.max(reach), min.distance(max).min(least))
    })
}
