/* The links behind what befell a unit: the effect, each occasion that led to it, and then the action. */
#include "explain/why_parts.h"

/* Statuses that spread, and tasks that prompt one another, can go back without end. */
enum { MOST_EFFECT_LINKS = 100, SEQS_TO_PROMPT = 16 };

/* A row of unit_event_row. */
typedef struct Happening {
    int64_t seq;
    int32_t tick, unit, other, amount, occasion, cause, action;
    Name event, detail;
    Point at;
} Happening;

#define HAPPENING_COLUMNS "seq, tick, unit_id, other_id, amount, occasion, cause, action_id, event, detail, at_x, at_y"
#define HAPPENINGS "SELECT " HAPPENING_COLUMNS " FROM unit_event_row WHERE match_id = ? AND "

static Happening happening_of(Query *row) {
    return (Happening){sqlite3_column_int64(row, 0),
                       query_int32(row, 1),
                       query_int32(row, 2),
                       query_int32(row, 3),
                       query_int32(row, 4),
                       query_int32(row, 5),
                       query_int32(row, 6),
                       query_int32(row, 7),
                       query_int32(row, 8),
                       query_int32(row, 9),
                       {query_int32(row, 10), query_int32(row, 11)}};
}

/* All zeros if the query has no row. */
static Happening first_of(const Why *why, Query *rows) {
    Happening found = db_next(why->record->db, rows) ? happening_of(rows) : (Happening){0};
    sqlite3_reset(rows);
    return found;
}

static Happening find_latest(const Why *why, Name event, int64_t seq) {
    return first_of(why, db_query(why->record->db,
                                  HAPPENINGS "seq <= ? AND unit_id = ? AND event = ? ORDER BY seq DESC LIMIT 1", "llii",
                                  why->record->match, seq, why->unit_id, event));
}

static Happening find_cause(const Why *why, const Happening *of) {
    if (!of->cause) return (Happening){0};
    return first_of(why, db_query(why->record->db, HAPPENINGS "occasion = ?", "li", why->record->match, of->cause));
}

static const char *tell_place(Record *record, Point at) {
    return phrase(record, "%g, %g", (double)at.x / ONE, (double)at.y / ONE);
}

static const char *tell_effect(Record *record, const Happening *it) {
    const char *unit = phrase_unit(record, it->unit), *other = phrase_unit(record, it->other);
    const char *name = record_name(record, it->detail);
    const char *from = it->other && it->other != it->unit ? phrase(record, " from %s", other) : "";
    switch (it->event) {
    case WORD_DAMAGED:
        return phrase(record, "%s lost %s to %s%s.", unit, phrase_count(record, it->amount, "hit point"),
                      it->cause ? "harm" : "a blow", from);
    case WORD_DIED: return phrase(record, "%s was gone: %s.", unit, phrase_reason(record, it->detail));
    case WORD_BORN: return phrase(record, "%s was spawned%s.", unit, from);
    case WORD_CHANGED: return phrase(record, "%s had a change of %+d in %s%s.", unit, it->amount, name, from);
    case WORD_GAINED: return phrase(record, "%s gained the status %s%s.", unit, name, from);
    case WORD_MORPHED: return phrase(record, "%s took that type by a morph.", unit);
    case WORD_BOARDED: return phrase(record, "%s went inside %s.", unit, other);
    default: return phrase(record, "%s was given the task %s by an effect%s.", unit, name, from);
    }
}

static const char *tell_occasion(Record *record, const Happening *it, bool has_flown) {
    const char *unit = phrase_unit(record, it->unit), *name = record_name(record, it->detail);
    const char *other = it->other ? phrase_unit(record, it->other) : NULL;
    if (has_flown)
        return phrase(record, "The %s of %s came down at %s, %s.", name, unit, tell_place(record, it->at),
                      other ? phrase(record, "on %s", other) : "and missed its target");
    if (it->event == WORD_TRIGGERED)
        return phrase(record, "The trigger `%s` of %s fired%s.", name, unit,
                      other && it->other != it->unit ? phrase(record, ", with %s as its target", other) : "");
    const char *aim = other ? phrase(record, " %s %s", it->event == WORD_INVOKED ? "on" : "at", other) : "";
    if (it->event == WORD_INVOKED) return phrase(record, "%s set off the effects of %s%s.", unit, name, aim);
    return phrase(record, "%s fired its weapon %s%s, from %s.", unit, name, aim, tell_place(record, it->at));
}

static void write_link(const Why *why, const Happening *it, const Happening *cause) {
    Record *record = why->record;
    Writer *writer = why->writer;
    bool has_flown = it->event == WORD_MISSED || (it->event == WORD_HIT && cause->event == WORD_FIRED);
    const char *kind = !it->occasion                 ? "effect"
                       : has_flown                   ? "projectile"
                       : it->event == WORD_TRIGGERED ? "trigger"
                       : it->event == WORD_INVOKED   ? "invocation"
                                                     : "weapon";
    const char *text = it->occasion ? tell_occasion(record, it, has_flown) : tell_effect(record, it);
    why_begin(why, kind, it->occasion, it->tick, phrase_opening(record, text));
    writer_int(writer, "seq", it->seq);
    writer_string(writer, "event", record_name(record, it->event));
    writer_int(writer, "unit_id", it->unit);
    writer_int_or_null(writer, "other_id", it->other);
    writer_string(writer, "detail", record_text(record, it->detail));
    writer_int_or_null(writer, "amount", it->amount);
    writer_fixed(writer, "x", it->at.x);
    writer_fixed(writer, "y", it->at.y);
    writer_end(writer);
}

static void write_rule(const Why *why, const Happening *last, const char *rule, const char *text) {
    why_begin(why, "rule", 0, last->tick, text);
    writer_string(why->writer, "rule", rule);
    writer_end(why->writer);
}

static void write_links(Why *why, Happening it) {
    Happening cause = find_cause(why, &it);
    for (; write_link(why, &it, &cause), ++why->effect_links < MOST_EFFECT_LINKS && cause.seq;
         cause = find_cause(why, &it))
        it = cause;
    if (why->effect_links >= MOST_EFFECT_LINKS)
        write_rule(why, &it, "limit", "The chain goes further back. The view `effects` has the rest.");
    else if (it.cause)
        write_rule(why, &it, "start", "That was under way in the state that the match starts from.");
    else if (it.action)
        why_chain_from_action(why, it.action);
    else if (it.occasion)
        write_rule(why, &it, "trigger", "The rules give it that trigger, which no action set off.");
    else
        write_rule(why, &it, "status", "The rules give it that status whenever its `while` holds.");
}

/* A chain of its own, which leaves the origin of the unit's task as it was. */
static void write_chain(const Why *why, const char *key, Happening from) {
    Why aside = *why;
    aside.effect_links = 0;
    writer_array(why->writer, key);
    if (from.seq) write_links(&aside, from);
    writer_end(why->writer);
}

void why_write_fate(const Why *why, bool is_dead) {
    Happening death = is_dead ? find_latest(why, WORD_DIED, why->seq) : (Happening){0};
    if (!death.cause && !death.action) death = (Happening){0};
    write_chain(why, "fate", death.detail == WORD_KILLED ? find_latest(why, WORD_DAMAGED, death.seq) : death);
}

static bool still_holds(const Why *why, const Happening *it) {
    if (it->event == WORD_MORPHED) return it->detail == why->unit->type;
    if (it->event == WORD_BOARDED) return why->unit->holder;
    return it->event == WORD_CHANGED || state_entry(why->state, TABLE_STATUSES, why->unit->statuses, it->detail);
}

/* A match that has had no occasion and no status is not searched. */
void why_write_changes(const Why *why) {
    Record *record = why->record;
    const Unit *unit = why->unit;
    bool may_have = unit && (unit->stats || unit->statuses || state_globals(why->state, 1)->last_occasion);
    Query *rows = may_have ? db_query(record->db,
                                      "SELECT " HAPPENING_COLUMNS ", max(seq) FROM unit_event_row WHERE match_id = ?"
                                      " AND seq <= ? AND unit_id = ? AND event IN (?, ?, ?, ?)"
                                      " GROUP BY event, detail ORDER BY seq DESC",
                                      "lliiiii", record->match, why->seq, why->unit_id, WORD_CHANGED, WORD_GAINED,
                                      WORD_MORPHED, WORD_BOARDED)
                           : NULL;
    writer_array(why->writer, "changes");
    while (rows && db_next(record->db, rows)) {
        Happening it = happening_of(rows);
        if (!still_holds(why, &it)) continue;
        writer_object(why->writer, NULL);
        writer_string(why->writer, "kind",
                      it.event == WORD_CHANGED   ? "stat"
                      : it.event == WORD_GAINED  ? "status"
                      : it.event == WORD_MORPHED ? "type"
                                                 : "holder");
        writer_string(why->writer, "name", record_text(record, it.detail));
        write_chain(why, "chain", it);
        writer_end(why->writer);
    }
    writer_end(why->writer);
}

bool why_chain_from_spawn(Why *why) {
    Happening birth =
        state_globals(why->state, 1)->last_occasion ? find_latest(why, WORD_BORN, why->seq) : (Happening){0};
    if (birth.cause) write_links(why, birth);
    return birth.cause;
}

/* The event comes just after the task is scheduled. */
static Happening find_prompt(const Why *why, const Act *root) {
    if (root->command || root->reflex || root->parent || !root->unit) return (Happening){0};
    int64_t seq =
        db_int(why->record->db,
               "SELECT seq FROM action_mark_row WHERE match_id = ? AND seq <= ? AND action_id = ?"
               " AND event = ? ORDER BY seq DESC LIMIT 1",
               "llii", why->record->match, root->push_seq ? root->push_seq : why->seq, root->id, WORD_SCHEDULED);
    return first_of(why, db_query(why->record->db, HAPPENINGS "seq BETWEEN ? AND ? AND event = ? AND amount = ?",
                                  "lllii", why->record->match, seq, seq + SEQS_TO_PROMPT, WORD_PROMPTED, root->id));
}

bool why_is_prompted(const Why *why, const Act *root) {
    return find_prompt(why, root).seq;
}

bool why_chain_from_prompt(Why *why, const Act *root) {
    Happening prompt = find_prompt(why, root);
    if (!prompt.seq) return false;
    write_links(why, prompt);
    why->origin = phrase(why->record, "prompted by an effect of %s",
                         phrase_unit(why->record, prompt.other ? prompt.other : prompt.unit));
    return true;
}

Name why_type_at(const Why *why, int32_t unit, int64_t seq) {
    Name type = state_globals(why->state, 1)->last_occasion
                    ? (Name)db_int(why->record->db,
                                   "SELECT detail FROM unit_event_row WHERE match_id = ? AND seq <= ? AND unit_id = ?"
                                   " AND event IN (?, ?) ORDER BY seq DESC LIMIT 1",
                                   "lliii", why->record->match, seq, unit, WORD_BORN, WORD_MORPHED)
                    : 0;
    return type ? type : record_unit_type(why->record, unit);
}
