//! Where the user is in a review, in terms that outlast a new export: names and times, and no indices.

use occlide::scan::Clash;

#[derive(Clone)]
pub struct Place {
    /// The one that was last gone to, if a row is chosen.
    pub clash: Option<Clash>,
    pub search: String,
    pub shows_folded: bool,
}

impl Place {
    /// Of some indices into a later scan's clashes, that of the same clash, or else of the one most like it.
    pub fn nearest(
        &self,
        clashes: &[Clash],
        indices: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let own = self.clash.as_ref()?;
        indices.min_by_key(|&index| remoteness(own, &clashes[index]))
    }
}

/// The clip counts most, since it is what the window shows. Then come the parts, and then the time.
fn remoteness(own: &Clash, other: &Clash) -> (bool, usize, u32) {
    let is_other_clip = (&own.clip, own.clip_occurrence) != (&other.clip, other.clip_occurrence);
    let [parts, other_parts] = [own, other].map(|clash| {
        let bone = |side: usize| clash.bones.first().map(|bones| &bones[side]);
        [(&clash.a, bone(0)), (&clash.b, bone(1))]
    });
    let missing_parts = parts.iter().filter(|part| !other_parts.contains(part));
    let frames_between = (own.first_frame.max(other.first_frame))
        .saturating_sub(own.last_frame.min(other.last_frame));
    (is_other_clip, missing_parts.count(), frames_between)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn clash(clip: &str, bones: [&str; 2], frame: u32) -> Clash {
        let clash = json!({
            "a": "hero", "b": "hero", "clip": clip, "bones": [bones],
            "first_frame": frame, "last_frame": frame + 2, "start": 0, "end": 0,
        });
        serde_json::from_value(clash).unwrap()
    }

    #[test]
    fn the_nearest_clash_goes_by_clip_then_parts_then_time() {
        let place = Place {
            clash: Some(clash("Walk", ["hand", "hip"], 10)),
            search: String::new(),
            shows_folded: false,
        };
        let ever_nearer = [
            clash("Run", ["hand", "hip"], 10),
            clash("Walk", ["foot", "shin"], 10),
            clash("Walk", ["hand", "thigh"], 10),
            clash("Walk", ["hand", "hip"], 40),
            clash("Walk", ["hip", "hand"], 11),
        ];
        for count in 0..=ever_nearer.len() {
            assert_eq!(place.nearest(&ever_nearer, 0..count), count.checked_sub(1));
        }
    }
}
