#version 450
// Takes one vertex of each piece, and keeps it if any group of the other actor's walls surrounds it.
// Items are (pair, A_INSIDE_B or B_INSIDE_A, piece). It appends (pair, point, outer actor, root).

#include "mesh/winding.glsl"
#include "cull/vertex.glsl"

void main() {
    uvec4 item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.x);
    bool a_is_inner = item.y == A_INSIDE_B;
    Actor inner = load_actor(a_is_inner ? pair.a.index : pair.b.index);
    Actor outer = load_actor(a_is_inner ? pair.b.index : pair.a.index);

    uint index = load_piece(inner, item.z).vertex;
    vec3 point;
    if (inner.host_word == NONE) {
        Vertex vertex;
        mat3x4 blend = morph_and_blend(inner, index, vertex);
        if (leaves_nothing(blend)) return;
        point = apply(blend, vertex.position);
    } else {
        point = positions[inner.first_position + index].xyz;
    }
    point += a_is_inner ? -pair.offset : pair.offset;
    uint groups = groups_around(outer, Box(point, point));

    Run run = reserve_for(item.x, groups == 0u ? 0u : 1u);
    if (!has_room(run)) return;
    frame[arguments.points_row + run.next] = row_of(point, groups);
    state[arguments.windings_word + run.next] = 0u;
    put(run, uvec4(item.x, run.next, outer.index, outer.root));
}
