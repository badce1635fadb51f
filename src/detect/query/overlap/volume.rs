//! The volume of an overlap and its gradient, from layered depth images that are fitted to the buried surface.
//!
//! See `shaders/query/overlap/volume/grids.glsl`.

use std::ops::Range;

use glam::{Mat3, Vec3};

use super::buried::{BatchSurface, has_volume};
use crate::detect::bvh::descent::BatchBvh;
use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::frame::readback::{PastFrame, Readback};
use crate::detect::frame::settings::{DEFAULT_TOLERANCE, Settings};
use crate::detect::resources::arguments::{self, List};
use crate::detect::resources::constants::{
    GRADIENT_SCALE, GRID_TILES, NONE, VOLUME_CELLS, VOLUME_SUM, VOLUME_UNIT, VOLUME_VIEW,
    VOLUME_WORDS, WIDE_SCALE,
};
use crate::detect::resources::kernels::{
    BOUND_OVERLAPS, CULL_WALLS, DESCEND_TILES, FIT_GRIDS, MARK_TILES, RASTERISE_WALLS, START_TILES,
    SUM_AREAS, SUM_GRADIENTS, SUM_LENGTHS, SUM_OPEN_STRETCHES,
};
use crate::detect::resources::lists::ListKind;
use crate::detect::resources::records::VolumeRecord;
use crate::detect::resources::rows::WORD_BYTES;
use crate::model::Model;
use crate::plan::actor::measures::Measures;
use crate::report::Overlap;

const VIEWS: usize = 3;
/// The second is for the pairs through whose overlap too few rays passed in the first.
const ROUNDS: usize = 2;
/// The rays through an overlap at the default tolerance: for its volume alone, and in each view for its gradients.
const RAYS: f32 = 1_536.0;
const RAYS_FOR_GRADIENTS: f32 = 8_192.0;
const MOST_RAYS: f32 = 65_536.0;

/// The views' axes, as columns. No face that lies along the world's axes, or at 45 degrees to them, is seen edge on.
fn axes() -> Mat3 {
    Mat3::from_axis_angle(Vec3::new(0.66, 0.53, 0.43).normalize(), 0.37)
}

/// In each of its views. The error of a grid falls with the 3/4 power of its rays.
fn rays(asked: Measures, settings: &Settings) -> usize {
    let usual = if asked.gradients {
        RAYS_FOR_GRADIENTS
    } else {
        RAYS
    };
    (usual * (DEFAULT_TOLERANCE / settings.tolerance).powf(4.0 / 3.0)).min(MOST_RAYS) as usize
}

fn views(asked: Measures) -> usize {
    if asked.gradients {
        VIEWS
    } else {
        asked.volume.into()
    }
}

pub(crate) fn rays_in_all_views(asked: Measures, settings: &Settings) -> usize {
    views(asked) * rays(asked, settings)
}

/// A frame's sums for the pairs that ask for their volume.
pub(super) struct Volumes {
    arguments: arguments::Volumes,
    /// For each pair that asks and can have a volume.
    records: Vec<Option<VolumeRecord>>,
    /// The words that are read back, and their bytes there.
    first_word: u32,
    bytes: Range<usize>,
}

impl Volumes {
    /// `None` if no pair asks.
    pub(super) fn new(
        program: &mut Program,
        FrameInputs { plan, settings, .. }: FrameInputs,
    ) -> Option<Self> {
        let asking = plan
            .measured
            .iter()
            .filter(|(_, asked)| asked.asks_volume());
        asking.clone().next()?;
        let asking = asking.filter(|&&(pair, _)| has_volume(plan, pair));
        let mut records = vec![None; plan.pairs.len()];
        let first_word = program.zeroed_words(0);
        for &(pair, asked) in asking.clone() {
            let sums_word = program.zeroed_words(VOLUME_WORDS as usize);
            let [a, b] = plan.actors_of(pair).map(|actor| actor.model.vertex_count());
            let gradients_word = match asked.gradients {
                true => program.zeroed_words(2 * VIEWS * a.max(b)),
                false => NONE,
            };
            records[pair] = Some(VolumeRecord {
                sums_word,
                marks_word: NONE,
                gradients_word,
                rays: rays(asked, settings) as u32,
            });
        }
        let bytes = program.read_words(first_word, program.words - first_word as usize);
        for &(pair, asked) in asking {
            if let Some(record) = &mut records[pair] {
                record.marks_word =
                    program.zeroed_words(ROUNDS * views(asked) * GRID_TILES.pow(2) as usize / 32);
            }
        }
        Some(Self {
            arguments: arguments::Volumes {
                records_row: program
                    .upload(records.iter().map(|record| record.unwrap_or_default())),
                axes_row: program
                    .upload([0, 1, 2].map(|axis| axes().col(axis).extend(0.0).to_array())),
                ..Default::default()
            },
            records,
            first_word,
            bytes,
        })
    }

    /// Both actors of each pair that overlaps have been skinned whole.
    pub(super) fn find(&self, program: &mut Program, bvh: &BatchBvh, surface: &BatchSurface) {
        let asking = (bvh.inputs.plan.measured_in(&bvh.tasks).iter())
            .filter(|&&(pair, _)| self.records[pair].is_some());
        let pairs = program.upload_list(asking.clone().map(|&(pair, _)| pair as u32));
        if pairs.capacity == 0 {
            return;
        }
        program.stage("volume");
        program.run(&BOUND_OVERLAPS, self.arguments, surface.clusters);
        let has_gradients = asking.clone().any(|(_, asked)| asked.gradients);
        for round in 0..ROUNDS as u32 {
            let volumes = arguments::Volumes {
                is_second_round: round,
                tiles: program.list(ListKind::Tiles),
                ..self.arguments
            };
            let fragments = cast_rays(program, volumes, bvh, surface, pairs);
            let near_rims = program.refine(&SUM_LENGTHS, volumes, fragments);
            program.run(&SUM_OPEN_STRETCHES, volumes, near_rims);
            if has_gradients {
                program.run(&SUM_GRADIENTS, volumes, fragments);
            }
        }
    }

    pub(super) fn read(
        &self,
        readback: Readback,
        frame: &PastFrame,
        pair: usize,
        asked: Measures,
    ) -> Overlap {
        let models = frame.actors_of(pair as u32).map(|actor| &actor.model);
        let Some(record) = self.records[pair] else {
            let zeros =
                |model: &Model| vec![[0.0; 3]; usize::from(asked.gradients) * model.vertex_count()];
            return Overlap {
                volume: 0.0,
                gradients: models.map(zeros),
            };
        };
        let bytes_of = |word: u32, count: usize| {
            let start = self.bytes.start + (word - self.first_word) as usize * WORD_BYTES;
            start..start + count * WORD_BYTES
        };
        let sums: Vec<u32> = readback.read(&bytes_of(record.sums_word, VOLUME_WORDS as usize));
        let word = |index: u32| sums[index as usize];
        let length = |index: u32| f64::from(f32::from_bits(word(index)));
        let cell_area =
            |view: u32| length(VOLUME_CELLS + 2 * view) * length(VOLUME_CELLS + 2 * view + 1);
        let sum = (f64::from(word(VOLUME_SUM + 1)) + f64::from(word(VOLUME_SUM)) / 2f64.powi(32))
            / f64::from(WIDE_SCALE);

        let units =
            Vec3::from([0, 1, 2].map(|view| (cell_area(view) / f64::from(GRADIENT_SCALE)) as f32));
        let to_world = axes() * Mat3::from_diagonal(units);
        let gradients_of = |side: usize| {
            let bytes = bytes_of(
                record.gradients_word,
                2 * VIEWS * models[side].vertex_count(),
            );
            let in_world =
                |sums: [[i32; VIEWS]; 2]| to_world * Vec3::from(sums[side].map(|sum| sum as f32));
            share_among_twins(
                models[side],
                readback.read(&bytes).into_iter().map(in_world).collect(),
            )
        };
        Overlap {
            volume: sum * length(VOLUME_UNIT) * cell_area(word(VOLUME_VIEW)),
            gradients: if asked.gradients {
                [0, 1].map(gradients_of)
            } else {
                Default::default()
            },
        }
    }
}

/// Fits the pairs' grids, and rasterises both actors into them. It gives the fragments.
fn cast_rays(
    program: &mut Program,
    volumes: arguments::Volumes,
    bvh: &BatchBvh,
    surface: &BatchSurface,
    pairs: List,
) -> List {
    let triangles = program.refine(&SUM_AREAS, volumes, surface.clusters);
    program.run(&FIT_GRIDS, volumes, pairs);
    let marked = program.refine(&MARK_TILES, volumes, triangles);

    let roots = program.refine(&START_TILES, volumes, marked);
    let clusters = (0..bvh.steps).fold(roots, |nodes, _| {
        program.refine(&DESCEND_TILES, volumes, nodes)
    });
    let walls = program.refine(&CULL_WALLS, volumes, clusters);
    let fragments = program.list(ListKind::Fragments);
    program.fill(&RASTERISE_WALLS, volumes, walls, fragments);
    fragments
}

/// The GPU knows one of the vertices that always coincide, as at a seam. Equal shares of its gradient keep them together.
fn share_among_twins(model: &Model, of_welded: Vec<Vec3>) -> Vec<[f32; 3]> {
    let mut welded = Vec::from_iter(0..of_welded.len());
    for cluster in model.data.bvh.nodes.iter().flat_map(|node| &node.cluster) {
        for triangle in &cluster.triangles {
            let own = triangle
                .source
                .iter()
                .flat_map(|&source| model.triangles()[source as usize]);
            for (vertex, corner) in own.zip(triangle.corners) {
                welded[vertex as usize] = cluster.vertices[usize::from(corner)] as usize;
            }
        }
    }
    // A vertex that no triangle has may yet stand for its twins, and it gets no share.
    let mut is_used = vec![false; welded.len()];
    model
        .triangles()
        .as_flattened()
        .iter()
        .for_each(|&vertex| is_used[vertex as usize] = true);
    let mut twins = vec![0.0; welded.len()];
    for (&first, &is_used) in welded.iter().zip(&is_used) {
        twins[first] += f32::from(is_used);
    }
    let share = |(&first, &is_used): (&usize, &bool)| {
        if is_used {
            of_welded[first] / twins[first]
        } else {
            Vec3::ZERO
        }
    };
    welded
        .iter()
        .zip(&is_used)
        .map(share)
        .map(Into::into)
        .collect()
}
