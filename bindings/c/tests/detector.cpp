// A detector on a host's device: the host's vertices, the frame's buffers, frames that are given up, and measures.

#include "../examples/vulkan_host.hpp"
#include "harness.h"

static void copy_out(const Frame &frame, const OcclideBufferRange &from, VkDeviceSize to) {
    const VkBufferCopy region = {from.offset, to, from.size};
    vkCmdCopyBuffer(frame.commands, reinterpret_cast<VkBuffer>(from.buffer), frame.scratch.buffer, 1, &region);
}

// Two cubes that overlap by a quarter, a point in one of them, and a hand in its own chest.
static void measures_in_the_host_s_frame(const VulkanHost &host, OcclideModelId cube) {
    OcclideWorldId world;
    OK(occlide_create_detector(&host.handles, &world));
    const OcclideModelId jointed = chest_and_hand();
    const OcclidePartPairId parts = chest_against_hand(jointed);
    OcclideActorId a, b, person;
    OK(occlide_create_actor(world, cube, &a));
    OK(occlide_create_actor(world, cube, &b));
    OK(occlide_create_actor(world, jointed, &person));
    OK(occlide_actor_set_position(b, 0.75, 0.2, 0.2));
    OK(occlide_actor_set_position(person, 0, 10, 0));
    OK(occlide_actor_set_part_pairs(person, &parts, 1));
    sink_hand(person);
    OcclideMeasures measures = occlide_default_measures();
    measures.depth = measures.gradients = measures.buried_surface = true;
    OK(occlide_actor_set_measures(b, &measures));
    OK(occlide_actor_set_measures(person, &measures));
    OcclideSettings settings = occlide_default_settings();
    settings.tolerance = 0.02;
    OK(occlide_world_set_settings(world, &settings));
    const double point[3] = {0.1, -0.3, 0};
    uint32_t set, index;
    OK(occlide_actor_ask_signed_distances(a, point, 1, &set));

    uint64_t number;
    OcclideReportId report;
    host.begin(host.frames[0]);
    OK(occlide_detector_record(world, host.frames[0].commands, nullptr, 0, &number));
    host.submit(host.frames[0]);
    host.wait(host.frames[0]);
    OK(occlide_detector_complete(world, number, &report));

    OcclideOverlap overlap;
    OcclideBuriedSurface buried;
    OcclideSignedDistance inside;
    OcclidePenetration sunk;
    OK(occlide_report_get_overlap(report, 0, &overlap, sizeof overlap));
    NEARLY(overlap.volume, 0.25 * 0.8 * 0.8);
    double growth = 0;
    for (uint32_t vertex = 0; vertex < overlap.vertex_count_b; vertex++) {
        growth += overlap.gradients_b[3 * vertex];
    }
    CHECK(fabs(growth + 0.8 * 0.8) < 0.03);
    OK(occlide_report_get_buried_surface(report, 0, &buried, sizeof buried));
    CHECK(buried.whole_a.count == 0 && buried.cut_a.count > 0 && buried.cut_b.count > 0);
    OK(occlide_report_get_signed_distances(report, set, &inside, 1, sizeof inside));
    NEARLY(inside.distance, -0.2);
    OK(occlide_report_find_part_pair(report, person, 0, &index));
    OK(occlide_report_get_penetration(report, index, &sunk, sizeof sunk));
    NEARLY(sunk.depth, 0.1);
    double step[3];
    FAILS(occlide_actor_find_separation(b, &a, 1, OCCLIDE_AXES_ALL, nullptr, step), OCCLIDE_STATUS_INVALID, "detector");

    OK(occlide_destroy_report(report));
    OK(occlide_destroy_world(world));
    OK(occlide_destroy_part_pair(parts));
    OK(occlide_destroy_model(jointed));
}

int main() {
    const VulkanHost host;
    OcclideWorldId world;
    OcclideActorId drawn, skinned;
    OcclideReportId report;
    OK(occlide_create_detector(&host.handles, &world));
    OK(occlide_detector_set_pipeline_cache(world, 0));
    const OcclideModelId cube = cube_model();
    OK(occlide_create_actor(world, cube, &drawn));
    OK(occlide_create_actor(world, cube, &skinned));
    OK(occlide_actor_set_drawn(drawn, true));
    OK(occlide_actor_set_position(drawn, 0, 0.25, 0));
    OcclideBox box = {{-4, -4, -4}, {4, 4, 4}};
    OK(occlide_actor_set_host_skinned(skinned, &box));
    OK(occlide_actor_get_host_skinned(skinned, &box));
    CHECK(box.min[0] == -4 && box.max[2] == 4);
    FAILS(occlide_world_test(world, &report), OCCLIDE_STATUS_INVALID, "detector");

    // The scratch buffer has the host's vertices, then the verdicts, then the drawn vertices.
    const VkDeviceSize verdicts_at = 1024, drawn_at = 2048;
    const Frame &frame = host.frames[0];
    auto *scratch = static_cast<float *>(frame.scratch.bytes);
    OcclideHostVertices own = occlide_default_host_vertices();
    own.actor = skinned;
    own.positions = {reinterpret_cast<uint64_t>(frame.scratch.buffer), 0, sizeof cube_corners};
    uint64_t number, later, refused;
    uint32_t slot;
    OK(occlide_actor_get_slot(skinned, &slot));

    for (const bool collides : {true, false}) {
        moved_cube(reinterpret_cast<float(*)[3]>(scratch), collides ? 0.5f : 2.0f);
        host.begin(frame);
        FAILS(occlide_detector_record(world, frame.commands, nullptr, 0, &number), OCCLIDE_STATUS_INVALID, "no vertices");
        OK(occlide_detector_record(world, frame.commands, &own, 1, &number));
        OcclideBufferRange verdicts;
        OcclideSkinnedVertices vertices;
        CHECK(occlide_detector_get_vertices(skinned, number, &vertices, sizeof vertices) == OCCLIDE_STATUS_ABSENT);
        OK(occlide_detector_get_vertices(drawn, number, &vertices, sizeof vertices));
        OK(occlide_detector_get_verdicts(world, number, &verdicts));
        copy_out(frame, verdicts, verdicts_at);
        copy_out(frame, vertices.positions, drawn_at);
        host.submit(frame);

        // A second frame fills the ring, and is never submitted.
        host.begin(host.frames[1]);
        OK(occlide_detector_record(world, host.frames[1].commands, &own, 1, &later));
        CHECK(occlide_detector_record(world, host.frames[1].commands, &own, 1, &refused) == OCCLIDE_STATUS_NOT_READY);
        must(vkResetCommandBuffer(host.frames[1].commands, 0));
        OK(occlide_detector_discard(world, later));
        FAILS(occlide_detector_discard(world, later), OCCLIDE_STATUS_INVALID, "handed back");

        host.wait(frame);
        OK(occlide_detector_complete(world, number, &report));
        CHECK((verdict_in(report, drawn, skinned) == OCCLIDE_VERDICT_COLLIDING) == collides);
        CHECK((static_cast<uint32_t *>(frame.scratch.bytes)[verdicts_at / 4 + slot] != 0) == collides);
        CHECK(vertices.count == 8 && vertices.origin[1] == 0.25);
        NEARLY(scratch[(drawn_at + 7 * vertices.stride) / 4 + 1], 0.5);
        FAILS(occlide_detector_complete(world, number, &report), OCCLIDE_STATUS_INVALID, "handed back");
    }
    OK(occlide_destroy_world(world));
    measures_in_the_host_s_frame(host, cube);
    OK(occlide_destroy_model(cube));
    puts("passed");
}
