//! Builds models on a thread of their own, once for all the colliders that are laid out alike.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock, Weak};

use bevy::asset::UntypedAssetId;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use occlide::{Error, Model, ModelBuilder};

use crate::geometry::Geometry;
use crate::hierarchy::{Found, Hierarchy};
use crate::layout::Layout;
use crate::trail::Tip;

pub(crate) struct Built {
    pub model: Model,
    /// How many morph targets each mesh has.
    pub morph_targets: Vec<usize>,
    /// Found when a trail first needs them.
    pub tips: OnceLock<Vec<Tip>>,
}

/// Empty until the thread has built it.
pub(crate) type Promise = OnceLock<occlide::Result<Built>>;

/// All that a model is made of. Names are left out, since answers give entities.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    assets: Vec<UntypedAssetId>,
    numbers: Vec<usize>,
}

impl Recipe {
    fn of(layout: &Layout) -> Self {
        let (mut assets, mut numbers) = (Vec::new(), vec![layout.nodes.len()]);
        // The rest pose tells which shells are cavities and which meshes join up. That holds for a
        // character in any pose, but not for props that are put together in another way.
        let is_skinned = layout.parts.iter().any(|part| part.bind_poses.is_some());
        for node in &layout.nodes {
            numbers.push(node.parent.unwrap_or(usize::MAX));
            if !is_skinned {
                let rest = node.rest.to_matrix().to_cols_array();
                numbers.extend(rest.map(|number| number.to_bits() as usize));
            }
        }
        for part in &layout.parts {
            assets.push(part.asset.untyped());
            assets.extend(part.bind_poses.map(AssetId::untyped));
            numbers.extend([part.node, part.morph_weight_count, part.joints.len()]);
            numbers.extend(&part.joints);
        }
        Self { assets, numbers }
    }
}

/// A model with its nodes, and the meshes that are still to be added on theirs.
struct Order {
    builder: ModelBuilder,
    meshes: Vec<(usize, Geometry)>,
}

impl Order {
    fn new(
        name: &str,
        layout: &Layout,
        meshes: &[Found],
        hierarchy: &Hierarchy,
    ) -> occlide::Result<Self> {
        let name_of = |entity| match hierarchy.names.get(entity) {
            Ok(name) => name.to_string(),
            Err(_) => format!("entity {entity}"),
        };
        let mut builder = ModelBuilder::new(name);
        for node in &layout.nodes {
            let inverse_bind = node.inverse_bind.unwrap_or_default().to_cols_array();
            let index = builder.add_node(&name_of(node.entity), inverse_bind);
            let rest = node.rest;
            builder.set_parent(index, node.parent)?;
            builder.set_rest(
                index,
                rest.translation.to_array(),
                rest.rotation.to_array(),
                rest.scale.to_array(),
            )?;
        }
        let copies = layout.parts.iter().zip(meshes).map(|(part, found)| {
            let joints = part.bind_poses.map(|_| &part.joints[..]);
            let mut geometry = Geometry::copy(found.mesh, joints).map_err(|cause| {
                Error::Invalid(format!("the mesh of {:?}: {cause}", name_of(part.entity)))
            })?;
            if let Err(cause) = geometry.copy_morph_targets(found.mesh, part.morph_weight_count) {
                let name = name_of(part.entity);
                warn!("the mesh of {name:?} collides without its morph targets: {cause}");
            }
            Ok((part.node, geometry))
        });
        let meshes = copies.collect::<occlide::Result<_>>()?;
        Ok(Self { builder, meshes })
    }

    fn build(mut self) -> occlide::Result<Built> {
        let mut morph_targets = Vec::new();
        for (node, geometry) in self.meshes {
            self.builder.add_mesh(node, &geometry.as_input())?;
            morph_targets.push(geometry.morph_target_count());
        }
        Ok(Built {
            model: self.builder.build()?,
            morph_targets,
            tips: OnceLock::new(),
        })
    }
}

#[derive(Resource)]
pub(crate) struct Models {
    known: HashMap<Recipe, Weak<Promise>>,
    orders: Sender<(Order, Weak<Promise>)>,
}

impl Default for Models {
    /// Bevy's task pools will not do: without its `multi_threaded` feature they run on the main thread.
    fn default() -> Self {
        let (orders, queue) = channel::<(Order, Weak<Promise>)>();
        std::thread::spawn(move || {
            for (order, promise) in queue {
                if let Some(promise) = promise.upgrade() {
                    promise.get_or_init(|| order.build());
                }
            }
        });
        Self {
            known: HashMap::new(),
            orders,
        }
    }
}

impl Models {
    /// The model of a layout, and of the meshes that it was made from.
    pub fn request(
        &mut self,
        name: &str,
        layout: &Layout,
        meshes: &[Found],
        hierarchy: &Hierarchy,
    ) -> Arc<Promise> {
        let recipe = Recipe::of(layout);
        if let Some(known) = self.known.get(&recipe).and_then(Weak::upgrade) {
            return known;
        }
        let promise = Arc::new(Promise::new());
        let sent = Order::new(name, layout, meshes, hierarchy).and_then(|order| {
            (self.orders.send((order, Arc::downgrade(&promise))))
                .map_err(|_| Error::Invalid("the thread that builds models has panicked".into()))
        });
        if let Err(error) = sent {
            promise.get_or_init(|| Err(error));
        }
        self.known.insert(recipe, Arc::downgrade(&promise));
        promise
    }

    /// Forgets the models that nothing uses, and those made from assets that have changed.
    pub fn tidy(&mut self, changed: &[UntypedAssetId]) {
        self.known.retain(|recipe, promise| {
            promise.strong_count() > 0 && !changed.iter().any(|id| recipe.assets.contains(id))
        });
    }
}
