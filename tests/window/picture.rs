//! Finding things on the screen by their colour.

use std::ops::Range;
use std::path::Path;

use image::RgbImage;

pub type Point = [i32; 2];
pub type Area = [Range<u32>; 2];
pub type Colour = fn([i32; 3]) -> bool;

/// The part of the screen that shows the scene, whichever panels are open.
pub const SCENE: Area = [270..880, 175..590];

pub const GLOW: Colour = |[red, green, blue]| red > 170 && red > 2 * green - 30 && red > 2 * blue;
/// The first actor of a scene, if it has no material.
pub const BLUE: Colour = |[red, green, blue]| blue > 100 && blue > red + 55 && blue > green + 25;
/// The second.
pub const YELLOW: Colour =
    |[red, green, blue]| red > 100 && green > blue + 30 && 4 * green > 3 * red;

/// Where surfaces cross, in plain view.
pub const CROSSING: Colour = |colour| is_about(colour, [90, 255, 235]);
/// The stripes on a clash's second part.
pub const STRIPES: Colour = |[red, green, blue]| red > 190 && green < 115 && blue > 140;
/// The banner's words, and the timeline's marks, while something collides.
pub const COLLIDING: Colour = |colour| is_about(colour, [255, 138, 92]);

/// The panels' colours pass through sRGB and back, which may round them.
pub fn is_about(colour: [i32; 3], wanted: [i32; 3]) -> bool {
    (0..3).all(|channel| colour[channel].abs_diff(wanted[channel]) <= 2)
}

pub struct Picture(pub RgbImage);

impl Picture {
    /// Reads the screen that Xvfb keeps in a file.
    pub fn from_xwd(bytes: &[u8]) -> Self {
        let field = |index: usize| u32::from_be_bytes(bytes[4 * index..][..4].try_into().unwrap());
        let start = field(0) + 12 * field(19);
        let row_bytes = field(12);
        Self(RgbImage::from_fn(field(4), field(5), |x, y| {
            let pixel = &bytes[(start + y * row_bytes + 4 * x) as usize..];
            [pixel[2], pixel[1], pixel[0]].into()
        }))
    }

    pub fn open(path: &Path) -> Self {
        Self(image::open(path).unwrap().into_rgb8())
    }

    pub fn whole(&self) -> Area {
        [0..self.0.width(), 0..self.0.height()]
    }

    pub fn find(&self, colour: Colour, [columns, rows]: Area) -> Vec<Point> {
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let found = pixels.filter(|&(x, y)| colour(self.0[(x, y)].0.map(i32::from)));
        found.map(|(x, y)| [x as i32, y as i32]).collect()
    }

    /// How many of the scene's pixels have a colour.
    pub fn count(&self, colour: Colour) -> usize {
        self.find(colour, SCENE).len()
    }

    /// The middle of the scene's pixels of a colour, if there are enough for a solid.
    pub fn solid(&self, colour: Colour) -> Option<Point> {
        let found = self.find(colour, SCENE);
        let mean =
            |axis: usize| found.iter().map(|point| point[axis]).sum::<i32>() / found.len() as i32;
        (found.len() > 1000).then(|| [0, 1].map(mean))
    }
}
