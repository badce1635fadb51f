#version 450
// Marks the cells of each view in which two skinned clusters overlap.

#include "occlusion/fitting/cells.glsl"
#include "occlusion/fitting/overlap.glsl"

void main() {
    ClusterPair item;
    if (!take_item(item)) return;
    Box both = overlap_of(item);
    for (uint view = 0u; view < FITTED_VIEWS; view++) {
        mark(cells_of(item.pair, view, moved(both, frame_matrix(view_row(item.pair, view)))));
    }
}
