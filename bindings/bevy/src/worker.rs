//! The thread that owns the Vulkan device, and does all the waiting.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::mpsc::{Receiver, Sender};

use bevy::prelude::*;
use occlide::{Config, Error, Report, Settings, Verdict, World};

use crate::answers::{CastAnswered, CollisionBegan, CollisionEnded, Fault};
use crate::cast::{Cast, CastId};
use crate::collisions::{Collisions, pair_key};
use crate::snapshot::Snapshot;
use crate::stage::Stage;
use crate::translate::Translator;

/// The answer to one snapshot.
#[derive(Default)]
pub(crate) struct Findings {
    /// There are none if the test failed, which ends no collision.
    pub collisions: Option<Collisions>,
    pub ended: Vec<CollisionEnded>,
    pub began: Vec<CollisionBegan>,
    pub casts: Vec<CastAnswered>,
    pub faults: Vec<Fault>,
}

pub(crate) struct Worker {
    pub config: Config,
    pub settings: Settings,
    pub snapshots: Receiver<Snapshot>,
    pub findings: Sender<Findings>,
}

impl Worker {
    /// Answers each snapshot, until the app is dropped.
    pub fn run(self) {
        let mut tester = World::new(self.config).and_then(|mut world| {
            *world.settings_mut() = self.settings;
            world.prepare()?;
            info!("occlide tests on {}", world.device_name());
            Ok(Tester::new(world))
        });
        let mut lasting = BTreeSet::new();
        for snapshot in self.snapshots {
            let mut errors = Vec::new();
            let mut findings = match &mut tester {
                Ok(tester) => tester.answer(snapshot, &mut errors),
                Err(error) => {
                    errors.push((None, error.clone()));
                    Findings::untested(&snapshot.casts)
                }
            };
            let earlier = take(&mut lasting);
            for (collider, error) in errors {
                let fault = (collider, error.kind() as u8);
                if lasting.insert(fault) && !earlier.contains(&fault) {
                    findings.faults.push(Fault::logged(collider, error));
                }
            }
            if self.findings.send(findings).is_err() {
                return;
            }
        }
    }
}

impl Findings {
    fn untested(casts: &[(CastId, Cast)]) -> Self {
        let casts = casts.iter().map(|&(id, _)| CastAnswered::untested(id));
        Self {
            casts: casts.collect(),
            ..default()
        }
    }
}

/// Each with its collider, if it is one collider's.
type Errors = Vec<(Option<Entity>, Error)>;

struct Tester {
    world: World,
    stage: Stage,
    last: Collisions,
}

impl Tester {
    fn new(world: World) -> Self {
        Self {
            world,
            stage: Stage::default(),
            last: Collisions::default(),
        }
    }

    fn answer(&mut self, snapshot: Snapshot, errors: &mut Errors) -> Findings {
        let refused = self.stage.set(&mut self.world, snapshot.bodies);
        errors.extend(refused.into_iter().map(|(one, error)| (Some(one), error)));
        let mut findings = Findings::untested(&snapshot.casts);
        let probes = Vec::from_iter(snapshot.casts.iter().map(|(_, cast)| {
            let index = self.world.cast(&[cast.0]);
            index.map_err(|error| errors.push((None, error))).ok()
        }));
        let report = match self.test(errors) {
            Ok(report) => report,
            Err(error) => {
                errors.push((None, error));
                self.world.clear_probes();
                return findings;
            }
        };
        if !report.is_complete() {
            let cause = "some pairs or casts are untested: their work does not fit the device";
            errors.push((None, Error::Vulkan(cause.into())));
        }

        let translator = Translator {
            report: &report,
            stage: &self.stage,
        };
        for (answer, probe) in findings.casts.iter_mut().zip(probes) {
            if let Some(probe) = probe {
                *answer = translator.cast(answer.id, probe);
            }
        }
        self.last = collisions(&translator, take(&mut self.last));
        self.last.posed_at = Some(snapshot.posed_at);
        let [began, ended] = translator.changes();
        let began = began.iter().filter_map(|pair| self.last.touching.get(pair));
        findings.began = began.cloned().map(CollisionBegan).collect();
        findings.ended =
            Vec::from_iter(ended.iter().map(|&colliders| CollisionEnded { colliders }));
        findings.collisions = Some(self.last.clone());
        findings
    }

    /// A sweep that is too long to follow must not cost the frame its other answers.
    fn test(&mut self, errors: &mut Errors) -> occlide::Result<Report> {
        match self.world.test() {
            Err(error @ (Error::Invalid(_) | Error::Limit { .. })) => {
                errors.push((None, error));
                for member in self.stage.members.values() {
                    self.world.stop_motion(member.actor)?;
                }
                self.world.test()
            }
            result => result,
        }
    }
}

fn collisions(translator: &Translator, mut last: Collisions) -> Collisions {
    let pairs = translator.report.pairs();
    let touching = pairs.iter().filter_map(|pair| match pair.verdict {
        Verdict::Colliding => translator.collision(pair),
        Verdict::Separate => None,
        Verdict::Untested => {
            (last.touching).remove(&pair_key(translator.colliders(pair.a, pair.b)?))
        }
    });
    let bodies = translator.stage.members.values().map(|member| &member.body);
    Collisions {
        posed_at: None,
        tested: (bodies.filter(|body| body.is_whole).map(|body| body.entity)).collect(),
        touching: touching.map(|one| (pair_key(one.colliders), one)).collect(),
        near: Vec::from_iter(pairs.iter().filter_map(|pair| translator.near(pair))),
    }
}
