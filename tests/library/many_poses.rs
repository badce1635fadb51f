//! `World::test_poses` gives what a loop of `test` does, in fewer submissions.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::Mat4;
use occlide::unstable::ListKind;
use occlide::{
    ActorId, Actors, Error, Event, Measures, Method, Pair, Part, PartPair, Probe, Report,
};

use crate::support::answers::by_bones;
use crate::support::encounters::CREATURES;
use crate::support::figure::Body;
use crate::support::random::Random;
use crate::support::stage::Stage;

const POSES: usize = 60;

/// Three creatures, and where each is in each pose. Now and then all are far apart.
struct Play {
    actors: [ActorId; 3],
    poses: Vec<[Body; 3]>,
}

impl Play {
    fn new(stage: &mut Stage) -> Self {
        let random = &mut Rng::with_seed(24);
        let poses = Vec::from_iter((0..POSES).map(|pose| {
            let spread = if pose % 7 == 3 { 50.0 } else { 0.9 };
            [1, 2, 3]
                .map(|figure| Body::random(&CREATURES[figure], random).at(random.point(spread)))
        }));
        let actors = poses[0].each_ref().map(|body| stage.add(body));
        Self { actors, poses }
    }

    fn pose(&self, actors: &mut Actors, pose: usize) -> Result<(), Error> {
        for (&actor, body) in self.actors.iter().zip(&self.poses[pose]) {
            actors.set_joints(
                actor,
                &Vec::from_iter(body.joints.iter().map(Mat4::to_cols_array)),
            )?;
            actors.set_transform(actor, body.transform())?;
            actors.set_user_data(actor, pose as u64)?;
        }
        Ok(())
    }

    /// Checks that both ways give the same reports, and gives those of the poses at once.
    fn compare(
        &self,
        stage: &mut Stage,
        ask: impl Fn(&mut Actors, usize) -> Result<(), Error>,
    ) -> Vec<Report> {
        let pose =
            |actors: &mut Actors, pose| self.pose(actors, pose).and_then(|()| ask(actors, pose));
        // Either way starts from the collisions of the last pose.
        pose(stage, POSES - 1).unwrap();
        stage.answer();
        let mut together = Vec::new();
        let receive = |index, report| {
            assert_eq!(index, together.len());
            together.push(report);
            Ok(())
        };
        stage.test_poses(POSES, pose, receive).unwrap();
        assert_eq!(together.len(), POSES);
        for (index, report) in together.iter().enumerate() {
            pose(stage, index).unwrap();
            assert_same(report, &stage.answer(), index);
            assert_eq!(report.user_data(self.actors[0]), Some(index as u64));
        }
        together
    }
}

fn assert_same(one: &Report, other: &Report, pose: usize) {
    let events = |report: &Report| {
        Vec::from_iter(report.events().iter().map(|event| match *event {
            Event::Began { a, b, .. } => (true, a, b),
            Event::Ended { a, b, .. } => (false, a, b),
            _ => unreachable!(),
        }))
    };
    assert_eq!(
        by_bones(one.pairs()),
        by_bones(other.pairs()),
        "pose {pose}"
    );
    assert_eq!(events(one), events(other), "pose {pose}");
    assert_eq!(one.crossings(), other.crossings(), "pose {pose}");
    assert_eq!(one.probes(), other.probes(), "pose {pose}");
    for probe in 0..one.probes().len() {
        assert_eq!(
            one.hits_along(probe),
            other.hits_along(probe),
            "pose {pose}"
        );
    }
    assert_eq!(
        one.signed_distances(0),
        other.signed_distances(0),
        "pose {pose}"
    );
    for actor in one.pairs().iter().map(|pair| pair.a) {
        assert_eq!(
            by_bones(one.part_pairs(actor)),
            by_bones(other.part_pairs(actor)),
            "pose {pose}"
        );
    }
}

fn count_pairs(reports: &[Report], has: impl Fn(&&Pair) -> bool) -> usize {
    reports.iter().flat_map(Report::pairs).filter(has).count()
}

#[test]
fn poses_share_submissions_and_meet_only_within_themselves() {
    for method in [Method::Exact, Method::Fitted] {
        let mut stage = Stage::new(method);
        stage.settings_mut().resolution = Some(32);
        let reports = Play::new(&mut stage).compare(&mut stage, |_, _| Ok(()));
        assert!(reports.iter().flat_map(Report::collisions).count() > POSES / 2);
        assert!(reports.iter().any(|report| report.pairs().is_empty()));
        assert!(BTreeSet::from_iter(reports.iter().map(Report::frame)).len() <= POSES / 10);
    }
}

#[test]
fn each_pose_has_its_own_probes_points_and_distances() {
    let mut stage = Stage::new(Method::Exact);
    let play = Play::new(&mut stage);
    stage
        .set_measures(play.actors[0], Measures::default().with_margin(0.4))
        .unwrap();
    let reports = play.compare(&mut stage, |actors, pose| {
        let [from, to] = [0, 1].map(|side| play.poses[pose][side].position.into());
        let probes = [
            Probe::ray(from, to).through(),
            Probe::sphere(to, [9.0; 3], 0.1),
        ];
        actors.cast(&probes[..pose % 3])?;
        actors
            .ask_signed_distances(play.actors[1], &[from, to])
            .map(drop)
    });
    assert!(count_pairs(&reports, |pair| pair.near.is_some()) > 5);
    assert!(
        reports
            .iter()
            .filter(|report| !report.hits_along(0).is_empty())
            .count()
            > 10
    );
}

#[test]
fn each_pose_has_its_own_sweep() {
    let mut stage = Stage::new(Method::Exact);
    let play = Play::new(&mut stage);
    let reports = play.compare(&mut stage, |actors, pose| {
        let place = play.poses[pose][0].position;
        actors.set_position(play.actors[0], (place + 1.5).into())?;
        actors.start_motion(play.actors[0])?;
        actors.set_position(play.actors[0], place.into())
    });
    assert!(count_pairs(&reports, |pair| pair.impact.is_some()) > 10);
}

#[test]
fn each_pose_has_its_own_crossings_and_nearest_points_within_one_actor() {
    let mut stage = Stage::new(Method::Exact);
    let play = Play::new(&mut stage);
    (
        stage.settings_mut().self_collision,
        stage.settings_mut().crossings,
    ) = (true, true);
    let (actor, model) = (play.actors[1], &CREATURES[2].model);
    let [a, b] = [[1, 2], [7, 8]].map(|bones| Part::of_bones(model, &bones).unwrap());
    stage
        .set_part_pairs(actor, &[PartPair::new(&a, &b).unwrap()])
        .unwrap();
    stage
        .set_measures(actor, Measures::default().with_margin(5.0))
        .unwrap();
    let reports = play.compare(&mut stage, |_, _| Ok(()));
    let of_parts = reports.iter().flat_map(|report| report.part_pairs(actor));
    assert!(of_parts.filter(|pair| pair.near.is_some()).count() > 10);
    assert!(
        reports
            .iter()
            .flat_map(Report::crossings)
            .any(|one| one.actors == [actor; 2])
    );
}

#[test]
fn poses_that_overflow_a_list_are_tested_again_and_posed_once() {
    let mut stage = Stage::new(Method::Exact);
    let play = Play::new(&mut stage);
    stage.diagnostics().first_capacity = Some((ListKind::Crossings, 2));
    let (mut posed, mut reports) = (Vec::new(), Vec::new());
    let pose = |actors: &mut Actors, pose| {
        posed.push(pose);
        play.pose(actors, pose)
    };
    let receive = |_, report| {
        reports.push(report);
        Ok(())
    };
    stage.test_poses(POSES, pose, receive).unwrap();
    assert_eq!(posed, Vec::from_iter(0..POSES));
    assert!(reports.iter().all(Report::is_complete));
    assert!(reports.iter().any(|report| report.frame() > 0));
    for (index, report) in reports.iter().enumerate() {
        play.pose(&mut stage, index).unwrap();
        let alone = stage.answer();
        assert!(
            report
                .collisions()
                .map(|pair| (pair.a, pair.b))
                .eq(alone.collisions().map(|pair| (pair.a, pair.b)))
        );
    }
}

#[test]
fn an_error_leaves_the_actors_and_their_collisions_as_they_were() {
    let mut stage = Stage::new(Method::Exact);
    let play = Play::new(&mut stage);
    let before = stage.answer();
    let fail_late = |index: usize| match index {
        40 => Err(Error::Invalid("enough".into())),
        _ => Ok(()),
    };
    let pose = |actors: &mut Actors, pose| play.pose(actors, pose);
    let in_pose = stage.test_poses(
        POSES,
        |actors, index| pose(actors, index).and(fail_late(index)),
        |_, _| Ok(()),
    );
    let in_receive = stage.test_poses(POSES, pose, |index, _| fail_late(index));
    assert!(in_pose.is_err() && in_receive.is_err());

    let after = stage.answer();
    assert_eq!(after.events(), []);
    assert_eq!(after.collisions().count(), before.collisions().count());
    assert_eq!(
        stage.transform(play.actors[0]).unwrap(),
        play.poses[0][0].transform()
    );

    stage.submit().unwrap();
    assert!(stage.test_poses(1, pose, |_, _| Ok(())).is_err());
}

#[test]
fn a_frame_with_nothing_to_do_keeps_its_turn() {
    let mut stage = Stage::new(Method::Exact);
    let play = Play::new(&mut stage);
    let colliding = (0..POSES).find(|&pose| {
        play.pose(&mut stage, pose).unwrap();
        stage.answer().collisions().count() > 0
    });
    let frames = [colliding.unwrap(), 3].map(|pose| {
        play.pose(&mut stage, pose).unwrap();
        stage.submit().unwrap().unwrap()
    });
    stage.wait(frames[1]).unwrap();
    let [busy, idle] = frames.map(|_| stage.poll().unwrap().unwrap());
    assert_eq!([busy.frame(), idle.frame()], frames);
    assert!(idle.pairs().is_empty());
    assert_eq!(idle.events().len(), busy.collisions().count());
}
