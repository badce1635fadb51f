#version 450
// The narrow phase's last test: triangle against triangle, by separating axes.

#include "query/contact/known_layout.glsl"
#include "resources/list.glsl"

struct CrossTriangles {
    // If this has room, the crossings whose bones need no search go here instead of to the target.
    List with_bones;
    KnownBones known;
    // Two words for each pair, or NONE: see `recall_witnesses.comp`.
    uint witnesses_word;
};
#define ARGUMENTS CrossTriangles

#include "query/contact/known.glsl"
#include "query/contact/table.glsl"
#include "query/bone.glsl"
#include "query/intersect/separating_axes.glsl"
#include "query/triangle_pair.glsl"

bool share_a_corner(mat3 a, mat3 b) { return has_corner(a, b[0]) || has_corner(a, b[1]) || has_corner(a, b[2]); }

// The words start at zero, so each has its node plus one.
void note_witness(uint pair, LeafParent a, LeafParent b) {
    state[arguments.witnesses_word + 2u * pair] = a.node + 1u;
    state[arguments.witnesses_word + 2u * pair + 1u] = b.node + 1u;
}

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
    LeafParent parent_a = leaf_parent_of(pair.a, item.a / CLUSTER_TRIANGLES), parent_b = leaf_parent_of(pair.b, item.b / CLUSTER_TRIANGLES);
    if (is_first_to_raise(item.pair, SURFACES_CROSS) && arguments.witnesses_word != NONE) note_witness(item.pair, parent_a, parent_b);
    if (target.capacity == 0u) return;

    uint bone_a = only_bone(pair.a, item.a), bone_b = only_bone(pair.b, item.b);
    if (arguments.with_bones.capacity == 0u || bone_a == NONE || bone_b == NONE) {
        append(item);
    } else {
        append(BoneCrossing(item.pair, item.a, item.b, both_bones(bone_a, bone_b)), arguments.with_bones);
        if (arguments.known.first_word != NONE) note_contact(arguments.known, item.pair, own_rank(parent_a), own_rank(parent_b));
    }
}
