// What the passes of `fitted` share. Each pair has a record in `state`: its region, and the cells of its three views.

#ifndef FITTING_GLSL
#define FITTING_GLSL

// A pass that has other arguments must have the first two of these among them.
#ifndef ARGUMENTS
struct Fitting {
    uint fittings_word;
    // For each pair and view, the matrix from a's coordinates to clip space.
    uint views_row;
    // For each view, the matrix that turns the world's axes to right, down and forward.
    uint tilts_row;
};
#define ARGUMENTS Fitting
#endif

#include "resources/kernel.glsl"

// A pair's draw is 2 * view, plus 0 for a or 1 for b.
const uint PAIR_DRAWS = 2u * FITTED_VIEWS;

uint fitting_word(uint pair) { return arguments.fittings_word + pair * FITTING_WORDS; }

uint view_row(uint pair, uint view) { return arguments.views_row + (pair * FITTED_VIEWS + view) * VIEW_ROWS; }

#endif
