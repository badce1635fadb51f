#version 450
// A substep that starts with one actor inside the other has its time of impact at that start.

#include "query/sweep/sweep.glsl"
#include "query/result.glsl"
#include "query/contain/winding_number.glsl"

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

// No triangle, and the joint of the joint subtree whose box lies nearest.
Spot nearest_subtree(Actor actor, vec3 point) {
    Node node = load_node(actor, nearest_among(actor, actor.first_coarse_node, actor.coarse_node_count, point));
    while (node.bone == NONE) node = load_node(actor, nearest_among(actor, node.first_child, node.child_count, point));
    return Spot(NONE, vec2(0.0), vec3(0.0), bone_of(node).joint | NO_INVERSE);
}

void main() {
    PointNode item;
    if (!take_item(item) || is_raised(item.pair, SURFACES_CROSS) || !says_inside(state[arguments.windings_word + item.point])) return;
    Substep substep = load_substep(item.pair);
    Pair pair = substep.start;
    vec3 point = xyz(frame_row(arguments.points_row + item.point)) + (item.actor == pair.b.index ? pair.offset : vec3(0.0));
    uint key = pack_key(substep.from, floatBitsToUint(point));
    if (!note_touch(item.pair, substep, key)) return;

    vec3 normal = unit(centre_of(load_box(pair.a, pair.a.root)) - centre_of(load_box(pair.b, pair.b.root)) - pair.offset);
    if (normal == vec3(0.0)) normal = vec3(0.0, 1.0, 0.0);
    report(result_of(item.pair, IMPACT, key, point, point, normal, nearest_subtree(pair.a, point), nearest_subtree(pair.b, point - pair.offset)), target);
}
