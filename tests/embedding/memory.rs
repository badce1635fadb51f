//! Device memory does not creep, and running out of it spoils nothing.

use std::collections::VecDeque;

use occlide::{Actors, Detector};

use crate::driver::{DRIVER, Fault, set_fault};
use crate::host::{FRAMES_IN_FLIGHT, Host, context, validated};
use crate::scene::{Couple, METHODS, cast_ray, check_ray, heavy_octahedron, octahedron};

/// The scene repeats after this many frames.
const PERIOD: usize = 60;
/// Buffers have reached their sizes by then.
const WARM_UP: usize = 10 * PERIOD;

/// `.ci/full` asks for 100,000.
fn soak_frames() -> usize {
    std::env::var("OCCLIDE_SOAK_FRAMES").map_or(2 * WARM_UP, |frames| frames.parse().unwrap())
}

/// The bytes of memory, the bytes of buffers, and the number of buffers.
fn in_use() -> [u64; 3] {
    DRIVER.with_borrow(|driver| {
        let buffers = &driver.buffers;
        [
            driver.memory.values().sum(),
            buffers.values().sum(),
            buffers.len() as u64,
        ]
    })
}

#[test]
fn memory_does_not_creep_while_actors_and_models_come_and_go() {
    validated(|| {
        let mut host = Host::new();
        host.settings.resolution = Some(16);
        let mut actors = Actors::new();
        let resident = actors.add_model(&octahedron());
        let still = actors.spawn(resident).unwrap();
        let mut in_flight = VecDeque::new();
        let mut most = [0; 3];
        let frames = soak_frames();
        assert!(frames > WARM_UP);
        for number in 0..frames {
            let phase = number % PERIOD;
            let collides = phase.is_multiple_of(2);
            // Even a model of the same shape is new to the detector.
            let model = actors.add_model(&heavy_octahedron(phase % 5));
            let mover = actors.spawn(model).unwrap();
            let couple = Couple { still, mover };
            couple.place(&mut actors, collides);
            actors.set_drawn(mover, phase % 4 == 1).unwrap();
            host.settings.method = METHODS[phase % METHODS.len()];

            let frame = host.record(&mut actors, &[]);
            if phase % 10 == 7 {
                host.discard(&frame).unwrap();
            } else {
                in_flight.push_back((host.submit(frame), couple, collides));
            }
            actors.despawn(mover).unwrap();
            actors.remove_model(model).unwrap();

            let now = in_use();
            if number < WARM_UP {
                most = std::array::from_fn(|index| most[index].max(now[index]));
            }
            let has_crept = now.iter().zip(&most).any(|(now, most)| now > most);
            assert!(
                !has_crept,
                "frame {number}: {now:?}, and at most {most:?} before"
            );

            let kept = if number + 1 < frames {
                FRAMES_IN_FLIGHT - 1
            } else {
                0
            };
            while in_flight.len() > kept {
                let (frame, couple, collides) = in_flight.pop_front().unwrap();
                couple.check(&host.complete(&frame).unwrap(), collides);
            }
        }
    });
}

#[test]
fn a_frame_that_runs_out_of_memory_at_any_point_changes_nothing() {
    validated(|| {
        let mut host = Host::new();
        let mut actors = Actors::new();
        let couple = Couple::spawn(&mut actors);
        let earlier = host.launch(&mut actors, &[]);

        let newcomers = Couple::of(&mut actors, &heavy_octahedron(100));
        actors.set_drawn(newcomers.mover, true).unwrap();
        cast_ray(&mut actors);
        let barriers = DRIVER.with_borrow(|driver| driver.barriers);
        // With one more buffer for each try, each one fails in its turn.
        let mut failures = 0;
        let frame = loop {
            set_fault(Fault::BuffersLeft(failures));
            match host.try_record(&mut actors, &[]) {
                Ok(frame) => break host.submit(frame.unwrap()),
                Err(error) => assert!(
                    error.to_string().contains("OUT_OF_DEVICE_MEMORY"),
                    "{error}"
                ),
            }
            assert_eq!(DRIVER.with_borrow(|driver| driver.barriers), barriers);
            failures += 1;
            assert!(failures < 100);
        };
        assert!(failures > 2);

        couple.check(&host.complete(&earlier).unwrap(), true);
        let report = host.complete(&frame).unwrap();
        assert_eq!(report.frame(), 1);
        couple.check(&report, true);
        newcomers.check(&report, true);
        check_ray(&report);
    });
}

/// `validated` finds whatever is left.
#[test]
fn a_detector_that_cannot_be_made_leaves_nothing_behind() {
    validated(|| {
        let context = context();
        for buffers in [0, 4, 12] {
            set_fault(Fault::BuffersLeft(buffers));
            // SAFETY: the handles are the context's.
            let made = unsafe { Detector::new(&context.host_device(), FRAMES_IN_FLIGHT) };
            let error = made.unwrap_err().to_string();
            assert!(error.contains("vkCreateBuffer"), "{error}");
            assert_eq!(in_use(), [0; 3]);
        }
    });
}
