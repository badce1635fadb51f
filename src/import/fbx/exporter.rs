//! The program that wrote a file. Where the format leaves something open, each has its own reading.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exporter {
    Maya,
    /// 3ds Max, MotionBuilder or Blender.
    OtherKnown,
    Unknown,
}

impl Exporter {
    pub fn of(scene: &ufbx::Scene) -> Self {
        let metadata = &scene.metadata;
        let name: &str = match &*metadata.latest_application.name {
            "" => &metadata.original_application.name,
            name => name,
        };
        let is_named =
            |exporter: &str| name.contains(exporter) || metadata.creator.contains(exporter);
        if name.contains("Maya") {
            Self::Maya
        } else if ["3ds Max", "MotionBuilder", "Blender"]
            .into_iter()
            .any(is_named)
        {
            Self::OtherKnown
        } else {
            Self::Unknown
        }
    }
}
