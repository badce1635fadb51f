// Poses the duel at one moment, and prints what `occlide check --depth --within 1` finds there.
//
//     duel ASSETS SECONDS

#include <occlide.h>
#include <stdio.h>
#include <stdlib.h>

// A game would carry on: a failed call has changed nothing.
static OcclideStatus must(OcclideStatus status) {
    if (status < 0) {
        fprintf(stderr, "%s\n", occlide_last_error());
        exit(2);
    }
    return status;
}

static void add_duellist(OcclideWorldId world, const char *assets, const char *name, float side, double seconds) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.glb", assets, name);
    OcclideModelId model;
    OcclideActorId actor;
    uint32_t clip;
    must(occlide_load_model(path, &model));
    must(occlide_model_find_clip(model, "Duel", &clip));
    must(occlide_create_actor(world, model, &actor));
    must(occlide_destroy_model(model));

    OcclideTransform facing_the_middle = occlide_identity_transform();
    facing_the_middle.position[0] = side;
    facing_the_middle.rotation[1] = -side;
    must(occlide_actor_set_transform(actor, &facing_the_middle));
    must(occlide_actor_play(actor, clip, seconds));

    OcclideMeasures measures = occlide_default_measures();
    measures.within = 1.0f;
    measures.depth = true;
    must(occlide_actor_set_measures(actor, &measures));
}

static void print_pair(OcclideReportId report, uint32_t index) {
    OcclidePair pair;
    must(occlide_report_get_pair(report, index, &pair, sizeof pair));
    for (uint32_t each = 0; each < pair.contact_count; each++) {
        OcclideContact contact;
        must(occlide_report_get_contact(report, index, each, &contact, sizeof contact));
        printf("contact %s %s\n", contact.on_a.bone, contact.on_b.bone);
    }
    OcclidePenetration overlap;
    if (must(occlide_report_get_penetration(report, index, &overlap, sizeof overlap)) == OCCLIDE_STATUS_OK) {
        printf("depth %.4f\n", overlap.depth);
    }
    OcclideNear gap;
    if (must(occlide_report_get_near(report, index, &gap, sizeof gap)) == OCCLIDE_STATUS_OK) {
        printf("distance %.4f\n", gap.distance);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: duel ASSETS SECONDS\n");
        return 2;
    }
    must(OCCLIDE_CHECK_VERSION());
    OcclideWorldDef def = occlide_default_world_def();
    OcclideWorldId world;
    must(occlide_create_world(&def, &world));
    add_duellist(world, argv[1], "knight", -1.0f, atof(argv[2]));
    add_duellist(world, argv[1], "dragon", 1.0f, atof(argv[2]));

    // This waits. A game calls occlide_world_submit and occlide_world_poll once a frame.
    OcclideReportId report;
    OcclideReportInfo info;
    must(occlide_world_test(world, &report));
    must(occlide_report_get_info(report, &info, sizeof info));
    for (uint32_t pair = 0; pair < info.pair_count; pair++) {
        print_pair(report, pair);
    }
    must(occlide_destroy_report(report));
    must(occlide_destroy_world(world));
    return 0;
}
