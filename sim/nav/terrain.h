/* The hard ground: walls, buildings and nodes, by tile.
 *
 * A unit's centre keeps CLEARANCE from all of it, so that a unit up to a tile wide fits through a gap of one tile. A
 * wider one has a terrain of its own, whose tiles lie half a tile off: each is open if all four that it overlaps are.
 */
#pragma once

#include "base/geometry.h"
#include "rules/setup.h"

enum { CLEARANCE = 200, TERRAIN_BORDER = 3 };

typedef enum Ground { GROUND_OPEN, GROUND_WALL, GROUND_BUILDING } Ground;

typedef struct Terrain {
    int32_t width, height;
    int32_t shift;              /* of its tiles from the map's */
    int32_t stride, cell_count; /* cells include a border of wall, which saves bounds checks */
    uint8_t *cells;             /* a Ground each */
    int32_t version;            /* rises with each change */
    int32_t *regions;           /* NULL until they are asked for, and after a change that may part or join some */
    int32_t roomy_region;       /* one that has been found to be no pocket since the last change, or 0 */
} Terrain;

/* A rectangle of tiles, with both corners included. */
typedef struct Patch {
    Tile low, high;
} Patch;

/* With no structures. Each kind of tile that has a bit in `closed` is a wall. */
void terrain_init(Terrain *terrain, const Map *map, uint32_t closed, bool is_wide);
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

/* The tiles that a rectangle overlaps; with `half` 0, the one that holds its centre. */
static inline Patch patch_around(Point centre, Point half) {
    Point inside = half.x ? point_grow(half, -1) : half;
    return (Patch){{terrain_floor(centre.x - half.x), terrain_floor(centre.y - half.y)},
                   {terrain_floor(centre.x + inside.x), terrain_floor(centre.y + inside.y)}};
}

static inline Point terrain_own(const Terrain *terrain, Point point) {
    return (Point){point.x - terrain->shift, point.y - terrain->shift};
}

static inline Tile terrain_tile_at(const Terrain *terrain, Point point) {
    return (Tile){terrain_floor(point.x - terrain->shift), terrain_floor(point.y - terrain->shift)};
}

static inline Point terrain_centre(const Terrain *terrain, Tile tile) {
    return point_add(tile_centre(tile), (Point){terrain->shift, terrain->shift});
}

/* The tiles that a structure closes; with `half` 0, the one that holds the point. */
static inline Patch terrain_patch(const Terrain *terrain, Point centre, Point half) {
    return patch_around(terrain_own(terrain, centre), half.x ? point_grow(half, terrain->shift) : half);
}

static inline bool terrain_holds(const Terrain *terrain, Point point) {
    return point.x >= 0 && point.y >= 0 && point.x < terrain->width * ONE && point.y < terrain->height * ONE;
}

/* Whether a unit may stand here. The point must be within a tile of the map. */
static inline bool terrain_fits(const Terrain *terrain, Point point) {
    Patch box = patch_around(terrain_own(terrain, point), point_both(CLEARANCE));
    const uint8_t *top = terrain->cells + terrain_index(terrain, (Tile){0, box.low.y});
    const uint8_t *bottom = terrain->cells + terrain_index(terrain, (Tile){0, box.high.y});
    return !(top[box.low.x] | top[box.high.x] | bottom[box.low.x] | bottom[box.high.x]);
}

/* The nearest place within the same open tile where a unit fits. */
Point terrain_settle(const Terrain *terrain, Point point);

/* Whether a unit can walk straight from one point of the map to the other. */
bool terrain_line_clear(const Terrain *terrain, Point from, Point to);

/* The nearest centre at which a rectangle of these half sides covers whole tiles. */
Point terrain_snap(Point point, Point half);

/* Whether such a rectangle lies on the map, on open ground alone. */
bool terrain_vacant(const Terrain *terrain, Point centre, Point half);

/* Leaves the walls in the patch as they are. */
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
