#include "store/paths.h"

#include <stdlib.h>
#include <xxhash.h>

/* A path's digest covers its player, graph and action node, and of each step the cells from `node` on. There
 * `fixed_bound` is the value itself, and not yet its text. */
enum { HEAD_CELLS = 3, STEP_CELLS = (sizeof(PathStepRow) - offsetof(PathStepRow, node)) / sizeof(int64_t) };

enum { NARROWEST = 4 };

static PathSlot *slot_for(const Paths *paths, int64_t digest) {
    for (uint64_t at = (uint64_t)digest;; at++) {
        PathSlot *slot = &paths->slots[at & (uint64_t)(paths->slot_count - 1)];
        if (!slot->id || slot->digest == digest) return slot;
    }
}

static int32_t add_path(Paths *paths, int64_t digest) {
    if (!paths->slots || 2 * paths->runs.count >= paths->slot_count) {
        PathSlot *old = paths->slots;
        int32_t old_count = old ? paths->slot_count : 0;
        paths->slot_count = MAX_OF(256, 4 * old_count);
        paths->slots = memory_alloc((size_t)paths->slot_count, sizeof(PathSlot));
        for (int32_t i = 0; i < old_count; i++)
            if (old[i].id) *slot_for(paths, old[i].digest) = old[i];
        free(old);
    }
    VEC_PUSH(&paths->runs, 0);
    *slot_for(paths, digest) = (PathSlot){digest, paths->runs.count};
    return paths->runs.count;
}

void paths_load(Paths *paths, Db *db, int64_t match) {
    Query *rows = db_query(db, "SELECT digest FROM path_row WHERE match_id = ? ORDER BY path_id", "l", match);
    while (db_next(db, rows)) add_path(paths, sqlite3_column_int64(rows, 0));
    outside_load_graphs(&paths->outside, db, match);
}

/* A seat that a fork has freed is held from then on by whoever sends decisions for it. */
void paths_seat_bots(Paths *paths, Db *db, int64_t match, int32_t tick) {
    Query *rows =
        db_query(db,
                 "SELECT player, max(max(bot_tick), coalesce((SELECT min(from_tick) FROM span_row WHERE match_id = ?1"
                 " AND from_tick <= ?2 AND from_tick > (SELECT max(from_tick) FROM span_row WHERE match_id = ?1 AND "
                 "from_tick <= ?2"
                 " AND json_extract(bot_hashes, printf('$[%d]', player - 1)) NOT NULL)), 0))"
                 " FROM tenure_row WHERE match_id = ?1 AND bot_tick <= ?2 AND player BETWEEN 1 AND ?3 GROUP BY 1",
                 "lii", match, tick, LIMIT_PLAYERS);
    while (db_next(db, rows)) paths->bot_ticks[query_int32(rows, 0)] = query_int32(rows, 1);
}

void paths_free(Paths *paths) {
    free(paths->slots);
    free(paths->runs.items);
    free(paths->touched.items);
    free(paths->steps.items);
    outside_free(&paths->outside);
}

/* Nothing, nobody and nowhere are blank. */
static void write_value(Writer *writer, const Events *events, ValueType type, Value value) {
    if (type == VALUE_NUMBER) {
        writer_fixed(writer, NULL, value);
    } else if (type == VALUE_TRUTH || (value && type <= VALUE_UNIT)) {
        writer_int(writer, NULL, value);
    } else if (value) {
        writer_array(writer, NULL);
        if (type == VALUE_POINT) writer_fixed(writer, NULL, value_point(value).x);
        if (type == VALUE_POINT) writer_fixed(writer, NULL, value_point(value).y);
        for (int32_t i = 0; type != VALUE_POINT && i < value_list_count(value); i++)
            write_value(writer, events, type == VALUE_GROUP ? VALUE_UNIT : VALUE_POINT,
                        events->values.items[value_list_first(value) + i]);
        writer_end(writer);
    }
}

/* Pads to a power of two, so that few paths differ in their widths alone. Gives the width. */
static int64_t pack_value(Text *packed, const Events *events, ValueType type, Value value) {
    size_t start = packed->length, width = NARROWEST;
    write_value(&(Writer){.text = packed}, events, type, value);
    while (width < packed->length - start) width *= 2;
    while (packed->length < start + width) text_add_byte(packed, ' ');
    return (int64_t)width;
}

static void write_path(const Paths *paths, Batch *batch, const Events *events, const DecisionEvent *decision,
                       int64_t digest) {
    int32_t id = paths->runs.count;
    BATCH_ADD(batch, PATH, .path_id = id, .player = decision->player, .graph = decision->graph,
              .action_node = decision->action_node, .digest = digest, .bot_tick = paths->bot_ticks[decision->player]);
    for (int32_t i = 0; i < decision->step_count; i++) {
        const TraceStep *step = &events->steps.items[decision->first_step + i];
        PathStepRow row = {.path_id = id, .step = i + 1};
        memcpy((char *)&row + offsetof(PathStepRow, node), paths->steps.items + HEAD_CELLS + i * STEP_CELLS,
               sizeof(int64_t) * STEP_CELLS);
        size_t start = batch->texts.length;
        if (step->fixed_bound) write_value(&(Writer){.text = &batch->texts}, events, step->type, step->bound);
        row.fixed_bound = step->fixed_bound ? batch_text_since(batch, start) : -1;
        batch_add(batch, ROW_PATH_STEP, &row, sizeof row);
    }
}

static void add_decision(Paths *paths, Batch *batch, const Events *events, const DecisionEvent *decision, int64_t seq,
                         int32_t tick) {
    size_t start = batch->texts.length;
    int32_t cell_count = HEAD_CELLS + decision->step_count * STEP_CELLS;
    VEC_RESERVE(&paths->steps, cell_count);
    memcpy(paths->steps.items, (int64_t[]){decision->player, decision->graph, decision->action_node},
           sizeof(int64_t) * HEAD_CELLS);
    for (int32_t i = 0; i < decision->step_count; i++) {
        const TraceStep *step = &events->steps.items[decision->first_step + i];
        int64_t at = (int64_t)(batch->texts.length - start) + 1;
        int64_t value_width = step->has_value ? pack_value(&batch->texts, events, step->type, step->value) : 0;
        int64_t bound_width =
            step->has_bound && !step->fixed_bound ? pack_value(&batch->texts, events, step->type, step->bound) : 0;
        const PathStepRow row = {.node = step->node,
                                 .depth = step->depth,
                                 .enters = step->enters,
                                 .kind = step->kind,
                                 .condition = step->condition,
                                 .passed = step->passed,
                                 .wrote = step->wrote,
                                 .reason = step->reason,
                                 .type = step->type,
                                 .value_at = at,
                                 .value_width = value_width,
                                 .bound_width = bound_width,
                                 .fixed_bound = step->fixed_bound ? step->bound : 0};
        memcpy(paths->steps.items + HEAD_CELLS + i * STEP_CELLS, (const char *)&row + offsetof(PathStepRow, node),
               sizeof(int64_t) * STEP_CELLS);
    }
    int64_t packed = batch_text_since(batch, start);
    int64_t digest = (int64_t)XXH3_64bits_withSeed(paths->steps.items, sizeof(int64_t) * (size_t)cell_count,
                                                   (uint64_t)paths->bot_ticks[decision->player]);
    int32_t id = paths->slots ? slot_for(paths, digest)->id : 0;
    if (!id) {
        id = add_path(paths, digest);
        write_path(paths, batch, events, decision, digest);
    }
    if (!paths->runs.items[id - 1]++) VEC_PUSH(&paths->touched, id);
    BATCH_ADD(batch, DECISION, .decision_id = decision->id, .seq = seq, .tick = tick, .unit_id = decision->unit,
              .path_id = id, .packed = packed);
}

void paths_add(Paths *paths, Batch *batch, const Events *events, const DecisionEvent *decision, int64_t seq,
               int32_t tick) {
    DecisionEvent coded = *decision;
    if (coded.graph >= NAME_OUTSIDE)
        events = outside_record(&paths->outside, batch, events, &coded, paths->bot_ticks[coded.player], tick);
    add_decision(paths, batch, events, &coded, seq, tick);
}

void paths_tally(Paths *paths, Batch *batch) {
    for (int32_t i = 0; i < paths->touched.count; i++) {
        int32_t id = paths->touched.items[i];
        BATCH_ADD(batch, RUNS, .path_id = id, .runs = paths->runs.items[id - 1]);
        paths->runs.items[id - 1] = 0;
    }
    paths->touched.count = 0;
}
