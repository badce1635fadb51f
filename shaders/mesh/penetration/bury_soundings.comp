#version 450
// Finds whether each `Sounding` in doubt is buried in the other actor, or else asks for its survey.
// Items are (pair, the sounding's row, the groups of walls around it, whether its nearest triangle is still unknown).
// Their last word becomes the place of the sounding's first survey, or NONE.

#include "mesh/penetration/buried.glsl"

void main() {
    uint index;
    if (!take_index(index)) return;
    uvec4 item = frame_row(source.first_row + index);
    Sounding sounding = load_sounding(item.y);
    Pair pair = pair_of(sounding.item);

    bool is_whole = item.w == 0u;
    bool has_walls = is_whole && !is_surface_only(pair.b);
    bool is_within_walls = is_inside(pair.b, sounding.point, has_walls ? item.z : 0u, is_whole);
    if (is_whole) settle(item.y, sounding, pair, is_within_walls);
    else store_verdict(item.y, SPENT, 0u);

    uint count = is_whole ? 0u : pair.b.root / SURVEY_NODES + 1u;
    Run run = Run(0u, 0u);
    if (arguments.surveys.capacity != 0u) run = reserve_for(item.x, count, arguments.surveys);
    else if (!is_whole) raise(item.x, OVERFLOWED);
    frame[source.first_row + index].w = !is_whole && run.end == run.next + count ? run.next : NONE;
    for (uint first_node = 0u; has_room(run); first_node += SURVEY_NODES) {
        frame[arguments.surveys.first_row + run.next++] = uvec4(item.xyz, first_node);
    }
}
