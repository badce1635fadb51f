//! `--report`: one self-contained page, with a picture of each event and a timeline for each clip.

mod command;
pub mod marks;
mod menus;
pub mod page;
pub mod picture;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use maud::Markup;
use occlide::World;
use occlide::scan::{Clash, Job, Scanned, Take, View};

use self::command::{moment_flags, opening_command};
use self::marks::{Marks, SIZE};
use self::page::{Card, SceneSection};
use self::picture::PictureRenderer;
use crate::args::Global;
use crate::files::{Kind, OutputFile};
use crate::scan::table;
use crate::terminal::progress_bar;

/// Only the first rows get a picture, so that the page stays small enough to open.
const MOST_PICTURES: usize = 500;

/// A report, while its scenes are scanned.
pub struct Page<'a> {
    file: OutputFile,
    global: &'a Global,
    sections: Vec<Markup>,
    /// In the longest list of any section's menus.
    most_choices: usize,
    pictures: usize,
    /// Made for the first picture.
    renderer: Option<PictureRenderer>,
}

impl<'a> Page<'a> {
    /// Fails if the file cannot be written.
    pub fn new(path: &Path, global: &'a Global) -> Result<Self> {
        Ok(Self {
            file: OutputFile::check(path, Kind::Report)?,
            global,
            sections: Vec::new(),
            most_choices: 0,
            pictures: 0,
            renderer: None,
        })
    }

    pub fn add(
        &mut self,
        world: &mut World,
        job: &Job,
        heading: &str,
        scanned: Scanned,
    ) -> Result<()> {
        let Scanned {
            scene,
            scan,
            findings,
            ..
        } = scanned;
        let mut job = job.clone();
        let has_range = |take: &Take| {
            (take.clip.as_ref())
                .is_some_and(|clip| scene.actors[clip.actor].model.clips().is_empty())
        };
        if scan.takes().iter().any(has_range) {
            job.animations.push("builtin:range".into());
        }
        let opening = opening_command(&job, scanned.loaded.index + 1, scan.tests_within_actors());
        let sections = table::sections(findings);
        let rows = Vec::from_iter(sections.iter().flatten());
        let pictures = rows.len().min(MOST_PICTURES - self.pictures);
        let progress = progress_bar(rows.len() as u64, "rows of the report")?;
        if pictures < rows.len() {
            log::warn!("a report has at most {MOST_PICTURES} pictures; the later rows go without");
        }
        let leads = Vec::from_iter(rows.iter().map(|row| row.lead));
        let mut cards = BTreeMap::new();
        scan.views(world, &leads, |rank, view| {
            let clash = leads[rank];
            let flags = moment_flags(scene, &scan.takes()[clash.take], clash, &view);
            let card = Card {
                picture: (rank < pictures)
                    .then(|| self.picture(clash, &view))
                    .transpose()?,
                seconds: view.seconds,
                command: format!("{opening} {flags}"),
            };
            cards.insert(rank, card);
            progress.inc(1);
            anyhow::Ok(())
        })?;
        self.pictures += pictures;
        let section = SceneSection {
            number: self.sections.len() + 1,
            heading,
            findings,
            takes: scan.takes(),
            rows: &Vec::from_iter(rows.into_iter().zip(cards.into_values())),
            faults: sections[0].len(),
            minor: sections[1].len(),
            has_several_actors: scene.actors.len() > 1,
        };
        let (markup, choices) = section.render();
        self.sections.push(markup);
        self.most_choices = self.most_choices.max(choices);
        Ok(())
    }

    fn picture(&mut self, clash: &Clash, view: &View) -> Result<(String, Marks)> {
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(PictureRenderer::new(self.global)?),
        };
        let jpeg = renderer.jpeg(view, clash.floor, SIZE)?;
        Ok((jpeg, Marks::new(view, clash.between_frames.is_some())))
    }

    /// Writes the page, if all of this many scenes are in it.
    pub fn save(&self, title: &str, scenes: usize) -> Result<()> {
        let path = self.file.path().display();
        anyhow::ensure!(
            self.sections.len() == scenes,
            "{path} was not written, because a scene failed"
        );
        let page = page::page(title, &self.sections, self.most_choices);
        self.file
            .write(|out| Ok(out.write_all(page.into_string().as_bytes())?))
    }
}
