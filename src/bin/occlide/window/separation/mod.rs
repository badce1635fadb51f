//! The moves that part colliding actors, for a pose that stands still. [`worker`] searches for them.

mod question;
mod worker;

use anyhow::Result;
use occlide::Config;

pub use self::question::{Question, Separation};
use self::worker::Worker;
pub use self::worker::{Mover, Request};

/// Keeps the answer to the last question. It has a thread and a device only from the first search on.
#[derive(Default)]
pub struct Separator {
    /// For that device.
    pub config: Config,
    worker: Option<Worker>,
    /// Those that have been told to stop. To wait for one would freeze the window.
    stopping: Vec<Worker>,
    asked: Option<Question>,
    answer: Option<Vec<Separation>>,
}

impl Separator {
    pub fn has_asked(&self, question: Question) -> bool {
        self.asked == Some(question)
    }

    pub fn is_searching(&self) -> bool {
        self.asked.is_some() && self.answer.is_none()
    }

    pub fn answer_to(&self, question: Question) -> Option<&[Separation]> {
        self.answer.as_deref().filter(|_| self.has_asked(question))
    }

    pub fn ask(&mut self, request: Request) -> Result<()> {
        self.asked = Some(request.question);
        self.answer = request.movers.is_empty().then(Vec::new);
        if self.answer.is_none() {
            let worker = match &mut self.worker {
                Some(worker) => worker,
                none => none.insert(Worker::start(self.config.clone())?),
            };
            worker.ask(request);
        }
        Ok(())
    }

    /// Takes the answer if it has come, and says whether it just has. It never waits.
    pub fn poll(&mut self) -> Result<bool> {
        let was_searching = self.is_searching();
        while let Some(answer) = self.worker.as_ref().map_or(Ok(None), Worker::poll)? {
            self.take(answer);
        }
        Ok(was_searching && !self.is_searching())
    }

    /// Blocks until the last question has its answer.
    pub fn wait(&mut self) -> Result<()> {
        while let Some(worker) = self.worker.as_ref().filter(|_| self.is_searching()) {
            self.take(worker.wait()?);
        }
        Ok(())
    }

    fn take(&mut self, (question, found): worker::Answer) {
        if self.has_asked(question) {
            self.answer = Some(found);
        }
    }

    /// Lets the thread and its device go, without waiting for them.
    pub fn stop(&mut self) {
        (self.asked, self.answer) = (None, None);
        if let Some(mut worker) = self.worker.take() {
            worker.stop();
            self.stopping.push(worker);
        }
        self.stopping.retain(|worker| !worker.has_ended());
    }
}
