#include "replay/diff.h"

#include <stdlib.h>

enum { MOST_LISTED = 200 };

typedef struct Comparison {
    Side sides[2];
    Writer *writer; /* NULL to count only */
    int64_t count;  /* starts below 0 by as many as are skipped */
} Comparison;

/* What is being compared: a field of a row, or with a `key` one entry of a list that it holds. */
typedef struct Place {
    TableId table;
    int32_t id;
    const char *field, *key;
    int kind; /* a NAME is shown as text, a LENGTH in tiles, and the rest as whole numbers */
} Place;

typedef VEC(const int32_t *) RowList;

static Place place_of(TableId table, int32_t id, int32_t field) {
    const FieldSpec *spec = &table_specs[table].fields[field];
    bool is_length = spec->kind == KIND_MOTION && !(state_field_traits[table][field] & TRAIT_WHOLE);
    return (Place){table, id, spec->name, NULL, is_length ? KIND_LENGTH : spec->kind};
}

bool states_are_identical(const State *a, const State *b) {
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        const Table *left = &a->tables[id], *right = &b->tables[id];
        if (left->end != right->end) return false;
        for (int32_t slot = 0; slot < left->end; slot += PAGE_ROWS)
            if (memcmp(table_cells(left, slot), table_cells(right, slot),
                       sizeof(int32_t) * (size_t)left->width * (size_t)MIN_OF(PAGE_ROWS, left->end - slot)) != 0)
                return false;
    }
    return true;
}

static bool tables_agree_in(const Table *a, const Table *b, uint64_t fields) {
    if (a->end != b->end) return false;
    for (int32_t slot = 0; slot < a->end; slot++)
        for (uint64_t left = fields; left; left &= left - 1)
            if (table_cells(a, slot)[__builtin_ctzll(left)] != table_cells(b, slot)[__builtin_ctzll(left)])
                return false;
    return true;
}

bool states_agree_in(const State *a, const State *b, const uint64_t *fields) {
    if (states_are_identical(a, b)) return true;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (fields[id] && !tables_agree_in(&a->tables[id], &b->tables[id], fields[id])) return false;
    return true;
}

/* What a record lacks, because it is older, differs from nothing. */
static bool both_have(const Comparison *comparison, TableId table, int32_t field) {
    const uint64_t *a = comparison->sides[0].fields, *b = comparison->sides[1].fields;
    return (!a || a[table] >> field & 1) && (!b || b[table] >> field & 1);
}

static bool same_name(const Comparison *comparison, Name a, Name b) {
    if (a <= 0 || b <= 0) return a == b;
    return !strcmp(names_text(comparison->sides[0].names, a), names_text(comparison->sides[1].names, b));
}

static void compare_cells(Comparison *comparison, Place place, int64_t a, int64_t b) {
    if (place.kind == KIND_NAME ? same_name(comparison, (Name)a, (Name)b) : a == b) return;
    Writer *writer = comparison->writer;
    int64_t index = comparison->count++;
    if (index < 0 || index >= MOST_LISTED || !writer) return;
    char field[160];
    snprintf(field, sizeof field, "%s%s%s", place.field, place.key ? "." : "", place.key ? place.key : "");
    writer_object(writer, NULL);
    writer_string(writer, "table", table_specs[place.table].name);
    writer_int(writer, "id", place.id);
    writer_string(writer, "field", field);
    for (int side = 0; side < 2; side++) {
        const char *key = side ? "b" : "a";
        int64_t cell = side ? b : a;
        if (place.kind == KIND_NAME)
            writer_string(writer, key, names_text(comparison->sides[side].names, (Name)cell));
        else if (place.kind == KIND_LENGTH)
            writer_fixed(writer, key, cell);
        else
            writer_int(writer, key, cell);
    }
    writer_end(writer);
}

/* The side's entry with the same key, by its text, as one of the other side's. */
static const Entry *counterpart(const Comparison *comparison, int side, TableId table, Link list, const char *key) {
    Name name = names_find(comparison->sides[side].names, key);
    return name ? state_entry(comparison->sides[side].state, table, list, name) : NULL;
}

static int64_t entry_value(TableId table, const Entry *entry) {
    return !entry                                                              ? 0
           : state_field_traits[table][STATE_FIELD(Entry, extra)] & TRAIT_HIGH ? stock_amount(entry)
                                                                               : entry->value;
}

/* A stat is compared as it stands, and not by the slope that it is kept as. */
static void compare_stats(Comparison *comparison, Place place, const Stat *a, const Stat *b) {
    const Stat *stats[2] = {a ? a : &(Stat){0}, b ? b : &(Stat){0}};
    const char *name = place.key, *const parts[] = {"", ".min", ".max", ".rate"};
    int32_t cells[2][COUNT_OF(parts)];
    for (int side = 0; side < 2; side++) {
        const Stat *stat = stats[side];
        const int32_t row[] = {stat_at(stat, state_tick(comparison->sides[side].state)), stat->low, stat->high,
                               stat->rate};
        memcpy(cells[side], row, sizeof row);
    }
    for (int i = 0; i < COUNT_OF(parts); i++) {
        char key[96];
        snprintf(key, sizeof key, "%s%s", name, parts[i]);
        compare_cells(comparison, (Place){place.table, place.id, place.field, key, KIND_LENGTH}, cells[0][i],
                      cells[1][i]);
    }
}

static void compare_entries(Comparison *comparison, Place place, TableId table, const Link lists[2]) {
    for (int side = 0; side < 2; side++)
        EACH_LINKED (const Entry, entry, comparison->sides[side].state, table, lists[side], next) {
            place.key = entry->key ? names_text(comparison->sides[side].names, entry->key) : "";
            const Entry *other = counterpart(comparison, !side, table, lists[!side], place.key);
            if (side && other) continue;
            const Entry *a = side ? NULL : entry, *b = side ? entry : other;
            if (table == TABLE_STATS)
                compare_stats(comparison, place, (const Stat *)a, (const Stat *)b);
            else
                compare_cells(comparison, place, entry_value(table, a), entry_value(table, b));
        }
}

/* Whether a field leads to a list of entries that a player could see. */
static bool holds_world(TableId table, int32_t field) {
    int kind = table_specs[table].fields[field].kind;
    return kind >= 0 && state_table_traits[kind] & TRAIT_KEYED && !(state_field_traits[table][field] & TRAIT_UNSEEN) &&
           table_specs[kind].fields[STATE_FIELD(Entry, value)].role == ROLE_WORLD;
}

/* A row that one side lacks differs in its id alone. */
static void compare_world(Comparison *comparison, TableId table, int32_t id, const int32_t *a, const int32_t *b) {
    if (!a || !b) compare_cells(comparison, place_of(table, id, 0), a ? id : 0, b ? id : 0);
    for (int32_t i = 0; a && b && i < table_specs[table].field_count; i++) {
        const FieldSpec *spec = &table_specs[table].fields[i];
        if (!both_have(comparison, table, i)) continue;
        if (spec->role == ROLE_WORLD) compare_cells(comparison, place_of(table, id, i), a[i], b[i]);
        if (holds_world(table, i))
            compare_entries(comparison, place_of(table, id, i), (TableId)spec->kind, (Link[]){a[i], b[i]});
    }
}

static const int32_t *live_row(const State *state, TableId table, int32_t slot) {
    const int32_t *cells = slot < state->tables[table].end ? table_cells(&state->tables[table], slot) : NULL;
    return cells && cells[0] ? cells : NULL;
}

static int32_t slots_of(const Comparison *comparison, TableId table) {
    return MAX_OF(comparison->sides[0].state->tables[table].end, comparison->sides[1].state->tables[table].end);
}

static int compare_ids(const void *a, const void *b) {
    return **(const int32_t *const *)a - **(const int32_t *const *)b;
}

static void compare_by_id(Comparison *comparison, TableId table) {
    RowList rows[2] = {0};
    for (int side = 0; side < 2; side++) {
        for (int32_t slot = 0; slot < slots_of(comparison, table); slot++) {
            const int32_t *row = live_row(comparison->sides[side].state, table, slot);
            if (row) VEC_PUSH(&rows[side], row);
        }
        if (rows[side].count) qsort(rows[side].items, (size_t)rows[side].count, sizeof(int32_t *), compare_ids);
    }
    for (int32_t i = 0, j = 0; i < rows[0].count || j < rows[1].count;) {
        int32_t left = i < rows[0].count ? *rows[0].items[i] : INT32_MAX;
        int32_t right = j < rows[1].count ? *rows[1].items[j] : INT32_MAX;
        const int32_t *a = i < rows[0].count && left <= right ? rows[0].items[i++] : NULL;
        const int32_t *b = j < rows[1].count && right <= left ? rows[1].items[j++] : NULL;
        compare_world(comparison, table, MIN_OF(left, right), a, b);
    }
    free(rows[0].items);
    free(rows[1].items);
}

static void compare_by_slot(Comparison *comparison, TableId table) {
    int32_t shown = table_specs[table].field_count - 1;
    while (shown && !(state_field_traits[table][shown] & TRAIT_SHOWN_ID)) shown--;
    for (int32_t slot = 0; slot < slots_of(comparison, table); slot++) {
        const int32_t *a = live_row(comparison->sides[0].state, table, slot);
        const int32_t *b = live_row(comparison->sides[1].state, table, slot), *either = a ? a : b;
        if (either) compare_world(comparison, table, either[shown], a, b);
    }
}

static bool pairs_by_id(TableId table) {
    return table_specs[table].fields[0].role == ROLE_WORLD;
}

static bool is_in_world(TableId table) {
    bool any = false;
    for (int32_t i = 0; i < table_specs[table].field_count; i++) any |= table_specs[table].fields[i].role == ROLE_WORLD;
    return any && !(state_table_traits[table] & TRAIT_OWNED);
}

/* The globals come last, since what differs there follows from the rest. */
static void compare_worlds(Comparison *comparison) {
    for (int i = 1; i <= TABLE_COUNT; i++) {
        TableId table = (TableId)(i % TABLE_COUNT);
        if (is_in_world(table) && both_have(comparison, table, 0))
            (pairs_by_id(table) ? compare_by_id : compare_by_slot)(comparison, table);
    }
}

static void compare_bookkeeping(Comparison *comparison, TableId table, FieldRole least) {
    for (int32_t slot = 0; both_have(comparison, table, 0) && slot < slots_of(comparison, table); slot++) {
        const int32_t *a = live_row(comparison->sides[0].state, table, slot),
                      *b = live_row(comparison->sides[1].state, table, slot);
        if (!a != !b && (!pairs_by_id(table) || least == ROLE_WORLD))
            compare_world(comparison, table, a ? a[0] : b[0], a, b);
        for (int32_t i = 0; a && b && i < table_specs[table].field_count; i++)
            if (table_specs[table].fields[i].role >= least && both_have(comparison, table, i))
                compare_cells(comparison, place_of(table, a[0], i), a[i], b[i]);
    }
}

static void write_divergence(Comparison comparison, bool with_bookkeeping, const char *key) {
    Writer *writer = comparison.writer;
    writer_object(writer, key);
    writer_int(writer, "tick", state_tick(comparison.sides[0].state));
    writer_array(writer, "fields");
    compare_worlds(&comparison);
    FieldRole least = comparison.count ? ROLE_BOOK : ROLE_WORLD;
    for (int i = 1; with_bookkeeping && i <= TABLE_COUNT; i++)
        compare_bookkeeping(&comparison, (TableId)(i % TABLE_COUNT), least);
    writer_end(writer);
    writer_int(writer, "more", MAX_OF(comparison.count - MOST_LISTED, 0));
    writer_end(writer);
}

void divergence_write(Side a, Side b, bool with_bookkeeping, Writer *writer, const char *key) {
    write_divergence((Comparison){{a, b}, writer, 0}, with_bookkeeping, key);
}

/* Whether one's names are the other's, with more at the end, as those of a fork and its parent are. */
static bool share_names(const Names *a, const Names *b) {
    for (int32_t i = 0; i < MIN_OF(a->texts.count, b->texts.count); i++)
        if (strcmp(a->texts.items[i], b->texts.items[i]) != 0) return false;
    return true;
}

bool worlds_agree(Side a, Side b) {
    Comparison comparison = {{a, b}, NULL, 0};
    compare_worlds(&comparison);
    return !comparison.count;
}

bool diff_write_divergence(Tape *a, Tape *b, int32_t from, int32_t to, int64_t skip, Writer *writer, bool *differs,
                           Error *error) {
    bool same_codes = share_names(&a->names, &b->names);
    *differs = false;
    for (int32_t tick = from; tick <= to; tick++) {
        const State *left = tape_seek_unchecked(a, tick, error),
                    *right = left ? tape_seek_unchecked(b, tick, error) : NULL;
        if (right && same_codes && states_are_identical(left, right)) continue;
        if (!right || !tape_seek(a, tick, error) || !tape_seek(b, tick, error)) return false;
        Side sides[2] = {{left, &a->names, a->decoder.fields}, {right, &b->names, b->decoder.fields}};
        if (!(*differs = !worlds_agree(sides[0], sides[1]))) continue;
        write_divergence((Comparison){{sides[0], sides[1]}, writer, -skip}, false, "divergence");
        return true;
    }
    writer_null(writer, "divergence");
    return true;
}
