#include "replay/state_view.h"

#include "debrief/limits.h"
#include "replay/memories.h"
#include "replay/sight.h"
#include "replay/state_facts.h"
#include "replay/unit_columns.h"
#include "store/tape.h"

#include <stdlib.h>

enum {
#define X(name, kind, audience, state, sql, frames, when, value) COLUMN_IF_##state(SHOWN_##name, )
    UNIT_COLUMNS(X)
#undef X
        SHOWN_id
};

static const char *const field_names[] = {
#define X(name, kind, audience, state, sql, frames, when, value) COLUMN_IF_##state(#name, )
    UNIT_COLUMNS(X) "id"
#undef X
};
_Static_assert(SHOWN_id < 64, "StateView.fields has a bit for each");

typedef struct StateWriter {
    const StateView *view;
    const State *state;
    const Names *names;
    Writer *writer;
    bool *seen; /* units, by link; NULL if all are */
} StateWriter;

bool state_view_fields(const char *list, uint64_t *fields, Error *error) {
    for (*fields = 1ULL << SHOWN_id; *list; list += strspn(list, ", ")) {
        char typed[LIMIT_NAME_BYTES + 1];
        size_t length = strcspn(list, ", ");
        snprintf(typed, sizeof typed, "%.*s", (int)MIN_OF(length, LIMIT_NAME_BYTES), list);
        list += length;
        Suggestion suggestion = {.typed = typed};
        int field = 0;
        for (; field < COUNT_OF(field_names) && strcmp(field_names[field], typed) != 0; field++)
            suggestion_offer(&suggestion, field_names[field]);
        if (length && field == COUNT_OF(field_names))
            return error_unknown(error, ERROR_UNKNOWN_FIELD, "field", &suggestion);
        *fields |= length ? 1ULL << field : 0;
    }
    return true;
}

static const char *text_of(const StateWriter *out, Name name) {
    return name ? names_text(out->names, name) : "";
}

static void write_name(const StateWriter *out, const char *key, Name name) {
    if (name) writer_string(out->writer, key, text_of(out, name));
}

static void write_id(const StateWriter *out, const char *key, int32_t id) {
    if (id) writer_int(out->writer, key, id);
}

static bool is_open(const StateWriter *out, int32_t player) {
    return !out->view->fog_of || out->view->fog_of == player;
}

static bool is_seen(const StateWriter *out, const Unit *unit) {
    return !out->seen || out->seen[unit->link];
}

static void write_arguments(const StateWriter *out, Arguments arguments) {
    write_id(out, "target", arguments.target);
    if (arguments.has_point) writer_fixed(out->writer, "x", arguments.x);
    if (arguments.has_point) writer_fixed(out->writer, "y", arguments.y);
    write_name(out, "type", arguments.type);
    write_id(out, "amount", arguments.amount);
}

static void write_frame(const StateWriter *out, const Frame *frame) {
    writer_object(out->writer, NULL);
    writer_int(out->writer, "id", frame->id);
    write_name(out, "action", frame->action);
    write_name(out, "channel", frame->channel);
    write_arguments(out, ARGUMENTS_OF(frame));
    write_id(out, "parent", frame->parent);
    if (frame->is_root) write_id(out, "command", frame->command);
    if (frame->is_root) write_id(out, "priority", frame->priority);
    if (frame->suspended) writer_bool(out->writer, "suspended", true);
    write_name(out, "ended", frame->ended);
    writer_end(out->writer);
}

static void write_frames(const StateWriter *out, Link top) {
    const Frame *frames[LIMIT_STACK_DEPTH];
    int count = 0;
    EACH_LINKED (const Frame, frame, out->state, TABLE_FRAMES, top, next)
        if (count < LIMIT_STACK_DEPTH) frames[count++] = frame;
    while (count) write_frame(out, frames[--count]);
}

static void write_amounts(const StateWriter *out, const char *key, Link list) {
    writer_object(out->writer, key);
    EACH_LINKED (const Entry, stock, out->state, TABLE_STOCKS, list, next)
        writer_int(out->writer, text_of(out, stock->key), stock_amount(stock));
    writer_end(out->writer);
}

/* A list of the keys of those entries whose value is at least `least`; left out if there are none. */
static void write_keys(const StateWriter *out, const char *key, TableId table, Link list, int32_t least) {
    bool any = false;
    EACH_LINKED (const Entry, entry, out->state, table, list, next) {
        if (entry->value < least) continue;
        if (!any) writer_array(out->writer, key);
        any = true;
        write_name(out, NULL, entry->key);
    }
    if (any) writer_end(out->writer);
}

static void write_queue(const StateWriter *out, const Unit *unit) {
    const Link lists[] = {unit->work, unit->pending};
    writer_array(out->writer, "queue");
    for (int i = 0; i < COUNT_OF(lists); i++)
        EACH_LINKED (const Frame, frame, out->state, TABLE_FRAMES, lists[i], next)
            if (frame->is_root && frame->channel == WORD_WORK) write_frame(out, frame);
    writer_end(out->writer);
}

static void write_pending(const StateWriter *out, const Unit *unit) {
    writer_array(out->writer, "pending");
    EACH_LINKED (const Frame, frame, out->state, TABLE_FRAMES, unit->pending, next) write_frame(out, frame);
    writer_end(out->writer);
}

static void write_stack(const StateWriter *out, const Unit *unit) {
    writer_array(out->writer, "stack");
    write_frames(out, unit->body);
    write_frames(out, unit->aux);
    write_frames(out, unit->work);
    writer_end(out->writer);
}

static void write_carrying(const StateWriter *out, const Unit *unit) {
    writer_object(out->writer, "carrying");
    writer_int(out->writer, text_of(out, unit->cargo), unit->load);
    writer_end(out->writer);
}

static void write_effects(const StateWriter *out, const Unit *unit) {
    write_keys(out, "effects", TABLE_EFFECTS, unit->effects, state_tick(out->state));
}

static void write_stock(const StateWriter *out, const Unit *unit) {
    write_amounts(out, "stock", unit->stock);
}

static void write_memory(const StateWriter *out, const Unit *unit) {
    if (out->view->shows_memory) memories_write(out->state, 0, unit->memory, out->names, out->writer, "memory");
}

static void write_stat_list(const StateWriter *out, Link list) {
    writer_object(out->writer, "stats");
    EACH_LINKED (const Stat, stat, out->state, TABLE_STATS, list, next)
        writer_fixed(out->writer, text_of(out, stat->key), stat_at(stat, state_tick(out->state)));
    writer_end(out->writer);
}

static void write_stats(const StateWriter *out, const Unit *unit) {
    write_stat_list(out, unit->stats);
}

static void write_statuses(const StateWriter *out, const Unit *unit) {
    writer_object(out->writer, "statuses");
    EACH_LINKED (const Status, status, out->state, TABLE_STATUSES, unit->statuses, next)
        writer_int(out->writer, text_of(out, status->key), status->value);
    writer_end(out->writer);
}

#define WRITE_INT(name, value) writer_int(out->writer, #name, value)
#define WRITE_FIXED(name, value) writer_fixed(out->writer, #name, value)
#define WRITE_NAME(name, value) write_name(out, #name, value)
#define WRITE_NESTED(name, value) write_##name(out, unit)

static void write_unit(const StateWriter *out, const Unit *unit) {
    const State *state = out->state;
    uint64_t fields = out->view->fields ? out->view->fields : UINT64_MAX;
    bool open = is_open(out, unit->player);
    writer_object(out->writer, NULL);
    writer_int(out->writer, "id", unit->id);
#define X(name, kind, audience, in_state, sql, frames, when, value)                                                  \
    COLUMN_IF_##in_state(if (fields >> SHOWN_##name & 1 && COLUMN_FOR_##audience(open) && COLUMN_WHEN_##when(value)) \
                             WRITE_##kind(name, value);)
    UNIT_COLUMNS(X)
#undef X
    writer_end(out->writer);
}

static void write_units(const StateWriter *out) {
    UnitList units = {0};
    EACH_ROW (const Unit, unit, out->state, TABLE_UNITS)
        if (is_seen(out, unit)) VEC_PUSH(&units, unit);
    unit_list_sort(&units);
    writer_array(out->writer, "units");
    for (int32_t i = 0; i < units.count; i++) write_unit(out, units.items[i]);
    writer_end(out->writer);
    free(units.items);
}

/* Whence it came and where it is bound could each give a unit away, and so are left to SQL. */
static void write_projectiles(const StateWriter *out) {
    bool *seen = out->view->fog_of ? sight_of_projectiles(out->state, out->view->fog_of) : NULL, any = false;
    EACH_ROW (const Projectile, shot, out->state, TABLE_PROJECTILES) {
        if (seen && !seen[shot->link]) continue;
        if (!any) writer_array(out->writer, "projectiles");
        any = true;
        writer_object(out->writer, NULL);
        writer_int(out->writer, "id", shot->id);
        write_name(out, "weapon", shot->weapon);
        writer_int(out->writer, "player", shot->player);
        writer_fixed(out->writer, "x", shot->x);
        writer_fixed(out->writer, "y", shot->y);
        writer_end(out->writer);
    }
    if (any) writer_end(out->writer);
    free(seen);
}

static void write_jobs(const StateWriter *out, Link jobs) {
    writer_array(out->writer, "actions");
    EACH_LINKED (const Job, job, out->state, TABLE_JOBS, jobs, next) write_frames(out, job->top);
    writer_end(out->writer);
}

static void write_player(const StateWriter *out, const Player *player) {
    Writer *writer = out->writer;
    writer_object(writer, NULL);
    writer_int(writer, "id", player->id);
    write_id(out, "team", player->team);
    if (player->resigned) writer_bool(writer, "resigned", true);
    if (is_open(out, player->id)) {
        writer_object(writer, "bank");
        EACH_LINKED (const Entry, stock, out->state, TABLE_STOCKS, player->stock, next)
            writer_int(writer, text_of(out, stock->key), state_bank(out->state, player, stock->key));
        writer_end(writer);
        write_keys(out, "upgrades", TABLE_UPGRADES, player->upgrades, 1);
        if (player->stats) write_stat_list(out, player->stats);
        if (player->jobs) write_jobs(out, player->jobs);
        if (player->memory && out->view->shows_memory)
            memories_write(out->state, player->id, player->memory, out->names, writer, "memory");
        if (player->lookouts && !out->view->fields) last_seen_write(out->state, player, out->names, writer);
    }
    writer_end(writer);
}

static void write_family(const StateWriter *out, const Family *family) {
    Writer *writer = out->writer;
    writer_object(writer, NULL);
    writer_int(writer, "id", family->number);
    writer_int(writer, "player", family->player);
    writer_array(writer, "units");
    EACH_LINKED (const Unit, member, out->state, TABLE_UNITS, family->first, kin)
        if (is_seen(out, member)) writer_int(writer, NULL, member->id);
    writer_end(writer);
    write_amounts(out, "larder", family->stock);
    write_jobs(out, family->jobs);
    writer_end(writer);
}

static void write_orders(const StateWriter *out, const UnitList *members, Link list, bool in_line) {
    static const char *const titles[STANDING_COUNT] = {"queued", "processing", "completed"};
    Writer *writer = out->writer;
    EACH_LINKED (const Listing, listing, out->state, TABLE_LISTINGS, list, next) {
        const Order *order = state_orders(out->state, listing->order);
        writer_object(writer, NULL);
        writer_int(writer, "command", order->id);
        write_name(out, "action", order->action);
        write_arguments(out, ARGUMENTS_OF(order));
        if (!in_line) writer_bool(writer, "interrupt", true);
        for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
            writer_array(writer, titles[standing]);
            for (int32_t i = 0; i < members->count; i++)
                if (state_standing(out->state, members->items[i], listing, in_line) == standing)
                    writer_int(writer, NULL, members->items[i]->id);
            writer_end(writer);
        }
        writer_end(writer);
    }
}

static void write_blob(const StateWriter *out, const Blob *blob) {
    Writer *writer = out->writer;
    UnitList members = {0};
    EACH_LINKED (const Unit, member, out->state, TABLE_UNITS, blob->first, blob_after)
        if (is_seen(out, member)) VEC_PUSH(&members, member);
    unit_list_sort(&members);
    writer_object(writer, NULL);
    writer_int(writer, "id", blob->id);
    writer_int(writer, "player", blob->player);
    writer_array(writer, "units");
    for (int32_t i = 0; i < members.count; i++) writer_int(writer, NULL, members.items[i]->id);
    writer_end(writer);
    writer_array(writer, "orders");
    write_orders(out, &members, blob->line, true);
    write_orders(out, &members, blob->interrupts, false);
    writer_end(writer);
    writer_end(writer);
    free(members.items);
}

void state_write(const StateView *view, const State *state, const Names *names, Writer *writer, const char *key) {
    const StateWriter out = {view, state, names, writer,
                             view->viewer ? sight_of(state, view->viewer, view->fog_of) : NULL};
    writer_object(writer, key);
    writer_int(writer, "match", view->match);
    writer_int(writer, "tick", state_tick(state));
    writer_hash(writer, "hash", view->hash ? view->hash : state_hash(state));
    writer_array(writer, "players");
    EACH_ROW (const Player, player, state, TABLE_PLAYERS) write_player(&out, player);
    writer_end(writer);
    write_units(&out);
    if (!view->fields) {
        if (state->tables[TABLE_PROJECTILES].live) write_projectiles(&out);
        writer_array(writer, "blobs");
        EACH_ROW (const Blob, blob, state, TABLE_BLOBS)
            if (is_open(&out, blob->player) && sight_has_blob(state, out.seen, blob)) write_blob(&out, blob);
        writer_end(writer);
        writer_array(writer, "families");
        EACH_ROW (const Family, family, state, TABLE_FAMILIES)
            if (is_open(&out, family->player)) write_family(&out, family);
        writer_end(writer);
    }
    writer_end(writer);
    free(out.seen);
}

bool state_view_fog(Db *db, int64_t match, int32_t player, int32_t *fog_of, Error *error) {
    *fog_of = 0;
    if (!player) return true;
    int64_t found =
        db_int(db, "SELECT 1 + fog FROM match_row JOIN player_row USING (match_id) WHERE match_id = ? AND player = ?",
               "li", match, player);
    if (found > 1) *fog_of = player;
    return db_ok(db, error) &&
           (found || error_set(error, ERROR_INVALID, "match %lld has no player %d", (long long)match, player));
}

bool state_write_recorded(Db *db, const StateView *view, int32_t tick, Writer *writer, Error *error) {
    Tape tape;
    const State *state =
        tape_open(&tape, db, view->match, error) ? tape_seek(&tape, tick < 0 ? tape.last_tick : tick, error) : NULL;
    if (state) state_write(view, state, &tape.names, writer, NULL);
    tape_close(&tape);
    return state != NULL;
}
