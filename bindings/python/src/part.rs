//! `occlide.Part`.

use pyo3::prelude::*;

use crate::arrays::Argument;
use crate::errors::{Call, invalid, naming};
use crate::key::Key;
use crate::model::Model;
use crate::waiting::without_gil;

/// Some of a model's faces, such as those of an arm or of a coat, for `World.set_part_pairs`.
#[pyclass(module = "occlide", frozen)]
pub struct Part(pub occlide::Part);

#[pymethods]
impl Part {
    /// The faces of some bones, by name or by index into `node_names`. The bones below them are not included.
    #[staticmethod]
    fn of_bones(py: Python, model: &Model, bones: Vec<Key>) -> Call<Self> {
        without_gil(py, || {
            let node = |bone: &Key| bone.among(model.0.node_names(), "node");
            let nodes: occlide::Result<Vec<_>> = bones.iter().map(node).collect();
            let part = nodes.and_then(|nodes| occlide::Part::of_bones(&model.0, &nodes));
            Ok(Self(part.map_err(naming("bones"))?))
        })
    }

    /// These faces, which are indices into the model's `faces`.
    #[staticmethod]
    fn of_faces(py: Python, model: &Model, indices: &Bound<PyAny>) -> Call<Self> {
        let indices = Argument::new("indices", indices)?
            .require_shape("(k,), with k above 0", |shape| matches!(shape, [(1..)]))?
            .integers()?;
        let count = model.0.triangle_count();
        if let Some(index) = (indices.iter()).find(|&&index| !(0..count as i64).contains(&index)) {
            return Err(invalid(format!(
                "indices holds {index}, which is out of range for {count} faces"
            )));
        }
        let indices = Vec::from_iter(indices.iter().map(|&index| index as u32));
        without_gil(py, || {
            Ok(Self(occlide::Part::of_triangles(&model.0, &indices)?))
        })
    }
}
