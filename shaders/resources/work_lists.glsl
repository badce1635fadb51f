// Work lists: a compute pass takes an item from one list, and appends to another.
//
// Appending also sizes the indirect dispatch that will read the list, so nothing is read back
// between passes. A full list goes on counting, which tells the CPU how large to make it.

#include "resources/tables.glsl"

#ifdef SHARES_ITEMS
// The invocations along y have the same item. The device decides how many there are.
layout(local_size_x = WORKGROUP_SIZE, local_size_y_id = 1) in;
layout(constant_id = 2) const uint SHARERS = 1u;
#else
layout(local_size_x = WORKGROUP_SIZE) in;
#endif

// A GPU runs invocations in any order, so no answer may depend on it. Tests turn the order round.
layout(constant_id = 4) const bool REVERSES_LISTS = false;

uint in_order(uint place, uint count) { return REVERSES_LISTS ? count - 1u - place : place; }

uint workgroup_index() { return gl_WorkGroupID.y * DISPATCH_WIDTH + gl_WorkGroupID.x; }

// Gives this invocation's index in `source`, unless the list has ended.
bool take_index(out uint index) {
    uint place = workgroup_index() * WORKGROUP_SIZE + gl_LocalInvocationID.x;
    uint count = source.header_word == NONE ? source.capacity : min(state[source.header_word + HEADER_COUNT], source.capacity);
    index = in_order(place, count);
    return place < count;
}

// Sets bits of the flags of a task: a pair, a substep or a probe.
void raise(uint task, uint flags) { atomicOr(state[flags_word + task], flags); }
// Other invocations may be raising them just now, so a clear bit promises nothing until a barrier.
bool is_raised(uint task, uint flags) { return (atomicOr(state[flags_word + task], 0u) & flags) != 0u; }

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
    if (first < end && last_group * WORKGROUP_SIZE >= first) {
        atomicMax(state[list.header_word], min(last_group + 1u, DISPATCH_WIDTH));
        atomicMax(state[list.header_word + 1u], last_group / DISPATCH_WIDTH + 1u);
        atomicMax(state[list.header_word + 2u], 1u);
    }
    return Run(first, end, list.first_row);
}

// If not all fit, the task goes without an answer.
Run reserve_for(uint task, uint count, List list) {
    Run run = reserve(list, count);
    if (run.end != run.next + count) raise(task, OVERFLOWED);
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
