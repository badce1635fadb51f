//! The thread that scans, and then finds the camera for each clash that is visited, and mends events.
//!
//! All of those block, so they have a `World` of their own, and the window only ever polls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow, ensure};
use occlide::fix::fix;
use occlide::scan::{Clash, Findings, Options, Scan};
use occlide::scene::Scene;
use occlide::{Camera, Config, Settings, World};

use super::mends::{MendRequest, Mends};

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
    Mended(Result<Mends>),
}

enum Request {
    View(usize, Box<Clash>),
    Mend(Box<MendRequest>),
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
    requests: Option<Sender<Request>>,
    messages: Receiver<Result<Message>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(request: ScanRequest) -> Result<Self> {
        let progress = Arc::new(Progress::default());
        let (requests, asked) = mpsc::channel();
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
            requests: Some(requests),
            messages,
            thread: Some(thread),
        })
    }

    /// How many frames have been scanned, and how many there are. During a mend they are takes.
    pub fn progress(&self) -> [u64; 2] {
        [&self.progress.done, &self.progress.frames].map(|count| count.load(Relaxed))
    }

    pub fn ask_for_view(&self, index: usize, clash: Clash) {
        self.ask(Request::View(index, clash.into()));
    }

    pub fn ask_to_mend(&self, request: MendRequest) {
        self.progress.done.store(0, Relaxed);
        self.ask(Request::Mend(request.into()));
    }

    fn ask(&self, request: Request) {
        if let Some(requests) = &self.requests {
            // If the thread has failed, `poll` says so.
            let _ = requests.send(request);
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
        self.requests = None;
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
    requests: &Receiver<Request>,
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

    while let Ok(first) = requests.recv() {
        let (mut view, mut mends) = (None, Vec::new());
        for request in [first].into_iter().chain(requests.try_iter()) {
            match request {
                // With a key held down, only the last clash is looked at.
                Request::View(index, clash) => view = Some((index, clash)),
                Request::Mend(request) => mends.push(*request),
            }
        }
        if let Some((index, clash)) = view {
            tell(Message::View(index, scan.view(&mut world, &clash)?.camera))?;
        }
        for request in mends {
            tell(Message::Mended(mend(&mut world, &scan, request, progress)))?;
        }
    }
    Ok(())
}

fn mend(
    world: &mut World,
    scan: &Scan,
    mut request: MendRequest,
    progress: &Progress,
) -> Result<Mends> {
    let options = request.narrow();
    let proceed = |done: usize, takes: usize| {
        progress.done.store(done as u64, Relaxed);
        progress.frames.store(takes as u64, Relaxed);
        ensure!(!progress.is_stopped.load(Relaxed), "it was stopped");
        Ok(())
    };
    // The window poses its actors on the global pool, and must not queue behind the solver.
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let mut fixed = pool.install(|| fix(world, scan, &request.findings, &options, proceed))?;
    if let Some(earlier) = &request.earlier.fixed {
        fixed.keep_other_clips_of(earlier)?;
    }
    let fixed = Some(fixed.into());
    Ok(Mends { options, fixed })
}
