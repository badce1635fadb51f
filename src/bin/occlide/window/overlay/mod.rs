//! What is shown over the scene and in the panels, worked out from reports. It knows neither Vulkan nor egui.

mod buried;
mod comparison;
mod filtered;
mod gizmos;
mod hatching;
mod inspection;
mod rules;
mod timeline_marks;
mod timings;
mod trail;

pub use buried::tints;
pub use comparison::{COLUMNS, Comparison, METHODS, Verdicts};
pub use filtered::{FilteredPair, FilteredReport, LabelledContact};
pub use gizmos::Gizmo;
pub use hatching::Hatching;
pub use inspection::{InspectedView, Inspection, case, view_names};
pub use rules::{Rules, SunkParts};
pub use timeline_marks::{Conditions, TimelineMarks};
pub use timings::{KEPT_FRAMES, Series, Timings};
pub use trail::Trail;
