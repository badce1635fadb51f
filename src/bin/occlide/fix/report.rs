//! `--report`: one self-contained page, with each mended clash before and after.

use anyhow::Result;
use glam::DVec3;
use maud::{Markup, html};
use occlide::fix::{Change, Fixed, Outcome};
use occlide::scan::{Scanned, View};
use occlide::{Actors, World};

use super::table;
use crate::args::Global;
use crate::scan::report::marks::{Marks, SIZE};
use crate::scan::report::page::{document, figure};
use crate::scan::report::picture::PictureRenderer;
use crate::terminal::{printable, progress_bar};

/// Only the first clashes get pictures, so that the page stays small enough to open.
const MOST_PICTURED: usize = 100;
const STRIP_FRAMES: u32 = 7;
const STRIP_SIZE: [u32; 2] = [256, 320];

pub fn page(world: &mut World, global: &Global, scanned: Scanned, fixed: &Fixed) -> Result<String> {
    let taken = Vec::from_iter(
        fixed
            .changes
            .iter()
            .filter(|change| change.outcome != Outcome::Spared),
    );
    let progress = progress_bar(taken.len() as u64, "rows of the report")?;
    let mut artist = Artist {
        renderer: PictureRenderer::new(global)?,
        scanned,
        fixed,
    };
    let mut cards = Vec::new();
    for (rank, change) in taken.into_iter().enumerate() {
        let pictures = (rank < MOST_PICTURED).then(|| artist.pictures(world, change));
        cards.push(card(change, pictures.transpose()?.unwrap_or_default()));
        progress.inc(1);
    }
    let spared = Vec::from_iter(table::with_outcome(fixed, Outcome::Spared));
    let name = printable(fixed.model.name());
    let body = html! {
        header { p.kicker { "Mended clips" } h1 { (name) } }
        p.summary.clean[fixed.is_complete()] { (table::summary(fixed, scanned.findings)) }
        p.settings { "Settings:" @for flag in scanned.findings.settings() { " " code { (printable(flag)) } } }
        @for card in cards { (card) }
        @if !spared.is_empty() {
            h2 { "Not taken on" }
            table.turns {
                tr { th { "Event" } th { "Clip" } th { "Parts" } th { "Frames" } th { "Why" } }
                @for change in spared { tr {
                    td { (table::event(change)) } td { (text(&change.clip)) } td { (printable(table::parts(change))) }
                    td { (table::frames(change)) } td { (text(&change.reason)) }
                } }
            }
        }
        footer {
            "Made by occlide " (env!("CARGO_PKG_VERSION")) ". Each turn fades in and out over its frames. Its size and its "
            "axis are those at its peak, and the axis is in the bone's own space."
        }
    };
    Ok(document(
        &format!("Mended clips of {name}"),
        include_str!("report.css"),
        &body,
    )
    .into_string())
}

fn text(text: &Option<String>) -> String {
    printable(text.as_deref().unwrap_or_default())
}

fn card(change: &Change, pictures: Markup) -> Markup {
    let rows = Vec::from_iter(table::notable_turns(change).map(table::cells));
    let columns = if rows.iter().any(|cells| !cells[5].is_empty()) {
        6
    } else {
        5
    };
    let headings = [
        "Bone",
        "Turn",
        "About its own X Y Z",
        "Frames",
        "Peak",
        "In its file",
    ];
    html! {
        article.change.mended[change.outcome == Outcome::Mended] {
            h3 {
                span.rank { (table::event(change)) }
                span { (printable(table::parts(change))) small { " in " (text(&change.clip)) ", frames " (table::frames(change)) } }
                span.badge { (change.outcome) }
            }
            @if change.reason.is_some() { p { "Left as it was: " (text(&change.reason)) "." } }
            @if let Some(note) = table::note(change) { p.legend { "Note: " (note) "." } }
            (pictures)
            @if !rows.is_empty() {
                table.turns {
                    tr { @for heading in &headings[..columns] { th { (heading) } } }
                    @for cells in &rows { tr { @for cell in &cells[..columns] { td { (printable(cell)) } } } }
                }
            }
        }
    }
}

struct Artist<'a> {
    renderer: PictureRenderer,
    scanned: Scanned<'a>,
    fixed: &'a Fixed,
}

impl Artist<'_> {
    /// The worst frame from near by and, if it was mended, the whole actor through the change.
    fn pictures(&mut self, world: &mut World, change: &Change) -> Result<Markup> {
        let Some(clash) = change
            .clashes
            .first()
            .map(|&index| &self.scanned.findings.clashes[index])
        else {
            return Ok(html! {});
        };
        let before = self.scanned.scan.view(world, clash)?;
        let marks = Marks::new(&before, clash.between_frames.is_some());
        let first = figure(
            &self.renderer.jpeg(&before, clash.floor, SIZE)?,
            &marks,
            "Before",
        );
        if change.outcome != Outcome::Mended {
            return Ok(html! { div.pair { div { (first) } } });
        }
        let mut after = before.clone();
        self.fixed.apply(&mut after.scene);
        let second = figure(
            &self.renderer.jpeg(&after, clash.floor, SIZE)?,
            &Marks::default(),
            "After",
        );

        let take = &self.scanned.scan.takes()[clash.take];
        let lead_in = (take.fps() / 5.0) as u32;
        let (start, end) = (
            change.first_frame.saturating_sub(lead_in),
            (change.last_frame + lead_in).min(take.frames - 1),
        );
        let mut frames = Vec::from_iter(
            (0..STRIP_FRAMES).map(|index| start + (end - start) * index / (STRIP_FRAMES - 1)),
        );
        frames.dedup();
        let mut strips = [Vec::new(), Vec::new()];
        for &frame in &frames {
            let mut view = self.whole(&before, take.seconds(frame))?;
            strips[0].push(self.renderer.jpeg(&view, clash.floor, STRIP_SIZE)?);
            self.fixed.apply(&mut view.scene);
            strips[1].push(self.renderer.jpeg(&view, clash.floor, STRIP_SIZE)?);
        }
        Ok(html! {
            div.pair {
                div { (first) small { "Before, frame " (clash.worst_frame.unwrap_or(clash.first_frame)) } }
                div { (second) small { "After" } }
            }
            div.strip style={ "--frames:" (frames.len()) } {
                @for (title, strip) in ["Before", "After"].iter().zip(&strips) {
                    small { (title) }
                    @for (jpeg, frame) in strip.iter().zip(&frames) {
                        img src={ "data:image/jpeg;base64," (jpeg) } alt={ (title) ", frame " (frame) };
                    }
                }
                span {} @for frame in &frames { small { (frame) } }
            }
        })
    }

    /// A view at another time, from the same side and far enough to show all of the mended actor.
    fn whole(&self, near: &View, seconds: f64) -> Result<View> {
        let mut view = near.clone();
        (view.scene.actors.iter_mut()).for_each(|actor| actor.time += seconds - near.seconds);
        let mut actors = Actors::new();
        let ids = view.scene.spawn(&mut actors)?.ids;
        let own = near
            .actors
            .iter()
            .position(|&actor| actor == self.fixed.actor)
            .unwrap_or(0);
        if let Some([low, high]) = actors
            .bounds(ids[own])?
            .map(|corners| corners.map(DVec3::from))
        {
            let mut back = DVec3::from(near.camera.position) - DVec3::from(near.camera.target);
            // A view from above or below would hide how the body stands.
            back = (back.with_y(0.0).normalize_or(DVec3::Z) + 0.25 * DVec3::Y).normalize();
            let distance = 0.5 * low.distance(high) / (near.camera.fov.to_radians() / 2.0).tan();
            view.camera.target = low.midpoint(high).into();
            view.camera.position = (low.midpoint(high) + distance * back).into();
            view.camera.aspect = f64::from(STRIP_SIZE[0]) / f64::from(STRIP_SIZE[1]);
        }
        Ok(view)
    }
}
