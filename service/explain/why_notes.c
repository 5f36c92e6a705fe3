/* What bears on an answer without being a cause: what else a busy unit has to do, and why an idle one has nothing. */
#include "debrief/limits.h"
#include "explain/trace.h"
#include "explain/why_not_parts.h"
#include "explain/why_parts.h"

#include <stdlib.h>

enum { MOST_ORDERS_TOLD = 3 };

static void note(const Why *why, const char *kind, int32_t id, const char *text) {
    why_begin(why, kind, id, why->tick, text);
    writer_end(why->writer);
}

static const char *tell_frame(const Why *why, const Frame *frame) {
    return phrase_action(why->record, frame->action, ARGUMENTS_OF(frame));
}

static const char *tell_task(const Why *why, const Frame *root) {
    const char *source = root->parent    ? "a dealt job"
                         : root->command ? phrase(why->record, "command %d", root->command)
                                         : "a reflex";
    return phrase(why->record, "%s, from %s,", tell_frame(why, root), source);
}

static const char *tell_stackings(Record *record, const cJSON *stackings) {
    Text text = {0};
    const cJSON *stacking;
    cJSON_ArrayForEach (stacking, stackings) {
        const char *child = cJSON_GetStringValue(json_get(stacking, "push"));
        const char *conditions = phrase_conditions(record, stacking);
        if (!child) continue;
        text_format(&text, "%s%s needs %s%s%s", text.length ? "; " : ": ", child, conditions,
                    *conditions && json_get(stacking, "with") ? " and " : "",
                    json_get(stacking, "with") ? "something to aim at" : "");
    }
    return phrase_keep(record, &text);
}

static bool has_just_retried(const Why *why, const Frame *top) {
    return top->failures && why->tick == db_int(why->record->db,
                                                "SELECT tick FROM action_mark_row WHERE match_id = ? AND seq <= ?"
                                                " AND action_id = ? AND event = ? ORDER BY seq DESC LIMIT 1",
                                                "llii", why->record->match, why->seq, top->id, WORD_RETRIED);
}

static bool is_out_of_pushes(const Why *why, const Frame *top) {
    return db_int(why->record->db,
                  "SELECT count(*) FROM action_row WHERE match_id = ? AND action_id <= ? AND unit_id = ?"
                  " AND pushed_tick = ? AND channel = ? AND parent_action_id AND push_reason != ?",
                  "liiiii", why->record->match, state_globals(why->state, 1)->last_action, why->unit_id, why->tick,
                  top->channel, WORD_DEALT) >= LIMIT_PUSHES_PER_TICK;
}

/* Why the action on top did nothing in this tick, if so. */
static const char *tell_wait(const Why *why, const Frame *top, const Frame *root) {
    Record *record = why->record;
    const char *name = record_name(record, top->action);
    const cJSON *action = record_rule(record, "actions", name);
    if (why->unit->holder)
        return phrase(record, "It is inside %s, and does nothing there.", phrase_unit(record, why->unit->holder));
    EACH_LINKED (const Status, status, why->state, TABLE_STATUSES, why->unit->statuses, next)
        if (cJSON_IsTrue(json_get(record_rule(record, "statuses", record_name(record, status->key)), "stuns")))
            return phrase(record, "The status %s stuns it.", record_name(record, status->key));
    if (root->suspended) return "The task that interrupted it has just ended, and it has yet to resume.";
    if (has_just_retried(why, top))
        return phrase(record, "A child of %s has just failed, and it tries again in the next tick.", name);
    if (!action || json_get(action, "step")) return NULL;
    if (is_out_of_pushes(why, top))
        return phrase(record, "It has pushed %d actions in this tick, which is the limit.", LIMIT_PUSHES_PER_TICK);
    const char *stackings = tell_stackings(record, json_get(action, "stack")), *crowd = "";
    EACH_ROW (const Unit, target, why->state, TABLE_UNITS)
        if (target->id == top->target && target->miners)
            crowd =
                phrase(record, " %s is being worked by %s.", phrase_opening(record, phrase_unit(record, target->id)),
                       phrase_count(record, target->miners, "other unit"));
    if (!*stackings) return phrase(record, "It is waiting for an exit: %s has no core step and pushes nothing.", name);
    return phrase(record, "It is waiting, since %s has no core step and could push no child in its turn%s.%s", name,
                  stackings, crowd);
}

static void note_beneath(const Why *why, const Frame *root) {
    Record *record = why->record;
    EACH_LINKED (const Frame, frame, why->state, TABLE_FRAMES, root->next, next) {
        if (!frame->is_root) continue;
        const char *fate = frame->ended ? phrase(record, "has been %s, and pops when it is on top again",
                                                 record_name(record, frame->ended))
                                        : "is suspended, and waits to resume";
        note(why, "suspended", frame->id, phrase(record, "Beneath it, %s %s.", tell_task(why, frame), fate));
    }
}

static void note_pending(const Why *why, const Frame *top) {
    Record *record = why->record;
    EACH_LINKED (const Frame, frame, why->state, TABLE_FRAMES, why->unit->pending, next) {
        const char *expiry = frame->expires ? phrase(record, ", and expires at tick %d", frame->expires) : "";
        if (frame == top) continue;
        note(why, "pending", frame->id,
             phrase(record, "The task %s is pending on the %s channel%s.", tell_task(why, frame),
                    record_name(record, frame->channel), expiry));
    }
}

static void note_queued_orders(const Why *why) {
    const Listing *cursor = state_listings(why->state, why->unit->cursor);
    int32_t count = 0, first = 0;
    Text text = {0};
    EACH_LINKED (const Listing, listing, why->state, TABLE_LISTINGS, cursor ? cursor->next : 0, next) {
        const Order *order = state_orders(why->state, listing->order);
        if (!order || ++count > MOST_ORDERS_TOLD) continue;
        if (!first) first = order->id;
        text_format(&text, "%s%s", count > 1 ? ", then " : "Its blob lists more for it: ",
                    phrase_action(why->record, order->action, ARGUMENTS_OF(order)));
    }
    if (count > MOST_ORDERS_TOLD) text_format(&text, ", then %d more", count - MOST_ORDERS_TOLD);
    if (count) note(why, "queued", first, phrase(why->record, "%s.", text.bytes));
    text_free(&text);
}

/* A task that ended in this very tick is no longer on the stack, but is often what the question is about. */
static void note_ending(const Why *why) {
    Act last;
    if (!why_load_act(why, why->unit->last_task, &last) || last.popped_tick != why->tick) return;
    note(why, "ended", last.id,
         phrase(why->record, "Its task %s %s.", phrase_action(why->record, last.action, last.arguments),
                why_ending(why, &last)));
}

void why_note_busy(const Why *why, const Frame *top) {
    note_ending(why);
    if (top->started) {
        const Frame *root = top;
        while (!root->is_root && root->next) root = state_frames(why->state, root->next);
        const char *wait = tell_wait(why, top, root);
        if (wait) note(why, "waiting", top->id, wait);
        if (why->unit->stall && why->unit->plan && top->channel == WORD_BODY)
            note(why, "stalled", top->id,
                 phrase(why->record, "Its walk is held up: %s found no progress.",
                        phrase_count(why->record, why->unit->stall, "check")));
        note_beneath(why, root);
    }
    note_pending(why, top);
    note_queued_orders(why);
}

/* What came of a command that an idle unit took: an order whose exit already holds never starts. */
static const char *tell_fate(const Why *why, int32_t command, int64_t seq) {
    Name reason = (Name)db_int(why->record->db,
                               "SELECT reason FROM blob_event_row WHERE match_id = ? AND seq BETWEEN ? AND ?"
                               " AND command_id = ? AND unit_id = ? AND event = ? ORDER BY seq LIMIT 1",
                               "llliii", why->record->match, seq, why->seq, command, why->unit_id, WORD_COMPLETED);
    if (!reason) return "has left it nothing to do";
    return phrase(why->record, "ended at once: %s", phrase_reason(why->record, reason));
}

/* The latest command to the unit since it fell idle. False if there was none. */
static bool note_command(const Why *why, const Act *last, int32_t since) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT max(command_id), tick, seq, u.reason, sum(u.reason != 0)"
                          " FROM command_unit_row u CROSS JOIN command_row c USING (match_id, command_id)"
                          " WHERE match_id = ? AND command_id > ? AND command_id <= ? AND unit_id = ? AND tick >= ?"
                          " GROUP BY unit_id",
                          "liiii", record->match, last ? last->command : 0, state_globals(why->state, 1)->last_command,
                          why->unit_id, since);
    if (!db_next(record->db, row)) return false;
    int32_t command = query_int32(row, 0), tick = query_int32(row, 1), refusals = query_int32(row, 4);
    Name refusal = query_int32(row, 3);
    const char *fate = refusal ? phrase(record, "was refused: %s", phrase_reason(record, refusal))
                               : tell_fate(why, command, sqlite3_column_int64(row, 2));
    sqlite3_reset(row);
    const char *others = refusals > (refusal != 0) ? phrase(record, " It has refused %s since it fell idle.",
                                                            phrase_count(record, refusals, "command"))
                                                   : "";
    why_begin(
        why, refusal ? "refused" : "moot", command, tick,
        phrase(record, "Its latest command, %s at tick %d, %s.%s", why_command(why, command), tick, fate, others));
    writer_end(why->writer);
    return true;
}

/* Appends what keeps one reflex from firing. */
static void tell_reflex(WhyNot *why, const char *name, Text *text) {
    const char *action = cJSON_GetStringValue(json_get(record_rule(why->record, "reflexes", name), "do"));
    const Names *names = game_names(why->probe.game);
    Tracer tracer = {0};
    Obstacles obstacles = {0};
    why->sought.action = action ? names_find(names, action) : 0;
    if (why->sought.action) game_find_obstacles(why->probe.game, why->sought, &tracer, &obstacles);
    for (int32_t i = 0; i < obstacles.count; i++)
        if (obstacles.items[i].way == WAY_REFLEX && obstacles.items[i].rule == names_find(names, name))
            text_format(text, " %s", why_not_tell(why, &obstacles.items[i], &tracer));
    free(obstacles.items);
    tracer_free(&tracer);
}

static void note_reflexes(const Why *why) {
    Record *record = why->record;
    const char *type = record_name(record, why->type);
    const cJSON *name, *rule = record_rule(record, "units", type), *reflexes = json_get(rule, "reflexes");
    if (!cJSON_GetArraySize(reflexes)) {
        if (rule)
            note(why, "no_reflex", 0,
                 phrase(record, "The type %s has no reflexes, so it starts nothing by itself.", type));
        return;
    }
    WhyNot why_not = {record, {&record->tape}, {why->player, why->unit_id}};
    Text text = {0};
    if (probe_seek(&why_not.probe, why->tick, &(Error){0}))
        cJSON_ArrayForEach (name, reflexes) tell_reflex(&why_not, name->valuestring, &text);
    probe_free(&why_not.probe);
    note(why, "no_reflex", 0, phrase(record, "No reflex has set it to work.%s", phrase_keep(record, &text)));
}

static void note_family(const Why *why, const Family *family) {
    Text jobs = {0};
    EACH_LINKED (const Job, job, why->state, TABLE_JOBS, family->jobs, next)
        if (job->top)
            text_format(&jobs, "%s%s", jobs.length ? " and " : "", tell_frame(why, state_frames(why->state, job->top)));
    const char *text = jobs.length ? phrase(why->record, "Family %d is running %s, but this member has no share of it.",
                                            family->number, phrase_keep(why->record, &jobs))
                                   : phrase(why->record, "Family %d has no work to deal.", family->number);
    note(why, "family", family->number, text);
}

/* Points at the bot's latest run that could have concerned this unit. */
static void note_bot(const Why *why, int32_t since) {
    Record *record = why->record;
    Trace trace;
    int64_t decision = db_int(record->db,
                              "SELECT decision_id FROM decision_row CROSS JOIN path_row USING (match_id, path_id)"
                              " WHERE match_id = ?1 AND decision_id <= ?2 AND player = ?3 AND unit_id IN (0, ?4)"
                              " AND EXISTS (SELECT 1 FROM node_row WHERE match_id = ?1 AND player = ?3)"
                              " ORDER BY decision_id DESC LIMIT 1",
                              "liii", record->match, outside_last_decision(record->db, record->match, why->state),
                              why->player, why->unit_id);
    if (!trace_load(record, (int32_t)decision, &trace) || trace.tick <= since) return;
    why_begin(why, "decision", trace.id, trace.tick,
              phrase(record, "Player %d's bot has run since, last at tick %d (decision %d), and has not ordered it.",
                     why->player, trace.tick, trace.id));
    writer_end(why->writer);
}

void why_note_idle(const Why *why, const Act *last) {
    int32_t since = last ? last->popped_tick : why->born_tick;
    if (why->player && !note_command(why, last, since)) {
        note(why, "no_orders", 0,
             last ? "It has no orders left, and no command has come for it since." : "No command has come for it.");
        note_bot(why, since);
    }
    if (why->unit->family) note_family(why, state_families(why->state, why->unit->family));
    note_reflexes(why);
}
