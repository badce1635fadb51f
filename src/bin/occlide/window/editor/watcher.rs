//! Notices that files have changed.
//!
//! It polls, which also works on a network drive, and through the renaming by which many programs save.
//! A disk may be slow to answer, so each look has a thread.

use std::collections::BTreeSet;
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::window::scene::Stamps;

/// Between two looks. A change counts once two looks agree, so that an export has time to end.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Watcher {
    /// The files as they were read.
    known: Stamps,
    look: Option<JoinHandle<Stamps>>,
    last_seen: Option<Stamps>,
    /// A change is told of once, even if the files cannot be read.
    told: Option<Stamps>,
    watches_folders: bool,
}

impl Watcher {
    /// The files as they are now, if they have come to differ from what `known` gives. It never waits.
    pub fn poll(&mut self, known: impl FnOnce() -> Stamps) -> Option<Stamps> {
        if self.look.as_ref().is_some_and(|look| !look.is_finished()) {
            return None;
        }
        let (known, mut seen) = (known(), self.look.take().and_then(|look| look.join().ok()));
        if known != self.known {
            // That look may be older than the reading.
            (*self, seen) = (
                Self {
                    known,
                    ..Self::default()
                },
                None,
            );
        }
        self.start_look();
        let is_settled = std::mem::replace(&mut self.last_seen, seen.clone()) == seen;
        let seen = seen.filter(|seen| is_settled && Some(seen) != self.told.as_ref())?;
        // After a failure, even a file that is put back as it was is news.
        if self.told.is_none() {
            self.known.changes(&seen).next()?;
        }
        self.told = Some(seen.clone());
        Some(seen)
    }

    /// After a failed reading, what is missing may be a file that is not known yet, such as a new buffer.
    pub fn watch_folders_too(&mut self) {
        self.watches_folders = true;
    }

    fn start_look(&mut self) {
        let (known, watches_folders) = (self.known.clone(), self.watches_folders);
        let look = move || {
            thread::sleep(PAUSE);
            let folders = known.paths().filter(|_| watches_folders);
            let folders = folders.filter_map(|path| Some(Path::new(".").join(path.parent()?)));
            Stamps::of(known.paths().chain(&BTreeSet::from_iter(folders)))
        };
        // If there is no thread to be had, the next frame tries again.
        self.look = thread::Builder::new().name("watch".into()).spawn(look).ok();
    }
}
