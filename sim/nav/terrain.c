#include "nav/terrain.h"

#include <stdlib.h>
#include <string.h>

void terrain_init(Terrain *terrain, const Map *map, uint32_t closed, bool is_wide) {
    *terrain =
        (Terrain){.width = map->width, .height = map->height, .stride = map->width + 2 * TERRAIN_BORDER, .version = 1};
    terrain->cell_count = terrain->stride * (map->height + 2 * TERRAIN_BORDER);
    terrain->cells = memory_alloc((size_t)terrain->cell_count, 1);
    memset(terrain->cells, GROUND_WALL, (size_t)terrain->cell_count);
    const uint8_t *kind = map->tiles;
    for (int32_t y = 0; y < map->height; y++) {
        uint8_t *row = terrain->cells + terrain_index(terrain, (Tile){0, y});
        for (int32_t x = 0; x < map->width; x++) row[x] = closed >> kind[x] & 1;
        kind += map->width;
    }
    terrain->shift = is_wide ? ONE / 2 : 0;
    uint8_t *cell = terrain->cells;
    for (; is_wide && cell + terrain->stride + 1 < terrain->cells + terrain->cell_count; cell++)
        *cell |= (uint8_t)(cell[1] | cell[terrain->stride] | cell[terrain->stride + 1]);
}

void terrain_free(Terrain *terrain) {
    free(terrain->cells);
    free(terrain->regions);
}

Point terrain_settle(const Terrain *terrain, Point point) {
    if (terrain_fits(terrain, point)) return point;
    Point inner =
        point_clamp(point, terrain_centre(terrain, terrain_tile_at(terrain, point)), point_both(ONE / 2 - CLEARANCE));
    Point along_x = {inner.x, point.y}, along_y = {point.x, inner.y};
    return terrain_fits(terrain, along_x) ? along_x : terrain_fits(terrain, along_y) ? along_y : inner;
}

/* Exact, and so the same from either end and under any rotation. */
static bool sweep_hits(Point from, Point to, Tile tile) {
    const int32_t half = ONE / 2 + CLEARANCE;
    Point centre = tile_centre(tile), way = point_sub(to, from);
    if (MAX_OF(from.x, to.x) <= centre.x - half || MIN_OF(from.x, to.x) >= centre.x + half) return false;
    if (MAX_OF(from.y, to.y) <= centre.y - half || MIN_OF(from.y, to.y) >= centre.y + half) return false;
    int64_t side = point_cross(way, point_sub(centre, from));
    return (side < 0 ? -side : side) < (int64_t)half * (abs32(way.x) + abs32(way.y));
}

static Point transposed(Point point) {
    return (Point){point.y, point.x};
}

/* Goes along the longer axis. At each step only three tiles across it can be touched. */
bool terrain_line_clear(const Terrain *terrain, Point from, Point to) {
    if (point_equal(from, to)) return terrain_fits(terrain, from);
    from = terrain_own(terrain, from);
    to = terrain_own(terrain, to);
    bool steep = abs32(to.y - from.y) > abs32(to.x - from.x);
    Point a = steep ? transposed(from) : from, b = steep ? transposed(to) : to;
    int32_t along = steep ? terrain->stride : 1, across = steep ? 1 : terrain->stride;
    int32_t first = terrain_floor(MIN_OF(a.x, b.x) - CLEARANCE), last = terrain_floor(MAX_OF(a.x, b.x) + CLEARANCE - 1);
    const int64_t scale = (int64_t)1 << 24;
    int64_t slope = (b.y - a.y) * scale / (b.x - a.x), height = a.y * scale + slope * (first * ONE + ONE / 2 - a.x);
    const uint8_t *origin = terrain->cells + terrain_index(terrain, (Tile){0, 0});
    for (int32_t x = first; x <= last; x++, height += slope * ONE) {
        int32_t y = terrain_floor((int32_t)(height / scale));
        const uint8_t *cell = origin + (x * along + y * across);
        if (!(cell[-across] | cell[0] | cell[across])) continue;
        for (int32_t side = -1; side <= 1; side++)
            if (cell[(ptrdiff_t)side * across] && sweep_hits(a, b, (Tile){x, y + side})) return false;
    }
    return true;
}

static int32_t snap(int32_t coordinate, int32_t half) {
    int32_t shift = half % ONE ? 0 : ONE / 2;
    return (coordinate + shift) / ONE * ONE + ONE / 2 - shift;
}

Point terrain_snap(Point point, Point half) {
    return (Point){snap(point.x, half.x), snap(point.y, half.y)};
}

bool terrain_vacant(const Terrain *terrain, Point centre, Point half) {
    if (centre.x < half.x || centre.y < half.y || centre.x + half.x > terrain->width * ONE ||
        centre.y + half.y > terrain->height * ONE)
        return false;
    Patch patch = patch_around(centre, half);
    for (int32_t y = patch.low.y; y <= patch.high.y; y++)
        for (int32_t x = patch.low.x; x <= patch.high.x; x++)
            if (terrain_ground(terrain, (Tile){x, y})) return false;
    return true;
}

Ring terrain_ring(const Terrain *terrain, Patch patch) {
    Ring ring = {0};
    Tile at = {patch.low.x - 1, patch.low.y - 1};
    Point step = {1, 0};
    for (int side = 0; side < 4; side++, step = point_turn(step))
        for (int32_t left = 2 + (step.x ? patch.high.x - patch.low.x : patch.high.y - patch.low.y); left; left--) {
            bool was_open = !terrain_ground(terrain, at);
            at = (Tile){at.x + step.x, at.y + step.y};
            ring.open += was_open;
            ring.runs += !was_open && !terrain_ground(terrain, at);
        }
    return ring;
}

/* The region of all the open tiles that share a side with the patch; 0 if they have none or several. */
static int32_t region_beside(const Terrain *terrain, Patch patch) {
    int32_t only = 0;
    for (int32_t y = patch.low.y - 1; y <= patch.high.y + 1; y++) {
        int32_t reach = y >= patch.low.y && y <= patch.high.y;
        for (int32_t x = patch.low.x - reach; x <= patch.high.x + reach; x++) {
            int32_t region = terrain->regions[terrain_index(terrain, (Tile){x, y})];
            if (region && only && region != only) return 0;
            if (region) only = region;
        }
    }
    return only;
}

static void forget_regions(Terrain *terrain) {
    free(terrain->regions);
    terrain->regions = NULL;
}

/* Most changes neither cut a region in two nor join two, and then the regions are kept. */
void terrain_fill(Terrain *terrain, Patch patch, Ground ground) {
    int32_t region = terrain->regions && !ground ? region_beside(terrain, patch) : 0;
    if (terrain->regions && (ground ? terrain_ring(terrain, patch).runs > 1 : !region)) forget_regions(terrain);
    bool has_walls = false;
    for (int32_t y = patch.low.y; y <= patch.high.y; y++)
        for (int32_t x = patch.low.x; x <= patch.high.x; x++) {
            int32_t at = terrain_index(terrain, (Tile){x, y});
            has_walls |= terrain->cells[at] == GROUND_WALL;
            if (terrain->cells[at] == GROUND_WALL) continue;
            terrain->cells[at] = (uint8_t)ground;
            if (terrain->regions) terrain->regions[at] = region;
        }
    if (has_walls && !ground) forget_regions(terrain);
    terrain->roomy_region = 0;
    terrain->version++;
}

/* Since no corner may be cut, tiles are joined by their sides alone. Fills a row's run at a time. */
static void flood(Terrain *terrain, int32_t seed, Ints *waiting) {
    const uint8_t *cells = terrain->cells;
    int32_t *regions = terrain->regions;
    VEC_PUSH(waiting, seed);
    while (waiting->count) {
        int32_t at = waiting->items[--waiting->count];
        if (regions[at]) continue;
        while (!cells[at - 1]) at--;
        for (int32_t first = at; !cells[at]; at++) {
            regions[at] = seed;
            for (int32_t next = at - terrain->stride; next <= at + terrain->stride; next += 2 * terrain->stride)
                if (!cells[next] && !regions[next] && (at == first || cells[next - 1])) VEC_PUSH(waiting, next);
        }
    }
}

int32_t terrain_region(Terrain *terrain, Tile tile) {
    if (!terrain->regions) {
        terrain->regions = memory_alloc((size_t)terrain->cell_count, sizeof(int32_t));
        Ints waiting = {0};
        for (int32_t at = 0; at < terrain->cell_count; at++)
            if (!terrain->cells[at] && !terrain->regions[at]) flood(terrain, at, &waiting);
        free(waiting.items);
    }
    return terrain->regions[terrain_index(terrain, tile)];
}

bool terrain_touches(Terrain *terrain, Patch patch, int32_t region) {
    if (terrain_region(terrain, patch.low) == region) return true;
    if (!terrain_ground(terrain, patch.low) && patch.low.x == patch.high.x) return false;
    for (int32_t x = patch.low.x; x <= patch.high.x; x++)
        if (terrain_region(terrain, (Tile){x, patch.low.y - 1}) == region ||
            terrain_region(terrain, (Tile){x, patch.high.y + 1}) == region)
            return true;
    for (int32_t y = patch.low.y; y <= patch.high.y; y++)
        if (terrain_region(terrain, (Tile){patch.low.x - 1, y}) == region ||
            terrain_region(terrain, (Tile){patch.high.x + 1, y}) == region)
            return true;
    return false;
}

bool terrain_nearest(const Terrain *terrain, TileSearch *search, Tile *found) {
    Tile centre = terrain_tile_at(terrain, search->from);
    Point best = {0};
    int64_t least = INT64_MAX;
    int32_t last_ring = MIN_OF(search->radius, MAX_OF(terrain->width, terrain->height));
    for (int32_t ring = 0; ring <= last_ring && (int64_t)(ring - 1) * (ring - 1) * ONE * ONE <= least; ring++)
        for (int32_t y = MAX_OF(centre.y - ring, 0); y <= MIN_OF(centre.y + ring, terrain->height - 1); y++)
            for (int32_t x = centre.x - ring; x <= centre.x + ring; x += abs32(y - centre.y) == ring ? 1 : 2 * ring) {
                Tile tile = {x, y};
                search->visited++;
                if (x < 0 || x >= terrain->width || terrain_ground(terrain, tile)) continue;
                Point offset = point_sub(terrain_centre(terrain, tile), search->from);
                int64_t distance = point_dot(offset, offset);
                if (distance > least || (distance == least && !direction_preferred(offset, best, search->way)))
                    continue;
                if (search->accepts && !search->accepts(search->context, tile)) continue;
                least = distance;
                best = offset;
                *found = tile;
            }
    return least != INT64_MAX;
}
