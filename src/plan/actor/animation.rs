//! Where an actor's pose comes from: clips, alone or blended, or the host.

use std::sync::Arc;

use crate::error::Result;
use crate::limits;
use crate::model::ModelData;
use crate::model::pose::Pose;

/// One clip in a [blend](crate::Actors::blend).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    /// An index into [`Model::clips`](crate::Model::clips).
    pub clip: usize,
    /// The time in it.
    pub seconds: f64,
    /// Its share, beside the other tracks'.
    pub weight: f32,
    /// Whether the time wraps by the clip's duration. If not, it is held at the clip's ends.
    pub is_looped: bool,
}

impl Track {
    /// A clip that is held at its ends.
    pub fn new(clip: usize, seconds: f64, weight: f32) -> Self {
        Self {
            clip,
            seconds,
            weight,
            is_looped: false,
        }
    }

    /// This track, looped.
    pub fn looped(self) -> Self {
        Self {
            is_looped: true,
            ..self
        }
    }

    /// The time after which it repeats.
    fn period(&self, data: &ModelData) -> Option<f64> {
        Some(data.clips[self.clip].duration()).filter(|&duration| self.is_looped && duration > 0.0)
    }

    pub(crate) fn clip_time(&self, data: &ModelData) -> f64 {
        (self.period(data)).map_or(self.seconds, |period| self.seconds.rem_euclid(period))
    }

    /// Adds the shares of the way to a later time at which the clip has a key, or starts over.
    fn add_keys(&self, data: &ModelData, end: f64, shares: &mut Vec<f64>) -> Result<()> {
        let (start, channels) = (self.seconds, data.clips[self.clip].channels());
        let (low, high) = (start.min(end), start.max(end));
        let period = self.period(data);
        let [first, last] =
            [low, high].map(|time| period.map_or(0.0, |period| (time / period).floor()));
        let what = "steps in one actor's motion";
        limits::check(what, (last - first) as usize, limits::MOTION_STEPS)?;
        for turn in 0..=(last - first) as usize {
            let zero = (first + turn as f64) * period.unwrap_or(0.0);
            let mut times = vec![0.0];
            for alike in channels.chunk_by(|one, next| Arc::ptr_eq(&one.times, &next.times)) {
                let keys = &alike[0].times;
                let passed = keys.partition_point(|&key| zero + f64::from(key) <= low);
                times.extend(
                    keys[passed..]
                        .iter()
                        .take_while(|&&key| zero + f64::from(key) < high),
                );
            }
            times.sort_unstable_by(f32::total_cmp);
            times.dedup();
            let times = times.into_iter().map(|time| zero + f64::from(time));
            shares.extend(
                times
                    .filter(|&time| low < time && time < high)
                    .map(|time| (time - start) / (end - start)),
            );
            limits::check(what, shares.len(), limits::MOTION_STEPS)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Animation {
    Rest,
    Clip(Track),
    Blend(Box<[Track]>),
    /// The host has given the joints.
    ByHand,
}

impl Animation {
    fn tracks(&self) -> &[Track] {
        match self {
            Self::Clip(track) => std::slice::from_ref(track),
            Self::Blend(tracks) => tracks,
            Self::Rest | Self::ByHand => &[],
        }
    }

    /// Writes its pose. One that the host has given stays.
    pub(crate) fn sample(&self, data: &ModelData, pose: &mut Pose) {
        let moment = |track: &Track| (&data.clips[track.clip], track.clip_time(data) as f32);
        match self {
            Self::Rest => data.sample(None, pose),
            Self::Clip(track) => data.sample(Some(moment(track)), pose),
            Self::Blend(tracks) => {
                let weighted = tracks.iter().map(|track| (moment(track), track.weight));
                data.blend(&Vec::from_iter(weighted), pose);
            }
            Self::ByHand => {}
        }
    }

    /// Each track with its later self, if both play the same clips.
    fn continued_by<'a>(
        &'a self,
        end: &'a Self,
    ) -> Option<impl Iterator<Item = (&'a Track, &'a Track)>> {
        let tracks = self.tracks().iter().zip(end.tracks());
        let is_same = |(one, later): (&Track, &Track)| {
            (one.clip, one.is_looped) == (later.clip, later.is_looped)
        };
        let plays_on =
            ![self, end].contains(&&Self::ByHand) && self.tracks().len() == end.tracks().len();
        (plays_on && tracks.clone().all(is_same)).then_some(tracks)
    }

    /// Whether another plays the same clips, and one of them at an earlier time.
    pub(crate) fn runs_back_to(&self, end: &Self) -> bool {
        let mut tracks = self.continued_by(end).into_iter().flatten();
        tracks.any(|(one, later)| later.seconds < one.seconds)
    }

    /// Part of the way to another, if both play the same clips.
    pub(crate) fn towards(&self, end: &Self, share: f64) -> Option<Self> {
        let mut tracks = self.continued_by(end)?.map(|(one, later)| Track {
            seconds: one.seconds + share * (later.seconds - one.seconds),
            weight: one.weight + share as f32 * (later.weight - one.weight),
            ..*one
        });
        Some(match self {
            Self::Blend(_) => Self::Blend(tracks.collect()),
            _ => tracks.next().map_or(Self::Rest, Self::Clip),
        })
    }

    /// Adds the shares of the way to another at which the pose may turn sharply, or jump.
    pub(crate) fn add_keys(
        &self,
        data: &ModelData,
        end: &Self,
        shares: &mut Vec<f64>,
    ) -> Result<()> {
        let mut tracks = self.continued_by(end).into_iter().flatten();
        tracks.try_for_each(|(one, later)| one.add_keys(data, later.seconds, shares))
    }
}
