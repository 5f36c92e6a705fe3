/* The hard ground: walls, buildings and nodes, by tile.
 *
 * A unit's centre keeps CLEARANCE from all of it, whatever the unit's radius, so that every unit
 * fits through a gap of one tile. */
#pragma once

#include "base/geometry.h"
#include "rules/setup.h"

enum { CLEARANCE = 200, TERRAIN_BORDER = 3 };

typedef enum Ground { GROUND_OPEN, GROUND_WALL, GROUND_BUILDING, GROUND_NODE } Ground;

typedef struct Terrain {
    int32_t width, height;
    int32_t stride, cell_count; /* cells include a border of wall, which saves bounds checks */
    uint8_t *cells;             /* a Ground each */
    int32_t version;            /* rises with each change */
    int32_t *regions;           /* NULL until they are asked for, and after a change that may part or join some */
} Terrain;

/* A rectangle of tiles, with both corners included. */
typedef struct Patch {
    Tile low, high;
} Patch;

void terrain_init(Terrain *terrain, const Map *map);
void terrain_free(Terrain *terrain);

static inline int32_t terrain_index(const Terrain *terrain, Tile tile) {
    return (tile.y + TERRAIN_BORDER) * terrain->stride + tile.x + TERRAIN_BORDER;
}

static inline Tile terrain_tile(const Terrain *terrain, int32_t index) {
    return (Tile){index % terrain->stride - TERRAIN_BORDER, index / terrain->stride - TERRAIN_BORDER};
}

/* The tile may be in the border. */
static inline Ground terrain_ground(const Terrain *terrain, Tile tile) {
    return terrain->cells[terrain_index(terrain, tile)];
}

/* The tile of a coordinate that may be in the border. */
static inline int32_t terrain_floor(int32_t coordinate) {
    return (int32_t)((uint32_t)(coordinate + TERRAIN_BORDER * ONE) / ONE) - TERRAIN_BORDER;
}

/* The tiles that a square overlaps; with `half` 0, the one that holds its centre. */
static inline Patch patch_around(Point centre, int32_t half) {
    int32_t inside = half ? half - 1 : 0;
    return (Patch){{terrain_floor(centre.x - half), terrain_floor(centre.y - half)},
                   {terrain_floor(centre.x + inside), terrain_floor(centre.y + inside)}};
}

/* Whether a unit may stand here. The point must be within a tile of the map. */
static inline bool terrain_fits(const Terrain *terrain, Point point) {
    Patch box = patch_around(point, CLEARANCE);
    const uint8_t *top = terrain->cells + terrain_index(terrain, (Tile){0, box.low.y});
    const uint8_t *bottom = terrain->cells + terrain_index(terrain, (Tile){0, box.high.y});
    return !(top[box.low.x] | top[box.high.x] | bottom[box.low.x] | bottom[box.high.x]);
}

/* The nearest place within the same open tile where a unit fits. */
Point terrain_settle(const Terrain *terrain, Point point);

/* Whether a unit can walk straight from one point of the map to the other. */
bool terrain_line_clear(const Terrain *terrain, Point from, Point to);

/* The nearest centre at which a square of this half side covers whole tiles. */
Point terrain_snap(Point point, int32_t half);

/* Whether such a square lies on the map, on open ground alone. */
bool terrain_vacant(const Terrain *terrain, Point centre, int32_t half);
void terrain_fill(Terrain *terrain, Patch patch, Ground ground);

/* The tiles round a patch: how many are open, and in how many runs between closed ones. With one run
 * or none, every route can go round the patch. */
typedef struct Ring {
    int32_t open, runs;
} Ring;

Ring terrain_ring(const Terrain *terrain, Patch patch);

/* Two open tiles have the same region if a unit can walk between them. Others have 0. The number
 * itself depends on the past, and so may only be compared. */
int32_t terrain_region(Terrain *terrain, Tile tile);

/* Whether a tile of the patch, or one that shares a side with it, is in the region. */
bool terrain_touches(Terrain *terrain, Patch patch, int32_t region);

typedef struct TileSearch {
    Point from;
    Point way;      /* breaks ties of distance */
    int32_t radius; /* in tiles */
    bool (*accepts)(const void *context, Tile tile);
    const void *context;
    int32_t visited; /* set by the search */
} TileSearch;

/* The nearest open tile that is accepted; with no `accepts`, the nearest open tile. */
bool terrain_nearest(const Terrain *terrain, TileSearch *search, Tile *found);
