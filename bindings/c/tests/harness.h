// What the tests in C and C++ share: their checks, and models of cubes.
#pragma once

#include <math.h>
#include <occlide.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == OCCLIDE_STATUS_OK)
#define NEARLY(number, wanted) CHECK(fabs((number) - (wanted)) < 2e-3)
// The message must hold these words.
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(occlide_last_error(), (words)))

static inline void check(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nthe last error was: %s\n", file, line, text, occlide_last_error());
        _Exit(1);
    }
}

// One unit across, around the origin.
static const float cube_corners[8][3] = {{-.5f, -.5f, -.5f}, {.5f, -.5f, -.5f}, {-.5f, .5f, -.5f}, {.5f, .5f, -.5f},
                                         {-.5f, -.5f, .5f},  {.5f, -.5f, .5f},  {-.5f, .5f, .5f},  {.5f, .5f, .5f}};
static const uint32_t cube_indices[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                          2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};

static inline OcclideMeshDef cube_mesh(void) {
    OcclideMeshDef mesh = occlide_default_mesh_def();
    mesh.positions.first = cube_corners;
    mesh.vertex_count = 8;
    mesh.indices = cube_indices;
    mesh.triangle_count = 12;
    return mesh;
}

static inline OcclideStatus model_of(const OcclideMeshDef *mesh, OcclideModelId *model) {
    OcclideModelDef def = occlide_default_model_def();
    def.name = "cube";
    def.meshes = mesh;
    def.mesh_count = 1;
    return occlide_create_model(&def, model);
}

static inline OcclideModelId cube_model(void) {
    OcclideMeshDef mesh = cube_mesh();
    OcclideModelId model;
    OK(model_of(&mesh, &model));
    return model;
}

static inline void moved_cube(float corners[8][3], float x) {
    memcpy(corners, cube_corners, sizeof cube_corners);
    for (int corner = 0; corner < 8; corner++) {
        corners[corner][0] += x;
    }
}

// The cube, and on a second node one of half its size that rests at x = 2.
static inline OcclideModelId chest_and_hand(void) {
    OcclideTransform rest = occlide_identity_transform();
    rest.position[0] = 2;
    rest.scale[0] = rest.scale[1] = rest.scale[2] = 0.5f;
    OcclideNodeDef nodes[2] = {occlide_default_node_def(), occlide_default_node_def()};
    nodes[0].name = "chest";
    nodes[1].name = "hand";
    nodes[1].rest = &rest;
    OcclideMeshDef meshes[2] = {cube_mesh(), cube_mesh()};
    meshes[1].node = 1;
    OcclideModelDef def = occlide_default_model_def();
    def.nodes = nodes;
    def.meshes = meshes;
    def.node_count = def.mesh_count = 2;
    OcclideModelId model;
    OK(occlide_create_model(&def, &model));
    return model;
}

static inline OcclidePartDef part_of(const uint32_t *indices, uint32_t count) {
    OcclidePartDef part = occlide_default_part_def();
    part.indices = indices;
    part.index_count = count;
    return part;
}

static inline OcclidePartPairId chest_against_hand(OcclideModelId model) {
    const uint32_t nodes[2] = {0, 1};
    const OcclidePartDef chest = part_of(&nodes[0], 1), hand = part_of(&nodes[1], 1);
    OcclidePartPairId parts;
    OK(occlide_create_part_pair(model, &chest, &hand, &parts));
    return parts;
}

// The hand ends 0.1 deep in the chest's face at x = 0.5.
static inline void sink_hand(OcclideActorId actor) {
    OcclideTransform locals[2];
    OK(occlide_actor_get_local_pose(actor, locals, 2));
    locals[1].position[0] = 0.65;
    locals[1].position[1] = 0.1;
    OK(occlide_actor_set_local_pose(actor, locals, 2));
}

static inline OcclideVerdict verdict_in(OcclideReportId report, OcclideActorId a, OcclideActorId b) {
    OcclideVerdict verdict;
    OK(occlide_report_get_verdict(report, a, b, &verdict));
    OK(occlide_destroy_report(report));
    return verdict;
}
