#version 450
// Keeps those triangles of a's cluster that reach b's on a leg.
// Items are (leg, a's cluster, b's). It appends (leg, a's triangle, b's cluster, those of its triangles that reach a's).

#include "mesh/sweep/moving.glsl"

Box at_share(MovingBox box, float share) { return Box(mix(box.start.low, box.end.low, share), mix(box.start.high, box.end.high, share)); }

Slabs including(Slabs slabs, uvec4 vertex) {
    vec4 along = xyz(vertex) * slabs.axes;
    return Slabs(slabs.axes, min(slabs.low, along), max(slabs.high, along));
}

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Leg leg = load_leg(item.x);
    MovingCluster a = cluster_of_a(leg, item.y), b = cluster_of_b(leg, item.z);
    if (!is_skinned_for(item.x, a.start, b.start) || !is_skinned_for(item.x, a.end, b.end)) return;
    vec2 span = span_of(leg, item.y, item.z);
    vec3 slack = slack_of(leg, item.y, item.z);

    MovingBox box_a = box_of_a(leg, item.y, 0.0);
    uint of_b = triangles_within(b, span, slabs_of(widened(at_share(box_a, span.x), slack)), slabs_of(widened(at_share(box_a, span.y), slack)));
    Slabs at_first = Slabs(axes_of(b.start, of_b), vec4(HUGE), vec4(-HUGE)), at_last = at_first;
    for (uint index = 0u; index < b.start.vertex_count; index++) {
        uvec4 first, last;
        load_vertex_over(b, index, span, first, last);
        if ((first.w & of_b) == 0u) continue;
        at_first = including(at_first, first);
        at_last = including(at_last, last);
    }
    at_first = widened(shifted(at_first, offset_at(leg, span.x)), slack + leg.stray);
    at_last = widened(shifted(at_last, offset_at(leg, span.y)), slack + leg.stray);
    uint of_a = triangles_within(a, span, at_first, at_last);

    Run run = reserve_for(item.x, uint(bitCount(of_a)));
    while (of_a != 0u) put(run, uvec4(item.x, item.y * CLUSTER_TRIANGLES + pop_bit(of_a), item.z, of_b));
}
