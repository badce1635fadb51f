//! Many poses of the same actors in one frame.
//!
//! Each pose is planned alone, as if it were a frame, so its pairs, probes and motions are its own and
//! the broad phase never sees another pose. It then keeps copies of the actors that the GPU has to look
//! at, under new ids. The plans of several poses are joined into one, in which those copies are
//! separate actors, and that frame's report is split again.

pub(crate) mod join;
pub(crate) mod kept;
pub(crate) mod split;
pub(crate) mod work;
