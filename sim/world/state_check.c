/* Checks a state that came from outside, by its field lists alone. */
#include "debrief/limits.h"
#include "debrief/state.h"

#include <stdlib.h>

static bool cell_is_sound(const State *state, const Names *names, int kind, int32_t cell) {
    if (!cell || kind == KIND_NUMBER) return true;
    if (kind == KIND_NAME) return names_text(names, cell) != NULL;
    if (kind == KIND_LENGTH || kind == KIND_MOTION) return cell > 0;
    const Table *linked = &state->tables[kind];
    return cell > 0 && cell <= linked->end && table_cells(linked, cell - 1)[0];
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
    for (int32_t slot = 0; slot < table->end; slot++) {
        const int32_t *cells = table_cells(table, slot);
        for (int32_t field = 0; field < spec->field_count; field++)
            if (cells[field] && (cells[0] <= 0 || !cell_is_sound(state, names, spec->fields[field].kind, cells[field])))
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
