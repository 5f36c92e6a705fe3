/* Checks that a state fits a setup: that of a fork, whose rules may differ, or that of an imported file. */
#include "game/parts.h"
#include "nav/crowd.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_COUNT = INT32_MAX - IDS_IN_RESERVE / 2,
    MOST_ROUTE = INT32_MAX / 2 + (1 << 26),
    MOST_HEALTH = 2000000, /* a site may have grown under two rulesets */
};

typedef struct Fitting {
    const Setup *setup;
    const State *state;
    Error *error;
} Fitting;

static const Meaning *meaning(const Fitting *check, Name name) {
    return rules_meaning(&check->setup->rules, name);
}

static bool in_use(const Fitting *check, const char *what, Name name) {
    const char *text = names_text(&check->setup->names, name);
    return error_set(check->error, ERROR_INVALID, "the rules must keep the %s \"%s\" as it is: the match is using it",
                     what, text ? text : "");
}

static bool damaged(const Fitting *check, const char *what, int32_t id) {
    return error_set(check->error, ERROR_DAMAGED, "the state of %s %d cannot be played on from", what, id);
}

static bool is_on_map(const Fitting *check, int32_t x, int32_t y, int32_t margin) {
    const Map *map = &check->setup->map;
    return x >= margin && y >= margin && x <= map->width * ONE - MAX_OF(margin, 1) &&
           y <= map->height * ONE - MAX_OF(margin, 1);
}

static bool is_count(int table, int32_t field) {
    int kind = table_specs[table].fields[field].kind;
    return kind < 0 && kind != KIND_NAME && !(state_field_traits[table][field] & TRAIT_SIGNED);
}

/* No count is negative, and each has room to grow. */
static bool check_counts(const Fitting *check) {
    for (int id = 0; id < TABLE_COUNT; id++) {
        const Table *table = &check->state->tables[id];
        uint32_t highest[MOST_FIELDS] = {0};
        for (int32_t slot = 0; slot < table->end; slot++) {
            const int32_t *cells = table_cells(table, slot);
            for (int32_t field = 0; field < table_specs[id].field_count; field++)
                highest[field] = MAX_OF(highest[field], (uint32_t)cells[field]);
        }
        for (int32_t field = 0; field < table_specs[id].field_count; field++)
            if (highest[field] > MOST_COUNT && is_count(id, field))
                return error_set(check->error, ERROR_DAMAGED, "%s.%s cannot be %d", table_specs[id].name,
                                 table_specs[id].fields[field].name, (int32_t)highest[field]);
    }
    return state_tick(check->state) <= LIMIT_MATCH_TICKS || damaged(check, "tick", state_tick(check->state));
}

static bool check_owners(const Fitting *check) {
    EACH_ROW (const Player, player, check->state, TABLE_PLAYERS)
        if (!is_on_map(check, player->start_x, player->start_y, 0) || player->has_owned > 1)
            return damaged(check, "player", player->id);
    EACH_ROW (const Family, family, check->state, TABLE_FAMILIES) {
        int32_t size = 0;
        EACH_LINKED (const Unit, unit, check->state, TABLE_UNITS, family->first, kin)
            size += unit->player == family->player ? 1 : -1;
        if (size != family->size || !family->player || family->player > check->setup->player_count)
            return damaged(check, "family", family->number);
    }
    Ints ids = {0};
    EACH_ROW (const Unit, unit, check->state, TABLE_UNITS) VEC_PUSH(&ids, unit->id);
    ints_make_set(&ids);
    free(ids.items);
    return ids.count == check->state->tables[TABLE_UNITS].live ||
           error_set(check->error, ERROR_DAMAGED, "two units have one id");
}

static bool unit_is_sound(const Fitting *check, const Unit *unit) {
    Point half = unit_is_mobile(unit) ? point_both(CLEARANCE) : HALF_OF(unit);
    return is_on_map(check, unit->x - half.x, unit->y - half.y, 0) &&
           is_on_map(check, unit->x + half.x - 1, unit->y + half.y - 1, 0) && unit->max_hp <= MOST_HEALTH &&
           is_on_map(check, unit->plan_x, unit->plan_y, 0) && unit->id <= state_globals(check->state, 1)->last_unit &&
           unit->hp <= MOST_HEALTH && unit->progress <= unit->site && unit->side <= SIDE_RIGHT_AGAIN &&
           (!unit->placed || (unit->site && unit->player && !unit_is_mobile(unit))) &&
           (unit->kind == WORD_RESOURCE) == !!unit->field;
}

static bool check_units(const Fitting *check) {
    EACH_ROW (const Unit, unit, check->state, TABLE_UNITS) {
        const UnitType *type = meaning(check, unit->type)->type;
        if (!type) return in_use(check, "unit type", unit->type);
        if (type->kind != unit->kind) return in_use(check, "kind of", unit->type);
        if (unit->aloft != (unit_is_mobile(unit) && check->setup->rules.ways[type->way].flies))
            return in_use(check, "way of moving of", unit->type);
        if (type->radius != unit->radius || type->depth != unit->depth)
            return in_use(check, unit_is_mobile(unit) ? "radius of" : "size of", unit->type);
        if (unit->cargo && !meaning(check, unit->cargo)->is_resource) return in_use(check, "resource", unit->cargo);
        if (!unit_is_sound(check, unit)) return damaged(check, "unit", unit->id);
    }
    EACH_ROW (const Entry, place, check->state, TABLE_PLACES)
        if (!is_on_map(check, place->value, place->extra, 0)) return damaged(check, "place", place->id);
    EACH_ROW (const Corner, corner, check->state, TABLE_CORNERS)
        if (!is_on_map(check, corner->x, corner->y, 0) || corner->rest > MOST_ROUTE)
            return damaged(check, "corner", corner->id);
    return true;
}

/* Each holder counts just those that are inside it, and is inside nothing. */
static bool check_holding(const Fitting *check) {
    int64_t inside = 0, counted = 0;
    Ints holders = {0};
    EACH_ROW (const Unit, unit, check->state, TABLE_UNITS) {
        counted += unit->passengers;
        if (unit->passengers && !unit->holder) VEC_PUSH(&holders, unit->id);
    }
    ints_make_set(&holders);
    EACH_ROW (const Unit, unit, check->state, TABLE_UNITS) {
        int32_t at = 0;
        while (unit->holder && at < holders.count && holders.items[at] != unit->holder) at++;
        inside += !unit->holder ? 0 : at < holders.count && unit_is_mobile(unit) ? 1 : INT32_MAX;
    }
    free(holders.items);
    return inside == counted || error_set(check->error, ERROR_DAMAGED, "units are inside others that do not hold them");
}

static bool check_mechanics(const Fitting *check) {
    const State *state = check->state;
    EACH_ROW (const Player, player, state, TABLE_PLAYERS)
        if (state_tick(state) && player->team != check->setup->seats[player->id - 1].team && player->has_owned)
            return error_set(check->error, ERROR_INVALID, "player %d must keep its team", player->id);
    EACH_ROW (const Stat, stat, state, TABLE_STATS)
        if (!meaning(check, stat->key)->stat) return in_use(check, "stat", stat->key);
    EACH_ROW (const Status, status, state, TABLE_STATUSES) {
        if (!meaning(check, status->key)->status) return in_use(check, "status", status->key);
        if (status->value > LIMIT_LIST) return damaged(check, "status", status->id);
    }
    EACH_ROW (const Projectile, shot, state, TABLE_PROJECTILES) {
        if (!meaning(check, shot->weapon)->weapon) return in_use(check, "weapon", shot->weapon);
        if (!meaning(check, shot->type)->type || meaning(check, shot->type)->type->kind == WORD_RESOURCE)
            return in_use(check, "unit type", shot->type);
        if (!is_on_map(check, shot->x, shot->y, 0) || !is_on_map(check, shot->goal_x, shot->goal_y, 0) ||
            shot->player > check->setup->player_count || shot->damage > MOST_HEALTH ||
            shot->splash > figure_specs[FIGURE_SPLASH].highest)
            return damaged(check, "projectile", shot->id);
    }
    return check_holding(check);
}

static bool check_actions(const Fitting *check) {
    EACH_ROW (const Frame, frame, check->state, TABLE_FRAMES) {
        const Action *action = meaning(check, frame->action)->action;
        if (!action || action->for_groups != !frame->channel || (frame->is_root && action->channel != frame->channel))
            return in_use(check, "action", frame->action);
        const Frame *dealer = state_frames(check->state, frame->dealer);
        const Action *dealing = dealer ? meaning(check, dealer->action)->action : NULL;
        if (dealing && !(dealing->step && dealing->step->use & STEP_DEALS))
            return in_use(check, "action", dealer->action);
        if (frame->channel == WORD_WORK && frame->type && !rules_recipe(&check->setup->rules, frame->type))
            return in_use(check, "unit type or upgrade", frame->type);
        if (!is_on_map(check, frame->x, frame->y, 0) || !is_on_map(check, frame->origin_x, frame->origin_y, 0))
            return damaged(check, "action", frame->id);
    }
    EACH_ROW (const Order, order, check->state, TABLE_ORDERS) {
        const Action *action = meaning(check, order->action)->action;
        if (!action || action->channel != WORD_BODY) return in_use(check, "action", order->action);
        if (!is_on_map(check, order->x, order->y, 0)) return damaged(check, "order", order->id);
    }
    return true;
}

bool restore_check(const Setup *setup, const State *state, Error *error) {
    Fitting check = {setup, state, error};
    if (state->tables[TABLE_PLAYERS].live != setup->player_count)
        return error_set(error, ERROR_INVALID, "the match has %d players, and must keep them",
                         state->tables[TABLE_PLAYERS].live);
    EACH_ROW (const Entry, entry, state, TABLE_UPGRADES)
        if (!meaning(&check, entry->key)->upgrade) return in_use(&check, "upgrade", entry->key);
    EACH_ROW (const Entry, entry, state, TABLE_EFFECTS)
        if (!meaning(&check, entry->key)->ability) return in_use(&check, "ability", entry->key);
    EACH_ROW (const Entry, entry, state, TABLE_STOCKS)
        if (stock_amount(entry) && !meaning(&check, entry->key)->is_resource)
            return in_use(&check, "resource", entry->key);
    EACH_ROW (const Entry, entry, state, TABLE_PAYMENTS)
        if (entry->value && !meaning(&check, entry->key)->is_resource) return in_use(&check, "resource", entry->key);
    return check_counts(&check) && check_owners(&check) && check_units(&check) && check_mechanics(&check) &&
           check_actions(&check) && restore_check_tasks(state, error);
}
