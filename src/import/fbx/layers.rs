//! Blends a take's animation layers, one property at a time.
//!
//! The formulas are those of `ufbxi_combine_anim_layer`. ufbx's own evaluation plays muted layers,
//! reads a curve node of one number that has no curve as zero, and adds up visibilities.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;
use ufbx::{AnimLayer, AnimValue, Element, RotationOrder};

use super::convert::{from_euler, precise_vector, to_euler};
use super::curve::Curve;
use super::property::{PropertyId, PropertyLinks, stated};
use crate::error::Result;
use crate::import::message::quoted;
use crate::import::quota::Quota;
use crate::import::warnings::Warnings;

/// Before this version, ufbx has a curve node's values only as its `default_value`.
const FIRST_WITH_CURVE_NODES: u32 = 7_000;

/// How a property's layers add up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blend {
    Numbers,
    Scales,
    /// Euler angles in degrees. A layer that blends rotations as a whole reads them in this order.
    Angles(RotationOrder),
    /// On or off: the topmost layer with keys decides.
    Switch,
}

/// The layers of a take that play.
pub(super) struct LayerStack<'a> {
    base: Option<u32>,
    links: &'a PropertyLinks<'a>,
    /// From the lowest layer up.
    values: FxHashMap<PropertyId<'a>, Vec<(&'a AnimLayer, &'a AnimValue)>>,
}

impl<'a> LayerStack<'a> {
    pub fn new(
        stack: &'a ufbx::AnimStack,
        links: &'a PropertyLinks<'a>,
        quota: &Quota,
        warnings: &Warnings,
    ) -> Result<Self> {
        let is =
            |layer: &AnimLayer, flag| stated(&layer.element, flag).is_some_and(|on| on.x != 0.0);
        let has_solo = stack.layers.iter().any(|layer| is(layer, "Solo"));
        let mut values = FxHashMap::<_, Vec<(&AnimLayer, _)>>::default();
        for (height, layer) in (&stack.layers).into_iter().enumerate() {
            if is(layer, "Mute") || (has_solo && height > 0 && !is(layer, "Solo")) {
                continue;
            }
            if height > 0 && !layer.blended && (layer.weight < 1.0 || layer.weight_is_animated) {
                let fault = "this layer overrides without passthrough, and is played at full weight; bake the animation on export";
                warnings.add_about(quoted(&layer.element.name), fault);
            }
            // Takes may share their layers.
            quota.spend(layer.anim_props.len(), size_of::<[usize; 8]>())?;
            for keyed in &layer.anim_props {
                let id = (keyed.element.element_id, &*keyed.prop_name);
                let own = values.entry(id).or_default();
                if !own.last().is_some_and(|last| std::ptr::eq(last.0, layer)) {
                    own.push((layer, &*keyed.anim_value));
                }
            }
        }
        Ok(Self {
            base: stack.layers.first().map(|layer| layer.element.element_id),
            links,
            values,
        })
    }

    /// `default` stands in if the file does not state the property.
    pub fn track(
        &self,
        element: &Element,
        name: &'a str,
        default: f64,
        blend: Blend,
    ) -> BlendedProperty<'a> {
        let rest = stated(element, name).unwrap_or(DVec3::splat(default));
        let sources = self.links.sources((element.element_id, name));
        let found = sources.filter_map(|source| Some((source.1, self.values.get(&source)?)));
        let (name, values) = found
            .last()
            .map_or((name, &[][..]), |(name, all)| (name, all));
        let entry = |&(layer, value): &(&'a AnimLayer, &'a AnimValue)| {
            let is_base = self.base == Some(layer.element.element_id);
            let neutral = match (layer.additive && !is_base, blend) {
                (false, _) => rest,
                (true, Blend::Scales) if layer.compose_scale => DVec3::ONE,
                (true, _) => DVec3::ZERO,
            };
            LayerInput {
                layer,
                value: Components::new(value, name, neutral),
                percent: (!is_base && layer.blended).then(|| self.percent(layer)),
                is_base,
            }
        };
        BlendedProperty {
            rest,
            blend,
            entries: values.iter().map(entry).collect(),
        }
    }

    fn percent(&self, layer: &AnimLayer) -> Components<'a> {
        let still = stated(&layer.element, "Weight").unwrap_or(DVec3::splat(100.0));
        let keyed = self.values.get(&(layer.element.element_id, "Weight"));
        match keyed.and_then(|keyed| keyed.last()) {
            Some((_, value)) => Components::new(value, "Weight", still),
            None => Components {
                curves: [None; 3],
                still,
            },
        }
    }
}

/// One property in one take. One of a single number is in `x`.
#[derive(Clone)]
pub(super) struct BlendedProperty<'a> {
    pub rest: DVec3,
    pub blend: Blend,
    entries: Vec<LayerInput<'a>>,
}

impl<'a> BlendedProperty<'a> {
    /// How many layers hold it.
    pub fn layer_count(&self) -> usize {
        self.entries.len()
    }

    /// Its own curves, without those of its layers' weights.
    pub fn curves(&self) -> impl Iterator<Item = Curve<'a>> {
        self.entries.iter().flat_map(|entry| entry.value.curves())
    }

    pub fn weight_curves(&self) -> impl Iterator<Item = Curve<'a>> {
        let percents = self.entries.iter().flat_map(|entry| &entry.percent);
        percents.flat_map(Components::curves)
    }

    /// Whether the order in [`Blend::Angles`] is used.
    pub fn blends_whole_rotations(&self) -> bool {
        (self.entries.iter()).any(|entry| entry.percent.is_some() && entry.layer.compose_rotation)
    }

    pub fn at(&self, time: f64) -> DVec3 {
        (self.entries.iter()).fold(self.rest, |below, entry| {
            entry.over(below, self.blend, time)
        })
    }

    /// The layers' weighted sum. Unlike a blend of whole rotations, it keeps count of full turns.
    pub fn sum_at(&self, time: f64) -> DVec3 {
        let shares = (self.entries.iter()).map(|entry| entry.value.at(time) * entry.weight(time));
        shares.sum()
    }
}

/// A property in one layer.
#[derive(Clone)]
struct LayerInput<'a> {
    layer: &'a AnimLayer,
    value: Components<'a>,
    /// The layer's weight. `None` replaces what lies below.
    percent: Option<Components<'a>>,
    is_base: bool,
}

impl LayerInput<'_> {
    fn weight(&self, time: f64) -> f64 {
        (self.percent.as_ref()).map_or(1.0, |percent| (percent.at(time).x / 100.0).clamp(0.0, 1.0))
    }

    fn over(&self, below: DVec3, blend: Blend, time: f64) -> DVec3 {
        let (layer, value, weight) = (self.layer, self.value.at(time), self.weight(time));
        match blend {
            // Maya gives every layer a curve node for visibility, with or without a curve.
            Blend::Switch if !self.is_base && self.value.curves().next().is_none() => below,
            _ if weight == 0.0 => below,
            Blend::Switch => value,
            _ if self.percent.is_none() => value,
            Blend::Scales if layer.compose_scale => match layer.additive {
                true => below * signed_power(value, weight),
                false => signed_power(below, 1.0 - weight) * signed_power(value, weight),
            },
            Blend::Angles(order) if layer.compose_rotation => {
                let [below, value] = [below, value].map(|angles| from_euler(angles, order));
                let blended = match layer.additive {
                    true => below * DQuat::IDENTITY.slerp(value, weight),
                    false => below.slerp(value, weight),
                };
                to_euler(blended, order)
            }
            _ if layer.additive => below + value * weight,
            _ => below.lerp(value, weight),
        }
    }
}

fn signed_power(scale: DVec3, exponent: f64) -> DVec3 {
    match exponent > 0.0 {
        true => scale.abs().powf(exponent).copysign(scale),
        false => DVec3::ONE,
    }
}

/// A curve node: for each component a curve, or else a still value.
#[derive(Clone)]
struct Components<'a> {
    curves: [Option<Curve<'a>>; 3],
    still: DVec3,
}

impl<'a> Components<'a> {
    /// `unstated` stands in for the components that the node says nothing of.
    fn new(value: &'a AnimValue, property: &str, unstated: DVec3) -> Self {
        let number = |name: &str| Some(stated(&value.element, name)?.x);
        let component = |axis: &str| number(&format!("d|{axis}")).or_else(|| number(axis));
        let still = match value.element.scene.metadata.version < FIRST_WITH_CURVE_NODES {
            true => precise_vector(value.default_value),
            false => DVec3::new(
                (component("X").or_else(|| component(property))).unwrap_or(unstated.x),
                component("Y").unwrap_or(unstated.y),
                component("Z").unwrap_or(unstated.z),
            ),
        };
        Self {
            curves: (value.curves.each_ref()).map(|curve| curve.as_deref().and_then(Curve::new)),
            still,
        }
    }

    fn curves(&self) -> impl Iterator<Item = Curve<'a>> {
        self.curves.into_iter().flatten()
    }

    fn at(&self, time: f64) -> DVec3 {
        let component =
            |axis: usize| self.curves[axis].map_or(self.still[axis], |curve| curve.at(time));
        DVec3::new(component(0), component(1), component(2))
    }
}
