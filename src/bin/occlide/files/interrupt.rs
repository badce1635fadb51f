//! Holds Ctrl-C back while a temporary file exists, so that the file can be removed first.

use std::io::{self, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

struct Signals {
    /// Whether a signal ends the program at once.
    are_fatal: Arc<AtomicBool>,
    /// The one that has been held back, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let are_fatal = Arc::new(AtomicBool::new(true));
    let received = Arc::default();
    for &signal in TERM_SIGNALS {
        flag::register_conditional_default(signal, Arc::clone(&are_fatal))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&received), signal as usize))
            .expect("these signals can be caught");
    }
    Signals {
        are_fatal,
        received,
    }
});

/// Runs `work`, and only then lets a signal that came meanwhile end the program.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let were_fatal = SIGNALS.are_fatal.swap(false, SeqCst);
    let result = work();
    SIGNALS.are_fatal.store(were_fatal, SeqCst);
    let signal = SIGNALS.received.load(SeqCst);
    if were_fatal && signal != 0 {
        // It does not return.
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}

/// A writer that fails once a signal has been held back, so that a long write does not delay it.
pub(super) struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match SIGNALS.received.load(SeqCst) {
            0 => self.0.write(bytes),
            _ => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
