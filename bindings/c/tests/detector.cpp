// A detector on a host's device: the host's vertices, the frame's buffers, and frames that are given up.

#include "../examples/vulkan_host.hpp"
#include "harness.h"

static void copy_out(const Frame &frame, const OcclideBufferRange &from, VkDeviceSize to) {
    const VkBufferCopy region = {from.offset, to, from.size};
    vkCmdCopyBuffer(frame.commands, reinterpret_cast<VkBuffer>(from.buffer), frame.scratch.buffer, 1, &region);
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
    OK(occlide_destroy_model(cube));
    puts("passed");
}
