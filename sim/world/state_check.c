/* Checks a state that came from outside, by its field lists alone. */
#include "debrief/limits.h"
#include "debrief/state.h"

#include <stdlib.h>

/* What a field that is no plain number may hold. */
typedef struct Bound {
    int32_t field, low, high;
    const Table *linked;
} Bound;

static int32_t find_bounds(const State *state, const TableSpec *spec, const Names *names, Bound *bounds) {
    int32_t count = 0;
    for (int32_t field = 0; field < spec->field_count; field++) {
        int kind = spec->fields[field].kind;
        if (kind >= 0)
            bounds[count++] = (Bound){field, 0, state->tables[kind].end, &state->tables[kind]};
        else if (kind == KIND_NAME)
            bounds[count++] = (Bound){field, -WORD_COUNT, names->texts.count, NULL};
        else if (kind != KIND_NUMBER || !field)
            bounds[count++] = (Bound){field, 0, INT32_MAX, NULL};
    }
    return count;
}

/* The first field of a row that is unsound, or -1. A free row must be all zeros. */
static int32_t find_fault(const int32_t *cells, int32_t fields, const Bound *bounds, int32_t count) {
    for (int32_t field = 0; !cells[0] && field < fields; field++)
        if (cells[field]) return field;
    for (const Bound *bound = bounds; bound < bounds + count; bound++) {
        int32_t cell = cells[bound->field];
        if (cell < bound->low || cell > bound->high ||
            (bound->linked && cell && !table_cells(bound->linked, cell - 1)[0]))
            return bound->field;
    }
    return -1;
}

/* Follows a field that links within its own table, from every row. */
static bool lists_end(const Table *table, int32_t field) {
    Link *walked_from = memory_alloc((size_t)table->end + 1, sizeof(Link));
    bool ends = true;
    for (Link first = 1; first <= table->end && ends; first++) {
        Link link = first;
        for (; link && !walked_from[link]; link = table_cells(table, link - 1)[field]) walked_from[link] = first;
        ends = !link || walked_from[link] != first;
    }
    free(walked_from);
    return ends;
}

static bool check_table(const State *state, int id, const Names *names, Error *error) {
    const TableSpec *spec = &table_specs[id];
    const Table *table = &state->tables[id];
    Bound bounds[MOST_FIELDS];
    int32_t count = find_bounds(state, spec, names, bounds);
    for (int32_t slot = 0; slot < table->end; slot++) {
        const int32_t *cells = table_cells(table, slot);
        int32_t field = find_fault(cells, spec->field_count, bounds, count);
        if (field >= 0)
            return error_set(error, ERROR_DAMAGED, "%s.%s cannot be %d", spec->name, spec->fields[field].name,
                             cells[field]);
    }
    for (int32_t field = 0; field < spec->field_count; field++)
        if (spec->fields[field].kind == id && !lists_end(table, field))
            return error_set(error, ERROR_DAMAGED, "%s.%s runs in a circle", spec->name, spec->fields[field].name);
    return true;
}

static bool unit_is_sound(const State *state, const Unit *unit) {
    const int32_t side = LIMIT_MAP_SIDE * ONE;
    return unit->type && unit->player >= 0 && unit->player <= state->tables[TABLE_PLAYERS].end && unit->x <= side &&
           unit->y <= side && unit->sight <= side && unit->radius <= side;
}

bool state_check(const State *state, const Names *names, Error *error) {
    const Table *players = &state->tables[TABLE_PLAYERS];
    if (state->tables[TABLE_GLOBALS].end != 1 || players->live != players->end || players->end > LIMIT_PLAYERS)
        return error_set(error, ERROR_DAMAGED, "the globals or the players are missing");
    for (int id = 0; id < TABLE_COUNT; id++)
        if (!check_table(state, id, names, error)) return false;
    EACH_ROW (const Player, player, state, TABLE_PLAYERS)
        if (player->id != player->link) return error_set(error, ERROR_DAMAGED, "player %d is out of place", player->id);
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (!unit_is_sound(state, unit))
            return error_set(error, ERROR_DAMAGED, "unit %d has no type, owner or place", unit->id);
    EACH_ROW (const Listing, listing, state, TABLE_LISTINGS)
        if (!listing->order) return error_set(error, ERROR_DAMAGED, "a blob lists no order");
    return true;
}
