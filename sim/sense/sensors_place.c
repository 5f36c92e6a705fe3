/* Sensors of points and places. */
#include "nav/placing.h"
#include "nav/reach.h"
#include "nav/room.h"
#include "sense/sensors.h"

enum { SITE_SEARCH_TILES = 24, DEPOT_FROM_NODES = 2 * ONE, BUILDING_FROM_NODES = 5 * ONE };

Terrain *sense_terrain(const Scope *scope) {
    if (scope->self && scope->self->link && unit_is_mobile(scope->self))
        return nav_terrain_of(scope->world, scope->self);
    return nav_terrain(
        scope->world,
        (Passage){.side = scope->world->rules->has_gates ? world_leader(scope->world, scope->player) : 0});
}

SENSOR(distance) {
    return sense_distance(given[0], given[1]);
}

SENSOR(x) {
    return value_point(given[0]).x;
}

SENSOR(y) {
    return value_point(given[0]).y;
}

SENSOR(at) {
    return value_of_point(map_clamp(scope->world, given[0], given[1]));
}

SENSOR(place_of) {
    return given[0];
}

SENSOR(toward) {
    if (!given[0] || !given[1]) return 0;
    const int32_t most = 2 * LIMIT_MAP_SIDE * ONE;
    Point from = value_point(given[0]);
    Point offset = point_resize(point_sub(value_point(given[1]), from), clamp32(given[2], -most, most));
    return value_of_point(map_clamp(scope->world, from.x + offset.x, from.y + offset.y));
}

SENSOR(centre) {
    return value_of_point(world_centre(scope->world));
}

static Value start_of(const Player *player) {
    return player ? value_of_point((Point){player->start_x, player->start_y}) : 0;
}

SENSOR(home) {
    return start_of(world_player(scope->world, scope->player));
}

SENSOR(enemy_starts) {
    int32_t first = scope->world->lists.count;
    EACH_ROW (const Player, player, scope->world->state, TABLE_PLAYERS)
        if (!world_is_friend(scope->world, scope->player, player->id) && world_stands(scope->world, player->id))
            VEC_PUSH(&scope->world->lists, start_of(player));
    return scope_list_since(scope, first);
}

SENSOR(nearest_enemy_start) {
    Value starts = read_enemy_starts(scope, given), best = 0;
    for (int32_t i = 0; i < value_list_count(starts); i++) {
        Value start = scope_list_item(scope, starts, i);
        if (sense_distance(start, given[0]) < sense_distance(best, given[0])) best = start;
    }
    return best;
}

SENSOR(expansions) {
    const Map *map = &scope->world->setup->map;
    const Points lists[] = {map->expansions, map->starts};
    int32_t first = scope->world->lists.count;
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int32_t i = 0; i < lists[list].count; i++)
            VEC_PUSH(&scope->world->lists, value_of_point(lists[list].items[i]));
    return scope_list_since(scope, first);
}

static const UnitType *building_type(const Scope *scope, Value name) {
    const UnitType *type = rules_meaning(scope->world->rules, (Name)name)->type;
    return type && type->kind == WORD_BUILDING ? type : NULL;
}

SENSOR(site_near) {
    const UnitType *type = building_type(scope, given[0]);
    if (!type || !given[1]) return 0;
    Placing placing = {.near = value_point(given[1]),
                       .type = type,
                       .lane = ONE,
                       .from_nodes = type->accepts.count ? DEPOT_FROM_NODES : BUILDING_FROM_NODES,
                       .radius = SITE_SEARCH_TILES,
                       .player = scope->player};
    Point centre;
    return placing_find(scope->world, &placing, &centre) ? value_of_point(centre) : 0;
}

SENSOR(can_place) {
    const UnitType *type = building_type(scope, given[0]);
    return type && given[1] &&
           placing_is_free(scope->world, scope->player, terrain_snap(value_point(given[1]), HALF_OF(type)), type);
}

SENSOR(connected) {
    Terrain *terrain = sense_terrain(scope);
    return given[0] && given[1] &&
           room_region(scope->world, terrain, value_point(given[0])) ==
               room_region(scope->world, terrain, value_point(given[1]));
}

SENSOR(walking_distance) {
    Terrain *terrain = sense_terrain(scope);
    Point from, to;
    if (!given[0] || !given[1] || !room_find(scope->world, terrain, value_point(given[1]), &from) ||
        !room_find(scope->world, terrain, value_point(given[0]), &to))
        return FAR_AWAY;
    int32_t length = reach_length(scope->world, terrain, from, (Goal){to}, NO_WAY - 1);
    return length == NO_WAY ? FAR_AWAY : MAX_OF(length, sense_distance(given[0], given[1]));
}

SENSOR(barrier) {
    const Unit *barrier = given[0] && unit_is_mobile(scope->self) && scope->self->link
                              ? reach_barrier(scope->world, scope->self, (Goal){value_point(given[0])},
                                              clamp32(given[1], 0, WORLD_WIDE), &(Tile){0})
                              : NULL;
    return value_of_unit(scope_unit(scope, value_of_unit(barrier)));
}

SENSOR(in_wall) {
    const Unit *unit = scope_unit(scope, given[0]);
    if (!unit || unit->kind != WORD_BUILDING) return false;
    Ring ring = terrain_ring(&scope->world->nav->terrain, patch_around(unit_position(unit), HALF_OF(unit)));
    return ring.open < 4 * (HALF_OF(unit).x + HALF_OF(unit).y) / ONE + 4;
}

SENSOR(ground_near) {
    if (!given[0] || !given[1]) return 0;
    Tile tile;
    Terrain *terrain = sense_terrain(scope);
    reach_nearest(scope->world, terrain, value_point(given[1]), value_point(given[0]), &tile);
    Point centre = terrain_centre(terrain, tile);
    return value_of_point(map_clamp(scope->world, centre.x, centre.y));
}

// clang-format off
const Sensor place_sensors[] = {
    SENSOR_ROW(distance,            "pP",  NUMBER, 0, "tiles between two points, in a straight line"),
    SENSOR_ROW(walking_distance,    "pP",  NUMBER, SENSOR_WALKS | SENSOR_YIELDS, "the same by walking; a billion if there is no way"),
    SENSOR_ROW(connected,           "pP",  TRUTH,  SENSOR_WALKS, "whether one can walk between the open ground nearest to each"),
    SENSOR_ROW(barrier,             "pN",  UNIT,   NEEDS_SELF | SENSOR_WALKS | SENSOR_YIELDS, "the enemy building to break first, if only such buildings keep it from the point; given a gap, only a nearer one, which costs far less"),
    SENSOR_ROW(in_wall,             "u",   TRUTH,  SENSOR_YIELDS, "whether it is a building that touches a wall or another structure"),
    SENSOR_ROW(x,                   "P",   NUMBER, 0, "tiles from the left"),
    SENSOR_ROW(y,                   "P",   NUMBER, 0, "tiles from the top"),
    SENSOR_ROW(at,                  "nn",  POINT,  0, "the point with that x and y"),
    SENSOR_ROW(place_of,            "P",   POINT,  0, "where a unit is, or the middle of a group"),
    SENSOR_ROW(toward,              "ppn", POINT,  0, "so many tiles from the first toward the second; away, if negative"),
    SENSOR_ROW(ground_near,         "pP",  POINT,  SENSOR_WALKS, "the tile nearest to the first that one can walk to from the second"),
    SENSOR_ROW(centre,              "",    POINT,  0, "the middle of the map"),
    SENSOR_ROW(home,                "",    POINT,  0, "where the player began"),
    SENSOR_ROW(enemy_starts,        "",    POINTS, 0, "where the other players that are still in the match began"),
    SENSOR_ROW(nearest_enemy_start, "P",   POINT,  0, "the one of those that is nearest to a point"),
    SENSOR_ROW(expansions,          "",    POINTS, 0, "the map's places for a depot by a field, taken or not, starts last"),
    SENSOR_ROW(site_near,           "tP",  POINT,  SENSOR_WALKS, "the nearest place for that building that keeps lanes and mining clear"),
    SENSOR_ROW(can_place,           "tp",  TRUTH,  0, "whether that building's ground is free there"),
    {0},
};
// clang-format on
