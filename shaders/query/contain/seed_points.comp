#version 450
// Takes one vertex of each piece, and keeps it if any group of the other actor's walls surrounds it.

#include "query/contain/points.glsl"
#include "bvh/skinning.glsl"

void main() {
    InnerPiece item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    bool a_is_inner = item.flag == A_INSIDE_B;
    Actor inner = load_actor(a_is_inner ? pair.a.index : pair.b.index);
    Actor outer = load_actor(a_is_inner ? pair.b.index : pair.a.index);

    bool is_there;
    vec3 point = posed_vertex(inner, load_piece(inner, item.piece).vertex, is_there);
    if (!is_there) return;
    point += a_is_inner ? -pair.offset : pair.offset;
    uint groups = groups_around(outer, Box(point, point));

    Run run = reserve_for(item.pair, groups == 0u ? 0u : 1u);
    if (!has_room(run)) return;
    frame[arguments.points_row + run.next] = row_of(point, groups);
    state[arguments.windings_word + run.next] = 0u;
    put(run, PointNode(item.pair, run.next, outer.index, outer.root));
}
