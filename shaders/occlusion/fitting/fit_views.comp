#version 450
// Fits each pair's three orthographic views around its region. Its items are the roots of the pair's BVHs.

#include "occlusion/fitting/cells.glsl"
#include "occlusion/fitting/region.glsl"

// An actor that lies wholly inside another may overlap none of its clusters. Where that may be so,
// this gives the box of one of the inner actor's clusters, since any part of it would prove it.
Box sample_if_held(Actor inner, Box outer) {
    Node root = load_node(inner, inner.root);
    for (uint child = root.first_child; child < root.first_child + root.child_count; child++) {
        Node node = load_node(inner, child);
        for (uint part = node.first_child; part < node.first_child + node.child_count; part++) {
            Box box = load_box(inner, part);
            if (!is_empty(box) && !overlap(box, outer)) return EMPTY_BOX;
        }
    }
    uint shown = inner.root;
    while (load_node(inner, shown).is_cluster == 0u) {
        Node node = load_node(inner, shown);
        uint last = node.first_child + node.child_count - 1u;
        for (shown = node.first_child; shown < last && is_empty(load_box(inner, shown));) shown++;
    }
    Box box = load_box(inner, shown);
    return overlap(box, outer) ? box_intersection(box, outer) : EMPTY_BOX;
}

// Sideways the view holds just the region. In depth it holds both actors, so that no front or back
// face is clipped away.
mat3x4 fit_view(mat3x4 tilt, Box region, Box actors) {
    Box across = moved(region, tilt), deep = moved(actors, tilt);
    vec3 centre = vec3(centre_of(across).xy, centre_of(deep).z);
    vec3 half_size = vec3(half_size_of(across).xy, half_size_of(deep).z);
    half_size = 1.02 * max(half_size, max(8.0 * BOUNDS_SLACK * largest(abs(centre)), 1e-20));
    vec3 scale = vec3(1.0, 1.0, 0.5) / half_size, shift = vec3(0.0, 0.0, 0.5) - scale * centre;
    return mat3x4(
        vec4(scale.x * tilt[0].xyz, shift.x),
        vec4(scale.y * tilt[1].xyz, shift.y),
        vec4(scale.z * tilt[2].xyz, shift.z));
}

void main() {
    NodePair item;
    if (!take_item(item)) return;
    Pair pair = load_pair(item.pair);
    Box box_a = load_box(pair.a, item.a), box_b = load_box(pair.b, item.b);

    Box held = sample_if_held(pair.a, shifted(box_b, pair.offset));
    held = box_union(held, shifted(sample_if_held(pair.b, shifted(box_a, -pair.offset)), pair.offset));
    Box region = box_union(load_region(item.pair), held);
    if (is_empty(region)) return;
    raise(item.pair, HAS_REGION);

    Box actors = box_union(box_a, shifted(box_b, pair.offset));
    for (uint view = 0u; view < FITTED_VIEWS; view++) {
        mat3x4 matrix = fit_view(frame_matrix(arguments.tilts_row + view * VIEW_ROWS), region, actors);
        for (uint row = 0u; row < VIEW_ROWS; row++) frame[view_row(item.pair, view) + row] = floatBitsToUint(matrix[row]);
        if (!is_empty(held)) mark(cells_of(item.pair, view, moved(held, matrix)));
    }
}
