//! No submission has so much work that a driver's watchdog would reset the GPU.

use occlide::unstable::{depth_images, diagnostics};
use occlide::{Actors, Measures, Method, Verdict};

use crate::driver::{DRIVER, Fault, set_fault};
use crate::host::{Host, validated, world};
use crate::scene::{Couple, METHODS, cast_ray, check_ray};

/// The triangles of each submission since the last call.
fn take_submissions() -> Vec<u64> {
    DRIVER.with_borrow_mut(|driver| std::mem::take(&mut driver.submitted_triangles))
}

#[cfg(feature = "gltf")]
#[test]
fn a_world_shares_the_triangles_of_a_crowd_out_over_submissions() {
    const KNIGHTS: u64 = 32;
    const MOST_TRIANGLES: u64 = 1 << 25;
    validated(|| {
        let mut world = world();
        world.settings_mut().method = Method::Basic;
        let knight = occlide::Model::load("assets/knight.glb").unwrap();
        let model = world.add_model(&knight);
        for _ in 0..KNIGHTS {
            world.spawn(model).unwrap();
        }
        // The commands are counted, and not run.
        set_fault(Fault::SilentlyLost);
        world.submit().unwrap();

        // Each of three views draws each actor of a pair twice.
        let of_pair = 3 * 2 * 2 * knight.triangles().len() as u64;
        let all = KNIGHTS * (KNIGHTS - 1) / 2 * of_pair;
        let submissions = take_submissions();
        assert!(all > 2 * MOST_TRIANGLES);
        assert_eq!(submissions.iter().sum::<u64>(), all);
        assert!(
            submissions.iter().all(|&one| one <= MOST_TRIANGLES),
            "{submissions:?}"
        );
    });
}

#[test]
fn a_frame_that_is_cut_after_each_pass_gives_the_same_report() {
    validated(|| {
        let mut world = world();
        world.settings_mut().timestamps = true;
        let couples = Couple::in_a_row(&mut world, 5);
        for method in METHODS {
            world.settings_mut().method = method;
            if method == Method::Exact {
                let measures = Measures::default().with_depth(true).with_margin(2.0);
                for (couple, _) in &couples {
                    world.set_measures(couple.mover, measures).unwrap();
                }
            }
            let [(whole, one), (cut, many)] = [None, Some(1)].map(|work| {
                diagnostics(world.settings_mut()).submission_work = work;
                cast_ray(&mut world);
                (world.test().unwrap(), take_submissions().len())
            });
            assert!(one == 1 && many > couples.len(), "{one} and {many}");
            for &(couple, collides) in &couples {
                couple.check(&cut, collides);
            }
            check_ray(&cut);
            assert_eq!(cut.pairs(), whole.pairs());
            let [of_whole, of_cut] = [&whole, &cut]
                .map(|report| Vec::from_iter(report.stages().iter().map(|stage| stage.name)));
            assert_eq!(of_cut, of_whole);
        }
    });
}

#[test]
fn a_frame_of_which_only_a_part_was_submitted_is_given_up() {
    validated(|| {
        let mut world = world();
        diagnostics(world.settings_mut()).submission_work = Some(1);
        let couple = Couple::spawn(&mut world);
        cast_ray(&mut world);
        set_fault(Fault::SubmissionsLeft(3));
        assert!(world.submit().is_err());
        set_fault(Fault::None);
        let report = world.test().unwrap();
        couple.check(&report, true);
        check_ray(&report);
    });
}

#[test]
fn basic_leaves_untested_the_pairs_that_a_hosts_command_buffer_cannot_take() {
    validated(|| {
        let mut host = Host::new();
        let mut actors = Actors::new();
        let couples = Couple::in_a_row(&mut actors, 40);
        let (last, _) = couples[38];
        host.settings.method = Method::Basic;
        host.settings.resolution = Some(16);
        let asked = diagnostics(&mut host.settings);
        asked.submission_work = Some(500);
        (asked.watch, asked.inspect_view) = (Some((last.still, last.mover)), Some(0));
        let report = host.test(&mut actors, &[]);

        let is_tested = |(couple, _): &&(Couple, _)| {
            report.verdict(couple.still, couple.mover) != Verdict::Untested
        };
        let tested = Vec::from_iter(couples.iter().filter(is_tested));
        assert!((3..30).contains(&tested.len()), "{}", tested.len());
        for &&(couple, collides) in &tested {
            couple.check(&report, collides);
        }
        // The watched pair is drawn all the same.
        let watched = report.pair(last.still, last.mover).unwrap();
        assert!(watched.queries[0].a_to_b > 0 && depth_images(&report).is_some());
    });
}
