//! `measure`, from NumPy arrays to NumPy arrays.

use occlide::{Measurement, Measures, MeshFrames};
use pyo3::prelude::*;

use crate::arrays::{Argument, faces, to_array};
use crate::device;
use crate::errors::Call;
use crate::waiting::{Signals, without_gil};

enum Vertices {
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
}

struct Mesh {
    name: &'static str,
    vertices: Vertices,
    vertex_count: usize,
    faces: Vec<u32>,
}

/// Vertices and faces.
type Arrays<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

impl Mesh {
    fn new([name, faces_name]: [&'static str; 2], arrays: &Arrays) -> Call<Self> {
        let vertices = Argument::new(name, &arrays.0)?
            .require_shape("(n, 3) or (frames, n, 3), with n above 0", |shape| {
                matches!(shape, [(1..), 3] | [_, (1..), 3])
            })?;
        let vertex_count = vertices.shape[vertices.shape.len() - 2];
        Ok(Self {
            name,
            vertex_count,
            faces: faces(faces_name, &arrays.1, vertex_count)?,
            vertices: if vertices.is_narrow()? {
                Vertices::Narrow(vertices.numbers()?)
            } else {
                Vertices::Wide(vertices.numbers()?)
            },
        })
    }

    fn frames(&self) -> MeshFrames<'_> {
        let (name, each, faces) = (self.name, self.vertex_count, self.faces.as_chunks().0);
        match &self.vertices {
            Vertices::Narrow(all) => MeshFrames::from_f32(name, all.as_chunks().0, each, faces),
            Vertices::Wide(all) => MeshFrames::from_f64(name, all.as_chunks().0, each, faces),
        }
    }
}

/// Gives an array with a row for each frame: 1 if they collide, the depth, and the distance.
#[pyfunction]
pub fn measure<'py>(
    py: Python<'py>,
    a: Arrays,
    b: Arrays,
    within: f32,
    depth: bool,
    precision: f32,
    device: Option<String>,
) -> Call<Bound<'py, PyAny>> {
    let a = Mesh::new(["vertices_a", "faces_a"], &a)?;
    let b = Mesh::new(["vertices_b", "faces_b"], &b)?;
    let asked = Measures::default().with_margin(within).with_depth(depth);
    let rows = without_gil(py, || {
        let (mut world, mut signals, mut rows) =
            (device::borrow(&device)?, Signals::new(), Vec::new());
        world.settings_mut().precision = precision;
        let receive = |Measurement {
                           colliding,
                           depth,
                           distance,
                           ..
                       }| {
            rows.extend([f64::from(colliding), depth, distance]);
            signals.check()
        };
        world.measure([a.frames(), b.frames()], asked, receive)?;
        device::give_back(device, world)?;
        Ok(rows)
    })?;
    Ok(to_array(py, &rows, &[-1, 3])?)
}
