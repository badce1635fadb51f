//! `occlide check`: tests each scene once.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use occlide::scene::{Extras, Scene, Spawned};
use occlide::{ActorId, Method, ProbeResult, Report, Verdict};
use serde::Serialize;

use crate::args::{Global, MethodArgs};
use crate::runner::{Input, Inputs, Outcome, Runner};
use crate::terminal::{self, count, vector};

#[derive(Debug, clap::Args)]
#[group(id = "check")]
pub struct Args {
    /// One scene file, or one or more model files
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    /// Print one line of JSON for each scene
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    extras: Extras,
    method: Method,
    collisions: Vec<Collision>,
    untested: Vec<Untested>,
    hits: Vec<Option<Hit>>,
}

#[derive(Serialize)]
struct Collision {
    a: String,
    b: String,
    contained: Option<String>,
    contacts: Vec<Contact>,
}

#[derive(Serialize)]
struct Contact {
    point: [f64; 3],
    normal: [f32; 3],
    bone_a: String,
    bone_b: String,
}

#[derive(Serialize)]
struct Untested {
    a: String,
    b: String,
}

#[derive(Serialize)]
struct Hit {
    actor: String,
    bone: String,
    distance: f64,
    point: [f64; 3],
    normal: [f32; 3],
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let progress = terminal::progress_bar(1, "scenes")?;
    progress.set_message("loading");
    let inputs = Inputs::load(&args.inputs, &global.loading, usize::MAX);
    progress.set_length(inputs.list.len() as u64);
    let test = |runner: &mut Runner, input: &Input, scene: &Scene| {
        progress.set_position(input.number as u64 - 1);
        progress.set_message(format!(
            "testing {}",
            count(scene.actors.len(), "actor", "actors")
        ));
        let settings = args.method.settings(global, scene, Method::Exact);
        runner.warn(args.method.warnings(scene, &settings));
        runner.with_scene(scene, settings, |world, spawned| {
            scene.cast_probes(world)?;
            Answer::new(scene, spawned, &world.test()?)
        })
    };
    let show = |input: &Input, answer: Answer| {
        if args.json {
            terminal::print_json(&answer)?;
        } else {
            answer.print(input)?;
        }
        Ok(answer.outcome(input))
    };
    Runner::new(global, args.json).each_scene(&inputs, test, show)
}

impl Answer {
    fn new(scene: &Scene, spawned: &Spawned, report: &Report) -> Result<Self> {
        let name = |id: ActorId| {
            let index = spawned
                .index_of(id)
                .context("the report names a stranger")?;
            anyhow::Ok(scene.actors[index].name.clone())
        };
        let mut answer = Self {
            extras: scene.file.extras.clone(),
            method: report.method(),
            collisions: Vec::new(),
            untested: Vec::new(),
            hits: Vec::new(),
        };
        for pair in report.pairs() {
            let a = name(pair.a)?;
            let b = name(pair.b)?;
            match pair.verdict {
                Verdict::Separate => {}
                Verdict::Untested => answer.untested.push(Untested { a, b }),
                Verdict::Colliding => answer.collisions.push(Collision {
                    a,
                    b,
                    contained: pair.contained.map(name).transpose()?,
                    contacts: pair.contacts.iter().map(Contact::new).collect(),
                }),
            }
        }
        for (index, result) in report.probes().iter().enumerate() {
            answer.hits.push(match result {
                ProbeResult::Miss => None,
                ProbeResult::Hit(hit) => Some(Hit {
                    actor: name(hit.actor)?,
                    bone: hit.bone.to_string(),
                    distance: hit.distance,
                    point: hit.point,
                    normal: hit.normal,
                }),
                // `null` would pass it off as a miss.
                ProbeResult::Untested => bail!("probes[{index}] got no answer: it passes more triangles than the device's buffers hold"),
            });
        }
        Ok(answer)
    }

    fn outcome(&self, input: &Input) -> Outcome {
        if !self.untested.is_empty() {
            let pairs = count(self.untested.len(), "pair", "pairs");
            let cause = format!("{pairs} got no answer: the device's buffers cannot hold the work");
            terminal::report_error(&input.entry.locate(cause).into());
            Outcome::Failed
        } else if self.collisions.is_empty() {
            Outcome::Clear
        } else {
            Outcome::Colliding
        }
    }

    fn print(&self, input: &Input) -> Result<()> {
        let mut found = count(self.collisions.len(), "collision", "collisions");
        if !self.untested.is_empty() {
            found += &format!(", {} untested", self.untested.len());
        }
        terminal::print(format!("{}{found} ({})", input.heading(), self.method))?;

        let row = |a: &str, b: &str, result: &str| [a, b, result, "", "", ""].map(String::from);
        let mut rows = Vec::new();
        for Collision {
            a,
            b,
            contained,
            contacts,
        } in &self.collisions
        {
            match contained {
                Some(inner) => rows.push(row(a, b, &format!("{inner} is inside"))),
                None if contacts.is_empty() => rows.push(row(a, b, "colliding")),
                None => rows.extend(contacts.iter().map(|contact| {
                    let point = vector(contact.point);
                    [a, b, "crossing", &contact.bone_a, &contact.bone_b, &point].map(String::from)
                })),
            }
        }
        rows.extend((self.untested.iter()).map(|pair| row(&pair.a, &pair.b, "untested")));
        terminal::print_table(
            ["A", "B", "Result", "Bone of A", "Bone of B", "Point"],
            rows,
        )?;

        let hits = self.hits.iter().enumerate().map(|(index, hit)| match hit {
            Some(hit) => [
                index.to_string(),
                hit.actor.clone(),
                hit.bone.clone(),
                format!("{:.3}", hit.distance),
                vector(hit.point),
            ],
            None => [&index.to_string(), "(no hit)", "", "", ""].map(String::from),
        });
        terminal::print_table([">Probe", "Actor", "Bone", ">Distance", "Point"], hits)
    }
}

impl Contact {
    fn new(contact: &occlide::Contact) -> Self {
        Self {
            point: contact.point,
            normal: contact.normal,
            bone_a: contact.bone_a.to_string(),
            bone_b: contact.bone_b.to_string(),
        }
    }
}
