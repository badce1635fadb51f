//! Colours, type and spacing, and a few widgets that every panel uses.

use egui::{
    Align2, Color32, Context, FontDefinitions, FontFamily, FontId, Painter, Pos2, RichText,
    TextStyle, Theme, Ui, vec2,
};
use occlide::Verdict;

use crate::window::editor::SOLID_COLOURS;

pub const PANEL: Color32 = Color32::from_rgb(28, 31, 39);
pub const CARD: Color32 = Color32::from_rgb(36, 41, 53);
/// Behind pictures, plots and the timeline.
pub const WELL: Color32 = Color32::from_rgb(15, 17, 22);
pub const LINE: Color32 = Color32::from_rgb(56, 62, 77);
pub const BRIGHT: Color32 = Color32::from_rgb(244, 246, 250);
pub const TEXT: Color32 = Color32::from_rgb(208, 213, 224);
pub const FAINT: Color32 = Color32::from_rgb(148, 156, 174);
pub const ACCENT: Color32 = Color32::from_rgb(48, 98, 178);
pub const COLLIDING: Color32 = Color32::from_rgb(255, 138, 92);
pub const PASSED: Color32 = Color32::from_rgb(104, 226, 150);
pub const WRONG: Color32 = Color32::from_rgb(255, 120, 150);
pub const UNTESTED: Color32 = Color32::from_rgb(190, 150, 255);

/// A's colour for 0, and B's for 1.
pub fn solid(index: usize) -> Color32 {
    srgb(SOLID_COLOURS[index])
}

pub fn srgb([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &Context) {
    let mut fonts = FontDefinitions::default();
    // The text font has no arrows, and the code font has.
    if let Some(family) = fonts.families.get_mut(&FontFamily::Proportional) {
        family.insert(1, "Hack".into());
    }
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style
            .text_styles
            .insert(TextStyle::Small, FontId::proportional(11.5));
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 21.0;
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = CARD;
        visuals.extreme_bg_color = WELL;
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = BRIGHT;
        visuals.window_stroke.color = LINE;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        for (state, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(48, 54, 68)),
            (&mut widgets.hovered, Color32::from_rgb(64, 72, 90)),
            (&mut widgets.active, ACCENT),
            (&mut widgets.open, LINE),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.corner_radius = 4.into();
        }
    });
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    let text = RichText::new(text.to_uppercase()).small();
    ui.label(text.extra_letter_spacing(1.2).color(FAINT));
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(16.0).color(BRIGHT));
}

/// A remark in small, faint type.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(FAINT));
}

/// A button that stays lit while `is_on`. It has a frame even when it is off.
pub fn toggle(ui: &mut Ui, is_on: bool, text: &str) -> egui::Response {
    ui.add(egui::Button::new(text).selected(is_on))
}

/// One of a row of toggles, each of which gives `chosen` its own value.
pub fn choice<T: PartialEq>(ui: &mut Ui, chosen: &mut T, own: T, text: &str) -> egui::Response {
    let button = toggle(ui, *chosen == own, text);
    if button.clicked() {
        *chosen = own;
    }
    button
}

/// Small text at a point of a drawing.
pub fn write(painter: &Painter, at: Pos2, anchor: Align2, text: impl ToString, colour: Color32) {
    painter.text(at, anchor, text, FontId::proportional(11.5), colour);
}

/// A label that is cut short, and shown whole under the pointer.
pub fn one_line(ui: &mut Ui, text: impl Into<egui::WidgetText>) {
    ui.add(egui::Label::new(text).truncate());
}

pub fn coloured_line(ui: &mut Ui, colour: Color32, text: impl Into<String>) {
    one_line(ui, RichText::new(text).color(colour));
}

/// The first of 1, 2 and 5 times a power of ten that is no less than `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    (steps.into_iter().find(|&step| step >= least)).unwrap_or(10.0 * power)
}

pub fn verdict(verdict: Verdict) -> (&'static str, Color32) {
    match verdict {
        Verdict::Colliding => ("colliding", COLLIDING),
        Verdict::Separate => ("apart", TEXT),
        Verdict::Untested => ("untested", UNTESTED),
    }
}
