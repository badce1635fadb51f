#version 450
// A leg that starts with one actor inside the other has its first touch then. Items are as `seed_points` left them.

#include "mesh/sweep/sweep.glsl"
#include "mesh/meeting.glsl"
#include "mesh/walls.glsl"

uint nearest_among(Actor actor, uint first, uint count, vec3 point) {
    uint nearest = first;
    float least = HUGE;
    for (uint node = first; node < first + count; node++) {
        Box box = load_box(actor, node);
        // Of the boxes that hold the point, that with the nearest centre wins.
        float remoteness = sqrt(squared_gap(box, Box(point, point))) + 1e-3 * distance(centre_of(box), point);
        nearest = remoteness < least ? node : nearest;
        least = min(least, remoteness);
    }
    return nearest;
}

// No triangle, and the joint of the limb whose box lies nearest.
Spot nearest_limb(Actor actor, vec3 point) {
    Node node = load_node(actor, nearest_among(actor, actor.first_lookout, actor.lookout_count, point));
    while (node.bone == NONE) node = load_node(actor, nearest_among(actor, node.first_child, node.child_count, point));
    return Spot(NONE, vec2(0.0), vec3(0.0), bone_of(node).joint | NO_INVERSE);
}

void main() {
    uvec4 item;
    if (!take_item(item) || !says_inside(state[arguments.windings_word + item.y])) return;
    Leg leg = load_leg(item.x);
    Pair pair = leg.start;
    vec3 point = xyz(frame_row(arguments.points_row + item.y)) + (item.z == pair.b.index ? pair.offset : vec3(0.0));
    uint rank = rank_of(leg.from, floatBitsToUint(point));
    if (!note_touch(item.x, leg, rank)) return;

    vec3 normal = unit(centre_of(load_box(pair.a, pair.a.root)) - centre_of(load_box(pair.b, pair.b.root)) - pair.offset);
    if (normal == vec3(0.0)) normal = vec3(0.0, 1.0, 0.0);
    report(meeting_of(item.x, WHEN, rank, point, point, normal, nearest_limb(pair.a, point), nearest_limb(pair.b, point - pair.offset)), target);
}
