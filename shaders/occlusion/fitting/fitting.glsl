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
#include "occlusion/fitting/draws.glsl"

uint view_row(uint pair, uint view) { return arguments.views_row + (pair * FITTED_VIEWS + view) * VIEW_ROWS; }

#endif
