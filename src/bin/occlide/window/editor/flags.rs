//! Opens the editor as the command line asks.

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use occlide::Method;
use occlide::scan::Subject;

use super::document::Document;
use super::state::Editor;
use crate::args::{Global, LoadArgs};
use crate::window::options::Args;
use crate::window::review::StoredScan;
use crate::window::scene::{Loaded, Source};

impl Editor {
    /// Loads what the flags name, and obeys them.
    pub fn new(args: &Args, global: &Global) -> Result<Self> {
        let source = args.source()?;
        let stored = (args.review.as_ref()).map(|path| StoredScan::read(path, &source));
        let stored = stored.transpose()?;
        let mut loaded = load(source, &global.loading, stored.as_ref())?;
        let options = args.scan_options();
        options.check_patterns([&loaded.animated.scene])?;
        let has_places = args.focus.is_some() || args.camera.is_some() || options.floor.is_some();
        if has_places && !loaded.animated.is_walking {
            // Those numbers are where the other commands have the models, so they are not lined up.
            loaded.animated.restore_places();
        }
        if let Some(clip) = &args.clip {
            loaded.animated.play_clip(clip)?;
        }
        if let Some(share) = args.travelled {
            loaded.animated.travel(share);
        }
        loaded.animated.fps = options.fps;
        let scene = &loaded.animated.scene;
        let mut settings = args.method.settings(global, scene, Method::Fitted);
        if scene.has_until() {
            settings.method = args.method.method.unwrap_or(Method::Exact);
        }
        let crossings = args.flag_that_needs_crossings();
        (args.method).take_exact(&mut settings, crossings.or(args.flag_of_a_question()))?;

        let decoded = std::mem::take(&mut loaded.images);
        let mut document = Document::new(loaded)?;
        document.settings = settings;
        let is_scene_swept = document.questions.is_swept;
        document.questions = args.questions();
        document.questions.is_swept |= is_scene_swept;
        let mut editor = Self::with_document(document, global.loading.clone());
        editor.decoded = decoded;
        editor.always_times = args.trace.is_some();
        editor.is_close_up = args.camera.is_some();
        editor.separator.config = global.config();
        editor.reviewer.config = global.config();
        editor.reviewer.options = options.clone();
        editor.suggest_scan(args.clip.is_none());
        editor.reviewer.baseline = args.baseline.clone().unwrap_or(editor.reviewer.baseline);
        if crossings.is_some() || (editor.is_close_up && editor.settings.method == Method::Exact) {
            editor.filter_by(options);
        } else {
            editor.rules.set_options(options);
        }
        if let [one, other] = &args.mark[..] {
            editor.mark([one, other])?;
        }

        editor.arrange_for_lesson();
        if let Some(seconds) = args.time {
            editor.live.seek(seconds);
            editor.live.pose()?;
        }
        if let Some(point) = args.focus {
            editor.focus(point.into());
        }
        if let Some(camera) = args.camera {
            editor.orbit = camera.into();
        }
        if let Some(stored) = stored {
            let animated = editor.live.animated().clone();
            let reopened = stored.reopen(animated, &editor.source, &editor.on_disk.flags)?;
            editor.review_reopened(reopened)?;
        } else if args.scan || editor.source.project().is_some() {
            editor.start_scan()?;
        }
        editor.tool = args.panel.or(editor.tool);
        Ok(editor)
    }

    /// Chooses the clash of two parts, in each actor that has them.
    fn mark(&mut self, names: [&str; 2]) -> Result<()> {
        let has_floor = self.rules.options().floor.is_some() && names[1] == "floor";
        let mut chosen = Vec::new();
        for (index, actor) in self.live.scene_actors().iter().enumerate() {
            let nodes = |side: usize| {
                let all = actor.model.node_names().enumerate();
                all.filter_map(move |(node, name)| (name == names[side]).then_some(node))
            };
            for one in nodes(0) {
                chosen.extend(nodes(1).map(|other| Subject::within(index, [one, other])));
                chosen.extend(has_floor.then_some(Subject::below_floor(index, one)));
            }
        }
        ensure!(
            !chosen.is_empty(),
            "--mark {:?} {:?}: no actor has both; `occlide info` lists the names",
            names[0],
            names[1]
        );
        self.rules.choose(chosen);
        Ok(())
    }

    /// Looks closely at a point, from its own side of the scene, and through the meshes.
    fn focus(&mut self, point: DVec3) {
        let Some([min, max]) = self.live.whole_bounds() else {
            return;
        };
        let shortest = (0..self.live.scene_actors().len())
            .filter_map(|index| self.live.bounds([index]))
            .map(|[min, max]| min.distance(max))
            .fold(min.distance(max), f64::min);
        let reach = DVec3::splat(shortest / 8.0);
        self.orbit
            .look_from(point - min.midpoint(max) + DVec3::Z * reach, 0.3);
        self.orbit.frame(Some([point - reach, point + reach]));
        self.x_ray = true;
    }
}

/// A scene file may name a clip that only the flags of a stored scan bring, so those come first.
fn load(source: Source, typed: &LoadArgs, stored: Option<&StoredScan>) -> Result<Loaded> {
    let completed = stored.map(|stored| (stored, stored.completed(typed, &source)));
    match completed.filter(|(_, flags)| flags != typed) {
        Some((stored, flags)) => source.load(&flags).with_context(|| stored.advice()),
        None => source.load(typed),
    }
}
