//! Opening a device, and the one that the functions keep between calls.

use std::sync::{Mutex, OnceLock, PoisonError};

use occlide::scene::{Runner, Scene};
use occlide::{Config, Settings, World};

use crate::errors::{Call, DeviceError, Raised};

/// The process that first opened a device.
static OWNER: OnceLock<u32> = OnceLock::new();
/// An empty world, with the `device` that it was asked for. Its pipelines take a second to make again.
static SPARE: Mutex<Option<(Option<String>, World)>> = Mutex::new(None);

/// A fork has none of the driver's threads, so it would wait for them for ever.
pub fn is_forked() -> bool {
    OWNER
        .get()
        .is_some_and(|&owner| owner != std::process::id())
}

pub fn refuse_fork() -> Call {
    if is_forked() {
        let message = "this process was forked after a device was opened; start it with multiprocessing's \"spawn\"";
        return Err(DeviceError::new_err(message).into());
    }
    Ok(())
}

pub fn open(config: Config) -> Call<World> {
    refuse_fork()?;
    Ok(new_world(config)?)
}

/// As in the `occlide` program, `OCCLIDE_VALIDATE=1` turns validation on.
fn new_world(mut config: Config) -> occlide::Result<World> {
    OWNER.get_or_init(std::process::id);
    config.validation |= std::env::var_os("OCCLIDE_VALIDATE").is_some_and(|value| value == "1");
    World::new(config)
}

/// Lends out an empty world with the default settings. Threads that ask at once get one each.
///
/// `work` must leave it empty even if it fails, since only a fault of the device's own costs the world.
pub fn with_world(device: &Option<String>, work: impl FnOnce(&mut World) -> Call) -> Call {
    refuse_fork()?;
    let mut world = spare_or_new(device)?;
    let outcome = work(&mut world);
    give_back(device, Some(world), outcome)
}

fn spare_or_new(device: &Option<String>) -> occlide::Result<World> {
    let spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some((_, world)) = spare.filter(|(asked, _)| asked == device) {
        return Ok(world);
    }
    let mut config = Config::default();
    config.device.clone_from(device);
    new_world(config)
}

/// Lends out a runner that borrows its world when a scene first needs one.
pub fn with_runner<T>(
    device: &Option<String>,
    work: impl FnOnce(&mut Runner) -> Call<T>,
) -> Call<T> {
    refuse_fork()?;
    let mut runner = Runner::new(|| spare_or_new(device));
    let outcome = work(&mut runner);
    give_back(device, runner.into_world(), outcome)
}

/// Keeps a world for the next call, unless its device has failed. It must have no actors, probes or frames.
fn give_back<T>(device: &Option<String>, world: Option<World>, outcome: Call<T>) -> Call<T> {
    let has_failed = outcome.as_ref().is_err_and(Raised::is_of_device);
    if let Some(mut world) = world.filter(|_| !has_failed) {
        Scene::default().remove_other_models(&mut world, 0)?;
        *world.settings_mut() = Settings::default();
        let spare = (device.clone(), world);
        let _replaced = (SPARE.lock().unwrap_or_else(PoisonError::into_inner)).replace(spare);
    }
    outcome
}
