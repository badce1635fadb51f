//! An instance of our own, with validation if it is asked for.

use std::env;
use std::ffi::{CStr, c_char, c_void};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use ash::ext::debug_utils;
use ash::vk;

use super::failed;
use crate::error::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// A fault in a frame loop repeats without end.
const MOST_MESSAGES: usize = 100;

/// Process-wide, so that messages about an instance's destruction are still there afterwards.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The first warnings and errors that validation has given in this process.
pub fn validation_messages() -> Vec<String> {
    MESSAGES
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone()
}

/// A Vulkan 1.2 instance.
pub struct Instance {
    pub(super) raw: ash::Instance,
    pub(super) entry: ash::Entry,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

impl Instance {
    /// Creates it with these extensions, and with `VK_EXT_debug_utils` wherever that exists.
    pub fn new(extensions: &[&CStr], validation: bool) -> Result<Self> {
        let others = other_loaders(
            env::consts::OS,
            env::var_os("VULKAN_SDK").map(PathBuf::from),
        );
        // SAFETY: this loads the system's Vulkan loader, whose initialisers are sound to run.
        let entry = load_or(unsafe { ash::Entry::load() }, &others)?;
        Self::through(entry, extensions, validation)
    }

    /// The same, through a loader that is given.
    pub fn through(entry: ash::Entry, extensions: &[&CStr], validation: bool) -> Result<Self> {
        let mut extensions = extensions.to_vec();
        let optional = [debug_utils::NAME, ash::khr::portability_enumeration::NAME];
        extensions.extend(
            optional
                .iter()
                .filter(|name| has_extension(&entry, None, name)),
        );
        let mut flags = vk::InstanceCreateFlags::empty();
        if extensions.contains(&ash::khr::portability_enumeration::NAME) {
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        if validation {
            if !has_extension(&entry, Some(VALIDATION_LAYER), debug_utils::NAME) {
                return Err(Error::NoDevice(
                    "the Vulkan validation layer is not installed".into(),
                ));
            }
            extensions.push(ash::ext::validation_features::NAME);
        }

        let extensions: Vec<*const c_char> = extensions.iter().map(|name| name.as_ptr()).collect();
        let application = vk::ApplicationInfo::default()
            .engine_name(c"occlide")
            .api_version(vk::API_VERSION_1_2);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut messenger_for_creation = messenger_info();
        let mut info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_extension_names(&extensions);
        if validation {
            info = info
                .enabled_layer_names(&layers)
                .push_next(&mut features)
                .push_next(&mut messenger_for_creation);
        }
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => no_driver("no Vulkan driver is installed"),
            other => Error::NoDevice(format!("vkCreateInstance returned {other:?}")),
        })?;

        let mut instance = Self {
            raw,
            entry,
            messenger: None,
        };
        if validation {
            // SAFETY: the extension is enabled, and the callback is a plain function.
            let messenger = unsafe {
                instance
                    .debug_utils()
                    .create_debug_utils_messenger(&messenger_info(), None)
            };
            instance.messenger = Some(messenger.map_err(failed("vkCreateDebugUtilsMessengerEXT"))?);
        }
        Ok(instance)
    }

    /// The instance's functions.
    pub fn raw(&self) -> &ash::Instance {
        &self.raw
    }

    /// The loader.
    pub fn entry(&self) -> &ash::Entry {
        &self.entry
    }

    fn debug_utils(&self) -> debug_utils::Instance {
        debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: whatever is made from the instance keeps it alive, so nothing of it is left.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils()
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

/// Where the system does not look for a loader by itself. On macOS, the SDK and Homebrew put it there.
fn other_loaders(system: &str, sdk: Option<PathBuf>) -> Vec<PathBuf> {
    if system != "macos" {
        return Vec::new();
    }
    let prefixes = sdk
        .into_iter()
        .chain(["/usr/local", "/opt/homebrew"].map(PathBuf::from));
    prefixes
        .map(|prefix| prefix.join("lib/libvulkan.1.dylib"))
        .collect()
}

fn load_or(first: Result<ash::Entry, ash::LoadingError>, others: &[PathBuf]) -> Result<ash::Entry> {
    // SAFETY: each path is that of a Vulkan loader, whose initialisers are sound to run.
    let load = |path: &PathBuf| unsafe { ash::Entry::load_from(path) }.ok();
    first
        .or_else(|error| others.iter().find_map(load).ok_or(error))
        .map_err(|error| no_driver(&format!("the Vulkan loader is not installed ({error})")))
}

/// The error for a machine without Vulkan, which says what to install.
pub(super) fn no_driver(cause: &str) -> Error {
    let remedy = match env::consts::OS {
        "windows" => "install your GPU's driver or, without a GPU, Mesa's lavapipe",
        "macos" => "install MoltenVK and the loader: `brew install molten-vk vulkan-loader`",
        _ => {
            "install your GPU's Vulkan driver or, without a GPU, Mesa's lavapipe: \
             `apt install libvulkan1 mesa-vulkan-drivers`, `dnf install vulkan-loader mesa-vulkan-drivers` \
             or `conda install -c conda-forge libvulkan-loader mesa-lavapipe`"
        }
    };
    Error::NoDevice(format!("{cause}; {remedy}"))
}

fn has_extension(entry: &ash::Entry, layer: Option<&CStr>, name: &CStr) -> bool {
    // SAFETY: the call needs only a loaded entry.
    let extensions = unsafe { entry.enumerate_instance_extension_properties(layer) };
    extensions
        .iter()
        .flatten()
        .any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// General messages are left out: they are the loader's remarks on other drivers' manifests.
fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{
        DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
    };
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(keep_message))
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, whose message is null or a C string.
    let message = unsafe { (*data).message_as_c_str() }
        .unwrap_or_default()
        .to_string_lossy();
    let mut messages = MESSAGES.lock().unwrap_or_else(PoisonError::into_inner);
    if messages.len() < MOST_MESSAGES {
        log::error!("{message}");
        messages.push(message.into());
    }
    vk::FALSE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loader_that_the_system_does_not_find_is_looked_for_where_macos_installs_it() {
        let folders = ["/sdk", "/usr/local", "/opt/homebrew"];
        let expected =
            folders.map(|folder| PathBuf::from(format!("{folder}/lib/libvulkan.1.dylib")));
        assert_eq!(other_loaders("macos", Some("/sdk".into())), expected);
        assert!(other_loaders("linux", Some("/sdk".into())).is_empty());

        // SAFETY: there is no such library, so nothing runs.
        let not_found = || unsafe { ash::Entry::load_from("no such loader") };
        let real = if cfg!(windows) {
            "vulkan-1.dll"
        } else {
            "libvulkan.so.1"
        };
        let candidates = [&expected[..], &[real.into()]].concat();
        assert!(load_or(not_found(), &candidates).is_ok());
        assert!(matches!(
            load_or(not_found(), &expected[..1]),
            Err(Error::NoDevice(cause)) if cause.contains("; install ")
        ));
    }
}
