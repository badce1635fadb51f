//! `occlide.Model`.

use std::iter::repeat;
use std::path::PathBuf;

use occlide::{BoneMap, ClipFile, MeshInput, ModelBuilder};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{faces, points, to_array, to_matrices};
use crate::errors::Call;
use crate::report::make;
use crate::waiting::without_gil;

/// Meshes with their nodes and clips. It never changes, and any number of worlds may use it.
#[pyclass(module = "occlide", frozen)]
pub struct Model(pub occlide::Model);

#[pymethods]
impl Model {
    /// Reads a glTF, VRM or FBX file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Call<Self> {
        without_gil(py, || Ok(Self(occlide::Model::load(path)?)))
    }

    /// One mesh, from vertices of shape (n, 3) and faces of shape (m, 3).
    #[staticmethod]
    #[pyo3(signature = (vertices, faces, name = "mesh"))]
    fn from_arrays(
        py: Python,
        vertices: &Bound<PyAny>,
        faces: &Bound<PyAny>,
        name: &str,
    ) -> Call<Self> {
        let vertices = points::<f32>("vertices", vertices)?;
        let indices = self::faces("faces", faces, vertices.len() / 3)?;
        without_gil(py, || {
            let mut builder = ModelBuilder::new(name);
            let node =
                builder.add_node(name, std::array::from_fn(|index| f32::from(index % 5 == 0)));
            builder.add_mesh(node, &MeshInput::new(vertices.as_chunks::<3>().0, &indices))?;
            Ok(Self(builder.build()?))
        })
    }

    /// This model, with the clips of another file after its own.
    #[pyo3(signature = (path, bone_map = None))]
    fn with_clips(&self, py: Python, path: PathBuf, bone_map: Option<PathBuf>) -> Call<Self> {
        without_gil(py, || {
            let bones = bone_map.map(BoneMap::load).transpose()?.unwrap_or_default();
            Ok(Self(self.0.with_clips(&ClipFile::load(path)?, &bones)?))
        })
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// Each clip's duration in seconds, by its name.
    #[getter]
    fn clips<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let clips = PyDict::new(py);
        for clip in self.0.clips() {
            // A name plays the first clip that has it.
            clips.call_method1("setdefault", (clip.name(), clip.duration()))?;
        }
        Ok(clips)
    }

    #[getter]
    fn node_names(&self) -> Vec<&str> {
        self.0.node_names().collect()
    }

    #[getter]
    fn mesh_names(&self) -> Vec<&str> {
        self.0.mesh_names().collect()
    }

    #[getter]
    fn vertex_count(&self) -> usize {
        self.0.vertex_count()
    }

    /// Each triangle's vertex indices, in an array of shape (m, 3).
    #[getter]
    fn faces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_array(py, self.0.triangles().as_flattened(), &[-1, 3])
    }

    /// Each vertex's position before skinning and morphing, in an array of shape (n, 3).
    #[getter]
    fn bind_positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_array(py, self.0.bind_positions().as_flattened(), &[-1, 3])
    }

    /// The joints that move each vertex, and their weights.
    #[getter]
    fn skin<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let of_vertices = || (0..self.0.vertex_count()).map(|vertex| self.0.skin_weights(vertex));
        let width = of_vertices().map(Iterator::count).max().unwrap_or(1);
        let padded = of_vertices().flat_map(|own| own.chain(repeat((0, 0.0))).take(width));
        let (joints, weights): (Vec<_>, Vec<_>) =
            padded.map(|(joint, weight)| (joint as i64, weight)).unzip();
        let (nodes, inverse_binds): (Vec<_>, Vec<_>) = (self
            .0
            .skin_joints()
            .map(|(node, matrix)| (node as i64, matrix)))
        .unzip();
        let shape = [-1, width as isize];
        let fields = (
            to_array(py, &joints, &shape)?,
            to_array(py, &weights, &shape)?,
            to_array(py, &nodes, &[-1])?,
            to_matrices(py, &inverse_binds)?,
        );
        make(py, "Skin", fields)
    }

    /// What was left out of its files.
    #[getter]
    fn warnings(&self) -> &[String] {
        self.0.warnings()
    }

    fn __repr__(&self) -> String {
        format!(
            "<occlide.Model {:?} of {} triangles>",
            self.0.name(),
            self.0.triangle_count()
        )
    }
}
