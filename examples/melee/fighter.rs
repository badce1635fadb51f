//! A knight, and his sword as an actor of its own.

use glam::Mat4;
use occlide::{ActorId, Actors, Error, Layers, ModelId, Result, Transform};

const BODIES: u64 = 1;
const BLADES: u64 = 2;

/// Bodies are tested against blades alone. Blades meet each other too.
pub const BODY: Layers = Layers {
    layers: BODIES,
    mask: BLADES,
};
const BLADE: Layers = Layers {
    layers: BLADES,
    mask: BODIES | BLADES,
};

#[derive(Clone, Copy)]
pub struct Fighter {
    pub body: ActorId,
    pub sword: ActorId,
}

impl Fighter {
    /// The knight's file holds his sword too, so one actor of it hides that mesh and one the rest.
    pub fn spawn(actors: &mut Actors, knight: ModelId, name: &str) -> Result<Self> {
        let (body, sword) = (actors.spawn(knight)?, actors.spawn(knight)?);
        let model = actors.model(body)?.clone();
        for (mesh, name) in model.mesh_names().enumerate() {
            actors.set_hidden(body, mesh, name == "Sword")?;
            actors.set_hidden(sword, mesh, name != "Sword")?;
        }
        actors.set_name(body, name)?;
        actors.set_name(sword, &format!("{name}'s sword"))?;
        actors.set_layers(body, BODY)?;
        actors.set_layers(sword, BLADE)?;

        // From here on the sword moves with the hand, and is never tested against its bearer.
        let hand = model.find_node("hand.R");
        let hand = hand.ok_or_else(|| Error::Invalid("the knight has no hand.R".into()))?;
        actors.attach(sword, body, hand)?;
        // The mesh lies where the hand is at rest. A sword modelled about its grip needs no offset.
        let at_rest = Mat4::from_cols_array(&actors.joints(sword)?[hand]);
        let (scale, rotation, position) = at_rest.inverse().to_scale_rotation_translation();
        let offset = Transform {
            position: position.as_dvec3().into(),
            rotation: rotation.into(),
            scale: scale.into(),
        };
        actors.set_transform(sword, offset)?;
        Ok(Self { body, sword })
    }
}
