// occlide: collision detection between skinned, animated meshes, on the GPU. MIT OR Apache-2.0.
// This file is generated from the Rust in bindings/c. The manual is docs/c.md.
//
// - Ids go by value. One that is zeroed or stale is an error, and never names anything else.
// - Start a struct that has a `size` from its `occlide_default_*` function, at the end of this file.
// - A struct that may grow is written through a pointer, and `size` is your `sizeof` of it.
// - A pointer is null, or points at as much as its type, count or size says, for the whole call.
//   Null is an error unless a comment allows it, or the count is 0. Vulkan handles must be valid.
// - Texts are UTF-8. One that the library gives lives as long as what it was asked of.
// - Any thread may call any function. Calls on one world take turns.

#ifndef OCCLIDE_H
#define OCCLIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// It changes when a compiled caller would break.
#define OCCLIDE_VERSION_MAJOR 0

// It changes when the header gains anything.
#define OCCLIDE_VERSION_MINOR 1

// `OcclideKeys.property`: three floats for each value.
#define OCCLIDE_PROPERTY_TRANSLATION 0

// `OcclideKeys.property`: a quaternion x, y, z, w for each value.
#define OCCLIDE_PROPERTY_ROTATION 1

// `OcclideKeys.property`: three floats for each value.
#define OCCLIDE_PROPERTY_SCALE 2

// `OcclideKeys.property`: a float for each morph target of the node's mesh.
#define OCCLIDE_PROPERTY_MORPH_WEIGHTS 3

// `OcclideKeys.interpolation`: a straight line or, for rotations, a slerp.
#define OCCLIDE_INTERPOLATION_LINEAR 0

// `OcclideKeys.interpolation`: each value holds until the next.
#define OCCLIDE_INTERPOLATION_STEP 1

// `OcclideKeys.interpolation`: each key has an in-tangent, a value and an out-tangent.
#define OCCLIDE_INTERPOLATION_CUBIC 2

// `OcclideSettings.method`: triangle against triangle. It alone gives contacts, distance, depth, volume and sweeps.
#define OCCLIDE_METHOD_EXACT 0

// `OcclideSettings.method`: depth tests and occlusion queries, in views fitted to the overlap.
#define OCCLIDE_METHOD_FITTED 1

// `OcclideSettings.method`: depth tests and occlusion queries, as the technique was published.
#define OCCLIDE_METHOD_BASIC 2

// `OcclideSettings.views`: along each of the three axes.
#define OCCLIDE_VIEWS_XYZ 0

// `OcclideSettings.views`: along the Z axis.
#define OCCLIDE_VIEWS_Z 1

// `OcclideSettings.views`: through the camera.
#define OCCLIDE_VIEWS_CAMERA 2

// `OcclideDetectorDef.features`: the device feature `occlusionQueryPrecise`.
#define OCCLIDE_FEATURE_OCCLUSION_QUERY_PRECISE 1

// `OcclideDetectorDef.features`: the instance extension `VK_EXT_debug_utils`.
#define OCCLIDE_FEATURE_DEBUG_UTILS 2

// The `axes` of a separation or a pusher: it may lead anywhere.
#define OCCLIDE_AXES_ALL 0

// The `axes` of a separation or a pusher: it stays in the plane whose normal is `vector`. (0, 1, 0) keeps to level ground.
#define OCCLIDE_AXES_PLANE 1

// The `axes` of a separation or a pusher: it leads along `vector`, or against it.
#define OCCLIDE_AXES_LINE 2

// An index that stands for none.
#define OCCLIDE_NONE 4294967295

// How a call ended. Below zero it failed: `occlide_last_error` says why, its outputs are untouched,
// and, unless the device was lost or the library panicked, it has changed nothing.
typedef enum {
    OCCLIDE_STATUS_OK = 0,
    // Not an error: the ring is full, or no frame has run yet.
    OCCLIDE_STATUS_NOT_READY = 1,
    // Not an error: there is no such value.
    OCCLIDE_STATUS_ABSENT = 2,
    // A file could not be read, or does not hold what it should.
    OCCLIDE_STATUS_BAD_FILE = -1,
    // An argument is not finite, out of range or of the wrong length.
    OCCLIDE_STATUS_INVALID = -2,
    OCCLIDE_STATUS_UNKNOWN_CLIP = -3,
    // An id names something that has been destroyed, or never was.
    OCCLIDE_STATUS_STALE_ID = -4,
    // The input is past a limit of the library or of the device.
    OCCLIDE_STATUS_LIMIT = -6,
    OCCLIDE_STATUS_NO_DEVICE = -7,
    OCCLIDE_STATUS_MISSING_FEATURE = -8,
    // Destroy the world, and make a new one.
    OCCLIDE_STATUS_DEVICE_LOST = -9,
    // A Vulkan call failed, most often for lack of memory.
    OCCLIDE_STATUS_VULKAN = -10,
    OCCLIDE_STATUS_NULL_POINTER = -100,
    // A struct's size is not one that any version of it has had.
    OCCLIDE_STATUS_WRONG_SIZE = -101,
    // The library is older than the header, or of another major version.
    OCCLIDE_STATUS_WRONG_VERSION = -102,
    // A bug in the library. What the call was using can only be destroyed.
    OCCLIDE_STATUS_PANIC = -103,
} OcclideStatus;

// The answer for a pair of actors.
typedef enum {
    OCCLIDE_VERDICT_SEPARATE = 0,
    // Their surfaces cross or touch, or a piece of one lies inside the other.
    OCCLIDE_VERDICT_COLLIDING = 1,
    // There is no answer: a GPU list was full, or one of them was not in that frame.
    OCCLIDE_VERDICT_UNTESTED = 2,
} OcclideVerdict;

// Hears a warning or, from the validation layer too, an error. It may be called on any thread, one
// at a time, and must neither call occlide nor throw.
typedef void (*OcclideLogFn)(bool is_error, const char *message, void *context);

// Meshes with their nodes and clips. It never changes, and any number of worlds may use it.
typedef struct {
    uint64_t value;
} OcclideModelId;

// What a model holds. It may grow.
typedef struct {
    const char *name;
    uint32_t node_count;
    uint32_t mesh_count;
    uint32_t clip_count;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t warning_count;
    // What skin weights refer to. See `occlide_model_get_joint`.
    uint32_t joint_count;
    uint32_t reserved;
} OcclideModelInfo;

// A joint, or the node of a rigid mesh. It may grow.
typedef struct {
    const char *name;
    uint32_t index;
    // `OCCLIDE_NONE` for a root.
    uint32_t parent;
} OcclideNodeInfo;

// A mesh's name, and its part of the model's vertices. It may grow.
typedef struct {
    const char *name;
    uint32_t first_vertex;
    uint32_t vertex_count;
} OcclideMeshInfo;

// An animation, with the times of its first and last keys in seconds. It may grow.
typedef struct {
    const char *name;
    double start;
    double duration;
} OcclideClipInfo;

// Scale, then rotation, then position, as on a glTF node.
typedef struct {
    double position[3];
    // A quaternion x, y, z, w. It is normalised for you.
    float rotation[4];
    // It may be negative.
    float scale[3];
} OcclideTransform;

// A joint, or a node for a rigid mesh. It may grow.
typedef struct {
    uint32_t size;
    // The node that its rest pose and keys are relative to. The default is `OCCLIDE_NONE`.
    uint32_t parent;
    const char *name;
    // Column-major, from bind space to the node's space. The default is the identity.
    float inverse_bind[16];
    // How it stands where no clip moves it. With null it rests in the bind pose.
    const OcclideTransform *rest;
} OcclideNodeDef;

// One item for each vertex. They may lie among other data, and need no alignment.
typedef struct {
    const void *first;
    // Bytes from one item to the next, or 0 if they are packed.
    size_t stride;
} OcclideAttribute;

// Four joints of each vertex: their nodes as `uint16_t[4]`, and their weights as `float[4]`.
typedef struct {
    OcclideAttribute nodes;
    OcclideAttribute weights;
} OcclideWeightSet;

// A mesh. Without weights it follows `node`, and with them it only takes its name from that. It may grow.
typedef struct {
    uint32_t size;
    uint32_t node;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t weight_set_count;
    uint32_t morph_target_count;
    // Three for each triangle, counter-clockwise from outside.
    const uint32_t *indices;
    // `float[3]`, in bind space.
    OcclideAttribute positions;
    // `float[3]`, or null. Only a host that draws from the skinned vertices needs them.
    OcclideAttribute normals;
    const OcclideWeightSet *weight_sets;
    // `float[3]`: what each target adds to the positions at weight 1.
    const OcclideAttribute *morph_targets;
} OcclideMeshDef;

// The keys of one property of one node. It may grow.
typedef struct {
    uint32_t size;
    uint32_t node;
    uint32_t property;
    uint32_t interpolation;
    uint32_t time_count;
    // How many floats `values` has.
    uint32_t float_count;
    // In seconds. They do not go back.
    const float *times;
    const float *values;
} OcclideKeys;

// An animation. It may grow.
typedef struct {
    uint32_t size;
    uint32_t keys_count;
    const char *name;
    const OcclideKeys *keys;
} OcclideClipDef;

// A model. With no nodes it gets one, for its rigid meshes. Any name may be null. It may grow.
typedef struct {
    uint32_t size;
    uint32_t node_count;
    uint32_t mesh_count;
    uint32_t clip_count;
    const char *name;
    const OcclideNodeDef *nodes;
    const OcclideMeshDef *meshes;
    const OcclideClipDef *clips;
} OcclideModelDef;

// A joint takes a bind position through its inverse bind, and then through its node's transform. It may grow.
typedef struct {
    // Column-major.
    double inverse_bind[16];
    uint32_t node;
    uint32_t reserved;
} OcclideJointInfo;

// One joint's share in a vertex.
typedef struct {
    // An index for `occlide_model_get_joint`.
    uint32_t joint;
    float weight;
} OcclideSkinWeight;

// How a world with a device of its own is set up. It may grow.
typedef struct {
    uint32_t size;
    // How many frames may be submitted and not yet polled. The default is 3.
    uint32_t frames_in_flight;
    // Turns on the Khronos validation layer. Its messages go to the log callback.
    bool validation;
    // A device's index, or part of its name. Null takes the best.
    const char *device;
} OcclideWorldDef;

// Actors, and what tests them: on a device of its own, or as a detector on yours.
typedef struct {
    uint64_t value;
} OcclideWorldId;

// What one frame found. It outlives its world.
typedef struct {
    uint64_t value;
} OcclideReportId;

// How frames are tested. Any of it may change from one frame to the next. It may grow.
typedef struct {
    uint32_t size;
    uint32_t method;
    // Where `OCCLIDE_METHOD_BASIC` looks from.
    uint32_t views;
    // Pixels along a side of each view, or 0 for the method's own.
    uint32_t resolution;
    // In scene units, how fine a depth or a sweep is. The default, 0, follows the actors' size.
    float precision;
    // Whether the exact method finds contacts, as it does by default.
    bool contacts;
    // Whether it finds one actor inside another, as it does by default.
    bool containment;
    // Whether the GPU times each stage.
    bool timestamps;
    double camera_position[3];
    double camera_target[3];
    // Vertical, in degrees.
    double camera_fov;
    double camera_aspect;
    // The share by which a depth may be off, from 0.001 to 0.5. The default is 0.05.
    // A volume is off by less than half as much. A finer one takes more work.
    double tolerance;
} OcclideSettings;

// One posed copy of a model in a world. `value` alone tells any two actors apart, and grows with each.
typedef struct {
    OcclideWorldId world;
    uint64_t value;
} OcclideActorId;

// Two actors are tested if each one's mask has a bit of the other's layers.
typedef struct {
    // At first, the lowest bit alone.
    uint64_t layers;
    // At first, all bits.
    uint64_t mask;
} OcclideLayers;

// Distance, depth and volume. A pair is measured if either of its actors asks. It may grow.
typedef struct {
    uint32_t size;
    // The margin within which a pair that is apart gets its distance, or 0 for none.
    float within;
    // Whether a pair that overlaps gets its depth.
    bool depth;
    // It asks this only of actors in these layers. The default is all.
    uint64_t mask;
    // Whether a pair that overlaps gets its volume.
    bool volume;
    // Whether it gets that volume's gradient at each vertex too. This takes far more work.
    bool gradients;
    // Whether a pair that overlaps gets the list of its buried triangles.
    bool buried_surface;
    // It is not read.
    uint8_t reserved[5];
} OcclideMeasures;

// One clip in a blend. It may grow.
typedef struct {
    uint32_t size;
    uint32_t clip;
    // Its share, beside the other tracks'. The default is 1.
    float weight;
    // Whether the time wraps by the clip's duration. If not, it is held at the clip's ends.
    bool looped;
    double seconds;
} OcclideTrack;

// The lowest and highest corners of a box.
typedef struct {
    double min[3];
    double max[3];
} OcclideBox;

// A ray, a sphere or a capsule, moved along a segment in world space. It may grow.
typedef struct {
    uint32_t size;
    // 0, the default, makes it a ray.
    float radius;
    double from[3];
    double to[3];
    // From a capsule's centre to the centre of either cap.
    float half_axis[3];
    // Whether it goes on, to touch every actor on its way.
    bool passes_through;
    // It can touch the actors in any of these layers. The default is all.
    uint64_t mask;
    // A number of yours, which `occlide_report_get_probe_user_data` gives back.
    uint64_t user_data;
    // With `has_moment`: the time, on the clock of `occlide_world_remember`, at which it meets the actors
    // that keep a history. It is untested if that lies outside the history of any that it could touch.
    double moment;
    bool has_moment;
    // It is not read.
    uint8_t reserved[7];
} OcclideProbe;

// A report as a whole. It may grow.
typedef struct {
    // Frames count from 0 as they are submitted or recorded.
    uint64_t frame;
    uint32_t method;
    uint32_t pair_count;
    uint32_t event_count;
    uint32_t probe_count;
    uint32_t stage_count;
    // Whether every pair, probe and point has an answer.
    bool is_complete;
    // How many later frames had been recorded when this one was read.
    uint64_t latency_frames;
    double latency_seconds;
} OcclideReportInfo;

// Two actors whose boxes overlapped, of which `a` is the older, or two parts of one actor. It may grow.
typedef struct {
    OcclideActorId a;
    OcclideActorId b;
    OcclideVerdict verdict;
    // One for each pair of bones that cross.
    uint32_t contact_count;
    // How many views a depth method took.
    uint32_t view_count;
    // Where no triangles cross, the inner actor. Otherwise its `value` is 0.
    OcclideActorId contained;
} OcclidePair;

// A point of an actor's surface, in terms that still hold when the actor has moved on.
typedef struct {
    // The name of the node with the most weight at the point. It lives as long as the report.
    const char *bone;
    uint32_t node;
    // `OCCLIDE_NONE`, as `triangle` is, for an impact in which one actor started inside the other.
    uint32_t mesh;
    uint32_t triangle;
    // The weight of each of that triangle's corners.
    float barycentric[3];
    // The point in the node's space.
    float in_bone[3];
} OcclideSpot;

// Where the triangles of one pair of bones cross. It may grow.
typedef struct {
    double point[3];
    // The unit normal of `b`'s triangle.
    float normal[3];
    OcclideSpot on_a;
    OcclideSpot on_b;
} OcclideContact;

// The first touch of two actors during a motion. It may grow.
typedef struct {
    // How far the motion had gone, from 0 to 1.
    double fraction;
    double point[3];
    // A unit normal that leads from `b` to `a`.
    float normal[3];
    OcclideSpot on_a;
    OcclideSpot on_b;
} OcclideImpact;

// The shortest way between two actors that do not collide. It may grow.
typedef struct {
    double distance;
    double point_a[3];
    double point_b[3];
    OcclideSpot on_a;
    OcclideSpot on_b;
} OcclideNear;

// How far two actors have gone into each other. It may grow.
typedef struct {
    // The unit direction in which moving `b` shrinks the overlap fastest.
    float push[3];
    // The greatest distance from a buried point of either surface to the other surface.
    double depth;
    // That point.
    double deepest[3];
} OcclidePenetration;

// The samples of one actor at or behind the front of the other, in one view.
typedef struct {
    uint32_t a_to_b;
    uint32_t b_to_a;
} OcclideQueryCounts;

// Two actors have begun to collide, or have parted. It may grow.
typedef struct {
    bool began;
    // Their pair in the same report, or `OCCLIDE_NONE` if their boxes have parted too.
    uint32_t pair;
    OcclideActorId a;
    OcclideActorId b;
} OcclideEvent;

// The answer for a probe. It missed if it was tested and has no hits.
typedef struct {
    bool is_tested;
    // At most 1, unless the probe passes through.
    uint32_t hit_count;
} OcclideProbeResult;

// A probe's first touch of one actor. It may grow.
typedef struct {
    OcclideActorId actor;
    // How far the probe's centre travelled: 0 if it started in touch.
    double distance;
    double point[3];
    // A unit normal that faces the probe.
    float normal[3];
    OcclideSpot spot;
} OcclideHit;

// One stage of a frame, in seconds on the GPU's own clock. It may grow.
typedef struct {
    const char *name;
    double start;
    double duration;
} OcclideStageTime;

// Your Vulkan objects, which must outlive the detector. It may grow.
typedef struct {
    uint32_t size;
    // The `apiVersion` that the instance was created with: 1.2 or later.
    uint32_t api_version;
    // The family of the queue that will run the commands. It needs graphics and compute.
    uint32_t queue_family;
    // The optional features that you have enabled.
    uint32_t features;
    // How many frames may be recorded and not yet handed back. The default is 3.
    uint32_t frames_in_flight;
    // `vkGetInstanceProcAddr`, cast as a `PFN_vkVoidFunction` is.
    void (*get_instance_proc_addr)(void);
    // The `VkInstance`.
    void *instance;
    // The `VkPhysicalDevice`.
    void *physical_device;
    // The `VkDevice`.
    void *device;
} OcclideDetectorDef;

// Part of a `VkBuffer`, in bytes.
typedef struct {
    uint64_t buffer;
    uint64_t offset;
    uint64_t size;
} OcclideBufferRange;

// The vertices of an actor that you skin. It may grow.
typedef struct {
    uint32_t size;
    // Bytes from one position to the next: a multiple of 4. The default, 12, is the least.
    uint32_t stride;
    OcclideActorId actor;
    // Three floats for each vertex, in model space. The buffer must be a source of transfers.
    OcclideBufferRange positions;
} OcclideHostVertices;

// The vertices that a frame has skinned, for you to draw. It may grow.
typedef struct {
    uint32_t stride;
    uint32_t count;
    // Whether the actor's scale turns its triangles clockwise.
    bool mirrored;
    // The actor's position. The vertices are relative to it, along the world's axes.
    double origin[3];
    OcclideBufferRange positions;
    OcclideBufferRange normals;
} OcclideSkinnedVertices;

// A mesh with its vertices in each frame. With one frame it stands still. It may grow.
typedef struct {
    uint32_t size;
    uint32_t frame_count;
    uint32_t vertex_count;
    uint32_t triangle_count;
    // Three floats in world space for each vertex, frame after frame.
    const float *positions;
    // Three for each triangle.
    const uint32_t *indices;
} OcclideMeshFrames;

// What `occlide_world_measure` found in one frame. It may grow.
typedef struct {
    bool colliding;
    // 0 when they are apart, and otherwise NaN if it was not asked for.
    double depth;
    // 0 when they collide, and infinite when they are farther apart than the margin.
    double distance;
} OcclideMeasurement;

// The space that is inside both of two actors. Its arrays live as long as the report. It may grow.
typedef struct {
    // What is inside two pieces of one actor counts once.
    double volume;
    // Three floats for each vertex of `a`'s model: how fast the volume grows as that vertex moves along
    // each axis of the world. It is null, and its count 0, unless `OcclideMeasures.gradients` is on.
    const float *gradients_a;
    const float *gradients_b;
    uint32_t vertex_count_a;
    uint32_t vertex_count_b;
} OcclideOverlap;

// Sorted indices of some of a model's triangles. They live as long as the report. With none, it is null.
typedef struct {
    const uint32_t *triangles;
    uint32_t count;
} OcclideTriangleList;

// The triangles of each of two actors that lie inside the other, or have passed behind its faces if it
// has no inside. It may grow.
typedef struct {
    // Those that are wholly buried.
    OcclideTriangleList whole_a;
    OcclideTriangleList whole_b;
    // Those that the other surface cuts or touches, and so are partly buried.
    OcclideTriangleList cut_a;
    OcclideTriangleList cut_b;
} OcclideBuriedSurface;

// Some of a model's triangles, such as those of an arm or of a coat. It may grow.
typedef struct {
    uint32_t size;
    // Whether `indices` are of triangles. By default they are of nodes, and a triangle belongs to the one
    // that has the most weight on any of its corners. The nodes below them are not included.
    bool is_of_triangles;
    uint32_t index_count;
    const uint32_t *indices;
} OcclidePartDef;

// Two parts of one model. Any number of its actors, in any worlds, may test them against each other.
typedef struct {
    uint64_t value;
} OcclidePartPairId;

// Turns late reports into the moves that keep actors apart. It remembers where they met.
typedef struct {
    uint64_t value;
} OcclidePusherId;

// How far a point is from an actor's surface, and on which side. It may grow.
typedef struct {
    // It is negative inside the actor, or behind the faces of one that is a surface only.
    // It is infinite if nothing of the actor is there, and the other fields then mean nothing.
    float distance;
    // The nearest of its model's triangles.
    uint32_t triangle;
    // The weight of each of that triangle's corners at the nearest point.
    float barycentric[3];
} OcclideSignedDistance;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed. It is never null, and is valid until the thread's next failure.
const char *occlide_last_error(void);

// The library's version, such as "0.1.0".
const char *occlide_version(void);

// Whether the library serves a header of this version. Call it through `OCCLIDE_CHECK_VERSION()`.
OcclideStatus occlide_check_version(uint32_t major, uint32_t minor);

// Fills in the defaults of the struct of this name. The `occlide_default_*` functions call it, and
// so can a language that cannot inline them.
OcclideStatus occlide_write_defaults(const char *name, void *value, size_t size);

// The text of a GLSL header, with which your shaders read `occlide_detector_get_verdicts`.
const char *occlide_glsl_header(void);

// Sets who hears the library's warnings, for the whole process. With null, as at first, nobody does.
void occlide_set_log_callback(OcclideLogFn callback, void *context);

// Reads a glTF, VRM or FBX file.
OcclideStatus occlide_load_model(const char *path, OcclideModelId *model);

// Makes a model that also has the clips of another file. `bone_map` is a path, or null.
OcclideStatus occlide_model_with_clips(OcclideModelId model,
                                       const char *path,
                                       const char *bone_map,
                                       OcclideModelId *extended);

// Gives up a model's id and its texts. A world that has the model keeps it.
OcclideStatus occlide_destroy_model(OcclideModelId model);

// A model's name, and how much it has of everything.
OcclideStatus occlide_model_get_info(OcclideModelId model, OcclideModelInfo *info, size_t size);

// One node of a model.
OcclideStatus occlide_model_get_node(OcclideModelId model, uint32_t index, OcclideNodeInfo *node, size_t size);

// One mesh of a model.
OcclideStatus occlide_model_get_mesh(OcclideModelId model, uint32_t index, OcclideMeshInfo *mesh, size_t size);

// One clip of a model.
OcclideStatus occlide_model_get_clip(OcclideModelId model, uint32_t index, OcclideClipInfo *clip, size_t size);

// Something that was left out of a model's file, such as a deformer that is not applied.
OcclideStatus occlide_model_get_warning(OcclideModelId model, uint32_t index, const char **warning);

// Copies out three vertex indices for each of a model's `count` triangles.
OcclideStatus occlide_model_get_triangles(OcclideModelId model, uint32_t *indices, uint32_t count);

// The index of the first node of a name, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_model_find_node(OcclideModelId model, const char *name, uint32_t *node);

// The index of the first clip of a name. The error lists the clips that exist.
OcclideStatus occlide_model_find_clip(OcclideModelId model, const char *name, uint32_t *clip);

// Builds a model. It copies all that it needs, and checks every index and number.
OcclideStatus occlide_create_model(const OcclideModelDef *def, OcclideModelId *model);

// One joint of a model. Each mesh without a skin has one too.
OcclideStatus occlide_model_get_joint(OcclideModelId model, uint32_t index, OcclideJointInfo *joint, size_t size);

// The weights of one vertex, which sum to one. `count` gets how many it has, and `weights` up to `room` of them.
OcclideStatus occlide_model_get_skin_weights(OcclideModelId model,
                                             uint32_t vertex,
                                             OcclideSkinWeight *weights,
                                             uint32_t room,
                                             uint32_t *count);

// Copies out three floats for each of a model's `count` vertices: its position before skinning and morphing.
OcclideStatus occlide_model_get_bind_positions(OcclideModelId model, float *positions, uint32_t count);

// Opens a Vulkan device, and makes an empty world on it.
OcclideStatus occlide_create_world(const OcclideWorldDef *def, OcclideWorldId *world);

// Destroys a world and its actors. One with its own device waits for that. For a detector, you wait first.
OcclideStatus occlide_destroy_world(OcclideWorldId world);

// The name of a world's own device.
OcclideStatus occlide_world_get_device_name(OcclideWorldId world, const char **name);

// Adds a model ahead of its first actor, for `occlide_world_prepare`.
OcclideStatus occlide_world_add_model(OcclideWorldId world, OcclideModelId model);

// Frees a world's copy of a model that has no actors there. The model may have been destroyed.
OcclideStatus occlide_world_remove_model(OcclideWorldId world, OcclideModelId model);

// Makes every pipeline and packs every model now, as on a loading screen, so that no frame has to.
OcclideStatus occlide_world_prepare(OcclideWorldId world);

// Keeps room for a sudden pile-up of this many pairs, which may otherwise be untested for a frame.
OcclideStatus occlide_world_reserve(OcclideWorldId world, uint32_t pairs);

// Starts the test of the actors and probes as they are now, and never waits. `frame` may be null.
//
// With a full ring it gives `OCCLIDE_STATUS_NOT_READY`, and `occlide_world_poll` makes room.
OcclideStatus occlide_world_submit(OcclideWorldId world, uint64_t *frame);

// The report of the oldest frame, for you to destroy, or `OCCLIDE_STATUS_NOT_READY`. It never waits.
OcclideStatus occlide_world_poll(OcclideWorldId world, OcclideReportId *report);

// Blocks until a frame has run, so that `occlide_world_poll` gives it and all before it.
OcclideStatus occlide_world_wait(OcclideWorldId world, uint64_t frame);

// Tests the actors and probes as they are now, and blocks for a complete report, for you to destroy.
// No other frame may be in flight.
OcclideStatus occlide_world_test(OcclideWorldId world, OcclideReportId *report);

// Sets how the next frames are tested. The next frame checks the numbers.
OcclideStatus occlide_world_set_settings(OcclideWorldId world, const OcclideSettings *settings);

// How the next frames are tested.
OcclideStatus occlide_world_get_settings(OcclideWorldId world, OcclideSettings *settings, size_t size);

// Adds an actor at the origin, in its model's rest pose.
OcclideStatus occlide_create_actor(OcclideWorldId world, OcclideModelId model, OcclideActorId *actor);

// Removes an actor. The next report ends its collisions, and what it carries is detached.
OcclideStatus occlide_destroy_actor(OcclideActorId actor);

// Names an actor in debug labels and errors. Until then it has its model's name.
OcclideStatus occlide_actor_set_name(OcclideActorId actor, const char *name);

// An actor's name. It is valid until the actor is renamed or destroyed.
OcclideStatus occlide_actor_get_name(OcclideActorId actor, const char **name);

// An actor's index in the GPU's verdict buffer. A later actor may take it over.
OcclideStatus occlide_actor_get_slot(OcclideActorId actor, uint32_t *slot);

// Keeps a number of yours with an actor. It starts as 0, and reports give it back.
OcclideStatus occlide_actor_set_user_data(OcclideActorId actor, uint64_t data);

// Your number for an actor.
OcclideStatus occlide_actor_get_user_data(OcclideActorId actor, uint64_t *data);

// Leaves one mesh of an actor out of every test, or brings it back.
OcclideStatus occlide_actor_set_hidden(OcclideActorId actor, uint32_t mesh, bool hidden);

// Whether you have hidden one mesh of an actor.
OcclideStatus occlide_actor_is_hidden(OcclideActorId actor, uint32_t mesh, bool *hidden);

// Says that nothing counts as inside an actor, as for a room or terrain.
OcclideStatus occlide_actor_set_surface_only(OcclideActorId actor, bool surface_only);

// Whether nothing counts as inside an actor.
OcclideStatus occlide_actor_is_surface_only(OcclideActorId actor, bool *surface_only);

// Has every vertex of an actor skinned in each frame, for `occlide_detector_get_vertices`.
OcclideStatus occlide_actor_set_drawn(OcclideActorId actor, bool drawn);

// Whether an actor is skinned whole for you to draw.
OcclideStatus occlide_actor_is_drawn(OcclideActorId actor, bool *drawn);

// Keeps two actors from being tested against each other, or lets them again.
OcclideStatus occlide_actor_set_ignored(OcclideActorId actor, OcclideActorId other, bool ignored);

// Whether two actors ignore each other.
OcclideStatus occlide_actor_is_ignored(OcclideActorId actor, OcclideActorId other, bool *ignored);

// Sets which actors and probes an actor is tested against.
OcclideStatus occlide_actor_set_layers(OcclideActorId actor, OcclideLayers layers);

// An actor's layers and mask.
OcclideStatus occlide_actor_get_layers(OcclideActorId actor, OcclideLayers *layers);

// Sets what is measured of an actor's pairs.
OcclideStatus occlide_actor_set_measures(OcclideActorId actor, const OcclideMeasures *measures);

// What is measured of an actor's pairs.
OcclideStatus occlide_actor_get_measures(OcclideActorId actor, OcclideMeasures *measures, size_t size);

// Has an actor follow a node of another, as a sword follows a hand. Its transform is relative to
// that node from now on, and the two are not tested against each other.
OcclideStatus occlide_actor_attach(OcclideActorId actor, OcclideActorId carrier, uint32_t node);

// Lets an attached actor go where it is.
OcclideStatus occlide_actor_detach(OcclideActorId actor);

// The actor and the node that an actor follows, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_actor_get_carrier(OcclideActorId actor, OcclideActorId *carrier, uint32_t *node);

// Starts a motion from where the actor is and how it is posed now. It ends wherever you have put
// the actor at the next frame, which finds the first touch on the way. Call it after each frame.
OcclideStatus occlide_actor_start_motion(OcclideActorId actor);

// Takes an actor's motion away, as for a teleport.
OcclideStatus occlide_actor_stop_motion(OcclideActorId actor);

// Whether an actor has a motion, or one of its carriers has.
OcclideStatus occlide_actor_is_moving(OcclideActorId actor, bool *moving);

// Has an actor, and what it carries, keep the last `seconds` of its past. With 0, the default, it keeps none.
OcclideStatus occlide_actor_set_history(OcclideActorId actor, double seconds);

// The seconds that `occlide_actor_set_history` gave.
OcclideStatus occlide_actor_get_history(OcclideActorId actor, double *seconds);

// Notes where each actor with a history is and how it is posed, as of `now` on your own clock. Call it once a tick.
OcclideStatus occlide_world_remember(OcclideWorldId world, double now);

// Says that an actor has jumped since the last `occlide_world_remember`, so that no probe finds it on the way.
OcclideStatus occlide_actor_break_history(OcclideActorId actor);

// The transform that changes nothing.
OcclideTransform occlide_identity_transform(void);

// Places, turns and scales an actor: in the world, or on the node that it is attached to.
OcclideStatus occlide_actor_set_transform(OcclideActorId actor, const OcclideTransform *transform);

// An actor's transform, as it was given.
OcclideStatus occlide_actor_get_transform(OcclideActorId actor, OcclideTransform *transform);

// Moves an actor, and keeps its rotation and scale.
OcclideStatus occlide_actor_set_position(OcclideActorId actor, double x, double y, double z);

// Poses an actor at a time of a clip, held at the clip's ends.
OcclideStatus occlide_actor_play(OcclideActorId actor, uint32_t clip, double seconds);

// The same, with the time wrapped by the clip's duration.
OcclideStatus occlide_actor_play_looped(OcclideActorId actor, uint32_t clip, double seconds);

// Poses an actor by several clips at once. The weights are scaled to sum to one.
OcclideStatus occlide_actor_blend(OcclideActorId actor, const OcclideTrack *tracks, uint32_t count);

// The one clip that poses an actor and the time in it, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_actor_get_playing(OcclideActorId actor, uint32_t *clip, double *seconds);

// Puts an actor back in its model's rest pose.
OcclideStatus occlide_actor_rest(OcclideActorId actor);

// Poses an actor from your own animation. Each of its model's `count` nodes has 16 floats: a
// column-major matrix in model space, without the inverse bind. That is `node_count` of its info, and not `joint_count`.
OcclideStatus occlide_actor_set_joints(OcclideActorId actor,
                                       const float *matrices,
                                       uint32_t count);

// Copies out an actor's pose, in the same form.
OcclideStatus occlide_actor_get_joints(OcclideActorId actor, float *matrices, uint32_t count);

// Poses an actor by the transform of each of its model's `count` nodes, relative to its parent.
OcclideStatus occlide_actor_set_local_pose(OcclideActorId actor, const OcclideTransform *locals, uint32_t count);

// Copies out an actor's pose, in the same form.
OcclideStatus occlide_actor_get_local_pose(OcclideActorId actor, OcclideTransform *locals, uint32_t count);

// How many morph targets one mesh of an actor has.
OcclideStatus occlide_actor_get_morph_target_count(OcclideActorId actor, uint32_t mesh, uint32_t *count);

// Sets the weight of each morph target of one mesh, and keeps the rest of the pose.
OcclideStatus occlide_actor_set_morph_weights(OcclideActorId actor,
                                              uint32_t mesh,
                                              const float *weights,
                                              uint32_t count);

// Copies out those weights.
OcclideStatus occlide_actor_get_morph_weights(OcclideActorId actor, uint32_t mesh, float *weights, uint32_t count);

// Poses an actor by vertices from the CPU: three floats in model space for each of its model's `count`.
// They are copied. A detector takes `OcclideHostVertices` instead.
OcclideStatus occlide_actor_set_vertices(OcclideActorId actor, const float *positions, uint32_t count);

// Skins an actor on the GPU, waits, and copies out three doubles in world space for each of its
// model's `count` vertices. The world must have a device of its own, and no frame in flight.
OcclideStatus occlide_actor_read_vertices(OcclideActorId actor, double *positions, uint32_t count);

// Says that you skin an actor on the GPU, within this box in model space. Each frame of a detector
// then needs its `OcclideHostVertices`. Null has the library skin it again.
OcclideStatus occlide_actor_set_host_skinned(OcclideActorId actor, const OcclideBox *bounds);

// That box, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_actor_get_host_skinned(OcclideActorId actor, OcclideBox *bounds);

// A box around the posed actor in world space, or `OCCLIDE_STATUS_ABSENT` if nothing of it is there.
OcclideStatus occlide_actor_get_bounds(OcclideActorId actor, OcclideBox *bounds);

// Copies out a node's transform in world space: 16 doubles, column-major. It is that of a fraction
// of the actor's motion, so 1 gives the present pose.
OcclideStatus occlide_actor_get_node_transform(OcclideActorId actor, uint32_t node, double fraction, double *matrix);

// The same for each of its model's `count` nodes, in the present pose.
OcclideStatus occlide_actor_get_node_transforms(OcclideActorId actor, double *matrices, uint32_t count);

// Adds probes to the next frame. `first`, which may be null, gets the index of the first in that frame's report.
//
// They are judged against the poses of your next submit or record. If the ring is full then, they wait with those poses.
OcclideStatus occlide_world_cast(OcclideWorldId world,
                                 const OcclideProbe *probes,
                                 uint32_t count,
                                 uint32_t *first);

// The same, for probes that pass through `spared_count` actors, such as whoever shoots.
OcclideStatus occlide_world_cast_sparing(OcclideWorldId world,
                                         const OcclideProbe *probes,
                                         uint32_t count,
                                         const OcclideActorId *spared,
                                         uint32_t spared_count,
                                         uint32_t *first);

// Casts such probes, and blocks for a report of them alone, for you to destroy. The world must have a device of
// its own. Frames may be in flight, and `occlide_world_poll` gives them as it would have.
OcclideStatus occlide_world_cast_now(OcclideWorldId world,
                                     const OcclideProbe *probes,
                                     uint32_t count,
                                     const OcclideActorId *spared,
                                     uint32_t spared_count,
                                     OcclideReportId *report);

// Withdraws the probes, and the points for signed distances, that no frame has taken yet.
OcclideStatus occlide_world_clear_probes(OcclideWorldId world);

// Frees a report, with its texts and arrays.
OcclideStatus occlide_destroy_report(OcclideReportId report);

// Which frame a report describes, and how much it has of everything.
OcclideStatus occlide_report_get_info(OcclideReportId report, OcclideReportInfo *info, size_t size);

// The answer for two actors, in either order.
OcclideStatus occlide_report_get_verdict(OcclideReportId report,
                                         OcclideActorId a,
                                         OcclideActorId b,
                                         OcclideVerdict *verdict);

// Your number for an actor of the frame, its events or its hits, even a destroyed one, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_user_data(OcclideReportId report, OcclideActorId actor, uint64_t *data);

// Where an actor stood in world space when the frame tested it, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_transform(OcclideReportId report, OcclideActorId actor, OcclideTransform *transform);

// The index of two actors' pair, or `OCCLIDE_STATUS_ABSENT` if their boxes did not overlap.
OcclideStatus occlide_report_find_pair(OcclideReportId report, OcclideActorId a, OcclideActorId b, uint32_t *pair);

// One of the pairs whose boxes overlapped. They are sorted by `a` and then `b`.
OcclideStatus occlide_report_get_pair(OcclideReportId report, uint32_t index, OcclidePair *pair, size_t size);

// One contact of a pair.
OcclideStatus occlide_report_get_contact(OcclideReportId report,
                                         uint32_t pair,
                                         uint32_t index,
                                         OcclideContact *contact,
                                         size_t size);

// The first touch of a pair in motion, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_impact(OcclideReportId report, uint32_t pair, OcclideImpact *impact, size_t size);

// The shortest way between a pair that is apart and within its margin, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_near(OcclideReportId report, uint32_t pair, OcclideNear *nearest, size_t size);

// The depth of a pair that overlaps and has asked for it, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_penetration(OcclideReportId report,
                                             uint32_t pair,
                                             OcclidePenetration *penetration,
                                             size_t size);

// The occlusion queries of one view of a pair.
OcclideStatus occlide_report_get_queries(OcclideReportId report,
                                         uint32_t pair,
                                         uint32_t view,
                                         OcclideQueryCounts *counts);

// One change since the last report. Those that end come first.
OcclideStatus occlide_report_get_event(OcclideReportId report, uint32_t index, OcclideEvent *event, size_t size);

// The answer for one probe, in the order of casting.
OcclideStatus occlide_report_get_probe(OcclideReportId report, uint32_t probe, OcclideProbeResult *result);

// The `user_data` of one probe.
OcclideStatus occlide_report_get_probe_user_data(OcclideReportId report, uint32_t probe, uint64_t *data);

// One hit of a probe, nearest first.
OcclideStatus occlide_report_get_hit(OcclideReportId report,
                                     uint32_t probe,
                                     uint32_t index,
                                     OcclideHit *hit,
                                     size_t size);

// When the GPU ran one stage, if the settings asked for timestamps.
OcclideStatus occlide_report_get_stage(OcclideReportId report, uint32_t index, OcclideStageTime *stage, size_t size);

// Checks that a detector can run here, before you create the device, and gives the optional features
// that you can have. The error names what is lacking.
OcclideStatus occlide_check_gpu(const OcclideDetectorDef *def, uint32_t *features);

// Makes an empty world on your device. It never submits or waits: in place of `occlide_world_submit`
// and `occlide_world_poll`, it has `occlide_detector_record` and `occlide_detector_complete`.
OcclideStatus occlide_create_detector(const OcclideDetectorDef *def, OcclideWorldId *world);

// Has pipelines made through your `VkPipelineCache` from now on, or through none if it is 0.
OcclideStatus occlide_detector_set_pipeline_cache(OcclideWorldId world, uint64_t cache);

// Records the test of the actors and probes into a primary `VkCommandBuffer`, outside any render pass.
// With a full ring it records nothing, and gives `OCCLIDE_STATUS_NOT_READY`.
//
// Submit frames to one queue in the order of recording, and hand each number back once, to
// `occlide_detector_complete` or `occlide_detector_discard`. The commands change all bound state.
OcclideStatus occlide_detector_record(OcclideWorldId world,
                                      void *commands,
                                      const OcclideHostVertices *vertices,
                                      uint32_t count,
                                      uint64_t *frame);

// A storage buffer with a word for each actor's slot, to read through `occlide_glsl_header`. It holds
// this frame's verdicts for the commands between this frame's and the next's.
OcclideStatus occlide_detector_get_verdicts(OcclideWorldId world, uint64_t frame, OcclideBufferRange *verdicts);

// The vertices of an actor, for those same commands, or `OCCLIDE_STATUS_ABSENT` if it was not marked as drawn.
OcclideStatus occlide_detector_get_vertices(OcclideActorId actor,
                                            uint64_t frame,
                                            OcclideSkinnedVertices *vertices,
                                            size_t size);

// The report of the oldest frame, for you to destroy. Your fence must have said that the frame has run.
OcclideStatus occlide_detector_complete(OcclideWorldId world, uint64_t frame, OcclideReportId *report);

// Gives up a frame, with no report. Its commands must have run, or never be submitted.
OcclideStatus occlide_detector_discard(OcclideWorldId world, uint64_t frame);

// Tests two meshes against each other in each of their `count` frames, and blocks for the answers.
// Of the measures it takes the depth, and the margin, which may be infinite.
// The world must have a device of its own, and no actors.
OcclideStatus occlide_world_measure(OcclideWorldId world,
                                    const OcclideMeshFrames *a,
                                    const OcclideMeshFrames *b,
                                    const OcclideMeasures *measures,
                                    OcclideMeasurement *answers,
                                    uint32_t count,
                                    size_t size);

// The volume of a pair that overlaps and has asked for it, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_overlap(OcclideReportId report, uint32_t pair, OcclideOverlap *overlap, size_t size);

// The buried surface of a pair that overlaps and has asked for it, or `OCCLIDE_STATUS_ABSENT`.
OcclideStatus occlide_report_get_buried_surface(OcclideReportId report,
                                                uint32_t pair,
                                                OcclideBuriedSurface *surface,
                                                size_t size);

// Pairs two parts of a model, for any of its actors. It compares them in the rest pose, so make it once.
//
// A part has no inside, so its depth is how far it has passed the other's surface. The rest pose says which
// way that is: a hand passes behind a chest, and skin that a coat covers passes out in front of it.
OcclideStatus occlide_create_part_pair(OcclideModelId model,
                                       const OcclidePartDef *a,
                                       const OcclidePartDef *b,
                                       OcclidePartPairId *parts);

// Destroys the id. The actors that have been given the pair keep it.
OcclideStatus occlide_destroy_part_pair(OcclidePartPairId parts);

// Has these pairs of an actor's parts tested in each frame, in place of any earlier ones.
//
// They get contacts, and the distance, depth and buried surface that the actor's measures ask for.
// They cause no events, and a motion does not sweep them.
OcclideStatus occlide_actor_set_part_pairs(OcclideActorId actor, const OcclidePartPairId *pairs, uint32_t count);

// Finds the answer for one of an actor's pairs of parts, in the order in which they were set, or gives
// `OCCLIDE_STATUS_ABSENT`. `pair` gets an index past the report's `pair_count`, which
// `occlide_report_get_pair` and the like take as any other. There `a` stands for the first part.
OcclideStatus occlide_report_find_part_pair(OcclideReportId report,
                                            OcclideActorId actor,
                                            uint32_t index,
                                            uint32_t *pair);

// Makes a pusher that moves actors within some axes. With `OCCLIDE_AXES_ALL`, `vector` may be null.
OcclideStatus occlide_create_pusher(uint32_t axes, const double *vector, OcclidePusherId *pusher);

// Frees a pusher.
OcclideStatus occlide_destroy_pusher(OcclidePusherId pusher);

// Writes three doubles for each of `count` movers: the move that keeps it out of others now. It moves nothing.
//
// Call it in every frame. `report` is the world's latest, or a zeroed id if there is no new one.
// Each mover must have measures with `depth`, and `within` wider than the way that it closes in while a report is late.
OcclideStatus occlide_pusher_find_moves(OcclidePusherId pusher,
                                        OcclideWorldId world,
                                        OcclideReportId report,
                                        const OcclideActorId *movers,
                                        uint32_t count,
                                        double *moves);

// Finds a short move of an actor after which it collides with none of `count` others, and does not make it.
// `vector` and `step` are three doubles in world space. With `OCCLIDE_AXES_ALL`, `vector` may be null.
//
// The step is zero if nothing collides. It gives `OCCLIDE_STATUS_ABSENT` if it found no such move.
// It blocks for some dozens of frames. The world must have a device of its own, and no frame in flight.
OcclideStatus occlide_actor_find_separation(OcclideActorId actor,
                                            const OcclideActorId *others,
                                            uint32_t count,
                                            uint32_t axes,
                                            const double *vector,
                                            double *step);

// Asks the next frame how far `count` points, each of three doubles in world space, lie from an actor.
// `set`, which may be null, gets the index of this set of points in that frame's report.
OcclideStatus occlide_actor_ask_signed_distances(OcclideActorId actor,
                                                 const double *points,
                                                 uint32_t count,
                                                 uint32_t *set);

// The answer for each of a set's `count` points. It gives `OCCLIDE_STATUS_ABSENT` if the frame had no
// such set, or a GPU list was full.
OcclideStatus occlide_report_get_signed_distances(OcclideReportId report,
                                                  uint32_t set,
                                                  OcclideSignedDistance *answers,
                                                  uint32_t count,
                                                  size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// Whether the library that was loaded serves this header. Call it first.
#define OCCLIDE_CHECK_VERSION() occlide_check_version(OCCLIDE_VERSION_MAJOR, OCCLIDE_VERSION_MINOR)

// These are compiled into your program, so that they return each struct at the size that it has here.
#define OCCLIDE_DEFAULTS(Type, function)                     \
    static inline Type function(void) {                      \
        Type value;                                          \
        memset(&value, 0, sizeof value);                     \
        occlide_write_defaults(#Type, &value, sizeof value); \
        return value;                                        \
    }

OCCLIDE_DEFAULTS(OcclideClipDef, occlide_default_clip_def)
OCCLIDE_DEFAULTS(OcclideDetectorDef, occlide_default_detector_def)
OCCLIDE_DEFAULTS(OcclideHostVertices, occlide_default_host_vertices)
OCCLIDE_DEFAULTS(OcclideKeys, occlide_default_keys)
OCCLIDE_DEFAULTS(OcclideMeasures, occlide_default_measures)
OCCLIDE_DEFAULTS(OcclideMeshDef, occlide_default_mesh_def)
OCCLIDE_DEFAULTS(OcclideMeshFrames, occlide_default_mesh_frames)
OCCLIDE_DEFAULTS(OcclideModelDef, occlide_default_model_def)
OCCLIDE_DEFAULTS(OcclideNodeDef, occlide_default_node_def)
OCCLIDE_DEFAULTS(OcclidePartDef, occlide_default_part_def)
OCCLIDE_DEFAULTS(OcclideProbe, occlide_default_probe)
OCCLIDE_DEFAULTS(OcclideSettings, occlide_default_settings)
OCCLIDE_DEFAULTS(OcclideTrack, occlide_default_track)
OCCLIDE_DEFAULTS(OcclideWorldDef, occlide_default_world_def)

#undef OCCLIDE_DEFAULTS

#endif // OCCLIDE_H
