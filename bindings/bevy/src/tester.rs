//! Answers one snapshot with an occlide world.

use std::mem::take;

use bevy::math::DVec3;
use bevy::prelude::*;
use occlide::{Error, Pair, Report, Verdict, World};

use crate::answers::{CastAnswered, CastResult, CollisionBegan, CollisionEnded, Fault};
use crate::cast::Asked;
use crate::collisions::{Collisions, pair_key};
use crate::separation::{Question, SeparationAnswered};
use crate::snapshot::{Snapshot, Test};
use crate::stage::Stage;
use crate::trail::{Trail, tips_of};
use crate::translate::Translator;

/// The answer to one snapshot.
#[derive(Default)]
pub(crate) struct Findings {
    pub had_poses: bool,
    pub had_test: bool,
    /// There are none if the test failed, which ends no collision.
    pub collisions: Option<Collisions>,
    pub ended: Vec<CollisionEnded>,
    pub began: Vec<CollisionBegan>,
    pub casts: Vec<CastAnswered>,
    pub standing_casts: Vec<CastAnswered>,
    pub separations: Vec<SeparationAnswered>,
    pub faults: Vec<Fault>,
}

impl Findings {
    pub fn untested(snapshot: &Snapshot) -> Self {
        let untested = |asked: &Asked| CastAnswered::untested(asked.id);
        let test = snapshot.test.iter();
        Self {
            had_poses: snapshot.bodies.is_some(),
            had_test: snapshot.test.is_some(),
            casts: snapshot.casts.iter().map(untested).collect(),
            standing_casts: (test
                .clone()
                .flat_map(|test| &test.standing_casts)
                .map(untested))
            .collect(),
            separations: Vec::from_iter(
                (test.flat_map(|test| &test.separations)).map(|question| question.answered(None)),
            ),
            ..default()
        }
    }
}

/// Each with its collider, if it is one collider's.
pub(crate) type Errors = Vec<(Option<Entity>, Error)>;

pub(crate) struct Tester {
    world: World,
    stage: Stage,
    last: Collisions,
}

impl Tester {
    pub fn new(world: World) -> Self {
        Self {
            world,
            stage: Stage::default(),
            last: Collisions::default(),
        }
    }

    pub fn answer(&mut self, snapshot: Snapshot, errors: &mut Errors) -> Findings {
        let mut findings = Findings::untested(&snapshot);
        let Some(bodies) = snapshot.bodies else {
            return findings;
        };
        let refused = self.stage.set(&mut self.world, bodies);
        errors.extend(refused.into_iter().map(|(one, error)| (Some(one), error)));
        self.stage.is_between_tests = snapshot.test.is_none();
        let answered = match snapshot.test {
            Some(test) => self.answer_test(&snapshot.casts, &test, &mut findings, errors),
            None => self.answer_casts(&snapshot.casts, &mut findings, errors),
        };
        errors.extend(answered.err().map(|error| (None, error)));
        self.world.clear_probes();
        findings
    }

    fn answer_casts(
        &mut self,
        casts: &[Asked],
        findings: &mut Findings,
        errors: &mut Errors,
    ) -> occlide::Result<()> {
        // They spare different actors, and must still share one wait. So each lists all that it meets.
        let mut probes = Vec::new();
        let places = Vec::from_iter(casts.iter().map(|asked| {
            // One bad cast must not cost the others their answers.
            let checked = self.world.cast(&[asked.cast.0]);
            let checked = checked.map_err(|error| errors.push((None, error)));
            let place = checked.ok().map(|_| probes.len());
            probes.extend(place.map(|_| asked.cast.0.through()));
            place
        }));
        let report = self.world.cast_now(&probes, &[])?;
        note_gaps(&report, errors);
        for ((answer, asked), place) in findings.casts.iter_mut().zip(casts).zip(places) {
            *answer = self.translator(&report).cast(asked.id, place);
            let spared = self.stage.colliders_under(&asked.spared);
            answer.along.retain(|hit| !spared.contains(&hit.collider));
            if answer.result != CastResult::Untested {
                answer.result =
                    (answer.along.first().copied()).map_or(CastResult::Miss, CastResult::Hit);
            }
            if !asked.cast.0.passes_through {
                answer.along.clear();
            }
        }
        Ok(())
    }

    fn answer_test(
        &mut self,
        casts: &[Asked],
        test: &Test,
        findings: &mut Findings,
        errors: &mut Errors,
    ) -> occlide::Result<()> {
        let all = casts.iter().chain(&test.standing_casts);
        let probes = Vec::from_iter(all.map(|asked| self.cast(asked, errors)));
        let report = self.test(errors)?;
        note_gaps(&report, errors);

        let (last, translator) = (take(&mut self.last), self.translator(&report));
        let answers = findings
            .casts
            .iter_mut()
            .chain(&mut findings.standing_casts);
        for (answer, probe) in answers.zip(probes) {
            *answer = translator.cast(answer.id, probe);
        }
        let [began, ended] = translator.changes();
        self.last = collisions(&translator, last);
        self.last.posed_at = Some(test.posed_at);
        if test.wants_trails {
            self.last.trails = self.trails();
        }
        let began = began.iter().filter_map(|pair| self.last.touching.get(pair));
        findings.began = began.cloned().map(CollisionBegan).collect();
        findings.ended =
            Vec::from_iter(ended.iter().map(|&colliders| CollisionEnded { colliders }));
        findings.collisions = Some(self.last.clone());

        for (answer, question) in findings.separations.iter_mut().zip(&test.separations) {
            answer.step = self.separation(question, errors);
        }
        Ok(())
    }

    fn translator<'a>(&'a self, report: &'a Report) -> Translator<'a> {
        Translator {
            report,
            stage: &self.stage,
        }
    }

    fn cast(&mut self, asked: &Asked, errors: &mut Errors) -> Option<usize> {
        let spared = self.stage.colliders_under(&asked.spared);
        let spared = Vec::from_iter(
            spared
                .iter()
                .filter_map(|one| Some(self.stage.members.get(one)?.actor)),
        );
        let index = self.world.cast_sparing(&[asked.cast.0], &spared);
        index.map_err(|error| errors.push((None, error))).ok()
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

    fn separation(&mut self, question: &Question, errors: &mut Errors) -> Option<Vec3> {
        let actor_of = |collider: &Entity| {
            let member = self.stage.members.get(collider)?;
            member.body.is_whole.then_some(member.actor)
        };
        let others: Option<Vec<_>> = question.others.iter().map(actor_of).collect();
        let found = (self.world).separation(actor_of(&question.collider)?, &others?, question.axes);
        let step = found.map_err(|error| errors.push((None, error))).ok()??;
        Some(DVec3::from(step).as_vec3())
    }

    fn trails(&mut self) -> Vec<Trail> {
        let swept = (self.stage.members.values()).filter(|member| member.body.collider.swept);
        Vec::from_iter(swept.filter_map(|member| {
            let built = member.body.rig.built()?;
            let tips = built.tips.get_or_init(|| tips_of(&built.model));
            Trail::of(&mut self.world, member.actor, tips)
        }))
    }
}

fn note_gaps(report: &Report, errors: &mut Errors) {
    if !report.is_complete() {
        let cause = "some pairs or casts are untested: their work does not fit the device";
        errors.push((None, Error::Vulkan(cause.into())));
    }
}

fn collisions(translator: &Translator, mut last: Collisions) -> Collisions {
    let (report, mut found) = (translator.report, Collisions::default());
    for pair in report.pairs() {
        let collision = match pair.verdict {
            Verdict::Colliding => translator.collision(pair),
            Verdict::Separate => None,
            Verdict::Untested => (translator.colliders(pair.a, pair.b))
                .and_then(|colliders| last.touching.remove(&pair_key(colliders))),
        };
        found.near.extend(translator.near(pair));
        let Some(collision) = collision else { continue };
        let [one, other] = collision.colliders;
        found.partners.entry(one).or_default().push(other);
        if one != other {
            found.partners.entry(other).or_default().push(one);
        }
        found.touching.insert(pair_key([one, other]), collision);
    }
    for (&entity, member) in &translator.stage.members {
        found.tested.extend(member.body.is_whole.then_some(entity));
        (found.transforms).extend(member.body.transform().map(|place| (entity, place)));
        let collides = |pair: &&Pair| pair.verdict == Verdict::Colliding;
        let own = report.part_pairs(member.actor).iter().filter(collides);
        let own = Vec::from_iter(own.filter_map(|pair| translator.collision(pair)));
        if !own.is_empty() {
            found.within.insert(entity, own);
        }
    }
    found
}
