#include "store/chunk.h"
#include "store/varint.h"

#include <assert.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 8 };
_Static_assert(PAGE_ROWS % BLOCK_ROWS == 0, "a block lies in one page");

static void put_number(Text *bytes, uint64_t value) {
    uint8_t *start = (uint8_t *)text_reserve(bytes, VARINT_MOST_BYTES);
    text_advance(bytes, (size_t)(varint_put(start, value) - start));
}

static void put_name(Text *bytes, const char *name) {
    put_number(bytes, strlen(name));
    text_add_string(bytes, name);
}

static size_t stride_of(TableId id, const TableEncoder *table) {
    return (size_t)table_specs[id].field_count + (size_t)MAX_OF(table->motion_count, 1);
}

void chunk_begin(ChunkEncoder *encoder) {
    text_truncate(&encoder->bytes, 0);
    encoder->seq = encoder->ticks = 0;
    put_number(&encoder->bytes, TABLE_COUNT);
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        const TableSpec *spec = &table_specs[id];
        TableEncoder *table = &encoder->tables[id];
        if (table->end) memset(table->cells, 0, sizeof(uint32_t) * stride_of(id, table) * (size_t)table->end);
        table->end = table->motion_count = 0;
        put_name(&encoder->bytes, spec->name);
        put_number(&encoder->bytes, (uint64_t)spec->field_count);
        for (int32_t field = 0; field < spec->field_count; field++) {
            bool moves = spec->fields[field].kind == KIND_MOTION;
            put_name(&encoder->bytes, spec->fields[field].name);
            put_number(&encoder->bytes, moves);
            assert(!moves || table->motion_count < MOST_MOTIONS);
            if (moves) table->motions[table->motion_count++] = field;
        }
    }
}

static void reserve(TableEncoder *table, size_t stride, int32_t end) {
    if (end <= table->capacity) return;
    size_t held = stride * (size_t)table->capacity;
    table->capacity = 2 * end;
    table->cells = memory_resize(table->cells, sizeof(uint32_t) * stride * (size_t)table->capacity);
    memset(table->cells + held, 0, sizeof(uint32_t) * (stride * (size_t)table->capacity - held));
}

typedef uint32_t FourCells __attribute__((vector_size(16), aligned(4), may_alias));

/* A bit for each of up to 32 cells that differs. Recording spends more here than anywhere else. */
static inline uint32_t differences(const uint32_t *seen, const uint32_t *now, int32_t count) {
    FourCells found = {0}, bits = {1, 2, 4, 8};
    int32_t i = 0;
    for (; i + 4 <= count; i += 4, bits <<= 4)
        found |= bits & (FourCells)(*(const FourCells *)(seen + i) != *(const FourCells *)(now + i));
    uint32_t mask = found[0] | found[1] | found[2] | found[3];
    for (; i < count; i++) mask |= (uint32_t)(seen[i] != now[i]) << i;
    return mask;
}

/* A mask of the cells that differ, and their differences. A mask of 0 frees the row. */
static uint8_t *put_row(uint8_t *at, const TableEncoder *table, int32_t fields, uint32_t *seen, const uint32_t *now) {
    if (!now[0]) {
        memset(seen, 0, sizeof(uint32_t) * (size_t)(fields + table->motion_count));
        return varint_put(at, 0);
    }
    uint64_t mask = fields <= 32
                        ? differences(seen, now, fields)
                        : differences(seen, now, 32) | (uint64_t)differences(seen + 32, now + 32, fields - 32) << 32;
    uint32_t *velocities = seen + fields;
    for (int32_t i = 0; i < table->motion_count; i++)
        velocities[i] = mask & 1 ? 0 : velocities[i] + now[table->motions[i]] - seen[table->motions[i]];
    at = varint_put(at, mask);
    for (; mask; mask &= mask - 1) {
        int field = __builtin_ctzll(mask);
        at = varint_put(at, zigzag_fold(now[field] - seen[field]));
        seen[field] = now[field];
    }
    return at;
}

static void put_table(Text *bytes, TableId id, TableEncoder *table, const Table *source, bool is_first) {
    static const uint32_t nothing[MOST_FIELDS];
    int32_t fields = table_specs[id].field_count, end = MAX_OF(table->end, source->end), previous = -1;
    size_t stride = stride_of(id, table);
    reserve(table, stride, end);
    for (int32_t slot = 0; slot < end; slot++) {
        uint32_t *seen = table->cells + stride * (size_t)slot;
        const uint32_t *now = slot < source->end ? (const uint32_t *)table_cells(source, slot) : nothing;
        if (!table->motion_count) {
            int32_t rows = slot % BLOCK_ROWS ? 0 : MIN_OF(BLOCK_ROWS, source->end - slot);
            if (rows > 0 && !memcmp(seen, now, sizeof(uint32_t) * stride * (size_t)rows)) {
                slot += rows - 1;
                continue;
            }
            seen[fields] = (uint32_t)slot + 1;
        }
        if (!now[0] && !seen[0]) continue;
        if (is_first && previous >= 0) memcpy(seen, table_cells(source, previous), sizeof(uint32_t) * (size_t)fields);
        for (int32_t i = 0; i < table->motion_count; i++) seen[table->motions[i]] += seen[fields + i];
        if (!is_first && !memcmp(seen, now, sizeof(uint32_t) * (size_t)fields)) continue;
        uint8_t *start = (uint8_t *)text_reserve(bytes, VARINT_MOST_BYTES * (stride + 3)), *at = start;
        if (previous < 0) at = varint_put(at, (uint64_t)id + 1);
        at = put_row(varint_put(at, (uint64_t)(slot - previous)), table, fields, seen, now);
        text_advance(bytes, (size_t)(at - start));
        previous = slot;
    }
    if (previous >= 0) text_add_byte(bytes, 0);
    table->end = source->end;
}

void chunk_add(ChunkEncoder *encoder, const State *state, int64_t seq) {
    put_number(&encoder->bytes, (uint64_t)(seq - encoder->seq));
    encoder->seq = seq;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (encoder->tables[id].end || state->tables[id].end)
            put_table(&encoder->bytes, id, &encoder->tables[id], &state->tables[id], !encoder->ticks);
    text_add_byte(&encoder->bytes, 0);
    encoder->ticks++;
}

void chunk_encoder_free(ChunkEncoder *encoder) {
    for (TableId id = 0; id < TABLE_COUNT; id++) free(encoder->tables[id].cells);
    text_free(&encoder->bytes);
}
