//! What the tests share: shapes, figures, a world to put them in, and the reference.

pub mod answers;
pub mod encounters;
pub mod figure;
pub mod geometry;
pub mod posed;
pub mod random;
pub mod shape;
pub mod stage;
