//! The report's HTML. `maud` escapes every name, and the page's policy lets it load nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use occlide::scan::{Clash, Findings, Standing, Take};

use super::moment::{Marks, SIZE};
use crate::scan::table::{self, Row};
use crate::terminal::{count, printable};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// What the page shows of a row, besides its figures.
pub struct Card {
    /// A JPEG in base64, and the crossing over it.
    pub picture: Option<(String, Marks)>,
    pub command: String,
}

/// One scene's part of the page.
pub struct Section<'a> {
    pub number: usize,
    pub heading: &'a str,
    pub findings: &'a Findings,
    pub takes: &'a [Take],
    /// The largest first, each with its card.
    pub rows: &'a [(Row<'a>, Card)],
    pub has_several_actors: bool,
}

pub fn page(title: &str, sections: &[Markup]) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Clipping in " (printable(title)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { p.kicker { "Clipping report" } h1 { (printable(title)) } }
                @for section in sections { (section) }
                footer {
                    "Made by occlide " (env!("CARGO_PKG_VERSION")) ". A size is the length of the curve along which "
                    "the surfaces cross, in scene units. Run the commands in the folder where the scan ran."
                }
            }
        }
    }
}

impl Section<'_> {
    pub fn render(&self) -> Markup {
        let findings = self.findings;
        let (clean, faulty): (Vec<_>, Vec<_>) = (0..self.takes.len()).partition(|&take| {
            !(findings.clashes.iter().chain(&findings.untested)).any(|clash| clash.take == take)
        });
        html! {
            section {
                p.summary.clean[faulty.is_empty()] { (self.heading) (table::summary(findings)) }
                @for hint in &findings.hints { p.hint { (printable(hint)) } }
                @if !faulty.is_empty() {
                    h2 { "Timelines" }
                    @for &take in &faulty { (self.timeline(take)) }
                }
                @if !clean.is_empty() && !findings.clips.is_empty() {
                    h2 { (count(clean.len(), "clean clip", "clean clips")) }
                    ul.chips { @for &take in &clean { li { (self.take_name(take)) } } }
                }
                @if !self.rows.is_empty() {
                    h2 { "Clashes, largest first" }
                    p.legend {
                        "Each picture is the worst frame. The surfaces cross along the " b { "pink line" }
                        ", which is thin where something covers it."
                        @if findings.clashes.iter().any(|clash| clash.between_frames.is_some()) {
                            " A clash between two frames is shown at its first touch, in a ring."
                        }
                    }
                    div.cards { @for (index, (row, card)) in self.rows.iter().enumerate() { (self.card(index, row, card)) } }
                }
            }
        }
    }

    fn take_name(&self, take: usize) -> String {
        let clip = self.takes[take].clip.as_ref();
        clip.map_or("The scene".into(), |clip| {
            printable(table::clip_title(&clip.name, clip.occurrence))
        })
    }

    fn anchor(&self, row: usize) -> String {
        format!("clash-{}-{}", self.number, row + 1)
    }

    fn title(&self, row: &Row) -> Markup {
        let [a, b] = table::sides(row.largest, self.has_several_actors).map(printable);
        html! { (a) span.cross { " × " } (b) }
    }

    fn timeline(&self, index: usize) -> Markup {
        let take = &self.takes[index];
        let rows = (self.rows.iter().map(|(row, _)| row).enumerate())
            .filter(|(_, row)| row.largest.take == index);
        let untested: Vec<_> = (self.findings.untested.iter())
            .filter(|run| run.take == index)
            .collect();
        let step = tick_step(take.frames);
        html! {
            div.timeline {
                div.lane.axis {
                    h3 { (self.take_name(index)) small { (count(take.frames as usize, "frame", "frames")) } }
                    span.size { "size" }
                    div.track { @for frame in (0..take.frames).step_by(step) {
                        span.tick style=(format!("left:{:.3}%", percent(f64::from(frame) + 0.5, take))) { (frame) }
                    } }
                }
                @for (rank, row) in rows {
                    a.lane.known[row.standing() == Some(Standing::Known)] href={ "#" (self.anchor(rank)) } {
                        span.name { (self.title(row)) (badge(row)) }
                        span.size { (row.size()) }
                        (track(&row.clashes, row.largest.worst_frame, take))
                    }
                }
                @if !untested.is_empty() {
                    div.lane.untested { span.name { "Untested" } span.size {} (track(&untested, None, take)) }
                }
            }
        }
    }

    fn card(&self, index: usize, row: &Row, card: &Card) -> Markup {
        let (clash, [width, height]) = (row.largest, SIZE);
        let take = &self.takes[clash.take];
        let worst = clash.worst_frame.unwrap_or(clash.first_frame);
        html! {
            article.known[row.standing() == Some(Standing::Known)] id=(self.anchor(index)) {
                @if let Some((jpeg, marks)) = &card.picture {
                    figure {
                        img src={ "data:image/jpeg;base64," (jpeg) } width=(width) height=(height) alt={ "Frame " (worst) };
                        svg viewBox={ "0 0 " (width) " " (height) } aria-hidden="true" {
                            path.covered d=(marks.hidden) {}
                            path.halo d=(marks.in_view) {}
                            path d=(marks.in_view) {}
                        }
                    }
                }
                h3 { span.rank { (index + 1) } span { (self.title(row)) (badge(row)) } span.size { (row.size()) } }
                (track(&row.clashes, Some(worst), take))
                dl {
                    @if take.clip.is_some() { dt { "Clip" } dd { (self.take_name(clash.take)) } }
                    dt { "Frames" } dd { (row.frames()) }
                    dt { "Worst" } dd {
                        @if clash.between_frames.is_some() { "before " }
                        "frame " (worst) ", at " (format!("{:.3}", table::worst_time(clash, take))) " s"
                    }
                    @if clash.bones.len() > 1 {
                        dt { "Also" } dd { (other_bones(clash)) }
                    }
                }
                code title="Opens this moment in the window" {
                    // Lines break between words, and not inside a `--`.
                    @for word in printable(&card.command).split_inclusive(' ') { span { (word) } }
                }
            }
        }
    }
}

fn other_bones(clash: &Clash) -> String {
    const MOST_LISTED: usize = 4;
    let others = &clash.bones[1..];
    let mut listed: Vec<_> = (others.iter().take(MOST_LISTED))
        .map(|[a, b]| format!("{a} × {b}"))
        .collect();
    if others.len() > MOST_LISTED {
        listed.push(format!("and {} more", others.len() - MOST_LISTED));
    }
    printable(listed.join(", "))
}

fn badge(row: &Row) -> Markup {
    html! {
        @if let Some(word) = row.standing() { " " span.badge.(word) { (word) } }
        @if let Some(note) = row.note() { " " span.badge.known { (note) } }
    }
}

/// A bar for each run of frames, and a mark at the worst.
fn track(runs: &[&Clash], worst: Option<u32>, take: &Take) -> Markup {
    let place = |run: &Clash| {
        let left = f64::from(run.first_frame);
        let frames = f64::from(run.last_frame - run.first_frame + 1);
        format!(
            "left:{:.3}%;width:{:.3}%",
            percent(left, take),
            percent(frames, take)
        )
    };
    html! {
        div.track {
            @for run in runs { span.run style=(place(run)) title={ "Frames " (table::frame_range(run)) } {} }
            @if let Some(frame) = worst {
                span.worst style=(format!("left:{:.3}%", percent(f64::from(frame) + 0.5, take))) title={ "Worst: frame " (frame) } {}
            }
        }
    }
}

fn percent(frames: f64, take: &Take) -> f64 {
    100.0 * frames / f64::from(take.frames)
}

/// The first of 1, 2, 5, 10, 20, … that makes at most eight ticks.
fn tick_step(frames: u32) -> usize {
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    (steps.find(|step| 8 * step >= frames as usize)).unwrap_or(1)
}
