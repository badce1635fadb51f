//! The components that a game puts on its entities.

use bevy::prelude::*;

/// Makes the meshes on and below an entity collide as one body, as they are posed.
///
/// A collider further down, such as a sword in a hand, is a body of its own. It is never tested
/// against the nearest collider above it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[non_exhaustive]
pub struct Collider {
    /// The layers that it is in. The default is the lowest bit alone.
    pub layers: u64,
    /// Two colliders are tested if each one's mask has a layer of the other. The default is all.
    pub mask: u64,
    /// Whether all of its way since the last test is tested, so that it passes through nothing.
    pub swept: bool,
    /// Nothing counts as inside it, as for a room or terrain.
    pub surface_only: bool,
    /// Whether its collisions get a [`Penetration`](crate::Penetration).
    pub depth: bool,
    /// Whether its collisions get a [`volume`](crate::Collision::volume).
    #[reflect(default)]
    pub volume: bool,
    /// Colliders within this distance of it are in [`Collisions::near`](crate::Collisions::near).
    pub within: f32,
}

impl Default for Collider {
    fn default() -> Self {
        let occlide::Layers { layers, mask } = default();
        Self {
            layers,
            mask,
            swept: false,
            surface_only: false,
            depth: false,
            volume: false,
            within: 0.0,
        }
    }
}

impl Collider {
    /// This collider, in these `layers`, and tested against those of `mask`.
    pub fn with_layers(self, layers: u64, mask: u64) -> Self {
        Self {
            layers,
            mask,
            ..self
        }
    }

    /// This collider, [swept](Self#structfield.swept).
    pub fn swept(self) -> Self {
        Self {
            swept: true,
            ..self
        }
    }

    /// This collider, with nothing inside it.
    pub fn surface_only(self) -> Self {
        Self {
            surface_only: true,
            ..self
        }
    }

    /// This collider, with the depth of its collisions measured.
    pub fn with_depth(self) -> Self {
        Self {
            depth: true,
            ..self
        }
    }

    /// This collider, with the volume that it shares with others measured.
    pub fn with_volume(self) -> Self {
        Self {
            volume: true,
            ..self
        }
    }

    /// This collider, with its distance to others measured up to a margin.
    pub fn with_margin(self, within: f32) -> Self {
        Self { within, ..self }
    }
}

/// Leaves the meshes on and below an entity out of their collider: a health bar, a decal, a shield that is down.
///
/// Visibility has no such effect, so a hidden mesh of few triangles can stand in for one that is drawn.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct Intangible;

/// Says that a collider has jumped, so that neither its way nor that of the colliders below it is swept.
///
/// The plugin removes it once a test has taken the new place.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[component(storage = "SparseSet")]
#[reflect(Component, Default, Clone)]
pub struct Teleported;
