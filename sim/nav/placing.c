#include "nav/placing.h"
#include "nav/room.h"

typedef struct Square {
    Point centre;
    int32_t half;
} Square;

static bool overlaps(const Square *square, const Unit *unit) {
    int32_t reach = square->half + (unit_is_mobile(unit) ? 0 : unit->radius);
    return abs32(unit->x - square->centre.x) < reach + unit_is_mobile(unit) &&
           abs32(unit->y - square->centre.y) < reach + unit_is_mobile(unit);
}

static bool is_plan_on(const void *square, const Unit *unit) {
    return unit_is_plan(unit) && overlaps(square, unit);
}

static bool stands_on(const void *square, const Unit *unit) {
    return unit_is_mobile(unit) && overlaps(square, unit);
}

void placing_find_plans(const World *world, uint32_t owners, Point centre, int32_t half, Ints *found) {
    GridQuery query = {centre, half * 3 / 2, owners, is_plan_on, &(Square){centre, half}};
    grid_collect(&world->nav->grid, world->state, &query, found);
}

static bool has_plan(const World *world, int32_t player, Square square) {
    GridQuery query = {square.centre, square.half * 3 / 2, 1U << player, is_plan_on, &square};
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

bool placing_is_free(const World *world, int32_t player, Point centre, int32_t half) {
    const Terrain *terrain = &world->nav->terrain;
    Square square = {centre, half};
    Patch patch = patch_around(centre, half);
    GridQuery standing = {centre, half * 3 / 2, OWNERS_PLAYERS, stands_on, &square};
    return terrain_vacant(terrain, centre, half) && !has_plan(world, player, square) &&
           (count_open_beside(terrain, patch, patch) || !grid_nearest(&world->nav->grid, world->state, &standing));
}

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

typedef struct Closing {
    const Terrain *terrain;
    Patch patch;
} Closing;

static bool would_be_shut_in(const void *context, const Unit *unit) {
    const Closing *closing = context;
    Patch own = patch_around(unit_position(unit), unit->radius);
    return !unit_is_mobile(unit) && count_open_beside(closing->terrain, own, own) &&
           !count_open_beside(closing->terrain, own, closing->patch);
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
    GridQuery shut = {centre, (placing->half + ONE) * 3 / 2, UINT32_MAX, would_be_shut_in,
                      &(Closing){&nav->terrain, patch_around(centre, placing->half)}};
    if (has_plan(trial->world, placing->player, (Square){centre, placing->half + placing->lane}) ||
        (!placing->lane && grid_nearest(&nav->grid, trial->world->state, &shut)))
        return false;
    GridQuery nodes = {.from = centre, .range = placing->half + placing->from_nodes, .owners = 1U << OWNER_NODES};
    return !placing->from_nodes || !grid_nearest(&nav->grid, trial->world->state, &nodes);
}

bool placing_find(const World *world, const Placing *placing, Point *centre) {
    Trial trial = {world, placing, room_region(world, &world->nav->terrain, placing->near),
                   point_sub(world_centre(world), placing->near)};
    TileSearch search = {placing->near, trial.way, placing->radius, has_room, &trial, 0};
    Tile tile;
    if (!terrain_nearest(&world->nav->terrain, &search, &tile)) return false;
    *centre = centre_for(&trial, tile);
    return true;
}
