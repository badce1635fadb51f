// What the passes of `fitted` share. Each pair has a record in `state`: its region, the cells of
// its three views, and a draw for each view and actor.

#ifndef FITTING_GLSL
#define FITTING_GLSL

struct Fitting {
    uint fittings_word;
    // For each pair and view, the matrix from a's coordinates to clip space.
    uint views_row;
    // For each view, the matrix that turns the world's axes to right, down and forward.
    uint tilts_row;
    // The indices of all draws. `state` is bound whole as the index buffer, because lavapipe 22 ignores
    // a binding's offset in indirect draws.
    uint indices_word;
};
#define ARGUMENTS Fitting

#include "resources/kernel.glsl"

uint fitting_word(uint pair) { return arguments.fittings_word + pair * FITTING_WORDS; }
uint view_row(uint pair, uint view) { return arguments.views_row + (pair * FITTED_VIEWS + view) * VIEW_ROWS; }

// A draw is 2 * view, plus 0 for a or 1 for b.
const uint PAIR_DRAWS = 2u * FITTED_VIEWS;
uint draw_word(uint pair, uint draw) { return fitting_word(pair) + FITTING_DRAWS + draw * DRAW_WORDS; }

// The fields of a VkDrawIndexedIndirectCommand.
const uint INDEX_COUNT = 0u, INSTANCE_COUNT = 1u, FIRST_INDEX = 2u;

#endif
