//! An actor's meshes, each with a switch that leaves it out of the picture and of every test.

use std::collections::HashSet;

use egui::{TextWrapMode, Ui};

use super::theme;
use crate::terminal::printable;
use crate::window::editor::Editor;

/// Each is laid out in every frame.
const MOST_LISTED: usize = 300;

/// It lists those of the selected actor, or of the only one.
pub fn show(ui: &mut Ui, editor: &mut Editor) {
    theme::heading(ui, "Meshes");
    let actors = editor.live.scene_actors();
    let Some(index) = editor.selected.or((actors.len() == 1).then_some(0)) else {
        return theme::note(ui, "Select an actor to hide some of its meshes.");
    };
    let actor = &actors[index];
    // A scene file hides by name, so meshes that share one share a switch.
    let mut seen = HashSet::new();
    let meshes = actor.model.mesh_names().zip(&actor.hidden);
    let meshes = Vec::from_iter(meshes.filter(|(name, _)| seen.insert(*name)));
    let mut switched = None;
    ui.scope(|ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Wrap);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 17.0;
        for &(name, &is_hidden) in meshes.iter().take(MOST_LISTED) {
            if ui.checkbox(&mut !is_hidden, printable(name)).changed() {
                switched = Some((name.to_owned(), !is_hidden));
            }
        }
    });
    if meshes.len() > MOST_LISTED {
        let more = meshes.len() - MOST_LISTED;
        theme::note(ui, format!("And {more} more, which --hide can reach."));
    }
    if let Some((name, is_hidden)) = switched {
        editor.set_hidden(index, &name, is_hidden);
    }
}
