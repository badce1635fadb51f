//! Asks for the separations of the pose on screen, and applies them.

use anyhow::{Context, Result};
use glam::DVec3;
use occlide::Verdict;

use super::state::Editor;
use crate::terminal::vector;
use crate::window::overlay::{FilteredPair, Gizmo};
use crate::window::separation::{Mover, Question, Request, Separation};

/// Each takes a search of its own.
const MOST_MOVERS: usize = 4;
const FAILURE: &str = "cannot find the separation";

impl Editor {
    /// What the switch asks of the scene as it is now, if it is on.
    pub(super) fn separation_question(&self) -> Option<Question> {
        let asked = self.asked();
        let rules = self.is_filtered().then(|| self.rules.revision());
        Some(Question {
            axes: asked.separation?,
            revisions: (self.live.revision(), rules),
            seconds: self.live.seconds,
            is_swept: asked.is_swept,
            selected: self.selected,
            precision: self.settings.precision,
            containment: self.settings.containment,
        })
    }

    /// Those of the scene as it is now, once they have been found.
    pub fn separations(&self) -> Option<&[Separation]> {
        self.separator.answer_to(self.separation_question()?)
    }

    pub fn stands_still(&self) -> bool {
        !self.live.is_playing || self.live.animated().duration() == 0.0
    }

    /// Whether separations are asked of a still pose, and the picture on screen lacks them as yet.
    pub fn awaits_separations(&self) -> bool {
        let question = self.separation_question().filter(|_| self.stands_still());
        question.is_some_and(|question| self.reported_question != Some((question, true)))
    }

    /// Starts a search once a still pose has been reported, and takes its answer. It never waits.
    pub(super) fn follow_separations(&mut self) {
        let Some(question) = self.separation_question() else {
            return self.separator.stop();
        };
        let is_reported = (self.reported_question).is_some_and(|(then, _)| then == question);
        let asked = match is_reported && self.stands_still() {
            true => self.ask_for_separations(question),
            false => Ok(()),
        };
        let polled = asked.and_then(|()| self.separator.poll());
        match self.attempt(polled.context(FAILURE)) {
            Some(true) => (self.separations_in_words()).for_each(|text| log::info!("{text}")),
            Some(false) => {}
            None => {
                self.questions.separation = None;
                self.separator.stop();
            }
        }
    }

    /// Blocks for the separations, if they are asked. The latest report must be of the present pose.
    pub fn wait_for_separations(&mut self) -> Result<()> {
        if let Some(question) = self.separation_question() {
            let asked = self.ask_for_separations(question);
            (asked.and_then(|()| self.separator.wait())).context(FAILURE)?;
        }
        Ok(())
    }

    fn ask_for_separations(&mut self, question: Question) -> Result<()> {
        if self.separator.has_asked(question) {
            return Ok(());
        }
        self.separator.ask(Request {
            question,
            animated: self.live.animated().clone(),
            movers: self.movers(),
        })
    }

    /// One actor of each pair that collides in the latest report, with the selected one first.
    fn movers(&self) -> Vec<Mover> {
        let Some(report) = &self.report else {
            return Vec::new();
        };
        let between_two = |pair: &&FilteredPair| {
            let [a, b] = pair.actors;
            a != b && !pair.is_filtered_out && !self.carries(a, b) && !self.carries(b, a)
        };
        let pairs = self.filtered.pairs.iter().filter(between_two);
        let colliding = pairs.clone().filter(|one| one.verdict != Verdict::Separate);
        let mut actors = Vec::from_iter(colliding.map(|pair| match pair.actors {
            [a, _] if self.selected == Some(a) => a,
            [_, b] => b,
        }));
        actors.sort_by_key(|&actor| (self.selected != Some(actor), actor));
        actors.dedup();
        let mover = |actor: usize| {
            // Those that are only near count too, so that the way out of one does not lead into another.
            let own = pairs.clone().filter(|pair| pair.actors.contains(&actor));
            let mut contacts = (own.clone()).flat_map(|pair| &report.pairs()[pair.index].contacts);
            let both = own.flat_map(|pair| pair.actors);
            Mover {
                actor,
                others: both.filter(|&other| other != actor).collect(),
                contact: contacts.next().map(|contact| contact.point.into()),
            }
        };
        actors.into_iter().take(MOST_MOVERS).map(mover).collect()
    }

    /// A move of a carrier takes its rider along, and so cannot part the two.
    fn carries(&self, carrier: usize, rider: usize) -> bool {
        let actors = self.live.scene_actors();
        (actors[rider].attachment.as_ref()).is_some_and(|one| one.to == actors[carrier].name)
    }

    pub fn separation_gizmo(&self, separation: &Separation) -> Gizmo {
        Gizmo::of_separation(separation, &self.name(separation.actor))
    }

    pub fn separations_in_words(&self) -> impl Iterator<Item = String> {
        self.separations().into_iter().flatten().map(|one| {
            let label = self.separation_gizmo(one).label;
            match one.step {
                Some(step) => format!("separation: {label} ({})", vector(step.to_array())),
                None => format!("separation: {label}"),
            }
        })
    }

    /// Makes the move, as one step that can be undone.
    pub fn apply_separation(&mut self, Separation { actor, step, .. }: Separation) {
        if let Some(step) = step {
            self.history.end_step();
            self.shift(actor, |transform| {
                transform.position = (DVec3::from(transform.position) + step).into();
            });
        }
    }

    pub fn apply_first_separation(&mut self) {
        let mut all = self.separations().into_iter().flatten();
        if let Some(first) = all.find(|one| one.step.is_some()).copied() {
            self.apply_separation(first);
        }
    }
}
