// Acting on late answers: shots in the past, pushes, and a model's skin.
#include "harness.h"

static OcclideWorldId world;
static OcclideActorId still, mover;

static OcclideProbe shot(double x, double moment) {
    OcclideProbe probe = occlide_default_probe();
    probe.from[0] = probe.to[0] = x;
    probe.from[2] = -9;
    probe.to[2] = 9;
    probe.moment = moment;
    probe.has_moment = true;
    return probe;
}

static OcclideProbeResult result_in(OcclideReportId report, uint32_t probe) {
    OcclideProbeResult result;
    OK(occlide_report_get_probe(report, probe, &result));
    return result;
}

static OcclideReportId next_report(uint64_t frame) {
    OcclideReportId report;
    OK(occlide_world_wait(world, frame));
    OK(occlide_world_poll(world, &report));
    return report;
}

static void shots(void) {
    double seconds;
    OK(occlide_actor_set_history(mover, 0.25));
    OK(occlide_actor_get_history(mover, &seconds));
    CHECK(seconds == 0.25);
    for (int tick = 0; tick <= 20; tick++) {
        OK(occlide_actor_set_position(mover, tick, 0, 0));
        OK(occlide_world_remember(world, tick / 20.0));
    }
    uint64_t frame;
    OK(occlide_world_submit(world, &frame));
    OcclideProbe probes[4] = {shot(18, 0.9), shot(20, 0.9), shot(2, 0.1), shot(0, 0.9)};
    probes[0].user_data = UINT64_MAX;
    OK(occlide_world_cast_sparing(world, probes, 4, &still, 1, NULL));
    CHECK(occlide_world_submit(world, NULL) == OCCLIDE_STATUS_NOT_READY);

    OcclideReportId report;
    OK(occlide_actor_set_position(mover, 30, 0, 0));
    OK(occlide_actor_break_history(mover));
    OK(occlide_world_remember(world, 2));
    const OcclideProbe between[2] = {shot(20, 1.9), shot(0, 1.9)};
    OK(occlide_world_cast_now(world, between, 2, NULL, 0, &report));
    CHECK(result_in(report, 0).hit_count == 1 && result_in(report, 1).hit_count == 1);
    OK(occlide_destroy_report(report));

    OcclideTransform tested;
    report = next_report(frame);
    OK(occlide_report_get_transform(report, mover, &tested));
    CHECK(tested.position[0] == 20);
    OK(occlide_destroy_report(report));

    OcclideHit hit;
    uint64_t data;
    OK(occlide_world_submit(world, &frame));
    report = next_report(frame);
    OK(occlide_report_get_hit(report, 0, 0, &hit, sizeof hit));
    OK(occlide_report_get_probe_user_data(report, 0, &data));
    CHECK(hit.actor.value == mover.value && data == UINT64_MAX);
    CHECK(result_in(report, 1).is_tested && result_in(report, 1).hit_count == 0);
    CHECK(!result_in(report, 2).is_tested);
    CHECK(result_in(report, 3).is_tested && result_in(report, 3).hit_count == 0);
    OK(occlide_destroy_report(report));
}

static void pushes(void) {
    const double up[3] = {0, 1, 0};
    OcclidePusherId pusher;
    OK(occlide_create_pusher(OCCLIDE_AXES_PLANE, up, &pusher));
    OcclideReportId report = {0};
    double x = 1.5, move[3];
    FAILS(occlide_pusher_find_moves(pusher, world, report, &mover, 1, move), OCCLIDE_STATUS_INVALID, "margin");
    OcclideMeasures measures = occlide_default_measures();
    measures.depth = true;
    measures.within = 0.2f;
    OK(occlide_actor_set_measures(mover, &measures));
    for (int frame = 0; frame < 40; frame++) {
        OK(occlide_actor_set_position(mover, x -= 0.025, 0, 0));
        OK(occlide_pusher_find_moves(pusher, world, report, &mover, 1, move));
        OK(occlide_actor_set_position(mover, x += move[0], 0, 0));
        CHECK(x > 1);
        if (report.value) {
            OK(occlide_destroy_report(report));
        }
        OK(occlide_world_test(world, &report));
    }
    NEARLY(x, 1);

    OcclideWorldDef def = occlide_default_world_def();
    OcclideWorldId other;
    OK(occlide_create_world(&def, &other));
    FAILS(occlide_pusher_find_moves(pusher, other, report, NULL, 0, NULL), OCCLIDE_STATUS_INVALID, "another world");
    OK(occlide_destroy_world(other));
    OK(occlide_destroy_report(report));
    OK(occlide_destroy_pusher(pusher));
}

static void skin(void) {
    OcclideModelId model = chest_and_hand();
    OcclideModelInfo info;
    OcclideJointInfo joint;
    OcclideSkinWeight weights[4];
    uint32_t count;
    float positions[16][3];
    OK(occlide_model_get_info(model, &info, sizeof info));
    CHECK(info.joint_count == 2);
    OK(occlide_model_get_skin_weights(model, 8, NULL, 0, &count));
    CHECK(count == 1);
    OK(occlide_model_get_skin_weights(model, 8, weights, 4, &count));
    OK(occlide_model_get_joint(model, weights[0].joint, &joint, sizeof joint));
    CHECK(weights[0].weight == 1 && joint.node == 1 && joint.inverse_bind[15] == 1);
    FAILS(occlide_model_get_skin_weights(model, 16, weights, 4, &count), OCCLIDE_STATUS_INVALID, "no vertex 16");
    OK(occlide_model_get_bind_positions(model, positions[0], 16));
    CHECK(memcmp(positions, cube_corners, sizeof cube_corners) == 0);
    OK(occlide_destroy_model(model));
}

int main(void) {
    OcclideWorldDef def = occlide_default_world_def();
    def.frames_in_flight = 1;
    OK(occlide_create_world(&def, &world));
    OcclideModelId cube = cube_model();
    OK(occlide_create_actor(world, cube, &still));
    OK(occlide_create_actor(world, cube, &mover));
    shots();
    pushes();
    skin();
    OK(occlide_destroy_model(cube));
    OK(occlide_destroy_world(world));
    puts("passed");
}
