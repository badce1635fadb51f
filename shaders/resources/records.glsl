// Reads the records that the CPU writes. `src/detect/resources/records.rs` has each under the same
// name, and explains its fields. A test compares their layouts.
//
// An actor's coordinates have the world's axes, and their origin at the actor's position.

#ifndef RECORDS_GLSL
#define RECORDS_GLSL

#include "common/box.glsl"
#include "resources/tables.glsl"

struct Actor {
    uint nodes_row, first_box, palette_row, meshes_row;
    uint flags, index, morph_weights_row, first_position;
    uint vertices_row, root, pieces_row, slot;
    uint first_coarse_node, coarse_node_count, host_word, host_stride;
    uint left_out_row;
};

Actor load_actor(uint index) {
    uint row = actors_row + index * ACTOR_ROWS;
    uvec4 a = frame_row(row), b = frame_row(row + 1u), c = frame_row(row + 2u), d = frame_row(row + 3u);
    return Actor(a.x, a.y, a.z, a.w, b.x, index, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w, frame_row(row + 4u).x);
}

bool is_surface_only(Actor actor) { return (actor.flags & ACTOR_SURFACE_ONLY) != 0u; }
bool is_part(Actor actor) { return actor.left_out_row != NONE; }

mat3x4 joint_matrix(Actor actor, uint joint) { return frame_matrix(actor.palette_row + 3u * joint); }

struct MeshState {
    vec3 morph_reach;
    uint is_absent;
};

MeshState load_mesh(Actor actor, uint mesh) {
    uvec4 row = frame_row(actor.meshes_row + mesh);
    return MeshState(xyz(row), row.w);
}

struct RestCluster {
    vec3 centre;
    float radius;
    uvec2 parts, non_neighbours;
    uint rigid_joint;
};

RestCluster load_rest_cluster(uint table_row, uint node) {
    uint row = table_row + node * REST_CLUSTER_ROWS;
    vec4 ball = uintBitsToFloat(frame_row(row));
    uvec4 bits = frame_row(row + 1u);
    return RestCluster(ball.xyz, ball.w, bits.xy, bits.zw, frame_row(row + 2u).x);
}

struct PairRecord {
    uint nodes_row_a, first_box_a, nodes_row_b, first_box_b;
    vec3 offset;
    uint is_one_actor;
    uint a, b, boxes_are_apart, keys_row;
    uint end_record;
    float from, to, deviation;
};

struct Pair {
    Actor a;
    Actor b;
    // From b's coordinates to a's.
    vec3 offset;
    bool is_one_actor;
    bool boxes_are_apart;
    uint keys_row;
};

Pair load_pair(uint index) {
    uint row = pairs_row + index * PAIR_ROWS;
    uvec4 bvhs = frame_row(row), between = frame_row(row + 1u), actors = frame_row(row + 2u);
    PairRecord record = PairRecord(bvhs.x, bvhs.y, bvhs.z, bvhs.w, xyz(between), between.w, actors.x, actors.y, actors.z, actors.w, 0u, 0.0, 0.0, 0.0);
    Pair pair = Pair(load_actor(record.a), load_actor(record.b), record.offset, record.is_one_actor != 0u, record.boxes_are_apart != 0u, record.keys_row);
    // Most passes need no more of the actors than this, and so never read their records.
    pair.a.nodes_row = record.nodes_row_a;
    pair.a.first_box = record.first_box_a;
    pair.b.nodes_row = record.nodes_row_b;
    pair.b.first_box = record.first_box_b;
    return pair;
}

// The pair the other way round, if need be.
Pair turned(Pair pair, bool turns) {
    return turns ? Pair(pair.b, pair.a, -pair.offset, pair.is_one_actor, pair.boxes_are_apart, pair.keys_row) : pair;
}

struct Node {
    uint first_child, child_count, unexpanded_children, tall_children;
    uint joint_boxes_row, joint_box_count, mesh, bone;
    uint wall_groups, open_groups, is_cluster, first_sibling;
    uint parent, open_edges_row, leaf_parents_row, leaf_parent_count;
};

uint node_row(Actor actor, uint node) { return actor.nodes_row + node * (NODE_ROWS + CLUSTER_ROWS); }

Node load_node(Actor actor, uint node) {
    uint row = node_row(actor, node);
    uvec4 a = geometry_row(row), b = geometry_row(row + 1u), c = geometry_row(row + 2u), d = geometry_row(row + 3u);
    return Node(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w);
}

struct LeafParent {
    uint node, own;
    uvec2 rivals;
};

LeafParent load_leaf_parent(uint row) {
    uvec4 a = geometry_row(row);
    return LeafParent(a.x, a.y, a.zw);
}

// That of a cluster, or of a leaf parent itself.
LeafParent leaf_parent_of(Actor actor, uint node) { return load_leaf_parent(load_node(actor, node).leaf_parents_row); }

// A node has a box once its parent has been expanded. A cluster's comes from its joints until it is skinned.
Box load_box(Actor actor, uint node) {
    uint row = 2u * (actor.first_box + node);
    return Box(xyz(box_row(row)), xyz(box_row(row + 1u)));
}

struct JointBox {
    vec3 low;
    uint joint;
    vec3 high;
    float most_weight;
};

JointBox load_joint_box(Node node, uint index) {
    uvec4 low = geometry_row(node.joint_boxes_row + 2u * index), high = geometry_row(node.joint_boxes_row + 2u * index + 1u);
    return JointBox(xyz(low), low.w, xyz(high), uintBitsToFloat(high.w));
}

struct Cluster {
    uint vertex_count, triangles_row, surface_triangles, mixed_triangles;
    uint vertex_list_row, bind_row, weights_row, weight_rows;
    uvec4 joints;
    uint first_open_edge, has_morphs, mesh, first_vertex;
};

// It leaves out where the cluster's skinned vertices are, and so suits a pass that writes the boxes.
Cluster load_unskinned_cluster(Actor actor, uint node) {
    uint row = node_row(actor, node) + NODE_ROWS;
    uvec4 a = geometry_row(row), b = geometry_row(row + 1u), d = geometry_row(row + 3u);
    return Cluster(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, geometry_row(row + 2u), d.x, d.y, d.z, NONE);
}

Cluster load_cluster(Actor actor, uint node) {
    Cluster cluster = load_unskinned_cluster(actor, node);
    cluster.first_vertex = box_row(2u * (actor.first_box + node)).w;
    cluster.surface_triangles &= ~box_row(2u * (actor.first_box + node) + 1u).w;
    return cluster;
}

// The triangles that a kernel tests. An actor that has no inside has no use for caps.
uint tested_triangles(Actor actor, Cluster cluster) {
    return VARIANT == WITH_CAPS && !is_surface_only(actor) ? ~0u : cluster.surface_triangles;
}

// The model's index of one of the cluster's vertices.
uint model_vertex(Cluster cluster, uint index) { return geometry_word(cluster.vertex_list_row, index); }

uint triangle_word(Cluster cluster, uint triangle) { return geometry_word(cluster.triangles_row, triangle); }

uvec3 load_corners(Cluster cluster, uint triangle) {
    return (uvec3(triangle_word(cluster, triangle)) >> (uvec3(0u, 1u, 2u) * CORNER_BITS)) & ((1u << CORNER_BITS) - 1u);
}

uvec4 skinned_row(Cluster cluster, uint index) { return cluster_vertex_row(cluster.first_vertex + index); }

// A triangle is a matrix whose columns are its corners.
mat3 load_triangle(Cluster cluster, uint triangle) {
    uvec3 corners = load_corners(cluster, triangle);
    return mat3(xyz(skinned_row(cluster, corners.x)), xyz(skinned_row(cluster, corners.y)), xyz(skinned_row(cluster, corners.z)));
}

struct OpenEdge {
    uint from_node, to_node, ends_and_group, next_row;
};

uvec2 indices_of(OpenEdge edge) { return uvec2(edge.ends_and_group, edge.ends_and_group >> 8u) & 0xffu; }
uint group_of(OpenEdge edge) { return edge.ends_and_group >> 16u; }

OpenEdge load_open_edge(uint row) {
    uvec4 a = geometry_row(row);
    return OpenEdge(a.x, a.y, a.z, a.w);
}

struct Vertex {
    vec3 position;
    uint influences_row;
    vec3 normal;
    uint morphs_row;
};

Vertex load_vertex(Actor actor, uint vertex) {
    uvec4 a = geometry_row(actor.vertices_row + 2u * vertex), b = geometry_row(actor.vertices_row + 2u * vertex + 1u);
    return Vertex(xyz(a), a.w, xyz(b), b.w);
}

struct Influence {
    uint joint;
    float weight;
    uint bone, next_row;
};

Influence load_influence(uint row) {
    uvec4 a = geometry_row(row);
    return Influence(a.x, uintBitsToFloat(a.y), a.z, a.w);
}

struct Morph {
    vec3 position;
    uint morph_target;
    vec3 normal;
    uint next_row;
};

Morph load_morph(uint row) {
    uvec4 a = geometry_row(row), b = geometry_row(row + 1u);
    return Morph(xyz(a), a.w, xyz(b), b.w);
}

struct Piece {
    uint vertex, subtree;
    uvec2 unused;
};

Piece load_piece(Actor actor, uint index) {
    uvec4 row = geometry_row(actor.pieces_row + index);
    return Piece(row.x, row.y, row.zw);
}

#endif
