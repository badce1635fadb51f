//! No call waits for the GPU: each returns while the queue is held back by a semaphore.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ash::vk;
use occlide::unstable::gpu::{Context, Gpu, Timeline};
use occlide::{Actors, Settings};

use crate::host::{FRAMES_IN_FLIGHT, Host, validated, world};
use crate::scene::{Couple, METHODS, cast_ray, check_ray, heavy_octahedron};

/// After this long the gate opens by itself, so that a call that waits fails and does not hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// Holds back all that is submitted after it, until it is dropped.
struct Gate {
    context: Arc<Context>,
    timeline: Timeline,
    keeper: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Gate {
    fn close(context: &Arc<Context>) -> Self {
        let timeline = Timeline::new(&Gpu::of(context).unwrap(), "gate").unwrap();
        let semaphore = *timeline.semaphore;
        let semaphores = [semaphore];
        let mut values = vk::TimelineSemaphoreSubmitInfo::default().wait_semaphore_values(&[1]);
        let batch = vk::SubmitInfo::default()
            .wait_semaphores(&semaphores)
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::ALL_COMMANDS])
            .push_next(&mut values);
        // SAFETY: this thread alone uses the queue, and the semaphore lives until that is idle.
        unsafe { (context.device).queue_submit(context.queue, &[batch], vk::Fence::null()) }
            .unwrap();

        let (sender, receiver) = mpsc::channel();
        let device = context.device.clone();
        let keeper = thread::spawn(move || {
            let _ = receiver.recv_timeout(PATIENCE);
            let signal = vk::SemaphoreSignalInfo::default()
                .semaphore(semaphore)
                .value(1);
            // SAFETY: the gate joins this thread before it destroys the semaphore.
            unsafe { device.signal_semaphore(&signal) }.unwrap();
        });
        Self {
            context: context.clone(),
            timeline,
            keeper: Some((sender, keeper)),
        }
    }

    fn open(self) {
        assert_eq!(
            self.timeline.value().unwrap(),
            0,
            "a call waited for the GPU"
        );
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        let (sender, keeper) = self.keeper.take().unwrap();
        drop(sender);
        keeper.join().unwrap();
        // SAFETY: this thread alone uses the queue.
        unsafe { self.context.device.queue_wait_idle(self.context.queue) }.unwrap();
    }
}

/// Each frame has another method and verdict, and brings a model that outgrows the buffers.
fn prepare(frame: usize, actors: &mut Actors, settings: &mut Settings, couple: Couple) {
    settings.method = METHODS[frame % METHODS.len()];
    settings.timestamps = true;
    // A world cuts every other frame into many submissions.
    occlide::unstable::diagnostics(settings).submission_work = frame.is_multiple_of(2).then_some(1);
    couple.place(actors, frame.is_multiple_of(2));
    cast_ray(actors);
    let model = actors.add_model(&heavy_octahedron(30 << frame));
    let bystander = actors.spawn(model).unwrap();
    actors
        .set_position(bystander, [0.0, 10.0 * (frame + 1) as f64, 0.0])
        .unwrap();
    actors.set_drawn(bystander, true).unwrap();
}

#[test]
fn a_world_submits_and_polls_while_the_gpu_is_held_back() {
    validated(|| {
        let mut world = world();
        let couple = Couple::spawn(&mut world);
        let gate = Gate::close(occlide::unstable::context(&world));
        for frame in 0..FRAMES_IN_FLIGHT {
            let mut settings = Settings::default();
            prepare(frame, &mut world, &mut settings, couple);
            *world.settings_mut() = settings;
            assert_eq!(world.submit().unwrap(), Some(frame as u64));
            assert!(world.poll().unwrap().is_none());
        }
        cast_ray(&mut world);
        assert_eq!(world.submit().unwrap(), None);
        assert!(world.poll().unwrap().is_none());
        gate.open();

        for frame in 0..FRAMES_IN_FLIGHT {
            let report = world.poll().unwrap().unwrap();
            assert_eq!(report.frame(), frame as u64);
            couple.check(&report, frame.is_multiple_of(2));
            check_ray(&report);
        }
        // The submission that found the ring full took neither a number nor the ray.
        let report = world.test().unwrap();
        assert_eq!(report.frame(), FRAMES_IN_FLIGHT as u64);
        check_ray(&report);
    });
}

#[test]
fn a_detector_records_and_completes_while_the_gpu_is_held_back() {
    validated(|| {
        let mut host = Host::new();
        let mut actors = Actors::new();
        let couple = Couple::spawn(&mut actors);
        let early = host.launch(&mut actors, &[]);
        let mut frames = Vec::new();
        let gate = Gate::close(&host.context);
        for frame in 0..FRAMES_IN_FLIGHT {
            prepare(frame, &mut actors, &mut host.settings, couple);
            if frame + 1 == FRAMES_IN_FLIGHT {
                assert!(host.try_record(&mut actors, &[]).unwrap().is_none());
                couple.check(&host.complete(&early).unwrap(), true);
            }
            frames.push(host.launch(&mut actors, &[]));
        }
        assert!(!frames.iter().any(|frame| host.has_run(frame)));
        gate.open();

        for (index, frame) in frames.iter().enumerate() {
            let report = host.complete(frame).unwrap();
            assert_eq!(report.frame(), frame.ticket.frame());
            couple.check(&report, index.is_multiple_of(2));
            check_ray(&report);
        }
    });
}

/// An engine records on one thread and reads on another. This fails to compile if that is lost.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<occlide::World>();
    crosses_threads::<occlide::Detector>();
    crosses_threads::<occlide::Actors>();
    crosses_threads::<occlide::Model>();
    crosses_threads::<occlide::HostDevice>();
    crosses_threads::<occlide::Ticket>();
    crosses_threads::<occlide::Report>();
    crosses_threads::<occlide::Error>();
};
