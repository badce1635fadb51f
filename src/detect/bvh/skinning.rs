//! Skins whole actors, and single clusters.

use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::List;
use crate::detect::resources::kernels::{SKIN_CLUSTERS, SKIN_WHOLE};

/// Skins the actors that are needed whole.
pub(crate) fn skin_whole(program: &mut Program, FrameInputs { plan, roles, .. }: FrameInputs) {
    if roles.positions > 0 {
        let whole =
            (0..plan.actors.len()).filter(|&index| roles.each[index].first_position.is_some());
        let ranges = whole.map(|index| (index, plan.actors[index].model.vertex_count(), 0));
        program.stage("skinning");
        program.run_ranges(&SKIN_WHOLE, (), ranges, List::default());
    }
}

/// Skins the clusters that the last pass has asked for.
pub(crate) fn skin_requested(program: &mut Program) {
    let requests = program.take_requests();
    program.stage("skinning");
    program.run(&SKIN_CLUSTERS, (), requests);
}
