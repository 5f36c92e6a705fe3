#include "nav/placing.h"
#include "nav/room.h"

typedef struct Plot {
    Point centre;
    Point half;
} Plot;

static bool overlaps(const Plot *plot, const Unit *unit) {
    Point reach = point_grow(point_add(plot->half, HALF_OF(unit)), unit_is_mobile(unit));
    return abs32(unit->x - plot->centre.x) < reach.x && abs32(unit->y - plot->centre.y) < reach.y;
}

static bool is_plan_on(const void *plot, const Unit *unit) {
    return unit_is_plan(unit) && overlaps(plot, unit);
}

static bool stands_on(const void *plot, const Unit *unit) {
    return unit_is_mobile(unit) && !unit->aloft && overlaps(plot, unit);
}

void placing_find_plans(const World *world, uint32_t owners, Point centre, Point half, Ints *found) {
    GridQuery query = {centre, point_reach(half), owners, is_plan_on, &(Plot){centre, half}};
    grid_collect(&world->nav->grid, world->state, &query, found);
}

static bool has_plan(const World *world, int32_t player, Plot plot) {
    GridQuery query = {plot.centre, point_reach(plot.half), world->setup->friends[player], is_plan_on, &plot};
    return player && grid_nearest(&world->nav->grid, world->state, &query);
}

/* The open tiles that share a side with one patch, and are not in another. */
static int32_t count_open_beside(const Terrain *terrain, Patch patch, Patch other) {
    int32_t count = 0;
    for (Tile tile = {0, patch.low.y - 1}; tile.y <= patch.high.y + 1; tile.y++) {
        bool is_level = tile.y >= patch.low.y && tile.y <= patch.high.y;
        for (tile.x = patch.low.x - is_level; tile.x <= patch.high.x + is_level; tile.x++)
            count += !terrain_ground(terrain, tile) &&
                     (tile.x < other.low.x || tile.x > other.high.x || tile.y < other.low.y || tile.y > other.high.y);
    }
    return count;
}

static bool is_structure_on(const void *plot, const Unit *unit) {
    return !unit_is_mobile(unit) && !unit_is_plan(unit) && overlaps(plot, unit);
}

/* No structure closes the ground of a way that flies, so there they are looked for. */
bool placing_is_free(const World *world, int32_t player, Point centre, const UnitType *type) {
    const Terrain *terrain = nav_terrain(world, passage_of(world, type, 0));
    Plot plot = {centre, HALF_OF(type)};
    Patch patch = patch_around(centre, plot.half);
    GridQuery standing = {centre, point_reach(plot.half), OWNERS_PLAYERS, stands_on, &plot};
    GridQuery built = {centre, point_reach(plot.half), UINT32_MAX, is_structure_on, &plot};
    return terrain_vacant(terrain, centre, plot.half) && !has_plan(world, player, plot) &&
           !(type->way && grid_nearest(&world->nav->grid, world->state, &built)) &&
           (count_open_beside(terrain, patch, patch) || !grid_nearest(&world->nav->grid, world->state, &standing));
}

typedef struct Trial {
    const World *world;
    const Placing *placing;
    Terrain *terrain;
    int32_t region;
    Point way, half;
} Trial;

/* An even side has a tile's edge for its middle: the one that faces the map's. */
static Point centre_for(const Trial *trial, Tile tile) {
    return point_add(tile_centre(tile), (Point){trial->half.x % ONE ? 0
                                                : trial->way.x < 0  ? -ONE / 2
                                                                    : ONE / 2,
                                                trial->half.y % ONE ? 0
                                                : trial->way.y < 0  ? -ONE / 2
                                                                    : ONE / 2});
}

static bool can_be_passed(const Terrain *terrain, Patch patch) {
    Ring ring = terrain_ring(terrain, patch);
    return ring.runs <= 1 && ring.open >= 3;
}

typedef struct Closing {
    const Terrain *terrain;
    Patch patch;
} Closing;

static bool would_be_shut_in(const void *context, const Unit *unit) {
    const Closing *closing = context;
    Patch own = patch_around(unit_position(unit), HALF_OF(unit));
    return !unit_is_mobile(unit) && count_open_beside(closing->terrain, own, own) &&
           !count_open_beside(closing->terrain, own, closing->patch);
}

static bool has_room(const void *context, Tile tile) {
    const Trial *trial = context;
    const Placing *placing = trial->placing;
    const World *world = trial->world;
    Point centre = centre_for(trial, tile), with_lane = point_grow(trial->half, placing->lane);
    Closing closing = {trial->terrain, patch_around(centre, trial->half)};
    if (!terrain_vacant(trial->terrain, centre, with_lane) || terrain_region(trial->terrain, tile) != trial->region ||
        !can_be_passed(trial->terrain, closing.patch) || has_plan(world, placing->player, (Plot){centre, with_lane}))
        return false;
    GridQuery shut = {centre, point_reach(point_grow(trial->half, ONE)), UINT32_MAX, would_be_shut_in, &closing};
    GridQuery nodes = {centre, MAX_OF(trial->half.x, trial->half.y) + placing->from_nodes, 1U << OWNER_NODES};
    return (placing->lane || !grid_nearest(&world->nav->grid, world->state, &shut)) &&
           (!placing->from_nodes || !grid_nearest(&world->nav->grid, world->state, &nodes));
}

bool placing_find(const World *world, const Placing *placing, Point *centre) {
    Terrain *terrain = nav_terrain(world, passage_of(world, placing->type, 0));
    Trial trial = {world,
                   placing,
                   terrain,
                   room_region(world, terrain, placing->near),
                   point_sub(world_centre(world), placing->near),
                   HALF_OF(placing->type)};
    TileSearch search = {placing->near, trial.way, placing->radius, has_room, &trial, 0};
    Tile tile;
    if (!terrain_nearest(terrain, &search, &tile)) return false;
    *centre = centre_for(&trial, tile);
    return true;
}
