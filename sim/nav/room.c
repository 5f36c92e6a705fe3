#include "nav/room.h"

#include "nav/crowd.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOMY_TILES = 200, /* a region of this many is no pocket */
    FAR = 24,          /* tiles that a way out is looked for */
    SIDE = 2 * FAR + 1,
    MOST_REGIONS = 16,
};

/* A spreading search, in a window round its first tile. */
typedef struct Spread {
    Tile origin;
    int32_t count;
    bool has[SIDE * SIDE];
    Tile tiles[SIDE * SIDE];
} Spread;

static int32_t place_in(const Spread *spread, Tile tile) {
    int32_t x = tile.x - spread->origin.x + FAR, y = tile.y - spread->origin.y + FAR;
    return x < 0 || y < 0 || x >= SIDE || y >= SIDE ? -1 : y * SIDE + x;
}

static Spread *spread_from(Tile origin) {
    Spread *spread = memory_resize(NULL, sizeof *spread);
    memset(spread->has, 0, sizeof spread->has);
    spread->origin = spread->tiles[0] = origin;
    spread->count = 1;
    spread->has[place_in(spread, origin)] = true;
    return spread;
}

/* Adds the tiles beside one that are open, or else that are no walls. False if one lies past the window. */
static bool spread_on(Spread *spread, const Terrain *terrain, Tile tile, bool only_open) {
    Point step = {1, 0};
    bool is_inside = true;
    for (int side = 0; side < 4; side++, step = point_turn(step)) {
        Tile next = {tile.x + step.x, tile.y + step.y};
        int32_t place = place_in(spread, next);
        Ground ground = terrain_ground(terrain, next);
        if (only_open ? ground != GROUND_OPEN : ground == GROUND_WALL) continue;
        is_inside &= place >= 0;
        if (place < 0 || spread->has[place]) continue;
        spread->has[place] = true;
        spread->tiles[spread->count++] = next;
    }
    return is_inside;
}

/* Up to ROOMY_TILES. */
static int32_t measure_region(Terrain *terrain, Tile tile, int32_t region) {
    if (region == terrain->roomy_region) return ROOMY_TILES;
    Spread *spread = spread_from(tile);
    int32_t size = 0;
    while (size < MIN_OF(spread->count, ROOMY_TILES))
        size = spread_on(spread, terrain, spread->tiles[size], true) ? size + 1 : ROOMY_TILES;
    if (spread->count >= ROOMY_TILES) terrain->roomy_region = region;
    free(spread);
    return size;
}

typedef struct WayOut {
    Terrain *terrain;
    Spread *spread;
    int32_t regions[MOST_REGIONS], sizes[MOST_REGIONS], region_count, largest;
} WayOut;

static int32_t size_at(WayOut *way, Tile tile) {
    int32_t region = terrain_region(way->terrain, tile), at = 0;
    while (at < way->region_count && way->regions[at] != region) at++;
    if (!region || at < way->region_count) return region ? way->sizes[at] : 0;
    int32_t size = measure_region(way->terrain, tile, region);
    if (at == MOST_REGIONS) return size;
    way->regions[way->region_count++] = region;
    return way->sizes[at] = size;
}

static bool is_way_out(const void *context, Tile tile) {
    WayOut *way = (WayOut *)context;
    int32_t place = place_in(way->spread, tile);
    return place >= 0 && way->spread->has[place] && size_at(way, tile) == way->largest;
}

static bool find_way_out(Terrain *terrain, TileSearch search, Tile *tile) {
    WayOut way = {terrain, spread_from(*tile)};
    for (int32_t i = 0; i < way.spread->count; i++) {
        int32_t size = size_at(&way, way.spread->tiles[i]);
        way.largest = MAX_OF(way.largest, size);
        if (size < ROOMY_TILES) spread_on(way.spread, terrain, way.spread->tiles[i], false);
    }
    search.radius = FAR;
    search.accepts = is_way_out;
    search.context = &way;
    bool found = way.largest && terrain_nearest(terrain, &search, tile);
    free(way.spread);
    return found;
}

bool room_find(const World *world, Terrain *terrain, Point near, Point *room) {
    Tile tile = terrain_tile_at(terrain, near);
    Ground ground = terrain_ground(terrain, tile);
    TileSearch search = {.from = near, .way = point_sub(world_centre(world), near), .radius = LIMIT_MAP_SIDE};
    if (ground && !(ground == GROUND_BUILDING && find_way_out(terrain, search, &tile)) &&
        !terrain_nearest(terrain, &search, &tile))
        return false;
    *room = ground ? terrain_centre(terrain, tile) : terrain_settle(terrain, near);
    return true;
}

/* A wide unit that has no room at all stands where a narrow one could. */
void room_make_fit(World *world, Unit *unit) {
    Point room;
    if (!unit_is_mobile(unit) || unit->holder || terrain_fits(nav_terrain_of(world, unit), unit_position(unit))) return;
    if (!room_find(world, nav_terrain_of(world, unit), unit_position(unit), &room) &&
        !room_find(world, &world->nav->terrain, unit_position(unit), &room))
        return;
    if (point_equal(room, unit_position(unit))) return;
    crowd_put(world, unit, room);
    crowd_wake(world, unit);
}

bool room_to_back_off(const World *world, const Unit *unit, Goal goal, int32_t distance, Point *room) {
    static const Point turns[] = {{1, 0}, {2, 1}, {2, -1}, {1, 2}, {1, -2}, {0, 1}, {0, -1}};
    const Terrain *terrain = nav_terrain_of(world, unit);
    Point from = unit_position(unit), edge = point_clamp(from, goal.at, goal.half), away = point_sub(from, edge);
    if (!away.x && !away.y) away = point_sub(world_centre(world), from);
    for (const Point *turn = turns; turn < turns + COUNT_OF(turns); turn++) {
        Point way = point_add(point_scale(away, turn->x, 1), point_scale(point_turn(away), turn->y, 1));
        *room = point_add(edge, point_resize(way, distance + ONE / 2));
        if (!point_within(*room, point_clamp(*room, goal.at, goal.half), distance) && terrain_holds(terrain, *room) &&
            terrain_fits(terrain, *room) && terrain_line_clear(terrain, from, *room))
            return true;
    }
    return false;
}

int32_t room_region(const World *world, Terrain *terrain, Point point) {
    Point room;
    return room_find(world, terrain, point, &room) ? terrain_region(terrain, terrain_tile_at(terrain, room)) : 0;
}
