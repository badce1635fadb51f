//! `occlide check`: tests each scene once.

mod table;

use std::path::PathBuf;

use anyhow::Result;
use occlide::Method;
use occlide::scene::answer::Answer;
use occlide::scene::{LoadedScene, Questions, Runner, Scene};

use crate::args::{Global, MeasureArgs, MethodArgs};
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
    #[command(flatten)]
    measures: MeasureArgs,
    /// Print one line of JSON for each scene
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let progress = terminal::progress_bar(1, "scenes")?;
    progress.set_message("loading");
    let scenes = load_scenes(&args.inputs, global.loading.loader(), usize::MAX);
    progress.set_length(scenes.all.len() as u64);
    let mut questions = Questions::default();
    (questions.within, questions.depth) = (args.measures.within, args.measures.depth);
    let test = |runner: &mut Runner, loaded: &LoadedScene, scene: &Scene| {
        progress.set_position(loaded.index as u64);
        progress.set_message(format!(
            "testing {}",
            count(scene.actors.len(), "actor", "actors")
        ));
        let mut settings = args.method.settings(global, scene, Method::Exact);
        let until = scene.has_until().then_some("`until`");
        args.method
            .take_exact(&mut settings, args.measures.flag().or(until))?;
        runner.warn(args.method.warnings(scene, &settings));
        if scene.probes.is_empty() && !scene.has_pair_to_test() {
            runner.warn([
                "a scene has no two actors to test; `occlide scan` tests a model against itself",
            ]);
        }
        runner.with_scene(scene, settings, |world, spawned| {
            Ok(scene.check(world, spawned, questions)?)
        })
    };
    let show = |loaded: &LoadedScene, answer: Answer| {
        let print = || table::print(&answer, &heading(&scenes, loaded));
        terminal::json_or_text(args.json, &answer, print)?;
        Ok(outcome(loaded, &answer))
    };
    each_scene(global, args.json, &scenes, test, show)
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
