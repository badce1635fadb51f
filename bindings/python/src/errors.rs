//! The library's errors as the exceptions of `occlide._errors`.

use occlide::ErrorKind;
use pyo3::{PyErr, import_exception};

import_exception!(occlide._errors, DeviceError);
import_exception!(occlide._errors, FileError);
import_exception!(occlide._errors, InputError);

/// What a call raises. Both the library's errors and Python's convert to it.
pub struct Raised(PyErr);

pub type Call<T = ()> = Result<T, Raised>;

pub fn invalid(message: impl Into<String>) -> Raised {
    Raised(InputError::new_err(message.into()))
}

pub fn is_device_error(error: &occlide::Error) -> bool {
    use ErrorKind::{DeviceLost, MissingFeature, NoDevice, Vulkan};
    matches!(
        error.kind(),
        NoDevice | MissingFeature | DeviceLost | Vulkan
    )
}

impl From<occlide::Error> for Raised {
    fn from(error: occlide::Error) -> Self {
        let message = error.to_string();
        Self(match error.kind() {
            ErrorKind::File => FileError::new_err(message),
            _ if is_device_error(&error) => DeviceError::new_err(message),
            _ => InputError::new_err(message),
        })
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

/// Puts an argument's name before the library's refusal of it.
pub fn naming(argument: &str) -> impl Fn(occlide::Error) -> occlide::Error {
    move |error| match error {
        occlide::Error::Invalid(cause) => occlide::Error::Invalid(format!("{argument}: {cause}")),
        other => other,
    }
}
