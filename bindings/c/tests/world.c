// A world, on cubes whose answers are known.

#include "harness.h"

static OcclideWorldId world;
static OcclideModelId cube;
static OcclideActorId still, mover;

static OcclideReportId tested(void) {
    OcclideReportId report;
    OK(occlide_world_test(world, &report));
    return report;
}

static bool collide(void) { return verdict_in(tested(), still, mover) == OCCLIDE_VERDICT_COLLIDING; }

static void contacts_events_and_the_ring(void) {
    OK(occlide_actor_set_user_data(mover, 77));
    OK(occlide_actor_set_position(mover, 0.75, 0.1, 0.1));
    uint64_t first, last;
    OcclideReportId reports[2], none;
    CHECK(occlide_world_poll(world, &none) == OCCLIDE_STATUS_NOT_READY);
    OK(occlide_world_submit(world, &first));
    OK(occlide_actor_set_position(mover, 3, 0, 0));
    OK(occlide_world_submit(world, &last));
    CHECK(occlide_world_submit(world, NULL) == OCCLIDE_STATUS_NOT_READY);
    OK(occlide_world_wait(world, last));

    for (int frame = 0; frame < 2; frame++) {
        OcclideReportInfo info;
        OcclideEvent event;
        uint64_t data;
        OK(occlide_world_poll(world, &reports[frame]));
        OK(occlide_report_get_info(reports[frame], &info, sizeof info));
        CHECK(info.frame == first + frame && info.is_complete && info.event_count == 1);
        OK(occlide_report_get_event(reports[frame], 0, &event, sizeof event));
        CHECK(event.began == (frame == 0) && event.pair == (frame == 0 ? 0 : OCCLIDE_NONE));
        CHECK(event.a.value == still.value && event.b.value == mover.value);
        OK(occlide_report_get_user_data(reports[frame], event.b, &data));
        CHECK(data == 77);
    }
    uint32_t index;
    OcclidePair pair;
    OcclideContact contact;
    OK(occlide_report_find_pair(reports[0], mover, still, &index));
    OK(occlide_report_get_pair(reports[0], index, &pair, sizeof pair));
    CHECK(pair.verdict == OCCLIDE_VERDICT_COLLIDING && pair.contact_count == 1 && pair.contained.value == 0);
    OK(occlide_report_get_contact(reports[0], index, 0, &contact, sizeof contact));
    CHECK(strcmp(contact.on_b.bone, "cube") == 0);
    NEARLY(contact.on_b.in_bone[0] + 0.75, contact.point[0]);
    CHECK(occlide_report_find_pair(reports[1], mover, still, &index) == OCCLIDE_STATUS_ABSENT);
    OK(occlide_destroy_report(reports[0]));
    OK(occlide_destroy_report(reports[1]));
}

static void depth_distance_and_impact(void) {
    OcclideMeasures measures = occlide_default_measures(), kept;
    measures.within = 2;
    measures.depth = true;
    OK(occlide_actor_set_measures(mover, &measures));
    OK(occlide_actor_get_measures(mover, &kept, sizeof kept));
    CHECK(kept.size == sizeof kept && kept.within == 2 && kept.depth && kept.mask == UINT64_MAX);

    OcclidePenetration overlap;
    OcclideNear gap;
    OK(occlide_actor_set_position(mover, 0.9, 0.05, 0.05));
    OcclideReportId report = tested();
    OK(occlide_report_get_penetration(report, 0, &overlap, sizeof overlap));
    CHECK(fabs(overlap.depth - 0.1) < 0.006 && overlap.push[0] > 0.9);
    CHECK(occlide_report_get_near(report, 0, &gap, sizeof gap) == OCCLIDE_STATUS_ABSENT);
    OK(occlide_destroy_report(report));

    OK(occlide_actor_set_position(mover, 2.5, 0, 0));
    OK(occlide_report_get_near(report = tested(), 0, &gap, sizeof gap));
    NEARLY(gap.distance, 1.5);
    NEARLY(gap.point_b[0], 2.0);
    OK(occlide_destroy_report(report));

    OcclideImpact impact;
    bool moving;
    double halfway[16];
    OK(occlide_actor_start_motion(mover));
    OK(occlide_actor_set_position(mover, -2.5, 0, 0));
    OK(occlide_actor_get_node_transform(mover, 0, 0.25, halfway));
    NEARLY(halfway[12], 1.25);
    OK(occlide_report_get_impact(report = tested(), 0, &impact, sizeof impact));
    NEARLY(impact.fraction, 0.3);
    OK(occlide_destroy_report(report));
    OK(occlide_actor_stop_motion(mover));
    OK(occlide_actor_is_moving(mover, &moving));
    CHECK(!moving && !collide());
}

static void probes(void) {
    OK(occlide_actor_set_position(mover, 3, 0, 0));
    OcclideProbe cast[3] = {occlide_default_probe(), occlide_default_probe(), occlide_default_probe()};
    for (int index = 0; index < 3; index++) {
        cast[index].from[0] = 10;
        cast[index].to[0] = -10;
    }
    cast[0].radius = 0.25f;
    cast[1].passes_through = true;
    cast[2].mask = 2;
    uint32_t first;
    OK(occlide_world_cast(world, cast, 1, NULL));
    OK(occlide_world_clear_probes(world));
    OK(occlide_world_cast(world, cast, 3, &first));
    OcclideReportId report = tested();
    const uint32_t counts[3] = {1, 2, 0};
    for (uint32_t index = 0; index < 3; index++) {
        OcclideProbeResult result;
        OK(occlide_report_get_probe(report, first + index, &result));
        CHECK(result.is_tested && result.hit_count == counts[index]);
    }
    OcclideHit hit;
    OK(occlide_report_get_hit(report, 0, 0, &hit, sizeof hit));
    CHECK(hit.actor.value == mover.value && hit.actor.world.value == world.value);
    NEARLY(hit.distance, 6.25);
    OK(occlide_report_get_hit(report, 1, 1, &hit, sizeof hit));
    NEARLY(hit.point[0], 0.5);
    OK(occlide_destroy_report(report));
}

static void what_keeps_actors_from_colliding(void) {
    bool is;
    OcclideTransform small = occlide_identity_transform(), kept;
    small.scale[0] = small.scale[1] = small.scale[2] = 0.25f;
    OK(occlide_actor_set_transform(mover, &small));
    OK(occlide_actor_get_transform(mover, &kept));
    CHECK(kept.scale[2] == 0.25f && collide());

    OK(occlide_actor_set_surface_only(still, true));
    OK(occlide_actor_is_surface_only(still, &is));
    CHECK(is && !collide());
    OK(occlide_actor_set_surface_only(still, false));
    OK(occlide_actor_set_hidden(mover, 0, true));
    OK(occlide_actor_is_hidden(mover, 0, &is));
    CHECK(is && !collide());
    OK(occlide_actor_set_hidden(mover, 0, false));
    OK(occlide_actor_set_ignored(mover, still, true));
    OK(occlide_actor_is_ignored(still, mover, &is));
    CHECK(is && !collide());
    OK(occlide_actor_set_ignored(mover, still, false));

    OcclideActorId carrier;
    uint32_t node;
    OK(occlide_actor_attach(mover, still, 0));
    OK(occlide_actor_get_carrier(mover, &carrier, &node));
    CHECK(carrier.value == still.value && node == 0 && !collide());
    OK(occlide_actor_detach(mover));
    CHECK(occlide_actor_get_carrier(mover, &carrier, &node) == OCCLIDE_STATUS_ABSENT && collide());

    OcclideLayers layers = {2, 6};
    OK(occlide_actor_set_layers(mover, layers));
    OK(occlide_actor_get_layers(mover, &layers));
    CHECK(layers.layers == 2 && layers.mask == 6 && !collide());
}

static void the_depth_methods(void) {
    OcclideSettings settings = occlide_default_settings(), kept;
    CHECK(settings.method == OCCLIDE_METHOD_EXACT && settings.contacts);
    settings.method = OCCLIDE_METHOD_BASIC;
    settings.views = OCCLIDE_VIEWS_Z;
    settings.resolution = 32;
    settings.timestamps = true;
    OK(occlide_world_set_settings(world, &settings));
    OK(occlide_world_get_settings(world, &kept, sizeof kept));
    CHECK(kept.method == settings.method && kept.views == settings.views && kept.resolution == 32);
    OK(occlide_actor_set_position(mover, 0.5, 0.1, 0.1));
    OcclideReportId report = tested();
    OcclidePair pair;
    OcclideQueryCounts counts;
    OcclideStageTime stage;
    OK(occlide_report_get_pair(report, 0, &pair, sizeof pair));
    OK(occlide_report_get_queries(report, 0, 0, &counts));
    CHECK(pair.view_count == 1 && pair.contact_count == 0 && counts.a_to_b > 0 && counts.b_to_a > 0);
    OK(occlide_report_get_stage(report, 0, &stage, sizeof stage));
    CHECK(strcmp(stage.name, "upload") == 0);
    OK(occlide_destroy_report(report));
    settings = occlide_default_settings();
    OK(occlide_world_set_settings(world, &settings));
}

// A cube that follows the second of two nodes, read from interleaved vertices, with a clip and a morph target.
static OcclideModelId rigged_model(void) {
    struct Vertex {
        float position[3], weights[4], shift[3];
        uint16_t nodes[4];
    } vertices[8] = {0};
    for (int corner = 0; corner < 8; corner++) {
        memcpy(vertices[corner].position, cube_corners[corner], sizeof cube_corners[0]);
        vertices[corner].nodes[0] = 1;
        vertices[corner].weights[0] = 1;
        vertices[corner].shift[0] = -3;
    }
    const OcclideWeightSet set = {{vertices[0].nodes, sizeof *vertices}, {vertices[0].weights, sizeof *vertices}};
    const OcclideAttribute target = {vertices[0].shift, sizeof *vertices};
    OcclideMeshDef mesh = cube_mesh();
    mesh.positions = (OcclideAttribute){vertices[0].position, sizeof *vertices};
    mesh.weight_sets = &set;
    mesh.morph_targets = &target;
    mesh.weight_set_count = mesh.morph_target_count = 1;

    OcclideTransform rest = occlide_identity_transform();
    rest.position[0] = 3;
    OcclideNodeDef nodes[2] = {occlide_default_node_def(), occlide_default_node_def()};
    nodes[1].name = "hand";
    nodes[1].parent = 0;
    nodes[1].rest = &rest;
    const float times[2] = {0, 2}, places[6] = {3, 0, 0, 0, 0, 0};
    OcclideKeys keys = occlide_default_keys();
    keys.node = 1;
    keys.times = times;
    keys.time_count = 2;
    keys.values = places;
    keys.float_count = 6;
    OcclideClipDef clip = occlide_default_clip_def();
    clip.name = "reach";
    clip.keys = &keys;
    clip.keys_count = 1;

    OcclideModelDef def = occlide_default_model_def();
    def.nodes = nodes;
    def.node_count = 2;
    def.meshes = &mesh;
    def.clips = &clip;
    def.mesh_count = def.clip_count = 1;
    OcclideModelId model;
    OK(occlide_create_model(&def, &model));
    return model;
}

static void a_model_tells_what_it_holds(void) {
    OcclideModelId model = rigged_model();
    OcclideModelInfo info;
    OcclideNodeInfo node;
    OcclideMeshInfo mesh;
    OcclideClipInfo clip;
    uint32_t index, indices[36];
    OK(occlide_model_get_info(model, &info, sizeof info));
    CHECK(info.node_count == 2 && info.vertex_count == 8 && info.triangle_count == 12 && info.clip_count == 1);
    OK(occlide_model_find_node(model, "hand", &index));
    OK(occlide_model_get_node(model, index, &node, sizeof node));
    OK(occlide_model_get_mesh(model, 0, &mesh, sizeof mesh));
    OK(occlide_model_get_clip(model, 0, &clip, sizeof clip));
    CHECK(node.index == 1 && node.parent == 0 && mesh.vertex_count == 8 && clip.duration == 2);
    CHECK(!strcmp(node.name, "hand") && !strcmp(mesh.name, "node 0") && !strcmp(clip.name, "reach"));
    CHECK(occlide_model_find_node(model, "foot", &index) == OCCLIDE_STATUS_ABSENT);
    OK(occlide_model_get_triangles(model, indices, 12));
    CHECK(memcmp(indices, cube_indices, sizeof indices) == 0);
    OK(occlide_destroy_model(model));
}

static double middle(void) {
    OcclideBox box;
    OK(occlide_actor_get_bounds(mover, &box));
    return (box.min[0] + box.max[0]) / 2;
}

static void every_way_to_pose(void) {
    OcclideModelId model = rigged_model();
    OK(occlide_destroy_actor(mover));
    OK(occlide_create_actor(world, model, &mover));
    NEARLY(middle(), 3);
    OK(occlide_actor_play(mover, 0, 3));
    CHECK(collide());
    uint32_t clip, count;
    double seconds, placed[2][16];
    OK(occlide_actor_play_looped(mover, 0, 3));
    OK(occlide_actor_get_playing(mover, &clip, &seconds));
    CHECK(clip == 0 && seconds == 1 && !collide());
    OcclideTrack tracks[2] = {occlide_default_track(), occlide_default_track()};
    tracks[1].seconds = 2;
    tracks[1].weight = 2;
    OK(occlide_actor_blend(mover, tracks, 2));
    NEARLY(middle(), 1);

    float joints[2][16], weight = 1, corners[8][3];
    OK(occlide_actor_get_joints(mover, joints[0], 2));
    joints[1][12] += 4;
    OK(occlide_actor_set_joints(mover, joints[0], 2));
    OcclideTransform locals[2];
    OK(occlide_actor_get_local_pose(mover, locals, 2));
    locals[0].position[0] = 2;
    OK(occlide_actor_set_local_pose(mover, locals, 2));
    OK(occlide_actor_get_node_transforms(mover, placed[0], 2));
    NEARLY(placed[1][12], 7);

    OK(occlide_actor_rest(mover));
    OK(occlide_actor_get_morph_target_count(mover, 0, &count));
    OK(occlide_actor_set_morph_weights(mover, 0, &weight, count));
    weight = 0;
    OK(occlide_actor_get_morph_weights(mover, 0, &weight, count));
    CHECK(weight == 1 && collide());
    moved_cube(corners, 1.25f);
    OK(occlide_actor_set_vertices(mover, corners[0], 8));
    CHECK(!collide());
    double skinned[8][3];
    OK(occlide_actor_read_vertices(mover, skinned[0], 8));
    NEARLY(skinned[7][0], 1.75);
    OK(occlide_actor_set_host_skinned(mover, NULL));
    CHECK(collide());

    const char *name;
    OK(occlide_actor_get_name(mover, &name));
    OK(occlide_actor_set_name(mover, "rival"));
    OK(occlide_actor_get_name(mover, &name));
    CHECK(strcmp(name, "rival") == 0);
    OK(occlide_destroy_model(model));
    FAILS(occlide_world_remove_model(world, model), OCCLIDE_STATUS_INVALID, "still has 1 actors");
}

static void vertex_animations(void) {
    float frames[3][8][3];
    moved_cube(frames[0], 3);
    moved_cube(frames[1], 1.5f);
    moved_cube(frames[2], 0.9f);
    OcclideMeshFrames a = occlide_default_mesh_frames();
    a.positions = cube_corners[0];
    a.frame_count = 1;
    a.vertex_count = 8;
    a.indices = cube_indices;
    a.triangle_count = 12;
    OcclideMeshFrames b = a;
    b.positions = frames[0][0];
    b.frame_count = 3;
    OcclideMeasures asked = occlide_default_measures();
    asked.within = INFINITY;
    asked.depth = true;
    OcclideMeasurement found[3];
    FAILS(occlide_world_measure(world, &a, &b, &asked, found, 2, sizeof *found), OCCLIDE_STATUS_INVALID, "3 frames");
    OK(occlide_world_measure(world, &a, &b, &asked, found, 3, sizeof *found));
    NEARLY(found[0].distance, 2);
    NEARLY(found[1].distance, 0.5);
    CHECK(!found[1].colliding && found[2].colliding && fabs(found[2].depth - 0.1) < 0.006);
}

int main(void) {
    OK(OCCLIDE_CHECK_VERSION());
    OcclideWorldDef def = occlide_default_world_def();
    def.frames_in_flight = 2;
    OK(occlide_create_world(&def, &world));
    const char *device;
    OK(occlide_world_get_device_name(world, &device));
    CHECK(strlen(device) > 0);
    OK(occlide_world_add_model(world, cube = cube_model()));
    OK(occlide_world_reserve(world, 1));

    void (*const tests[])(void) = {contacts_events_and_the_ring, depth_distance_and_impact, probes,
                                   what_keeps_actors_from_colliding, the_depth_methods, a_model_tells_what_it_holds,
                                   every_way_to_pose};
    for (size_t test = 0; test < sizeof tests / sizeof *tests; test++) {
        OK(occlide_create_actor(world, cube, &still));
        OK(occlide_create_actor(world, cube, &mover));
        tests[test]();
        OK(occlide_destroy_actor(still));
        OK(occlide_destroy_actor(mover));
    }
    vertex_animations();
    OK(occlide_world_remove_model(world, cube));
    OK(occlide_destroy_model(cube));
    OK(occlide_destroy_world(world));
    puts("passed");
}
