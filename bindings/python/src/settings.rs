//! The keywords that choose how frames are tested.

use occlide::{Axes, Error, Method, Result, Settings, Views};
use pyo3::prelude::*;

use crate::arrays::vector;
use crate::errors::Call;

/// `None` leaves a setting as it is.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    pub method: Option<String>,
    pub views: Option<String>,
    pub resolution: Option<u32>,
    pub contacts: Option<bool>,
    pub containment: Option<bool>,
    pub precision: Option<f32>,
}

/// Reads one of the names that a scene file has for the same setting.
fn named<T: serde::de::DeserializeOwned>(
    argument: &str,
    name: &Option<String>,
) -> Result<Option<T>> {
    let read = serde_json::from_value(name.as_deref().into());
    read.map_err(|error| Error::Invalid(format!("{argument}: {error}")))
}

impl Choices {
    /// Changes nothing if a name is unknown.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        let method: Option<Method> = named("method", &self.method)?;
        let views: Option<Views> = named("views", &self.views)?;
        settings.method = method.unwrap_or(settings.method);
        settings.views = views.unwrap_or(settings.views);
        settings.resolution = self.resolution.or(settings.resolution);
        settings.contacts = self.contacts.unwrap_or(settings.contacts);
        settings.containment = self.containment.unwrap_or(settings.containment);
        settings.precision = self.precision.unwrap_or(settings.precision);
        Ok(())
    }
}

/// The axes of a separation, from the normal of a plane or the direction of a line.
pub fn axes(plane: Option<[f64; 3]>, line: Option<[f64; 3]>) -> Result<Axes> {
    match (plane, line) {
        (None, None) => Ok(Axes::All),
        (Some(normal), None) => Ok(Axes::Plane(normal)),
        (None, Some(direction)) => Ok(Axes::Line(direction)),
        _ => Err(Error::Invalid("give plane or line, and not both".into())),
    }
}

/// The same, from the arguments `plane` and `line`.
pub fn axes_of(plane: Option<&Bound<PyAny>>, line: Option<&Bound<PyAny>>) -> Call<Axes> {
    let plane = plane.map(|value| vector("plane", value)).transpose()?;
    let line = line.map(|value| vector("line", value)).transpose()?;
    Ok(axes(plane, line)?)
}
