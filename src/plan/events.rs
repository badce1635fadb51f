//! Turns each frame's verdicts into `Began` and `Ended` events.

use crate::report::{ActorId, Event, Pair, Report, Verdict};

/// The pairs that were colliding when they were last tested.
#[derive(Clone, Default)]
pub(crate) struct OngoingCollisions {
    /// Sorted, with each actor's user data as it last was.
    pairs: Vec<((ActorId, ActorId), [u64; 2])>,
}

impl OngoingCollisions {
    /// Takes in the next report, and writes into it what it changes.
    pub(crate) fn update(&mut self, report: &mut Report) {
        let (mut events, mut departed) = (Vec::new(), Vec::new());
        let data_of = |actor, last| report.user_data(actor).unwrap_or(last);
        // Both are sorted, so one walk through the two matches them up.
        let (mut tested, mut unmatched) = (report.pairs.iter().peekable(), Vec::new());
        self.pairs.retain_mut(|&mut ((a, b), ref mut data)| {
            *data = [data_of(a, data[0]), data_of(b, data[1])];
            while let Some(pair) = tested.next_if(|pair| (pair.a, pair.b) < (a, b)) {
                unmatched.push(pair);
            }
            // A pair that is not listed has parted or lost an actor. An untested one is listed.
            let has_ended = tested
                .next_if(|pair| (pair.a, pair.b) == (a, b))
                .is_none_or(|pair| pair.verdict == Verdict::Separate);
            if has_ended {
                events.push(Event::Ended { a, b });
                departed.extend([(a, data[0]), (b, data[1])]);
            }
            !has_ended
        });
        let collides = |pair: &&Pair| pair.verdict == Verdict::Colliding && pair.a != pair.b;
        for pair in unmatched.into_iter().chain(tested).filter(collides) {
            let (a, b) = (pair.a, pair.b);
            self.pairs.push(((a, b), [data_of(a, 0), data_of(b, 0)]));
            let (contacts, impact) = (pair.contacts.clone(), pair.impact.clone());
            events.push(Event::Began {
                a,
                b,
                contacts,
                impact,
            });
        }
        // This merges two sorted runs.
        self.pairs.sort_by_key(|&(pair, _)| pair);
        report.events = events;
        report.departed.extend(departed);
    }
}

/// Adds the events of an earlier try at the same poses to a report.
pub(crate) fn merge(report: &mut Report, earlier: Report) {
    report.events.extend(earlier.events);
    report.events.sort_by_key(order);
    report.departed.extend(earlier.departed);
}

/// Sorts events as one report has them.
fn order(event: &Event) -> (bool, ActorId, ActorId) {
    match *event {
        Event::Ended { a, b } => (false, a, b),
        Event::Began { a, b, .. } => (true, a, b),
    }
}
