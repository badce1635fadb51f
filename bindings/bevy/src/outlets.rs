//! Tells the game what the thread has found: by messages, observers and `Collisions`.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::answers::{
    CastAnswered, CollisionBegan, CollisionChanged, CollisionEnded, Fault, TouchBegan, TouchEnded,
};
use crate::collisions::Collisions;
use crate::separation::SeparationAnswered;
use crate::tester::Findings;

/// The answer to one of the standing casts.
#[derive(Message)]
pub(crate) struct StandingCastAnswered(pub CastAnswered);

#[derive(SystemParam)]
pub(crate) struct Outlets<'w, 's> {
    commands: Commands<'w, 's>,
    collisions: ResMut<'w, Collisions>,
    began: MessageWriter<'w, CollisionBegan>,
    ended: MessageWriter<'w, CollisionEnded>,
    changed: MessageWriter<'w, CollisionChanged>,
    casts: MessageWriter<'w, CastAnswered>,
    standing_casts: MessageWriter<'w, StandingCastAnswered>,
    separations: MessageWriter<'w, SeparationAnswered>,
    faults: MessageWriter<'w, Fault>,
}

impl Outlets<'_, '_> {
    pub fn tell(&mut self, findings: Findings) {
        if let Some(latest) = findings.collisions {
            *self.collisions = latest;
        }
        let sides = |[one, other]: [Entity; 2]| [(one, other), (other, one)];
        for ended in findings.ended {
            for (entity, other) in sides(ended.colliders) {
                self.commands.trigger(TouchEnded { entity, other });
            }
            self.changed.write(CollisionChanged::Ended(ended));
            self.ended.write(ended);
        }
        for began in findings.began {
            for (entity, other) in sides(began.colliders) {
                if let Some(collision) = began.seen_from(entity) {
                    self.commands.trigger(TouchBegan {
                        entity,
                        other,
                        collision,
                    });
                }
            }
            self.changed.write(CollisionChanged::Began(began.clone()));
            self.began.write(began);
        }
        self.casts.write_batch(findings.casts);
        (self.standing_casts).write_batch(
            findings
                .standing_casts
                .into_iter()
                .map(StandingCastAnswered),
        );
        self.separations.write_batch(findings.separations);
        self.faults.write_batch(findings.faults);
    }
}
