#version 450
// Marks the cells in which two skinned clusters overlap. Items are (pair, a's cluster, b's).

#include "depth/fitting/cells.glsl"
#include "depth/fitting/overlap.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Box both = overlap_of(item);
    for (uint view = 0u; view < FITTED_VIEWS; view++) {
        mark(cells_of(item.x, view, moved(both, frame_matrix(view_row(item.x, view)))));
    }
}
