//! The properties of a file's objects, as they are without a take.

use glam::DVec3;
use rustc_hash::FxHashMap;
use ufbx::{Element, PropFlags};

/// Before this version, a property's value is kept with its animation.
const FIRST_WITH_PROPERTIES: u32 = 6_000;
const MOST_LINKS: usize = 16;

/// An element's id, and the name of one of its properties.
pub(super) type PropertyId<'a> = (u32, &'a str);

/// A property's value, of one number or three. ufbx makes up a zero for one that is animated and
/// that the file does not state: this is `None` then.
pub(super) fn stated(element: &Element, name: &str) -> Option<DVec3> {
    let property = element.props.find_prop(name)?;
    let is_made_up = property.flags.has_any(PropFlags::SYNTHETIC)
        && property.flags.has_any(PropFlags::ANIMATED)
        && !(property.flags).has_any(PropFlags::VALUE_REAL | PropFlags::VALUE_VEC3)
        && element.scene.metadata.version >= FIRST_WITH_PROPERTIES;
    let value = property.value_vec4;
    (!is_made_up).then(|| DVec3::new(value.x, value.y, value.z))
}

/// Properties that take their value from another. Old files key a blend shape on its mesh in this way.
pub(super) struct PropertyLinks<'a>(FxHashMap<PropertyId<'a>, PropertyId<'a>>);

impl<'a> PropertyLinks<'a> {
    pub fn new(scene: &'a ufbx::Scene) -> Self {
        let links = (scene.connections_dst.iter())
            .filter(|link| !link.src_prop.is_empty() && !link.dst_prop.is_empty())
            .map(|link| {
                let follower = (link.dst.element_id, &*link.dst_prop);
                (follower, (link.src.element_id, &*link.src_prop))
            });
        Self(links.collect())
    }

    /// A property, and each that it follows in turn.
    pub fn sources(&self, property: PropertyId<'a>) -> impl Iterator<Item = PropertyId<'a>> {
        std::iter::successors(Some(property), |property| self.0.get(property).copied())
            .take(MOST_LINKS)
    }
}
