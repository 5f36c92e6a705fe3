/* Sensors that find what is nearest by walking. A straight line is never longer, so it tells which are worth measuring.
 */
#include "mechanics/combat.h"
#include "mechanics/economy.h"
#include "nav/reach.h"
#include "nav/room.h"
#include "sense/sensors.h"

enum {
    DETOUR = 2 * ONE, /* an enemy is soon reached if the walk is at most half as long again as the search, and this */
    UNIT_TARGETS = 5,
    BUILDING_TARGETS = 2,
    SORE_TICKS = 60, /* for which an attacker counts, even out of sight */
};

typedef struct Seeker {
    const Scope *scope;
    Point from;
    Name name; /* a type, kind or tag; for nodes, a resource; 0 for any */
    bool strikes;
    const Unit *best;
    int32_t least; /* the walk to that; or the longest that will do */
} Seeker;

static int32_t measure(const Seeker *seeker, const Unit *unit) {
    const World *world = seeker->scope->world;
    const Unit *self = seeker->scope->self;
    Goal goal = goal_of(unit);
    const Weapon *weapon = seeker->strikes ? combat_weapon(world, self, unit, true) : NULL;
    if (weapon && weapon_reaches(world, self, weapon, unit)) return unit_distance(unit, seeker->from);
    if (seeker->strikes &&
        (!weapon || !unit_is_mobile(self) || (weapon->least_range && !unit_figure(world, self, FIGURE_SPEED))))
        return NO_WAY;
    Point room;
    if (weapon && weapon->least_range && unit_within(self, unit, weapon->least_range) &&
        !room_to_back_off(world, self, goal, combat_stand_off(self, unit, weapon->least_range), &room))
        return NO_WAY;
    int32_t round = unit_is_mobile(unit) ? unit->radius : 0;
    goal.short_of = weapon ? combat_stand_off(self, unit, weapon_range(world, self, weapon)) : 0;
    int32_t length = reach_length(world, sense_terrain(seeker->scope), seeker->from, goal,
                                  MIN_OF(seeker->least, NO_WAY - 2 * ONE) + round);
    return length == NO_WAY ? NO_WAY : length - round;
}

static void weigh(Seeker *seeker, const Unit *unit) {
    int32_t length =
        unit == seeker->best || unit_distance(unit, seeker->from) > seeker->least ? NO_WAY : measure(seeker, unit);
    if (length > seeker->least || length == NO_WAY ||
        (length == seeker->least && seeker->best && seeker->best->id < unit->id))
        return;
    seeker->best = unit;
    seeker->least = length;
}

/* `nearest` is that by a straight line, which most often settles it. */
static const Unit *weigh_all(Seeker *seeker, GridQuery query, const Unit *nearest, int32_t widest) {
    World *world = seeker->scope->world;
    weigh(seeker, nearest);
    if (seeker->least <= unit_distance(nearest, seeker->from)) return seeker->best;
    query.range = MIN_OF(seeker->least, widest);
    grid_collect(&world->nav->grid, world->state, &query, &world->nav->found);
    for (int32_t i = 0; i < world->nav->found.count; i++) weigh(seeker, world_unit(world, world->nav->found.items[i]));
    return seeker->best;
}

static bool is_seen_enemy(const void *context, const Unit *unit) {
    const Seeker *seeker = context;
    const Scope *scope = seeker->scope;
    const World *world = scope->world;
    if ((seeker->name && !unit_is(world, unit, seeker->name)) || unit_is_plan(unit) ||
        !combat_weapon(world, scope->self, unit, true))
        return false;
    return !(world->fog || unit->hidden) || unit_sees(scope->self, unit) || nav_visible(world, scope->player, unit);
}

static GridQuery seek_enemies(Seeker *seeker, const Scope *scope, Value gap, Name name) {
    const Unit *self = scope->self;
    int32_t range = gap ? clamp32(gap, 0, WORLD_WIDE) + self->radius : self->sight;
    *seeker = (Seeker){scope, unit_position(self), name, true, .least = range * 3 / 2 + DETOUR};
    return (GridQuery){seeker->from, range, nav_enemies_of(scope->world, scope->player), is_seen_enemy, seeker};
}

SENSOR(nearest_enemy) {
    Seeker seeker;
    GridQuery query = seek_enemies(&seeker, scope, given[0], (Name)given[1]);
    const Unit *nearest = grid_nearest(&scope->world->nav->grid, scope->world->state, &query);
    return nearest ? value_of_unit(weigh_all(&seeker, query, nearest, query.range)) : 0;
}

/* If the nearest few are all out of reach, another may not be. */
static void list_targets(const Scope *scope, Value gap, Name kind, int32_t wanted) {
    World *world = scope->world;
    Seeker seeker;
    GridQuery query = seek_enemies(&seeker, scope, gap, kind);
    GridFew few;
    few.wanted = wanted;
    grid_find_few(&world->nav->grid, world->state, &query, &few);
    int32_t before = world->lists.count;
    for (int32_t i = 0; i < few.count; i++)
        if (measure(&seeker, few.units[i]) <= seeker.least) VEC_PUSH(&world->lists, few.units[i]->id);
    if (few.count == wanted && world->lists.count == before && weigh_all(&seeker, query, few.units[0], query.range))
        VEC_PUSH(&world->lists, seeker.best->id);
}

static void list_attacker(const Scope *scope, Value gap, int32_t first) {
    World *world = scope->world;
    const Unit *self = scope->self,
               *attacker = world_tick(world) - self->hurt_tick < SORE_TICKS ? scope_unit(scope, self->attacker) : NULL;
    if (!attacker || !world_is_enemy(world, attacker, scope->player) || (gap && unit_gap(self, attacker) > gap)) return;
    for (int32_t i = first; i < world->lists.count; i++)
        if (world->lists.items[i] == attacker->id) return;
    Seeker seeker;
    seek_enemies(&seeker, scope, MAX_OF(unit_gap(self, attacker), self->sight), 0);
    if (measure(&seeker, attacker) <= seeker.least) VEC_PUSH(&world->lists, attacker->id);
}

static bool has_enemy_buildings(const Scope *scope) {
    for (int32_t player = 0; player <= scope->world->setup->player_count; player++)
        if (player != scope->player && scope->world->rosters[player].buildings.count) return true;
    return false;
}

SENSOR(targets) {
    int32_t first = scope->world->lists.count;
    list_targets(scope, given[0], WORD_UNIT, UNIT_TARGETS);
    if (has_enemy_buildings(scope)) list_targets(scope, given[0], WORD_BUILDING, BUILDING_TARGETS);
    if (scope->self->attacker) list_attacker(scope, given[0], first);
    return scope_list_since(scope, first);
}

static bool is_wanted_node(const void *context, const Unit *node) {
    const Seeker *seeker = context;
    return node->amount && (!seeker->name || world_type(seeker->scope->world, node)->yields == seeker->name);
}

/* The search widens, so that it covers no more of the map than it must. Where no unit asks, one out of reach is better
 * than none. */
const Unit *sense_nearest_node(const Scope *scope, Point from, Name resource) {
    const World *world = scope->world;
    int32_t widest = (world->setup->map.width + world->setup->map.height) * ONE;
    Seeker seeker = {scope, from, resource, .least = NO_WAY};
    GridQuery query = {from, 4 * ONE, 1U << OWNER_NODES, is_wanted_node, &seeker};
    const Unit *nearest = NULL;
    if (!room_find(world, sense_terrain(scope), from, &seeker.from)) return NULL;
    for (query.from = seeker.from; !nearest && query.range < widest;) {
        query.range *= 3;
        nearest = grid_nearest(&world->nav->grid, world->state, &query);
    }
    const Unit *best = nearest ? weigh_all(&seeker, query, nearest, widest) : NULL;
    return best || scope->self ? best : nearest;
}

SENSOR(nearest_node) {
    return given[1] ? value_of_unit(sense_nearest_node(scope, value_point(given[1]), (Name)given[0])) : 0;
}

/* The only one needs no measuring. */
static Value nearest_building(const Scope *scope, int64_t (*has)(const World *, const Unit *, Name), Name resource) {
    const World *world = scope->world;
    const Roster *roster = &world->rosters[scope->player];
    Seeker seeker = {scope, .least = NO_WAY};
    const Unit *nearest = NULL;
    int32_t count = 0;
    if (!room_find(world, sense_terrain(scope), unit_position(scope->self), &seeker.from)) return 0;
    for (Unit **building = roster->buildings.items;
         building && building < roster->buildings.items + roster->buildings.count; building++) {
        if (!has(world, *building, resource) || !reach_unit(world, scope->self, *building)) continue;
        if (!count++ || unit_distance(*building, seeker.from) < unit_distance(nearest, seeker.from))
            nearest = *building;
    }
    if (count > 1) weigh(&seeker, nearest);
    for (int32_t i = 0; count > 1 && i < roster->buildings.count; i++)
        if (has(world, roster->buildings.items[i], resource)) weigh(&seeker, roster->buildings.items[i]);
    return value_of_unit(count > 1 ? seeker.best : nearest);
}

SENSOR(nearest_depot) {
    return nearest_building(scope, depot_room, given[0] ? (Name)given[0] : scope->self->cargo);
}

SENSOR(nearest_store) {
    return nearest_building(scope, depot_holds, (Name)given[0]);
}

SENSOR(reachable) {
    const Unit *other = scope_unit(scope, given[0]), *unit = scope_unit(scope, given[1]);
    return unit && other && reach_unit(scope->world, unit, other);
}

SENSOR(walking_gap) {
    const Unit *other = scope_unit(scope, given[0]), *unit = scope_unit(scope, given[1]);
    Point from;
    if (!unit || !other || !room_find(scope->world, nav_terrain_of(scope->world, unit), unit_position(unit), &from))
        return FAR_AWAY;
    int32_t length = reach_length(scope->world, nav_terrain_of(scope->world, unit), from, goal_of(other), NO_WAY - 1);
    return length == NO_WAY ? FAR_AWAY : length - unit->radius - (unit_is_mobile(other) ? other->radius : 0);
}

// clang-format off
const Sensor nearest_sensors[] = {
    SENSOR_ROW(nearest_node,  "RP", UNIT,   SENSOR_WALKS, "the nearest node by walking; for a unit, that it can reach"),
    SENSOR_ROW(nearest_enemy, "NT", UNIT,   NEEDS_SELF, "the nearest enemy within that gap or its sight, that it can strike or soon walk to"),
    SENSOR_ROW(targets,       "N",  GROUP,  NEEDS_SELF | SENSOR_YIELDS, "the five nearest such units, the two nearest such buildings, and whoever is hurting it"),
    SENSOR_ROW(nearest_depot, "R",  UNIT,   NEEDS_SELF | SENSOR_WALKS, "the nearest own depot by walking with room for the resource, or for the cargo"),
    SENSOR_ROW(nearest_store, "r",  UNIT,   NEEDS_SELF | SENSOR_WALKS, "the nearest own depot by walking that can hand the resource out"),
    SENSOR_ROW(reachable,     "uU", TRUTH,  0, "whether the second could walk up to the first"),
    SENSOR_ROW(walking_gap,   "uU", NUMBER, SENSOR_WALKS | SENSOR_YIELDS, "how far that walk is; a billion if there is no way"),
    {0},
};
// clang-format on
