//! Takes. Each becomes a clip of linear keys, which starts at the take's first frame.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashSet;
use ufbx::RotationOrder;

use super::convert::index;
use super::curve::{Curve, Span};
use super::exporter::Exporter;
use super::layers::{Blend, LayerStack};
use super::node::can_be_hidden;
use super::property::PropertyLinks;
use super::sampling::{PLAUSIBLE_RATES, TakeClock};
use super::shape::{Shapes, Slider};
use super::transform::NodeMotion;
use crate::error::{Result, require};
use crate::import::frame_rate::unrounded;
use crate::import::message::{Within, quoted};
use crate::import::quota::Quota;
use crate::import::warnings::Warnings;
use crate::model::builder::ModelBuilder;
use crate::model::channel::{Channel, Property};
use crate::model::clip::Clip;
use crate::model::frames::Frames;

/// How far keys may stray from a blend shape's curve, in percent.
const PERCENT_TOLERANCE: f64 = 0.2;
/// What looking at an object costs in each take, so that the quota bounds the time too.
const LOOK_BYTES: usize = 16;

pub(super) fn read_all(
    scene: &ufbx::Scene,
    shapes: &Shapes,
    quota: &Quota,
    warnings: &Warnings,
    builder: &mut ModelBuilder,
) -> Result<()> {
    let mut keys = scene.anim_curves.iter().flat_map(|curve| &curve.keyframes);
    require!(
        keys.all(|key| key.time.is_finite()),
        "a key's time is not a finite number"
    );
    let links = PropertyLinks::new(scene);
    for stack in &scene.anim_stacks {
        // Exporters add a `Take 001` that holds nothing.
        let Some(span) = span_of(stack) else { continue };
        let name = &stack.element.name;
        let read = || {
            let take = TakeReader {
                scene,
                layers: LayerStack::new(stack, &links, quota, warnings)?,
                clock: TakeClock::new(span, scene.settings.frames_per_second, quota),
                quota,
                warnings,
            };
            take.channels(stack, shapes)
        };
        let channels = read().within(format_args!("take {}", quoted(name)))?;
        let name = match &**name {
            "" => format!("clip {}", builder.clips.len()),
            name => name.into(),
        };
        let mut clip = Clip::new(name, channels)?;
        clip.frames = stated_rate(&scene.settings).map(|rate| Frames {
            rate,
            at_zero: span.begin * rate,
        });
        builder.clips.push(clip);
    }
    Ok(())
}

/// ufbx gives 24 for a file that states none.
fn stated_rate(settings: &ufbx::SceneSettings) -> Option<f64> {
    settings.props.find_prop("TimeMode")?;
    Some(unrounded(settings.frames_per_second)).filter(|rate| PLAUSIBLE_RATES.contains(rate))
}

/// The frames that a take states, or else those of its keys. `None` if it has no keys.
fn span_of(stack: &ufbx::AnimStack) -> Option<Span> {
    let values = stack.layers.iter().flat_map(|layer| &layer.anim_values);
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let spans = curves.filter_map(|curve| Some(Curve::new(curve)?.span()));
    let keyed = spans.reduce(|one, other| Span {
        begin: one.begin.min(other.begin),
        end: one.end.max(other.end),
    })?;
    let (begin, end) = (stack.time_begin, stack.time_end);
    Some(if begin < end {
        Span { begin, end }
    } else {
        keyed
    })
}

struct TakeReader<'a> {
    scene: &'a ufbx::Scene,
    layers: LayerStack<'a>,
    clock: TakeClock<'a>,
    quota: &'a Quota,
    warnings: &'a Warnings,
}

impl<'a> TakeReader<'a> {
    fn channels(&self, stack: &ufbx::AnimStack, shapes: &Shapes) -> Result<Vec<Channel>> {
        let Self { scene, quota, .. } = *self;
        quota.spend(scene.nodes.len() + scene.blend_channels.len(), LOOK_BYTES)?;
        let keyed = stack.layers.iter().flat_map(|layer| &layer.anim_props);
        let keyed = FxHashSet::from_iter(keyed.map(|keyed| keyed.element.element_id));
        let mut channels = Vec::new();
        for node in &scene.nodes {
            if keyed.contains(&node.element.element_id) && !node.is_root {
                channels.extend(self.transform_channels(node)?);
            }
            if can_be_hidden(node) {
                let keys = self.numbers(&node.element, "Visibility", 1.0, Blend::Switch)?;
                let shown = |shown| [shown];
                channels.extend(channel(index(node), Property::Visibility, &keys, shown));
            }
        }
        for slider in &scene.blend_channels {
            let keys = self.numbers(&slider.element, "DeformPercent", 0.0, Blend::Numbers)?;
            if !keys.is_empty() {
                channels.extend(morph_channels(slider, &keys, shapes, quota)?);
            }
        }
        Ok(channels)
    }

    fn transform_channels(&self, node: &'a ufbx::Node) -> Result<impl Iterator<Item = Channel>> {
        let mut motion = NodeMotion::new(node, &self.layers);
        let guess = match Exporter::of(self.scene) {
            Exporter::Maya => RotationOrder::Xyz,
            _ => node.rotation_order,
        };
        if !motion.settle_blend_order(self.clock, guess)? {
            let fault = "the file leaves open in which rotation order its layers are blended; bake the animation on export";
            self.warnings.add_about(quoted(&node.element.name), fault);
        }
        self.quota.spend(3, size_of::<Channel>())?;
        let (node, clock) = (index(node), self.clock);
        let vector = |vector: DVec3| vector.as_vec3().to_array();
        let rotation = |rotation: DQuat| rotation.as_quat().to_array();
        let (translations, rotations) = (motion.translations(clock)?, motion.rotations(clock)?);
        let channels = [
            channel(node, Property::Translation, &translations, vector),
            channel(node, Property::Scale, &motion.scales(clock)?, vector),
            channel(node, Property::Rotation, &rotations, rotation),
        ];
        Ok(channels.into_iter().flatten())
    }

    /// The keys of a property of one number. There are none if no layer holds it.
    fn numbers(
        &self,
        element: &ufbx::Element,
        name: &'a str,
        default: f64,
        blend: Blend,
    ) -> Result<Vec<(f32, f32)>> {
        let track = self.layers.track(element, name, default, blend);
        if track.layer_count() == 0 {
            return Ok(Vec::new());
        }
        let number_at = |time| DVec3::X * track.at(time).x;
        let keys = (self.clock).keys(&[&track], PERCENT_TOLERANCE, number_at)?;
        Ok(Vec::from_iter(
            keys.iter().map(|&(time, number)| (time, number.x as f32)),
        ))
    }
}

fn morph_channels(
    driven: &ufbx::BlendChannel,
    percents: &[(f32, f32)],
    shapes: &Shapes,
    quota: &Quota,
) -> Result<Vec<Channel>> {
    let slider = Slider::new(driven);
    let position = |&(time, percent): &(f32, f32)| (time, percent / 100.0);
    let keys = slider.split_at_stops(&Vec::from_iter(percents.iter().map(position)), quota)?;
    let mut channels = Vec::new();
    for &(node, first_target) in shapes.uses_of(driven) {
        quota.spend(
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
    let numbered = keys.iter().map(|&(time, value)| (time, numbers(value)));
    (!keys.is_empty()).then(|| Channel::linear(node, property, numbered))
}
