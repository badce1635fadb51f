// A tile of rays, and their fragments. `grids.glsl` has the method.

#include "query/overlap/volume/grids.glsl"

const uint TILE_RAYS = TILE_SIDE * TILE_SIDE;
const uint TILE_RECORD_ROWS = 3u;

// Two words for each of its rays follow: the row of its last fragment or 0, and the `Counts` of the walls beyond the region.
struct Tile {
    uint pair, view;
    // The place of its first ray in the grid.
    uvec2 first_ray;
    // For each side, the groups of walls that count here, and those of them whose rims matter.
    uvec2 groups, open_groups;
    // Its part of the region, in the view's coordinates.
    vec2 corner, cell;
    float low, high;
};

#define LAST_FRAGMENT(row, ray) frame[(row) + TILE_RECORD_ROWS + (ray) / 2u][2u * ((ray) % 2u)]
#define WALLS_BEYOND(row, ray) frame[(row) + TILE_RECORD_ROWS + (ray) / 2u][2u * ((ray) % 2u) + 1u]

uint tile_row_of(uint index) { return arguments.tiles.first_row + index * TILE_ROWS; }
uint tile_index_of(uint row) { return (row - arguments.tiles.first_row) / TILE_ROWS; }

Tile load_tile(uint row) {
    uvec4 a = frame_row(row), c = frame_row(row + 2u);
    vec4 b = uintBitsToFloat(frame_row(row + 1u));
    return Tile(a.x, a.y >> 30u, uvec2(a.y, a.y >> 15u) & 0x7fffu, a.zw, c.xy, b.xy, b.zw, uintBitsToFloat(c.z), uintBitsToFloat(c.w));
}

void store_tile(uint row, Tile tile) {
    frame[row] = uvec4(tile.pair, tile.view << 30u | tile.first_ray.y << 15u | tile.first_ray.x, tile.groups);
    frame[row + 1u] = floatBitsToUint(vec4(tile.corner, tile.cell));
    frame[row + 2u] = uvec4(tile.open_groups, floatBitsToUint(vec2(tile.low, tile.high)));
    for (uint n = TILE_RECORD_ROWS; n < TILE_ROWS; n++) frame[row + n] = uvec4(0u);
}

// All that its rays can meet, from the region's near end on.
Box column_of(Tile tile) { return Box(vec3(tile.corner, tile.low), vec3(tile.corner + float(TILE_SIDE) * tile.cell, HUGE)); }

// Where a line's rays lie within their cells. Each line has its own place, so that no thin shape runs between the rays all along.
float stagger_of(Tile tile, uint line) { return float(2u * (hash(uvec3(tile.first_ray.y + line, 1u, 0u)) >> 28u) + 1u) / 32.0; }

// Every pass must place a ray on the very same point.
vec3 point_on_ray(Tile tile, uint ray, float depth) {
    precise vec2 place = tile.corner + (vec2(ray % TILE_SIDE, ray / TILE_SIDE) + vec2(stagger_of(tile, ray / TILE_SIDE), 0.5)) * tile.cell;
    return vec3(place, depth);
}

// A signed count of walls for each side, in one word that can be added to others.
#define Counts uint
Counts count_of(uint side, bool is_negative) { return (is_negative ? ~0u : 1u) << (16u * side); }

ivec2 unpack_counts(Counts counts) {
    int of_a = bitfieldExtract(int(counts), 0, 16);
    return ivec2(of_a, (int(counts) - of_a) >> 16);
}

// Where a ray passes through a wall.
struct Fragment {
    // `TILE_RAYS` times the index of its tile, plus its ray.
    uint ray;
    // The row of the ray's fragment before it in the list, or 0.
    uint next_row;
    float depth;
    // The triangle, and the flags below.
    uint wall;
};

const uint WALL_IS_OF_B = 0x80000000u;
const uint WALL_IS_NEGATIVE = 0x40000000u;

Fragment load_fragment(uint row) {
    uvec4 a = frame_row(row);
    return Fragment(a.x, a.y, uintBitsToFloat(a.z), a.w);
}

uint side_of(Fragment fragment) { return uint((fragment.wall & WALL_IS_OF_B) != 0u); }
uint triangle_of(Fragment fragment) { return fragment.wall & (WALL_IS_NEGATIVE - 1u); }
Counts count_of(Fragment fragment) { return count_of(side_of(fragment), (fragment.wall & WALL_IS_NEGATIVE) != 0u); }
