//! Holds the sweep, and a test once a frame, against tests at many instants of each frame.

use occlide::{ActorId, Measures, Report, Result, Verdict};

use crate::arena::{Arena, Bout, Foe};

/// In each frame.
const INSTANTS: u32 = 32;
/// A hit is false if the two are further apart than this throughout its frame.
const CLEAR: f32 = 0.003;

/// Counts of swings.
#[derive(Default)]
struct Score {
    touching: u32,
    missed_once_a_frame: u32,
    /// The sweep said apart in some frame in which an instant touches.
    missed: u32,
    false_hits: u32,
}

pub fn run(swings: u32) -> Result<()> {
    let mut arena = Arena::new()?;
    let targets = [
        ("blade on dragon", Foe::Dragons, arena.dragons[0]),
        ("blade on blade", Foe::Rival, arena.rival.sword),
    ];
    println!("{swings} swings each at 30 Hz, against {INSTANTS} instants in a frame");
    for (name, foe, target) in targets {
        let pair = [arena.hero.sword, target];
        test_only(&mut arena, pair)?;
        for speed in [1.0, 2.0] {
            let mut score = Score::default();
            let (mut seeds, mut counted) = (0.., 0);
            while counted < swings
                && let Some(seed) = seeds.next()
            {
                let bout = Bout::seeded(seed, foe, speed);
                // A swing that starts in touch is no test: anything finds that.
                if !touches(&arena.test_instant(&bout, 0.0)?, pair) {
                    score.add(&mut arena, &bout, pair)?;
                    counted += 1;
                }
            }
            println!(
                "{name} at speed {speed}: {} touch; once a frame misses {}; the sweep misses {}, with {} false hits",
                score.touching, score.missed_once_a_frame, score.missed, score.false_hits
            );
        }
    }
    Ok(())
}

impl Score {
    fn add(&mut self, arena: &mut Arena, bout: &Bout, pair: [ActorId; 2]) -> Result<()> {
        let [mut touched, mut seen_in_a_frame, mut missed, mut is_false] = [false; 4];
        for frame in 1..=bout.frames() {
            let swept = arena.sweep(bout, frame)?;
            let instants = (0..=INSTANTS).map(|step| f64::from(step) / f64::from(INSTANTS));
            let mut any_instant =
                |fractions: Vec<f64>, holds: fn(&Report, [ActorId; 2]) -> bool| {
                    for fraction in fractions {
                        if holds(
                            &arena.test_instant(bout, f64::from(frame - 1) + fraction)?,
                            pair,
                        ) {
                            return Result::Ok(true);
                        }
                    }
                    Ok(false)
                };
            let does_touch = any_instant(instants.clone().collect(), touches)?;
            touched |= does_touch;
            seen_in_a_frame |= any_instant(vec![1.0], touches)?;
            missed |= does_touch && !touches(&swept, pair);
            if touches(&swept, pair) && !does_touch {
                // A blade's tip goes centimetres between two instants, so the sweep's own is tried too.
                let impact = swept
                    .pair(pair[0], pair[1])
                    .and_then(|pair| pair.impact.as_ref());
                let claimed = impact.map(|impact| impact.fraction);
                is_false |= !any_instant(claimed.into_iter().chain(instants).collect(), is_near)?;
            }
        }
        self.touching += u32::from(touched);
        self.missed_once_a_frame += u32::from(touched && !seen_in_a_frame);
        self.missed += u32::from(missed);
        self.false_hits += u32::from(is_false);
        Ok(())
    }
}

/// Spares the many instants every pair but one, and has that one measured.
fn test_only(arena: &mut Arena, pair: [ActorId; 2]) -> Result<()> {
    let (hero, rival, [one, other]) = (arena.hero, arena.rival, arena.dragons);
    for blade in [hero.sword, rival.sword] {
        for actor in [hero.body, rival.body, rival.sword, one, other] {
            arena
                .world
                .set_ignored(blade, actor, [blade, actor] != pair)?;
        }
    }
    arena
        .world
        .set_measures(hero.sword, Measures::default().with_margin(CLEAR))
}

fn touches(report: &Report, [a, b]: [ActorId; 2]) -> bool {
    report.verdict(a, b) == Verdict::Colliding
}

fn is_near(report: &Report, [a, b]: [ActorId; 2]) -> bool {
    touches(report, [a, b]) || report.pair(a, b).is_some_and(|pair| pair.near.is_some())
}
