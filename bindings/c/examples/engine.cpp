// An engine with its own Vulkan device and frame loop, and a detector that records into it. It plays
// two seconds of the duel, and prints the frames in which the two touch and part.
//
//     engine ASSETS

#include "vulkan_host.hpp"

#include <optional>
#include <string>

constexpr uint64_t frame_count = 60;
constexpr double frame_rate = 30;

struct Duellist {
    OcclideActorId actor;
    uint32_t clip;
};

static Duellist add_duellist(OcclideWorldId world, const std::string &path, float side) {
    Duellist added;
    OcclideModelId model;
    must(occlide_load_model(path.c_str(), &model));
    must(occlide_model_find_clip(model, "Duel", &added.clip));
    must(occlide_create_actor(world, model, &added.actor));
    must(occlide_destroy_model(model));
    OcclideTransform facing_the_middle = occlide_identity_transform();
    facing_the_middle.position[0] = side;
    facing_the_middle.rotation[1] = -side;
    must(occlide_actor_set_transform(added.actor, &facing_the_middle));
    return added;
}

// Waits for a frame, as the engine would without a detector, and hands its number back.
static void finish(const VulkanHost &host, const Frame &frame, OcclideWorldId world, uint64_t number) {
    host.wait(frame);
    OcclideReportId report;
    OcclideReportInfo info;
    must(occlide_detector_complete(world, number, &report));
    must(occlide_report_get_info(report, &info, sizeof info));
    for (uint32_t index = 0; index < info.event_count; index++) {
        OcclideEvent event;
        must(occlide_report_get_event(report, index, &event, sizeof event));
        std::printf("frame %d: they %s\n", static_cast<int>(info.frame), event.began ? "touch" : "part");
    }
    must(occlide_destroy_report(report));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: engine ASSETS\n");
        return 2;
    }
    must(OCCLIDE_CHECK_VERSION());
    const VulkanHost host;
    OcclideWorldId world;
    must(occlide_create_detector(&host.handles, &world));
    const std::string assets = argv[1];
    const Duellist duellists[] = {add_duellist(world, assets + "/knight.glb", -1),
                                  add_duellist(world, assets + "/dragon.glb", 1)};

    std::optional<uint64_t> in_flight[VulkanHost::frames_in_flight];
    for (uint64_t tick = 0; tick < frame_count + VulkanHost::frames_in_flight; tick++) {
        const Frame &frame = host.frames[tick % VulkanHost::frames_in_flight];
        std::optional<uint64_t> &number = in_flight[tick % VulkanHost::frames_in_flight];
        if (number) {
            finish(host, frame, world, *number);
        }
        if (tick >= frame_count) {
            continue;
        }
        for (const Duellist &one : duellists) {
            must(occlide_actor_play(one.actor, one.clip, static_cast<double>(tick) / frame_rate));
        }
        host.begin(frame);
        must(occlide_detector_record(world, frame.commands, nullptr, 0, &number.emplace()));
        // The engine would draw here, with occlide_detector_get_vertices and occlide_detector_get_verdicts.
        host.submit(frame);
    }
    // Every frame has run, so the detector may go, and then the device.
    must(occlide_destroy_world(world));
}
