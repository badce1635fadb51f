//! The questions about vertices, from NumPy arrays to NumPy arrays. Each result is flat, frame after frame.

use occlide::{Measures, SignedDistance, World};
use pyo3::prelude::*;

use crate::arrays::{to_array, to_wide_array};
use crate::device::with_world;
use crate::errors::Call;
use crate::frames::{Arrays, Mesh, Points};
use crate::waiting::{Signals, without_gil};

type Array<'py> = Bound<'py, PyAny>;

/// Runs `work` in the world that is kept between calls, without the GIL.
fn ask(
    py: Python,
    device: Option<String>,
    work: impl FnOnce(&mut World, &mut Signals) -> Call + Send,
) -> Call {
    without_gil(py, || {
        with_world(&device, |world| work(world, &mut Signals::new()))
    })
}

/// Gives an array with a row for each frame: 1 if they collide, the depth, and the distance.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn measure<'py>(
    py: Python<'py>,
    a: Arrays,
    b: Arrays,
    within: f32,
    depth: bool,
    surface_only: [bool; 2],
    precision: f32,
    tolerance: f32,
    device: Option<String>,
) -> Call<Array<'py>> {
    let (meshes, mut rows) = (Mesh::pair(&a, &b)?, Vec::new());
    let meshes = [0, 1].map(|side| meshes[side].frames().with_surface_only(surface_only[side]));
    let asked = Measures::default().with_margin(within).with_depth(depth);
    ask(py, device, |world, signals| {
        let settings = world.settings_mut();
        (settings.precision, settings.tolerance) = (precision, tolerance);
        world.measure(meshes, asked, |found| {
            rows.extend([f64::from(found.colliding), found.depth, found.distance]);
            signals.check()
        })
    })?;
    Ok(to_array(py, &rows, &[-1, 3])?)
}

/// Gives the volumes, and the gradients of each mesh.
#[pyfunction]
pub fn overlap<'py>(
    py: Python<'py>,
    a: Arrays,
    b: Arrays,
    gradients: bool,
    tolerance: f32,
    device: Option<String>,
) -> Call<(Array<'py>, Array<'py>, Array<'py>)> {
    let meshes = Mesh::pair(&a, &b)?;
    let (mut volumes, mut of_a, mut of_b) = (Vec::new(), Vec::new(), Vec::new());
    ask(py, device, |world, signals| {
        world.settings_mut().tolerance = tolerance;
        world.measure_overlaps(meshes.each_ref().map(Mesh::frames), gradients, |found| {
            volumes.push(found.volume);
            of_a.extend_from_slice(found.gradients[0].as_flattened());
            of_b.extend_from_slice(found.gradients[1].as_flattened());
            signals.check()
        })
    })?;
    Ok((
        to_array(py, &volumes, &[-1])?,
        to_wide_array::<_, f64>(py, &of_a)?,
        to_wide_array::<_, f64>(py, &of_b)?,
    ))
}

/// Gives the distances, the faces and the weights.
#[pyfunction]
pub fn signed_distance<'py>(
    py: Python<'py>,
    points: Array,
    mesh: Arrays,
    surface_only: bool,
    device: Option<String>,
) -> Call<(Array<'py>, Array<'py>, Array<'py>)> {
    let points = Points::new("points", &points)?;
    let mesh = Mesh::new(["vertices", "faces"], &mesh)?;
    let mesh = mesh.frames().with_surface_only(surface_only);
    let (mut distances, mut faces, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    ask(py, device, |world, signals| {
        world.measure_signed_distances(points.frames(), mesh, |found: &[SignedDistance]| {
            distances.extend(found.iter().map(|one| one.distance));
            faces.extend(found.iter().map(|one| one.triangle));
            weights.extend(found.iter().map(|one| one.barycentric));
            signals.check()
        })
    })?;
    Ok((
        to_wide_array::<_, f64>(py, &distances)?,
        to_wide_array::<_, i64>(py, &faces)?,
        to_wide_array::<_, f64>(py, weights.as_flattened())?,
    ))
}

/// Gives an array of the shape (k, 2) for each frame.
#[pyfunction]
pub fn self_intersections<'py>(
    py: Python<'py>,
    mesh: Arrays,
    device: Option<String>,
) -> Call<Vec<Array<'py>>> {
    let (mesh, mut frames) = (Mesh::new(["vertices", "faces"], &mesh)?, Vec::new());
    ask(py, device, |world, signals| {
        world.find_self_intersections(mesh.frames(), |pairs| {
            frames.push(Vec::from_iter(pairs.iter().map(|pair| pair.map(i64::from))));
            signals.check()
        })
    })?;
    let arrays = (frames.iter()).map(|pairs| to_array(py, pairs.as_flattened(), &[-1, 2]));
    Ok(arrays.collect::<PyResult<_>>()?)
}
