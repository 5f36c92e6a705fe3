/* Sensors of stats, statuses, weapons, ground, teams and holding. */
#include "mechanics/combat.h"
#include "mechanics/occasion.h"
#include "mechanics/stats.h"
#include "sense/sensors.h"

static const Stat *find_stat(const Scope *scope, const Value *given) {
    const Unit *unit = scope->self && scope->self->id == given[1] ? scope->self : scope_unit(scope, given[1]);
    return unit || !given[1] ? stat_find(scope->world, unit, scope->player, (Name)given[0]) : NULL;
}

SENSOR(stat) {
    return stat_now(scope->world, find_stat(scope, given));
}

SENSOR(max_stat) {
    const Stat *stat = find_stat(scope, given);
    return stat ? stat->high : 0;
}

static Value start_of(const World *world, Name stat, Name of) {
    const UnitType *type = rules_meaning(world->rules, of)->type;
    for (int32_t i = 0; type && i < type->stats.count; i++)
        if (type->stats.items[i].name == stat) return type->stats.items[i].start;
    return 0;
}

SENSOR(stat_of) {
    return start_of(scope->world, (Name)given[0], (Name)given[1]);
}

SENSOR(stat_queued) {
    const Roster *roster = &scope->world->rosters[scope->player];
    Value total = 0;
    for (int32_t i = 0; i < 2 * roster->all.count; i++)
        EACH_LINKED (const Frame, frame, scope->world->state, TABLE_FRAMES,
                     i % 2 ? roster->all.items[i / 2]->work : roster->all.items[i / 2]->pending, next)
            if (frame->is_root && frame->channel == WORD_WORK)
                total += start_of(scope->world, (Name)given[0], frame->type);
    return MIN_OF(total, MOST_NUMBER);
}

SENSOR(can_strike) {
    const Unit *other = scope_unit(scope, given[0]), *unit = scope_unit(scope, given[1]);
    return unit && other && unit->kind != WORD_RESOURCE && other->kind != WORD_RESOURCE &&
           unit_figure(scope->world, unit, FIGURE_DAMAGE) && combat_weapon(scope->world, unit, other, true);
}

SENSOR(ability_range) {
    const Ability *ability = rules_meaning(scope->world->rules, (Name)given[0])->ability;
    return ability ? ability->range : 0;
}

static const GroundKind *ground_at(const Scope *scope, Value point) {
    return &scope->world->rules->grounds[point ? map_kind_at(&scope->world->setup->map, value_point(point)) : 0];
}

SENSOR(ground) {
    return ground_at(scope, given[0])->name;
}

SENSOR(height) {
    return whole(ground_at(scope, given[0])->height);
}

SENSOR(passengers) {
    const Unit *holder = scope_unit(scope, given[0]);
    int32_t first = scope->world->lists.count, found = 0;
    for (int32_t player = 0; holder && player <= scope->world->setup->player_count; player++) {
        const Roster *roster = &scope->world->rosters[player];
        for (int32_t i = 0; found < holder->passengers && i < roster->all.count; i++) {
            if (roster->all.items[i]->holder != holder->id) continue;
            found++;
            if (scope_unit(scope, roster->all.items[i]->id)) VEC_PUSH(&scope->world->lists, roster->all.items[i]->id);
        }
    }
    return scope_list_since(scope, first);
}

static int32_t count_stacks(const World *world, const Unit *unit, Value name) {
    const Status *status = status_find(world, unit, (Name)name);
    return status ? status->value : 0;
}

// clang-format off
OF_UNIT(armour, 0, whole(unit_figure(world, unit, FIGURE_ARMOUR)))
OF_UNIT(stacks, 1, whole(count_stacks(world, unit, given[0])))
OF_UNIT(is_ally, 0, unit->kind != WORD_RESOURCE && world_is_friend(world, scope->player, unit->player))
OF_UNIT(is_hidden, 0, unit->hidden)
OF_UNIT(spawner, 0, value_of_unit(scope_unit(scope, unit->spawner)))
OF_UNIT(holder, 0, unit->holder)
OF_UNIT(holds, 0, whole(unit_figure(world, unit, FIGURE_HOLDS)))

const Sensor mechanic_sensors[] = {
    SENSOR_ROW(stat,          "sV", NUMBER, SENSOR_YIELDS, "that stat of the unit, or of its player; also written as `name` or `name(unit)`"),
    SENSOR_ROW(max_stat,      "sV", NUMBER, SENSOR_YIELDS, "the most that it can be"),
    SENSOR_ROW(stat_of,       "st", NUMBER, SENSOR_YIELDS, "what it starts at in a unit of that type"),
    SENSOR_ROW(stat_queued,   "s",  NUMBER, SENSOR_YIELDS, "the sum of that over all that the player is training"),
    SENSOR_ROW(stacks,        "wU", NUMBER, SENSOR_YIELDS, "how many times over that status is on it"),
    SENSOR_ROW(armour,        "U",  NUMBER, SENSOR_YIELDS, "its armour"),
    SENSOR_ROW(can_strike,    "uU", TRUTH,  SENSOR_YIELDS, "whether the second has a weapon for the first"),
    SENSOR_ROW(ability_range, "w",  NUMBER, SENSOR_YIELDS, "the widest gap that the ability is cast across"),
    SENSOR_ROW(ground,        "P",  NAME,   SENSOR_YIELDS, "the kind of ground there, to compare with a 'word'; nothing if it is open or a wall"),
    SENSOR_ROW(height,        "P",  NUMBER, SENSOR_YIELDS, "its height"),
    SENSOR_ROW(is_ally,       "u",  TRUTH,  SENSOR_YIELDS, "whether it is this player's or a team-mate's"),
    SENSOR_ROW(is_hidden,     "U",  TRUTH,  SENSOR_YIELDS, "whether enemies see it only by detection"),
    SENSOR_ROW(spawner,       "U",  UNIT,   SENSOR_YIELDS, "the unit whose effect spawned or gave it, while that lives"),
    SENSOR_ROW(holder,        "U",  UNIT,   SENSOR_YIELDS, "the unit that it is inside"),
    SENSOR_ROW(holds,         "U",  NUMBER, SENSOR_YIELDS, "how many it has room for in all"),
    SENSOR_ROW(passengers,    "U",  GROUP,  SENSOR_YIELDS, "those inside it"),
    {0},
};
// clang-format on
