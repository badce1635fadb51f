//! The thread that scans, and then finds the camera for each clash that is visited.
//!
//! Both block, so they have a `World` of their own, and the window only ever polls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow, ensure};
use occlide::scan::{Clash, Findings, Options, Scan};
use occlide::scene::Scene;
use occlide::{Camera, Config, Settings, World};

pub struct ScanRequest {
    pub scene: Scene,
    pub options: Options,
    pub config: Config,
    pub settings: Settings,
    /// An earlier scan, which spares this one.
    pub saved: Option<(Scan, Findings)>,
}

pub enum Message {
    Found(Arc<Scan>, Box<Findings>),
    /// The camera for the clash of this index.
    View(usize, Camera),
}

#[derive(Default)]
struct Progress {
    done: AtomicU64,
    frames: AtomicU64,
    is_stopped: AtomicBool,
}

pub struct Worker {
    progress: Arc<Progress>,
    /// The thread ends when this is dropped.
    visits: Option<Sender<(usize, Clash)>>,
    messages: Receiver<Result<Message>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(request: ScanRequest) -> Result<Self> {
        let progress = Arc::new(Progress::default());
        let (visits, asked) = mpsc::channel();
        let (tell, messages) = mpsc::channel();
        let shared = progress.clone();
        let thread = thread::Builder::new().name("scan".into()).spawn(move || {
            if let Err(error) = work(request, &shared, &asked, &tell) {
                // After a stop, nobody listens.
                let _ = tell.send(Err(error));
            }
        })?;
        Ok(Self {
            progress,
            visits: Some(visits),
            messages,
            thread: Some(thread),
        })
    }

    /// How many frames have been scanned, and how many there are.
    pub fn progress(&self) -> [u64; 2] {
        [&self.progress.done, &self.progress.frames].map(|count| count.load(Relaxed))
    }

    pub fn ask_for_view(&self, index: usize, clash: Clash) {
        if let Some(visits) = &self.visits {
            // If the thread has failed, `poll` says so.
            let _ = visits.send((index, clash));
        }
    }

    /// It never waits. After an error there is no more.
    pub fn poll(&self) -> Result<Option<Message>> {
        match self.messages.try_recv() {
            Ok(message) => message.map(Some),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(anyhow!("its thread has ended")),
        }
    }

    pub fn stop(&mut self) {
        self.progress.is_stopped.store(true, Relaxed);
        self.visits = None;
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl Drop for Worker {
    /// Its device must be gone before the program is.
    fn drop(&mut self) {
        self.stop();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn work(
    request: ScanRequest,
    progress: &Progress,
    visits: &Receiver<(usize, Clash)>,
    messages: &Sender<Result<Message>>,
) -> Result<()> {
    let tell = |one| (messages.send(Ok(one))).map_err(|_| anyhow!("the review has ended"));
    let (scan, saved) = match request.saved {
        Some((scan, findings)) => (Arc::new(scan), Some(findings)),
        None => (Arc::new(Scan::new(&request.scene, &request.options)?), None),
    };
    progress.frames.store(scan.frames(), Relaxed);
    let mut world = World::new(request.config)?;
    *world.settings_mut() = request.settings;
    let findings = match saved {
        Some(findings) => findings,
        None => scan.run(&mut world, |_, _| {
            ensure!(!progress.is_stopped.load(Relaxed), "it was stopped");
            progress.done.fetch_add(1, Relaxed);
            Ok(())
        })?,
    };
    tell(Message::Found(scan.clone(), findings.into()))?;

    while let Ok(first) = visits.recv() {
        // With a key held down, only the last clash is looked at.
        let (index, clash) = visits.try_iter().last().unwrap_or(first);
        tell(Message::View(index, scan.view(&mut world, &clash)?.camera))?;
    }
    Ok(())
}
