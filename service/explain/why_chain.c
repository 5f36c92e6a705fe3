/* The actions of a chain. Each names the next by its key, so none is guessed. */
#include "explain/why_parts.h"

static const Frame *find_frame(const State *state, int32_t id) {
    EACH_ROW (const Frame, frame, state, TABLE_FRAMES)
        if (frame->id == id) return frame;
    return NULL;
}

bool why_load_act(const Why *why, int32_t id, Act *act) {
    Db *db = why->record->db;
    Query *row = db_query(db,
                          "SELECT player, family_id, unit_id, parent_action_id, action, channel, push_reason,"
                          " iif(pop_command_id, pop_command_id, command_id), pop_target_id,"
                          " push_seq * (push_seq <= ?3), pop_seq * (pop_seq <= ?3), pushed_tick, popped_tick,"
                          " pop_reason, failed, " ARGUMENT_COLUMNS ", reflex FROM action_row WHERE match_id = ?1"
                          " AND action_id = ?2",
                          "lil", why->record->match, id, why->seq);
    if (!db_next(db, row)) return false;
    *act = (Act){.id = id,
                 .player = query_int32(row, 0),
                 .family = query_int32(row, 1),
                 .unit = query_int32(row, 2),
                 .parent = query_int32(row, 3),
                 .action = query_int32(row, 4),
                 .channel = query_int32(row, 5),
                 .cause = query_int32(row, 6),
                 .command = query_int32(row, 7),
                 .push_seq = sqlite3_column_int64(row, 9),
                 .pop_seq = sqlite3_column_int64(row, 10),
                 .pushed_tick = query_int32(row, 11),
                 .popped_tick = query_int32(row, 12),
                 .pop_reason = query_int32(row, 13),
                 .failed = query_int32(row, 14),
                 .reflex = query_int32(row, 21),
                 .frame = find_frame(why->state, id)};
    act->arguments = act->first_arguments = query_arguments(row, 15);
    if (query_int32(row, 8)) act->arguments.target = query_int32(row, 8);
    sqlite3_reset(row);
    if (!act->frame) return true;
    act->arguments = ARGUMENTS_OF(act->frame);
    act->command = act->frame->command;
    act->cause = act->frame->cause;
    act->reflex = act->frame->reflex;
    return true;
}

/* Whether it is the bottom frame of its task. */
static bool act_is_root(const Act *act) {
    return !act->parent || act->cause == WORD_DEALT;
}

void why_begin(const Why *why, const char *kind, int32_t id, int32_t tick, const char *text) {
    writer_object(why->writer, NULL);
    writer_string(why->writer, "kind", kind);
    writer_int_or_null(why->writer, "id", id);
    writer_int(why->writer, "tick", tick);
    writer_string(why->writer, "text", text);
}

const char *why_command(const Why *why, int32_t command) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT action, " ARGUMENT_COLUMNS " FROM command_row WHERE match_id = ? AND command_id = ?",
                          "li", record->match, command);
    if (!db_next(record->db, row)) return "";
    const char *text = phrase_action(record, query_int32(row, 0), query_arguments(row, 1));
    sqlite3_reset(row);
    return text;
}

/* A command's event comes just before all that it does, so it is the last one before the pop. */
static int32_t ending_command(const Why *why, const Act *act) {
    return (int32_t)db_int(
        why->record->db,
        "SELECT command_id FROM (SELECT * FROM command_row WHERE match_id = ?1 AND command_id <= ?2 AND seq < ?3"
        " ORDER BY command_id DESC LIMIT 1) c WHERE tick = ?4 AND iif(?5, action = ?6, EXISTS (SELECT 1"
        " FROM command_unit_row WHERE match_id = ?1 AND command_id = c.command_id AND unit_id = ?7 AND NOT reason))",
        "liliiii", why->record->match, state_globals(why->state, 1)->last_command, act->pop_seq, act->popped_tick,
        act->pop_reason == WORD_CANCELLED, WORD_CANCEL, act->unit);
}

/* The action in which a failure began: a child that fails takes its parent with it, in the very next event. */
static Act first_to_fail(const Why *why, Act act) {
    for (Act child;; act = child) {
        int64_t id = db_int(why->record->db,
                            "SELECT action_id FROM action_row WHERE match_id = ? AND action_id > ?2 AND action_id <= ?"
                            " AND parent_action_id = ?2 AND pop_seq = ? AND failed AND pop_reason = ?"
                            " ORDER BY action_id DESC LIMIT 1",
                            "liili", why->record->match, act.id, state_globals(why->state, 1)->last_action,
                            act.pop_seq - 1, act.pop_reason);
        if (!why_load_act(why, (int32_t)id, &child)) return act;
    }
}

const char *why_ending(const Why *why, const Act *act) {
    Record *record = why->record;
    const char *reason = phrase_reason(record, act->pop_reason);
    bool is_cut = act->pop_reason == WORD_REPLACED || act->pop_reason == WORD_CANCELLED;
    int32_t command = is_cut ? ending_command(why, act) : 0;
    if (command)
        return phrase(record, "was %s at tick %d by command %d, %s", record_name(record, act->pop_reason),
                      act->popped_tick, command, why_command(why, command));
    if (act->pop_reason == WORD_DIED) return phrase(record, "ended with the unit's death at tick %d", act->popped_tick);
    if (!act->failed) return phrase(record, "ended at tick %d: %s", act->popped_tick, reason);
    Act first = first_to_fail(why, *act);
    if (first.id == act->id) return phrase(record, "failed at tick %d: %s", act->popped_tick, reason);
    return phrase(record, "failed at tick %d, when %s did: %s", act->popped_tick,
                  phrase_action(record, first.action, first.arguments), reason);
}

/* When a unit's task entered its queue. */
static int32_t scheduled_tick(const Why *why, const Act *act) {
    if (!act->unit) return act->pushed_tick;
    return (int32_t)db_int(why->record->db,
                           "SELECT tick FROM action_mark_row WHERE match_id = ? AND seq <= ? AND action_id = ?"
                           " AND event = ? ORDER BY seq DESC LIMIT 1",
                           "llii", why->record->match, act->push_seq ? act->push_seq : why->seq, act->id,
                           WORD_SCHEDULED);
}

/* What has happened to an action since its push: the latest of each kind of mark, and how many there were. */
static void tell_marks(const Why *why, const Act *act, Text *text) {
    Record *record = why->record;
    Query *row = db_query(record->db,
                          "SELECT event, count(*), max(seq), tick, reason, command_id, " ARGUMENT_COLUMNS
                          " FROM action_mark_row WHERE match_id = ? AND seq > ? AND seq <= ? AND action_id = ?"
                          " GROUP BY event ORDER BY 3",
                          "llli", record->match, act->push_seq, act->pop_seq ? act->pop_seq : why->seq, act->id);
    while (db_next(record->db, row)) {
        Name event = query_int32(row, 0), reason = query_int32(row, 4);
        int32_t count = query_int32(row, 1), tick = query_int32(row, 3), command = query_int32(row, 5);
        const char *when =
            count > 1 ? phrase(record, "%d times, last at tick %d", count, tick) : phrase(record, "at tick %d", tick);
        if (event == WORD_PICKED)
            text_format(text, " It %s %s at tick %d%s.",
                        count > 1 ? phrase(record, "chose anew %d times, and last became", count) : "became",
                        phrase_action(record, act->action, query_arguments(row, 6)), tick,
                        phrase_cause(record, reason));
        if (event == WORD_MERGED && command)
            text_format(text, " The order was sent again %s as command %d, and it carried on.", when, command);
        if (event == WORD_MERGED && !command) text_format(text, " Its reflex fired again %s.", when);
        if (event == WORD_RETRIED)
            text_format(text, " It outlived a failed child %s: %s.", when, phrase_reason(record, reason));
        if (event == WORD_RESUME) text_format(text, " It resumed after an interruption %s.", when);
    }
}

static const char *tell_owner(Record *record, const Act *act) {
    if (act->unit) return phrase_unit(record, act->unit);
    return act->family ? phrase(record, "family %d", act->family) : phrase(record, "player %d's faction", act->player);
}

static const char *tell_act(const Why *why, const Act *act, const Act *parent) {
    Record *record = why->record;
    const char *what = phrase_action(record, act->action, act->push_seq ? act->first_arguments : act->arguments);
    const char *owner = tell_owner(record, act);
    const char *verb = act->push_seq ? "began" : "is about to begin";
    Text text = {0};
    if (parent && !act_is_root(act)) {
        const char *cause = phrase_cause(record, act->cause);
        text_format(&text, "The action %s pushed %s%s%s.", record_name(record, parent->action), what,
                    *cause == ' ' ? "" : " by a rule with no condition", cause);
    } else if (parent) {
        text_format(&text, "%s %s %s, which %s dealt to it.", phrase_opening(record, owner), verb, what,
                    tell_owner(record, parent));
    } else {
        text_format(&text, "%s %s %s, %s.", phrase_opening(record, owner), verb, what,
                    act->command                ? "as ordered"
                    : why_is_prompted(why, act) ? "as prompted"
                                                : "by reflex");
    }
    if (act->push_seq) tell_marks(why, act, &text);
    if (act->frame && act->frame->delivered && act->arguments.amount && !act->unit)
        text_format(&text, " It has brought in %d so far.", act->frame->delivered);
    if (act->pop_seq && (act->pop_reason != WORD_DIED || act_is_root(act)))
        text_format(&text, " It %s.", why_ending(why, act));
    return phrase_keep(record, &text);
}

static void write_action(const Why *why, const Act *act, const Act *parent) {
    Record *record = why->record;
    Writer *writer = why->writer;
    const char *name = record_name(record, act->action);
    why_begin(why, "action", act->id, act->push_seq ? act->pushed_tick : scheduled_tick(why, act),
              tell_act(why, act, parent));
    writer_string(writer, "action", name);
    writer_string(writer, "about", cJSON_GetStringValue(json_get(record_rule(record, "actions", name), "about")));
    writer_string(writer, "level", act->unit ? "unit" : act->family ? "family" : "faction");
    writer_int_or_null(writer, "player", act->player);
    writer_int_or_null(writer, "family_id", act->family);
    writer_int_or_null(writer, "unit_id", act->unit);
    writer_string(writer, "channel", names_text(&record->tape.names, act->channel));
    writer_string(writer, "cause", record_name(record, act->cause));
    writer_int_or_null(writer, "target_id", act->arguments.target);
    if (act->arguments.has_point) writer_fixed(writer, "x", act->arguments.x);
    if (act->arguments.has_point) writer_fixed(writer, "y", act->arguments.y);
    writer_int_or_null(writer, "parent_action_id", act->parent);
    writer_int_or_null(writer, "command_id", act->command);
    if (act->pop_seq) {
        writer_int(writer, "popped_tick", act->popped_tick);
        writer_string(writer, "pop_reason", record_name(record, act->pop_reason));
        writer_bool(writer, "failed", act->failed);
    }
    writer_end(writer);
}

void why_chain_from_action(Why *why, int32_t action) {
    Act act, parent;
    if (!why_load_act(why, action, &act)) return;
    for (; act.parent < act.id && why_load_act(why, act.parent, &parent); act = parent)
        write_action(why, &act, &parent);
    write_action(why, &act, NULL);
    if (act.command)
        why_chain_from_order(why, &act);
    else if (!why_chain_from_prompt(why, &act))
        why_chain_from_reflex(why, &act, scheduled_tick(why, &act));
}
