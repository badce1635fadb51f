#version 450
// Never run. It lays out each shared record in a buffer, so that a test can read the offsets of its
// fields from the SPIR-V.

#include "resources/answers.glsl"
#include "resources/records.glsl"

layout(set = 1, binding = 0, std430) buffer Records {
    Actor actor;
    MeshState mesh_state;
    RestCluster neighbourhood;
    PairRecord pair_record;
    Node node;
    JointBox joint_box;
    Cluster cluster;
    OpenEdge open_edge;
    Vertex vertex;
    Influence influence;
    Morph morph;
    Piece piece;
    Probe probe;
    Hit hit;
    Meeting meeting;
} records;

layout(local_size_x = 1) in;

void main() { records.actor.index = actors_row; }
