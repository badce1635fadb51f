//! The records in the tables. `shaders/resources/records.glsl` and `answers.glsl` have each under the
//! same name.

use glam::Vec3;

use super::constants::{
    ACTOR_ROWS, CLUSTER_ROWS, HIT_ROWS, NODE_ROWS, PAIR_ROWS, PROBE_ROWS, REST_CLUSTER_ROWS,
    RESULT_ROWS,
};
use super::layout::shared;
use super::rows::rows_in;

shared! {
    /// An actor in one batch.
    struct Actor {
        nodes_row: u32,
        /// Its nodes' boxes start here, if it is tested through its BVH.
        first_box: u32,
        palette_row: u32,
        meshes_row: u32,
        flags: u32,
        /// The shader fills this in.
        index: u32,
        morph_weights_row: u32,
        /// `NONE` unless it is skinned whole.
        first_position: u32,
        vertices_row: u32,
        root: u32,
        pieces_row: u32,
        slot: u32,
        /// The level of its BVH that tells whether walls surround a point.
        first_coarse_node: u32,
        coarse_node_count: u32,
        /// `NONE` unless the host has skinned it.
        host_word: u32,
        host_stride: u32,
        /// `NONE` unless it is a part: a word for each node, with a bit for each triangle that is left out.
        left_out_row: u32,
        _padding: [u32; 3],
    }

    /// What a cluster may cross within its own actor, and only make a crease.
    struct RestCluster {
        /// A ball that touches each of its triangles at rest. The unit is the reach of a crease.
        centre: Vec3,
        radius: f32,
        /// A bit for each part that it has, and for each that is no neighbour to one of those.
        parts: [u32; 2],
        non_neighbours: [u32; 2],
        /// The joint that all of it follows, or so nearly that two such nodes stay within the reach of a crease. Or `NONE`.
        rigid_joint: u32,
        _padding: [u32; 3],
    }

    /// One mesh of an actor, in this frame.
    struct MeshState {
        /// How far its morph targets move any vertex in bind space.
        morph_reach: Vec3,
        is_absent: u32,
    }

    /// Two actors. It repeats what a descent needs of them.
    struct PairRecord {
        nodes_row_a: u32,
        first_box_a: u32,
        nodes_row_b: u32,
        first_box_b: u32,
        /// From the coordinates of `b` to those of `a`.
        offset: Vec3,
        /// The two are one actor, or parts of one.
        is_one_actor: u32,
        a: u32,
        b: u32,
        /// It is drawn only to be looked at.
        boxes_are_apart: u32,
        /// The best answers so far: see `shaders/resources/atomic_keys.glsl`. The substeps of a motion share their pair's.
        keys_row: u32,
        /// For the start of a substep: the record of its end, its fractions of the motion, and how far
        /// the two actors may leave their straight lines.
        end_record: u32,
        from: f32,
        to: f32,
        deviation: f32,
    }

    /// A node of a BVH, which a `Cluster` follows. A cluster is its own only child, so that a
    /// descent can take a fixed number of steps through BVHs of any depth.
    struct Node {
        first_child: u32,
        child_count: u32,
        /// A bit for each child whose own children get their boxes only when it is expanded.
        unexpanded_children: u32,
        /// A bit for each child that is more than one step above a cluster. `NONE` if the node itself is not.
        tall_children: u32,
        joint_boxes_row: u32,
        joint_box_count: u32,
        mesh: u32,
        /// The model's node of its subtree's joint, or `NONE` for a top-level node.
        bone: u32,
        wall_groups: u32,
        open_groups: u32,
        is_cluster: u32,
        /// The first child of its parent.
        first_sibling: u32,
        /// `NONE` for the root.
        parent: u32,
        /// The model's: see `open_edges.rs`.
        open_edges_row: u32,
        /// The `LeafParent`s below it or, if there are none, its own or its parent's.
        leaf_parents_row: u32,
        leaf_parent_count: u32,
    }

    /// A node at which a descent of two BVHs ends, and the bones that its clusters may give to a contact. Here a
    /// bone goes by its rank among the model's `RANKED_BONES`.
    struct LeafParent {
        node: u32,
        /// Its own bone or `NO_RANK`, and then a bit for each child with a rival that is not listed.
        own: [u8; 4],
        /// Other bones that may have the most weight somewhere, each with a bit for each child on which it may.
        rivals: [[u8; 2]; 4],
    }

    /// The box, in bind space, around the vertices that one joint moves.
    struct JointBox {
        low: Vec3,
        joint: u32,
        high: Vec3,
        most_weight: f32,
    }

    /// What a node has if it is a cluster. A set of triangles is a bit for each.
    struct Cluster {
        vertex_count: u32,
        /// A word for each triangle: see `CORNER_BITS`.
        triangles_row: u32,
        /// All but the caps.
        surface_triangles: u32,
        mixed_triangles: u32,
        /// A word for each vertex: its index in the model.
        vertex_list_row: u32,
        /// A row for each vertex: its bind position, and its set of triangles.
        bind_row: u32,
        /// For each vertex, a weight for each of `joints`. `NONE` if there are too many joints to list.
        weights_row: u32,
        /// The rows that a vertex has there. With 0, all share one.
        weight_rows: u32,
        /// In rising order.
        joints: [u16; 8],
        /// The row of its first `OpenEdge`, or `NONE`.
        first_open_edge: u32,
        has_morphs: u32,
        mesh: u32,
        /// The shader fills this in: its place among the skinned vertices, or `NONE`.
        first_vertex: u32,
    }

    /// An edge that no wall of its group cancels, the way that its wall counts as wound, or a chord of a long rim.
    struct OpenEdge {
        /// The clusters that have its ends. They differ only for a chord.
        from_node: u32,
        to_node: u32,
        /// A byte each: from and to, among those clusters' vertices, and the group.
        ends_and_group: [u8; 4],
        /// The row of that cluster's next one, or `NONE`.
        next_row: u32,
    }

    /// A vertex in bind space.
    struct Vertex {
        position: Vec3,
        influences_row: u32,
        normal: Vec3,
        /// `NONE` if no morph target moves it.
        morphs_row: u32,
    }

    /// One of a vertex's joints. They rise.
    struct Influence {
        joint: u32,
        weight: f32,
        bone: u32,
        /// `NONE` after the last.
        next_row: u32,
    }

    /// What one morph target adds to a vertex at weight 1.
    struct Morph {
        position: Vec3,
        morph_target: u32,
        normal: Vec3,
        /// `NONE` after the last.
        next_row: u32,
    }

    /// One vertex of a connected piece, and a joint subtree that holds it.
    struct Piece {
        vertex: u32,
        subtree: u32,
        unused: [u32; 2],
    }

    /// The part of a probe's path that runs near one actor, in that actor's coordinates.
    struct Probe {
        origin: Vec3,
        radius: f32,
        direction: Vec3,
        reach: f32,
    }

    /// A probe's first touch of one actor.
    struct Hit {
        probe: u32,
        triangle: u32,
        travel: f32,
        /// The distance at the start, which decides among triangles that it touches from there.
        gap: f32,
        point: Vec3,
        joint: u32,
        normal: Vec3,
        /// The first two barycentric weights.
        barycentric_x: f32,
        /// The point, taken back through its joint's matrix. It is zero, and `joint` has `NO_INVERSE`, if that cannot be.
        in_bind: Vec3,
        barycentric_y: f32,
    }

    /// Points whose signed distance from an actor is asked.
    struct PointSet {
        task: u32,
        actor: u32,
        unused: [u32; 2],
    }

    /// The answer for one of them.
    struct SignedPoint {
        distance: f32,
        /// `NONE` if nothing of the actor is there.
        triangle: u32,
        barycentric: [f32; 2],
    }

    /// What a pair's volume needs, with its first words in the state table.
    struct VolumeRecord {
        /// See `shaders/query/overlap/volume/grids.glsl`.
        sums_word: u32,
        /// A bit for each tile of each view in each round.
        marks_word: u32,
        /// For each vertex, a word for each view of `a` and then of `b`. `NONE` if no gradients are asked for.
        gradients_word: u32,
        /// How many should pass through the overlap in each view.
        rays: u32,
    }

    /// The buried triangles of one cluster.
    struct BuriedSets {
        pair: u32,
        /// Twice the node, plus the side.
        node_and_side: u32,
        whole: u32,
        cut: u32,
    }

    /// Two points, in the coordinates of `a`: the ends of a crossing, or one on each of two triangles.
    struct QueryResult {
        /// The pair or, for `IMPACT`, the substep.
        task: u32,
        /// `NONE` where one actor starts inside the other. The joints then have only boxes nearby.
        triangle_a: u32,
        triangle_b: u32,
        query: u32,
        start: Vec3,
        key: u32,
        end: Vec3,
        /// How far along its substep it is. For a depth, it is 1 if `end` is on an actor that has no inside.
        time: f32,
        normal: Vec3,
        _padding: u32,
        /// As in a `Hit`, for each side.
        in_bind_a: Vec3,
        joint_a: u32,
        in_bind_b: Vec3,
        joint_b: u32,
        barycentric_a: [f32; 2],
        barycentric_b: [f32; 2],
    }
}

const _: () = assert!(
    rows_in::<Actor>() == ACTOR_ROWS as usize
        && rows_in::<PairRecord>() == PAIR_ROWS as usize
        && rows_in::<RestCluster>() == REST_CLUSTER_ROWS as usize
        && rows_in::<Node>() == NODE_ROWS as usize
        && rows_in::<Cluster>() == CLUSTER_ROWS as usize
        && rows_in::<Probe>() == PROBE_ROWS as usize
        && rows_in::<Hit>() == HIT_ROWS as usize
        && rows_in::<QueryResult>() == RESULT_ROWS as usize
);
