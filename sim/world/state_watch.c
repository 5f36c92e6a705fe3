/* A sound state stays so if the rows that changed are sound, and so are the rows that they linked to or now do.
 * Whatever cannot be shown that way goes to state_check, which also words every fault. */
#include "debrief/state_watch.h"

#include "world/state_check.h"

#include <stdlib.h>
#include <string.h>

typedef struct Tally {
    int32_t links, owners; /* that lead to the row */
    int64_t touched;       /* the last round in which it was */
    int64_t walked;        /* the last walk along a list that met it */
} Tally;

typedef struct TableWatch {
    RowBounds bounds;
    uint64_t links, owns, joint[JOINT_RULE_COUNT]; /* a bit for each field that links, owns, or is read by a rule */
    VEC(Tally) tallies;
    Ints before;           /* the rows touched in this round, as they were */
    VEC(uint64_t) changes; /* for each of those, a bit for each field that differs */
} TableWatch;

struct StateWatch {
    State *state;
    const Names *names;
    bool is_tallied; /* the state was sound at the last check, and every change since has had its touch */
    int64_t round, walk;
    TableWatch tables[TABLE_COUNT];
};

StateWatch *state_watch_create(State *state, const Names *names) {
    StateWatch *watch = memory_alloc(1, sizeof *watch);
    watch->state = state;
    watch->names = names;
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        TableWatch *table = &watch->tables[id];
        state_find_bounds(state, id, names, &table->bounds);
        for (int32_t field = 0; field < table_specs[id].field_count; field++) {
            table->links |= (uint64_t)(table_specs[id].fields[field].kind >= 0) << field;
            table->owns |= (uint64_t)state_field_owns(id, field) << field;
            for (int rule = 0; rule < JOINT_RULE_COUNT; rule++)
                table->joint[rule] |= (uint64_t)state_joint_rules[rule].reads(id, field) << field;
        }
    }
    return watch;
}

void state_watch_destroy(StateWatch *watch) {
    for (TableId id = 0; watch && id < TABLE_COUNT; id++) {
        free(watch->tables[id].tallies.items);
        free(watch->tables[id].before.items);
        free(watch->tables[id].changes.items);
    }
    free(watch);
}

void state_watch_reset(StateWatch *watch) {
    watch->is_tallied = false;
}

static Tally *tally_of(StateWatch *watch, TableId id, Link link) {
    TableWatch *table = &watch->tables[id];
    while (table->tallies.count < link) VEC_PUSH(&table->tallies, (Tally){0});
    return &table->tallies.items[link - 1];
}

void state_watch_touch(StateWatch *watch, TableId id, int32_t slot) {
    if (!watch->is_tallied || tally_of(watch, id, slot + 1)->touched == watch->round) return;
    tally_of(watch, id, slot + 1)->touched = watch->round;
    const Table *table = &watch->state->tables[id];
    Ints *before = &watch->tables[id].before;
    VEC_RESERVE(before, before->count + table->width);
    memcpy(before->items + before->count, table_cells(table, slot), sizeof(int32_t) * (size_t)table->width);
    before->count += table->width;
}

/* Adds `sign` to the tallies of the rows that these fields lead to. False if one leads out of its table. */
static bool count_links(StateWatch *watch, TableId id, const int32_t *cells, uint64_t fields, int32_t sign) {
    EACH_BIT (field, fields) {
        TableId target = (TableId)table_specs[id].fields[field].kind;
        if (!cells[field]) continue;
        if (cells[field] < 0 || cells[field] > watch->state->tables[target].reach) return false;
        Tally *tally = tally_of(watch, target, cells[field]);
        tally->links += sign;
        tally->owners += watch->tables[id].owns >> field & 1 ? sign : 0;
    }
    return true;
}

/* A touched row as it was, and as it is. */
typedef struct Touched {
    const int32_t *was, *now;
    Link link;
} Touched;

static Touched touched_row(const StateWatch *watch, TableId id, int32_t index) {
    const Table *table = &watch->state->tables[id];
    const int32_t *was = watch->tables[id].before.items + (size_t)index * (size_t)table->width;
    Link link = was[table->width - 1];
    return (Touched){was, table_cells(table, link - 1), link};
}

static bool tally_changes(StateWatch *watch, TableId id) {
    TableWatch *table = &watch->tables[id];
    Table *rows = &watch->state->tables[id];
    for (int32_t i = 0; i < table->before.count / rows->width; i++) {
        Touched row = touched_row(watch, id, i);
        uint64_t changes = 0;
        for (int32_t field = 0; field < rows->width - 1; field++)
            changes |= (uint64_t)(row.was[field] != row.now[field]) << field;
        VEC_PUSH(&table->changes, changes);
        if (row.now[0]) rows->end = MAX_OF(rows->end, row.link);
        if (changes & 1 && (id == TABLE_GLOBALS || id == TABLE_PLAYERS)) return false;
        count_links(watch, id, row.was, changes & table->links, -1);
        if (!count_links(watch, id, row.now, changes & table->links, 1)) return false;
    }
    return true;
}

/* Nothing leads to a free row, and a live one of a list has one owner. */
static bool is_linked_rightly(StateWatch *watch, TableId id, Link link) {
    if (!link) return true;
    const Tally *tally = tally_of(watch, id, link);
    if (!table_cells(&watch->state->tables[id], link - 1)[0]) return !tally->links;
    return !(state_table_traits[id] & TRAIT_OWNED) || tally->owners == 1;
}

/* A new circle has a link that changed. No row is walked twice. */
static bool lists_still_end(StateWatch *watch, TableId id, uint64_t field) {
    const TableWatch *table = &watch->tables[id];
    int64_t earlier = watch->walk;
    for (int32_t i = 0; i < table->changes.count; i++) {
        if (!(table->changes.items[i] >> field & 1)) continue;
        Link link = touched_row(watch, id, i).link;
        for (watch->walk++; link && tally_of(watch, id, link)->walked <= earlier;
             link = table_cells(&watch->state->tables[id], link - 1)[field])
            tally_of(watch, id, link)->walked = watch->walk;
        if (link && tally_of(watch, id, link)->walked == watch->walk) return false;
    }
    return true;
}

/* Also gives the fields that changed in any row. */
static bool changes_are_sound(StateWatch *watch, TableId id, uint64_t *changed) {
    const TableWatch *table = &watch->tables[id];
    const FieldSpec *fields = table_specs[id].fields;
    Error worded_later;
    for (int32_t i = 0; i < table->changes.count; i++) {
        Touched row = touched_row(watch, id, i);
        *changed |= table->changes.items[i];
        if (!state_check_row(watch->state, id, row.link - 1, &table->bounds, table->changes.items[i], &worded_later) ||
            (table->changes.items[i] & 1 && !is_linked_rightly(watch, id, row.link)))
            return false;
        EACH_BIT (field, table->changes.items[i] & table->links)
            if (!is_linked_rightly(watch, (TableId)fields[field].kind, row.was[field]) ||
                !is_linked_rightly(watch, (TableId)fields[field].kind, row.now[field]))
                return false;
    }
    EACH_BIT (field, *changed & table->links)
        if (fields[field].kind == (int)id && !lists_still_end(watch, id, field)) return false;
    return true;
}

static bool stays_sound(StateWatch *watch) {
    uint64_t changed[TABLE_COUNT] = {0};
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (!tally_changes(watch, id)) return false;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (!changes_are_sound(watch, id, &changed[id])) return false;
    for (int rule = 0; rule < JOINT_RULE_COUNT; rule++) {
        uint64_t read = 0;
        for (TableId id = 0; id < TABLE_COUNT; id++) read |= changed[id] & watch->tables[id].joint[rule];
        if (read && !state_joint_rules[rule].holds(watch->state)) return false;
    }
    return true;
}

static bool check_afresh(StateWatch *watch, Error *error) {
    State *state = watch->state;
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        table_recount(&state->tables[id]);
        watch->tables[id].tallies.count = 0;
    }
    if (!state_check(state, watch->names, error)) return false;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        for (int32_t slot = 0; slot < state->tables[id].end; slot++)
            count_links(watch, id, table_cells(&state->tables[id], slot), watch->tables[id].links, 1);
    return true;
}

bool state_watch_check(StateWatch *watch, Error *error) {
    watch->is_tallied = (watch->is_tallied && stays_sound(watch)) || check_afresh(watch, error);
    for (TableId id = 0; id < TABLE_COUNT; id++) watch->tables[id].before.count = watch->tables[id].changes.count = 0;
    watch->round++;
    return watch->is_tallied;
}
