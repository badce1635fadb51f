//! Tells which assets are no longer what a model may have been built from.

use bevy::asset::UntypedAssetId;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

#[derive(SystemParam)]
pub(crate) struct AssetChanges<'w, 's, A: Asset> {
    events: MessageReader<'w, 's, AssetEvent<A>>,
    /// The ids that have had an asset, and may get another.
    filled: Local<'s, HashSet<AssetId<A>>>,
}

impl<A: Asset> AssetChanges<'_, '_, A> {
    /// The assets that have been modified or replaced since the last call.
    ///
    /// Neither a removal nor a first insertion counts, or meshes that come and go would build needless models.
    pub fn read(&mut self) -> Vec<UntypedAssetId> {
        let mut changed = Vec::new();
        for event in self.events.read() {
            match *event {
                AssetEvent::Modified { id } => changed.push(id.untyped()),
                AssetEvent::Added { id } => {
                    let was_filled = !self.filled.insert(id);
                    changed.extend(was_filled.then(|| id.untyped()));
                }
                AssetEvent::Unused { id } => _ = self.filled.remove(&id),
                AssetEvent::Removed { .. } | AssetEvent::LoadedWithDependencies { .. } => {}
            }
        }
        changed
    }
}
