//! The library's errors as the exceptions of `occlide._errors`.

use occlide::ErrorKind;
use pyo3::{PyErr, import_exception};

import_exception!(occlide._errors, DeviceError);
import_exception!(occlide._errors, FileError);
import_exception!(occlide._errors, InputError);

/// What a call raises. Both the library's errors and Python's convert to it.
pub struct Raised {
    exception: PyErr,
    /// It can be told without the GIL.
    is_of_device: bool,
}

impl Raised {
    pub fn is_of_device(&self) -> bool {
        self.is_of_device
    }
}

pub type Call<T = ()> = Result<T, Raised>;

pub fn invalid(message: impl Into<String>) -> Raised {
    InputError::new_err(message.into()).into()
}

pub fn unwritable(path: &std::path::Path, cause: impl std::fmt::Display) -> Raised {
    FileError::new_err(format!("cannot write {}: {cause}", path.display())).into()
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
        let (message, is_of_device) = (error.to_string(), is_device_error(&error));
        let exception = match error.kind() {
            ErrorKind::File => FileError::new_err(message),
            _ if is_of_device => DeviceError::new_err(message),
            _ => InputError::new_err(message),
        };
        Self {
            exception,
            is_of_device,
        }
    }
}

impl From<PyErr> for Raised {
    fn from(exception: PyErr) -> Self {
        Self {
            exception,
            is_of_device: false,
        }
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.exception
    }
}

/// Puts an argument's name before the library's refusal of it.
pub fn naming(argument: &str) -> impl Fn(occlide::Error) -> occlide::Error {
    move |error| match error {
        occlide::Error::Invalid(cause) => occlide::Error::Invalid(format!("{argument}: {cause}")),
        other => other,
    }
}
