//! One view's depth images, the pixels that passed each query, and the intervals along one pixel.

use egui::{
    Align2, Color32, ColorImage, ComboBox, FontId, Rect, RichText, Sense, Stroke, TextureHandle,
    Ui, pos2, vec2,
};
use occlide::Method;

use super::theme::{self, choice, write};
use crate::window::editor::Editor;
use crate::window::overlay::{InspectedView, Inspection, case, view_names};

const SOLIDS: [&str; 2] = ["A", "B"];
const QUERIES: [&str; 2] = ["A→B", "B→A"];
/// Where a solid covers a pixel that did not pass.
const COVERED: Color32 = Color32::from_rgb(50, 56, 70);

#[derive(Default)]
pub struct Inspector {
    shows_backs: bool,
    /// The last place that the pointer was over, in shares of an image's side.
    hovered: Option<(InspectedView, egui::Vec2)>,
    pictures: Option<Pictures>,
}

/// An inspection, made ready to show.
struct Pictures {
    /// The count of inspections, and the faces shown, that they were made for.
    key: (u64, bool),
    /// A's depth, B's depth, A→B and B→A.
    tiles: [TextureHandle; 4],
    passed: [usize; 2],
    /// The nearest and farthest depth of either solid.
    depths: [f32; 2],
    /// A pixel in the middle of those where the most is going on.
    telling_pixel: usize,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        theme::heading(ui, "Inspector");
        if editor.settings.method == Method::Exact {
            ui.label("exact tests triangles, and draws no depth images. Choose basic or fitted.");
        } else if editor.live.scene_actors().len() < 2 {
            ui.label("The inspector needs two actors.");
        }
        choose_inspected(ui, editor);
        let Some(inspection) = &editor.inspection else {
            self.pictures = None;
            if editor.inspected.is_some() && editor.report.is_some() {
                ui.weak("Nothing was drawn for this pair. Their layers may keep them apart.");
            }
            return;
        };
        let key = (editor.inspections, self.shows_backs);
        let pictures = match self.pictures.take() {
            Some(pictures) if pictures.key == key => pictures,
            _ => Pictures::new(ui, inspection, key),
        };

        ui.horizontal(|ui| {
            ui.weak("Depth of");
            choice(ui, &mut self.shows_backs, false, "fronts");
            choice(ui, &mut self.shows_backs, true, "backs");
            theme::note(ui, "nearer is brighter");
        });
        let pixel = self.tiles(ui, inspection, &pictures);
        along_pixel(ui, inspection, pixel, pictures.depths);
        self.pictures = Some(pictures);
    }

    /// Shows the four images, and returns the pixel that the crosshair is on.
    fn tiles(&mut self, ui: &mut Ui, inspection: &Inspection, pictures: &Pictures) -> usize {
        let resolution = inspection.images.resolution as usize;
        let pixel = match self.hovered {
            Some((inspected, place)) if inspected == inspection.inspected => {
                let along = |share: f32| ((share * resolution as f32) as usize).min(resolution - 1);
                along(place.y) * resolution + along(place.x)
            }
            _ => pictures.telling_pixel,
        };
        let place = vec2(
            (pixel % resolution) as f32 + 0.5,
            (pixel / resolution) as f32 + 0.5,
        );
        let counts = [inspection.queries.a_to_b, inspection.queries.b_to_a];

        for row in 0..2 {
            ui.columns(2, |columns| {
                for (column, ui) in columns.iter_mut().enumerate() {
                    let side = ui.available_width();
                    let (area, response) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
                    if let Some(pointer) = response.hover_pos() {
                        self.hovered = Some((inspection.inspected, (pointer - area.min) / side));
                    }
                    let painter = ui.painter();
                    let whole = Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
                    painter.image(
                        pictures.tiles[2 * row + column].id(),
                        area,
                        whole,
                        Color32::WHITE,
                    );
                    let crosshair = area.min + place * side / resolution as f32;
                    painter.circle_stroke(crosshair, 4.0, (3.0, theme::WELL));
                    painter.circle_stroke(crosshair, 4.0, (1.2, theme::BRIGHT));

                    let corner = area.min + vec2(6.0, 4.0);
                    let font = FontId::proportional(13.0);
                    let name = [SOLIDS, QUERIES][row][column];
                    let name = painter.layout_no_wrap(name.into(), font, theme::BRIGHT);
                    painter.rect_filled(
                        Rect::from_min_size(corner, name.size()).expand(2.0),
                        3.0,
                        theme::WELL,
                    );
                    painter.galley(corner, name, theme::BRIGHT);
                    if row == 1 {
                        let passed = pictures.passed[column];
                        let counted = counts[column];
                        theme::note(
                            ui,
                            format!("{passed} pixels pass\nthe query counted {counted}"),
                        );
                    }
                }
            });
        }
        pixel
    }
}

fn choose_inspected(ui: &mut Ui, editor: &mut Editor) {
    let Some(mut inspected) = editor.inspected else {
        return;
    };
    ui.columns(2, |columns| {
        for (solid, ui) in columns.iter_mut().enumerate() {
            let name = format!("{}: {}", SOLIDS[solid], editor.name(inspected.pair[solid]));
            let menu = ComboBox::from_id_salt(solid)
                .width(ui.available_width())
                .truncate();
            menu.selected_text(RichText::new(name).color(theme::solid(solid)))
                .show_ui(ui, |ui| {
                    let other = inspected.pair[1 - solid];
                    for index in
                        (0..editor.live.scene_actors().len()).filter(|&index| index != other)
                    {
                        ui.selectable_value(&mut inspected.pair[solid], index, editor.name(index));
                    }
                });
        }
    });
    inspected.pair.sort();
    ui.horizontal(|ui| {
        ui.weak("View");
        for (view, name) in view_names(&editor.settings).iter().enumerate() {
            choice(ui, &mut inspected.view, view, name);
        }
    });
    editor.inspected = Some(inspected);
}

impl Pictures {
    fn new(ui: &Ui, inspection: &Inspection, key @ (_, shows_backs): (u64, bool)) -> Self {
        let images = &inspection.images;
        let count = inspection.pixel_count();
        let all = images.front.iter().chain(&images.back).flatten();
        let widen = |[near, far]: [f32; 2], &depth: &f32| [near.min(depth), far.max(depth)];
        let [near, far] = all
            .filter(|&&depth| 0.0 < depth && depth < 1.0)
            .fold([1.0, 0.0], widen);

        let mut pixels = vec![[theme::WELL; 4]; count];
        let mut passed = [0; 2];
        let mut most = 0;
        let mut telling = Vec::new();
        for (pixel, tiles) in pixels.iter_mut().enumerate() {
            let intervals = inspection.intervals(pixel);
            let covering = intervals.iter().filter_map(|one| one.span()).count();
            if covering == 0 {
                continue;
            }
            let passes = inspection.passes(pixel);
            for (index, interval) in intervals.iter().enumerate() {
                let face = if shows_backs {
                    interval.back
                } else {
                    interval.front
                };
                if let Some(depth) = face {
                    let nearness = (far - depth) / (far - near).max(f32::EPSILON);
                    let colour =
                        theme::WELL.lerp_to_gamma(theme::solid(index), 0.25 + 0.75 * nearness);
                    tiles[index] = colour;
                }
                tiles[2 + index] = if passes[index] {
                    theme::PASSED
                } else {
                    COVERED
                };
                passed[index] += usize::from(passes[index]);
            }
            let interest = covering + passes.iter().filter(|&&passes| passes).count();
            if interest > most {
                most = interest;
                telling = Vec::new();
            }
            if interest == most {
                telling.push(pixel);
            }
        }
        let side = images.resolution as usize;
        let ([first, second], queries) = (passed, inspection.queries);
        log::info!(
            "inspector: {first} and {second} pixels pass, and the queries counted {} and {}",
            queries.a_to_b,
            queries.b_to_a
        );
        let middle_row = telling.get(telling.len() / 2).map(|pixel| pixel / side);
        telling.retain(|pixel| Some(pixel / side) == middle_row);
        let upload = |tile: usize| {
            let pixels = pixels.iter().map(|tiles| tiles[tile]).collect();
            ui.ctx().load_texture(
                "inspector",
                ColorImage::new([side; 2], pixels),
                Default::default(),
            )
        };
        Self {
            key,
            tiles: std::array::from_fn(upload),
            passed,
            depths: [near, far],
            telling_pixel: telling.get(telling.len() / 2).copied().unwrap_or(0),
        }
    }
}

/// The two depth intervals of one pixel, and which of the nine cases they are.
fn along_pixel(ui: &mut Ui, inspection: &Inspection, pixel: usize, [near, far]: [f32; 2]) {
    let intervals = inspection.intervals(pixel);
    theme::heading(ui, "Along one pixel");
    ui.label(
        RichText::new(format!("Case {}", case(intervals)))
            .size(15.0)
            .color(theme::BRIGHT),
    );
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 66.0), Sense::hover());
    let painter = ui.painter();
    let inner = area.shrink2(vec2(26.0, 7.0));
    painter.rect_filled(area, 4.0, theme::WELL);
    for (corner, name) in [(Align2::LEFT_BOTTOM, "near"), (Align2::RIGHT_BOTTOM, "far")] {
        let at = corner.pos_in_rect(&inner);
        write(painter, at, corner, name, theme::FAINT);
    }
    let place =
        |depth: f32| inner.left() + inner.width() * (depth - near) / (far - near).max(f32::EPSILON);
    for (index, interval) in intervals.iter().enumerate() {
        let middle = inner.top() + 8.0 + 19.0 * index as f32;
        let colour = theme::solid(index);
        let (at, name) = (pos2(area.left() + 13.0, middle), SOLIDS[index]);
        write(painter, at, Align2::CENTER_CENTER, name, colour);
        painter.hline(inner.x_range(), middle, Stroke::new(1.0, theme::LINE));
        if let Some(span) = interval.span() {
            let [front, back] = span.map(place);
            let bar = Rect::from_two_pos(pos2(front, middle - 7.0), pos2(back, middle + 7.0));
            painter.rect_filled(bar.expand2(vec2(1.0, 0.0)), 2.0, colour);
        }
    }
    ui.horizontal(|ui| {
        for (query, passes) in QUERIES.into_iter().zip(inspection.passes(pixel)) {
            let (word, colour) = if passes {
                ("passes", theme::PASSED)
            } else {
                ("fails", theme::FAINT)
            };
            ui.colored_label(colour, format!("{query} {word}"));
            ui.add_space(10.0);
        }
    });
    if intervals
        .iter()
        .any(|one| one.front.is_some() != one.back.is_some())
    {
        theme::note(ui, "A mesh is open here: it lacks a front or a back.");
    }
    theme::note(
        ui,
        "Point at an image to choose the pixel. A query counts every face that passes, so it may exceed the pixels.",
    );
}
