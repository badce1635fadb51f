//! Takes. ufbx bakes their layers, curves and Euler angles into linear keys, which are cut to the
//! take's own frames here.

use glam::{FloatExt, Quat, Vec3};

use super::convert::{index, rotation, vector};
use super::node::can_be_hidden;
use super::parse::{allocator, describe};
use super::shape::{Shapes, Slider};
use crate::error::{Result, require};
use crate::import::budget::Budget;
use crate::import::message::{Within, quoted};
use crate::model::builder::ModelBuilder;
use crate::model::clip::{Channel, Clip, Property};

/// Curves are sampled at least this often in a second, and at each of the file's frames.
const LEAST_SAMPLE_RATE: f64 = 60.0;
/// Between two keys. A longer curve is sampled less often.
const MOST_SAMPLES: usize = 256;

pub(super) fn read_all(
    scene: &ufbx::Scene,
    shapes: &Shapes,
    budget: &Budget,
    builder: &mut ModelBuilder,
) -> Result<()> {
    // With such a time, ufbx would bake for ever.
    let mut keys = scene.anim_curves.iter().flat_map(|curve| &curve.keyframes);
    require!(
        keys.all(|key| key.time.is_finite()),
        "a key's time is not a finite number"
    );
    // Exporters add a `Take 001` that holds nothing.
    for stack in scene.anim_stacks.iter().filter(|stack| has_keys(stack)) {
        let name = &stack.element.name;
        let channels =
            bake(scene, stack, shapes, budget).within(format_args!("take {}", quoted(name)))?;
        let name = match &**name {
            "" => format!("clip {}", builder.clips.len()),
            name => name.into(),
        };
        builder.push_clip(Clip::new(name, channels)?);
    }
    Ok(())
}

fn has_keys(stack: &ufbx::AnimStack) -> bool {
    let values = stack.layers.iter().flat_map(|layer| &layer.anim_values);
    let mut curves = values.flat_map(|value| value.curves.iter().flatten());
    curves.any(|curve| !curve.keyframes.is_empty())
}

fn bake(
    scene: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    shapes: &Shapes,
    budget: &Budget,
) -> Result<Vec<Channel>> {
    let frame_rate = scene.settings.frames_per_second;
    let frame_rate = if (1.0..=1_000.0).contains(&frame_rate) {
        frame_rate
    } else {
        LEAST_SAMPLE_RATE
    };
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(budget),
        result_allocator: allocator(budget),
        resample_rate: frame_rate * (LEAST_SAMPLE_RATE / frame_rate).ceil(),
        max_keyframe_segments: MOST_SAMPLES,
        ..Default::default()
    };
    let baked =
        ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| describe(&error, budget))?;
    // Takes may share their curves, so even the keys that are cut off are paid for.
    budget.spend(baked.metadata.result_memory_used / 4 + scene.nodes.len(), 1)?;
    let span = match stack.time_begin < stack.time_end {
        true => Span {
            begin: stack.time_begin,
            end: stack.time_end,
        },
        false => Span {
            begin: baked.key_time_min,
            end: baked.key_time_max,
        },
    };

    let mut channels = Vec::new();
    for keyed in &baked.nodes {
        let node = keyed.typed_id as usize;
        for (property, keys) in [
            (Property::Translation, &keyed.translation_keys),
            (Property::Scale, &keyed.scale_keys),
        ] {
            let keys = span.cut(
                keys.iter().map(|key| (key.time, vector(key.value))),
                Vec3::lerp,
            );
            channels.extend(channel(node, property, &keys, Vec3::into));
        }
        let keys = keyed
            .rotation_keys
            .iter()
            .map(|key| (key.time, rotation(key.value)));
        channels.extend(channel(
            node,
            Property::Rotation,
            &span.cut(keys, Quat::slerp),
            Quat::into,
        ));
    }
    for keyed in &baked.elements {
        let element = &scene.elements[keyed.element_id as usize];
        for property in &keyed.props {
            let keys = property
                .keys
                .iter()
                .map(|key| (key.time, key.value.x as f32));
            let keys = span.cut(keys, <f32 as FloatExt>::lerp);
            match (
                &*property.name,
                ufbx::as_node(element),
                ufbx::as_blend_channel(element),
            ) {
                ("Visibility", Some(node), _) if can_be_hidden(node) => {
                    channels.extend(channel(index(node), Property::Visibility, &keys, |shown| {
                        [shown]
                    }));
                }
                ("DeformPercent", _, Some(slider)) => {
                    channels.extend(morph_channels(slider, &keys, shapes, budget)?);
                }
                _ => {}
            }
        }
    }
    Ok(channels)
}

fn morph_channels(
    driven: &ufbx::BlendChannel,
    percents: &[(f32, f32)],
    shapes: &Shapes,
    budget: &Budget,
) -> Result<Vec<Channel>> {
    let slider = Slider::new(driven);
    let positions = Vec::from_iter(
        percents
            .iter()
            .map(|&(time, percent)| (time, percent / 100.0)),
    );
    let keys = slider.split_at_stops(&positions, budget)?;
    let mut channels = Vec::new();
    for &(node, first_target) in shapes.uses_of(driven) {
        budget.spend(
            driven.keyframes.len(),
            size_of::<Channel>() + size_of_val(&*keys),
        )?;
        for shape in 0..driven.keyframes.len() {
            let property = Property::MorphWeight(first_target + shape);
            channels.extend(channel(node, property, &keys, |position| {
                [slider.weight(shape, position)]
            }));
        }
    }
    Ok(channels)
}

fn channel<T: Copy, const N: usize>(
    node: usize,
    property: Property,
    keys: &[(f32, T)],
    numbers: impl Fn(T) -> [f32; N],
) -> Option<Channel> {
    let times = Vec::from_iter(keys.iter().map(|&(time, _)| time));
    let values = keys.iter().flat_map(|&(_, value)| numbers(value));
    (!keys.is_empty()).then(|| Channel::linear(node, property, times, values))
}

/// A take's first and last moment, in the file's seconds.
#[derive(Clone, Copy)]
struct Span {
    begin: f64,
    end: f64,
}

impl Span {
    /// The keys within it, timed from its start. Where keys go on past an end, a new one lies on it.
    fn cut<T: Copy + PartialEq>(
        self,
        keys: impl Iterator<Item = (f64, T)>,
        mix: fn(T, T, f32) -> T,
    ) -> Vec<(f32, T)> {
        let keys: Vec<_> = keys.collect();
        let first = keys.partition_point(|key| key.0 <= self.begin);
        let end = keys.partition_point(|key| key.0 < self.end).max(first);
        let key_at = |time: f64, next: usize| {
            let [(start, from), (end, to)] =
                [next.saturating_sub(1), next.min(keys.len() - 1)].map(|key| keys[key]);
            let share = if start < end {
                (time - start) / (end - start)
            } else {
                0.0
            };
            (time, mix(from, to, share as f32))
        };
        let opening = (first > 0).then(|| key_at(self.begin, first));
        let closing = (end < keys.len()).then(|| key_at(self.end, end));
        let kept = opening
            .into_iter()
            .chain(keys[first..end].iter().copied())
            .chain(closing);
        let mut kept: Vec<_> = kept
            .map(|(time, value)| ((time - self.begin) as f32, value))
            .collect();
        // Most of a baked take's translations and scales never change.
        if kept.len() > 2 && kept.iter().all(|key| key.1 == kept[0].1) {
            kept.drain(1..kept.len() - 1);
        }
        kept
    }
}
