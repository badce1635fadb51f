// Morph targets and linear blend skinning, for one vertex.
//
// A vertex that two clusters share must land on the very same point in both, whichever way each is
// skinned. So the arithmetic is `precise`, and joints are always added in rising order.
// It uses no `fma`, which glslang leaves free to be reordered even under `precise`.

#ifndef SKINNING_GLSL
#define SKINNING_GLSL

#include "resources/records.glsl"

mat3x4 add_joint(mat3x4 blend, float weight, mat3x4 matrix) {
    precise mat3x4 sum = mat3x4(weight * matrix[0] + blend[0], weight * matrix[1] + blend[1], weight * matrix[2] + blend[2]);
    return sum;
}

vec3 add_morph(vec3 position, float weight, vec3 displacement) {
    precise vec3 sum = weight * displacement + position;
    return sum;
}

vec3 apply(mat3x4 blend, vec3 position) {
    mat4x3 columns = transpose(blend);
    precise vec3 posed = columns[0] * position.x + columns[1] * position.y + columns[2] * position.z + columns[3];
    return posed;
}

// Gives the vertex in bind space, and the blended matrix that poses it.
mat3x4 morph_and_blend(Actor actor, uint index, out Vertex vertex) {
    vertex = load_vertex(actor, index);
    for (uint row = (actor.flags & ACTOR_MORPHED) != 0u ? vertex.morphs_row : NONE; row != NONE;) {
        Morph morph = load_morph(row);
        float weight = uintBitsToFloat(frame_word(actor.morph_weights_row, morph.morph_target));
        vertex.position = add_morph(vertex.position, weight, morph.position);
        vertex.normal += weight * morph.normal;
        row = morph.next_row;
    }

    mat3x4 blend = mat3x4(0.0);
    for (uint row = vertex.influences_row; row != NONE;) {
        Influence influence = load_influence(row);
        blend = add_joint(blend, influence.weight, joint_matrix(actor, influence.joint));
        row = influence.next_row;
    }
    return blend;
}

// Whether it scales everything to a point or a line, as in `src/model/matrix.rs`.
bool leaves_nothing(mat3x4 matrix) {
    float size;
    mat3 cofactors = cofactors_of(normalised_rows(matrix, size));
    return largest(max(abs(cofactors[0]), max(abs(cofactors[1]), abs(cofactors[2])))) < 1e-6;
}

vec3 posed_vertex(Actor actor, uint index, out bool is_there) {
    is_there = true;
    if (actor.host_word != NONE) return positions[actor.first_position + index].xyz;
    Vertex vertex;
    mat3x4 blend = morph_and_blend(actor, index, vertex);
    is_there = !leaves_nothing(blend);
    return apply(blend, vertex.position);
}

#endif
