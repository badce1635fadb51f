#version 450
// Gives the CPU a `Meeting` for each pair's first touch. Items are (leg, a's triangle, b's, the bits of a share).

#include "mesh/sweep/sweep.glsl"
#include "mesh/meeting.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Leg leg = load_leg(item.x);
    float share = uintBitsToFloat(item.w);
    uint rank = rank_at(leg, share, item);
    if (arguments.lists_every_touch == 0u && rank != best_rank(leg.start, WHEN)) return;

    MovingPair triangles = load_moving_pair(leg, item);
    mat3 now_a = at_share(triangles.a, share), now_b = at_share(triangles.b, share);
    Approach nearest = meeting_points(now_a, now_b, triangles.tolerance);
    // Triangles that cross from the start have nothing to part them.
    vec4 gap = widest_gap(now_a, now_b);
    vec3 normal = gap.w > 0.0 ? -gap.xyz : outward_of_b(leg.start, now_a, now_b);
    Spot a = spot_on(leg.start.a, leg.end.a, share, item.y, shares_at(now_a, nearest.on_a), nearest.on_a, NONE);
    Spot b = spot_on(leg.start.b, leg.end.b, share, item.z, shares_at(now_b, nearest.on_b), nearest.on_b - offset_at(leg, share), NONE);
    Meeting meeting = meeting_of(item.x, WHEN, rank, nearest.on_a, nearest.on_b, normal, a, b);
    meeting.share = share;
    report(meeting, target);
}
