//! The least moves that meet some constraints, by projected Gauss–Seidel.

use glam::DVec3;

const MOST_ROUNDS: usize = 64;
/// A plane that lies flatter than this to the allowed axes would take a huge move for a small gain, as a floor would
/// from an actor that may only slide. It is the sine of 20°.
const LEAST_SLOPE: f64 = 0.342;

/// The second actor must move this much further along a normal than the first.
pub(super) struct Constraint {
    movers: [Option<usize>; 2],
    /// What lies within the allowed axes of a unit normal.
    normal: DVec3,
    shortfall: f64,
    /// How much of the normal has been given to each mover so far. It never pulls.
    given: f64,
}

impl Constraint {
    pub(super) fn new(movers: [Option<usize>; 2], normal: DVec3, shortfall: f64) -> Option<Self> {
        (normal.length() >= LEAST_SLOPE).then_some(Self {
            movers,
            normal,
            shortfall,
            given: 0.0,
        })
    }

    /// Says whether it changed anything.
    fn project(&mut self, moves: &mut [DVec3]) -> bool {
        let [a, b] = (self.movers).map(|mover| mover.map_or(DVec3::ZERO, |mover| moves[mover]));
        let shares = self.movers.iter().flatten().count() as f64;
        let wanted =
            (self.shortfall - self.normal.dot(b - a)) / (shares * self.normal.length_squared());
        let change = wanted.max(-self.given);
        self.given += change;
        for (mover, sign) in self.movers.into_iter().zip([-1.0, 1.0]) {
            if let Some(mover) = mover {
                moves[mover] += self.normal * (sign * change);
            }
        }
        change.abs() > 1e-9 * self.given
    }
}

pub(super) fn solve(mut constraints: Vec<Constraint>, movers: usize) -> Vec<DVec3> {
    // Where not all can be met, walls and floors have the last word.
    constraints.sort_by_key(|constraint| constraint.movers.contains(&None));
    let mut moves = vec![DVec3::ZERO; movers];
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for constraint in &mut constraints {
            has_changed |= constraint.project(&mut moves);
        }
        if !has_changed {
            break;
        }
    }
    moves
}
