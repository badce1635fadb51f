//! Pairs whose answers follow from their geometry.

use std::f32::consts::FRAC_PI_4;

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};
use occlide::{ActorId, Pair, Report};

use super::fixture::Shape::{Ball, BentArm, Cube, HoledCube, LongArm, Ring};
use super::fixture::{Fixture, Mode, TestActor};
use super::results::{SelfTestResults, expect, expect_that, verdict_if};

const ORIGIN: [f64; 3] = [0.0; 3];
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
enum Truth {
    Apart,
    /// Apart, but with one around the other, which `basic` is known to take for a collision.
    Entangled,
    Crossing,
    /// The second lies inside the first.
    Inside,
}

fn cases() -> [(&'static str, Truth, [TestActor; 2]); 14] {
    use Truth::{Apart, Crossing, Entangled, Inside};
    let along_diagonal = |distance: f64| (DVec3::ONE.normalize() * distance).to_array();
    let on_edge = |body: TestActor| body.turned(Quat::from_rotation_z(FRAC_PI_4));
    let (ball, cube, arm) = (Ball.at(ORIGIN), Cube.at(ORIGIN), BentArm.at(ORIGIN));
    let far = |x: f64| [1e6 + x, x, -1e6];
    [
        (
            "balls that overlap",
            Crossing,
            [ball, Ball.at(along_diagonal(0.95))],
        ),
        (
            "balls that just miss",
            Apart,
            [ball, Ball.at(along_diagonal(1.03))],
        ),
        (
            "an edge in a face",
            Crossing,
            [cube, on_edge(Cube.at([1.15, 0.1, 0.2]))],
        ),
        (
            "an edge short of a face",
            Apart,
            [cube, on_edge(Cube.at([0.9, 0.9, 0.2]))],
        ),
        (
            "a mirrored ball in a cube's face",
            Crossing,
            [cube, Ball.at([0.9, 0.0, 0.0]).scaled(-1.0)],
        ),
        (
            "far balls that overlap",
            Crossing,
            [Ball.at(far(0.0)), Ball.at(far(0.67))],
        ),
        (
            "far balls that just miss",
            Apart,
            [Ball.at(far(0.0)), Ball.at(far(0.73))],
        ),
        (
            "a ball within a ring",
            Entangled,
            [Ring.at(ORIGIN), ball.scaled(0.6)],
        ),
        (
            "a ball too large for a ring",
            Crossing,
            [Ring.at(ORIGIN), ball.scaled(0.9)],
        ),
        (
            "a cube in the crook of an arm",
            Apart,
            [arm, Cube.at([0.3, 0.7, 0.0])],
        ),
        (
            "a cube on a bent arm",
            Crossing,
            [arm, Cube.at([1.0, 1.3, 0.0])],
        ),
        (
            "a cube that a morph reaches",
            Crossing,
            [LongArm.at(ORIGIN), Cube.at([1.0, 1.8, 0.0])],
        ),
        (
            "a ball inside a cube",
            Inside,
            [cube, Ball.at([0.1, 0.0, 0.1]).scaled(0.4)],
        ),
        (
            "a ball inside a cube with a hole",
            Inside,
            [HoledCube.at(ORIGIN), ball.scaled(0.4)],
        ),
    ]
}

pub fn check(fixture: &mut Fixture, results: &mut SelfTestResults) -> Result<()> {
    for mode in Mode::OF_VERDICTS {
        for (name, truth, bodies) in cases() {
            if (truth, mode) != (Truth::Entangled, Mode::Basic) {
                let actors = fixture.set(mode, &bodies)?;
                let outcome = judge(&fixture.world.test()?, [actors[0], actors[1]], mode, truth);
                results.add_check(mode, name, outcome);
            }
        }
    }
    // The cube's underside cuts the forearm at a height of 0.8, and nothing else.
    fixture.set(Mode::Exact, &[BentArm.at(ORIGIN), Cube.at([1.2, 1.3, 0.1])])?;
    let outcome = judge_contact(fixture.world.test()?.pairs());
    results.add_check(Mode::Exact, "a contact's bones, point and normal", outcome);
    Ok(())
}

fn judge(report: &Report, [a, b]: [ActorId; 2], mode: Mode, truth: Truth) -> Result<(), String> {
    let (is_inside, crosses) = (truth == Truth::Inside, truth == Truth::Crossing);
    let collides = crosses || (is_inside && mode != Mode::YesOrNo);
    expect("the verdict", report.verdict(a, b), verdict_if(collides))?;
    if let (Mode::Exact, Some(pair)) = (mode, report.pair(a, b)) {
        let is_contained = pair.contained == Some(pair.b);
        expect("whether it is inside", is_contained, is_inside)?;
        let has_contacts = !pair.contacts.is_empty();
        expect("whether it has contacts", has_contacts, crosses)?;
    }
    Ok(())
}

fn judge_contact(pairs: &[Pair]) -> Result<(), String> {
    let contacts: Vec<_> = pairs.iter().flat_map(|pair| &pair.contacts).collect();
    let bones = contacts
        .iter()
        .map(|contact| [contact.bone_a.name(), contact.bone_b.name()]);
    expect(
        "the list of bones",
        bones.collect(),
        vec![["forearm", "cube"]],
    )?;
    let (point, normal) = (contacts[0].point, contacts[0].normal);
    let from_axis = (DVec3::from(point) - DVec3::new(1.0, 0.8, 0.0)).abs();
    let is_on_both = from_axis.y < TOLERANCE && (from_axis.max_element() - 0.1).abs() < TOLERANCE;
    expect_that(&format!("{point:?} is on both surfaces"), is_on_both)?;
    let is_down = Vec3::from(normal).abs_diff_eq(Vec3::NEG_Y, TOLERANCE as f32);
    expect_that(&format!("{normal:?} points down"), is_down)
}
