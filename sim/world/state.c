#include "debrief/state.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes are defined over little-endian cells");

#define FIELD_SPEC(name, role, kind, meaning) {#name, ROLE_##role, KIND_##kind, meaning},
#define X(constant, name, Row, FIELDS)                             \
    static const FieldSpec name##_fields[] = {FIELDS(FIELD_SPEC)}; \
    _Static_assert(COUNT_OF(name##_fields) <= MOST_FIELDS, "the tape marks a row's changes in 64 bits");
STATE_TABLES(X)
#undef X

const TableSpec table_specs[TABLE_COUNT] = {
#define X(constant, name, Row, FIELDS) {#name, name##_fields, COUNT_OF(name##_fields)},
    STATE_TABLES(X)
#undef X
};

const uint8_t state_table_traits[TABLE_COUNT] = {
#define X(table, traits) [TABLE_##table] = (traits),
    STATE_TABLE_TRAITS(X)
#undef X
};

const uint8_t state_field_traits[TABLE_COUNT][MOST_FIELDS] = {
#define X(table, Row, field, traits) [TABLE_##table][STATE_FIELD(Row, field)] = (traits),
    STATE_FIELD_TRAITS(X)
#undef X
};

State *state_create(void) {
    State *state = memory_alloc(1, sizeof *state);
    for (int id = 0; id < TABLE_COUNT; id++) state->tables[id].width = table_specs[id].field_count + 1;
    return state;
}

void state_destroy(State *state) {
    if (!state) return;
    for (int id = 0; id < TABLE_COUNT; id++) {
        Table *table = &state->tables[id];
        for (int32_t page = 0; page < table->pages.count; page++) free(table->pages.items[page]);
        free(table->pages.items);
        free(table->free_slots.items);
    }
    free(state);
}

void state_clear(State *state) {
    for (int id = 0; id < TABLE_COUNT; id++) {
        Table *table = &state->tables[id];
        for (int32_t slot = 0; slot < table->reach; slot++)
            memset(table_cells(table, slot), 0, sizeof(int32_t) * (size_t)(table->width - 1));
        table->end = table->reach = table->live = table->free_slots.count = 0;
    }
}

void state_copy(State *to, const State *from) {
    state_clear(to);
    for (int id = 0; id < TABLE_COUNT; id++) {
        const Table *source = &from->tables[id];
        for (int32_t slot = 0; slot < source->end; slot++)
            memcpy(table_touch(&to->tables[id], slot), table_cells(source, slot),
                   sizeof(int32_t) * (size_t)source->width);
        table_recount(&to->tables[id]);
    }
}

Entry *state_entry(const State *state, TableId table, Link list, int32_t key) {
    Entry *entry = state_row(state, table, list);
    while (entry && entry->key != key) entry = state_row(state, table, entry->next);
    return entry;
}

int64_t state_stock(const State *state, Link list, Name resource) {
    int64_t total = 0;
    for (const Entry *stock = state_stocks(state, list); stock; stock = state_stocks(state, stock->next))
        if (!resource || stock->key == resource) total += stock_amount(stock);
    return total;
}

bool state_serves(const State *state, const Unit *unit, Link order) {
    const Link lists[] = {unit->body, unit->pending};
    for (int i = 0; i < COUNT_OF(lists); i++)
        for (const Frame *frame = state_frames(state, lists[i]); frame; frame = state_frames(state, frame->next))
            if (frame->order == order) return true;
    return false;
}

uint64_t state_hash(const State *state) {
    uint64_t hash = 0;
    for (int id = 0; id < TABLE_COUNT; id++) {
        const Table *table = &state->tables[id];
        for (int32_t slot = 0; slot < table->end; slot++) {
            const int32_t *cells = table_cells(table, slot);
            if (!cells[0]) continue;
            size_t used = (size_t)table->width - 1;
            while (!cells[used - 1]) used--;
            hash = XXH3_64bits_withSeed(cells, used * sizeof *cells, hash + ((uint64_t)id << 32) + (uint64_t)slot);
        }
    }
    return hash;
}
