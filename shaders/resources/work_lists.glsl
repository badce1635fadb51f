// Work lists: a compute pass takes an item from one list, and appends to another.
//
// Appending also sizes the indirect dispatch that will read the list, so nothing is read back
// between passes. A full list goes on counting, which tells the CPU how large to make it.

#include "common/box.glsl"
#include "resources/tables.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

#include "resources/sharers.glsl"

// A GPU runs invocations in any order, so no answer may depend on it. Tests turn the order round.
layout(constant_id = 3) const bool REVERSES_LISTS = false;

uint in_order(uint place, uint count) { return REVERSES_LISTS ? count - 1u - place : place; }

// Gives this invocation's index in `source`, unless the list has ended. Invocations that share items must all reach
// their workgroup's barriers. So those past the end take the last item again, and are marked as spare.
bool take_index(out uint index) {
    uint first = workgroup_index() * (WORKGROUP_SIZE / SHARERS), place = first + gl_LocalInvocationIndex / SHARERS;
    uint count = source.header_word == NONE ? source.capacity : min(state[source.header_word + HEADER_COUNT], source.capacity);
    is_spare = SHARERS != 1u && place >= count;
    index = in_order(is_spare ? count - 1u : place, count);
    return (SHARERS != 1u ? first : place) < count;
}

// Sets bits of the flags of a task: a pair, a substep or a probe.
void raise(uint task, uint flags) { atomicOr(state[flags_word + task], flags); }
// The same, and says whether no invocation had set them before.
bool is_first_to_raise(uint task, uint flags) { return (atomicOr(state[flags_word + task], flags) & flags) == 0u; }
// Other invocations may be raising them just now, so a clear bit promises nothing until a barrier.
bool is_raised(uint task, uint flags) { return (atomicOr(state[flags_word + task], 0u) & flags) != 0u; }

// The flag that this kernel raises for a task that loses work.
#ifndef FULL_LIST
#define FULL_LIST OVERFLOWED
#endif

// Whether a task with these flags goes without an answer. `src/detect/results.rs` has the same.
bool has_lost_work(uint flags) { return (flags & OVERFLOWED) != 0u || (flags & (POINTS_OVERFLOWED | SURFACES_CROSS)) == POINTS_OVERFLOWED; }

// Counts a run of items in a word of `state`, and says whether they fit.
bool reserve_run(uint count_word, uint capacity, uint count, out uint first) {
    first = atomicAdd(state[count_word], count);
    // Billions of refused items would wrap the count round to where they seem to fit.
    if (first > MOST_ITEMS) atomicMin(state[count_word], MOST_ITEMS);
    return first + count <= capacity;
}

// The indices in a list that one invocation fills.
struct Run {
    uint next;
    uint end;
    uint list_row;
};

// Makes room for as many of these items as fit. One invocation asks once, so that few meet at the counter.
Run reserve(List list, uint count) {
    uint first = 0u;
    if (count != 0u) reserve_run(list.header_word + HEADER_COUNT, list.capacity, count, first);
    uint end = min(first + count, list.capacity), last_group = (end - 1u) / WORKGROUP_SIZE;
    bool starts_group = first < end && last_group * WORKGROUP_SIZE >= first;
    uvec4 sizes = uvec4(DEVICE_SHARERS, min(last_group + 1u, DISPATCH_WIDTH), last_group / DISPATCH_WIDTH + 1u, 1u);
    for (uint n = starts_group ? 0u : 4u; n < 4u; n++) atomicMax(state[list.header_word + n], sizes[n]);
    return Run(first, end, list.first_row);
}

// If not all fit, the task goes without an answer.
Run reserve_for(uint task, uint count, List list) {
    Run run = reserve(list, count);
    if (run.end != run.next + count) raise(task, FULL_LIST);
    return run;
}

Run reserve_for(uint task, uint count) { return reserve_for(task, count, target); }

bool has_room(Run run) { return run.next < run.end; }

void put_row(inout Run run, uvec4 row) {
    if (has_room(run)) frame[run.list_row + run.next] = row;
    run.next++;
}

// GLSL has no generics, so each kind of item gets its own functions. An item is one row of a list.
#define LIST_FUNCTIONS(Item) \
    void load_item(uint row, out Item item) { unpack(frame_row(row), item); } \
    bool take_item(out Item item) { \
        uint index; \
        if (!take_index(index)) return false; \
        load_item(source.first_row + index, item); \
        return true; \
    } \
    void put(inout Run run, Item item) { put_row(run, pack(item)); } \
    void append(Item item, List list) { \
        Run run = reserve_for(pack(item).x, 1u, list); \
        put(run, item); \
    } \
    void append(Item item) { append(item, target); }

// Each declares a struct with these fields, all `uint`. The first is the task that a full list leaves unanswered.
#define ITEM_OF_4(Item, X, Y, Z, W) \
    struct Item { uint X, Y, Z, W; }; \
    uvec4 pack(Item item) { return uvec4(item.X, item.Y, item.Z, item.W); } \
    void unpack(uvec4 row, out Item item) { item = Item(row.x, row.y, row.z, row.w); } \
    LIST_FUNCTIONS(Item)

#define ITEM_OF_3(Item, X, Y, Z) \
    struct Item { uint X, Y, Z; }; \
    uvec4 pack(Item item) { return uvec4(item.X, item.Y, item.Z, 0u); } \
    void unpack(uvec4 row, out Item item) { item = Item(row.x, row.y, row.z); } \
    LIST_FUNCTIONS(Item)

#define ITEM_OF_2(Item, X, Y) \
    struct Item { uint X, Y; }; \
    uvec4 pack(Item item) { return uvec4(item.X, item.Y, 0u, 0u); } \
    void unpack(uvec4 row, out Item item) { item = Item(row.x, row.y); } \
    LIST_FUNCTIONS(Item)
