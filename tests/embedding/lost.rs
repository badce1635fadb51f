//! A device that is lost, or a submission that fails, gives an error: no panic, and no verdict.

use std::fmt::Debug;

use occlide::{Actors, Error, Result};

use crate::driver::{Fault, set_fault};
use crate::host::{FRAMES_IN_FLIGHT, Host, validated, world};
use crate::scene::{Couple, METHODS, cast_ray, check_ray};

#[track_caller]
fn assert_lost(result: Result<impl Debug>) {
    assert!(matches!(result, Err(Error::DeviceLost)), "{result:?}");
}

#[test]
fn every_call_of_a_world_says_that_its_device_is_lost() {
    validated(|| {
        let mut world = world();
        Couple::spawn(&mut world);
        let frame = world.submit().unwrap().unwrap();
        set_fault(Fault::Lost);
        for _ in 0..=FRAMES_IN_FLIGHT {
            assert_lost(world.submit());
            assert_lost(world.poll());
            assert_lost(world.wait(frame));
            assert_lost(world.test());
        }
    });
}

#[test]
fn a_world_gives_nothing_from_a_frame_that_signalled_and_never_ran() {
    validated(|| {
        let mut world = world();
        let couple = Couple::spawn(&mut world);
        // This leaves "apart" in the buffer that the next frame would have written.
        couple.place(&mut world, false);
        couple.check(&world.test().unwrap(), false);

        set_fault(Fault::SilentlyLost);
        couple.place(&mut world, true);
        assert_lost(world.test());
        assert_lost(world.read_vertices(couple.still));
    });
}

#[test]
fn a_detector_gives_nothing_from_a_frame_that_signalled_and_never_ran() {
    validated(|| {
        let mut host = Host::new();
        let mut actors = Actors::new();
        Couple::spawn(&mut actors);
        set_fault(Fault::SilentlyLost);
        // The readback holds rubbish. There are more frames than slots, so each error frees one.
        for method in METHODS.repeat(FRAMES_IN_FLIGHT) {
            host.settings.method = method;
            cast_ray(&mut actors);
            let frame = host.launch(&mut actors, &[]);
            assert_lost(host.complete(&frame));
        }
    });
}

#[test]
fn a_refused_submission_keeps_its_probes_and_its_models() {
    validated(|| {
        let mut world = world();
        let couple = Couple::spawn(&mut world);
        cast_ray(&mut world);
        set_fault(Fault::RefusesSubmissions);
        for _ in 0..=FRAMES_IN_FLIGHT {
            let error = world.submit().unwrap_err().to_string();
            assert!(
                error.contains("vkQueueSubmit returned ERROR_OUT_OF_HOST_MEMORY"),
                "{error}"
            );
        }
        set_fault(Fault::None);
        let report = world.test().unwrap();
        couple.check(&report, true);
        check_ray(&report);
    });
}
