#version 450
// Gives each surveyed `Sounding` its nearest triangle and its verdict. Items are as `bury_soundings` left them.

#include "mesh/penetration/buried.glsl"

void main() {
    uvec4 item;
    if (!take_item(item) || item.w == NONE) return;
    Sounding sounding = load_sounding(item.y);
    Pair pair = pair_of(sounding.item);
    uint winding = 0u;
    float least = HUGE;
    for (uint part = 0u; part <= pair.b.root / SURVEY_NODES; part++) {
        uvec4 survey = frame_row(arguments.surveys.first_row + item.w + part);
        winding += survey.y;
        sounding.nearest = uintBitsToFloat(survey.z) < least ? survey.w : sounding.nearest;
        least = min(least, uintBitsToFloat(survey.z));
    }
    if (sounding.nearest == NONE) return;
    sounding.depth = sqrt(least);
    frame[item.y + 1u].w = sounding.nearest;
    settle(item.y, sounding, pair, says_inside(winding));
}
