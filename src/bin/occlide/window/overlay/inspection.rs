//! What one view's depth images say about each pixel.

use occlide::unstable::DepthImages;
use occlide::{Method, QueryCounts, Settings, Views};

/// One view of one pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InspectedView {
    /// Indices of the scene's actors, the lower first.
    pub pair: [usize; 2],
    pub view: usize,
}

/// What each of a method's views is called, in the order of its queries.
pub fn view_names(settings: &Settings) -> &'static [&'static str] {
    match (settings.method, settings.views) {
        (Method::Basic, Views::Camera) => &["camera"],
        (Method::Basic, Views::Z) => &["Z"],
        (Method::Basic | Method::Fitted, _) => &["X", "Y", "Z"],
        _ => &[],
    }
}

/// The depth images of one frame, with that frame's queries.
#[derive(Debug, PartialEq)]
pub struct Inspection {
    pub inspected: InspectedView,
    pub images: DepthImages,
    pub queries: QueryCounts,
    /// Whether B→A counts only where A→B passed.
    pub has_stencil: bool,
}

/// A solid's front and back along one pixel. An open mesh may lack either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub front: Option<f32>,
    pub back: Option<f32>,
}

impl Interval {
    /// Its ends, unless the solid does not cover the pixel.
    pub fn span(self) -> Option<[f32; 2]> {
        Some([self.front.or(self.back)?, self.back.or(self.front)?])
    }
}

impl Inspection {
    pub fn pixel_count(&self) -> usize {
        self.images.front[0].len()
    }

    /// A's interval, then B's.
    pub fn intervals(&self, pixel: usize) -> [Interval; 2] {
        [0, 1].map(|solid| Interval {
            front: Some(self.images.front[solid][pixel]).filter(|&depth| depth < 1.0),
            back: Some(self.images.back[solid][pixel]).filter(|&depth| depth > 0.0),
        })
    }

    /// Whether the pixel passes A→B, and whether it passes B→A.
    pub fn passes(&self, pixel: usize) -> [bool; 2] {
        let [a, b] = self.intervals(pixel);
        let is_behind =
            |back: Option<f32>, front| back.zip(front).is_some_and(|(back, front)| back >= front);
        let a_to_b = is_behind(b.back, a.front);
        [
            a_to_b,
            is_behind(a.back, b.front) && (a_to_b || !self.has_stencil),
        ]
    }
}

/// Which of the nine cases two intervals are, as `docs/technique.md` numbers and names them.
pub fn case([a, b]: [Interval; 2]) -> &'static str {
    let ([a_front, a_back], [b_front, b_back]) = match (a.span(), b.span()) {
        (None, None) => return "1. Neither",
        (Some(_), None) => return "2. Only A",
        (None, Some(_)) => return "3. Only B",
        (Some(a), Some(b)) => (a, b),
    };
    match (a_front < b_front, a_back < b_back) {
        _ if a_back < b_front => "4. A before B",
        _ if b_back < a_front => "5. B before A",
        (true, true) => "6. A reaches into B",
        (false, false) => "7. B reaches into A",
        (false, true) => "8. A inside B",
        (true, false) => "9. B inside A",
    }
}

#[cfg(test)]
mod tests {
    use super::{Interval, case};

    #[test]
    fn the_nine_cases_have_the_manual_s_names() {
        let diagram = include_str!("../../../../../docs/diagrams/nine-cases.svg");
        let solid = |front, back| Interval {
            front: Some(front),
            back: Some(back),
        };
        let none = Interval {
            front: None,
            back: None,
        };
        let (near, far) = (solid(0.1, 0.4), solid(0.6, 0.9));
        let (middle, deep) = (solid(0.3, 0.7), solid(0.2, 0.8));
        let cases = [
            [none, none],
            [near, none],
            [none, near],
            [near, far],
            [far, near],
            [near, middle],
            [middle, near],
            [middle, deep],
            [deep, middle],
        ];
        for (number, intervals) in (1..).zip(cases) {
            let name = case(intervals);
            assert!(
                name.starts_with(&format!("{number}. ")),
                "{name} for case {number}"
            );
            assert!(diagram.contains(name), "the diagram has no {name}");
        }
    }
}
