/* The whole state of a match at one tick: a few tables of 32-bit integers (see fields.h).
 *
 * A row keeps its slot and its address for life, and the lowest free slot is taken next. A free
 * row has id 0. A State can be read with no rules and no game, which is how recordings are read. */
#pragma once

#include "debrief/error.h"
#include "debrief/fields.h"
#include "debrief/names.h"
#include "debrief/value.h"

#include <stddef.h>

/* A row's slot plus one; 0 is none. */
typedef int32_t Link;

/* After its fields each row has `link`, its own link, which is not recorded. */
#define STATE_MEMBER(name, role, kind, meaning) int32_t name;
#define STATE_ROW(Row, FIELDS)          \
    typedef struct Row {                \
        FIELDS(STATE_MEMBER) Link link; \
    } Row

STATE_ROW(Globals, GLOBALS_FIELDS);
STATE_ROW(Player, PLAYER_FIELDS);
STATE_ROW(Family, FAMILY_FIELDS);
STATE_ROW(Unit, UNIT_FIELDS);
STATE_ROW(Frame, FRAME_FIELDS);
STATE_ROW(Order, ORDER_FIELDS);
STATE_ROW(Blob, BLOB_FIELDS);
STATE_ROW(Listing, LISTING_FIELDS);
STATE_ROW(Job, JOB_FIELDS);
STATE_ROW(Corner, CORNER_FIELDS);
STATE_ROW(Field, FIELD_FIELDS);
STATE_ROW(Sighting, SIGHTING_FIELDS);
STATE_ROW(Lookout, LOOKOUT_FIELDS);
STATE_ROW(Entry, STOCK_FIELDS);
STATE_ROW(Stat, STAT_FIELDS);
STATE_ROW(Status, STATUS_FIELDS);
STATE_ROW(Projectile, PROJECTILE_FIELDS);

typedef struct Arguments {
    ARGUMENT_FIELDS(STATE_MEMBER)
} Arguments;

/* Read and write the argument fields of a Frame or an Order. */
#define ARGUMENTS_OF(row) ((Arguments){(row)->target, (row)->has_point, (row)->x, (row)->y, (row)->type, (row)->amount})
#define ARGUMENTS_SET(row, from)                                                                                   \
    ((row)->target = (from).target, (row)->has_point = (from).has_point, (row)->x = (from).x, (row)->y = (from).y, \
     (row)->type = (from).type, (row)->amount = (from).amount)

typedef enum TableId {
#define X(constant, name, Row, FIELDS) TABLE_##constant,
    STATE_TABLES(X)
#undef X
        TABLE_COUNT
} TableId;

/* A field that is a link has its table's TableId as its kind. */
enum {
    KIND_NUMBER = -1,
    KIND_NAME = -2,
    KIND_LENGTH = -3,
    KIND_MOTION = -4,
#define X(constant, name, Row, FIELDS) KIND_##constant = TABLE_##constant,
    STATE_TABLES(X)
#undef X
};

typedef enum FieldRole { ROLE_WORLD, ROLE_BOOK } FieldRole;

typedef struct FieldSpec {
    const char *name;
    FieldRole role;
    int kind;
    const char *meaning;
} FieldSpec;

typedef struct TableSpec {
    const char *name;
    const FieldSpec *fields;
    int32_t field_count;
} TableSpec;

extern const TableSpec table_specs[TABLE_COUNT];

enum { PAGE_ROWS = 64, MOST_FIELDS = 63 };

/* The traits that fields.h gives to tables, and to each table's fields. */
enum { TRAIT_OWNED = 1, TRAIT_KEYED = 2, TRAIT_MANY = 4 };
enum { TRAIT_SIGNED = 1, TRAIT_BORROWED = 2, TRAIT_WHOLE = 4, TRAIT_UNSEEN = 8, TRAIT_SHOWN_ID = 16, TRAIT_HIGH = 32 };
extern const uint8_t state_table_traits[TABLE_COUNT], state_field_traits[TABLE_COUNT][MOST_FIELDS];

/* A field's place in its row. */
#define STATE_FIELD(Row, field) ((int32_t)(offsetof(Row, field) / sizeof(int32_t)))

typedef struct Table {
    VEC(int32_t *) pages;
    Ints free_slots; /* a heap of the free slots below `reach` */
    int32_t width;   /* cells in a row: its fields and its link */
    int32_t end;     /* one past the highest slot in use */
    int32_t reach;   /* slots from here on have never been handed out */
    int32_t live;
} Table;

typedef struct State {
    Table tables[TABLE_COUNT];
} State;

State *state_create(void);
void state_destroy(State *state);
void state_clear(State *state);
void state_copy(State *to, const State *from);

/* `slot` must be below `reach`. */
static inline int32_t *table_cells(const Table *table, int32_t slot) {
    return table->pages.items[(uint32_t)slot / PAGE_ROWS] + (size_t)((uint32_t)slot % PAGE_ROWS) * (size_t)table->width;
}

/* A zeroed row in the lowest free slot. */
void *table_add(Table *table, int32_t id);
void table_remove(Table *table, Link link);

/* For loaders: makes the slot exist, so that its cells can be written. Call table_recount after. */
int32_t *table_touch(Table *table, int32_t slot);
void table_recount(Table *table);

/* The first live row after `link`; NULL at the end. */
static inline void *table_after(const Table *table, Link link) {
    for (int32_t slot = link; slot < table->end; slot++) {
        int32_t *cells = table_cells(table, slot);
        if (cells[0]) return cells;
    }
    return NULL;
}

/* Visits live rows in slot order. The row in hand may be removed. */
#define EACH_ROW(Row, row, state, table)                          \
    for (Row *row = table_after(&(state)->tables[table], 0); row; \
         row = table_after(&(state)->tables[table], (row)->link))

static inline void *state_row(const State *state, TableId table, Link link) {
    return link ? table_cells(&state->tables[table], link - 1) : NULL;
}

/* Visits a list that starts at `first` and goes on through `field`. The row in hand must stay. */
#define EACH_LINKED(Row, row, state, table, first, field) \
    for (Row *row = state_row(state, table, first); row; row = state_row(state, table, (row)->field))

/* state_units(state, link) and so on: the row, or NULL for link 0. */
#define X(constant, name, Row, FIELDS)                               \
    static inline Row *state_##name(const State *state, Link link) { \
        return state_row(state, TABLE_##constant, link);             \
    }
STATE_TABLES(X)
#undef X

static inline int32_t state_tick(const State *state) {
    return state_globals(state, 1)->tick;
}

static inline Point unit_position(const Unit *unit) {
    return (Point){unit->x, unit->y};
}

/* A site that nobody has worked on. It holds the ground for its own side, and to all else it is not there. */
static inline bool unit_is_plan(const Unit *unit) {
    return unit->placed != 0;
}

static inline bool unit_is_off_the_map(const Unit *unit) {
    return unit->placed || unit->holder;
}

static inline bool unit_is_within(const Unit *viewer, const Unit *other, int64_t reach) {
    int64_t x = other->x - viewer->x, y = other->y - viewer->y;
    return x * x + y * y <= (reach + other->radius) * (reach + other->radius) && !unit_is_off_the_map(viewer) &&
           !unit_is_off_the_map(other);
}

/* What is hidden must be detected, with fog or without. */
static inline bool unit_detects(const Unit *viewer, const Unit *other) {
    return viewer->detects && unit_is_within(viewer, other, viewer->detects);
}

/* Under fog, a player sees its team's units, all nodes, and whatever one of those units sees. Nobody on the ground sees
 * what stands higher. */
static inline bool unit_sees(const Unit *viewer, const Unit *other) {
    if (other->hidden) return unit_detects(viewer, other);
    return unit_is_within(viewer, other, viewer->sight) &&
           (viewer->aloft || other->aloft || viewer->height >= other->height);
}

static inline bool state_are_allies(const State *state, int32_t player, int32_t other) {
    return player == other || (player && other && state_players(state, player)->team &&
                               state_players(state, player)->team == state_players(state, other)->team);
}

/* In thousandths, at the end of a tick. */
static inline int32_t stat_at(const Stat *stat, int32_t tick) {
    int64_t value = stat->value + (int64_t)stat->rate * (tick > stat->since ? tick - stat->since : 0);
    return value < stat->low ? stat->low : value > stat->high ? stat->high : (int32_t)value;
}

enum { CHANNEL_COUNT = 3 };

/* Channels in the order that they run: body, aux, work. */
static inline Name channel_name(int index) {
    return WORD_BODY - index;
}

static inline Link *unit_stack(Unit *unit, Name channel) {
    return channel == WORD_BODY ? &unit->body : channel == WORD_AUX ? &unit->aux : &unit->work;
}

/* The row with this key in a list of entries, or NULL. */
Entry *state_entry(const State *state, TableId table, Link list, int32_t key);

/* A stock's amount may outgrow a cell, so `extra` counts its multiples of 2^31. */
static inline int64_t stock_amount(const Entry *stock) {
    return stock->value + stock->extra * ((int64_t)1 << 31);
}

/* What a list of stocks holds of a resource, or of all resources for 0. */
int64_t state_stock(const State *state, Link list, Name resource);

/* Whether a unit has a task for this order, running, suspended or pending. */
bool state_serves(const State *state, const Unit *unit, Link order);

/* Covers every live row. Fields and tables added later, while they are 0, leave it as it was. */
uint64_t state_hash(const State *state);

/* Whether a state from outside is safe to read: links lead to live rows, lists end and share no
 * row, names are known. The tables must have been recounted. */
bool state_check(const State *state, const Names *names, Error *error);
