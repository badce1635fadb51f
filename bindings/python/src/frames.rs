//! Points and meshes with any leading axes, as the library takes them, and `occlide.Topology`.

use std::sync::Arc;

use occlide::{MeshFrames, PointFrames};
use pyo3::prelude::*;

use crate::arrays::{Argument, check_indices, faces, to_array};
use crate::errors::Call;

/// Faces of shape (m, 3), prepared for many calls. It is accepted wherever faces are.
///
/// The first call builds the mesh's model, which then stays on the device.
#[pyclass(module = "occlide", frozen)]
pub struct Topology(Arc<occlide::Topology>);

#[pymethods]
impl Topology {
    #[new]
    fn new(faces: &Bound<PyAny>) -> Call<Self> {
        prepare("faces", faces, occlide::limits::VERTICES).map(Self)
    }

    /// A copy of the faces.
    #[getter]
    fn faces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_array(py, self.0.triangles().as_flattened(), &[-1, 3])
    }

    /// NumPy converts the result to `dtype` itself.
    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<PyAny>>,
        copy: Option<bool>,
    ) -> Call<Bound<'py, PyAny>> {
        let _ = dtype;
        if copy == Some(false) {
            return Err(crate::errors::invalid(
                "a Topology gives only copies of its faces",
            ));
        }
        Ok(self.faces(py)?)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>,)> {
        Ok((self.faces(py)?,))
    }

    fn __repr__(&self) -> String {
        format!("<occlide.Topology of {} faces>", self.0.triangles().len())
    }
}

fn prepare(
    name: &'static str,
    value: &Bound<PyAny>,
    vertex_count: usize,
) -> Call<Arc<occlide::Topology>> {
    if let Ok(prepared) = value.cast::<Topology>() {
        let topology = &prepared.get().0;
        check_indices(name, topology.triangles().as_flattened(), vertex_count)?;
        return Ok(topology.clone());
    }
    let indices = faces(name, value, vertex_count)?;
    Ok(Arc::new(occlide::Topology::new(
        indices.as_chunks().0.into(),
    )))
}

enum Numbers {
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
}

/// A copy of an argument of the shape `(..., n, 3)`.
pub struct Points {
    name: &'static str,
    numbers: Numbers,
    axes: Vec<usize>,
    count: usize,
}

impl Points {
    pub fn new(name: &'static str, value: &Bound<PyAny>) -> Call<Self> {
        let points = Argument::new(name, value)?;
        Self::of(
            name,
            points.require_shape("(..., n, 3)", |shape| matches!(shape, [.., _, 3]))?,
        )
    }

    fn of(name: &'static str, points: Argument) -> Call<Self> {
        let (axes, each) = points.shape.split_at(points.shape.len() - 2);
        Ok(Self {
            name,
            axes: axes.into(),
            count: each[0],
            numbers: if points.is_narrow()? {
                Numbers::Narrow(points.numbers()?)
            } else {
                Numbers::Wide(points.numbers()?)
            },
        })
    }

    pub fn frames(&self) -> PointFrames<'_> {
        let frames = match &self.numbers {
            Numbers::Narrow(all) => PointFrames::from_f32(self.name, all.as_chunks().0, self.count),
            Numbers::Wide(all) => PointFrames::from_f64(self.name, all.as_chunks().0, self.count),
        };
        frames.with_axes(&self.axes)
    }
}

/// Vertices and faces.
pub type Arrays<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

pub struct Mesh {
    vertices: Points,
    topology: Arc<occlide::Topology>,
}

impl Mesh {
    pub fn new([name, faces_name]: [&'static str; 2], arrays: &Arrays) -> Call<Self> {
        let vertices = Argument::new(name, &arrays.0)?
            .require_shape("(..., n, 3), with n above 0", |shape| {
                matches!(shape, [.., (1..), 3])
            })?;
        let vertices = Points::of(name, vertices)?;
        Ok(Self {
            topology: prepare(faces_name, &arrays.1, vertices.count)?,
            vertices,
        })
    }

    pub fn pair(a: &Arrays, b: &Arrays) -> Call<[Self; 2]> {
        Ok([
            Self::new(["vertices_a", "faces_a"], a)?,
            Self::new(["vertices_b", "faces_b"], b)?,
        ])
    }

    pub fn frames(&self) -> MeshFrames<'_> {
        MeshFrames::new(self.vertices.frames(), &self.topology)
    }
}
