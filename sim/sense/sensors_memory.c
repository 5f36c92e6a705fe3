/* Sensors of what a player knows beyond its sight, and of groups as sets. */
#include "mechanics/figures.h"
#include "nav/terrain.h"
#include "sense/last_seen.h"
#include "sense/sensors.h"

#include <stdlib.h>

enum { THREAT_TILES = 10 };

/* A unit as it is, if it is in sight, and else as it was last seen. Its `unit` is 0 if the player knows of none. */
static Sighting know(const Scope *scope, Value id) {
    const World *world = scope->world;
    const Unit *unit = scope_unit(scope, id);
    if (unit)
        return (Sighting){.tick = world_tick(world),
                          .x = unit->x,
                          .y = unit->y,
                          .hp = unit->hp,
                          .unit = unit->id,
                          .type = unit->type,
                          .player = unit->player};
    const Sighting *sighting = world->fog ? last_seen_unit(world, scope->player, (int32_t)id) : NULL;
    return sighting && rules_meaning(world->rules, sighting->type)->type ? *sighting : (Sighting){0};
}

static Value strength_of(int64_t hp, int64_t damage, int32_t cooldown) {
    return square_root(hp * damage * ONE * ONE / MAX_OF(cooldown, 1));
}

Value sense_strength(const Scope *scope, Value id) {
    const World *world = scope->world;
    const Unit *unit = scope_unit(scope, id);
    if (unit && unit->site) return 0;
    if (unit)
        return strength_of(unit->hp, unit_figure(world, unit, FIGURE_DAMAGE),
                           unit_figure(world, unit, FIGURE_COOLDOWN));
    Sighting known = know(scope, id);
    const UnitType *type = rules_meaning(world->rules, known.type)->type;
    return type ? strength_of(MIN_OF(known.hp, type->figures[FIGURE_HP]), type->figures[FIGURE_DAMAGE],
                              type->figures[FIGURE_COOLDOWN])
                : 0;
}

/* Makes a group of the ids, and frees them. */
static Value group_of(const Scope *scope, Ints ids) {
    int32_t first = scope->world->lists.count;
    ints_make_set(&ids);
    for (int32_t i = 0; i < ids.count; i++) VEC_PUSH(&scope->world->lists, ids.items[i]);
    free(ids.items);
    return scope_list_since(scope, first);
}

static void add_group(const Scope *scope, Value group, Ints *ids) {
    for (int32_t i = 0; i < value_list_count(group); i++) VEC_PUSH(ids, (int32_t)scope_list_item(scope, group, i));
}

SENSOR(known_enemies) {
    const World *world = scope->world;
    Link list = world->fog && scope->player ? world_player(world, scope->player)->sightings : 0;
    Ints ids = {0};
    add_group(scope, sense_enemies(scope, (Name)given[0]), &ids);
    EACH_LINKED (const Sighting, sighting, world->state, TABLE_SIGHTINGS, list, next) {
        const UnitType *type = rules_meaning(world->rules, sighting->type)->type;
        if (type && (!given[0] || rules_type_is(world->rules, type, (Name)given[0]))) VEC_PUSH(&ids, sighting->unit);
    }
    return group_of(scope, ids);
}

SENSOR(seen_at) {
    Sighting known = know(scope, given[0]);
    return known.unit ? value_of_point(map_clamp(scope->world, known.x, known.y)) : 0;
}

SENSOR(seen_type) {
    return know(scope, given[0]).type;
}

SENSOR(seen_hp) {
    return whole(know(scope, given[0]).hp);
}

SENSOR(owner) {
    return whole(know(scope, given[0]).player);
}

SENSOR(since_seen) {
    Sighting known = know(scope, given[0]);
    return known.unit ? whole(world_tick(scope->world) - known.tick) : FAR_AWAY;
}

SENSOR(in_sight) {
    return given[0] && last_seen_is_in_sight(scope->world, scope->player, value_point(given[0]), 0);
}

SENSOR(since_scouted) {
    const World *world = scope->world;
    if (!given[0] || !world->fog) return given[0] ? 0 : FAR_AWAY;
    int32_t tick = last_seen_place(world, scope->player, value_point(given[0]));
    return tick ? whole(world_tick(world) - tick) : FAR_AWAY;
}

SENSOR(lookouts) {
    const Map *map = &scope->world->setup->map;
    const Terrain *terrain = sense_terrain(scope);
    Squares squares = last_seen_squares(map);
    int32_t first = scope->world->lists.count;
    for (int32_t i = 0; i < squares.columns * squares.rows; i++) {
        Point middle = last_seen_middle(map, squares, i % squares.columns, i / squares.columns);
        if (terrain_ground(terrain, terrain_tile_at(terrain, middle)) != GROUND_WALL)
            VEC_PUSH(&scope->world->lists, value_of_point(middle));
    }
    return scope_list_since(scope, first);
}

SENSOR(threat) {
    Value known = read_known_enemies(scope, (const Value[]){0}), total = 0;
    Value radius = given[1] ? given[1] : whole(THREAT_TILES);
    for (int32_t i = 0; i < value_list_count(known); i++) {
        Value id = scope_list_item(scope, known, i);
        if (given[0] && sense_distance(read_seen_at(scope, &id), given[0]) <= radius)
            total += sense_strength(scope, id);
    }
    return total;
}

SENSOR(among) {
    int32_t at = 0;
    while (at < value_list_count(given[1]) && scope_list_item(scope, given[1], at) != given[0]) at++;
    return at < value_list_count(given[1]);
}

SENSOR(union) {
    Ints ids = {0};
    add_group(scope, given[0], &ids);
    add_group(scope, given[1], &ids);
    return group_of(scope, ids);
}

SENSOR(except) {
    Ints ids = {0}, barred = {0};
    add_group(scope, given[0], &ids);
    add_group(scope, given[1], &barred);
    ints_make_set(&ids);
    ints_make_set(&barred);
    int32_t kept = 0;
    for (int32_t i = 0, at = 0; i < ids.count; i++) {
        while (at < barred.count && barred.items[at] < ids.items[i]) at++;
        if (at == barred.count || barred.items[at] != ids.items[i]) ids.items[kept++] = ids.items[i];
    }
    ids.count = kept;
    free(barred.items);
    return group_of(scope, ids);
}

enum { RECALLS = SENSOR_RECALLS | SENSOR_YIELDS };

// clang-format off
const Sensor memory_sensors[] = {
    SENSOR_ROW(known_enemies, "T",  GROUP,  RECALLS, "enemies in sight, and those that the player has seen and not seen gone"),
    SENSOR_ROW(seen_at,       "u",  POINT,  RECALLS, "where it is, or was last seen"),
    SENSOR_ROW(seen_type,     "u",  NAME,   RECALLS, "its type, in sight or as last seen"),
    SENSOR_ROW(seen_hp,       "u",  NUMBER, RECALLS, "its hit points, in sight or as last seen"),
    SENSOR_ROW(since_seen,    "u",  NUMBER, RECALLS, "ticks since it was in sight; a billion if it is not known"),
    SENSOR_ROW(since_scouted, "p",  NUMBER, RECALLS, "ticks since the square round the point was in sight; a billion if never"),
    SENSOR_ROW(threat,        "PN", NUMBER, RECALLS, "the strength of the known enemies within so many tiles of a point, or 10"),
    SENSOR_ROW(owner,         "U",  NUMBER, SENSOR_YIELDS, "its player's number; 0 for a neutral or unknown one"),
    SENSOR_ROW(in_sight,      "p",  TRUTH,  SENSOR_YIELDS, "whether the player sees the point now"),
    SENSOR_ROW(lookouts,      "",   POINTS, SENSOR_YIELDS, "the middle of each square that `since_scouted` knows, unless it is a wall"),
    SENSOR_ROW(among,         "ug", TRUTH,  SENSOR_YIELDS, "whether the unit is in the group"),
    SENSOR_ROW(union,         "gg", GROUP,  SENSOR_YIELDS, "those in either group"),
    SENSOR_ROW(except,        "gg", GROUP,  SENSOR_YIELDS, "those in the first group and not in the second"),
    {0},
};
// clang-format on
