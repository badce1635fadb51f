//! The command that opens a clash in the window.

use glam::DVec3;
use occlide::scan::{Distance, Take};
use occlide::scene::Scene;

use crate::args::{Global, LoadArgs};
use crate::scan::options::Args;
use crate::scan::shell;

/// The start of every command that opens a scene: its input, and what the scan left out.
pub fn opening_command(args: &Args, global: &Global, scene_number: usize, is_self: bool) -> String {
    let mut words = vec!["occlide".to_string()];
    for input in &args.inputs {
        let path = input.to_string_lossy();
        let folder = if path.starts_with('-') { "./" } else { "" };
        words.push(shell::quote(&format!("{folder}{path}")));
    }
    let LoadArgs {
        animations,
        bone_map,
        hide,
    } = &global.loading;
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
    words.extend(args.swept.then(|| "--swept".into()));
    if is_self {
        words.push("--self".into());
        // What `--between` found may lie where a crease could be.
        let none = (!args.between.is_empty()).then_some(Distance::SceneUnits(0.0));
        let near = args.near.or(none);
        words.extend(near.map(|near| shell::flag("near", &near.to_string())));
    }
    words.join(" ")
}

/// The flags that lead the window to one moment of a take.
pub fn moment_flags(scene: &Scene, take: &Take, seconds: f64, focus: DVec3) -> String {
    let mut words = Vec::new();
    if let Some(clip) = &take.clip {
        let lead = &scene.actors[clip.actor];
        let name_suffices = clip.name.parse::<usize>().is_err()
            && !clip.name.contains(crate::terminal::is_unprintable)
            && lead.model.find_clip(clip.name.as_str()).ok() == Some(clip.index);
        let key = if name_suffices {
            clip.name.clone()
        } else {
            clip.index.to_string()
        };
        words.push(shell::flag("clip", &key));
    }
    // Key times are f32. With fewer digits, a frame on a stepped key could show the pose before it.
    words.push(shell::flag("time", &(seconds as f32).to_string()));
    let short = |number: f64| ((number * 1e5).round() / 1e5 + 0.0).to_string();
    words.push(shell::flag("focus", &focus.to_array().map(short).join(",")));
    words.join(" ")
}
