//! Status codes and their messages, and the guard that keeps a panic from reaching C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use occlide::ErrorKind;

/// How a call ended. Below zero it failed: `occlide_last_error` says why, its outputs are untouched,
/// and, unless the device was lost or the library panicked, it has changed nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OcclideStatus {
    Ok = 0,
    /// Not an error: the ring is full, or no frame has run yet.
    NotReady = 1,
    /// Not an error: there is no such value.
    Absent = 2,
    /// A file could not be read, or does not hold what it should.
    BadFile = -1,
    /// An argument is not finite, out of range or of the wrong length.
    Invalid = -2,
    UnknownClip = -3,
    /// An id names something that has been destroyed, or never was.
    StaleId = -4,
    /// The input is past a limit of the library or of the device.
    Limit = -6,
    NoDevice = -7,
    MissingFeature = -8,
    /// Destroy the world, and make a new one.
    DeviceLost = -9,
    /// A Vulkan call failed, most often for lack of memory.
    Vulkan = -10,
    NullPointer = -100,
    /// A struct's size is not one that any version of it has had.
    WrongSize = -101,
    /// The library is older than the header, or of another major version.
    WrongVersion = -102,
    /// A bug in the library. What the call was using can only be destroyed.
    Panic = -103,
}

/// Any end of a call but `Ok`.
#[derive(Debug)]
pub struct Failure {
    pub status: OcclideStatus,
    message: String,
}

pub type Call<T = ()> = Result<T, Failure>;

impl OcclideStatus {
    pub fn because(self, message: impl Into<String>) -> Failure {
        Failure {
            status: self,
            message: message.into(),
        }
    }
}

impl From<OcclideStatus> for Failure {
    fn from(status: OcclideStatus) -> Self {
        status.because("")
    }
}

impl From<occlide::Error> for Failure {
    fn from(error: occlide::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::File => OcclideStatus::BadFile,
            ErrorKind::UnknownClip => OcclideStatus::UnknownClip,
            ErrorKind::StaleActor | ErrorKind::StaleModel => OcclideStatus::StaleId,
            ErrorKind::Limit => OcclideStatus::Limit,
            ErrorKind::NoDevice => OcclideStatus::NoDevice,
            ErrorKind::MissingFeature => OcclideStatus::MissingFeature,
            ErrorKind::DeviceLost => OcclideStatus::DeviceLost,
            ErrorKind::Vulkan => OcclideStatus::Vulkan,
            _ => OcclideStatus::Invalid,
        };
        status.because(error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// C cannot hold a zero byte in a text, so one is replaced.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Call) -> OcclideStatus {
    // What a panic leaves half changed is behind a poisoned lock, and is never used again.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = (panic.downcast_ref::<String>().map(String::as_str))
            .or_else(|| panic.downcast_ref::<&str>().copied());
        let message = format!("a bug in occlide: {}", cause.unwrap_or("it panicked"));
        Err(OcclideStatus::Panic.because(message))
    });
    let Err(Failure { status, message }) = outcome else {
        return OcclideStatus::Ok;
    };
    if (status as i32) < 0 {
        // A host's destructor may call after the thread's own storage has gone.
        let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&message)));
    }
    status
}

/// Why this thread's last failed call failed. It is never null, and is valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_last_error() -> *const c_char {
    (LAST_ERROR.try_with(|last| last.borrow().as_ptr())).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::registry::Registry;

    #[test]
    fn a_panic_becomes_a_status_and_spoils_only_what_it_held() {
        let numbers = Registry::new("number");
        let [spoilt, sound] = [1, 2].map(|number| numbers.add(number));
        let status = guard(|| numbers.with(spoilt, |number| panic!("{number} is odd")));
        assert_eq!(status, OcclideStatus::Panic);
        LAST_ERROR.with_borrow(|last| assert_eq!(last.as_c_str(), c"a bug in occlide: 1 is odd"));

        assert_eq!(
            guard(|| numbers.with(spoilt, |_| Ok(()))),
            OcclideStatus::Panic
        );
        assert_eq!(guard(|| numbers.with(sound, |_| Ok(()))), OcclideStatus::Ok);
        assert_eq!(guard(|| numbers.remove(spoilt)), OcclideStatus::Ok);
    }
}
