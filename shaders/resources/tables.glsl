// The buffers and push constants that every pass shares. `src/detect/resources/tables.rs` binds them.
//
// A row is 16 bytes and a word is 4. Records refer to each other by row or word, never by address.

#ifndef TABLES_GLSL
#define TABLES_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "resources/constants.glsl"
#include "resources/list.glsl"

// Writing from a vertex shader is an optional feature, so one defines this as `readonly`.
#ifndef WRITABLE
#define WRITABLE
#endif

// Every model, as `src/detect/resources/packing.rs` packs it.
layout(binding = 0, std430) readonly buffer Geometry { uvec4 geometry[]; };
// The lists that the passes fill, and then what the CPU wrote for this frame.
layout(binding = 1, std430) WRITABLE buffer Frame { uvec4 frame[]; };
// Two rows for each BVH node of each actor: see `load_box`. Its rims follow: see `bvh/rims.glsl`.
layout(binding = 2, std430) WRITABLE buffer Boxes { uvec4 boxes[]; };
// The skinned vertices of the clusters that may touch something, each with a bit for each of its
// triangles in that cluster.
layout(binding = 3, std430) WRITABLE buffer ClusterVertices { uvec4 cluster_vertices[]; };
// The vertices of the actors that are skinned whole, in the order of their models.
layout(binding = 4, std430) WRITABLE buffer Positions { vec4 positions[]; };
layout(binding = 5, std430) WRITABLE buffer Normals { vec4 normals[]; };
// Counters, flags and indirect commands. They start each frame at zero.
layout(binding = 6, std430) WRITABLE buffer State { uint state[]; };
// The frame's own buffer in the CPU's memory. Lists of answers go straight into it.
layout(binding = 7, std430) WRITABLE buffer Readback { uvec4 readback[]; };

// The first four again as texel buffers, for the devices that gain by it. They reach past a small
// maxStorageBufferRange, and lavapipe reads them for eight lanes at once instead of lane by lane.
layout(constant_id = 0) const bool READS_TEXELS = false;
layout(binding = 8) uniform usamplerBuffer geometry_texels;
layout(binding = 9) uniform usamplerBuffer frame_texels;
layout(binding = 10) uniform usamplerBuffer box_texels;
layout(binding = 11) uniform usamplerBuffer cluster_vertex_texels;

// Some kernels have variants, which `src/detect/resources/kernels.rs` lists.
layout(constant_id = 2) const uint VARIANT = 0u;

#define READ_ROW(table, texels, row) (READS_TEXELS ? texelFetch(texels, int(row)) : table[row])
uvec4 geometry_row(uint row) { return READ_ROW(geometry, geometry_texels, row); }
uvec4 frame_row(uint row) { return READ_ROW(frame, frame_texels, row); }
uvec4 box_row(uint row) { return READ_ROW(boxes, box_texels, row); }
uvec4 cluster_vertex_row(uint row) { return READ_ROW(cluster_vertices, cluster_vertex_texels, row); }

// Word `index` of an array that starts at a row.
uint geometry_word(uint row, uint index) { return geometry_row(row + index / 4u)[index % 4u]; }
uint frame_word(uint row, uint index) { return frame_row(row + index / 4u)[index % 4u]; }

vec3 xyz(uvec4 row) { return uintBitsToFloat(row.xyz); }
uvec4 row_of(vec3 xyz, uint w) { return uvec4(floatBitsToUint(xyz), w); }

// An affine transform as its three rows, so that `vec4(point, 1.0) * matrix` applies it.
mat3x4 frame_matrix(uint row) {
    return mat3x4(
        uintBitsToFloat(frame_row(row)),
        uintBitsToFloat(frame_row(row + 1u)),
        uintBitsToFloat(frame_row(row + 2u)));
}

layout(push_constant, std430) uniform Push {
    // What this pass reads, what it writes, and where it asks for nodes to be expanded.
    List source;
    List target;
    List requests;

    uint actors_row;
    uint pairs_row;
    // One word for each pair, each probe that nears an actor, and each set of points.
    uint flags_word;
    // One word for each box. That of a first child has a bit for each sibling whose expansion has been requested.
    uint claims_word;
    uint vertex_count_word;
    uint vertex_capacity;
    // In a descent of one BVH, this step arrives at the clusters.
    uint is_last_step;

    // A pass that takes arguments defines this as the name of their struct, before its includes.
#ifdef ARGUMENTS
    ARGUMENTS arguments;
#endif
};

#endif
