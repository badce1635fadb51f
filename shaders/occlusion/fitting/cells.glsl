// Each view is a grid of 32 by 32 cells, with a word for each row. A cell is marked if the actors
// may touch in it, and only the triangles that reach a marked cell are drawn.
//
// An unmarked cell may show a part of each actor. That shortens their depth intervals, so it cannot
// cause a false hit.

#include "occlusion/fitting/fitting.glsl"

// The cells that a box covers.
struct Cells {
    uint first_word;
    uint end_word;
    uint columns;
};

Cells cells_of(uint pair, uint view, Box in_clip_space) {
    vec2 low = (0.5 * in_clip_space.low.xy + 0.5) * float(VIEW_CELLS);
    vec2 high = (0.5 * in_clip_space.high.xy + 0.5) * float(VIEW_CELLS);
    if (min(high.x, high.y) < 0.0 || max(low.x, low.y) > float(VIEW_CELLS)) return Cells(0u, 0u, 0u);

    uvec2 first = uvec2(clamp(low, 0.0, float(VIEW_CELLS - 1u)));
    uvec2 last = uvec2(min(high, float(VIEW_CELLS - 1u)));
    uint grid = fitting_word(pair) + FITTING_CELLS + view * VIEW_CELLS;
    return Cells(grid + first.y, grid + last.y + 1u, (~0u << first.x) & (~0u >> (31u - last.x)));
}

void mark(Cells cells) {
    for (uint word = cells.first_word; word < cells.end_word; word++) atomicOr(state[word], cells.columns);
}

bool any_is_marked(Cells cells) {
    bool found = false;
    for (uint word = cells.first_word; word < cells.end_word && !found; word++) {
        found = (state[word] & cells.columns) != 0u;
    }
    return found;
}
