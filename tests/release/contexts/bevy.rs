//! Around a block of the manual that sets up Bevy. It is compiled, and not run.
#![allow(unused)]

use bevy::prelude::*;
use bevy_occlide::{Collider, CollisionBegan, Hit, OcclidePickingPlugin, OcclidePlugin};

fn block(app: &mut App, mut commands: Commands, assets: Res<AssetServer>) {
    // The block goes here.
}

fn main() {}
