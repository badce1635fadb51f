//! Resampling: chooses the times at which several channels are baked into one of linear keys.

use glam::Vec3;

use crate::error::Result;
use crate::limits;
use crate::model::channel::{Channel, Interpolation};

/// In a second, where the sum of the channels is a curve.
const SAMPLE_RATE: f32 = 30.0;
/// Between two keys. A longer curve is sampled less often.
const MOST_SAMPLES: f32 = 64.0;
/// A step of a path is halved no more often than this.
const MOST_HALVINGS: u32 = 6;
/// Samples of nodes, in fitting one file. An hour's motion of 60 bones needs a third of them.
const MOST_WORK: usize = 20_000_000;

/// Chooses times, and counts the work that they make.
#[derive(Default)]
pub(super) struct Resampler {
    work: usize,
}

impl Resampler {
    /// At least one time, in order. Each will cost a sample of this many `nodes`.
    pub fn times(&mut self, channels: &[&Channel], nodes: usize) -> Result<Vec<f32>> {
        self.choose(channels, nodes, false)
    }

    /// The same, with samples between the keys even of one linear channel.
    pub fn frames(&mut self, channels: &[&Channel], nodes: usize) -> Result<Vec<f32>> {
        self.choose(channels, nodes, true)
    }

    /// Times and points, between which straight lines keep within `slack` of a path that the channels make.
    /// It is adaptive subdivision: a step is halved while its midpoint is too far from its chord.
    pub fn path(
        &mut self,
        channels: &[&Channel],
        nodes: usize,
        slack: f32,
        point_at: impl Fn(f32) -> Vec3,
    ) -> Result<Vec<(f32, Vec3)>> {
        let mut keys = Vec::<(f32, Vec3)>::new();
        let mut ahead = Vec::new();
        for time in self.frames(channels, nodes)? {
            ahead.push((time, point_at(time), 0));
            while let Some((end, to, halvings)) = ahead.pop() {
                let (start, from) = keys.last().copied().unwrap_or((end, to));
                let middle = start.midpoint(end);
                if halvings < MOST_HALVINGS && start < middle && middle < end {
                    self.count(1, nodes)?;
                    let point = point_at(middle);
                    if point.distance(from.midpoint(to)) > slack {
                        ahead.extend([(end, to, halvings + 1), (middle, point, halvings + 1)]);
                        continue;
                    }
                }
                keys.push((end, to));
            }
        }
        Ok(keys)
    }

    fn choose(&mut self, channels: &[&Channel], nodes: usize, is_curved: bool) -> Result<Vec<f32>> {
        let varying: Vec<_> = channels.iter().filter(|channel| channel.varies()).collect();
        let mut keys = Vec::new();
        for channel in &varying {
            self.count(channel.times.len(), 1)?;
            keys.extend_from_slice(&channel.times);
            // A jump needs a key on each side.
            let is_stepped = channel.interpolation == Interpolation::Step;
            let jumps = channel
                .times
                .array_windows()
                .filter(|[one, next]| is_stepped || one == next);
            keys.extend(jumps.map(|[_, next]| next.next_down()));
        }
        keys.sort_by(f32::total_cmp);
        keys.dedup();

        let is_curved = is_curved
            || varying.len() > 1
            || varying
                .iter()
                .any(|one| one.interpolation == Interpolation::Cubic);
        let mut times = vec![keys.first().copied().unwrap_or(0.0)];
        self.count(1, nodes)?;
        for &[start, end] in keys.array_windows() {
            let steps = match is_curved {
                true => ((end - start) * SAMPLE_RATE)
                    .round()
                    .clamp(1.0, MOST_SAMPLES),
                false => 1.0,
            };
            self.count(steps as usize, nodes)?;
            let inner = (1..steps as usize)
                .map(|step| (start + (end - start) * (step as f32 / steps)).min(end));
            times.extend(inner.chain([end]));
        }
        Ok(times)
    }

    pub fn count(&mut self, times: usize, nodes: usize) -> Result<()> {
        self.work = self.work.saturating_add(times.saturating_mul(nodes.max(1)));
        limits::check("samples to retarget", self.work, MOST_WORK)
    }
}
