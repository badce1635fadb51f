//! Probes and points, from the call that asks until a frame takes them.
//!
//! Each belongs to a pose. Where that is no longer the actor's own, a *stand-in* holds it: a copy of
//! the actor that goes to the GPU with the frame, is in no pair, and answers in the actor's name.

mod aim;
mod ask;
pub(crate) mod pending;
mod stand_ins;
