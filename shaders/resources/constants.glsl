// Constants that the host and the shaders share. `build.rs` turns each one into a Rust constant.

// No such index.
const uint NONE = 0xffffffffu;

const uint WORKGROUP_SIZE = 64u;
// Workgroups in a row of a dispatch. A device need not allow more than 65,535.
const uint DISPATCH_WIDTH = 32768u;

const uint CLUSTER_TRIANGLES = 32u;
const uint BVH_WIDTH = 8u;
const uint WALL_GROUPS = 32u;
// A cluster with no more joints than this lists them, and is skinned with their matrices at hand.
const uint LISTED_JOINTS = 8u;
// The first round for contacts takes one pair of clusters in 2 to the power of this.
const uint MOST_SPARSITY = 5u;
// Later rounds skip the contacts that are known between this many bones of each model. A pair of actors has a bit for each two.
const uint RANKED_BONES = 64u;
const uint NO_RANK = 255u;
const uint KNOWN_WORDS = 128u;

// Rows of 16 bytes in each kind of record.
const uint ACTOR_ROWS = 5u;
const uint PAIR_ROWS = 4u;
const uint NODE_ROWS = 4u;
const uint CLUSTER_ROWS = 4u;
const uint PROBE_ROWS = 2u;
const uint RESULT_ROWS = 7u;
const uint REST_CLUSTER_ROWS = 3u;
const uint HIT_ROWS = 4u;
const uint SAMPLE_ROWS = 3u;
const uint VIEW_ROWS = 3u;
const uint BURIED_CLUSTER_ROWS = 4u;
const uint TILE_ROWS = 35u;

// The variants of the kernels that descend. Without one, they look for what touches now.
const uint WITHIN_REACH = 1u;
const uint IN_MOTION = 2u;
const uint OF_CAPSULES = 3u;
// The variant of the narrow phase that also tests the caps, which close a mesh's small openings.
const uint WITH_CAPS = 4u;

// The query that a result answers. The first three are also the words of a pair's row of keys.
const uint IMPACT = 0u;
const uint DISTANCE = 1u;
const uint DEPTH = 2u;
const uint CONTACT = 3u;
// A key is the bits of a number that is not negative, with these replaced by a hash that breaks ties.
const uint KEY_HASH_BITS = 63u;
// The sums that give a pair's push, for walls and then for all else: see `query/overlap/buried/sum_curves.comp`.
const uint PUSH_WORDS = 7u;
// Those sums count in this many parts of their unit.
const uint PUSH_SCALE = 0x4000000u;
// The length has a unit that is this many times larger.
const uint CURVE_UNITS = 64u;

// Bits of the flags of one side of a pair's buried surface: what is asked of it,
const uint FOR_DEPTH = 1u;
const uint FOR_VOLUME = 2u;
const uint FOR_LISTING = 4u;
// and, if the other side has no inside, whether it is buried in front of that, or where it reaches less far. Otherwise it is behind.
const uint BURIED_IN_FRONT = 8u;
const uint BURIED_ON_NEARER_SIDE = 16u;
// The other part goes around some space, and only what is in its box can be buried.
const uint BURIED_WITHIN_BOX = 32u;

// The clusters from which the search for depth starts: the few that go first, to set a depth to beat, and the others.
const uint EARLY_SEEDS = 1u;
const uint LATE_SEEDS = 2u;
// A search in few rounds plans to halve a triangle up to this often in each.
const uint MOST_HALVINGS = 9u;

// The words at which the parts of a pair's volume start, and its size: see `query/overlap/volume/grids.glsl`.
const uint VOLUME_AREAS = 6u;
const uint VOLUME_CELLS = 24u;
const uint VOLUME_VIEW = 30u;
const uint VOLUME_UNIT = 31u;
const uint VOLUME_SUM = 32u;
const uint VOLUME_HITS = 34u;
const uint VOLUME_SPARED = 35u;
const uint VOLUME_WORDS = 36u;
// Tiles along a side of a grid of rays, at most.
const uint GRID_TILES = 128u;
// A sum of two words counts in this many parts of its unit in its high word, and a gradient in this many parts of a ray.
const uint WIDE_SCALE = 256u;
const uint GRADIENT_SCALE = 1024u;

// Lavapipe silently ends an invocation's loops after 65,535 rounds. These keep one sample within that.
// One that needs more is searched by brute force, with an invocation for every `RUN_NODES` nodes of the BVH.
const uint MOST_CLUSTERS = 300u;
const uint MOST_OPEN_EDGES = 12288u;
const uint RUN_NODES = 64u;

// A triangle is one word: its corners among its cluster's vertices, and then its part in containment.
const uint CORNER_BITS = 7u;
const uint WALL_GROUP_SHIFT = 24u;
const uint IS_WALL = 0x20000000u;
const uint IS_REVERSED = 0x40000000u;

// A list's header is two VkDispatchIndirectCommands that overlap, and then the count of items. The first is for a
// kernel whose invocations share items, and the second for any other.
const uint HEADER_WORDS = 8u;
const uint HEADER_UNSHARED = 1u;
const uint HEADER_COUNT = 4u;
const uint MOST_ITEMS = 0x40000000u;

const uint FITTED_VIEWS = 3u;
// Cells along a side of a view.
const uint VIEW_CELLS = 32u;
// A VkDrawIndirectCommand.
const uint DRAW_WORDS = 4u;
// The word at which the cells of a pair's fitting start, and its size: see `occlusion/fitting/fitting.glsl`.
const uint FITTING_CELLS = 6u;
const uint FITTING_WORDS = 102u;

// A bit of the joint of a hit or a result.
const uint NO_INVERSE = 0x80000000u;

// Bits of an actor's flags.
const uint ACTOR_MIRRORED = 1u;
const uint ACTOR_MORPHED = 2u;
// Every node of its BVH is bounded at the start, so none needs expanding.
const uint ACTOR_BOUNDED_WHOLE = 4u;
// Its bounds come from its vertices, and not from its joints.
const uint ACTOR_BOUNDED_BY_VERTICES = 8u;
// It has no inside, and what has passed behind its faces is buried.
const uint ACTOR_SURFACE_ONLY = 16u;
// Some of its joints are scaled to nothing.
const uint ACTOR_PARTLY_COLLAPSED = 32u;

// Bits of the flags of a pair or a probe.
const uint SURFACES_CROSS = 1u;
const uint A_INSIDE_B = 2u;
const uint B_INSIDE_A = 4u;
const uint HAS_REGION = 8u;
const uint OVERFLOWED = 16u;
// Containment has lost work, which matters only if the surfaces do not cross.
const uint POINTS_OVERFLOWED = 32u;
const uint QUERIES_PASSED = 64u;
const uint TOUCHED_IN_MOTION = 128u;
// Any of these says that a pair overlaps now.
const uint OVERLAPS = 7u;
// Any of these makes it a collision: those, the queries of a depth method, or a touch on the way.
const uint COLLIDING = 199u;
