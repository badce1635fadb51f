//! `--report`: one self-contained page, with a timeline for each clip and a picture of each clash.

mod moment;
mod page;
mod picture;
mod viewpoint;

use std::path::Path;

use anyhow::Result;
use maud::Markup;
use occlide::World;

use self::moment::{Spot, moment_flags, opening_command};
use self::page::{Card, Section};
use self::picture::Photographer;
use super::Job;
use super::findings::Findings;
use crate::args::Global;
use crate::files::{Kind, OutputFile};
use crate::runner::Input;
use crate::terminal::progress_bar;

/// Only the largest clashes get a picture, so that the page stays small enough to open.
const MOST_PICTURES: usize = 500;

/// A report, while its scenes are scanned.
pub struct Page {
    file: OutputFile,
    sections: Vec<Markup>,
    pictures: usize,
    /// Made for the first picture.
    photographer: Option<Photographer>,
}

impl Page {
    /// Fails if the file cannot be written.
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self {
            file: OutputFile::check(path, Kind::Report)?,
            sections: Vec::new(),
            pictures: 0,
            photographer: None,
        })
    }

    /// Adds the scene that has just been scanned, and is still spawned.
    pub fn add(
        &mut self,
        world: &mut World,
        job: &Job,
        findings: &Findings,
        global: &Global,
        input: &Input,
    ) -> Result<()> {
        let opening = opening_command(
            job.args,
            global,
            input.number,
            job.args.tests_within_actors(job.scene),
        );
        let mut cards = Vec::new();
        let rows = findings.rows();
        let pictures = rows.len().min(MOST_PICTURES - self.pictures);
        let progress = progress_bar(rows.len() as u64, "clashes in the report")?;
        if pictures < rows.len() {
            log::warn!(
                "a report has at most {MOST_PICTURES} pictures; the smaller clashes go without"
            );
        }
        for row in rows {
            let (clash, mut picture) = (row.largest, None);
            let take = &job.takes[clash.take];
            let frame = clash.worst_frame.unwrap_or(clash.first_frame);
            let staged = take.stage(job.scene, world, job.spawned)?;
            let seconds = take.seconds(frame);
            staged.set_time(world, job.spawned, seconds)?;
            let spot = Spot::find(world, job.spawned, job.sieve, clash.subject)?;
            if cards.len() < pictures {
                let camera = spot.camera(world)?;
                let photographer = match &mut self.photographer {
                    Some(photographer) => photographer,
                    none => none.insert(Photographer::new(global)?),
                };
                picture = Some((
                    photographer.jpeg(&staged, seconds, camera)?,
                    spot.marks(world, &camera)?,
                ));
            }
            progress.inc(1);
            let command = format!(
                "{opening} {}",
                moment_flags(job.scene, take, frame, spot.focus)
            );
            cards.push((row, Card { picture, command }));
        }
        self.pictures += pictures;
        let section = Section {
            number: input.number,
            heading: &input.heading(),
            findings,
            takes: job.takes,
            rows: &cards,
            has_several_actors: job.scene.actors.len() > 1,
        };
        self.sections.push(section.render());
        Ok(())
    }

    /// Writes the page, if every scene is in it.
    pub fn save(&self, inputs: &[impl AsRef<Path>], scenes: usize) -> Result<()> {
        let path = self.file.path().display();
        anyhow::ensure!(
            self.sections.len() == scenes,
            "{path} was not written, because a scene failed"
        );
        let names = inputs
            .iter()
            .filter_map(|input| Some(input.as_ref().file_name()?.to_string_lossy()));
        let page = page::page(&names.collect::<Vec<_>>().join(", "), &self.sections);
        self.file
            .write(|out| Ok(out.write_all(page.into_string().as_bytes())?))
    }
}
