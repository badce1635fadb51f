#version 450
// Takes one vertex of each piece, and keeps it if any group of the other actor's walls surrounds it.
// Items are (pair, A_INSIDE_B or B_INSIDE_A, piece). It appends (pair, point, outer actor, root).

#include "mesh/winding.glsl"
#include "cull/vertex.glsl"

// A closed group reaches into all eight octants around a point that it holds. An open one at least
// reaches past it both ways along each axis. The lookouts are one whole level of the tree.
uint groups_around(Actor actor, vec3 point) {
    // Octants with x low, then with x high. In each, bit 0 of the index is for y and bit 1 for z.
    uvec4 west = uvec4(0u), east = uvec4(0u);
    uint count = overlap(Box(point, point), load_box(actor, actor.root)) ? actor.lookout_count : 0u;
    for (uint node = actor.first_lookout; node < actor.first_lookout + count; node++) {
        Box box = load_box(actor, node);
        uvec3 groups = uvec3(load_node(actor, node).wall_groups);
        uvec3 low = mix(uvec3(0u), groups, lessThanEqual(box.low, point));
        uvec3 high = mix(uvec3(0u), groups, greaterThanEqual(box.high, point));
        uvec4 quadrants = uvec4(low.y, high.y, low.y, high.y) & uvec4(low.zz, high.zz);
        west |= quadrants & low.x;
        east |= quadrants & high.x;
    }
    uvec4 both = west & east, either = west | east;
    uint along_x = (west.x | west.y | west.z | west.w) & (east.x | east.y | east.z | east.w);
    uint along_each = along_x & (either.x | either.z) & (either.y | either.w) & (either.x | either.y) & (either.z | either.w);
    return (both.x & both.y & both.z & both.w) | (along_each & load_node(actor, actor.root).open_groups);
}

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
    uint groups = groups_around(outer, point);

    Run run = reserve_for(item.x, groups == 0u ? 0u : 1u);
    if (!has_room(run)) return;
    frame[arguments.points_row + run.next] = row_of(point, groups);
    state[arguments.windings_word + run.next] = 0u;
    put(run, uvec4(item.x, run.next, outer.index, outer.root));
}
