#version 450
// The narrow phase's last test: triangle against triangle, by separating axes.

#include "resources/list.glsl"

struct CrossTriangles {
    uint lists_crossings;
    // If this has room, the crossings whose bones need no search go here instead.
    List with_bones;
};
#define ARGUMENTS CrossTriangles

#include "query/contact/table.glsl"
#include "query/bone.glsl"
#include "query/intersect/separating_axes.glsl"
#include "query/triangle_pair.glsl"

bool share_a_corner(mat3 a, mat3 b) { return has_corner(a, b[0]) || has_corner(a, b[1]) || has_corner(a, b[2]); }

void main() {
    TrianglePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Triangles triangles = load_triangles(pair, item);
    // Where two meshes of one actor share a corner, a seam parts as a triangle shrinks. An overlap stays.
    if (pair.is_one_actor && share_a_corner(triangles.a, triangles.b)) {
        triangles.a = shifted(0.5 * triangles.a, triangles.a * vec3(0.5 / 3.0));
    }
    if (!triangles_touch(triangles.a, triangles.b, triangles.tolerance)) return;
    raise(item.pair, SURFACES_CROSS);
    if (arguments.lists_crossings == 0u) return;

    uint bone_a = only_bone(pair.a, item.a), bone_b = only_bone(pair.b, item.b);
    if (arguments.with_bones.capacity == 0u || bone_a == NONE || bone_b == NONE) {
        append(item);
    } else {
        append(BoneCrossing(item.pair, item.a, item.b, both_bones(bone_a, bone_b)), arguments.with_bones);
    }
}
