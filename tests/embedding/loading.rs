//! Pipelines and models are made ready when they are first needed, or while a game loads.

use ash::vk::{self, Handle};
use occlide::Actors;

use crate::driver::DRIVER;
use crate::host::{Host, validated};
use crate::scene::{Couple, METHODS, cast_ray, heavy_octahedron};

fn pipelines_made() -> Vec<vk::PipelineCache> {
    DRIVER.with_borrow(|driver| driver.pipeline_caches.clone())
}

#[test]
fn after_preparing_no_frame_makes_a_pipeline_or_packs_a_model() {
    validated(|| {
        let mut host = Host::new();
        assert_eq!(pipelines_made(), []);
        let device = host.gpu.device.clone();
        // SAFETY: the cache is this device's, and is destroyed only once the detector has let go of it.
        let cache = unsafe {
            let cache = device
                .create_pipeline_cache(&Default::default(), None)
                .unwrap();
            host.detector.set_pipeline_cache(cache.as_raw());
            cache
        };
        let mut actors = Actors::new();
        let couple = Couple::of(&mut actors, &heavy_octahedron(100));
        let bytes = || DRIVER.with_borrow(|driver| driver.buffers.values().sum::<u64>());
        let before = bytes();
        host.detector.prepare(&actors).unwrap();
        let prepared = pipelines_made();
        assert!(prepared.len() > 30 && prepared.iter().all(|&used| used == cache));
        assert!(bytes() > before + 50_000);

        for method in METHODS {
            host.settings.method = method;
            cast_ray(&mut actors);
            couple.check(&host.test(&mut actors, &[]), true);
        }
        assert_eq!(pipelines_made(), prepared);
        // SAFETY: as above.
        unsafe {
            host.detector.set_pipeline_cache(0);
            device.destroy_pipeline_cache(cache, None);
        }
    });
}
