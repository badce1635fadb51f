//! The library's one error type.

use std::path::PathBuf;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Unless the device was lost, the failed call has changed nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or does not hold what it should.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file that was given.
        path: PathBuf,
        /// What is wrong. It names any other file that is at fault.
        cause: String,
    },
    /// An argument or a model's data is unusable: not finite, out of range, of the wrong length.
    #[error("{0}")]
    Invalid(String),
    /// The model has no clip of that name or index.
    #[error("{model} has no clip {clip}; {}", list_clips(known))]
    #[non_exhaustive]
    UnknownClip {
        /// The model's name.
        model: String,
        /// The clip that was asked for.
        clip: String,
        /// The names of the model's clips, in index order.
        known: Vec<String>,
    },
    /// The actor has been despawned, or belongs to another [`Actors`](crate::Actors).
    #[error("stale actor id: the actor has been despawned, or belongs elsewhere")]
    StaleActor,
    /// The model has been removed, or belongs to another [`Actors`](crate::Actors).
    #[error("stale model id: the model has been removed, or belongs elsewhere")]
    StaleModel,
    /// The input is past one of the library's [`limits`](crate::limits), or one of the device's.
    #[error("too many {what}: {count}, and the limit is {most}")]
    #[non_exhaustive]
    Limit {
        /// What was counted. For a limit of the device, it gives the limit's Vulkan name.
        what: String,
        /// How many there are.
        count: u64,
        /// How many there may be.
        most: u64,
    },
    /// There is no Vulkan driver, or no device that matches.
    #[error("no usable Vulkan device: {0}")]
    NoDevice(String),
    /// The device lacks something that the library needs, or the host has not enabled it.
    #[error("the Vulkan device lacks {0}")]
    MissingFeature(String),
    /// The driver has lost the device. Drop everything that uses it, and start again.
    #[error("the Vulkan device was lost: the driver crashed, or the GPU was reset or removed")]
    DeviceLost,
    /// A Vulkan call failed, most often for lack of memory.
    #[error("Vulkan failed: {0}")]
    Vulkan(String),
}

/// Which [`Error`] it is, without its details. Each kind keeps its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// [`Error::File`].
    File = 1,
    /// [`Error::Invalid`].
    Invalid = 2,
    /// [`Error::UnknownClip`].
    UnknownClip = 3,
    /// [`Error::StaleActor`].
    StaleActor = 4,
    /// [`Error::StaleModel`].
    StaleModel = 5,
    /// [`Error::Limit`].
    Limit = 6,
    /// [`Error::NoDevice`].
    NoDevice = 7,
    /// [`Error::MissingFeature`].
    MissingFeature = 8,
    /// [`Error::DeviceLost`].
    DeviceLost = 9,
    /// [`Error::Vulkan`].
    Vulkan = 10,
}

impl Error {
    /// Its kind, for a binding to turn into a status code or an exception.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::File { .. } => ErrorKind::File,
            Self::Invalid(_) => ErrorKind::Invalid,
            Self::UnknownClip { .. } => ErrorKind::UnknownClip,
            Self::StaleActor => ErrorKind::StaleActor,
            Self::StaleModel => ErrorKind::StaleModel,
            Self::Limit { .. } => ErrorKind::Limit,
            Self::NoDevice(_) => ErrorKind::NoDevice,
            Self::MissingFeature(_) => ErrorKind::MissingFeature,
            Self::DeviceLost => ErrorKind::DeviceLost,
            Self::Vulkan(_) => ErrorKind::Vulkan,
        }
    }

    #[cfg(feature = "gltf")]
    pub(crate) fn in_file(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::File {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

fn list_clips(names: &[String]) -> String {
    if names.is_empty() {
        return "it has no clips".into();
    }
    let numbered: Vec<String> = (0..)
        .zip(names)
        .map(|(index, name)| format!("{index} {name:?}"))
        .collect();
    format!("its clips are {}", numbered.join(", "))
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;
