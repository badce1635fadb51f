//! The line in the picture's corner that says what collides.

use occlide::Verdict;

use crate::terminal::count;
use crate::window::rules::Between;
use crate::window::workbench::Workbench;

/// Its words and what they amount to, once there is a report.
pub fn words(bench: &Workbench) -> Option<(String, Verdict)> {
    let is_complete = bench.report.as_ref()?.is_complete();
    let (marked, others): (Vec<Between>, Vec<Between>) =
        (bench.touches.clashes.iter()).partition(|&&one| bench.rules.marks(one));
    let (text, verdict) = match marked[..] {
        [] if !is_complete => ("Not every pair has an answer yet".into(), Verdict::Untested),
        [] if bench.rules.has_choice() => {
            let text = "The chosen clash is not in this frame";
            (text.into(), Verdict::Separate)
        }
        [] if !bench.tests_anything() => {
            let text = "No pair is tested · S scans for clipping";
            (text.into(), Verdict::Untested)
        }
        [] => ("Nothing collides".into(), Verdict::Separate),
        [only] => (format!("{} collide", name(bench, only)), Verdict::Colliding),
        _ => (
            format!("{} pairs collide", marked.len()),
            Verdict::Colliding,
        ),
    };
    Some(match others.len() {
        0 => (text, verdict),
        others => {
            let others = count(others, "other clash", "other clashes");
            (format!("{text} · {others} unmarked"), verdict)
        }
    })
}

fn name(bench: &Workbench, between: Between) -> String {
    let contact = (bench.touches.contacts.iter()).find(|one| one.between == between);
    match (between, contact) {
        (Between::Actors(_), _) | (_, None) => bench.pair_name(between.actors()),
        (_, Some(contact)) => contact.label.clone(),
    }
}
