//! What belongs to no world: the version, the defaults, and the log.

use std::ffi::{CString, c_char, c_void};
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::actor::OcclideMeasures;
use crate::border::{Growable, Input, Output, invalid, text};
use crate::detector::{OcclideDetectorDef, OcclideHostVertices};
use crate::measure::OcclideMeshFrames;
use crate::model_def::{
    OcclideClipDef, OcclideKeys, OcclideMeshDef, OcclideModelDef, OcclideNodeDef,
};
use crate::parts::OcclidePartDef;
use crate::pose::OcclideTrack;
use crate::probe::OcclideProbe;
use crate::settings::OcclideSettings;
use crate::status::{Call, OcclideStatus, c_string, guard};
use crate::world::OcclideWorldDef;

/// It changes when a compiled caller would break.
pub const OCCLIDE_VERSION_MAJOR: u32 = 0;
/// It changes when the header gains anything.
pub const OCCLIDE_VERSION_MINOR: u32 = 1;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn occlide_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Whether the library serves a header of this version. Call it through `OCCLIDE_CHECK_VERSION()`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_check_version(major: u32, minor: u32) -> OcclideStatus {
    guard(|| {
        if major == OCCLIDE_VERSION_MAJOR && minor <= OCCLIDE_VERSION_MINOR {
            return Ok(());
        }
        Err(OcclideStatus::WrongVersion.because(format!(
            "the header is of version {major}.{minor}, and the library of {}",
            env!("CARGO_PKG_VERSION")
        )))
    })
}

/// # Safety
/// The pointer is null, or to `size` bytes of room.
unsafe fn write_default<T: Input>(value: *mut c_void, size: usize) -> Call {
    // SAFETY: as the caller vouches.
    unsafe { Output::<T>::new(value.cast(), size, "value") }?.write_input(T::default())
}

/// Fills in the defaults of the struct of this name. The `occlide_default_*` functions call it, and
/// so can a language that cannot inline them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_write_defaults(
    name: *const c_char,
    value: *mut c_void,
    size: usize,
) -> OcclideStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let write = match unsafe { text(name, "name") }? {
            OcclideClipDef::NAME => write_default::<OcclideClipDef>,
            OcclideDetectorDef::NAME => write_default::<OcclideDetectorDef>,
            OcclideHostVertices::NAME => write_default::<OcclideHostVertices>,
            OcclideKeys::NAME => write_default::<OcclideKeys>,
            OcclideMeasures::NAME => write_default::<OcclideMeasures>,
            OcclideMeshDef::NAME => write_default::<OcclideMeshDef>,
            OcclideMeshFrames::NAME => write_default::<OcclideMeshFrames>,
            OcclideModelDef::NAME => write_default::<OcclideModelDef>,
            OcclideNodeDef::NAME => write_default::<OcclideNodeDef>,
            OcclidePartDef::NAME => write_default::<OcclidePartDef>,
            OcclideProbe::NAME => write_default::<OcclideProbe>,
            OcclideSettings::NAME => write_default::<OcclideSettings>,
            OcclideTrack::NAME => write_default::<OcclideTrack>,
            OcclideWorldDef::NAME => write_default::<OcclideWorldDef>,
            other => {
                return Err(invalid(format!(
                    "no struct with defaults is named {other:?}"
                )));
            }
        };
        // SAFETY: the header's contract.
        unsafe { write(value, size) }
    })
}

/// The text of a GLSL header, with which your shaders read `occlide_detector_get_verdicts`.
#[unsafe(no_mangle)]
pub extern "C" fn occlide_glsl_header() -> *const c_char {
    static HEADER: LazyLock<CString> = LazyLock::new(|| c_string(occlide::GLSL_HEADER));
    HEADER.as_ptr()
}

/// Hears a warning or, from the validation layer too, an error. It may be called on any thread, one
/// at a time, and must neither call occlide nor throw.
pub type OcclideLogFn =
    Option<unsafe extern "C" fn(is_error: bool, message: *const c_char, context: *mut c_void)>;

/// The callback, and the address of its context.
struct Listener(Mutex<(OcclideLogFn, usize)>);

static LISTENER: Listener = Listener(Mutex::new((None, 0)));

impl log::Log for Listener {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record) {
        if let (Some(hear), context) = *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            let message = c_string(&record.args().to_string());
            let context = std::ptr::with_exposed_provenance_mut(context);
            // SAFETY: the host vouches for both until it replaces them, which waits for this lock.
            unsafe {
                hear(
                    record.level() == log::Level::Error,
                    message.as_ptr(),
                    context,
                )
            };
        }
    }

    fn flush(&self) {}
}

/// Sets who hears the library's warnings, for the whole process. With null, as at first, nobody does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_set_log_callback(callback: OcclideLogFn, context: *mut c_void) {
    *LISTENER.0.lock().unwrap_or_else(PoisonError::into_inner) =
        (callback, context.expose_provenance());
    if log::set_logger(&LISTENER).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}
