#version 450
// Linear blend skinning of every vertex of an actor, with its normal.

#include "resources/kernel.glsl"
#include "common/triangle.glsl"
#include "bvh/skinning.glsl"

// The cofactor matrix keeps normals upright under uneven scale, and needs no inverse.
vec3 turn_normal(vec3 normal, mat3x4 blend) {
    float size;
    mat3 rows = normalised_rows(blend, size);
    return unit(normal * cofactors_of(rows) * sign(determinant(rows)));
}

void main() {
    WorkgroupRange range;
    uint vertex;
    if (!take_range(range, vertex)) return;
    Actor actor = load_actor(range.owner);

    Vertex bind = Vertex(vec3(0.0), NONE, vec3(0.0), NONE);
    mat3x4 blend;
    if (actor.host_word == NONE) {
        blend = morph_and_blend(actor, vertex, bind);
    } else {
        // The host's vertices are in model space, and the one matrix is the actor's own.
        uint word = actor.host_word + vertex * actor.host_stride;
        bind.position = uintBitsToFloat(uvec3(state[word], state[word + 1u], state[word + 2u]));
        blend = joint_matrix(actor, 0u);
    }
    positions[actor.first_position + vertex] = vec4(apply(blend, bind.position), 1.0);
    normals[actor.first_position + vertex] = vec4(turn_normal(bind.normal, blend), 0.0);
}
