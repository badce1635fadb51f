//! Collision from depth tests and occlusion queries, as ICS MEDIA published it, and a mended form of it.
//!
//! Seen through one pixel, a solid covers the depths from its front face to its back face. Two such
//! intervals overlap exactly when B's back is behind A's front, and A's back is behind B's front.
//! A depth test asks each question, and an occlusion query says whether any pixel answered yes.
//!
//! `examples/four_passes` has the technique in one file. This folder and `shaders/occlusion/` run it for
//! many pairs at once. Read them in this order:
//!
//! | File | Has |
//! |---|---|
//! | 1. `steps` | The four passes, as one table |
//! | 2. `states` | The pipeline that each row of the table becomes |
//! | 3. `atlas` | The depth image, with a tile for each view of each pair, and its render pass |
//! | 4. `target` | Those, and the pool of queries, made ready for a frame |
//! | 5. `pages` | Which tiles share a render pass |
//! | 6. `tiles` | The draws, with the queries around them |
//! | 7. `queries` | The readback of the queries without a wait, and the verdict |
//! | 8. `basic` | The published method: whole actors, through views that frame them both |
//! | 9. `fitted` | The mended method |
//! | 10. `inspect` | The depth images, for the window to show |

pub(super) mod atlas;
pub(crate) mod basic;
pub(crate) mod fitted;
mod inspect;
mod pages;
pub(crate) mod queries;
mod states;
mod steps;
pub(crate) mod target;
mod tiles;
