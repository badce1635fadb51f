//! The line in the picture's corner that says what collides.

use occlide::Verdict;
use occlide::scan::Subject;

use crate::terminal::count;
use crate::window::editor::Editor;

/// Its words and what they amount to, once there is a report.
pub fn words(editor: &Editor) -> Option<(String, Verdict)> {
    if editor.hides_marks {
        return Some((
            "The marks are hidden · H shows them".into(),
            Verdict::Separate,
        ));
    }
    let is_complete = editor.report.as_ref()?.is_complete();
    let (marked, others): (Vec<Subject>, Vec<Subject>) =
        (editor.filtered.clashes.iter()).partition(|&&one| editor.rules.marks(one));
    let (text, verdict) = match marked[..] {
        [] if !is_complete => ("Not every pair has an answer yet".into(), Verdict::Untested),
        [] if editor.rules.has_choice() => {
            let text = "The chosen clash is not in this frame";
            (text.into(), Verdict::Separate)
        }
        [] if !editor.tests_anything() => {
            let text = "No pair is tested · S scans for clipping";
            (text.into(), Verdict::Untested)
        }
        [] => ("Nothing collides".into(), Verdict::Separate),
        [only] => (
            format!("{} collide", name(editor, only)),
            Verdict::Colliding,
        ),
        _ => (
            format!("{} pairs collide", marked.len()),
            Verdict::Colliding,
        ),
    };
    let mending = editor
        .mending()
        .filter(|mending| mending.mends.fixed.is_some());
    let text = match mending.map(|mending| mending.shows_before) {
        Some(true) => format!("Before · {text}"),
        Some(false) => format!("After · {text}"),
        None => text,
    };
    Some(match others.len() {
        0 => (text, verdict),
        others => {
            let others = count(others, "other clash", "other clashes");
            (format!("{text} · {others} unmarked"), verdict)
        }
    })
}

fn name(editor: &Editor, subject: Subject) -> String {
    let contact = (editor.filtered.contacts.iter()).find(|one| one.subject == subject);
    match contact.filter(|_| subject.parts.is_some()) {
        Some(contact) => contact.label.clone(),
        None => editor.pair_name(subject.actors),
    }
}
