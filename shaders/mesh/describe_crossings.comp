#version 450
// Finds the segment that two crossing triangles share, and the bones at its middle.
// Items are (pair, a's triangle, b's). It appends a `Crossing`, unless its bones have a contact.

#include "mesh/contact_table.glsl"
#include "mesh/bone.glsl"
#include "mesh/segment.glsl"
#include "mesh/triangle_pair.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    vec3 normal_a = unit_normal(triangles.a), normal_b = unit_normal(triangles.b);

    Segment segment = shared_segment(triangles.a, triangles.b, normal_a, normal_b, 1.1 * length(triangles.tolerance));
    vec3 middle = 0.5 * (segment.start + segment.end);
    uint bones = both_bones(
        heaviest_bone(pair.a, item.y, nearest_on(triangles.a, normal_a, middle).shares),
        heaviest_bone(pair.b, item.z, nearest_on(triangles.b, normal_b, middle).shares));
    Run run = reserve_for(item.x, holder_of(uvec2(item.x, bones)) == NONE ? 1u : 0u);
    if (!has_room(run)) return;

    // A zero-area triangle has no normal, so it borrows the other's, turned round.
    vec3 normal = (pair.b.flags & ACTOR_MIRRORED) != 0u ? -normal_b : normal_b;
    if (normal == vec3(0.0)) normal = (pair.a.flags & ACTOR_MIRRORED) != 0u ? normal_a : -normal_a;
    if (normal == vec3(0.0)) normal = vec3(0.0, 1.0, 0.0);

    float span = distance(segment.start, segment.end);
    store_crossing(target, run.next, Crossing(item.x, item.y, item.z, bones, segment.start, span, segment.end, normal));
}
