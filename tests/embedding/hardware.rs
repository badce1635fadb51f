//! What the library chooses for a GPU gives the same answers as what it chooses for a software driver.

use ash::vk;
use occlide::{Actors, Method, Model, Pair, Probe, ProbeResult, Report};

use crate::driver::DRIVER;
use crate::host::{Host, validated};

/// Knights in a huddle, with a ray through them.
fn answers(disguise: fn(&mut vk::PhysicalDeviceProperties)) -> Vec<(Vec<Pair>, Vec<ProbeResult>)> {
    static SCENE: std::sync::LazyLock<std::sync::Mutex<Actors>> = std::sync::LazyLock::new(|| {
        let mut actors = Actors::new();
        let knight = actors.add_model(&Model::load("assets/knight.glb").unwrap());
        for place in 0..4 {
            let (actor, place) = (actors.spawn(knight).unwrap(), f64::from(place));
            actors.play(actor, "Attack", 0.2 * place).unwrap();
            let position = [0.45 * place, 0.0, 0.1 * place];
            actors.set_position(actor, position).unwrap();
        }
        actors.into()
    });
    let mut answers = Vec::new();
    validated(|| {
        DRIVER.with_borrow_mut(|driver| driver.disguise = Some(disguise));
        let (mut host, mut actors) = (Host::new(), SCENE.lock().unwrap());
        for method in [Method::Exact, Method::Fitted] {
            host.settings.method = method;
            let ray = Probe::ray([-2.0, 1.0, 0.0], [3.0, 1.0, 0.3]);
            let tries = (0..8).map(|_| {
                actors.cast(&[ray]).unwrap();
                host.test(&mut actors, &[])
            });
            let report = { tries }.find(Report::is_complete).unwrap();
            assert!(report.collisions().count() >= 2);
            answers.push((report.pairs().to_vec(), report.probes().to_vec()));
        }
    });
    answers
}

#[test]
fn shared_skinning_and_storage_buffer_reads_change_no_answer() {
    let as_software = answers(|device| device.device_type = vk::PhysicalDeviceType::CPU);
    let as_hardware = answers(|device| {
        device.device_type = vk::PhysicalDeviceType::DISCRETE_GPU;
        device.limits.max_texel_buffer_elements = 65_536;
    });
    assert_eq!(as_software, as_hardware);
}
