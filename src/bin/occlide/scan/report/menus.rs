//! The report's two drop-down menus, which show only the rows of one clip or of one part.
//!
//! The page has no script. Each row is tagged with the choices that keep it, and a rule of the style
//! sheet hides the rows that lack the tag of a chosen one.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use occlide::scan::Row;

use crate::terminal::printable;

pub struct Menus {
    /// For each take that has a row: its place in the list, and its name.
    clips: BTreeMap<usize, (usize, String)>,
    /// Each mesh and bone, with its place in the list.
    parts: BTreeMap<String, usize>,
}

impl Menus {
    pub fn new<'a>(
        clips: impl Iterator<Item = (usize, String)>,
        rows: impl Iterator<Item = &'a Row<'a>>,
    ) -> Self {
        let parts = BTreeSet::from_iter(rows.flat_map(parts_of).cloned());
        Self {
            clips: (clips
                .zip(0..)
                .map(|((take, name), place)| (take, (place, name))))
            .collect(),
            parts: parts.into_iter().zip(0..).collect(),
        }
    }

    pub fn most_choices(&self) -> usize {
        self.clips.len().max(self.parts.len())
    }

    pub fn form(&self) -> Markup {
        html! {
            form {
                @if self.clips.len() > 1 {
                    label { "Clip " select name="clip" {
                        option value="" { "All clips" }
                        @for (place, name) in self.clips.values() { option value={ "c" (place) } { (name) } }
                    } }
                }
                label { "Part " select name="part" {
                    option value="" { "All parts" }
                    @for (name, place) in &self.parts { option value={ "p" (place) } { (printable(name)) } }
                } }
                button type="reset" { "Show all" }
            }
        }
    }

    /// The choices that keep what is about these takes and rows.
    pub fn tags<'a>(&self, takes: &[usize], rows: impl IntoIterator<Item = &'a Row<'a>>) -> String {
        let clips = takes.iter().filter_map(|take| self.clips.get(take));
        let parts = (rows.into_iter().flat_map(parts_of)).filter_map(|name| self.parts.get(name));
        let tags = (clips.map(|(place, _)| format!("c{place}")))
            .chain(parts.map(|place| format!("p{place}")));
        Vec::from_iter(BTreeSet::from_iter(tags)).join(" ")
    }
}

fn parts_of<'a>(row: &'a Row) -> impl Iterator<Item = &'a String> {
    (row.clashes.iter()).flat_map(|clash| clash.bones.iter().chain(&clash.meshes).flatten())
}

/// The rules for lists of up to this many choices.
pub fn style(choices: usize) -> String {
    let tags = (0..choices).flat_map(|place| ['c', 'p'].map(|list| format!("{list}{place}")));
    let rule = |tag| {
        format!(
            "form:has([value={tag}]:checked) ~ * :is([data-for]:not([data-for~={tag}])),form:has([value={tag}]:checked) ~ [data-for]:not([data-for~={tag}]){{display:none}}\n"
        )
    };
    tags.map(rule).collect()
}
