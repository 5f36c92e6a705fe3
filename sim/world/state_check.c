/* Checks a state that came from outside, with no need of its rules. */
#include "world/state_check.h"

#include "debrief/limits.h"

#include <stddef.h>
#include <stdlib.h>

void state_find_bounds(const State *state, TableId id, const Names *names, RowBounds *bounds) {
    const TableSpec *spec = &table_specs[id];
    bounds->fields = 0;
    for (int32_t field = 0; field < spec->field_count; field++) {
        int kind = spec->fields[field].kind;
        if (field && (kind == KIND_NUMBER ||
                      ((kind == KIND_LENGTH || kind == KIND_MOTION) && state_field_traits[id][field] & TRAIT_SIGNED)))
            continue;
        bounds->fields |= (uint64_t)1 << field;
        bounds->of[field] = kind == KIND_NAME ? (Bound){-WORD_COUNT, names->texts.count, NULL}
                                              : (Bound){0, INT32_MAX, kind >= 0 ? &state->tables[kind] : NULL};
    }
}

/* The first field of a row that is unsound, or -1. A free row must be all zeros. */
static int32_t find_fault(const int32_t *cells, int32_t fields, const RowBounds *bounds, uint64_t suspects) {
    for (int32_t field = 0; !cells[0] && field < fields; field++)
        if (cells[field]) return field;
    EACH_BIT (field, bounds->fields & suspects) {
        const Bound *bound = &bounds->of[field];
        int32_t cell = cells[field];
        if (cell < bound->low || cell > bound->high ||
            (bound->linked && cell && (cell > bound->linked->end || !table_cells(bound->linked, cell - 1)[0])))
            return (int32_t)field;
    }
    return -1;
}

static bool unit_is_sound(const State *state, const Unit *unit) {
    const int32_t side = LIMIT_MAP_SIDE * ONE;
    return unit->type && unit->player >= 0 && unit->player <= state->tables[TABLE_PLAYERS].end && unit->x <= side &&
           unit->y <= side && unit->sight <= side && unit->radius <= side;
}

bool state_check_row(const State *state, TableId id, int32_t slot, const RowBounds *bounds, uint64_t suspects,
                     Error *error) {
    const TableSpec *spec = &table_specs[id];
    const int32_t *cells = table_cells(&state->tables[id], slot);
    int32_t field = find_fault(cells, spec->field_count, bounds, suspects);
    if (field >= 0)
        return error_set(error, ERROR_DAMAGED, "%s.%s cannot be %d", spec->name, spec->fields[field].name,
                         cells[field]);
    if (!cells[0]) return true;
    if (id == TABLE_PLAYERS && cells[0] != slot + 1)
        return error_set(error, ERROR_DAMAGED, "player %d is out of place", cells[0]);
    if (id == TABLE_UNITS && !unit_is_sound(state, state_units(state, slot + 1)))
        return error_set(error, ERROR_DAMAGED, "unit %d has no type, owner or place", cells[0]);
    return id != TABLE_LISTINGS || state_listings(state, slot + 1)->order ||
           error_set(error, ERROR_DAMAGED, "a blob lists no order");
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

static bool check_table(const State *state, TableId id, const Names *names, Error *error) {
    const TableSpec *spec = &table_specs[id];
    const Table *table = &state->tables[id];
    RowBounds bounds;
    state_find_bounds(state, id, names, &bounds);
    for (int32_t slot = 0; slot < table->reach; slot++)
        if (!state_check_row(state, id, slot, &bounds, ALL_FIELDS, error)) return false;
    for (int32_t field = 0; field < spec->field_count; field++)
        if (spec->fields[field].kind == (int)id && !lists_end(table, field))
            return error_set(error, ERROR_DAMAGED, "%s.%s runs in a circle", spec->name, spec->fields[field].name);
    return true;
}

bool state_field_owns(TableId id, int32_t field) {
    int kind = table_specs[id].fields[field].kind;
    return kind >= 0 && state_table_traits[kind] & TRAIT_OWNED && !(state_field_traits[id][field] & TRAIT_BORROWED);
}

/* Marks the rows that one table's rows own, and takes them off the count. False if one has an owner already. */
static bool mark_owned(const State *state, TableId id, bool *const *owned, int32_t *ownerless) {
    int32_t fields[MOST_FIELDS], count = 0;
    for (int32_t field = 0; field < table_specs[id].field_count; field++)
        if (state_field_owns(id, field)) fields[count++] = field;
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
    for (TableId id = 0; id < TABLE_COUNT && apart; id++) apart = mark_owned(state, id, owned, &ownerless);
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

static bool is_of_members(TableId id, int32_t field) {
    int kind = table_specs[id].fields[field].kind;
    return kind == KIND_UNITS ||
           (id == TABLE_UNITS && (kind == KIND_BLOBS || kind == KIND_FAMILIES || kind == KIND_FIELDS));
}

static bool stocks_can_be_summed(const State *state) {
    int64_t multiples = 0;
    EACH_ROW (const Entry, stock, state, TABLE_STOCKS) multiples += llabs(stock->extra);
    return multiples <= INT32_MAX;
}

static bool is_of_sums(TableId id, int32_t field) {
    return id == TABLE_STOCKS && field == STATE_FIELD(Entry, extra);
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

static bool is_of_listings(TableId id, int32_t field) {
    return table_specs[id].fields[field].kind == KIND_LISTINGS ||
           (id == TABLE_BLOBS && field == STATE_FIELD(Blob, listed));
}

const JointRule state_joint_rules[JOINT_RULE_COUNT] = {
    {members_agree, is_of_members, "a blob, family or field has the wrong members"},
    {blobs_are_short, is_of_listings, "a blob has the wrong number of orders"},
    {stocks_can_be_summed, is_of_sums, "the stocks are too large"},
};

bool state_check(const State *state, const Names *names, Error *error) {
    const Table *players = &state->tables[TABLE_PLAYERS];
    if (state->tables[TABLE_GLOBALS].end != 1 || players->live != players->end || players->end > LIMIT_PLAYERS)
        return error_set(error, ERROR_DAMAGED, "the globals or the players are missing");
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (!check_table(state, id, names, error)) return false;
    if (!lists_are_apart(state)) return error_set(error, ERROR_DAMAGED, "a row is in two lists, or in none");
    for (const JointRule *rule = state_joint_rules; rule < state_joint_rules + JOINT_RULE_COUNT; rule++)
        if (!rule->holds(state)) return error_set(error, ERROR_DAMAGED, "%s", rule->fault);
    return true;
}
