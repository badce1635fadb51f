#version 450
// Swept slab culling, cluster against cluster: keeps those triangles of a's that reach b's in a substep.

#include "query/sweep/moving.glsl"

Box at_time(MovingBox box, float time) { return Box(mix(box.start.low, box.end.low, time), mix(box.start.high, box.end.high, time)); }

Slabs including(Slabs slabs, uvec4 vertex) {
    vec4 along = xyz(vertex) * slabs.axes;
    return Slabs(slabs.axes, min(slabs.low, along), max(slabs.high, along));
}

void main() {
    ClusterPair item;
    if (!take_item(item)) return;
    Substep substep = load_substep(item.pair);
    MovingCluster a = cluster_of_a(substep, item.a), b = cluster_of_b(substep, item.b);
    if (!is_skinned_for(item.pair, a.start, b.start) || !is_skinned_for(item.pair, a.end, b.end)) return;
    vec2 span = span_of(substep, item.a, item.b);
    vec3 slack = slack_of(substep, item.a, item.b);

    MovingBox box_a = box_of_a(substep, item.a, 0.0);
    uint of_b = triangles_within(b, span, slabs_of(widened(at_time(box_a, span.x), slack)), slabs_of(widened(at_time(box_a, span.y), slack)));
    Slabs at_first = Slabs(axes_of(b.start, of_b), vec4(HUGE), vec4(-HUGE)), at_last = at_first;
    for (uint index = 0u; index < b.start.vertex_count; index++) {
        uvec4 first, last;
        load_vertex_over(b, index, span, first, last);
        if ((first.w & of_b) == 0u) continue;
        at_first = including(at_first, first);
        at_last = including(at_last, last);
    }
    at_first = widened(shifted(at_first, offset_at(substep, span.x)), slack + substep.deviation);
    at_last = widened(shifted(at_last, offset_at(substep, span.y)), slack + substep.deviation);
    uint of_a = triangles_within(a, span, at_first, at_last);

    Run run = reserve_for(item.pair, uint(bitCount(of_a)));
    while (of_a != 0u) put(run, SweptTriangle(item.pair, item.a * CLUSTER_TRIANGLES + pop_bit(of_a), item.b, of_b));
}
