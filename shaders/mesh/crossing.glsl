// The segment that two crossing triangles share, and the bones at its middle.

#include "mesh/bone.glsl"
#include "mesh/contact_table.glsl"
#include "mesh/segment.glsl"
#include "mesh/triangle_pair.glsl"
#include "resources/answers.glsl"

// The item is (pair, a's triangle, b's).
Crossing describe(uvec4 item) {
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    vec3 normal_a = unit_normal(triangles.a), normal_b = unit_normal(triangles.b);

    Segment segment = shared_segment(triangles.a, triangles.b, normal_a, normal_b, 1.1 * length(triangles.tolerance));
    vec3 middle = 0.5 * (segment.start + segment.end);
    vec3 shares_a = nearest_on(triangles.a, normal_a, middle).shares, shares_b = nearest_on(triangles.b, normal_b, middle).shares;
    uint bones = both_bones(heaviest_bone(pair.a, item.y, shares_a), heaviest_bone(pair.b, item.z, shares_b));

    // A zero-area triangle has no normal, so it borrows the other's, turned round.
    vec3 normal = (pair.b.flags & ACTOR_MIRRORED) != 0u ? -normal_b : normal_b;
    if (normal == vec3(0.0)) normal = (pair.a.flags & ACTOR_MIRRORED) != 0u ? normal_a : -normal_a;
    if (normal == vec3(0.0)) normal = vec3(0.0, 1.0, 0.0);
    return Crossing(item.x, item.y, item.z, bones, segment.start, shares_a.x, segment.end, shares_a.y, normal, shares_b.xy);
}
