//! What a viewer sees of posed actors. Ranking, pictures and masks share it.
//!
//! The GPU decides what shows, in `detect/visibility/`. This module gives it the triangles, and says of a
//! point that shows whether it should.

pub(crate) mod casts;
pub(crate) mod faces;
pub(crate) mod frustum;
pub(crate) mod occluders;
pub(crate) mod opacity;
pub(crate) mod skinned;
