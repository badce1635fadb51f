//! The command that opens a clash in the window.

use glam::DVec3;
use occlide::scan::{Clash, Job, Options, Take, View};
use occlide::scene::{Pattern, Scene};

use crate::scan::shell;
use crate::terminal::is_unprintable;

/// The start of every command that opens a scene: its input, its method and its filters.
pub fn opening_command(job: &Job, scene_number: usize, is_self: bool) -> String {
    let mut words = vec!["occlide".to_string()];
    for input in &job.inputs {
        let path = input.to_string_lossy();
        let folder = if path.starts_with('-') { "./" } else { "" };
        words.push(shell::quote(&format!("{folder}{path}")));
    }
    let Job {
        animations,
        bone_map,
        hide,
        options,
        ..
    } = job;
    words.extend(
        animations
            .iter()
            .map(|path| shell::flag("animation", &path.to_string_lossy())),
    );
    words.extend(
        bone_map
            .iter()
            .map(|path| shell::flag("bone-map", &path.to_string_lossy())),
    );
    if scene_number > 1 {
        words.push(format!("--scene {scene_number}"));
    }
    words.extend(hide.iter().map(|glob| shell::flag("hide", glob.as_str())));
    words.push("--method exact".into());
    words.extend(is_self.then(|| "--self".into()));
    words.extend(options.swept.then(|| "--swept".into()));
    let pairs = [
        ("between", &options.between),
        ("ignore-pair", &options.ignore_pairs),
    ];
    for (flag, pairs) in pairs {
        let glob = |glob: &Pattern| match glob.as_str().strip_prefix('-') {
            // Of two values neither can follow a `=`, so it must not pass for a flag.
            Some(rest) => shell::quote(&format!("[-]{rest}")),
            None => shell::quote(glob.as_str()),
        };
        words.extend(
            (pairs.iter()).map(|[one, other]| format!("--{flag} {} {}", glob(one), glob(other))),
        );
    }
    words.extend((options.ignore.iter()).map(|glob| shell::flag("ignore", glob.as_str())));
    words.extend(
        options
            .near
            .map(|near| shell::flag("near", &near.to_string())),
    );
    let fps = Some(options.fps).filter(|&fps| fps != Options::default().fps);
    for (flag, number) in [("floor", options.floor), ("fps", fps)] {
        words.extend(number.map(|number| shell::flag(flag, &number.to_string())));
    }
    words.join(" ")
}

/// The flags that lead the window to a clash, as its picture shows it.
pub fn moment_flags(scene: &Scene, take: &Take, clash: &Clash, view: &View) -> String {
    let mut words = Vec::new();
    if let Some(clip) = &take.clip {
        let lead = &scene.actors[clip.actor];
        let name_suffices = clip.name.parse::<usize>().is_err()
            && !clip.name.contains(is_unprintable)
            && lead.model.find_clip(clip.name.as_str()).ok() == Some(clip.index);
        let key = if name_suffices {
            clip.name.clone()
        } else {
            clip.index.to_string()
        };
        words.push(shell::flag("clip", &key));
    }
    // Key times are f32. With fewer digits, a frame on a stepped key could show the pose before it.
    words.push(shell::flag("time", &(view.seconds as f32).to_string()));
    let [start, end] = [0, take.frames.saturating_sub(1)].map(|frame| take.seconds(frame));
    if scene.has_until() {
        let share = (view.seconds - start) / (end - start).max(f64::MIN_POSITIVE);
        words.push(shell::flag("travelled", &(share as f32).to_string()));
    }
    let (eye, target) = (view.camera.position, view.camera.target);
    // A ten-thousandth of the way to the target is well under a pixel.
    let distance = DVec3::from(eye).distance(target.into());
    let steps = 10.0_f64.powf((4.0 - distance.log10().floor()).clamp(0.0, 15.0));
    let short = |number: f64| ((number * steps).round() / steps + 0.0).to_string();
    let numbers = eye.into_iter().chain(target).chain([view.camera.fov]);
    words.push(shell::flag(
        "camera",
        &Vec::from_iter(numbers.map(short)).join(","),
    ));
    let is_word = |name: &String| !name.starts_with('-') && !name.contains(is_unprintable);
    if let [parts] = &clash.bones[..]
        && clash.actors[0] == clash.actors[1]
        && clash.floor.is_none()
        && parts.iter().all(is_word)
    {
        words.push(format!(
            "--mark {} {}",
            shell::quote(&parts[0]),
            shell::quote(&parts[1])
        ));
    }
    words.join(" ")
}
