// A kernel that loops over a cluster's vertices, or a node's children, defines SHARES_ITEMS. On a GPU, adjacent
// invocations then share an item and take its rows in turn. So their reads are coalesced, and a short list fills more lanes.
//
// Sharers join their results through shared memory, since subgroup arithmetic is optional. Every invocation of the
// workgroup must make the same calls to do so.

// How many share an item on this device: 1 or `BVH_WIDTH`.
layout(constant_id = 1) const uint DEVICE_SHARERS = 1u;

// It has no item of its own, and must write nothing.
bool is_spare = false;

#ifdef SHARES_ITEMS

const uint SHARERS = DEVICE_SHARERS;

// The dispatch has `SHARERS` workgroups along x for each that it would have otherwise.
uint workgroup_index() { return (gl_WorkGroupID.z * DISPATCH_WIDTH + gl_WorkGroupID.y) * SHARERS + gl_WorkGroupID.x; }

shared uvec4 offered[WORKGROUP_SIZE];

void offer(uvec4 row) {
    if (SHARERS == 1u) return;
    barrier();
    offered[gl_LocalInvocationIndex] = row;
    barrier();
}

// What the item's other sharers have offered, for `n` from 1.
uvec4 offer_of(uint n) { return offered[gl_LocalInvocationIndex ^ n]; }

#else

const uint SHARERS = 1u;

uint workgroup_index() { return gl_WorkGroupID.y * DISPATCH_WIDTH + gl_WorkGroupID.x; }
void offer(uvec4 row) {}
uvec4 offer_of(uint n) { return uvec4(0u); }

#endif

// This invocation's place among those that share its item.
uint sharer() { return gl_LocalInvocationIndex % SHARERS; }

// It writes what an item needs only once.
bool is_lead_sharer() { return sharer() == 0u && !is_spare; }

// Of each run of `count` sharers, which is a power of two.
uvec4 or_of_sharers(uvec4 bits, uint count) {
    offer(bits);
    [[unroll]] for (uint n = 1u; n < SHARERS; n++) bits |= n < count ? offer_of(n) : uvec4(0u);
    return bits;
}

uvec4 or_of_sharers(uvec4 bits) { return or_of_sharers(bits, SHARERS); }

vec4 min_of_sharers(vec4 numbers) {
    offer(floatBitsToUint(numbers));
    [[unroll]] for (uint n = 1u; n < SHARERS; n++) numbers = min(numbers, uintBitsToFloat(offer_of(n)));
    return numbers;
}

vec4 max_of_sharers(vec4 numbers) { return -min_of_sharers(-numbers); }

Box union_of_sharers(Box box) { return Box(min_of_sharers(box.low.xyzz).xyz, max_of_sharers(box.high.xyzz).xyz); }
