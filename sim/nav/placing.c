#include "nav/placing.h"

typedef struct Trial {
    const World *world;
    const Placing *placing;
    int32_t region;
    Point way;
} Trial;

/* A square of even side has a tile's corner for its centre: the one that faces the map's. */
static Point centre_for(const Trial *trial, Tile tile) {
    Point centre = tile_centre(tile);
    if (trial->placing->half % ONE) return centre;
    return point_add(centre, (Point){trial->way.x < 0 ? -ONE / 2 : ONE / 2, trial->way.y < 0 ? -ONE / 2 : ONE / 2});
}

static bool can_be_passed(const Terrain *terrain, Patch patch) {
    Ring ring = terrain_ring(terrain, patch);
    return ring.runs <= 1 && ring.open >= 3;
}

static bool has_room(const void *context, Tile tile) {
    const Trial *trial = context;
    const Placing *placing = trial->placing;
    Nav *nav = trial->world->nav;
    Point centre = centre_for(trial, tile);
    if (!terrain_vacant(&nav->terrain, centre, placing->half + placing->lane)) return false;
    if (terrain_region(&nav->terrain, tile) != trial->region ||
        !can_be_passed(&nav->terrain, patch_around(centre, placing->half)))
        return false;
    GridQuery nodes = {.from = centre, .range = placing->half + placing->from_nodes, .owners = 1U << OWNER_NODES};
    return !placing->from_nodes || !grid_nearest(&nav->grid, trial->world->state, &nodes);
}

bool placing_find(const World *world, const Placing *placing, Point *centre) {
    Trial trial = {world, placing, nav_region_near(world, placing->near),
                   point_sub(world_centre(world), placing->near)};
    TileSearch search = {placing->near, trial.way, placing->radius, has_room, &trial, 0};
    Tile tile;
    if (!terrain_nearest(&world->nav->terrain, &search, &tile)) return false;
    *centre = centre_for(&trial, tile);
    return true;
}
