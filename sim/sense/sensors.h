/* The registry of sensors. To add one, write a function and give it a row in its file's table. */
#pragma once

#include "sense/scope.h"

#define SENSOR(name) \
    static Value read_##name(const Scope *scope __attribute__((unused)), const Value *given __attribute__((unused)))

/* A sensor of the unit given as argument `at`. */
#define OF_UNIT(name, at, expression)                                                                                \
    SENSOR(name) {                                                                                                   \
        const World *world __attribute__((unused)) = scope->world;                                                   \
        const Unit *unit = scope->self && scope->self->id == given[at] ? scope->self : scope_unit(scope, given[at]); \
        return unit ? (expression) : 0;                                                                              \
    }

#define SENSOR_ROW(name, parameters, result, traits, meaning) \
    { #name, parameters, VALUE_##result, traits, read_##name, meaning }

/* What a distance to nothing reads as. */
#define FAR_AWAY whole(LIMIT_AMOUNT)
#define WORLD_WIDE (2 * LIMIT_MAP_SIDE * ONE)

extern const Sensor unit_sensors[], action_sensors[], player_sensors[], search_sensors[], nearest_sensors[],
    mechanic_sensors[], place_sensors[], memory_sensors[];

/* That of the unit or, where there is none, of its player's usual walkers. */
struct Terrain *sense_terrain(const Scope *scope);

/* The nearest node that yields `resource`, or any for 0. It goes by walking. */
const Unit *sense_nearest_node(const Scope *scope, Point from, Name resource);

/* The enemies in sight that are of a type, kind or tag; all of them for 0. */
Value sense_enemies(const Scope *scope, Name name);

/* Of one unit. One out of sight counts as it was last seen, with no bonus. */
Value sense_strength(const Scope *scope, Value id);

/* The nodes of the linked field that have anything left. */
Value sense_patches(const Scope *scope, Link link);

static inline Value sense_distance(Value a, Value b) {
    return a && b ? point_distance(value_point(a), value_point(b)) : FAR_AWAY;
}
