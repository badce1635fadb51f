//! A world that Python's threads share. Its lock is only ever taken without the GIL, so none can deadlock.

use std::sync::{Mutex, PoisonError};

use occlide::{ActorId, Config, Error, ModelId, Result, World};
use pyo3::prelude::*;

use crate::device;
use crate::errors::{Call, invalid};
use crate::model::Model;
use crate::waiting::without_gil;

struct Open {
    world: World,
    /// Those that it has been given.
    models: Vec<(Py<Model>, ModelId)>,
}

/// It holds `None` once it is closed.
pub struct SharedWorld(Mutex<Option<Open>>);

impl SharedWorld {
    pub fn open(py: Python, config: Config) -> Call<Self> {
        let (world, models) = (without_gil(py, || device::open(config))?, Vec::new());
        Ok(Self(Some(Open { world, models }).into()))
    }

    pub fn close(&self, py: Python) -> Call {
        self.locked(py, |open| {
            *open = None;
            Ok(())
        })
    }

    pub fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut World) -> Result<T> + Send,
    ) -> Call<T> {
        self.while_open(py, |open| work(&mut open.world))
    }

    pub fn with_actor<T: Send>(
        &self,
        py: Python,
        actor: u64,
        work: impl FnOnce(&mut World, ActorId) -> Result<T> + Send,
    ) -> Call<T> {
        self.with(py, |world| work(world, actor.into()))
    }

    /// Adds the model too, if this is its first actor.
    pub fn spawn(&self, py: Python, model: Py<Model>) -> Call<ActorId> {
        self.while_open(py, |Open { world, models }| {
            let place = models.iter().position(|(known, _)| known.is(&model));
            let place = place.unwrap_or_else(|| {
                let id = world.add_model(&model.get().0);
                models.push((model, id));
                models.len() - 1
            });
            world.spawn(models[place].1)
        })
    }

    pub fn remove_model(&self, py: Python, model: Py<Model>) -> Call {
        self.while_open(py, |Open { world, models }| {
            let place = models.iter().position(|(known, _)| known.is(&model));
            let place = place.ok_or(Error::StaleModel)?;
            world.remove_model(models[place].1)?;
            models.swap_remove(place);
            Ok(())
        })
    }

    fn while_open<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Open) -> Result<T> + Send,
    ) -> Call<T> {
        self.locked(py, |open| {
            Ok(work(
                open.as_mut()
                    .ok_or_else(|| invalid("the world is closed"))?,
            )?)
        })
    }

    fn locked<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Option<Open>) -> Call<T> + Send,
    ) -> Call<T> {
        device::refuse_fork()?;
        without_gil(py, || {
            work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
        })
    }
}

impl Drop for SharedWorld {
    fn drop(&mut self) {
        if let (true, Ok(open)) = (device::is_forked(), self.0.get_mut()) {
            std::mem::forget(open.take());
        }
    }
}
