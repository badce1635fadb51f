//! What boxes and each method say about the same frame.

use occlide::{Method, Verdict};

/// The methods that are compared. The last is never wrong, and judges the others.
pub const METHODS: [Method; 3] = [Method::Basic, Method::Fitted, Method::Exact];
/// The name of each of a [`Row`]'s verdicts.
pub const COLUMNS: [&str; 4] = ["boxes", "basic", "fitted", "exact"];

/// A method's verdict on each pair whose boxes overlap, sorted by the actors' indices.
pub type Verdicts = Vec<([usize; 2], Verdict)>;

/// A pair whose boxes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub pair: [usize; 2],
    pub verdicts: [Verdict; 4],
}

impl Row {
    pub fn is_wrong(&self, column: usize) -> bool {
        let verdict = self.verdicts[column];
        let truth = self.verdicts[3];
        verdict != truth && verdict != Verdict::Untested && truth != Verdict::Untested
    }
}

#[derive(Debug, Default)]
pub struct Comparison {
    /// Those of the latest frame, with the most wrong verdicts first.
    pub rows: Vec<Row>,
    pub frames: usize,
    /// For each column, the frames in which it was wrong on some pair.
    pub wrong_frames: [usize; 4],
}

impl Comparison {
    /// Takes one frame's verdicts from each of [`METHODS`].
    pub fn add_frame(&mut self, [basic, fitted, exact]: &[Verdicts; 3]) {
        let row = |&(pair, truth): &([usize; 2], Verdict)| {
            let of = |verdicts: &Verdicts| match verdicts.binary_search_by_key(&pair, |one| one.0) {
                Ok(found) => verdicts[found].1,
                Err(_) => Verdict::Separate,
            };
            let verdicts = [Verdict::Colliding, of(basic), of(fitted), truth];
            Row { pair, verdicts }
        };
        self.rows = exact.iter().map(row).collect();
        (self.rows).sort_by_key(|row| (0..4).filter(|&column| !row.is_wrong(column)).count());
        self.frames += 1;
        for (column, count) in self.wrong_frames.iter_mut().enumerate() {
            *count += usize::from(self.rows.iter().any(|row| row.is_wrong(column)));
        }
    }
}
