//! Embree's `rtcCollide`, on refitted trees.
//!
//! It takes only user geometry, and it lists the leaves that overlap without testing them. It
//! cannot be told to stop, so after the first crossing only the tests are saved.

use std::ffi::{c_char, c_void};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, slice};

use parry3d::math::Vector;
use parry3d::shape::Triangle;

use crate::body::{Body, triangles_cross};

const GEOMETRY_TYPE_USER: u32 = 120;
const SCENE_FLAG_DYNAMIC: u32 = 1;
const BUILD_QUALITY_LOW: u32 = 0;
const BUILD_QUALITY_REFIT: u32 = 3;

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Handle(*mut c_void);

// SAFETY: any thread may use Embree's objects, and we change a scene only through `&mut`.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

#[repr(C)]
struct BoundsArguments<'a> {
    mesh: &'a Mesh,
    triangle: u32,
    time_step: u32,
    /// The lowest and the highest corner, each with a spare number.
    bounds: *mut [[f32; 4]; 2],
}

/// The geometry and the triangle of the first scene, then those of the second.
type Collision = [u32; 4];
type BoundsFunction = unsafe extern "C" fn(&BoundsArguments);
type CollideFunction = unsafe extern "C" fn(*const c_void, *const Collision, u32);

#[link(name = "embree3")]
unsafe extern "C" {
    fn rtcNewDevice(configuration: *const c_char) -> Handle;
    fn rtcGetDeviceError(device: Handle) -> u32;
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcSetSceneFlags(scene: Handle, flags: u32);
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcCommitScene(scene: Handle);
    fn rtcReleaseScene(scene: Handle);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetGeometryBuildQuality(geometry: Handle, quality: u32);
    fn rtcSetGeometryUserPrimitiveCount(geometry: Handle, count: u32);
    fn rtcSetGeometryUserData(geometry: Handle, data: *const c_void);
    fn rtcSetGeometryBoundsFunction(geometry: Handle, bound: BoundsFunction, unused: *const c_void);
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcCollide(one: Handle, other: Handle, report: CollideFunction, data: *const c_void);
}

static DEVICE: LazyLock<Handle> = LazyLock::new(|| {
    // SAFETY: a null configuration is the default one.
    let device = unsafe { rtcNewDevice(ptr::null()) };
    assert!(!device.0.is_null(), "Embree does not run on this CPU");
    device
});

struct Mesh {
    points: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn triangle(&self, index: u32) -> Triangle {
        (self.triangles[index as usize].map(|corner| self.points[corner as usize])).into()
    }
}

pub struct Scene {
    scene: Handle,
    /// The scene keeps it alive.
    geometry: Handle,
    mesh: Mesh,
}

impl Scene {
    fn commit(&mut self) {
        // SAFETY: the handles are alive, and Embree reads the mesh only during the commit.
        let error = unsafe {
            rtcSetGeometryUserData(self.geometry, ptr::from_ref(&self.mesh).cast());
            rtcCommitGeometry(self.geometry);
            rtcCommitScene(self.scene);
            rtcGetDeviceError(*DEVICE)
        };
        assert_eq!(error, 0, "Embree failed");
    }
}

impl Body for Scene {
    fn build(points: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Self {
        // SAFETY: every handle is new, and of this device.
        let (scene, geometry) = unsafe {
            let scene = rtcNewScene(*DEVICE);
            let geometry = rtcNewGeometry(*DEVICE, GEOMETRY_TYPE_USER);
            // Only a dynamic scene of low quality keeps its geometry's tree to refit it.
            rtcSetSceneFlags(scene, SCENE_FLAG_DYNAMIC);
            rtcSetSceneBuildQuality(scene, BUILD_QUALITY_LOW);
            rtcSetGeometryBuildQuality(geometry, BUILD_QUALITY_REFIT);
            rtcSetGeometryUserPrimitiveCount(geometry, triangles.len() as u32);
            rtcSetGeometryBoundsFunction(geometry, bound_triangle, ptr::null());
            rtcAttachGeometry(scene, geometry);
            rtcReleaseGeometry(geometry);
            (scene, geometry)
        };
        let mut scene = Self {
            scene,
            geometry,
            mesh: Mesh { points, triangles },
        };
        scene.commit();
        scene
    }

    fn refit(&mut self, skin: impl FnOnce(&mut [Vector])) {
        skin(&mut self.mesh.points);
        self.commit();
    }

    fn crosses(&self, other: &Self) -> bool {
        let search = Search {
            meshes: [&self.mesh, &other.mesh],
            has_crossed: AtomicBool::new(false),
        };
        let data = ptr::from_ref(&search).cast();
        // SAFETY: both scenes are committed, and the search outlives the call.
        unsafe { rtcCollide(self.scene, other.scene, test_leaves, data) };
        search.has_crossed.into_inner()
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: this is the scene's one owner.
        unsafe { rtcReleaseScene(self.scene) };
    }
}

/// Embree calls back from several threads.
struct Search<'a> {
    meshes: [&'a Mesh; 2],
    has_crossed: AtomicBool,
}

unsafe extern "C" fn bound_triangle(arguments: &BoundsArguments) {
    let bounds = arguments.mesh.triangle(arguments.triangle).local_aabb();
    let corners = [bounds.mins, bounds.maxs].map(|corner| corner.extend(0.0).into());
    // SAFETY: Embree gives room for one box.
    unsafe { arguments.bounds.write(corners) };
}

unsafe extern "C" fn test_leaves(data: *const c_void, first: *const Collision, count: u32) {
    // SAFETY: `crosses` passed a search, and Embree gives this many collisions.
    let (search, collisions) = unsafe {
        (
            &*data.cast::<Search>(),
            slice::from_raw_parts(first, count as usize),
        )
    };
    let crosses = |&[_, own, _, its]: &Collision| {
        triangles_cross(
            &search.meshes[0].triangle(own),
            &search.meshes[1].triangle(its),
        )
    };
    if !search.has_crossed.load(Ordering::Relaxed) && collisions.iter().any(crosses) {
        search.has_crossed.store(true, Ordering::Relaxed);
    }
}
