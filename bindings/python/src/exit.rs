//! Holds the end of the process back while other threads are at work. A driver may crash if it is
//! unloaded under one of them.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use crate::device;

/// A device that hangs, or a pipe that is being read, must not keep the process alive.
const PATIENCE: Duration = Duration::from_secs(30);

static IS_UNDER_WAY: AtomicBool = AtomicBool::new(false);
static HOLDS: AtomicUsize = AtomicUsize::new(0);

/// Python's own `atexit` would be too early: a later handler may still use occlide, or join a thread that does.
pub fn register() {
    // SAFETY: the function makes no call to Python, and an extension module is never unloaded.
    unsafe { pyo3::ffi::Py_AtExit(Some(wait_for_holds)) };
}

/// Whether the interpreter is gone, and the process only waits for its holds.
pub fn is_under_way() -> bool {
    IS_UNDER_WAY.load(SeqCst)
}

/// The process waits until this is dropped.
pub struct Hold(());

impl Hold {
    /// The GIL shows that the interpreter has not ended yet.
    pub fn new(_: pyo3::Python) -> Self {
        HOLDS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, SeqCst);
    }
}

extern "C" fn wait_for_holds() {
    IS_UNDER_WAY.store(true, SeqCst);
    let start = Instant::now();
    // A fork has its parent's count, but not its threads.
    while HOLDS.load(SeqCst) > 0 && !device::is_forked() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}
