// How much cubes overlap, and the way out.

#include "harness.h"

#define WITHIN(number, wanted, share) CHECK(fabs((number) - (wanted)) <= (share) * fabs(wanted))

static OcclideWorldId world;
static OcclideModelId cube;
// The mover is half the size, and has sunk 0.1 into the other's face at x = 0.5.
static OcclideActorId still, mover;

static OcclideReportId tested(void) {
    OcclideReportId report;
    OK(occlide_world_test(world, &report));
    return report;
}

static double sum_along_x(const float *gradients, int side_of_cube) {
    double sum = 0;
    for (int corner = side_of_cube; corner < 8; corner += 2) {
        sum += gradients[3 * corner];
    }
    return sum;
}

static void volume_and_gradients(void) {
    OcclideOverlap overlap;
    OcclideReportId report = tested();
    CHECK(occlide_report_get_overlap(report, 0, &overlap, sizeof overlap) == OCCLIDE_STATUS_ABSENT);
    OK(occlide_destroy_report(report));

    OcclideMeasures measures = occlide_default_measures(), kept;
    measures.volume = true;
    OK(occlide_actor_set_measures(mover, &measures));
    OK(occlide_report_get_overlap(report = tested(), 0, &overlap, sizeof overlap));
    WITHIN(overlap.volume, 0.025, 0.03);
    CHECK(!overlap.gradients_a && !overlap.gradients_b && overlap.vertex_count_a + overlap.vertex_count_b == 0);
    OK(occlide_destroy_report(report));

    measures.gradients = true;
    OK(occlide_actor_set_measures(mover, &measures));
    OK(occlide_actor_get_measures(mover, &kept, sizeof kept));
    CHECK(kept.volume && kept.gradients && !kept.buried_surface);
    OK(occlide_report_get_overlap(report = tested(), 0, &overlap, sizeof overlap));
    CHECK(overlap.vertex_count_a == 8 && overlap.vertex_count_b == 8);
    // Only the two faces that are square to X tell, each by its buried area.
    WITHIN(sum_along_x(overlap.gradients_a, 1), 0.25, 0.05);
    WITHIN(sum_along_x(overlap.gradients_b, 0), -0.25, 0.05);
    NEARLY(sum_along_x(overlap.gradients_a, 0), 0);
    NEARLY(sum_along_x(overlap.gradients_b, 1), 0);
    OK(occlide_destroy_report(report));
}

static bool are(OcclideTriangleList list, uint32_t first, uint32_t count) {
    bool is_same = list.count == count && (count > 0) == (list.triangles != NULL);
    for (uint32_t index = 0; is_same && index < count; index++) {
        is_same = list.triangles[index] == first + index;
    }
    return is_same;
}

static void the_buried_surface(void) {
    OcclideMeasures measures = occlide_default_measures();
    measures.buried_surface = true;
    OK(occlide_actor_set_measures(still, &measures));
    OcclideBuriedSurface buried;
    OcclideReportId report = tested();
    OK(occlide_report_get_buried_surface(report, 0, &buried, sizeof buried));
    // Triangles 8 and 9 face -X, and 10 and 11 face +X.
    CHECK(are(buried.whole_a, 0, 0) && are(buried.cut_a, 10, 2));
    CHECK(are(buried.whole_b, 8, 2) && are(buried.cut_b, 0, 8));
    OK(occlide_destroy_report(report));
}

static void the_tolerance(void) {
    OcclideSettings settings = occlide_default_settings(), kept;
    NEARLY(settings.tolerance, 0.05);
    settings.tolerance = 0.004;
    OK(occlide_world_set_settings(world, &settings));
    OK(occlide_world_get_settings(world, &kept, sizeof kept));
    WITHIN(kept.tolerance, 0.004, 1e-6);
    OcclideMeasures measures = occlide_default_measures();
    measures.volume = true;
    OK(occlide_actor_set_measures(mover, &measures));
    OcclideOverlap overlap;
    OcclideReportId report = tested();
    OK(occlide_report_get_overlap(report, 0, &overlap, sizeof overlap));
    WITHIN(overlap.volume, 0.025, 0.002);
    OK(occlide_destroy_report(report));

    settings.tolerance = 0.9;
    OK(occlide_world_set_settings(world, &settings));
    FAILS(occlide_world_test(world, &report), OCCLIDE_STATUS_INVALID, "tolerance");
    settings = occlide_default_settings();
    OK(occlide_world_set_settings(world, &settings));
}

// The first header's structs ended before these fields, so what lies there is not the caller's word.
static void an_older_caller_gets_the_defaults(void) {
    OcclideSettings settings = occlide_default_settings();
    settings.size = offsetof(OcclideSettings, tolerance);
    settings.tolerance = 0.3;
    OK(occlide_world_set_settings(world, &settings));
    OK(occlide_world_get_settings(world, &settings, sizeof settings));
    NEARLY(settings.tolerance, 0.05);
    OcclideMeasures measures = occlide_default_measures();
    measures.size = offsetof(OcclideMeasures, volume);
    measures.depth = measures.volume = measures.gradients = measures.buried_surface = true;
    OK(occlide_actor_set_measures(mover, &measures));
    OK(occlide_actor_get_measures(mover, &measures, sizeof measures));
    CHECK(measures.depth && !measures.volume && !measures.gradients && !measures.buried_surface);
}

static void signed_distances(void) {
    const double points[2][3] = {{0.1, 0.8, 0.2}, {-0.3, 0.1, 0.05}};
    uint32_t set, empty;
    OK(occlide_actor_ask_signed_distances(mover, points[0], 1, NULL));
    OK(occlide_actor_ask_signed_distances(still, points[0], 2, &set));
    OK(occlide_actor_ask_signed_distances(still, NULL, 0, &empty));
    OcclideReportId report = tested();
    OcclideSignedDistance found[2];
    OK(occlide_report_get_signed_distances(report, set, found, 2, sizeof *found));
    NEARLY(found[0].distance, 0.3);
    NEARLY(found[1].distance, -0.2);
    const double nearest[3] = {-0.5, 0.1, 0.05};
    for (int axis = 0; axis < 3; axis++) {
        double along = 0;
        for (int corner = 0; corner < 3; corner++) {
            along += found[1].barycentric[corner] * cube_corners[cube_indices[3 * found[1].triangle + corner]][axis];
        }
        NEARLY(along, nearest[axis]);
    }
    OK(occlide_report_get_signed_distances(report, empty, NULL, 0, sizeof *found));
    FAILS(occlide_report_get_signed_distances(report, set, found, 1, sizeof *found), OCCLIDE_STATUS_INVALID, "2 points");
    CHECK(occlide_report_get_signed_distances(report, 3, found, 2, sizeof *found) == OCCLIDE_STATUS_ABSENT);
    OK(occlide_destroy_report(report));
}

static void pairs_of_parts(void) {
    const OcclideModelId model = chest_and_hand();
    OcclideActorId actor;
    OK(occlide_create_actor(world, model, &actor));
    OK(occlide_actor_set_position(actor, 0, 10, 0));
    OcclideMeasures measures = occlide_default_measures();
    measures.within = 2;
    measures.depth = true;
    OK(occlide_actor_set_measures(actor, &measures));

    // The second pair has the same parts the other way round, with the hand by its triangles.
    uint32_t triangles[12];
    for (uint32_t index = 0; index < 12; index++) {
        triangles[index] = 12 + index;
    }
    const uint32_t nodes[3] = {0, 1, 2};
    OcclidePartDef chest = part_of(&nodes[0], 1), hand = part_of(triangles, 12), lacking = part_of(&nodes[2], 1);
    hand.is_of_triangles = true;
    OcclidePartPairId pairs[2] = {chest_against_hand(model)};
    FAILS(occlide_create_part_pair(model, &chest, &lacking, &pairs[1]), OCCLIDE_STATUS_INVALID, "no node 2");
    OK(occlide_create_part_pair(model, &hand, &chest, &pairs[1]));
    FAILS(occlide_actor_set_part_pairs(mover, pairs, 2), OCCLIDE_STATUS_INVALID, "another model");
    OK(occlide_actor_set_part_pairs(actor, pairs, 2));
    OK(occlide_destroy_part_pair(pairs[0]));
    OK(occlide_destroy_part_pair(pairs[1]));
    FAILS(occlide_actor_set_part_pairs(actor, pairs, 1), OCCLIDE_STATUS_STALE_ID, "stale part pair");

    uint32_t index, again;
    OcclideNear gap;
    OcclideReportId report = tested();
    OK(occlide_report_find_part_pair(report, actor, 0, &index));
    OK(occlide_report_get_near(report, index, &gap, sizeof gap));
    NEARLY(gap.distance, 1.25);
    OK(occlide_destroy_report(report));

    sink_hand(actor);
    report = tested();
    for (int own = 1; own >= 0; own--) {
        OcclidePair pair;
        OcclideContact contact;
        OcclidePenetration found;
        OK(occlide_report_find_part_pair(report, actor, own, &index));
        OK(occlide_report_find_part_pair(report, actor, own, &again));
        OK(occlide_report_get_pair(report, index, &pair, sizeof pair));
        CHECK(index == again && pair.verdict == OCCLIDE_VERDICT_COLLIDING && pair.b.value == actor.value);
        OK(occlide_report_get_contact(report, index, 0, &contact, sizeof contact));
        CHECK(strcmp(contact.on_b.bone, own == 0 ? "hand" : "chest") == 0);
        OK(occlide_report_get_penetration(report, index, &found, sizeof found));
        WITHIN(found.depth, 0.1, 0.05);
        WITHIN(found.push[0], own == 0 ? 1.0 : -1.0, 0.05);
    }
    CHECK(occlide_report_find_part_pair(report, actor, 2, &index) == OCCLIDE_STATUS_ABSENT);
    CHECK(occlide_report_find_part_pair(report, mover, 0, &index) == OCCLIDE_STATUS_ABSENT);
    OK(occlide_destroy_report(report));
    OK(occlide_destroy_actor(actor));
    OK(occlide_destroy_model(model));
}

static void separation(void) {
    const double x[3] = {1, 0, 0}, z[3] = {0, 0, 1}, zero[3] = {0, 0, 0};
    double step[3];
    OK(occlide_actor_find_separation(mover, &still, 1, OCCLIDE_AXES_PLANE, x, step));
    NEARLY(step[0], 0);
    WITHIN(step[1], 0.65, 0.02);
    OK(occlide_actor_find_separation(mover, &still, 1, OCCLIDE_AXES_LINE, z, step));
    CHECK(step[0] == 0 && step[1] == 0);
    WITHIN(step[2], 0.73, 0.01);
    OK(occlide_actor_find_separation(mover, &still, 1, OCCLIDE_AXES_ALL, NULL, step));
    WITHIN(step[0], 0.1, 0.05);
    OK(occlide_actor_set_position(mover, 0.65 + step[0], 0.1 + step[1], 0.02 + step[2]));
    CHECK(verdict_in(tested(), still, mover) == OCCLIDE_VERDICT_SEPARATE);
    OK(occlide_actor_find_separation(mover, &still, 1, OCCLIDE_AXES_ALL, NULL, step));
    CHECK(step[0] == 0 && step[1] == 0 && step[2] == 0);

    FAILS(occlide_actor_find_separation(mover, &still, 1, 3, x, step), OCCLIDE_STATUS_INVALID, "axes 3");
    FAILS(occlide_actor_find_separation(mover, &still, 1, OCCLIDE_AXES_LINE, zero, step), OCCLIDE_STATUS_INVALID, "zero");
    FAILS(occlide_actor_find_separation(mover, &still, 1, OCCLIDE_AXES_LINE, NULL, step), OCCLIDE_STATUS_NULL_POINTER, "vector");
    FAILS(occlide_actor_find_separation(mover, &mover, 1, OCCLIDE_AXES_ALL, NULL, step), OCCLIDE_STATUS_INVALID, "itself");
}

int main(void) {
    OcclideWorldDef def = occlide_default_world_def();
    OK(occlide_create_world(&def, &world));
    cube = cube_model();
    OcclideTransform sunk = occlide_identity_transform();
    sunk.position[0] = 0.65;
    sunk.position[1] = 0.1;
    sunk.position[2] = 0.02;
    sunk.scale[0] = sunk.scale[1] = sunk.scale[2] = 0.5f;

    void (*const tests[])(void) = {volume_and_gradients, the_buried_surface, the_tolerance,
                                   an_older_caller_gets_the_defaults, signed_distances, pairs_of_parts, separation};
    for (size_t test = 0; test < sizeof tests / sizeof *tests; test++) {
        OK(occlide_create_actor(world, cube, &still));
        OK(occlide_create_actor(world, cube, &mover));
        OK(occlide_actor_set_transform(mover, &sunk));
        tests[test]();
        OK(occlide_destroy_actor(still));
        OK(occlide_destroy_actor(mover));
    }
    OK(occlide_destroy_model(cube));
    OK(occlide_destroy_world(world));
    puts("passed");
}
