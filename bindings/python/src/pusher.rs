//! `occlide.Pusher`.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use crate::arrays::to_array;
use crate::errors::Call;
use crate::report::Report;
use crate::settings::axes_of;
use crate::world::{World, ids};

/// Turns late reports into the moves that keep actors out of others now. It keeps them within the plane that has
/// the normal `plane`, or along the direction `line`. It remembers where they met, so use one from frame to frame.
#[pyclass(module = "occlide", frozen)]
pub struct Pusher(Mutex<occlide::Pusher>);

#[pymethods]
impl Pusher {
    #[new]
    #[pyo3(signature = (*, plane = None, line = None))]
    fn new(plane: Option<&Bound<PyAny>>, line: Option<&Bound<PyAny>>) -> Call<Self> {
        let axes = axes_of(plane, line)?;
        Ok(Self(occlide::Pusher::new(axes)?.into()))
    }

    /// The move that each mover should make from where it is now, in an array of shape (movers, 3).
    /// `report` is the latest, or None if there is no new one. Each mover must measure `depth` and `within`.
    fn moves<'py>(
        &self,
        py: Python<'py>,
        world: &World,
        report: Option<&Report>,
        movers: Vec<u64>,
    ) -> Call<Bound<'py, PyAny>> {
        let none = occlide::Report::default();
        let (report, movers) = (report.map_or(&none, |report| &report.0), ids(movers));
        let moves = world.0.with(py, |world| {
            let mut pusher = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            pusher.moves(world, report, &movers)
        })?;
        Ok(to_array(py, moves.as_flattened(), &[-1, 3])?)
    }
}
