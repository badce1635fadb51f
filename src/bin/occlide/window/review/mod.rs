//! A scan's clashes as a list to step through. The scan itself runs in [`worker`].

mod entry;
mod labels;
mod list;
mod mends;
mod place;
mod reopened;
mod worker;

use std::path::PathBuf;

use occlide::Config;
use occlide::scan::Options;
use occlide::scene::{Scene, SceneActor};

pub use self::entry::Entry;
pub use self::list::ClashList;
pub use self::mends::{MendRequest, Mending, Mends, are_same, in_words};
pub use self::place::Place;
pub use self::reopened::{Reopened, StoredScan};
pub use self::worker::{Message, ScanRequest, Worker};

/// The review, and what the next one will start with.
#[derive(Default)]
pub struct Reviewer {
    /// As the panel's switches have them.
    pub options: Options,
    /// Where accepted clashes are kept. The file need not exist yet.
    pub baseline: PathBuf,
    /// For the scan's own device.
    pub config: Config,
    pub review: Option<Review>,
    /// A review that has failed, perhaps on a half-written file. The next change to a file resumes it.
    pub interrupted: Option<Resumption>,
    /// Those that have been told to stop. To wait for one would freeze the window.
    stopping: Vec<Worker>,
}

impl Reviewer {
    pub fn end_review(&mut self) {
        self.interrupted = None;
        if let Some(Review { mut worker, .. }) = self.review.take() {
            worker.stop();
            self.stopping.push(worker);
        }
    }

    pub fn resumption(&self) -> Option<Resumption> {
        let Some(review) = &self.review else {
            return self.interrupted.clone();
        };
        Some(Resumption {
            scene: review.scene.clone(),
            options: review.options.clone(),
            place: (review.list.as_ref().map(ClashList::place)).or(review.place.clone()),
        })
    }

    pub fn forget_stopped(&mut self) {
        self.stopping.retain(|worker| !worker.has_ended());
    }

    pub fn list(&self) -> Option<&ClashList> {
        self.review.as_ref()?.list.as_ref()
    }

    pub fn list_mut(&mut self) -> Option<&mut ClashList> {
        self.review.as_mut()?.list.as_mut()
    }

    pub fn is_scanning(&self) -> bool {
        self.review.is_some() && self.list().is_none()
    }

    /// Whether the list or a clash's camera is still to come.
    pub fn is_busy(&self) -> bool {
        self.is_scanning() || (self.review.as_ref()).is_some_and(|review| review.awaits_view)
    }
}

/// What it takes to make a review again, from files that have changed.
#[derive(Clone)]
pub struct Resumption {
    pub scene: Scene,
    pub options: Options,
    pub place: Option<Place>,
}

pub struct Review {
    /// As it was scanned.
    pub scene: Scene,
    pub options: Options,
    /// Where to take up the list when it comes. Without one, the window goes to the worst clash.
    pub place: Option<Place>,
    pub worker: Worker,
    /// Once the scan has ended.
    pub list: Option<ClashList>,
    pub awaits_view: bool,
    pub mending: Mending,
}

impl Review {
    /// Whether an actor has moved since the scan, or a mesh has been hidden or shown.
    pub fn is_outdated(&self, actors: &[SceneActor]) -> bool {
        (self.scene.actors.iter().zip(actors))
            .any(|(then, now)| then.transform != now.transform || then.hidden != now.hidden)
    }

    /// The take whose frames are those of the timeline, if the actors still play one as it was scanned.
    pub fn take_played_by(&self, actors: &[SceneActor]) -> Option<usize> {
        let takes = self.list.as_ref()?.scan.takes();
        let take = takes.iter().position(|take| {
            let from = take.seconds(0);
            match &take.clip {
                Some(clip) => {
                    let lead = &actors[clip.actor];
                    (lead.clip, lead.time) == (Some(clip.index), from)
                }
                None => (self.scene.actors.iter().zip(actors))
                    .all(|(then, now)| (then.clip, then.time + from) == (now.clip, now.time)),
            }
        });
        take.filter(|_| !self.is_outdated(actors))
    }
}

/// Whether these are the actors that were scanned, so that the clashes' indices hold.
pub fn are_same_actors(scanned: &[SceneActor], actors: &[SceneActor]) -> bool {
    let is_same = |(one, other): (&SceneActor, &SceneActor)| {
        one.name == other.name
            && one.shares_model_with(other)
            && one.model.clips().len() == other.model.clips().len()
    };
    scanned.len() == actors.len() && scanned.iter().zip(actors).all(is_same)
}
