//! The narrow phase of `exact`: one module for each query, with its passes and the reading of its answers.
//! `shaders/query/` has a folder of the same name for each.
//!
//! | Module | Asks | By |
//! |---|---|---|
//! | `intersect` | Do the surfaces cross? | Slab culling, then the separating axis test |
//! | `contact` | Where, and with which bones? | Contact reduction in a hash table |
//! | `contain` | Is one inside the other? | The generalised winding number |
//! | `cast` | What does a ray, a sphere or a capsule hit? | Ray and shape casts |
//! | `distance` | How near are they? | Branch and bound to the closest points |
//! | `signed_distance` | How far is a point from an actor, and is it inside? | A nearest-first walk, and the winding number |
//! | `overlap` | How deep, how much, and which way to push? | The buried surface, branch and bound, and layered depth images |
//! | `sweep` | When do they first touch? | Conservative advancement to the time of impact |

pub(crate) mod cast;
pub(crate) mod coherence;
pub(crate) mod contact;
pub(crate) mod contain;
pub(crate) mod creases;
pub(crate) mod distance;
pub(crate) mod intersect;
pub(crate) mod overlap;
pub(crate) mod results;
pub(crate) mod rounds;
pub(crate) mod signed_distance;
pub(crate) mod sweep;
