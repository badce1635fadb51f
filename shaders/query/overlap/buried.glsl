// Whether a point is buried in an actor: inside its walls, or behind its faces if it is a surface only.
//
// `is_whole` is cleared where a cluster is not skinned, or there is too much for one invocation.

#include "query/overlap/patches.glsl"
#include "query/contain/winding_number.glsl"

// A search that only saves work, or only refines an answer, gives up after this many clusters.
const uint MOST_NEIGHBOURS = 32u;

// The clusters within reach of a box: those with walls of these groups, or all for no group.
struct NodeFilter {
    Box box;
    float reach;
    uint groups;
};

float priority(Actor actor, uint node, NodeFilter sought) {
    bool has_walls = sought.groups == 0u || (load_node(actor, node).wall_groups & sought.groups) != 0u;
    Box box = load_box(actor, node);
    bool is_near = overlap(sought.box, box) || squared_gap(sought.box, box) < sought.reach * sought.reach;
    return is_near && has_walls ? 0.0 : HUGE;
}

#include "query/overlap/walk.glsl"

// Says whether this way down has led to a cluster that can be read.
bool take_cluster(inout Walk walk, Actor actor, NodeFilter sought, out Cluster cluster, inout bool is_whole) {
    uint node = next_cluster(walk, actor, sought);
    cluster = load_cluster(actor, node == NONE ? actor.root : node);
    is_whole = is_whole && (node == NONE || cluster.first_vertex != NONE);
    return node != NONE && is_whole;
}

float sum_on_ray(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    float winding = 0.0;
    Walk walk = start_walk(actor);
    for (uint clusters = 0u; goes_on(walk) && clusters < MOST_CLUSTERS; clusters++) {
        Cluster cluster;
        if (take_cluster(walk, actor, NodeFilter(ray_from(point), 0.0, groups), cluster, is_whole)) winding += winding_on_ray(cluster, point, groups);
    }
    is_whole = is_whole && !goes_on(walk);
    return winding;
}

// They lie all over the BVH, so going through them by group is far quicker than a walk.
float sum_open_edges(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    Node root = load_node(actor, actor.root);
    float winding = 0.0;
    groups &= root.open_groups;
    uvec2 rows = uvec2(0u);
    for (uint edges = 0u; (groups != 0u || rows.x < rows.y) && edges < MOST_OPEN_EDGES; edges++) {
        if (rows.x == rows.y) rows = geometry_row(root.open_edges_row + pop_bit(groups)).xy;
        OpenEdge edge = load_open_edge(rows.x++);
        Cluster cluster = load_cluster(actor, edge.node);
        bool is_there = !is_empty(load_box(actor, edge.node));
        is_whole = is_whole && (!is_there || cluster.first_vertex != NONE);
        if (is_there && is_whole) winding += winding_of(edge, cluster, point);
    }
    is_whole = is_whole && groups == 0u && rows.x == rows.y;
    return winding;
}

bool is_inside(Actor actor, vec3 point, uint groups, inout bool is_whole) {
    if (groups == 0u) return false;
    float winding = sum_on_ray(actor, point, groups, is_whole);
    return says_inside(fixed_winding(winding + sum_open_edges(actor, point, groups, is_whole)));
}

// The sine of an angle that counts as none.
const float PARALLEL = 0.01;

// Where a point lies from the faces that meet at its nearest point.
struct Side {
    bool is_behind;
    // How far it has gone past the surface's rim, where it is behind no face.
    float past_rim;
};

// At an edge or a corner the nearest face may show either side, so the one that the point faces most squarely decides.
// Of two that are back to back, the front does. Faces need not share vertices, as a level's seldom do.
Side side_of(Actor actor, vec3 point, uint nearest, inout bool is_whole) {
    mat3 first = load_triangle(actor, nearest);
    vec3 first_normal = front_of(actor, first), foot = nearest_on(first, unit_normal(first), point).point, way = point - foot;
    float slack = 4.0 * BOUNDS_SLACK * largest(magnitude_of(including(box_of(first), point)));
    NodeFilter sought = NodeFilter(widened(Box(foot, foot), vec3(slack)), 0.0, 0u);
    // The greatest heights over a front and over a back, and the cosine of the widest fold between the faces.
    vec2 heights = vec2(0.0);
    float fold = 1.0;
    // The line of the first fold, and whether every face meets in it.
    vec3 crease = vec3(0.0);
    bool is_one_crease = true;
    Walk walk = start_walk(actor);
    for (uint clusters = 0u; goes_on(walk) && clusters < MOST_CLUSTERS; clusters++) {
        Cluster cluster;
        bool is_there = take_cluster(walk, actor, sought, cluster, is_whole);
        for (uint left = is_there ? cluster.surface_triangles & triangles_within(cluster, slabs_of(sought.box)) : 0u; left != 0u;) {
            mat3 triangle = load_triangle(cluster, pop_bit(left));
            vec3 normal = squared_gap(triangle, foot) <= slack * slack ? front_of(actor, triangle) : vec3(0.0);
            heights = max(heights, dot(way, normal) * vec2(1.0, -1.0));
            fold = min(fold, normal == vec3(0.0) ? 1.0 : dot(normal, first_normal));
            vec3 line = cross(first_normal, normal);
            crease = crease == vec3(0.0) && length(line) > PARALLEL ? unit(line) : crease;
            is_one_crease = is_one_crease && abs(dot(normal, crease)) < 2.0 * PARALLEL;
        }
    }
    is_whole = is_whole && !goes_on(walk);

    // Behind a fold, a point lies between the faces' normals. Any further aside, or along the crease, is past the rim.
    float gap = length(way), aside = sqrt(max(gap * gap - heights.y * heights.y, 0.0));
    float spread = fold > 0.0 ? sqrt(max(1.0 - fold * fold, 0.0)) : 1.0;
    float beyond = max(aside - gap * spread, is_one_crease ? abs(dot(way, crease)) : 0.0);
    return Side(heights.y > heights.x + slack, max(beyond - gap * PARALLEL - slack, 0.0));
}

// Whether some face has its back to a ball, and may be the nearest to a point in it. Depth can then jump within the
// ball, as it does inside a platform that stands on a floor.
bool meets_a_back(Actor actor, vec3 centre, float radius, float gap) {
    NodeFilter sought = NodeFilter(Box(centre, centre), gap + 2.0 * radius, 0u);
    Walk walk = start_walk(actor);
    bool meets = false, is_whole = true;
    for (uint clusters = 0u; goes_on(walk) && !meets && clusters < MOST_NEIGHBOURS; clusters++) {
        Cluster cluster;
        for (uint left = take_cluster(walk, actor, sought, cluster, is_whole) ? cluster.surface_triangles : 0u; left != 0u && !meets;) {
            mat3 triangle = load_triangle(cluster, pop_bit(left));
            meets = dot(centre - triangle[0], front_of(actor, triangle)) < radius && squared_gap(triangle, centre) < sought.reach * sought.reach;
        }
    }
    return meets;
}

// A patch that lies in front is followed for such a jump until its path is this long: four quarterings.
const uint LONGEST_PATH_IN_FRONT = 1u << 8u;

// Gives a sample its verdict. If it is buried, it may be its pair's deepest.
void classify(uint row, Sample measured, Pair pair, bool is_inside) {
    bool is_buried = is_inside, may_border = false, is_whole = true;
    if (is_surface_only(pair.b)) {
        Side side = side_of(pair.b, measured.point, measured.nearest, is_whole);
        is_buried = side.is_behind && side.past_rim == 0.0;
        // A patch across which depth may jump goes on as if it were buried.
        Patch item = measured.item;
        float radius = radius_of(pair, item, load_patch(pair, item), measured.point);
        may_border = side.is_behind && radius > side.past_rim;
        bool is_coarse = !is_part(item) || (!is_corner(item) && item.which_high == 0u && item.which < LONGEST_PATH_IN_FRONT);
        if (!is_buried && !may_border && is_coarse) may_border = meets_a_back(pair.b, measured.point, radius, measured.depth);
    }
    if (!is_whole) raise(measured.item.pair, OVERFLOWED);
    uint key = is_buried ? pack_key(measured.depth, pack(measured.item).yzw) : 0u;
    if (is_buried) atomicMax(frame[pair.keys_row][DEPTH], key);
    store_verdict(row, is_buried || may_border ? measured.depth : -measured.depth, key);
}
