//! The probes that the arguments of a cast describe.

use occlide::Probe;
use pyo3::prelude::*;

use crate::arrays::{Argument, vector};
use crate::errors::{Call, invalid};

/// A value for all the probes of a cast, or one for each.
#[derive(FromPyObject)]
pub enum Each<T> {
    Same(T),
    Own(Vec<T>),
}

impl<T: Copy> Each<T> {
    fn spread(self, name: &str, count: usize) -> Call<Vec<T>> {
        match self {
            Self::Same(value) => Ok(vec![value; count]),
            Self::Own(values) if values.len() == count => Ok(values),
            Self::Own(values) => Err(invalid(format!(
                "{name} has {} values, for {count} probes",
                values.len()
            ))),
        }
    }
}

pub struct Cast<'a, 'py> {
    pub start: &'a Bound<'py, PyAny>,
    pub end: &'a Bound<'py, PyAny>,
    pub radius: f32,
    pub half_axis: Option<&'a Bound<'py, PyAny>>,
    pub mask: Option<u64>,
    pub through: bool,
    pub at: Option<Each<f64>>,
    pub user_data: Option<Each<u64>>,
}

impl Cast<'_, '_> {
    pub fn probes(self) -> Call<Vec<Probe>> {
        let start = Argument::new("start", self.start)?
            .require_shape("(3,) or (n, 3)", |shape| matches!(shape, [3] | [_, 3]))?;
        let end = Argument::new("end", self.end)?
            .require_shape("of start", |shape| shape == start.shape)?;
        let half_axis =
            (self.half_axis).map_or(Ok([0.0; 3]), |value| vector("half_axis", value))?;
        let (starts, ends) = (start.finite()?, end.finite()?);
        let paths = starts.as_chunks().0.iter().zip(ends.as_chunks().0);
        let mut probes = Vec::from_iter(paths.map(|(&from, &to)| {
            let mut probe = Probe::capsule(from, to, half_axis, self.radius);
            (probe.mask, probe.passes_through) = (self.mask.unwrap_or(u64::MAX), self.through);
            probe
        }));
        if let Some(at) = self.at {
            for (moment, probe) in at.spread("at", probes.len())?.into_iter().zip(&mut probes) {
                probe.moment = Some(moment);
            }
        }
        if let Some(data) = self.user_data {
            for (data, probe) in data
                .spread("user_data", probes.len())?
                .into_iter()
                .zip(&mut probes)
            {
                probe.user_data = data;
            }
        }
        Ok(probes)
    }
}
