// Each mistake of a caller's is a status with a message.

#include "harness.h"

static void versions(void) {
    const uint32_t major = OCCLIDE_VERSION_MAJOR, minor = OCCLIDE_VERSION_MINOR;
    char start[32];
    snprintf(start, sizeof start, "%u.%u.", major, minor);
    CHECK(strncmp(occlide_version(), start, strlen(start)) == 0);
    OK(occlide_check_version(major, 0));
    FAILS(occlide_check_version(major, minor + 1), OCCLIDE_STATUS_WRONG_VERSION, occlide_version());
    FAILS(occlide_check_version(major + 1, 0), OCCLIDE_STATUS_WRONG_VERSION, occlide_version());
}

static void sizes(OcclideWorldId world, OcclideModelId model) {
    OcclideSettings settings = occlide_default_settings();
    const uint32_t wrong[] = {0, offsetof(OcclideSettings, camera_aspect), sizeof settings - 1, sizeof settings + 8};
    for (size_t index = 0; index < sizeof wrong / sizeof *wrong; index++) {
        settings.size = wrong[index];
        FAILS(occlide_world_set_settings(world, &settings), OCCLIDE_STATUS_WRONG_SIZE, "OcclideSettings");
        FAILS(occlide_world_get_settings(world, &settings, wrong[index]), OCCLIDE_STATUS_WRONG_SIZE, "OcclideSettings");
    }
    OcclideProbe probes[2] = {occlide_default_probe(), {0}};
    FAILS(occlide_world_cast(world, probes, 2, NULL), OCCLIDE_STATUS_WRONG_SIZE, "probes[1]");
    uint32_t indices[3];
    FAILS(occlide_model_get_triangles(model, indices, 1), OCCLIDE_STATUS_INVALID, "room for 1");
    FAILS(occlide_write_defaults("OcclidePair", &settings, sizeof settings), OCCLIDE_STATUS_INVALID, "OcclidePair");
}

static void values(OcclideWorldId world, OcclideModelId model, OcclideActorId actor) {
    OcclideModelId unmade = {123};
    uint32_t index;
    FAILS(occlide_load_model("no such.glb", &unmade), OCCLIDE_STATUS_BAD_FILE, "no such.glb");
    FAILS(occlide_model_with_clips(model, "no such.fbx", NULL, &unmade), OCCLIDE_STATUS_BAD_FILE, "no such.fbx");
    FAILS(occlide_load_model("\xff.glb", &unmade), OCCLIDE_STATUS_INVALID, "path is not UTF-8");
    OcclideMeshDef mesh = cube_mesh();
    mesh.vertex_count = 7;
    FAILS(model_of(&mesh, &unmade), OCCLIDE_STATUS_INVALID, "7");
    mesh.positions.stride = SIZE_MAX / 2;
    FAILS(model_of(&mesh, &unmade), OCCLIDE_STATUS_INVALID, "positions");
    mesh.positions.first = NULL;
    FAILS(model_of(&mesh, &unmade), OCCLIDE_STATUS_NULL_POINTER, "positions");
    CHECK(unmade.value == 123);

    FAILS(occlide_model_find_clip(model, "Waltz", &index), OCCLIDE_STATUS_UNKNOWN_CLIP, "Waltz");
    FAILS(occlide_actor_set_position(actor, NAN, 0, 0), OCCLIDE_STATUS_INVALID, "not finite");
    FAILS(occlide_actor_set_hidden(actor, OCCLIDE_NONE, true), OCCLIDE_STATUS_INVALID, "no mesh");
    FAILS(occlide_actor_set_vertices(actor, cube_corners[0], 7), OCCLIDE_STATUS_INVALID, "7 vertices");
    FAILS(occlide_world_wait(world, 5), OCCLIDE_STATUS_INVALID, "frame 5");
    FAILS(occlide_detector_discard(world, 0), OCCLIDE_STATUS_INVALID, "no detector");
    OcclideSettings settings = occlide_default_settings();
    settings.method = 3;
    FAILS(occlide_world_set_settings(world, &settings), OCCLIDE_STATUS_INVALID, "method 3");

    OcclideWorldId other;
    OcclideWorldDef def = occlide_default_world_def();
    def.frames_in_flight = 1000;
    FAILS(occlide_create_world(&def, &other), OCCLIDE_STATUS_LIMIT, "frames in flight");
    def.device = "an abacus";
    FAILS(occlide_create_world(&def, &other), OCCLIDE_STATUS_NO_DEVICE, "an abacus");
    OcclideDetectorDef empty = occlide_default_detector_def();
    FAILS(occlide_create_detector(&empty, &other), OCCLIDE_STATUS_NULL_POINTER, "get_instance_proc_addr");
}

// It is written from the header by test_c.py, and calls every function with nulls, and with stale ids.
#include "every_function.h"

int main(void) {
    versions();
    CHECK(strstr(occlide_glsl_header(), "occlide_is_colliding"));
    OcclideWorldDef def = occlide_default_world_def();
    OcclideWorldId world;
    OcclideActorId actor, gone, heir;
    OcclideReportId report;
    OcclideModelId model = cube_model();
    OK(occlide_create_world(&def, &world));
    OK(occlide_create_actor(world, model, &actor));
    sizes(world, model);
    values(world, model, actor);

    // The next actor takes the slot, but not the id.
    OK(occlide_create_actor(world, model, &gone));
    OK(occlide_destroy_actor(gone));
    OK(occlide_create_actor(world, model, &heir));
    FAILS(occlide_actor_rest(gone), OCCLIDE_STATUS_STALE_ID, "stale actor");
    OK(occlide_world_test(world, &report));
    OcclidePair pair;
    FAILS(occlide_report_get_pair(report, 1, &pair, sizeof pair), OCCLIDE_STATUS_INVALID, "no pair 1");
    FAILS(occlide_destroy_world((OcclideWorldId){report.value}), OCCLIDE_STATUS_STALE_ID, "stale world");

    OcclideModelId jointed = chest_and_hand();
    OcclidePartPairId parts = chest_against_hand(jointed);
    OK(occlide_destroy_model(jointed));
    OcclidePusherId pusher;
    OK(occlide_create_pusher(OCCLIDE_AXES_ALL, NULL, &pusher));
    call_with_nulls(world, model, actor, report, parts, pusher);
    OK(occlide_destroy_pusher(pusher));
    OK(occlide_destroy_part_pair(parts));
    OK(occlide_destroy_world(world));
    OK(occlide_report_get_pair(report, 0, &pair, sizeof pair));
    OK(occlide_destroy_report(report));
    OK(occlide_destroy_model(model));
    call_with_stale_ids(world, model, actor, report, parts, pusher);
    puts("passed");
}
