/* Chooses starts for a map that has none: in one region, far apart, and with equal room round each. */
#include "game/parts.h"
#include "nav/terrain.h"

#include <stdlib.h>

enum { BEST_ROOM = 8, MOST_SAMPLES_A_SIDE = 256, EXPANSION_SPACING = 20 * ONE, MOST_PLACES = 3 * LIMIT_PLAYERS };

typedef struct Spot {
    Point at;
    int32_t room;     /* tiles to the nearest wall */
    int32_t distance; /* to the nearest place chosen so far */
} Spot;

typedef VEC(Spot) Spots;

/* Two sweeps, each of which takes the least of the four neighbours behind it. */
static uint8_t *measure_room(const Terrain *terrain) {
    uint8_t *room = memory_alloc((size_t)terrain->cell_count, 1);
    for (int32_t cell = 0; cell < terrain->cell_count; cell++) room[cell] = terrain->cells[cell] ? 0 : BEST_ROOM;
    const int32_t behind[] = {1, terrain->stride - 1, terrain->stride, terrain->stride + 1};
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int32_t i = 0; i < terrain->cell_count; i++) {
            int32_t cell = sign > 0 ? i : terrain->cell_count - 1 - i;
            for (int way = 0; way < COUNT_OF(behind) && room[cell]; way++)
                room[cell] = (uint8_t)MIN_OF(room[cell], room[cell - sign * behind[way]] + 1);
        }
    return room;
}

static int32_t largest_region(Terrain *terrain) {
    int32_t *sizes = memory_alloc((size_t)terrain->cell_count + 1, sizeof *sizes), largest = 0;
    for (Tile tile = {0, 0}; tile.y < terrain->height; tile.y++)
        for (tile.x = 0; tile.x < terrain->width; tile.x++) {
            int32_t region = terrain_region(terrain, tile);
            if (region && ++sizes[region] > sizes[largest]) largest = region;
        }
    free(sizes);
    return largest;
}

static Spots sample_spots(const Setup *setup) {
    const Map *map = &setup->map;
    Terrain terrain;
    terrain_init(&terrain, map, way_closed_kinds(setup->rules.ways), false);
    uint8_t *room = measure_room(&terrain);
    int32_t region = largest_region(&terrain), step = (MAX_OF(map->width, map->height) - 1) / MOST_SAMPLES_A_SIDE + 1;
    Spots spots = {0};
    for (Tile tile = {0, 0}; region && tile.y < map->height; tile.y += step)
        for (tile.x = 0; tile.x < map->width; tile.x += step)
            if (terrain_region(&terrain, tile) == region)
                VEC_PUSH(&spots, (Spot){tile_centre(tile), room[terrain_index(&terrain, tile)], 0});
    free(room);
    terrain_free(&terrain);
    return spots;
}

/* Takes `from` as one more chosen place, and finds the spot with enough room that is farthest from all. */
static const Spot *farthest(Spots spots, int32_t room, Point from, bool afresh) {
    const Spot *best = NULL;
    for (Spot *spot = spots.items; spot < spots.items + spots.count; spot++) {
        if (spot->room < room) continue;
        int32_t distance = point_distance(spot->at, from);
        spot->distance = afresh ? distance : MIN_OF(spot->distance, distance);
        if (!best || spot->distance > best->distance) best = spot;
    }
    return best;
}

/* Fills `places`, and `gaps` with each one's distance from those before it. False if no spot has the room. */
static bool spread(Spots spots, int32_t room, Point centre, int32_t count, Point *places, int32_t *gaps) {
    for (int32_t i = 0; i < count; i++) {
        const Spot *spot = farthest(spots, room, i ? places[i - 1] : centre, i <= 1);
        if (!spot) return false;
        places[i] = spot->at;
        gaps[i] = spot->distance;
    }
    return true;
}

static Points keep(Setup *setup, const Point *places, int32_t count) {
    Points points = {ARENA_NEW(&setup->arena, Point, count), count};
    for (int32_t i = 0; i < count; i++) points.items[i] = places[i];
    return points;
}

/* The starts get the most room at which they still lie half as far apart as they could with none. */
bool starts_choose(Setup *setup, Error *error) {
    Map *map = &setup->map;
    Spots spots = sample_spots(setup);
    Point places[MOST_PLACES], centre = {map->width * ONE / 2, map->height * ONE / 2};
    int32_t gaps[MOST_PLACES] = {0}, count = setup->player_count, last = MAX_OF(count, 2) - 1, room = BEST_ROOM;
    bool found = spread(spots, 1, centre, last + 1, places, gaps);
    int32_t widest = gaps[last], extra = 0;
    while (found && !(spread(spots, room, centre, 3 * count, places, gaps) && 2 * gaps[last] >= widest)) room--;
    while (found && extra < 2 * count && gaps[count + extra] >= EXPANSION_SPACING) extra++;
    free(spots.items);
    if (!found) {
        error_format(error, ERROR_INVALID, "the map has no open ground to start on");
        error_nest(error, "/map");
        return false;
    }
    map->starts = keep(setup, places, count);
    if (!map->expansions.count) map->expansions = keep(setup, places + count, extra);
    return true;
}
