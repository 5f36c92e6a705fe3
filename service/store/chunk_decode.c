#include "debrief/limits.h"
#include "store/chunk.h"
#include "store/varint.h"

#include <stdlib.h>

enum { SPARE_SLOTS = 1 << 20 };

static bool unreadable(Error *error) {
    return error_set(error, ERROR_DAMAGED, "its bytes make no sense");
}

static bool take_name(ByteCursor *cursor, char name[static LIMIT_NAME_BYTES + 1]) {
    uint64_t length = varint_take(cursor);
    if (!length || length > LIMIT_NAME_BYTES || length > (uint64_t)(cursor->end - cursor->at)) return false;
    memcpy(name, cursor->at, length);
    name[length] = '\0';
    cursor->at += length;
    return true;
}

static bool unknown(const char *what, const char *name, Error *error) {
    return error_set(error, ERROR_NEWER_FORMAT, "it has the %s \"%s\", which this release lacks; upgrade Debrief", what,
                     name);
}

static bool read_columns(ByteCursor *cursor, TableDecoder *table, Error *error) {
    const TableSpec *spec = &table_specs[table->id];
    uint64_t count = varint_take(cursor);
    if (!count || count > MOST_FIELDS) return unreadable(error);
    table->field_count = (int32_t)count;
    table->motion_count = table->rows.count = table->movers.count = 0;
    for (int32_t column = 0; column < table->field_count; column++) {
        char name[LIMIT_NAME_BYTES + 1];
        int8_t field = 0;
        if (!take_name(cursor, name)) return unreadable(error);
        while (field < spec->field_count && strcmp(spec->fields[field].name, name) != 0) field++;
        if (field == spec->field_count) return unknown("column", name, error);
        bool moves = varint_take(cursor);
        if (moves && table->motion_count == MOST_MOTIONS) return unreadable(error);
        table->fields[column] = field;
        table->motion_of[column] = (int8_t)(moves ? table->motion_count : MOST_MOTIONS);
        if (moves) table->motions[table->motion_count++] = field;
    }
    return true;
}

static bool read_header(ChunkDecoder *decoder, ByteCursor *cursor, Error *error) {
    state_clear(decoder->state);
    if (decoder->watch) state_watch_reset(decoder->watch);
    memset(decoder->fields, 0, sizeof decoder->fields);
    decoder->seq = decoder->ticks = decoder->table_count = 0;
    for (uint64_t left = varint_take(cursor); left; left--) {
        char name[LIMIT_NAME_BYTES + 1];
        TableId id = 0;
        if (!take_name(cursor, name)) return unreadable(error);
        while (id < TABLE_COUNT && strcmp(table_specs[id].name, name) != 0) id++;
        if (id == TABLE_COUNT) return unknown("table", name, error);
        if (decoder->table_count == TABLE_COUNT) return unreadable(error);
        TableDecoder *table = &decoder->tables[decoder->table_count++];
        table->id = id;
        if (!read_columns(cursor, table, error)) return false;
        for (int32_t i = 0; i < table->field_count; i++) decoder->fields[id] |= (uint64_t)1 << table->fields[i];
    }
    return true;
}

static inline void catch_up(const TableDecoder *table, Motion *motion, uint32_t *cells, int32_t ticks) {
    for (int32_t i = 0; i < table->motion_count; i++)
        cells[table->motions[i]] += motion->velocities[i] * (uint32_t)(ticks - motion->since);
    motion->since = ticks;
}

static inline void read_row(ByteCursor *cursor, const TableDecoder *table, Motion *motion, uint32_t *cells) {
    uint64_t mask = varint_take(cursor);
    cursor->overrun |= mask >> table->field_count != 0;
    if (!mask) memset(cells, 0, sizeof(uint32_t) * (size_t)table_specs[table->id].field_count);
    for (uint64_t left = cursor->overrun ? 0 : mask; left; left &= left - 1) {
        int column = __builtin_ctzll(left);
        uint32_t change = zigzag_unfold((uint32_t)varint_take(cursor));
        cells[table->fields[column]] += change;
        motion->velocities[table->motion_of[column]] += change;
    }
    if (!mask || mask & 1) memset(motion->velocities, 0, sizeof motion->velocities);
}

/* A few bytes can name a very high slot, so the tables may grow only in proportion to the units
 * that the match has ever had. A unit has at most 64 frames, and about as many corners or memories. */
static uint64_t most_slots(const State *state, TableId id) {
    int32_t born = state->tables[TABLE_GLOBALS].reach ? state_globals(state, 1)->last_unit : 0;
    uint64_t units = (uint64_t)MIN_OF(MAX_OF(born, 0), LIMIT_UNITS);
    if (id == TABLE_GLOBALS || id == TABLE_PLAYERS) return LIMIT_PLAYERS;
    if (id == TABLE_UNITS) return LIMIT_UNITS;
    return SPARE_SLOTS + units * (state_table_traits[id] & TRAIT_MANY ? 80 : 16);
}

/* It works on a copy of the cursor, which can then stay in registers. */
static void read_table(ChunkDecoder *decoder, ByteCursor *shared, TableDecoder *table) {
    Table *rows = &decoder->state->tables[table->id];
    ByteCursor cursor = *shared;
    const int32_t ticks = decoder->ticks;
    StateWatch *watch = decoder->watch;
    const uint32_t *previous = NULL;
    uint64_t most = most_slots(decoder->state, table->id), link = 0;
    for (uint64_t gap; !cursor.overrun && (gap = varint_take(&cursor));) {
        if ((cursor.overrun = gap > most - link)) break;
        int32_t slot = (int32_t)(link += gap) - 1;
        uint32_t *cells = (uint32_t *)(slot < rows->reach ? table_cells(rows, slot) : table_touch(rows, slot));
        if (watch) state_watch_touch(watch, table->id, slot);
        if (ticks == 1 && previous) memcpy(cells, previous, sizeof *cells * (size_t)(rows->width - 1));
        Motion still = {0}, *motion = &still;
        if (table->motion_count) {
            while (table->rows.count <= slot) VEC_PUSH(&table->rows, still);
            catch_up(table, motion = &table->rows.items[slot], cells, ticks);
            if (watch && !motion->is_mover) {
                motion->is_mover = true;
                VEC_PUSH(&table->movers, slot);
            }
        }
        read_row(&cursor, table, motion, cells);
        previous = cells;
    }
    *shared = cursor;
}

static void read_tick(ChunkDecoder *decoder, ByteCursor *cursor) {
    decoder->seq = (int64_t)((uint64_t)decoder->seq + varint_take(cursor));
    decoder->ticks++;
    for (uint64_t table, last = 0; !cursor->overrun && (table = varint_take(cursor)); last = table)
        if (!(cursor->overrun = table <= last || table > (uint64_t)decoder->table_count))
            read_table(decoder, cursor, &decoder->tables[table - 1]);
}

static void settle_all(const ChunkDecoder *decoder, TableDecoder *table) {
    Table *rows = &decoder->state->tables[table->id];
    for (int32_t slot = 0; slot < table->rows.count; slot++)
        catch_up(table, &table->rows.items[slot], (uint32_t *)table_cells(rows, slot), decoder->ticks);
    table_recount(rows);
}

/* Rows at rest cost nothing. */
static void settle_movers(const ChunkDecoder *decoder, TableDecoder *table) {
    static const uint32_t at_rest[MOST_MOTIONS];
    int32_t kept = 0;
    for (int32_t i = 0; i < table->movers.count; i++) {
        int32_t slot = table->movers.items[i];
        Motion *motion = &table->rows.items[slot];
        if (!(motion->is_mover = memcmp(motion->velocities, at_rest, sizeof at_rest) != 0)) continue;
        state_watch_touch(decoder->watch, table->id, slot);
        catch_up(table, motion, (uint32_t *)table_cells(&decoder->state->tables[table->id], slot), decoder->ticks);
        table->movers.items[kept++] = slot;
    }
    table->movers.count = kept;
}

bool chunk_read(ChunkDecoder *decoder, const void *bytes, size_t size, int32_t ticks, Error *error) {
    ByteCursor cursor = {(const uint8_t *)bytes + decoder->offset, (const uint8_t *)bytes + size, false};
    bool is_watched = decoder->watch && decoder->offset;
    if (!decoder->offset && !read_header(decoder, &cursor, error)) return false;
    while (decoder->ticks < ticks && !cursor.overrun) read_tick(decoder, &cursor);
    decoder->offset = cursor.overrun ? 0 : (size_t)(cursor.at - (const uint8_t *)bytes);
    if (cursor.overrun) return unreadable(error);
    for (TableDecoder *table = decoder->tables; table < decoder->tables + decoder->table_count; table++)
        (is_watched ? settle_movers : settle_all)(decoder, table);
    return true;
}

void chunk_decoder_free(ChunkDecoder *decoder) {
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        free(decoder->tables[id].rows.items);
        free(decoder->tables[id].movers.items);
    }
    state_watch_destroy(decoder->watch);
    state_destroy(decoder->state);
}
