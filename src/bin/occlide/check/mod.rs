//! `occlide check`: tests each scene once.

mod table;

use std::path::PathBuf;

use anyhow::Result;
use occlide::scan::{CrossingFilter, Options};
use occlide::scene::answer::Answer;
use occlide::scene::{LoadedScene, Questions, Runner, Scene};
use occlide::{Axes, Method};

use crate::args::{Global, MeasureArgs, MethodArgs};
use crate::json_flag;
use crate::runner::{Outcome, each_scene, heading, load_scenes};
use crate::terminal::{self, count};

#[derive(Debug, clap::Args)]
#[group(id = "check")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    /// Also test the parts of each actor against each other, and what it carries against it, as scan --self does
    #[arg(long = "self")]
    within_actors: bool,
    #[command(flatten)]
    measures: MeasureArgs,
    /// Find the volume that is inside both actors of each collision
    #[arg(long)]
    volume: bool,
    /// Find a short move of B that parts each collision
    #[arg(long)]
    separate: bool,
    /// As --separate, with the move kept within these axes, such as xz or y
    #[arg(long, value_name = "AXES", value_parser = axes)]
    separate_along: Option<Axes>,
    /// Print one line of JSON for each scene
    #[arg(long)]
    json: bool,
}

impl Args {
    /// One of the flags that were given, and that only `exact` answers.
    fn needs_exact(&self) -> Option<&'static str> {
        let own = [
            (self.within_actors, "--self"),
            (self.volume, "--volume"),
            (self.separate_along.is_some(), "--separate-along"),
            (self.separate, "--separate"),
        ];
        let mut given = own.into_iter().filter(|&(is_given, _)| is_given);
        self.measures.flag().or(given.next().map(|(_, flag)| flag))
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    json_flag::refuse_file_among(&args.inputs)?;
    let progress = terminal::progress_bar(1, "scenes")?;
    progress.set_message("loading");
    let scenes = load_scenes(&args.inputs, global.loading.loader(), usize::MAX);
    progress.set_length(scenes.all.len() as u64);
    let mut questions = Questions::default();
    (questions.within, questions.depth) = (args.measures.within, args.measures.depth);
    questions.separation = args.separate_along.or(args.separate.then_some(Axes::All));
    questions.volume = args.volume;
    let mut options = Options::default();
    options.within_actors = args.within_actors;
    let test = |runner: &mut Runner, loaded: &LoadedScene, scene: &Scene| {
        progress.set_position(loaded.index as u64);
        progress.set_message(format!(
            "testing {}",
            count(scene.actors.len(), "actor", "actors")
        ));
        let mut settings = args.method.settings(global, scene, Method::Exact);
        let until = scene.has_until().then_some("`until`");
        args.method
            .take_exact(&mut settings, args.needs_exact().or(until))?;
        runner.warn(args.method.warnings(scene, &settings));
        if !args.within_actors && scene.probes.is_empty() && !scene.has_pair_to_test() {
            runner.warn([
                "a scene has no two actors to test; --self or `occlide scan` tests a model against itself",
            ]);
        }
        runner.with_scene(scene, settings, |world, spawned| {
            Ok(match args.within_actors {
                true => {
                    CrossingFilter::new(scene, &options).check(world, scene, spawned, questions)
                }
                false => scene.check(world, spawned, questions),
            }?)
        })
    };
    let show = |loaded: &LoadedScene, answer: Answer| {
        let print = || table::print(&answer, &heading(&scenes, loaded));
        terminal::json_or_text(args.json, &answer, print)?;
        Ok(outcome(loaded, &answer))
    };
    each_scene(global, args.json, &scenes, test, show)
}

/// Reads some of the letters x, y and z.
pub fn axes(text: &str) -> Result<Axes, String> {
    let named = ['x', 'y', 'z'].map(|letter| text.contains(letter));
    let count = named.iter().filter(|&&is_named| is_named).count();
    match (count, text.len()) {
        (1, 1) => Ok(Axes::Line(named.map(f64::from))),
        (2, 2) => Ok(Axes::Plane(named.map(|is_named| f64::from(!is_named)))),
        (3, 3) => Ok(Axes::All),
        _ => Err("it must be one or more of x, y and z, each once, such as xz".into()),
    }
}

fn outcome(loaded: &LoadedScene, answer: &Answer) -> Outcome {
    if !answer.untested.is_empty() {
        let pairs = count(answer.untested.len(), "pair", "pairs");
        let cause = format!("{pairs} got no answer: the device's buffers cannot hold the work");
        terminal::report_error(&loaded.entry.locate(cause).into());
        Outcome::Failed
    } else if answer.collisions.is_empty() {
        Outcome::Clear
    } else {
        Outcome::Colliding
    }
}
