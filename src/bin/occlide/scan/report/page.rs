//! The report's HTML. `maud` escapes every name, and the page's policy lets it load nothing.

use std::ops::{Range, RangeInclusive};

use maud::{DOCTYPE, Markup, PreEscaped, html};
use occlide::scan::{Clash, Findings, Row, Standing, Take};

use super::marks::{Marks, SIZE};
use super::menus::{self, Menus};
use crate::scan::table;
use crate::terminal::{count, printable};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// What the page shows of a row, besides its numbers.
pub struct Card {
    /// A JPEG in base64, and the crossing over it.
    pub picture: Option<(String, Marks)>,
    /// The time of the picture.
    pub seconds: f64,
    pub command: String,
}

/// One scene's part of the page.
pub struct SceneSection<'a> {
    pub number: usize,
    pub heading: &'a str,
    pub findings: &'a Findings,
    pub takes: &'a [Take],
    /// The most severe first, each with its card.
    pub rows: &'a [(&'a Row<'a>, Card)],
    /// How many of them need a look.
    pub faults: usize,
    /// How many minor ones follow. The rest only cross as in the rest pose.
    pub minor: usize,
    pub has_several_actors: bool,
}

/// A page with the reports' style, and some more.
pub fn document(title: &str, style: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(style)) }
            }
            body { (body) }
        }
    }
}

/// A JPEG in base64, with the crossing over it.
pub fn figure(jpeg: &str, marks: &Marks, alt: &str) -> Markup {
    let [width, height] = SIZE;
    html! {
        figure {
            img src={ "data:image/jpeg;base64," (jpeg) } width=(width) height=(height) alt=(alt);
            svg viewBox={ "0 0 " (width) " " (height) } aria-hidden="true" {
                path.covered d=(marks.hidden) {}
                path.halo d=(marks.in_view) {}
                path d=(marks.in_view) {}
            }
        }
    }
}

pub fn page(title: &str, sections: &[Markup], most_choices: usize) -> Markup {
    let body = html! {
        header { p.kicker { "Clipping report" } h1 { (printable(title)) } }
        @for section in sections { (section) }
        footer {
            "Made by occlide " (env!("CARGO_PKG_VERSION")) ". Severity runs from 0 to 100, and rises with the area "
            "that a viewer sees to be wrong, and with how long it lasts. A size is the length of the curve along which "
            "the surfaces cross. Depths and sizes are in scene units. Run the commands in the folder where the scan ran."
        }
    };
    document(
        &format!("Clipping in {}", printable(title)),
        &menus::style(most_choices),
        &body,
    )
}

impl SceneSection<'_> {
    /// Its markup, and how many choices the longer of its menus has.
    pub fn render(&self) -> (Markup, usize) {
        let findings = self.findings;
        let (faults, first_at_rest) = (&self.rows[..self.faults], self.faults + self.minor);
        let mut is_faulty = vec![false; self.takes.len()];
        for clash in
            (findings.clashes.iter().filter(|clash| !clash.at_rest)).chain(&findings.untested)
        {
            is_faulty[clash.take] = true;
        }
        let (faulty, clean): (Vec<_>, Vec<_>) =
            (0..self.takes.len()).partition(|&take| is_faulty[take]);
        let menus = Menus::new(
            faulty.iter().map(|&take| (take, self.take_name(take))),
            self.rows.iter().map(|(row, _)| *row),
        );
        let is_ranked = faults.iter().any(|(row, _)| row.lead.severity.is_some());
        let markup = html! {
            section {
                p.summary.clean[faulty.is_empty()] { (printable(self.heading)) (table::summary(findings)) }
                p.settings {
                    @if let Some(take) = self.takes.first() { (take.fps()) " frames a second. " }
                    "Settings:" @for flag in findings.settings() { " " code { (printable(flag)) } }
                }
                @for hint in &findings.hints { p.hint { (printable(hint)) } }
                @if self.rows.len() > 1 { (menus.form()) }
                @if !faults.is_empty() {
                    h2 { @if is_ranked { "Events, most severe first" } @else { "Clashes, largest first" } }
                    p.legend {
                        "Each picture is the worst frame. The surfaces cross along the " b { "pink line" }
                        ", which is thin where something covers it."
                        @if findings.clashes.iter().any(|clash| clash.between_frames.is_some()) {
                            " A clash between two frames is shown at its first touch, in a ring."
                        }
                    }
                    div.cards { @for index in 0..self.faults { (self.card(index, &menus)) } }
                }
                (self.folded(self.faults..first_at_rest, &menus, [
                    "Minor",
                    "A limb that presses on itself, or a sole that barely sinks, looks like flesh or ground that gives.",
                ]))
                (self.folded(first_at_rest..self.rows.len(), &menus, [
                    "In the rest pose, and no worse",
                    "These are in the model itself, so no clip can mend them.",
                ]))
                @if !faulty.is_empty() {
                    h2 { "Timelines" }
                    @for &take in &faulty { (self.timeline(take, &menus)) }
                }
                @if !clean.is_empty() && !findings.clips.is_empty() {
                    h2 { (count(clean.len(), "clean clip", "clean clips")) }
                    ul.chips { @for &take in &clean { li { (self.take_name(take)) } } }
                }
            }
        };
        (markup, menus.most_choices())
    }

    /// Some rows, which show only once they are asked for.
    fn folded(&self, rows: Range<usize>, menus: &Menus, [title, legend]: [&str; 2]) -> Markup {
        html! {
            @if !rows.is_empty() {
                details {
                    summary { h2 { (title) small { (count(rows.len(), "place", "places")) } } }
                    p.legend { (legend) }
                    div.cards { @for index in rows { (self.card(index, menus)) } }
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
        let [a, b] = row.lead.labels(self.has_several_actors).map(printable);
        html! { (a) span.cross { " × " } (b) }
    }

    fn timeline(&self, index: usize, menus: &Menus) -> Markup {
        let take = &self.takes[index];
        let rows = self.rows[..self.faults + self.minor].iter().enumerate();
        let rows = Vec::from_iter(rows.filter_map(|(rank, (row, _))| {
            let is_here = |clash: &&Clash| clash.take == index;
            let mut own = row
                .clashes
                .iter()
                .any(is_here)
                .then(|| row.by_take())?
                .into_iter();
            Some((rank, own.find(|own| is_here(&own.lead))?))
        }));
        let untested: Vec<_> = (self.findings.untested.iter())
            .filter(|run| run.take == index)
            .map(|run| run.first_frame..=run.last_frame)
            .collect();
        let step = tick_step(take.frames);
        html! {
            div.timeline data-for=(menus.tags(&[index], rows.iter().map(|(_, row)| row))) {
                div.lane.axis {
                    h3 { (self.take_name(index)) small { (count(take.frames as usize, "frame", "frames")) } }
                    span.size { @if rows.iter().any(|(_, row)| row.lead.severity.is_some()) { "severity" } @else { "size" } }
                    div.track { @for frame in (0..take.frames).step_by(step) {
                        span.tick style=(format!("left:{:.3}%", percent(f64::from(frame) + 0.5, take))) { (frame) }
                    } }
                }
                @for &(rank, ref row) in &rows {
                    a.lane.known[row.standing() == Some(Standing::Known)] href={ "#" (self.anchor(rank)) } data-for=(menus.tags(&[index], [row])) {
                        span.name { (self.title(row)) (badge(row)) }
                        span.size { (score(row.lead)) }
                        (track(&row.frames(), row.lead.worst_frame, take))
                    }
                }
                @if !untested.is_empty() {
                    div.lane.untested { span.name { "Untested" } span.size {} (track(&untested, None, take)) }
                }
            }
        }
    }

    fn card(&self, index: usize, menus: &Menus) -> Markup {
        let (row, card) = &self.rows[index];
        let takes = Vec::from_iter(row.by_take().iter().map(|own| own.lead.take));
        let others = [
            table::other_parts(row, self.has_several_actors),
            other_bones(row.lead),
        ];
        let clash = row.lead;
        let take = &self.takes[clash.take];
        let worst = clash.worst_frame.unwrap_or(clash.first_frame);
        html! {
            article.known[row.standing() == Some(Standing::Known)] id=(self.anchor(index)) data-for=(menus.tags(&takes, [*row])) {
                @if let Some((jpeg, marks)) = &card.picture { (figure(jpeg, marks, &format!("Frame {worst}"))) }
                h3 { span.rank { (index + 1) } span { (self.title(row)) (badge(row)) } span.size { (score(row.lead)) } }
                (track(&row.frames(), Some(worst), take))
                dl {
                    @if take.clip.is_some() { dt { "Clip" } dd {
                        (self.take_name(clash.take))
                        @if takes.len() > 1 { ", and " (takes.len() - 1) " more" }
                    } }
                    @if clash.kind.is_some() { dt { "Kind" } dd { (table::kind(clash)) } }
                    dt { "Frames" } dd { (table::frames(row)) }
                    dt { "Worst" } dd {
                        @if clash.between_frames.is_some() { "before " }
                        "frame " (worst) ", at " (format!("{:.3}", card.seconds)) " s"
                    }
                    @if let Some(frames) = table::source_frames(clash) { dt { "In its file" } dd { (frames) } }
                    @if clash.depth.is_some() {
                        dt { "Extent" } dd {
                            (table::length(clash.depth)) " deep, " (table::length(clash.size)) " long, "
                            (table::visible(clash)) " visible"
                        }
                    }
                    @for list in others.iter().filter(|list| !list.is_empty()) { dt { "Also" } dd { (printable(list)) } }
                    @if let Some(note) = row.note() { dt { "Note" } dd { (printable(note)) } }
                }
                @if row.clashes.len() > 1 { (self.members(row)) }
                code title="Opens this moment in the window" {
                    // Lines break between words, and not inside a `--`.
                    @for word in printable(&card.command).split_inclusive(' ') { span { (word) } }
                }
            }
        }
    }

    /// Each clash of a row, which is what accepting the row accepts.
    fn members(&self, row: &Row) -> Markup {
        let mut clashes = row.clashes.clone();
        let severity = |clash: &Clash| clash.severity.unwrap_or(0.0);
        clashes.sort_by(|one, other| severity(other).total_cmp(&severity(one)));
        html! {
            details.members {
                summary { "All " (clashes.len()) " clashes" }
                table { @for clash in clashes { tr {
                    td { (score(clash)) }
                    td { (self.take_name(clash.take)) }
                    td { (table::frame_range(clash.first_frame..=clash.last_frame)) }
                    td { (printable(clash.labels(self.has_several_actors).join(" × "))) }
                } } }
            }
        }
    }
}

/// What a row is ranked by.
fn score(clash: &Clash) -> String {
    match clash.severity {
        _ if clash.at_rest => String::new(),
        Some(_) => table::severity(clash),
        None => table::length(clash.size),
    }
}

fn other_bones(clash: &Clash) -> String {
    const MOST_LISTED: usize = 4;
    let others = clash
        .bones
        .iter()
        .skip(1)
        .map(|[a, b]| format!("{a} × {b}"));
    table::listed(others.collect(), MOST_LISTED)
}

fn badge(row: &Row) -> Markup {
    html! {
        @if let Some(word) = row.standing() { " " span.badge.(word) { (table::standing(row).unwrap_or_default()) } }
        @if let Some(note) = table::caveat(row.lead) { " " span.badge.known { (note) } }
    }
}

/// A bar for each run of frames, and a mark at the worst.
fn track(runs: &[RangeInclusive<u32>], worst: Option<u32>, take: &Take) -> Markup {
    let place = |run: &RangeInclusive<u32>| {
        let left = f64::from(*run.start());
        let frames = f64::from(run.end() - run.start() + 1);
        format!(
            "left:{:.3}%;width:{:.3}%",
            percent(left, take),
            percent(frames, take)
        )
    };
    html! {
        div.track {
            @for run in runs { span.run style=(place(run)) title={ "Frames " (table::frame_range(run.clone())) } {} }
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
