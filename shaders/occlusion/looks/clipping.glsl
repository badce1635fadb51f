// Clips a triangle to its view, which spans -1 to 1 in x and y.
//
// One draw covers many tiles, so no viewport keeps a triangle out of the next tile, and clip distances are an optional
// feature. Each border that a triangle crosses splits what is left of it into two pieces, of which some are empty.
// That needs no array for a polygon, which a GPU might keep in slow memory.

// A bit for each border of the view that a triangle with this box crosses: left, top, right and bottom.
uint borders_crossed(Box box) {
    return uint(box.low.x < -1.0) | uint(box.low.y < -1.0) << 1u | uint(box.high.x > 1.0) << 2u | uint(box.high.y > 1.0) << 3u;
}

uint piece_count(uint borders) { return 1u << bitCount(borders); }

// A corner, with how far it is inside a border as its w.
vec4 measured(vec3 corner, uint border) {
    float along = border % 2u == 0u ? corner.x : corner.y;
    return vec4(corner, 1.0 + (border < 2u ? along : -along));
}

void put_inner_first(inout vec4 a, inout vec4 b) {
    vec4 inner = a.w < b.w ? b : a;
    b = a.w < b.w ? a : b;
    a = inner;
}

// How far an edge gets from a corner that is inside. Both triangles of that edge find the very same point.
vec3 end_of_edge(vec4 from, vec4 to) {
    precise vec3 on_border = from.xyz + from.w / (from.w - to.w) * (to.xyz - from.xyz);
    return to.w < 0.0 ? on_border : to.xyz;
}

// What is inside one border has at most four corners. This gives one of its two triangles, in either winding.
mat3 clip_to_border(mat3 triangle, uint border, bool is_second) {
    vec4 a = measured(triangle[0], border), b = measured(triangle[1], border), c = measured(triangle[2], border);
    put_inner_first(a, b);
    put_inner_first(b, c);
    put_inner_first(a, b);
    vec4 from = is_second ? b : a, to = is_second ? c : b;
    return from.w < 0.0 ? mat3(0.0) : mat3(from.xyz, end_of_edge(from, to), end_of_edge(a, c));
}

// Each bit of `piece` chooses one of the two triangles that a border leaves.
mat3 clipped_piece(mat3 triangle, uint borders, uint piece) {
    for (; borders != 0u; piece >>= 1u) triangle = clip_to_border(triangle, pop_bit(borders), (piece & 1u) != 0u);
    return triangle;
}
