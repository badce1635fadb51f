#version 450
// Tests triangle against triangle. Items are (pair, a's triangle, b's), and so are those it appends.

#include "resources/list.glsl"

struct CrossTriangles {
    uint lists_crossings;
    // If this has room, the crossings whose bones need no search go here instead, named.
    List named;
};
#define ARGUMENTS CrossTriangles

#include "mesh/contact_table.glsl"
#include "mesh/bone.glsl"
#include "mesh/separation.glsl"
#include "mesh/triangle_pair.glsl"

bool share_a_corner(mat3 a, mat3 b) { return has_corner(a, b[0]) || has_corner(a, b[1]) || has_corner(a, b[2]); }

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    TrianglePair triangles = load_triangle_pair(pair, item);
    // Where two meshes of one actor share a corner, a seam parts as a triangle shrinks. An overlap stays.
    if (pair.is_one_actor && share_a_corner(triangles.a, triangles.b)) {
        triangles.a = shifted(0.5 * triangles.a, triangles.a * vec3(0.5 / 3.0));
    }
    if (!triangles_touch(triangles.a, triangles.b, triangles.tolerance)) return;
    raise(item.x, SURFACES_CROSS);
    if (arguments.lists_crossings == 0u) return;

    uint bone_a = only_bone(pair.a, item.y), bone_b = only_bone(pair.b, item.z);
    if (arguments.named.capacity == 0u || bone_a == NONE || bone_b == NONE) {
        append(item);
    } else {
        Run run = reserve_for(item.x, 1u, arguments.named);
        if (has_room(run)) frame[arguments.named.first_row + run.next] = uvec4(item.xyz, both_bones(bone_a, bone_b));
    }
}
