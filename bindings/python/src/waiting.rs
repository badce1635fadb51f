//! Work without the GIL, which Ctrl-C can stop, and the log that it leaves.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyImportError, PySystemExit};
use pyo3::prelude::*;

use crate::errors::Call;
use crate::exit;

/// Taking the GIL may wait for another thread's turn, so signals are looked at no more often than this.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The library's warnings. They wait here, since a driver's thread must not wait for the GIL.
struct Backlog(Mutex<Vec<(log::Level, String)>>);

static BACKLOG: Backlog = Backlog(Mutex::new(Vec::new()));

impl log::Log for Backlog {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lines.push((record.level(), record.args().to_string()));
    }

    fn flush(&self) {}
}

pub fn keep_log() {
    if log::set_logger(&BACKLOG).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

thread_local! {
    /// Known from a thread's first call on.
    static IS_MAIN_THREAD: Cell<Option<bool>> = const { Cell::new(None) };
}

/// There is no telling while the interpreter ends, since nothing can be imported then.
fn is_main_thread(py: Python) -> PyResult<Option<bool>> {
    let threading = match py.import("threading") {
        Err(error) if error.is_instance_of::<PyImportError>(py) => return Ok(None),
        imported => imported?,
    };
    let main = threading.call_method0("main_thread")?.getattr("ident")?;
    main.eq(threading.call_method0("get_ident")?).map(Some)
}

/// Runs `work` while other Python threads run, and then hands its warnings to `logging`.
pub fn without_gil<T: Send>(py: Python, work: impl FnOnce() -> Call<T> + Send) -> Call<T> {
    if IS_MAIN_THREAD.get().is_none() {
        IS_MAIN_THREAD.set(is_main_thread(py)?);
    }
    let hold = exit::Hold::new(py);
    let outcome = py.detach(|| {
        // It must go before the GIL is taken again, from which a daemon thread may never return.
        let _hold = hold;
        work()
    });
    let lines = std::mem::take(&mut *BACKLOG.0.lock().unwrap_or_else(PoisonError::into_inner));
    for (level, line) in lines {
        let logger = py
            .import("logging")?
            .call_method1("getLogger", ("occlide",))?;
        let method = if level == log::Level::Error {
            "error"
        } else {
            "warning"
        };
        logger.call_method1(method, ("%s", line))?;
    }
    outcome
}

/// Lets long work hear Ctrl-C between its steps.
pub struct Signals {
    last_look: Instant,
}

impl Signals {
    pub fn new() -> Self {
        Self {
            last_look: Instant::now(),
        }
    }

    /// Fails with whatever a signal's handler raises, or because the process is ending.
    pub fn check(&mut self) -> Call {
        if exit::is_under_way() {
            return Err(PySystemExit::new_err(()).into());
        }
        // No other thread hears signals, and for any other the interpreter may end while it attaches.
        if IS_MAIN_THREAD.get() == Some(true) && self.last_look.elapsed() >= SIGNAL_INTERVAL {
            Python::try_attach(|py| py.check_signals()).transpose()?;
            self.last_look = Instant::now();
        }
        Ok(())
    }
}
