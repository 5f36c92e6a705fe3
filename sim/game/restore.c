/* Checks that a state fits a setup: that of a fork, whose rules may differ, or that of an imported file. */
#include "game/parts.h"
#include "nav/terrain.h"

typedef struct Check {
    const Setup *setup;
    const State *state;
    Error *error;
} Check;

static const Meaning *meaning(const Check *check, Name name) {
    return rules_meaning(&check->setup->rules, name);
}

static bool in_use(const Check *check, const char *what, Name name) {
    const char *text = names_text(&check->setup->names, name);
    return error_set(check->error, ERROR_INVALID, "the rules must keep the %s \"%s\" as it is: the match is using it",
                     what, text ? text : "");
}

static bool damaged(const Check *check, const char *what, int32_t id) {
    return error_set(check->error, ERROR_DAMAGED, "the state of %s %d cannot be played on from", what, id);
}

static bool is_on_map(const Check *check, int32_t x, int32_t y, int32_t margin) {
    const Map *map = &check->setup->map;
    return x >= margin && y >= margin && x <= map->width * ONE - MAX_OF(margin, 1) &&
           y <= map->height * ONE - MAX_OF(margin, 1);
}

/* A stack must stand on a root, and count its depth truly. */
static bool stack_is_sound(const State *state, Link top, Name channel) {
    EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, top, next) {
        const Frame *beneath = state_frames(state, frame->next);
        if (frame->channel != channel || !frame->started || frame->depth >= LIMIT_STACK_DEPTH) return false;
        if (beneath ? frame->depth != beneath->depth + 1 : frame->depth || !frame->is_root) return false;
    }
    return true;
}

static bool tasks_are_sound(const State *state, const Unit *unit) {
    const Link lists[] = {unit->body, unit->aux, unit->work};
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (!stack_is_sound(state, lists[i], channel_name(i))) return false;
    EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, unit->pending, next)
        if (!frame->is_root || frame->started || !frame->channel || (frame->order && !unit->blob)) return false;
    EACH_LINKED (const Frame, frame, state, TABLE_FRAMES, unit->body, next)
        if (frame->order && !unit->blob) return false;
    return unit->blob || !unit->cursor;
}

static bool check_units(const Check *check) {
    EACH_ROW (const Unit, unit, check->state, TABLE_UNITS) {
        const UnitType *type = meaning(check, unit->type)->type;
        if (!type || type->kind != unit->kind || type->radius != unit->radius)
            return in_use(check, "unit type", unit->type);
        if (unit->cargo && !meaning(check, unit->cargo)->is_resource) return in_use(check, "resource", unit->cargo);
        if (!is_on_map(check, unit->x, unit->y, unit_is_mobile(unit) ? CLEARANCE : unit->radius) ||
            !tasks_are_sound(check->state, unit) || unit->id > state_globals(check->state, 1)->last_unit)
            return damaged(check, "unit", unit->id);
    }
    EACH_ROW (const Corner, corner, check->state, TABLE_CORNERS)
        if (!is_on_map(check, corner->x, corner->y, 0)) return damaged(check, "corner", corner->id);
    return true;
}

static bool check_actions(const Check *check) {
    EACH_ROW (const Frame, frame, check->state, TABLE_FRAMES) {
        const Action *action = meaning(check, frame->action)->action;
        if (!action || action->for_groups != !frame->channel || (frame->is_root && action->channel != frame->channel))
            return in_use(check, "action", frame->action);
        if (frame->channel == WORD_WORK && frame->type && !rules_recipe(&check->setup->rules, frame->type))
            return in_use(check, "unit type or upgrade", frame->type);
        if (!is_on_map(check, frame->x, frame->y, 0)) return damaged(check, "action", frame->id);
    }
    EACH_ROW (const Order, order, check->state, TABLE_ORDERS) {
        const Action *action = meaning(check, order->action)->action;
        if (!action || action->channel != WORD_BODY) return in_use(check, "action", order->action);
        if (!is_on_map(check, order->x, order->y, 0)) return damaged(check, "order", order->id);
    }
    EACH_ROW (const Job, job, check->state, TABLE_JOBS)
        if (!job->top || !stack_is_sound(check->state, job->top, 0)) return damaged(check, "job", job->id);
    return true;
}

bool restore_check(const Setup *setup, const State *state, Error *error) {
    Check check = {setup, state, error};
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
    return check_units(&check) && check_actions(&check);
}
