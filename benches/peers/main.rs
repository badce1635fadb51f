//! Times occlide's methods beside CPU libraries, on the same poses in the same run.
//!
//! `cargo bench --bench peers -- SCENE_FILE`. Every clip loops, at 60 frames a second, and a frame
//! is timed from posing to the answer. `docs/performance.md` has the method.

mod peer;
mod protocol;
mod scenes;
mod tally;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use occlide::scene::{Scene, Spawned};
use occlide::{Config, Measures, Method, Settings, World};

use self::peer::Peer;
use self::tally::{Contender, Frame, Pairs, Tally};

const FRAMES_A_SECOND: f64 = 60.0;
/// More actors than this are a crowd. `basic` draws whole actors for every pair, which then takes minutes.
const MOST_OF_A_GROUP: usize = 16;
/// A crowd is at every point of its clips at once, so few frames will do. Several scenes share them.
const FRAMES: usize = 30;
const LEAST_FRAMES: usize = 2;
/// In a frame of the contender `instants`.
const INSTANTS: u32 = 8;
const TIMED_FRAMES_PER_WARM_UP: usize = 16;
/// The depth methods stop early in a scene that takes them this long, as crowds do on a CPU.
const MOST_TIME_FOR_DEPTH: Duration = Duration::from_secs(20);

#[derive(Parser)]
struct Arguments {
    /// The scenes to run
    #[arg(default_value = "assets/duel.json")]
    scene_file: PathBuf,
    /// Run a packed crowd of this many knights and dragons instead
    #[arg(long, value_name = "N", conflicts_with_all = ["scene_file", "actors"])]
    packed: Option<NonZero<usize>>,
    /// Cut each scene down to this many actors, or repeat it side by side up to that many
    #[arg(long, value_name = "N")]
    actors: Option<usize>,
    /// Frames to time in each scene [default: the longest clip of a few actors, or else 30 in all]
    #[arg(long, value_name = "N")]
    frames: Option<NonZero<usize>>,
    /// Time only these
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<Contender>,
    /// Time sweeps, distance, depth and volume, beside exact_default
    #[arg(long, conflicts_with = "only")]
    questions: bool,
    /// Also time each stage on the GPU, which slows the frames a little
    #[arg(long)]
    stages: bool,
    /// A device's index, or part of its name
    #[arg(long, value_name = "INDEX_OR_NAME")]
    device: Option<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    fn wants(&self, contender: Contender, is_crowd: bool) -> bool {
        match contender {
            _ if !self.only.is_empty() => self.only.contains(&contender),
            _ if self.questions => contender.asks_more() || contender == Contender::ExactDefault,
            _ if contender.asks_more() => false,
            Contender::Embree => false,
            Contender::Basic => !is_crowd,
            _ => true,
        }
    }

    fn frames(&self, scenes: &[Scene]) -> usize {
        let default = match scenes {
            [scene] if scene.actors.len() <= MOST_OF_A_GROUP => {
                ((scene.duration() * FRAMES_A_SECOND).round() as usize).max(FRAMES)
            }
            _ => (FRAMES / scenes.len()).max(LEAST_FRAMES),
        };
        self.frames.map_or(default, NonZero::get)
    }

    /// A peer has none.
    fn settings(&self, contender: Contender) -> Option<Settings> {
        let mut settings = Settings::default();
        settings.timestamps = self.stages;
        match contender {
            Contender::ExactDefault
            | Contender::Swept
            | Contender::Instants
            | Contender::Within
            | Contender::Depth
            | Contender::Volume => {}
            Contender::Exact => (settings.contacts, settings.containment) = (false, false),
            Contender::Fitted => settings.method = Method::Fitted,
            Contender::Basic => settings.method = Method::Basic,
            Contender::Parry | Contender::ParryWithin | Contender::Embree => return None,
        }
        Some(settings)
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let file = match arguments.packed {
        Some(count) => scenes::write_packed_crowd(count.get())?,
        None => arguments.scene_file.clone(),
    };
    let scenes = scenes::load(&file, arguments.actors)?;
    let peers = [Contender::Embree, Contender::Parry, Contender::ParryWithin]
        .map(|peer| arguments.wants(peer, false));
    let [with_embree, ..] = peers;
    let peers_program = peers.contains(&true).then(|| peer::build(with_embree));

    let mut config = Config::default();
    config.device.clone_from(&arguments.device);
    let mut bench = Bench {
        world: World::new(config)?,
        peers_program: peers_program.transpose()?,
        frames: arguments.frames(&scenes),
        arguments,
        tallies: BTreeMap::new(),
    };
    let threads = rayon::current_num_threads();
    println!(
        "device: {}; {threads} CPU threads",
        bench.world.device_name()
    );
    println!("scenes: {}", file.display());
    for scene in &scenes {
        bench.run_scene(scene)?;
    }
    tally::print(&bench.tallies, bench.arguments.stages);
    Ok(())
}

struct Bench {
    arguments: Arguments,
    world: World,
    peers_program: Option<PathBuf>,
    frames: usize,
    tallies: BTreeMap<Contender, Tally>,
}

impl Bench {
    /// Runs each contender over the same frames.
    fn run_scene(&mut self, scene: &Scene) -> Result<()> {
        let spawned = scene.spawn(&mut self.world)?;
        let mut played: BTreeMap<Contender, Vec<Frame>> = BTreeMap::new();
        for &contender in Contender::value_variants() {
            if !(self.arguments).wants(contender, scene.actors.len() > MOST_OF_A_GROUP) {
                continue;
            }
            let frames = self.play(contender, scene, &spawned)?;
            let tally = self.tallies.entry(contender).or_default();
            let reference = contender.reference();
            for (index, frame) in frames.iter().enumerate() {
                let other = played.get(&reference).and_then(|frames| frames.get(index));
                tally.add(frame, other.map(|other| (reference, other)));
            }
            played.insert(contender, frames);
        }
        Ok(spawned.despawn(&mut self.world)?)
    }

    fn play(
        &mut self,
        contender: Contender,
        scene: &Scene,
        spawned: &Spawned,
    ) -> Result<Vec<Frame>> {
        let mut peer = None;
        if let Some(settings) = self.arguments.settings(contender) {
            *self.world.settings_mut() = settings;
        } else if let Some(program) = &self.peers_program {
            // The last contender's method may be one that refuses a margin.
            *self.world.settings_mut() = Settings::default();
            peer = Some(Peer::start(program, contender, scene)?);
        }
        let measures = Measures::default()
            .with_margin(contender.margin())
            .with_depth(contender == Contender::Depth)
            .with_volume(contender == Contender::Volume);
        for &id in &spawned.ids {
            self.world.stop_motion(id)?;
            self.world.set_measures(id, measures)?;
        }
        let mut frame = |step: usize| {
            let start = Instant::now();
            let [before, now] = [step as f64 - 1.0, step as f64].map(|step| step / FRAMES_A_SECOND);
            match contender {
                Contender::Instants => {
                    return test_instants(&mut self.world, scene, spawned, [before, now]);
                }
                Contender::Swept => scene.sweep(&mut self.world, spawned, before, now)?,
                _ => scene.set_time(&mut self.world, spawned, now)?,
            }
            match &mut peer {
                Some(peer) => answer_on_cpu(peer, &mut self.world, spawned, start),
                None => answer_on_gpu(&mut self.world, spawned, start),
            }
        };
        // Moments from all over the run make pipelines, upload models and grow the lists. None is
        // followed by itself, so no timed frame finds its work already done.
        // There are two at least, since some passes start from the frame before.
        let warm_ups =
            (0..self.frames.max(TIMED_FRAMES_PER_WARM_UP + 1)).step_by(TIMED_FRAMES_PER_WARM_UP);
        for step in warm_ups.rev() {
            frame(step)?;
        }
        let is_depth = matches!(contender, Contender::Basic | Contender::Fitted);
        let began = Instant::now();
        let is_late =
            |step| is_depth && step > LEAST_FRAMES && began.elapsed() > MOST_TIME_FOR_DEPTH;
        let steps = (1..=self.frames).take_while(|&step| !is_late(step));
        let frames = steps.map(frame).collect::<Result<_>>()?;
        peer.map(Peer::finish).transpose()?;
        Ok(frames)
    }
}

/// What a game without sweeps would do. The instant at `before` belonged to the last frame.
fn test_instants(
    world: &mut World,
    scene: &Scene,
    spawned: &Spawned,
    [before, now]: [f64; 2],
) -> Result<Frame> {
    let mut all = Frame::default();
    for instant in 1..=INSTANTS {
        let start = Instant::now();
        let share = f64::from(instant) / f64::from(INSTANTS);
        scene.set_time(world, spawned, before + share * (now - before))?;
        let one = answer_on_gpu(world, spawned, start)?;
        all.time += one.time;
        all.collisions.extend(one.collisions);
        all.stages.extend(one.stages);
    }
    Ok(all)
}

fn answer_on_gpu(world: &mut World, spawned: &Spawned, start: Instant) -> Result<Frame> {
    let report = world.test()?;
    let time = start.elapsed();
    ensure!(report.is_complete(), "some pairs were left untested");
    let indices = |pair: &occlide::Pair| spawned.index_of(pair.a).zip(spawned.index_of(pair.b));
    let collisions: Option<Pairs> = report.collisions().map(indices).collect();
    Ok(Frame {
        time,
        collisions: collisions.context("a collision is not of the scene's actors")?,
        distances: (report.pairs().iter())
            .filter_map(|pair| Some((indices(pair)?, pair.near.as_ref()?.distance)))
            .collect(),
        stages: report.stages().to_vec(),
    })
}

/// A peer gets occlide's posing, and with it a box around each actor that needs no skinning.
fn answer_on_cpu(
    peer: &mut Peer,
    world: &mut World,
    spawned: &Spawned,
    start: Instant,
) -> Result<Frame> {
    occlide::unstable::pose_all(world)?;
    let posing = start.elapsed();
    let answer = peer.answer(world, &spawned.ids)?;
    Ok(Frame {
        time: posing + answer.time,
        collisions: answer.pairs.into_iter().collect(),
        distances: answer.distances.into_iter().collect(),
        stages: Vec::new(),
    })
}
