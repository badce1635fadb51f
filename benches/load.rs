//! Load time and peak heap memory, for skinned models of some sizes.
//!
//! `cargo bench --bench load -- [TRIANGLES...]`

#[path = "../tests/import/allocator.rs"]
mod allocator;
#[path = "../tests/import/fbx_writer.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod fbx_writer;
#[path = "../tests/import/writer.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod writer;

use std::error::Error;
use std::time::Instant;

use occlide::Model;
use serde_json::json;

use crate::fbx_writer::Fbx;
use crate::writer::{Gltf, grid};

#[global_allocator]
static ALLOCATOR: allocator::Counting = allocator::Counting;

const JOINTS_ALONG_SIDE: u32 = 64;
const RUNS: usize = 3;

/// A hilly sheet, with four weights for each vertex from a lattice of 4,096 joints.
struct Sheet {
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
}

fn skinned_sheet(triangles: u32) -> Sheet {
    let side = (f64::from(triangles) / 2.0).sqrt().ceil() as u32;
    let (mut positions, indices) = grid(side);
    let cell = (side + 1) as f32 / (JOINTS_ALONG_SIDE - 1) as f32;
    let mut joints = Vec::new();
    let mut weights = Vec::new();
    for [x, y, z] in &mut positions {
        let across = *x / cell;
        let up = *y / cell;
        *z = cell * across.sin() * up.cos();
        let first = up as u32 * JOINTS_ALONG_SIDE + across as u32;
        joints.push([0, 1, JOINTS_ALONG_SIDE, JOINTS_ALONG_SIDE + 1].map(|n| (first + n) as u16));
        let u = across.fract();
        let v = up.fract();
        weights.push([(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v]);
    }
    Sheet {
        positions,
        indices,
        joints,
        weights,
    }
}

fn glb(sheet: &Sheet) -> Vec<u8> {
    let mut file = Gltf::with_positions(&sheet.positions);
    file.indices(&sheet.indices);
    file.attribute("NORMAL", &vec![[0.0_f32, 0.0, 1.0]; sheet.positions.len()]);
    file.attribute("JOINTS_0", &sheet.joints);
    file.attribute("WEIGHTS_0", &sheet.weights);
    file.skin((0..JOINTS_ALONG_SIDE.pow(2)).map(|_| json!({})));
    file.glb()
}

fn fbx(sheet: &Sheet) -> Vec<u8> {
    let mut file = Fbx::in_metres();
    let positions = Vec::from_iter(sheet.positions.iter().map(|point| point.map(f64::from)));
    let polygons = Vec::from_iter(bytemuck::cast_slice(&sheet.indices).chunks(3));
    let node = file.node("Sheet", 0, []);
    let mesh = file.mesh(node, &positions, &polygons);
    let mut clusters = vec![Vec::new(); JOINTS_ALONG_SIDE.pow(2) as usize];
    for (vertex, (joints, weights)) in (0..).zip(sheet.joints.iter().zip(&sheet.weights)) {
        for (&joint, &weight) in joints.iter().zip(weights) {
            clusters[usize::from(joint)].push((vertex, weight.into()));
        }
    }
    let skin = file.skin(mesh);
    for weights in clusters {
        let bone = file.node("", 0, []);
        file.cluster(skin, bone, glam::DMat4::IDENTITY, &weights);
    }
    file.binary()
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo adds `--bench`.
    let arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let mut sizes: Vec<u32> = arguments
        .map(|word| word.parse())
        .collect::<Result<_, _>>()?;
    if sizes.is_empty() {
        sizes = vec![100_000, 1_000_000];
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("sheet");
    println!("format  triangles  file MB  load ms  peak MB");
    let formats = [("glTF", glb as fn(&Sheet) -> Vec<u8>), ("FBX", fbx)];
    let runs = formats
        .iter()
        .flat_map(|format| sizes.iter().map(move |&size| (format, size)));
    for ((format, write), size) in runs {
        std::fs::write(&path, write(&skinned_sheet(size)))?;
        let mut triangles = 0;
        let mut best_ms = f64::INFINITY;
        let mut peak = 0;
        for _ in 0..RUNS {
            let start = Instant::now();
            let (model, bytes) = allocator::with_peak(|| Model::load(&path));
            best_ms = best_ms.min(start.elapsed().as_secs_f64() * 1e3);
            (triangles, peak) = (model?.triangle_count(), bytes);
        }
        let file_mb = path.metadata()?.len() as f64 / 1e6;
        let peak_mb = peak as f64 / 1e6;
        println!("{format:6}  {triangles:9}  {file_mb:7.1}  {best_ms:7.0}  {peak_mb:7.0}");
    }
    Ok(())
}
