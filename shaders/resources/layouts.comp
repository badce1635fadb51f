#version 450
// Never run. It lays out each shared record in a buffer, so that a test can read the offsets of its
// fields from the SPIR-V.

#include "resources/answers.glsl"
#include "resources/kernel.glsl"

layout(set = 1, binding = 0, std430) buffer Records {
    Actor actor;
    MeshState mesh_state;
    RestCluster rest_cluster;
    PairRecord pair_record;
    Node node;
    LeafParent leaf_parent;
    JointBox joint_box;
    Cluster cluster;
    OpenEdge open_edge;
    Vertex vertex;
    Influence influence;
    Morph morph;
    Piece piece;
    Probe probe;
    Hit hit;
    QueryResult result;
    WorkgroupRange range;
    ActorNode actor_node;
    NodePair node_pair;
    PieceRange piece_range;
    ProbeNode probe_node;
    InnerNode inner_node;
    VolumeRecord volume_record;
    PointSet point_set;
    SignedPoint signed_point;
    BuriedSets buried_sets;
} records;

void main() { records.actor.index = actors_row; }
