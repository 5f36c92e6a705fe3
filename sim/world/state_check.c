/* Checks a state that came from outside, with no need of its rules. */
#include "debrief/limits.h"
#include "debrief/state.h"

#include <stddef.h>
#include <stdlib.h>

/* What a field that is no plain number may hold. */
typedef struct Bound {
    int32_t field, low, high;
    const Table *linked;
} Bound;

static int32_t find_bounds(const State *state, int id, const Names *names, Bound *bounds) {
    const TableSpec *spec = &table_specs[id];
    int32_t count = 0;
    for (int32_t field = 0; field < spec->field_count; field++) {
        int kind = spec->fields[field].kind;
        if (kind >= 0)
            bounds[count++] = (Bound){field, 0, state->tables[kind].end, &state->tables[kind]};
        else if (kind == KIND_NAME)
            bounds[count++] = (Bound){field, -WORD_COUNT, names->texts.count, NULL};
        else if (!field || (kind != KIND_NUMBER && !(state_field_traits[id][field] & TRAIT_SIGNED)))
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
    int32_t count = find_bounds(state, id, names, bounds);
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

/* Whether the row that a link leads to is its holder's alone. */
static bool owns(int table, int32_t field) {
    int kind = table_specs[table].fields[field].kind;
    return kind >= 0 && state_table_traits[kind] & TRAIT_OWNED && !(state_field_traits[table][field] & TRAIT_BORROWED);
}

/* Marks the rows that one table's rows own, and takes them off the count. False if one has an owner already. */
static bool mark_owned(const State *state, int id, bool *const *owned, int32_t *ownerless) {
    int32_t fields[MOST_FIELDS], count = 0;
    for (int32_t field = 0; field < table_specs[id].field_count; field++)
        if (owns(id, field)) fields[count++] = field;
    for (int32_t slot = 0; slot < state->tables[id].end; slot++) {
        const int32_t *cells = table_cells(&state->tables[id], slot);
        for (const int32_t *field = fields; field < fields + count; field++) {
            if (!cells[*field]) continue;
            bool *mark = &owned[table_specs[id].fields[*field].kind][cells[*field] - 1];
            if (*mark) return false;
            *mark = true;
            --*ownerless;
        }
    }
    return true;
}

/* Lists that shared a tail would take longer to read than the state is large, and be freed twice. */
static bool lists_are_apart(const State *state) {
    size_t rows = 0;
    int32_t ownerless = 0;
    for (int id = 0; id < TABLE_COUNT; id++) {
        rows += (size_t)state->tables[id].end;
        if (state_table_traits[id] & TRAIT_OWNED) ownerless += state->tables[id].live;
    }
    bool *owned[TABLE_COUNT] = {memory_alloc(rows + 1, sizeof(bool))}, apart = true;
    for (int id = 1; id < TABLE_COUNT; id++) owned[id] = owned[id - 1] + state->tables[id - 1].end;
    for (int id = 0; id < TABLE_COUNT && apart; id++) apart = mark_owned(state, id, owned, &ownerless);
    free(owned[0]);
    return apart && !ownerless;
}

/* Each blob, family and field lists just the units that name it. */
static bool members_agree(const State *state) {
    int32_t unlisted = 0;
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        unlisted += (unit->blob || unit->blob_after) + (unit->family || unit->field || unit->kin);
    EACH_ROW (const Blob, blob, state, TABLE_BLOBS)
        EACH_LINKED (const Unit, unit, state, TABLE_UNITS, blob->first, blob_after)
            if (unit->blob != blob->link || !unlisted--) return false;
    EACH_ROW (const Family, family, state, TABLE_FAMILIES)
        EACH_LINKED (const Unit, unit, state, TABLE_UNITS, family->first, kin)
            if (unit->family != family->link || !unlisted--) return false;
    EACH_ROW (const Field, field, state, TABLE_FIELDS)
        EACH_LINKED (const Unit, unit, state, TABLE_UNITS, field->first, kin)
            if (unit->field != field->link || unit->family || !unlisted--) return false;
    return !unlisted;
}

static bool stocks_can_be_summed(const State *state) {
    int64_t multiples = 0;
    EACH_ROW (const Entry, stock, state, TABLE_STOCKS) multiples += llabs(stock->extra);
    return multiples <= INT32_MAX;
}

static bool blobs_are_short(const State *state) {
    EACH_ROW (const Blob, blob, state, TABLE_BLOBS) {
        int32_t listed = 0;
        EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, blob->line, next) listed++;
        EACH_LINKED (const Listing, listing, state, TABLE_LISTINGS, blob->interrupts, next) listed++;
        if (listed != blob->listed || listed > LIMIT_BLOB_ORDERS) return false;
    }
    return true;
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
    if (!lists_are_apart(state)) return error_set(error, ERROR_DAMAGED, "a row is in two lists, or in none");
    if (!members_agree(state)) return error_set(error, ERROR_DAMAGED, "a blob, family or field has the wrong members");
    if (!blobs_are_short(state)) return error_set(error, ERROR_DAMAGED, "a blob has the wrong number of orders");
    return stocks_can_be_summed(state) || error_set(error, ERROR_DAMAGED, "the stocks are too large");
}
