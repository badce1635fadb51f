//! `--report`: one self-contained page, with a timeline for each clip and a picture of each clash.

mod command;
mod moment;
mod page;
mod picture;
mod viewpoint;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use maud::Markup;
use occlide::World;
use occlide::scan::{Clash, Findings, Scan};
use occlide::scene::Scene;

use self::command::{moment_flags, opening_command};
use self::moment::{Marks, Moment, Spot};
use self::page::{Card, Section};
use self::picture::Photographer;
use crate::args::Global;
use crate::files::{Kind, OutputFile};
use crate::runner::Input;
use crate::scan::options::Args;
use crate::scan::table;
use crate::terminal::progress_bar;

/// Only the largest clashes get a picture, so that the page stays small enough to open.
const MOST_PICTURES: usize = 500;

/// A report, while its scenes are scanned.
pub struct Page<'a> {
    file: OutputFile,
    args: &'a Args,
    global: &'a Global,
    sections: Vec<Markup>,
    pictures: usize,
    /// Made for the first picture.
    photographer: Option<Photographer>,
}

impl<'a> Page<'a> {
    /// Fails if the file cannot be written.
    pub fn new(path: &Path, args: &'a Args, global: &'a Global) -> Result<Self> {
        Ok(Self {
            file: OutputFile::check(path, Kind::Report)?,
            args,
            global,
            sections: Vec::new(),
            pictures: 0,
            photographer: None,
        })
    }

    /// Adds the scene that has just been scanned.
    pub fn add(
        &mut self,
        world: &mut World,
        input: &Input,
        scene: &Scene,
        scan: &Scan,
        findings: &Findings,
    ) -> Result<()> {
        let is_self = scan.tests_within_actors();
        let opening = opening_command(self.args, self.global, input.number, is_self);
        let rows = table::rows(findings);
        let pictures = rows.len().min(MOST_PICTURES - self.pictures);
        let progress = progress_bar(rows.len() as u64, "clashes in the report")?;
        if pictures < rows.len() {
            log::warn!(
                "a report has at most {MOST_PICTURES} pictures; the smaller clashes go without"
            );
        }
        // The whole scene is posed once for all the rows that share a moment.
        let mut ranks_by_moment: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (rank, clash) in rows.iter().map(|row| row.largest).enumerate() {
            let seconds = table::worst_time(clash, &scan.takes()[clash.take]);
            ranks_by_moment
                .entry((clash.take, seconds.to_bits()))
                .or_default()
                .push(rank);
        }
        let mut cards = BTreeMap::new();
        for ((take, bits), ranks) in ranks_by_moment {
            let seconds = f64::from_bits(bits);
            let moment = Moment::new(scan, take, seconds)?;
            for rank in ranks {
                let clash = rows[rank].largest;
                let spot = Spot::find(world, scan, &moment, clash)?;
                let picture = (rank < pictures).then(|| self.picture(world, &moment, clash, &spot));
                let flags = moment_flags(scene, &scan.takes()[take], seconds, spot.focus);
                let card = Card {
                    picture: picture.transpose()?,
                    command: format!("{opening} {flags}"),
                };
                cards.insert(rank, card);
                progress.inc(1);
            }
        }
        self.pictures += pictures;
        let section = Section {
            number: input.number,
            heading: &input.heading(),
            findings,
            takes: scan.takes(),
            rows: &Vec::from_iter(rows.into_iter().zip(cards.into_values())),
            has_several_actors: scene.actors.len() > 1,
        };
        self.sections.push(section.render());
        Ok(())
    }

    fn picture(
        &mut self,
        world: &mut World,
        moment: &Moment,
        clash: &Clash,
        spot: &Spot,
    ) -> Result<(String, Marks)> {
        let (surroundings, indices) = moment.surroundings(clash, spot)?;
        let spawned = surroundings.spawn(world)?;
        let camera = spot.camera(world)?;
        let marks = spot.marks(world, &camera)?;
        spawned.despawn(world)?;
        let photographer = match &mut self.photographer {
            Some(photographer) => photographer,
            none => none.insert(Photographer::new(self.global)?),
        };
        Ok((photographer.jpeg(&surroundings, &indices, camera)?, marks))
    }

    /// Writes the page, if every scene is in it.
    pub fn save(&self, scenes: usize) -> Result<()> {
        let path = self.file.path().display();
        anyhow::ensure!(
            self.sections.len() == scenes,
            "{path} was not written, because a scene failed"
        );
        let names = (self.args.inputs.iter())
            .filter_map(|input| Some(input.file_name()?.to_string_lossy()));
        let page = page::page(&names.collect::<Vec<_>>().join(", "), &self.sections);
        self.file
            .write(|out| Ok(out.write_all(page.into_string().as_bytes())?))
    }
}
