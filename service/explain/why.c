#include "explain/why.h"

#include "explain/checks.h"
#include "explain/why_parts.h"

/* Where the chain starts, and what the summary says. */
typedef struct Start {
    const char *status;
    const Frame *top; /* of a busy unit */
    int32_t action;   /* that of `top`, or else the last that it had; may be 0 */
} Start;

static bool find_unit(Why *why, int64_t id, Error *error) {
    Record *record = why->record;
    Query *row = db_query(record->db, "SELECT born_tick, died_tick FROM unit_row WHERE match_id = ? AND unit_id = ?",
                          "ll", record->match, id);
    if (!record_find_unit(record, id, &why->player, error) || !db_next(record->db, row)) return false;
    why->unit_id = (int32_t)id;
    why->born_tick = query_int32(row, 0);
    why->died_tick = query_int32(row, 1);
    sqlite3_reset(row);
    return true;
}

static bool seek(Why *why, int32_t tick, Error *error) {
    if (!(why->state = tape_seek(&why->record->tape, tick, error))) return false;
    why->record->present = why->state;
    why->tick = tick;
    why->seq = why->record->tape.decoder.seq;
    why->unit = NULL;
    EACH_ROW (const Unit, unit, why->state, TABLE_UNITS)
        if (unit->id == why->unit_id) why->unit = unit;
    why->type = why->unit ? why->unit->type : why_type_at(why, why->unit_id, why->seq);
    return true;
}

static Start start_of_living(const Why *why) {
    const Unit *unit = why->unit;
    if (unit->kind == WORD_RESOURCE || unit->site) return (Start){unit->site ? "site" : "node"};
    const Link lists[] = {unit->body, unit->work, unit->aux, unit->pending};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        const Frame *top = state_frames(why->state, lists[i]);
        if (top) return (Start){"busy", top, top->id};
    }
    return (Start){"idle", NULL, unit->last_task};
}

/* The action that the unit's death popped first, the body's before the others, or else the last that it finished. */
static int32_t last_action_of_dead(const Why *why) {
    return (int32_t)db_int(why->record->db,
                           "SELECT action_id FROM action_row WHERE match_id = ? AND action_id <= ? AND unit_id = ?"
                           " AND pop_seq AND (pop_reason = ?4 OR channel != ?6)"
                           " ORDER BY iif(pop_reason = ?4, pop_seq - ?5 - 1, ?5 - pop_seq) LIMIT 1",
                           "liiili", why->record->match, state_globals(why->state, 1)->last_action, why->unit_id,
                           WORD_DIED, why->seq, WORD_AUX);
}

static const char *tell_birth(const Why *why) {
    Record *record = why->record;
    if (!why->born_tick) return "It has stood on the map since the match began.";
    int64_t maker = db_int(record->db,
                           "SELECT other_id FROM unit_event_row WHERE match_id = ? AND unit_id = ? AND event = ?"
                           " ORDER BY seq LIMIT 1",
                           "lii", record->match, why->unit_id, WORD_BORN);
    if (!maker) return phrase(record, "It was placed at tick %d.", why->born_tick);
    return phrase(record, "It was made by %s at tick %d.", phrase_unit(record, (int32_t)maker), why->born_tick);
}

/* A unit that has had no task is explained by how it came to be there. */
static void write_birth(Why *why) {
    Record *record = why->record;
    int64_t command = why->born_tick && why->born_tick <= why->tick
                          ? db_int(record->db,
                                   "SELECT command_id FROM command_row WHERE match_id = ? AND command_id <= ?"
                                   " AND created_id = ? ORDER BY command_id DESC LIMIT 1",
                                   "lii", record->match, state_globals(why->state, 1)->last_command, why->unit_id)
                          : 0;
    if (command) {
        why_chain_from_command(why, (int32_t)command);
        return;
    }
    if (why_chain_from_spawn(why)) return;
    bool is_born = why->born_tick <= why->tick;
    why_begin(why, "rule", 0, why->born_tick, is_born ? tell_birth(why) : "It can do nothing before it exists.");
    writer_string(why->writer, "rule", "birth");
    writer_end(why->writer);
}

static const char *tell_busy(const Why *why, const Frame *top) {
    Record *record = why->record;
    const char *what = phrase_action(record, top->action, ARGUMENTS_OF(top));
    const Frame *root = top;
    while (!root->is_root && root->next) root = state_frames(why->state, root->next);
    Act first = {.action = root->action, .arguments = ARGUMENTS_OF(root), .id = root->id, .parent = root->parent};
    while (first.parent && first.parent < first.id && why_load_act(why, first.parent, &first)) continue;
    const char *purpose =
        first.id == top->id ? "" : phrase(record, " for %s", phrase_action(record, first.action, first.arguments));
    return phrase(record, "is %s %s%s, %s.", top->started ? "running" : "about to begin", what, purpose, why->origin);
}

static const char *tell_idle(const Why *why, const Act *last) {
    Record *record = why->record;
    if (!last) return "is idle, and has never had a task.";
    return phrase(record, "is idle. Its last task, %s, %s.", phrase_action(record, last->action, last->arguments),
                  why_ending(why, last));
}

static const char *tell_death(const Why *why, const Act *last) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT detail, other_id FROM unit_event_row WHERE match_id = ? AND seq <= ? AND unit_id = ?"
                          " AND event = ? ORDER BY seq DESC LIMIT 1",
                          "llii", record->match, why->seq, why->unit_id, WORD_DIED);
    if (!db_next(record->db, row)) return "is gone.";
    Name reason = query_int32(row, 0);
    int32_t killer = reason == WORD_REMOVED || reason == WORD_HOLDER_GONE ? 0 : query_int32(row, 1);
    const char *how = killer
                          ? phrase(record, "was killed by %s at tick %d", phrase_unit(record, killer), why->tick)
                          : phrase(record, "has been gone since tick %d: %s", why->tick, phrase_reason(record, reason));
    sqlite3_reset(row);
    if (!last) return phrase(record, "%s. It never had a task.", how);
    if (last->pop_reason != WORD_DIED)
        return phrase(record, "%s. It had been idle since tick %d.", how, last->popped_tick);
    return phrase(record, "%s. It was running %s, %s.", how, phrase_action(record, last->action, last->arguments),
                  why->origin);
}

static const char *tell_site(const Why *why) {
    int32_t builders = 0;
    EACH_ROW (const Unit, unit, why->state, TABLE_UNITS)
        EACH_LINKED (const Frame, frame, why->state, TABLE_FRAMES, unit->player == why->player ? unit->body : 0, next) {
            builders += frame->target == why->unit_id;
            if (frame->target == why->unit_id || frame->is_root) break;
        }
    Text stock = {0};
    EACH_LINKED (const Entry, entry, why->state, TABLE_STOCKS, why->unit->stock, next)
        text_format(&stock, "%s%lld %s", stock.length ? " and " : "", (long long)stock_amount(entry),
                    record_name(why->record, entry->key));
    return phrase(why->record, "is a site, with %d of its %d ticks of labour done. It holds %s. %s on the job.",
                  why->unit->progress, why->unit->site,
                  stock.length ? phrase_keep(why->record, &stock) : "no materials",
                  builders ? phrase(why->record, "%s %s", phrase_count(why->record, builders, "unit"),
                                    builders == 1 ? "is" : "are")
                           : "Nobody is");
}

static const char *tell_summary(const Why *why, Start start, const Act *last) {
    Record *record = why->record;
    const Unit *unit = why->unit;
    const char *told;
    if (!unit && why->tick < why->born_tick)
        told = phrase(record, "does not exist yet. It appears at tick %d.", why->born_tick);
    else if (!unit)
        told = tell_death(why, last);
    else if (unit->kind == WORD_RESOURCE)
        told = phrase(record, "is a resource node, and never acts. It holds %d, and is being worked by %s.",
                      unit->amount, unit->miners ? phrase_count(record, unit->miners, "unit") : "nobody");
    else
        told = unit->site ? tell_site(why) : start.top ? tell_busy(why, start.top) : tell_idle(why, last);
    return phrase(record, "%s %d%s %s", phrase_opening(record, record_name(record, why->type)), why->unit_id,
                  why->player ? phrase(record, " of player %d", why->player) : "", told);
}

/* The chains of the channels that run beside the one that the answer is about. */
static void write_alongside(Why *why, const Frame *top) {
    writer_array(why->writer, "alongside");
    const Link lists[] = {top ? why->unit->work : 0, top ? why->unit->aux : 0};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        const Frame *frame = state_frames(why->state, lists[i]);
        if (!frame || frame == top) continue;
        writer_object(why->writer, NULL);
        writer_string(why->writer, "channel", record_name(why->record, frame->channel));
        writer_array(why->writer, "chain");
        why_chain_from_action(why, frame->id);
        writer_end(why->writer);
        writer_end(why->writer);
    }
    writer_end(why->writer);
}

static void write_answer(Why *why, Start start, int32_t tick, const char *summary_key) {
    Writer *writer = why->writer;
    Act act;
    const Act *last = why_load_act(why, start.action, &act) ? &act : NULL;
    writer_int(writer, "match", why->record->match);
    writer_int(writer, "tick", tick);
    writer_int(writer, "unit_id", why->unit_id);
    writer_string(writer, "type", record_name(why->record, why->type));
    writer_int(writer, "player", why->player);
    writer_string(writer, "status", start.status);
    writer_array(writer, "chain");
    if (last)
        why_chain_from_action(why, last->id);
    else
        write_birth(why);
    writer_end(writer);
    writer_string(writer, summary_key, tell_summary(why, start, last));
    writer_array(writer, "notes");
    if (start.top) why_note_busy(why, start.top);
    if (!strcmp(start.status, "idle")) why_note_idle(why, last);
    writer_end(writer);
    write_alongside(why, start.top);
    why_write_fate(why, !strcmp(start.status, "dead"));
    why_write_changes(why);
}

bool why_write_members(Record *record, int64_t unit, int32_t tick, const char *summary_key, Writer *writer,
                       Error *error) {
    Why why = {.record = record, .writer = writer, .origin = "of unknown origin"};
    if (!find_unit(&why, unit, error)) return false;
    bool is_dead = why.died_tick && why.died_tick <= tick && tick <= record->tape.last_tick;
    if (!seek(&why, is_dead ? why.died_tick : tick, error)) return false;
    record_load_rules(record, why.tick);
    Start gone = {is_dead ? "dead" : "unborn", NULL, is_dead ? last_action_of_dead(&why) : 0};
    write_answer(&why, why.unit ? start_of_living(&why) : gone, tick, summary_key);
    record->present = NULL;
    return true;
}

bool why_write(Db *db, int64_t match, int64_t unit, int32_t tick, Warnings *checks, Writer *writer, Error *error) {
    Record record;
    bool ok = record_open(&record, db, match, error);
    if (tick < 0) tick = record.tape.last_tick;
    writer_object(writer, NULL);
    ok = ok && why_write_members(&record, unit, tick, "summary", writer, error) &&
         (!checks || checks_write_of_unit(&record, (int32_t)unit, tick, writer, checks, error));
    writer_end(writer);
    return record_close(&record, ok, error);
}
