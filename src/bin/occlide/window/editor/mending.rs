//! Mending the review's chosen event, comparing before and after, and saving the mended clips.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use occlide::fix::{Options, Outcome};
use occlide::scene::BUILTIN_PREFIX;

use super::history::Snapshot;
use super::state::Editor;
use crate::files::{Kind, OutputFile};
use crate::fix::plan_output;
use crate::window::review::{MendRequest, Mending, Mends, are_same, in_words};

impl Editor {
    pub fn mending(&self) -> Option<&Mending> {
        Some(&self.reviewer.review.as_ref()?.mending)
    }

    pub fn has_unsaved_mends(&self) -> bool {
        self.mending().is_some_and(Mending::is_unsaved)
    }

    /// Has the review's thread mend the chosen event, in every clip that has it. It never waits.
    pub fn mend_chosen(&mut self) {
        let started = self.start_mending();
        self.attempt(started);
    }

    fn start_mending(&mut self) -> Result<()> {
        let review = (self.reviewer.review.as_mut()).context("there is no review; S starts one")?;
        let list = review.list.as_ref().context("the scan has not ended")?;
        let lead = (list.chosen.and_then(|entry| list.clashes(entry).next()))
            .context("no clash is chosen")?;
        let event = lead
            .event
            .context("this scan has no ranks; S scans again")?;
        ensure!(
            !review.is_outdated(self.live.scene_actors()),
            "the scene has changed since this scan; S scans again"
        );
        let mending = &mut review.mending;
        ensure!(mending.pending.is_none(), "another event is being mended");
        ensure!(
            !mending.mends.options.events.contains(&event),
            "this event is mended already"
        );
        let can_be_mended = |name: &&String| {
            let mut options = Options::default();
            options.actor = Some((*name).clone());
            options.actor_in(&review.scene).is_ok()
        };
        review.worker.ask_to_mend(MendRequest {
            findings: list.findings.clone(),
            earlier: mending.mends.clone(),
            event,
            actor: [&lead.a, &lead.b].into_iter().find(can_be_mended).cloned(),
        });
        mending.pending = Some(event);
        log::info!("review: mending event {event}");
        Ok(())
    }

    /// Takes what the thread has made of the pending event. Where none of it could be mended, nothing changes.
    pub(super) fn finish_mending(&mut self, mends: Result<Mends>) -> Result<()> {
        let Some(review) = &mut self.reviewer.review else {
            return Ok(());
        };
        let (event, mends) = (
            review.mending.pending.take(),
            mends.context("cannot mend it")?,
        );
        ensure!(
            mends
                .options
                .events
                .split_last()
                .map(|(_, earlier)| earlier)
                == Some(&review.mending.mends.options.events),
            "a mend was undone meanwhile, so this one is dropped"
        );
        let (mended, others): (Vec<_>, Vec<_>) = mends
            .changes_of(event)
            .partition(|change| change.outcome == Outcome::Mended);
        let Some(first) = mended.first() else {
            bail!(
                "Not mended. {}",
                others
                    .first()
                    .map_or(String::new(), |change| in_words(change))
            );
        };
        let left = others
            .iter()
            .filter(|change| change.outcome == Outcome::Left)
            .count();
        let text = match (mended.len(), left) {
            (1, 0) => in_words(first),
            (done, left) => format!("Mended in {done} of {} places", done + left),
        };
        let earlier = std::mem::replace(&mut review.mending.mends, mends.clone());
        review.mending.shows_before = false;
        self.history.add(
            format!("mending event {}", event.unwrap_or(0)),
            Snapshot::Mends(earlier),
        );
        self.history.end_step();
        self.tell(format!("{text} · J compares, Ctrl+S saves"));
        Ok(())
    }

    /// Goes to other mends, and gives those that there were.
    pub(super) fn swap_mends(&mut self, mends: Mends) -> Result<Mends> {
        let review = (self.reviewer.review.as_mut()).context("its review has ended")?;
        review.mending.shows_before = false;
        Ok(std::mem::replace(&mut review.mending.mends, mends))
    }

    pub fn compare_mends(&mut self) {
        let review = self.reviewer.review.as_mut();
        match review.filter(|review| review.mending.mends.fixed.is_some()) {
            Some(review) => review.mending.shows_before ^= true,
            None => self.tell("Nothing is mended yet: K mends the review's chosen event".into()),
        }
    }

    /// Has the actors play the mended clips or their own, whatever has changed since the last frame.
    pub(super) fn show_mends(&mut self) {
        let wanted = self.mending().and_then(Mending::shown);
        if !are_same(&wanted, &self.live.mended) {
            log::info!(
                "review: showing the clips {}",
                if wanted.is_some() {
                    "as mended"
                } else {
                    "as they were"
                }
            );
            let live = self.live.with_scene(self.live.animated().clone());
            let shown = live.and_then(|mut live| {
                live.mended = wanted;
                self.replace_scene(live, self.selected)
            });
            self.attempt(shown);
        }
    }

    /// `hero.fixed.glb` beside `hero.glb`.
    pub fn path_for_mends(&self) -> Option<PathBuf> {
        let review = self.reviewer.review.as_ref()?;
        let model = &review.scene.file.actors[review.mending.mends.fixed.as_ref()?.actor].model;
        let builtin = model
            .to_str()
            .and_then(|path| path.strip_prefix(BUILTIN_PREFIX));
        let has_added_clips = review
            .scene
            .file
            .actors
            .iter()
            .any(|spec| !spec.animations.is_empty());
        let is_avatar = model
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("vrm"));
        let ending = if is_avatar && !has_added_clips {
            "fixed.vrm"
        } else {
            "fixed.glb"
        };
        Some(builtin.map_or(&**model, Path::new).with_extension(ending))
    }

    /// Writes what `occlide fix --out` would.
    pub fn save_mends(&mut self, path: &Path) -> Result<()> {
        let review = self
            .reviewer
            .review
            .as_mut()
            .context("there is no review")?;
        let Mends { options, fixed } = &review.mending.mends;
        let (fixed, list) =
            (fixed.as_ref().zip(review.list.as_ref())).context("nothing is mended")?;
        let file = OutputFile::check(path, Kind::Model)?;
        let bytes = plan_output(path, &review.scene, &list.scan, options)?.bytes(fixed)?;
        file.write(|out| Ok(out.write_all(&bytes)?))?;
        review.mending.saved = Some(fixed.clone());
        self.tell(format!("Saved the mended clips in {}", path.display()));
        Ok(())
    }
}
