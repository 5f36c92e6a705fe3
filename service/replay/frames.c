#include "replay/frames.h"

#include "replay/sight.h"
#include "replay/state_facts.h"
#include "replay/unit_columns.h"
#include "store/tape.h"

#include <stdlib.h>

/* Expands FRAME_COLUMN(name, kind, audience, value) for each of the frames' columns, in their order. */
#define EARLY_1 FRAME_COLUMN
#define EARLY_0(...)
#define EARLY_2(...)
#define LATE_2 FRAME_COLUMN
#define LATE_0(...)
#define LATE_1(...)
#define EARLY(name, kind, audience, state, sql, frames, when, value) EARLY_##frames(name, kind, audience, value)
#define LATE(name, kind, audience, state, sql, frames, when, value) LATE_##frames(name, kind, audience, value)
#define FRAME_COLUMNS UNIT_COLUMNS(EARLY) UNIT_COLUMNS(LATE)

enum { IS_NAME_INT, IS_NAME_FIXED = 0, IS_NAME_NAME };

static const struct {
    const char *name;
    bool is_name;
} columns[] = {
#define FRAME_COLUMN(name, kind, audience, value) {#name, IS_NAME_##kind},
    FRAME_COLUMNS
#undef FRAME_COLUMN
};
enum { COLUMN_COUNT = COUNT_OF(columns) };
_Static_assert(COLUMN_COUNT < 32, "a mask must fit JavaScript's signed bits");

/* A unit as it was last written. An id of 0 is a slot that is free, or whose unit is hidden. */
typedef struct Shown {
    int32_t id, cells[COLUMN_COUNT];
} Shown;

enum { LIST_STATS, LIST_STATUSES, LIST_COUNT };

/* A unit's lists, as they were last written. */
typedef struct ShownLists {
    Ints cells[LIST_COUNT];
} ShownLists;

typedef struct FramesWriter {
    const FramesView *view;
    const Names *names;
    Writer *writer;
    const State *state;
    bool *seen;            /* by link; NULL if all are */
    VEC(Shown) shown;      /* by slot */
    VEC(ShownLists) lists; /* by slot */
    Text players, blobs;   /* as last written */
    int32_t *counts;       /* scratch, by code_index */
    bool *named;           /* by code_index: whether a cell has held that name */
} FramesWriter;

/* The engine's words are negative. The tape has checked that a state's names are known. */
static int32_t code_index(Name name) {
    return name + WORD_COUNT;
}

static int32_t code_count(const FramesWriter *out) {
    return code_index(out->names->texts.count) + 1;
}

static const char *text_of(const FramesWriter *out, Name name) {
    return name ? names_text(out->names, name) : "";
}

static bool is_open(const FramesWriter *out, int32_t player) {
    return !out->view->fog_of || out->view->fog_of == player;
}

static void write_changes(FramesWriter *out, const Unit *unit, Shown *shown) {
    const State *state = out->state;
    bool open = is_open(out, unit->player);
#define FRAME_COLUMN(name, kind, audience, value) COLUMN_FOR_##audience(open) ? (int32_t)(value) : 0,
    const Shown now = {unit->id, {FRAME_COLUMNS}};
#undef FRAME_COLUMN
    uint32_t mask = 0;
    for (int i = 0; i < COLUMN_COUNT; i++) mask |= (uint32_t)(now.cells[i] != shown->cells[i]) << i;
    if (!mask) return;
    writer_int(out->writer, NULL, unit->id);
    writer_int(out->writer, NULL, mask);
    for (int i = 0; mask >> i; i++) {
        if (!(mask >> i & 1)) continue;
        writer_int(out->writer, NULL, (int64_t)now.cells[i] - shown->cells[i]);
        if (columns[i].is_name) out->named[code_index(now.cells[i])] = true;
    }
    *shown = now;
}

static void gather_stats(const State *state, const Unit *unit, Ints *cells) {
    EACH_LINKED (const Stat, stat, state, TABLE_STATS, unit->stats, next) {
        const int32_t row[] = {stat->key, stat->value, stat->rate, stat->rate ? stat->since : 0, stat->low, stat->high};
        for (int i = 0; i < COUNT_OF(row); i++) VEC_PUSH(cells, row[i]);
    }
}

static void gather_statuses(const State *state, const Unit *unit, Ints *cells) {
    EACH_LINKED (const Status, status, state, TABLE_STATUSES, unit->statuses, next) {
        VEC_PUSH(cells, status->key);
        VEC_PUSH(cells, status->value);
    }
}

/* Each row has `width` cells, and begins with a name. */
static const struct {
    const char *key;
    int32_t width;
    void (*gather)(const State *, const Unit *, Ints *);
} lists[LIST_COUNT] = {[LIST_STATS] = {"stats", 6, gather_stats}, [LIST_STATUSES] = {"statuses", 2, gather_statuses}};

/* One list of each shown unit for which it has changed. With none, the member is left out. */
static void write_list(FramesWriter *out, int list) {
    bool has_begun = false;
    Ints now = {0};
    EACH_ROW (const Unit, unit, out->state, TABLE_UNITS) {
        if (!out->shown.items[unit->link - 1].id) continue;
        Ints *last = &out->lists.items[unit->link - 1].cells[list];
        now.count = 0;
        lists[list].gather(out->state, unit, &now);
        if (now.count == last->count &&
            (!now.count || !memcmp(now.items, last->items, (size_t)now.count * sizeof *now.items)))
            continue;
        if (!has_begun) writer_array(out->writer, lists[list].key);
        has_begun = true;
        writer_int(out->writer, NULL, unit->id);
        writer_int(out->writer, NULL, now.count / lists[list].width);
        last->count = 0;
        for (int32_t i = 0; i < now.count; i++) {
            if (i % lists[list].width == 0) out->named[code_index(now.items[i])] = true;
            writer_int(out->writer, NULL, now.items[i]);
            VEC_PUSH(last, now.items[i]);
        }
    }
    if (has_begun) writer_end(out->writer);
    free(now.items);
}

static void write_projectiles(FramesWriter *out) {
    if (!out->state->tables[TABLE_PROJECTILES].live) return;
    bool *seen = out->view->fog_of ? sight_of_projectiles(out->state, out->view->fog_of) : NULL, has_begun = false;
    EACH_ROW (const Projectile, shot, out->state, TABLE_PROJECTILES) {
        if (seen && !seen[shot->link]) continue;
        if (!has_begun) writer_array(out->writer, "projectiles");
        has_begun = out->named[code_index(shot->weapon)] = true;
        const int32_t row[] = {shot->id, shot->weapon, shot->player, shot->x, shot->y};
        for (int i = 0; i < COUNT_OF(row); i++) writer_int(out->writer, NULL, row[i]);
    }
    if (has_begun) writer_end(out->writer);
    free(seen);
}

static void write_units(FramesWriter *out) {
    const Table *table = &out->state->tables[TABLE_UNITS];
    const bool *seen = out->seen;
    while (out->shown.count < table->end) VEC_PUSH(&out->shown, (Shown){0});
    while (out->lists.count < table->end) VEC_PUSH(&out->lists, (ShownLists){0});
    writer_array(out->writer, "gone");
    for (int32_t slot = 0; slot < out->shown.count; slot++) {
        Shown *shown = &out->shown.items[slot];
        bool stays = slot < table->end && table_cells(table, slot)[0] == shown->id && (!seen || seen[slot + 1]);
        if (!shown->id || stays) continue;
        writer_int(out->writer, NULL, shown->id);
        *shown = (Shown){0};
        for (int list = 0; list < LIST_COUNT; list++) out->lists.items[slot].cells[list].count = 0;
    }
    writer_end(out->writer);
    writer_array(out->writer, "units");
    EACH_ROW (const Unit, unit, out->state, TABLE_UNITS)
        if (!seen || seen[unit->link]) write_changes(out, unit, &out->shown.items[unit->link - 1]);
    writer_end(out->writer);
}

static void write_census(const FramesWriter *out, int32_t player, Writer *writer) {
    EACH_ROW (const Unit, unit, out->state, TABLE_UNITS)
        if (unit->player == player && (!out->seen || out->seen[unit->link])) out->counts[code_index(unit->type)]++;
    writer_object(writer, "units");
    for (int32_t i = 0; i < code_count(out); i++) {
        if (out->counts[i]) writer_int(writer, text_of(out, i - WORD_COUNT), out->counts[i]);
        out->counts[i] = 0;
    }
    writer_end(writer);
}

static void write_players(const FramesWriter *out, Writer *writer) {
    EACH_ROW (const Player, player, out->state, TABLE_PLAYERS) {
        if (!is_open(out, player->id)) continue;
        writer_object(writer, NULL);
        writer_int(writer, "id", player->id);
        writer_object(writer, "bank");
        EACH_LINKED (const Entry, stock, out->state, TABLE_STOCKS, player->stock, next)
            writer_int(writer, text_of(out, stock->key), state_bank(out->state, player, stock->key));
        writer_end(writer);
        write_census(out, player->id, writer);
        if (player->stats) writer_object(writer, "stats");
        EACH_LINKED (const Stat, stat, out->state, TABLE_STATS, player->stats, next)
            writer_fixed(writer, text_of(out, stat->key), stat_at(stat, state_tick(out->state)));
        if (player->stats) writer_end(writer);
        writer_end(writer);
    }
}

static void write_orders(const FramesWriter *out, Link list, bool interrupt, Writer *writer) {
    EACH_LINKED (const Listing, listing, out->state, TABLE_LISTINGS, list, next) {
        const Order *order = state_orders(out->state, listing->order);
        writer_object(writer, NULL);
        writer_string(writer, "action", text_of(out, order->action));
        if (order->target) writer_int(writer, "target", order->target);
        if (order->has_point) writer_fixed(writer, "x", order->x);
        if (order->has_point) writer_fixed(writer, "y", order->y);
        if (interrupt) writer_bool(writer, "interrupt", true);
        writer_end(writer);
    }
}

static void write_blobs(const FramesWriter *out, Writer *writer) {
    EACH_ROW (const Blob, blob, out->state, TABLE_BLOBS) {
        if (!is_open(out, blob->player) || !sight_has_blob(out->state, out->seen, blob)) continue;
        writer_object(writer, NULL);
        writer_int(writer, "id", blob->id);
        writer_int(writer, "player", blob->player);
        writer_array(writer, "orders");
        write_orders(out, blob->line, false, writer);
        write_orders(out, blob->interrupts, true, writer);
        writer_end(writer);
        writer_end(writer);
    }
}

/* Writes a list, unless it is the same as `last`. */
static void write_if_changed(const FramesWriter *out, const char *key, void (*fill)(const FramesWriter *, Writer *),
                             Text *last) {
    Text text = {0};
    Writer writer = {.text = &text};
    writer_array(&writer, NULL);
    fill(out, &writer);
    writer_end(&writer);
    if (strcmp(text.bytes, text_string(last)) != 0) writer_raw(out->writer, key, text.bytes);
    text_free(last);
    *last = text;
}

static void write_frame(FramesWriter *out) {
    out->seen = out->view->viewer ? sight_of(out->state, out->view->viewer, out->view->fog_of) : NULL;
    writer_object(out->writer, NULL);
    writer_int(out->writer, "tick", state_tick(out->state));
    write_if_changed(out, "players", write_players, &out->players);
    if (!out->view->totals) {
        write_if_changed(out, "blobs", write_blobs, &out->blobs);
        write_units(out);
        for (int list = 0; list < LIST_COUNT; list++) write_list(out, list);
        write_projectiles(out);
    }
    writer_end(out->writer);
    free(out->seen);
}

static void write_legend(const FramesWriter *out) {
    writer_array(out->writer, "columns");
    for (int i = 0; i < COLUMN_COUNT; i++) writer_string(out->writer, NULL, columns[i].name);
    writer_end(out->writer);
    writer_object(out->writer, "names");
    for (int32_t i = 0; i < code_count(out); i++) {
        if (!out->named[i] || i == code_index(0)) continue;
        char code[16];
        snprintf(code, sizeof code, "%d", i - WORD_COUNT);
        writer_string(out->writer, code, text_of(out, i - WORD_COUNT));
    }
    writer_end(out->writer);
}

static bool write_run(FramesWriter *out, Tape *tape, Error *error) {
    const FramesView *view = out->view;
    Writer *writer = out->writer;
    /* A start past the end is left for the tape to refuse. */
    int64_t tick = view->from, last = MAX_OF(view->from, MIN_OF(view->to, tape->last_tick)), unit_ticks = 0;
    writer_object(writer, NULL);
    writer_int(writer, "match", view->match);
    writer_array(writer, "frames");
    for (int count = 0; tick <= last && count < FRAMES_MOST; tick += view->every, count++) {
        if (writer->text->length >= FRAMES_MOST_BYTES || unit_ticks >= FRAMES_MOST_UNIT_TICKS) break;
        if (!(out->state = tape_seek(tape, (int32_t)tick, error))) return false;
        unit_ticks += out->state->tables[TABLE_UNITS].live * MIN_OF(view->every, tick - tape->chunk_tick + 1);
        write_frame(out);
    }
    writer_end(writer);
    write_legend(out);
    writer_int_or_null(writer, "next", tick <= last ? tick : 0);
    writer_end(writer);
    return true;
}

bool frames_write(Db *db, const FramesView *view, Writer *writer, Error *error) {
    Tape tape;
    bool ok = tape_open(&tape, db, view->match, error);
    FramesWriter out = {.view = view, .names = &tape.names, .writer = writer};
    out.counts = memory_alloc((size_t)code_count(&out), sizeof *out.counts);
    out.named = memory_alloc((size_t)code_count(&out), sizeof *out.named);
    ok = ok && write_run(&out, &tape, error);
    free(out.named);
    free(out.counts);
    free(out.shown.items);
    for (int32_t slot = 0; slot < out.lists.count; slot++)
        for (int list = 0; list < LIST_COUNT; list++) free(out.lists.items[slot].cells[list].items);
    free(out.lists.items);
    text_free(&out.players);
    text_free(&out.blobs);
    tape_close(&tape);
    return ok;
}
