// Around a block of the manual that takes a world and its actors for granted.
#include <occlide.h>
#include <stdio.h>

int main(void) {
    OcclideWorldDef def = occlide_default_world_def();
    OcclideWorldId world;
    OcclideModelId knight;
    OcclideActorId hero, rival;
    OcclideReportId report;
    OcclideVerdict verdict;
    if (occlide_create_world(&def, &world) < 0 || occlide_load_model("knight.glb", &knight) < 0 ||
        occlide_create_actor(world, knight, &hero) < 0 || occlide_create_actor(world, knight, &rival) < 0) {
        puts(occlide_last_error());
        return 1;
    }
    // The block goes here.
    return occlide_destroy_world(world) < 0;
}
