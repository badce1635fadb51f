//! The choice of method, and what the latest report says about each pair.

use egui::{DragValue, Grid, ScrollArea, Ui};
use occlide::{Method, Pair, Verdict, Views, limits};

use super::theme::{self, choice, coloured_line, one_line, toggle};
use crate::terminal::count;
use crate::window::editor::Editor;
use crate::window::overlay::{FilteredPair, Gizmo, view_names};
use crate::window::scene::QuerySwitches;

/// The results keep this height, so that the controls below them stand still.
const RESULTS_HEIGHT: f32 = 100.0;
const MOST_LISTED: usize = 24;

pub fn choose(ui: &mut Ui, editor: &mut Editor) {
    theme::heading(ui, "Method");
    let settings = &mut editor.settings;
    ui.horizontal(|ui| {
        for (method, hint) in [
            (Method::Basic, "Two occlusion queries in each view"),
            (
                Method::Fitted,
                "Queries and a stencil, in views fitted to the overlap",
            ),
            (
                Method::Exact,
                "Triangle against triangle, with contacts and bones",
            ),
        ] {
            choice(ui, &mut settings.method, method, &method.to_string()).on_hover_text(hint);
        }
    });
    ui.horizontal(|ui| match settings.method {
        Method::Exact => {
            (ui.checkbox(&mut settings.crossings, "Crossings"))
                .on_hover_text("Draw where triangles cross");
            (ui.checkbox(&mut settings.self_collision, "Self"))
                .on_hover_text("Test each actor against itself");
            // Creases are told from clashes by their triangles.
            settings.crossings |= settings.self_collision;
        }
        Method::Basic => {
            ui.weak("Views");
            choice(ui, &mut settings.views, Views::Camera, "camera");
            choice(ui, &mut settings.views, Views::Z, "z");
            choice(ui, &mut settings.views, Views::Xyz, "xyz");
        }
        _ => drop(ui.weak("Three views, fitted to the overlap")),
    });
    let is_published = (settings.method, settings.views) == (Method::Basic, Views::Camera);
    let published = toggle(ui, is_published, "As published: basic from the camera");
    if published
        .on_hover_text("The technique as ICS MEDIA described it")
        .clicked()
    {
        settings.method = Method::Basic;
        settings.views = Views::Camera;
    }
    questions(ui, editor);
}

/// Only `exact` answers them, so each switch chooses it.
fn questions(ui: &mut Ui, editor: &mut Editor) {
    let QuerySwitches {
        is_swept,
        measures,
        volume,
        separation,
    } = editor.asked();
    ui.horizontal(|ui| {
        let mut clicked = |is_on, name, hint| toggle(ui, is_on, name).on_hover_text(hint).clicked();
        if clicked(
            is_swept,
            "Sweep",
            "With exact: the motion's trail and first touch (T)",
        ) {
            editor.switch(|asked| asked.is_swept ^= true);
        }
        if clicked(
            measures.within.is_some(),
            "Distance",
            "With exact: the nearest points (G)",
        ) {
            editor.switch(QuerySwitches::toggle_distance);
        }
        if clicked(
            measures.depth,
            "Depth",
            "With exact: how deep, and which way to push B (B)",
        ) {
            editor.switch(|asked| asked.measures.depth ^= true);
        }
    });
    if let (Some(_), Some(margin)) = (measures.within, &mut editor.questions.measures.within) {
        ui.add(
            DragValue::new(margin)
                .range(0.0..=limits::REACH)
                .speed(0.01)
                .prefix("within "),
        );
    }
    ui.horizontal(|ui| {
        let mut clicked = |is_on, name, hint| toggle(ui, is_on, name).on_hover_text(hint).clicked();
        let hint = "With exact: the buried surface, and the volume inside both (V)";
        if clicked(volume, "Volume", hint) {
            editor.switch(|asked| asked.volume ^= true);
        }
        let hint = "With exact: a short move that parts them, while they stand still (W)";
        if clicked(separation.is_some(), "Separation", hint) {
            editor.switch(QuerySwitches::toggle_separation);
        }
    });
    super::separation::show(ui, editor);
}

pub fn results(ui: &mut Ui, editor: &Editor) {
    let area = ScrollArea::vertical().id_salt("results").auto_shrink(false);
    let area = area
        .min_scrolled_height(RESULTS_HEIGHT)
        .max_height(RESULTS_HEIGHT);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 15.0;
        let Some(report) = &editor.report else {
            return drop(ui.weak("No result has come yet."));
        };
        let mut pairs = Vec::from_iter(&editor.filtered.pairs);
        pairs.sort_by_key(|one| {
            let is_selected = editor
                .selected
                .is_some_and(|index| one.actors.contains(&index));
            (!is_selected, one.verdict == Verdict::Separate)
        });
        let sunk = (editor.filtered.contacts.iter()).filter(|one| one.subject.is_floor);
        for contact in sunk.clone().take(MOST_LISTED) {
            coloured_line(ui, theme::COLLIDING, &contact.label);
        }
        if pairs.is_empty() && sunk.count() == 0 {
            ui.weak("No boxes overlap: nothing to test.");
        }
        for &filtered in pairs.iter().take(MOST_LISTED) {
            let pair = &report.pairs()[filtered.index];
            let (verdict, colour) = theme::verdict(filtered.verdict);
            let name = match filtered.actors {
                [a, b] if a == b => format!("Parts of {}", editor.name(a)),
                actors => editor.pair_name(actors),
            };
            coloured_line(ui, colour, format!("{name}: {verdict}"));
            queries(ui, editor, pair);
            for gizmo in Gizmo::all_of(pair) {
                coloured_line(ui, theme::srgb(gizmo.colour), gizmo.label);
            }
            contacts(ui, editor, pair, filtered);
            ui.add_space(4.0);
        }
        if pairs.len() > MOST_LISTED {
            ui.weak(format!(
                "and {}",
                count(pairs.len() - MOST_LISTED, "more pair", "more pairs")
            ));
        }
    });
}

/// The raw values of each view's two occlusion queries.
fn queries(ui: &mut Ui, editor: &Editor, pair: &Pair) {
    let names = view_names(&editor.settings);
    if pair.queries.is_empty() || pair.queries.len() != names.len() {
        return;
    }
    Grid::new((pair.a, pair.b))
        .min_col_width(72.0)
        .show(ui, |ui| {
            for heading in ["View", "A→B", "B→A"] {
                ui.weak(heading);
            }
            ui.end_row();
            for (&name, counts) in names.iter().zip(&pair.queries) {
                ui.label(name);
                for samples in [counts.a_to_b, counts.b_to_a] {
                    let colour = if samples > 0 {
                        theme::PASSED
                    } else {
                        theme::FAINT
                    };
                    ui.colored_label(colour, samples.to_string());
                }
                ui.end_row();
            }
        });
}

fn contacts(ui: &mut Ui, editor: &Editor, pair: &Pair, filtered: &FilteredPair) {
    if filtered.is_filtered_out {
        return drop(ui.weak("Only creases, or what the filters drop"));
    }
    if let Some(inner) = pair.contained.and_then(|inner| editor.live.index_of(inner)) {
        one_line(ui, format!("{} is inside", editor.name(inner)));
    }
    let contacts = editor.filtered.contacts.iter();
    let mut contacts = Vec::from_iter(
        contacts.filter(|one| one.subject.actors == filtered.actors && !one.subject.is_floor),
    );
    contacts.sort_by_key(|one| !editor.rules.marks(one.subject));
    for contact in contacts.iter().take(MOST_LISTED) {
        let is_marked = editor.rules.marks(contact.subject);
        let colour = if is_marked { theme::TEXT } else { theme::FAINT };
        coloured_line(ui, colour, &contact.label);
    }
    if contacts.len() > MOST_LISTED {
        ui.weak(format!("and {} more", contacts.len() - MOST_LISTED));
    }
}
