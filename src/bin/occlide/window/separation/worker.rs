//! The thread that finds separations.
//!
//! A search blocks for dozens of frames, so it has a `World` of its own, and the window only polls.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use glam::DVec3;
use occlide::scene::Spawned;
use occlide::{Config, World};

use super::question::{Question, Separation};
use crate::window::scene::{AnimatedScene, QuerySwitches};

/// An actor that is to be parted from others, all by their indices in the scene.
pub struct Mover {
    pub actor: usize,
    pub others: Vec<usize>,
    /// Where it touches one of them, unless no surfaces cross.
    pub contact: Option<DVec3>,
}

pub struct Request {
    pub question: Question,
    pub animated: AnimatedScene,
    pub movers: Vec<Mover>,
}

pub type Answer = (Question, Vec<Separation>);

pub struct Worker {
    /// The thread ends when this is dropped.
    requests: Option<Sender<Request>>,
    answers: Receiver<Result<Answer>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(config: Config) -> Result<Self> {
        let (requests, asked) = mpsc::channel();
        let (tell, answers) = mpsc::channel();
        let builder = thread::Builder::new().name("separation".into());
        let thread = builder.spawn(move || {
            if let Err(error) = work(config, &asked, &tell) {
                // After a stop, nobody listens.
                let _ = tell.send(Err(error));
            }
        })?;
        Ok(Self {
            requests: Some(requests),
            answers,
            thread: Some(thread),
        })
    }

    /// It takes the place of any earlier request, which may then go unanswered.
    pub fn ask(&self, request: Request) {
        if let Some(requests) = &self.requests {
            // If the thread has failed, `poll` says so.
            let _ = requests.send(request);
        }
    }

    /// It never waits. After an error there is no more.
    pub fn poll(&self) -> Result<Option<Answer>> {
        match self.answers.try_recv() {
            Ok(answer) => answer.map(Some),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(has_ended()),
        }
    }

    pub fn wait(&self) -> Result<Answer> {
        self.answers.recv().map_err(|_| has_ended())?
    }

    pub fn stop(&mut self) {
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

fn has_ended() -> anyhow::Error {
    anyhow!("its thread has ended")
}

fn work(config: Config, asked: &Receiver<Request>, tell: &Sender<Result<Answer>>) -> Result<()> {
    let mut world = World::new(config)?;
    let mut spawned = Spawned::default();
    let mut newer = None;
    'requests: while let Some(request) = newer.take().or_else(|| asked.recv().ok()) {
        spawned.despawn(&mut world)?;
        spawned = stage(&mut world, &request)?;
        let mut found = Vec::new();
        for mover in &request.movers {
            // A search cannot be broken off, but the next need not start for a pose that has gone.
            match asked.try_recv() {
                Ok(next) => {
                    newer = Some(asked.try_iter().last().unwrap_or(next));
                    continue 'requests;
                }
                Err(TryRecvError::Disconnected) => return Ok(()),
                Err(TryRecvError::Empty) => {}
            }
            found.extend(separate(&mut world, &spawned, mover, request.question)?);
        }
        let _ = tell.send(Ok((request.question, found)));
    }
    Ok(())
}

/// Spawns the scene in the pose that the window has.
fn stage(world: &mut World, request: &Request) -> Result<Spawned> {
    let (question, animated) = (request.question, &request.animated);
    let settings = world.settings_mut();
    (settings.precision, settings.containment) = (question.precision, question.containment);
    let spawned = animated.scene.spawn(world)?;
    animated.scene.remove_other_models(world, 0)?;
    let switches = QuerySwitches {
        is_swept: question.is_swept,
        ..QuerySwitches::default()
    };
    switches.pose(animated, world, &spawned, question.seconds)?;
    Ok(spawned)
}

/// There is none for an actor that has touched the others in a sweep, and is apart by its end.
fn separate(
    world: &mut World,
    spawned: &Spawned,
    mover: &Mover,
    question: Question,
) -> Result<Option<Separation>> {
    let id = spawned.ids[mover.actor];
    let others = Vec::from_iter(mover.others.iter().map(|&other| spawned.ids[other]));
    let step = world.separation(id, &others, question.axes)?;
    let [min, max] = world.bounds(id)?.unwrap_or_default().map(DVec3::from);
    Ok((step != Some([0.0; 3])).then(|| Separation {
        actor: mover.actor,
        from: mover.contact.unwrap_or(min.midpoint(max)),
        step: step.map(DVec3::from),
    }))
}
