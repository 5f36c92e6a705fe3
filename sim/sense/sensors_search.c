/* Sensors that look for units. Groups list them by id. */
#include "mechanics/figures.h"
#include "nav/nav.h"
#include "sense/sensors.h"

typedef struct Wanted {
    const Scope *scope;
    Name name; /* a type, kind or tag; for nodes, a resource; 0 for any */
} Wanted;

static bool is_wanted(const void *context, const Unit *unit) {
    const Wanted *wanted = context;
    const World *world = wanted->scope->world;
    if (wanted->name && !unit_is(world, unit, wanted->name)) return false;
    return nav_visible(world, wanted->scope->player, unit);
}

static bool is_wanted_node(const void *context, const Unit *node) {
    const Wanted *wanted = context;
    const World *world = wanted->scope->world;
    return node->amount && (!wanted->name || world_type(world, node)->yields == wanted->name);
}

static uint32_t enemy_owners(const Scope *scope) {
    return nav_enemies_of(scope->world, scope->player);
}

static void list_owned(const Scope *scope, int32_t player, Name name, bool idle_only) {
    const Roster *roster = &scope->world->rosters[player];
    Wanted wanted = {scope, name};
    for (int32_t i = 0; i < roster->all.count; i++) {
        const Unit *unit = roster->all.items[i];
        if (idle_only && (unit->site || unit->holder || unit->body || unit->work || unit->pending)) continue;
        if (is_wanted(&wanted, unit)) VEC_PUSH(&scope->world->lists, unit->id);
    }
}

SENSOR(units) {
    int32_t first = scope->world->lists.count;
    list_owned(scope, scope->player, (Name)given[0], false);
    return scope_list_since(scope, first);
}

SENSOR(idle) {
    int32_t first = scope->world->lists.count;
    list_owned(scope, scope->player, (Name)given[0], true);
    return scope_list_since(scope, first);
}

static bool is_aimed_at(const World *world, const Unit *unit, Value target) {
    const Link lists[] = {unit->body, unit->pending};
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH_LINKED (const Frame, frame, world->state, TABLE_FRAMES, lists[i], next)
            if (frame->target == target) return true;
    return false;
}

SENSOR(assigned) {
    const Roster *roster = &scope->world->rosters[scope->player];
    int32_t first = scope->world->lists.count;
    if (!scope_unit(scope, given[0])) return 0;
    for (int32_t i = 0; i < roster->all.count; i++)
        if (is_aimed_at(scope->world, roster->all.items[i], given[0]))
            VEC_PUSH(&scope->world->lists, roster->all.items[i]->id);
    return scope_list_since(scope, first);
}

Value sense_enemies(const Scope *scope, Name name) {
    int32_t first = scope->world->lists.count;
    for (int32_t player = 0; player <= scope->world->setup->player_count; player++)
        if (!world_is_friend(scope->world, scope->player, player)) list_owned(scope, player, name, false);
    return scope_list_since(scope, first);
}

SENSOR(enemies) {
    return sense_enemies(scope, (Name)given[0]);
}

static Value list_found(const Scope *scope, const Ints *found) {
    int32_t first = scope->world->lists.count;
    for (int32_t i = 0; i < found->count; i++) VEC_PUSH(&scope->world->lists, found->items[i]);
    return scope_list_since(scope, first);
}

/* `given` is a distance, a point and a name. */
static Value list_near(const Scope *scope, const Value *given, uint32_t owners) {
    Nav *nav = scope->world->nav;
    Wanted wanted = {scope, (Name)given[2]};
    GridQuery query = {value_point(given[1]), clamp32(given[0], 0, 2 * LIMIT_MAP_SIDE * ONE), owners,
                       owners == 1U << OWNER_NODES ? is_wanted_node : is_wanted, &wanted};
    if (!given[1]) return 0;
    grid_collect(&nav->grid, scope->world->state, &query, &nav->found);
    return list_found(scope, &nav->found);
}

SENSOR(allies_near) {
    return list_near(scope, given, 1U << scope->player);
}

SENSOR(team_near) {
    return list_near(scope, given, scope->world->setup->friends[scope->player]);
}

SENSOR(enemies_near) {
    return list_near(scope, given, enemy_owners(scope));
}

SENSOR(nodes_near) {
    return list_near(scope, given, 1U << OWNER_NODES);
}

SENSOR(nodes) {
    const Value everywhere[] = {FAR_AWAY, value_of_point(world_centre(scope->world)), given[0]};
    return list_near(scope, everywhere, 1U << OWNER_NODES);
}

Value sense_patches(const Scope *scope, Link link) {
    const Field *field = state_fields(scope->world->state, link);
    Ints *found = &scope->world->nav->found;
    found->count = 0;
    EACH_LINKED (const Unit, node, scope->world->state, TABLE_UNITS, field ? field->first : 0, kin)
        if (node->amount) VEC_PUSH(found, node->id);
    ints_make_set(found);
    return list_found(scope, found);
}

SENSOR(field_of) {
    const Unit *node = scope_unit(scope, given[0]);
    return node ? sense_patches(scope, node->field) : 0;
}

// clang-format off
const Sensor search_sensors[] = {
    SENSOR_ROW(units,        "T",   GROUP, 0, "own units, buildings and sites"),
    SENSOR_ROW(idle,         "T",   GROUP, 0, "those of them that are finished and have no task"),
    SENSOR_ROW(assigned,     "u",   GROUP, 0, "own units that have an action aimed at it: its builders, miners or attackers"),
    SENSOR_ROW(enemies,      "T",   GROUP, 0, "all enemies in sight"),
    SENSOR_ROW(nodes,        "R",   GROUP, 0, "all nodes that have anything left"),
    SENSOR_ROW(allies_near,  "nPT", GROUP, 0, "own things within so many tiles of a point"),
    SENSOR_ROW(team_near,    "nPT", GROUP, SENSOR_YIELDS, "the same, with those of its team-mates"),
    SENSOR_ROW(enemies_near, "nPT", GROUP, 0, "enemies within so many tiles of a point"),
    SENSOR_ROW(nodes_near,   "nPR", GROUP, 0, "nodes within so many tiles of a point"),
    SENSOR_ROW(field_of,     "u",   GROUP, 0, "the nodes in the same field as a node"),
    {0},
};
// clang-format on
