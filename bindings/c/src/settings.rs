//! How a world's frames are tested.

use occlide::{Camera, Method, Settings, Views};

use crate::border::{Output, growable, invalid, read};
use crate::ids::{OCCLIDE_NONE, OcclideWorldId};
use crate::status::{Call, OcclideStatus};

/// `OcclideSettings.method`: triangle against triangle. It alone gives contacts, distance, depth, volume and sweeps.
pub const OCCLIDE_METHOD_EXACT: u32 = 0;
/// `OcclideSettings.method`: depth tests and occlusion queries, in views fitted to the overlap.
pub const OCCLIDE_METHOD_FITTED: u32 = 1;
/// `OcclideSettings.method`: depth tests and occlusion queries, as the technique was published.
pub const OCCLIDE_METHOD_BASIC: u32 = 2;

/// `OcclideSettings.views`: along each of the three axes.
pub const OCCLIDE_VIEWS_XYZ: u32 = 0;
/// `OcclideSettings.views`: along the Z axis.
pub const OCCLIDE_VIEWS_Z: u32 = 1;
/// `OcclideSettings.views`: through the camera.
pub const OCCLIDE_VIEWS_CAMERA: u32 = 2;

const METHODS: [(u32, Method); 3] = [
    (OCCLIDE_METHOD_EXACT, Method::Exact),
    (OCCLIDE_METHOD_FITTED, Method::Fitted),
    (OCCLIDE_METHOD_BASIC, Method::Basic),
];
const VIEWS: [(u32, Views); 3] = [
    (OCCLIDE_VIEWS_XYZ, Views::Xyz),
    (OCCLIDE_VIEWS_Z, Views::Z),
    (OCCLIDE_VIEWS_CAMERA, Views::Camera),
];

/// How frames are tested. Any of it may change from one frame to the next. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideSettings {
    pub size: u32,
    pub method: u32,
    /// Where `OCCLIDE_METHOD_BASIC` looks from.
    pub views: u32,
    /// Pixels along a side of each view, or 0 for the method's own.
    pub resolution: u32,
    /// In scene units, how fine a depth or a sweep is. The default, 0, follows the actors' size.
    pub precision: f32,
    /// Whether the exact method finds contacts, as it does by default.
    pub contacts: bool,
    /// Whether it finds one actor inside another, as it does by default.
    pub containment: bool,
    /// Whether the GPU times each stage.
    pub timestamps: bool,
    pub camera_position: [f64; 3],
    pub camera_target: [f64; 3],
    /// Vertical, in degrees.
    pub camera_fov: f64,
    pub camera_aspect: f64,
    /// The share by which a depth may be off, from 0.001 to 0.5. The default is 0.05.
    /// A volume is off by less than half as much. A finer one takes more work.
    pub tolerance: f64,
}
growable!(input OcclideSettings, camera_aspect);

fn number_of<T: PartialEq>(all: &[(u32, T)], one: T) -> u32 {
    let found = all.iter().find(|(_, other)| *other == one);
    found.map_or(OCCLIDE_NONE, |(number, _)| *number)
}

fn numbered<T: Copy>(all: &[(u32, T)], number: u32, what: &str) -> Call<T> {
    let found = all.iter().find(|(other, _)| *other == number);
    Ok(found
        .ok_or_else(|| invalid(format!("there is no {what} {number}")))?
        .1)
}

pub fn method_number(method: Method) -> u32 {
    number_of(&METHODS, method)
}

impl Default for OcclideSettings {
    fn default() -> Self {
        Self::of(&Settings::default())
    }
}

impl OcclideSettings {
    fn of(settings: &Settings) -> Self {
        Self {
            size: 0,
            method: method_number(settings.method),
            views: number_of(&VIEWS, settings.views),
            resolution: settings.resolution.unwrap_or(0),
            precision: settings.precision,
            contacts: settings.contacts,
            containment: settings.containment,
            timestamps: settings.timestamps,
            camera_position: settings.camera.position,
            camera_target: settings.camera.target,
            camera_fov: settings.camera.fov,
            camera_aspect: settings.camera.aspect,
            tolerance: settings.tolerance.into(),
        }
    }

    fn settings(self) -> Call<Settings> {
        let mut settings = Settings::default();
        settings.method = numbered(&METHODS, self.method, "method")?;
        settings.views = numbered(&VIEWS, self.views, "set of views")?;
        settings.resolution = Some(self.resolution).filter(|&pixels| pixels > 0);
        settings.precision = self.precision;
        settings.tolerance = self.tolerance as f32;
        settings.contacts = self.contacts;
        settings.containment = self.containment;
        settings.timestamps = self.timestamps;
        settings.camera = Camera::new(
            self.camera_position,
            self.camera_target,
            self.camera_fov,
            self.camera_aspect,
        );
        Ok(settings)
    }
}

/// Sets how the next frames are tested. The next frame checks the numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_set_settings(
    world: OcclideWorldId,
    settings: *const OcclideSettings,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        *stage.settings() = unsafe { read(settings, "settings") }?.settings()?;
        Ok(())
    })
}

/// How the next frames are tested.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_world_get_settings(
    world: OcclideWorldId,
    settings: *mut OcclideSettings,
    size: usize,
) -> OcclideStatus {
    world.call(|stage| {
        // SAFETY: the header's contract.
        unsafe { Output::new(settings, size, "settings") }?
            .write_input(OcclideSettings::of(stage.settings()))
    })
}
