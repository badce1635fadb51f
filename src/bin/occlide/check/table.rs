//! What the test of one scene found, in tables for people.

use anyhow::Result;
use occlide::scene::answer::{Answer, Collision, Hit, Touch};

use crate::terminal::{self, count, vector};

pub fn print(answer: &Answer, heading: &str) -> Result<()> {
    let mut found = count(answer.collisions.len(), "collision", "collisions");
    if let Some(near) = &answer.near {
        found += &format!(", {}", count(near.len(), "near pair", "near pairs"));
    }
    if !answer.untested.is_empty() {
        found += &format!(", {} untested", answer.untested.len());
    }
    terminal::print(format!("{heading}{found} ({})", answer.method))?;

    let untested = (answer.untested.iter()).map(|pair| row(&pair.a, &pair.b, "untested", None));
    terminal::print_table(
        ["A", "B", "Result", "Bone of A", "Bone of B", "Point"],
        answer
            .collisions
            .iter()
            .flat_map(collision_rows)
            .chain(untested),
    )?;
    terminal::print_table(
        ["A", "B", ">Depth", "Deepest", "Push B along"],
        answer.collisions.iter().filter_map(depth_row),
    )?;
    terminal::print_table(
        ["A", "B", ">Volume"],
        answer.collisions.iter().filter_map(volume_row),
    )?;
    terminal::print_table(
        ["A", "B", ">Separation", "Move B by"],
        answer.collisions.iter().filter_map(separation_row),
    )?;
    let near = answer.near.iter().flatten().map(|near| {
        [
            near.a.clone(),
            near.b.clone(),
            format!("{:.4}", near.distance),
            near.sides.bone_a.clone(),
            near.sides.bone_b.clone(),
            vector(near.point_a),
            vector(near.point_b),
        ]
    });
    terminal::print_table(
        [
            "A",
            "B",
            ">Distance",
            "Bone of A",
            "Bone of B",
            "Point on A",
            "Point on B",
        ],
        near,
    )?;
    terminal::print_table(
        [
            ">Probe",
            "Actor",
            "Bone",
            ">Distance",
            "Point",
            "Mesh",
            ">Triangle",
        ],
        answer.hits.iter().enumerate().flat_map(probe_rows),
    )
}

fn row(a: &str, b: &str, result: &str, touch: Option<&Touch>) -> [String; 6] {
    let [bone_a, bone_b, point] = touch.map_or_else(Default::default, |touch| {
        [
            touch.sides.bone_a.clone(),
            touch.sides.bone_b.clone(),
            vector(touch.point),
        ]
    });
    [a.into(), b.into(), result.into(), bone_a, bone_b, point]
}

fn collision_rows(collision: &Collision) -> Vec<[String; 6]> {
    let row = |result: &str, touch| row(&collision.a, &collision.b, result, touch);
    let impact = collision.impact.iter().flatten();
    let mut rows = Vec::from_iter(impact.map(|one| {
        row(
            &format!("first touch at {:.4}", one.fraction),
            Some(&one.touch),
        )
    }));
    rows.extend((collision.contained.iter()).map(|inner| row(&format!("{inner} is inside"), None)));
    rows.extend(
        collision
            .contacts
            .iter()
            .map(|contact| row("crossing", Some(contact))),
    );
    if rows.is_empty() {
        rows.push(row("colliding", None));
    }
    rows
}

fn depth_row(collision: &Collision) -> Option<[String; 5]> {
    let found = collision.depth.as_ref()?;
    Some([
        collision.a.clone(),
        collision.b.clone(),
        found
            .depth
            .map_or("none".into(), |depth| format!("{depth:.4}")),
        found.deepest.map(vector).unwrap_or_default(),
        found.push.map(vector).unwrap_or_default(),
    ])
}

fn volume_row(collision: &Collision) -> Option<[String; 3]> {
    // A volume is a length cubed, so no fixed number of places suits both a fingertip and a room.
    let digits = |volume: f64| match volume {
        0.0 | 0.01.. => format!("{volume:.4}"),
        _ => format!("{volume:.2e}"),
    };
    let volume = collision.volume?.map_or("none".into(), digits);
    Some([collision.a.clone(), collision.b.clone(), volume])
}

fn separation_row(collision: &Collision) -> Option<[String; 4]> {
    let found = collision.separation?;
    let length = |[x, y, z]: [f64; 3]| format!("{:.4}", x.hypot(y).hypot(z));
    Some([
        collision.a.clone(),
        collision.b.clone(),
        found.map_or("none".into(), length),
        found.map(vector).unwrap_or_default(),
    ])
}

fn probe_rows((index, first): (usize, &Option<Hit>)) -> Vec<[String; 7]> {
    let Some(first) = first else {
        return vec![[&index.to_string(), "(no hit)", "", "", "", "", ""].map(String::from)];
    };
    let row = |hit: &Hit| {
        [
            index.to_string(),
            hit.actor.clone(),
            hit.bone.clone(),
            format!("{:.3}", hit.distance),
            vector(hit.point),
            hit.spot.mesh.clone(),
            hit.spot.triangle.to_string(),
        ]
    };
    [first]
        .into_iter()
        .chain(first.along.iter().skip(1))
        .map(row)
        .collect()
}
